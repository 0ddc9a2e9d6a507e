//! The one reader of users' files: whatever editor saved them, engines get UTF-8 with `\n`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use ruleplay_core::{Diagnostic, Source, closest};

use crate::Messages;

pub const MAX_FILE_BYTES: u64 = 16 << 20;

const SAVE_AS_TEXT: &str = "save it as plain text, with the encoding UTF-8";

/// How files begin that look like text in the program that saved them.
const NOT_PLAIN_TEXT: [(&[u8], &str); 6] = [
    (b"{\\rtf", "a rich text document"),
    (b"PK\x03\x04", "a word processor's document or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "a word processor's document"),
    (b"%PDF-", "a PDF document"),
    (b"\xff\xfe\0\0", "in the encoding UTF-32"),
    (b"\0\0\xfe\xff", "in the encoding UTF-32"),
];

/// Reads a file as text, under the name by which it was asked for.
pub fn read_text(path: &Path, messages: &mut Messages) -> Option<Source> {
    let bytes = messages.accept(read_bytes(path))?;
    let name = path.display().to_string();
    let text = decode(&name, &bytes, messages)?;
    Some(Source::new(name, tidy(&text)))
}

/// Gives every line the same end, and drops the marks that some editors put around a text.
pub(crate) fn tidy(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    read_up_to(path, MAX_FILE_BYTES)
}

pub(crate) fn read_up_to(path: &Path, most: u64) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, &error))?;
    if bytes.len() as u64 > most {
        return Err(larger_than(&path.display().to_string(), most));
    }
    Ok(bytes)
}

pub(crate) fn too_large(name: &str) -> Diagnostic {
    larger_than(name, MAX_FILE_BYTES)
}

fn larger_than(name: &str, most: u64) -> Diagnostic {
    let limit = most >> 20;
    Diagnostic::error(None, format!("`{name}` is too large: a file may have up to {limit} MiB"))
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let name = path.display();
    if path.is_dir() {
        Diagnostic::error(None, format!("`{name}` is a folder, not a file"))
    } else if error.kind() == io::ErrorKind::NotFound {
        Diagnostic::error(None, format!("there is no file `{name}`"))
            .suggest(similar_file(path).as_deref())
    } else {
        Diagnostic::error(None, format!("cannot read `{name}`: {error}"))
    }
}

/// A file beside `path` whose name is nearly the same, or the same with an ending.
pub(crate) fn similar_file(path: &Path) -> Option<String> {
    let wanted = path.file_name()?.to_str()?;
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let files = folder.unwrap_or(Path::new(".")).read_dir().ok()?.flatten();
    let files = files.filter(|entry| entry.path().is_file());
    let mut names: Vec<_> = files.filter_map(|file| file.file_name().into_string().ok()).collect();
    names.sort();
    let names = || names.iter().map(String::as_str);
    let with_ending = |name: &&str| name.strip_prefix(wanted).is_some_and(|e| e.starts_with('.'));
    let found = names().find(with_ending).or_else(|| closest(wanted, names()))?;
    Some(path.with_file_name(found).display().to_string())
}

pub(crate) fn decode(name: &str, bytes: &[u8], messages: &mut Messages) -> Option<String> {
    let refusal = |why: &str| Diagnostic::error(None, format!("`{name}` {why}")).hint(SAVE_AS_TEXT);
    if let Some((_, kind)) = NOT_PLAIN_TEXT.iter().find(|(start, _)| bytes.starts_with(start)) {
        return messages.accept(Err(refusal(&format!("is {kind}"))));
    }
    let (encoding, mark) = encoding_of(bytes);
    let (text, damaged) = encoding.decode_without_bom_handling(&bytes[mark..]);
    let line_of = |wanted: fn(char) -> bool| {
        1 + tidy(&text[..text.find(wanted).unwrap_or(0)]).matches('\n').count()
    };
    if text.contains('\0') {
        let why = format!("is not a text file: line {} has a zero byte", line_of(|c| c == '\0'));
        return messages.accept(Err(refusal(&why)));
    }
    if damaged {
        let (line, encoding) = (line_of(|c| c == char::REPLACEMENT_CHARACTER), encoding.name());
        let why = format!("is in the encoding {encoding}, but line {line} has bytes that are not");
        return messages.accept(Err(refusal(&why)));
    }
    if encoding.output_encoding() != UTF_8 {
        let (line, encoding) = (line_of(|c| !c.is_ascii()), encoding.name());
        let guess =
            format!("line {line} of `{name}` is not UTF-8, so the file was read as {encoding}");
        let hint = format!("if letters look wrong, {SAVE_AS_TEXT}");
        messages.add(Diagnostic::warning(None, guess).hint(hint));
    }
    Some(text.into_owned())
}

/// The encoding, and the length of its byte order mark.
pub(crate) fn encoding_of(bytes: &[u8]) -> (&'static Encoding, usize) {
    let unmarked = || match bytes {
        // The detector knows neither UTF-16, nor damaged UTF-8.
        [1..=255, 0, ..] | [.., b'\n', 0] => UTF_16LE,
        [0, 1..=255, ..] | [.., 0, b'\n'] => UTF_16BE,
        _ if is_mostly_utf8(bytes) => UTF_8,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            // A West European domain makes Windows-1252 win where a few accents are all the evidence.
            detector.guess(Some(b"fr"), Utf8Detection::Deny)
        }
    };
    Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked(), 0))
}

/// Other encodings form a few characters of UTF-8 by accident, but more stray bytes.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let characters =
        bytes.utf8_chunks().flat_map(|it| it.valid().chars()).filter(|it| !it.is_ascii());
    characters.count() >= bytes.utf8_chunks().filter(|it| !it.invalid().is_empty()).count()
}
