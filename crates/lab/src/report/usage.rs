//! Plays the first games of a playtest again, watched, and counts what they make use of.

use std::collections::BTreeMap;

use ruleplay_core::{
    Coverage, Facts, Guess, Inspect, Match, Move, Notation, Parts, Profile, Seat, SeatSet, Site,
    Status, Watch, game_seed,
};
use ruleplay_search::seats::{Lineup, Players};

use super::rounds::{Allowance, Runner, SECOND, STEP, Sum, add_each};
use crate::{Example, Plan, Share};

const ALLOWANCE: Allowance = Allowance { cost: 5 * SECOND, games: 100_000, step: 16 };
/// The cost of the events and the counts of one decision.
const WATCHING: u64 = 1_000;
/// The steps of a decision, for an engine that does not count them.
const USUAL_STEPS: u64 = 400;

/// A game is cut into this many equal stages.
pub(super) const STAGES: usize = 20;

/// Of the first games, the moves are kept, unless there are too many.
const KEPT_GAMES: u64 = 2_000;
const KEPT_MOVES: usize = 5_000;

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Usage {
    pub games: u64,
    pub decisions: u64,
    pub steps: u64,
    /// Those of them on which unwatched play gains little.
    pub slow_steps: u64,
    /// The decisions with only one legal move.
    pub forced: u64,
    /// By stage: the decisions, and their legal moves.
    pub stages: [(u64, u64); STAGES],
    /// How often a seat won, of all seats in all games.
    pub seats: Share,
    pub passages: Vec<u64>,
    pub fields: Vec<u64>,
    pub choices: Vec<ChoiceUse>,
    /// By seat: how often it had each score.
    pub scores: Vec<BTreeMap<i64, u64>>,
    pub endings: BTreeMap<Site, u64>,
    /// The games that were won before a second seat had any say.
    pub first_turn_wins: u64,
    /// The shortest of those: its length, its index and its moves.
    quickest: Option<(usize, u64, Vec<Move>)>,
    /// By index: games with one winner.
    pub kept: BTreeMap<u64, (Seat, Vec<Move>)>,
}

/// Each share is of seats that won. A game that is stuck, capped or faulty is won by none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ChoiceUse {
    pub offered: u64,
    pub taken: u64,
    pub takers: Share,
    /// The first seat in each game to take it.
    pub first_takers: Share,
    pub gained: u64,
    /// The first seat in each game to be given the card.
    pub first_holders: Share,
}

impl Sum for Usage {
    fn merge(&mut self, mut other: Usage) {
        self.games += other.games;
        self.decisions += other.decisions;
        self.steps += other.steps;
        self.slow_steps += other.slow_steps;
        self.forced += other.forced;
        for (stage, (decisions, moves)) in self.stages.iter_mut().zip(other.stages) {
            *stage = (stage.0 + decisions, stage.1 + moves);
        }
        self.seats += other.seats;
        add_each(&mut self.passages, &other.passages);
        add_each(&mut self.fields, &other.fields);
        self.choices.resize(self.choices.len().max(other.choices.len()), ChoiceUse::default());
        for (choice, more) in self.choices.iter_mut().zip(other.choices) {
            choice.offered += more.offered;
            choice.taken += more.taken;
            choice.takers += more.takers;
            choice.first_takers += more.first_takers;
            choice.gained += more.gained;
            choice.first_holders += more.first_holders;
        }
        self.scores.resize(self.scores.len().max(other.scores.len()), BTreeMap::new());
        for (scores, more) in self.scores.iter_mut().zip(other.scores) {
            more.into_iter().for_each(|(score, games)| *scores.entry(score).or_default() += games);
        }
        for (site, games) in other.endings {
            *self.endings.entry(site).or_default() += games;
        }
        self.first_turn_wins += other.first_turn_wins;
        self.quickest = self.quickest.take().into_iter().chain(other.quickest).min();
        self.kept.append(&mut other.kept);
    }

    fn games(&self) -> u64 {
        self.games
    }

    fn cost(&self) -> u64 {
        self.steps * STEP + self.decisions * WATCHING
    }
}

impl Usage {
    pub fn mean_length(&self) -> u64 {
        self.decisions / self.games.max(1)
    }

    pub fn mean_choices(&self) -> f64 {
        self.stages.iter().map(|stage| stage.1).sum::<u64>() as f64 / self.decisions.max(1) as f64
    }

    pub fn quickest_win<G: Inspect + Notation + Watch>(
        &self,
        game: &G,
        plan: &Plan,
    ) -> Option<Example> {
        let (_, index, moves) = self.quickest.as_ref()?;
        Some(Example::of_moves(game, game_seed(plan.seed, *index), moves))
    }
}

pub(super) fn study<G: Guess + Profile>(
    game: &G,
    parts: &Parts,
    plan: &Plan,
    games: u64,
    runner: &mut Runner,
) -> Usage {
    let seatings = plan.seatings(game.facts().players);
    runner.play(ALLOWANCE, games, || {
        let mut counter = UsageCounter::new(game, parts, plan, &seatings);
        move |nth, usage: &mut Usage| counter.play(plan.first + nth, usage)
    })
}

struct UsageCounter<'a, G: Guess + Profile> {
    parts: &'a Parts,
    plan: &'a Plan,
    seatings: &'a [Lineup],
    play: Match<&'a G>,
    bots: Players<'a, G>,
    legal: Vec<Move>,
    /// Room for indices that are to be counted once each.
    distinct: Vec<usize>,
}

/// One game, as far as it has gone.
#[derive(Default)]
struct Notes {
    /// By decision: the number of legal moves.
    widths: Vec<u64>,
    movers: SeatSet,
    /// By choice: the first seat to take it, and all who did.
    takers: BTreeMap<usize, (Seat, SeatSet)>,
    first_holders: BTreeMap<usize, Seat>,
}

impl<'a, G: Guess + Profile> UsageCounter<'a, G> {
    fn new(game: &'a G, parts: &'a Parts, plan: &'a Plan, seatings: &'a [Lineup]) -> Self {
        let (play, bots) = (Match::new(game, plan.seed), Players::new(&seatings[0], plan.seed));
        UsageCounter { parts, plan, seatings, play, bots, legal: Vec::new(), distinct: Vec::new() }
    }

    fn play(&mut self, index: u64, usage: &mut Usage) {
        usage.passages.resize(self.parts.passages.len(), 0);
        usage.fields.resize(self.parts.fields.len(), 0);
        usage.choices.resize(self.parts.choices.len(), ChoiceUse::default());
        self.bots.reseat(&self.seatings[(index % self.seatings.len() as u64) as usize]);
        self.bots.restart(&mut self.play, game_seed(self.plan.seed, index));
        let mut notes = Notes::default();
        self.count_coverage(usage, &mut notes);
        while self.play.moves().len() < self.plan.cap as usize
            && let Status::Playing(seat) = self.play.status()
        {
            let mv = self.bots.choose(&self.play).expect("the game is being played");
            self.count_choices(seat, mv, usage, &mut notes);
            self.play.apply(mv);
            self.count_coverage(usage, &mut notes);
        }

        usage.games += 1;
        usage.decisions += notes.widths.len() as u64;
        for (at, &width) in notes.widths.iter().enumerate() {
            let stage = &mut usage.stages[(2 * at + 1) * STAGES / (2 * notes.widths.len())];
            *stage = (stage.0 + 1, stage.1 + width);
            usage.forced += u64::from(width == 1);
        }
        let (state, mut winners) = (self.play.state(), SeatSet::default());
        if let (Status::Over, Some(outcome)) =
            (self.play.game().status(state), self.play.game().outcome(state))
        {
            *usage.endings.entry(self.play.game().site(state)).or_default() += 1;
            usage.scores.resize(outcome.places.len(), BTreeMap::new());
            for (scores, score) in usage.scores.iter_mut().zip(outcome.scores.unwrap_or_default()) {
                score.into_iter().for_each(|score| *scores.entry(score).or_default() += 1);
            }
            winners = outcome.results.winners;
        }
        self.count_wins(index, winners, usage, notes);
    }

    fn count_choices(&mut self, seat: Seat, mv: Move, usage: &mut Usage, notes: &mut Notes) {
        let (game, state) = (self.play.game(), self.play.state());
        game.legal_moves(state, &mut self.legal);
        notes.widths.push(self.legal.len() as u64);
        notes.movers.0 |= 1 << seat;
        if usage.choices.is_empty() {
            return;
        }
        let offered = self.legal.iter().filter_map(|&legal| game.choice_of(state, legal));
        once_each(offered, &mut self.distinct).for_each(|it| usage.choices[it].offered += 1);
        if let Some(choice) = game.choice_of(state, mv) {
            usage.choices[choice].taken += 1;
            notes.takers.entry(choice).or_insert((seat, SeatSet::default())).1.0 |= 1 << seat;
        }
    }

    fn count_coverage(&mut self, usage: &mut Usage, notes: &mut Notes) {
        let Some(Coverage { passages, fields, gains, steps, is_slow }) =
            self.play.game().coverage(self.play.watch())
        else {
            return usage.steps += USUAL_STEPS;
        };
        usage.steps += steps;
        usage.slow_steps += if *is_slow { *steps } else { 0 };
        passages.iter().for_each(|&passage| usage.passages[passage as usize] += 1);
        let fields = fields.iter().map(|&field| field as usize);
        once_each(fields, &mut self.distinct).for_each(|field| usage.fields[field] += 1);
        for &(seat, card) in gains {
            usage.choices[card as usize].gained += 1;
            notes.first_holders.entry(card as usize).or_insert(seat);
        }
    }

    fn count_wins(&self, index: u64, winners: SeatSet, usage: &mut Usage, notes: Notes) {
        let players = self.play.game().facts().players;
        let among = |seats: SeatSet| Share {
            count: SeatSet(seats.0 & winners.0).len() as u64,
            total: seats.len() as u64,
        };
        usage.seats += among(SeatSet::all(players));
        for (choice, (first, all)) in notes.takers {
            usage.choices[choice].takers += among(all);
            usage.choices[choice].first_takers += among(SeatSet::only(first));
        }
        for (card, first) in notes.first_holders {
            usage.choices[card].first_holders += among(SeatSet::only(first));
        }
        let Some(winner) = winners.iter().next().filter(|_| players > 1 && winners.len() == 1)
        else {
            return;
        };
        if notes.movers == winners {
            usage.first_turn_wins += 1;
            let this = (self.play.moves().len(), index, self.play.moves().to_vec());
            usage.quickest = usage.quickest.take().into_iter().chain([this]).min();
        }
        if index - self.plan.first < KEPT_GAMES && self.play.moves().len() <= KEPT_MOVES {
            usage.kept.insert(index, (winner, self.play.moves().to_vec()));
        }
    }
}

fn once_each(
    items: impl Iterator<Item = usize>,
    room: &mut Vec<usize>,
) -> impl Iterator<Item = usize> {
    room.clear();
    room.extend(items);
    room.sort_unstable();
    room.dedup();
    room.iter().copied()
}

/// What unwatched play costs in this game, judged from the watched games.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub decision: u64,
    /// An iteration of a search, without its decisions.
    pub iteration: u64,
}

impl Pace {
    /// Compiled rules take about one unit for this many steps of the interpreter.
    const STEPS_PER_UNIT: u64 = 16;

    pub fn of(facts: &Facts, usage: &Usage) -> Pace {
        let all = usage.slow_steps + usage.steps / Pace::STEPS_PER_UNIT;
        let decision = 50 + all / usage.decisions.max(1);
        let iteration = match facts {
            Facts { hidden_information: true, .. } => 2_000,
            Facts { chance: true, .. } => 1_000,
            _ => 300,
        };
        Pace { decision, iteration }
    }
}
