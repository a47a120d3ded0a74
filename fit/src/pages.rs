//! Turns the files of a folder into screens. A page is captured once, into a file beside it.

use std::{fs, path::Path};

use healing_locator_engine::{readers::uia, screen::Screen};

use crate::Result;

pub fn load(file: &Path) -> Result<Screen> {
    if file.extension().is_some_and(|extension| extension == "json") {
        return Ok(uia::read(&fs::read_to_string(file)?)?);
    }
    let captured = fs::read_to_string(file.with_extension("screen"));
    Ok(Screen::from_text(&captured.map_err(|error| format!("{} is not captured: {error}", file.display()))?)?)
}

/// Captures the pages of a folder that are not captured yet.
#[cfg(feature = "browser")]
pub fn capture_all(folder: &Path) -> Result<()> {
    use healing_locator::__tool::{config::Config, harness::Browser, page};

    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path().canonicalize()?)).collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|end| end == "html") && !file.with_extension("screen").exists());
    if files.is_empty() {
        return Ok(());
    }
    eprintln!("capturing {} pages", files.len());
    let config = Config::load(folder)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let browser = Browser::open(&config).await?;
        browser.set_viewport(1280, 900).await?;
        for file in files {
            browser.client().goto(&format!("file://{}", file.display())).await?;
            let mut screen = page::capture(browser.client(), &config).await.map_err(|error| error.to_string())?;
            screen.info.route.clear();
            fs::write(file.with_extension("screen"), screen.to_text())?;
        }
        browser.close().await;
        Ok(())
    })
}
