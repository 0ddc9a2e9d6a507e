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

use crate::guests::Guest;
use crate::limits::{MESSAGE_BYTES, REQUESTS_AT_ONCE, REQUESTS_PER_SECOND};
use crate::outbox::{Outbox, Outgoing};
use crate::protocol::{Code, Notice, Refusal, VERSION, read_request};
use crate::registry::Registry;
use client::Client;

const FAREWELL_TIME: Duration = Duration::from_secs(2);

const RATE: Quota = Quota::per_second(NonZeroU32::new(REQUESTS_PER_SECOND).unwrap())
    .allow_burst(NonZeroU32::new(REQUESTS_AT_ONCE).unwrap());

type Sink = SplitSink<WebSocket, Message>;
type Stream = SplitStream<WebSocket>;

/// `address` is where other machines reach the server.
pub async fn serve(
    socket: WebSocket,
    (registry, guest): (Arc<Registry>, Arc<Guest>),
    address: Option<&str>,
) {
    let ((mut sink, mut stream), limits) = (socket.split(), registry.services.limits);
    let (outbox, mut outgoing) = Outbox::new(limits.backlog_bytes);
    outbox.send(&Notice::Welcome {
        protocol: VERSION,
        release: env!("CARGO_PKG_VERSION"),
        address,
    });
    let mut client = Client::new(registry, guest, outbox.clone());
    let code = tokio::select! {
        code = read(&mut stream, &mut client, limits.silence) => Some(code),
        () = write(&mut sink, &mut outgoing, limits.silence / 3) => None,
        () = outbox.dropped() => None,
    };
    outbox.drop_client();
    client.leave().await;
    if let Some(code) = code {
        say_farewell((sink, stream), outgoing.rest().map(Message::Text).collect(), code).await;
    }
}

/// Tells a client why it cannot stay.
pub async fn turn_away(socket: WebSocket, refusal: &Refusal) {
    let notice = Message::Text(Notice::Refused { id: &Value::Null, refusal }.written());
    say_farewell(socket.split(), vec![notice], close_code::AGAIN).await;
}

async fn say_farewell(
    (mut sink, mut stream): (Sink, Stream),
    mut messages: Vec<Message>,
    code: u16,
) {
    messages.push(Message::Close(Some(CloseFrame { code, reason: "".into() })));
    let mut messages = futures_util::stream::iter(messages).map(Ok);
    let handshake = async {
        // This fails if the client has closed first. Reading on then sends the reply that it is owed.
        sink.send_all(&mut messages).await.ok();
        // To hang up on unread bytes is a reset, which can cost the client what was just sent.
        while let Some(Ok(_)) = stream.next().await {}
    };
    timeout(FAREWELL_TIME, handshake).await.ok();
}

/// Returns the code to close with.
async fn read(stream: &mut Stream, client: &mut Client, silence: Duration) -> u16 {
    let allowance = RateLimiter::direct(RATE);
    while let Ok(Some(message)) = timeout(silence, stream.next()).await {
        let (id, request) = match message {
            Ok(Message::Text(text)) => read_request(&text),
            Ok(Message::Binary(_)) => {
                (Value::Null, Err(Code::BadRequest.because("a request is a text message")))
            }
            Ok(Message::Ping(_) | Message::Pong(_)) => continue,
            Ok(Message::Close(_)) => return close_code::NORMAL,
            Err(error) => match error.into_inner().downcast_ref() {
                Some(tungstenite::Error::Capacity(_)) => {
                    let why = format!("a message may have up to {} KiB", MESSAGE_BYTES >> 10);
                    client.refuse(&Value::Null, Code::TooLarge.because(why));
                    return close_code::SIZE;
                }
                Some(tungstenite::Error::Utf8(_)) => return close_code::INVALID,
                _ => return close_code::PROTOCOL,
            },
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

async fn write(sink: &mut Sink, outgoing: &mut Outgoing, ping_every: Duration) {
    let mut pings = interval_at(Instant::now() + ping_every, ping_every);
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
