//! Each mistake gives one message, at the right place.

use std::fmt::Write;

use crate::diagnostics;

const TABLE: &str = "GAME T PLAYERS 2 { score = 0  PROTECTED DECK hand }
OPTION size = 3  GRID Board size BY size  TRACK Path 5  FIELD Home  TOKEN Pawn { moved = 0 }
NAMES Suit { Clubs Hearts }  CARD King { suit = EACH Suit }  PRIVATE DECK stock { King }  pot = 0
DEFINE free(f) = f.token == null  ACTION draw(n) { DEAL n FROM stock TO me.hand }
SETUP { SPAWN Pawn TO Home }";

fn acting(actions: &str) -> String {
    format!(
        "{TABLE}\nRULES {{ SELECT FIELD AS f  SELECT Pawn AS pawn  SELECT CARD AS card\n{actions}\n}}"
    )
}

fn declaring(declarations: &str) -> String {
    format!("{TABLE}\n{declarations}\nRULES {{ SELECT FIELD AS f }}")
}

/// For each text its one diagnostic, under the line with the place between « and ».
fn one_each(wrap: fn(&str) -> String, texts: &[&str]) -> String {
    let mut out = String::new();
    for text in texts.iter().map(|text| wrap(text)) {
        let found = diagnostics(&text);
        let [diagnostic] = &found[..] else { panic!("{text}\n{found:#?}") };
        let place = diagnostic.span.unwrap().range();
        let before = text[..place.start].rsplit('\n').next().unwrap();
        let after = text[place.end..].split('\n').next().unwrap();
        writeln!(out, "{before}«{}»{after}", &text[place]).unwrap();
        writeln!(out, "    {:?}: {}", diagnostic.severity, diagnostic.message).unwrap();
        diagnostic.hints.iter().for_each(|hint| writeln!(out, "    hint: {hint}").unwrap());
    }
    out
}

#[test]
fn names() {
    let drawn = one_each(
        acting,
        &[
            "pot = pto + 1",
            "pot = score",
            "pot = Null",
            "pot = TRUE",
            "pot = nowhere",
            "pot = this",
            "pot = Board",
            "pot = Pawn",
            "pot = Suit",
            "pot = draw",
            "pot = pot(1)",
            "IF free(f, 1) WIN",
            "IF fre(f) WIN",
            "DO drwa(1)",
            "DO draw",
            "DO free(f)",
            "SPAWN Pwan TO f",
            "SPAWN King TO f",
            "SELECT field AS x",
            "SELECT stock AS x",
            "SELECT Thing AS x WHERE this.row == 1",
            "FOR everyone { WIN }",
            "DEAL all FROM stock TO me.hand",
            "pot = count(Pawn)",
            "size = 4",
            "Clubs = 4",
            "FOR EACH PLAYER AS p { p = me }",
            "FOR EACH PLAYER AS p WHERE p.score > 0 { }",
            "IF ANY(PLAYER AS p WHERE this.score > 0) WIN",
            "SAY \"{me.scroe}\"",
            "SAY \"{pto}\"",
            "SELECT AS x WHERE this.row == 1",
            "me = currentPlayer.next",
            "tally += 1",
            "me.tally += 1",
        ],
    );
    insta::assert_snapshot!(drawn);
}

#[test]
fn a_slip_among_the_cards() {
    let drawn =
        one_each(declaring, &["PUBLIC DECK pile { 4x King }", "PUBLIC DECK pile { King x4 }"]);
    insta::assert_snapshot!(drawn);
}

#[test]
fn slips_that_would_quietly_give_another_game() {
    let drawn = one_each(
        |actions| acting(actions).replace("\nRULES", "\nNAMES Mood { Glad Sad }\nRULES"),
        &[
            "END TURN  me.score += 1  pot = 0",
            "IF pot > 3 { END GAME  WIN }",
            "IF card.suit == Glad { WIN }",
        ],
    );
    insta::assert_snapshot!(drawn);
    for sound in [
        "IF pot > 3 END TURN  pot += 1",
        "END GAME  END TURN",
        "IF card.suit == Clubs OR card.suit == pot { WIN }",
    ] {
        assert_eq!(diagnostics(&acting(sound)).len(), 0, "{sound}");
    }
}

#[test]
fn kinds() {
    let drawn = one_each(
        acting,
        &[
            "MOVE CARD card TO f",
            "MOVE CARD stock.top TO Home",
            "MOVE CARD card TO me",
            "MOVE CARD stock TO me.hand",
            "MOVE CARD pawn TO stock",
            "MOVE TOKEN card TO f",
            "MOVE TOKEN f TO Home",
            "MOVE TOKEN pawn TO stock",
            "DESTROY card",
            "DESTROY f",
            "DESTROY null",
            "SHUFFLE me",
            "NEXT TURN pot",
            "pawn.owner = 1",
            "pot = me + 1",
            "IF stock > 0 WIN",
            "DO draw(me)",
            "pot = pot / 0",
            "IF pot WIN",
            "IF pot { WIN }",
            "f = Board[1]",
            "f = Path[1, 2]",
            "f = f[1, 2]",
            "f = f[1]",
            "ROLL 6 TO 1 AS pot",
            "SELECT NUMBER AS n",
            "SELECT NUMBER AS n IN 1 TO 5000",
            "SELECT FIELD AS x IN Board",
            "SELECT CARD AS c IN f",
            "SELECT PLAYER AS p IN stock",
            "SELECT AS x IN stock",
        ],
    );
    insta::assert_snapshot!(drawn);
}

#[test]
fn tests_that_cannot_tell_anything() {
    let drawn = one_each(
        acting,
        &[
            "IF pawn.row == 1 WIN",
            "IF f.moved == 1 WIN",
            "IF card.owner == me WIN",
            "IF me.suit == Clubs WIN",
            "IF stock.suit == Clubs WIN",
            "pot = pawn.column + 1",
            "MOVE TOKEN pawn TO pawn.north",
            "IF me == 1 WIN",
            "IF f.token == me WIN",
            "IF f.token != 0 WIN",
            "IF pawn == f WIN",
            "IF card == Clubs WIN",
            "SELECT AS x WHERE this.owner == 1",
        ],
    );
    insta::assert_snapshot!(drawn);
}

#[test]
fn sound_rules_draw_no_warning() {
    for actions in [
        "SELECT AS x WHERE this.owner == me OR (this.deck == me.hand AND this.suit == Clubs) OR this == stock",
        "IF f.number == 1 OR f.row == 1 OR f.token.moved == 1 OR f.owner == null OR me.score != null WIN",
        "x = 1 x = me IF x == me OR x == 1 WIN",
        "IF free(f) OR free(pawn) WIN",
        "FOR EACH PLAYER AS p { p.tally = 0 } me.tally += 1",
    ] {
        assert_eq!(diagnostics(&acting(actions)), [], "{actions}");
    }
}

#[test]
fn declarations() {
    let drawn = one_each(
        declaring,
        &[
            "pot = 1",
            "TOKEN Pawn",
            "FIELD Home",
            "CARD C { a = 1  a = 2 }",
            "DEFINE d(a, a) = a",
            "currentPlayer = 1",
            "a = b  b = a",
            "TOKEN A { a = this.b  b = this.a }",
            "a = nowhere",
            "a = Home.row",
            "a = EACH Suit",
            "FIELD Hall { Hmoe }",
            "FIELD Hall { visits }",
            "GRID G 0 BY 3",
            "GRID G pot BY 3",
            "GRID G sise BY 3",
            "GRID G 2 BY 2 WHERE this.row == pot",
            "GRID G 2 BY 2 WHERE this.row > 2",
            "TOKEN A COLOR \"rde\"",
            "TOKEN A COLOR \"#12\"",
            "TOKEN A { field = Home }",
            "PUBLIC DECK d { Kign }",
            "CARD C { a = EACH Siut }",
            "CARD C { a = EACH 3 TO 1 }",
            "DEFINE a = a + 1",
            "ACTION a { DO b }  ACTION b { DO a }",
            "ACTION unused { pot = pto }",
            "CARD C { CONDITION (pot + 1) }",
        ],
    );
    insta::assert_snapshot!(drawn);
}

#[test]
fn a_fault_before_the_first_decision() {
    let drawn = one_each(
        declaring,
        &["SETUP { SPAWN Pawn TO Board[4, 1] }", "SETUP { WHILE pot < 5 { me.score = pot } }"],
    );
    insta::assert_snapshot!(drawn);
}

#[test]
fn players() {
    let drawn = one_each(
        |count| format!("GAME T PLAYERS {count}\nRULES {{ SELECT PLAYER AS p }}"),
        &["0", "65", "4-2", "2 { PLAYER 3 SETUP { } }"],
    );
    insta::assert_snapshot!(drawn);
}

#[test]
fn a_syntax_error_has_no_echo_in_the_checker() {
    let text = "GAME T PLAYERS 2\nGRID Board 3 3\nTOKEN Mark { power = }\nFIELD Hall AT 1\nFIELD Attic { Hall }\nCARD King COLOR red\nPUBLIC DECK d { King }\nOPTION n\nTRACK Path n\nRULES {
        SELECT Board f WHERE this.token == null\nSPAWN Mark TO f\nIF f.token.power > Board[1, 1].row { WIN }\nx = pto }";
    let messages: Vec<_> = diagnostics(text).into_iter().map(|it| it.message).collect();
    insta::assert_debug_snapshot!(messages);
}

#[test]
fn habits_of_rule_books() {
    let drawn = one_each(
        acting,
        &[
            "pot = abs(pot)",
            "pot = RANDOM(1, 6)",
            "pot = distance(f, Home)",
            "opponent.score += 1",
            "IF me == p1 WIN",
            "IF stock == EMPTY WIN",
            "SPAWN Pawn TO b3",
            "IF card.suit == Beast WIN",
            "f = f[East]",
            "score += 1",
            "IF me.hand.count == 0 WIN",
            "IF card.kind == 1 WIN",
            "IF card == King WIN",
            "card = stock[1]",
            "FOR EACH c IN me.hand { }",
            "SELECT FIELD AS to WHERE to.token == null",
            "SELECT CARD AS c IN me.hand WHERE c.suit == Clubs",
            "SELECT FIELD AS to IN Board",
            "pot = COUNT(Pawn WHERE owner == me)",
            "IF f.left == Home WIN",
            "IF f.x == 1 WIN",
            "MOVE TOKEN pawn TO pawn.field + 3",
            "pawn.field += 3",
            "SAY \"Score: \" + me.score",
            "PLAY card",
        ],
    );
    insta::assert_snapshot!(drawn);
    assert_eq!(diagnostics(&acting("SELECT FIELD AS f WHERE this != f")), []);
}
