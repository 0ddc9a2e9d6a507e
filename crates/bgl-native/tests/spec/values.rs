//! Values, missing, faults and built-in names.

use ruleplay_core::{Game, Inspect, Status};

use crate::both_engines::{Both, after, faults, game, holds, refused, warnings};

const WORLD: &str = "2 { PUBLIC DECK hand } z = 0 GRID G 2 BY 2 TRACK T 3 TOKEN A LIMIT 3 { v = 1 } CARD C { v = EACH 1 TO 3 } PUBLIC DECK d { C }";

/// Makes `unset` missing, though the checker sees it hold every kind.
const UNSET: &str =
    "IF z == 1 { unset = 1 unset = me unset = T[1] unset = d unset = d.top unset = T[1].token }";

/// As [`UNSET`], for a name that holds a direction.
const WRONG: &str = "IF z == 1 { wrong = 1 wrong = me wrong = T[1] wrong = d wrong = d.top wrong = T[1].token } wrong = north";

#[test]
fn a_condition_is_a_value_but_a_number_is_no_condition() {
    let head = "2 x = 1 DEFINE big = x > 5 DEFINE twice(n) = n * 2";
    let facts = [
        "a",
        "!b",
        "a == 1",
        "b == false",
        "twice(NOT big) == 2",
        "big == big",
        "!me.flag",
        "NOT me.flag",
        "me.next.flag",
    ];
    holds(head, "a = x == 1  b = big  me.next.flag = ANY(PLAYER)", &facts);
    refused(head, "y = 0  y = big  IF y WIN", "condition");
    refused("2 GRID G 2 BY 2 WHERE this.row", "WIN", "condition");
    for rules in [
        "IF x WIN",
        "WHILE twice(1) WIN",
        "IF NOT x WIN",
        "IF big AND 1 WIN",
        "IF COUNT(PLAYER) WIN",
    ] {
        refused(head, rules, "condition");
    }
}

#[test]
fn division_rounds_towards_zero() {
    holds(
        "2",
        "a = 7 b = 2",
        &[
            "a / b == 3",
            "-a / b == -3",
            "a / -b == -3",
            "-a / 2 == -3",
            "-a % b == -1",
            "a % -b == 1",
            "-a % 4 == -3",
        ],
    );
}

#[test]
fn and_binds_tighter_than_or_and_both_stop_early() {
    holds(
        "2 z = 0",
        "",
        &[
            "z == 0 OR z == 1 AND z == 2",
            "!(z == 0 OR z == 1) AND z == 2",
            "z == 0 OR 1 / z == 1",
            "!z == 1 AND 1 / z == 1",
        ],
    );
}

#[test]
fn an_update_brackets_its_value() {
    holds("2 a = 10 b = 10", "a -= 3 - 1  b += 2 * 3", &["a == 8", "b == 16"]);
}

#[test]
fn what_gives_missing() {
    let actions =
        format!("{UNSET} SPAWN A AS dead TO T[1] DESTROY dead  nothing = T[4]  n = T[1]  n = 5");
    let missing = [
        "unset",
        "nothing.number",
        "n.number",
        "dead.v",
        "dead.field",
        "dead.owner",
        "unset + 1",
        "0 * unset",
        "-unset",
        "T[unset]",
        "G[1, unset]",
        "unset[north]",
        "unset / 0",
        "T[1].row",
    ];
    let conditions = missing.map(|value| format!("!{value} == null OR {value} != null"));
    holds(WORLD, &actions, &conditions.each_ref().map(String::as_str));
}

#[test]
fn a_comparison_with_missing_is_false() {
    holds(
        WORLD,
        UNSET,
        &[
            "!unset == 1",
            "!unset != 1",
            "!1 < unset",
            "!unset <= 1",
            "!unset > 1",
            "!unset >= 1",
            "!unset == unset",
            "!unset !== 1",
        ],
    );
}

#[test]
fn only_a_not_directly_before_a_comparison_is_part_of_it() {
    let head = format!("{WORLD} DEFINE one(n) = n == 1");
    holds(
        &head,
        UNSET,
        &[
            "!NOT unset == 1",
            "NOT (unset == 1)",
            "NOT NOT unset == 1",
            "!NOT NOT NOT unset == 1",
            "NOT one(unset)",
            "NOT z == 1",
            "!NOT z < 1",
        ],
    );
}

/// Each place that needs a value of a certain kind, with `#` for the value.
const USES: [&str; 22] = [
    "DESTROY #",
    "SHUFFLE #",
    "MOVE TOKEN # TO T[1]",
    "SPAWN A TO #",
    "SPAWN A AS t TO T[1] MOVE TOKEN t TO #",
    "SPAWN A AS t TO T[1] t.field = #",
    "SPAWN A AS t TO T[1] t.owner = #",
    "MOVE CARD # TO d",
    "MOVE CARD d.top TO #",
    "DEAL # FROM d TO d",
    "DEAL 1 FROM # TO d",
    "DEAL 1 FROM d TO #",
    "RESOLVE #",
    "REPEAT # { }",
    "FOR # { }",
    "NEXT TURN #",
    "currentPlayer = #",
    "ROLL 1 TO # AS x",
    "#.mark = 1",
    "x = SUM(# FOR EACH PLAYER)",
    "x = MAX(# FOR EACH PLAYER)",
    "HIGHEST # WINS",
];

#[test]
fn storing_summing_or_acting_on_missing_is_a_fault() {
    faults(
        WORLD,
        UNSET,
        "missing_value",
        &USES.map(|action| action.replace('#', "unset")).each_ref().map(String::as_str),
    );
    faults(
        WORLD,
        UNSET,
        "missing_value",
        &["x = unset", "me.x = unset", "unset += 1", "z += unset", "x = MIN(1 FOR EACH TOKEN)"],
    );
}

#[test]
fn acting_on_the_wrong_kind_is_a_fault() {
    faults(
        WORLD,
        WRONG,
        "wrong_kind",
        &USES.map(|action| action.replace('#', "wrong")).each_ref().map(String::as_str),
    );
    faults(
        WORLD,
        "",
        "wrong_kind",
        &["DESTROY T[1].token", "SPAWN A TO T[4]", "T[4].mark = 1", "FOR T[1].owner { }"],
    );
}

#[test]
fn ordering_or_computing_with_a_non_number_is_a_fault() {
    faults(
        WORLD,
        WRONG,
        "wrong_kind",
        &[
            "IF wrong < 1 { }",
            "IF 1 >= wrong { }",
            "x = wrong + 1",
            "x = -wrong",
            "x = 1 x = null IF x * 2 == 0 { }",
        ],
    );
}

#[test]
fn division_by_zero_is_a_fault() {
    faults(
        WORLD,
        "",
        "division_by_zero",
        &["x = 1 / z", "x = 1 % z", "IF ANY(FIELD WHERE 1 / z == 1) { }"],
    );
}

#[test]
fn a_million_steps_with_no_decision_are_a_fault() {
    faults(
        "2 z = 0",
        "",
        "endless_loop",
        &[
            "WHILE z == 0 { }",
            "REPEAT 1000001 { }",
            "REPEAT 2000 { REPEAT 2000 { z = 0 } }",
            "ROLL 1000001 1-6 AS x",
        ],
    );
    for rules in ["", "END TURN", "SELECT NUMBER AS n IN 1 TO 0 WHEN NONE { END TURN }"] {
        let table = Both::new("2", rules);
        assert_eq!((table.status(), table.ask(Game::site).reason), (Status::Fault, "endless_loop"));
    }
}

#[test]
fn a_loop_that_repeats_itself_stops_where_one_that_does_not_would() {
    for length in [2, 3, 7, 11, 1000] {
        let stop = |laps: &str| {
            let actions = format!(
                "WHILE z >= 0 {{\nz = z + 1 % {length}  laps += {laps}\nREPEAT z % 3 {{ }} }}"
            );
            let table = after("2 z = 0 laps = 0", &actions);
            assert_eq!(table.status(), Status::Fault);
            (table.line(), table.ask(Inspect::position)["variables"]["z"].clone())
        };
        assert_eq!(stop("0"), stop("1"));
    }
}

#[test]
fn a_decision_starts_the_count_of_steps_afresh() {
    let mut table = Both::new("2 z = 0", "REPEAT 400000 { z += 1 } CHOOSE { \"go\" { } }");
    assert_eq!(table.play("go go go").legal(), "go");
}

#[test]
fn an_expression_is_stopped_only_when_it_really_runs_away() {
    let nest = |test: &str| {
        (0..4).fold("this.row > 1".to_owned(), |inner, _| {
            format!("COUNT(FIELD WHERE {test} AND {inner}) > 0")
        })
    };
    holds(
        "2 GRID G 50 BY 50 { on = 0 }",
        "G[1, 2].on = 1  G[7, 9].on = 1",
        &[&nest("this.on == 1")],
    );
    faults(
        "2 GRID G 50 BY 50 { on = 0 }",
        "G[1, 1].on = 1",
        "endless_loop",
        &[&format!("IF {} {{ WIN }}", nest("this.on == 0"))],
    );
    let slow = format!("x = LINE(G[1, 1] WHILE {})", nest("this.row > 0"));
    refused("2 GRID G 50 BY 50", &slow, "steps");
}

#[test]
fn locals_come_before_variables_and_are_read_only() {
    let head = "2 n = 1 DEFINE same(n) = n DEFINE own(me) = me";
    holds(
        head,
        "FOR EACH NUMBER AS n IN 5 TO 5 { inside = n }",
        &["same(3) == 3", "own(4) == 4", "inside == 5", "n == 1"],
    );
    refused("2 ACTION a(n) { n = 2 }", "DO a(1)", "`n`");
    refused("2", "FOR EACH PLAYER AS p { p = me }", "`p`");
}

#[test]
fn an_undeclared_name_is_a_global_working_variable() {
    holds(
        "2 ACTION set { shared = 4  me.mark = 5 } DEFINE get = shared",
        "DO set",
        &["get == 4", "me.mark == 5", "!me.next.mark == me.next.mark"],
    );
}

#[test]
fn the_order_of_declarations_does_not_matter() {
    let head = "2 { a = b } PUBLIC DECK d { C } b = f.x DEFINE p = q + 1 TRACK T n FIELD f { g x = n } FIELD g DEFINE q = b CARD C OPTION n = 3";
    holds(head, "", &["me.a == 3", "p == 4", "COUNT(T) == 3", "d.cardCount == 1"]);
}

#[test]
fn an_unknown_name_is_an_error_and_an_unknown_attribute_a_warning() {
    refused("2", "x = nowhere", "`nowhere`");
    let found = warnings(&game("2", "SELECT PLAYER AS p IF p.nowhere == 1 WIN"));
    assert!(matches!(&found[..], [warning] if warning.contains("nowhere")), "{found:?}");
}

#[test]
fn values_of_different_kinds_are_unequal() {
    let values = ["0", "1", "null", "north", "me", "G[1, 1]", "T[1]", "T[1].token", "d", "d.top"];
    let mut actions = "SPAWN A TO T[1] equal = 0".to_owned();
    for left in values {
        actions += &format!(" x = {left}");
        for right in values {
            actions += &format!(" IF x === {right} equal += 1  IF x != {right} equal += 100");
        }
    }
    holds(WORLD, &actions, &["equal == 9010"]);
}

#[test]
fn a_destroyed_token_can_be_stored_and_compared_but_not_used() {
    let before = "SPAWN A AS dead TO T[1] me.kept = dead DESTROY dead SPAWN A AS live TO T[1]";
    holds(
        WORLD,
        &format!("{before} copy = dead"),
        &[
            "copy == dead",
            "me.kept == dead",
            "dead != null",
            "dead != live",
            "me.kept != T[1].token",
        ],
    );
    faults(
        WORLD,
        before,
        "destroyed_token",
        &[
            "DESTROY dead",
            "MOVE TOKEN me.kept TO T[2]",
            "dead.v = 1",
            "dead.owner = me",
            "dead.field = T[2]",
        ],
    );
}

#[test]
fn a_token_may_have_no_owner() {
    holds(
        WORLD,
        "SPAWN A AS t TO T[1] t.owner = null",
        &[
            "t.owner == null",
            "T[1].owner == null",
            "T[1].token == t",
            "COUNT(FIELD WHERE this.owner == me) == 0",
        ],
    );
}

#[test]
fn initial_values_in_a_circle_are_an_error() {
    for head in ["2 a = a", "2 a = b b = a", "2 FIELD f { x = g.x } FIELD g { x = f.x }"] {
        refused(head, "WIN", "itself");
    }
    holds("2 FIELD f { x = g } FIELD g { x = f }", "", &["f.x.x == f"]);
}

#[test]
fn names_of_the_game_and_of_players() {
    holds(
        "4",
        "FOR me.next { LOSE }",
        &[
            "me == currentPlayer",
            "playerCount == 4",
            "me.number == 1",
            "me.next.number == 3",
            "me.previous.number == 4",
            "me.previous.next == me",
            "me.next.previous == me",
        ],
    );
    holds("1", "", &["me.next == me", "me.previous == me"]);
}

#[test]
fn names_of_fields_and_tokens() {
    holds(
        WORLD,
        "SPAWN A AS t TO T[1] FOR me.next { SPAWN A AS u TO T[1] }",
        &[
            "T[1].token == u",
            "T[1].owner == me.next",
            "T[1].tokenCount == 2",
            "t.field == T[1]",
            "t.owner == me",
            "T[2].token == null",
            "T[2].owner == null",
            "T[2].tokenCount == 0",
            "T[2].number == 2",
            "T[2].next == T[3]",
            "T[2].previous == T[1]",
        ],
    );
    holds(
        "2 GRID G 3 BY 3",
        "f = G[2, 2]",
        &[
            "G[3, 1].column == 3",
            "G[3, 1].row == 1",
            "f.north == G[2, 3]",
            "f.northeast == G[3, 3]",
            "f.east == G[3, 2]",
            "f.southeast == G[3, 1]",
            "f.south == G[2, 1]",
            "f.southwest == G[1, 1]",
            "f.west == G[1, 2]",
            "f.northwest == G[1, 3]",
        ],
    );
}

#[test]
fn names_of_cards_and_decks() {
    holds(
        WORLD,
        "c = d.top MOVE CARD c TO me.hand",
        &[
            "c.v == 3",
            "c.deck == me.hand",
            "d.top.v == 2",
            "d.cardCount == 2",
            "d.owner == null",
            "me.hand.owner == me",
            "me.next.hand.top == null",
        ],
    );
}

#[test]
fn distances_are_set_by_choosing_a_token() {
    let head = "2 GRID G 3 BY 3 WHERE this.column != 2 OR this.row == 3 FIELD island TOKEN A";
    let rules = "SPAWN A TO G[1, 1] SPAWN A TO G[1, 2]
        IF G[1, 1].distanceFromSelectedToken < 99 { LOSE }
        SELECT TOKEN AS t  MOVE TOKEN t TO G[3, 1]
        FOR EACH FIELD AS f { SELECT NUMBER AS n IN f.distanceFromSelectedToken TO f.distanceFromSelectedToken }";
    assert_eq!(after(head, rules).play("@a1 0 6 1 5 2 3 4 -1").legal(), "done");
}

#[test]
fn distances_are_missing_on_a_board_too_large_to_measure() {
    let head = "2 GRID G 65 BY 65 TOKEN A { distanceFromSelectedToken = 0 }";
    let rules =
        "SPAWN A TO G[1, 1] SELECT TOKEN AS t IF t.field.distanceFromSelectedToken >= 0 { LOSE }";
    assert_eq!(after(head, rules).play("@a1").legal(), "done");
}

#[test]
fn missing_may_be_passed_to_an_action() {
    let head = format!("{WORLD} ACTION note(x) {{ IF NOT (x == x) z = 7 }}");
    holds(&head, &format!("{UNSET} DO note(unset)"), &["z == 7"]);
}

#[test]
fn what_is_no_card_is_not_playable() {
    holds(WORLD, UNSET, &["!PLAYABLE(me.hand.top)", "!PLAYABLE(unset)"]);
}

#[test]
fn a_field_shows_the_latest_arrival_that_is_still_there() {
    holds(
        WORLD,
        "SPAWN A AS t TO T[1] FOR me.next { SPAWN A AS u TO T[1] } MOVE TOKEN u TO T[2]",
        &["T[1].token == t", "T[1].owner == me", "T[2].owner == me.next"],
    );
}

#[test]
fn is_tests_for_a_kind_of_token_or_card_or_for_a_board() {
    let head = "2 TRACK Path 2  FIELD Home  TOKEN King  TOKEN Pawn  CARD Imp  CARD Elf  PUBLIC DECK pile { Elf Imp }  NAMES Suit { Clubs }";
    let actions =
        "SPAWN King AS k TO Home  SPAWN Pawn TO Home  SPAWN King AS gone TO Path[1]  DESTROY gone";
    let tests = [
        "k IS King",
        "!k IS Pawn",
        "Home.token IS Pawn",
        "NOT Home.token IS King",
        "!gone IS King",
        "!Path[2].token IS King",
        "pile.top IS Imp",
        "!pile.top IS Elf",
        "!k IS Imp",
        "!pile.top IS King",
        "!me.hand IS Imp",
        "Path[1] IS Path",
        "!Home IS Path",
        "COUNT(TOKEN WHERE this IS King OR this IS Pawn) == 2",
    ];
    holds(head, actions, &tests);
    holds("2 IS = 1", "IF IS == 1 IS = 2", &["IS == 2"]);
    refused(head, "IF pile.top IS Suit { WIN }", "`IS` tests for a kind");
    refused(head, "IF pile.top IS Imps { WIN }", "no kind of thing");
}
