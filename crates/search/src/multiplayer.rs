//! Solves a game of several players: as a duel, or as a puzzle for all of them together.
//!
//! Where the rules leave it open who shares a win, random games tell which search to try first.
//! No answer rests on them.

use ruleplay_core::{Goal, Rng, SeatResult, SeatSet, Sharing, Site, Solve};
use web_time::Instant;

use crate::duel::{self, DuelResult, Unfit};
use crate::puzzle::{self, Limits, PuzzleResult, SolveError, Stop, Verdict};

const SAMPLE_GAMES: usize = 1_000;
const SAMPLE_DECISIONS: u32 = 200_000;
const SAMPLE_CAP: u32 = 2_000;

pub struct Found {
    /// The solution of a duel is one best move.
    pub result: PuzzleResult,
    /// For the player to move, under best play.
    pub value: Option<SeatResult>,
    /// Otherwise the search was for an ending that is the same for every player.
    pub is_duel: bool,
}

impl Found {
    pub fn of_line(game: &impl Solve, result: PuzzleResult) -> Found {
        // Where a player may have an ending of their own to play for, the line is no value.
        let is_won = result.verdict.solution().is_some() && game.sharing() == Sharing::Always;
        Found { result, value: is_won.then_some(SeatResult::Win), is_duel: false }
    }

    fn of_duel(DuelResult { verdict, progress, fault, .. }: DuelResult) -> Found {
        let (verdict, value) = match verdict {
            duel::Verdict::Solved { value, best } => (Verdict::Solved(vec![best]), Some(value)),
            duel::Verdict::Unknown(stop) => (Verdict::Unknown(stop), None),
        };
        let result = PuzzleResult { verdict, is_optimal: value.is_some(), progress, fault };
        Found { result, value, is_duel: true }
    }
}

#[derive(Clone, Copy)]
pub enum Progress {
    Duel(puzzle::Progress),
    Team(puzzle::Progress),
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Duel(#[from] Unfit),
    #[error(transparent)]
    Team(#[from] SolveError),
}

/// Whether [`solve`] may have an answer.
pub fn fits<G: Solve>(game: &G) -> Result<(), Unfit> {
    match game.sharing() {
        Sharing::Never => duel::fits(game.facts()),
        // Players who agree on their moves beforehand lose nothing by secrets.
        _ if game.facts().chance => Err(Unfit::Chance),
        _ => Ok(()),
    }
}

/// Solves a position that is being played. `watch` returns whether to go on.
pub fn solve<G: Solve>(
    game: &G,
    start: &G::State,
    limits: Limits,
    watch: impl FnMut(Progress) -> bool,
) -> Result<Found, Refusal> {
    fits(game)?;
    let mut job = Job { game, start, limits, began: Instant::now(), watch };
    match game.sharing() {
        Sharing::Never => Ok(Found::of_duel(job.duel())),
        Sharing::Always => Ok(Found::of_line(game, job.team()?)),
        Sharing::Maybe => job.either(),
    }
}

struct Job<'a, G: Solve, W> {
    game: &'a G,
    start: &'a G::State,
    limits: Limits,
    began: Instant,
    watch: W,
}

impl<G: Solve, W: FnMut(Progress) -> bool> Job<'_, G, W> {
    /// A win that one player can force alone comes before one that takes everybody's help, unless
    /// the game looks co-operative.
    fn either(&mut self) -> Result<Found, Refusal> {
        let Sample { has_split, has_joint_win } = Sample::of(self.game, self.start);
        let mut team = None;
        if let Err(unfit) = duel::fits(self.game.facts()) {
            if has_split && !has_joint_win {
                return Err(unfit.into());
            }
            return Ok(Found::of_line(self.game, self.team()?));
        } else if !has_split {
            match self.team()? {
                found if found.verdict == Verdict::Exhausted => team = Some(found),
                found => return Ok(Found::of_line(self.game, found)),
            }
        }
        let duel = self.duel();
        if !matches!(duel.verdict, duel::Verdict::Solved { value: SeatResult::Draw, .. }) {
            return Ok(Found::of_duel(duel));
        }
        let mut team = team.map_or_else(|| self.team(), Ok)?;
        if team.verdict == Verdict::Exhausted && !duel.met_shared_ending {
            return Ok(Found::of_duel(duel));
        }
        team.fault = team.fault.or(duel.fault);
        Ok(Found::of_line(self.game, team))
    }

    fn duel(&mut self) -> DuelResult {
        duel::solve(self.game, self.start, self.left(), |now| (self.watch)(Progress::Duel(now)))
    }

    fn team(&mut self) -> Result<PuzzleResult, SolveError> {
        let (start, goal, limits) = (self.start.clone(), Goal::any(SeatResult::Win), self.left());
        let mut watch = |now| (self.watch)(Progress::Team(now));
        let mut found = puzzle::solve_from(self.game, start, &goal, limits, &mut watch)?;
        // The search asks by the clock, and a limit on positions must not depend on that.
        if found.verdict.stop().is_none() && !watch(found.progress) {
            (found.verdict, found.is_optimal) = (Verdict::Unknown(Stop::Interrupted), false);
        }
        Ok(found)
    }

    fn left(&self) -> Limits {
        let time = self.limits.time.map(|time| time.saturating_sub(self.began.elapsed()));
        Limits { time, ..self.limits }
    }
}

/// How some random games ended.
#[derive(Default)]
struct Sample {
    /// Some players won, and others did not.
    has_split: bool,
    has_joint_win: bool,
}

impl Sample {
    fn of<G: Solve>(game: &G, start: &G::State) -> Sample {
        let (mut chance, mut choices) = (Rng::chance(0), Rng::choices(0));
        let (mut state, mut room) = (start.clone(), Vec::new());
        let (mut sample, mut decisions) = (Sample::default(), 0);
        for _ in 0..SAMPLE_GAMES {
            state.clone_from(start);
            decisions += game.playout(&mut state, &mut chance, &mut choices, SAMPLE_CAP, &mut room);
            let winners = game.results(&state).unwrap_or_default().winners;
            let is_joint = winners == SeatSet::all(game.facts().players);
            sample.has_joint_win |= is_joint;
            sample.has_split |= !is_joint && !winners.is_empty();
            // Such a game is slow to play.
            let has_looped = game.site(&state).reason == Site::ENDLESS_LOOP;
            if decisions > SAMPLE_DECISIONS || has_looped {
                break;
            }
        }
        sample
    }
}
