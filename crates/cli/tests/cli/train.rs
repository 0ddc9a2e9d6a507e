//! `train`, `solve` with chance or secrets, and the seats that they make.

use serde_json::json;

use crate::{Desk, ruleplay};

const KUHN: &str = include_str!("../../../../games/kuhn-poker.bgl");
/// Made by the first release that had bots' files. Every later one must play by them.
const STORED: [(&str, &[u8]); 2] = [
    ("skill.bot", include_bytes!("../bots/kuhn-skill-1.bot")),
    ("strategy.bot", include_bytes!("../bots/kuhn-strategy-1.bot")),
];
const STORED_RULES: &str = include_str!("../bots/kuhn.bgl");

fn with_stored_bots() -> Desk {
    STORED.iter().fold(Desk::new().with("kuhn.bgl", STORED_RULES), |desk, (name, bytes)| {
        desk.with(name, bytes)
    })
}

#[test]
fn a_trained_bot_is_a_file_and_a_seat() {
    let desk = Desk::new();
    let trained = desk.run("train pig --set goal=20 --effort 0.01 -o pig.bot --json").exits(0);
    let trained =
        trained.has(json!({ "learned": true, "file": "pig.bot", "went_on": false })).json();
    let last = trained["curve"].as_array().unwrap().last().unwrap();
    assert_eq!((&last["trained"], &last["results"][0]["against"]), (&json!(1.0), &json!("random")));
    assert!(
        last["results"][0]["share"].as_f64() > Some(0.7)
            && last["results"][1]["against"].as_str().unwrap().starts_with("mcts")
    );

    let wins = |seats: &str| {
        desk.run(&format!("playtest pig --set goal=20 --seats {seats} --games 500 --seed 1 --json"))
            .exits(0)
    };
    let (by_file, by_cache) = (wins("pig.bot,random"), wins("skilled,random --effort 0.01"));
    assert_eq!((&by_file.json()["wins"], &*by_cache.stderr), (&by_cache.json()["wins"], ""));
    desk.run("run pig --set goal=20 --seats pig.bot:50,pig.bot:easy --seed 1")
        .exits(0)
        .prints("wins");
    desk.run("train pig --effort 0.01 -o pig.bot").exits(1).says("exists already").says("--force");
    desk.run("playtest pig --set goal=25 --seats skilled --effort 0.01 --games 10")
        .exits(0)
        .says("went on from");
    let played = desk
        .run_with_input("play pig --set goal=20 --effort 0.01 --seed 1 --save game.json", "/hint\n")
        .exits(0);
    played.prints("Hint: try roll");
    assert_eq!(desk.read_json("game.json")["seats"], json!(["human", "skilled:400ms"]));
}

#[test]
fn a_bot_that_learned_nothing_is_not_called_skilled() {
    let desk = Desk::new();
    let test = desk.run("playtest snakes-and-ladders --seats skilled --games 10 --json").exits(0);
    test.says("no way to play better than chance").has(json!({ "seats": ["random", "random"] }));
    desk.run("train snakes-and-ladders -o luck.bot").exits(1).says("so no file was written");
    assert!(!desk.has_file("luck.bot"));
}

#[test]
fn stored_bots_still_play_well() {
    for (name, _) in STORED {
        let test = with_stored_bots()
            .run(&format!("playtest kuhn.bgl --seats random,{name} --games 5000 --seed 1 --json"));
        assert!(test.exits(0).json()["scores"][1]["mean"].as_f64() > Some(0.1), "{name}");
    }
}

#[test]
fn a_damaged_bot_or_one_for_other_rules_is_refused() {
    let (whole, desk) = (STORED[0].1, with_stored_bots());
    let mut flipped = whole.to_vec();
    flipped[whole.len() / 2] ^= 1;
    let newer = [b"{\"format\":\"ruleplay-bot\",\"version\":2", &whole[36..]].concat();
    let desk = desk
        .with("cut.bot", &whole[..whole.len() - 9])
        .with("flipped.bot", flipped)
        .with("newer.bot", newer);
    let desk = desk.with("empty.bot", "").with("noted.bgl", format!("// Mine.\n{STORED_RULES}"));
    let desk = desk.with("dearer.bgl", STORED_RULES.replace("stake = 1", "stake = 2"));
    for (game, bot, why) in [
        ("kuhn.bgl", "cut", "is damaged"),
        ("kuhn.bgl", "flipped", "is damaged"),
        ("kuhn.bgl", "newer", "from a newer Ruleplay"),
        ("kuhn.bgl", "empty", "not a bot of Ruleplay's"),
        ("kuhn.bgl", "absent", "no such file"),
        ("dearer.bgl", "skill", "was made for KuhnPoker with other rules"),
        ("pig", "strategy", "was made for KuhnPoker with other rules"),
    ] {
        desk.run(&format!("playtest {game} --seats {bot}.bot")).exits(1).says(why);
    }
    desk.run("playtest noted.bgl --seats skill.bot --games 5").exits(0);
    ruleplay("playtest pig --seats skilled:hard").exits(2).says("`easy`, `medium`");
    ruleplay("tournament standard --seats skilled").exits(1).says("one pair of decks");
}

#[test]
fn solve_gives_a_strategy_that_takes_a_seat() {
    let desk = Desk::new().with("kuhn.bgl", KUHN);
    desk.run("solve kuhn.bgl")
        .exits(0)
        .prints("-0.0556")
        .prints("Player 2, by what they have seen");
    let solved = desk.run("solve kuhn.bgl --exploitability 0.001 -o best.bot --json").exits(0);
    let solved =
        solved.has(json!({ "status": "solved", "method": "cfr", "payoff": "scores" })).json();
    assert!(
        solved["exploitability"].as_f64() <= Some(0.001)
            && solved["strategy"].as_array().unwrap().len() == 12
    );
    desk.run("playtest kuhn.bgl --seats best.bot --games 10").exits(0).prints("2 best.bot players");
    desk.run("solve kuhn.bgl --moves bet").exits(1).says("no one line of moves");
    desk.run("solve tic-tac-toe -o x.bot").exits(1).says("`ruleplay train`");
    desk.run("solve pig --set goal=2").exits(0).prints("85.71%");
    desk.run("solve gin-rummy -o gin.bot --json")
        .exits(0)
        .says("no file")
        .has(json!({ "status": "unknown", "stopped": "size" }));
}
