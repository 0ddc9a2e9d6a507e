//! `tournament`, its hills, and `evolve`.

use std::fs;

use serde_json::{Value, json};

use crate::{Desk, ruleplay};

/// Decks `N.fw` whose one pick costs N steps. The cheaper always wins.
fn walkers() -> Desk {
    [3, 5, 8, 13].into_iter().fold(Desk::new(), |desk, cost| {
        desk.with(
            &format!("{cost}.fw"),
            format!("# Walks.\nedition: standard\n1: {}", ">".repeat(cost)),
        )
    })
}

fn column(report: &Value, key: &str) -> Value {
    report["ranking"].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn a_tournament_prints_the_ranking_and_the_matrix() {
    let desk = walkers();
    let ran = desk.run("tournament 8.fw 3.fw 5.fw --games 20 --seed 1").exits(0);
    let expected = "\
Format War, Standard: 3 decks, 20 games a pair, played by search:2, seed 1
The swap is off, since it hides the better deck; `--set swap=true` turns it on.

#  Deck    Score     95% interval  Won  Drawn  Lost
1  3     100.00%  91.24 to 100.00   40      0     0
2  5      50.00%   35.20 to 64.80   20      0    20
3  8       0.00%    0.00 to  8.76    0      0    40

Each row's score against each column, in percent:
        1    2    3
1  3    -  100  100
2  5    0    -  100
3  8    0    0    -

60 games in ";
    ran.prints(expected);
    let found = desk.run("tournament . --games 3 --json").exits(0);
    let found = found.has(json!({ "games": 24, "games_per_pair": 4, "swap": false })).json();
    assert_eq!(column(&found, "name"), json!(["3", "5", "8", "13"]));
    assert_eq!(found["matrix"][1], json!([0.0, null, 1.0, 1.0]));
}

#[test]
fn results_depend_on_the_seed_and_the_rules_alone() {
    let ranking = |options| {
        let line = format!("tournament beginner --games 6 --seats greedy --json {options}");
        ruleplay(&line).exits(0).json()["ranking"].clone()
    };
    let usual = ranking("--seed 1 --set swap=true");
    assert_eq!(usual, ranking("--seed 1 --set swap=true --threads 1 --engine interpreter"));
    assert_ne!(usual, ranking("--seed 2 --set swap=true"));
    assert_ne!(usual, ranking("--seed 1"));
    ruleplay("tournament ladder leech --games 2 --set swap=true").prints("The swap is on");
    ruleplay("tournament ladder leech --games 2").prints("`--set opening=wild`");
}

#[test]
fn decks_of_one_name_are_told_apart() {
    let deck = |code| format!("name: Twin\nedition: standard\n1: {code}");
    let desk = Desk::new().with("a.fw", deck(">")).with("b.fw", deck(">>"));
    let found = desk.run("tournament a.fw b.fw b.fw --games 2 --json").exits(0).json();
    assert_eq!(column(&found, "name"), json!(["a.fw", "b.fw", "b.fw (2)"]));
}

#[test]
fn a_field_that_cannot_play_is_explained() {
    let desk = walkers().with("bad.fw", "edition: standard\n1: }").with("worse.fw", "1: +");
    desk.run("tournament 3.fw bad.fw worse.fw").exits(1).says("bad.fw:2:4").says("worse.fw:1:1");
    desk.run("tournament 3.fw").exits(1).says("two decks or more");
    desk.run("tournament 3.fw beginner").exits(1).says("`ladder` is a Beginner deck");
    desk.run("tournament standard --games 100,000,000").exits(1).says("up to 100,000,000");
    desk.run("tournament standard --seats random,random,random").exits(1).says("3 seats");
    ruleplay("tournament .").exits(1).says("no `.fw` file");
    for line in
        ["tournament", "tournament standard --dry-run", "tournament standard --size 3", "evolve"]
    {
        desk.run(line).exits(2);
    }
}

#[test]
fn a_hill_keeps_the_best_with_their_ages_and_needs_no_other_file() {
    let desk = walkers();
    desk.run("tournament 8.fw 13.fw --hill h.json --size 2 --games 4").exits(0);
    fs::remove_file(desk.path("8.fw")).unwrap();
    desk.run("tournament 5.fw --hill h.json").exits(0).prints(
        "5 scores 100.00% against the hill, and joins at number 1, pushing off 13, aged 0.",
    );
    let shown = desk.run("tournament --hill h.json --json").exits(0).json();
    assert_eq!([column(&shown, "name"), column(&shown, "age")], [json!(["5", "8"]), json!([0, 2])]);
    assert!(desk.read_text("h.json").contains("# Walks."));
    assert_eq!(fs::read_dir(desk.0.path()).unwrap().count(), 4, "no draft is left");
}

#[test]
fn only_a_challenger_that_joins_for_real_changes_the_file() {
    let desk = walkers().with("copy.fw", "edition: standard\nname: Copy\n1: >>>>>");
    desk.run("tournament 5.fw 8.fw --hill h.json --size 2 --games 4 --dry-run")
        .prints("not written");
    assert!(!desk.path("h.json").exists());
    desk.run("tournament 5.fw 8.fw --hill h.json --size 2 --games 4").exits(0);
    let before = desk.read_text("h.json");
    let tried = desk.run("tournament 3.fw --hill h.json --dry-run --json").exits(0).json();
    let challenger = &tried["hill"]["challengers"][0];
    assert_eq!(
        json!([challenger["rank"], challenger["pushed_off"], tried["hill"]["written"]]),
        json!([1, "8", false])
    );
    desk.run("tournament 13.fw --hill h.json").exits(0).prints("stays off");
    desk.run("tournament copy.fw --hill h.json").exits(0).says("on the hill already, as 5");
    for other in ["--size 3", "--games 6", "--seats greedy", "--set shared=true", "--set swap=true"]
    {
        desk.run(&format!("tournament 3.fw --hill h.json {other}"))
            .exits(1)
            .says("does not fit the hill");
    }
    desk.run("tournament ladder --hill h.json").exits(1).says("Beginner deck");
    assert_eq!(desk.read_text("h.json"), before);
    desk.run("tournament 3.fw --hill h.json --size 2 --games 4 --set swap=false").prints("joins");
}

#[test]
fn a_hill_from_version_1_takes_a_challenger_on_its_own_terms() {
    let desk = Desk::new()
        .with("h.json", include_str!("../../../lab/tests/fixtures/hill-1.json"))
        .with("new.fw", "edition: standard\n1: >>>>>>>>>@");
    let found = desk.run("tournament new.fw --hill h.json --json").exits(0);
    let found = found.has(json!({ "seats": ["search:2", "greedy"], "seed": u64::MAX })).json();
    assert_eq!(column(&found, "name"), json!(["Walker", "Two Step", "new"]));
    assert_eq!(column(&found, "age"), json!([4, 1, 0]));
}

#[test]
fn a_file_that_is_no_hill_is_never_overwritten() {
    let desk = walkers().with("notes.json", "{\"mine\": 1}");
    desk.run("tournament 3.fw --hill notes.json").exits(1).says("it is not a hill");
    desk.run("tournament --hill 5.fw 3.fw").exits(1).says("cannot use `5.fw` as a hill");
    desk.run("tournament --hill h.json").exits(1).says("there is no hill");
    desk.run("tournament 3.fw --hill gone/h.json").exits(1).says("its folder does not exist");
    assert_eq!(desk.read_text("notes.json"), "{\"mine\": 1}");
}

#[test]
fn an_evolved_deck_is_legal_repeatable_and_scores_what_was_reported() {
    let desk = Desk::new();
    let options =
        "ladder leech --seats greedy --set opening=wild --set turn_limit=10 --seed 3 --json";
    let line = format!("evolve {options} --generations 3 --population 8 --games 100");
    let found = desk.run(&line).exits(0).has(json!({ "file": "evolved.fw", "games": 100 })).json();
    assert_eq!(found["deck"], desk.read_text("evolved.fw"));
    desk.run("check evolved.fw --set opening=wild").exits(0);

    desk.run(&format!("{line} --threads 1")).has(json!({ "file": "evolved-2.fw" }));
    assert_eq!(found["deck"], desk.read_text("evolved-2.fw").replace("evolved-2", "evolved"));

    let ranked = desk.run(&format!("tournament evolved.fw {options} --games 50")).exits(0).json();
    let mut rows = ranked["ranking"].as_array().unwrap().iter();
    assert_eq!(rows.find(|row| row["name"] == "evolved").unwrap()["score"], found["score"]);
}

#[test]
fn evolve_names_the_strongest_rival_and_overwrites_none() {
    let desk = walkers();
    let line =
        "evolve 13.fw 5.fw --generations 2 --population 8 --games 40 --seats random --seed 1 -o";
    let ran = desk.run(&format!("{line} new.fw")).exits(0).prints("Wrote new.fw");
    let strongest = ran.stdout.lines().find(|line| line.ends_with("the strongest")).unwrap();
    assert!(strongest.starts_with("5 "), "{strongest}");
    desk.run(&format!("{line} ./5.fw")).exits(1).says("one of the decks to beat");
    desk.run(&format!("{line} notes.txt")).exits(1).says("must end in .fw");
    desk.run(&format!("{line} gone/new.fw")).exits(1).says("its folder does not exist");
}

#[test]
fn a_hill_that_cannot_be_played_is_refused_and_left_as_it_is() {
    let desk = Desk::new();
    desk.run("tournament miser --hill hill.json").exits(0);
    let cases = [
        ("/engine", "chess", "its engine is `chess`"),
        ("/seats/0", "oracle", "it has the seat `oracle`"),
        ("/members/0/text", "edition: standard\n1: +x\n", "Miser on damaged.json:2:5"),
    ];
    for (place, value, cause) in cases {
        let mut hill = desk.read_json("hill.json");
        *hill.pointer_mut(place).unwrap() = value.into();
        let desk = Desk::new().with("damaged.json", hill.to_string());
        desk.run("tournament staircase --hill damaged.json").exits(1).says(cause);
        assert_eq!(desk.read("damaged.json"), hill.to_string().as_bytes());
    }
}
