//! A newer word is a word only where the grammar has a place for it.

use ruleplay_bgl_syntax::{LexemeKind, format, is_reserved, keywords, lexemes, parse};

use crate::tree;

/// It has each contextual word as a word.
const EVERY_WORD: [&str; 2] = [
    r#"OPTION o = 2  NAMES L { m }  SECRET s = 0  TOKEN T COLOR "red" LIMIT 2  FIELD f AT 1, 1
    GRID G 2 BY 2  HEXGRID H 2 BY 2  TRACK K 2  RING R 2  CARD C { v = EACH L }  DEFINE d = 1"#,
    r#"x = COUNT(FIELD IN AROUND(f)) + SUM(1 FOR EACH FIELD IN RAY(f, north WHILE a)) + LINE(f WHILE a)
    x = MIN(1 FOR EACH FIELD IN GROUP(f WHILE a)) + MAX(1 FOR EACH CARD) + (IF a THEN 1 ELSE 2)
    IF ANY(FIELD) AND PLAYABLE(FIRST(CARD)) DEAL ALL FROM a TO b ELSE REVEAL a
    CHOOSE { "a" { SAY "a" } } WHEN NONE REPEAT (2) { DO a  BREAK }  FOR EVERYONE { RESOLVE c }
    NEXT TURN me  WINNERS WHERE a  HIGHEST -x WINS  LOWEST (x) WINS"#,
];

/// Declarations and actions with the name `$` in each role, beside all that could run into it.
const ROLES: &[(&str, &str)] = &[
    ("$ = 0  SECRET $ = $  y = $  $ = $.$", "$ = $  $ += -$ - $ * ($)  $.$ = $[$, $].$"),
    ("$ = 0", "IF $ $ = 1  $ = 2  IF $ { } $ = $  WHILE NOT $ < $ $ -= 1  REPEAT $ { }  WIN $ = 1"),
    ("$ = 0", "SELECT AS $  $ = 1  SELECT AS $ IN $ TO $ WHERE $  $.a = 1  ROLL $ TO $ AS $"),
    ("$ = 0", "DEAL $ - 1 FROM $ TO $  HIGHEST $, $ WINS  REVEAL $ TO $  SAY \"{$.$}\" TO $"),
    ("$ = 0", "x = (IF $ THEN $ ELSE $) + MIN($, $) + MAX($ FOR EACH CARD IN $)  FOR $.next { }"),
    ("TOKEN A { $ = 0  SECRET $ = $  y = 0 }  CARD B { x = $  $ = $ ACTION { } }", "me.$ = me.$"),
    ("TOKEN A  $ = 0  FIELD b  $ = 0  CARD D  $ = 0  FIELD c { $ = 0 }", ""),
    ("PUBLIC DECK $  PRIVATE DECK $ { a }", "SHUFFLE $  MOVE CARD $.top TO $"),
    ("CARD $ \"a\" { }  PUBLIC DECK p { $ 2 $ a\n$ }", "SELECT $ AS c IN p  x = COUNT($)"),
    ("TOKEN $ COLOR \"red\" LIMIT 2", "SPAWN $ AS t TO f  FOR EACH $ { }  SELECT \"a\" $ AS t"),
    ("FIELD a { x = $ $ b $ y = 1 }  FIELD $ AT 1, 2  x = $  GRID B 1 BY 1", "MOVE TOKEN t TO $"),
    ("GRID $ 2 BY 2  RING $ 2", "x = $[1, 1]  x = SUM(1 FOR EACH $)"),
    ("NAMES $ { a }  CARD D { v = EACH $ }", "SELECT $ AS x"),
    ("x = $  NAMES S { $ a $\n$ }", "x = $"),
    ("ACTION $ { }  ACTION $($, b) { x = $ }", "DO $  DO $($, 1)  DO $"),
    ("DEFINE $ = 1  DEFINE e = $  DEFINE g($) = $", "x = $"),
    (
        "DEFINE $(a, b) = a",
        "x = $(1, $(a, b[1]))  $(1, 2).y = 1  FOR $(1) { }  SELECT AS x IN $(1)",
    ),
    ("OPTION $ = 2  GRID B $ BY $  TRACK P $  TOKEN A LIMIT $  CARD D { v = EACH $ TO $ }", ""),
    ("", "x = SUM($ FOR EACH PLAYER AS $ WHERE $)  FOR EACH FIELD AS $ IN a { DESTROY $ }"),
];

fn game((declarations, actions): (&str, &str), name: &str) -> String {
    let [head, body] = EVERY_WORD;
    let text = format!("GAME $ PLAYERS 2\n{declarations}\n{head}\nRULES {{\n{actions}\n{body}\n}}");
    text.replace('$', name)
}

fn words_in_roles() -> impl Iterator<Item = (&'static str, (&'static str, &'static str))> {
    let words = keywords().filter(|word| !is_reserved(word));
    words.flat_map(|word| ROLES.iter().map(move |&role| (word, role)))
}

#[test]
fn only_the_original_words_are_reserved() {
    assert_eq!(keywords().filter(|word| is_reserved(word)).count(), 33);
}

#[test]
fn each_word_is_read_and_laid_out_like_any_other_name_in_each_role() {
    for (word, role) in words_in_roles() {
        let plain = "Q".repeat(word.len());
        // These two take only what a `DEFINE` can, so one of their name hides them.
        if !(role.0.starts_with("DEFINE $(") && ["AROUND", "PLAYABLE"].contains(&word)) {
            let [text, expected] = [word, &plain].map(|name| game(role, name));
            let [read, wanted] = [&text, &expected].map(|it| format!("{:?}", tree(it)));
            assert_eq!(
                read,
                wanted.replace(&format!("\"{plain}\""), &format!("\"{word}\"")),
                "{text}"
            );
            assert_eq!(format(&text).unwrap(), format(&expected).unwrap().replace(&plain, word));
        }
    }
}

#[test]
fn such_a_name_adds_no_error_to_one_elsewhere() {
    for (word, role) in words_in_roles() {
        let text = game(role, word).replace("NEXT TURN me", "NEXT TURN me;");
        assert_eq!(parse(&text).diagnostics.len(), 1, "{text}\n{:?}", parse(&text).diagnostics);
    }
}

#[test]
fn where_both_fit_a_word_wins_over_a_value_and_a_kind_over_a_word() {
    for (declarations, actions, word, is_word) in [
        ("ALL = 1", "DEAL ALL FROM a TO b", "ALL", true),
        ("ALL = 1", "DEAL (ALL) FROM a TO b", "ALL", false),
        ("EVERYONE = me", "FOR EVERYONE { }", "EVERYONE", true),
        ("NUMBER = 1", "SELECT NUMBER AS n IN 1 TO 2", "NUMBER", true),
        ("CARD NUMBER", "SELECT NUMBER AS n IN 1 TO 2", "NUMBER", true),
        ("CARD ^DIRECTION", "SELECT DIRECTION AS d", "DIRECTION", true),
        ("CARD NUMBER", "SELECT NUMBER AS c", "NUMBER", false),
        ("FIELD DIRECTION", "SELECT DIRECTION AS d", "DIRECTION", true),
        ("DEFINE ^COUNT(a) = a", "x = COUNT(Pawn)", "COUNT", true),
        ("DEFINE COUNT(a) = a", "x = COUNT(Pawn)", "COUNT", false),
    ] {
        let text = format!("GAME T PLAYERS 2 {declarations} RULES {{ {actions} }}");
        tree(&text);
        let all = lexemes(&text, &parse(&text));
        let last = all.iter().rfind(|it| text[it.span.range()] == *word).unwrap();
        assert_eq!(last.kind != LexemeKind::Name, is_word, "{text}");
    }
}
