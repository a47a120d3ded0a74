//! Lookups are routed however their receiver and locator are written, and futures stay `Send`.

use std::{
    any::type_name_of_val,
    ops::Deref,
    sync::{Arc, LazyLock},
};

use fantoccini::{
    Client, Locator,
    elements::{Element, Form},
    error::CmdError,
};
use healing_locator::{__private::Registered, healing_locator};

const PAY: &str = "#pay";
const CANCEL: Locator<'static> = Locator::Id("cancel");

struct Session(Client);

impl Deref for Session {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.0
    }
}

/// Learns the type of the future that a function returns, without calling it.
fn is_routed<A, F: Future + Send>(_: impl FnOnce(A) -> F) -> bool {
    std::any::type_name::<F>().contains("healing_call")
}

#[healing_locator]
#[test]
fn every_way_to_reach_a_client_is_routed() {
    static SHARED: LazyLock<Arc<Session>> = LazyLock::new(|| unreachable!());
    assert!(is_routed(|c: &'static Client| c.find(Locator::Css(PAY))));
    assert!(is_routed(|c: &'static &'static Client| c.find(CANCEL)));
    assert!(is_routed(|c: &'static Arc<Client>| c.find_all(CANCEL)));
    assert!(is_routed(|session: &'static Session| session.0.form(Locator::Id("x"))));
    assert!(is_routed(|(): ()| SHARED.find(CANCEL)));
    assert!(is_routed(|rows: &'static [Element]| rows[rows.len() - 1].find(CANCEL)));
    assert!(is_routed(|rows: &'static [Element]| rows[usize::from(rows.is_empty())].find(Locator::Id("x"))));
    assert!(is_routed(|rows: &'static [Element]| rows.first().unwrap().select_by(CANCEL)));
    assert!(is_routed(|get: fn() -> &'static Session| get().0.wait().for_element(CANCEL)));
    assert!(is_routed(|form: &'static Form| form.submit_using("Pay")));
    assert!(is_routed(|form: &'static Form| form.set_by_name("city", "Leeds")));
    assert!(!type_name_of_val(&"fern".find(PAY)).contains("healing"));
}

#[healing_locator(profile = "conservative", context = "basket")]
mod basket {
    use super::{CANCEL, Client, CmdError, Locator, PAY, healing_locator};

    pub struct Page(pub Client);

    impl Page {
        #[healing_locator(intent = "pays")]
        pub async fn pay(&self, row: usize) -> Result<(), CmdError> {
            let pay_button = self.0.find(Locator::Css(PAY)).await?;
            let built = self.0.find(Locator::Css(&format!("#row-{row}"))).await?;
            let (first, second) = tokio::join!(built.find(CANCEL), async { self.0.clone().find(CANCEL).await });
            drop((first?, second?));
            pay_button.click().await
        }
    }
}

#[test]
fn a_module_hands_its_arguments_down() {
    fn is_send<'a, F: Future + Send>(_: fn(&'a basket::Page, usize) -> F) {}
    is_send(basket::Page::pay);
    let mut sites: Vec<_> =
        inventory::iter::<Registered>().map(|entry| entry.0).filter(|site| site.module.ends_with("basket")).collect();
    sites.sort_by_key(|site| site.line);
    assert_eq!(sites.len(), 4);
    assert_eq!((sites[0].function, sites[0].names), ("Page::pay", &["pay_button", "PAY", "pay"][..]));
    assert_eq!((sites[0].context, sites[0].intent), (Some("basket"), Some("pays")));
    assert_eq!(format!("{:?}", sites[0].profile), "Some(Conservative)");
    assert_eq!(sites[1].template, Some("#row-{row}"));
}

trait Rows {
    fn first_cell(&self) -> impl Future<Output = Result<Element, CmdError>>;
}

#[healing_locator]
impl Rows for [Element] {
    async fn first_cell(&self) -> Result<Element, CmdError> {
        self[0].find(Locator::Css("td")).await
    }
}

/// `cargo heal locators` must come to the same name from the source, or it would prune the baselines.
#[test]
fn a_type_without_a_name_adds_none_to_its_functions() {
    let _ = <[Element]>::first_cell;
    assert!(inventory::iter::<Registered>().any(|entry| entry.0.function == "first_cell"));
}

/// Has thirtyfour's names, which are all that the macro sees.
mod select {
    pub struct SelectElement;

    #[expect(clippy::unused_async, reason = "thirtyfour's methods are async")]
    impl SelectElement {
        pub const fn new(_: &fantoccini::elements::Element) -> Self {
            Self
        }

        pub async fn select_by_value(&self, _: &str) {}
        pub async fn select_by_exact_text(&self, _: &str) {}
    }
}

#[healing_locator]
async fn hard_to_reach(form: Form, list: Element, wait: fantoccini::wait::Wait<'_>, select: select::SelectElement) {
    tokio::time::timeout(std::time::Duration::ZERO, form.submit()).await.unwrap().unwrap();
    tokio::try_join!(form.set(CANCEL, "x")).unwrap();
    wait.for_element(CANCEL).await.unwrap();
    select.select_by_exact_text("Large").await;
    select::SelectElement::new(&list).select_by_value("l").await;
}

#[test]
fn a_lookup_that_is_awaited_at_a_distance_heals_and_one_out_of_reach_says_why() {
    let _ = hard_to_reach;
    let sites = inventory::iter::<Registered>().map(|entry| entry.0).filter(|site| site.function == "hard_to_reach");
    let mut sites: Vec<_> = sites.collect();
    sites.sort_by_key(|site| site.line);
    let why_not = |site: &&healing_locator::__private::Site| site.why_not.and_then(|why| why.split('`').nth(1));
    let causes = [None, None, Some("Wait"), Some("SelectElement"), Some("select_by_value")];
    assert_eq!(sites.iter().map(why_not).collect::<Vec<_>>(), causes);
}
