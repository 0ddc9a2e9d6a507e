//! What the formatter makes of each kind of layout.

use ruleplay_bgl_syntax::format;

use crate::{bundled_games, declaring};

#[track_caller]
fn gives(text: &str, expected: &str) {
    assert_eq!(format(text).unwrap(), expected);
    assert_eq!(format(expected).unwrap(), expected);
}

#[track_caller]
fn declarations_give(text: &str, expected: &str) {
    gives(&declaring(text), &declaring(expected));
}

/// `actions` stays as it is, and is also what becomes of it without its indentation.
#[track_caller]
fn is_indented_so(actions: &str) {
    let flat: Vec<_> = actions.lines().map(str::trim_start).collect();
    declarations_give(
        &format!("SETUP {{{}\n}}", flat.join("\n")),
        &format!("SETUP {{{actions}\n}}"),
    );
}

#[track_caller]
fn stays(declarations: &str) {
    declarations_give(declarations, declarations);
}

#[test]
fn the_bundled_games_are_formatted() {
    for game in bundled_games() {
        let formatted = format(&game).unwrap();
        let change = game.lines().zip(formatted.lines()).find(|(old, new)| old != new);
        assert!(formatted == game, "run `ruleplay fmt games`: {change:#?}");
    }
}

#[test]
fn signs_get_their_spaces() {
    gives(
        "GAME   T PLAYERS 2 - 4{score=- 1 PUBLIC DECK d{}}RULES{ROLL 2 1 - 6 AS x ROLL 2-1 TO-x AS y}",
        "GAME T  PLAYERS 2-4 { score = -1  PUBLIC DECK d { } }  \
         RULES { ROLL 2 1-6 AS x  ROLL 2 - 1 TO -x AS y }\n",
    );
    declarations_give(
        "DEFINE f ( a ,b )=NOT( B [ a,-b ] . row--1>=COUNT (FIELD IN AROUND (a))*- - g (a) [1])",
        "DEFINE f(a, b) = NOT (B[a, -b].row - -1 >= COUNT(FIELD IN AROUND(a)) * - -g(a)[1])",
    );
    declarations_give(
        "CARD C\"a  b\"{CONDITION(a===b)}",
        "CARD C \"a  b\" { CONDITION (a === b) }",
    );
}

#[test]
fn actions_on_one_line_are_two_spaces_apart_and_entries_one_or_two() {
    declarations_give("SETUP { a = 1 b.c = 2     WIN }", "SETUP { a = 1  b.c = 2  WIN }");
    declarations_give("FIELD f { a b    c x = 1 }", "FIELD f { a b  c  x = 1 }");
    stays("PUBLIC DECK d { 5 Guard  King 2 Prince }");
}

#[test]
fn blocks_and_clauses_are_indented() {
    is_indented_so(
        "
  IF a { x = 1 }
  ELSE IF b {
    x = 2
  } ELSE
    x = 3
  IF a
  {
    IF b
      WIN
    ELSE
      LOSE
  }
  REPEAT 2 { FOR p {
    WIN
  } }
  SELECT FIELD AS f
    WHERE a
    WHEN NONE {
      WIN
    }
    OTHERWISE { LOSE }
  CHOOSE {
    \"a\" { }
  }
  WHEN NONE WIN",
    );
}

#[test]
fn long_conditions_stand_apart_from_their_blocks() {
    is_indented_so(
        "
  IF a AND
      (b OR
        c) {
    x = (IF a
      THEN 1
      ELSE 2)
  }
  IF (
    a OR b
  ) {
    WIN
  }
  IF a AND
    b { WIN }",
    );
}

#[test]
fn empty_lines_are_kept_but_not_doubled() {
    gives(
        "\n\nGAME T  \n\n\n \nPLAYERS 2\nRULES {\n\n  WIN\n\n\n  LOSE\n\n}\n\n\n",
        "GAME T\n\nPLAYERS 2\nRULES {\n  WIN\n\n  LOSE\n}\n",
    );
}

#[test]
fn comments_stay_where_they_are() {
    declarations_give(
        "  //top  \nSETUP {// why\n// first\nx=f(/*a*/1/*b*/,2)/*c*/\n/* d */y=1\n// last\n}",
        "//top\nSETUP {  // why\n  // first\n  x = f(/*a*/ 1 /*b*/, 2)  /*c*/\n  /* d */ y = 1\n  // last\n}",
    );
    gives("GAME T PLAYERS 2 RULES{}\n\n\n   // end", "GAME T  PLAYERS 2  RULES { }\n\n// end\n");
}

#[test]
fn a_drawing_in_a_comment_moves_as_a_whole() {
    declarations_give(
        "SETUP {\n\t/* X . O\n\t   . X .\n\n\t */\n}",
        "SETUP {\n  /* X . O\n     . X .\n\n   */\n}",
    );
    stays("SETUP {\n  /*\nX . O\n  */\n}");
}

#[test]
fn tables_stay_lined_up() {
    stays(
        "\
CARD Ox      \"🐂\"    { cost =  5  gain = 1 }
CARD Phoenix \"鳳凰\"  { cost = 12  gain = -1 }
CARD Rat             { cost =  1 }

CARD Café    \"é\"     { cost =  3 }",
    );
    stays("SETUP {\n  DO link( 4, 14)\n  DO link(21,  7)\n}");
    stays("FIELD a     FIELD b\nFIELD c     FIELD d");
    declarations_give(
        "  CARD A\t{x=1   y=2}\n  CARD Long {x=100 y=2}",
        "CARD A    { x = 1    y = 2 }\nCARD Long { x = 100  y = 2 }",
    );
}

#[test]
fn wide_gaps_that_line_nothing_up_are_closed() {
    declarations_give("CARD A{   x=1}\nCARD Bcd{ x=2}", "CARD A { x = 1 }\nCARD Bcd { x = 2 }");
    declarations_give("a   =   1\nb   =   2\nTOKEN     T", "a = 1\nb = 2\nTOKEN T");
}

#[test]
fn comments_stay_lined_up() {
    declarations_give(
        "a=1     // one\n        // and more\nb=2\nlong=3  // three",
        "a = 1     // one\n          // and more\nb = 2\nlong = 3  // three",
    );
}

#[test]
fn a_line_may_go_on_under_the_one_above() {
    declarations_give(
        "PUBLIC DECK d{a  bb c\n              dd e  f\n              g}",
        "PUBLIC DECK d { a  bb c\n                dd e  f\n                g }",
    );
    stays("SETUP {\n  IF a AND\n     b {\n    WIN\n  }\n}");
    declarations_give(
        "CARD C { x = 1\n         ACTION {\n           WIN\n         } }",
        "CARD C { x = 1\n  ACTION {\n    WIN\n  } }",
    );
}

#[test]
fn a_part_can_be_left_alone() {
    let drawn = "// fmt: off\n      FIELD a\n\n\n FIELD b      FIELD c\n// fmt: on\n";
    declarations_give(&format!("x=1\n{drawn}  y=2"), &format!("x = 1\n{drawn}y = 2"));
}

#[test]
fn line_ends_and_a_byte_order_mark_are_kept() {
    for end in ["\r\n", "\r"] {
        let text = "\u{feff}GAME T\n/* a\n */\nPLAYERS\u{a0}2\nRULES{SAY\"a \n  b\"}";
        let tidy = "\u{feff}GAME T\n/* a\n */\nPLAYERS 2\nRULES { SAY \"a \n  b\" }\n";
        gives(&text.replace('\n', end), &tidy.replace('\n', end));
    }
}

#[test]
fn an_older_game_keeps_its_names() {
    declarations_give("FIELD LINE{ELSE COUNT}\nELSE=1", "FIELD LINE { ELSE COUNT }\nELSE = 1");
}

#[test]
fn the_size_is_limited() {
    let errors = format(&declaring(&"/**/".repeat(1_000_000))).unwrap_err();
    assert!(errors[0].message.starts_with("at most 1,000,000 words"));
}

#[test]
fn syntax_errors_are_refused_and_other_errors_are_not() {
    let errors = format(&declaring("CARD A \"\\q\"\nb = 1;")).unwrap_err();
    let messages: Vec<_> = errors.iter().map(|error| error.message.as_str()).collect();
    assert_eq!(messages, ["BGL needs no `;` after an action"]);
    assert!(format("").is_err());
    declarations_give("DEFINE a=unknown+2*3", "DEFINE a = unknown + 2 * 3");
}
