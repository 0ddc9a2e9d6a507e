//! Watched play, views and guesses.

use ruleplay_bgl_ir::state::State;
use ruleplay_core::scene::{Kit, Scene};
use ruleplay_core::{
    Account, Event, Features, Fit, Game, Guess, History, Key, LastMove, Match, Move, Rng, Scoring,
    Seat, Show, Status, Viewer, Watch, add_to_key, random_move,
};

use super::running_score::{FUEL, RunningScore};
use super::{BglGame, key, repeats};
use crate::sight::{Knowledge, View, Witness};
use crate::{moves, scene};

/// A kit has as many tokens as these games need.
const GAMES_FOR_A_KIT: u64 = 30;
const POSITIONS_FOR_A_KIT: usize = 6_000;
const THINGS_SEEN_FOR_A_KIT: usize = 2_000_000;

impl BglGame {
    fn plan(&self) -> &scene::Plan {
        self.plan.get_or_init(|| Box::new(scene::Plan::new(&self.rules)))
    }

    /// Its parts, with no word on how to play.
    pub fn kit(&self) -> Kit {
        let world = &self.rules.world;
        let most = POSITIONS_FOR_A_KIT
            .min(THINGS_SEEN_FOR_A_KIT / (world.cards.len() + world.fields.len() + 1));
        let positions = (0..GAMES_FOR_A_KIT).flat_map(|seed| {
            let (mut play, mut choices, mut is_start) =
                (Match::new(self, seed), Rng::choices(seed), true);
            play.watch();
            let next = move || {
                if !std::mem::take(&mut is_start) {
                    matches!(play.status(), Status::Playing(_)).then_some(())?;
                    play.apply(random_move(self, play.state(), &mut choices, &mut Vec::new()));
                }
                Some(play.view(Viewer::Referee))
            };
            std::iter::from_fn(next).take(most / 4 + 1)
        });
        let starts = [0, 1, 2, 3].map(|seed| Match::new(self, seed).view(Viewer::Referee));
        scene::kit(&self.rules, self.plan(), &starts, positions.take(most + 1))
    }
}

impl Watch for BglGame {
    type Knowledge = Knowledge;

    fn start_watched(&self, chance: &mut Rng) -> (State, Knowledge) {
        let (mut state, mut knowledge) = self.witness().blank();
        self.restart_watched(&mut state, &mut knowledge, chance);
        (state, knowledge)
    }

    fn restart_watched(&self, state: &mut State, knowledge: &mut Knowledge, chance: &mut Rng) {
        let Some(beginning) = &self.beginning else {
            return self.witness().restart(state, knowledge, chance);
        };
        state.clone_from(&beginning.0);
        knowledge.copy_from(&beginning.1);
    }

    fn apply_watched(
        &self,
        state: &mut State,
        knowledge: &mut Knowledge,
        mv: Move,
        chance: &mut Rng,
    ) {
        self.witness().apply(state, knowledge, mv, chance);
    }

    fn is_slow_to_watch(&self) -> bool {
        self.witness().is_slow()
    }

    fn deduction_cost(&self, knowledge: &Knowledge) -> u64 {
        Witness::deduction_cost(knowledge)
    }

    fn events(&self, knowledge: &Knowledge, viewer: Viewer) -> Vec<Event> {
        self.witness().events(knowledge, viewer)
    }
}

impl Show for BglGame {
    type View = View;

    fn view(&self, state: &State, knowledge: &Knowledge, viewer: Viewer) -> View {
        let progress = (self.status(state), self.outcome(state));
        self.witness().view((&state.memory, knowledge), viewer, progress)
    }

    fn scene(&self, view: &View) -> Scene {
        scene::scene(&self.rules, self.plan(), view)
    }

    fn account(
        &self,
        (state, knowledge): (&State, &Knowledge),
        last: Option<&LastMove<Self>>,
        viewer: Viewer,
    ) -> Account<View> {
        let last = last.map(|it| (&it.state, &it.knowledge, it.mv, &it.chance));
        self.witness().account(
            (&state.memory, knowledge),
            last,
            self.view(state, knowledge, viewer),
        )
    }
}

impl Guess for BglGame {
    fn guesser<'a>(
        &'a self,
        state: &'a State,
        knowledge: &'a Knowledge,
        seat: Seat,
    ) -> impl FnMut(&mut Rng, &mut State) -> Fit {
        let has_secrets = self.rules.facts.hidden_information;
        let mut guesser = has_secrets.then(|| self.witness().guesser(knowledge, seat));
        move |rng, guess| match &mut guesser {
            Some(guesser) => guesser(rng, guess),
            None => {
                guess.clone_from(state);
                Fit::Exact
            }
        }
    }

    fn redeal(
        &self,
        (state, knowledge): (&State, &Knowledge),
        seat: Seat,
        rng: &mut Rng,
    ) -> Option<(State, Knowledge)> {
        match self.rules.facts.hidden_information {
            true => self.witness().redeal(knowledge, seat, rng),
            false => Some((state.clone(), knowledge.clone())),
        }
    }

    fn history(&self, knowledge: &Knowledge) -> Option<History> {
        self.rules.facts.hidden_information.then(|| self.witness().history(knowledge))
    }

    fn add_seen(&self, (state, knowledge): (&State, &Knowledge), seat: Seat, key: &mut Vec<u8>) {
        self.witness().add_seen((&state.memory, knowledge), seat, key);
        add_to_key(key, self.outcome(state));
    }

    fn seen_moves(&self, state: &State, moves: &mut Vec<Move>) {
        moves::by_place(&self.rules, &state.memory, moves);
    }

    fn drop_repeats(&self, state: &State, moves: &[Move], places: &mut Vec<u32>) {
        if !self.rules.world.cards.is_empty() {
            let uses = (self.witness().deck_order(), self.liveness());
            repeats::drop_equal_cards((&self.rules, &state.memory), uses, moves, places);
        }
    }

    fn answer(&self, state: &mut State, mv: Move) -> Option<u64> {
        let (seat, from) = (state.memory.mover(&self.rules), self.choose(state, mv));
        let answer = self.witness().answer(state, from, seat)?;
        Some(answer ^ self.results(state).map_or(0, |it| it.winners.0))
    }

    fn running_scores(&self, state: &mut State, scores: &mut [i64]) -> Option<(Scoring, u64)> {
        let score = self.running_score.get_or_init(|| RunningScore::of(&self.rules));
        score.as_ref()?.read(&self.rules, state, (scores, FUEL))
    }

    fn position_features(&self, state: &State, features: &mut Features) {
        self.book().write_position(&self.rules, &state.memory, features);
    }

    fn choice_features(
        &self,
        (state, knowledge): (&State, Option<&Knowledge>),
        moves: &[Move],
        features: &mut Features,
    ) -> Key {
        let position = (&state.memory, knowledge.map(|it| &it.sight));
        self.book().write_choice((&self.rules, self.witness()), position, moves, features)
    }

    fn seen_key(&self, state: &State, key: &mut Vec<u8>) {
        let (rules, memory) = (&*self.rules, &state.memory);
        let viewer = Viewer::Seat(memory.mover(rules));
        let is_known =
            |place| !rules.facts.hidden_information || !self.witness().may_be_unknown(place);
        key::write((rules, memory), self.liveness(), (viewer, &is_known), key);
    }
}
