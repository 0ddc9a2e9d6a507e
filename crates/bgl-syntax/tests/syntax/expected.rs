//! What the parser says can come next.

use ruleplay_bgl_syntax::{LexemeKind, Names, expected_after, lexemes, parse};

use crate::bundled_games;

#[track_caller]
fn offers(before: &str, words: &str, names: &[Names]) {
    let expected = expected_after(before).unwrap();
    assert_eq!(Vec::from_iter(expected.words).join(" "), words, "{before}");
    assert_eq!(Vec::from_iter(expected.names), names, "{before}");
}

#[test]
fn only_what_fits() {
    offers("", "GAME", &[]);
    offers("GAME ", "", &[]);
    offers("GAME T\n", "PLAYERS", &[]);
    let offers =
        |text: &str, words, names| offers(&format!("GAME T PLAYERS 2 {text}"), words, names);
    offers("{ ", "GRID HEXGRID PLAYER PRIVATE PROTECTED PUBLIC RING SECRET TOKEN TRACK", &[]);
    offers("PUBLIC ", "DECK", &[]);
    offers("PUBLIC DECK d { 2 ", "", &[Names::Cards]);
    offers("GRID B 3 ", "BY", &[]);
    offers("GRID B 3 BY ", "", &[Names::Options]);
    offers("RULES { END ", "GAME TURN", &[]);
    offers("RULES { MOVE ", "CARD TOKEN", &[]);
    offers("RULES { DO ", "", &[Names::Actions]);
    offers("RULES { IF me.", "", &[Names::Attributes]);
    offers(
        "RULES { x = 1 + ",
        "ALIKE ANY COUNT DEADWOOD DISTINCT FIRST LINE LONGEST MAX MIN NTH PLAYABLE RUN SHORTEST SUM",
        &[Names::Values],
    );
    offers("RULES { x = COUNT(FIELD ", "AS IN WHERE", &[]);
    offers("RULES { CHOOSE { ", "SELECT", &[]);
    offers("x = = \nRULES {\n  IF > { SPAWN ", "", &[Names::Tokens]);
}

#[test]
fn nothing_within_a_comment_or_a_word() {
    for before in ["GAME T // ", "GAME T /* ", "GAME T PLAYERS 2 RULES { SAY \"a ", "GAME T"] {
        assert_eq!(expected_after(before), None, "{before}");
    }
}

#[test]
fn every_word_of_the_games_is_expected_where_it_stands() {
    let generated = (0..2).map(ruleplay_bgl_generator::program);
    for game in bundled_games().into_iter().chain(generated) {
        for lexeme in lexemes(&game, &parse(&game)) {
            let LexemeKind::Word(word) = lexeme.kind else { continue };
            let before = &game[..lexeme.span.start as usize];
            assert!(
                expected_after(before).is_some_and(|it| it.words.contains(word)),
                "{before}<{word}>"
            );
        }
    }
}
