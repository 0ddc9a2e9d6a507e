//! Plays a run of consecutive games on several threads.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use ruleplay_core::{
    Coverage, Guess, Inspect, MAX_SEATS, Match, Notation, Profile, SeatSet, Status, game_seed,
};
use ruleplay_search::seats::{Halt, Lineup, Players};
use web_time::Instant;

use super::plan::{Plan, seats_of};
use super::tally::{Played, Tally, Trouble};
use crate::Watcher;
use crate::job::on_each_thread;

/// A game takes anything from nanoseconds to a second, so batches are sized by the clock: long
/// enough that taking one costs nothing, and short enough that a stop is prompt.
const BATCH_TIME: Duration = Duration::from_micros(500);

/// How long a stop waits for the games that bots are in the middle of.
const GRACE: Duration = Duration::from_secs(2);

/// The moves that a worker plays one by one to see who makes them.
const SINGLE_MOVES: u64 = 20_000;

/// Plays on from the games in `tally` up to game `end`, or until the watcher wants to stop.
/// Every batch that was taken is finished, so the games played have no gap, unless that would keep
/// a stop waiting.
pub(super) fn play<G: Guess + Inspect + Notation + Profile>(
    game: &G,
    plan: &Plan,
    end: u64,
    tally: &mut Tally,
    watcher: &mut dyn Watcher,
) {
    let first = tally.counts.games();
    let queue = Queue {
        next: AtomicU64::new(first),
        end,
        done: AtomicU64::new(first),
        closed: AtomicBool::new(watcher.wants_to_stop()),
    };
    let mut fault_reported = tally.counts.faults > 0;
    let (first_fault, mut closed_at) = (OnceLock::new(), None);
    let mut watch = || {
        if let Some(&fault) = first_fault.get().filter(|_| !fault_reported) {
            fault_reported = true;
            watcher.first_fault(&plan.example(game, fault));
        }
        watcher.progress(queue.done.load(Relaxed));
        queue.closed.fetch_or(watcher.wants_to_stop(), Relaxed);
        if queue.closed.load(Relaxed)
            && closed_at.get_or_insert_with(Instant::now).elapsed() > GRACE
        {
            plan.lineup.halt().raise();
        }
    };
    let seatings = plan.seatings(game.facts().players);
    let work = || Worker::new(game, plan, &seatings, &first_fault).drain(&queue);
    let threads = (plan.threads as u64).min(end - first) as usize;
    on_each_thread(threads, work, &mut watch).iter().for_each(|part| tally.merge(part));
    watch();
}

/// The games still to be played. Aligned so that it shares no cache line with what games read.
#[repr(align(128))]
struct Queue {
    next: AtomicU64,
    end: u64,
    done: AtomicU64,
    closed: AtomicBool,
}

impl Queue {
    fn take(&self, games: u64) -> Option<Range<u64>> {
        let after = |first: u64| first.saturating_add(games).min(self.end);
        let open = |first| (first < self.end && !self.closed.load(Relaxed)).then(|| after(first));
        let first = self.next.try_update(Relaxed, Relaxed, open).ok()?;
        Some(first..after(first))
    }
}

struct Worker<'a, G: Guess> {
    seed: u64,
    cap: u32,
    first: u64,
    everyone: SeatSet,
    /// Each lineup with the seats of each kind of bot. Empty if there is only one kind.
    seatings: Vec<(&'a Lineup, Vec<SeatSet>)>,
    play: Match<&'a G>,
    bots: Players<'a, G>,
    tally: Tally,
    scores: [i64; MAX_SEATS],
    /// These two are for finding out who moves.
    single_moves: u64,
    coverage: Option<Coverage>,
    first_fault: &'a OnceLock<Played>,
    halt: &'a Halt,
}

impl<'a, G: Guess + Profile> Worker<'a, G> {
    fn new(
        game: &'a G,
        plan: &'a Plan,
        seatings: &'a [Lineup],
        first_fault: &'a OnceLock<Played>,
    ) -> Self {
        let (play, bots) = (Match::new(game, plan.seed), Players::new(&plan.lineup, plan.seed));
        let (&Plan { seed, cap, first, .. }, players) = (plan, game.facts().players);
        let kinds = plan.kinds(players);
        let seats =
            |lineup| (lineup, kinds.iter().map(|bot| seats_of(bot, lineup, players)).collect());
        let seatings = seatings.iter().filter(|_| kinds.len() > 1).map(seats).collect();
        let (everyone, tally) = (SeatSet::all(players), Tally::new());
        Worker {
            seed,
            cap,
            first,
            everyone,
            seatings,
            play,
            bots,
            tally,
            scores: [0; MAX_SEATS],
            single_moves: 0,
            coverage: None,
            halt: plan.lineup.halt(),
            first_fault,
        }
    }

    fn drain(mut self, queue: &Queue) -> Tally {
        let mut size = 1;
        while let Some(batch) = queue.take(size) {
            let (started, games) = (Instant::now(), batch.end - batch.start);
            match self.seatings.is_empty() {
                true => batch.for_each(|nth| self.play(self.first + nth)),
                false => batch.for_each(|nth| self.play_mixed(self.first + nth)),
            }
            queue.done.fetch_add(games, Relaxed);
            size = if started.elapsed() < BATCH_TIME { games * 2 } else { games.div_ceil(2) };
        }
        self.tally.guessing = self.bots.guessing();
        self.tally
    }

    #[inline(never)]
    fn play_mixed(&mut self, index: u64) {
        let seating = (index % self.seatings.len() as u64) as usize;
        self.bots.reseat(self.seatings[seating].0);
        self.play(index);
        let state = self.play.state();
        if let Some(results) = self
            .play
            .game()
            .results(state)
            .filter(|_| self.play.game().status(state) == Status::Over)
        {
            let mut kinds = 0;
            for (wins, seats) in self.tally.wins_by_kind.iter_mut().zip(&self.seatings[seating].1) {
                let won = u64::from(seats.0 & results.winners.0 != 0);
                (*wins, kinds) = (*wins + won, kinds + won);
            }
            self.tally.shared_by_kinds += u64::from(kinds > 1);
        }
    }

    #[inline(always)]
    fn play(&mut self, index: u64) {
        self.bots.restart(&mut self.play, game_seed(self.seed, index));
        let noted = if self.tally.movers == self.everyone { 0 } else { self.note_movers() };
        let length = noted + self.bots.play_out(&mut self.play, self.cap - noted);
        let (game, state) = (self.play.game(), self.play.state());
        let trouble = match game.status(state) {
            _ if self.halt.is_raised() => return,
            Status::Over => {
                let results = game.results(state).expect("a game that is over has results");
                if let Some(scoring) = game.scores(state, &mut self.scores) {
                    scoring
                        .seats
                        .iter()
                        .for_each(|seat| self.tally.scores[seat].add(self.scores[seat]));
                }
                game.sides(state, &mut |seat, side| {
                    self.tally.add_side((seat, side), results, index)
                });
                return self.tally.add_results(results, length);
            }
            Status::Playing(_) => Trouble::Capped,
            Status::Stuck => Trouble::Stuck,
            Status::Fault => Trouble::Fault,
        };
        self.note(trouble, Played { length, index });
    }

    /// Plays on until every seat has been seen to decide, and returns how many moves that took. That
    /// is mostly soon, so counted code is compiled only for rules in which it is not.
    #[cold]
    fn note_movers(&mut self) -> u32 {
        let mut played = 0;
        while played < self.cap
            && self.tally.movers != self.everyone
            && !self.halt.is_raised()
            && let Status::Playing(seat) = self.play.status()
        {
            self.tally.movers.0 |= SeatSet::only(seat).0;
            let (bots, play) = (&mut self.bots, &mut self.play);
            let coverage = (self.single_moves >= SINGLE_MOVES)
                .then(|| self.coverage.get_or_insert_with(|| play.game().coverage()));
            let counted = coverage.and_then(|it| {
                Some((bots.play_out_counted(play, self.cap - played, it)?, it.movers()))
            });
            let (more, movers) =
                counted.unwrap_or_else(|| (bots.play_out(play, 1), SeatSet::default()));
            (played, self.single_moves) = (played + more, self.single_moves + 1);
            self.tally.movers.0 |= movers.0;
        }
        played
    }

    #[inline(never)]
    fn note(&mut self, trouble: Trouble, played: Played) {
        if trouble == Trouble::Fault {
            self.first_fault.set(played).ok();
        }
        self.tally.add_trouble(trouble, self.play.game().site(self.play.state()), played);
    }
}
