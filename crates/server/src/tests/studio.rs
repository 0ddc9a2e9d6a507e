//! Who may reach the studio's folder, and how far.

use std::fs;
use std::net::TcpStream;

use serde_json::{Value, json};
use tungstenite::{ClientRequestBuilder, WebSocket};

use super::Venue;
use super::client::PATIENCE;
use crate::Files;

const RULES: &str = "GAME Secret\nPLAYERS 2\nRULES { CHOOSE { \"Win\" { WIN } } }\n";

struct Page(WebSocket<TcpStream>);

impl Page {
    fn open(venue: &Venue, key: &str) -> Page {
        let address = venue.server().socket_address();
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let request =
            ClientRequestBuilder::new(format!("ws://{address}/studio/socket").parse().unwrap());
        Page(tungstenite::client(request.with_sub_protocol(key), stream).unwrap().0)
    }

    fn of_owner(venue: &Venue) -> Page {
        Page::open(venue, venue.server().studio_link().unwrap().split_once("#key=").unwrap().1)
    }

    fn reply(&mut self, request: Value) -> Value {
        // One that is turned away may be closed already.
        self.0.send(request.to_string().into()).ok();
        serde_json::from_str(self.0.read().unwrap().to_text().unwrap()).unwrap()
    }

    fn ok(&mut self, request: Value) -> Value {
        let mut reply = self.reply(request);
        assert!(reply.get("answer").is_some(), "{reply}");
        reply["answer"].take()
    }
}

fn studio() -> Venue {
    let mut venue = Venue::closed(&[("secret.bgl", RULES)]);
    venue.settings.files = Files::Studio(venue.path(""));
    venue.restart();
    venue
}

#[test]
fn only_the_key_opens_the_folder_and_guests_see_only_what_is_offered() {
    let venue = studio();
    for key in ["none", &"0".repeat(32)] {
        let reply = Page::open(&venue, key).reply(json!({ "file": "read", "name": "secret.bgl" }));
        assert!(reply["refusal"]["message"].as_str().unwrap().contains("no key"), "{reply}");
    }
    let is_offered =
        |lobby: &Value| lobby["games"].as_array().unwrap().iter().any(|it| it["own"] == true);
    let mut guest = venue.client();
    guest.ok(json!({ "type": "lobby" }));
    assert!(!is_offered(&guest.lobby));
    Page::of_owner(&venue).ok(json!({ "file": "offer", "name": "secret.bgl" }));
    guest.until(|it| is_offered(&it.lobby));
    assert!(!guest.heard.concat().contains("CHOOSE"));
}

#[test]
fn a_server_of_tables_has_no_studio() {
    let venue = Venue::new();
    assert_eq!(["/studio", "/studio/socket"].map(|it| venue.get(it).status == 200), [false; 2]);
}

#[test]
fn nothing_outside_the_folder_is_reached() {
    let venue = studio();
    let outside = venue.folder.path().join("outside.bgl");
    fs::write(&outside, RULES).unwrap();
    let mut names = vec![
        "../outside.bgl",
        outside.to_str().unwrap(),
        ".ruleplay/x.bgl",
        "a/../../outside.bgl",
        "..\\outside.bgl",
        "notes.sh",
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, venue.path("link.bgl")).unwrap();
        std::os::unix::fs::symlink(venue.folder.path(), venue.path("up")).unwrap();
        names.extend(["link.bgl", "up/outside.bgl", "up/new.bgl"]);
    }
    let mut page = Page::of_owner(&venue);
    for name in names {
        for file in ["read", "write", "attach", "keep", "versions", "offer"] {
            let request =
                json!({ "file": file, "name": name, "text": "", "base64": "", "replaces": true });
            assert!(page.reply(request)["refusal"].is_object(), "{file} {name}");
        }
    }
    assert_eq!(fs::read_to_string(outside).unwrap(), RULES);
}

#[test]
fn a_write_keeps_the_files_encoding_and_never_covers_another_change() {
    let venue = studio();
    fs::write(venue.path("old.bgl"), b"// Caf\xe9 cr\xe8me\r\nGAME A\r\n").unwrap();
    let mut page = Page::of_owner(&venue);
    let read = page.ok(json!({ "file": "read", "name": "old.bgl" }));
    let text = read["text"].as_str().unwrap().replace("GAME A", "GAME B");
    let write =
        json!({ "file": "write", "name": "old.bgl", "text": text, "base": read["version"] });
    assert!(page.ok(write.clone()).is_string());
    assert_eq!(fs::read(venue.path("old.bgl")).unwrap(), b"// Caf\xe9 cr\xe8me\r\nGAME B\r\n");

    venue.save("old.bgl", "GAME Theirs\n");
    assert!(page.ok(write).is_null());
    assert!(page.ok(json!({ "file": "write", "name": "old.bgl", "text": "" })).is_null());
    assert_eq!(fs::read_to_string(venue.path("old.bgl")).unwrap(), "GAME Theirs\n");
}
