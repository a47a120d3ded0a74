//! A stand-in for a model's server, on loopback.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
    time::Instant,
};

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Request {
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Value,
    pub at: Instant,
}

impl Request {
    /// The case that the user's message holds.
    pub fn case(&self) -> Value {
        let last = self.body["messages"].as_array().unwrap().last().unwrap();
        serde_json::from_str(last["content"].as_str().unwrap()).unwrap()
    }

    /// The names of the candidates, in order.
    pub fn candidates(&self) -> Vec<String> {
        let name = |candidate: &Value| candidate["element"]["name"].as_str().unwrap_or_default().to_owned();
        self.case()["candidates"].as_array().unwrap().iter().map(name).collect()
    }
}

pub struct ModelServer {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl ModelServer {
    /// Sends what `respond` makes of each request and its number, from 0, as the whole HTTP response.
    pub fn start(respond: impl Fn(&Request, usize) -> String + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("http://{}/v1", listener.local_addr().unwrap()), requests: Arc::default() };
        let (requests, respond) = (server.requests.clone(), Arc::new(respond));
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (requests, respond) = (requests.clone(), respond.clone());
                thread::spawn(move || {
                    let request = read(&stream);
                    let number = {
                        let mut requests = requests.lock().unwrap();
                        requests.push(request.clone());
                        requests.len() - 1
                    };
                    // The client hangs up on a response that is too late or too long.
                    let _ = stream.write_all(respond(&request, number).as_bytes());
                });
            }
        });
        server
    }

    /// A model that chooses the candidate with this name or id, or else none.
    pub fn choosing(name: &'static str) -> Self {
        Self::start(move |request, _| {
            let is_it = |one: &Value| one["element"]["name"] == name || one["element"]["attributes"]["id"] == name;
            choice(request.case()["candidates"].as_array().unwrap().iter().position(is_it).map(|at| at + 1))
        })
    }

    /// A model that takes the first candidate, whatever it is.
    pub fn eager() -> Self {
        Self::start(|_, _| choice(Some(1)))
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// Its table for `heal.toml`.
    pub fn table(&self, model: &str) -> String {
        format!("[[llm]]\nprovider = \"openai\"\nurl = \"{}\"\nmodel = \"{model}\"\n", self.url)
    }
}

fn read(stream: &TcpStream) -> Request {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
    let head = lines.collect::<Vec<_>>().join("\n").to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    let body = serde_json::from_reader(reader.take(length.parse().unwrap())).unwrap();
    Request { head, body, at: Instant::now() }
}

/// `headers` is empty, or lines that each end with CRLF.
pub fn response(status: u16, headers: &str, body: impl ToString) -> String {
    let body = body.to_string();
    format!("HTTP/1.1 {status} Status\r\n{headers}content-length: {}\r\nconnection: close\r\n\r\n{body}", body.len())
}

/// A chat completion with this text.
pub fn completion(text: &str) -> String {
    let choice = json!({"message": {"role": "assistant", "content": text, "refusal": null}, "finish_reason": "stop"});
    response(200, "", json!({"choices": [choice], "usage": {"prompt_tokens": 321, "completion_tokens": 12}}))
}

pub fn choice(candidate: Option<usize>) -> String {
    completion(&json!({"candidate": candidate, "reason": "it does the same job"}).to_string())
}
