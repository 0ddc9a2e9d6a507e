//! Picks, turns and endings.

use std::cmp::Ordering;

use ruleplay_core::Seat;

use crate::board::{Board, RANGE_WIDTH};
use crate::code::Op;
use crate::fast::{self, Decoded};
use crate::plain::{self, with_room};
use crate::pool::Card;
use crate::rule::{Home, Rule};
use crate::state::{Ending, Reason, State};
use crate::{Duel, Edition, Engine};

/// The lowest value of Beginner's top range.
pub(crate) const HIGH: u8 = u8::MAX - (RANGE_WIDTH - 1);

impl Duel {
    /// Runs the rule of the mover's byte at `index`, which must be live, and all that follows.
    #[inline]
    pub(crate) fn pick(&self, state: &mut State, index: usize) {
        let rule = self.picked_rule(state, index);
        let me = state.play.mover();
        let before = state.play.steps[me];
        let left = match self.engine {
            Engine::Fast => self.run_fast(state, rule),
            Engine::Plain => self.run_plain(state, rule, |_, _, _| {}),
        };
        // An empty rule runs nothing, but costs a step.
        state.play.steps[me] = left.min(before.saturating_sub(1));
        match self.edition {
            Edition::Standard => self.after_standard_pick(state),
            Edition::Beginner => {
                state.play.picked = true;
                if state.play.steps[me] == 0 || !state.has_live_byte(self.physics, me) {
                    self.end_beginner_turn(state);
                }
            }
        }
    }

    #[inline]
    pub(crate) fn picked_rule(&self, state: &State, index: usize) -> Rule {
        let me = state.play.mover();
        let value = state.play.board.buffer(me)[index];
        state.rule(self.physics, me, value).expect("only a live byte can be picked")
    }

    #[inline]
    fn run_fast(&self, state: &mut State, rule: Rule) -> u32 {
        let me = state.play.mover();
        let mut card_room;
        let (code, depth) = match rule.home() {
            Home::Library(index) => {
                let program = &self.library.programs[index];
                (program.decoded.as_slice(), program.depth)
            }
            Home::Card(index) => {
                card_room = [Decoded::Open(0); Card::LONGEST_CLOSED];
                let closed = &mut [Op::Close; Card::LONGEST_CLOSED];
                let length = fast::decode(state.pool.cards[index].closed(closed), &mut card_room);
                (&card_room[..length], Card::LONGEST)
            }
        };
        let play = &mut state.play;
        with_room(depth, |notes| {
            fast::run(code, notes, self.physics, &mut play.board, me, play.steps[me])
        })
    }

    /// Changes only the board, and returns the mover's steps.
    pub(crate) fn run_plain(
        &self,
        state: &mut State,
        rule: Rule,
        watch: impl FnMut(usize, &Board, u32),
    ) -> u32 {
        let me = state.play.mover();
        let mut card_room = [Op::Close; Card::LONGEST_CLOSED];
        let (code, depth) = match rule.home() {
            Home::Library(index) => {
                let program = &self.library.programs[index];
                (program.closed.as_slice(), program.depth)
            }
            Home::Card(index) => (state.pool.cards[index].closed(&mut card_room), Card::LONGEST),
        };
        let play = &mut state.play;
        with_room(depth, |scopes| {
            plain::run(code, scopes, self.physics, &mut play.board, me, play.steps[me], watch)
        })
    }

    #[inline]
    fn after_standard_pick(&self, state: &mut State) {
        let other = 1 - state.play.mover();
        state.play.ending = self.mover_is_out(state).or_else(|| {
            (!state.has_live_byte(self.physics, other)).then(|| loss(other, Reason::NoStates))
        });
        if state.play.ending.is_none() {
            self.next_turn(state);
        }
    }

    /// The Standard endings in which the mover has nothing left to play with.
    #[inline]
    pub(crate) fn mover_is_out(&self, state: &State) -> Option<Ending> {
        let me = state.play.mover();
        if state.play.steps[me] == 0 {
            Some(loss(me, Reason::NoSteps))
        } else {
            (!state.has_live_byte(self.physics, me)).then(|| loss(me, Reason::NoStates))
        }
    }

    #[inline]
    pub(crate) fn end_beginner_turn(&self, state: &mut State) {
        let play = &mut state.play;
        play.steps[play.mover()] = 0;
        play.passes = if play.picked { 0 } else { play.passes + 1 };
        play.picked = false;
        self.next_turn(state);
    }

    #[inline]
    fn next_turn(&self, state: &mut State) {
        state.play.turn = state.play.turn.saturating_add(1);
        state.play.second_to_move ^= true;
        self.start_turn(state);
    }

    #[inline]
    pub(crate) fn start_turn(&self, state: &mut State) {
        let me = state.play.mover();
        if self.edition == Edition::Beginner {
            state.play.ending = self.beginner_ending(state);
            if state.play.ending.is_some() {
                return;
            }
            state.play.steps[me] = state.play.board.sum(me);
        }
        if !state.pool.is_empty() {
            draw_card(state, me);
        }
    }

    #[inline]
    pub(crate) fn beginner_ending(&self, state: &State) -> Option<Ending> {
        let (play, me) = (&state.play, state.play.mover());
        let bytes = play.board.buffer(me);
        if bytes.iter().all(|&byte| byte >= HIGH) {
            return Some(loss(1 - me, Reason::AllHigh));
        }
        if bytes.iter().all(|&byte| byte < RANGE_WIDTH) {
            return Some(loss(me, Reason::AllLow));
        }
        let reason = if play.passes >= 2 {
            Reason::TwoPasses
        } else if play.turn >= self.settings.turn_limit {
            Reason::TurnLimit
        } else {
            return None;
        };
        Some(match play.board.sum(0).cmp(&play.board.sum(1)) {
            Ordering::Less => loss(0, reason),
            Ordering::Equal => Ending { winner: None, reason },
            Ordering::Greater => loss(1, reason),
        })
    }
}

fn draw_card(state: &mut State, me: Seat) {
    let count = state.table(me).count();
    if count > 0
        && let Some((rank, rule)) = state.pool.take()
    {
        let replaced = state.table(me).nth(usize::from(rank) % count);
        let (slot, _) = replaced.expect("the rank is below the count");
        state.rules[slot][me] = Some(rule);
    }
}

#[inline]
fn loss(loser: Seat, reason: Reason) -> Ending {
    Ending { winner: Some(1 - loser as u8), reason }
}
