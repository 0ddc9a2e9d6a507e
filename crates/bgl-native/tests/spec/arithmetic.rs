//! The order of operators, and numbers that pass their range.

use ruleplay_bgl::Settings;
use ruleplay_bgl_optimise::slow_conditions;
use ruleplay_core::{Game, Inspect, Status};

use crate::both_engines::{Both, after, checked, faults, game, holds, refused, warnings};

const EXTREMES: &str = "most = 2147483647 least = -2147483648 one = 1 minus = -1";
/// Leaves the compiler unable to tell what the variables hold.
const STIR: &str = "most += 0 * one  least -= 0  one += 1  one -= 1  minus -= 1  minus += 1";

#[test]
fn products_come_before_sums() {
    let conditions = [
        "a + b * c == 14",
        "(a + b) * c == 20",
        "a * b + c == 10",
        "c - b - a == -1",
        "c - c / a == 2",
        "a + c % b == 3",
        "c / a * b == 6",
        "c * b % 5 == 2",
        "a * b - c / a + b % a == 5",
        "-a + b == 1",
        "a - -b * c == 14",
        "- -a == 2",
    ];
    holds("2", "a = 2 b = 3 c = 4", &conditions);
    holds("2", "a = 20 a -= 2 + 3 * 4", &["a == 6"]);
    assert_eq!(warnings(&game("2 a = 1", "a = a + a * a  SELECT PLAYER AS p WIN")), [""; 0]);
}

#[test]
fn min_max_and_abs() {
    let conditions = [
        "MIN(one, minus) == -1 AND MIN(least, most) == least AND MIN(3, 2) == 2",
        "MAX(one, minus) == 1 AND MAX(least, most) == most AND MAX(one, one) == 1",
        "ABS(minus) == 1 AND ABS(least + 1) == most AND ABS(one - 1) == 0 AND ABS(-4) == 4",
        "MAX(MIN(this.number, 1) FOR EACH PLAYER) == 1",
        "!MIN(unset, 0) <= 0 OR MAX(0, unset) >= 0 OR ABS(unset) >= 0",
        "COUNT(Near) == 5 AND Near[1, 1] == null",
    ];
    let head =
        format!("2 {EXTREMES} GRID Near 3 BY 3 WHERE ABS(this.row - 2) + ABS(this.column - 2) < 2");
    for stir in ["", STIR] {
        holds(&head, &format!("{stir} IF one == 9 {{ unset = most }}"), &conditions);
        faults(&head, stir, "overflow", &["x = ABS(least)"]);
    }
    faults("2 a = 1", "IF a == 1 { a = me }", "wrong_kind", &["x = MIN(a, 1)", "x = ABS(a)"]);
    holds("2 MIN = 7 DEFINE ABS(n) = n", "", &["ABS(-1) == -1", "MIN(MIN, 9) == 7"]);
    refused("2", "x = MIN(1, 2, 3)", "`MIN` takes two numbers, but is given 3");
    refused("2", "x = ABS(me)", "arithmetic needs numbers");
}

#[test]
fn long_chains_are_worked_out_or_refused() {
    let chain =
        |terms: usize, factors: usize| vec![vec!["a"; factors].join(" * "); terms].join(" + ");
    holds("2", "a = 1", &[&format!("{} == 400", chain(400, 3))]);
    for (terms, factors) in [(600, 600), (100_000, 1), (1, 100_000), (2_000, 2)] {
        let compiled = checked(
            &game("2 a = 1", &format!("a = {}", chain(terms, factors))),
            &Settings::default(),
        );
        assert!(compiled.rules.is_none() && compiled.diagnostics[0].is_error());
    }
}

#[test]
fn the_ends_of_the_range_can_be_reached() {
    let conditions = [
        "most - 1 + 1 == most",
        "least + one - one == least",
        "most + least == -1",
        "-most - 1 == least",
        "minus - most == least",
        "most * minus == least + 1",
        "least * one == least",
        "least / one == least",
        "most / minus == -most",
        "least % minus == 0",
        "least % -1 == 0",
        "minus - -2147483648 == most",
        "!unset - least == 0",
        "!least / unset == 0",
    ];
    for stir in ["", STIR] {
        holds(
            &format!("2 {EXTREMES}"),
            &format!("{stir} IF one == 9 {{ unset = most }}"),
            &conditions,
        );
    }
}

#[test]
fn passing_them_is_a_fault() {
    let actions = [
        "x = most + 1",
        "x = 1 + most",
        "x = most + one",
        "x = least + -1",
        "x = least - 1",
        "x = most - minus",
        "x = 0 * one - -2147483648",
        "x = most * 2",
        "x = 65536 * 65536",
        "x = least * minus",
        "x = -least",
        "x = least / minus",
        "x = least / -1",
        "x = most + one - one",
        "most += one",
        "least -= 1",
        "me.gold += most",
        "x = SUM(most FOR EACH PLAYER)",
        "x = SUM(least FOR EACH NUMBER IN 1 TO 100)",
        "x = SUM(most FOR EACH FIELD WHERE this.number < 3)",
        "ROLL 2 2000000000-2000000001 AS x",
        "x = T[most + 1]",
        "REPEAT most * most { }",
        "HIGHEST this.gold + most WINS",
        // None of these needs the result.
        "IF (most + 1) * 0 == 0 { }",
        "IF most + 1 == null { }",
        "IF most + 1 > 0 AND 1 == 2 { }",
        "IF first(1, most + 1) == 1 { }",
        "IF COUNT(FIELD WHERE this.number + most > 0 AND 1 == 2) > 0 { }",
    ];
    for stir in ["", STIR] {
        let head = format!("2 {{ gold = 1 }} {EXTREMES} TRACK T 5 DEFINE first(a, b) = a");
        faults(&head, stir, "overflow", &actions);
    }
}

#[test]
fn only_the_whole_of_a_sum_must_fit() {
    let head = format!("2 {EXTREMES} TRACK T 3 {{ v = 0 }}");
    let actions = "T[1].v = most  T[2].v = most  T[3].v = -most";
    holds(
        &head,
        actions,
        &["SUM(this.v FOR EACH T) == most", "SUM(T[this].v FOR EACH NUMBER IN 1 TO 3) == most"],
    );
}

#[test]
fn the_message_names_the_place_and_the_range() {
    let range = "is out of range, as numbers go from -2,147,483,648 to 2,147,483,647";
    for (action, subject) in [
        ("x = 1 + most * 2", "`most * 2`"),
        ("x = -least", "`-least`"),
        ("most += 1", "`most += 1`"),
        ("x = SUM(most FOR EACH PLAYER)", "this total"),
    ] {
        let why = after(&format!("2 {EXTREMES}"), action).ask(Inspect::explain).unwrap();
        assert_eq!(why.message, format!("overflow: {subject} {range}"));
    }
}

#[test]
fn an_overflow_that_is_certain_is_found_before_play() {
    let found = warnings(&game("2 x = 0", "SELECT PLAYER AS p  x = 65536 * 65536  END TURN"));
    assert!(found.iter().any(|it| it.starts_with("this overflows")), "{found:?}");
    refused(
        "2 GRID G 3 BY 3 WHERE this.row * 2000000000 > 0",
        "WIN",
        "overflows at column 1, row 2",
    );
}

#[test]
fn the_richest_player_does_not_lose() {
    let text = "GAME A PLAYERS 2 { gold = 1  turns = 0 }
        RULES {
          CHOOSE { \"Double\" { me.gold = me.gold * 10 } \"Wait\" { } }
          me.turns += 1
          IF me.turns == 20 AND me.number == 2 { HIGHEST this.gold WINS }
          END TURN
        }";
    let mut table = Both::of(text, &Settings::default());
    table.play(&"double wait ".repeat(9)).play(&"wait ".repeat(22));
    assert_eq!(table.results(), "win loss");
    table.restart(0).play(&"double wait ".repeat(9)).play("double");
    let end = (table.status(), table.ask(Game::site).reason, table.line());
    assert_eq!(end, (Status::Fault, "overflow", 3));
}

const COUNTERS: &str = "2 { level = 0 } GRID G 5 BY 5 { height = 0 } TOKEN A { hp = 0 }
    CARD C { cost = EACH 1 TO 5 } PUBLIC DECK d { C } zero = 0";

fn with_counters(action: &str) -> String {
    format!("G[1, 1].height += 1  me.level += 1  SPAWN A AS a TO G[2, 2]  a.hp += 1  {action}")
}

#[test]
fn arithmetic_on_counters_does_not_keep_a_condition_from_being_lifted() {
    // With the number of tests in it that compute with what a member holds, and so never lift.
    for (range, slow) in [
        ("CARD IN d WHERE this.cost <= me.level + 1", 0),
        ("CARD IN d WHERE this.cost <= me.level * me.next.level", 0),
        ("CARD IN d WHERE this.cost <= SUM(p.level FOR EACH PLAYER AS p)", 0),
        ("CARD IN d WHERE this.cost <= SUM(f.height FOR EACH FIELD AS f)", 0),
        ("FIELD WHERE this.height == me.level + 1 AND this.token == null", 0),
        ("FIELD WHERE ANY(FIELD IN AROUND(this) WHERE this.height > me.level - 1)", 0),
        ("FIELD IN GROUP(a.field WHILE this.height < me.level + 2)", 0),
        ("FIELD WHERE this.height + me.level > 3 AND this.token == null", 1),
        ("A WHERE this.hp * 2 > me.level AND this.owner == me", 1),
    ] {
        let rules =
            with_counters(&format!("CHOOSE {{ \"go\" {{ }} }} n = COUNT({range}) END TURN"));
        let rules = checked(&game(COUNTERS, &rules), &Settings::default()).rules.unwrap();
        assert_eq!(slow_conditions(&rules).len(), slow, "{range}");
    }
}

#[test]
fn a_lifted_condition_faults_exactly_where_a_member_would() {
    let large = "me.level = 2147483647";
    let tall = "G[2, 2].height = 2147483647";
    for (before, range, expected) in [
        (large, "FIELD WHERE this.height < me.level + 1", Err("overflow")),
        (large, "FIELD WHERE this.height < me.level - 1", Ok(25)),
        (large, "FIELD WHERE this.height > 1 AND this.row < me.level + 1", Ok(0)),
        (large, "FIELD WHERE this.height > 0 AND this.row < me.level + 1", Err("overflow")),
        (large, "FIELD WHERE this.row > 0 OR G[(me.level + 9) % 5 + 1, 1].height > 0", Ok(25)),
        (
            large,
            "CARD IN d WHERE this.cost < SUM(p.level + 1 FOR EACH PLAYER AS p)",
            Err("overflow"),
        ),
        (large, "FIELD WHERE 1 / zero > 0 AND me.level + 1 > 0", Err("division_by_zero")),
        (large, "FIELD WHERE me.level + 1 > 0 AND 1 / zero > 0", Err("overflow")),
        (tall, "FIELD WHERE this.height + me.level > 3 AND this.token == null", Err("overflow")),
        (tall, "FIELD WHERE this.token == null AND this.height + me.level > 1", Ok(1)),
        (tall, "FIELD WHERE this.height - me.level > 3 AND this.token != null", Ok(1)),
        ("a.hp = 1500000000", "A WHERE this.hp * 2 > 0 AND this.owner != me", Err("overflow")),
    ] {
        for action in
            [format!("n = COUNT({range})"), format!("n = 0 FOR EACH {} {{ n += 1 }}", named(range))]
        {
            let actions = with_counters(&format!("{before} {action} SELECT NUMBER AS m IN n TO n"));
            let table = after(COUNTERS, &actions);
            let found = match table.status() {
                Status::Fault => Err(table.ask(Game::site).reason),
                _ => Ok(table.legal().parse().unwrap()),
            };
            assert_eq!(found, expected, "{action}");
        }
        let table = after(
            COUNTERS,
            &with_counters(&format!("{before} SELECT {} WHEN NONE {{ }}", named(range))),
        );
        assert_eq!(table.status() == Status::Fault, expected.is_err(), "{range}");
        table.ask(Inspect::explain);
    }
}

fn named(range: &str) -> String {
    range.replacen(' ', " AS x ", 1)
}
