//! What a person sees and can do during a long job: a progress bar, early news of faults, Ctrl-C.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use ruleplay_lab::{Example, Watcher};

use crate::diagnostics;

/// A job that is over sooner shows no bar.
const QUIET_START: Duration = Duration::from_millis(200);

/// What shells report for a program that Ctrl-C ended.
const KILLED_BY_CTRL_C: i32 = 130;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Whether Ctrl-C was pressed since a [`Progress`] first started.
pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// Follows one job. It draws on a terminal only.
pub struct Progress<'a> {
    bar: ProgressBar,
    started: Instant,
    on_fault: Box<dyn Fn(&Example) + 'a>,
}

impl<'a> Progress<'a> {
    /// From now on Ctrl-C asks the job to stop, and a second one ends the program.
    /// `template` is in indicatif's notation.
    pub fn start(total: u64, template: &str) -> Progress<'a> {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            let handler = || {
                if INTERRUPTED.swap(true, Relaxed) {
                    std::process::exit(KILLED_BY_CTRL_C);
                }
            };
            if let Err(error) = ctrlc::set_handler(handler) {
                diagnostics::warn(format!("Ctrl-C will end the program with no result: {error}"));
            }
        });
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
        self.bar.set_message(name.to_owned());
        self.bar.enable_steady_tick(QUIET_START);
    }

    fn first_fault(&mut self, example: &Example) {
        self.bar.suspend(|| (self.on_fault)(example));
    }

    fn wants_to_stop(&mut self) -> bool {
        is_interrupted()
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
