//! The `WHERE` of a grid. There is no state yet, so it can only compute.

use ruleplay_bgl_ir::explain::grouped;
use ruleplay_bgl_ir::fault::{Cause, RANGE_OF_NUMBERS};
use ruleplay_bgl_ir::interpret::{Evaluator, Stop};
use ruleplay_bgl_ir::state::State;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Expr, Function, LocalId, Module, Op, bits, limits};
use ruleplay_bgl_syntax::ast;
use ruleplay_core::Diagnostic;

use super::Lowerer;

impl<'a> Lowerer<'a> {
    pub(super) fn cut_holes(&mut self) {
        let mut steps = 0;
        for (index, board) in self.symbols.boards.clone().into_iter().enumerate() {
            let ast::Shape::Grid { filter: Some(filter), .. } = &board.shape else { continue };
            let locals = [(); 3].map(|()| self.new_local());
            let mut condition =
                self.with_this(Op::Local(locals[0]).into(), |me| me.condition(filter));
            steps += condition.size() as u64 * self.world.boards[index].fields().len() as u64;
            if steps > limits::GRID_STEPS {
                let most = grouped(limits::GRID_STEPS);
                let message = format!("cutting the fields out would take more than {most} steps");
                return self.report.give_up(Diagnostic::error(filter.span, message));
            }
            if !self.read_position_from(locals, &mut vec![locals[0]], &mut condition) {
                let message =
                    "the `WHERE` of a grid can read only `this.column`, `this.row` and constants";
                self.report.error(filter.span, message);
            } else if let Err(error) = self.cut(index, &condition, locals) {
                self.report.add(error);
            }
            let board = &self.world.boards[index];
            if !board.fields().any(|field| self.world.real_fields.contains(field)) {
                let message = format!("no field of `{}` passes this, so it has none", board.name);
                self.report.add(Diagnostic::warning(filter.span, message));
            }
        }
    }

    /// Puts locals for the column and row of `this`. False if anything else is read.
    fn read_position_from(
        &self,
        locals: [LocalId; 3],
        this: &mut Vec<LocalId>,
        expr: &mut Expr,
    ) -> bool {
        let is_this = |it: &Expr| matches!(it.op, Op::Local(local) if this.contains(&local));
        match &expr.op {
            Op::Let { local, value, .. } if is_this(value) => this.push(*local),
            Op::Attribute { of, attribute } if is_this(of) => {
                let name = &self.program.attributes[*attribute].name;
                let Some(axis) = ["column", "row"].iter().position(|it| it == name) else {
                    return false;
                };
                expr.op = Op::Local(locals[1 + axis]);
            }
            Op::Call {
                function:
                    Function::FieldAt { .. } | Function::Ahead | Function::Edge | Function::ShapeSize,
                ..
            }
            | Op::Attribute { .. }
            | Op::Variable(_)
            | Op::Step { .. }
            | Op::InGame(_)
            | Op::Query { .. }
            | Op::Aggregate { .. }
            | Op::Line { .. } => return false,
            Op::Constant(_) | Op::Truth(_) | Op::Local(_) | Op::Let { .. } | Op::If { .. } => {}
            Op::Call { function: Function::Min | Function::Max | Function::Abs, .. } => {}
            Op::Call {
                function: Function::Turned | Function::Bit | Function::HasBit | Function::Present,
                ..
            } => {}
            Op::Require { .. } | Op::Arithmetic { .. } => {}
            Op::Compare { .. } | Op::Not(_) | Op::And(_) | Op::Or(_) => {}
        }
        let mut is_pure = true;
        expr.each_operand_mut(&mut |it| is_pure &= self.read_position_from(locals, this, it));
        is_pure
    }

    fn cut(
        &mut self,
        board: usize,
        condition: &Expr,
        locals: [LocalId; 3],
    ) -> Result<(), Diagnostic> {
        let module = Module::without_state(std::mem::take(&mut self.world), self.program.locals);
        let (mut state, world) = (State::blank(&module), &module.world);
        let mut evaluator = Evaluator::new(&module, &state.memory, &mut state.scratch, u64::MAX);
        let mut kept = world.real_fields.clone();
        let result = world.boards[board].fields().try_for_each(|field| {
            let (column, row) = world.boards[board].position(field);
            let values =
                [world.element(Class::Field, field), Value::number(column), Value::number(row)];
            locals.into_iter().zip(values).for_each(|(local, value)| evaluator.bind(local, value));
            match evaluator.holds(condition) {
                Ok(true) => {}
                Ok(false) => bits::remove(&mut kept.0, field),
                Err(Stop::Fault(fault)) => {
                    let at = format!("at column {column}, row {row}");
                    return Err(Diagnostic::error(
                        fault.span,
                        match fault.cause {
                            Cause::DivisionByZero => format!("this divides by zero {at}"),
                            Cause::Overflow => format!("this overflows {at}: {RANGE_OF_NUMBERS}"),
                            _ => "this is not a number".to_owned(),
                        },
                    ));
                }
                Err(Stop::OutOfFuel | Stop::Unknown(_)) => unreachable!("nothing limits it"),
            }
            Ok(())
        });
        self.world = module.world;
        self.world.real_fields = kept;
        result
    }
}
