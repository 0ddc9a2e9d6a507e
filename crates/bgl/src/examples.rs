//! Plays the `EXAMPLE`s of a text, in the interpreter.

use std::sync::Arc;

use ruleplay_bgl_front::{Example, ExampleStepKind, compile_examples};
use ruleplay_bgl_ir::explain::{explain, quote};
use ruleplay_bgl_ir::interpret::{Executor, Tracer};
use ruleplay_bgl_ir::state::{Memory, Phase, State, TIMEOUT};
use ruleplay_bgl_ir::{BlockId, Ending, Exit, Instruction, Rules};
use ruleplay_core::{
    Diagnostic, Dice, Game, IllegalMove, Move, Rng, Severity, Source, Span, Status,
};

use crate::{BglGame, moves};

pub struct Verdict {
    pub title: String,
    pub span: Span,
    /// Why it failed, if it did. An example stops at the first step that does.
    pub errors: Vec<Diagnostic>,
}

pub fn run_examples(source: &Source) -> impl Iterator<Item = Verdict> {
    compile_examples(source).map(|(example, compiled)| {
        let errors = match &compiled.rules {
            Some(rules) => {
                Vec::from_iter(ruleplay_bgl_ir::with_large_stack(|| run(rules, &example)).err())
            }
            None => compiled.diagnostics.into_iter().filter(Diagnostic::is_error).collect(),
        };
        Verdict { title: example.title.value, span: example.title.span, errors }
    })
}

fn run(rules: &Arc<Rules>, example: &Example) -> Result<(), Diagnostic> {
    let rolls =
        example.rolls.iter().rev().map(|it| (rules.source.slice(it.span), it.span)).collect();
    let dice = LoadedDice { rules, rolls, at: (0, 0), error: None };
    let mut trial =
        Trial { rules, state: rules.start().clone(), chance: Rng::chance(example.seed), dice };
    let from = (trial.state.memory.phase() == Phase::Running).then(|| trial.state.memory.block());
    trial.go_on(from, example.title.span)?;
    let mut tests = rules.script.expectations.iter();
    for step in &example.steps {
        match &step.kind {
            ExampleStepKind::Moves(names) => {
                for (name, span) in placed(rules, &names.value, names.span) {
                    trial.play(name, span)?;
                }
            }
            ExampleStepKind::Offers(names) => trial.check_offers(&names.value, step.span)?,
            ExampleStepKind::Refuses(names) => {
                if let Some(name) =
                    names.value.split_whitespace().find(|it| trial.find(it, step.span).is_ok())
                {
                    return Err(Diagnostic::error(
                        step.span,
                        format!("`{name}` is a legal move here"),
                    ));
                }
            }
            ExampleStepKind::Expect(condition) => {
                trial.expect(*tests.next().expect("each has a test"), condition.span)?
            }
            ExampleStepKind::Result(words) => trial.check_result(&words.value, step.span)?,
        }
    }
    match trial.dice.rolls.last() {
        Some(&(_, span)) => {
            Err(Diagnostic::error(span, "the example ends before this is rolled")
                .hint("leave it out"))
        }
        None => Ok(()),
    }
}

/// Each move of a text, with its own place.
fn placed<'a>(rules: &Rules, names: &'a str, span: Span) -> impl Iterator<Item = (&'a str, Span)> {
    let (written, first, mut end) = (rules.source.slice(span), span.start as usize, 0);
    names.split_whitespace().map(move |name| {
        let Some(start) = written[end..].find(name).map(|at| end + at) else { return (name, span) };
        end = start + name.len();
        (name, Span::new(first + start..first + end))
    })
}

struct Trial<'a> {
    rules: &'a Arc<Rules>,
    state: State,
    chance: Rng,
    dice: LoadedDice<'a>,
}

impl Trial<'_> {
    fn go_on(&mut self, from: Option<BlockId>, span: Span) -> Result<(), Diagnostic> {
        from.into_iter().for_each(|from| {
            _ = Executor::traced(
                self.rules,
                &mut self.state,
                &mut self.chance,
                u64::MAX,
                &mut self.dice,
            )
            .run(from)
        });
        self.dice.error.take().map_or(Ok(()), Err)?;
        // A game that is stuck has results, but is a fault of the rules all the same.
        let status = BglGame::interpreted(Arc::clone(self.rules)).status(&self.state);
        let trouble = explain(self.rules, &self.state.memory)
            .filter(|_| matches!(status, Status::Stuck | Status::Fault))
            .map(|it| Diagnostic { severity: Severity::Error, ..it });
        trouble.map_or(Ok(()), |it| Err(it.related(span, "this led there")))
    }

    fn legal(&self) -> Vec<ruleplay_core::NamedMove> {
        let is_deciding = self.state.memory.phase() == Phase::Deciding;
        if is_deciding { moves::named(self.rules, &self.state.memory) } else { Vec::new() }
    }

    /// Who `me` is, and what the game waits for.
    fn standing(&self) -> String {
        const MOST: usize = 20;
        let (legal, me) = (self.legal(), self.state.memory.mover(self.rules) + 1);
        let names = Vec::from_iter(legal.iter().take(MOST).map(|it| it.name.as_str())).join(" ");
        match legal.len() {
            0 => format!("the game is over, and `me` is player {me}"),
            1..=MOST => format!("player {me} is to move, and can play: {names}"),
            _ => format!("player {me} is to move, and can play: {names} ..."),
        }
    }

    fn find(&self, name: &str, span: Span) -> Result<Move, Diagnostic> {
        if self.state.memory.phase() != Phase::Deciding {
            return Err(Diagnostic::error(span, format!("the game is over before `{name}`")));
        }
        let found = IllegalMove::unless_among(name, &self.legal())
            .or_else(|it| if name == "timeout" { Ok(TIMEOUT) } else { Err(it) });
        found.map_err(|illegal| {
            Diagnostic { span: Some(span), ..illegal.into() }.hint(self.standing())
        })
    }

    fn play(&mut self, name: &str, span: Span) -> Result<(), Diagnostic> {
        let (mv, block) = (self.find(name, span)?, self.state.memory.block());
        self.state.make_room(self.rules);
        let (arm, decision) =
            (self.state.memory.choose(self.rules, block, mv), self.rules.program.decision(block));
        self.go_on(Some(arm.map_or(decision.timeout, |arm| decision.arms[arm].then)), span)
    }

    fn check_offers(&self, names: &str, span: Span) -> Result<(), Diagnostic> {
        let listed = names
            .split_whitespace()
            .map(|name| self.find(name, span))
            .collect::<Result<Vec<_>, _>>()?;
        let others = Vec::from_iter(
            self.legal().into_iter().filter(|it| !listed.contains(&it.mv)).map(|it| it.name),
        );
        match others.is_empty() {
            true => Ok(()),
            false => Err(Diagnostic::error(
                span,
                format!("these are legal here too: {}", others.join(" ")),
            )),
        }
    }

    fn expect(&self, test: BlockId, span: Span) -> Result<(), Diagnostic> {
        let mut copy = self.state.clone();
        Executor::new(self.rules, &mut copy, &mut Rng::chance(0), u64::MAX).run(test);
        fault(self.rules, &copy.memory).map_or(Ok(()), Err)?;
        match self.rules.program.blocks[copy.memory.block()].exit {
            Exit::End { ending: Ending::Draw, .. } => Ok(()),
            _ => Err(Diagnostic::error(
                span,
                format!("{} does not hold", quote(&self.rules.source, span)),
            )
            .hint(self.standing())),
        }
    }

    /// Against the scores if it has a number, and else against the results.
    fn check_result(&self, words: &str, span: Span) -> Result<(), Diagnostic> {
        let outcome = BglGame::interpreted(Arc::clone(self.rules)).outcome(&self.state);
        let outcome =
            outcome.ok_or_else(|| Diagnostic::error(span, "the game is not over here"))?;
        let scores = outcome.scores.filter(|_| words.contains(|c: char| c.is_ascii_digit()));
        let real = Vec::from_iter((0..self.rules.world.players).map(|seat| {
            let score = scores.as_ref().and_then(|scores| scores[seat]);
            score.map_or(outcome.results.of(seat).as_str().to_owned(), |it| it.to_string())
        }));
        match words.to_lowercase().split_whitespace().eq(&real) {
            true => Ok(()),
            false => Err(Diagnostic::error(span, format!("the result is \"{}\"", real.join(" ")))),
        }
    }
}

fn fault(rules: &Rules, memory: &Memory) -> Option<Diagnostic> {
    explain(rules, memory).filter(|_| memory.phase() == Phase::Faulted)
}

/// Gives the rolls of `ROLLS`, and then leaves them to chance.
struct LoadedDice<'a> {
    rules: &'a Rules,
    /// As written. The next is last.
    rolls: Vec<(&'a str, Span)>,
    at: (BlockId, usize),
    error: Option<Diagnostic>,
}

impl Tracer for LoadedDice<'_> {
    fn reach(&mut self, block: BlockId, done: usize, _: &Memory) {
        self.at = (block, done);
    }

    fn roll(&mut self, dice: Dice, chance: &mut Rng) -> i64 {
        let by_chance = chance.roll(dice);
        let Some((written, span)) = self.rolls.pop() else { return by_chance };
        let Instruction::Perform { operands, span: roll, .. } =
            &self.rules.program.blocks[self.at.0].instructions[self.at.1]
        else {
            unreachable!("only a roll rolls")
        };
        let list =
            operands[0].ty.names.and_then(|list| self.rules.world.name_lists.get(list as usize));
        let total = match list {
            Some(list) => list
                .members
                .iter()
                .position(|it| it == written.trim_start_matches('^'))
                .map(|at| at as i64 + 1),
            None => written.replace(' ', "").parse().ok(),
        };
        total.filter(|it| dice.totals().contains(it)).unwrap_or_else(|| {
            self.error.get_or_insert(
                Diagnostic::error(span, format!("`{written}` cannot be rolled here"))
                    .related(*roll, "this is the roll"),
            );
            by_chance
        })
    }
}
