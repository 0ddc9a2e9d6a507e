//! Gets trained seats ready, and tells the user what that takes.

use std::sync::Arc;
use std::time::Instant;

use ruleplay_catalog::Record;
use ruleplay_catalog::bots::{Coach, Coaching, Glimpse, Taught};
use ruleplay_core::Diagnostic;
use ruleplay_lab::Watcher;
use ruleplay_lab::report::EFFORTS;
use ruleplay_learn::Skill;
use ruleplay_search::seats::Bot;

use crate::progress::Progress;
use crate::words::time;
use crate::{diagnostics, signals};

const BAR: &str = "{bar:20} Learning the game, {eta} to go; Ctrl-C stops";
const BAR_STEPS: f32 = 1_000.0;

pub const NOTHING_LEARNED: &str = "training found no way to play better than chance";
pub const WHY_NOTHING: &str = "the choices may not matter, a win may be too rare to come upon, or the rules too slow; a higher `--effort` tries for longer";

#[derive(clap::Args)]
pub struct EffortArgs {
    /// Train `skilled` with this many times the usual work, such as 0.2 or 10
    #[arg(long, value_name = "N", value_parser = effort)]
    pub effort: Option<f64>,
}

fn effort(text: &str) -> Result<f64, String> {
    let effort = text.parse().ok().filter(|effort| EFFORTS.contains(effort));
    effort
        .ok_or_else(|| format!("it must be a number from {} to {}", EFFORTS.start(), EFFORTS.end()))
}

impl EffortArgs {
    pub fn coaching(&self, threads: usize) -> Coaching {
        Coaching { effort: self.effort.unwrap_or(1.0), threads, ..Coaching::default() }
    }

    /// These bots, ready for the game of a record.
    pub fn ready(
        &self,
        bots: &[Bot],
        record: &Record,
        threads: usize,
    ) -> Result<Vec<Bot>, Diagnostic> {
        if !bots.iter().any(|bot| matches!(bot, Bot::Trained(_))) {
            return Ok(bots.to_vec());
        }
        let coaching = self.coaching(threads);
        let coach = Coach::new(record, &coaching);
        let ready = coach.ready(bots, || coach.recall().map_or_else(|| learn(&coach), Ok))?;
        if let Some((asked, seated)) =
            bots.iter().zip(&ready).find(|(asked, seated)| asked != seated)
        {
            let message = format!("{NOTHING_LEARNED}, so `{seated}` takes the seat of `{asked}`");
            diagnostics::tell(&Diagnostic::warning(None, message).hint(WHY_NOTHING), None);
        }
        Ok(ready)
    }
}

fn learn(coach: &Coach) -> Result<Option<Arc<Skill>>, Diagnostic> {
    let started = Instant::now();
    let taught = signals::caught_during(|| train(coach, &mut |_, _| {}))?;
    let took = time(started.elapsed());
    match (&taught.skill, taught.went_on) {
        (Some(_), true) => diagnostics::note(format!(
            "`skilled` went on from what it knew of earlier rules, in {took}"
        )),
        (Some(_), false) => diagnostics::note(format!("`skilled` learned the game in {took}")),
        (None, _) => {}
    }
    Ok(taught.skill)
}

/// With a progress bar. Ctrl-C makes it fail.
pub fn train(coach: &Coach, glimpse: Glimpse) -> Result<Taught, Diagnostic> {
    let mut progress = Progress::start(BAR_STEPS as u64, BAR);
    let mut watch = |part: f32| {
        progress.progress((part * BAR_STEPS) as u64);
        !progress.wants_to_stop()
    };
    let taught = coach.train(&mut watch, glimpse)?;
    drop(progress);
    let taught = taught.ok_or_else(|| Diagnostic::error(None, "training was interrupted"))?;
    if let Some(error) = &taught.unkept {
        let message = format!("the bot will have to be trained again next time: {}", error.message);
        let hint = "set `RULEPLAY_CACHE` to a folder that may be written";
        diagnostics::tell(&Diagnostic::warning(None, message).hint(hint), None);
    }
    Ok(taught)
}
