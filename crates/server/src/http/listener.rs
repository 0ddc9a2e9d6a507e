//! Accepts connections, and ends those that ask for nothing.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::Request;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::guard::Peer;
use crate::guests::Guests;
use crate::limits::PLAIN_CONNECTIONS;

const TIME_TO_ASK: Duration = Duration::from_secs(10);
const LONGEST_STAY: Duration = Duration::from_secs(600);
const HEADER_BYTES: usize = 32 << 10;
/// After the system refused a connection, as it does when it is out of files.
const BREATHER: Duration = Duration::from_millis(100);

pub async fn accept(listener: TcpListener, routes: Router, guests: Arc<Guests>) {
    let places = Arc::new(Semaphore::new(PLAIN_CONNECTIONS));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(TIME_TO_ASK).max_buf_size(HEADER_BYTES);
    while let Ok(place) = Arc::clone(&places).acquire_owned().await {
        let Ok((stream, peer)) = listener.accept().await else {
            sleep(BREATHER).await;
            continue;
        };
        stream.set_nodelay(true).ok();
        let (guest, routes) = (guests.at(peer.ip()), TowerToHyperService::new(routes.clone()));
        let Ok(share) = Arc::clone(&guest.plain_connections).try_acquire_owned() else { continue };
        let service = service_fn(move |mut request: Request<_>| {
            request.extensions_mut().insert(Peer(peer.ip()));
            routes.call(request)
        });
        let connection = http.serve_connection(TokioIo::new(stream), service).with_upgrades();
        tokio::spawn(async move {
            timeout(LONGEST_STAY, connection).await.ok();
            drop((place, share, guest));
        });
    }
}
