//! For puzzles too large to search whole: find any win, and then shorten it while time remains.
//!
//! Breadth-first and best-first searches take turns until one has a win: the first kind finds a short
//! one that looks like nothing, and the second a long one. Then come a look round that line for
//! short cuts; a breadth-first search with half of the time that is left, which may prove a line
//! shortest; and ever wider looks.

mod explore;
mod frontier;
mod shorten;
mod store;

use std::time::Duration;

use ruleplay_core::{Goal, Guide, Move, Solve};
use web_time::Instant;

use super::breadth_first::breadth_first;
use super::result::{Limits, Progress, PuzzleResult, SolveError, Stop, Verdict};

/// The memory of each breadth-first search, and the positions of the best-first one after it.
const TRIES: [(usize, u64); 2] = [(4 << 20, 200_000), (48 << 20, u64::MAX)];
/// How long a win is improved when no time is given.
const USUAL_POLISH: Duration = Duration::from_secs(10);
/// The positions of the first try at shortening. Each later round has more.
const FIRST_EFFORT: u64 = 20_000;
const STATES_PER_LOOK: u64 = 2_048;

/// A puzzle, and what searching it has cost so far.
struct GuidedSearch<'a, G: Solve> {
    game: &'a G,
    guide: &'a dyn Guide<State = G::State>,
    start: G::State,
    goal: &'a Goal,
    limits: Limits,
    deadline: Option<Instant>,
    progress: Progress,
    watch: &'a mut dyn FnMut(Progress) -> bool,
}

pub(super) fn solve<G: Solve>(
    (game, guide): (&G, &dyn Guide<State = G::State>),
    start: G::State,
    goal: &Goal,
    limits: Limits,
    wants_shortest: bool,
    watch: &mut dyn FnMut(Progress) -> bool,
) -> Result<PuzzleResult, SolveError> {
    let deadline = limits.time.and_then(|time| Instant::now().checked_add(time));
    let mut search = GuidedSearch {
        game,
        guide,
        start,
        goal,
        limits,
        deadline,
        progress: Progress::default(),
        watch,
    };
    let verdict = match search.find()? {
        Verdict::Solved(line) if wants_shortest => Verdict::Solved(search.polish(line)?),
        other => other,
    };
    let is_optimal = matches!(&verdict, Verdict::Solved(line) if search.is_shortest(line));
    Ok(PuzzleResult { verdict, is_optimal, progress: search.progress, fault: None })
}

impl<G: Solve> GuidedSearch<'_, G> {
    fn is_shortest(&self, line: &[Move]) -> bool {
        line.len() as u64 <= self.progress.depth + 1
    }

    fn find(&mut self) -> Result<Verdict, SolveError> {
        for (memory, states) in TRIES {
            match self.prove(memory, 4)? {
                Verdict::Unknown(Stop::Memory | Stop::Time) => {}
                settled => return Ok(settled),
            }
            match self.explore(usize::MAX, states) {
                Ok(Some(line)) => return Ok(Verdict::Solved(line)),
                Ok(None) => {}
                Err(stop) => return Ok(Verdict::Unknown(stop)),
            }
        }
        Ok(Verdict::Exhausted)
    }

    /// Breadth-first, with one part in `share` of the time that is left.
    fn prove(&mut self, memory: usize, share: u32) -> Result<Verdict, SolveError> {
        let time = self.deadline.map(|end| end.saturating_duration_since(Instant::now()) / share);
        let (limits, before) =
            (Limits { memory: memory.min(self.limits.memory), time, ..self.limits }, self.progress);
        let with = |now: Progress| Progress {
            depth: now.depth.max(before.depth),
            states: now.states + before.states,
            memory: now.memory.max(before.memory),
            best: before.best,
        };
        let found = breadth_first(self.game, self.start.clone(), self.goal, limits, &mut |now| {
            (self.watch)(with(now))
        })?;
        self.progress = with(found.progress);
        if let Verdict::Solved(line) = &found.verdict {
            self.progress.depth = (line.len() as u64).saturating_sub(1);
        }
        Ok(found.verdict)
    }

    fn polish(&mut self, mut line: Vec<Move>) -> Result<Vec<Move>, SolveError> {
        self.deadline.get_or_insert_with(|| Instant::now() + USUAL_POLISH);
        for round in 0..16 {
            match self.improve(&mut line, FIRST_EFFORT << (2 * round)) {
                Err(Stop::Memory) if round == 0 => {}
                Ok(()) if !self.is_shortest(&line) => {}
                _ => break,
            }
            if round == 0 {
                match self.prove(usize::MAX, 2)? {
                    Verdict::Solved(shortest) => return Ok(shortest),
                    Verdict::Unknown(Stop::Interrupted) => break,
                    _ => {}
                }
            }
        }
        Ok(line)
    }

    /// Looks for short cuts, and then for another and shorter way, in so many positions each.
    fn improve(&mut self, line: &mut Vec<Move>, states: u64) -> Result<(), Stop> {
        let mut has_tried_afresh = false;
        while !self.is_shortest(line) {
            self.progress.best = Some(line.len() as u64);
            *line = match self.short_cut(line, states)? {
                Some(shorter) => shorter,
                None if std::mem::replace(&mut has_tried_afresh, true) => break,
                None => match self.explore(line.len() - 1, states)? {
                    Some(shorter) => shorter,
                    None => break,
                },
            };
        }
        Ok(())
    }

    /// Counts a new position. `memory` is what the search under way will hold after its next growth.
    #[inline]
    fn count(&mut self, memory: impl FnOnce() -> usize) -> Result<(), Stop> {
        self.progress.states += 1;
        if !self.progress.states.is_multiple_of(STATES_PER_LOOK) {
            return Ok(());
        }
        let memory = memory();
        if memory > self.limits.memory {
            return Err(Stop::Memory);
        }
        self.progress.memory = self.progress.memory.max(memory);
        self.look_up()
    }

    fn look_up(&mut self) -> Result<(), Stop> {
        if self.deadline.is_some_and(|end| Instant::now() >= end) {
            return Err(Stop::Time);
        }
        (self.watch)(self.progress).then_some(()).ok_or(Stop::Interrupted)
    }
}
