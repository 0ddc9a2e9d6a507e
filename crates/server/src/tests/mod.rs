//! The server, used over loopback as its clients use it.

mod bots;
mod client;
mod closing;
mod files;
mod guards;
mod leaving;
mod limits;
mod playing;
mod secrets;
mod storage;
mod studio;

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ruleplay_catalog::bots::Coaching;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Files, Limits, Server, Settings};
use client::{Client, PATIENCE};

/// A server with a folder of its own, in which `games` is served.
struct Venue {
    server: Option<Server>,
    settings: Settings,
    folder: TempDir,
}

impl Venue {
    fn new() -> Venue {
        Venue::with(&[], |_| {})
    }

    fn with(files: &[(&str, &str)], adjust: impl FnOnce(&mut Limits)) -> Venue {
        let mut venue = Venue::closed(files);
        adjust(&mut venue.settings.limits);
        venue.restart();
        venue
    }

    fn closed(files: &[(&str, &str)]) -> Venue {
        let folder = tempfile::tempdir().unwrap();
        let settings = Settings {
            files: Files::Lobby {
                paths: vec![folder.path().join("games")],
                database: folder.path().join("tables.db"),
            },
            host: "127.0.0.1".to_owned(),
            port: 0,
            allowed_hosts: vec!["games.example".to_owned()],
            proxies: Vec::new(),
            limits: Limits { bot_pause: Duration::ZERO, beat_allowance: 0.0, ..Limits::default() },
            coaching: Coaching {
                effort: 0.01,
                cache: Some(folder.path().join("cache")),
                ..Coaching::default()
            },
        };
        let venue = Venue { server: None, settings, folder };
        fs::create_dir(venue.path("")).unwrap();
        files.iter().for_each(|(name, text)| venue.save(name, text));
        venue
    }

    fn database(&self) -> PathBuf {
        self.folder.path().join("tables.db")
    }

    fn serve(&mut self, paths: Vec<PathBuf>) {
        self.settings.files = Files::Lobby { paths, database: self.database() };
    }

    fn restart(&mut self) {
        self.server = None;
        self.server = Some(Server::start(&self.settings).unwrap());
    }

    /// Why the server will not start.
    fn refusal(&self) -> String {
        let messages = Server::start(&self.settings).err().expect("it is refused");
        messages.iter().map(ToString::to_string).collect()
    }

    fn server(&self) -> &Server {
        self.server.as_ref().unwrap()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("games").join(name)
    }

    fn save(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn client(&self) -> Client {
        Client::connect(self.server().socket_address())
    }

    /// `request` is a `create` less its type. Returns the keys of the table.
    fn create(&self, mut request: Value) -> Value {
        request["type"] = "create".into();
        self.client().ok(request)
    }

    /// A client in these seats, and the keys that bring it back.
    fn seated(&self, keys: &Value, seats: &[usize]) -> (Client, Value) {
        let mut client = self.client();
        let keys = client.join(keys);
        seats.iter().for_each(|&seat| client.sit(seat));
        (client, keys)
    }

    fn spectator(&self, keys: &Value) -> Client {
        self.seated(&json!({ "table": keys["table"] }), &[]).0
    }

    /// A client in each seat of a new table for two.
    fn pair(&self, game: &str) -> ([Client; 2], Value) {
        let keys = self.create(json!({ "setup": { "game": game } }));
        let mut clients = [0, 1].map(|seat| self.seated(&keys, &[seat]).0);
        clients[0].catch_up();
        (clients, keys)
    }

    fn get(&self, path: &str) -> Response {
        self.get_with(path, &format!("Host: {}", self.server().socket_address()))
    }

    fn download(&self, keys: &Value, file: &str) -> Response {
        self.get(&format!("/api/v1/tables/{}/{file}", keys["table"].as_str().unwrap()))
    }

    fn get_with(&self, path: &str, headers: &str) -> Response {
        let mut stream = TcpStream::connect(self.server().socket_address()).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        write!(stream, "GET {path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n").unwrap();
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Response {
            status: head[9..12].parse().unwrap(),
            head: head.to_owned(),
            body: body.to_owned(),
        }
    }
}

#[derive(Debug)]
struct Response {
    status: u16,
    head: String,
    body: String,
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

/// The values of one key in a list of objects.
fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

const RACE: &str = "// Race: first to the goal.\n//\n// Walk, or\n// leap.\nGAME Race
PLAYERS 2-4 { score = 0 }
OPTION goal = 6
RULES {
  CHOOSE { \"Walk\" { me.score += 3 }  \"Leap\" { me.score += 4 } } OTHERWISE { me.score += 1 }
  IF me.score >= goal { HIGHEST this.score WINS }
  END TURN
}
";

/// Its move `spin` never comes to an end.
const FAULTY: &str = "GAME Faulty PLAYERS 2 { score = 0 }
RULES {
  CHOOSE { \"Spin\" { WHILE me.score >= 0 { ROLL 1 TO 6 AS die  me.score = die } }  \"Stop\" { WIN } }
  END TURN
}
";
