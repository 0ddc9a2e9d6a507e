//! A text together with the way that it was saved, so that a changed one can be saved alike.

use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use ruleplay_bgl_syntax::line_end;
use ruleplay_core::{Diagnostic, Source};

use crate::text::{decode, encoding_of, read_bytes, tidy, too_large};
use crate::{MAX_FILE_BYTES, Messages};

pub struct Saved {
    /// As [`read_text`](crate::read_text) gives it.
    pub source: Source,
    pub bytes: Vec<u8>,
    encoding: &'static Encoding,
    /// The length of the byte order mark.
    mark: usize,
    line_end: &'static str,
}

impl Saved {
    pub fn read(path: &Path, messages: &mut Messages) -> Option<Saved> {
        Saved::of(&path.display().to_string(), messages.accept(read_bytes(path))?, messages)
    }

    pub fn read_from(input: impl Read, name: &str, messages: &mut Messages) -> Option<Saved> {
        let mut bytes = Vec::new();
        messages.accept(match input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes) {
            Ok(length) if length as u64 > MAX_FILE_BYTES => Err(too_large(name)),
            Ok(_) => Ok(()),
            Err(error) => Err(Diagnostic::error(None, format!("cannot read `{name}`: {error}"))),
        })?;
        Saved::of(name, bytes, messages)
    }

    fn of(name: &str, bytes: Vec<u8>, messages: &mut Messages) -> Option<Saved> {
        let text = decode(name, &bytes, messages)?;
        let ((encoding, mark), line_end) = (encoding_of(&bytes), line_end(&text));
        Some(Saved { source: Source::new(name, tidy(&text)), bytes, encoding, mark, line_end })
    }

    /// `text` with the same encoding, mark and line ends, if that can be read back as `text`.
    pub fn bytes_for(&self, text: &str) -> Result<Vec<u8>, Diagnostic> {
        let (name, ended) = (self.source.name(), text.replace('\n', self.line_end));
        let mut bytes = self.bytes[..self.mark].to_vec();
        // `encoding_rs` reads UTF-16, but does not write it.
        if self.encoding == UTF_16LE {
            bytes.extend(ended.encode_utf16().flat_map(u16::to_le_bytes));
        } else if self.encoding == UTF_16BE {
            bytes.extend(ended.encode_utf16().flat_map(u16::to_be_bytes));
        } else {
            bytes.extend(self.encoding.encode(&ended).0.iter());
        }
        if bytes.len() as u64 > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 20;
            let message = format!("`{name}` would grow past the {limit} MiB that a file may have");
            return Err(Diagnostic::error(None, message));
        }
        if decode(name, &bytes, &mut Messages::default()).is_none_or(|read| read != ended) {
            let message =
                format!("`{name}` would be taken for another encoding once it is changed");
            return Err(Diagnostic::error(None, message).hint("save it as UTF-8 first"));
        }
        Ok(bytes)
    }
}
