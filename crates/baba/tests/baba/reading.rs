//! Level files, good and bad.

use ruleplay_baba::simple::Level;
use ruleplay_core::{Inspect, Rng, Source};

use crate::support::{level, play, strings};

/// Each diagnostic as `line:column severity: message`.
fn findings(text: &str) -> Vec<String> {
    let source = Source::new("test.baba", text);
    let (level, found) = Level::read(&source);
    assert_eq!(level.is_none(), found.iter().any(|diagnostic| diagnostic.is_error()));
    let show = |diagnostic: ruleplay_core::Diagnostic| {
        let at = diagnostic.span.unwrap().start;
        let (line, column) = (source.line(at), source.column(at));
        format!("{line}:{column} {:?}: {}", diagnostic.severity, diagnostic.message)
    };
    found.into_iter().map(show).collect()
}

#[test]
fn spacing_comments_and_line_ends_change_nothing() {
    for text in [
        "biyB\nfinF",
        "b i y B\nf i n F\n",
        "# A level\r\n\r\n  b\ti\ty\tB \r\n  # its goal\r\nfi\u{a0}nF\r\n\r\n",
    ] {
        assert_eq!(findings(text), [""; 0], "{text:?}");
        let level = level(text);
        assert_eq!(strings(&level.position(&play(&level, "").0)), ["biyB", "finF"]);
    }
}

#[test]
fn an_unknown_symbol_is_named_by_row_and_column() {
    assert_eq!(
        findings("# A level\nb i y B\nf i N F\n. é . \x1b\n\x1b . . ."),
        [
            "3:5 Error: unknown symbol `N` at row 2, column 3",
            "4:3 Error: unknown symbol `é` at row 3, column 2",
            "5:1 Error: unknown symbol `\\u{1b}` at row 4, column 1",
        ]
    );
}

#[test]
fn a_ragged_row_is_the_one_that_differs_from_most() {
    assert_eq!(
        findings("biy\nfinF\nB...\n. . . . . ."),
        [
            "1:4 Error: row 1 has 3 cells, but the level is 4 wide: column 4 is missing",
            "4:9 Error: row 4 has 6 cells, but the level is 4 wide: column 5 is one too many",
        ]
    );
}

#[test]
fn a_file_without_rows_is_an_error() {
    for text in ["", " \n", "#####\n#.B.#\n"] {
        assert_eq!(findings(text), ["1:1 Error: the level has no rows"]);
    }
}

#[test]
fn a_level_may_be_128_by_128_and_no_larger() {
    let grid = |width: usize, height: usize| {
        format!("{:.<width$}\n", "biyBfin") + &(".".repeat(width) + "\n").repeat(height - 1)
    };
    assert_eq!(findings(&grid(128, 128)), [""; 0]);
    let limit = "and the limit is 128 by 128";
    let too_wide = format!("1:129 Error: the level is 129 wide and 2 high, {limit}");
    assert_eq!(findings(&grid(129, 2)), [too_wide]);
    let too_high = format!("129:1 Error: the level is 8 wide and 129 high, {limit}");
    assert_eq!(findings(&grid(8, 129)), [too_high]);
}

#[test]
fn a_level_that_cannot_be_played_or_won_gets_a_warning() {
    let lost = "Warning: nothing is you, so the level is lost before the first move";
    assert_eq!(findings("yib\nB.."), [format!("1:1 {lost}")]);
    assert_eq!(findings("biy\nF.."), [format!("1:3 {lost}")]);
    assert_eq!(
        findings("biyB\nbin."),
        ["2:3 Warning: an entity is you and win, so the level is won before the first move"]
    );
    assert_eq!(
        findings("biyB"),
        ["1:1 Warning: no moves can win: the level has no `n`, the word win"]
    );
}

#[test]
fn the_warning_says_why_a_rule_makes_nothing_you() {
    let hint = |text| Level::read(&Source::new("test.baba", text)).1[0].hints[0].clone();
    assert_eq!(hint("biyF"), "`baba is you` stands, but the grid has no `B`");
    assert_eq!(
        hint("biyB\nbif."),
        "`baba is you` stands, but a swap turns every `B` into something else"
    );
}

#[test]
fn a_gap_between_rows_gets_a_warning() {
    assert_eq!(
        findings("biyB\n\nfinF"),
        ["3:1 Warning: a blank line stands before row 2, and is skipped"]
    );
}

#[test]
fn any_text_gives_a_level_or_a_few_errors() {
    let alphabet: Vec<char> = "....BFRWbfrwiiypn\n\n\r #\té\u{feff}x".chars().collect();
    let mut rng = Rng::chance(1);
    let mut levels = 0;
    for _ in 0..20_000 {
        let length = rng.below(12).pow(2);
        let text: String =
            (0..length).map(|_| alphabet[rng.below(alphabet.len() as u32) as usize]).collect();
        let found = findings(&text);
        assert!(found.len() <= 11, "{text:?}");
        levels += usize::from(found.iter().all(|finding| !finding.contains("Error")));
    }
    assert!(levels > 1000, "{levels}");
}
