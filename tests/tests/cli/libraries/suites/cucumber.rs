#![deny(warnings)]

use std::sync::atomic::{AtomicUsize, Ordering};

use cucumber::{World, given, then, when};
use healing_locator::healing_locator;
use thirtyfour::prelude::*;

#[derive(Debug, Default, World)]
struct Shopper {
    driver: Option<WebDriver>,
}

static VISITORS: AtomicUsize = AtomicUsize::new(0);

/// Only this is annotated, and `main`.
#[healing_locator]
impl Shopper {
    async fn save(&self) -> WebDriverResult<()> {
        self.driver.as_ref().unwrap().find(By::Id("save")).await?.click().await
    }

    async fn click(&self, selector: &str) -> WebDriverResult<()> {
        self.driver.as_ref().unwrap().find(By::Css(selector)).await?.click().await
    }
}

#[given(expr = "the page {word}")]
async fn visit(world: &mut Shopper, page: String) -> WebDriverResult<()> {
    world.driver.as_ref().unwrap().goto(format!("{}/{page}", std::env::var("SHOP").unwrap())).await
}

/// Makes sure that the scenarios take turns.
#[given(expr = "{int} visitors at once")]
async fn meet(_: &mut Shopper, count: usize) {
    VISITORS.fetch_add(1, Ordering::SeqCst);
    while std::env::var("TOGETHER").is_ok() && VISITORS.load(Ordering::SeqCst) < count {
        tokio::time::sleep(std::time::Duration::from_millis(10)).await;
    }
}

/// Keeps a trace of who ran, and with which arguments.
#[given(expr = "a note of {word}")]
async fn note(_: &mut Shopper, word: String) {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|argument| argument.starts_with("--retry")));
    let earlier = std::fs::read_to_string("notes").unwrap_or_default();
    std::fs::write("notes", format!("{earlier}{word}{} ", arguments.concat())).unwrap();
}

#[when("I save")]
async fn save(world: &mut Shopper) -> WebDriverResult<()> {
    world.save().await
}

#[when(expr = "I click {string}")]
async fn click(world: &mut Shopper, selector: String) -> WebDriverResult<()> {
    world.click(&selector).await
}

#[then(expr = "the title is {word}")]
async fn has_title(world: &mut Shopper, title: String) {
    assert_eq!(world.driver.as_ref().unwrap().title().await.unwrap(), title);
}

#[tokio::main]
#[healing_locator]
async fn main() {
    Shopper::cucumber()
        .before(|_, _, _, world| {
            Box::pin(async move {
                let url = std::env::var("HEAL_WEBDRIVER_URL").unwrap();
                world.driver = Some(WebDriver::new(url, DesiredCapabilities::chrome()).await.unwrap());
            })
        })
        .after(|_, _, _, _, world| {
            Box::pin(async move { world.and_then(|world| world.driver.take()).unwrap().quit().await.unwrap() })
        })
        .filter_run_and_exit("tests", |_, _, scenario| !scenario.tags.iter().any(|tag| tag == "unfinished"))
        .await;
}
