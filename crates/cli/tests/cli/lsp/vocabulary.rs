//! The help and the grammar for editors know every word that the compiler does.

use std::collections::BTreeSet;

use ruleplay_bgl_ir::Builtin;
use ruleplay_bgl_syntax::keywords;
use serde_json::Value;

use super::{Editor, game};

/// The names in the reference's table that need no dot.
fn built_in_values() -> BTreeSet<&'static str> {
    let mut reference = include_str!("../../../../../docs/reference/bgl.md").lines();
    let row = reference.find(|line| line.starts_with("| the game |")).unwrap();
    let names: BTreeSet<_> = row.split('`').skip(1).step_by(2).collect();
    assert!(names.contains("me") && names.contains("northwest"));
    names
}

#[test]
fn every_word_and_built_in_has_help() {
    let mut editor = Editor::new();
    let words = keywords().map(|word| format!("‸{word}"));
    let values = built_in_values().into_iter().map(|name| format!("x = ‸{name}"));
    let attributes = Builtin::all_named().map(|(name, ..)| format!("x = x.‸{name}"));
    for written in words.chain(values).chain(attributes) {
        let help = editor.result_at("hover", &game("DEFINE d = 1", &written));
        let help = help["contents"]["value"].as_str().unwrap_or_else(|| panic!("{written}"));
        let (example, words) = help.split_once("\n\n").unwrap();
        assert!(!example.is_empty() && words.ends_with('.'), "{written}: {help}");
        assert!(
            !written.starts_with('‸') || example.contains(&written['‸'.len_utf8()..]),
            "{help}"
        );
    }
}

#[test]
fn the_textmate_grammar_has_the_same_words() {
    let grammar = include_str!("../../../../../editors/vscode/syntaxes/bgl.tmLanguage.json");
    let grammar: Value = serde_json::from_str(grammar).unwrap();
    let words_of = |rule: &str| -> Vec<_> {
        let patterns = grammar["repository"][rule]["patterns"].as_array().unwrap().iter();
        let lists = patterns.map(|it| it["match"].as_str().unwrap().split_once("(?:").unwrap().1);
        let mut words: Vec<_> =
            lists.flat_map(|it| it.split(')').next().unwrap().split('|')).collect();
        words.sort_unstable();
        words
    };
    assert_eq!(words_of("words"), Vec::from_iter(keywords()));
    assert_eq!(words_of("built-ins"), Vec::from_iter(built_in_values()));
}
