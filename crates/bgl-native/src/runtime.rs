//! What compiled code calls for work that is rare or long. Each argument is one word.

#![allow(unsafe_code)]

use ruleplay_bgl_ir::interpret::Tracer;
use ruleplay_bgl_ir::layout::header;
use ruleplay_bgl_ir::state::{Route, Scratch, State, Walk};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Domain, Rules, bits};
use ruleplay_core::Rng;

use crate::Instructions;

/// One run of compiled code.
#[repr(C)]
pub(crate) struct Call<'a> {
    pub chance: *mut Rng,
    pub choices: *mut Rng,
    pub moves_left: u64,
    /// What was done since the last decision, on the way from one function to another.
    pub work: u64,
    /// The ids that the last helper listed.
    pub listed: *const u32,
    /// The words of the coverage, in counted code.
    pub counts: *mut u64,
    /// The groups that are kept.
    pub groups: *mut u64,
    /// In watched code.
    pub tracer: Option<&'a mut dyn Tracer>,
    pub rules: *const Rules,
    state: *mut State,
}

impl<'a> Call<'a> {
    pub fn new(
        rules: &Rules,
        state: &mut State,
        chance: &mut Rng,
        choices: &mut Rng,
        moves: u32,
    ) -> Call<'a> {
        let (moves_left, work) = (moves.into(), state.memory.count(header::WORK, 0) as u64);
        let (listed, counts) = (std::ptr::null(), std::ptr::null_mut());
        Call {
            chance,
            choices,
            moves_left,
            work,
            listed,
            counts,
            groups: counts,
            tracer: None,
            rules,
            state,
        }
    }

    pub fn parts(&mut self) -> (&Rules, &mut State) {
        // SAFETY: a `Call` lives only inside a method of `Native`, which holds the borrows that it was
        // made from, and the compiled code waits while a helper runs.
        unsafe { (&*self.rules, &mut *self.state) }
    }

    #[inline]
    pub fn watched(&mut self) -> (&mut State, &mut dyn Tracer) {
        let tracer = self.tracer.as_deref_mut().expect("watched code has a tracer");
        // SAFETY: as in `parts`.
        (unsafe { &mut *self.state }, tracer)
    }

    #[inline]
    pub fn remembered(&mut self) -> &mut [u64] {
        &mut self.parts().1.scratch.groups
    }

    /// Points `listed` at a walk's members, and returns their number.
    fn publish(&mut self, depth: usize) -> u64 {
        let found = &self.parts().1.scratch.walks[depth].found;
        let (start, length) = (found.as_ptr(), found.len());
        self.listed = start;
        length as u64
    }
}

/// A range inside another has a walk of its own, one deeper.
fn walk_at(walks: &mut Vec<Walk>, depth: usize) -> &mut Walk {
    if walks.len() <= depth {
        walks.resize_with(depth + 1, Walk::default);
    }
    &mut walks[depth]
}

pub(crate) extern "C" fn list_all(call: &mut Call, depth: usize, domain: &Domain) -> u64 {
    let (rules, state) = call.parts();
    state.memory.list(rules, *domain, None, &mut walk_at(&mut state.scratch.walks, depth).found);
    call.publish(depth)
}

pub(crate) extern "C" fn list_within(
    call: &mut Call,
    depth: usize,
    domain: &Domain,
    within: u64,
) -> u64 {
    let (rules, state) = call.parts();
    let ids = &mut walk_at(&mut state.scratch.walks, depth).found;
    state.memory.list(rules, *domain, Some(Value(within)), ids);
    call.publish(depth)
}

pub(crate) extern "C" fn list_set(
    call: &mut Call,
    depth: usize,
    domain: &Domain,
    slot: usize,
) -> u64 {
    let (rules, state) = call.parts();
    let ids = &mut walk_at(&mut state.scratch.walks, depth).found;
    ids.clone_from(&state.scratch.sets[slot].members);
    state.memory.keep_named_kind(rules, *domain, ids);
    call.publish(depth)
}

/// The members of the set in a slot as bits, of the 64 ids from `first` on.
pub(crate) extern "C" fn tried_word(call: &mut Call, slot: usize, first: u64) -> u64 {
    let members = call.parts().1.scratch.sets[slot].members.iter();
    members.fold(0, |word, &id| word | 1u64.checked_shl(id.wrapping_sub(first as u32)).unwrap_or(0))
}

pub(crate) extern "C" fn count_rows(call: &mut Call) -> u64 {
    call.parts().1.scratch.rows.len() as u64
}

pub(crate) extern "C" fn add_cell(call: &mut Call, value: u64) {
    call.parts().1.scratch.rows.push(Value(value));
}

pub(crate) extern "C" fn add_cells(call: &mut Call, first: u64, second: u64) {
    call.parts().1.scratch.rows.extend([Value(first), Value(second)]);
}

pub(crate) extern "C" fn suppose(call: &mut Call, level: usize) {
    let (rules, state) = call.parts();
    state.memory.suppose(rules, level);
}

pub(crate) extern "C" fn take_back(call: &mut Call, level: usize) {
    let (rules, state) = call.parts();
    state.memory.take_back(rules, level);
}

/// The kinds of [`Route`].
pub(crate) const RAY: u64 = 0;
pub(crate) const GROUP: u64 = 1;
pub(crate) const LINE: u64 = 2;

/// This and `walk_on` return the field to test, or missing at the end.
pub(crate) extern "C" fn start_walk(
    call: &mut Call,
    depth: usize,
    kind: u64,
    from: u64,
    direction: u64,
) -> u64 {
    let (rules, state) = call.parts();
    let route = [Route::Ray(Value(direction)), Route::Group, Route::Line][kind as usize];
    let walk = walk_at(&mut state.scratch.walks, depth);
    walk.start(rules, &state.memory, route, Value(from)).unwrap_or(Value::MISSING).0
}

pub(crate) extern "C" fn walk_on(call: &mut Call, depth: usize, passed: u64) -> u64 {
    let (rules, state) = call.parts();
    state.scratch.walks[depth].next(rules, &state.memory, passed != 0).unwrap_or(Value::MISSING).0
}

pub(crate) extern "C" fn list_walked(call: &mut Call, depth: usize, domain: &Domain) -> u64 {
    let (rules, state) = call.parts();
    state.memory.keep_named_kind(rules, *domain, &mut state.scratch.walks[depth].found);
    call.publish(depth)
}

pub(crate) extern "C" fn line_walked(call: &mut Call, depth: usize) -> u64 {
    call.parts().1.scratch.walks[depth].longest as u64
}

pub(crate) extern "C" fn settle_offers(call: &mut Call, block: usize) -> u64 {
    let (rules, state) = call.parts();
    state.memory.settle_offers(rules, block) as u64
}

/// Stores what the move with this index among the legal ones chooses, and returns its arm.
pub(crate) extern "C" fn choose_nth(call: &mut Call, block: usize, index: usize) -> u64 {
    let (rules, state) = call.parts();
    let mv = state.memory.moves(rules, block).nth(index);
    mv.and_then(|mv| state.memory.choose(rules, block, mv)).expect("the index is below the count")
        as u64
}

/// The field that an arm has just chosen, or else missing.
pub(crate) extern "C" fn chosen_field(call: &mut Call, block: usize, arm: usize) -> u64 {
    let (rules, state) = call.parts();
    let into = rules.program.decision(block).arms[arm].offer.variable();
    let chosen = into.map(|into| state.memory.variable(rules, into));
    chosen.filter(|&it| rules.world.index(Class::Field, it).is_some()).unwrap_or(Value::MISSING).0
}

/// The address of a list that holds all cards of earlier arms, and all of one more.
pub(crate) extern "C" fn room_for_cards(call: &mut Call) -> u64 {
    let (rules, state) = call.parts();
    state.scratch.offered.resize(2 * rules.world.cards.len(), 0);
    state.scratch.offered.as_mut_ptr() as u64
}

/// Takes the cards that come earlier in the list out of a stretch of it, and returns its new end.
pub(crate) extern "C" fn drop_repeated_cards(call: &mut Call, start: usize, end: usize) -> u64 {
    let (rules, state) = call.parts();
    let Scratch { offered, marks, .. } = &mut state.scratch;
    marks.resize(bits::words_for(rules.world.cards.len()), 0);
    offered[..start].iter().for_each(|&card| bits::insert(marks, card as usize));
    let mut kept = start;
    for at in start..end {
        offered[kept] = offered[at];
        kept += usize::from(!bits::contains(marks, offered[at] as usize));
    }
    offered[..start].iter().for_each(|&card| bits::remove(marks, card as usize));
    kept as u64
}

pub(crate) extern "C" fn nth_listed_card(
    call: &mut Call,
    start: usize,
    count: usize,
    rank: usize,
) -> u64 {
    let cards = &mut call.parts().1.scratch.offered[start..][..count];
    if count > 8 {
        return (*cards.select_nth_unstable(rank).1).into();
    }
    // In a small hand, counting the lower cards is quicker than sorting, as no branch is taken.
    let has_rank = |card: u32| cards.iter().filter(|&&other| other < card).count() == rank;
    cards.iter().map(|&card| u64::from(card) * u64::from(has_rank(card))).sum()
}

pub(crate) extern "C" fn nth_card_of_deck(call: &mut Call, deck: usize, rank: usize) -> u64 {
    let (rules, state) = call.parts();
    state.memory.nth_lowest_card(rules, deck, rank) as u64
}

/// A function that gives set bit number `rank` of a word, alone.
pub(crate) fn nth_bit(instructions: Instructions) -> unsafe extern "C" fn(u64, u64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if instructions == Instructions::Host
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
    {
        return nth_bit_by_deposit;
    }
    let _ = instructions;
    nth_bit_by_halving
}

/// Cranelift has no bit deposit, so it costs a call.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "bmi1,bmi2")]
extern "C" fn nth_bit_by_deposit(word: u64, rank: u64) -> u64 {
    std::arch::x86_64::_pdep_u64(1u64.wrapping_shl(rank as u32), word)
}

extern "C" fn nth_bit_by_halving(word: u64, mut rank: u64) -> u64 {
    1 << [32, 16, 8, 4, 2, 1].into_iter().fold(0, |position, width| {
        let below = u64::from((word >> position & ((1 << width) - 1)).count_ones());
        let is_above = u64::from(rank >= below);
        rank -= below * is_above;
        position + width * is_above
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_find_the_nth_bit() {
        let mut rng = Rng::chance(1);
        let random = (0..200).map(|_| u64::from(rng.next_u32()) << 32 | u64::from(rng.next_u32()));
        for word in random.chain([1, 1 << 63, u64::MAX]) {
            for (rank, position) in bits::members(&[word]).enumerate() {
                for instructions in [Instructions::Host, Instructions::Baseline] {
                    // SAFETY: `nth_bit` gives only a function that this processor can run.
                    let found = unsafe { nth_bit(instructions)(word, rank as u64) };
                    assert_eq!(found, 1 << position);
                }
            }
        }
    }
}
