//! Gets trained seats ready: reads bots' files, and trains `skilled` or finds it in the cache.

mod cache;
mod file;
mod subject;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use ruleplay_core::{Diagnostic, Game};
use ruleplay_learn::{Course, Skill, Training, USUAL_STEPS, train};
use ruleplay_search::equilibrium::Strategy;
use ruleplay_search::seats::{Bot, Brain, Trained};
use ruleplay_search::threads::{pulse, run_in_pool, thread_count};

use self::cache::Cache;
use self::file::{Header, Kind};
use self::subject::Subject;
use crate::{AnyGame, Messages, Record, with_game};

pub use cache::usual_cache;

#[derive(Clone, Debug)]
pub struct Coaching {
    /// The steps, as a multiple of the usual.
    pub effort: f64,
    pub threads: usize,
    /// With one, training starts from nothing and leaves the cache alone, so that it repeats.
    pub seed: Option<u64>,
    pub cache: Option<PathBuf>,
}

impl Default for Coaching {
    fn default() -> Coaching {
        Coaching { effort: 1.0, threads: thread_count(None), seed: None, cache: usual_cache() }
    }
}

/// What came of training.
pub struct Taught {
    /// `None` if it plays no better than chance.
    pub skill: Option<Arc<Skill>>,
    /// Whether it went on from the skill of earlier rules.
    pub went_on: bool,
    /// Of self-play.
    pub games: u64,
    pub decisions: u64,
    /// Why it is not in the cache.
    pub unkept: Option<Diagnostic>,
}

/// Is handed the part of training that is done and the skill so far, on one of its threads.
pub type Glimpse<'a> = &'a mut (dyn FnMut(f32, &Skill) + Send);

/// For the game of a record, from its start.
pub struct Coach<'a> {
    record: &'a Record,
    subject: Subject,
    coaching: &'a Coaching,
}

impl<'a> Coach<'a> {
    pub fn new(record: &'a Record, coaching: &'a Coaching) -> Coach<'a> {
        Coach { record, subject: Subject::of(record), coaching }
    }

    fn open(&self) -> AnyGame {
        let (input, options) = self.record.origin();
        input.open(&options, &mut Messages::default()).expect("it opened before").game
    }

    fn cache(&self) -> Option<Cache<'_>> {
        let folder = self.coaching.cache.as_deref().filter(|_| self.coaching.seed.is_none())?;
        Some(Cache { folder, subject: &self.subject, effort: self.coaching.effort })
    }

    /// What was learned of these very rules before. The inner `None` is that it was nothing.
    pub fn recall(&self) -> Option<Option<Arc<Skill>>> {
        Some(self.cache()?.recall()?.map(Arc::new))
    }

    /// Meanwhile this thread tells `watch` the part that is done. If that returns `false`, there is
    /// no result.
    pub fn train(
        &self,
        watch: &mut dyn FnMut(f32) -> bool,
        glimpse: Glimpse,
    ) -> Result<Option<Taught>, Diagnostic> {
        let (game, earlier) = (self.open(), self.cache().and_then(|it| it.nearest()));
        let (seed, mut went_on) = (self.coaching.seed.unwrap_or(0), earlier.is_some());
        let mut trained = self.hold(&game, (earlier.as_ref(), seed, false), watch, glimpse)?;
        // The change was not so small after all.
        if went_on && matches!(trained, Some(Training { skill: None, .. })) {
            (trained, went_on) = (self.hold(&game, (None, seed, false), watch, glimpse)?, false);
        }
        Ok(trained.map(|Training { skill, games, decisions }| {
            let name = with_game!(&game, game => &game.facts().name);
            let unkept = self
                .cache()
                .and_then(|it| it.keep(&self.file_of_skill(name, skill.as_ref())).err());
            Taught { skill: skill.map(Arc::new), went_on, games, decisions, unkept }
        }))
    }

    /// Goes on from the skill of other rules with as many players, and leaves the cache alone. There
    /// is no result if it is stopped or, unless it `insists`, if the rules turn out far from those.
    pub fn adapt(
        &self,
        (earlier, seed): (&Skill, u64),
        insists: bool,
        watch: &mut dyn FnMut(f32) -> bool,
    ) -> Result<Option<Arc<Skill>>, Diagnostic> {
        let trained =
            self.hold(&self.open(), (Some(earlier), seed, insists), watch, &mut |_, _| {});
        Ok(trained?.and_then(|it| it.skill).map(Arc::new))
    }

    fn hold(
        &self,
        game: &AnyGame,
        (earlier, seed, is_brief): (Option<&Skill>, u64, bool),
        watch: &mut dyn FnMut(f32) -> bool,
        glimpse: Glimpse,
    ) -> Result<Option<Training>, Diagnostic> {
        let (done, stop) = (AtomicU32::new(0), &AtomicBool::new(false));
        let mut follow = |part: f32, skill: &Skill| {
            done.store(part.to_bits(), Relaxed);
            glimpse(part, skill);
            pulse();
        };
        let steps = (self.coaching.effort * USUAL_STEPS as f64) as u64;
        let course = Course { seed, steps, earlier, is_brief, stop };
        let work = || with_game!(game, game => train(game, &course, &mut follow));
        let tick = || _ = stop.fetch_or(!watch(f32::from_bits(done.load(Relaxed))), Relaxed);
        run_in_pool(self.coaching.threads, work, tick).map_err(|error| {
            Diagnostic::error(None, format!("the system would not start the threads: {error}"))
        })
    }

    pub fn file_of_skill(&self, game: &str, skill: Option<&Skill>) -> Vec<u8> {
        let (kind, effort) =
            (if skill.is_some() { Kind::Skill } else { Kind::Nothing }, Some(self.coaching.effort));
        let header = Header { kind, game: game.to_owned(), effort, subject: self.subject.clone() };
        header.file_with(&skill.map(Skill::to_bytes).unwrap_or_default())
    }

    pub fn file_of_strategy(&self, game: &str, text: &str) -> Vec<u8> {
        let header = Header {
            kind: Kind::Strategy,
            game: game.to_owned(),
            effort: None,
            subject: self.subject.clone(),
        };
        header.file_with(text.as_bytes())
    }

    pub fn read(&self, path: &Path) -> Result<Brain, Diagnostic> {
        let (header, body) = file::read(path)?;
        if let Some(difference) = header.subject.difference(&self.subject) {
            let message = format!(
                "the bot `{}` was made for {} with {difference}",
                path.display(),
                header.game
            );
            let hint = "a bot's file fits only its own rules, players and options; the seat `skilled` follows each change";
            return Err(Diagnostic::error(None, message).hint(hint));
        }
        let brain = match header.kind {
            Kind::Skill => {
                let skill =
                    Skill::from_bytes(&body).filter(|it| it.players() == self.subject.players);
                skill.map(|it| Brain::Skill(it.into()))
            }
            Kind::Strategy => {
                let read = |text| with_game!(&self.open(), game => Strategy::from_text(game, text));
                str::from_utf8(&body).ok().and_then(read).map(|it| Brain::Strategy(it.into()))
            }
            Kind::Nothing => None,
        };
        brain.ok_or_else(|| file::damaged(path))
    }

    /// These bots with their brains. `skill` is asked at most once, and after all files are read.
    pub fn ready<E: From<Diagnostic>>(
        &self,
        bots: &[Bot],
        skill: impl FnOnce() -> Result<Option<Arc<Skill>>, E>,
    ) -> Result<Vec<Bot>, E> {
        let mut files: Vec<(&str, Brain)> = Vec::new();
        for bot in bots {
            if let Bot::Trained(Trained { file: Some(path), .. }) = bot
                && !files.iter().any(|it| it.0 == &**path)
            {
                files.push((path, self.read(Path::new(&**path))?));
            }
        }
        let skill =
            if bots.iter().any(Bot::needs_training) { skill()?.map(Brain::Skill) } else { None };
        let ready = bots.iter().map(|bot| match bot {
            Bot::Trained(Trained { file: Some(path), .. }) => {
                bot.with_brain(files.iter().find(|it| it.0 == &**path).map(|it| it.1.clone()))
            }
            _ => bot.with_brain(skill.clone()),
        });
        Ok(ready.collect())
    }
}
