//! The laws of the `Game` contract, held against every bundled game on each of its engines.

use std::collections::{BTreeSet, HashMap};

use ruleplay_catalog::{Engine, Messages, Options, bundled, bundled_decks, find_duel, with_game};
use ruleplay_core::{
    Fit, FullGame, Match, Move, Outcome, Rng, SeatResult, Site, Status, Viewer, random_move,
};

use crate::{open, said};

/// Games are played until each bundled game has had this many decisions, or this many games.
const DECISIONS: usize = 600;
const GAMES: u64 = 20;

/// Random play need not end a puzzle.
const CAP: usize = 2_000;

#[test]
fn every_bundled_game_keeps_the_laws() {
    for game in bundled() {
        let range = open(game.name, &Options::default()).player_range;
        for players in BTreeSet::from([*range.start(), *range.end()]) {
            let transcripts = Engine::ALL.map(|engine| {
                println!("{} for {players} on {engine:?}", game.name);
                // A guess plays hundreds of moves again.
                let stride = if engine == Engine::Native { 1 } else { 25 };
                let options =
                    Options { players: Some(players), engine: Some(engine), ..Options::default() };
                with_game!(&open(game.name, &options).game, game => check(game, players, stride))
            });
            assert!(transcripts[0] == transcripts[1], "the engines play {} apart", game.name);
        }
    }
}

#[test]
fn every_bundled_deck_keeps_the_laws_with_and_without_variations() {
    for deck in bundled_decks() {
        for variations in [&[][..], &["index", "draw", "shared", "elastic"]] {
            let settings = variations.iter().map(|&name| (name.to_owned(), "true".to_owned()));
            let options = Options { settings: settings.collect(), ..Options::default() };
            let mut messages = Messages::default();
            let input = find_duel([deck.origin.as_ref(); 2], &mut messages).unwrap();
            with_game!(&input.open(&options, &mut messages).unwrap().game, game => check(game, 2, 1));
        }
    }
}

#[test]
fn every_bundled_game_has_a_summary_and_no_warning() {
    let games = bundled();
    assert!(games.len() >= 19);
    for game in games {
        let mut messages = Messages::default();
        let options = Options { engine: Some(Engine::Interpreter), ..Options::default() };
        game.input().open(&options, &mut messages);
        assert_eq!(said(&messages), "");
        assert!(!game.summary.is_empty(), "{} has no summary", game.name);
    }
}

#[test]
fn a_match_that_is_looked_at_late_shows_what_it_would_have_all_along() {
    for name in ["hearts", "liars-dice", "pig", "format-war", "baba"] {
        with_game!(&open(name, &Options::default()).game, game => look_late(game));
    }
}

fn look_late<G: FullGame>(game: &G) {
    let (mut watched, mut choices) = (Match::new(game, 1), Rng::choices(1));
    let (mut unwatched, viewer) = (watched.clone(), Viewer::Seat(0));
    let mut scenes = vec![watched.scene(viewer)];
    while scenes.len() < 30 && matches!(watched.status(), Status::Playing(_)) {
        let mv = random_move(game, watched.state(), &mut choices, &mut Vec::new());
        for play in [&mut watched, &mut unwatched] {
            // Twice, since only the later of two seeds may count.
            if scenes.len() % 4 == 0 {
                play.reseed(0);
                play.reseed(scenes.len() as u64);
            }
            play.apply(mv);
        }
        scenes.push(watched.scene(viewer));
    }
    assert_eq!(scenes.last(), Some(&unwatched.scene(viewer)));
    for (played, scene) in scenes.iter().enumerate() {
        assert_eq!(&unwatched.rewound(played).scene(viewer), scene);
    }
}

/// Checks random games, and returns their moves and final positions.
fn check<G: FullGame>(game: &G, players: usize, stride: usize) -> Vec<(Vec<String>, String)> {
    assert_eq!(game.facts().players, players);
    let mut checker = Checker {
        game,
        reused: game.start(&mut Rng::chance(99)),
        stride,
        guesses: 0,
        misfits: 0,
        seen: HashMap::new(),
    };
    let (mut transcript, mut decisions) = (Vec::new(), 0);
    for seed in 0..GAMES {
        let (moves, end) = checker.walk(seed);
        checker.replays_by_name(seed, &moves, &end);
        checker.playout_agrees(seed, moves.len(), &end);
        decisions += moves.len();
        transcript.push((moves, game.position(&end).to_string()));
        if decisions >= DECISIONS {
            break;
        }
    }
    transcript
}

struct Checker<'a, G: FullGame> {
    game: &'a G,
    /// A state that is written over again and again, as tools do.
    reused: G::State,
    /// A guess is tried at one of so many decisions.
    stride: usize,
    guesses: usize,
    misfits: usize,
    /// The status and legal moves of each key.
    seen: HashMap<Vec<u8>, (Status, Vec<String>)>,
}

impl<G: FullGame> Checker<'_, G> {
    fn walk(&mut self, seed: u64) -> (Vec<String>, G::State) {
        let game = self.game;
        let (mut chance, mut choices) = (Rng::chance(seed), Rng::choices(seed));
        let (mut state, mut moves) = (game.start(&mut chance), Vec::new());
        let mut watched = Match::new(game, seed);
        watched.watch();
        while let Status::Playing(seat) = game.status(&state)
            && moves.len() < CAP
        {
            assert!(seat < game.facts().players);
            assert_eq!((game.results(&state), game.site(&state).reason), (None, Site::DECISION));
            let mv = random_move(game, &state, &mut choices, &mut Vec::new());
            moves.push(self.name_of(&state, mv));
            self.sight_agrees(&state, &watched, seat, seed);
            watched.apply(mv);

            // Play from a copy, or from the key alone where that can be unpacked, goes the same way.
            match game.as_puzzle().filter(|_| moves.len() % 2 == 1) {
                Some(puzzle) => puzzle.unpack(&self.key(&state), &mut self.reused),
                None => self.reused.clone_from(&state),
            }
            let mut twin_chance = chance.clone();
            game.apply(&mut self.reused, mv, &mut twin_chance);
            game.apply(&mut state, mv, &mut chance);
            assert_eq!((self.key(&self.reused), &twin_chance), (self.key(&state), &chance));
        }
        assert!(game.facts().chance || chance == Rng::chance(seed), "undeclared chance");
        if moves.len() < CAP {
            self.ending_is_consistent(&state);
        }
        (moves, state)
    }

    /// Checks the names of all legal moves on the way.
    fn name_of(&mut self, state: &G::State, mv: Move) -> String {
        let game = self.game;
        let (named, legal) = (game.named_moves(state), self.legal(state));
        let names: Vec<_> = named.iter().map(|each| each.name.clone()).collect();
        assert_eq!(BTreeSet::from_iter(&names).len(), legal.len(), "{names:?}");
        assert_eq!(BTreeSet::from_iter(named.iter().map(|each| each.mv)), legal);
        assert_eq!(game.split_moves(&game.join_moves(&names)), names);
        // Each parse may list all moves again, so a long list is sampled.
        for each in named.iter().step_by(named.len().div_ceil(8)) {
            assert_eq!(game.parse_move(state, &each.name), Ok(each.mv));
        }
        assert!(game.parse_move(state, "no-such-move").is_err());

        let here = (game.status(state), names);
        assert_eq!(*self.seen.entry(self.key(state)).or_insert_with(|| here.clone()), here);
        named.into_iter().find(|each| each.mv == mv).unwrap().name
    }

    /// Watching changes nothing in play, and a guess nothing in what the mover sees.
    fn sight_agrees(&mut self, state: &G::State, watched: &Match<&G>, seat: usize, seed: u64) {
        let game = self.game;
        assert_eq!(self.key(watched.state()), self.key(state));
        self.guesses += 1;
        if !self.guesses.is_multiple_of(self.stride) {
            return;
        }
        let fit =
            game.guesser(state, watched.watch(), seat)(&mut Rng::stream(seed, 2), &mut self.reused);
        assert_eq!(game.status(&self.reused), Status::Playing(seat));
        if fit != Fit::Exact {
            self.misfits += 1;
            assert!(
                self.misfits * 50 <= self.guesses,
                "{} of {} guesses do not fit",
                self.misfits,
                self.guesses
            );
            return assert_eq!(self.legal(&self.reused).len(), self.legal(state).len());
        }
        let seen = |state: &G::State| {
            let (mut key, mut moves, named) = (Vec::new(), Vec::new(), game.named_moves(state));
            game.seen_key(state, &mut key);
            game.seen_moves(state, &mut moves);
            assert_eq!(BTreeSet::from_iter(moves.iter().copied()), self.legal(state));
            let name = |mv| named.iter().find(|each| each.mv == mv).unwrap().name.clone();
            (key, moves.into_iter().map(name).collect::<Vec<_>>())
        };
        assert_eq!(seen(&self.reused), seen(state));
    }

    fn ending_is_consistent(&self, end: &G::State) {
        let game = self.game;
        assert_eq!(game.status(end), Status::Over, "{:?}", game.explain(end));
        assert!(self.legal(end).is_empty() && game.named_moves(end).is_empty());
        let Outcome { results, places, scores, reason } = game.outcome(end).unwrap();
        let players = game.facts().players;
        assert_eq!((Some(results), reason), (game.results(end), game.site(end).reason));
        assert_eq!(results.winners.0 & results.drawers.0, 0);
        assert!(results.winners.iter().chain(results.drawers.iter()).all(|seat| seat < players));
        assert!(places.len() == players && scores.is_none_or(|scores| scores.len() == players));
        for (seat, &place) in places.iter().enumerate() {
            assert_eq!(place as usize, 1 + places.iter().filter(|&&other| other < place).count());
            assert!(place == 1 || results.of(seat) == SeatResult::Loss);
        }
    }

    fn replays_by_name(&self, seed: u64, moves: &[String], end: &G::State) {
        let mut play = Match::new(self.game, seed);
        play.apply_named(moves).unwrap();
        self.assert_same(play.state(), end);
        assert_eq!(play.move_names(), moves);
    }

    /// A playout that is cut in two, in a state that held another game, plays the same game.
    fn playout_agrees(&mut self, seed: u64, length: usize, end: &G::State) {
        let (game, state) = (self.game, &mut self.reused);
        let (mut chance, mut choices) = (Rng::chance(seed), Rng::choices(seed));
        game.restart(state, &mut chance);
        let half = length as u32 / 2;
        let played = [half, CAP as u32 - half]
            .map(|cap| game.playout(state, &mut chance, &mut choices, cap, &mut Vec::new()));
        assert_eq!(played, [half, length as u32 - half]);
        self.assert_same(&self.reused, end);
    }

    fn assert_same(&self, a: &G::State, b: &G::State) {
        let game = self.game;
        assert_eq!((game.describe(a), game.position(a)), (game.describe(b), game.position(b)));
        assert_eq!((self.key(a), game.outcome(a)), (self.key(b), game.outcome(b)));
    }

    fn legal(&self, state: &G::State) -> BTreeSet<Move> {
        let mut moves = vec![Move(u32::MAX)];
        self.game.legal_moves(state, &mut moves);
        let distinct = BTreeSet::from_iter(moves.iter().copied());
        assert_eq!(distinct.len(), moves.len());
        assert!(moves.iter().all(|mv| mv.0 < self.game.facts().move_bound));
        distinct
    }

    fn key(&self, state: &G::State) -> Vec<u8> {
        let mut key = vec![7];
        self.game.key(state, &mut key);
        key
    }
}
