//! Moves that only ask about the secrets, and leave them as they are.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::{FixedState, FoldHasher};
use ruleplay_bgl_ir::interpret::{TraceEvent, Tracer};
use ruleplay_bgl_ir::state::{Memory, State};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{BlockId, Exposure};
use ruleplay_core::{Rng, Viewer};

use super::viewpoint::Viewpoint;
use crate::sight::lines::{self, What};

/// Runs a move that has been chosen, and returns a hash of what it shows the seat, unless it draws
/// on chance or changes what the seat cannot see.
pub(in crate::sight) fn answer(
    viewpoint: Viewpoint,
    state: &mut State,
    from: BlockId,
) -> Option<u64> {
    let mut listener =
        Listener { viewpoint, hasher: FixedState::default().build_hasher(), is_question: true };
    let mut chance = Rng::chance(0);
    viewpoint.watching.run(state, from, &mut chance, &mut listener);
    let (memory, mut hasher) = (&state.memory, listener.hasher);
    (memory.phase() as u8, memory.mover(viewpoint.rules)).hash(&mut hasher);
    viewpoint
        .in_sight
        .masks
        .iter()
        .for_each(|&(at, mask)| hasher.write_u64(memory.words[at] & mask));
    (listener.is_question && chance == Rng::chance(0)).then(|| hasher.finish())
}

struct Listener<'a> {
    viewpoint: Viewpoint<'a>,
    hasher: FoldHasher<'static>,
    is_question: bool,
}

impl Tracer for Listener<'_> {
    fn trace(&mut self, event: TraceEvent, memory: &Memory) {
        let Viewpoint { rules, seat, .. } = self.viewpoint;
        if let TraceEvent::Assigned(slot) = event
            && rules.exposure(memory, slot) == Exposure::Secret
        {
            let keeper = rules.audience_of_secret(memory, slot);
            self.is_question &= keeper.includes(Viewer::Seat(seat));
        }
        lines::of_event((rules, memory), event, |line| {
            if let What::CardsMoved { from, .. } = line.what {
                self.is_question &= self.viewpoint.sees_deck(memory, from);
            }
            if line.audience.includes(Viewer::Seat(seat)) {
                let face = rules
                    .world
                    .index(Class::Card, line.value)
                    .map(|card| Value(rules.first_copies[card] as u64));
                (line.what, face.unwrap_or(line.value)).hash(&mut self.hasher);
            }
        });
    }
}
