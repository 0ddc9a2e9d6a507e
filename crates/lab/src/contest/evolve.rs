//! Breeds an entrant that beats some rivals.
//!
//! Each generation plays on seeds of its own, so nothing is gained by suiting a few. All play a
//! short heat, and the best a longer one, which decides the parents of the next generation.

use std::cmp::Reverse;

use ruleplay_core::{Rng, Species, game_seed};

use super::meetings::meet;
use super::{Contest, Meetings};
use crate::{Unwatched, Watcher};

/// Rounds in all, shared out among the rivals.
const SHORT_HEAT: usize = 10;
const LONG_HEAT: usize = 30;
const FINAL_HEAT: usize = 200;
const MOST_CUTS_TRIED: usize = 120;
/// One in this many goes on to the long heat, and half of those become parents.
const LONG_HEAT_SHARE: usize = 4;
/// One child in this many has two parents, and as many have none.
const RARE_CHILD: u32 = 8;

#[derive(Clone, Debug)]
pub struct Breeding {
    pub generations: u64,
    pub population: usize,
    /// The test of the winner against each rival. Its seed is that of the whole run, and its bots
    /// and threads play every heat too.
    pub test: Contest,
}

#[derive(Clone, Debug)]
pub struct Evolved<Genome> {
    pub genome: Genome,
    /// Fewer than planned if breeding was stopped.
    pub generations: u64,
    pub games_bred_on: u64,
    /// The rivals are entrants `0..n`, and the new one is `n`. No heat used these seeds.
    pub test: Meetings,
}

/// The result depends on the seed alone. The watcher's progress counts generations; if it stops the
/// run, the best so far is still chosen and tested.
pub fn evolve<S: Species>(
    species: &S,
    rivals: &[S::Genome],
    plan: &Breeding,
    watcher: &mut dyn Watcher,
) -> Evolved<S::Genome> {
    // The test's round `r` has the seed `game_seed(seed, r)`, so the heats count from the far end.
    let heat_seed = |number: u64| game_seed(plan.test.seed, u64::MAX - number);
    let mut heats = Heats { species, rivals, test: &plan.test, games: 0 };
    let mut rng = Rng::choices(plan.test.seed);
    let long_heat = (plan.population / LONG_HEAT_SHARE).max(1);
    let mut parents = first_parents(species, rivals, plan.population, &mut rng);
    let mut generations = 0;
    while generations < plan.generations && !watcher.wants_to_stop() {
        let mut field = children(species, &parents, plan.population, &mut rng);
        // Children come first and so win ties, which lets a line drift across level ground.
        field.extend(parents);
        let mut field: Vec<_> = field.into_iter().map(|genome| (0, genome)).collect();
        heats.run(&mut field, SHORT_HEAT, heat_seed(3 + 2 * generations));
        field.truncate(long_heat);
        heats.run(&mut field, LONG_HEAT, heat_seed(4 + 2 * generations));
        parents = field.into_iter().take(long_heat.div_ceil(2)).map(|(_, genome)| genome).collect();
        generations += 1;
        watcher.progress(generations);
    }
    parents.truncate(long_heat);
    let best = heats.best_of(parents, heat_seed(0));
    let simplest = heats.simplified(&best, heat_seed(1), watcher);
    let genome = heats.best_of(vec![simplest, best], heat_seed(2));
    let test = heats.against_rivals(&[&genome], &plan.test);
    Evolved { genome, generations, games_bred_on: heats.games, test }
}

/// Mutants of the rivals, and as many at random.
fn first_parents<S: Species>(
    species: &S,
    rivals: &[S::Genome],
    population: usize,
    rng: &mut Rng,
) -> Vec<S::Genome> {
    let founder = |number: usize| match number % 2 {
        0 => species.mutate(&rivals[number / 2 % rivals.len()], rng),
        _ => species.random(rng),
    };
    (0..population.max(1)).map(founder).collect()
}

fn children<S: Species>(
    species: &S,
    parents: &[S::Genome],
    count: usize,
    rng: &mut Rng,
) -> Vec<S::Genome> {
    let mut children = Vec::new();
    for _ in 0..count {
        let [first, second] = [(); 2].map(|()| &parents[rng.below(parents.len() as u32) as usize]);
        let child = match rng.below(RARE_CHILD) {
            0 => species.random(rng),
            1 => species.mutate(&species.cross(first, second, rng), rng),
            _ => species.mutate(first, rng),
        };
        if !parents.contains(&child) && !children.contains(&child) {
            children.push(child);
        }
    }
    children
}

struct Heats<'a, S: Species> {
    species: &'a S,
    rivals: &'a [S::Genome],
    test: &'a Contest,
    games: u64,
}

impl<S: Species> Heats<'_, S> {
    /// Adds to the points of each in the field, and puts the best first. Equals keep their order.
    fn run(&mut self, field: &mut [(u64, S::Genome)], rounds: usize, seed: u64) {
        let rounds = rounds.div_ceil(self.rivals.len());
        let genomes: Vec<_> = field.iter().map(|(_, genome)| genome).collect();
        let heat = self.against_rivals(&genomes, &Contest { rounds, seed, ..self.test.clone() });
        self.games += heat.games();
        let rivals: Vec<_> = (0..self.rivals.len()).collect();
        for ((points, _), entrant) in field.iter_mut().zip(rivals.len()..) {
            *points += heat.standing(entrant, &rivals).record.points();
        }
        field.sort_by_key(|&(points, _)| Reverse(points));
    }

    fn best_of(&mut self, mut finalists: Vec<S::Genome>, seed: u64) -> S::Genome {
        finalists.dedup();
        let mut field: Vec<_> = finalists.into_iter().map(|genome| (0, genome)).collect();
        if field.len() > 1 {
            self.run(&mut field, FINAL_HEAT, seed);
        }
        field.swap_remove(0).1
    }

    /// Breeding leaves parts that do nothing. This cuts each that a heat does not miss.
    fn simplified(
        &mut self,
        genome: &S::Genome,
        seed: u64,
        watcher: &mut dyn Watcher,
    ) -> S::Genome {
        let species = self.species;
        let mut scored = |genome| {
            let mut field = [(0, genome)];
            self.run(&mut field, LONG_HEAT, seed);
            let [scored] = field;
            scored
        };
        let (mut best, mut next) = (scored(genome.clone()), 0);
        for _ in 0..MOST_CUTS_TRIED {
            let cut = species.simplifications(&best.1).into_iter().nth(next);
            match cut.filter(|_| !watcher.wants_to_stop()).map(&mut scored) {
                Some(simpler) if simpler.0 >= best.0 => best = simpler,
                Some(_) => next += 1,
                None => break,
            }
        }
        best.1
    }

    fn against_rivals(&self, field: &[&S::Genome], contest: &Contest) -> Meetings {
        let entrants: Vec<_> = self.rivals.iter().chain(field.iter().copied()).collect();
        let against = |rival| (self.rivals.len()..entrants.len()).map(move |each| [rival, each]);
        let pairs: Vec<_> = (0..self.rivals.len()).flat_map(against).collect();
        let duel = |seats: [usize; 2]| self.species.duel(seats.map(|each| entrants[each]));
        meet(&pairs, duel, contest, &mut Unwatched)
    }
}
