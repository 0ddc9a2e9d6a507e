//! A table in memory: one caller at a time, on a thread where it holds up no other table.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ruleplay_search::AnyMatch;
use ruleplay_search::seats::{Bot, Halt};
use tokio::sync::{Mutex, watch};
use tokio::time::{sleep, sleep_until};

use crate::Limits;
use crate::background::blocking;
use crate::guests::Guest;
use crate::protocol::{Code, Refusal};
use crate::services::Services;
use crate::table::{Agenda, Table};
use crate::token::{Token, fresh_generator};

/// After a move of a bot or the clock could not be stored.
const RETRY_AFTER: Duration = Duration::from_secs(2);

pub struct Room {
    address: Token,
    /// Who opened it.
    pub host: Arc<Guest>,
    slot: Arc<Mutex<Slot>>,
    /// `None` once the room is closed.
    agenda: watch::Sender<Option<Agenda>>,
    services: Arc<Services>,
}

enum Slot {
    Unloaded,
    Loaded(Box<Table>),
    /// Another room may have the table now.
    Closed,
}

impl Room {
    /// The table is read from the store when it is first used.
    pub fn open(address: Token, host: Arc<Guest>, services: Arc<Services>) -> Arc<Room> {
        let (slot, agenda) =
            (Mutex::new(Slot::Unloaded), watch::Sender::new(Some(Agenda::Nothing)));
        let room = Arc::new(Room { address, host, slot: Arc::new(slot), agenda, services });
        tokio::spawn(Arc::clone(&room).conduct());
        room
    }

    /// Fails if the table is in use at this moment.
    pub fn try_close(&self) -> bool {
        let Ok(mut slot) = self.slot.try_lock() else { return false };
        *slot = Slot::Closed;
        self.agenda.send_replace(None);
        true
    }

    pub async fn with<T: Send + 'static>(
        self: &Arc<Self>,
        job: impl FnOnce(&mut Table) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (room, mut slot) = (Arc::clone(self), Arc::clone(&self.slot).lock_owned().await);
        blocking(move || room.run(&mut slot, job)).await
    }

    fn run<T>(
        &self,
        slot: &mut Slot,
        job: impl FnOnce(&mut Table) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        if matches!(slot, Slot::Unloaded) {
            *slot = Slot::Loaded(Box::new(self.services.load(self.address)?));
        }
        let Slot::Loaded(table) = slot else {
            return Err(Code::NotJoined.because("join the table again"));
        };
        let result = panic::catch_unwind(AssertUnwindSafe(|| job(table)));
        let mut agenda = Agenda::Nothing;
        if table.is_deleted() {
            // Whoever comes next finds that the store has no such table.
            *slot = Slot::Unloaded;
        } else if result.is_ok() {
            agenda = table.agenda();
            // It learns while people make their first moves.
            if table.needs_skill() {
                self.services.skills.follow(table.book());
            }
        } else {
            // What is in memory may be half changed, but what is stored is whole.
            table.drop_visitors();
            *slot = Slot::Unloaded;
        }
        self.agenda.send_if_modified(|old| old.replace(agenda.clone()) != Some(agenda));
        result.unwrap_or_else(|_| Err(Refusal::of_panic()))
    }

    /// Follows the agenda until the room is closed.
    async fn conduct(self: Arc<Self>) {
        let mut agendas = self.agenda.subscribe();
        loop {
            let Some(agenda) = agendas.borrow_and_update().clone() else { return };
            let carry_out = async {
                self.carry_out(agenda).await.ok();
                sleep(RETRY_AFTER).await;
            };
            tokio::select! {
                _ = agendas.changed() => {}
                () = carry_out => {}
            }
        }
    }

    async fn carry_out(self: &Arc<Self>, agenda: Agenda) -> Result<(), Refusal> {
        match agenda {
            Agenda::Nothing => std::future::pending().await,
            Agenda::TimeOut { position, at } => {
                sleep_until(at).await;
                self.with(move |table| table.time_out(position)).await
            }
            Agenda::Think { position, bot, not_before } => {
                let pause = sleep_until(not_before);
                let (thought, ()) = tokio::join!(self.think(bot), pause);
                let name = thought?;
                self.with(move |table| table.play_for_bot(position, &name)).await
            }
        }
    }

    async fn think(self: &Arc<Self>, bot: Bot) -> Result<String, Refusal> {
        let Limits { bot_patience, bot_grace, .. } = self.services.limits;
        let due = Instant::now() + bot_patience;
        let think = move |play: Box<dyn AnyMatch>, bot: Bot| {
            let halt = Halt::at(due.max(Instant::now() + bot_grace));
            Ok(play.think(&bot, &mut fresh_generator(), halt))
        };
        // It has nothing to think about, and so does not queue behind those that have.
        if bot == Bot::Random {
            return self.with(move |table| think(table.copy_of_play(), bot)).await;
        }
        let (play, book) =
            self.with(|table| Ok((table.copy_of_play(), Arc::clone(table.book())))).await?;
        let bot = self.services.skills.ready(&bot, &book, due).await;
        self.services.bots.run_for(&self.host.bots, move || think(play, bot)).await
    }
}
