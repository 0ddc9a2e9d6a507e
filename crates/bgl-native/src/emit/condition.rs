//! Conditions. In random play a branch is mispredicted half the time, so what is cheap and safe
//! is worked out in full instead of stopping early.

use cranelift_codegen::ir::types::I8;
use cranelift_codegen::ir::{self, BlockArg, InstBuilder};
use ruleplay_bgl_ir::layout::header;
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{Expr, Op, Query, Source};

use super::{Emitter, Val, Words};

/// About the instructions that one mispredicted branch costs.
pub(super) const CHEAP: usize = 40;

impl Emitter<'_> {
    pub fn is_cheap(&self, expr: &Expr) -> bool {
        let mut budget = CHEAP;
        self.affords(expr, &mut budget) && !expr.can_fault()
    }

    /// Takes an expression's rough cost from the budget, if it has no loop and there is enough.
    pub fn affords(&self, expr: &Expr, budget: &mut usize) -> bool {
        let Some(left) = budget.checked_sub(1) else { return false };
        *budget = left;
        match &expr.op {
            Op::Query { query, range, .. } if self.is_kept_count(*query, range) => true,
            Op::Query { query: Query::Any, range, .. }
                if let Some((token, _)) = range.kind_test() =>
            {
                self.affords(token, budget)
            }
            Op::Query { query: Query::Any | Query::Count | Query::First, range, .. } => match range
                .source
            {
                Source::Set { set, .. } if range.filter.is_none() => self.affords_set(set, budget),
                _ => false,
            },
            _ if expr.is_loop() => false,
            _ => {
                let mut affords = true;
                expr.each_operand(&mut |operand| {
                    affords = affords && self.affords(operand, budget)
                });
                affords
            }
        }
    }

    /// 1 or 0.
    pub fn truth(&mut self, condition: &Expr) -> ir::Value {
        let test =
            |me: &mut Self| Val::Boxed(me.timed(condition, |me| me.work_out_truth(condition)));
        let holds = self.tabulated(condition).unwrap_or_else(|| self.value_once(condition, test));
        let holds = self.boxed(holds);
        self.resize(holds, I8)
    }

    fn work_out_truth(&mut self, condition: &Expr) -> ir::Value {
        match &condition.op {
            Op::Truth(holds) => self.flag(*holds),
            Op::Let { local, value, body } => {
                let value = self.value(value);
                self.with_local(*local, value, |me| me.truth(body))
            }
            Op::Compare { comparison, sides, spans } => self.comparison(*comparison, sides, *spans),
            Op::InGame(player) => {
                let value = self.value(player);
                let (seat, is_player) =
                    self.position(value, player.ty, Value::FIRST_PLAYER, self.rules.world.players);
                let (in_game, bit) = (self.load_count(header::IN_GAME, None), self.bit(seat));
                let is_in = self.builder.ins().band(in_game, bit);
                let is_in = self.or_else(is_player, is_in, 0);
                self.is_not_zero(is_in)
            }
            Op::Not(inner) => {
                let holds = self.truth(inner);
                self.is_zero(holds)
            }
            Op::And(parts) | Op::Or(parts) if self.share_a_set(parts) => {
                let flags: Vec<_> = parts.iter().map(|part| self.truth(part)).collect();
                let flag = if matches!(condition.op, Op::And(_)) {
                    self.all(flags)
                } else {
                    self.any(flags)
                };
                flag.expect("there are parts")
            }
            Op::And(_) | Op::Or(_) => {
                self.choose(condition, false, |me, holds| vec![me.flag(holds)])[0]
            }
            Op::Query { range, .. } => self.has_any(range),
            Op::Constant(_)
            | Op::Local(_)
            | Op::Variable(_)
            | Op::Attribute { .. }
            | Op::Step { .. }
            | Op::Call { .. }
            | Op::Require { .. }
            | Op::Arithmetic { .. }
            | Op::If { .. }
            | Op::Aggregate { .. }
            | Op::Line { .. } => unreachable!("the checker keeps conditions and values apart"),
        }
    }

    /// Works out the set that the first part is sure to need, and returns whether the others are then cheap.
    fn share_a_set(&mut self, parts: &[Expr]) -> bool {
        if let Op::Query { range, .. } = &parts[0].op
            && let Source::Set { set, .. } = range.source
        {
            self.set(set);
        }
        self.are_cheap(&parts[1..])
    }

    fn are_cheap(&self, parts: &[Expr]) -> bool {
        let mut budget = CHEAP;
        parts.iter().all(|part| self.affords(part, &mut budget) && !part.can_fault())
    }

    pub fn branch(&mut self, condition: &Expr, then: ir::Block, otherwise: ir::Block) {
        if let Some(holds) = self.tabulated(condition) {
            let holds = self.boxed(holds);
            return self.fork(holds, then, otherwise);
        }
        match &condition.op {
            Op::Not(inner) => self.branch(inner, otherwise, then),
            Op::Let { local, value, body } => {
                let value = self.value(value);
                self.with_local(*local, value, |me| me.branch(body, then, otherwise));
            }
            Op::And(parts) | Op::Or(parts) if !self.share_a_set(parts) => {
                let is_and = matches!(condition.op, Op::And(_));
                let part = |me: &mut Emitter, at: usize, decided: ir::Block| {
                    let next = me.new_block();
                    if is_and {
                        me.branch(&parts[at], next, decided)
                    } else {
                        me.branch(&parts[at], decided, next)
                    }
                    me.builder.switch_to_block(next);
                };
                // Only the first part is sure to be worked out.
                let decided = if is_and { otherwise } else { then };
                part(self, 0, decided);
                self.scoped(|me| me.in_turn(1..parts.len(), decided, &part));
                self.jump(if is_and { then } else { otherwise });
            }
            _ => {
                let holds = self.truth(condition);
                self.fork(holds, then, otherwise);
            }
        }
    }

    /// Goes on in a new block where the condition holds.
    pub fn unless_holds_go(&mut self, condition: &Expr, otherwise: ir::Block) {
        let then = self.new_block();
        self.branch(condition, then, otherwise);
        self.builder.switch_to_block(then);
    }

    /// What `side` gives for whether the condition holds. If that is cheap, both are worked out.
    pub fn choose(
        &mut self,
        condition: &Expr,
        is_cheap: bool,
        mut side: impl FnMut(&mut Self, bool) -> Words,
    ) -> Words {
        if is_cheap {
            let (holds, then, otherwise) =
                (self.truth(condition), side(self, true), side(self, false));
            return then
                .into_iter()
                .zip(otherwise)
                .map(|(a, b)| self.builder.ins().select(holds, a, b))
                .collect();
        }
        let [then, otherwise, done] = [(); 3].map(|()| self.new_block());
        self.branch(condition, then, otherwise);
        for (block, holds) in [(then, true), (otherwise, false)] {
            self.builder.switch_to_block(block);
            let words = self.scoped(|me| side(me, holds));
            self.jump_with(done, &words);
        }
        self.builder.switch_to_block(done);
        self.builder.block_params(done).to_vec()
    }

    /// The first jump to a block gives it its parameters.
    pub fn jump_with(&mut self, to: ir::Block, values: &[ir::Value]) {
        if self.builder.block_params(to).is_empty() {
            for &value in values {
                self.builder.append_block_param(to, self.builder.func.dfg.value_type(value));
            }
        }
        let arguments: Vec<BlockArg> = values.iter().map(|&value| value.into()).collect();
        self.builder.ins().jump(to, &arguments);
    }
}
