//! Takes the screenshot of a heal, which is the dearest part of it.

use base64::Engine as _;
use fantoccini::{Client, wd::WebDriverCompatibleCommand};
use serde_json::json;

/// Chromium's own command, which can compress less and so takes a third less time.
#[derive(Debug)]
struct QuickScreenshot;

impl WebDriverCompatibleCommand for QuickScreenshot {
    fn endpoint(&self, base: &url::Url, session: Option<&str>) -> Result<url::Url, url::ParseError> {
        base.join(&format!("session/{}/goog/cdp/execute", session.unwrap_or_default()))
    }

    fn method_and_body(&self, _: &url::Url) -> (http::Method, Option<String>) {
        let body = json!({ "cmd": "Page.captureScreenshot", "params": { "optimizeForSpeed": true } });
        (http::Method::POST, Some(body.to_string()))
    }
}

/// A PNG of the viewport. Only WebDriver's command is sure to draw a tab that is not `in_front`.
pub async fn screenshot(client: &Client, in_front: bool) -> Option<Vec<u8>> {
    if in_front
        && client.capabilities().is_some_and(|capabilities| capabilities.contains_key("goog:chromeOptions"))
        && let Ok(reply) = client.issue_cmd(QuickScreenshot).await
        && let Some(Ok(png)) = reply["data"].as_str().map(|data| base64::prelude::BASE64_STANDARD.decode(data))
    {
        return Some(png);
    }
    client.screenshot().await.ok()
}
