//! Trains bots for versions of a game, and has them measured.

use std::sync::Arc;

use ruleplay_catalog::bots::{Coach, Coaching};
use ruleplay_catalog::{AnyGame, Input, Messages, Opened, Options, Record, with_game};
use ruleplay_core::{Diagnostic, Game};
use ruleplay_lab::experiment::{self, Batch, Player, Sums};
use ruleplay_lab::report::{Report, ReportInput};
use ruleplay_lab::strengths::{Bench, Measure, Scope, Setting};
use ruleplay_lab::{SECOND, Watcher};
use ruleplay_learn::Skill;
use ruleplay_search::seats::Guest;

/// What one setting of a sweep may cost.
const SWEPT_CARDS: u64 = 5 * SECOND;

/// A game with its players and settings, from its start.
pub struct Version {
    pub record: Record,
    pub opened: Opened,
}

impl Version {
    /// Of a record, its moves are left out.
    pub fn of(record: &Record) -> Result<Version, Messages> {
        let (input, options) = record.origin();
        Version::open(input, &options)
    }

    pub fn with(&self, settings: &[(String, i32)]) -> Result<Version, Messages> {
        let (input, mut options) = self.record.origin();
        options
            .settings
            .extend(settings.iter().map(|(name, value)| (name.clone(), value.to_string())));
        Version::open(input, &options)
    }

    fn open(input: &Input, options: &Options) -> Result<Version, Messages> {
        let mut messages = Messages::default();
        let opened = input.open(options, &mut messages).ok_or(messages)?;
        Ok(Version { record: Record::new(input, &opened), opened })
    }

    pub fn name(&self) -> &str {
        with_game!(&self.opened.game, game => &game.facts().name)
    }

    pub(crate) fn subject(&self) -> (&Record, &AnyGame) {
        (&self.record, &self.opened.game)
    }
}

/// All that another process needs to play a batch.
pub struct Shipment<'a> {
    pub record: &'a Record,
    /// Whether games start where the record ends.
    pub starts_midway: bool,
    pub skill: Option<&'a Skill>,
    pub batch: &'a Batch,
}

/// Plays batches elsewhere, by [`experiment::play`]. If it cannot, it must have the watcher stop the job.
pub type Cluster<'a> = &'a mut dyn FnMut(Shipment) -> Sums;

/// Makes the bot that plays a version in place of a trained one. If it cannot, it must have the watcher stop the job.
pub type Host<'a> = &'a dyn Fn(&Record) -> Option<Guest>;

pub struct Workshop<'a> {
    /// Its effort is that of the measuring too.
    pub coaching: Coaching,
    pub watcher: &'a mut dyn Watcher,
    pub cluster: Option<Cluster<'a>>,
    pub host: Option<Host<'a>>,
}

impl<'a> Workshop<'a> {
    pub fn new(coaching: Coaching, watcher: &'a mut dyn Watcher) -> Workshop<'a> {
        Workshop { coaching, watcher, cluster: None, host: None }
    }

    /// From the cache, or by training. `None` if nothing was learned, or the watcher stopped it.
    pub fn learn(&mut self, record: &Record) -> Result<Option<Arc<Skill>>, Diagnostic> {
        let coaching = self.coaching.clone();
        self.learn_by(record, &coaching)
    }

    /// From nothing.
    pub(crate) fn learn_afresh(
        &mut self,
        record: &Record,
        seed: u64,
    ) -> Result<Option<Arc<Skill>>, Diagnostic> {
        self.learn_by(record, &Coaching { seed: Some(seed), ..self.coaching.clone() })
    }

    fn learn_by(
        &mut self,
        record: &Record,
        coaching: &Coaching,
    ) -> Result<Option<Arc<Skill>>, Diagnostic> {
        if self.host.is_some() {
            return Ok(None);
        }
        let (coach, mut told) = (Coach::new(record, coaching), None);
        if let Some(known) = coach.recall() {
            return Ok(known);
        }
        let mut watch = |part: f32| {
            let tenths = (10.0 * part) as u32;
            if told.replace(tenths) != Some(tenths) {
                self.watcher.stage(&format!("learning the game, {}%", 10 * tenths));
            }
            !self.watcher.wants_to_stop()
        };
        Ok(coach.train(&mut watch, &mut |_, _| {})?.and_then(|it| it.skill))
    }

    /// See [`Coach::adapt`].
    pub(crate) fn adapt(
        &mut self,
        record: &Record,
        from: (&Skill, u64),
        insists: bool,
    ) -> Result<Option<Arc<Skill>>, Diagnostic> {
        Coach::new(record, &self.coaching)
            .adapt(from, insists, &mut |_| !self.watcher.wants_to_stop())
    }

    fn with_farm<T>(
        &mut self,
        (record, game): (&Record, &AnyGame),
        player: Player,
        job: impl FnOnce(&mut dyn FnMut(&Batch, &mut dyn Watcher) -> Sums, &mut dyn Watcher) -> T,
    ) -> T {
        let starts_midway = with_game!(game, game => game.starts_midway());
        let mut farm = |batch: &Batch, watcher: &mut dyn Watcher| match &mut self.cluster {
            Some(cluster) if !watcher.wants_to_stop() && !matches!(player, Player::Guest(_)) => {
                let skill = if let Player::Skilled(skill) = player { Some(skill) } else { None };
                cluster(Shipment { record, starts_midway, skill, batch })
            }
            _ => {
                let threads = self.coaching.threads;
                with_game!(game, game => experiment::play((game, player), batch, threads, watcher))
            }
        };
        job(&mut farm, self.watcher)
    }

    pub fn report(&mut self, subject: (&Record, &AnyGame), input: &ReportInput) -> Report {
        self.with_farm(
            subject,
            input.player(),
            |farm, watcher| with_game!(subject.1, game => Report::new(game, input, farm, watcher)),
        )
    }

    pub(crate) fn measure(
        &mut self,
        subject: (&Record, &AnyGame),
        (skill, seed): (Option<&Skill>, u64),
        (scope, cost): (Scope, u64),
    ) -> Measure {
        let guest = self.host.and_then(|host| host(subject.0));
        let player = Player::of(guest.as_ref(), skill);
        let (setting, effort) =
            (with_game!(subject.1, game => Setting::of(game, player)), self.coaching.effort);
        self.with_farm(subject, player, |farm, watcher| {
            Bench::new((&setting, farm), (seed, effort), watcher).measure(scope, cost)
        })
    }

    /// The strengths of these cards alone, for a row of a sweep.
    pub fn measure_cards(
        &mut self,
        subject: (&Record, &AnyGame),
        cards: &[String],
        seed: u64,
    ) -> Result<Measure, Diagnostic> {
        let skill = self.learn(subject.0)?;
        self.watcher.stage("trying cards, with and without");
        let mut measure =
            self.measure(subject, (skill.as_deref(), seed), (Scope::Around(cards), SWEPT_CARDS));
        measure.strengths.retain(|it| cards.contains(&it.name));
        Ok(measure)
    }
}

pub(crate) fn interrupted() -> Diagnostic {
    Diagnostic::error(None, "it was interrupted before anything was measured")
}
