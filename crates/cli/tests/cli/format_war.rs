//! Format War in the commands that take any game.

use serde_json::json;

use crate::{Desk, ruleplay};

const MANUAL: &str = include_str!("../../../../docs/puzzle-makers/format-war.md");

/// The contents of the manual's fenced blocks in one language.
fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    let fenced = MANUAL.split("```").skip(1).step_by(2);
    fenced.filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn desk() -> Desk {
    let decks =
        blocks("text").filter_map(|text| Some((text.strip_prefix("# ")?.lines().next()?, text)));
    let desk = decks.fold(Desk::new(), |desk, (name, text)| desk.with(name, text));
    desk.with("position.json", blocks("json").next().unwrap())
}

#[test]
fn the_manuals_duel_goes_as_it_is_told() {
    let line = blocks("sh").nth(1).unwrap().strip_prefix("ruleplay ").unwrap();
    let ran = desk().run(line).exits(0).prints("player 2 wins");
    let excerpts: Vec<_> = blocks("text").filter(|text| text.starts_with("Move")).collect();
    assert_eq!((excerpts.len(), ran.stderr.as_str()), (3, ""));
    excerpts.into_iter().fold(ran, |ran, excerpt| ran.prints(excerpt));
    let saved = line.replace("0 2 end", "0 2 0 end") + " --json";
    desk().run(&saved).exits(0).has(json!({ "status": "playing", "moves_played": 6 }));
}

#[test]
fn a_position_plays_on_and_its_trace_has_each_instruction() {
    let ran = desk().run("run position.json --moves 0 --trace --json").exits(0);
    let found = ran.has(json!({ "to_move": 1, "legal": ["7", "end"], "seed": null })).json();
    assert_eq!(found["position"]["players"][1]["rules"], json!({ "32": "!>" }));
    let step = &found["trace"][1];
    assert_eq!(
        (&step["code"], step["instructions"].as_array().unwrap().len()),
        (&json!("{+}"), 40)
    );
    let second = json!({ "at": 1, "instruction": "+", "carets": [0, 0], "steps": 38,
        "buffers": [[41, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 50]] });
    assert_eq!(step["instructions"][1], second);
}

#[test]
fn an_illegal_pick_shows_the_position_before_it() {
    let ran =
        desk().run("run position.json --moves 1 --json").exits(1).says("no rule for that byte");
    assert_eq!(ran.has(json!({ "moves_played": 0 })).json()["position"]["turn"], 0);
}

#[test]
fn perft_counts_each_live_byte_and_the_end_of_the_turn() {
    // Byte 0 uses up the turn, so after either move player 2 has its one live byte and `end`.
    desk().run("perft position.json --depth 2 --json").exits(0).has(json!({ "counts": [2, 4] }));
}

#[test]
fn seats_play_a_run_out_and_its_moves_repeat_it() {
    let line = "run leech printer --set draw=true --seed 4 --json";
    let played = ruleplay(&format!("{line} --seats search:2,random")).exits(0).json();
    let end = json!({ "status": "over", "position": played["position"] });
    ruleplay(&format!("{line} --moves {}", played["moves"])).exits(0).has(end);
}

#[test]
fn a_playtest_takes_bots_and_both_engines_play_the_same() {
    let line = "playtest format-war --seats search:2,random --games 300 --seed 1 --json";
    let fast = ruleplay(line).exits(0).has(json!({ "decided": 300 })).json();
    assert!(fast["wins"][0].as_u64().unwrap() >= 255, "{fast}");
    let same = json!({ "wins": fast["wins"], "mean_decisions": fast["mean_decisions"] });
    ruleplay(&format!("{line} --engine interpreter --threads 1")).has(same);
}

#[test]
fn a_capped_duel_comes_with_a_command_that_repeats_it() {
    let line =
        "playtest miser camper --set shared=true --seats greedy --games 9 --cap 30 --seed 1 --json";
    let command = ruleplay(line).exits(0).json()["problems"][0]["command"].clone();
    let again = command.as_str().unwrap().strip_prefix("ruleplay ").unwrap();
    ruleplay(&format!("{again} --json")).exits(0).has(json!({ "moves_played": 30 }));
}

#[test]
fn a_game_with_no_evaluation_refuses_the_seats_that_need_one() {
    ruleplay("playtest pig --seats greedy").exits(1).says("needs an evaluation");
    ruleplay("run baba --seats search:3").exits(1).says("the seat `search:3` cannot play");
    ruleplay("playtest format-war --seats search").exits(2).says("as in `search:2`");
}

#[test]
fn check_places_a_decks_errors_and_names_the_setting() {
    let desk = Desk::new().with("a.fw", "edition: standard\n7: +@\n");
    let found = desk.run("check a.fw miser --json").exits(1).json();
    let error = &found["files"][0]["diagnostics"][0];
    assert_eq!([&error["line"], &error["column"], &found["files"][1]["errors"]], [2, 5, 0]);
    desk.run("check a.fw").exits(1).says("`--set index=true`");
    desk.run("check a.fw --set index=true").exits(0).prints("a.fw: ok");
    assert_eq!(desk.run("run a.fw a.fw").exits(1).stderr.matches("error:").count(), 1);
}

#[test]
fn the_authors_pair_of_files_is_one_deck() {
    let desk = Desk::new().with("c++.bf", "+\n-\n>\n<\n!\n?\n").with("b+.txt", "40 ".repeat(8));
    desk.run("check c++.bf+b+.txt").exits(1).says("b+.txt:1:1").says("`--set start_cap=320`");
    desk.run("run c++.bf+b+.txt ladder --set start_cap=320").exits(0).prints("Player 1, c++");
    desk.run("check c++.bf").exits(1).says("`c++.bf+BUFFER.txt`");
    desk.run("check c++.bf+gone.txt").exits(1).says("there is no file `gone.txt`");
}

#[test]
fn what_makes_no_duel_is_explained() {
    let desk = desk().with("other.json", "{\"cards\": 1}").with("cut.json", "{\"edition\":\n");
    for (line, cause) in [
        ("run hiker.fw", "one deck, and a duel takes two"),
        ("run hiker.fw miser", "`hiker.fw` is a Beginner deck, but `miser` is a Standard deck"),
        ("run hiker.fw snipre.fw", "did you mean `sniper.fw`?"),
        ("run miser stiarcase", "did you mean `staircase`?"),
        ("run pig miser", "`pig` is a whole game"),
        ("run pig goal=50", "write `--set` before it"),
        ("run miser position.json", "`position.json` is not a Format War deck"),
        ("run format-war --players 3", "for 2 players, not 3"),
        ("run format-war --set elastik=true", "did you mean `elastic`?"),
        ("run hiker.fw sniper.fw --set scale=2", "Standard only"),
        ("run other.json", "it has no `edition`"),
        ("run cut.json", "cut.json:2:1"),
        ("run position.json --set draw=false", "position.json: `pool` needs the setting `draw`"),
    ] {
        desk.run(line).exits(1).says(cause);
    }
}

#[test]
fn a_decks_name_cannot_command_the_terminal() {
    let desk = Desk::new().with("a.fw", "name: \x1b[2J\u{9b}x\u{202e}\nedition: standard\n1: >");
    for line in [
        "run a.fw a.fw --seed 1 --trace",
        "playtest a.fw a.fw --games 2",
        "tournament a.fw miser --games 2 --hill h.json",
        "evolve a.fw miser --generations 1 --population 2 --games 2 --seats random",
    ] {
        let ran = desk.run(line).exits(0).prints("[2J");
        assert!(!(ran.stdout + &ran.stderr).contains(['\x1b', '\u{9b}', '\u{202e}']), "{line}");
    }
}
