//! Monte Carlo CFR with external sampling (Lanctot and others, 2009), weighted by iteration, for a
//! tree that is too large to walk. A seat tries all its moves, against one draw of all else.

use foldhash::HashMap;
use ruleplay_core::{Endings, FullGame, Move, Payoff, Rng, Seat};

use super::answer::{Equilibrium, Method};
use super::cfr::matched;
use super::job::{Job, Progress, Unsolved};
use super::lines::{Lines, Luck, Path, Situation, Step};
use super::payoff::{Ending, Gains};
use super::position::{InfoKey, Position};
use crate::puzzle::Stop;

const MOST_NODES_IN_ONE: u64 = 50_000;
const DEEPEST: usize = 300;
const SAMPLE_GAMES: u64 = 500;
const TEST_GAMES: u64 = 20_000;
/// A strategy that has no plan for more of its decisions is no answer.
const MOST_UNPLANNED: f64 = 0.05;

struct Entry {
    regrets: Vec<f64>,
    sum: Vec<f64>,
    step: u32,
    visits: u32,
}

#[derive(Default)]
struct Table {
    entries: HashMap<InfoKey, Entry>,
    steps: Vec<Step>,
}

struct Sampler<'a, G> {
    game: &'a G,
    payoff: Payoff,
    rng: Rng,
    path: Path,
    nodes: u64,
    /// At which this traversal is given up.
    limit: u64,
}

/// Sums over games.
#[derive(Default)]
struct Trial {
    gains: Gains,
    squares: f64,
    decisions: u64,
    unplanned: u64,
}

fn fraction(rng: &mut Rng) -> f64 {
    f64::from(rng.next_u32()) / (1_u64 << 32) as f64
}

fn draw(chances: impl Iterator<Item = f64>, mut left: f64) -> usize {
    let passed = chances.take_while(|chance| {
        left -= chance;
        left >= 0.0
    });
    passed.count()
}

impl Table {
    /// A move by the average strategy, if there is one here.
    fn draw(&self, key: InfoKey, luck: f64) -> Option<usize> {
        let sum = &self.entries.get(&key).filter(|it| it.sum.iter().any(|&it| it > 0.0))?.sum;
        Some(draw(matched(sum), luck).min(sum.len() - 1))
    }

    fn bytes(&self) -> usize {
        250 * self.entries.len() + 40 * self.steps.len()
    }
}

impl<G: FullGame> Sampler<'_, G> {
    /// One iteration for a seat. With a `rival`, the other seat keeps to that strategy.
    fn iterate(
        &mut self,
        table: &mut Table,
        learner: (Seat, f64),
        rival: Option<&Table>,
    ) -> Result<(), Unsolved> {
        self.limit = self.nodes + MOST_NODES_IN_ONE;
        let luck = self.rng.next_u32().into();
        self.traverse(table, None, luck, learner, rival).map(drop)
    }

    fn traverse(
        &mut self,
        table: &mut Table,
        from: Option<(&Position<G>, usize, Move)>,
        seed: u64,
        (seat, weight): (Seat, f64),
        rival: Option<&Table>,
    ) -> Result<f64, Unsolved> {
        self.nodes += 1;
        if self.nodes > self.limit || self.path.depth() > DEEPEST {
            return Err(Unsolved::TooLarge);
        }
        let position = Position::reach(self.game, from, &mut Rng::chance(seed));
        let Some(mover) = position.mover(self.game) else {
            return Ok(Ending::of(self.game, &position.state)?.gains.of(self.payoff)[seat]
                * self.payoff.sign());
        };
        self.path.push(from.map_or(0, |it| it.1), Luck::Seed(seed));
        let (moves, key) = (position.moves(self.game), position.recalls[mover]);
        // All of the seat's moves meet the same luck, so that less of it gets into the regrets.
        let (luck, pick) = (self.rng.next_u32().into(), fraction(&mut self.rng));
        let entry = table.entries.entry(key).or_insert_with(|| {
            let zeros = vec![0.0; moves.len()];
            Entry {
                regrets: zeros.clone(),
                sum: zeros,
                step: self.path.keep(&mut table.steps),
                visits: 0,
            }
        });
        let chances: Vec<_> = matched(&entry.regrets).collect();
        if mover != seat || self.game.facts().players == 1 {
            entry.sum.iter_mut().zip(&chances).for_each(|(sum, chance)| *sum += weight * chance);
        }
        let mut after = |table: &mut Table, place: usize| {
            self.traverse(
                table,
                Some((&position, place, moves[place])),
                luck,
                (seat, weight),
                rival,
            )
        };
        let value = if mover == seat {
            let values =
                (0..moves.len()).map(|place| after(table, place)).collect::<Result<Vec<_>, _>>()?;
            let mean: f64 = values.iter().zip(&chances).map(|(value, chance)| value * chance).sum();
            let regrets = &mut table.entries.get_mut(&key).expect("it was entered").regrets;
            regrets
                .iter_mut()
                .zip(values)
                .for_each(|(regret, value)| *regret += weight * (value - mean));
            mean
        } else {
            let place = rival
                .and_then(|it| it.draw(key, pick))
                .unwrap_or_else(|| draw(chances.into_iter(), pick));
            after(table, place.min(moves.len() - 1))?
        };
        self.path.pop();
        Ok(value)
    }

    /// Plays games by the average strategy. A `deviator` plays by its own regrets where it has any.
    fn test(
        &self,
        table: &mut Table,
        games: u64,
        deviator: Option<(Seat, &Table)>,
        endings: &mut Endings,
    ) -> Result<Trial, Unsolved> {
        let (game, mut trial) = (self.game, Trial::default());
        for index in 0..games {
            let (mut chance, mut choices) = (Rng::chance(index), Rng::choices(index));
            let (mut position, began) = (Position::reach(game, None, &mut chance), trial.decisions);
            while let Some(mover) = position.mover(game) {
                let (moves, key, pick) =
                    (position.moves(game), position.recalls[mover], fraction(&mut choices));
                let own = deviator.filter(|it| it.0 == mover).and_then(|it| it.1.entries.get(&key));
                let best = own.and_then(|it| {
                    (0..moves.len()).max_by(|&a, &b| it.regrets[a].total_cmp(&it.regrets[b]))
                });
                let planned = best.or_else(|| table.draw(key, pick));
                table
                    .entries
                    .get_mut(&key)
                    .filter(|_| deviator.is_none())
                    .into_iter()
                    .for_each(|it| it.visits += 1);
                (trial.decisions, trial.unplanned) =
                    (trial.decisions + 1, trial.unplanned + u64::from(planned.is_none()));
                if trial.decisions - began > DEEPEST as u64 {
                    return Err(Unsolved::TooLarge);
                }
                let place = planned.unwrap_or((pick * moves.len() as f64) as usize);
                position =
                    Position::reach(game, Some((&position, place, moves[place])), &mut chance);
            }
            let ending = Ending::of(game, &position.state)?;
            ending.add_to(endings);
            trial.gains.add(&ending.gains, 1.0 / games as f64);
            trial.squares += ending.gains.of(self.payoff)[0].powi(2) / games as f64;
        }
        Ok(trial)
    }
}

pub(super) fn solve<G: FullGame>(game: &G, job: &mut Job) -> Result<Equilibrium, Unsolved> {
    let (players, rng) = (game.facts().players, Rng::chance(job.question.seed));
    let mut sampler =
        Sampler { game, payoff: Payoff::Results, rng, path: Path::default(), nodes: 0, limit: 0 };
    let (mut table, mut endings) = (Table::default(), Endings::default());
    sampler.test(&mut table, SAMPLE_GAMES, None, &mut endings)?;
    let payoff = endings.payoff();
    sampler.payoff = payoff;

    let (is_timed, mut iterations, mut stop) = (job.question.limits.time.is_some(), 0, None);
    while stop.is_none() && (is_timed || sampler.nodes < job.question.samples) {
        iterations += 1;
        (0..players)
            .try_for_each(|seat| sampler.iterate(&mut table, (seat, iterations as f64), None))?;
        let progress =
            Progress { states: table.entries.len() as u64, iterations, exploitability: None };
        stop = job.check(progress, 2 * table.bytes()).err();
    }
    let trial = sampler.test(&mut table, TEST_GAMES, None, &mut endings)?;
    if stop == Some(Stop::Interrupted)
        || trial.unplanned as f64 > MOST_UNPLANNED * trial.decisions as f64
    {
        return Err(stop.map_or(Unsolved::TooLarge, Unsolved::Stopped));
    }

    let (expected, mut gained) = (trial.gains.of(payoff), 0.0);
    for (seat, usual) in expected.iter().enumerate().take(players) {
        let (mut answer, end) = (Table::default(), sampler.nodes + job.question.samples / 4);
        while sampler.nodes < end {
            sampler.iterate(&mut answer, (seat, 1.0), Some(&table))?;
        }
        let against = sampler.test(&mut table, TEST_GAMES, Some((seat, &answer)), &mut endings)?;
        gained += (payoff.sign() * (against.gains.of(payoff)[seat] - usual)).max(0.0);
    }
    let mut situations = Vec::from_iter(table.entries.values().map(|it| Situation {
        step: it.step,
        chances: matched(&it.sum).map(|it| it as f32).collect(),
        reach: it.visits as f32 / TEST_GAMES as f32,
    }));
    situations.sort_by_key(|it| it.step);
    Ok(Equilibrium {
        method: Method::SampledCfr,
        payoff,
        expected: expected[..players].to_vec(),
        wins: trial.gains.wins()[..players].to_vec(),
        margin: Some(
            1.96 * ((trial.squares - expected[0].powi(2)).max(0.0) / TEST_GAMES as f64).sqrt(),
        ),
        exploitability: gained / players as f64,
        iterations,
        stop: stop.filter(|&it| it != Stop::Time),
        lines: Lines { steps: table.steps, situations },
    })
}
