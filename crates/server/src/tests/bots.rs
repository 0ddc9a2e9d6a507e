//! Bots at a table.

use std::fs;
use std::time::Duration;

use serde_json::json;

use super::{Venue, fixture};

#[test]
fn a_bot_answers_a_person_and_punishes_a_blunder() {
    let venue = Venue::new();
    let keys = venue.create(json!({ "setup": { "game": "tic-tac-toe" } }));
    let (mut person, _) = venue.seated(&keys, &[0]);
    person.ok(json!({ "type": "seat_bot", "seat": 1, "bot": "mcts:10000" }));
    while person.table["status"] == "playing" {
        // Filling the board from one corner loses to any sound play.
        let first = person.table["legal"][0].as_str().unwrap().to_owned();
        person.play(&first);
        person.until(|it| it.table["to_move"] != 1);
    }
    assert_eq!(person.table["results"], json!(["loss", "win"]));
}

#[test]
fn bots_alone_finish_a_game_with_secrets() {
    let venue = Venue::new();
    let setup = json!({ "game": "goofspiel", "players": 3, "options": { "cards": 4 } });
    let keys = venue.create(json!({ "setup": setup, "seats": ["mcts:20", "random", "mcts:5ms"] }));
    let mut spectator = venue.spectator(&keys);
    spectator.until(|it| it.table["status"] == "over");
    assert!(venue.download(&keys, "record.json").body.contains("mcts:5ms"));
}

#[test]
fn a_slow_bot_holds_up_nobody_and_is_made_to_move() {
    let venue = Venue::with(&[], |limits| {
        (limits.bot_patience, limits.bot_grace) = (Duration::from_millis(50), Duration::ZERO);
    });
    let keys = venue.create(json!({ "setup": { "game": "hex" }, "seats": ["mcts:2s", "mcts:2s"] }));
    let mut spectator = venue.spectator(&keys);
    let ([mut first, _], _) = venue.pair("tic-tac-toe");
    first.play("b2");
    // With two seconds for each move, the connection's patience would run out first.
    spectator.until(|it| it.table["status"] == "over");
    assert!(spectator.table["moves_played"].as_u64() > Some(20));
}

/// One move in 901 wins at once, and playouts of all the others together outlast the bot's time.
#[test]
fn a_late_bot_plays_the_best_move_that_it_has_found() {
    let rules = fs::read_to_string(fixture("slow-bot.bgl")).unwrap();
    let venue = Venue::with(&[("slow.bgl", &rules)], |_| {});
    let keys = ["mcts:10000", "mcts:5s"].map(|bot| {
        venue.create(json!({ "setup": { "game": "slow.bgl" }, "seats": [bot, "random"] }))
    });
    for mut spectator in keys.each_ref().map(|keys| venue.spectator(keys)) {
        spectator.until(|it| it.table["moves_played"] != 0);
        assert_eq!(spectator.table["results"], json!(["win", "loss"]));
    }
}

#[test]
fn a_bot_must_fit_the_game_and_the_limits() {
    let venue = Venue::new();
    let create = |seats| json!({ "type": "create", "setup": { "game": "hex" }, "seats": seats });
    let refusal = |seats| venue.client().refused(create(seats), "bad_setup");
    assert!(refusal(json!(["person", "mcts:6s"])).contains("the most is `mcts:5s`"));
    assert!(refusal(json!(["person", "mcts:10001"])).contains("thinks too long"));
    assert!(refusal(json!(["person", "greedy"])).contains("needs an evaluation"));
    assert!(refusal(json!(["person", "randum"])).contains("did you mean `random`?"));
    assert!(refusal(json!(["person"])).contains("names 1, but the game has 2"));
}

#[test]
fn skilled_bots_learn_the_game_and_finish_it() {
    let venue = Venue::new();
    let setup = json!({ "game": "pig", "options": { "goal": 30 } });
    let keys = venue.create(json!({ "setup": setup, "seats": ["skilled:easy", "skilled:5ms"] }));
    venue.spectator(&keys).until(|it| it.table["status"] == "over");
    assert!(venue.download(&keys, "record.json").body.contains("skilled:easy"));
}

#[test]
fn a_guest_cannot_have_a_file_read_as_a_bot() {
    let venue = Venue::new();
    let keys = venue.create(json!({ "setup": { "game": "pig" } }));
    let (mut person, _) = venue.seated(&keys, &[0]);
    for bot in ["games/pig.bot", "pig.BOT:easy", "skilled:6s"] {
        person.refused(json!({ "type": "seat_bot", "seat": 1, "bot": bot }), "bad_setup");
    }
}
