//! Files as editors save them.

use std::fs;

use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use ruleplay_catalog::{MAX_FILE_BYTES, Messages, read_text};

use crate::said;

const TEXT: &str = "GAME Mühle // “à”\nPLAYERS 2\n";

/// The text that was read, and what was said of the file, which is called `FILE` there.
fn read(bytes: &[u8]) -> (Option<String>, String) {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut messages) = (folder.path().join("a.bgl"), Messages::default());
    fs::write(&path, bytes).unwrap();
    let text = read_text(&path, &mut messages).map(|source| source.text().to_owned());
    (text, said(&messages).replace(path.to_str().unwrap(), "FILE"))
}

fn refusal(bytes: &[u8]) -> String {
    let (text, said) = read(bytes);
    assert_eq!(text, None);
    said
}

#[test]
fn every_unicode_form_gives_the_same_text() {
    for line_end in ["\n", "\r\n", "\r"] {
        for (before, after) in [("", ""), ("\u{feff}", ""), ("", "\u{1a}")] {
            let text = format!("{before}{}{after}", TEXT.replace('\n', line_end));
            let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes().to_vec(), little, big] {
                assert_eq!(read(&bytes), (Some(TEXT.to_owned()), String::new()), "{bytes:?}");
            }
        }
    }
}

#[test]
fn an_empty_file_is_an_empty_text() {
    assert_eq!(read(b""), (Some(String::new()), String::new()));
}

#[test]
fn windows_1252_is_read_with_a_warning() {
    let (text, said) = read(b"GAME M\xfchle // \x93\xe0\x94\r\nPLAYERS 2\r\n");
    assert_eq!(text.as_deref(), Some(TEXT));
    assert!(
        said.starts_with("line 1 of `FILE` is not UTF-8, so the file was read as windows-1252")
    );
}

#[test]
fn other_older_encodings_are_told_from_it() {
    for (encoding, name) in [
        (WINDOWS_1252, "é"),
        (WINDOWS_1252, "Señor"),
        (WINDOWS_1252, "Voilà, £5 ½ ± °"),
        (WINDOWS_1252, "Smørrebrød på ø"),
        (WINDOWS_1251, "Крестики и нолики, игра для двоих"),
        (SHIFT_JIS, "まるばつゲームは二人で遊びます"),
        // Its first two bytes are also a character of UTF-8.
        (GBK, "一个掷骰子的游戏，先到一百分的玩家获胜"),
    ] {
        let text = format!("// {name}\nGAME A\n");
        let (read, said) = read(&encoding.encode(&text).0);
        assert_eq!(read, Some(text), "{said}");
        assert!(said.contains(encoding.name()), "{said}");
    }
}

#[test]
fn damage_is_refused_with_its_line() {
    let stray_byte = refusal(&[TEXT.as_bytes(), b"// \xe9\n"].concat());
    assert!(stray_byte.contains("encoding UTF-8, but line 3 has"), "{stray_byte}");
    let at_the_start = refusal(&[b"// \xe9\n", TEXT.as_bytes()].concat());
    assert!(at_the_start.contains("encoding UTF-8, but line 1 has"), "{at_the_start}");
    let cut_short = refusal(b"\xff\xfea\0\r\0\n\0b");
    assert!(cut_short.contains("encoding UTF-16LE, but line 2 has"), "{cut_short}");
}

#[test]
fn what_is_not_plain_text_is_named() {
    let cases: [(&[u8], &str); 5] = [
        (b"{\\rtf1\\ansi GAME A}", "`FILE` is a rich text document (save it as plain text"),
        (b"PK\x03\x04\x14\0", "`FILE` is a word processor's document"),
        (b"\xff\xfe\0\0G\0\0\0", "`FILE` is in the encoding UTF-32"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "`FILE` is not a text file"),
        (b"GAME A\r\nPLAYERS\0 2", "`FILE` is not a text file: line 2 has a zero byte"),
    ];
    for (bytes, expected) in cases {
        assert!(refusal(bytes).starts_with(expected), "{}", refusal(bytes));
    }
}

#[test]
fn the_size_limit_is_exact() {
    let bytes = vec![b' '; MAX_FILE_BYTES as usize + 1];
    assert_eq!(refusal(&bytes), "`FILE` is too large: a file may have up to 16 MiB");
    assert_eq!(read(&bytes[1..]).0.unwrap().len() as u64, MAX_FILE_BYTES);
}
