//! Discounted counterfactual regret minimisation (Brown and Sandholm, 2019), with their α = 3/2,
//! β = 0 and γ = 2, and the seats updated in turn.

use super::answer::{Equilibrium, Method};
use super::job::{Job, Progress};
use super::lines::{Lines, Situation};
use super::payoff::Gains;
use super::tree::{Decision, Tree};
use crate::puzzle::Stop;

/// The usual tolerance, as a part of the range of the payoffs.
const TOLERANCE: f64 = 1e-5;
/// Where the seats' interests are not opposed, regrets need not lead to an equilibrium at all.
const MOST_WORK: u64 = 10_000_000_000;

/// All by sequence.
struct Player<'a> {
    decisions: &'a [Decision],
    regrets: Vec<f64>,
    /// The chance that the seat makes all of a sequence's choices: now, and summed over iterations.
    plan: Vec<f64>,
    sum: Vec<f64>,
    values: Vec<f64>,
}

/// In proportion to those that are above zero, or else evenly.
pub(super) fn matched(weights: &[f64]) -> impl Iterator<Item = f64> {
    let total: f64 = weights.iter().map(|it| it.max(0.0)).sum();
    weights
        .iter()
        .map(move |it| if total > 0.0 { it.max(0.0) / total } else { 1.0 / weights.len() as f64 })
}

impl<'a> Player<'a> {
    fn new(decisions: &'a [Decision]) -> Player<'a> {
        let zeros = vec![0.0; decisions.last().map_or(1, |it| it.sequences.end)];
        let plan = plan_by(decisions, &zeros);
        Player { decisions, plan, regrets: zeros.clone(), sum: zeros.clone(), values: zeros }
    }

    /// Takes the values of the leaves up to the top, by the current strategy, and notes the regrets.
    fn update(&mut self, iteration: f64) {
        let kept = iteration * iteration.sqrt() / (iteration * iteration.sqrt() + 1.0);
        for Decision { parent, sequences, .. } in self.decisions.iter().rev() {
            let (regrets, values) =
                (&mut self.regrets[sequences.clone()], &self.values[sequences.clone()]);
            let mean: f64 =
                matched(regrets).zip(values).map(|(chance, value)| chance * value).sum();
            for (regret, value) in regrets.iter_mut().zip(values) {
                *regret += value - mean;
                *regret *= if *regret > 0.0 { kept } else { 0.5 };
            }
            self.values[*parent] += mean;
        }
        self.plan = plan_by(self.decisions, &self.regrets);
        self.sum
            .iter_mut()
            .zip(&self.plan)
            .for_each(|(sum, now)| *sum += iteration * iteration * now);
    }

    /// The same by the best moves. Returns the value of the game.
    fn best_value(&mut self) -> f64 {
        for Decision { parent, sequences, .. } in self.decisions.iter().rev() {
            self.values[*parent] +=
                self.values[sequences.clone()].iter().copied().fold(f64::MIN, f64::max);
        }
        self.values[0]
    }
}

fn plan_by(decisions: &[Decision], weights: &[f64]) -> Vec<f64> {
    let mut plan = vec![1.0; weights.len()];
    for Decision { parent, sequences, .. } in decisions {
        for (sequence, chance) in sequences.clone().zip(matched(&weights[sequences.clone()])) {
            plan[sequence] = plan[*parent] * chance;
        }
    }
    plan
}

pub(super) fn solve(tree: Tree, job: &mut Job) -> Equilibrium {
    let payoff = tree.endings.payoff();
    let worth = |gains: &Gains| gains.of(payoff).map(|it| it * payoff.sign());
    let leaves: Vec<_> = tree.leaves.iter().map(|(&at, gains)| (at, worth(gains))).collect();
    let fill = |values: &mut [f64], seat: usize, other: &[f64]| {
        values.fill(0.0);
        leaves.iter().for_each(|(at, worth)| values[at[seat]] += worth[seat] * other[at[1 - seat]]);
    };
    let mut players = tree.decisions.each_ref().map(|it| Player::new(it));
    let tolerance = job.question.tolerance.unwrap_or(TOLERANCE * tree.endings.span());
    let size = (leaves.len() + players[0].plan.len() + players[1].plan.len()) as u64;
    let states = tree.decisions.iter().map(Vec::len).sum::<usize>() as u64;
    let mut iterations = 0;
    let (plans, exploitability, stop) = loop {
        for _ in 0..(1 + iterations / 8).min(1 + 20_000_000 / size) {
            iterations += 1;
            for seat in 0..tree.players {
                let [own, other] = players.get_disjoint_mut([seat, 1 - seat]).expect("they differ");
                fill(&mut own.values, seat, &other.plan);
                own.update(iterations as f64);
            }
        }
        let plans = players.each_ref().map(|it| plan_by(it.decisions, &it.sum));
        let gain = |(seat, player): (usize, &mut Player)| {
            fill(&mut player.values, seat, &plans[1 - seat]);
            let value: f64 =
                player.values.iter().zip(&plans[seat]).map(|(value, chance)| value * chance).sum();
            (player.best_value() - value).max(0.0)
        };
        let exploitability =
            players.iter_mut().enumerate().map(gain).sum::<f64>() / tree.players as f64;
        let mut stop = job
            .check(Progress { states, iterations, exploitability: Some(exploitability) }, 0)
            .err();
        if job.question.limits.time.is_none() && iterations * size > MOST_WORK {
            stop = Some(Stop::Time);
        }
        if exploitability <= tolerance || stop.is_some() {
            break (plans, exploitability, stop.filter(|_| exploitability > tolerance));
        }
    };

    let (mut gains, mut situations) = (Gains::default(), Vec::new());
    tree.leaves.iter().for_each(|(at, leaf)| gains.add(leaf, plans[0][at[0]] * plans[1][at[1]]));
    for (seat, player) in players.iter().enumerate() {
        situations.extend(player.decisions.iter().map(|it| {
            let others: f64 =
                it.arrivals.iter().map(|(&sequence, odds)| odds * plans[1 - seat][sequence]).sum();
            let chances = matched(&player.sum[it.sequences.clone()]).map(|it| it as f32).collect();
            Situation { step: it.step, chances, reach: (others * plans[seat][it.parent]) as f32 }
        }));
    }
    Equilibrium {
        method: Method::Cfr,
        payoff,
        expected: gains.of(payoff)[..tree.players].to_vec(),
        wins: gains.wins()[..tree.players].to_vec(),
        margin: None,
        exploitability,
        iterations,
        stop,
        lines: Lines { steps: tree.steps, situations },
    }
}
