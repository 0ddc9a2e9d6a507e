//! What the test before an ending looks at on the board: the line or the chain that won, and the
//! edges that each player must reach.

use std::ops::ControlFlow;

use ruleplay_bgl_ir::interpret::{Evaluator, Stop};
use ruleplay_bgl_ir::state::{Memory, Scratch};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{
    BlockId, Comparison, Domain, Ending, Exit, Expr, Op, Program, Query, Range, Rules, Source, Test,
};
use ruleplay_core::Seat;

/// The steps that looking may take. It has no effect on play, so to give up does no harm.
const FUEL: u64 = 2_000_000;

#[derive(Default)]
pub(crate) struct Evidence {
    pub fields: Vec<usize>,
    /// Their number, if they are a `LINE`.
    pub line: Option<usize>,
}

/// The test of the innermost `IF` round a block.
fn guard_of(rules: &Rules, block: BlockId) -> Option<&Expr> {
    match &rules.program.blocks[(*rules.script.guards.get(block)?)?].exit {
        Exit::Branch { condition, .. } => Some(condition),
        _ => None,
    }
}

/// In the last position of a game.
pub(crate) fn of_ending(rules: &Rules, memory: &Memory) -> Evidence {
    let (mut evidence, mut scratch) = (Evidence::default(), Scratch::default());
    let block = &rules.program.blocks[memory.block()];
    if let (Exit::End { ending: Ending::LastPlayer("win" | "lose"), .. }, Some(test)) =
        (&block.exit, guard_of(rules, memory.block()))
    {
        let mut evaluator = Evaluator::new(rules, memory, &mut scratch, FUEL);
        if evaluator.holds(test).unwrap_or(false)
            && gather(&mut evaluator, test, &mut evidence).is_err()
        {
            return Evidence::default();
        }
    }
    evidence.fields.sort_unstable();
    evidence.fields.dedup();
    evidence
}

fn gather(evaluator: &mut Evaluator, expr: &Expr, found: &mut Evidence) -> Result<(), Stop> {
    match &expr.op {
        Op::Let { local, value, body } => {
            let value = evaluator.value(value)?;
            evaluator.bind(*local, value);
            gather(evaluator, body, found)
        }
        Op::Or(parts) => {
            for part in parts {
                if evaluator.holds(part)? {
                    return gather(evaluator, part, found);
                }
            }
            Ok(())
        }
        Op::And(parts) => parts.iter().try_for_each(|part| gather(evaluator, part, found)),
        Op::Compare { sides, .. } => {
            sides.iter().try_for_each(|side| gather(evaluator, side, found))
        }
        Op::Require { value, .. } => gather(evaluator, value, found),
        Op::Line { through, test } => {
            let through = evaluator.value(through)?;
            let line = longest_line(evaluator, through, test)?;
            found.line = Some(line.len()).filter(|&length| length > 1);
            found.fields.extend(line);
            Ok(())
        }
        Op::Query { query: Query::Any | Query::Count, range, .. } => match range.source {
            Source::Group { .. } => {
                let chain = members(evaluator, &Range { filter: None, ..*range.clone() })?;
                let world = &evaluator.module.world;
                found
                    .fields
                    .extend(chain.into_iter().filter_map(|it| world.index(Class::Field, it)));
                Ok(())
            }
            _ if matches!(
                range.domain,
                Domain::Fields(_) | Domain::Tokens(_) | Domain::Directions
            ) =>
            {
                let (Some(&first), Some(filter)) =
                    (members(evaluator, range)?.first(), &range.filter)
                else {
                    return Ok(());
                };
                evaluator.bind(range.candidate, first);
                gather(evaluator, filter, found)
            }
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}

fn members(evaluator: &mut Evaluator, range: &Range) -> Result<Vec<Value>, Stop> {
    let mut members = Vec::new();
    evaluator.members(range, &mut |_, member| {
        members.push(member);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(members)
}

fn longest_line(
    evaluator: &mut Evaluator,
    through: Value,
    test: &Test,
) -> Result<Vec<usize>, Stop> {
    let world = &evaluator.module.world;
    let (Some(middle), mut longest) = (world.index(Class::Field, through), Vec::new()) else {
        return Ok(Vec::new());
    };
    for axis in 0..4 {
        let mut line = vec![middle];
        for direction in [axis, axis + 4] {
            let mut at = middle;
            while let Some(next) = world.fields[at].along[direction].map(usize::from) {
                evaluator.bind(test.field, world.element(Class::Field, next));
                if line.contains(&next) || !evaluator.holds(&test.condition)? {
                    break;
                }
                line.push(next);
                at = next;
            }
        }
        if line.len() > longest.len() {
            longest = line;
        }
    }
    Ok(longest)
}

/// Each seat with a direction, where a `WIN` tests for the board's edge in one that is the seat's own.
pub(crate) fn goal_directions(rules: &Rules, memory: &Memory) -> Vec<(Seat, usize)> {
    let wins = rules.program.blocks.iter().enumerate();
    let wins =
        wins.filter(|it| matches!(it.1.exit, Exit::End { ending: Ending::LastPlayer("win"), .. }));
    let tests: Vec<_> = wins.filter_map(|it| guard_of(rules, it.0)).collect();
    let (mut memory, mut found) = (memory.clone(), Vec::new());
    for seat in 0..rules.world.players {
        memory.set_variable(rules, Program::ME, rules.world.element(Class::Player, seat));
        let mut scratch = Scratch::default();
        let mut evaluator = Evaluator::new(rules, &memory, &mut scratch, FUEL);
        let mut note = |direction| found.push((seat, direction));
        tests.iter().for_each(|test| edges(&mut evaluator, test, &mut note));
    }
    found.sort_unstable();
    found.dedup();
    let all = found.clone();
    found.retain(|it| all.iter().filter(|other| other.1 == it.1).count() == 1);
    found
}

fn edges(evaluator: &mut Evaluator, expr: &Expr, note: &mut dyn FnMut(usize)) {
    expr.binders().for_each(|local| evaluator.bind(local, Value::MISSING));
    match &expr.op {
        Op::Let { local, value, .. } => {
            let value = evaluator.value(value).unwrap_or(Value::MISSING);
            evaluator.bind(*local, value);
        }
        Op::Compare { comparison: Comparison::Equal, sides, .. } => {
            if let (Op::Step { direction, .. }, Some(Value::NULL)) =
                (&sides[0].unchecked().op, sides[1].as_constant())
            {
                evaluator
                    .value(direction)
                    .ok()
                    .and_then(Value::as_direction)
                    .into_iter()
                    .for_each(&mut *note);
            }
        }
        Op::Not(_) => return,
        _ => {}
    }
    expr.each_operand(&mut |operand| edges(evaluator, operand, note));
}
