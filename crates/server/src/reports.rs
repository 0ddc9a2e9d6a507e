//! Runs playtest reports, one at a time, and keeps the latest for their readers.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ruleplay_catalog::bots::Coaching;
use ruleplay_catalog::{Record, with_game};
use ruleplay_core::FullGame;
use ruleplay_design::Workshop;
use ruleplay_lab::report::ReportInput;
use ruleplay_lab::{Example, Plan, Watcher, playtest};
use serde_json::json;

use crate::background::{TimeLimit, WorkerPool};
use crate::guests::Queue;
use crate::library::{Library, Prepared};
use crate::limits::REPORTS_KEPT;
use crate::protocol::{Answer, Setup};
use crate::task::Task;
use crate::token::Token;

/// The same rules give the same report, so a difference comes from an edit.
const SEED: u64 = 1;
const PROGRESS_EVERY: Duration = Duration::from_millis(100);

pub struct Reports {
    pool: WorkerPool,
    coaching: Coaching,
    pages: Mutex<VecDeque<(Token, String)>>,
}

impl Reports {
    pub fn new(coaching: Coaching) -> io::Result<Reports> {
        Ok(Reports { pool: WorkerPool::new(1)?, coaching, pages: Mutex::default() })
    }

    /// `time` is for each part: the playtest, training, and the studies.
    pub async fn run(
        &self,
        library: Arc<Library>,
        time: Duration,
        setup: Setup,
        (task, queue): (Task, &Queue),
    ) -> Answer {
        if self.pool.is_full() || queue.is_full() {
            task.send_progress("waiting for another report", None);
        }
        let coaching = self.coaching.clone();
        let job = move || {
            let prepared = library.prepare(setup, None)?;
            Ok(
                with_game!(&prepared.opened.game, game => page(game, &prepared, task, (time, coaching))),
            )
        };
        let name = self.keep(self.pool.run_for(queue, job).await?);
        Ok(json!({ "path": format!("/api/v1/reports/{name}") }))
    }

    pub fn find(&self, name: Token) -> Option<String> {
        self.pages().iter().find(|(kept, _)| *kept == name).map(|(_, page)| page.clone())
    }

    fn keep(&self, page: String) -> Token {
        let (name, mut pages) = (Token::fresh(), self.pages());
        pages.truncate(REPORTS_KEPT - 1);
        pages.push_front((name, page));
        name
    }

    fn pages(&self) -> MutexGuard<'_, VecDeque<(Token, String)>> {
        self.pages.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn page<G: FullGame>(
    game: &G,
    prepared: &Prepared,
    task: Task,
    (time, coaching): (Duration, Coaching),
) -> String {
    let plan = Plan { threads: coaching.threads, ..Plan::new(None, SEED) }.for_report(game);
    let progress =
        |due| ReportProgress { task: &task, limit: TimeLimit::new(time), games: plan.games, due };
    let test = playtest(game, &plan, &mut progress(Some(Instant::now())));
    let (record, effort) = (Record::new(&prepared.input, &prepared.opened), coaching.effort);
    let skill = Workshop::new(coaching.clone(), &mut progress(None)).learn(&record).ok().flatten();
    let command = &|name: &str, example: &Example| repeat_command(game, prepared, name, example);
    let settings = &prepared.opened.settings;
    let input =
        ReportInput { plan: &plan, test: &test, settings, skill: skill.as_ref(), effort, command };
    Workshop::new(coaching, &mut progress(None))
        .report((&record, &prepared.opened.game), &input)
        .page(&[])
}

fn repeat_command<G: FullGame>(
    game: &G,
    prepared: &Prepared,
    name: &str,
    example: &Example,
) -> String {
    let mut words = vec!["ruleplay".to_owned(), name.to_owned()];
    words.extend(prepared.arguments());
    words.extend(["--seed".to_owned(), example.seed.to_string()]);
    words.extend(["--moves".to_owned(), game.join_moves(&example.moves)]);
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}

struct ReportProgress<'a> {
    task: &'a Task,
    limit: TimeLimit,
    games: u64,
    /// When progress is next told, if it is.
    due: Option<Instant>,
}

impl Watcher for ReportProgress<'_> {
    fn progress(&mut self, done: u64) {
        if self.due.is_some_and(|due| Instant::now() >= due) {
            self.due = Some(Instant::now() + PROGRESS_EVERY);
            self.task.send_progress("playing random games", Some(done as f64 / self.games as f64));
        }
    }

    fn stage(&mut self, name: &str) {
        // Each study counts its own games, of which it does not say how many there will be.
        self.due = None;
        self.task.send_progress(name, None);
    }

    fn wants_to_stop(&mut self) -> bool {
        !self.task.is_wanted() || self.limit.wants_to_stop()
    }
}
