//! The routes. Only the studio's socket, which takes a key, reads a file.

mod downloads;
mod guard;
mod listener;
mod page;
mod site;

use std::sync::Arc;

use axum::extract::{State, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router, middleware};

pub use guard::Hosts;
pub use listener::accept;
pub use site::Site;

use self::guard::Caller;
use crate::limits::MESSAGE_BYTES;
use crate::protocol::{Code, Refusal};
use crate::{connection, studio};

/// Most requests are tiny, and the default of 128 KiB for each socket would be most of our memory.
const READ_BUFFER_BYTES: usize = 1 << 10;

pub fn routes(site: Site, hosts: Hosts) -> Router {
    Router::new()
        .route("/", get(page::index))
        .route("/t/{table}", get(page::index))
        .route("/studio", get(page::studio))
        .route("/studio/socket", get(studio_socket))
        .route("/web/{*file}", get(page::file))
        .route("/api/v1/socket", get(socket))
        .route("/api/v1/tables/{table}/record.json", get(downloads::record))
        .route("/api/v1/tables/{table}/game.gif", get(downloads::gif))
        .route("/api/v1/reports/{report}", get(downloads::report))
        .route("/api/v1/images/{image}", get(downloads::image))
        .fallback(async || Code::NotFound.because("there is nothing at this address"))
        .layer(middleware::from_fn_with_state(Arc::new(hosts), guard::guard))
        .with_state(Arc::new(site))
}

async fn socket(
    State(site): State<Arc<Site>>,
    Extension(Caller(caller)): Extension<Caller>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let upgrade = upgrade.max_message_size(MESSAGE_BYTES).max_frame_size(MESSAGE_BYTES);
    let upgrade = upgrade.read_buffer_size(READ_BUFFER_BYTES).write_buffer_size(0);
    upgrade.on_upgrade(async move |socket| {
        let guest = site.registry.services.guests.at(caller);
        let Ok(_share) = guest.sockets.try_acquire() else {
            let most = site.registry.services.limits.connections_per_guest;
            let refusal =
                Code::Full.because(format!("your address has {most} connections, its most"));
            return connection::turn_away(socket, &refusal).await;
        };
        let Ok(_place) = site.sockets.try_acquire() else {
            let most = site.registry.services.limits.connections;
            let refusal =
                Code::Full.because(format!("this server has {most} connections, its most"));
            return connection::turn_away(socket, &refusal).await;
        };
        connection::serve(
            socket,
            (Arc::clone(&site.registry), Arc::clone(&guest)),
            site.address.as_deref(),
        )
        .await;
    })
}

async fn studio_socket(
    State(site): State<Arc<Site>>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    Ok(studio::upgrade(site.workplace()?, &headers, upgrade))
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = match self.code {
            Code::NotFound => StatusCode::NOT_FOUND,
            Code::NotOver => StatusCode::FORBIDDEN,
            Code::Full | Code::Busy => StatusCode::SERVICE_UNAVAILABLE,
            Code::Storage | Code::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::BAD_REQUEST,
        };
        (status, self.message + "\n").into_response()
    }
}
