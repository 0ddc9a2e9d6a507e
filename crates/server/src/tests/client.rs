//! A client of the protocol, over a real socket.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tungstenite::{ClientRequestBuilder, Message, WebSocket};

/// Far beyond what any test needs: it only keeps a hang from lasting for ever.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// A read with a timeout fails at any signal, as when another test's child process ends, and
/// the library would take that for the end of the connection.
#[derive(Debug)]
pub struct Uninterrupted(TcpStream);

impl Read for Uninterrupted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => return result,
            }
        }
    }
}

impl Write for Uninterrupted {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub struct Client {
    pub socket: WebSocket<Uninterrupted>,
    /// Every message so far, as it was sent.
    pub heard: Vec<String>,
    /// The latest message of each of these types.
    pub table: Value,
    pub lobby: Value,
}

impl Client {
    pub fn connect(address: SocketAddr) -> Client {
        Client::forwarded(address, "")
    }

    /// As a proxy passes on someone else's connection.
    pub fn forwarded(address: SocketAddr, callers: &str) -> Client {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        let url = format!("ws://{address}/api/v1/socket").parse().unwrap();
        let request = ClientRequestBuilder::new(url).with_header("X-Forwarded-For", callers);
        let (socket, _) = tungstenite::client(request, Uninterrupted(stream)).unwrap();
        Client { socket, heard: Vec::new(), table: Value::Null, lobby: Value::Null }
    }

    /// `None` once the connection has ended.
    pub fn next(&mut self) -> Option<Value> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            assert!(Instant::now() < deadline, "only pings have come");
            let Message::Text(text) = self.socket.read().ok()? else { continue };
            let message: Value = serde_json::from_str(&text).unwrap();
            self.heard.push(text.to_string());
            match message["type"].as_str() {
                Some("table") => self.table = message.clone(),
                Some("lobby") => self.lobby = message.clone(),
                _ => {}
            }
            return Some(message);
        }
    }

    /// Reads to the end. `None` if the server hung up with no closing frame.
    pub fn close_code(&mut self) -> Option<u16> {
        loop {
            if let Message::Close(frame) = self.socket.read().ok()? {
                return Some(frame?.code.into());
            }
        }
    }

    pub fn send(&mut self, request: &Value) -> Option<()> {
        self.socket.send(Message::text(request.to_string())).ok()
    }

    pub fn answer(&mut self) -> Option<Value> {
        std::iter::from_fn(|| self.next()).find(|it| it["type"] == "ok" || it["type"] == "refused")
    }

    pub fn ask(&mut self, request: Value) -> Option<Value> {
        self.send(&request)?;
        self.answer()
    }

    #[track_caller]
    pub fn ok(&mut self, request: Value) -> Value {
        let answer = self.ask(request.clone()).expect("the server answers");
        assert_eq!(answer["type"], "ok", "{request} got {answer}");
        answer
    }

    /// Returns the message.
    #[track_caller]
    pub fn refused(&mut self, request: Value, code: &str) -> String {
        let answer = self.ask(request.clone()).expect("the server answers");
        assert_eq!(answer["code"], code, "{request} got {answer}");
        answer["message"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn until(&mut self, is_so: impl Fn(&Client) -> bool) {
        while !is_so(self) {
            assert!(self.next().is_some(), "the connection ended at {}", self.table);
        }
    }

    /// Reads all that was sent before now.
    pub fn catch_up(&mut self) -> &Value {
        self.ok(json!({ "type": "ping" }));
        &self.table
    }

    /// `keys` has the `table`, and may have an `invitation` and a `token`. Returns them with the
    /// token that the server gave.
    #[track_caller]
    pub fn join(&mut self, keys: &Value) -> Value {
        let [table, invitation, token] = ["table", "invitation", "token"].map(|key| &keys[key]);
        let join =
            json!({ "type": "join", "table": table, "invitation": invitation, "token": token });
        json!({ "table": table, "invitation": invitation, "token": self.ok(join)["token"] })
    }

    #[track_caller]
    pub fn sit(&mut self, seat: usize) {
        self.ok(json!({ "type": "sit", "seat": seat, "name": format!("Guest {seat}") }));
    }

    /// The request for a move in the latest position.
    pub fn moving(&self, name: &str) -> Value {
        json!({ "type": "move", "position": self.table["position"], "move": name })
    }

    #[track_caller]
    pub fn play(&mut self, names: &str) {
        for name in names.split(' ') {
            self.catch_up();
            self.ok(self.moving(name));
        }
    }
}
