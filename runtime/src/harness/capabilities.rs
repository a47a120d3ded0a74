//! The capabilities that the harness asks for.

use serde_json::{Map, Value, json};

use crate::config::{BrowserKind, Config};

/// These keep Chromium from calling its maker's services.
const OFFLINE_FLAGS: [&str; 8] = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-pings",
];

pub(super) fn capabilities(kind: BrowserKind, config: &Config) -> Map<String, Value> {
    if crate::page::is_app_session(&config.capabilities) {
        return config.capabilities.clone();
    }
    let [width, height] = config.window;
    let (name, key, options) = match kind {
        BrowserKind::Chrome => {
            let size = format!("--window-size={width},{height}");
            let mut args = vec![size.as_str(), "--disable-dev-shm-usage"];
            args.extend(OFFLINE_FLAGS);
            if config.headless {
                args.extend(["--headless", "--disable-gpu"]);
            }
            // Chromium refuses to start as root with its sandbox on.
            if is_root() {
                args.push("--no-sandbox");
            }
            // Edge takes Chromium's flags under a key of its own.
            let asked_for = config.capabilities.get("browserName").and_then(Value::as_str).unwrap_or_default();
            let key = if asked_for.to_lowercase().contains("edge") { "ms:edgeOptions" } else { "goog:chromeOptions" };
            ("chrome", key, json!({ "args": args }))
        }
        BrowserKind::Firefox => {
            let mut args = vec![format!("--width={width}"), format!("--height={height}")];
            args.extend(config.headless.then(|| "--headless".into()));
            ("firefox", "moz:firefoxOptions", json!({ "args": args }))
        }
    };
    let mut capabilities = Map::from_iter([("browserName".into(), name.into()), (key.into(), options)]);
    merge(&mut capabilities, &config.capabilities);
    capabilities
}

/// Tables merge by key and lists are appended, so an extra flag does not drop the harness's own.
fn merge(base: &mut Map<String, Value>, extra: &Map<String, Value>) {
    for (key, value) in extra {
        match (base.get_mut(key), value) {
            (Some(Value::Object(inner)), Value::Object(more)) => merge(inner, more),
            (Some(Value::Array(items)), Value::Array(more)) => items.extend(more.iter().cloned()),
            _ => drop(base.insert(key.clone(), value.clone())),
        }
    }
}

/// A process's own folder in `/proc` belongs to its effective user. Only Linux needs the answer.
fn is_root() -> bool {
    #[cfg(target_os = "linux")]
    return std::fs::metadata("/proc/self").is_ok_and(|own| std::os::unix::fs::MetadataExt::uid(&own) == 0);
    #[cfg(not(target_os = "linux"))]
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extra_capabilities_merge_over_the_harnesses() {
        for (name, key) in
            [("chromium", "goog:chromeOptions"), ("msedge", "ms:edgeOptions"), ("MicrosoftEdge", "ms:edgeOptions")]
        {
            let extra = json!({ key: { "args": ["--lang=de"] }, "browserName": name });
            let config = Config { capabilities: extra.as_object().unwrap().clone(), ..Config::default() };
            let merged = capabilities(BrowserKind::Chrome, &config);
            let args = merged[key]["args"].as_array().unwrap();
            assert!(args.contains(&"--headless".into()) && args.contains(&"--lang=de".into()));
            assert_eq!((merged.len(), &merged["browserName"]), (2, &json!(name)));
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn the_sandbox_is_off_only_for_root() {
        let user = std::process::Command::new("id").arg("-u").output().unwrap().stdout;
        let args = capabilities(BrowserKind::Chrome, &Config::default())["goog:chromeOptions"]["args"].to_string();
        assert_eq!(args.contains("--no-sandbox"), user == b"0\n");
    }
}
