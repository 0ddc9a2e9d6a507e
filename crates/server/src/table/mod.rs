//! One table: its game, its seats and those who are looking at it.
//!
//! Every change is stored first, then made here, and then told to the visitors. If the store
//! fails, nothing has changed.

mod broadcast;
mod moves;
mod seats;
mod together;

use std::collections::HashMap;
use std::sync::Arc;

use ruleplay_catalog::Record;
use ruleplay_core::scene::Scene;
use ruleplay_core::{Seat, Seed, Status, Viewer};
use ruleplay_search::AnyMatch;
use tokio::time::Instant;

pub use moves::Agenda;
pub use seats::VisitorId;

use crate::Limits;
use crate::games::Rulebook;
use crate::protocol::{Code, Refusal};
use crate::store::{Occupant, Saved, Store};
use crate::token::Token;
use seats::Visitor;

pub struct Table {
    saved: Saved,
    book: Arc<Rulebook>,
    now: Snapshot,
    visitors: Vec<Visitor>,
    /// When the seat that is to move runs out of time, if the clock is running.
    deadline: Option<Instant>,
    /// The moves before the last hint, and the shortest win after them.
    solution: (Vec<String>, Vec<String>),
    /// Choices that wait for their turn. They are not stored: after a restart they are asked again.
    early: HashMap<Seat, String>,
    store: Arc<Store>,
    limits: Limits,
}

/// A position, and the one before it.
struct Snapshot {
    play: Box<dyn AnyMatch>,
    before: Option<Box<dyn AnyMatch>>,
}

impl Snapshot {
    fn after(book: &Rulebook, seed: Seed, moves: &[String]) -> Result<Snapshot, Refusal> {
        let mut before = None;
        let play = book.replay(seed, moves, |played, play| {
            if played + 1 == moves.len() {
                before = Some(play.copy());
            }
        })?;
        Ok(Snapshot { play, before })
    }

    /// The log is sent by itself, so the scene's is left empty.
    fn scene(&self, viewer: Viewer) -> Scene {
        let mut scene = Scene { log: Vec::new(), ..self.play.scene(viewer) };
        self.before.iter().for_each(|before| scene.mark_changes(&before.scene(viewer)));
        scene
    }
}

impl Table {
    pub fn new(
        mut saved: Saved,
        book: Arc<Rulebook>,
        store: Arc<Store>,
        limits: Limits,
    ) -> Result<Table, Refusal> {
        if saved.seats.len() != book.rules.facts().players {
            return Err(Code::Storage.because("this table's seats do not fit its rules"));
        }
        saved.rulebook = Arc::clone(&book.text);
        let now = Snapshot::after(&book, saved.seed, &saved.moves)?;
        let (visitors, solution, early) = Default::default();
        Ok(Table { saved, book, now, visitors, deadline: None, solution, early, store, limits })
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

    fn has_ended(&self) -> bool {
        self.saved.out_of_time.is_some() || !matches!(self.now.play.status(), Status::Playing(_))
    }

    /// Play waits until every seat is taken.
    fn mover(&self) -> Option<Seat> {
        let Status::Playing(seat) = self.now.play.status() else { return None };
        (!self.has_ended() && !self.saved.seats.contains(&Occupant::Nobody)).then_some(seat)
    }

    /// The record has the seed, which tells every secret.
    pub fn finished_record(&self) -> Result<Record, Refusal> {
        let refusal =
            || Code::NotOver.because("the record stays on the server until the game ends");
        self.has_ended().then(|| self.record()).ok_or_else(refusal)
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

    /// An earlier scene as this visitor saw it, or with every secret once the game has ended.
    pub fn review(
        &self,
        visitor: VisitorId,
        moves_played: usize,
        step: Option<usize>,
    ) -> Result<Scene, Refusal> {
        let own = self.visitor(visitor)?.viewer;
        let viewer = if self.has_ended() { Viewer::Referee } else { own };
        let snapshot =
            Snapshot::after(&self.book, self.saved.seed, self.first_moves(moves_played)?)?;
        let Some(step) = step else { return Ok(snapshot.scene(viewer)) };
        let during = |step| snapshot.play.scene_during(viewer, step);
        let missing = || Code::NotFound.because(format!("move {moves_played} has no step {step}"));
        let mut scene = during(step).ok_or_else(missing)?;
        let before = match step.checked_sub(1) {
            Some(step) => during(step),
            None => snapshot.before.as_ref().map(|before| before.scene(viewer)),
        };
        before.iter().for_each(|before| scene.mark_changes(before));
        Ok(scene)
    }

    fn first_moves(&self, count: usize) -> Result<&[String], Refusal> {
        let played = self.saved.moves.len();
        let refusal = || Code::NotFound.because(format!("there is no move {count}, only {played}"));
        self.saved.moves.get(..count).ok_or_else(refusal)
    }
}
