//! How a connection ends, by RFC 6455.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::json;
use tungstenite::Message;
use tungstenite::protocol::CloseFrame;
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};

use super::{PATIENCE, Venue};

#[test]
fn a_closing_frame_is_echoed_though_answers_still_wait() {
    let venue = Venue::new();
    let mut client = venue.client();
    client.catch_up();
    // Unflushed, so that both arrive together.
    client.socket.write(Message::text(r#"{"type":"ping"}"#)).unwrap();
    client.socket.close(Some(CloseFrame { code: CloseCode::Normal, reason: "".into() })).unwrap();
    assert_eq!(client.close_code(), Some(1000));
}

#[test]
fn a_broken_frame_closes_with_the_code_of_its_kind() {
    let venue = Venue::new();
    for (kind, code) in [(Data::Text, 1007), (Data::Continue, 1002)] {
        let mut client = venue.client();
        let frame = Frame::message(vec![0xff], OpCode::Data(kind), true);
        client.socket.send(Message::Frame(frame)).unwrap();
        assert_eq!(client.close_code(), Some(code));
    }
}

#[test]
fn a_client_that_answers_no_ping_is_dropped() {
    let venue = Venue::with(&[], |limits| limits.silence = Duration::from_millis(300));
    // With no library, since that would answer.
    let mut stream = TcpStream::connect(venue.server().socket_address()).unwrap();
    let request = "GET /api/v1/socket HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\n\
        Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
        Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
    stream.write_all(request.as_bytes()).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let mut bytes = Vec::new();
    // Pings would keep a connection that is never dropped from timing out.
    stream.take(1_000).read_to_end(&mut bytes).unwrap();
    let going_away = [0x88, 2, 0x03, 0xe9];
    assert!(bytes.ends_with(&going_away), "{bytes:?}");
}

#[test]
fn a_client_that_is_turned_away_is_told_to_try_again() {
    let venue = Venue::with(&[], |limits| limits.connections = 0);
    let mut client = venue.client();
    client.refused(json!({ "type": "ping" }), "full");
    assert_eq!(client.close_code(), Some(1013));
}
