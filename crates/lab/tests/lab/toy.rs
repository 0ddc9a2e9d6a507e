//! A game whose whole tree is given by one function, and a watcher that takes notes.

use ruleplay_core::{
    Diagnostic, Event, Facts, Fit, Game, Guess, Inspect, Match, Move, NamedMove, Notation, Outcome,
    Parts, Profile, Results, Rng, Seat, SeatSet, Site, Status, Viewer, Watch,
};
use ruleplay_lab::{Example, Watcher};

/// What the rules make of a position.
#[derive(Clone, Copy)]
pub enum Verdict {
    /// There are this many moves, named from 0.
    Choose(u32),
    End {
        winners: u64,
        drawers: u64,
    },
    Stuck {
        line: u32,
    },
    Fault {
        reason: &'static str,
    },
}

pub const FIRST_WINS: Verdict = Verdict::End { winners: 1, drawers: 0 };

#[derive(Clone, Debug, Default)]
pub struct Position {
    pub played: u32,
    /// Of all moves played.
    pub sum: u32,
    /// From 0 to 99, rolled at the start and after each move.
    pub roll: u32,
}

pub struct Toy {
    facts: Facts,
    rules: fn(&Position) -> Verdict,
}

impl Toy {
    pub fn new(rules: fn(&Position) -> Verdict) -> Toy {
        let name = "Toy".to_owned();
        let facts =
            Facts { name, players: 3, chance: true, hidden_information: false, move_bound: 1000 };
        Toy { facts, rules }
    }

    /// Follows an example by the checked path, as `run` does.
    pub fn repeat(&self, example: &Example) -> Position {
        let mut play = Match::new(self, example.seed);
        play.apply_named(&example.moves).unwrap();
        play.state().clone()
    }
}

impl Game for Toy {
    type State = Position;

    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&self, chance: &mut Rng) -> Position {
        Position { roll: chance.below(100), ..Position::default() }
    }

    fn restart(&self, state: &mut Position, chance: &mut Rng) {
        *state = self.start(chance);
    }

    fn status(&self, state: &Position) -> Status {
        match (self.rules)(state) {
            Verdict::Choose(_) => Status::Playing(state.played as usize % 3),
            Verdict::End { .. } => Status::Over,
            Verdict::Stuck { .. } => Status::Stuck,
            Verdict::Fault { .. } => Status::Fault,
        }
    }

    fn legal_moves(&self, state: &Position, moves: &mut Vec<Move>) {
        moves.clear();
        if let Verdict::Choose(count) = (self.rules)(state) {
            moves.extend((0..count).map(Move));
        }
    }

    fn apply(&self, state: &mut Position, mv: Move, chance: &mut Rng) {
        *state =
            Position { played: state.played + 1, sum: state.sum + mv.0, roll: chance.below(100) };
    }

    fn results(&self, state: &Position) -> Option<Results> {
        match (self.rules)(state) {
            Verdict::End { winners, drawers } => {
                Some(Results { winners: SeatSet(winners), drawers: SeatSet(drawers) })
            }
            Verdict::Stuck { .. } => Some(Results { winners: SeatSet(1), drawers: SeatSet(0) }),
            _ => None,
        }
    }

    fn outcome(&self, state: &Position) -> Option<Outcome> {
        let results = self.results(state)?;
        Some(Outcome { results, places: vec![1; 3], scores: None, reason: "end" })
    }

    fn site(&self, state: &Position) -> Site {
        match (self.rules)(state) {
            Verdict::Choose(_) => Site { line: Some(1), reason: Site::DECISION },
            Verdict::End { .. } => Site { line: None, reason: "end" },
            Verdict::Stuck { line } => Site { line: Some(line), reason: "stuck" },
            Verdict::Fault { reason } => Site { line: Some(9), reason },
        }
    }
}

impl Notation for Toy {
    fn named_moves(&self, state: &Position) -> Vec<NamedMove> {
        let mut moves = Vec::new();
        self.legal_moves(state, &mut moves);
        moves.into_iter().map(|mv| NamedMove { mv, name: mv.0.to_string() }).collect()
    }
}

impl Inspect for Toy {
    fn position(&self, state: &Position) -> serde_json::Value {
        self.describe(state).into()
    }

    fn describe(&self, state: &Position) -> String {
        format!("{state:?}")
    }

    fn explain(&self, state: &Position) -> Option<Diagnostic> {
        Some(Diagnostic::error(None, self.describe(state)))
    }
}

impl Watch for Toy {
    type Knowledge = ();

    fn start_watched(&self, chance: &mut Rng) -> (Position, ()) {
        (self.start(chance), ())
    }

    fn apply_watched(&self, state: &mut Position, _: &mut (), mv: Move, chance: &mut Rng) {
        self.apply(state, mv, chance);
    }

    fn events(&self, _: &(), _: Viewer) -> Vec<Event> {
        Vec::new()
    }
}

impl Guess for Toy {
    fn guesser<'a>(
        &'a self,
        state: &'a Position,
        _: &'a (),
        _: Seat,
    ) -> impl FnMut(&mut Rng, &mut Position) -> Fit {
        move |_, guess| {
            guess.clone_from(state);
            Fit::Exact
        }
    }

    fn seen_key(&self, state: &Position, key: &mut Vec<u8>) {
        *key = self.describe(state).into_bytes();
    }
}

impl Profile for Toy {
    fn parts(&self) -> Parts {
        Parts::default()
    }

    fn choice_of(&self, _: &Position, _: Move) -> Option<usize> {
        None
    }
}

#[derive(Default)]
pub struct Notes {
    pub faults: Vec<Example>,
    pub done: u64,
    pub stop_after: Option<u64>,
}

impl Watcher for Notes {
    fn progress(&mut self, done: u64) {
        assert!(done >= self.done, "progress went back");
        self.done = done;
    }

    fn first_fault(&mut self, example: &Example) {
        self.faults.push(example.clone());
    }

    fn wants_to_stop(&mut self) -> bool {
        self.stop_after.is_some_and(|games| self.done > games)
    }
}
