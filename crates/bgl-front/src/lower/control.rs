//! Branches and loops.

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::{
    BlockId, Comparison, Exit, Expr, Instruction, Lifetime, Loop, Op, Operator, Program, Range,
};
use ruleplay_bgl_syntax::ast;
use ruleplay_core::{Diagnostic, Span};

use super::{Bound, LoopExit, Lowerer};

impl<'a> Lowerer<'a> {
    pub(super) fn branch(
        &mut self,
        branches: &'a [(ast::Expr, ast::Block)],
        otherwise: Option<&'a ast::Block>,
    ) {
        let (done, outer) = (self.new_block(), self.cursor.guard);
        for (condition, body) in branches {
            let condition = self.condition(condition);
            self.cursor.guard = Some(self.cursor.block);
            self.script.joins.insert(self.cursor.block, done);
            let next = self.new_block();
            self.unless_go(condition, next);
            self.block(body);
            self.jump(done);
            self.enter(next);
        }
        otherwise.into_iter().for_each(|body| self.block(body));
        self.cursor.guard = outer;
        self.jump(done);
        self.enter(done);
    }

    pub(super) fn local_variable(&mut self, name: &'a ast::Name, written: &'a ast::Expr) {
        // Games start from a copy that may be taken between any two actions of a setup.
        let lifetime = if self.cursor.setup_end.is_some() {
            Lifetime::AcrossDecisions
        } else {
            Lifetime::Brief
        };
        let (value, variable) =
            (self.required(written, Cause::Stored), self.new_variable(None, lifetime));
        self.program.places[variable].is_untyped = true;
        self.set(variable, value);
        self.scope.locals.push((&name.text, Bound::Variable(variable)));
    }

    pub(super) fn repeat_while(
        &mut self,
        condition: &'a ast::Expr,
        body: &'a ast::Block,
        span: Span,
    ) {
        self.loop_while(|me| me.condition(condition), span, |me| me.block(body));
    }

    pub(super) fn repeat(&mut self, count: &'a ast::Expr, body: &'a ast::Block, span: Span) {
        let count = self.required(count, Cause::Count);
        self.with_variable(|me, left| {
            me.set(left, count);
            let read = || Expr::from(Op::Variable(left));
            me.loop_while(
                |_| read().compare(Comparison::Greater, Expr::number(0)),
                span,
                |me| {
                    me.set(left, read().compute(Operator::Subtract, Expr::number(1)));
                    me.block(body);
                },
            );
        });
    }

    fn loop_while(
        &mut self,
        condition: impl FnOnce(&mut Self) -> Expr,
        span: Span,
        body: impl FnOnce(&mut Self),
    ) {
        let (start, done) = (self.continue_in_new_block(), self.new_block());
        let (condition, head) = (condition(self), self.cursor.block);
        self.unless_go(condition, done);
        self.count_pass(span);
        self.loop_body(head, done, body);
        self.jump(start);
        self.enter(done);
    }

    pub(super) fn loop_body(&mut self, head: BlockId, done: BlockId, body: impl FnOnce(&mut Self)) {
        let outer = self.scope.innermost_loop.replace(LoopExit { head, done, player: None });
        body(self);
        self.scope.innermost_loop = outer;
    }

    pub(super) fn leave_loop(&mut self, span: Span) {
        let Some(LoopExit { head, done, player }) = self.scope.innermost_loop else {
            let hint = "it leaves a `WHILE`, `REPEAT`, `FOR EACH` or `FOR EVERYONE` that is written \
                        round it, and not one that runs its `ACTION`";
            return self
                .report
                .add(Diagnostic::error(span, "this `BREAK` is in no loop").hint(hint));
        };
        player.into_iter().for_each(|player| self.set(Program::ME, Op::Variable(player).into()));
        self.script.early_exits.insert(done, Some(head));
        self.jump(done);
        self.enter_new_block();
    }

    pub(super) fn for_each(&mut self, written: &'a ast::Range, body: &'a ast::Block, span: Span) {
        self.scope.loop_name = written.alias.as_ref().map(|alias| alias.text.as_str());
        let range =
            self.range(&written.kind, written.source.as_ref(), None, written.filter.as_ref());
        self.scope.loop_name = None;
        let range = self.unfold_range(range, 0);
        self.each_member(range, |me, member| {
            me.count_pass(span);
            match &written.alias {
                Some(alias) => me.with_name(Some(alias), member, |me| me.block(body)),
                None => me.block(body),
            }
        });
    }

    pub(super) fn each_member(&mut self, range: Range, body: impl FnOnce(&mut Self, Expr)) {
        self.with_variable(|me, member| {
            let (of, outer, done) = (me.program.loops.len(), me.cursor.inside, me.new_block());
            me.program.loops.push(Loop { inside: outer, pauses: false, member });
            me.emit(Instruction::Gather { into: of, range: Box::new(range) });
            me.cursor.inside = Some(of);
            let (head, first, decisions) =
                (me.continue_in_new_block(), me.new_block(), me.events.decisions);
            me.exit(Exit::Next { of, body: first, done });
            me.enter(first);
            me.loop_body(head, done, |me| body(me, Op::Variable(member).into()));
            me.jump(head);
            me.program.loops[of].pauses = me.events.decisions > decisions;
            me.cursor.inside = outer;
            me.enter(done);
        });
    }
}
