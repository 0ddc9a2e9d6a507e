//! An engine's account of what it does, for whoever watches.

use ruleplay_core::{Dice, Rng, Seat};

use super::Read;
use crate::program::{Action, BlockId, Cue, Expr, LoopId, PlaceId, Slot};
use crate::state::Memory;
use crate::value::Value;

/// A change to tokens or cards is told just before it is made, and any other just after.
#[derive(Clone, Copy)]
pub enum TraceEvent<'a> {
    /// `to` is the one seat that is told, if not all are.
    Tells {
        cue: Cue,
        values: &'a [Value],
        to: Option<Seat>,
    },
    /// Native code tells only of a store into a `SECRET`, or of one of the compiler's own variables
    /// into an attribute, which is how a roll or a choice gets there.
    Assigned(Slot),
    /// The result of an action is in its variable. Native code tells only of a roll, or of a `SECRET`.
    Yielded {
        action: Action,
        into: PlaceId,
    },
    Retired {
        won: bool,
    },
    Spawns {
        kind: usize,
        field: usize,
    },
    Destroys {
        slot: usize,
    },
    MovesToken {
        slot: usize,
        field: usize,
    },
    Changes {
        slot: usize,
        kind: usize,
    },
    MovesCard {
        card: usize,
        deck: usize,
    },
    Deals {
        count: i32,
        from: usize,
        to: usize,
    },
    Shuffles {
        deck: usize,
    },

    // Only the interpreter tells of the rest.
    Runs {
        passage: usize,
    },
    /// An operand of a cue.
    Evaluated(Value, &'a Expr),
    /// The condition of a branch.
    Tested,
    Gathered(LoopId),
    /// A loop has its next member.
    Passed(LoopId),
}

impl TraceEvent<'_> {
    pub fn tells(cue: Cue, to_one: bool, operands: &[Value]) -> TraceEvent<'_> {
        let (values, player) = operands.split_at(operands.len() - usize::from(to_one));
        TraceEvent::Tells {
            cue,
            values,
            to: player.first().map(|it| it.since(Value::FIRST_PLAYER)),
        }
    }
}

pub trait Tracer {
    /// This many of a block's instructions are done. Native code says so only before it tells of a
    /// cue, a store or a result, and before a test in rules with a `SECRET`.
    fn reach(&mut self, _block: BlockId, _done: usize, _memory: &Memory) {}

    fn trace(&mut self, _event: TraceEvent, _memory: &Memory) {}

    /// Every draw of chance is this or the next, so a tracer can note it, or decide it. One that
    /// decides must still step `chance`, or a loop that draws would be taken for an endless one.
    #[inline]
    fn roll(&mut self, dice: Dice, chance: &mut Rng) -> i64 {
        chance.roll(dice)
    }

    /// `cards` are the deck's, from the bottom up.
    #[inline]
    fn shuffle(&mut self, _deck: usize, cards: &mut [u32], _memory: &Memory, chance: &mut Rng) {
        chance.shuffle(cards);
    }

    /// Whether the interpreter is to play an endless loop out, as native code does.
    fn needs_every_lap(&self) -> bool {
        false
    }

    /// Whether the interpreter is to ask [`Tracer::may_read`] before each read.
    fn follows_reads(&self) -> bool {
        false
    }

    fn may_read(&self, _read: Read, _memory: &Memory) -> bool {
        true
    }
}

/// For a game that nobody watches.
pub struct NoTracer;

impl Tracer for NoTracer {}

impl<W: Tracer + ?Sized> Tracer for &mut W {
    fn reach(&mut self, block: BlockId, done: usize, memory: &Memory) {
        (**self).reach(block, done, memory);
    }

    fn trace(&mut self, event: TraceEvent, memory: &Memory) {
        (**self).trace(event, memory);
    }

    fn roll(&mut self, dice: Dice, chance: &mut Rng) -> i64 {
        (**self).roll(dice, chance)
    }

    fn shuffle(&mut self, deck: usize, cards: &mut [u32], memory: &Memory, chance: &mut Rng) {
        (**self).shuffle(deck, cards, memory, chance);
    }

    fn needs_every_lap(&self) -> bool {
        (**self).needs_every_lap()
    }

    fn follows_reads(&self) -> bool {
        (**self).follows_reads()
    }

    fn may_read(&self, read: Read, memory: &Memory) -> bool {
        (**self).may_read(read, memory)
    }
}
