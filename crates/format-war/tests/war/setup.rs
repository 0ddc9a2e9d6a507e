use std::collections::{BTreeMap, BTreeSet};

use ruleplay_core::{Game, Inspect, Status};
use ruleplay_format_war::Duel;
use serde_json::{Value, json};

use crate::support::{deck, duel, settings, start};

const PLUSES: &str = "edition: standard\n1: +\n2: ++\n3: +++\n4: ++++\n5: +++++";
const MINUSES: &str = "edition: standard\n11: -\n12: --\n13: ---\n14: ----";
const LOW: &str = "edition: beginner\nbuffer: 1 5 0 3 0 2 7 32\n\
    0-31: +\n32-63: +\n64-95: +\n96-127: +\n128-159: +\n160-191: +";
const HIGH: &str = "edition: beginner\nbuffer: 40 0 0 0 0 0 0 1\nwild: 7 6 5 4\n\
    32-63: -\n64-95: -\n96-127: -\n128-159: -\n160-191: -\n224-255: -";

fn openings(duel: &Duel, count: u64) -> impl Iterator<Item = Value> {
    (0..count).map(|seed| duel.position(&start(duel, seed)))
}

fn rules(position: &Value, seat: usize) -> BTreeMap<u8, String> {
    serde_json::from_value(position["players"][seat]["rules"].clone()).unwrap()
}

fn buffer(position: &Value, seat: usize) -> Vec<u8> {
    serde_json::from_value(position["players"][seat]["buffer"].clone()).unwrap()
}

fn table(states: &str, set: &str) -> Value {
    let duel = duel([&format!("edition: standard\n{states}"), MINUSES], set);
    duel.position(&start(&duel, 0))["players"][0]["rules"].clone()
}

#[test]
fn a_state_goes_on_the_nearest_free_value_and_a_tie_goes_up() {
    let crowded = table("8: +\n72: -\n136: >\n200: <\n9: ?", "swap=false");
    assert_eq!(crowded, json!({"8": "+", "9": "-", "7": ">", "10": "<", "11": "?"}));
    let at_the_ends = table("63: +\n127: -\n255: !\n0: >\n64: <\n128: ?", "swap=false");
    assert_eq!(at_the_ends, json!({"63": "+", "62": "-", "61": "!", "0": ">", "1": "<", "2": "?"}));
}

#[test]
fn each_hands_over_a_random_half_rounded_down() {
    let mut gifts = BTreeSet::new();
    for position in openings(&duel([PLUSES, MINUSES], ""), 300) {
        let [first, second] = [0, 1].map(|seat| rules(&position, seat));
        let of_pluses = |table: &BTreeMap<u8, String>| table.range(..10).count();
        assert_eq!(
            [first.len(), of_pluses(&first), second.len(), of_pluses(&second)],
            [5, 3, 4, 2]
        );
        assert!(first.keys().all(|value| !second.contains_key(value)));
        gifts.insert(second.range(..10).map(|(&value, _)| value).collect::<Vec<_>>());
    }
    assert_eq!(gifts.len(), 10, "every two of five");
}

#[test]
fn kept_states_are_placed_before_received_ones() {
    let decks = ["edition: standard\n8: +", "edition: standard\n8: -\n72: >"];
    for position in openings(&duel(decks, ""), 20) {
        let first = rules(&position, 0);
        assert_eq!((first.len(), first[&8].as_str()), (2, "+"));
        assert_eq!(BTreeSet::from([&*first[&9], &*rules(&position, 1)[&8]]), ["-", ">"].into());
    }
}

#[test]
fn a_standard_buffer_is_random_and_has_a_live_byte() {
    let mut values = BTreeSet::new();
    for position in openings(&duel(["edition: standard\n200: +", MINUSES], "swap=false"), 200) {
        assert!(buffer(&position, 0).contains(&8));
        assert!(buffer(&position, 1).iter().any(|byte| (11..=14).contains(byte)));
        let player = &position["players"][0];
        assert_eq!([&player["steps"], &player["caret"], &position["turn"]], [512, 0, 0]);
        values.extend(buffer(&position, 0));
    }
    assert_eq!(values, (0..64).collect());
}

#[test]
fn the_coin_is_fair_and_falls_the_same_when_the_decks_change_seats() {
    let starters = |decks| -> Vec<_> {
        openings(&duel(decks, ""), 1000).map(|position| position["to_move"] == 1).collect()
    };
    let second_starts = starters([PLUSES, MINUSES]);
    assert!((450..550).contains(&second_starts.iter().filter(|&&second| second).count()));
    assert_eq!(second_starts, starters([MINUSES, PLUSES]));
}

#[test]
fn scale_sets_the_bytes_the_values_the_steps_and_the_states() {
    for (scale, values, steps) in [(1, 4, 128), (2, 16, 256), (3, 64, 512), (4, 256, 1024)] {
        let mut highest = 0;
        for position in openings(&duel([PLUSES, MINUSES], &format!("scale={scale}")), 400) {
            assert_eq!(buffer(&position, 1).len(), scale);
            assert_eq!(position["players"][1]["steps"], steps);
            highest = buffer(&position, 1).into_iter().fold(highest, u8::max);
        }
        // A lone byte must be live, so at scale 1 only some values occur.
        assert!(scale == 1 && highest < 4 || usize::from(highest) == values - 1);
    }
    assert_eq!(table("5: +\n9: -\n2: >", "scale=1 swap=false"), json!({"1": "+", "2": "-"}));
    assert_eq!(table("200: +", "scale=4 swap=false"), json!({"200": "+"}));
}

#[test]
fn beginner_exchanges_three_of_the_ranges_that_both_use() {
    let mut choices = BTreeSet::new();
    for position in openings(&duel([LOW, HIGH], ""), 300) {
        let foreign = |seat, code| -> Vec<u8> {
            let rules = rules(&position, seat).into_iter();
            rules.filter(|rule| rule.1 == code).map(|rule| rule.0).collect()
        };
        assert_eq!(foreign(0, "-"), foreign(1, "+"));
        assert!(foreign(0, "-").len() == 3 && !foreign(0, "-").contains(&0));
        choices.insert(foreign(0, "-"));
    }
    assert_eq!(choices.len(), 10, "every three of five");
    for position in openings(&duel([LOW, HIGH], "swap=false"), 10) {
        assert!(rules(&position, 0).values().all(|code| code == "+"));
    }
}

#[test]
fn beginner_starts_with_the_decks_buffers_and_the_movers_sum_as_steps() {
    for position in openings(&duel([LOW, HIGH], ""), 10) {
        assert_eq!(buffer(&position, 0), [1, 5, 0, 3, 0, 2, 7, 32]);
        let steps = [0, 1].map(|seat| position["players"][seat]["steps"].clone());
        assert_eq!(steps, if position["to_move"] == 0 { [50, 0] } else { [0, 41] });
    }
}

#[test]
fn a_wild_opening_redraws_the_named_bytes_or_else_the_four_lowest() {
    let positions: Vec<_> = openings(&duel([LOW, HIGH], "opening=wild"), 600).collect();
    let values = |seat, index: usize| -> BTreeSet<u8> {
        positions.iter().map(|position| buffer(position, seat)[index]).collect()
    };
    let wild = |seat| (0..8).filter(|&index| values(seat, index).len() > 1).collect::<Vec<_>>();
    assert_eq!((wild(0), wild(1)), (vec![0, 2, 4, 5], vec![4, 5, 6, 7]));
    assert!(values(1, 7).len() > 200);
}

#[test]
fn a_buffer_wholly_below_32_loses_as_its_turn_starts() {
    let sunk = LOW.replace("7 32", "7 31");
    let duel = duel([&sunk, &sunk], "");
    let state = start(&duel, 1);
    let (outcome, position) = (duel.outcome(&state).unwrap(), duel.position(&state));
    assert_eq!((duel.status(&state), outcome.reason), (Status::Over, "all_low"));
    assert_eq!(outcome.places[position["to_move"].as_u64().unwrap() as usize], 2);
}

#[test]
fn the_pool_has_64_legal_cards_and_the_first_turn_draws_one() {
    for (set, symbols) in [("", "+-><?!{}"), ("index=true", "+-><?!{}@&")] {
        let (mut lengths, mut used) = (BTreeSet::new(), BTreeSet::new());
        for position in openings(&duel([LOW, HIGH], &format!("draw=true swap=false {set}")), 20) {
            let pool = position["pool"].as_array().unwrap();
            assert_eq!(pool.len(), 64);
            for code in pool.iter().map(|card| card["code"].as_str().unwrap()) {
                deck(&format!("edition: standard\n1: {code}"), &settings(set));
                lengths.insert(code.len());
                used.extend(code.chars());
            }
            let mover = rules(&position, position["to_move"].as_u64().unwrap() as usize);
            let replaced = mover.values().nth(pool[63]["slot"].as_u64().unwrap() as usize % 6);
            assert_eq!(pool[63]["code"], *replaced.unwrap());
        }
        assert_eq!((lengths, used), ((1..=6).collect(), symbols.chars().collect()));
    }
}

#[test]
fn decks_and_settings_must_fit_the_edition() {
    let none = settings("");
    let (standard, beginner) = (deck(PLUSES, &none), deck(LOW, &none));
    let mixed = Duel::between([&standard, &beginner], &none).unwrap_err();
    assert_eq!(mixed.message, "a Standard deck cannot duel a Beginner deck");
    let scaled = Duel::between([&beginner, &beginner], &settings("scale=2")).unwrap_err();
    assert!(scaled.message.contains("Standard only"));
    let warnings = duel([PLUSES, MINUSES], "turn_limit=5").warnings();
    assert_eq!(warnings[0].message, "`turn_limit` has no effect in Standard");
}

/// A record holds only decks, a seed and moves, so these openings are a stored format.
#[test]
fn a_seed_gives_the_same_opening_in_every_release() {
    let opening = |decks, set| {
        let position = openings(&duel(decks, set), 8).last().unwrap();
        let tables = [0, 1]
            .map(|seat| format!("{:?} {:?}", buffer(&position, seat), rules(&position, seat)));
        format!("{} {} {}", position["to_move"], tables.join(" "), position["pool"][0])
            .replace('"', "")
    };
    let standard = "0 [0, 6, 4, 35, 3, 25, 62, 63] {1: +, 2: ++, 3: +++, 12: >++++, 13: ---} \
        [26, 14, 48, 56, 54, 6, 60, 55] {4: ++++, 5: +++++, 11: -, 14: ----} {slot:67,code:+-{>}";
    assert_eq!(opening([PLUSES, MINUSES], "draw=true"), standard);
    let beginner = "0 [29, 5, 17, 3, 78, 159, 7, 32] {0: +, 32: -, 64: +, 96: -, 128: -, 160: +} \
        [40, 0, 0, 0, 228, 0, 62, 196] {32: +, 64: -, 96: +, 128: +, 160: -, 224: -} null";
    assert_eq!(opening([LOW, HIGH], "opening=wild"), beginner);
}
