//! Lends running browsers to child processes. Starting one costs more than most tests do.

use std::{
    collections::HashMap,
    io::{self, BufRead, BufReader, Write},
    net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use healing_locator::__tool::{
    config::{BrowserKind, Config},
    harness::Browser,
};
use serde_json::{Value, json};

/// More than this many browsers are not kept waiting.
const MOST_IDLE: usize = 4;
const LONGEST_COMMAND: Duration = Duration::from_secs(120);

/// The harness ends these when this process does.
static IDLE: Mutex<Vec<Arc<Running>>> = Mutex::new(Vec::new());

#[derive(Debug)]
struct Running {
    kind: BrowserKind,
    driver: String,
    session: String,
    capabilities: Value,
    _browser: Browser,
}

/// A WebDriver server whose every new session is a blank tab in a browser that is already running.
/// It ignores the capabilities that are asked for.
#[derive(Debug)]
pub struct Lender {
    address: SocketAddr,
    desk: Option<Arc<Desk>>,
}

#[derive(Debug)]
struct Desk {
    kind: BrowserKind,
    /// By the session id that the borrower knows.
    lent: Mutex<HashMap<String, Arc<Running>>>,
    commands: Mutex<Vec<String>>,
}

impl Lender {
    /// `browser` is a value of `HEAL_BROWSER`.
    pub fn start(browser: &str) -> Self {
        let kind = if browser == "firefox" { BrowserKind::Firefox } else { BrowserKind::Chrome };
        let desk = Arc::new(Desk { kind, lent: Mutex::default(), commands: Mutex::default() });
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let (address, served) = (listener.local_addr().unwrap(), Arc::downgrade(&desk));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let Some(desk) = served.upgrade() else { break };
                thread::spawn(move || desk.serve(&stream));
            }
        });
        Self { address, desk: Some(desk) }
    }

    /// For `HEAL_WEBDRIVER_URL`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// The last segment of the path of each command since the last call, such as `element` or `click`.
    pub fn take_commands(&self) -> Vec<String> {
        self.desk.iter().flat_map(|desk| std::mem::take(&mut *desk.commands.lock().unwrap())).collect()
    }

    /// Takes back the browsers that were not closed.
    pub fn collect(&self) {
        let lent = self.desk.iter().flat_map(|desk| std::mem::take(&mut *desk.lent.lock().unwrap()));
        lent.for_each(|(_, running)| running.put_back());
    }
}

impl Drop for Lender {
    fn drop(&mut self) {
        self.collect();
        self.desk = None;
        // Wakes the accepting thread, which then sees that the desk is gone.
        let _ = TcpStream::connect(self.address);
    }
}

impl Desk {
    fn serve(&self, mut stream: &TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let mut reader = BufReader::new(stream);
        loop {
            let (request, body) = read_message(&mut reader)?;
            let mut words = request.split(' ');
            let (status, reply) =
                self.answer(words.next().unwrap_or_default(), words.next().unwrap_or_default(), &body)?;
            let head =
                format!("HTTP/1.1 {status} -\r\nContent-Type: application/json\r\nContent-Length: {}", reply.len());
            stream.write_all(format!("{head}\r\n\r\n{reply}").as_bytes())?;
        }
    }

    fn answer(&self, method: &str, path: &str, body: &str) -> io::Result<(u16, String)> {
        let Some(rest) = path.strip_prefix("/session/") else { return Ok((200, self.lend().to_string())) };
        let (id, command) = rest.split_once('/').unwrap_or((rest, ""));
        let Some(running) = self.lent.lock().unwrap().get(id).cloned() else {
            let error = json!({ "error": "invalid session id", "message": "it is closed", "stacktrace": "" });
            return Ok((404, json!({ "value": error }).to_string()));
        };
        if command.is_empty() {
            let returned = self.lent.lock().unwrap().remove(id);
            returned.into_iter().for_each(Running::put_back);
            return Ok((200, json!({ "value": null }).to_string()));
        }
        self.commands.lock().unwrap().extend(command.rsplit('/').next().map(String::from));
        running.send(method, command, body)
    }

    fn lend(&self) -> Value {
        let waiting = {
            let mut idle = IDLE.lock().unwrap();
            idle.iter().position(|running| running.kind == self.kind).map(|index| idle.remove(index))
        };
        let running = waiting.unwrap_or_else(|| Arc::new(Running::start(self.kind)));
        let id = format!("{}-{:?}", running.session, std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos());
        let reply = json!({ "value": { "sessionId": id, "capabilities": running.capabilities } });
        self.lent.lock().unwrap().insert(id, running);
        reply
    }
}

impl Running {
    fn start(kind: BrowserKind) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let browser = runtime.block_on(Browser::open(&Config { browser: Some(kind), ..Config::default() })).unwrap();
        let (client, driver) = (browser.client(), browser.driver_url().unwrap().trim_start_matches("http://").into());
        runtime.block_on(client.persist()).unwrap();
        let session = client.session_creation_response().unwrap().session_id().into();
        Self { kind, driver, session, capabilities: json!(client.capabilities()), _browser: browser }
    }

    fn send(&self, method: &str, command: &str, body: &str) -> io::Result<(u16, String)> {
        let Self { driver, session, .. } = self;
        let mut stream = TcpStream::connect(driver)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(LONGEST_COMMAND))?;
        let head = format!(
            "{method} /session/{session}/{command} HTTP/1.1\r\nHost: {driver}\r\nContent-Type: application/json"
        );
        stream.write_all(format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
        let (status, reply) = read_message(&mut BufReader::new(stream))?;
        Ok((status.split(' ').nth(1).and_then(|code| code.parse().ok()).unwrap_or(500), reply))
    }

    /// A browser that cannot be made blank again is ended.
    fn put_back(self: Arc<Self>) {
        if self.clear().is_some() {
            let mut idle = IDLE.lock().unwrap();
            let excess = (idle.len() + 1).saturating_sub(MOST_IDLE);
            let ended: Vec<_> = idle.drain(..excess).collect();
            idle.push(self);
            drop((idle, ended));
        }
    }

    fn clear(&self) -> Option<()> {
        let send = |method, command, body: Value| {
            let (status, reply) =
                self.send(method, command, &if body.is_null() { String::new() } else { body.to_string() }).ok()?;
            Some(serde_json::from_str::<Value>(&reply).ok().filter(|_| status == 200)?["value"].take())
        };
        send("POST", "alert/dismiss", json!({}));
        let windows = send("GET", "window/handles", Value::Null)?;
        let (first, others) = windows.as_array()?.split_first()?;
        for window in others {
            send("POST", "window", json!({ "handle": window }))?;
            send("DELETE", "window", Value::Null)?;
        }
        send("POST", "window", json!({ "handle": first }))?;
        send("DELETE", "cookie", Value::Null)?;
        send("POST", "timeouts", json!({ "implicit": 0, "pageLoad": 300_000, "script": 30_000 }))?;
        send("POST", "url", json!({ "url": "about:blank" })).map(drop)
    }
}

/// The first line and the body of an HTTP message.
fn read_message(reader: &mut impl BufRead) -> io::Result<(String, String)> {
    let head: Vec<_> = reader.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = |line: &String| line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok();
    let mut body = vec![0; head.iter().find_map(length).unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let first = head.into_iter().next().ok_or(io::ErrorKind::UnexpectedEof)?;
    Ok((first, String::from_utf8_lossy(&body).into_owned()))
}
