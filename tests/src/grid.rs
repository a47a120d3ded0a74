//! A WebDriver server that outlives the tests that use it, as a Selenium Grid does.

use std::{
    fs::{self, File},
    process::{Child, Command},
    thread,
    time::Duration,
};

use tempfile::TempDir;

/// A driver that logs each command. Chromium's is under `/wd/hub`.
#[derive(Debug)]
pub struct Grid {
    /// For `HEAL_WEBDRIVER_URL`.
    pub url: String,
    driver: Child,
    dir: TempDir,
}

impl Grid {
    /// `browser` is a value of `HEAL_BROWSER`.
    pub fn start(browser: &str) -> Self {
        let (program, arguments, announcement, base) = match browser {
            "chrome" => {
                ("chromedriver", ["--url-base=/wd/hub", "--log-level=INFO"], "successfully on port ", "/wd/hub")
            }
            _ => ("geckodriver", ["--websocket-port=0", "--log=debug"], "Listening on 127.0.0.1:", ""),
        };
        let dir = TempDir::new().unwrap();
        let log = File::create(dir.path().join("log")).unwrap();
        let mut command = Command::new(program);
        command.arg("--port=0").args(arguments).env("TMPDIR", dir.path());
        let driver = command.stdout(log.try_clone().unwrap()).stderr(log).spawn().expect("the driver is on PATH");
        let mut grid = Self { url: String::new(), driver, dir };
        let port = (0..3000).find_map(|_| {
            thread::sleep(Duration::from_millis(20));
            Some(grid.log().split_once(announcement)?.1.split_once('\n')?.0.trim_end_matches('.').to_owned())
        });
        grid.url = format!("http://127.0.0.1:{}{base}", port.unwrap_or_else(|| panic!("{}", grid.log())));
        grid
    }

    /// The commands of the latest session, by chromedriver's names, such as `FindElement`.
    pub fn commands(&self) -> Vec<String> {
        let of_chromedriver = |line: &str| Some(line.split_once("] COMMAND ")?.1.split(' ').next()?.to_owned());
        let names: Vec<_> =
            self.log().lines().filter_map(|line| of_chromedriver(line).or_else(|| of_geckodriver(line))).collect();
        names.rsplit(|name| name == "InitSession").next().unwrap_or_default().to_vec()
    }

    fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.dir.path().join("log")).unwrap()).into_owned()
    }
}

fn of_geckodriver(line: &str) -> Option<String> {
    let mut words = line.split_once("webdriver::server\tDEBUG\t-> ")?.1.split(' ');
    let (method, path) = (words.next()?, words.next()?);
    let name = match (method, path.rsplit('/').next()?) {
        ("POST", "session") => "InitSession",
        ("GET", "url") => "GetUrl",
        ("POST", "url") => "Navigate",
        ("POST", "elements") => "FindElements",
        ("POST", "sync") => "ExecuteScript",
        ("DELETE", _) => "Quit",
        _ => path,
    };
    Some(name.into())
}

impl Drop for Grid {
    fn drop(&mut self) {
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
