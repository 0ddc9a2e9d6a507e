//! The rooms of a server: it keeps in memory the tables that are in use.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::background::blocking;
use crate::limits::LINGER;
use crate::protocol::{Code, Refusal};
use crate::room::Room;
use crate::services::Services;
use crate::token::Token;

pub struct Registry {
    pub services: Arc<Services>,
    rooms: Mutex<HashMap<Token, Open>>,
}

struct Open {
    handle: RoomHandle,
    last_used: Instant,
}

/// A room stays open while anyone has a handle for it.
pub type RoomHandle = Arc<Arc<Room>>;

impl Registry {
    pub fn new(services: Services) -> Registry {
        Registry { services: Arc::new(services), rooms: Mutex::default() }
    }

    pub async fn room(&self, address: Token) -> Result<RoomHandle, Refusal> {
        if let Some(open) = self.rooms().get(&address) {
            return Ok(Arc::clone(&open.handle));
        }
        let store = Arc::clone(&self.services.store);
        let row = blocking(move || store.find(address)).await?;
        let (mut rooms, most) = (self.rooms(), self.services.limits.open_tables);
        if rooms.len() >= most {
            close_unused(&mut rooms, Duration::ZERO);
        }
        if rooms.len() >= most && !rooms.contains_key(&address) {
            return Err(
                Code::Full.because(format!("this server has {most} tables in play, its most"))
            );
        }
        let open = rooms.entry(address).or_insert_with(|| Open {
            handle: Arc::new(Room::open(row, Arc::clone(&self.services))),
            last_used: Instant::now(),
        });
        Ok(Arc::clone(&open.handle))
    }

    pub async fn close_idle_rooms(self: Arc<Self>) {
        loop {
            tokio::time::sleep(LINGER / 12).await;
            close_unused(&mut self.rooms(), LINGER);
        }
    }

    fn rooms(&self) -> MutexGuard<'_, HashMap<Token, Open>> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn close_unused(rooms: &mut HashMap<Token, Open>, unused_for: Duration) {
    rooms.retain(|_, open| {
        if Arc::strong_count(&open.handle) > 1 {
            open.last_used = Instant::now();
            return true;
        }
        open.last_used.elapsed() < unused_for || !open.handle.try_close()
    });
}
