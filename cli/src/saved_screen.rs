//! Reads screens from files: baselines, HTML pages, UI Automation JSON and Appium XML.

use std::{env, fs, path::Path};

use anyhow::{Context, Result, anyhow, bail};
use fantoccini::Locator;
use healing_locator::__tool::{config::Config, harness::Browser, page, read_text, store::Store};
use healing_locator_engine::{
    readers::{appium, uia},
    screen::{NodeId, Screen},
};
use tokio::runtime::Runtime;

const VIEWPORT: (u32, u32) = (1280, 900);

/// Loads saved screens. It opens a browser for the first HTML page and keeps it for the rest.
pub struct Loader {
    pub config: Config,
    runtime: Runtime,
    browser: Option<Browser>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Baseline,
    Diff,
    Html,
    Uia,
    Appium,
}

impl Format {
    fn of(path: &Path) -> Result<Self> {
        let is_file = fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?.is_file();
        Ok(match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "screen" if is_file => Self::Baseline,
            "diff" if is_file => Self::Diff,
            "html" | "htm" | "xhtml" if is_file => Self::Html,
            "json" if is_file => Self::Uia,
            "xml" if is_file => Self::Appium,
            _ => bail!(
                "{} is not a saved screen\nGive a baseline (.screen), a page (.html), a UI Automation tree (.json) \
                 or an Appium source (.xml).",
                path.display()
            ),
        })
    }
}

impl Loader {
    /// A loader with the settings that hold in the current folder.
    pub fn new() -> Result<Self> {
        let config = Config::load(&env::current_dir()?)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        Ok(Self { config, runtime, browser: None })
    }

    pub fn load(&mut self, path: &Path) -> Result<Screen> {
        let text = || read_text(path).with_context(|| format!("cannot read {}", path.display()));
        let unusable = |what: &str| format!("{} is not usable as {what}", path.display());
        match Format::of(path)? {
            Format::Baseline => Screen::from_text(&text()?).with_context(|| unusable("a baseline's screen")),
            Format::Diff => {
                let path = std::path::absolute(path)?;
                let store = Store::at(path.ancestors().nth(3).unwrap_or(&path));
                Ok(store.screen(&path.file_stem().unwrap_or_default().to_string_lossy())?)
            }
            Format::Uia => uia::read(&text()?).with_context(|| unusable("a UI Automation tree")),
            Format::Appium => appium::read(&text()?).with_context(|| unusable("an Appium source")),
            Format::Html => Ok(self.load_page(path, None)?.0),
        }
    }

    /// A page, and the node that a locator finds on it.
    pub fn load_finding(&mut self, path: &Path, locator: Locator<'_>) -> Result<(Screen, NodeId)> {
        if Format::of(path)? != Format::Html {
            bail!("--css and --xpath need an HTML page, and {} is none\nUse --id instead.", path.display());
        }
        self.load_page(path, Some(locator))
    }

    fn load_page(&mut self, path: &Path, locator: Option<Locator<'_>>) -> Result<(Screen, NodeId)> {
        let url = url::Url::from_file_path(std::path::absolute(path)?)
            .map_err(|()| anyhow!("{} has no file URL", path.display()))?;
        let (config, slot) = (&self.config, &mut self.browser);
        let (mut screen, node) = self.runtime.block_on(async {
            let browser = match slot {
                Some(browser) => browser,
                None => {
                    let browser = slot.insert(Browser::open(config).await?);
                    browser.set_viewport(VIEWPORT.0, VIEWPORT.1).await?;
                    browser
                }
            };
            let client = browser.client();
            client.goto(url.as_str()).await.with_context(|| format!("the browser cannot open {}", path.display()))?;
            let captured = match locator {
                None => page::capture(client, config).await.map(|screen| (screen, 0)),
                Some(locator) => {
                    let element = client.find(locator).await.map_err(|error| {
                        let why = if error.is_no_such_element() {
                            "finds nothing".into()
                        } else {
                            format!("failed ({error})")
                        };
                        anyhow!("{locator:?} {why} in {}\nGive a locator that worked on the old page.", path.display())
                    })?;
                    page::capture_marking(client, config, &element).await
                }
            };
            captured.map_err(|error| anyhow!("cannot capture {}: {error}", path.display()))
        })?;
        // A file's name says nothing about which screen it shows.
        screen.info.route.clear();
        Ok((screen, node))
    }
}

impl Drop for Loader {
    fn drop(&mut self) {
        if let Some(browser) = self.browser.take() {
            self.runtime.block_on(browser.close());
        }
    }
}
