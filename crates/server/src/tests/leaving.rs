//! Resigning, bots that stand in, ending and deleting a table, and taking a step back.

use std::time::Duration;

use serde_json::{Value, json};

use super::{Client, RACE, Venue, each};

/// With no `OTHERWISE`, and stuck if a player vanishes.
const RELAY: &str = "GAME Relay PLAYERS 3 { score = 0 }  rounds = 0
RULES {
  heard = 0
  FOR EVERYONE { CHOOSE { \"Run\" { heard += 1  me.score += me.number } } }
  CHOOSE { \"Count\" WHERE heard == 3 { rounds += 1 } }
  IF rounds == 2 { HIGHEST this.score WINS }
}
";

fn relay(venue: &Venue, clock: Option<u32>) -> ([Client; 3], [Value; 3]) {
    let keys = venue.create(json!({ "setup": { "game": "relay.bgl" }, "clock": clock }));
    let [a, b, c] = [0, 1, 2].map(|seat| venue.seated(&keys, &[seat]));
    ([a.0, b.0, c.0], [a.1, b.1, c.1])
}

fn on_seat(request: &str, seat: usize) -> Value {
    json!({ "type": request, "seat": seat })
}

fn with_keys(request: &str, keys: &Value) -> Value {
    json!({ "type": request, "table": keys["table"], "token": keys["token"] })
}

fn play_when_asked(client: &mut Client, name: &str) {
    client.catch_up();
    client.until(|it| it.table["legal"][0] == name);
    client.play(name);
}

#[test]
fn one_of_two_who_resigns_ends_the_game() {
    let venue = Venue::new();
    let ([mut ann, mut bob], keys) = venue.pair("hex");
    ann.refused(on_seat("resign", 1), "not_seated");
    venue.spectator(&keys).refused(json!({ "type": "end" }), "not_seated");
    bob.ok(on_seat("resign", 1));
    let table = ann.catch_up();
    assert_eq!((&table["results"], &table["reason"]), (&json!(["win", "loss"]), &json!("resign")));
    assert_eq!(table["scene"]["result"], "Player 1 wins. Player 2 resigned");
    ann.refused(ann.moving("a1"), "not_playing");
    assert_eq!(venue.download(&keys, "record.json").status, 200);
}

#[test]
fn a_bot_plays_out_the_seat_of_one_who_resigns_and_cannot_win_for_them() {
    let mut venue = Venue::with(&[("relay.bgl", RELAY)], |_| {});
    let (mut clients, keys) = relay(&venue, None);
    clients[2].ok(on_seat("resign", 2));
    clients[2].refused(on_seat("resume", 2), "not_playing");
    venue.restart();
    let [mut ann, mut bob] = [0, 1].map(|seat| venue.seated(&keys[seat], &[]).0);
    for _ in 0..2 {
        play_when_asked(&mut ann, "run");
        play_when_asked(&mut bob, "run");
        play_when_asked(&mut ann, "count");
    }
    assert_eq!(ann.table["results"], json!(["loss", "win", "loss"]));
    assert_eq!(each(&ann.table["seats"], "forfeit"), json!([null, null, "resign"]));
}

#[test]
fn one_who_times_out_among_three_loses_and_the_rules_meet_no_gap() {
    let venue = Venue::with(&[("relay.bgl", RELAY)], |_| {});
    let ([mut ann, _bob, _cy], _) = relay(&venue, Some(1));
    ann.until(|it| it.table["status"] == "over");
    assert_eq!(each(&ann.table["seats"], "forfeit"), json!(["timeout", "timeout", null]));
    assert_eq!(ann.table["results"], json!(["loss", "loss", "win"]));
}

#[test]
fn a_bot_may_be_seated_only_for_one_who_keeps_the_table_waiting_and_they_can_come_back() {
    let venue = Venue::with(&[("race.bgl", RACE)], |limits| limits.away_time = Duration::ZERO);
    let keys = venue.create(json!({ "setup": { "game": "race.bgl", "options": { "goal": 99 } } }));
    let [(mut ann, own), (mut bob, _)] = [0, 1].map(|seat| venue.seated(&keys, &[seat]));
    bob.refused(on_seat("stand_in", 0), "not_away");
    ann.ok(json!({ "type": "leave" }));
    bob.ok(on_seat("stand_in", 0));
    bob.until(|it| it.table["to_move"] == 1);
    ann.join(&own);
    assert_eq!(each(&ann.table["seats"], "stand_in"), json!(["skilled:medium", null]));
    ann.ok(on_seat("resume", 0));
    bob.play("walk");
    ann.play("walk");
    assert_eq!(ann.table["moves_played"], 3);
}

#[test]
fn a_table_goes_once_it_has_ended_and_all_its_people_have_deleted_it() {
    let venue = Venue::new();
    let keys = venue.create(json!({ "setup": { "game": "hex" } }));
    let [(mut ann, hers), (mut bob, his)] = [0, 1].map(|seat| venue.seated(&keys, &[seat]));
    ann.refused(with_keys("delete", &hers), "not_over");
    ann.ok(json!({ "type": "end" }));
    assert_eq!(ann.ok(with_keys("delete", &hers))["gone"], false);
    let listed = venue.client().ok(with_keys("peek", &his));
    assert_eq!((&listed["status"], &listed["reason"]), (&json!("over"), &json!("abandoned")));
    assert_eq!(each(&listed["seats"], "yours"), json!([false, true]));
    assert_eq!(bob.ok(with_keys("delete", &his))["gone"], true);
    ann.until(|it| it.heard.iter().any(|message| message.contains(r#""type":"deleted""#)));
    venue.client().refused(with_keys("peek", &his), "not_found");
    venue.client().refused(with_keys("join", &his), "not_found");
}

#[test]
fn a_step_can_be_taken_back_within_a_turn_unless_it_showed_something() {
    let venue = Venue::new();
    let back = |it: &Client| {
        let (position, played) = (&it.table["position"], it.table["moves_played"].as_u64());
        json!({ "type": "rewind", "position": position, "moves_played": played.unwrap() - 1 })
    };
    let ([mut ann, mut bob], _) = venue.pair("breakthrough");
    ann.play("@a2");
    assert_eq!(
        (&ann.table["take_back"], &bob.catch_up()["take_back"]),
        (&json!(true), &json!(false))
    );
    bob.refused(back(&bob), "not_a_puzzle");
    ann.ok(back(&ann));
    ann.play("@b2 b3");
    ann.refused(back(&ann), "not_a_puzzle");

    let ([mut ann, _bob], _) = venue.pair("pig");
    ann.play("roll");
    assert_eq!(ann.table["take_back"], false);
    ann.refused(back(&ann), "not_a_puzzle");
}

#[test]
fn a_new_number_of_players_gives_a_rematch_with_open_seats() {
    let venue = Venue::with(&[("race.bgl", RACE)], |_| {});
    let keys = venue.create(json!({ "setup": { "game": "race.bgl", "options": { "goal": 9 } } }));
    let (mut author, mut keys) = venue.seated(&keys, &[0, 1]);
    author.ok(json!({ "type": "lobby" }));
    venue.save("race.bgl", &RACE.replace("2-4", "3").replace("goal", "aim"));
    let has_changed = |game: &Value| game["id"] == "race.bgl" && game["min_players"] == 3;
    author.until(|it| it.lobby["games"].as_array().unwrap().iter().any(has_changed));
    keys["table"] = author.ok(json!({ "type": "rematch", "latest": true }))["table"].clone();
    author.join(&keys);
    assert_eq!(each(&author.table["seats"], "kind"), json!(["person", "open", "person"]));
    assert_eq!(author.table["options"], json!({ "aim": 6 }));
}

#[test]
fn the_clock_waits_while_a_screen_is_handed_over() {
    let venue = Venue::new();
    let keys = venue.create(json!({ "setup": { "game": "kuhn-poker" }, "clock": 600 }));
    let (mut screen, _) = venue.seated(&keys, &[0, 1]);
    for seat in 0..2 {
        assert_eq!(screen.table["clock"]["left_ms"], Value::Null);
        screen.ok(on_seat("look", seat));
        assert!(screen.table["clock"]["left_ms"].is_u64());
        screen.play("check");
    }
}
