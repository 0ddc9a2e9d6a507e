//! A bot's file: a line of JSON, what the bot knows, and a checksum. `docs/reference/bot-files.md`
//! gives the format, which every later release must read.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use ruleplay_core::Diagnostic;
use ruleplay_core::mark::{Marker, mark_after};
use serde::{Deserialize, Serialize};

use super::subject::Subject;

const START: &str = "{\"format\":\"ruleplay-bot\",\"version\":";
const VERSION: u64 = 1;
const MOST_BYTES: u64 = 1 << 30;
const MOST_HEADER_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Skill,
    Strategy,
    /// In the cache: training found no way to beat chance.
    Nothing,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub kind: Kind,
    pub game: String,
    /// Of a skill.
    pub effort: Option<f64>,
    #[serde(flatten)]
    pub subject: Subject,
}

impl Header {
    pub fn file_with(&self, body: &[u8]) -> Vec<u8> {
        let json = serde_json::to_string(self).expect("its keys are strings");
        let mut bytes = format!("{START}{VERSION},{}\n", &json[1..]).into_bytes();
        bytes.extend_from_slice(body);
        bytes.extend(mark_after(&bytes).into_bytes());
        bytes
    }

    /// Reads no further, and so does not know whether the file is whole.
    pub fn peek(path: &Path) -> Option<Header> {
        let mut line = String::new();
        BufReader::new(File::open(path).ok()?.take(MOST_HEADER_BYTES)).read_line(&mut line).ok()?;
        serde_json::from_str(&line).ok()
    }
}

pub(super) fn damaged(path: &Path) -> Diagnostic {
    Diagnostic::error(
        None,
        format!("the bot `{}` is damaged: it was cut short or changed", path.display()),
    )
    .hint("copy it again as a binary file, or make it afresh with `ruleplay train`")
}

/// The header and the body.
pub(super) fn read(path: &Path) -> Result<(Header, Vec<u8>), Diagnostic> {
    let (name, mut bytes) = (path.display(), Vec::new());
    let refusal = |why: &dyn std::fmt::Display| {
        Diagnostic::error(None, format!("cannot read the bot `{name}`: {why}"))
    };
    // A pipe would never end.
    match path.metadata() {
        Ok(found) if found.is_file() && found.len() <= MOST_BYTES => Ok(()),
        Ok(found) if found.is_file() => Err(refusal(&"it is larger than 1 GiB")),
        Ok(_) => Err(refusal(&"it is no ordinary file")),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            Err(refusal(&"there is no such file")
                .hint("`ruleplay train GAME -o FILE.bot` makes one"))
        }
        Err(error) => Err(refusal(&error)),
    }?;
    File::open(path)
        .and_then(|mut file| file.read_to_end(&mut bytes))
        .map_err(|it| refusal(&it))?;
    let Some(rest) = bytes.strip_prefix(START.as_bytes()) else {
        return Err(refusal(&"it is not a bot of Ruleplay's, or its start is damaged"));
    };
    let digits = rest.iter().take(9).take_while(|it| it.is_ascii_digit());
    let version = digits.fold(0, |number, digit| 10 * number + u64::from(digit - b'0'));
    if version > VERSION {
        let why = format!("it is of version {version}, from a newer Ruleplay");
        return Err(refusal(&why)
            .hint(format!("this release reads up to version {VERSION}; update Ruleplay")));
    }
    let parts = || {
        let (marked, mark) = bytes.split_at_checked(bytes.len().checked_sub(Marker::LENGTH)?)?;
        let end = marked
            .iter()
            .position(|&it| it == b'\n')
            .filter(|_| mark == mark_after(marked).as_bytes())?;
        Some((serde_json::from_slice(&marked[..end]).ok()?, marked[end + 1..].to_vec()))
    };
    parts().ok_or_else(|| damaged(path))
}
