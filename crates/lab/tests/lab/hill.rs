use ruleplay_lab::Unwatched;
use ruleplay_lab::contest::{Fate, Hill, Member};
use ruleplay_search::seats::Bot;

use crate::contest::play;
use crate::war::{contest, deck, walker_text};

/// Written by version 0.1. Every later release must open it: add fixtures, and never change this.
const VERSION_1: &str = include_str!("../fixtures/hill-1.json");

fn challenge(hill: &mut Hill, costs: &[usize]) -> Vec<Fate> {
    let member = |&cost: &usize| Member { name: cost.to_string(), age: 0, text: walker_text(cost) };
    let challengers: Vec<_> = costs.iter().map(member).collect();
    let decks: Vec<_> =
        hill.members.iter().chain(&challengers).map(|each| deck(&each.text)).collect();
    let meetings = play(&decks, &contest(2, Bot::Random, 1), &mut Unwatched);
    hill.challenge(challengers, &meetings).0.into_iter().map(|each| each.fate).collect()
}

fn empty_hill() -> Hill {
    Hill { size: 3, members: Vec::new(), ..Hill::from_json(VERSION_1).unwrap() }
}

fn ages(hill: &Hill) -> Vec<(&str, u64)> {
    hill.members.iter().map(|member| (member.name.as_str(), member.age)).collect()
}

#[test]
fn a_better_challenger_pushes_the_last_off_and_the_survivors_age() {
    let mut hill = empty_hill();
    challenge(&mut hill, &[8, 4, 16]);
    assert_eq!(ages(&hill), [("4", 1), ("8", 2), ("16", 0)]);
    let pushed_off = Some(hill.members[2].clone());
    assert_eq!(challenge(&mut hill, &[6]), [Fate::Joined { rank: 2, pushed_off }]);
    assert_eq!(ages(&hill), [("4", 2), ("6", 0), ("8", 3)]);
}

#[test]
fn a_challenger_that_is_worse_or_only_equal_changes_nothing() {
    let mut hill = empty_hill();
    challenge(&mut hill, &[4, 6, 8]);
    let before = hill.clone();
    assert_eq!(challenge(&mut hill, &[30, 8]), [Fate::Failed, Fate::Failed]);
    assert_eq!(hill, before);
}

#[test]
fn challengers_together_fare_as_they_do_one_by_one() {
    let costs = [9, 20, 5, 5, 30, 3, 7, 2];
    let (mut together, mut singly) = (empty_hill(), empty_hill());
    let fates: Vec<_> = costs.iter().flat_map(|&cost| challenge(&mut singly, &[cost])).collect();
    assert_eq!((challenge(&mut together, &costs), &together), (fates, &singly));
}

#[test]
fn a_name_that_is_taken_gets_a_number() {
    let mut hill = empty_hill();
    challenge(&mut hill, &[5, 5, 5]);
    assert_eq!(ages(&hill), [("5", 2), ("5 (2)", 1), ("5 (3)", 0)]);
}

#[test]
fn a_version_1_file_opens() {
    let hill = Hill::from_json(VERSION_1).unwrap();
    assert_eq!((hill.engine.as_str(), hill.size, hill.games), ("format-war", 4, 200));
    assert_eq!((hill.seed, hill.seats.join(",")), (u64::MAX, "search:2,greedy".to_owned()));
    assert_eq!(hill.options["swap"], "false");
    assert_eq!(ages(&hill), [("Walker", 3), ("Two Step", 0)]);
    assert_eq!(deck(&hill.members[1].text).rule_count(), 2);
    assert_eq!(Hill::from_json(&hill.to_json()).unwrap(), hill);
    assert!(hill.to_json().starts_with("{\n  \"format\": \"ruleplay-hill\",\n  \"version\": 1,"));
}

#[test]
fn any_other_file_is_refused_with_the_cause() {
    let cases = [
        ("\"version\": 1", "\"version\": 2", "version 2, and this release reads up to version 1"),
        ("\"version\": 1", "\"version\": \"1\"", "`version` must be a whole number"),
        ("ruleplay-hill", "ruleplay-record", "it is not a hill"),
        ("\"size\": 4", "\"size\": 1", "more members than its `size`"),
        ("\"size\": 4", "\"size\": 0", "`size` must be from 1 to 200"),
        ("\"games\": 200", "\"games\": 3", "`games` must be an even number"),
        ("\"games\": 200", "\"games\": 200000000000000", "from 2 to 100000000"),
        ("\"age\": 3,", "", "missing field `age` at line"),
        ("18446744073709551615", "x", "`seed` must be a whole number"),
        ("]\n}", "", "it is not valid JSON"),
    ];
    for (old, new, cause) in cases {
        let error = Hill::from_json(&VERSION_1.replace(old, new)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
