//! Plays the first games of a playtest again, and counts their [`Usage`].

use std::collections::BTreeMap;

use ruleplay_core::{
    Coverage, Guess, MAX_SEATS, Match, Move, Parts, Profile, Rng, Seat, SeatSet, Site, Status,
    game_seed,
};
use ruleplay_search::seats::{Lineup, Players};

use super::rounds::{Allowance, Runner, Worker, add_each};
use super::usage::{ChoiceUse, STAGES, Usage};
use crate::Plan;
use crate::pace::{Pace, SECOND};

const ALLOWANCE: Allowance = Allowance { cost: 2 * SECOND, games: 1_000_000, step: 16 };
/// The cost of counting a legal move, and that of rules that loop for ever.
const LEGAL_MOVE: u64 = 4;
const ENDLESS_LOOP: u64 = SECOND / 100;

/// Of the first games, the moves are kept, unless there are too many.
const KEPT_GAMES: u64 = 2_000;
const KEPT_MOVES: usize = 5_000;

pub(super) fn study<G: Guess + Profile>(
    game: &G,
    parts: &Parts,
    (plan, games): (&Plan, u64),
    pace: Pace,
    runner: &mut Runner,
) -> Usage {
    let seatings = plan.seatings(game.facts().players);
    let decision = pace.decision + pace.with_bots(game, plan);
    runner.play(ALLOWANCE, games, || {
        let play = Match::new(game, plan.seed);
        Counter {
            game,
            plan,
            decision,
            seatings: &seatings,
            state: play.state().clone(),
            play,
            bots: Players::new(&seatings[0], plan.seed),
            coverage: game.coverage(),
            choices: vec![Default::default(); parts.choices.len()],
            decisions: 0,
            legal: Vec::new(),
            moves: Vec::new(),
            widths: Vec::new(),
            taken: Vec::new(),
        }
    })
}

struct Counter<'a, G: Guess + Profile> {
    game: &'a G,
    plan: &'a Plan,
    /// The cost of one, with its counting.
    decision: u64,
    seatings: &'a [Lineup],
    state: G::State,
    /// The same game, for bots that need a match.
    play: Match<&'a G>,
    bots: Players<'a, G>,
    coverage: Coverage,
    choices: Vec<(ChoiceUse, Notes)>,
    /// Of all its games.
    decisions: u64,
    legal: Vec<Move>,
    /// These three are of this game: its moves, the number of legal ones at each, and the choices
    /// that were taken.
    moves: Vec<Move>,
    widths: Vec<u32>,
    taken: Vec<usize>,
}

/// Of one choice.
#[derive(Clone, Copy, Default)]
struct Notes {
    /// The decision at which it was last offered.
    offered_at: u64,
    /// In this game.
    takers: SeatSet,
}

impl<G: Guess + Profile> Worker<Usage> for Counter<'_, G> {
    fn play(&mut self, nth: u64, usage: &mut Usage) {
        let (game, index) = (self.game, self.plan.first + nth);
        usage.turns += self.play_game(index);
        let length = self.widths.len();
        usage.games += 1;
        usage.decisions += length as u64;
        // A decision is in the stage that its middle is in.
        let (mut stage, mut legal_moves) = (0, 0);
        for (at, &width) in self.widths.iter().enumerate() {
            while (2 * at + 1) * STAGES >= (stage + 1) * 2 * length {
                stage += 1;
            }
            usage.stages[stage] =
                (usage.stages[stage].0 + 1, usage.stages[stage].1 + u64::from(width));
            usage.forced += u64::from(width == 1);
            legal_moves += u64::from(width);
        }
        usage.cost += (length as u64 + 1) * self.decision + legal_moves * LEGAL_MOVE;
        let (site, mut winners) = (game.site(&self.state), None);
        usage.cost += if site.reason == Site::ENDLESS_LOOP { ENDLESS_LOOP } else { 0 };
        if let (Status::Over, Some(results)) = (game.status(&self.state), game.results(&self.state))
        {
            *usage.endings.entry(site).or_default() += 1;
            usage.scores.resize(game.facts().players, BTreeMap::new());
            let mut scores = [0; MAX_SEATS];
            for seat in game.scores(&self.state, &mut scores).iter().flat_map(|it| it.seats.iter())
            {
                *usage.scores[seat].entry(scores[seat]).or_default() += 1;
            }
            winners = Some(results.winners);
        }
        self.count_wins(index, winners, usage);
    }

    fn finish(&mut self, usage: &mut Usage) {
        add_each(&mut usage.passages, self.coverage.passages());
        add_each(&mut usage.fields, self.coverage.fields());
        usage.choices = self.choices.iter().map(|it| it.0).collect();
        usage
            .choices
            .iter_mut()
            .zip(self.coverage.gains())
            .for_each(|(it, &gained)| it.gained = gained);
    }
}

impl<G: Guess + Profile> Counter<'_, G> {
    /// Returns the turns.
    fn play_game(&mut self, index: u64) -> u64 {
        let (mut turns, mut last) = (0, None);
        let (game, seed) = (self.game, game_seed(self.plan.seed, index));
        let (mut chance, mut choices) = (Rng::chance(seed), Rng::choices(seed));
        let has_bots = !self.plan.lineup.is_all_random();
        if has_bots {
            self.bots.reseat(&self.seatings[(index % self.seatings.len() as u64) as usize]);
            self.bots.restart(&mut self.play, seed);
        }
        self.moves.clear();
        self.widths.clear();
        game.restart_counted(&mut self.state, &mut chance, &mut self.coverage);
        while self.moves.len() < self.plan.cap as usize
            && let Status::Playing(seat) = game.status(&self.state)
        {
            turns += u64::from(last.replace(seat) != Some(seat) || game.facts().players == 1);
            game.legal_moves(&self.state, &mut self.legal);
            let mv = match has_bots.then(|| self.bots.choose(&self.play)).flatten() {
                Some(mv) => {
                    self.play.apply(mv);
                    mv
                }
                None => self.legal[choices.below(self.legal.len() as u32) as usize],
            };
            self.widths.push(self.legal.len() as u32);
            self.moves.push(mv);
            if !self.choices.is_empty() {
                self.count_choices(index, seat, mv);
            }
            game.apply_counted(&mut self.state, mv, &mut chance, &mut self.coverage);
        }
        turns
    }

    fn count_choices(&mut self, index: u64, seat: Seat, mv: Move) {
        self.decisions += 1;
        for choice in self.legal.iter().filter_map(|&legal| self.game.choice_of(&self.state, legal))
        {
            let (used, notes) = &mut self.choices[choice];
            used.examples[2].get_or_insert(index);
            used.offered += u64::from(
                std::mem::replace(&mut notes.offered_at, self.decisions) != self.decisions,
            );
        }
        if let Some(choice) = self.game.choice_of(&self.state, mv) {
            let (used, notes) = &mut self.choices[choice];
            used.taken += 1;
            if notes.takers.is_empty() {
                self.taken.push(choice);
            }
            notes.takers.0 |= SeatSet::only(seat).0;
        }
    }

    /// A game that did not end properly has no `winners`.
    fn count_wins(&mut self, index: u64, winners: Option<SeatSet>, usage: &mut Usage) {
        let first_holders =
            self.coverage.first_holders().map(|(card, seat)| (card, SeatSet::only(seat)));
        let takers =
            self.taken.drain(..).map(|it| (it, std::mem::take(&mut self.choices[it].1.takers)));
        let had = Vec::from_iter(takers.chain(first_holders));
        let Some(winners) = winners else { return };
        for (choice, seats) in had {
            let has_won = seats.0 & !winners.0 == 0;
            self.choices[choice].0.examples[usize::from(!has_won)].get_or_insert(index);
        }
        if self.game.facts().players > 1 && winners.len() == 1 && self.coverage.movers() == winners
        {
            usage.first_turn_wins += 1;
            let this = (self.moves.len(), index, self.moves.clone());
            usage.quickest = usage.quickest.take().into_iter().chain([this]).min();
        }
        if index - self.plan.first < KEPT_GAMES && self.moves.len() <= KEPT_MOVES {
            usage.kept.insert(index, (winners, self.moves.clone()));
        }
    }
}
