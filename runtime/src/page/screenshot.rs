//! Takes the screenshot of a heal, which is the dearest part of it.

use base64::{Engine as _, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::driver::{Searchable, Session};

/// A PNG of the viewport. Only WebDriver's command is sure to draw a tab that is not `in_front`.
pub async fn screenshot(client: &impl Searchable, in_front: bool) -> Option<Vec<u8>> {
    screenshot_in(&client.session().await, in_front).await
}

pub(crate) async fn screenshot_in(session: &Session, in_front: bool) -> Option<Vec<u8>> {
    let decoded = |data: &Value| BASE64_STANDARD.decode(data.as_str()?).ok();
    // Chromium's own command can compress less, and so takes a third less time.
    let quick = json!({ "cmd": "Page.captureScreenshot", "params": { "optimizeForSpeed": true } });
    if in_front
        && session.capability("goog:chromeOptions").is_some()
        && let Ok(reply) = session.post("goog/cdp/execute", quick).await
        && let Some(png) = decoded(&reply["data"])
    {
        return Some(png);
    }
    decoded(&session.get("screenshot").await.ok()?)
}
