//! What keeps other sites and malformed requests out.

use serde_json::json;
use tungstenite::Message;

use super::Venue;

#[test]
fn only_known_names_reach_the_server() {
    let venue = Venue::new();
    let status = |host: &str| venue.get_with("/", &format!("Host: {host}")).status;
    let ours = ["localhost:1", "LOCALHOST", "127.0.0.1:7853", "[::1]:7853", "games.example"];
    let others =
        ["other.example", "localhost.other.example", "127.0.0.1.example", "a@localhost", ""];
    assert_eq!((ours.map(status), others.map(status)), ([200; 5], [403; 5]));
    assert!(venue.get_with("/", "Host: other.example").body.contains("--allow-host other.example"));
}

#[test]
fn only_our_own_page_may_open_a_socket() {
    let venue = Venue::new();
    let is_let_in = |origin: &str| {
        let headers = format!("Host: localhost:7853\r\nOrigin: {origin}");
        // Past the guard, it is refused for being no WebSocket.
        venue.get_with("/api/v1/socket", &headers).status != 403
    };
    let ours = ["http://localhost:7853", "https://games.example"];
    let others =
        ["http://other.example", "http://localhost:8000", "http://127.0.0.1:1", "null", ""];
    assert_eq!((ours.map(is_let_in), others.map(is_let_in)), ([true; 2], [false; 5]));
}

#[test]
fn a_proxy_may_add_the_port_or_leave_it_out() {
    let venue = Venue::new();
    let is_let_in = |(host, origin): (&str, &str)| {
        venue.get_with("/api/v1/socket", &format!("Host: {host}\r\nOrigin: {origin}")).status != 403
    };
    let ours = [
        ("games.example:443", "https://games.example"),
        ("games.example", "https://games.example:8443"),
        ("games.example:7853", "https://games.example"),
    ];
    let others = [
        ("games.example:443", "https://other.example"),
        ("games.example:8443", "https://games.example:9000"),
        ("localhost", "http://localhost:8000"),
    ];
    assert_eq!((ours.map(is_let_in), others.map(is_let_in)), ([true; 3], [false; 3]));
}

#[test]
fn the_page_comes_whole_and_under_its_policy() {
    let venue = Venue::new();
    for path in ["/", "/t/anything", "/web/main.js", "/missing"] {
        let head = venue.get(path).head;
        assert!(head.contains("default-src 'none'; script-src 'self'") && head.contains("nosniff"));
    }
    assert!(venue.get("/web/main.js").head.contains("text/javascript"));
    assert!(!venue.get("/").body.contains("//"), "nothing is fetched from elsewhere");
}

#[test]
fn a_malformed_request_is_refused_by_name_and_costs_nothing() {
    let venue = Venue::new();
    let mut client = venue.client();
    let cases = [
        (json!([1]), "expected a map"),
        (json!({}), "missing field `type`"),
        (json!({ "type": "fly" }), "unknown variant `fly`"),
        (json!({ "type": "move", "move": "a1" }), "missing field `position`"),
        (
            json!({ "type": "create", "setup": { "game": "hex", "seed": 1 } }),
            "unknown field `seed`",
        ),
        (json!({ "type": "join", "table": "' OR 1=1" }), "32 hexadecimal digits"),
    ];
    for (request, part) in cases {
        let message = client.refused(request, "bad_request");
        assert!(message.contains(part), "{message}");
    }
    for message in
        [Message::text("{"), Message::text("[".repeat(100_000)), Message::binary(vec![0])]
    {
        client.socket.send(message).unwrap();
        assert_eq!(client.answer().unwrap()["code"], "bad_request");
    }
    let create = |setup| json!({ "type": "create", "setup": setup });
    assert!(client.refused(create(json!({ "game": "hexx" })), "not_found").contains("`hex`"));
    for players in [0, 3, u64::MAX] {
        client.refused(create(json!({ "game": "hex", "players": players })), "bad_setup");
    }
    client.refused(create(json!({ "game": "hex", "options": { "size": 1e30 } })), "bad_setup");
    client
        .refused(json!({ "type": "create", "setup": { "game": "hex" }, "clock": 0 }), "bad_setup");
    client.refused(json!({ "type": "join", "table": "0".repeat(32) }), "not_found");
    assert_eq!(client.ok(json!({ "type": "ping", "id": "last" }))["id"], "last");
}
