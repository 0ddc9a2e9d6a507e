//! Plays a text on both engines at once, and holds them to the same answers.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use ruleplay_bgl::{BglGame, Compiled, Settings, compile};
use ruleplay_core::{Game, Inspect, Notation, Outcome, Rng, Seat, Source, Status, game_seed};

pub type State = <BglGame as Game>::State;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A text with `RULES` on line 3 and its first action on line 4. `head` follows `PLAYERS`.
pub fn game(head: &str, rules: &str) -> String {
    format!("GAME Test\nPLAYERS {}\nRULES {{\n{rules}\n}}", head.replace('\n', " "))
}

pub fn checked(text: &str, settings: &Settings) -> Compiled {
    compile(Source::new("test.bgl", text), settings)
}

#[track_caller]
pub fn engines(text: &str, settings: &Settings) -> [BglGame; 2] {
    let compiled = checked(text, settings);
    let Some(rules) = compiled.rules else { panic!("{text}\n{:#?}", compiled.diagnostics) };
    [BglGame::interpreted(rules.clone()), ruleplay_bgl_native::compile(rules).unwrap()]
}

pub struct Both {
    seats: [(BglGame, State, Rng); 2],
}

impl Both {
    #[track_caller]
    pub fn new(head: &str, rules: &str) -> Both {
        Both::of(&game(head, rules), &Settings::default())
    }

    #[track_caller]
    pub fn of(text: &str, settings: &Settings) -> Both {
        let seats = engines(text, settings).map(|game| {
            let mut chance = Rng::chance(0);
            let state = game.start(&mut chance);
            (game, state, chance)
        });
        Both { seats }
    }

    pub fn restart(&mut self, seed: u64) -> &mut Both {
        for (game, state, chance) in &mut self.seats {
            *chance = Rng::chance(seed);
            game.restart(state, chance);
        }
        self
    }

    /// What both engines say.
    #[track_caller]
    pub fn ask<T: PartialEq + Debug>(&self, question: impl Fn(&BglGame, &State) -> T) -> T {
        let [interpreted, native] =
            self.seats.each_ref().map(|(game, state, _)| question(game, state));
        assert_eq!(interpreted, native, "the engines differ");
        native
    }

    #[track_caller]
    pub fn play(&mut self, moves: &str) -> &mut Both {
        for name in moves.split_whitespace() {
            let Ok(mv) = self.ask(|game, state| game.parse_move(state, name)) else {
                panic!(
                    "`{name}` is not among `{}`: {:?}",
                    self.legal(),
                    self.ask(Inspect::explain)
                );
            };
            for (game, state, chance) in &mut self.seats {
                game.apply(state, mv, chance);
            }
            self.ask(Inspect::position);
        }
        self
    }

    /// The names of the legal moves, with spaces between.
    #[track_caller]
    pub fn legal(&self) -> String {
        let moves = self.ask(Notation::named_moves);
        let count = self.ask(|game, state| {
            let mut unnamed = Vec::new();
            game.legal_moves(state, &mut unnamed);
            unnamed.len()
        });
        assert_eq!(moves.len(), count);
        moves.into_iter().map(|named| named.name).collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub fn status(&self) -> Status {
        self.ask(Game::status)
    }

    /// The player who must decide, from 1.
    #[track_caller]
    pub fn mover(&self) -> Seat {
        match self.status() {
            Status::Playing(seat) => seat + 1,
            other => panic!("{other:?}: {:?}", self.ask(Inspect::explain)),
        }
    }

    #[track_caller]
    pub fn line(&self) -> u32 {
        self.ask(Game::site).line.unwrap()
    }

    #[track_caller]
    pub fn outcome(&self) -> Outcome {
        let outcome = self.ask(Game::outcome);
        outcome.unwrap_or_else(|| panic!("no outcome: {:?}", self.ask(Inspect::explain)))
    }

    /// Each seat's result, with spaces between.
    #[track_caller]
    pub fn results(&self) -> String {
        let outcome = self.outcome();
        assert_eq!(self.ask(Game::results), Some(outcome.results));
        let seats = 0..outcome.places.len();
        seats.map(|seat| outcome.results.of(seat).as_str()).collect::<Vec<_>>().join(" ")
    }

    /// The number of sequences of 1 to `depth` decisions.
    pub fn perft(&self, depth: usize) -> Vec<u64> {
        fn count(game: &BglGame, state: &State, counts: &mut [u64]) {
            let Some((here, deeper)) = counts.split_first_mut() else { return };
            let mut moves = Vec::new();
            game.legal_moves(state, &mut moves);
            *here += moves.len() as u64;
            for mv in moves {
                let mut next = state.clone();
                game.apply(&mut next, mv, &mut Rng::chance(0));
                count(game, &next, deeper);
            }
        }
        self.ask(|game, state| {
            let mut counts = vec![0; depth];
            count(game, state, &mut counts);
            counts
        })
    }

    /// Plays random games, and returns how and where each ended, and after how many decisions.
    pub fn playtest(&self, games: u64) -> Vec<(Status, u32, u32)> {
        self.ask(|game, _| {
            let end = |seed| {
                let (mut chance, mut choices) = (Rng::chance(seed), Rng::choices(seed));
                let mut state = game.start(&mut chance);
                let length =
                    game.playout(&mut state, &mut chance, &mut choices, 10_000, &mut Vec::new());
                (game.status(&state), game.site(&state).line.unwrap_or(0), length)
            };
            (0..games).map(|index| end(game_seed(1, index))).collect()
        })
    }
}

/// Runs `actions` after a first decision, so that no engine can work them out beforehand.
#[track_caller]
pub fn after(head: &str, actions: &str) -> Both {
    let rules = format!("CHOOSE {{ \"go\" {{ }} }} {actions}\nCHOOSE {{ \"done\" {{ }} }}");
    let mut table = Both::new(head, &rules);
    table.play("go");
    table
}

/// After `actions`, each condition is true; or false, if it has `!` in front.
#[track_caller]
pub fn holds(head: &str, actions: &str, conditions: &[&str]) {
    let mut rules = actions.to_owned();
    for (at, condition) in conditions.iter().enumerate() {
        let complain = format!("{{ SELECT NUMBER AS wrong IN {at} TO {at} }}");
        rules += &match condition.strip_prefix('!') {
            Some(condition) => format!("\nIF {condition} {complain}"),
            None => format!("\nIF {condition} {{ }} ELSE {complain}"),
        };
    }
    let table = after(head, &rules);
    let legal = table.legal();
    if let Ok(at) = legal.parse::<usize>() {
        panic!("`{}` does not hold", conditions[at]);
    }
    assert_eq!(legal, "done", "{:?}", table.ask(Inspect::explain));
}

/// Each of `actions` stops the game for this reason, on its own line, after `before`.
#[track_caller]
pub fn faults(head: &str, before: &str, reason: &str, actions: &[&str]) {
    for action in actions {
        let table = after(head, &format!("{before}\n{action}"));
        assert_eq!(table.status(), Status::Fault, "{action}");
        assert_eq!((table.ask(Game::site).reason, table.line()), (reason, 5), "{action}");
        assert_eq!((table.ask(Game::results), table.legal()), (None, String::new()));
        assert!(table.ask(Inspect::explain).is_some_and(|why| why.span.is_some()));
    }
}

/// The text is refused with an error that holds `words`.
#[track_caller]
pub fn refused(head: &str, rules: &str, words: &str) {
    let compiled = checked(&game(head, rules), &Settings::default());
    let found = compiled.diagnostics.iter().any(|d| d.is_error() && d.message.contains(words));
    assert!(found && compiled.rules.is_none(), "{head} {rules}\n{:#?}", compiled.diagnostics);
}

/// The messages of the warnings on a text that has no errors.
#[track_caller]
pub fn warnings(text: &str) -> Vec<String> {
    let compiled = checked(text, &Settings::default());
    assert!(compiled.rules.is_some(), "{text}\n{:#?}", compiled.diagnostics);
    compiled.diagnostics.into_iter().map(|warning| warning.message).collect()
}
