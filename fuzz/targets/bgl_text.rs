//! BGL text: the parser, the checker, the formatter and examples.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use ruleplay_bgl_syntax::{format, parse};
use ruleplay_catalog::{Engine, Format, Input, Options, Syntax, normalise, with_game};
use ruleplay_core::Source;
use ruleplay_fuzz::{bgl, laws};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    match seed % 3 {
        0 => bgl::mutate(data, size, max_size, seed),
        _ => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
});

fuzz_target!(|text: &str| {
    formats(text);
    let input = Input::new(Format::Bgl, "rules.bgl", text);
    let Some(opened) = laws::open(&input, &Options::default(), Engine::Interpreter) else { return };
    let moves = with_game!(&opened.game, game => laws::walk(game, 0, 6));
    laws::recorded(&input, &opened, 0, moves);
    ruleplay_bgl::run_examples(&Source::new("rules.bgl", text)).take(2).for_each(drop);
});

/// A text formats just if it parses. Then only blanks change, and a second run changes nothing.
fn formats(text: &str) {
    let is_sound = !parse(text).has_errors();
    let formatted = format(text);
    assert_eq!(formatted.is_ok(), is_sound, "{formatted:?}");
    let Ok(formatted) = formatted else { return };
    let without_blanks =
        |text: &str| text.replace(|c: char| c.is_whitespace() || c == '\u{feff}', "");
    assert_eq!(without_blanks(&formatted), without_blanks(text));
    assert_eq!(format(&formatted).as_ref(), Ok(&formatted));

    // Nor does the mending of pasted text find more than blanks to change in a sound one.
    let source = Source::new("rules.bgl", text);
    let meant = laws::explained(|messages| normalise(&source, Syntax::Bgl, messages)).unwrap();
    let end = |text: &str| without_blanks(text.trim_end_matches('\u{1a}'));
    assert_eq!(end(meant.text()), end(text));
}
