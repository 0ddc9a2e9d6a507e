//! A user's file that has the name of a bundled game, level or deck.

use serde_json::json;

use crate::Desk;

#[test]
fn every_command_asks_which_is_meant() {
    let desk = Desk::new();
    for name in ["hearts", "baba.baba", "ladder.fw"] {
        desk.run(&format!("new {name}")).exits(0);
    }
    let games = ["check", "run", "play", "playtest", "solve", "perft --depth 1", "render -o a.svg"];
    for command in games.into_iter().chain(["serve --port 0"]) {
        for (name, file) in [("hearts", "hearts.bgl"), ("baba", "baba.baba")] {
            let hint = format!("write `{file}` for your own, or `bundled:{name}`");
            desk.run(&format!("{command} {name}")).exits(1).says(&hint);
        }
    }
    for line in ["check", "run leech", "tournament leech", "evolve"] {
        desk.run(&format!("{line} ladder")).exits(1).says("there is also `ladder.fw` here");
    }
    desk.run("run ladder leech").exits(1).says("there is also `ladder.fw` here");
}

#[test]
fn each_can_still_be_named() {
    let desk = Desk::new();
    desk.run("new hearts").exits(0);
    let seats =
        |game| desk.run(&format!("playtest {game} --games 1 --json")).json()["seats"].take();
    assert_eq!(
        [seats("hearts.bgl"), seats("bundled:hearts")],
        [2, 4].map(|n| json!(vec!["random"; n]))
    );
    desk.run("new ladder.fw").prints("play ladder.fw bundled:ladder");
    desk.run("run ladder.fw bundled:ladder").exits(0);
    // An edition stands for its bundled decks, whatever lies about.
    desk.run("tournament beginner --games 2 --seats random").exits(0).prints("Ladder");
}

#[test]
fn a_set_or_a_folder_of_decks_is_a_namesake_and_a_record_or_a_copy_is_none() {
    let desk = Desk::new()
        .with("keke.json", include_str!("../claims/open-border.json"))
        .with("pig.bgl", include_str!("../../../../games/pig.bgl"));
    desk.run("solve keke").exits(1).says("there is also `keke.json` here");
    desk.run("run othello --save othello.json").exits(0);
    desk.run("check othello pig").exits(0);
    std::fs::create_dir(desk.path("beginner")).unwrap();
    desk.run("new beginner/mine.fw").exits(0);
    desk.run("tournament beginner").exits(1).says("or `bundled:beginner`");
}
