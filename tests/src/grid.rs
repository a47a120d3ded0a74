//! A WebDriver server that outlives the tests that use it, as a Selenium Grid does.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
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
        let mut command = Command::new("chromedriver");
        command
            .args(["--port=0", "--url-base=/wd/hub"])
            .arg(format!("--log-path={}", dir.path().join("log").display()));
        let mut driver =
            command.env("TMPDIR", dir.path()).stdout(Stdio::piped()).spawn().expect("chromedriver is on PATH");
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let started = lines.find(|line| line.contains("successfully on port")).expect("chromedriver starts");
        let port = started.trim_end_matches('.').rsplit(' ').next().unwrap();
        Self { url: format!("http://127.0.0.1:{port}/wd/hub"), driver, dir }
    }

    /// The names of the commands of the latest session, such as `FindElement`.
    pub fn commands(&self) -> Vec<String> {
        let log = String::from_utf8_lossy(&fs::read(self.dir.path().join("log")).unwrap()).into_owned();
        let names = log.lines().filter_map(|line| line.split_once("] COMMAND ")?.1.split(' ').next());
        let names: Vec<String> = names.map(Into::into).collect();
        names.rsplit(|name| name == "InitSession").next().unwrap_or_default().to_vec()
    }
}

impl Drop for Grid {
    fn drop(&mut self) {
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
