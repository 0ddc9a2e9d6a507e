//! The author's files, as they are edited.

use std::fs;

use serde_json::{Value, json};

use super::{Client, RACE, Venue, each};

fn own(client: &Client) -> Value {
    client.lobby["games"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["own"] == true)
        .cloned()
        .collect()
}

fn progress(venue: &Venue) -> Client {
    let mut client = venue.client();
    client.ok(json!({ "type": "lobby" }));
    client
}

#[test]
fn an_edit_shows_its_errors_and_leaves_running_tables_alone() {
    let venue = Venue::with(&[("race.bgl", RACE)], |_| {});
    let keys = venue.create(json!({ "setup": { "game": "race.bgl", "players": 3 } }));
    let (mut author, mut keys) = venue.seated(&keys, &[0, 1, 2]);
    author.ok(json!({ "type": "lobby" }));
    let listed = &own(&author)[0];
    assert_eq!(
        (&listed["summary"], &listed["about"]),
        (&json!("First to the goal."), &json!("Walk, or leap."))
    );
    assert_eq!(author.table["versions"]["race.bgl"], listed["version"]);

    venue.save("race.bgl", &RACE.replace(">= goal", ">= gaol"));
    author.until(|it| own(it)[0]["playable"] == false);
    let problem = &own(&author)[0]["problems"][0];
    assert_eq!((&problem["file"], &problem["line"]), (&json!("race.bgl"), &json!(10)));
    assert_eq!(problem["excerpt"][1], "gaol");
    author.refused(json!({ "type": "rematch", "latest": true }), "bad_setup");

    // As many editors save: to another file, which then takes the name.
    venue.save(".race.swp", &RACE.replace("goal = 6", "goal = 3"));
    fs::rename(venue.path(".race.swp"), venue.path("race.bgl")).unwrap();
    author.until(|it| own(it)[0]["options"]["goal"] == 3);
    author.play("walk");
    assert_eq!(
        (&author.table["status"], &author.table["options"]["goal"]),
        (&json!("playing"), &json!(6))
    );
    keys["table"] = author.ok(json!({ "type": "rematch", "latest": true }))["table"].clone();
    author.join(&keys);
    author.play("walk");
    assert_eq!(author.table["results"], json!(["win", "loss", "loss"]));
}

#[test]
fn an_image_is_served_from_the_folder_of_the_rules_and_from_nowhere_else() {
    let rules = r#"GAME Art PLAYERS 2 CARD Near IMAGE "near.gif" { }  CARD Far IMAGE "../far.gif" { }
      PUBLIC DECK row { Near Far }  RULES { CHOOSE { "Win" { WIN } } }"#;
    let (venue, image) = (Venue::with(&[("art.bgl", rules)], |_| {}), "GIF89a\x01\0\x01\0\0\0\0;");
    let mut client = progress(&venue);
    assert_eq!(own(&client)[0]["problems"].as_array().unwrap().len(), 2);
    venue.save("../far.gif", image);
    venue.save("near.gif", image);
    client.until(|it| own(it)[0]["images"]["near.gif"].is_string());
    let listed = &own(&client)[0];
    let served = venue.get(listed["images"]["near.gif"].as_str().unwrap());
    assert!(served.head.contains("image/gif") && served.body == image, "{served:?}");
    let why = "the image `../far.gif` is left out: rules may read only files in or below their own folder";
    assert_eq!(each(&listed["problems"], "message"), json!([why]));
}

#[cfg(unix)]
#[test]
fn a_file_that_could_not_be_read_is_tried_again() {
    use std::os::unix::fs::PermissionsExt;
    let mut venue = Venue::closed(&[("race.bgl", RACE)]);
    let path = venue.path("race.bgl");
    let allow = |mode| fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
    allow(0);
    // Root reads any file.
    let is_readable = fs::read(&path).is_ok();
    venue.restart();
    let mut client = progress(&venue);
    assert_eq!(own(&client)[0]["playable"], is_readable);
    allow(0o600);
    client.until(|it| own(it)[0]["playable"] == true);
}

#[test]
fn levels_are_listed_by_their_numbers() {
    let venue = Venue::with(&[("level-10.bgl", RACE), ("level-2.bgl", RACE)], |_| {});
    assert_eq!(each(&own(&progress(&venue)), "id"), json!(["level-2.bgl", "level-10.bgl"]));
}

#[test]
fn files_come_and_go_and_their_places_stay_unsaid() {
    let mut venue =
        Venue::closed(&[("race.bgl", RACE), ("notes.json", "{}"), ("word.bgl", "{\\rtf1")]);
    let named = venue.folder.path().join("race.bgl");
    fs::write(&named, RACE).unwrap();
    venue.serve(vec![venue.path(""), named.clone(), venue.path("race.bgl"), "hearts".into()]);
    venue.restart();
    let mut client = progress(&venue);
    assert_eq!(each(&own(&client), "id"), json!(["race.bgl", "word.bgl", "2/race.bgl"]));
    assert_eq!(own(&client)[1]["problems"][0]["message"], "`word.bgl` is a rich text document");

    fs::create_dir(venue.path("more")).unwrap();
    venue.save("more/new.baba", "b i y f i n\nB . . . . F\n");
    venue.save("more/mine.fw", "edition: standard\n1: +\n");
    fs::remove_file(venue.path("word.bgl")).unwrap();
    fs::remove_file(named).unwrap();
    client.until(|it| each(&own(it), "playable") == json!([true, true, false]));
    assert_eq!(each(&own(&client), "id"), json!(["more/new.baba", "race.bgl", "2/race.bgl"]));
    assert_eq!(client.lobby["decks"][0]["id"], "more/mine.fw");
    let folder = venue.folder.path().to_str().unwrap();
    assert!(client.heard.iter().all(|message| !message.contains(folder)));
}

#[test]
fn no_path_outside_the_given_ones_is_served() {
    let mut venue = Venue::closed(&[(".hidden.bgl", RACE)]);
    let outside = venue.folder.path().join("outside.bgl");
    fs::write(&outside, RACE).unwrap();
    #[cfg(unix)]
    for (target, link) in [(&*outside, "link.bgl"), (venue.folder.path(), "up")] {
        std::os::unix::fs::symlink(target, venue.path(link)).unwrap();
    }
    venue.restart();
    let mut client = progress(&venue);
    assert_eq!(own(&client), json!([]));
    for id in
        ["../outside.bgl", outside.to_str().unwrap(), "link.bgl", "up/outside.bgl", ".hidden.bgl"]
    {
        client.refused(json!({ "type": "create", "setup": { "game": id } }), "not_found");
        let setup = json!({ "game": "format-war", "decks": [{ "id": id }, { "id": "miser" }] });
        client.refused(json!({ "type": "preview", "setup": setup }), "not_found");
    }
    for path in
        ["/web/../Cargo.toml", "/web/%2e%2e/Cargo.toml", "/web/..%2fCargo.toml", "/tables.db"]
    {
        assert_eq!(venue.get(path).status, 404, "{path}");
    }
}

#[test]
fn a_record_goes_on_from_its_last_move() {
    let mut venue = Venue::new();
    let (mut solver, keys) =
        venue.seated(&venue.create(json!({ "setup": { "game": "baba" } })), &[0]);
    solver.play("> > ^ > > V");
    let mut record: Value =
        serde_json::from_str(&venue.download(&keys, "record.json").body).unwrap();
    record["moves"].as_array_mut().unwrap().pop();
    venue.save("saved.json", &record.to_string());
    venue.serve(vec![venue.path(""), venue.path("saved.json")]);
    venue.restart();
    let (mut solver, _) =
        venue.seated(&venue.create(json!({ "setup": { "game": "saved.json" } })), &[0]);
    assert_eq!(solver.table["moves_played"], 5);
    solver.play("V");
    assert_eq!(solver.table["results"], json!(["win"]));
}

#[test]
fn a_path_that_can_be_no_game_stops_the_start() {
    let mut venue = Venue::closed(&[("race.bgl", RACE), ("notes.txt", "")]);
    for (name, part) in
        [("rase.bgl", "did you mean"), ("notes.txt", "cannot tell"), ("gone.fw", "no file")]
    {
        venue.serve(vec![venue.path(name)]);
        assert!(venue.refusal().contains(part), "{}", venue.refusal());
    }
}

#[test]
fn a_report_tells_its_progress_and_can_be_cancelled() {
    let venue = Venue::with(&[("race.bgl", RACE)], |_| {});
    let mut client = venue.client();
    client.send(&json!({ "type": "report", "id": 1, "setup": { "game": "hearts" } }));
    client.refused(json!({ "type": "report", "setup": { "game": "hearts" } }), "busy");
    client.refused(json!({ "type": "cancel" }), "cancelled");
    assert_eq!(client.answer().unwrap()["type"], "ok");

    let done = client.ok(json!({ "type": "report", "id": 2, "setup": { "game": "race.bgl" } }));
    assert!(client.heard.iter().any(|it| it.starts_with(r#"{"type":"progress","id":2,"stage":"#)));
    let page = venue.get(done["path"].as_str().unwrap());
    assert!(page.body.contains("Race") && page.body.contains("100,000"), "{page:?}");
    assert!(page.head.contains("default-src 'none'; style-src 'unsafe-inline'"));
}

#[test]
fn each_level_of_a_set_is_a_game() {
    let mut venue = Venue::new();
    let ascii = "_________\n_B12.F13_\n_b.f...._\n_________";
    let levels = json!({ "levels": [{ "id": 4, "ascii": "_" }, { "id": "b", "ascii": ascii }] });
    venue.save("set.json", &levels.to_string());
    venue.serve(vec![venue.path("set.json")]);
    venue.restart();
    let listed = own(&progress(&venue));
    assert_eq!(each(&listed, "id"), json!(["set.json/4", "set.json/b"]));
    assert_eq!(each(&listed, "playable"), json!([false, true]));
    assert_eq!(each(&listed, "engine"), json!(["keke", "keke"]));
    let (mut solver, _) =
        venue.seated(&venue.create(json!({ "setup": { "game": "set.json/b" } })), &[0]);
    solver.play("r s r");
    assert_eq!(solver.table["results"], json!(["win"]));
}

#[test]
fn a_reports_commands_name_the_game_as_the_command_line_does() {
    let mut venue = Venue::closed(&[]);
    let level = |id| json!({ "id": id, "ascii": "_________\n_B12.F13_\n_b.f...._\n_________" });
    venue.save("set.json", &json!({ "levels": [level("a"), level("b")] }).to_string());
    venue.serve(vec![venue.path("set.json")]);
    venue.restart();
    let library = venue.server().registry.services.library();
    let arguments = |setup| {
        library.prepare(serde_json::from_value(setup).unwrap(), None).unwrap().arguments().join(" ")
    };
    assert_eq!(arguments(json!({ "game": "set.json/b" })), "set.json --level=b");
    assert_eq!(arguments(json!({ "game": "keke" })), "keke");
    let pig = json!({ "game": "pig", "players": 3, "options": { "goal": 30 } });
    assert_eq!(arguments(pig), "pig --players 3 --set goal=30");
    let decks = json!([{ "id": "miser" }, { "text": "edition: standard\n1: +\n" }]);
    assert_eq!(arguments(json!({ "game": "format-war", "decks": decks })), "miser deck-2.fw");
}
