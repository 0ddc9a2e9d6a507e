//! Each limit gives a clear refusal, and spares everyone else.

use std::time::Duration;

use serde_json::json;

use super::{Client, Venue};
use crate::limits::{FILES, MESSAGE_BYTES, REQUESTS_AT_ONCE};

#[test]
fn a_message_has_a_size() {
    let venue = Venue::new();
    let mut client = venue.client();
    client.ok(json!({ "type": "ping", "id": "x".repeat(MESSAGE_BYTES - 100) }));
    client.send(&json!({ "type": "ping", "id": "x".repeat(MESSAGE_BYTES) }));
    let refusal = client.answer().unwrap();
    assert_eq!((&refusal["code"], client.next()), (&json!("too_large"), None));
}

#[test]
fn a_flood_of_requests_is_refused() {
    let venue = Venue::new();
    let mut client = venue.client();
    let flood = 10 * REQUESTS_AT_ONCE as usize;
    (0..flood).for_each(|_| client.send(&json!({ "type": "ping" })).unwrap());
    let refused = (0..flood).position(|_| client.answer().unwrap()["code"] == "too_fast");
    assert!(refused >= Some(REQUESTS_AT_ONCE as usize), "{refused:?}");
    venue.client().catch_up();
}

#[test]
fn connections_are_counted() {
    let venue = Venue::with(&[], |limits| limits.connections = 2);
    let mut clients = [venue.client(), venue.client()];
    assert!(clients.iter_mut().all(|client| client.next().unwrap()["type"] == "welcome"));
    assert_eq!(venue.client().answer().unwrap()["code"], "full");
}

#[test]
fn one_address_uses_up_its_own_share_and_no_more() {
    let venue = Venue::with(&[], |limits| {
        (limits.connections_per_guest, limits.daily_tables_per_guest) = (1, 2);
    });
    let from = |callers| Client::forwarded(venue.server().socket_address(), callers);
    let create = || json!({ "type": "create", "setup": { "game": "baba" } });
    let mut greedy = from("192.0.2.1");
    (0..2).for_each(|_| _ = greedy.ok(create()));
    greedy.refused(create(), "full");
    // Only the last address is the proxy's word.
    assert_eq!(from("192.0.2.9, 192.0.2.1").answer().unwrap()["code"], "full");
    from("192.0.2.2").ok(create());
}

#[test]
fn a_crowd_keeps_no_player_from_their_seat() {
    let venue = Venue::with(&[], |limits| limits.connections_per_table = 2);
    let keys = venue.create(json!({ "setup": { "game": "hex" } }));
    let (mut player, own) = venue.seated(&keys, &[0]);
    player.ok(json!({ "type": "leave" }));
    let _crowd = [venue.spectator(&keys), venue.spectator(&keys)];
    venue.client().refused(json!({ "type": "join", "table": keys["table"] }), "full");
    player.join(&own);
    assert_eq!(player.table["viewer"], 0);
}

#[test]
fn tables_are_counted_and_one_that_is_left_gives_way() {
    let venue = Venue::with(&[], |limits| (limits.open_tables, limits.stored_tables) = (1, 2));
    let create = json!({ "type": "create", "setup": { "game": "baba" } });
    let [first, second] = [0, 1].map(|_| venue.create(create.clone()));
    venue.client().refused(create, "full");
    let (mut player, own) = venue.seated(&first, &[0]);
    player.play(">");
    venue.client().refused(json!({ "type": "join", "table": second["table"] }), "full");
    player.join(&second);
    player.join(&own);
    assert_eq!((&player.table["viewer"], &player.table["moves_played"]), (&json!(0), &json!(1)));
}

#[test]
fn moves_are_counted() {
    let venue = Venue::with(&[], |limits| limits.moves_per_table = 2);
    let (mut player, _) = venue.seated(&venue.create(json!({ "setup": { "game": "baba" } })), &[0]);
    player.play("< >");
    player.refused(player.moving("<"), "full");
}

#[test]
fn a_client_that_does_not_read_is_dropped_and_holds_up_nobody() {
    let wide = "GAME Wide PLAYERS 1 GRID Board 40 BY 40 TOKEN Pin
      SETUP { SPAWN Pin TO Board[1, 1] } RULES { CHOOSE { \"On\" { } } END TURN }";
    let venue = Venue::with(&[("wide.bgl", wide)], |limits| limits.backlog_bytes = 1 << 20);
    let keys = venue.create(json!({ "setup": { "game": "wide.bgl" } }));
    let (_asleep, (mut player, _)) = (venue.spectator(&keys), venue.seated(&keys, &[0]));
    assert_eq!(player.table["spectators"], 1);
    let is_dropped = (0..150).any(|_| {
        player.ok(player.moving("on"));
        player.table["spectators"] == 0
    });
    assert!(is_dropped);
}

#[test]
fn files_are_counted() {
    let venue = Venue::closed(&[]);
    (0..=FILES).for_each(|number| venue.save(&format!("{number}.baba"), ""));
    assert!(venue.refusal().contains("more than 1000 games and decks"), "{}", venue.refusal());
}

#[test]
fn a_hint_that_runs_out_of_time_says_that_it_does_not_know() {
    let vast = "GAME Vast PLAYERS 1 n = 0 RULES { SELECT NUMBER AS d IN 1 TO 9  n = (n * 10) + d  IF n == 0 - 1 { LOSE } END TURN }";
    let venue = Venue::with(&[("vast.bgl", vast)], |limits| limits.hint_time = Duration::ZERO);
    let keys = venue.create(json!({ "setup": { "game": "vast.bgl" } }));
    let hint = venue.seated(&keys, &[0]).0.ok(json!({ "type": "hint" }));
    assert_eq!((&hint["status"], &hint["move"]), (&json!("unknown"), &json!(null)));
}

#[test]
fn a_gif_that_runs_out_of_time_is_refused_and_not_cut_short() {
    let venue = Venue::with(&[], |limits| limits.gif_time = Duration::ZERO);
    let (mut solver, keys) =
        venue.seated(&venue.create(json!({ "setup": { "game": "baba" } })), &[0]);
    solver.play("> > ^ > > V");
    let refusal = venue.download(&keys, "game.gif");
    assert!(refusal.status == 503 && refusal.body.contains("`ruleplay render`"), "{refusal:?}");
}

#[test]
fn a_report_that_runs_out_of_time_says_so() {
    let venue = Venue::with(&[], |limits| limits.report_time = Duration::ZERO);
    let done = venue.client().ok(json!({ "type": "report", "setup": { "game": "love-letter" } }));
    let page = venue.get(done["path"].as_str().unwrap()).body;
    assert!(page.contains("The report was interrupted") && !page.contains("NaN"), "{page}");
    assert!(!page.contains("never ran"), "no games are no evidence: {page}");
}
