//! The skill of each game that a table's bot has asked for, trained in the background.
//!
//! A bot does not wait for training to end. It plays by what has been learned so far.

use std::io;
use std::sync::Arc;
use std::time::Instant;

use ruleplay_catalog::bots::{Coach, Coaching};
use ruleplay_learn::Skill;
use ruleplay_search::seats::{Bot, Brain};
use tokio::sync::watch;

use super::cache::{Learning, Rulebook};
use crate::background::WorkerPool;

/// Bots get the skill so far each time that this much more of its training is done.
const STAGE: f32 = 0.1;

pub struct Skills {
    /// One game is learned at a time.
    pool: Arc<WorkerPool>,
    coaching: Coaching,
}

impl Skills {
    pub fn new(coaching: Coaching) -> io::Result<Skills> {
        Ok(Skills { pool: Arc::new(WorkerPool::new(1)?), coaching })
    }

    /// Starts to learn these rules, unless that has been done. It stops if no table has them any more.
    pub fn follow(&self, book: &Rulebook) -> watch::Receiver<Learning> {
        let start = || {
            let (news, follower) = watch::channel(Learning::NotYet);
            let (pool, record, coaching) =
                (Arc::clone(&self.pool), book.blank.clone(), self.coaching.clone());
            tokio::spawn(async move {
                let (blank, settings) = (record.clone(), coaching.clone());
                // What is in the cache does not queue behind another game's training.
                let recall =
                    tokio::task::spawn_blocking(move || Coach::new(&blank, &settings).recall());
                if let Ok(Some(skill)) = recall.await {
                    news.send_replace(Learning::Known(skill));
                    return;
                }
                let job = move || {
                    learn(&Coach::new(&record, &coaching), &news);
                    Ok(())
                };
                pool.run(job).await.ok();
            });
            follower
        };
        book.learning.get_or_init(start).clone()
    }

    /// A bot that can play now. If nothing has been learned by `due`, a search stands in for it.
    pub async fn ready(&self, bot: &Bot, book: &Rulebook, due: Instant) -> Bot {
        if !bot.needs_training() {
            return bot.clone();
        }
        let mut follower = self.follow(book);
        let first = follower.wait_for(|it| matches!(it, Learning::Known(_)));
        tokio::time::timeout_at(due.into(), first).await.ok();
        match follower.borrow().clone() {
            Learning::Known(skill) => bot.with_brain(skill.map(Brain::Skill)),
            Learning::NotYet => bot.with_brain(None),
        }
    }
}

fn learn(coach: &Coach, news: &watch::Sender<Learning>) {
    let mut told = 0.0;
    let mut glimpse = |part: f32, skill: &Skill| {
        if part >= told + STAGE {
            told = part;
            news.send_replace(Learning::Known(Some(Arc::new(skill.clone()))));
        }
    };
    if !news.is_closed() {
        let taught = coach.train(&mut |_| !news.is_closed(), &mut glimpse).ok().flatten();
        news.send_replace(Learning::Known(taught.and_then(|it| it.skill)));
    }
}
