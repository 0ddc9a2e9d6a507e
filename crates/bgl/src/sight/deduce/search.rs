//! Follows lines until each is ruled out, or one fits.

use ruleplay_core::{Rng, Viewer};

use super::Evidence;
use super::line::Line;
use super::matcher::Matcher;
use crate::interpret::{Evaluator, Executor, Stop};
use crate::ir::{Access, BlockId, Exit, Expr, Instruction, Program};
use crate::sight::Shown;
use crate::sight::draws::{Draw, Drawn};
use crate::sight::events::Happening;
use crate::sight::flow::{Site, Store, columns};
use crate::state::{Phase, State};
use crate::value::{Class, Value};
use crate::{Rules, limits};

/// The tests that one line may take both ways.
const MOST_FORKS: usize = 64;

/// What comes of following a line a little further.
enum Step {
    On,
    /// It does something that nobody saw, or leaves out something that everyone did.
    RuledOut,
    /// It fits to the end, or cannot be followed.
    Fits,
    /// It goes on as these.
    Forks(Vec<Line>),
    /// The same, with the draw in question come out otherwise.
    Differs(Vec<Line>),
}

pub(super) struct Search<'a> {
    pub rules: &'a Rules,
    evidence: &'a Evidence<'a>,
    draw: &'a Draw,
    steps: &'a mut u64,
}

impl<'a> Search<'a> {
    pub fn new(evidence: &'a Evidence<'a>, draw: &'a Draw, steps: &'a mut u64) -> Search<'a> {
        Search { rules: evidence.rules, evidence, draw, steps }
    }

    /// Whether every way on from here in which the draw is otherwise is ruled out.
    pub fn rules_out(&mut self, start: Line) -> bool {
        let (mut waiting, mut forked) = (vec![start], Vec::<Line>::new());
        while let Some(mut line) = waiting.pop() {
            line.state.make_room(self.rules);
            let step = loop {
                match self.step(&mut line) {
                    Step::On => {}
                    other => break other,
                }
            };
            self.charge(1);
            match step {
                Step::RuledOut => {}
                Step::Forks(_) if forked.iter().any(|it| it.is_same(&line)) => {}
                Step::Forks(lines) if forked.len() < MOST_FORKS => {
                    forked.push(line);
                    waiting.extend(lines);
                }
                Step::Differs(lines) => {
                    if !lines.into_iter().all(|line| self.rules_out(line)) {
                        return false;
                    }
                }
                Step::On | Step::Fits | Step::Forks(_) => return false,
            }
        }
        true
    }

    /// Counts the work of copying a line so many times.
    fn charge(&mut self, copies: usize) {
        let words = self.rules.layout.size / 8 + self.rules.program.variables.len() / 64;
        *self.steps = self.steps.saturating_sub((copies * (8 + words / 2)) as u64);
    }

    pub fn evaluate<T>(
        &mut self,
        line: &mut Line,
        work: impl FnOnce(&mut Evaluator) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let State { memory, scratch, .. } = &mut line.state;
        let may_read = |slot| line.unknowns.knows(self.evidence, memory, slot);
        let mut evaluator = Evaluator::new(self.rules, memory, scratch, *self.steps);
        evaluator.may_read = Some(&may_read);
        let result = work(&mut evaluator);
        *self.steps = evaluator.fuel;
        result
    }

    /// Runs part of the line in the interpreter. `None` is for a deed that nobody saw.
    fn execute<T>(
        &mut self,
        line: &mut Line,
        work: impl FnOnce(&mut Executor<&mut Matcher>) -> Result<T, Stop>,
    ) -> Option<Result<T, Stop>> {
        let Line { state, event, unknowns, operand, .. } = line;
        let mut matcher = Matcher { evidence: self.evidence, unknowns, event, operand, fits: true };
        let mut no_chance = Rng::chance(0);
        let mut executor =
            Executor::watched(self.rules, state, &mut no_chance, *self.steps, &mut matcher);
        let result = work(&mut executor);
        *self.steps = executor.fuel();
        matcher.fits.then_some(result)
    }

    fn step(&mut self, line: &mut Line) -> Step {
        let Some(steps) = self.steps.checked_sub(1) else { return Step::Fits };
        *self.steps = steps;
        let Line { event, unknowns, operand, .. } = line;
        let mut matcher = Matcher { evidence: self.evidence, unknowns, event, operand, fits: true };
        for cue in self.rules.script.cues_at(line.block, line.done) {
            if !matcher.cue(cue, &line.state.memory) {
                return Step::Fits;
            }
        }
        if !matcher.fits {
            return Step::RuledOut;
        }
        let block = &self.rules.program.blocks[line.block];
        match block.instructions.get(line.done) {
            Some(instruction) => {
                line.done += 1;
                self.instruction(line, instruction)
            }
            None => self.exit(line, &block.exit),
        }
    }

    fn instruction(&mut self, line: &mut Line, instruction: &Instruction) -> Step {
        match instruction {
            Instruction::Roll { .. } => return self.roll(line, instruction),
            Instruction::Shuffle(_) => line.unknowns.shuffle(self.rules),
            _ => {}
        }
        let block = line.block;
        match self.execute(line, |executor| executor.instruction(block, instruction)) {
            Some(Ok(())) => Step::On,
            Some(Err(Stop::Unknown(_))) => self.with_unknown_operand(line, instruction),
            Some(Err(Stop::OutOfFuel)) => Step::Fits,
            None | Some(Err(Stop::Fault(_))) => Step::RuledOut,
        }
    }

    fn with_unknown_operand(&mut self, line: &mut Line, instruction: &Instruction) -> Step {
        let (rules, next) = (self.rules, self.evidence.next_public(line.event).map(|it| it.1));
        let mut may_be = |field: &Expr, seen: usize| {
            let field = self.evaluate(line, |it| it.value(field));
            field.ok().is_none_or(|field| field == rules.world.element(Class::Field, seen))
        };
        let fits_if = |fits| if fits { Step::Fits } else { Step::RuledOut };
        match instruction {
            Instruction::Set { variable: Program::ME, .. } => {
                let for_seat = |seat| {
                    let mut fork = line.copy();
                    fork.set(rules, Program::ME, rules.world.element(Class::Player, seat));
                    fork
                };
                return Step::Forks((0..rules.world.players).map(for_seat).collect());
            }
            Instruction::Set { variable, .. } => line.unknowns.spoil(Store::Variable(*variable)),
            Instruction::Store { of, attribute, .. } => {
                let access = rules.program.access(*attribute, Class::Token);
                let is_of_token = of.ty.kinds.classes().any(|class| class == Class::Token);
                if is_of_token && matches!(access, Some(Access::Builtin(_))) {
                    return Step::Fits;
                }
                let columns = columns(&rules.program, of, *attribute);
                columns.for_each(|column| line.unknowns.spoil(Store::Column(column)));
            }
            Instruction::Gather { into, .. } => line.unknowns.spoil(Store::Loop(*into)),
            Instruction::Evaluate(_) => line.operand = None,
            Instruction::Spawn { .. } => {
                return fits_if(matches!(next, Some(Happening::Spawned { .. })));
            }
            Instruction::Destroy(_) => {
                return fits_if(matches!(next, Some(Happening::Destroyed { .. })));
            }
            Instruction::MoveToken { field, .. } => {
                return fits_if(
                    matches!(next, Some(&Happening::TokenMoved { to, .. }) if may_be(field, to)),
                );
            }
            Instruction::MoveCard { .. }
            | Instruction::Deal { .. }
            | Instruction::Shuffle(_)
            | Instruction::Roll { .. }
            | Instruction::Retire { .. }
            | Instruction::CheckWork(_) => return Step::Fits,
        }
        Step::On
    }

    fn roll(&mut self, line: &mut Line, instruction: &Instruction) -> Step {
        let (Instruction::Roll { dice, low, high, into, .. }, rules) = (instruction, self.rules)
        else {
            unreachable!("it was a roll")
        };
        let Some((index, Happening::Outcome(outcome))) = self.evidence.next_public(line.event)
        else {
            return Step::RuledOut;
        };
        line.event = index + 1;
        line.unknowns.spoil(Store::Variable(*into));
        match (outcome.to(Viewer::Spectator), self.draw.what) {
            _ if !outcome.is_roll || outcome.seat != line.state.memory.mover(rules) => {
                Step::RuledOut
            }
            (_, Drawn::Roll { site, number }) if index == self.draw.event => {
                if site != Site::Roll(line.block, line.done - 1) {
                    return Step::Differs(vec![line.copy()]);
                }
                if !rules.flow().feeds.sites.contains_key(&site) {
                    return Step::RuledOut;
                }
                let ends = [low, high].map(|end| self.evaluate(line, |it| it.number(end)).ok());
                let sums = ends.map(|end| end?.checked_mul(i32::try_from(*dice).ok()?));
                let [Some(low), Some(high)] = sums else { return Step::Fits };
                self.charge(high.abs_diff(low) as usize);
                if high.abs_diff(low) as usize >= limits::NUMBERS || *self.steps == 0 {
                    return Step::Fits;
                }
                let with = |other| {
                    let mut fork = line.copy();
                    fork.set(rules, *into, Value::number(other));
                    fork
                };
                Step::Differs((low..=high).filter(|&it| it != number).map(with).collect())
            }
            (Ok(Shown::Number { number, .. }), _) => {
                if !rules.program.variables[*into].ty.may_be_number(number) {
                    return Step::RuledOut;
                }
                line.set(rules, *into, Value::number(number));
                Step::On
            }
            _ => Step::On,
        }
    }

    fn exit(&mut self, line: &mut Line, exit: &Exit) -> Step {
        let fork = |line: &Line, to: &[BlockId]| {
            Step::Forks(to.iter().map(|&to| line.copy().go_to(to)).collect())
        };
        let block = line.block;
        let next = match exit {
            Exit::Decide(decision) => match self.has_offers(line, decision) {
                Some(false) => decision.when_none,
                _ if line.ends_as_seen(self.evidence, Phase::Deciding) => return Step::Fits,
                Some(true) => return Step::RuledOut,
                None => decision.when_none,
            },
            Exit::End { .. } if line.ends_as_seen(self.evidence, Phase::Ended) => {
                return Step::Fits;
            }
            Exit::End { .. } | Exit::Fault { .. } => return Step::RuledOut,
            Exit::Next { of, body, done } if !line.unknowns.has_value(Store::Loop(*of)) => {
                line.unknowns.spoil(Store::Variable(self.rules.program.loops[*of].member));
                return fork(line, &[*body, *done]);
            }
            _ => match self.execute(line, |executor| executor.exit(block, exit)) {
                Some(Ok(Some(next))) => next,
                Some(Err(Stop::Unknown(_))) => return fork(line, &exit.successors()),
                Some(Err(Stop::Fault(_))) | None => return Step::RuledOut,
                Some(Ok(None) | Err(Stop::OutOfFuel)) => return Step::Fits,
            },
        };
        (line.block, line.done) = (next, 0);
        Step::On
    }
}
