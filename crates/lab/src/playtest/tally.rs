//! What a playtest counts. Tallies merge exactly, in any order.

use std::collections::BTreeMap;

use ruleplay_core::{MAX_SEATS, Results, Seat, SeatSet, Side, Site};
use ruleplay_search::seats::Guessing;

use super::scores::Scores;
use crate::Lengths;

/// How the games ended. Each game is in exactly one count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Somebody won.
    pub decided: u64,
    /// Nobody won, and somebody drew.
    pub draws: u64,
    /// Everybody lost.
    pub lost: u64,
    pub stuck: u64,
    pub capped: u64,
    pub faults: u64,
}

impl Counts {
    pub fn games(&self) -> u64 {
        self.decided + self.draws + self.lost + self.stuck + self.capped + self.faults
    }

    fn of(&mut self, trouble: Trouble) -> &mut u64 {
        match trouble {
            Trouble::Fault => &mut self.faults,
            Trouble::Stuck => &mut self.stuck,
            Trouble::Capped => &mut self.capped,
        }
    }
}

/// The ways in which a game fails to end properly, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trouble {
    Fault,
    Stuck,
    Capped,
}

impl Trouble {
    pub fn as_str(self) -> &'static str {
        match self {
            Trouble::Fault => "fault",
            Trouble::Stuck => "stuck",
            Trouble::Capped => "capped",
        }
    }
}

/// One game of a run. The shorter is the lesser, and then the earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Played {
    pub length: u32,
    pub index: u64,
}

#[derive(Clone, Copy)]
pub(super) struct Group {
    pub games: u64,
    pub shortest: Played,
}

/// The games that ended with a team or role at the table, and those in which it had a winner.
#[derive(Clone, Copy, Default)]
pub(super) struct SideCounts {
    pub games: u64,
    pub wins: u64,
    /// The last game that each of those counts.
    last: [Option<u64>; 2],
}

/// Each worker has its own, on its own stack, so that no two write to one cache line.
pub(super) struct Tally {
    pub counts: Counts,
    pub wins: [u64; MAX_SEATS],
    /// Counted only where there are several kinds of bot.
    pub wins_by_kind: [u64; MAX_SEATS],
    pub shared_by_kinds: u64,
    pub movers: SeatSet,
    pub scores: [Scores; MAX_SEATS],
    pub sides: BTreeMap<Side, SideCounts>,
    pub guessing: Guessing,
    pub lengths: Lengths,
    pub groups: BTreeMap<(Trouble, Site), Group>,
}

impl Tally {
    pub fn new() -> Tally {
        Tally {
            counts: Counts::default(),
            wins: [0; MAX_SEATS],
            wins_by_kind: [0; MAX_SEATS],
            shared_by_kinds: 0,
            movers: SeatSet::default(),
            scores: [Scores::NONE; MAX_SEATS],
            sides: BTreeMap::new(),
            guessing: Guessing::default(),
            lengths: Lengths::default(),
            groups: BTreeMap::new(),
        }
    }

    /// Who won is a toss-up that the processor cannot predict, so one winner or none takes no branch.
    #[inline]
    pub fn add_results(&mut self, results: Results, length: u32) {
        let (won, drawn) = (!results.winners.is_empty(), !results.drawers.is_empty());
        self.counts.decided += u64::from(won);
        self.counts.draws += u64::from(!won & drawn);
        self.counts.lost += u64::from(!won & !drawn);
        let mut winners = results.winners.0;
        loop {
            self.wins[winners.trailing_zeros() as usize % MAX_SEATS] += u64::from(won);
            winners &= winners.wrapping_sub(1);
            if winners == 0 {
                break;
            }
        }
        self.lengths.add(length, 1);
    }

    pub fn add_side(&mut self, (seat, side): (Seat, Side), results: Results, game: u64) {
        let SideCounts { games, wins, last } = self.sides.entry(side).or_default();
        *games += u64::from(last[0].replace(game) != Some(game));
        if results.winners.contains(seat) {
            *wins += u64::from(last[1].replace(game) != Some(game));
        }
    }

    pub fn add_trouble(&mut self, trouble: Trouble, site: Site, game: Played) {
        self.add_group((trouble, site), Group { games: 1, shortest: game });
        self.lengths.add(game.length, 1);
    }

    fn add_group(&mut self, key: (Trouble, Site), more: Group) {
        *self.counts.of(key.0) += more.games;
        let group = self.groups.entry(key).or_insert(Group { games: 0, ..more });
        group.games += more.games;
        group.shortest = group.shortest.min(more.shortest);
    }

    pub fn merge(&mut self, other: &Tally) {
        self.counts.decided += other.counts.decided;
        self.counts.draws += other.counts.draws;
        self.counts.lost += other.counts.lost;
        self.wins.iter_mut().zip(other.wins).for_each(|(wins, more)| *wins += more);
        self.wins_by_kind.iter_mut().zip(other.wins_by_kind).for_each(|(wins, more)| *wins += more);
        self.shared_by_kinds += other.shared_by_kinds;
        self.movers.0 |= other.movers.0;
        self.scores.iter_mut().zip(&other.scores).for_each(|(scores, more)| scores.merge(more));
        for (&side, more) in &other.sides {
            let counts = self.sides.entry(side).or_default();
            (counts.games, counts.wins) = (counts.games + more.games, counts.wins + more.wins);
        }
        self.guessing.moves += other.guessing.moves;
        self.guessing.misfits += other.guessing.misfits;
        self.lengths.merge(&other.lengths);
        other.groups.iter().for_each(|(&key, &group)| self.add_group(key, group));
    }

    pub fn endless_loops(&self) -> u64 {
        let endless = self.groups.iter().filter(|((_, site), _)| site.reason == Site::ENDLESS_LOOP);
        endless.map(|(_, group)| group.games).sum()
    }
}
