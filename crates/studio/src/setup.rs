//! A game as the page names it, and the last few that were opened.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use ruleplay_catalog::{DeckText, Engine, Format, Input, Messages, Opened, Options, with_game};
use ruleplay_core::{Diagnostic, Match, Source};
use ruleplay_search::AnyMatch;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Refusal;

const GAMES_KEPT: usize = 4;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// Its ending tells the engine.
    pub name: String,
    /// Once it has been described, with the cards of its sheets.
    pub text: String,
    pub players: Option<usize>,
    #[serde(default)]
    pub options: Map<String, Value>,
    /// The text of the deck that a deck meets. With none it meets itself.
    pub rival: Option<String>,
}

impl Setup {
    pub fn is_deck(&self) -> bool {
        DeckText::is_file(Path::new(&self.name))
    }

    pub fn deck(&self) -> DeckText {
        DeckText::new(&self.name, &self.text)
    }

    pub fn input(&self, messages: &mut Messages) -> Option<Input> {
        if self.is_deck() {
            let rival =
                self.rival.as_ref().map_or_else(|| self.deck(), |it| DeckText::new("rival.fw", it));
            return Some(Input::Duel(Box::new([self.deck(), rival])));
        }
        let unknown =
            || Diagnostic::error(None, format!("`{}` is no game, level or deck", self.name));
        let format = messages.accept(Format::of(Path::new(&self.name)).ok_or_else(unknown))?;
        Input::of_file(format, Source::new(&self.name, &self.text), messages)
    }

    /// A deck's own rules are what its maker wants to see, so the swap is off unless it is asked for.
    pub fn options(&self, engine: Option<Engine>) -> Options {
        let typed = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let unswapped = self.is_deck().then(|| ("swap".to_owned(), "false".to_owned()));
        let asked = self.options.iter().map(|(name, value)| (name.clone(), typed(value)));
        Options {
            players: self.players,
            settings: unswapped.into_iter().chain(asked).collect(),
            level: None,
            engine,
        }
    }

    pub fn open(&self, engine: Option<Engine>) -> Result<Open, Refusal> {
        let mut messages = Messages::default();
        let input = self.input(&mut messages);
        let opened = input.as_ref().and_then(|it| it.open(&self.options(engine), &mut messages));
        let (input, opened) = input.zip(opened).ok_or(messages)?;
        Ok(Open { input, opened })
    }

    pub fn start(&self, engine: Option<Engine>) -> Result<Box<dyn AnyMatch>, Refusal> {
        Ok(
            with_game!(self.open(engine)?.opened.game, game => Box::new(Match::new(Arc::new(game), 0))),
        )
    }
}

pub struct Open {
    pub input: Input,
    pub opened: Opened,
}

type Kept = (Setup, Option<Engine>, Arc<Open>);

#[derive(Default)]
pub struct Games(Mutex<Vec<Kept>>);

impl Games {
    /// In the interpreter, which is ready soonest.
    pub fn read(&self, setup: &Setup) -> Result<Arc<Open>, Refusal> {
        self.open(setup, Some(Engine::Interpreter))
    }

    pub fn compiled(&self, setup: &Setup) -> Result<Arc<Open>, Refusal> {
        self.open(setup, None)
    }

    fn open(&self, setup: &Setup, engine: Option<Engine>) -> Result<Arc<Open>, Refusal> {
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = kept().iter().find(|it| (&it.0, it.1) == (setup, engine)) {
            return Ok(Arc::clone(&found.2));
        }
        let (open, mut kept) = (Arc::new(setup.open(engine)?), kept());
        kept.truncate(GAMES_KEPT - 1);
        kept.insert(0, (setup.clone(), engine, Arc::clone(&open)));
        Ok(open)
    }
}
