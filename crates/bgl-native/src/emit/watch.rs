//! What watched code tells its tracer. An action that has no fast form tells for itself.

use cranelift_codegen::ir;
use ruleplay_bgl_ir::{Action, Cue, Exit, Expr, Mode, Op, PlaceId};

use super::Emitter;
use crate::helper::{Helper, helper};
use crate::watch::{self, At};

impl Emitter<'_> {
    pub fn is_watched(&self) -> bool {
        self.setting.mode == Mode::Watched && !self.is_supposing()
    }

    /// Calls one of the functions of [`watch`], in watched code.
    pub fn announce(&mut self, helper: Helper, constants: &[usize], values: &[ir::Value]) {
        if self.is_watched() {
            self.call_helper(helper, constants, values);
        }
    }

    /// The address of the instruction under way, with something to tell of it.
    fn at<T: Send + Sync + 'static>(&mut self, what: T) -> usize {
        self.pin(At { block: self.current, done: self.done, what })
    }

    pub fn tell(&mut self, cue: Cue, to_one: bool, operands: &[Expr]) {
        self.all_in_turn(operands.len(), &|me, earlier| {
            let value = me.scoped(|me| me.boxed_value(&operands[earlier]));
            me.announce(helper!(watch::operand; _, _, _), &[earlier], &[value]);
        });
        let at = self.at((cue, to_one));
        self.announce(helper!(watch::tells; _, _, _), &[at, operands.len()], &[]);
    }

    /// The instruction under way has stored into a slot. A variable has no index.
    pub fn announce_store(&mut self, place: PlaceId, index: Option<ir::Value>) {
        if !self.is_watched() {
            return;
        }
        // The optimiser may have put a constant in place of the variable.
        let program = &self.rules.program;
        let written = program.blocks[self.current].instructions[self.done].as_store();
        let is_own = |value: &Expr| matches!(value.op, Op::Variable(it) if program.places[it].name.is_none());
        if program.places[place].is_secret() || written.is_some_and(|(.., value)| is_own(value)) {
            let (at, index) = (self.at(place), index.unwrap_or_else(|| self.word(0)));
            self.announce(helper!(watch::assigned; _, _, _), &[at], &[index]);
        }
    }

    /// The block's exit comes next. A test on the way to a `SECRET` may leave it changed or not.
    pub fn announce_exit(&mut self) {
        let block = &self.rules.program.blocks[self.current];
        if self.setting.tells_of_tests
            && matches!(block.exit, Exit::Branch { .. } | Exit::Next { .. })
        {
            self.done = block.instructions.len();
            let at = self.at(());
            self.announce(helper!(watch::tests; _, _), &[at], &[]);
        }
    }

    pub fn announce_result(&mut self, action: Action, into: PlaceId) {
        let matters = action.effects().draws || self.rules.program.places[into].is_secret();
        if self.is_watched() && matters {
            let at = self.at((action, into));
            self.announce(helper!(watch::yielded; _, _), &[at], &[]);
        }
    }
}
