//! A WebDriver server that outlives the tests that use it, as a Selenium Grid does.

use std::{
    fs::{self, File},
    process::{Child, Command},
    thread,
    time::Duration,
};

use tempfile::TempDir;

/// A chromedriver under `/wd/hub` that logs each command.
#[derive(Debug)]
pub struct Grid {
    /// For `HEAL_WEBDRIVER_URL`.
    pub url: String,
    driver: Child,
    dir: TempDir,
}

impl Grid {
    pub fn start() -> Self {
        let dir = TempDir::new().unwrap();
        let log = File::create(dir.path().join("log")).unwrap();
        let mut command = Command::new("chromedriver");
        command.args(["--port=0", "--url-base=/wd/hub", "--log-level=INFO"]).env("TMPDIR", dir.path());
        let driver = command.stdout(log.try_clone().unwrap()).stderr(log).spawn().expect("the driver is on PATH");
        let mut grid = Self { url: String::new(), driver, dir };
        let port = (0..3000).find_map(|_| {
            thread::sleep(Duration::from_millis(20));
            Some(grid.log().split_once("successfully on port ")?.1.split_once('\n')?.0.trim_end_matches('.').to_owned())
        });
        grid.url = format!("http://127.0.0.1:{}/wd/hub", port.unwrap_or_else(|| panic!("{}", grid.log())));
        grid
    }

    /// Whether it was sent a command of this name, such as `FindElement`.
    pub fn has_served(&self, command: &str) -> bool {
        self.log().contains(&format!("] COMMAND {command} "))
    }

    fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.dir.path().join("log")).unwrap()).into_owned()
    }
}

impl Drop for Grid {
    fn drop(&mut self) {
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
