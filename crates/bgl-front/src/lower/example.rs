//! The tests of the example that the rules are compiled for. Play never leads to them.

use ruleplay_bgl_ir::Ending;

use super::Lowerer;

impl Lowerer<'_> {
    pub(super) fn expectations(&mut self) {
        for written in self.example.into_iter().flat_map(|it| it.expectations()) {
            let start = self.enter_new_block();
            self.script.expectations.push(start);
            let holds = self.condition(written);
            self.when(holds.negated(), |me| me.end(Ending::Stuck, written.span));
            self.end(Ending::Draw, written.span);
        }
    }
}
