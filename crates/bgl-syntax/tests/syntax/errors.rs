//! What the author of a wrong text is told.

use std::fmt::Write;

use ruleplay_bgl_syntax::parse;
use ruleplay_core::{Source, Span};

use crate::{declaring, in_rules};

/// The diagnostics of a text, each with its line, and its place between « and ».
fn draw(text: &str) -> String {
    let source = Source::new("", text);
    let place = |span: Span| {
        let before = text[..span.start as usize].rsplit('\n').next().unwrap().trim_start();
        let after = text[span.end as usize..].split('\n').next().unwrap();
        format!("{}| {before}«{}»{after}", source.line(span.start), source.slice(span))
    };
    let mut out = String::new();
    for diagnostic in parse(text).diagnostics {
        writeln!(out, "{}", diagnostic.span.map(place).unwrap_or_default()).unwrap();
        writeln!(out, "    {:?}: {}", diagnostic.severity, diagnostic.message).unwrap();
        for label in diagnostic.related {
            writeln!(out, "    {}: {}", label.message, place(label.span)).unwrap();
        }
        for hint in diagnostic.hints {
            writeln!(out, "    hint: {hint}").unwrap();
        }
    }
    out
}

/// Draws texts that have one mistake each, and so must give one diagnostic each.
fn draw_each(wrap: fn(&str) -> String, texts: &[&str]) -> String {
    let drawn = texts.iter().map(|text| {
        let text = wrap(text);
        let drawn = draw(&text);
        assert_eq!(parse(&text).diagnostics.len(), 1, "{text}\n{drawn}");
        drawn
    });
    drawn.collect()
}

#[test]
fn signs_and_quotes() {
    let drawn = draw_each(
        in_rules,
        &[
            "IF a == 1 && b == 2 { WIN }",
            "IF a == 1 || b == 2 { WIN }",
            "IF !ANY(FIELD) { WIN }",
            "IF a <> 1 { WIN }",
            "IF a => 1 { WIN }",
            "IF a ≠ 1 { WIN }",
            "x = 3 – 1",
            "x := 1",
            "x *= 2",
            "x++",
            "x--",
            "x = 1; y = 2; z = 3;",
            "# it's a note",
            "SAY 'it's over'",
            "SAY “hello”",
            "SAY \"hello\n  SAY \"bye\"",
            "IF a == 1 { SAY \"{me} falls }",
            "CHOOSE { \"Roll { WIN } }",
            "/* note\n  WIN",
            "x = 1.5",
            "x = 2147483648",
            "x = -2147483649",
            "ROLL 1..6 AS x",
            "IF a == 1: WIN",
            "x = $$$",
            "x\u{200b} = 1",
            "x = \u{2060}",
            "SAY \"{a + b}\"",
            "SAY \"{me\"",
            "SAY \"a\\qb\"",
        ],
    );
    insta::assert_snapshot!(drawn);
}

#[test]
fn misspelt_words() {
    let drawn = draw_each(
        in_rules,
        &[
            "select FIELD AS f",
            "SELCT FIELD AS f",
            "SELECT FIELD as f",
            "SELECT as f WHERE a == 1",
            "SELECT FIELD AS f WERE a == 1",
            "if (a == 1) { WIN }",
            "IF a == 1 { WIN } else { LOSE }",
            "IF a == 1 and b == 1 { WIN }",
            "IF not a == 1 { WIN }",
            "IF a == 1 { WIN } ELSEIF a == 2 { LOSE }",
            "IF a is not 1 { WIN }",
            "win",
            "END turn",
            "ENDTURN",
            "END_GAME",
            "CHOSE { \"a\" { } }",
            "x = count(FIELD WHERE a == 1)",
            "FOR each FIELD { }",
            "MOVE token t TO f",
            "SELECT PLAYERS AS p",
            "WINS",
            "JUMP a TO b",
        ],
    );
    insta::assert_snapshot!(drawn);
}

#[test]
fn actions_and_expressions() {
    let drawn = draw_each(
        in_rules,
        &[
            "IF x = 1 { WIN }",
            "x == 1",
            "IF x == 1 THEN WIN",
            "WHILE x < 1 DO { }",
            "IF 1 < x < 3 { WIN }",
            "x =\n  y = 2",
            "x = \"red\"",
            "x = IF a > b THEN a ELSE b",
            "x = MAX(a)",
            "x = COUNT FIELD",
            "x = (a).b",
            "IF (a == 1 { WIN }",
            "x = (1 + 2))",
            "x = B[1, 2, 3]",
            "IF x == { WIN }",
            "IF { WIN } ELSE { LOSE }",
            "IF a == 1 AND { WIN }",
            "MOVE t TO f",
            "MOVE CARD c deck",
            "SPAWN Pawn",
            "SPAWN Pawn ON f",
            "SELECT FIELD WHERE a == 1 WHEN NONE { WIN }",
            "SELECT FIELD AS WHERE a == 1",
            "SELECT CARD AS c WHERE a == 1 IN hand",
            "SELECT AS x OTHERWISE { } WHEN NONE { }",
            "ROLL 1-6 AS x",
            "ROLL 1 TO 6",
            "DEAL 5 TO hand",
            "END",
            "END IF",
            "WIN me",
            "HIGHEST this.score",
            "draw(2)",
            "DO draw()",
            "B[1, 2] = 3",
            "x = 1 AND y = 2",
            "ELSE { WIN }",
            "REPEAT 3 WIN",
            "FOR i IN 1 TO 3 { WIN }",
            "CHOOSE { }",
            "CHOOSE { Roll { } \"Hold\" { } }",
            "CHOOSE { \"a\" { } WHEN NONE { } }",
            "SAY hello",
            "TOKEN Pawn",
            "DEFINE a = 1",
            "TURN = 1\n  x = TURN + 1\n  y = TURN",
        ],
    );
    insta::assert_snapshot!(drawn);
}

#[test]
fn declarations() {
    let drawn = draw_each(
        declaring,
        &[
            "grid Board 3 BY 3",
            "GRID Board 3 x 3",
            "GRID Board 3x3",
            "GRID 3 BY 3",
            "GRID Board 3 BY 3 COLOR \"red\"",
            "BOARD b 3 BY 3",
            "TRACK Path -3",
            "TOKEN Pawn COLOUR \"red\"",
            "TOKEN Pawn COLOR red",
            "TOKEN \"Pawn\"",
            "TOKEN Pawn { moved }",
            "TOKEN Pawn { ACTION { WIN } }",
            "DECK stock",
            "PUBLIC stock { A }",
            "NAMES Suit { A, B, C }",
            "NAMES Suit { }",
            "FIELD a AT 1 2",
            "GRID B 3 BY 3\nFIELD TURN\nDEFINE a = TURN",
            "DEFINE a = 1 +\nDEFINE b = 2",
            "score\nTOKEN A",
            "x = 1 + 2",
            "x = \"a\"",
            "x == 1",
            "OPTION n = m",
            "DEFINE f(a b) = a",
            "ACTION a() { }",
            "CARD A { ACTION { } v = 1 }",
            "CARD A { CONDITION a == 1 }",
            "CARD A { v = EACH 1 }",
            "PLAYER 1 SETUP { }",
            "SHUFFLE stock\nme.x = 1\nDEAL 1 FROM a TO b",
            "SETUP SHUFFLE stock",
        ],
    );
    insta::assert_snapshot!(drawn);
}

#[test]
fn outline_and_braces() {
    let drawn = draw_each(
        str::to_owned,
        &[
            "",
            "Dear diary, it's #1!",
            "PLAYERS 2 RULES { }",
            "GAME T RULES { }",
            "GAME T PLAYERS 2",
            "GAME Tic Tac Toe\nPLAYERS 2 RULES { }",
            "GAME T PLAYERS two { a = 1 } RULES { }",
            "GAME T PLAYERS 2 TO 4 RULES { }",
            "GAME T\nTOKEN A\nPLAYERS 2 RULES { }",
            "GAME T PLAYERS 2 rules { }",
            "GAME T PLAYERS 2 RULES { }\nTOKEN A",
            "GAME T PLAYERS 2 RULES { }\nRULES { }",
            "GAME T PLAYERS 2 RULES { }\nEND TURN",
            "GAME T PLAYERS 2\nRULES\n  WIN\n  END TURN",
            "GAME T PLAYERS 2 {\n  a = 1\nTOKEN A\nRULES { }",
            "GAME T PLAYERS 2\nRULES {\n  IF a == 1 {\n    WIN\n  END TURN\n}",
            "GAME T PLAYERS 2\nRULES {\n  IF a == 1 { WIN\n  END TURN\n}",
            "GAME T PLAYERS 2\nRULES\n{\n\tIF a == 1\n\t{\n\t\tWIN\n}",
            "GAME T PLAYERS 2\nRULES {\nIF a == 1 {\nWIN\n}\nEND TURN",
            "GAME T PLAYERS 2\nRULES {\n  IF a == 1 { WIN } }\n  END TURN\n}",
            "GAME T PLAYERS 2\nRULES {\n  IF a == 1\n    x = 1\n    WIN\n  }\n  END TURN\n}",
            "GAME T PLAYERS 2\nRULES {\n  WIN\n}\n}",
        ],
    );
    insta::assert_snapshot!(drawn);
}

#[test]
fn one_run_reports_every_error() {
    let text = "GAME T\nPLAYERS 2\nGRID Board 3 3\nTOKEN Mark\nRULES {\n  select FIELD AS f WHERE this.token = null\n  \
                SPAWN Mark AS made f\n  IF LINE(f this.owner == me) >= 3 {\n    MOVE a TO b\n  END TURN\n}\n";
    insta::assert_snapshot!(draw(text));
    let parsed = parse(text);
    assert!(parsed.skipped_names.contains("Board") && parsed.skipped_names.contains("made"));
    assert!(!parsed.skipped_names.contains("null"));
    assert_eq!((parsed.game.declarations.len(), parsed.game.rules.actions.len()), (1, 3));
}

#[test]
fn habits_of_rule_books() {
    let actions = draw_each(
        in_rules,
        &[
            "DRAW 2",
            "TIE",
            "DISCARD c",
            "PASS",
            "PLACE Pawn",
            "REMOVE pawn",
            "PRINT \"hello\"",
            "WHILE x < 3 { CONTINUE }",
            "me.next WINS",
            "DEAL 6 FROM stock TO EVERYONE",
            "SELECT CARD AS c FROM me.hand",
            "SELECT CARD IN me.hand AS c",
            "SELECT 2 CARD AS c",
            "IF me == PLAYER 1 { WIN }",
            "FOR PLAYER 2 { WIN }",
            "x = COUNT(me.hand)",
            "IF card IN me.hand { WIN }",
        ],
    );
    let declarations = draw_each(
        declaring,
        &[
            "dealer = PLAYER 1",
            "CARD Fire Imp { cost = 1 }",
            "CARD Imp { text = \"Draw a card\" }",
            "NAMES Rank { A 2 }",
            "BOARD Main 8 BY 8",
            "PIECE Pawn",
            "HIDDEN DECK crib",
        ],
    );
    insta::assert_snapshot!(actions + &declarations);
}
