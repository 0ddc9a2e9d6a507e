//! Who is at a table, which seats they hold, and whose view they get.

use ruleplay_core::{Seat, SeatSet, Status, Viewer, printable};
use tokio::time::Instant;

use super::Table;
use super::clock::Times;
use crate::games::choose_bot;
use crate::limits::NAME_CHARACTERS;
use crate::outbox::Outbox;
use crate::protocol::{Code, Refusal};
use crate::store::Occupant;
use crate::token::Token;

/// One stay of one connection.
pub type VisitorId = Token;

pub(super) struct Visitor {
    pub id: VisitorId,
    pub outbox: Outbox,
    /// Holds the seats that this visitor has taken, or will.
    pub token: Token,
    pub is_invited: bool,
    pub viewer: Viewer,
    /// The first move whose events this visitor has not been sent.
    pub logged: usize,
}

impl Table {
    /// Returns the token that holds the visitor's seats. A client never gets to choose one.
    pub fn join(
        &mut self,
        id: VisitorId,
        outbox: Outbox,
        (token, invitation): (Option<Token>, Option<Token>),
    ) -> Result<Token, Refusal> {
        let holder = token.filter(|&token| !self.seats_of(token).is_empty());
        let most = self.limits.connections_per_table;
        // A crowd must not keep a player from their seat.
        let is_returning =
            holder.is_some_and(|it| self.visitors.iter().all(|other| other.token != it));
        if self.visitors.len() >= most && !is_returning {
            return Err(Code::Full.because(format!("a table takes up to {most} connections")));
        }
        let token = holder.unwrap_or_else(Token::fresh);
        let is_invited = holder.is_some() || invitation == Some(self.saved.invitation);
        let viewer = Viewer::Spectator;
        self.visitors.push(Visitor { id, outbox, token, is_invited, viewer, logged: 0 });
        self.note_coming_or_going(token);
        self.broadcast();
        Ok(token)
    }

    pub fn leave(&mut self, visitor: VisitorId) {
        let token = self.visitor(visitor).map(|it| it.token);
        self.visitors.retain(|other| other.id != visitor);
        token.into_iter().for_each(|token| self.note_coming_or_going(token));
        self.broadcast();
    }

    fn note_coming_or_going(&mut self, holder: Token) {
        if self.mover().is_some_and(|seat| self.seats_of(holder).contains(seat)) {
            self.times.waiting_since = Instant::now();
        }
    }

    /// For one whose seats are open again.
    pub(super) fn unseat(&mut self, holder: Token) {
        let theirs = self.visitors.iter().filter(|it| it.token == holder).map(|it| it.id);
        Vec::from_iter(theirs).into_iter().for_each(|id| self.show(id, Viewer::Spectator));
        self.broadcast();
    }

    /// They come back by themselves.
    pub fn drop_visitors(&mut self) {
        self.visitors.drain(..).for_each(|visitor| visitor.outbox.drop_client());
    }

    pub fn sit(&mut self, visitor: VisitorId, seat: Seat, name: &str) -> Result<(), Refusal> {
        let name = printable(name).split_whitespace().collect::<Vec<_>>().join(" ");
        if name.is_empty() || name.chars().count() > NAME_CHARACTERS {
            let why = format!("a name has from 1 to {NAME_CHARACTERS} characters");
            return Err(Code::BadRequest.because(why));
        }
        let token = self.visitor(visitor)?.token;
        self.fill(visitor, seat, Occupant::Person { name, token })?;
        // Where people share a screen, nobody's secrets are shown until they ask.
        self.show(visitor, Viewer::Spectator);
        self.broadcast();
        Ok(())
    }

    pub fn seat_bot(&mut self, visitor: VisitorId, seat: Seat, bot: &str) -> Result<(), Refusal> {
        self.fill(visitor, seat, Occupant::Bot(choose_bot(bot, &*self.book.rules)?))?;
        self.broadcast();
        Ok(())
    }

    fn fill(&mut self, visitor: VisitorId, seat: Seat, occupant: Occupant) -> Result<(), Refusal> {
        if !self.visitor(visitor)?.is_invited {
            return Err(Code::NotInvited.because("only an invitation lets you fill a seat"));
        }
        match self.saved.seats.get(seat) {
            Some(Occupant::Nobody) => {}
            Some(_) => return Err(Code::SeatTaken.because("that seat is taken")),
            None => {
                let last = self.saved.seats.len() - 1;
                return Err(Code::NotFound.because(format!("the seats are 0 to {last}")));
            }
        }
        self.store.set_seat(self.saved.row, seat, occupant.clone())?;
        self.saved.seats[seat] = occupant;
        self.times = Times::new();
        Ok(())
    }

    /// Turns a visitor who holds several seats to one of them, or to none.
    pub fn look(&mut self, visitor: VisitorId, seat: Option<Seat>) -> Result<(), Refusal> {
        let held = self.held_by(visitor)?;
        if seat.is_some_and(|seat| !held.iter().any(|own| own == seat)) {
            return Err(Code::NotSeated.because("that seat is not yours"));
        }
        self.show(visitor, seat.map_or(Viewer::Spectator, Viewer::Seat));
        self.broadcast();
        Ok(())
    }

    /// The seats of a visitor, who must have one.
    pub fn held_by(&self, visitor: VisitorId) -> Result<SeatSet, Refusal> {
        let held = self.seats_of(self.visitor(visitor)?.token);
        let refusal = || Code::NotSeated.because("you have no seat at this table");
        (!held.is_empty()).then_some(held).ok_or_else(refusal)
    }

    pub(super) fn visitor(&self, id: VisitorId) -> Result<&Visitor, Refusal> {
        let found = self.visitors.iter().find(|visitor| visitor.id == id);
        found.ok_or_else(|| Code::NotJoined.because("join a table first"))
    }

    pub(super) fn seats_of(&self, holder: Token) -> SeatSet {
        let holds =
            |it: &Occupant| matches!(it, Occupant::Person { token, .. } if *token == holder);
        let seats = self.saved.seats.iter().enumerate().filter(|(_, occupant)| holds(occupant));
        SeatSet(seats.map(|(seat, _)| SeatSet::only(seat).0).sum())
    }

    pub(super) fn is_present(&self, occupant: &Occupant) -> bool {
        match occupant {
            Occupant::Nobody => false,
            Occupant::Bot(_) => true,
            Occupant::Person { token, .. } => self.visitors.iter().any(|it| it.token == *token),
        }
    }

    /// Several seats in one hand take turns at the view, unless they have secrets from each other.
    pub(super) fn settle_views(&mut self) {
        let hides = self.book.rules.facts().hidden_information;
        for index in 0..self.visitors.len() {
            let Visitor { id, token, .. } = self.visitors[index];
            let held = self.seats_of(token);
            let seat = match self.play.status() {
                _ if held.len() == 1 => held.iter().next(),
                Status::Playing(mover) if !hides && held.contains(mover) => Some(mover),
                _ => None,
            };
            seat.into_iter().for_each(|seat| self.show(id, Viewer::Seat(seat)));
        }
    }

    fn show(&mut self, visitor: VisitorId, viewer: Viewer) {
        let hides = self.book.rules.facts().hidden_information;
        for visitor in self.visitors.iter_mut().filter(|it| it.id == visitor) {
            if hides && visitor.viewer != viewer {
                visitor.logged = 0;
            }
            visitor.viewer = viewer;
        }
    }
}
