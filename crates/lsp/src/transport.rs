//! Reads messages. The reader of `lsp-server` stops at the first wrong one, and sets aside as much
//! memory as any header asks for.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use ruleplay_catalog::MAX_FILE_BYTES;
use serde_json::{Value, json};

const LONGEST_HEADER: u64 = 4096;

/// Room for the largest file, with all its quotes and line ends escaped.
const LONGEST_MESSAGE: u64 = 4 * MAX_FILE_BYTES;

/// What came in place of a message. The next one can still be read.
pub struct Garbled {
    id: Value,
    code: ErrorCode,
    why: String,
}

impl Garbled {
    pub fn answer(&self, output: &mut impl Write) -> io::Result<()> {
        let error = json!({ "code": self.code as i32, "message": self.why });
        let body = json!({ "jsonrpc": "2.0", "id": self.id, "error": error }).to_string();
        write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        output.flush()
    }
}

/// `None` at the end of the input. After an error there is no telling where a message starts.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Result<Message, Garbled>>> {
    let Some(length) = read_headers(input)? else { return Ok(None) };
    let mut body = input.take(length);
    let mut bytes = Vec::new();
    if length > LONGEST_MESSAGE {
        io::copy(&mut body, &mut io::sink())?;
    } else {
        body.read_to_end(&mut bytes)?;
    }
    if body.limit() > 0 {
        return Err(io::Error::other("the input ends within a message"));
    }
    if length > LONGEST_MESSAGE {
        let why = format!("a message may have up to {} MiB", LONGEST_MESSAGE >> 20);
        return Ok(Some(Err(Garbled { id: Value::Null, code: ErrorCode::InvalidRequest, why })));
    }
    Ok(Some(message(&bytes)))
}

fn read_headers(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let (mut length, mut has_begun) = (None, false);
    loop {
        let mut line = Vec::new();
        if input.take(LONGEST_HEADER).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line);
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                length = value.trim().parse().ok();
            }
            Some(_) if line.ends_with('\n') => {}
            None if line.trim().is_empty() && !has_begun => continue,
            _ => {
                let length = length.filter(|_| line.trim().is_empty());
                let why = "a message does not start with a `Content-Length` header";
                return length.map(Some).ok_or_else(|| io::Error::other(why));
            }
        }
        has_begun = true;
    }
}

fn message(bytes: &[u8]) -> Result<Message, Garbled> {
    let value: Value = serde_json::from_slice(bytes).map_err(|error| Garbled {
        id: Value::Null,
        code: ErrorCode::ParseError,
        why: format!("this is not JSON: {error}"),
    })?;
    let id = value.get("id").cloned();
    match serde_json::from_value(value) {
        // A request with a wrong id must not pass for a notification.
        Ok(message) if id.is_none() || !matches!(message, Message::Notification(_)) => Ok(message),
        _ => Err(Garbled {
            id: id.filter(|id| id.is_number() || id.is_string()).unwrap_or_default(),
            code: ErrorCode::InvalidRequest,
            why: "this is no request, response or notification".to_owned(),
        }),
    }
}
