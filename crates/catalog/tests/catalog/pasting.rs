//! What pasting does to a text is undone, unless it is not clear how. The program's own tests try
//! every variant on every format.

use ruleplay_catalog::{
    DeckText, Engine, Format, Input, MAX_FILE_BYTES, MAX_JSON_VALUES, Messages, Options, Record,
    Syntax, normalise, read_lines,
};
use ruleplay_core::Source;

use crate::said;

fn meant(text: &str, syntax: Syntax) -> (Option<String>, String) {
    let mut messages = Messages::default();
    let source = normalise(&Source::new("a", text), syntax, &mut messages);
    (source.map(|source| source.text().to_owned()), said(&messages))
}

#[test]
fn strings_and_comments_stay_as_they_are() {
    let cases = [
        (Syntax::Bgl, "SAY \"a\u{a0}“b”\u{200b}\u{2028} \\\" ”\" // “c\u{a0}\n/* “\n```\n*/"),
        (Syntax::Bgl, "SAY \"a\n```\nb\n```\n\""),
        (Syntax::Json, "[\"“a”\u{a0}\", \"\\\\\", \"“\u{feff}\", \"```\"]"),
        (Syntax::Deck, "name: a\u{a0}“b”\u{200b}c # d\u{a0}\nauthor :\te\u{202f}f"),
        (Syntax::Grid, "# “a\u{a0}\n#```\n"),
    ];
    for (syntax, text) in cases {
        assert_eq!(meant(text, syntax), (Some(text.to_owned()), String::new()));
    }
    let (mended, _) = meant("SAY\u{a0}“it’s\u{a0}\\“so\\” // ” // “", Syntax::Bgl);
    assert_eq!(mended.unwrap(), "SAY \"it’s\u{a0}\\\"so\\\" // \" // “");
}

#[test]
fn what_is_not_clear_is_refused_with_its_cause() {
    let cases = [
        (Syntax::Bgl, "SAY “a “b” c”", "a:1:5: a text has curly quotes, and it is not clear"),
        (Syntax::Bgl, "SAY “a “(b)” c”", "a:1:5: a text has curly quotes"),
        (Syntax::Bgl, "\nSAY “a\nb”", "a:2:5: a text has curly quotes"),
        (Syntax::Json, "{ \"a”: 1,\n\"b\": 2 }", "a:1:3: a text has curly quotes"),
        (Syntax::Deck, "1\u{200b}0: +", "a:1:2: there is an invisible character here (U+200B)"),
        (Syntax::Grid, "biy\n```\nfin\n", "a:2:1: this fence has no second one"),
        (Syntax::Grid, "```\nbiy\n```\n```\nfin\n```", "a:4:1: this is a second fenced block"),
    ];
    for (syntax, text, expected) in cases {
        let (mended, said) = meant(text, syntax);
        assert!(mended.is_none() && said.starts_with(expected), "{text}: {said}");
    }
}

#[test]
fn text_around_a_fence_is_left_out_with_a_warning() {
    let (mended, said) = meant("Here’s “the” game:\n```bgl\nGAME A\n```\nEnjoy!", Syntax::Bgl);
    assert_eq!(mended.unwrap(), "\n\nGAME A\n");
    assert!(said.starts_with("a:2:1: only this fenced block is read"), "{said}");
}

#[test]
fn a_row_on_the_line_of_a_fence_is_not_dropped() {
    for text in ["```b i y B\nf i n F\n", "```biyB\nfinF\n", "```..i.\nfinF\n"] {
        assert_eq!(meant(text, Syntax::Grid).0.unwrap(), text);
    }
}

#[test]
fn a_word_processors_line_break_is_named() {
    for (syntax, text) in [
        (Syntax::Bgl, "// a\u{2028}x = 1"),
        (Syntax::Grid, "biyB\u{b}finF"),
        (Syntax::Deck, "name\u{2029}"),
    ] {
        assert!(meant(text, syntax).1.starts_with("a:1:5: this is a word processor's line break"));
    }
}

#[test]
fn the_rules_of_a_pair_are_read_by_their_lines() {
    let read = |rules: &str| {
        let (rules, buffer) = (Source::new("a.bf", rules), Source::new("b", "40 0 0 0 0 0 0 0"));
        let mut messages = Messages::default();
        let entrant = DeckText::Pair { rules, buffer }.read(&Default::default(), &mut messages);
        (entrant.map(|entrant| entrant.text), said(&messages))
    };
    assert_eq!(read("+\n~~~\n<\n!\n~~~\n-\n"), read("+\n\n<\n!\n\n-\n"));
    assert!(read("```\n+\n>\n<}\n!\n?\n-\n```\n").1.starts_with("a.bf:4:2: this `}` has no `{`"));
    let (deck, said) = read("+\n>\n<\n!\n?\n–\n");
    assert!(deck.is_some() && said.contains("a.bf:6:1: the character U+2013 is not an"), "{said}");
}

#[test]
fn text_that_is_given_directly_or_recorded_is_mended_too() {
    let text = "\u{feff}```\r\nGAME A PLAYERS 2\r\nRULES { SAY\u{a0}“a” WIN }\r\n```";
    let options = Options { engine: Some(Engine::Interpreter), ..Options::default() };
    let (input, mut messages) = (Input::new(Format::Bgl, "rules", text), Messages::default());
    let json = Record::new(&input, &input.open(&options, &mut messages).unwrap()).to_json();
    let record = Record::read(&Source::new("a.json", json), &mut messages).unwrap();
    assert!(record.open(&options, &mut messages).is_some());
    assert_eq!(said(&messages), "");
}

#[test]
fn text_that_is_given_directly_has_the_limits_of_a_file() {
    let (_, said) = meant(&" ".repeat(MAX_FILE_BYTES as usize + 1), Syntax::Bgl);
    assert_eq!(said, "`a` is too large: a file may have up to 16 MiB");
    let list = |values: usize| format!("[{}0]", "0,".repeat(values - 1));
    assert_eq!(meant(&list(MAX_JSON_VALUES), Syntax::Json).1, "");
    assert!(meant(&list(MAX_JSON_VALUES + 1), Syntax::Json).1.contains("too many values"));
}

#[test]
fn a_line_of_moves_is_given_before_the_next_is_read() {
    let mut input: &[u8] = b"\xef\xbb\xbfa1\r\n\ncaf\xe9\n";
    assert_eq!(read_lines(&mut input).next().unwrap().unwrap(), "a1");
    assert_eq!(read_lines(input).map(Result::unwrap).collect::<Vec<_>>(), ["", "café"]);
}
