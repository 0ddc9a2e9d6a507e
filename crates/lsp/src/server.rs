//! The life of a connection, and which feature answers which request.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, BufReader, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidOpenTextDocumentParams, PublishDiagnosticsParams,
    TextDocumentContentChangeEvent as Change, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use ruleplay_catalog::Beside;
use serde::Serialize;
use serde_json::{Value, json};

use crate::client::Client;
use crate::document::{Document, Language};
use crate::features::{self, diagnostics};
use crate::refusal::Refusal;
use crate::transport;

/// Messages that are read ahead, so that a burst of typing is checked once.
const READ_AHEAD: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    AfterShutdown,
    /// The protocol asks for exit status 1.
    WithoutShutdown,
}

/// Serves one editor, until it says `exit` or its input ends.
pub fn serve(input: impl Read + Send + 'static, output: impl Write + Send) -> io::Result<Ending> {
    let (sender, inbox) = mpsc::sync_channel(READ_AHEAD);
    std::thread::spawn(move || {
        let mut input = BufReader::new(input);
        while let Some(read) = transport::read(&mut input).transpose() {
            let is_last = read.is_err();
            if sender.send(read).is_err() || is_last {
                break;
            }
        }
    });
    ruleplay_bgl_ir::with_large_stack(move || {
        let (documents, unchecked) = Default::default();
        let mut server = Server { output, client: None, is_shut_down: false, documents, unchecked };
        loop {
            let waiting = inbox.try_recv().ok();
            if waiting.is_none() {
                server.check_changed()?;
            }
            match waiting.or_else(|| inbox.recv().ok()).transpose()? {
                Some(Ok(Message::Notification(it))) if it.method == "exit" => break,
                Some(Ok(Message::Notification(notification))) => server.note(notification)?,
                Some(Ok(Message::Request(request))) => server.answer(request)?,
                Some(Ok(Message::Response(_))) => {}
                Some(Err(garbled)) => garbled.answer(&mut server.output)?,
                None => break,
            }
        }
        Ok(if server.is_shut_down { Ending::AfterShutdown } else { Ending::WithoutShutdown })
    })
}

struct Server<W> {
    output: W,
    /// `None` before `initialize`.
    client: Option<Client>,
    is_shut_down: bool,
    documents: HashMap<String, Document>,
    /// The documents whose diagnostics are out of date.
    unchecked: BTreeSet<String>,
}

impl<W: Write> Server<W> {
    fn answer(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        if method == "shutdown" {
            self.check_changed()?;
        }
        let result = catch_unwind(AssertUnwindSafe(|| self.result_of(&method, params)));
        let failed = || Refusal(ErrorCode::InternalError, "a fault in Ruleplay".to_owned());
        let response = match result.unwrap_or_else(|_| Err(failed())) {
            Ok(result) => Response::new_ok(id, result),
            Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
        };
        Message::from(response).write(&mut self.output)
    }

    fn result_of(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        let refuse = |code, message: &str| Err(Refusal(code, message.to_owned()));
        match (method, self.client) {
            _ if self.is_shut_down => refuse(ErrorCode::InvalidRequest, "the server is shut down"),
            ("initialize", None) => Ok(introduction(*self.client.insert(Client::of(&params)))),
            (_, None) => refuse(ErrorCode::ServerNotInitialized, "`initialize` must come first"),
            ("initialize", _) => refuse(ErrorCode::InvalidRequest, "`initialize` came before"),
            ("shutdown", _) => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            _ => {
                let document = uri_in(&params).map(|it| self.documents.get(it));
                features::answer(document, method, params)
            }
        }
    }

    fn note(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        let Some(client) = self.client.filter(|_| !self.is_shut_down) else { return Ok(()) };
        let uri = uri_in(&params).unwrap_or_default().to_owned();
        let taken = match method.as_str() {
            "textDocument/didOpen" => {
                serde_json::from_value(params).map(|it| self.open(it, client))
            }
            "textDocument/didChange" => serde_json::from_value(params).map(|it| self.change(it)),
            "textDocument/didClose" if self.documents.remove(&uri).is_some() => {
                return self.publish(Uri(uri), None, Vec::new());
            }
            _ => return Ok(()),
        };
        match taken {
            Ok(()) => drop(self.unchecked.insert(uri)),
            Err(error) => {
                let message = format!("`{method}` was not understood: {error}");
                self.notify("window/logMessage", json!({ "type": 1, "message": message }))?;
            }
        }
        Ok(())
    }

    fn open(&mut self, params: DidOpenTextDocumentParams, client: Client) {
        let item = params.text_document;
        let language = Language::of(&item.uri, json!(item.language_id).as_str().unwrap_or(""));
        let path = url::Url::parse(&item.uri.0).ok().and_then(|it| it.to_file_path().ok());
        let document = Document::new(item.uri, item.version, language, client, &item.text)
            .beside(path.map(Beside::Disk));
        self.documents.insert(document.uri.0.clone(), document);
    }

    fn change(&mut self, params: DidChangeTextDocumentParams) {
        let uri = &params.text_document.text_document_identifier.uri;
        let Some(document) = self.documents.get_mut(&uri.0) else { return };
        for change in params.content_changes {
            *document = match change {
                Change::TextDocumentContentChangePartial(it) => {
                    document.edited(Some(it.range), &it.text)
                }
                Change::TextDocumentContentChangeWholeDocument(it) => {
                    document.edited(None, &it.text)
                }
            };
        }
        document.version = params.text_document.version;
    }

    fn check_changed(&mut self) -> io::Result<()> {
        while let Some(uri) = self.unchecked.pop_first() {
            let Some(document) = self.documents.get(&uri) else { continue };
            // A fault in the compiler must not take the other features with it.
            if let Ok(found) = catch_unwind(AssertUnwindSafe(|| diagnostics::of(document))) {
                self.publish(Uri(uri), Some(document.version), found)?;
            }
        }
        Ok(())
    }

    fn publish(
        &mut self,
        uri: Uri,
        version: Option<i32>,
        diagnostics: Vec<gen_lsp_types::Diagnostic>,
    ) -> io::Result<()> {
        let params = PublishDiagnosticsParams { uri, version, diagnostics };
        self.notify("textDocument/publishDiagnostics", params)
    }

    fn notify(&mut self, method: &str, params: impl Serialize) -> io::Result<()> {
        Message::from(Notification::new(method.to_owned(), params)).write(&mut self.output)
    }
}

fn uri_in(params: &Value) -> Option<&str> {
    params.pointer("/textDocument/uri")?.as_str()
}

fn introduction(client: Client) -> Value {
    // Whole texts cost little, and mend any change that was lost.
    const WHOLE_TEXTS: u8 = 1;
    json!({
        "serverInfo": { "name": "ruleplay", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": if client.counts_bytes { "utf-8" } else { "utf-16" },
            "textDocumentSync": { "openClose": true, "change": WHOLE_TEXTS },
            "codeActionProvider": true,
            "completionProvider": { "triggerCharacters": ["."] },
            "definitionProvider": true,
            "documentFormattingProvider": true,
            "documentHighlightProvider": true,
            "documentSymbolProvider": true,
            "hoverProvider": true,
            "referencesProvider": true,
            "renameProvider": { "prepareProvider": true },
        },
    })
}
