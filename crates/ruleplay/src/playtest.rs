use ruleplay_core::game_seed;
use ruleplay_lab::{self as lab, Trouble};

/// The figures of a playtest. Each game is in one of the six counts from `decided` to `faults`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playtest {
    /// How many were played.
    pub games: u64,
    /// The games that each seat won. Several seats may win one game.
    pub wins: Vec<u64>,
    /// By seat, over the games whose ending gave it a score.
    pub mean_scores: Vec<Option<f64>>,
    /// Somebody won.
    pub decided: u64,
    /// Nobody won, and somebody drew.
    pub draws: u64,
    /// Everybody lost.
    pub lost: u64,
    /// A decision had nothing to choose from.
    pub stuck: u64,
    /// Still going at the cap on decisions.
    pub capped: u64,
    /// The rules did something impossible.
    pub faults: u64,
    /// Over all games, however they ended.
    pub mean_decisions: f64,
    /// The stuck, capped and faulty games, by place and cause; then each seat that never got a
    /// decision.
    pub problems: Vec<Problem>,
}

/// All the games that went wrong in one way at one place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The count that they are in, if any.
    pub kind: ProblemKind,
    /// The line of the rules, from 1.
    pub line: Option<u32>,
    /// For [`ProblemKind::Idle`], the seat.
    pub seat: Option<usize>,
    /// How many they are.
    pub games: u64,
    /// The seed of the shortest of them, for [`Game::start`](crate::Game::start).
    pub seed: u64,
    /// The moves of that game, for [`Play::apply`](crate::Play::apply).
    pub moves: Vec<String>,
}

/// The ways in which games go wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProblemKind {
    /// See [`Playtest::faults`].
    Fault,
    /// See [`Playtest::stuck`].
    Stuck,
    /// See [`Playtest::capped`].
    Capped,
    /// A seat never got a decision. All the games show it, so the example is the first, with no
    /// moves.
    Idle,
}

impl Playtest {
    pub(crate) fn of(test: lab::Playtest, seed: u64) -> Playtest {
        let idle = test.idle.iter().map(|&seat| Problem {
            kind: ProblemKind::Idle,
            line: None,
            seat: Some(seat),
            games: test.games,
            seed: game_seed(seed, 0),
            moves: Vec::new(),
        });
        let lab::Counts { decided, draws, lost, stuck, capped, faults } = test.counts;
        Playtest {
            games: test.games,
            wins: test.wins,
            mean_scores: test.scores.iter().map(lab::Scores::mean).collect(),
            decided,
            draws,
            lost,
            stuck,
            capped,
            faults,
            mean_decisions: test.lengths.mean(),
            problems: test.problems.into_iter().map(Problem::of).chain(idle).collect(),
        }
    }
}

impl Problem {
    fn of(problem: lab::Problem) -> Problem {
        let kind = match problem.trouble {
            Trouble::Fault => ProblemKind::Fault,
            Trouble::Stuck => ProblemKind::Stuck,
            Trouble::Capped => ProblemKind::Capped,
        };
        let lab::Example { seed, moves, .. } = problem.example;
        Problem { kind, line: problem.site.line, seat: None, games: problem.games, seed, moves }
    }
}
