//! One game and its bot, set up for experiments.

use ruleplay_core::{Guess, Parts, Profile, Sharing};

use crate::experiment::{Batch, Item, Key, Player, Sums, Task};
use crate::pace::Pace;
use crate::{Plan, Watcher};

/// Bots that have gone on for so long are going round in circles.
const CAP: u32 = 2_000;
/// The games that show what the others will cost, and the fewest that are worth a batch.
const FEWEST_GAMES: u64 = 12;
/// Where the results vary less, they tell too little and scores are used.
const LEAST_DEVIATION: f64 = 0.2;

/// Plays the batches of one game and one bot, here or elsewhere.
pub type Farm<'a> = &'a mut dyn FnMut(&Batch, &mut dyn Watcher) -> Sums;

/// All that experiments need to know of a game.
pub struct Setting {
    pub(super) parts: Parts,
    pub(super) players: usize,
    sharing: Sharing,
    /// The cost of one.
    decision: u64,
}

impl Setting {
    pub fn of<G: Guess + Profile>(game: &G, player: Player) -> Setting {
        let bare = Pace::of(game, &Plan { cap: CAP, ..Plan::new(None, 0) }).decision;
        let decision = 300 + player.decision_cost(game).max(bare);
        Setting {
            parts: game.parts(),
            players: game.facts().players,
            sharing: game.sharing(),
            decision,
        }
    }
}

pub struct Bench<'a> {
    pub(super) setting: &'a Setting,
    farm: Farm<'a>,
    pub(super) watcher: &'a mut dyn Watcher,
    /// Multiplies every budget.
    effort: f64,
    /// What all batches share. Its games are the last that were played.
    common: Batch,
    /// Of how much an ending is worth.
    pub(super) deviation: f64,
    /// Of its margin, or 0.
    pub(super) margin_deviation: f64,
    pub(super) has_rivals: bool,
}

impl<'a> Bench<'a> {
    pub fn new(
        (setting, farm): (&'a Setting, Farm<'a>),
        (seed, effort): (u64, f64),
        watcher: &'a mut dyn Watcher,
    ) -> Bench<'a> {
        let (task, (items, usual)) = (Task::Results, Default::default());
        let common = Batch {
            games: 0..0,
            seed,
            cap: CAP,
            task,
            items,
            by_score: false,
            score: setting.parts.resources.iter().position(|it| it.is_score),
            usual,
            length: 1,
        };
        let has_rivals = setting.players > 1 && setting.sharing != Sharing::Always;
        Bench {
            setting,
            farm,
            watcher,
            effort,
            common,
            deviation: 0.5,
            margin_deviation: 0.0,
            has_rivals,
        }
    }

    pub(super) fn by_score(&self) -> bool {
        self.common.by_score
    }

    /// How many games of the usual length a cost pays for.
    pub(super) fn games_for(&self, cost: u64) -> f64 {
        cost as f64 * self.effort / (self.setting.decision * u64::from(self.common.length)) as f64
    }

    /// What these sums took, in such games.
    pub(super) fn work_of(&self, sums: &Sums) -> f64 {
        sums.decisions as f64 / f64::from(self.common.length)
    }

    /// More effort raises a limit on games, but less does not lower it: cheap games are played all the same.
    pub(super) fn at_most(&self, games: f64, limit: u64) -> f64 {
        games.min(limit as f64 * self.effort.max(1.0))
    }

    /// Plays about so many fresh games, as many from each seat.
    pub(super) fn play(&mut self, task: Task, items: &[Item], games: f64) -> Sums {
        let (first, round) = (self.common.games.end, 2 * self.setting.players as u64);
        self.common.games = first..first + (games as u64).max(FEWEST_GAMES).next_multiple_of(round);
        (self.farm)(&Batch { task, items: items.to_vec(), ..self.common.clone() }, self.watcher)
    }

    /// Plays games that nothing is done to, and learns from them what is usual.
    pub(super) fn survey(&mut self, task: Task, (cost, limit): (u64, u64)) -> Sums {
        let mut sums = self.play(task.clone(), &[], 0.0);
        self.common.length = 1 + sums.of(Key::Decisions).value().unwrap_or(0.0) as u32;
        let games = self.at_most(self.games_for(cost), limit) - sums.games as f64;
        if games > 0.0 {
            sums.merge(self.play(task, &[], games));
        }
        self.common.length = 1 + sums.of(Key::Decisions).value().unwrap_or(0.0) as u32;
        let seats = || 0..self.setting.players;
        let deviation = |key: fn(usize) -> Key| {
            seats().map(|it| sums.of(key(it)).deviation()).fold(0.0, f64::max)
        };
        self.margin_deviation = deviation(Key::Margin);
        self.common.by_score =
            deviation(Key::Result) < LEAST_DEVIATION && deviation(Key::Margin) > 0.0;
        let key = if self.common.by_score { Key::Margin } else { Key::Result };
        self.deviation =
            if self.common.by_score { deviation(key) } else { deviation(key).max(LEAST_DEVIATION) };
        self.common.usual =
            seats().map(|it| sums.of(key(it)).value().unwrap_or(0.0) as f32).collect();
        let is_shared = |seat| sums.of(Key::Result(seat)) == sums.of(Key::Result(0));
        self.has_rivals &= !(seats().all(is_shared) && sums.of(Key::Won).total() > 0.0);
        sums
    }
}
