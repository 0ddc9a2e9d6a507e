use ruleplay_lab::{self as lab, Trouble};

/// The figures of a playtest. Each game is in one of the six counts from `decided` to `faults`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playtest {
    /// How many were played.
    pub games: u64,
    /// The games that each seat won. Several seats may win one game.
    pub wins: Vec<u64>,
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
    /// The stuck, capped and faulty games, by place and cause.
    pub problems: Vec<Problem>,
}

/// All the games that went wrong in one way at one place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The count that they are in.
    pub kind: ProblemKind,
    /// The line of the rules, from 1.
    pub line: Option<u32>,
    /// How many they are.
    pub games: u64,
    /// The seed of the shortest of them, for [`Game::start`](crate::Game::start).
    pub seed: u64,
    /// The moves of that game, for [`Play::apply`](crate::Play::apply).
    pub moves: Vec<String>,
}

/// The ways in which a game fails to end properly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProblemKind {
    /// See [`Playtest::faults`].
    Fault,
    /// See [`Playtest::stuck`].
    Stuck,
    /// See [`Playtest::capped`].
    Capped,
}

impl Playtest {
    pub(crate) fn of(test: lab::Playtest) -> Playtest {
        let lab::Counts { decided, draws, lost, stuck, capped, faults } = test.counts;
        Playtest {
            games: test.games,
            wins: test.wins,
            decided,
            draws,
            lost,
            stuck,
            capped,
            faults,
            mean_decisions: test.lengths.mean(),
            problems: test.problems.into_iter().map(Problem::of).collect(),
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
        Problem { kind, line: problem.site.line, games: problem.games, seed, moves }
    }
}
