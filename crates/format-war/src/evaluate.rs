//! How good a position looks, for the seats `greedy` and `search`.

use ruleplay_core::{Evaluate, MAX_SCORE, Move, Seat};

use crate::board::RANGE_WIDTH;
use crate::duel::END;
use crate::rule::Rule;
use crate::turn::HIGH;
use crate::{Duel, Edition, State};

/// Standard, in steps: the worth of having 0, 1, 2... live bytes. The last few matter most.
const LIVE_BYTES: [i32; 6] = [0, 0, 8, 10, 11, 12];
const FULL_STEP: i32 = 256;
/// Standard: what a step is worth to a player whose cheapest pick has this cost. Steps are life,
/// and a dear pick spends it faster; an eighth stays, since a cheaper pick may turn up.
const STEP_WORTH: [i32; Rule::GUARDED as usize + 1] = {
    let (mut worth, mut cost) = ([0; _], 1);
    while cost < worth.len() {
        worth[cost] = FULL_STEP / 8 + FULL_STEP * 7 / 8 / cost as i32;
        cost += 1;
    }
    worth
};

/// Beginner, in points of the buffer's sum.
const HIGH_BYTE: i32 = 16;
const ALL_HIGH: i32 = 1000;
const ALL_LOW: i32 = -2000;
const NO_LIVE_BYTE: i32 = -200;

impl Evaluate for Duel {
    #[inline]
    fn score(&self, state: &State, seat: Seat) -> i32 {
        let lead = match self.edition {
            Edition::Standard => self.endurance(state, seat) - self.endurance(state, 1 - seat),
            Edition::Beginner => self.height(state, seat) - self.height(state, 1 - seat),
        };
        lead.clamp(-MAX_SCORE, MAX_SCORE)
    }

    /// Bytes that have one rule make one move, since a pick selects code and not a place.
    #[inline]
    fn distinct_moves(&self, state: &State, moves: &mut Vec<Move>) {
        moves.clear();
        if state.play.ending.is_some() {
            return;
        }
        let me = state.play.mover();
        let mut listed = [0_u64; 4];
        for (index, &byte) in (0..).zip(state.play.board.buffer(me)) {
            let slot = self.physics.slot(byte);
            let (word, bit) = (&mut listed[slot / 64], 1 << (slot % 64));
            if state.rules[slot][me].is_some() && *word & bit == 0 {
                *word |= bit;
                moves.push(Move(index));
            }
        }
        moves.extend(self.end_of_turn(state));
    }

    #[inline]
    fn end_of_turn(&self, _state: &State) -> Option<Move> {
        (self.edition == Edition::Beginner).then_some(END)
    }
}

impl Duel {
    /// How long a Standard player looks able to go on.
    #[inline]
    fn endurance(&self, state: &State, seat: Seat) -> i32 {
        // Costs are lowered by one, so that a dead byte's 0 wraps round and is never the least.
        let (mut live, mut least, mut most) = (0, Rule::GUARDED - 1, 0);
        for &byte in state.play.board.buffer(seat) {
            let cost = Rule::cost(state.rules[usize::from(byte)][seat]);
            live += usize::from(cost != 0);
            least = least.min(cost.wrapping_sub(1));
            most = most.max(cost);
        }
        if most == Rule::GUARDED && state.play.board.cell(seat) == 0 {
            least = 0;
        }
        let life = state.play.steps[seat] as i32 * STEP_WORTH[usize::from(least) + 1];
        (life + FULL_STEP * LIVE_BYTES[live.min(LIVE_BYTES.len() - 1)]) / 16
    }

    /// How far a Beginner player has climbed.
    #[inline]
    fn height(&self, state: &State, seat: Seat) -> i32 {
        let bytes = state.play.board.buffer(seat);
        let high = bytes.iter().filter(|&&byte| byte >= HIGH).count();
        let prospect = if high == bytes.len() {
            ALL_HIGH
        } else if bytes.iter().all(|&byte| byte < RANGE_WIDTH) {
            ALL_LOW
        } else if state.has_live_byte(self.physics, seat) {
            0
        } else {
            NO_LIVE_BYTE
        };
        state.play.board.sum(seat) as i32 + HIGH_BYTE * high as i32 + prospect
    }
}
