//! Resigning, bots that stand in for people, and ending or deleting a table.

use ruleplay_core::{Seat, SeatSet};
use ruleplay_search::seats::Bot;
use ruleplay_search::{Forfeit, Forfeits};
use tokio::time::Instant;

use super::clock::Times;
use super::{Table, VisitorId};
use crate::games::choose_bot;
use crate::limits::STAND_IN;
use crate::protocol::{Code, Notice, Refusal};
use crate::store::{Absence, Occupant};
use crate::token::Token;

impl Table {
    pub(super) fn absence(&self, seat: Seat) -> Option<&Absence> {
        self.saved.absences.iter().find(|it| it.seat == seat)
    }

    pub(super) fn forfeits(&self) -> Forfeits {
        Forfeits(self.saved.absences.iter().filter_map(|it| Some((it.seat, it.forfeit?))).collect())
    }

    /// The bot that plays a seat, for itself or for a person.
    pub(super) fn bot_of(&self, seat: Seat) -> Option<&Bot> {
        match &self.saved.seats[seat] {
            Occupant::Bot(bot) => Some(bot),
            _ => self.absence(seat).map(|it| &it.bot),
        }
    }

    pub(super) fn people(&self) -> SeatSet {
        let seats = self.saved.seats.iter().enumerate();
        let people = seats.filter(|it| matches!(it.1, Occupant::Person { .. }));
        SeatSet(people.map(|it| SeatSet::only(it.0).0).sum())
    }

    pub fn resign(&mut self, visitor: VisitorId, seat: Seat) -> Result<(), Refusal> {
        self.check_own(visitor, seat)?;
        let bot = self.absence(seat).map_or(STAND_IN.to_owned(), |it| it.bot.to_string());
        self.send_away(seat, &bot, Some(Forfeit::Resign))
    }

    /// For one's own seat, or for that of someone who keeps the table waiting. They may take it back.
    pub fn seat_stand_in(
        &mut self,
        visitor: VisitorId,
        seat: Seat,
        bot: Option<&str>,
    ) -> Result<(), Refusal> {
        if self.check_own(visitor, seat).is_ok() {
            return self.send_away(seat, bot.unwrap_or(STAND_IN), None);
        }
        self.held_by(visitor)?;
        self.mover().ok_or_else(|| self.not_playing())?;
        if self.mover() != Some(seat) || self.stalls_at().is_none_or(|at| Instant::now() < at) {
            return Err(Code::NotAway.because("the table has not had to wait long for that seat"));
        }
        // An opponent does not get to choose a weak one.
        self.send_away(seat, STAND_IN, None)
    }

    pub fn resume(&mut self, visitor: VisitorId, seat: Seat) -> Result<(), Refusal> {
        self.check_own(visitor, seat)?;
        self.check_in_play(seat)?;
        self.end_absence(seat)?;
        if self.mover() == Some(seat) {
            self.times.waiting_since = Instant::now();
        }
        self.broadcast();
        Ok(())
    }

    pub(super) fn end_absence(&mut self, seat: Seat) -> Result<(), Refusal> {
        if let Some(since) = self.absence(seat).map(|it| it.since) {
            self.store.end_absence(self.saved.row, seat)?;
            self.saved.absences.retain(|it| it.seat != seat);
            self.tell_again_from(since);
        }
        Ok(())
    }

    pub(super) fn send_away(
        &mut self,
        seat: Seat,
        bot: &str,
        forfeit: Option<Forfeit>,
    ) -> Result<(), Refusal> {
        self.check_in_play(seat)?;
        let (bot, since) = (choose_bot(bot, &*self.book.rules)?, self.saved.moves.len());
        let absence = Absence { seat, bot, forfeit, since };
        self.store.set_absence(self.saved.row, &absence)?;
        self.tell_again_from(self.absence(seat).map_or(since, |earlier| earlier.since));
        if self.mover() == Some(seat) {
            self.times = Times::new();
        }
        self.saved.absences.retain(|it| it.seat != seat);
        self.saved.absences.push(absence);
        self.broadcast();
        Ok(())
    }

    /// Ends the game for everyone, with no result.
    pub fn call_off(&mut self, visitor: VisitorId) -> Result<(), Refusal> {
        let held = self.held_by(visitor)?;
        let in_play = held.iter().find(|&seat| self.forfeits().of(seat).is_none());
        let seat = in_play.or(held.iter().next()).expect("a seat is held");
        self.check_in_play(seat)?;
        self.store.call_off(self.saved.row, seat)?;
        self.saved.called_off_by = Some(seat);
        self.broadcast();
        Ok(())
    }

    /// Returns whether it is gone. It stays for any other people, until they too have deleted it.
    pub fn delete(&mut self, holder: Token) -> Result<bool, Refusal> {
        let held = self.seats_of(holder);
        if held.is_empty() {
            return Err(Code::NotSeated.because("you have no seat at this table"));
        }
        let is_alone = held == self.people();
        if !is_alone && self.saved.seats.contains(&Occupant::Nobody) {
            for seat in held.iter() {
                self.store.set_seat(self.saved.row, seat, Occupant::Nobody)?;
                self.saved.seats[seat] = Occupant::Nobody;
            }
            self.unseat(holder);
            return Ok(false);
        }
        if !is_alone && !self.has_ended() && held.iter().any(|seat| self.absence(seat).is_none()) {
            return Err(
                Code::NotOver.because("others are still playing; resign, or end the game first")
            );
        }
        self.is_deleted = self.store.delete(self.saved.row, holder)?;
        for visitor in self.visitors.iter().filter(|_| self.is_deleted) {
            visitor.outbox.send(&Notice::Deleted { table: self.saved.address });
        }
        Ok(self.is_deleted)
    }

    fn check_own(&self, visitor: VisitorId, seat: Seat) -> Result<(), Refusal> {
        let is_own = self.held_by(visitor)?.iter().any(|own| own == seat);
        is_own.then_some(()).ok_or_else(|| Code::NotSeated.because("that seat is not yours"))
    }

    fn check_in_play(&self, seat: Seat) -> Result<(), Refusal> {
        self.mover().ok_or_else(|| self.not_playing())?;
        let lost = || Code::NotPlaying.because("that seat has left the game");
        self.forfeits().of(seat).is_none().then_some(()).ok_or_else(lost)
    }
}
