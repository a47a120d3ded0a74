//! What follows a heal confirms or contradicts it.

use super::pay_page;
use crate::{
    driver::fake::{Client, Locator, Outcome, Stage},
    healing_locator,
    log::Record,
};

#[healing_locator]
async fn clicks_later(c: &Client, meanwhile: Option<&str>) -> Outcome {
    let pay = c.find(Locator::Id("pay")).await?;
    meanwhile.into_iter().for_each(|page| c.show(page));
    pay.click().await
}

#[test]
fn a_heal_whose_action_fails_leaves_the_cache() {
    let stage = Stage::new();
    stage.record(&pay_page("pay"), async |c| clicks_later(c, None).await).show(&pay_page("checkout"));
    let run = stage.run(async |c| clicks_later(c, Some("<h1>Your basket</h1>")).await);
    assert!(run.result.is_err() && run.records.contains(&Record::Acted { attempt: 1, succeeded: false }));
    assert!(stage.cache_is_empty());
}

#[healing_locator]
async fn pays_and_reads_on(c: &Client, landing: &str) -> Outcome {
    c.find(Locator::Id("pay")).await?.click().await?;
    c.show(landing);
    c.wait().for_element(Locator::Css(".top")).await.map(drop)
}

#[test]
fn a_heal_that_leads_to_another_screen_is_contradicted() {
    let payment =
        "<title>Payment</title><h1 class='top'>Payment</h1><input aria-label='Card'/><button>Confirm</button>";
    let lost = "<title>Careers</title><nav><a href='/a'>Jobs</a></nav><h1 class='top'>Work with us</h1><p>We hire.</p>";
    let stage = Stage::new();
    let strays = |landing: &str| {
        let run = stage.run(async |c| pays_and_reads_on(c, landing).await);
        run.heals_to(&["checkout"]).records.iter().any(|record| matches!(record, Record::Strayed { attempt: 1, .. }))
    };
    stage.record(&pay_page("pay"), async |c| pays_and_reads_on(c, payment).await).show(&pay_page("checkout"));
    assert!(!strays(payment) && !stage.cache_is_empty());
    assert!(strays(lost) && stage.cache_is_empty());
}
