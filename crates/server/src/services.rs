//! What every table and connection shares, and how tables are made and loaded.

use std::io;
use std::sync::Arc;

use ruleplay_catalog::bots::Coaching;
use ruleplay_catalog::{Engine, Input, Record, with_game};
use ruleplay_core::{Game, SeatSet};
use tokio::sync::watch::Receiver;

use crate::Limits;
use crate::background::WorkerPool;
use crate::budget::Budget;
use crate::games::{RulesCache, Skills, choose_bot};
use crate::guests::{Guest, Guests};
use crate::library::{Library, Prepared};
use crate::limits::CLOCK_SECONDS;
use crate::protocol::{Code, Refusal, Setup};
use crate::reports::Reports;
use crate::store::{Occupant, Saved, Store};
use crate::table::{Table, VisitorId};
use crate::token::Token;

pub struct Services {
    pub limits: Limits,
    pub budget: Budget,
    pub guests: Arc<Guests>,
    pub store: Arc<Store>,
    pub library: Receiver<Arc<Library>>,
    pub rulebooks: RulesCache,
    pub reports: Reports,
    pub skills: Skills,
    pub bots: WorkerPool,
    pub compilers: WorkerPool,
    pub long_jobs: WorkerPool,
}

impl Services {
    pub fn new(
        limits: Limits,
        (budget, coaching): (Budget, &Coaching),
        store: Store,
        library: Receiver<Arc<Library>>,
    ) -> io::Result<Services> {
        Ok(Services {
            limits,
            budget,
            guests: Arc::new(Guests::new(limits, budget)),
            store: Arc::new(store),
            library,
            rulebooks: RulesCache::default(),
            reports: Reports::new(Coaching { threads: budget.report_threads, ..coaching.clone() })?,
            skills: Skills::new(Coaching {
                threads: coaching.threads.min(budget.training_threads),
                ..coaching.clone()
            })?,
            bots: WorkerPool::new(budget.bots)?,
            compilers: WorkerPool::new(budget.compilers)?,
            long_jobs: WorkerPool::new(budget.long_jobs)?,
        })
    }

    pub fn library(&self) -> Arc<Library> {
        Arc::clone(&self.library.borrow())
    }

    pub fn load(&self, address: Token) -> Result<Table, Refusal> {
        let (table, is_migrated) = self.read(address)?;
        // Only now that its moves are known to fit, and before another is played.
        if is_migrated {
            self.store.set_migrated_rulebook(table.saved().row, Arc::clone(&table.book().text))?;
        }
        Ok(table)
    }

    /// A copy that must not be changed, since a room may have the table. Also whether its rules were migrated.
    pub fn read(&self, address: Token) -> Result<(Table, bool), Refusal> {
        let saved = self.store.load(address)?;
        let mut book = self.rulebooks.open(&saved.rulebook)?;
        let is_migrated = book.blank.is_migrated();
        if is_migrated {
            let blank = book.blank.migrated_for(&[(saved.seed, &saved.moves)]);
            book = self.rulebooks.open(&blank.to_json())?;
        }
        Ok((Table::new(saved, book, Arc::clone(&self.store), self.limits)?, is_migrated))
    }

    /// Stores a new table, and returns its address and its invitation.
    pub fn create(
        &self,
        setup: Setup,
        seats: Option<Vec<String>>,
        clock_seconds: Option<u32>,
        guest: &Guest,
    ) -> Result<(Token, Token), Refusal> {
        if clock_seconds.is_some_and(|seconds| !(1..=CLOCK_SECONDS).contains(&seconds)) {
            let why = format!("a clock gives from 1 to {CLOCK_SECONDS} seconds for a decision");
            return Err(Code::BadSetup.because(why));
        }
        let mut table = Saved { clock_seconds, ..self.draft(setup)? };
        if let Some(names) = seats {
            let (given, players) = (names.len(), table.seats.len());
            if given != players {
                let why = format!("`seats` names {given}, but the game has {players}");
                return Err(Code::BadSetup.because(why));
            }
            let book = self.rulebooks.open(&table.rulebook)?;
            for (seat, name) in names.iter().enumerate().filter(|(_, name)| *name != "person") {
                table.seats[seat] = Occupant::Bot(choose_bot(name, &*book.rules)?);
            }
        }
        guest.count_new_table()?;
        let tokens = (table.address, table.invitation);
        self.store.insert(table, None, self.limits.stored_tables).map(|()| tokens)
    }

    /// A table with open seats and the rules as they are now. A record goes on from its last move.
    fn draft(&self, setup: Setup) -> Result<Saved, Refusal> {
        let Prepared { input, opened, origin, .. } =
            self.library().prepare(setup, Some(Engine::Interpreter))?;
        let mut blank = Record::new(&input, &opened);
        let (seed, moves) = (std::mem::take(&mut blank.seed), std::mem::take(&mut blank.moves));
        blank.seats.clear();
        let players = with_game!(&opened.game, game => game.facts().players);
        let table = Saved::new(blank.to_json().into(), origin, vec![Occupant::Nobody; players]);
        Ok(if matches!(input, Input::Record(_)) { Saved { seed, moves, ..table } } else { table })
    }

    /// The table that follows this one, with everyone moved on by a seat. There is only ever one.
    pub fn rematch(
        &self,
        table: &mut Table,
        (visitor, guest): (VisitorId, &Guest),
        with_latest_rules: bool,
    ) -> Result<Token, Refusal> {
        let held = table.held_by(visitor)?;
        let old = table.saved();
        if let Some(next) = old.next {
            return Ok(next);
        }
        let mut new = if with_latest_rules {
            let (library, mut setup) = (self.library(), old.origin.setup.clone());
            setup.players = Some(old.seats.len());
            library.fit(&mut setup);
            self.draft(setup)?
        } else {
            table
                .has_ended()
                .then_some(())
                .ok_or_else(|| Code::NotOver.because("the game has not ended"))?;
            Saved::new(Arc::clone(&old.rulebook), old.origin.clone(), old.seats.clone())
        };
        (new.seats, new.clock_seconds) =
            (reseated(&old.seats, new.seats.len(), held), old.clock_seconds);
        new.invitation = old.invitation;
        // A deck belongs to its seat, so those who brought one stay where they are.
        if old.origin.setup.decks.is_none() {
            new.seats.rotate_left(1);
        }
        guest.count_new_table()?;
        let next = new.address;
        self.store.insert(new, Some(old.row), self.limits.stored_tables)?;
        table.note_next(next);
        Ok(next)
    }
}

/// New seats are open. Where there are fewer, open seats go first, then bots, then the last people
/// but those who asked.
fn reseated(old: &[Occupant], players: usize, asking: SeatSet) -> Vec<Occupant> {
    let mut seats: Vec<_> = old.iter().cloned().enumerate().collect();
    seats.sort_by_key(|(seat, it)| {
        (!asking.contains(*seat), *it == Occupant::Nobody, matches!(it, Occupant::Bot(_)))
    });
    seats.truncate(players);
    seats.sort_by_key(|it| it.0);
    seats
        .into_iter()
        .map(|it| it.1)
        .chain(std::iter::repeat(Occupant::Nobody))
        .take(players)
        .collect()
}
