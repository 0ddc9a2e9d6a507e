//! One table: its game, its seats and those who are looking at it.
//!
//! Every change is stored first, then made here, and then told to the visitors. If the store
//! fails, nothing has changed.

mod broadcast;
mod clock;
mod leaving;
mod log;
mod moves;
mod review;
mod seats;
mod together;

use std::collections::HashMap;
use std::sync::Arc;

use ruleplay_catalog::Record;
use ruleplay_core::{Seat, Status, Story, Viewer};
use ruleplay_search::{AnyMatch, Ruling};

pub use moves::Agenda;
pub use seats::VisitorId;

use crate::Limits;
use crate::games::{Finished, Rulebook};
use crate::protocol::{Code, Refusal};
use crate::store::{Occupant, Saved, Store};
use crate::token::Token;
use clock::Times;
use seats::Visitor;

pub struct Table {
    saved: Saved,
    book: Arc<Rulebook>,
    play: Box<dyn AnyMatch>,
    /// Of the last move, until it has been sent. Keeping them would double a table's memory.
    stories: HashMap<Viewer, Story>,
    visitors: Vec<Visitor>,
    times: Times,
    is_deleted: bool,
    /// The moves before the last hint, and the shortest win after them.
    solution: (Vec<String>, Vec<String>),
    /// Choices that wait for their turn. They are not stored: after a restart they are asked again.
    early: HashMap<Seat, String>,
    store: Arc<Store>,
    limits: Limits,
}

impl Table {
    pub fn new(
        mut saved: Saved,
        book: Arc<Rulebook>,
        store: Arc<Store>,
        limits: Limits,
    ) -> Result<Table, Refusal> {
        let players = book.rules.facts().players;
        if saved.seats.len() != players || saved.absences.iter().any(|it| it.seat >= players) {
            return Err(Code::Storage.because("this table's seats do not fit its rules"));
        }
        saved.rulebook = Arc::clone(&book.text);
        let play = book.replay(saved.seed, &saved.moves, |_, _| {})?;
        let (visitors, solution, early, stories, is_deleted) = Default::default();
        let times = Times::new();
        Ok(Table {
            saved,
            book,
            play,
            stories,
            visitors,
            times,
            is_deleted,
            solution,
            early,
            store,
            limits,
        })
    }

    pub fn is_deleted(&self) -> bool {
        self.is_deleted
    }

    fn story(&mut self, viewer: Viewer) -> &Story {
        self.stories.entry(viewer).or_insert_with(|| self.play.story(viewer))
    }

    pub fn saved(&self) -> &Saved {
        &self.saved
    }

    pub fn note_next(&mut self, next: Token) {
        self.saved.next = Some(next);
        self.broadcast();
    }

    /// It never comes back, even when moves are taken back.
    pub fn position(&self) -> u64 {
        self.saved.moves.len() as u64 + self.saved.skipped_positions
    }

    pub fn has_ended(&self) -> bool {
        self.ruling().is_some() || !matches!(self.play.status(), Status::Playing(_))
    }

    /// Play waits until every seat is taken.
    fn mover(&self) -> Option<Seat> {
        let Status::Playing(seat) = self.play.status() else { return None };
        (!self.has_ended() && !self.saved.seats.contains(&Occupant::Nobody)).then_some(seat)
    }

    /// The record has the seed, which tells every secret.
    pub fn finished(&self) -> Result<Finished, Refusal> {
        if !self.has_ended() {
            return Err(Code::NotOver.because("the record stays on the server until the game ends"));
        }
        let name = |occupant: &Occupant| match occupant {
            Occupant::Person { name, .. } => name.clone(),
            Occupant::Nobody | Occupant::Bot(_) => String::new(),
        };
        Ok(Finished {
            id: self.saved.origin.setup.game.clone(),
            record: self.record(),
            play: self.copy_of_play(),
            names: self.saved.seats.iter().map(name).collect(),
            ruling: self.ruling(),
        })
    }

    /// What stands in for the rules' own result.
    fn ruling(&self) -> Option<Ruling> {
        let called_off =
            self.saved.called_off_by.map(|seat| Ruling::called_off(self.saved.seats.len(), seat));
        called_off.or_else(|| self.forfeits().ruling(&*self.play, self.people()))
    }

    /// For a hint.
    pub fn copy_of_puzzle(&self, visitor: VisitorId) -> Result<Box<dyn AnyMatch>, Refusal> {
        self.check_puzzle(visitor, "has hints")?;
        self.mover().ok_or_else(|| self.not_playing())?;
        Ok(self.copy_of_play())
    }

    pub fn note_win(&mut self, played: Vec<String>, line: Vec<String>) {
        self.solution = (played, line);
    }

    /// The rest of the last hint's line, if play has kept to it.
    pub fn known_win(&self) -> Option<Vec<String>> {
        let (played, line) = &self.solution;
        let rest = line.strip_prefix(self.saved.moves.strip_prefix(&played[..])?)?;
        (!rest.is_empty()).then(|| rest.to_vec())
    }

    fn record(&self) -> Record {
        let mut record = self.book.blank.clone();
        let name = |occupant: &Occupant| match occupant {
            Occupant::Bot(bot) => bot.to_string(),
            Occupant::Nobody | Occupant::Person { .. } => "human".to_owned(),
        };
        (record.seed, record.moves) = (self.saved.seed, self.saved.moves.clone());
        record.seats = self.saved.seats.iter().map(name).collect();
        record
    }

    fn first_moves(&self, count: usize) -> Result<&[String], Refusal> {
        let played = self.saved.moves.len();
        let refusal = || Code::NotFound.because(format!("there is no move {count}, only {played}"));
        self.saved.moves.get(..count).ok_or_else(refusal)
    }
}
