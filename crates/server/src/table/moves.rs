//! How the game goes on: by people's moves, bots' moves and the clock.

use std::sync::Arc;

use ruleplay_core::{TIMEOUT, closest};
use ruleplay_search::seats::Bot;
use ruleplay_search::{AnyMatch, Forfeit};
use tokio::time::Instant;

use super::clock::Times;
use super::{Table, VisitorId};
use crate::games::Rulebook;
use crate::limits::STAND_IN;
use crate::protocol::{Code, Refusal};

/// What must happen at a table without anyone asking.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Agenda {
    Nothing,
    Think { position: u64, bot: Bot, not_before: Instant },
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
        let mover = self.mover().ok_or_else(|| self.not_playing())?;
        if ahead.is_none() && !held.contains(mover) {
            return Err(Code::NotYourTurn.because("it is not your turn"));
        }
        if ahead.is_none() && self.absence(mover).is_some() {
            return Err(Code::NotYourTurn.because("a bot plays your seat"));
        }
        if held.len() > 1 {
            // A move that was sent twice must not be taken for the next seat's.
            self.check_position(position)?;
        }
        // Only what is listed counts: asking for a time-out could earn a pass.
        let legal = ahead.as_ref().map_or(&self.play, |it| &it.1).legal_names();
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

    /// While it thought, the game may have been ended, or its seat taken back.
    pub fn play_for_bot(&mut self, position: u64, name: &str) -> Result<(), Refusal> {
        self.mover().and_then(|seat| self.bot_of(seat)).ok_or_else(|| self.not_playing())?;
        self.advance(position, name)
    }

    /// Plays a move that is legal in `position`, on behalf of whoever is to move.
    fn advance(&mut self, position: u64, name: &str) -> Result<(), Refusal> {
        self.check_position(position)?;
        self.store_and_play(name)?;
        // This move stands even if a later one cannot be stored. That seat is asked again.
        self.play_early_choices().ok();
        self.broadcast_move();
        Ok(())
    }

    pub(super) fn store_and_play(&mut self, name: &str) -> Result<(), Refusal> {
        if self.is_used_up() {
            let most = self.limits.moves_per_table;
            return Err(Code::Full.because(format!("a table takes up to {most} moves")));
        }
        let (mover, mut play) = (self.mover().ok_or_else(|| self.not_playing())?, self.play.copy());
        play.apply(name).map_err(|illegal| Code::IllegalMove.because(illegal.message))?;
        self.store.add_move(self.saved.row, self.saved.moves.len() + 1, name.to_owned())?;
        self.saved.moves.push(name.to_owned());
        self.play = play;
        self.stories.clear();
        self.restart_times(mover);
        Ok(())
    }

    pub fn time_out(&mut self, position: u64) -> Result<(), Refusal> {
        self.check_position(position)?;
        let seat = self
            .mover()
            .filter(|_| self.times.deadline.is_some())
            .ok_or_else(|| self.not_playing())?;
        match self.play.takes_timeout() {
            true => self.advance(position, TIMEOUT),
            false => self.send_away(seat, STAND_IN, Some(Forfeit::Timeout)),
        }
    }

    /// Whether the person who is to move may undo the last move.
    pub(super) fn may_take_back(&self) -> bool {
        self.mover().is_some_and(|seat| self.bot_of(seat).is_none())
            && self.saved.moves.last().is_some_and(|it| it != TIMEOUT)
            && self.play.may_take_back()
    }

    /// Takes back all but the first `kept` moves.
    pub fn rewind(
        &mut self,
        visitor: VisitorId,
        position: u64,
        kept: usize,
    ) -> Result<(), Refusal> {
        let held = self.held_by(visitor)?;
        self.check_position(position)?;
        let is_own_step = self.mover().is_some_and(|it| held.contains(it))
            && self.saved.moves.len().checked_sub(1) == Some(kept);
        if !(is_own_step && self.may_take_back()) {
            self.check_puzzle(
                visitor,
                "lets more be taken back than a step of your turn that showed nothing",
            )?;
        }
        if self.saved.called_off_by.is_some() {
            return Err(self.not_playing());
        }
        let play = self.book.replay(self.saved.seed, self.first_moves(kept)?, |_, _| {})?;
        let (skipped_positions, played) = (position + 1 - kept as u64, self.saved.moves.len());
        if self.book.is_puzzle() {
            self.end_absence(0)?;
        }
        self.store.rewind(self.saved.row, kept, skipped_positions)?;
        self.saved.moves.truncate(kept);
        (self.saved.skipped_positions, self.play) = (skipped_positions, play);
        self.stories.clear();
        match self.book.is_puzzle() {
            true => self.times = Times::new(),
            false => self.times.furthest = self.times.furthest.max(played),
        }
        self.broadcast();
        Ok(())
    }

    pub fn agenda(&self) -> Agenda {
        let (position, mover) = (self.position(), self.mover().filter(|_| !self.is_used_up()));
        let not_before = self.times.read.max(self.times.shown + self.limits.bot_pause);
        match (mover.map(|seat| self.bot_of(seat)), self.times.deadline) {
            (Some(Some(bot)), _) => Agenda::Think { position, bot: bot.clone(), not_before },
            (Some(None), Some(at)) => Agenda::TimeOut { position, at },
            _ => Agenda::Nothing,
        }
    }

    pub fn book(&self) -> &Arc<Rulebook> {
        &self.book
    }

    pub fn needs_skill(&self) -> bool {
        let mut bots = (0..self.saved.seats.len()).filter_map(|seat| self.bot_of(seat));
        self.mover().is_some() && bots.any(Bot::needs_training)
    }

    /// For a bot to think about, away from the table.
    pub fn copy_of_play(&self) -> Box<dyn AnyMatch> {
        self.play.copy()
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
