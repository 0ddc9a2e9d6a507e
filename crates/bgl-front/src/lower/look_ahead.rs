//! `AFTER` and `REPEATS`. Each is written as blocks that nothing leads to yet, and a variable stands
//! for it in its expression until `unfold` puts them in their place.

use std::collections::BTreeSet;

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::{Action, BlockId, Expr, Instruction, Lifetime, Op, PlaceId, limits};
use ruleplay_bgl_syntax::ast::{self, ActionKind};
use ruleplay_core::{Diagnostic, Span};

use super::Lowerer;

/// Play goes in at the first block and comes out at the last.
#[derive(Clone)]
pub(super) struct Region {
    pub blocks: std::ops::RangeInclusive<BlockId>,
    pub span: Span,
}

impl<'a> Lowerer<'a> {
    pub(super) fn look_ahead(
        &mut self,
        actions: &'a ast::Block,
        then: &'a ast::Expr,
        span: Span,
    ) -> Option<Expr> {
        let (level, mut is_condition) = (self.cursor.supposing, false);
        if level == limits::LOOK_AHEAD {
            let error = Diagnostic::error(
                span,
                format!("this `AFTER` is within {level} others, which is the limit"),
            );
            self.report.add(error.hint("look ahead fewer moves"));
            return None;
        }
        let result = self.region(span, |me, result| {
            let (first, older) = (me.cursor.block, me.program.places.bound());
            me.continue_in_new_block();
            me.block(actions);
            let found = me.expr(then).unwrap_or_else(Lowerer::unknown_value);
            is_condition = found.is_condition();
            let found = me.unfolded(Lowerer::as_value(found)).require(Cause::Foreseen, then.span);
            me.perform(Action::TakeBack { level }, vec![found], Some(result), span);
            me.restore_variables(first, older);
            let suppose = Instruction::Perform {
                action: Action::Suppose { level },
                operands: Vec::new(),
                into: None,
                span,
            };
            me.program.blocks[first].instructions.push(suppose);
        })?;
        Some(if is_condition { result.equals(Expr::yes_or_no(true)) } else { result })
    }

    /// Taking back restores the state. This does so in plain sight of the passes that follow a variable's value, and for registers.
    fn restore_variables(&mut self, first: BlockId, older: PlaceId) {
        let assigned = self.program.blocks[first..]
            .iter()
            .flat_map(|it| &it.instructions)
            .filter_map(Instruction::variable);
        for variable in BTreeSet::from_iter(
            assigned.filter(|&it| it < older || self.program.places[it].name.is_some()),
        ) {
            if self.script.foreseen.contains(&variable) {
                continue;
            }
            let copy = self.new_variable(None, Lifetime::Brief);
            self.program.blocks[first]
                .instructions
                .push(Instruction::set(copy, Op::Variable(variable).into()));
            self.set(variable, Op::Variable(copy).into());
            self.parts += 2;
        }
    }

    pub(super) fn recall(&mut self, values: &'a [ast::Expr], span: Span) -> Option<Expr> {
        self.region(span, |me, result| {
            let operands = me.parts_of_position(values, span);
            me.perform(Action::Recall, operands, Some(result), span);
        })
    }

    pub(super) fn parts_of_position(&mut self, values: &'a [ast::Expr], span: Span) -> Vec<Expr> {
        if values.len() > Action::MOST_OPERANDS {
            let error = Diagnostic::error(
                span,
                format!(
                    "a position can have at most {} values besides the pieces",
                    Action::MOST_OPERANDS
                ),
            );
            self.report.add(error.hint("join some into one number, as in `10 * a + b`"));
        }
        values.iter().take(Action::MOST_OPERANDS).map(|it| self.value(it)).collect()
    }

    /// Returns the variable that `write` is to set.
    fn region(&mut self, span: Span, write: impl FnOnce(&mut Self, PlaceId)) -> Option<Expr> {
        if self.program.blocks.is_empty() {
            self.report.add(
                Diagnostic::error(span, "this needs a position, and there is none yet")
                    .hint("work the value out in `SETUP`"),
            );
            return None;
        }
        let (cursor, result) = (self.cursor, self.new_variable(None, Lifetime::Brief));
        let (depth, innermost_loop) =
            (std::mem::take(&mut self.expression_depth), self.scope.innermost_loop.take());
        self.script.foreseen.insert(result);
        self.cursor.supposing += 1;
        let first = self.enter_new_block();
        write(self, result);
        self.cursor.supposing -= 1;
        let blocks = first..=self.continue_in_new_block();
        (self.cursor, self.expression_depth, self.scope.innermost_loop) =
            (cursor, depth, innermost_loop);
        self.regions.insert(result, Region { blocks, span });
        Some(Op::Variable(result).into())
    }

    /// Returns whether the action is within an `AFTER`, and cannot be.
    pub(super) fn refuse_to_suppose(&mut self, action: &ActionKind, span: Span) -> bool {
        use ActionKind::*;
        let what = match action {
            _ if self.cursor.supposing == 0 => return false,
            Decide { .. } | Together { .. } => "a decision",
            Roll { .. } | RollDie { .. } | Shuffle(_) => "chance",
            EndTurn | NextTurn(_) | NextPhase { .. } => "the end of the turn",
            Win | Lose | Winners { .. } | EndGame | Rank { .. } => "an ending",
            Remember(_) | Forget => "a change to what is remembered",
            _ => return false,
        };
        let error = Diagnostic::error(span, format!("an `AFTER` cannot look past {what}"));
        self.report.add(error.hint("put what the move does to the position into an `ACTION` of its own, and suppose only that"));
        true
    }
}
