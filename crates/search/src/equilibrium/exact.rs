//! The value of every position of a game with chance and no secrets, by value iteration.
//!
//! Play may come back to a position, as when both players of Pig roll a one. Each set of positions
//! that lead to each other is iterated by itself, after all that follow it.

use foldhash::HashMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rayon::prelude::*;
use ruleplay_core::{Endings, FullGame, Move, Payoff, Rng, Seat, branches};

use super::answer::{Equilibrium, Method};
use super::job::{Job, Progress, Unsolved};
use super::lines::{Lines, Luck, Situation, Step};
use super::payoff::{Ending, Gains};
use super::position::{InfoKey, Position};
use crate::puzzle::Stop;

/// The ways in which one step can come out.
const MOST_WAYS: usize = 100_000;
/// The positions that are expanded at a time.
const BATCH: usize = 256;
const SETTLED: f64 = 1e-12;
const MOST_SWEEPS: u64 = 1_000_000;
const SAMPLE_GAMES: u32 = 2_000;

#[derive(Clone, Copy)]
enum Target {
    Position(u32),
    Ending(u32),
}

/// Positions are numbered as they are found, and so are their steps.
#[derive(Default)]
struct Graph {
    known: HashMap<InfoKey, u32>,
    steps: Vec<Step>,
    movers: Vec<u8>,
    /// Where each position's moves end, and where each move's ways do. Move 0 is the setup.
    move_ends: Vec<u32>,
    way_ends: Vec<u32>,
    ways: Vec<(Target, f64)>,
    gains: Vec<Gains>,
    known_gains: HashMap<[[u64; 2]; 3], u32>,
    endings: Endings,
}

enum Reached<G: FullGame> {
    Known(u32),
    New(Position<G>, Seat, InfoKey, Luck),
    Ended(Result<Ending, Unsolved>),
}

type Ways<G> = Option<Vec<(Option<Reached<G>>, f64)>>;

impl Graph {
    fn ways_from<G: FullGame>(
        &self,
        game: &G,
        from: Option<(&Position<G>, usize, Move)>,
    ) -> Ways<G> {
        branches(MOST_WAYS, |chance| {
            let position = Position::reach(game, from, chance);
            chance.pending().is_none().then(|| {
                let Some(mover) = position.mover(game) else {
                    return Reached::Ended(Ending::of(game, &position.state));
                };
                let key = position.key(game, mover);
                let new =
                    || Reached::New(position, mover, key, Luck::Outcomes(chance.script().into()));
                self.known.get(&key).map_or_else(new, |&at| Reached::Known(at))
            })
        })
    }

    fn add_move<G: FullGame>(
        &mut self,
        from: Option<(u32, u32)>,
        ways: Ways<G>,
        found: &mut impl Extend<Position<G>>,
    ) -> Result<(), Unsolved> {
        let first = self.ways.len();
        for (reached, probability) in ways.ok_or(Unsolved::TooLarge)? {
            let target = match reached.expect("a whole way leads somewhere") {
                Reached::Known(at) => Target::Position(at),
                Reached::New(position, mover, key, luck) => {
                    Target::Position(*self.known.entry(key).or_insert_with(|| {
                        self.steps.push(Step { from, luck });
                        self.movers.push(mover as u8);
                        found.extend([position]);
                        self.steps.len() as u32 - 1
                    }))
                }
                Reached::Ended(ending) => {
                    let ending = ending?;
                    ending.add_to(&mut self.endings);
                    let bits = ending.gains.0.map(|it| it.map(f64::to_bits));
                    Target::Ending(*self.known_gains.entry(bits).or_insert_with(|| {
                        self.gains.push(ending.gains);
                        self.gains.len() as u32 - 1
                    }))
                }
            };
            match (self.ways[first..].last_mut(), target) {
                (Some((Target::Position(last), sum)), Target::Position(at)) if *last == at => {
                    *sum += probability
                }
                _ => self.ways.push((target, probability)),
            }
        }
        self.way_ends.push(u32::try_from(self.ways.len()).or(Err(Unsolved::TooLarge))?);
        Ok(())
    }

    fn explore<G: FullGame>(game: &G, job: &mut Job) -> Result<Graph, Unsolved> {
        let (mut graph, mut queue) = (Graph::default(), std::collections::VecDeque::new());
        graph.add_move(None, graph.ways_from(game, None), &mut queue)?;
        let state_bytes = queue.front().map_or(0, |it| game.state_bytes(&it.state));
        let mut size = 1;
        while !queue.is_empty() {
            let (batch, before): (Vec<_>, _) =
                (queue.drain(..queue.len().min(size)).collect(), graph.ways.len());
            let expand = |position: &Position<G>| {
                let moves = position.moves(game).into_iter().enumerate();
                Vec::from_iter(
                    moves.map(|(place, mv)| graph.ways_from(game, Some((position, place, mv)))),
                )
            };
            for moves in batch.par_iter().map(expand).collect::<Vec<_>>() {
                let at = graph.move_ends.len() as u32;
                for (place, ways) in (0..).zip(moves) {
                    graph.add_move(Some((at, place)), ways, &mut queue)?;
                }
                graph.move_ends.push(graph.way_ends.len() as u32);
            }
            // Positions with very many ways go a few at a time, so that the limits hold.
            size = (size * 2)
                .min(BATCH * 64 * batch.len() / (graph.ways.len() - before))
                .clamp(1, 16 * BATCH);
            let bytes =
                250 * graph.steps.len() + 50 * graph.ways.len() + 2 * queue.len() * state_bytes;
            let progress = Progress { states: graph.steps.len() as u64, ..Progress::default() };
            job.check(progress, bytes).map_err(Unsolved::Stopped)?;
        }
        graph.known = HashMap::default();
        Ok(graph)
    }

    fn moves(&self, position: usize) -> std::ops::Range<usize> {
        position.checked_sub(1).map_or(1, |it| self.move_ends[it] as usize)
            ..self.move_ends[position] as usize
    }

    fn ways(&self, mv: usize) -> &[(Target, f64)] {
        &self.ways[mv.checked_sub(1).map_or(0, |it| self.way_ends[it] as usize)
            ..self.way_ends[mv] as usize]
    }

    fn mean(&self, mv: usize, values: &[Gains]) -> Gains {
        let mut mean = Gains::default();
        for &(target, probability) in self.ways(mv) {
            match target {
                Target::Position(at) => mean.add(&values[at as usize], probability),
                Target::Ending(at) => mean.add(&self.gains[at as usize], probability),
            }
        }
        mean
    }

    /// The sets of positions that lead to each other, the last first.
    fn circles(&self) -> Vec<Vec<NodeIndex>> {
        let mut links = DiGraph::<(), ()>::with_capacity(self.steps.len(), self.ways.len());
        self.steps.iter().for_each(|_| _ = links.add_node(()));
        for from in 0..self.steps.len() {
            for &(target, _) in self.moves(from).flat_map(|mv| self.ways(mv)) {
                if let Target::Position(to) = target {
                    links.add_edge(NodeIndex::new(from), to.into(), ());
                }
            }
        }
        kosaraju_scc(&links)
    }

    /// Gives a position the value of its best move, and returns how much that changed it. A move
    /// stays the best until another is better, so that none goes round in a circle for a tie.
    fn improve(
        &self,
        at: usize,
        payoff: Payoff,
        (values, best): (&mut [Gains], &mut [usize]),
    ) -> f64 {
        let worth = |gains: &Gains| payoff.sign() * gains.of(payoff)[usize::from(self.movers[at])];
        let (held, mut gains) = (best[at], self.mean(best[at], values));
        for mv in self.moves(at).filter(|&mv| mv != held) {
            let other = self.mean(mv, values);
            if worth(&other) > worth(&gains) + SETTLED {
                (best[at], gains) = (mv, other);
            }
        }
        let old = std::mem::replace(&mut values[at], gains);
        let changes =
            |now: [f64; 2], old: [f64; 2]| (now[0] - old[0]).abs().max((now[1] - old[1]).abs());
        changes(gains.of(payoff), old.of(payoff)).max(changes(gains.wins(), old.wins()))
    }

    /// By position: how often a game between the best moves comes to it, from a sample.
    fn reaches(&self, best: &[usize]) -> Vec<f32> {
        let (mut reaches, mut rng) = (vec![0.0; best.len()], Rng::chance(0));
        for _ in 0..SAMPLE_GAMES {
            let mut mv = 0;
            for _ in 0..1_000 {
                let mut left = f64::from(rng.next_u32()) / f64::from(u32::MAX);
                let drawn = self.ways(mv).iter().find(|(_, probability)| {
                    left -= probability;
                    left < 0.0
                });
                let Some(&(Target::Position(at), _)) = drawn else { break };
                reaches[at as usize] += 1.0 / SAMPLE_GAMES as f32;
                mv = best[at as usize];
            }
        }
        reaches
    }
}

pub(super) fn solve<G: FullGame>(game: &G, job: &mut Job) -> Result<Equilibrium, Unsolved> {
    let graph = Graph::explore(game, job)?;
    let (count, payoff, players) =
        (graph.steps.len(), graph.endings.payoff(), game.facts().players);
    let (mut values, mut best) =
        (vec![Gains::default(); count], Vec::from_iter((0..count).map(|it| graph.moves(it).start)));
    let (tolerance, mut iterations) = (SETTLED * graph.endings.span().max(1.0), 0);
    for circle in graph.circles() {
        for sweep in 1.. {
            let changes =
                circle.iter().map(|it| graph.improve(it.index(), payoff, (&mut values, &mut best)));
            if changes.fold(0.0, f64::max) <= tolerance {
                break;
            } else if sweep == MOST_SWEEPS {
                return Err(Unsolved::Stopped(Stop::Depth));
            }
            iterations = iterations.max(sweep);
            if circle.len() > 1 {
                let progress = Progress { states: count as u64, iterations, exploitability: None };
                job.check(progress, 0).map_err(Unsolved::Stopped)?;
            }
        }
    }
    let situation = |(at, reach): (usize, f32)| {
        let chances = graph.moves(at).map(|mv| f32::from(mv == best[at])).collect();
        Situation { step: at as u32, chances, reach }
    };
    let situations = graph.reaches(&best).into_iter().enumerate().map(situation).collect();
    let gains = graph.mean(0, &values);
    Ok(Equilibrium {
        method: Method::ValueIteration,
        payoff,
        expected: gains.of(payoff)[..players].to_vec(),
        wins: gains.wins()[..players].to_vec(),
        margin: None,
        exploitability: 0.0,
        iterations,
        stop: None,
        lines: Lines { steps: graph.steps, situations },
    })
}
