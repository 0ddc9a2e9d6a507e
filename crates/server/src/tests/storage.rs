//! The database: restarts, older versions, and files that are not ours.

use std::fs;

use ruleplay_catalog::{Input, Messages, Options, Record};
use ruleplay_core::{Seed, Source};
use rusqlite::Connection;
use serde_json::{Value, json};

use super::{Client, RACE, Venue, each, fixture};
use crate::games::any_match;

#[test]
fn after_a_restart_everyone_has_their_seat_their_secrets_and_their_rules() {
    let mut venue = Venue::with(&[("race.bgl", RACE)], |_| {});
    let seat = |game: &str, seats: &[usize], names: &str| {
        let (mut client, keys) =
            venue.seated(&venue.create(json!({ "setup": { "game": game } })), seats);
        client.ok(json!({ "type": "look", "seat": 0 }));
        client.play(names);
        if game == "baba" {
            client.ok(json!({ "type": "rewind", "position": 3, "moves_played": 1 }));
        }
        (look_again(&venue, &keys), keys)
    };
    let tables = [
        seat("kuhn-poker", &[0, 1], "bet"),
        seat("race.bgl", &[0, 1], "leap"),
        seat("baba", &[0], "> ^ <"),
    ];
    fs::remove_file(venue.path("race.bgl")).unwrap();
    venue.restart();
    for (before, keys) in tables {
        assert_eq!(look_again(&venue, &keys), before);
    }
}

#[test]
fn each_table_has_a_key_of_its_own_which_no_message_holds() {
    let venue = Venue::with(&[("race.bgl", RACE)], |_| {});
    let keys = venue.create(json!({ "setup": { "game": "race.bgl" } }));
    let (mut player, mut keys) = venue.seated(&keys, &[0, 1]);
    let mut seeds = Vec::new();
    for _ in 0..2 {
        player.play("leap walk leap");
        let record = venue.download(&keys, "record.json").body;
        let seed = serde_json::from_str::<Value>(&record).unwrap()["seed"].clone();
        let seed = seed.as_str().unwrap().to_owned();
        assert!(matches!(seed.parse(), Ok(Seed::Key(_))), "{seed}");
        assert!(player.heard.iter().all(|message| !message.contains(&seed)));
        seeds.push(seed);
        keys["table"] = player.ok(json!({ "type": "rematch" }))["table"].clone();
        player.join(&keys);
    }
    assert_ne!(seeds[0], seeds[1]);
}

fn look_again(venue: &Venue, keys: &Value) -> Value {
    let (mut client, _) = venue.seated(keys, &[]);
    client.ok(json!({ "type": "look", "seat": 0 }));
    // It counts from when the table was opened.
    client.table["stalls_in_ms"].take();
    client.table
}

/// Never change the fixtures to make this pass. A new version of the schema adds a pair of its own.
#[test]
fn the_databases_of_earlier_releases_open_and_their_games_go_on() {
    for name in ["version-1", "version-1-rules", "version-2", "version-3"] {
        let (venue, tables) = venue_of(name);
        assert!(tables.len() >= 5);
        for stored in tables {
            let mut client = come_back(&venue, &stored);
            match client.table["legal"][0].as_str().map(str::to_owned) {
                Some(name) => client.play(&name),
                None if client.table["status"] == "waiting" => client.sit(1),
                None => assert_eq!(venue.download(&stored["keys"], "record.json").status, 200),
            }
            assert_ne!(client.catch_up()["status"], "fault", "{}", stored["table"]);
        }
        venue.pair("hex");
    }
}

fn venue_of(name: &str) -> (Venue, Vec<Value>) {
    let mut venue = Venue::closed(&[]);
    fs::copy(fixture(&format!("{name}.db")), venue.database()).unwrap();
    venue.restart();
    (venue, serde_json::from_slice(&fs::read(fixture(&format!("{name}.json"))).unwrap()).unwrap())
}

fn come_back(venue: &Venue, stored: &Value) -> Client {
    let (client, _) = venue.seated(&stored["keys"], &[]);
    assert_eq!(each(&client.table["seats"], "name"), stored["names"]);
    for (key, value) in stored["table"].as_object().unwrap() {
        assert_eq!(client.table[key], *value, "`{key}` of {}", stored["table"]);
    }
    client
}

/// The scores in the record that a finished table gives out.
fn scores(venue: &Venue, keys: &Value) -> Value {
    let (text, mut messages) = (venue.download(keys, "record.json").body, Messages::default());
    let record = Record::read(&Source::new("record.json", text), &mut messages).unwrap();
    assert!(!record.is_migrated());
    let opened = Input::Record(Box::new(record)).open(&Options::default(), &mut messages);
    json!(any_match(opened.unwrap().game).outcome().unwrap().scores)
}

#[test]
fn migrated_tables_keep_their_scores_over_restarts_and_their_rules_in_a_rematch() {
    let (mut venue, tables) = venue_of("version-1-rules");
    let finished = || tables.iter().filter(|stored| stored["table"]["status"] == "over");
    for _ in 0..2 {
        for stored in finished() {
            come_back(&venue, stored);
            assert_eq!(scores(&venue, &stored["keys"]), stored["scores"], "{}", stored["table"]);
        }
        venue.restart();
    }
    let stored = finished().find(|stored| stored["table"]["game"] == "rare.bgl").unwrap();
    let (mut client, mut keys) = (come_back(&venue, stored), stored["keys"].clone());
    keys["table"] = client.ok(json!({ "type": "rematch" }))["table"].clone();
    client.join(&keys);
    client.play("1 2 3 4 5");
    assert_eq!(scores(&venue, &keys), stored["scores"]);
}

#[test]
fn a_table_that_cannot_be_migrated_is_left_as_it_was() {
    let (mut venue, tables) = venue_of("version-1-rules");
    let mut alter = |sql: &str| {
        venue.server = None;
        let database = Connection::open(venue.database()).unwrap();
        database.execute_batch(sql).unwrap();
        let count = "SELECT count(migrated_from) FROM tables";
        let migrated: i64 = database.query_row(count, [], |row| row.get(0)).unwrap();
        drop(database);
        venue.restart();
        let join = json!({ "type": "join", "table": tables[2]["keys"]["table"] });
        (migrated, venue.client().ask(join).unwrap()["type"] == "ok")
    };
    assert_eq!(alter("INSERT INTO moves VALUES (3, 99, 'zz')"), (0, false));
    let full =
        "DELETE FROM moves WHERE name = 'zz'; CREATE TRIGGER full_disk BEFORE UPDATE ON tables
                BEGIN SELECT RAISE(FAIL, 'the disk is full'); END";
    assert_eq!(alter(full), (0, false));
    assert_eq!(alter("DROP TRIGGER full_disk"), (0, true));
    assert_eq!(alter(""), (1, true));
    come_back(&venue, &tables[2]);
}

#[test]
fn a_file_that_is_not_our_database_is_refused_and_left_as_it_is() {
    let venue = Venue::closed(&[]);
    let path = &venue.database();
    let run = |sql| Connection::open(path).unwrap().execute_batch(sql).unwrap();
    let refuses = |part: &str| {
        let before = fs::read(path).unwrap();
        assert!(venue.refusal().contains(part), "{}", venue.refusal());
        assert_eq!(fs::read(path).unwrap(), before);
        fs::remove_file(path).unwrap();
    };
    fs::write(path, RACE).unwrap();
    refuses("it is not a database");
    run("CREATE TABLE recipes (name)");
    refuses("another program's database");
    fs::copy(fixture("version-1.db"), path).unwrap();
    run("PRAGMA user_version = 99");
    refuses("version 99, from a newer Ruleplay");
    fs::write(path, &fs::read(fixture("version-1.db")).unwrap()[..5_000]).unwrap();
    refuses("malformed");
}

#[test]
fn a_database_serves_one_server_and_its_owner() {
    let venue = Venue::new();
    assert!(venue.refusal().contains("another `ruleplay serve` is using it"));
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&venue.database().metadata().unwrap()) & 0o077,
        0
    );
}

#[test]
fn a_move_that_cannot_be_stored_is_not_made() {
    let mut venue = Venue::new();
    let (_, keys) = venue.seated(&venue.create(json!({ "setup": { "game": "baba" } })), &[0]);
    venue.server = None;
    let full = "CREATE TRIGGER full_disk BEFORE INSERT ON moves WHEN NEW.name = '<'
                BEGIN SELECT RAISE(FAIL, 'the disk is full'); END";
    Connection::open(venue.database()).unwrap().execute_batch(full).unwrap();
    venue.restart();
    let (mut player, _) = venue.seated(&keys, &[]);
    assert!(player.refused(player.moving("<"), "storage").contains("the disk is full"));
    assert_eq!(player.catch_up()["position"], 0);
    player.play(">");
}

#[test]
fn a_damaged_table_is_refused_and_the_others_go_on() {
    let mut venue = Venue::new();
    let tables = [0, 1, 2].map(|_| venue.create(json!({ "setup": { "game": "hex" } })));
    venue.server = None;
    let damage = "UPDATE tables SET seed = 'x' WHERE id = 1; INSERT INTO moves VALUES (2, 1, 'zz')";
    Connection::open(venue.database()).unwrap().execute_batch(damage).unwrap();
    venue.restart();
    for keys in &tables[..2] {
        venue.client().refused(json!({ "type": "join", "table": keys["table"] }), "storage");
    }
    venue.seated(&tables[2], &[0, 1]).0.play("a1");
}
