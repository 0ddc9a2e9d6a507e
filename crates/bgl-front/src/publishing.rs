//! Warns where rules plainly mean to publish a value and do not, or to hide one and do not.

use std::collections::{HashMap, HashSet};

use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{
    Access, Checked, Cue, Domain, Exposure, Expr, Instruction, Op, PlaceId, Target,
};
use ruleplay_core::Diagnostic;

use crate::diagnostics::Diagnostics;

pub(super) fn check(checked: &Checked, report: &mut Diagnostics) {
    let text = Text::of(checked);
    text.warn_of_unreadable_messages(report);
    text.warn_of_declared_draws(report);
}

struct Text<'a> {
    checked: &'a Checked,
    /// All that `=` gives each variable.
    values: HashMap<PlaceId, Vec<&'a Expr>>,
    chosen: HashSet<PlaceId>,
    rolled: HashSet<PlaceId>,
    reveals: bool,
}

impl<'a> Text<'a> {
    fn of(checked: &'a Checked) -> Text<'a> {
        let mut instructions = checked.program.blocks.iter().flat_map(|it| &it.instructions);
        let reveals =
            instructions.any(|it| matches!(it, Instruction::Tell { cue: Cue::Reveal, .. }));
        let (values, chosen, rolled) = Default::default();
        let mut text = Text { checked, values, chosen, rolled, reveals };
        for block in &checked.program.blocks {
            for instruction in &block.instructions {
                if let Some((variable, value)) = instruction.as_set() {
                    text.values.entry(variable).or_default().push(value);
                }
                text.rolled.extend(instruction.as_roll());
            }
            text.chosen.extend(block.exit.arms().iter().filter_map(|arm| arm.offer.variable()));
        }
        text
    }

    fn warn_of_unreadable_messages(&self, report: &mut Diagnostics) {
        let mut is_unreadable = HashMap::new();
        for instruction in self.checked.program.blocks.iter().flat_map(|it| &it.instructions) {
            let Instruction::Tell { cue: Cue::Say(_), to_one, operands, span } = instruction else {
                continue;
            };
            let mut values = operands[..operands.len() - usize::from(*to_one)].iter();
            let is_lost = values.any(|value| match value.op {
                Op::Variable(it) => {
                    *is_unreadable.entry(it).or_insert_with(|| self.is_always_unseen(it))
                }
                _ => self.reads_unseen(value),
            });
            if is_lost {
                let message = "every player will read \"a secret\" in this message";
                report.add(Diagnostic::warning(*span, message).hint(
                    "a message shows nothing that comes from a `SECRET` that its reader cannot \
                     see; to publish a value, store it in a variable that is declared before `RULES`",
                ));
            }
        }
    }

    fn is_always_unseen(&self, variable: PlaceId) -> bool {
        let is_drawn = self.chosen.contains(&variable) || self.rolled.contains(&variable);
        match (self.checked.program.places[variable].exposure(0), self.values.get(&variable)) {
            (Exposure::Working, Some(values)) if !is_drawn => {
                values.iter().all(|value| self.reads_unseen(value))
            }
            _ => self.reads_unseen(&Op::Variable(variable).into()),
        }
    }

    /// Whether it reads a secret that no player sees, or those of all players.
    fn reads_unseen(&self, expr: &Expr) -> bool {
        let Checked { world, program, .. } = self.checked;
        expr.contains(&|expr| match &expr.op {
            Op::Variable(it) => program.places[*it].is_secret() && !self.chosen.contains(it),
            Op::Query { range, .. } if range.domain == Domain::Players => {
                let is_of_each = |part: &Expr| {
                    matches!(&part.op, Op::Attribute { of, .. } if of.op == Op::Local(range.candidate))
                        && self.is_secret_of(part, Class::Player)
                };
                // A `WHERE` may keep the value from being read.
                let always_read = range.filter.as_ref().map(|filter| &filter.conjuncts()[0]);
                world.players > 1 && !self.reveals && always_read.unwrap_or(expr).contains(&is_of_each)
            }
            _ => [Class::Field, Class::Card].into_iter().any(|class| self.is_secret_of(expr, class)),
        })
    }

    fn is_secret_of(&self, expr: &Expr, class: Class) -> bool {
        let (Op::Attribute { of, attribute }, Checked { program, .. }) = (&expr.op, self.checked)
        else {
            return false;
        };
        of.ty.kinds.classes().eq([class])
            && matches!(program.access(*attribute, class), Some(Access::Place(column))
                if program.places[column].is_secret() && !program.places[column].is_open())
    }

    fn warn_of_declared_draws(&self, report: &mut Diagnostics) {
        let program = &self.checked.program;
        for instruction in program.blocks.iter().flat_map(|block| &block.instructions) {
            let value = match instruction {
                Instruction::Assign { target: Target::Variable(variable), value }
                    if program.places[*variable].is_secret() =>
                {
                    value
                }
                Instruction::Assign { target: Target::Attribute { of, attribute, .. }, value } => {
                    let target = of.clone().attribute(*attribute);
                    if !Class::ALL.into_iter().any(|class| self.is_secret_of(&target, class)) {
                        continue;
                    }
                    value
                }
                _ => continue,
            };
            if let Op::Require { value, span, .. } = &value.op
                && let Op::Variable(drawn) = value.op
                && program.places[drawn].is_open()
                && (self.chosen.contains(&drawn) || self.rolled.contains(&drawn))
                && !self.values.contains_key(&drawn)
            {
                let name = program.places[drawn].name.as_deref().unwrap_or_default();
                let message = format!("everyone sees `{name}`, so this `SECRET` hides nothing");
                let hint = format!(
                    "a declared variable is public; delete the line that declares `{name}`"
                );
                report.add(Diagnostic::warning(*span, message).hint(hint));
            }
        }
    }
}
