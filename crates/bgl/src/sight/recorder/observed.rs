//! Plays a move again in the interpreter, for one who needs to see each step of it.

use ruleplay_bgl_ir::BlockId;
use ruleplay_bgl_ir::interpret::{Read, TraceEvent, Tracer};
use ruleplay_bgl_ir::state::{Memory, State};
use ruleplay_core::{Dice, Move, Rng};

use super::Recorder;
use crate::sight::knowledge::Sight;
use crate::sight::watching::Watching;

pub(in crate::sight) trait Observer {
    /// This many of a block's instructions are done.
    fn reach(&mut self, at: (BlockId, usize), now: (&Memory, &Sight));

    /// Before the log has it.
    fn trace(&mut self, _event: TraceEvent, _now: (&Memory, &Sight)) {}

    fn follows_reads(&self) -> bool {
        false
    }

    fn read(&self, _read: Read, _now: (&Memory, &Sight)) {}
}

/// The log comes out with the entries that it had the first time, but no draw is given away.
pub(in crate::sight) fn play_observed(
    watching: &Watching,
    (state, sight): (&State, &Sight),
    (mv, chance): (Move, &Rng),
    observer: &mut impl Observer,
) {
    let (mut state, mut sight) = (state.clone(), sight.clone());
    sight.log.clear();
    state.make_room(&watching.rules);
    let mut recorder = Recorder::new(watching, &mut sight, None);
    let from = recorder.choose(&mut state.memory, mv);
    watching.interpret(&mut state, from, &mut chance.clone(), &mut Observed { recorder, observer });
}

struct Observed<'a, O> {
    recorder: Recorder<'a>,
    observer: &'a mut O,
}

impl<O: Observer> Tracer for Observed<'_, O> {
    fn reach(&mut self, block: BlockId, done: usize, memory: &Memory) {
        self.recorder.reach(block, done, memory);
        self.observer.reach((block, done), (memory, self.recorder.sight));
    }

    fn trace(&mut self, event: TraceEvent, memory: &Memory) {
        self.observer.trace(event, (memory, self.recorder.sight));
        self.recorder.trace(event, memory);
    }

    fn roll(&mut self, dice: Dice, chance: &mut Rng) -> i64 {
        self.recorder.roll(dice, chance)
    }

    fn shuffle(&mut self, deck: usize, cards: &mut [u32], memory: &Memory, chance: &mut Rng) {
        self.recorder.shuffle(deck, cards, memory, chance);
    }

    fn follows_reads(&self) -> bool {
        self.recorder.follows_reads() || self.observer.follows_reads()
    }

    fn may_read(&self, read: Read, memory: &Memory) -> bool {
        if self.observer.follows_reads() {
            self.observer.read(read, (memory, self.recorder.sight));
        }
        !self.recorder.follows_reads() || self.recorder.may_read(read, memory)
    }
}
