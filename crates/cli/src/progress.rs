//! What a person sees and can do during a long job: a progress bar, early news of faults, Ctrl-C.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use ruleplay_core::printable;
use ruleplay_lab::{Example, Watcher};

use crate::signals;

/// A job that is over sooner shows no bar.
const QUIET_START: Duration = Duration::from_millis(200);

/// Follows one job. It draws on a terminal only.
pub struct Progress<'a> {
    bar: ProgressBar,
    started: Instant,
    on_fault: Box<dyn Fn(&Example) + 'a>,
}

impl<'a> Progress<'a> {
    /// From now on Ctrl-C asks the job to stop. `template` is in indicatif's notation.
    pub fn start(total: u64, template: &str) -> Progress<'a> {
        signals::catch();
        let style = ProgressStyle::with_template(template).expect("the template is a constant");
        let bar = ProgressBar::new(total).with_style(style);
        Progress { bar, started: Instant::now(), on_fault: Box::new(|_| {}) }
    }

    /// Shows this in place of the template's `{wide_msg}`, for a job of unknown length.
    pub fn describe(&self, message: String) {
        if self.started.elapsed() >= QUIET_START {
            self.bar.set_message(message);
            self.bar.tick();
        }
    }

    /// Has the first fault told at once, with the bar out of the way.
    pub fn on_fault(mut self, tell: impl Fn(&Example) + 'a) -> Progress<'a> {
        self.on_fault = Box::new(tell);
        self
    }
}

impl Watcher for Progress<'_> {
    fn progress(&mut self, done: u64) {
        if self.started.elapsed() >= QUIET_START {
            self.bar.set_position(done);
        }
    }

    fn stage(&mut self, name: &str) {
        self.bar.set_message(printable(name).into_owned());
        self.bar.enable_steady_tick(QUIET_START);
    }

    fn first_fault(&mut self, example: &Example) {
        self.bar.suspend(|| (self.on_fault)(example));
    }

    fn wants_to_stop(&mut self) -> bool {
        signals::is_interrupted()
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
