//! The rooms of a server: it keeps in memory the tables that are in use.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use tokio::sync::OwnedSemaphorePermit;

use crate::background::blocking;
use crate::guests::Guest;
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
    _share: OwnedSemaphorePermit,
}

/// A room stays open while anyone has a handle for it.
pub type RoomHandle = Arc<Arc<Room>>;

impl Registry {
    pub fn new(services: Services) -> Registry {
        Registry { services: Arc::new(services), rooms: Mutex::default() }
    }

    /// Without opening it.
    pub fn open_room(&self, address: Token) -> Option<RoomHandle> {
        self.rooms().get(&address).map(|open| Arc::clone(&open.handle))
    }

    /// If it is not open yet, it counts as this guest's.
    pub async fn room(&self, address: Token, guest: &Arc<Guest>) -> Result<RoomHandle, Refusal> {
        if let Some(room) = self.open_room(address) {
            return Ok(room);
        }
        let store = Arc::clone(&self.services.store);
        blocking(move || store.find(address)).await?;
        let (mut rooms, most) = (self.rooms(), self.services.limits.open_tables);
        if let Some(open) = rooms.get(&address) {
            return Ok(Arc::clone(&open.handle));
        }
        if guest.rooms.available_permits() == 0 {
            close_unused(&mut rooms, |open| Arc::ptr_eq(&open.handle.host, guest));
        } else if rooms.len() >= most {
            close_unused(&mut rooms, |_| true);
        }
        if rooms.len() >= most {
            return Err(
                Code::Full.because(format!("this server has {most} tables in play, its most"))
            );
        }
        let share = Arc::clone(&guest.rooms).try_acquire_owned().map_err(|_| {
            let most = self.services.limits.open_tables_per_guest;
            Code::Full.because(format!("your address has {most} tables in play, its most"))
        })?;
        let handle = Arc::new(Room::open(address, Arc::clone(guest), Arc::clone(&self.services)));
        rooms.insert(
            address,
            Open { handle: Arc::clone(&handle), last_used: Instant::now(), _share: share },
        );
        Ok(handle)
    }

    pub async fn close_idle_rooms(self: Arc<Self>) {
        loop {
            tokio::time::sleep(LINGER / 12).await;
            close_unused(&mut self.rooms(), |open| open.last_used.elapsed() >= LINGER);
            self.services.guests.forget_those_gone();
        }
    }

    fn rooms(&self) -> MutexGuard<'_, HashMap<Token, Open>> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn close_unused(rooms: &mut HashMap<Token, Open>, may_go: impl Fn(&Open) -> bool) {
    rooms.retain(|_, open| {
        if Arc::strong_count(&open.handle) > 1 {
            open.last_used = Instant::now();
            return true;
        }
        !may_go(open) || !open.handle.try_close()
    });
}
