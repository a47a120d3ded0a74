//! A WebDriver library without a browser, for testing the way of a lookup within one process.
//!
//! It has fantoccini's names, and code that uses it goes under `#[healing_locator]` like any other.
//! Its page is a scrap of well-formed HTML. What depends on rendering needs a real browser.

mod page;
mod stage;

use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use healing_locator_engine::{
    locator::{self, Kind},
    screen::NodeId,
};
use serde_json::Value;

use super::{
    Command, Connection, Finds, Hit, Issued, Library, Locates, Pending, Refusal, Searchable, Searched, Session,
    returned,
};
use crate::site::Method;
use page::Page;
pub(crate) use stage::{Run, Stage};

pub(crate) type Outcome<T = ()> = Result<T, Error>;

#[derive(Debug, PartialEq)]
pub(crate) enum Error {
    /// With its message.
    NoSuchElement(String),
    WaitTimeout,
    Stale,
}

#[derive(Clone, Copy)]
pub(crate) enum Locator<'a> {
    Css(&'a str),
    Id(&'a str),
    LinkText(&'a str),
    XPath(&'a str),
}

struct Browser {
    page: Page,
    /// Each command's name: `find`, `click`, `capture`, `inspect`, `survey` or `screenshot`.
    commands: Vec<&'static str>,
    /// The text of each element that was clicked.
    clicked: Vec<String>,
    refusal: Option<Refusal>,
    /// What the page becomes after each capture, the last first.
    renderings: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Client {
    id: String,
    capabilities: Value,
    browser: Arc<Mutex<Browser>>,
}

#[derive(Clone)]
pub(crate) struct Element {
    client: Client,
    id: String,
}

pub(crate) struct Wait<'a>(&'a Client, Duration);

impl Client {
    fn browser(&self) -> MutexGuard<'_, Browser> {
        self.browser.lock().unwrap()
    }

    /// Changes the page, which makes its elements stale.
    pub fn show(&self, html: &str) {
        self.browser().page = Page::of(html);
    }

    /// Changes the page right after its next capture.
    pub fn show_after_capture(&self, html: &str) {
        self.browser().renderings.insert(0, html.into());
    }

    /// Fails every later command of ours with this WebDriver error, or as a dead driver does.
    pub fn refuse(&self, code: Option<&str>) {
        self.browser().refusal = Some(Refusal { code: code.map(Into::into), message: "refused".into() });
    }

    pub async fn find(&self, locator: Locator<'_>) -> Outcome<Element> {
        first(self.search(None, &locator.read().0)?)
    }

    pub async fn find_all(&self, locator: Locator<'_>) -> Outcome<Vec<Element>> {
        self.search(None, &locator.read().0)
    }

    pub fn wait(&self) -> Wait<'_> {
        Wait(self, Duration::from_secs(30))
    }

    fn search(&self, within: Option<&str>, locator: &locator::Locator) -> Outcome<Vec<Element>> {
        let mut browser = self.browser();
        browser.commands.push("find");
        let scope = within.map(|id| browser.page.node(id).ok_or(Error::Stale)).transpose()?;
        let element = |node| Element { client: self.clone(), id: browser.page.id(node) };
        Ok(browser.page.locate(scope, locator).into_iter().map(element).collect())
    }
}

impl Wait<'_> {
    pub fn at_most(self, time: Duration) -> Self {
        Self(self.0, time)
    }

    pub fn forever(self) -> Self {
        Self(self.0, Duration::from_secs(u32::MAX.into()))
    }

    pub async fn for_element(self, locator: Locator<'_>) -> Outcome<Element> {
        let deadline = Instant::now() + self.1;
        loop {
            match self.0.find(locator).await {
                Err(_) if Instant::now() >= deadline => return Err(Error::WaitTimeout),
                Err(_) => tokio::time::sleep(Duration::from_millis(10)).await,
                found => return found,
            }
        }
    }
}

impl Element {
    pub async fn find(&self, locator: Locator<'_>) -> Outcome<Element> {
        first(self.client.search(Some(&self.id), &locator.read().0)?)
    }

    pub async fn text(&self) -> Outcome<String> {
        let page = &self.client.browser().page;
        let node: NodeId = page.node(&self.id).ok_or(Error::Stale)?;
        Ok(page.screen.text_within(node, usize::MAX))
    }

    pub async fn click(&self) -> Outcome {
        let text = self.text().await?;
        let mut browser = self.client.browser();
        browser.commands.push("click");
        browser.clicked.push(text);
        Ok(())
    }
}

fn first(found: Vec<Element>) -> Outcome<Element> {
    found.into_iter().next().ok_or_else(|| Error::NoSuchElement("no such element".into()))
}

pub(crate) struct Fake;

impl Library for Fake {
    const NAME: &str = "healing_locator";
    type Element = Element;
    type Form = Element;
    type Error = Error;
    type By = locator::Locator;

    fn by(locator: &locator::Locator, _: Option<&Self::By>) -> Self::By {
        locator.clone()
    }

    fn is_miss(error: &Error) -> bool {
        *error != Error::Stale
    }

    fn add_to_message(error: &mut Error, text: &str) {
        if let Error::NoSuchElement(message) = error {
            message.push_str(text);
        }
    }
}

returned!(Fake: One(Element), All(Vec<Element>));

impl Locates<Fake> for Locator<'_> {
    fn read(&self) -> (locator::Locator, locator::Locator) {
        let locator = match *self {
            Self::Css(value) => locator::Locator::new(Kind::Css, value),
            Self::Id(value) => locator::Locator::new(Kind::Id, value),
            Self::LinkText(value) => locator::Locator::new(Kind::LinkText, value),
            Self::XPath(value) => locator::Locator::new(Kind::XPath, value),
        };
        (locator.clone(), locator)
    }
}

fn as_hit(method: Method, found: Vec<Element>) -> Issued<Fake> {
    if method == Method::FindAll { Ok(Hit::All(found)) } else { first(found).map(Hit::One) }
}

impl Finds for Client {}
impl Searchable for Client {
    type Library = Fake;

    async fn session(&self) -> Session {
        Session(Arc::new(self.clone()))
    }

    fn searched(&self) -> Option<Searched> {
        Some(Searched::Document)
    }

    fn element(&self, id: &str) -> Option<Element> {
        Some(Element { client: self.clone(), id: id.into() })
    }

    async fn issue(&self, method: Method, by: &locator::Locator, _: &str) -> Issued<Fake> {
        as_hit(method, self.search(None, by)?)
    }
}

impl Searchable for Element {
    type Library = Fake;

    async fn session(&self) -> Session {
        self.client.session().await
    }

    fn searched(&self) -> Option<Searched> {
        Some(Searched::Element(self.id.clone()))
    }

    fn element(&self, id: &str) -> Option<Element> {
        self.client.element(id)
    }

    async fn issue(&self, method: Method, by: &locator::Locator, _: &str) -> Issued<Fake> {
        as_hit(method, self.client.search(Some(&self.id), by)?)
    }
}

impl Connection for Client {
    fn id(&self) -> &str {
        &self.id
    }

    fn capability(&self, name: &str) -> Option<&Value> {
        self.capabilities.get(name)
    }

    fn by_id(&self, id: &str) -> (&'static str, String) {
        ("css selector", format!("[id=\"{id}\"]"))
    }

    fn send(&self, command: Command) -> Pending<'_, Result<Value, Refusal>> {
        let (mut browser, body) = (self.browser(), command.body.unwrap_or_default());
        if let Some(refusal) = browser.refusal.clone() {
            return Box::pin(std::future::ready(Err(refusal)));
        }
        let call = body["script"].as_str().and_then(|script| script.rsplit_once("return ")).map(|(_, call)| call);
        let (name, reply) = match (command.path.as_str(), call) {
            ("screenshot", _) => ("screenshot", Some("UE5H".into())),
            (_, Some("capture(arguments[0]);")) => ("capture", browser.page.capture(&body["args"][0])),
            (_, Some("inspect(arguments[0]);")) => ("inspect", browser.page.inspect(&body["args"][0])),
            (_, Some("survey(arguments[0]);")) => ("survey", Some(page::survey())),
            other => panic!("the fake driver has no answer to {other:?}"),
        };
        browser.commands.push(name);
        if let Some(html) = browser.renderings.pop_if(|_| name == "capture") {
            browser.page = Page::of(&html);
        }
        let stale = || Refusal { code: Some("stale element reference".into()), message: "it is stale".into() };
        Box::pin(std::future::ready(reply.ok_or_else(stale)))
    }
}
