//! A duel as numbers: the buffers, how far play has come, and a digest of each rule's code.
//! Both seats see the same, and the pool is left out.

use ruleplay_core::{Encode, Feature, Seat, Section, Spaces};

use crate::board::MAX_BYTES;
use crate::code::{MAX_INSTRUCTIONS, Op};
use crate::rule::Home;
use crate::{Duel, Knowledge, State};

impl Encode for Duel {
    type Codebook = ();

    fn codebook(&self) -> (Spaces, ()) {
        let indices = || (0..MAX_BYTES).map(|index| index.to_string());
        let value = Feature::up_to("value", self.physics.top.into());
        let bytes = vec![Feature::flag("exists"), value, Feature::flag("caret")];
        let unbounded = |name| Feature::up_to(name, u32::MAX as usize);
        let progress = vec![
            unbounded("p1 steps"),
            unbounded("p2 steps"),
            unbounded("turn"),
            Feature::flag("picked"),
            Feature::up_to("passes", u8::MAX.into()),
        ];
        let counts = Op::ALL.map(|op| Feature::up_to(op.symbol(), MAX_INSTRUCTIONS));
        let code = [Feature::flag("exists")].into_iter().chain(counts).collect();
        let values = (0..self.physics.slots()).map(|slot| self.physics.value(slot).to_string());
        let sections = vec![
            Section::new("bytes", bytes, vec![Section::seats(2), indices().collect()]),
            Section::new("progress", progress, Vec::new()),
            Section::new("rules", code, vec![Section::seats(2), values.collect()]),
        ];
        let actions = indices().chain(["end".to_owned()]).collect();
        (Spaces { actions, spare_actions: 0, sections }, ())
    }

    fn observe(
        &self,
        (): &(),
        (state, _): (&State, Option<&Knowledge>),
        _seat: Seat,
        numbers: &mut [f32],
    ) {
        let (play, slots) = (&state.play, self.physics.slots());
        let progress =
            [play.steps[0], play.steps[1], play.turn, play.picked.into(), play.passes.into()];
        let (bytes, rest) = numbers.split_at_mut(3 * 2 * MAX_BYTES);
        let (counters, rules) = rest.split_at_mut(progress.len());
        counters.copy_from_slice(&progress.map(|count| count as f32));
        for seat in 0..2 {
            for (index, &value) in play.board.buffer(seat).iter().enumerate() {
                let has_caret = index == usize::from(play.board.carets[seat]);
                for (feature, number) in [1, value, has_caret.into()].into_iter().enumerate() {
                    bytes[(feature * 2 + seat) * MAX_BYTES + index] = number.into();
                }
            }
            for (slot, rule) in state.table(seat) {
                let mut count = |feature: usize| rules[(feature * 2 + seat) * slots + slot] += 1.0;
                count(0);
                let count_op = |op: Op| count(1 + op as usize);
                match rule.home() {
                    Home::Card(index) => state.pool.cards[index].written().for_each(count_op),
                    Home::Library(index) => {
                        let code = &self.library.programs[index].written;
                        code.ops().iter().copied().for_each(count_op);
                    }
                }
            }
        }
    }
}
