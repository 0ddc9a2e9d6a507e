//! Compiled rules, shared by the tables that play by them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use ruleplay_catalog::{AnyGame, Messages, Options, Record, with_game};
use ruleplay_core::{Match, Seed, Setting, Source};
use ruleplay_learn::Skill;
use ruleplay_search::AnyMatch;
use serde_json::{Map, Value};
use tokio::sync::watch;

use crate::protocol::{Code, Refusal};

/// Rules with their player count and options fixed.
pub struct Rulebook {
    /// With no seed and no moves.
    pub blank: Record,
    /// `blank` as JSON: all that it takes to open these rules again.
    pub text: Arc<str>,
    pub options: Map<String, Value>,
    pub settings: Vec<Setting>,
    /// The game in any position.
    pub rules: Box<dyn AnyMatch>,
    /// From when a bot first needs it.
    pub learning: OnceLock<watch::Receiver<Learning>>,
}

#[derive(Clone)]
pub enum Learning {
    NotYet,
    /// So far. `None` if training has found nothing.
    Known(Option<Arc<Skill>>),
}

impl Rulebook {
    /// One player who sees everything, and no chance: taking moves back gives nothing away.
    pub fn is_puzzle(&self) -> bool {
        let facts = self.rules.facts();
        facts.players == 1 && !facts.chance && !facts.hidden_information
    }

    /// Calls `visit` with the number of moves played and the game, at the start and after each.
    pub fn replay(
        &self,
        seed: Seed,
        moves: &[String],
        mut visit: impl FnMut(usize, &dyn AnyMatch),
    ) -> Result<Box<dyn AnyMatch>, Refusal> {
        let mut play = self.rules.copy();
        // The name may be a secret, so the message leaves it out.
        play.replay(seed, moves, &mut visit).map_err(|number| {
            Code::Storage.because(format!("move {number} of this table does not fit its rules"))
        })?;
        Ok(play)
    }
}

pub fn any_match(game: AnyGame) -> Box<dyn AnyMatch> {
    with_game!(game, game => Box::new(Match::new(Arc::new(game), 0)))
}

/// Rules stay here for as long as a table uses them.
#[derive(Default)]
pub struct RulesCache(Mutex<HashMap<Arc<str>, Weak<Rulebook>>>);

impl RulesCache {
    /// `text` is a [`Rulebook::text`].
    pub fn open(&self, text: &str) -> Result<Arc<Rulebook>, Refusal> {
        if let Some(found) = self.books().get(text).and_then(Weak::upgrade) {
            return Ok(found);
        }
        let mut messages = Messages::default();
        let blank = Record::read(&Source::new("the table's rules", text), &mut messages);
        let opened = blank.as_ref().and_then(|it| it.open(&Options::default(), &mut messages));
        let (blank, opened) = blank.zip(opened).ok_or_else(|| Refusal::of_messages(&messages))?;
        let settings = opened.game.described_settings();
        let (options, rules) = (opened.settings.into_iter().collect(), any_match(opened.game));
        Ok(self.put(Rulebook {
            blank,
            text: text.into(),
            options,
            settings,
            rules,
            learning: OnceLock::new(),
        }))
    }

    pub fn put(&self, book: Rulebook) -> Arc<Rulebook> {
        let (book, mut books) = (Arc::new(book), self.books());
        books.retain(|_, book| book.strong_count() > 0);
        books.insert(Arc::clone(&book.text), Arc::downgrade(&book));
        book
    }

    fn books(&self) -> MutexGuard<'_, HashMap<Arc<str>, Weak<Rulebook>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
