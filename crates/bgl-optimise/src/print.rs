//! An optimised program as text, for the tests of the passes and for those who tune them.

use std::collections::HashMap;
use std::fmt;

use ruleplay_bgl_ir::{
    Block, Comparison, Domain, Exit, Expr, Function, Instruction, Offer, Op, Operator, Program,
    Range, Rules, SetId, Source, Target,
};

use super::{Bulk, Fill, FloodMode, Key, Optimised, Set, Sets};

impl fmt::Display for Optimised<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let printer = Printer { rules: self.known.rules, sets: &self.sets };
        for &id in &self.order {
            let Block { instructions, exit, .. } = &self.blocks[id];
            if let Some(bulk) = self.bulks.get(&id) {
                writeln!(f, "{id}:\t{}", printer.bulk(bulk))?;
            }
            let lines = instructions.iter().map(|it| printer.instruction(it));
            writeln!(
                f,
                "{id}:\t{}",
                Vec::from_iter(lines.chain([printer.exit(exit)])).join("\n\t")
            )?;
        }
        Ok(())
    }
}

pub(super) struct Printer<'a> {
    pub rules: &'a Rules,
    pub sets: &'a Sets,
}

impl Printer<'_> {
    pub fn instruction(&self, instruction: &Instruction) -> String {
        let variable = |id| self.expr(&Op::Variable(id).into());
        match instruction {
            Instruction::Assign { target: Target::Variable(into), value } => {
                format!("{} = {}", variable(*into), self.expr(value))
            }
            Instruction::Assign { target: Target::Attribute { of, attribute, .. }, value } => {
                let name = &self.rules.program.attributes[*attribute].name;
                format!("{}.{name} = {}", self.expr(of), self.expr(value))
            }
            Instruction::Perform { action, operands, into, .. } => {
                let into = into.map_or(String::new(), |it| variable(it) + " = ");
                let operands = Vec::from_iter(operands.iter().map(|it| self.expr(it)));
                format!("{into}{action:?}({})", operands.join(", "))
            }
            Instruction::Gather { into, range } => {
                format!(
                    "{} of {}",
                    variable(self.rules.program.loops[*into].member),
                    self.range(range)
                )
            }
            Instruction::Evaluate(expr) => self.expr(expr),
            Instruction::Tell { .. } => "tell".to_owned(),
            Instruction::Count(passage) => format!("count {passage}"),
            Instruction::CheckWork { .. } => "check work".to_owned(),
        }
    }

    pub fn bulk(&self, bulk: &Bulk) -> String {
        let fills = bulk.fills.iter().map(|Fill { members, place, value }| {
            let name =
                place.map_or(Some("owner"), |it| self.rules.program.places[it].name.as_deref());
            format!(
                "{}.{} = {}",
                self.set(*members, &mut HashMap::new()),
                name.unwrap_or("own"),
                self.expr(value)
            )
        });
        Vec::from_iter(fills.chain(bulk.search.iter().map(|it| self.expr(&it.first)))).join("; ")
    }

    pub fn exit(&self, exit: &Exit) -> String {
        match exit {
            Exit::Jump(to) => format!("go {to}"),
            Exit::Branch { condition, then, otherwise } => {
                format!("if {} go {then} else {otherwise}", self.expr(condition))
            }
            Exit::Next { body, done, .. } => format!("next go {body} else {done}"),
            Exit::Decide(decision) => {
                let arms = decision.arms.iter().map(|arm| match &arm.offer {
                    Offer::Members { range, .. } => {
                        format!("{} go {}", self.range(range), arm.then)
                    }
                    Offer::Label { condition, .. } => {
                        format!("{} go {}", self.expr(condition), arm.then)
                    }
                });
                format!("choose {} else {}", Vec::from_iter(arms).join("; "), decision.when_none)
            }
            Exit::End { .. } => "end".to_owned(),
            Exit::Fault { .. } => "fault".to_owned(),
        }
    }

    pub fn expr(&self, expr: &Expr) -> String {
        let (rules, text) = (self.rules, |expr| self.expr(expr));
        let joined = |parts: &[Expr], by: &str| {
            format!("({})", parts.iter().map(|it| self.expr(it)).collect::<Vec<_>>().join(by))
        };
        match &expr.op {
            Op::Constant(value) => rules.start().memory.name_of(rules, *value, None),
            Op::Truth(holds) => holds.to_string(),
            Op::Local(local) => format!("x{local}"),
            Op::Variable(Program::ME) => "me".to_owned(),
            Op::Variable(id) => rules.program.places[*id].name.clone().unwrap_or(format!("v{id}")),
            Op::Let { local, value, body } => {
                format!("(let x{local} = {} in {})", text(value), text(body))
            }
            Op::Attribute { of, attribute } => {
                format!("{}.{}", text(of), rules.program.attributes[*attribute].name)
            }
            Op::Step { of, direction } => format!("{}[{}]", text(of), text(direction)),
            Op::Call { function: Function::FieldAt { board }, arguments, .. } => {
                let [column, row] = [0, 1].map(|at| text(&arguments[at]));
                format!("{}[{column}, {row}]", rules.world.boards[*board].name)
            }
            Op::Call { function, arguments, .. } => {
                format!("{function:?}{}", joined(arguments, ", ")).to_lowercase()
            }
            // Only the check on what is stored is shown; the rest would drown the examples.
            Op::Require { value, cause: ruleplay_bgl_ir::fault::Cause::Stored, .. }
                if matches!(value.op, Op::Variable(_)) =>
            {
                format!("check({})", text(value))
            }
            Op::Require { value, .. } => text(value),
            Op::Arithmetic { operator, sides, .. } => joined(&sides[..], operator_sign(*operator)),
            Op::Compare { comparison, sides, .. } => {
                joined(&sides[..], comparison_sign(*comparison))
            }
            Op::InGame(player) => format!("playing({})", text(player)),
            Op::Not(inner) => format!("not {}", text(inner)),
            Op::And(parts) => joined(parts, " and "),
            Op::Or(parts) => joined(parts, " or "),
            Op::If { condition, then, otherwise } => {
                format!("(if {} then {} else {})", text(condition), text(then), text(otherwise))
            }
            Op::Query { query, range, value } => {
                let value = value.as_deref().map_or(String::new(), |value| text(value) + " for ");
                format!("{}({value}{})", format!("{query:?}").to_lowercase(), self.range(range))
            }
            Op::Aggregate { aggregate, range, values, arguments } => format!(
                "{aggregate:?}({} for {}; {})",
                joined(values, ", "),
                self.range(range),
                joined(arguments, ", ")
            ),
            Op::Line { through, test } => {
                format!("line({}, x{}, {})", text(through), test.field, text(&test.condition))
            }
        }
    }

    fn range(&self, range: &Range) -> String {
        let domain = match range.domain {
            Domain::Tokens(Some(kind)) => self.rules.world.token_kinds[kind].name.clone(),
            other => format!("{other:?}").to_lowercase().split('(').take(1).collect(),
        };
        let members = match &range.source {
            Source::All => domain,
            Source::Sets { start, .. } => self.expr(start),
            Source::Within { nth, .. } => format!("{domain} in {}", self.expr(nth)),
            Source::Buried => format!("buried {domain}"),
            Source::In(of) => format!("{domain} in {}", self.expr(of)),
            Source::Around(of) => format!("around({})", self.expr(of)),
            Source::Numbers(low, high) => format!("{}..{}", self.expr(low), self.expr(high)),
            Source::Ray { from, direction, test } => format!(
                "ray({}, {}, {})",
                self.expr(from),
                self.expr(direction),
                self.expr(&test.condition)
            ),
            Source::Group { from, test } => {
                format!("group({}, {})", self.expr(from), self.expr(&test.condition))
            }
            Source::Set { set, .. } => self.set(*set, &mut HashMap::new()),
        };
        let filter =
            range.filter.as_ref().map_or(String::new(), |it| format!(" where {}", self.expr(it)));
        let other = range
            .unstacked
            .as_ref()
            .map_or(String::new(), |it| format!(", unstacked {}", self.range(it)));
        format!("x{} in {members}{filter}{other}", range.candidate)
    }

    fn keys(&self, keys: &[Key]) -> String {
        Vec::from_iter(keys.iter().map(|key| self.expr(&key.value))).join(", ")
    }

    /// An operation that was shown before is `@n`, where it was the nth to be finished.
    fn set(&self, id: SetId, shown: &mut HashMap<SetId, usize>) -> String {
        if let Some(number) = shown.get(&id) {
            return format!("@{number}");
        }
        let (layout, mut set) = (&self.rules.layout, |id: &SetId| self.set(*id, shown));
        let text = match self.sets.get(id) {
            Set::Constant(bits) => {
                return format!(
                    "#{}",
                    bits.0
                        .iter()
                        .rev()
                        .map(|word| format!("{word:x}"))
                        .collect::<Vec<_>>()
                        .join("_")
                );
            }
            Set::Plane(plane) => {
                return if *plane == layout.tokens.occupied { "occupied" } else { "plane" }
                    .to_owned();
            }
            Set::PlaneOf { planes, key, .. } => {
                return format!(
                    "{}[{}]",
                    if *planes == layout.tokens.by_owner {
                        "owned"
                    } else if *planes == layout.cards.by_deck {
                        "cards"
                    } else {
                        "having"
                    },
                    self.expr(key)
                );
            }
            Set::Row { key, .. } => return format!("table[{}]", self.expr(key)),
            Set::Single { member, .. } => return format!("{{{}}}", self.expr(member)),
            Set::Cells { comparison, with, .. } => {
                format!("(cells{}{})", comparison_sign(*comparison), self.expr(with))
            }
            Set::And(a, b) => format!("({} & {})", set(a), set(b)),
            Set::Or(a, b) => format!("({} | {})", set(a), set(b)),
            Set::Minus(a, b) => format!("({} - {})", set(a), set(b)),
            Set::Shift { of, by } => {
                format!("({} {} {})", set(of), if *by < 0 { "<<" } else { ">>" }, by.abs())
            }
            Set::If { condition, then, otherwise } => {
                format!("(if {} then {} else {})", self.expr(condition), set(then), set(otherwise))
            }
            Set::Union { of, .. } => format!("union({})", set(of)),
            Set::Flood { seeds, within, mode, .. } => match mode {
                FloodMode::Whole => format!("flood({}, {})", set(seeds), set(within)),
                FloodMode::Until(goal) => {
                    format!("flood({}, {}, until {})", set(seeds), set(within), set(goal))
                }
            },
            Set::Group { of, within, fringe, .. } => {
                let name = if *fringe { "fringe" } else { "kept" };
                format!("{name}({}, {})", self.expr(of), set(within))
            }
            Set::Filter { of, condition, .. } => {
                format!("filter({}, {})", set(of), self.expr(condition))
            }
            Set::End { of, is_lowest } => {
                format!("{}({})", if *is_lowest { "lowest" } else { "highest" }, set(of))
            }
            Set::Reversed(of) => format!("reversed({})", set(of)),
            Set::Offset { of, by, .. } => {
                format!("offset({}, {}, {})", set(of), self.expr(&by[0]), self.expr(&by[1]))
            }
            Set::Held(decks) => format!("held({})", set(decks)),
            Set::KeyedRow { keys, .. } => return format!("table[{}]", self.keys(keys)),
            Set::Moved { of, keys, .. } => format!("moved({}, {})", set(of), self.keys(keys)),
            Set::Tried { nth, .. } => return format!("tried({})", self.expr(nth)),
            Set::Placed { kind, within, required, touches, .. } => {
                let sets = Vec::from_iter([within, required].into_iter().chain(touches).map(set));
                format!("placed({}, {})", self.expr(kind), sets.join(", "))
            }
            Set::Before { of, stops, from_below } => format!(
                "{}({}, {})",
                if *from_below { "below" } else { "above" },
                set(of),
                set(stops)
            ),
        };
        shown.insert(id, shown.len() + 1);
        text
    }
}

fn operator_sign(operator: Operator) -> &'static str {
    [" + ", " - ", " * ", " / ", " % "][operator as usize]
}

fn comparison_sign(comparison: Comparison) -> &'static str {
    [" == ", " != ", " < ", " <= ", " > ", " >= "][comparison as usize]
}
