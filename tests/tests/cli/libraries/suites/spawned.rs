use fantoccini::{Client, ClientBuilder, Locator};

#[healing_locator::healing_locator]
async fn save(c: &Client) {
    c.find(Locator::Id("save")).await.unwrap().click().await.unwrap();
}

/// Runs the body in a task, as suites do that close their browser after a panic.
async fn in_task<F: Future<Output = ()> + Send + 'static>(path: &str, body: impl FnOnce(Client) -> F) {
    let connector = hyper_util::client::legacy::connect::HttpConnector::new();
    let c = ClientBuilder::new(connector).connect(&std::env::var("HEAL_WEBDRIVER_URL").unwrap()).await.unwrap();
    c.goto(&(std::env::var("SHOP").unwrap() + path)).await.unwrap();
    let body = body(c.clone());
    let result = tokio::spawn(async move { body.await }).await;
    c.close().await.unwrap();
    result.unwrap();
}

mod account {
    #[tokio::test(flavor = "multi_thread")]
    async fn saves_a_profile() {
        super::in_task("/profile", async |c| super::save(&c).await).await;
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn saves_an_address() {
        super::in_task("/address", |c| async move {
            super::save(&c).await;
            assert_eq!(c.title().await.unwrap(), "Address");
        })
        .await;
    }
}
