//! One WebSocket: its two directions, and the limits on what comes in.

mod client;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use governor::{Quota, RateLimiter};
use serde_json::Value;
use tokio::time::{Instant, interval_at, sleep, timeout};

use crate::hall::Hall;
use crate::limits::{MESSAGE_BYTES, REQUESTS_AT_ONCE, REQUESTS_PER_SECOND, SILENCE};
use crate::outbox::{Outbox, Outgoing};
use crate::protocol::{Code, Notice, Refusal, VERSION, read_request};
use client::Client;

const PING_EVERY: Duration = Duration::from_secs(SILENCE.as_secs() / 3);
const FAREWELL_TIME: Duration = Duration::from_secs(2);

const RATE: Quota = Quota::per_second(NonZeroU32::new(REQUESTS_PER_SECOND).unwrap())
    .allow_burst(NonZeroU32::new(REQUESTS_AT_ONCE).unwrap());

type Sink = SplitSink<WebSocket, Message>;

/// `address` is where other machines reach the server.
pub async fn serve(socket: WebSocket, hall: Arc<Hall>, address: Option<&str>) {
    let (mut sink, stream) = socket.split();
    let (outbox, mut outgoing) = Outbox::new(hall.services.limits.backlog_bytes);
    outbox.send(&Notice::Welcome {
        protocol: VERSION,
        release: env!("CARGO_PKG_VERSION"),
        address,
    });
    let mut client = Client::new(hall, outbox.clone());
    let code = tokio::select! {
        code = read(stream, &mut client) => Some(code),
        () = write(&mut sink, &mut outgoing) => None,
        () = outbox.dropped() => None,
    };
    outbox.drop_client();
    client.leave().await;
    if let Some(code) = code {
        say_farewell(&mut sink, outgoing.rest().map(Message::Text).collect(), code).await;
    }
}

/// Tells a client why it cannot stay.
pub async fn turn_away(socket: WebSocket, refusal: &Refusal) {
    let notice = Message::Text(Notice::Refused { id: &Value::Null, refusal }.written());
    say_farewell(&mut socket.split().0, vec![notice], close_code::AGAIN).await;
}

async fn say_farewell(sink: &mut Sink, mut messages: Vec<Message>, code: u16) {
    messages.push(Message::Close(Some(CloseFrame { code, reason: "".into() })));
    let mut messages = futures_util::stream::iter(messages).map(Ok);
    timeout(FAREWELL_TIME, sink.send_all(&mut messages)).await.ok();
}

/// Returns the code to close with.
async fn read(mut stream: SplitStream<WebSocket>, client: &mut Client) -> u16 {
    let allowance = RateLimiter::direct(RATE);
    while let Ok(Some(message)) = timeout(SILENCE, stream.next()).await {
        let (id, request) = match message {
            Ok(Message::Text(text)) => read_request(&text),
            Ok(Message::Binary(_)) => {
                (Value::Null, Err(Code::BadRequest.because("a request is a text message")))
            }
            Ok(Message::Ping(_) | Message::Pong(_)) => continue,
            Ok(Message::Close(_)) => return close_code::NORMAL,
            Err(error) => {
                let Some(tungstenite::Error::Capacity(_)) = error.into_inner().downcast_ref()
                else {
                    return close_code::PROTOCOL;
                };
                let why = format!("a message may have up to {} KiB", MESSAGE_BYTES >> 10);
                client.refuse(&Value::Null, Code::TooLarge.because(why));
                return close_code::SIZE;
            }
        };
        if allowance.check().is_err() {
            let why = format!("a connection may ask {REQUESTS_PER_SECOND} times a second");
            client.refuse(&id, Code::TooFast.because(why));
            sleep(Duration::from_secs(1) / REQUESTS_PER_SECOND).await;
            continue;
        }
        match request {
            Ok(request) => client.handle(id, request).await,
            Err(refusal) => client.refuse(&id, refusal),
        }
    }
    close_code::AWAY
}

async fn write(sink: &mut Sink, outgoing: &mut Outgoing) {
    let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
    loop {
        let message = tokio::select! {
            Some(text) = outgoing.next() => Message::Text(text),
            _ = pings.tick() => Message::Ping(Default::default()),
        };
        if sink.send(message).await.is_err() {
            return;
        }
    }
}
