//! A socket is to the page what a worker is in the static site: it takes one request at a time, and to
//! close it stops the job.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;

use axum::extract::WebSocketUpgrade;
use axum::extract::ws::{Message, Utf8Bytes, WebSocket};
use axum::http::HeaderMap;
use axum::http::header::SEC_WEBSOCKET_PROTOCOL;
use axum::response::Response;
use ruleplay_search::threads::STACK_BYTES;
use ruleplay_studio::{Refusal, Watcher};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::Workplace;
use crate::token::Token;

/// A workbook of the greatest size, in Base64.
const MESSAGE_BYTES: usize = 128 << 20;

/// The key comes as the name of the protocol, since a page can set no other header, and addresses are logged.
pub fn upgrade(
    workplace: Arc<Workplace>,
    headers: &HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let given =
        headers.get(SEC_WEBSOCKET_PROTOCOL).and_then(|it| it.to_str().ok()).unwrap_or_default();
    let (is_owner, upgrade) =
        (Token::parse(given) == Some(workplace.key), upgrade.protocols([given.to_owned()]));
    if !is_owner {
        let why =
            "this page has no key to the studio; open the link that `ruleplay studio` printed";
        let refusal = json!({ "refusal": Refusal::because(why) }).to_string();
        return upgrade.on_upgrade(async |mut socket| _ = socket.send(refusal.into()).await);
    }
    let upgrade = upgrade.max_message_size(MESSAGE_BYTES).max_frame_size(MESSAGE_BYTES);
    upgrade.on_upgrade(async move |mut socket| {
        while let Some(request) = next_request(&mut socket).await
            && serve(&workplace, request, &mut socket).await.is_some()
        {}
    })
}

async fn next_request(socket: &mut WebSocket) -> Option<Utf8Bytes> {
    loop {
        match socket.recv().await?.ok()? {
            Message::Text(request) => return Some(request),
            Message::Ping(_) | Message::Pong(_) => {}
            Message::Binary(_) | Message::Close(_) => return None,
        }
    }
}

/// `None` if the page has gone.
async fn serve(
    workplace: &Arc<Workplace>,
    request: Utf8Bytes,
    socket: &mut WebSocket,
) -> Option<()> {
    let (workplace, (tell, mut news)) = (Arc::clone(workplace), unbounded_channel());
    let work = move || {
        let mut page = Page(tell);
        let answer = catch_unwind(AssertUnwindSafe(|| workplace.answer(&request, &mut page)));
        let bug = |_| Err(Refusal::because("this met a bug in Ruleplay; the terminal tells more"));
        page.0.send(
            answer
                .unwrap_or_else(bug)
                .map_or_else(|it| json!({ "refusal": it }), |it| json!({ "answer": it })),
        )
    };
    thread::Builder::new().stack_size(STACK_BYTES).spawn(work).ok()?;
    loop {
        let message: Value = tokio::select! {
            message = news.recv() => message?,
            _ = next_request(socket) => return None,
        };
        socket.send(message.to_string().into()).await.ok()?;
        if message.get("stage").is_none() {
            return Some(());
        }
    }
}

struct Page(UnboundedSender<Value>);

impl Watcher for Page {
    fn stage(&mut self, name: &str) {
        self.0.send(json!({ "stage": name })).ok();
    }

    fn wants_to_stop(&mut self) -> bool {
        self.0.is_closed()
    }
}
