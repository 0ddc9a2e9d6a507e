//! A text that is too large is refused at once, and one that is merely large is not.

use crate::diagnostics;

fn game(declarations: &str, rules: &str) -> String {
    format!("GAME T PLAYERS 2 x = 0\n{declarations}\nRULES {{ {rules} SELECT PLAYER AS p }}")
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}

/// `d{levels}(n)` is 2 to the power of `levels` copies of `n`.
fn doubling(levels: usize) -> String {
    let level = |n| format!("DEFINE d{n}(n) = d{}(n) + d{0}(n)", n - 1);
    format!("DEFINE d0(n) = n\n{}", numbered(levels, level))
}

#[track_caller]
fn refused(declarations: &str, rules: &str, words: &str) {
    let messages: Vec<_> =
        diagnostics(&game(declarations, rules)).into_iter().map(|it| it.message).collect();

    assert!(matches!(&messages[..], [only] if only.contains(words)), "{messages:?}");
}

#[test]
fn too_many_things() {
    refused("GRID G 31623 BY 31623", "", "too many");
    refused("GRID G 2147483647 BY 2147483647", "", "too many");
    refused("CARD C PUBLIC DECK d { 2147483647 C }", "", "too many cards");
    refused(
        "CARD C { a = EACH 1 TO 2147483647 b = EACH 1 TO 2147483647 c = EACH 1 TO 9 } PUBLIC DECK d { C }",
        "",
        "too many cards",
    );
    refused("TOKEN A LIMIT 2147483647", "", "too many tokens");
    refused(&numbered(300, |n| format!("TOKEN T{n}")), "", "kinds of token");
    refused(&numbered(5000, |n| format!("PUBLIC DECK d{n}")), "", "too many decks");
    refused(
        &format!("GRID G 256 BY 256 {{ {} }}", numbered(3000, |n| format!("a{n} = x"))),
        "",
        "starting value",
    );
    refused("GRID G 256 BY 256", &numbered(3000, |n| format!("G[1, 1].a{n} = x")), "MB");
}

#[test]
fn rules_that_grow_when_written_out() {
    refused(&doubling(64), "x = d64(x)", "parts");
    refused(&doubling(64), "", "parts");
    let level = |n| format!("ACTION a{n} {{ DO a{} DO a{0} }}", n - 1);
    refused(&format!("ACTION a0 {{ }} {}", numbered(64, level)), "DO a64", "parts");
    refused(
        &format!("DEFINE c0 = 1 {}", numbered(5000, |n| format!("DEFINE c{n} = c{}", n - 1))),
        "x = c5000",
        "deep",
    );
    refused("", &format!("x = 1{}", " + x".repeat(100_000)), "deep");
    refused("", &format!("x = me{}", ".next".repeat(100_000)), "deep");
}

#[test]
fn work_that_would_take_too_long() {
    refused(&format!("{} GRID G 256 BY 256 WHERE d14(this.row) > 0", doubling(14)), "", "steps");
    refused(
        "GRID G 99 BY 99",
        "x = RUN(COUNT(G WHERE ANY(G WHERE this.row == x)) FOR EACH G)",
        "steps",
    );
}

#[test]
fn go_may_count_its_liberties_on_a_full_board() {
    let declarations = "GRID G 19 BY 19 TOKEN Stone
        DEFINE liberties(f) = COUNT(FIELD AS e WHERE e.token == null AND
          ANY(FIELD AS g IN GROUP(f WHILE this.owner == f.owner) WHERE ANY(FIELD IN AROUND(g) WHERE this == e)))";
    let rules = "SELECT FIELD AS f WHERE ANY(FIELD AS n IN AROUND(this) WHERE
          (n.owner == me AND liberties(n) > 1) OR (n.owner == me.next AND liberties(n) == 1))
        SPAWN Stone TO f";
    assert_eq!(diagnostics(&game(declarations, rules)), []);
    assert_eq!(diagnostics(&game(&declarations.replace("19 BY 19", "40 BY 40"), rules)), []);
}

#[test]
fn large_but_allowed() {
    for (declarations, rules) in [
        (
            "GRID G 256 BY 256 { v = 1 } TOKEN A".to_owned(),
            "FOR EACH G AS f { SPAWN A TO f }".to_owned(),
        ),
        (
            "GRID G 64 BY 64 TOKEN A".to_owned(),
            "x = COUNT(G WHERE this.distanceFromSelectedToken == 1)".to_owned(),
        ),
        (numbered(20_000, |n| format!("v{n} = v{}", n + 1)) + "v20001 = 1", String::new()),
        (numbered(20_000, |n| format!("FIELD f{n} {{ f1 a{} = 1 }}", n % 50)), String::new()),
        (
            numbered(5_000, |n| format!("CARD c{n} {{ v = {n} ACTION {{ x = {n} }} }} "))
                + "PUBLIC DECK d { c1 }",
            "RESOLVE d.top".to_owned(),
        ),
        (
            format!(
                "TOKEN A {{ {} a3001 = 1 }} FIELD f",
                numbered(3000, |n| format!("a{n} = this.a{}", n + 1))
            ),
            "SPAWN A TO f".to_owned(),
        ),
        (
            "CARD C { v = EACH 1 TO 30000 } PUBLIC DECK d { C }".to_owned(),
            "SHUFFLE d SELECT CARD AS c".to_owned(),
        ),
        (String::new(), numbered(20_000, |n| format!("IF x == {n} {{ y{n} = x }}"))),
        (String::new(), numbered(5_000, |n| format!("SELECT NUMBER AS y{n} IN 1 TO x"))),
        ("GRID G 256 BY 256".to_owned(), numbered(20_000, |_| "SELECT FIELD AS f".to_owned())),
    ] {
        assert_eq!(diagnostics(&game(&declarations, &rules)), []);
    }
}

#[test]
fn endless_mistakes_give_a_bounded_report() {
    let variables = numbered(5_000, |n| format!("v{n} = 0"));
    for mistake in ["IF me.w# == u# { }", "me.v# = 1 IF me.w# == 1 { }", "IF me == # { }"] {
        let rules = numbered(5_000, |n| mistake.replace('#', &n.to_string()));
        assert!((200..=400).contains(&diagnostics(&game(&variables, &rules)).len()));
    }
}
