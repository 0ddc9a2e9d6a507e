//! What the routes share.

use std::sync::Arc;

use tokio::sync::Semaphore;

use crate::registry::Registry;

pub struct Site {
    pub registry: Arc<Registry>,
    /// Where other machines reach the server, if they can.
    pub address: Option<String>,
    pub sockets: Semaphore,
}
