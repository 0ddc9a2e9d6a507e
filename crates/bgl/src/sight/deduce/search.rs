//! Follows paths until each is ruled out, or one fits.

use ruleplay_bgl_ir::interpret::{Evaluator, Executor, Stop};
use ruleplay_bgl_ir::state::{Phase, State};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{
    Action, BlockId, Cue, Exit, Expr, Instruction, PlaceId, Program, Rules, Storage, Target, limits,
};
use ruleplay_core::{Rng, Viewer};

use super::Evidence;
use super::matcher::Matcher;
use super::path::Path;
use crate::sight::deduce::{Draw, Drawn};
use crate::sight::flow::Site;
use crate::sight::lines::What;
use crate::sight::shown::Shown;

/// The tests that one path may take both ways.
const MOST_FORKS: usize = 64;

/// What comes of following a path a little further.
enum Step {
    On,
    /// It does something that nobody saw, or leaves out something that everyone did.
    RuledOut,
    /// It fits to the end, or cannot be followed.
    Fits,
    /// It goes on as these.
    Forks(Vec<Path>),
    /// The same, with the draw in question come out otherwise.
    Differs(Vec<Path>),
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
    pub fn rules_out(&mut self, start: Path) -> bool {
        let (mut waiting, mut forked) = (vec![start], Vec::<Path>::new());
        while let Some(mut path) = waiting.pop() {
            path.state.make_room(self.rules);
            let step = loop {
                match self.step(&mut path) {
                    Step::On => {}
                    other => break other,
                }
            };
            self.charge(1);
            match step {
                Step::RuledOut => {}
                Step::Forks(_) if forked.iter().any(|it| it.is_same(&path)) => {}
                Step::Forks(paths) if forked.len() < MOST_FORKS => {
                    forked.push(path);
                    waiting.extend(paths);
                }
                Step::Differs(paths) => {
                    if !paths.into_iter().all(|path| self.rules_out(path)) {
                        return false;
                    }
                }
                Step::On | Step::Fits | Step::Forks(_) => return false,
            }
        }
        true
    }

    /// Counts the work of copying a path so many times.
    fn charge(&mut self, copies: usize) {
        let words = self.rules.layout.size / 8 + self.rules.program.places.bound() / 64;
        *self.steps = self.steps.saturating_sub((copies * (8 + words / 2)) as u64);
    }

    pub fn evaluate<T>(
        &mut self,
        path: &mut Path,
        work: impl FnOnce(&mut Evaluator) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let State { memory, scratch, .. } = &mut path.state;
        let may_read = |read| path.unknowns.knows(self.evidence, memory, read);
        let mut evaluator = Evaluator::new(self.rules, memory, scratch, *self.steps);
        evaluator.may_read = Some(&may_read);
        let result = work(&mut evaluator);
        *self.steps = evaluator.fuel;
        result
    }

    /// Runs part of the path in the interpreter. `None` is for an action that nobody saw.
    fn execute<T>(
        &mut self,
        path: &mut Path,
        work: impl FnOnce(&mut Executor<&mut Matcher>) -> Result<T, Stop>,
    ) -> Option<Result<T, Stop>> {
        let Path { state, event, unknowns, .. } = path;
        let mut matcher = Matcher { evidence: self.evidence, unknowns, event, fits: true };
        let mut no_chance = Rng::chance(0);
        let mut executor =
            Executor::traced(self.rules, state, &mut no_chance, *self.steps, &mut matcher);
        let result = work(&mut executor);
        *self.steps = executor.fuel();
        matcher.fits.then_some(result)
    }

    fn step(&mut self, path: &mut Path) -> Step {
        let Some(steps) = self.steps.checked_sub(1) else { return Step::Fits };
        *self.steps = steps;
        let block = &self.rules.program.blocks[path.block];
        match block.instructions.get(path.done) {
            Some(instruction) => {
                path.done += 1;
                self.instruction(path, instruction)
            }
            None => self.exit(path, &block.exit),
        }
    }

    fn instruction(&mut self, path: &mut Path, instruction: &Instruction) -> Step {
        match instruction {
            &Instruction::Perform {
                action: Action::Roll { dice },
                ref operands,
                into: Some(into),
                ..
            } => {
                return self.roll(path, dice, operands, into);
            }
            Instruction::Perform { action: Action::Shuffle, .. } => {
                path.unknowns.shuffle(self.rules)
            }
            Instruction::Count(_) => return Step::On,
            _ if self.rules.program.blocks[path.block].is_supposed => return Step::Fits,
            other if other.effects(&self.rules.program).draws => return Step::Fits,
            _ => {}
        }
        let block = path.block;
        match self.execute(path, |executor| executor.instruction(block, instruction)) {
            Some(Ok(())) => Step::On,
            Some(Err(Stop::Unknown(_))) => self.with_unknown_operand(path, instruction),
            Some(Err(Stop::OutOfFuel)) => Step::Fits,
            None | Some(Err(Stop::Fault(_))) => Step::RuledOut,
        }
    }

    fn with_unknown_operand(&mut self, path: &mut Path, instruction: &Instruction) -> Step {
        let (rules, next) = (self.rules, self.evidence.next_public(path.event).map(|it| it.1.what));
        let mut may_be = |field: &Expr, seen: usize| {
            let field = self.evaluate(path, |it| it.value(field));
            field.ok().is_none_or(|field| field == rules.world.element(Class::Field, seen))
        };
        let fits_if = |fits| if fits { Step::Fits } else { Step::RuledOut };
        match instruction {
            Instruction::Assign { target: Target::Variable(Program::ME), .. } => {
                let for_seat = |seat| {
                    let mut fork = path.copy();
                    fork.set(rules, Program::ME, rules.world.element(Class::Player, seat));
                    fork
                };
                Step::Forks((0..rules.world.players).map(for_seat).collect())
            }
            Instruction::Perform { action: Action::Spawn { .. }, .. } => {
                fits_if(matches!(next, Some(What::Spawned { .. })))
            }
            Instruction::Perform { action: Action::Destroy, .. } => {
                fits_if(matches!(next, Some(What::Destroyed { .. })))
            }
            Instruction::Perform { action: Action::MoveToken, operands, .. } => fits_if(
                matches!(next, Some(What::TokenMoved { to, .. }) if may_be(&operands[1], to)),
            ),
            Instruction::Tell { cue: Cue::Reveal, to_one: false, .. } => Step::Fits,
            &Instruction::Tell { cue: Cue::Say(message), to_one: false, .. } => {
                let Path { event, unknowns, .. } = path;
                let mut matcher = Matcher { evidence: self.evidence, unknowns, event, fits: true };
                matcher.say(message);
                if matcher.fits { Step::On } else { Step::RuledOut }
            }
            _ if !instruction.effects(&rules.program).writes.is_empty() => Step::Fits,
            _ => {
                instruction
                    .writes(&rules.program)
                    .into_iter()
                    .for_each(|it| path.unknowns.lose(rules, it));
                Step::On
            }
        }
    }

    fn roll(&mut self, path: &mut Path, dice: u32, bounds: &[Expr], into: PlaceId) -> Step {
        let rules = self.rules;
        let Some((index, outcome)) = self.evidence.next_public(path.event) else {
            return Step::RuledOut;
        };
        path.event = index + 1;
        path.unknowns.lose(self.rules, Storage::Place(into));
        match (outcome.value.to(Viewer::Spectator), self.draw.what) {
            _ if outcome.what.in_secret()
                != What::Rolled { seat: path.state.memory.mover(rules), into: None } =>
            {
                Step::RuledOut
            }
            (_, Drawn::Roll { site, number }) if index == self.draw.event => {
                if site != Site::Roll(path.block, path.done - 1) {
                    return Step::Differs(vec![path.copy()]);
                }
                if !self.evidence.flow.feeds.sites.contains_key(&site) {
                    return Step::RuledOut;
                }
                let ends = [0, 1].map(|at| self.evaluate(path, |it| it.number(&bounds[at])).ok());
                let sums = ends.map(|end| end?.checked_mul(i32::try_from(dice).ok()?));
                let [Some(low), Some(high)] = sums else { return Step::Fits };
                self.charge(high.abs_diff(low) as usize);
                if high.abs_diff(low) as usize >= limits::NUMBERS || *self.steps == 0 {
                    return Step::Fits;
                }
                let with = |other| {
                    let mut fork = path.copy();
                    fork.set(rules, into, Value::number(other));
                    fork
                };
                Step::Differs((low..=high).filter(|&it| it != number).map(with).collect())
            }
            (Shown::Number { number, .. }, _) => {
                if !rules.program.places[into].ty.may_be_number(number) {
                    return Step::RuledOut;
                }
                path.set(rules, into, Value::number(number));
                Step::On
            }
            _ => Step::On,
        }
    }

    fn exit(&mut self, path: &mut Path, exit: &Exit) -> Step {
        let fork = |path: &Path, to: &[BlockId]| {
            Step::Forks(to.iter().map(|&to| path.copy().go_to(to)).collect())
        };
        let block = path.block;
        let next = match exit {
            Exit::Decide(decision) => match self.has_offers(path, decision) {
                Some(false) => decision.when_none,
                _ if path.ends_as_seen(self.evidence, Phase::Deciding) => return Step::Fits,
                Some(true) => return Step::RuledOut,
                None => decision.when_none,
            },
            Exit::End { .. } if path.ends_as_seen(self.evidence, Phase::Ended) => {
                return Step::Fits;
            }
            Exit::End { .. } | Exit::Fault { .. } => return Step::RuledOut,
            Exit::Next { of, body, done }
                if !path.unknowns.has_value(self.rules, Storage::Loop(*of)) =>
            {
                path.unknowns
                    .lose(self.rules, Storage::Place(self.rules.program.loops[*of].member));
                return fork(path, &[*body, *done]);
            }
            _ => match self.execute(path, |executor| executor.exit(block, exit)) {
                Some(Ok(Some(next))) => next,
                Some(Err(Stop::Unknown(_))) => {
                    return fork(path, &Vec::from_iter(self.rules.program.successors(block)));
                }
                Some(Err(Stop::Fault(_))) | None => return Step::RuledOut,
                Some(Ok(None) | Err(Stop::OutOfFuel)) => return Step::Fits,
            },
        };
        (path.block, path.done) = (next, 0);
        Step::On
    }
}
