//! How the game goes on: by people's moves, bots' moves and the clock.

use std::sync::Arc;
use std::time::Duration;

use ruleplay_core::{TIMEOUT, closest};
use ruleplay_search::AnyMatch;
use ruleplay_search::seats::Bot;
use tokio::time::Instant;

use super::{Snapshot, Table, VisitorId};
use crate::games::Rulebook;
use crate::protocol::{Code, Refusal};
use crate::store::Occupant;

/// What must happen at a table without anyone asking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Agenda {
    Nothing,
    Think { position: u64, bot: Bot },
    TimeOut { position: u64, at: Instant },
}

impl Table {
    pub fn play(&mut self, visitor: VisitorId, position: u64, name: &str) -> Result<(), Refusal> {
        let held = self.held_by(visitor)?;
        let now = self.position();
        if !(now.saturating_sub(self.age_of_decision())..=now).contains(&position) {
            self.check_position(position)?;
        }
        let ahead = self.ahead_for(held);
        if ahead.is_none() && !held.contains(self.mover().ok_or_else(|| self.not_playing())?) {
            return Err(Code::NotYourTurn.because("it is not your turn"));
        }
        if held.len() > 1 {
            // A move that was sent twice must not be taken for the next seat's.
            self.check_position(position)?;
        }
        // Only what is listed counts: asking for a time-out could earn a pass.
        let legal = ahead.as_ref().map_or(&self.now.play, |it| &it.1).legal_names();
        if !legal.iter().any(|legal| legal == name) {
            let name: String = name.chars().take(200).collect();
            let near = closest(&name, legal.iter().map(String::as_str));
            let guess = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
            return Err(
                Code::IllegalMove.because(format!("`{name}` is not a legal move here{guess}"))
            );
        }
        let Some((seat, _)) = ahead else { return self.advance(now, name) };
        self.early.insert(seat, name.to_owned());
        self.broadcast();
        Ok(())
    }

    /// Plays a move that is legal in `position`, on behalf of whoever is to move.
    pub fn advance(&mut self, position: u64, name: &str) -> Result<(), Refusal> {
        self.check_position(position)?;
        self.store_and_play(name)?;
        // This move stands even if a later one cannot be stored. That seat is asked again.
        self.play_early_choices().ok();
        self.broadcast();
        Ok(())
    }

    pub(super) fn store_and_play(&mut self, name: &str) -> Result<(), Refusal> {
        if self.is_used_up() {
            let most = self.limits.moves_per_table;
            return Err(Code::Full.because(format!("a table takes up to {most} moves")));
        }
        let mut play = self.now.play.copy();
        play.apply(name).map_err(|illegal| Code::IllegalMove.because(illegal.message))?;
        self.store.add_move(self.saved.row, self.saved.moves.len() + 1, name.to_owned())?;
        self.saved.moves.push(name.to_owned());
        self.now.before = Some(std::mem::replace(&mut self.now.play, play));
        self.deadline = None;
        Ok(())
    }

    /// The rules say what a time-out does. If they cannot, it loses the game.
    pub fn time_out(&mut self, position: u64) -> Result<(), Refusal> {
        self.check_position(position)?;
        let seat = self.mover().ok_or_else(|| self.not_playing())?;
        if self.now.play.check(TIMEOUT).is_ok() {
            return self.advance(position, TIMEOUT);
        }
        self.store.set_out_of_time(self.saved.row, seat)?;
        (self.saved.out_of_time, self.deadline) = (Some(seat), None);
        self.broadcast();
        Ok(())
    }

    /// Takes back all but the first `kept` moves.
    pub fn rewind(
        &mut self,
        visitor: VisitorId,
        position: u64,
        kept: usize,
    ) -> Result<(), Refusal> {
        self.check_puzzle(visitor, "lets moves be taken back")?;
        self.check_position(position)?;
        let now = Snapshot::after(&self.book, self.saved.seed, self.first_moves(kept)?)?;
        let skipped_positions = position + 1 - kept as u64;
        self.store.rewind(self.saved.row, kept, skipped_positions)?;
        self.saved.moves.truncate(kept);
        (self.saved.skipped_positions, self.saved.out_of_time) = (skipped_positions, None);
        (self.now, self.deadline) = (now, None);
        self.broadcast();
        Ok(())
    }

    pub fn agenda(&self) -> Agenda {
        let (position, mover) = (self.position(), self.mover().filter(|_| !self.is_used_up()));
        match (mover.map(|seat| &self.saved.seats[seat]), self.deadline) {
            (Some(Occupant::Bot(bot)), _) => Agenda::Think { position, bot: bot.clone() },
            (Some(_), Some(at)) => Agenda::TimeOut { position, at },
            _ => Agenda::Nothing,
        }
    }

    pub fn book(&self) -> &Arc<Rulebook> {
        &self.book
    }

    pub fn needs_skill(&self) -> bool {
        self.mover().is_some()
            && self
                .saved
                .seats
                .iter()
                .any(|seat| matches!(seat, Occupant::Bot(bot) if bot.needs_training()))
    }

    /// For a bot to think about, away from the table.
    pub fn copy_of_play(&self) -> Box<dyn AnyMatch> {
        self.now.play.copy()
    }

    /// The first decision is timed only once everyone has come.
    pub(super) fn start_clock(&mut self) {
        let Some((seconds, mover)) = self.saved.clock_seconds.zip(self.mover()) else { return };
        let has_begun =
            self.position() > 0 || self.saved.seats.iter().all(|it| self.is_present(it));
        if has_begun && matches!(self.saved.seats[mover], Occupant::Person { .. }) {
            self.deadline.get_or_insert(Instant::now() + Duration::from_secs(seconds.into()));
        }
    }

    fn is_used_up(&self) -> bool {
        self.saved.moves.len() >= self.limits.moves_per_table
    }

    fn check_position(&self, position: u64) -> Result<(), Refusal> {
        let now = self.position();
        let why = || format!("that was for position {position}, and the table is at {now}");
        (position == now).then_some(()).ok_or_else(|| Code::StalePosition.because(why()))
    }

    pub(super) fn check_puzzle(&self, visitor: VisitorId, benefit: &str) -> Result<(), Refusal> {
        self.held_by(visitor)?;
        let why = || format!("only a game for one, with no chance and no secrets, {benefit}");
        self.book.is_puzzle().then_some(()).ok_or_else(|| Code::NotAPuzzle.because(why()))
    }

    pub(super) fn not_playing(&self) -> Refusal {
        Code::NotPlaying.because(match self.has_ended() {
            true => "the game has ended",
            false => "the game starts when every seat is taken",
        })
    }
}
