//! Tables, from their making to the rematch.

use ruleplay_catalog::{Messages, Options, Record, bundled};
use ruleplay_core::Source;
use serde_json::{Value, json};

use super::{Client, FAULTY, RACE, Venue, each};

fn take_turns(clients: &mut [Client; 2], names: &str) {
    names.split(' ').enumerate().for_each(|(number, name)| clients[number % 2].play(name));
}

#[test]
fn two_people_finish_a_game_and_take_it_away() {
    let venue = Venue::new();
    let (mut clients, keys) = venue.pair("tic-tac-toe");
    let mut spectator = venue.spectator(&keys);
    take_turns(&mut clients, "a1 b1 a2 b2");
    for file in ["record.json", "game.gif"] {
        assert_eq!(venue.download(&keys, file).status, 403);
    }
    clients[0].play("a3");
    let table = spectator.catch_up().clone();
    assert_eq!((&table["status"], &table["results"]), (&json!("over"), &json!(["win", "loss"])));
    assert_eq!((&table["spectators"], &table["invitation"]), (&json!(1), &Value::Null));

    let (text, mut messages) = (venue.download(&keys, "record.json").body, Messages::default());
    let record = Record::read(&Source::new("record", text), &mut messages).unwrap();
    assert_eq!(record.moves, ["a1", "b1", "a2", "b2", "a3"]);
    assert!(record.open(&Options::default(), &mut messages).is_some(), "{messages:?}");
    assert!(venue.download(&keys, "game.gif").body.starts_with("GIF89a"));
    for played in 0..=5 {
        let scene = &spectator.ok(json!({ "type": "review", "moves_played": played }))["scene"];
        assert_eq!(scene["boards"][0]["pieces"].as_array().unwrap().len(), played);
    }
    spectator.refused(json!({ "type": "review", "moves_played": 6 }), "not_found");
}

#[test]
fn a_move_is_checked_for_seat_turn_position_and_legality() {
    let venue = Venue::new();
    let ([mut first, mut second], keys) = venue.pair("tic-tac-toe");
    let (mut spectator, opening) = (venue.spectator(&keys), first.moving("a1"));
    venue.client().refused(opening.clone(), "not_joined");
    spectator.refused(opening.clone(), "not_seated");
    second.refused(opening.clone(), "not_your_turn");
    first.refused(first.moving("z9"), "illegal_move");
    first.refused(first.moving("timeout"), "illegal_move");
    first.ok(opening);
    second.refused(json!({ "type": "move", "position": 0, "move": "b1" }), "stale_position");
    assert_eq!(
        [first.catch_up()["legal"] == json!([]), spectator.catch_up()["legal"] == json!([])],
        [true; 2]
    );
    second.refused(json!({ "type": "rewind", "position": 1, "moves_played": 0 }), "not_a_puzzle");
    second.refused(json!({ "type": "hint" }), "not_a_puzzle");
    assert_eq!(second.catch_up()["moves_played"], 1);
}

#[test]
fn a_seat_takes_an_invitation_and_is_held_by_the_servers_token() {
    let venue = Venue::new();
    let keys = venue.create(json!({ "setup": { "game": "kuhn-poker" } }));
    let (mut first, own) = venue.seated(&keys, &[0]);
    first.refused(first.moving("bet"), "not_playing");
    let (made_up, sit) = ("0".repeat(32), json!({ "type": "sit", "seat": 1, "name": "Eve" }));
    let guess = json!({ "table": keys["table"], "invitation": made_up, "token": made_up });
    let (mut stranger, given) = venue.seated(&guess, &[]);
    assert_ne!(given["token"], guess["token"]);
    stranger.refused(sit, "not_invited");
    stranger.refused(json!({ "type": "seat_bot", "seat": 1, "bot": "random" }), "not_invited");
    stranger.refused(json!({ "type": "look", "seat": 0 }), "not_seated");
    stranger.refused(json!({ "type": "rematch", "latest": true }), "not_seated");
    assert!(stranger.heard.iter().all(|it| !it.contains(own["token"].as_str().unwrap())));

    let (mut guest, _) = venue.seated(&keys, &[]);
    guest.refused(json!({ "type": "sit", "seat": 0, "name": "Bo" }), "seat_taken");
    guest.refused(json!({ "type": "sit", "seat": 2, "name": "Bo" }), "not_found");
    guest.refused(json!({ "type": "sit", "seat": 1, "name": " " }), "bad_request");
    guest.refused(json!({ "type": "sit", "seat": 1, "name": "é".repeat(41) }), "bad_request");
    guest.ok(json!({ "type": "sit", "seat": 1, "name": " Bo\n\u{202e}b " }));
    assert_eq!(each(&guest.table["seats"], "name"), json!(["Guest 0", "Bo \u{fffd}b"]));
    guest.refused(json!({ "type": "look", "seat": 0 }), "not_seated");

    drop(first);
    guest.until(|it| it.table["seats"][0]["present"] == false);
    let (back, _) = venue.seated(&own, &[]);
    assert_eq!(
        (&back.table["viewer"], &back.table["legal"]),
        (&json!(0), &json!(["bet", "check"]))
    );
}

#[test]
fn a_shared_screen_shows_secrets_only_when_asked() {
    let venue = Venue::new();
    let faces = |client: &Client| -> Vec<bool> {
        let shown = |seat: usize| {
            &client.table["scene"]["panels"][1 + seat]["piles"][0]["cards"][0]["face"]
        };
        (0..2).map(|seat| !shown(seat).is_null()).collect()
    };
    let (mut both, _) =
        venue.seated(&venue.create(json!({ "setup": { "game": "kuhn-poker" } })), &[0, 1]);
    assert_eq!(faces(&both), [false, false]);
    both.ok(json!({ "type": "look", "seat": 0 }));
    both.play("bet");
    assert_eq!((faces(&both), &both.table["legal"]), (vec![true, false], &json!([])));
    both.ok(json!({ "type": "look", "seat": 1 }));
    assert_eq!((faces(&both), &both.table["log_from"]), (vec![false, true], &json!(0)));

    let (mut open, _) = venue.seated(&venue.create(json!({ "setup": { "game": "hex" } })), &[0, 1]);
    open.play("a1");
    assert_eq!((&open.table["viewer"], &open.table["log_from"]), (&json!(1), &json!(1)));
}

#[test]
fn a_rematch_moves_everyone_on_a_seat_and_is_made_once() {
    let venue = Venue::new();
    let keys = venue.create(json!({ "setup": { "game": "kuhn-poker" } }));
    let [(mut first, mut own), (mut second, _)] = [0, 1].map(|seat| venue.seated(&keys, &[seat]));
    first.refused(json!({ "type": "rematch" }), "not_over");
    first.play("bet");
    second.play("fold");
    own["table"] = first.ok(json!({ "type": "rematch" }))["table"].clone();
    assert_eq!(second.ok(json!({ "type": "rematch" }))["table"], own["table"]);
    assert_eq!(second.table["next"], own["table"]);
    first.join(&own);
    assert_eq!(each(&first.table["seats"], "yours"), json!([false, true]));
    assert_eq!((&first.table["status"], &first.table["position"]), (&json!("playing"), &json!(0)));
}

#[test]
fn a_puzzle_has_hints_and_take_backs() {
    let venue = Venue::new();
    let (mut solver, _) = venue.seated(&venue.create(json!({ "setup": { "game": "baba" } })), &[0]);
    let start = solver.table["scene"].clone();
    solver.play("< <");
    solver.ok(json!({ "type": "rewind", "position": 2, "moves_played": 0 }));
    assert_eq!((&solver.table["scene"], &solver.table["position"]), (&start, &json!(3)));
    solver.refused(json!({ "type": "move", "position": 0, "move": "<" }), "stale_position");
    for length in (1..=6).rev() {
        let hint = solver.ok(json!({ "type": "hint" }));
        assert_eq!((&hint["status"], &hint["length"]), (&json!("solved"), &json!(length)));
        solver.play(hint["move"].as_str().unwrap());
    }
    assert_eq!(solver.table["results"], json!(["win"]));

    let walled = Venue::with(&[("walled.baba", "b i y f i n\nW W W W W W\nB . W . . F\n")], |_| {});
    let (mut stuck, _) =
        walled.seated(&walled.create(json!({ "setup": { "game": "walled.baba" } })), &[0]);
    assert_eq!(stuck.ok(json!({ "type": "hint" }))["status"], "unsolvable");
}

#[test]
fn the_clock_runs_otherwise_or_loses_the_game() {
    let venue = Venue::with(&[("race.bgl", RACE)], |_| {});
    let waiting = |game| {
        venue.seated(&venue.create(json!({ "setup": { "game": game }, "clock": 1 })), &[0, 1]).0
    };
    let [mut race, mut noughts, mut duel] = ["race.bgl", "tic-tac-toe", "format-war"].map(waiting);
    let slow = duel.table["to_move"].as_u64().unwrap() as usize;

    race.until(|it| it.table["moves_played"] == 1);
    assert_eq!((&race.table["status"], &race.table["to_move"]), (&json!("playing"), &json!(1)));
    assert_eq!(race.table["scene"]["panels"][1]["facts"][0]["text"], "1");
    noughts.until(|it| it.table["status"] == "over");
    assert_eq!(noughts.table["results"], json!(["loss", "win"]));
    duel.until(|it| it.table["status"] == "over");
    assert_eq!(
        (&duel.table["results"][slow], &duel.table["results"][1 - slow]),
        (&json!("loss"), &json!("win"))
    );
    duel.refused(duel.moving("0"), "not_playing");
}

#[test]
fn a_pasted_deck_is_played_or_its_errors_are_placed() {
    let venue = Venue::new();
    let setup = |text: &str| json!({ "game": "format-war", "decks": [{ "text": text }, { "id": "miser" }] });
    let refusal = venue
        .client()
        .ask(json!({ "type": "preview", "setup": setup("edition: standard\r\n1: +x\r\n") }));
    let problem = &refusal.unwrap()["problems"][0];
    assert_eq!((&problem["line"], &problem["excerpt"]), (&json!(2), &json!(["1: +", "x", ""])));

    let mut setup = setup("name: Mine\nedition: standard\n1: +><\n");
    setup["options"] = json!({ "swap": false });
    let (mut both, _) = venue.seated(&venue.create(json!({ "setup": setup })), &[0, 1]);
    assert_eq!(both.table["scene"]["panels"][1]["title"], "Mine");
    let pick = both.table["legal"][0].as_str().unwrap().to_owned();
    both.play(&pick);
    let steps = both.table["scene"]["steps"].clone();
    both.refused(json!({ "type": "review", "moves_played": 1, "step": steps }), "not_found");
}

#[test]
fn a_fault_ends_its_own_table_and_shows_its_line() {
    let venue = Venue::with(&[("faulty.bgl", FAULTY)], |_| {});
    let ([mut spinner, _], keys) = venue.pair("faulty.bgl");
    let (mut others, _) = venue.pair("tic-tac-toe");
    spinner.send(&spinner.moving("spin"));
    take_turns(&mut others, "a1 b1");
    spinner.answer();
    assert_eq!(
        (&spinner.table["status"], &spinner.table["problem"]["line"]),
        (&json!("fault"), &json!(3))
    );
    assert!(spinner.table["log"].as_array().unwrap().len() <= 201);
    assert_eq!(venue.download(&keys, "record.json").status, 200);
}

#[test]
fn every_bundled_game_is_listed_and_has_a_picture() {
    let (venue, names) = (Venue::new(), bundled().into_iter().map(|game| game.name));
    let mut client = venue.client();
    client.ok(json!({ "type": "lobby" }));
    let games = client.lobby["games"].clone();
    assert_eq!(each(&games, "id"), Value::from_iter(names));
    for game in games.as_array().unwrap() {
        assert!(game["playable"] == true && game["summary"] != "" && game["about"] != "", "{game}");
        let preview = client.ok(json!({ "type": "preview", "setup": { "game": game["id"] } }));
        assert_eq!(preview["options"], game["options"]);
        assert_eq!(preview["scene"]["players"].as_array().unwrap().len(), game["min_players"]);
    }
}

#[test]
fn everyone_chooses_at_once_in_any_order() {
    let rules = "GAME Bids PLAYERS 3 { total = 0 }
        RULES {
          TOGETHER { SELECT NUMBER AS bid IN me.number TO 5  me.total += bid }
          IF me.total > 5 { HIGHEST this.total WINS }
        }";
    let venue = Venue::with(&[("bids.bgl", rules)], |_| {});
    let keys = venue.create(json!({ "setup": { "game": "bids.bgl" } }));
    let mut clients = [0, 1, 2].map(|seat| venue.seated(&keys, &[seat]).0);
    let asked = |client: &mut Client| {
        let table = client.catch_up();
        (table["to_move"].as_u64().unwrap(), table["legal"].as_array().unwrap().len())
    };
    assert_eq!(clients.each_mut().map(asked), [(0, 5), (1, 4), (2, 3)]);
    let at_first = |name| json!({ "type": "move", "position": 0, "move": name });
    clients[2].refused(at_first("2"), "illegal_move");
    clients[2].ok(at_first("3"));
    clients[2].refused(at_first("4"), "not_your_turn");
    assert_eq!(clients.each_mut().map(asked), [(0, 5), (1, 4), (0, 0)]);
    clients[0].ok(at_first("1"));
    assert_eq!(clients.each_mut().map(asked), [(1, 0), (1, 4), (1, 0)]);
    clients[1].ok(at_first("5"));
    assert_eq!(clients.each_mut().map(asked), [(0, 5), (1, 4), (2, 3)]);
    clients[0].refused(at_first("1"), "stale_position");
    let panels = &clients[0].catch_up()["scene"]["panels"];
    assert_eq!([1, 2, 3].map(|at| panels[at]["facts"][0]["text"].clone()), ["1", "5", "3"]);
}
