//! A game that is open, with all that is needed to open it again elsewhere.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyString;
use ruleplay_catalog::{
    AnyGame, Engine, Format, Holder, Input, Messages, Opened, Options, Record, map_game, with_game,
};
use ruleplay_core::{Diagnostic, Facts, FullGame, Game, Section, Severity, Source};
use ruleplay_env::{Rewards, Spec};
use ruleplay_search::seats::Bot;
use serde_json::{Map, json};

use crate::bots;
use crate::errors::{drawn, load_error};
use crate::playtest::{self, Figures, Order, Sitter};
use crate::policy::Policy;
use crate::seed::{PySeed, Step};
use crate::training::{self, Bench};

/// What [`Rules`] hold.
pub struct Specs;

impl Holder for Specs {
    type Of<G: FullGame> = Arc<Spec<G>>;
}

/// The players, then each keyword with its value as text.
type Asked = (Option<usize>, Vec<(String, String)>);

#[pyclass(frozen, module = "ruleplay._native")]
pub struct Rules {
    pub any: AnyGame<Specs>,
    /// Its moves, if it has any, lead to where every game starts.
    pub record: Record,
    /// Whether it starts where a record ends, which for one without moves is after its deal.
    pub is_continued: bool,
    /// By action, so that listing moves makes no strings.
    pub names: Vec<Py<PyString>>,
    engine: Option<Engine>,
    bench: Bench,
    #[pyo3(get)]
    player_range: (usize, usize),
    #[pyo3(get)]
    options: String,
    #[pyo3(get)]
    warnings: Vec<String>,
}

#[pymethods]
impl Rules {
    /// `second` is the other deck of a duel.
    #[staticmethod]
    fn load(py: Python, first: PathBuf, second: Option<PathBuf>, asked: Asked) -> PyResult<Rules> {
        Rules::open(py, |messages| {
            let input = match &second {
                None => ruleplay_catalog::find(&first, messages),
                Some(second) => ruleplay_catalog::find_duel([&first, second], messages),
            }?;
            Some((input.open(&options(&input, asked, Options::default()), messages)?, input))
        })
    }

    /// `name` is that of a file, whose ending tells what the text is.
    #[staticmethod]
    fn from_text(py: Python, name: String, text: String, asked: Asked) -> PyResult<Rules> {
        Rules::open(py, |messages| {
            let unknown = format!("`{name}` must end in .bgl, .baba or .json, to tell what it is");
            let format = Format::of(name.as_ref()).ok_or_else(|| Diagnostic::error(None, unknown));
            let Input::Text(format, source) = Input::new(messages.accept(format)?, name, &text)
            else {
                unreachable!("a text is a text")
            };
            let input = Input::of_file(format, source, messages)?;
            Some((input.open(&options(&input, asked, Options::default()), messages)?, input))
        })
    }

    /// The game of a record at its start, then the record's seed and moves.
    #[staticmethod]
    fn load_record(py: Python, path: PathBuf) -> PyResult<(Rules, PySeed, Vec<String>)> {
        let mut played = None;
        let rules = Rules::open(py, |messages| {
            let record = Record::read(&ruleplay_catalog::read_text(&path, messages)?, messages)?;
            let opened = record.open(&Options::default(), messages)?;
            Some((opened, played.insert(record).origin().0.clone()))
        })?;
        let record = played.expect("the record was read");
        Ok((rules, record.seed.into(), record.moves))
    }

    /// What [`Rules::unpack`] takes. The record holds the text, so no file is needed.
    fn pack(&self) -> (String, bool, bool) {
        (self.record.to_json(), self.is_continued, self.engine == Some(Engine::Interpreter))
    }

    #[staticmethod]
    fn unpack(py: Python, record: &str, is_continued: bool, interprets: bool) -> PyResult<Rules> {
        let mut read = None;
        let rules = Rules::open(py, |messages| {
            let record = read.insert(Record::read(&Source::new("the pickle", record), messages)?);
            let engine = interprets.then_some(Engine::Interpreter);
            open_again(record, is_continued, engine, Asked::default(), messages)
        })?;
        // This one knows whether it was migrated.
        Ok(Rules { record: read.expect("the record was read"), ..rules })
    }

    /// If these rules were migrated: the same, made to fit a state that was pickled with them.
    fn migrated_for(
        &self,
        py: Python,
        seed: PySeed,
        history: Vec<Step>,
    ) -> PyResult<Option<Rules>> {
        if !self.record.is_migrated() {
            return Ok(None);
        }
        let past = self.is_continued.then(|| (self.record.seed, self.record.moves.clone()));
        let (mut legs, mut leg) = (Vec::from_iter(past), (seed.read()?, Vec::new()));
        for step in history {
            match step {
                Step::Move(name) => leg.1.push(name),
                Step::Seed(seed) => legs.push(std::mem::replace(&mut leg, (seed.read()?, vec![]))),
                Step::Outcomes(_) => return Ok(None),
            }
        }
        let legs = Vec::from_iter(legs.iter().chain([&leg]).map(|it| (it.0, &it.1[..])));
        let engine = self.engine.filter(|&engine| engine == Engine::Interpreter);
        let rules = Rules::open(py, |messages| {
            let record = self.record.migrated_for(&legs);
            open_again(&record, self.is_continued, engine, Asked::default(), messages)
        });
        rules.map(Some)
    }

    /// The same text, with some choices changed.
    fn variant(&self, py: Python, asked: Asked) -> PyResult<Rules> {
        let engine = self.engine.filter(|&engine| engine == Engine::Interpreter);
        Rules::open(py, |messages| {
            open_again(&self.record, self.is_continued, engine, asked, messages)
        })
    }

    /// Of the file that its rules came from.
    #[getter]
    fn file_name(&self) -> Option<&str> {
        let Input::Text(_, source) = self.record.origin().0 else { return None };
        Some(source.name())
    }

    /// The name, the players, and whether it has chance and secrets.
    #[getter]
    fn facts(&self) -> (&str, usize, bool, bool) {
        let facts: &Facts = with_game!(&self.any, it => it.game().facts());
        (&facts.name, facts.players, facts.chance, facts.hidden_information)
    }

    /// The names of the actions that have one, and the number of all.
    #[getter]
    fn actions(&self) -> (&[Py<PyString>], usize) {
        (&self.names, with_game!(&self.any, it => it.action_count()))
    }

    #[getter]
    fn sections(&self) -> String {
        let section = |Section { name, features, places }: &Section| {
            let features: Vec<_> = features.iter().map(|it| (&it.name, it.low, it.high)).collect();
            json!([name, features, places])
        };
        let sections = with_game!(&self.any, it => &it.spaces().sections);
        json!(sections.iter().map(section).collect::<Vec<_>>()).to_string()
    }

    #[getter]
    fn usual_rewards(&self, py: Python) -> &'static str {
        match py.detach(|| with_game!(&self.any, it => it.usual_rewards())) {
            Rewards::Results => "results",
            Rewards::Scores => "scores",
        }
    }

    /// Raises unless each of these bots can play this game.
    fn admit(&self, py: Python, names: Vec<String>) -> PyResult<()> {
        names.iter().try_for_each(|name| self.bot(py, name).map(drop))
    }

    fn train(&self, py: Python, order: training::Order) -> PyResult<()> {
        let name = with_game!(&self.any, it => &it.game().facts().name);
        training::train(py, (&self.record, name), order)
    }

    #[getter]
    fn sharing(&self) -> &'static str {
        with_game!(&self.any, it => playtest::sharing(&**it.game()))
    }

    fn idle(&self, order: Order, test: Figures) -> String {
        with_game!(&self.any, it => playtest::idle(&**it.game(), &order, &test))
    }

    /// A name is that of one of the policies, or else of a bot.
    fn playtest(&self, py: Python, order: Order, policies: Vec<Policy>) -> PyResult<String> {
        let seat = |name: &String| match policies.iter().find(|it| it.name == *name) {
            Some(policy) => Ok(Sitter::Policy(policy)),
            None => self.bot(py, name).map(Sitter::Bot),
        };
        let seats = order.names.iter().map(seat).collect::<PyResult<Vec<_>>>()?;
        with_game!(&self.any, it => playtest::run(py, it, &seats, order))
    }
}

impl Rules {
    /// The bot of this name, ready to play this game.
    pub fn bot(&self, py: Python, name: &str) -> PyResult<Bot> {
        let bot = self.bench.ready(py, &self.record, bots::parse(name)?)?;
        with_game!(&self.any, it => bots::admit(&**it.game(), &bot)).map(|()| bot)
    }

    fn open(
        py: Python,
        open: impl FnOnce(&mut Messages) -> Option<(Opened, Input)> + Send,
    ) -> PyResult<Rules> {
        let mut rules = py.detach(|| {
            let mut messages = Messages::default();
            let (opened, input) = open(&mut messages).ok_or_else(|| load_error(&messages))?;
            PyResult::Ok(Rules {
                record: Record::new(&input, &opened),
                is_continued: matches!(input, Input::Record(_)),
                names: Vec::new(),
                engine: opened.engine,
                bench: Bench::default(),
                player_range: opened.player_range.into_inner(),
                options: json!(Map::from_iter(opened.settings)).to_string(),
                warnings: drawn(&messages, Severity::Warning),
                any: map_game!(opened.game, game => Arc::new(Spec::new(game))),
            })
        })?;
        let names = with_game!(&rules.any, it => &it.spaces().actions);
        rules.names = names.iter().map(|name| PyString::new(py, name).unbind()).collect();
        Ok(rules)
    }
}

fn open_again(
    record: &Record,
    is_continued: bool,
    engine: Option<Engine>,
    asked: Asked,
    messages: &mut Messages,
) -> Option<(Opened, Input)> {
    let (input, before) = match record.origin() {
        _ if is_continued => (Input::Record(Box::new(record.clone())), Options::default()),
        (input, before) => (input.clone(), before),
    };
    let options = options(&input, asked, Options { engine, ..before });
    Some((input.open(&options, messages)?, input))
}

/// `level` and `engine` are ours only where they can be, so a game may have options of those names.
fn options(input: &Input, (players, keywords): Asked, mut options: Options) -> Options {
    options.players = players.or(options.players);
    for (name, value) in keywords {
        let engine = Engine::ALL.into_iter().find(|engine| engine.as_str() == value);
        match (&*name, input) {
            ("level", Input::Text(Format::Keke, _)) => options.level = Some(value),
            ("engine", _) if engine.is_some() => options.engine = engine,
            _ => options.settings.push((name, value)),
        }
    }
    options
}
