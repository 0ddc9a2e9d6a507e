//! Bytes through the one reader, and then as a record, a hill and a list of seats.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use ruleplay_catalog::{
    Engine, Format, Input, Messages, Options, Record, Syntax, normalise, read_lines, read_text,
    with_game,
};
use ruleplay_core::Source;
use ruleplay_fuzz::laws;
use ruleplay_lab::contest::Hill;
use ruleplay_search::seats::Bot;

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

fuzz_target!(|bytes: &[u8]| {
    assert!(read_lines(bytes).all(|line| !line.unwrap().contains(['\r', '\n'])));
    let Some(source) = read(bytes) else { return };
    let text = source.text();
    assert!(!text.contains(['\r', '\0']) && !text.starts_with('\u{feff}'));
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(&wide).unwrap().text(), text, "as Windows saves it");

    for syntax in [Syntax::Bgl, Syntax::Json, Syntax::Grid, Syntax::Deck, Syntax::Sheet] {
        pasted(&source, syntax);
    }
    seats(text);
    hill(text);
    record(source);
});

fn read(bytes: &[u8]) -> Option<Source> {
    let path = FOLDER.path().join("file.json");
    std::fs::write(&path, bytes).unwrap();
    laws::explained(|messages| read_text(&path, messages))
}

/// Mending moves nothing. Sound JSON stays as it is, and JSON may be mended twice.
fn pasted(source: &Source, syntax: Syntax) {
    let meant = |source: &Source| laws::explained(|messages| normalise(source, syntax, messages));
    let (text, mended) = (source.text(), meant(source));
    if syntax == Syntax::Json && serde_json::from_str::<serde_json::Value>(text).is_ok() {
        assert_eq!(mended.as_ref().map(Source::text), Some(text));
    }
    let Some(mended) = mended else { return };
    for (line, written) in mended.text().lines().zip(text.lines()) {
        assert!(line.is_empty() || line.chars().count() == written.chars().count(), "{line}");
    }
    if syntax == Syntax::Json {
        assert_eq!(meant(&mended).unwrap().text(), mended.text());
    }
}

fn seats(text: &str) {
    for bot in text.split(',').take(8).filter_map(|name| name.parse::<Bot>().ok()) {
        assert_eq!(bot.to_string().parse(), Ok(bot));
    }
}

fn hill(text: &str) {
    if let Ok(hill) = Hill::from_json(text) {
        assert_eq!(Hill::from_json(&hill.to_json()).unwrap(), hill);
    }
}

fn record(source: Source) {
    let input = laws::explained(|messages| Input::of_file(Format::FormatWar, source, messages));
    let Some(input @ Input::Record(record)) = &input else { return };
    let json = record.to_json();
    let again = Record::read(&Source::new("again.json", &*json), &mut Messages::default());
    assert_eq!(again.unwrap().to_json(), json);
    if let Some(opened) = laws::open(input, &Options::default(), Engine::Interpreter) {
        with_game!(&opened.game, game => laws::walk(game, 0, 2));
    }
}
