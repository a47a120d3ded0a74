//! Finds and reads `heal.toml`.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Blanker, Config};
use crate::{files::read_text, model::ModelConfig};

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Versioned {
    version: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: Option<u32>,
    mode: Option<String>,
    profile: Option<String>,
    record: Option<String>,
    browser: Option<String>,
    webdriver_url: Option<String>,
    headless: Option<bool>,
    window: Option<[u32; 2]>,
    #[serde(default)]
    capabilities: Map<String, Value>,
    settle_ms: Option<u32>,
    retry_ms: Option<u32>,
    lists: Option<bool>,
    screenshots: Option<bool>,
    #[serde(default)]
    synonyms: Vec<Vec<String>>,
    #[serde(default)]
    blank: Blank,
    #[serde(default)]
    llm: Vec<ModelConfig>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Blank {
    selectors: Vec<String>,
    patterns: Vec<String>,
}

pub(super) fn find(package_dir: &Path) -> Option<PathBuf> {
    let is_workspace = |dir: &&Path| {
        let manifest = read_text(&dir.join("Cargo.toml")).unwrap_or_default();
        manifest.lines().any(|line| line.trim_start().starts_with("[workspace"))
    };
    let root = package_dir.ancestors().find(is_workspace).unwrap_or(package_dir);
    package_dir.ancestors().take_while(|dir| dir.starts_with(root)).find_map(|dir| {
        let entries = fs::read_dir(dir).ok()?.flatten();
        entries.filter(|entry| entry.file_name().eq_ignore_ascii_case("heal.toml")).map(|entry| entry.path()).max()
    })
}

pub(super) fn read(path: &Path, config: &mut Config) -> Result<(), String> {
    let text = read_text(path).map_err(|error| error.to_string())?;
    let explain = |error: toml::de::Error| {
        // toml's own rendering quotes the line, which may hold a password.
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let key = text[before.rfind('\n').map_or(0, |end| end + 1)..].split(['=', '\n']).next().unwrap_or_default();
        format!("line {} (`{}`): {}", before.matches('\n').count() + 1, key.trim(), error.message())
    };
    if let Some(version) = toml::from_str::<Versioned>(&text).map_err(explain)?.version.filter(|&v| v > VERSION) {
        return Err(format!(
            "it has version {version}, and this release reads up to {VERSION}. Upgrade healing-locator"
        ));
    }
    let file: File = toml::from_str(&text).map_err(explain)?;
    for (key, value) in [
        ("mode", file.mode),
        ("profile", file.profile),
        ("record", file.record),
        ("browser", file.browser),
        ("webdriver_url", file.webdriver_url),
    ] {
        if let Some(value) = value {
            config.set(key, &value).map_err(|why| format!("`{key}` {why}"))?;
        }
    }
    config.window = file.window.unwrap_or(config.window);
    if !config.window.iter().all(|side| (100..=10_000).contains(side)) {
        return Err("`window` needs a width and a height between 100 and 10000".into());
    }
    let milliseconds = |count: u32| Duration::from_millis(count.into());
    config.settle = file.settle_ms.map_or(config.settle, milliseconds);
    config.retry = file.retry_ms.map_or(config.retry, milliseconds);
    config.headless = file.headless.unwrap_or(config.headless);
    config.lists = file.lists.unwrap_or(config.lists);
    config.screenshots = file.screenshots.unwrap_or(config.screenshots);
    config.capabilities = file.capabilities;
    config.llm = file.llm;
    config.synonyms = file.synonyms;
    config.blanker = Blanker::new(file.blank.selectors, &file.blank.patterns)?;
    Ok(())
}
