//! `ruleplay lsp`, with the tests as its editor.

mod completion;
mod diagnostics;
mod names;
mod protocol;
mod rename;
mod slips;
mod vocabulary;

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};

use serde_json::{Value, json};

use crate::{Desk, PATIENCE};

const URI: &str = "file:///games/caf%C3%A9.bgl";

/// Marks a place in a text.
const CURSOR: char = '‸';

struct Editor {
    server: Child,
    input: Option<ChildStdin>,
    output: Receiver<Value>,
    counts_bytes: bool,
    /// Of the document at `URI`.
    text: String,
    /// The last id of a request, or version of a document.
    serial: i64,
    _desk: Desk,
}

impl Editor {
    fn uninitialised() -> Editor {
        let desk = Desk::new();
        let mut command = desk.command("lsp --stdio");
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, mut stdout) =
            (server.stdin.take(), BufReader::new(server.stdout.take().unwrap()));
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while stdout.read_line(&mut header).unwrap() > 0 {
                let length: usize = header["Content-Length:".len()..].trim().parse().unwrap();
                let mut body = vec![0; "\r\n".len() + length];
                stdout.read_exact(&mut body).unwrap();
                sender.send(serde_json::from_slice(&body).unwrap()).ok();
                header.clear();
            }
        });
        let text = String::new();
        Editor { server, input, output, counts_bytes: false, text, serial: 0, _desk: desk }
    }

    fn able_to(capabilities: Value) -> Editor {
        let mut editor = Editor::uninitialised();
        let answer = editor.request("initialize", json!({ "capabilities": capabilities }));
        editor.counts_bytes = answer["result"]["capabilities"]["positionEncoding"] == "utf-8";
        editor.notify("initialized", json!({}));
        editor
    }

    fn new() -> Editor {
        Editor::able_to(json!({}))
    }

    /// One that counts in UTF-16, and one that counts in bytes.
    fn of_each_encoding() -> [Editor; 2] {
        let general = json!({ "positionEncodings": ["utf-16", "utf-8"] });
        let editors = [Editor::new(), Editor::able_to(json!({ "general": general }))];
        assert_eq!([editors[0].counts_bytes, editors[1].counts_bytes], [false, true]);
        editors
    }

    fn send(&mut self, body: impl AsRef<[u8]>) {
        let header = format!("Content-Length: {}\r\n\r\n", body.as_ref().len());
        self.input
            .as_ref()
            .unwrap()
            .write_all(&[header.as_bytes(), body.as_ref()].concat())
            .unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    fn await_message(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| self.output.recv_timeout(PATIENCE).unwrap())
            .find(is_wanted)
            .unwrap()
    }

    /// The whole response.
    fn request(&mut self, method: &str, params: Value) -> Value {
        self.serial += 1;
        let id = self.serial;
        self.send(
            json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string(),
        );
        self.await_message(|message| message["id"] == id)
    }

    fn open_as(&mut self, uri: &str, language: &str, text: &str) {
        self.serial += 1;
        text.clone_into(&mut self.text);
        let item =
            json!({ "uri": uri, "languageId": language, "version": self.serial, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
    }

    /// Opens a text without its `‸`, and gives the position of that.
    fn open(&mut self, marked: &str) -> Value {
        self.open_as(URI, "bgl", &marked.replace(CURSOR, ""));
        self.position(marked.find(CURSOR).unwrap_or(0))
    }

    /// Those of the version that was sent last.
    fn diagnostics(&mut self) -> Vec<Value> {
        let version = self.serial;
        let message = self.await_message(|message| message["params"]["version"] == version);
        message["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// The response to `textDocument/METHOD`.
    fn ask(&mut self, method: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": URI });
        self.request(&format!("textDocument/{method}"), params)
    }

    #[track_caller]
    fn result_at(&mut self, method: &str, marked: &str) -> Value {
        let params =
            json!({ "position": self.open(marked), "context": { "includeDeclaration": true } });
        let response = self.ask(method, params);
        response.get("result").unwrap_or_else(|| panic!("{response}\n{marked}")).clone()
    }

    fn length(&self, text: &str) -> usize {
        if self.counts_bytes { text.len() } else { text.encode_utf16().count() }
    }

    fn position(&self, offset: usize) -> Value {
        let before = self.text[..offset].replace("\r\n", "\n").replace('\r', "\n");
        let character = self.length(before.rsplit('\n').next().unwrap());
        json!({ "line": before.matches('\n').count(), "character": character })
    }

    fn offset(&self, position: &Value) -> usize {
        let ends = self.text.match_indices(['\n', '\r']).map(|(at, _)| at);
        let ends = ends.filter(|&at| !self.text[at..].starts_with("\r\n"));
        let mut starts = [0].into_iter().chain(ends.map(|at| at + 1));
        let start = starts.nth(position["line"].as_u64().unwrap() as usize).unwrap();
        let mut places = (start..=self.text.len()).filter(|&at| self.text.is_char_boundary(at));
        places.find(|&at| position["character"] == self.length(&self.text[start..at])).unwrap()
    }

    fn offsets(&self, range: &Value) -> std::ops::Range<usize> {
        self.offset(&range["start"])..self.offset(&range["end"])
    }

    fn slice(&self, range: &Value) -> &str {
        &self.text[self.offsets(range)]
    }

    /// The text with each of these things, which have a `range`, replaced.
    fn replaced(&self, things: &Value, by: impl Fn(&Value) -> String) -> String {
        let mut text = self.text.clone();
        for thing in things.as_array().unwrap().iter().rev() {
            text.replace_range(self.offsets(&thing["range"]), &by(thing));
        }
        text
    }

    fn edited(&self, edits: &Value) -> String {
        self.replaced(edits, |edit| edit["newText"].as_str().unwrap().to_owned())
    }

    /// The exit status, once the server has ended by itself.
    fn status(&mut self) -> Option<i32> {
        while self.output.recv_timeout(PATIENCE).is_ok() {}
        self.input = None;
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        // It gets the chance to end by itself, since a killed program reports no coverage.
        self.input = None;
        while self.output.recv_timeout(PATIENCE).is_ok() {}
        self.server.kill().ok();
        self.server.wait().ok();
    }
}

/// A game with these declarations and rules.
fn game(declarations: &str, rules: &str) -> String {
    format!("GAME T\nPLAYERS 2\n{declarations}\nRULES {{\n  {rules}\n}}\n")
}
