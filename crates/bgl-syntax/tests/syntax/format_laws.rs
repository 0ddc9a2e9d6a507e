//! Whatever the layout, formatting keeps the tree and the comments, and has nothing to add after.

use std::path::Path;

use ruleplay_bgl_syntax::{LexemeKind, format, lexemes, parse};
use ruleplay_core::Rng;

use crate::{bundled_games, tree};

/// The tree as a text, without its places.
fn meaning(text: &str) -> String {
    let shown = format!("{:?}", tree(text));
    shown.split("Span {").map(|part| part.split_once('}').map_or(part, |it| it.1)).collect()
}

#[track_caller]
fn holds(text: &str) -> String {
    let formatted = format(text).unwrap_or_else(|errors| panic!("{errors:?}\n{text}"));
    let visible = |text: &str| text.replace(char::is_whitespace, "");
    let filled_lines = |text: &str| text.lines().filter(|line| !line.trim().is_empty()).count();
    assert_eq!(visible(&formatted), visible(text));
    assert_eq!(filled_lines(&formatted), filled_lines(text), "{text}");
    assert_eq!(meaning(&formatted), meaning(text), "{text}");
    assert_eq!(format(&formatted).unwrap(), formatted, "{text}");
    formatted
}

/// The same tokens, with some of the blanks between them replaced.
fn mangled(text: &str, rng: &mut Rng) -> String {
    const GAPS: [&str; 16] = [
        " ",
        "  ",
        "   ",
        "       ",
        "\t",
        "\u{a0}",
        "\n",
        "\n  ",
        "\n     ",
        "\r\n\t",
        "\n\n\n",
        " // {é\n",
        " /* } */ ",
        " /**/",
        "\n  /* a\n   🎲 */ ",
        "\n// \"\n",
    ];
    let (mut mangled, mut end) = (String::new(), 0);
    let (rarity, sorts) = (1 + rng.below(12), [4, 11, 16][rng.below(3) as usize]);
    let mut after_comment = false;
    for lexeme in lexemes(text, &parse(text)) {
        let is_kept = after_comment || rng.below(rarity) > 0;
        let gap = &text[end..lexeme.span.start as usize];
        mangled += if is_kept { gap } else { GAPS[rng.below(sorts) as usize] };
        mangled += &text[lexeme.span.range()];
        (end, after_comment) = (lexeme.span.end as usize, lexeme.kind == LexemeKind::Comment);
    }
    mangled
}

fn holds_however_laid_out(text: &str, times: usize, rng: &mut Rng) {
    holds(text);
    (0..times).for_each(|_| drop(holds(&mangled(text, rng))));
}

#[test]
fn on_the_bundled_games() {
    let mut rng = Rng::chance(1);
    bundled_games().iter().for_each(|game| holds_however_laid_out(game, 15, &mut rng));
}

#[test]
fn on_the_cases() {
    let mut rng = Rng::chance(2);
    for line in include_str!("../../../../cases/bgl-semantics.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        holds_however_laid_out(case["source"].as_str().unwrap(), 2, &mut rng);
    }
}

#[test]
fn on_generated_programs() {
    let mut rng = Rng::chance(3);
    for seed in 0..60 {
        holds_however_laid_out(&ruleplay_bgl_generator::program(seed), 2, &mut rng);
    }
}

#[test]
#[ignore = "needs RULEPLAY_CORPUS"]
fn on_other_peoples_games() {
    let corpus = std::env::var_os("RULEPLAY_CORPUS").expect("RULEPLAY_CORPUS is not set");
    let mut rng = Rng::chance(4);
    for folder in ["bgl/games", "bgl/snippets"] {
        for file in Path::new(&corpus).join(folder).read_dir().unwrap() {
            let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
            holds_however_laid_out(&text, 3, &mut rng);
        }
    }
}

#[test]
fn indentation_does_not_depend_on_the_authors() {
    for game in bundled_games() {
        let indented = |by: &str| {
            let lines = game.lines().map(|line| format!("{by}{}\n", line.trim_start()));
            holds(&lines.collect::<String>())
        };
        assert_eq!(indented(""), indented("\t\t"));
    }
}
