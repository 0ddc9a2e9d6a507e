//! The property that makes a bot fair: two legal histories that show a seat the same events give
//! it the same view and observation, the same guesses and the same move.
//!
//! A twin of a random game is found by search. Its decks start in another order, which the first
//! shuffle could as well have made, or its dice come from another seed; and the other seats make
//! any move that looks the same.

use std::sync::Arc;

use ruleplay_bgl_ir::world::Visibility;
use ruleplay_core::{
    Encode, Game, Guess, Move, Notation, Rng, Seat, Section, Show, Solve, Source, Spaces, Status,
    Viewer, Watch, random_move,
};
use ruleplay_search::seats::{Bot, Budget, Searcher};

use super::Knowledge;
use crate::encoding::Codebook;
use crate::{BglGame, Settings, State, compile};

/// Decisions to be compared for each game and player count, in positions that truly differ.
const COMPARISONS: usize = 25;
const MOST_TWINS: u64 = 400;

#[derive(Clone)]
struct History {
    state: State,
    knowledge: Knowledge,
    chance: Rng,
}

struct Trial<'a> {
    game: &'a BglGame,
    encoding: &'a (Spaces, Codebook),
    seat: Seat,
    rng: Rng,
}

#[test]
fn what_a_seat_has_not_seen_changes_neither_its_view_nor_its_move() {
    let mut games_with_secrets = 0;
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../games")).unwrap() {
        let path = entry.unwrap().path();
        let Ok(text) = std::fs::read_to_string(&path) else { continue };
        let open = |players| {
            let settings = Settings { players, ..Settings::default() };
            BglGame::interpreted(compile(Source::new("game", &text), &settings).rules.unwrap())
        };
        let fewest = open(None);
        if !fewest.facts().hidden_information {
            continue;
        }
        games_with_secrets += 1;
        let more = fewest.rules().player_range().nth(1).map(|players| open(Some(players)));
        for game in [fewest].into_iter().chain(more) {
            let (mut compared, encoding) = (0, &game.codebook());
            for seed in 0..MOST_TWINS {
                let seat = seed as usize % game.facts().players;
                println!("{} for {}, seed {seed}", path.display(), game.facts().players);
                compared +=
                    Trial { game: &game, encoding, seat, rng: Rng::stream(seed, 9) }.run(seed);
                if compared >= COMPARISONS && seed >= 3 {
                    break;
                }
            }
            assert!(compared >= COMPARISONS, "{} had only {compared}", path.display());
        }
    }
    assert!(games_with_secrets >= 9);
}

impl Trial<'_> {
    /// Returns at how many of the seat's decisions the two positions differed.
    fn run(&mut self, seed: u64) -> usize {
        let game = self.game;
        let mut real = self.start(game.rules().before_setup().clone(), seed);
        let Some(mut twin) = self.twin_start(&real, seed) else { return 0 };
        twin.chance = real.chance.clone();
        let (mut compared, viewer) = (0, Viewer::Seat(self.seat));
        while let Status::Playing(mover) = game.status(&real.state) {
            let [first, second] =
                [&real, &twin].map(|it| game.view(&it.state, &it.knowledge, viewer));
            assert_eq!(first, second);
            assert_eq!(self.observation(&real), self.observation(&twin));
            if mover == self.seat && key(game, &real.state) != key(game, &twin.state) {
                assert_eq!(self.guess(&real, seed), self.guess(&twin, seed));
                // A search is slow in the interpreter, and the guesses are all that it is given.
                if compared % 8 == 0 {
                    assert_eq!(self.bots_move(&real, seed), self.bots_move(&twin, seed));
                }
                compared += 1;
            }
            let mv = random_move(game, &real.state, &mut self.rng, &mut Vec::new());
            let own_move = (mover == self.seat).then(|| game.name_of(&real.state, mv));
            real = self.after(&real, mv);
            let Some(next) = self.twin_move(&twin, &real, own_move) else { break };
            twin = next;
        }
        compared
    }

    fn start(&self, before_setup: State, seed: u64) -> History {
        let mut chance = Rng::chance(seed);
        let (state, knowledge) =
            super::start(self.game.rules(), self.game.flow(), before_setup, &mut chance);
        History { state, knowledge, chance }
    }

    fn twin_start(&mut self, real: &History, seed: u64) -> Option<History> {
        let rules = Arc::clone(self.game.rules());
        let private = rules.world.decks.iter().filter(|it| it.visibility == Visibility::Private);
        let private: Vec<_> = private.filter(|deck| deck.cards.len() > 1).collect();
        if private.is_empty() {
            let mut others =
                (1..40_000).map(|other| self.start(rules.before_setup().clone(), seed + other));
            return others.find(|twin| self.looks_the_same(real, twin));
        }
        let (mut order, mut found): (Vec<_>, _) =
            (rules.before_setup().memory.all_cards(&rules).collect(), None);
        for _ in 0..1 + self.rng.below(6) {
            let (mut swapped, mut state) = (order.clone(), rules.before_setup().clone());
            let cards = &private[self.rng.below(private.len() as u32) as usize].cards;
            let [a, b] =
                [(); 2].map(|()| cards.start + self.rng.below(cards.len() as u32) as usize);
            swapped.swap(a, b);
            state.memory.restack(&rules, &swapped);
            let twin = self.start(state, seed);
            if self.looks_the_same(real, &twin) {
                (order, found) = (swapped, Some(twin));
            }
        }
        found
    }

    fn twin_move(
        &mut self,
        twin: &History,
        real: &History,
        own_move: Option<String>,
    ) -> Option<History> {
        let mut moves = self.game.named_moves(&twin.state);
        moves.retain(|it| own_move.as_ref().is_none_or(|name| *name == it.name));
        self.rng.shuffle(&mut moves);
        moves.iter().map(|it| self.after(twin, it.mv)).find(|next| self.looks_the_same(real, next))
    }

    fn after(&self, history: &History, mv: Move) -> History {
        let mut next = history.clone();
        self.game.apply_watched(&mut next.state, &mut next.knowledge, mv, &mut next.chance);
        next
    }

    fn looks_the_same(&self, a: &History, b: &History) -> bool {
        let [a, b] = [a, b].map(|it| self.game.events(&it.knowledge, Viewer::Seat(self.seat)));
        a == b
    }

    /// With the cards' own numbers, which decide the order of moves.
    fn guess(&self, history: &History, seed: u64) -> (Vec<u8>, Vec<usize>) {
        let (game, mut guess) = (self.game, history.state.clone());
        game.guesser(&history.state, &history.knowledge, self.seat)(
            &mut Rng::choices(seed),
            &mut guess,
        );
        let [seen, guessed] = [&history.state, &guess].map(|state| {
            let mut view = game.view(state, &history.knowledge, Viewer::Seat(self.seat));
            // The numbers for drawing are the knowledge's, and follow the true cards.
            view.decks.clear();
            let mut key = Vec::new();
            game.seen_key(state, &mut key);
            (view, key)
        });
        assert_eq!(seen, guessed);
        (key(game, &guess), guess.memory.all_cards(game.rules()).collect())
    }

    fn observation(&self, history: &History) -> Vec<f32> {
        let (spaces, book) = self.encoding;
        let mut numbers = vec![0.0; spaces.sections.iter().map(Section::size).sum()];
        let position = (&history.state, Some(&history.knowledge));
        self.game.observe(book, position, self.seat, &mut numbers);
        numbers
    }

    fn bots_move(&self, history: &History, seed: u64) -> String {
        let (bot, position) =
            (Bot::Mcts(Budget::Iterations(16)), (&history.state, Some(&history.knowledge)));
        let mv = Searcher::default().choose_in(self.game, position, bot, &mut Rng::choices(seed));
        self.game.name_of(&history.state, mv.unwrap())
    }
}

fn key(game: &BglGame, state: &State) -> Vec<u8> {
    let mut key = Vec::new();
    game.key(state, &mut key);
    key
}
