//! What the routes share.

use std::sync::Arc;

use tokio::sync::Semaphore;

use crate::protocol::{Code, Refusal};
use crate::registry::Registry;
use crate::studio::Workplace;

pub struct Site {
    pub registry: Arc<Registry>,
    /// Where other machines reach the server, if they can.
    pub address: Option<String>,
    pub sockets: Semaphore,
    pub workplace: Option<Arc<Workplace>>,
}

impl Site {
    pub fn workplace(&self) -> Result<Arc<Workplace>, Refusal> {
        self.workplace
            .clone()
            .ok_or_else(|| Code::NotFound.because("`ruleplay studio` starts the studio"))
    }
}
