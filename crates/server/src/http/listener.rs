//! Accepts connections, and ends those that ask for nothing.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

/// Connections that are not WebSockets. One more waits until there is room.
const PLAIN_CONNECTIONS: usize = 4_096;
const TIME_TO_ASK: Duration = Duration::from_secs(10);
const LONGEST_STAY: Duration = Duration::from_secs(600);
const HEADER_BYTES: usize = 32 << 10;
/// After the system refused a connection, as it does when it is out of files.
const BREATHER: Duration = Duration::from_millis(100);

pub async fn accept(listener: TcpListener, routes: Router) {
    let places = Arc::new(Semaphore::new(PLAIN_CONNECTIONS));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(TIME_TO_ASK).max_buf_size(HEADER_BYTES);
    while let Ok(place) = Arc::clone(&places).acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            sleep(BREATHER).await;
            continue;
        };
        stream.set_nodelay(true).ok();
        let service = TowerToHyperService::new(routes.clone());
        let connection = http.serve_connection(TokioIo::new(stream), service).with_upgrades();
        tokio::spawn(async move {
            timeout(LONGEST_STAY, connection).await.ok();
            drop(place);
        });
    }
}
