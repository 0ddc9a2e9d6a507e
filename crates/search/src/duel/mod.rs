//! The exact value of a two-player game with no chance and nothing hidden.
//!
//! Two searches with a window of one ask of each player whether they can force a win for themselves
//! alone. If neither can, it is a draw, be it by play without end or by an ending that both share.
//! Both go deeper pass by pass, so that a quick win is found in a game too large to search whole.

mod search;
mod table;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use ruleplay_core::{Facts, Move, SeatResult, Solve, Status};
use web_time::Instant;

use crate::pulse::HAS_THREADS;

use crate::puzzle::{Limits, Progress, Stop};
use search::Search;
use table::Answer;

/// How often a search that has no news is asked after.
const TICK: Duration = Duration::from_millis(50);

/// No line is followed further than this. A browser's stack is small, and cannot be chosen.
pub const MAX_DEPTH: u16 = if HAS_THREADS { 20_000 } else { 1_000 };

/// The search recurses once for each decision of a line, and an engine as deep as the rules nest.
const STACK_BYTES: usize = 96 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DuelResult {
    pub verdict: Verdict,
    /// Its depth is that of the last finished pass, and its states have repeats.
    pub progress: Progress,
    /// The first line of play that ended in a fault. The search takes a fault for a draw.
    pub fault: Option<Vec<Move>>,
    /// Whether some line ended in a win for both or a loss for both.
    pub met_shared_ending: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The mover's result under best play, and a move that keeps to it.
    Solved {
        value: SeatResult,
        best: Move,
    },
    Unknown(Stop),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unfit {
    #[error("it has {0} players, and an exact value needs one, two, or a team that wins together")]
    Players(usize),
    #[error("it rolls dice or shuffles, so no play is sure of its result")]
    Chance,
    #[error("it hides cards or secrets, so the best move depends on what a player cannot see")]
    Secrets,
}

pub fn fits(facts: &Facts) -> Result<(), Unfit> {
    match facts {
        _ if facts.players != 2 => Err(Unfit::Players(facts.players)),
        Facts { chance: true, .. } => Err(Unfit::Chance),
        Facts { hidden_information: true, .. } => Err(Unfit::Secrets),
        _ => Ok(()),
    }
}

/// Solves a position that is being played, in a game that [`fits`]. It runs on one thread.
///
/// `watch` is called on this thread, after every few thousand positions, and returns whether to go
/// on. The search waits for it, so a limit on positions ends it at the same place on every run.
/// Where positions are slow, it is also called with the last news again.
pub fn solve<G: Solve>(
    game: &G,
    start: &G::State,
    limits: Limits,
    mut watch: impl FnMut(Progress) -> bool,
) -> DuelResult {
    let (is_called, began) = (&AtomicBool::new(false), Instant::now());
    let run = |halt: &mut dyn FnMut(Progress) -> Option<Stop>| {
        let mut search = Search::new(game, start, limits.memory, (halt, is_called));
        let verdict = deepen(game, start, &mut search).unwrap_or_else(Verdict::Unknown);
        let (progress, met_shared_ending) = (search.progress(), search.met_shared_ending);
        DuelResult { verdict, progress, fault: search.fault, met_shared_ending }
    };
    let mut stop_at = |progress| {
        let is_late = limits.time.is_some_and(|time| began.elapsed() >= time);
        let stop = is_late.then_some(Stop::Time);
        stop.or_else(|| (!watch(progress)).then_some(Stop::Interrupted))
    };
    if !HAS_THREADS {
        return run(&mut stop_at);
    }
    let ((tell, news), (order, orders)) = (mpsc::channel(), mpsc::channel());
    let work = move || {
        run(&mut |progress| {
            tell.send(progress).ok();
            orders.recv().unwrap_or(Some(Stop::Interrupted))
        })
    };
    std::thread::scope(move |scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.expect("the system gives no thread to search on");
        let mut last = Progress::default();
        loop {
            match news.recv_timeout(TICK) {
                Ok(progress) => {
                    last = progress;
                    order.send(stop_at(progress)).ok();
                }
                Err(RecvTimeoutError::Timeout) => is_called.store(stop_at(last).is_some(), Relaxed),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn deepen<G: Solve>(game: &G, start: &G::State, search: &mut Search<G>) -> Result<Verdict, Stop> {
    let Status::Playing(mover) = game.status(start) else { panic!("the game has ended") };
    let (mut may_win, mut may_lose, mut defence, mut depth) = (true, true, None, 1);
    for pass in 1..=u8::MAX {
        let mut is_cut_short = false;
        if may_win {
            match search.ask(mover, depth, pass)? {
                (Answer::Yes, best) => return Ok(Verdict::Solved { value: SeatResult::Win, best }),
                (Answer::No, _) => may_win = false,
                (answer, _) => is_cut_short |= answer == Answer::NotWithinDepth,
            }
        }
        if may_lose {
            let (answer, best) = search.ask(1 - mover, depth, pass)?;
            if answer == Answer::Yes {
                // All moves lose, so the one that held out longest is as good as any.
                let best = defence.unwrap_or(best);
                return Ok(Verdict::Solved { value: SeatResult::Loss, best });
            }
            (may_lose, defence) = (answer != Answer::No, Some(best));
            is_cut_short |= answer == Answer::NotWithinDepth;
        }
        if let (false, false, Some(best)) = (may_win, may_lose, defence) {
            return Ok(Verdict::Solved { value: SeatResult::Draw, best });
        }
        search.depth = depth;
        if is_cut_short && depth == MAX_DEPTH {
            break;
        }
        depth = (depth + depth.div_ceil(2)).min(MAX_DEPTH);
    }
    Err(Stop::Depth)
}
