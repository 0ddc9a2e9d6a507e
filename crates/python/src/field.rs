//! The decks of a tournament: its rounds are played in parts, and ranked once they are joined.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use ruleplay_catalog::{DeckText, Entrant, Messages, Options, read_decks, war};
use ruleplay_core::{Diagnostic, Severity};
use ruleplay_format_war::{Engine, Settings};
use ruleplay_lab::contest::{Contest, MAX_CONTEST_GAMES, Meetings, Standing, tournament};
use ruleplay_search::seats::Lineup;
use ruleplay_search::threads::thread_count;
use serde_json::json;

use crate::bots::parse_all;
use crate::errors::{drawn, load_error, refusal};
use crate::job::{self, Until};

#[pyclass(frozen, module = "ruleplay._native")]
pub struct Field {
    decks: ruleplay_catalog::Field,
    #[pyo3(get)]
    warnings: Vec<String>,
}

#[pymethods]
impl Field {
    #[staticmethod]
    fn load(paths: Vec<PathBuf>, settings: Vec<(String, String)>) -> PyResult<Field> {
        Field::read(settings, |settings, messages| read_decks(&paths, settings, messages))
    }

    #[staticmethod]
    fn from_texts(texts: Vec<String>, settings: Vec<(String, String)>) -> PyResult<Field> {
        Field::read(settings, |settings, messages| {
            texts.iter().map(|text| DeckText::new("deck", text).read(settings, messages)).collect()
        })
    }

    #[getter]
    fn texts(&self) -> Vec<&str> {
        self.decks.entrants.iter().map(|entrant| &*entrant.text).collect()
    }

    /// The most rounds that these decks may play.
    #[getter]
    fn most_rounds(&self) -> u64 {
        MAX_CONTEST_GAMES / 2 / self.decks.pairs()
    }

    /// The results of some rounds, which join to those of the next.
    fn play<'py>(
        &self,
        py: Python<'py>,
        seats: [String; 2],
        seed: u64,
        rounds: (u64, usize),
        threads: Option<usize>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let (decks, threads) = (&self.decks, thread_count(threads));
        let lineup = Lineup::new(&decks.duel([0, 0]), &parse_all(&seats)?).map_err(refusal)?;
        let meetings = job::run(py, |halt| {
            let (lineup, (first_round, rounds)) = (lineup.halted_by(halt.clone()), rounds);
            let contest = Contest { first_round, rounds, seed, lineup, threads };
            Ok(tournament(decks.entrants.len(), |it| decks.duel(it), &contest, &mut Until(halt)))
        })?;
        Ok(PyBytes::new(py, &meetings.to_bytes()))
    }

    /// As JSON: the standings from the best down, each with its score against every other.
    fn rank(&self, py: Python, results: &[u8]) -> String {
        py.detach(|| {
            let names = self.decks.names();
            let meetings = Meetings::from_bytes(names.len(), results);
            let ranking = meetings.ranking(&Vec::from_iter(0..names.len()));
            let row = |standing: &Standing| {
                let entrant = standing.entrant;
                let against = ranking.iter().filter_map(|rival| {
                    Some((&names[rival.entrant], meetings.score(entrant, rival.entrant)?))
                });
                let mut row = standing.to_json();
                row["name"] = json!(names[entrant]);
                row["against"] = json!(against.collect::<Vec<_>>());
                row
            };
            json!(ranking.iter().map(row).collect::<Vec<_>>()).to_string()
        })
    }
}

impl Field {
    fn read(
        settings: Vec<(String, String)>,
        read: impl FnOnce(&Settings, &mut Messages) -> Option<Vec<Entrant>>,
    ) -> PyResult<Field> {
        let mut messages = Messages::default();
        let open = |messages: &mut Messages| {
            let options = Options { settings, ..Options::default() };
            let settings = messages.accept(war::contest_settings(options))?;
            let (entrants, most) = (read(&settings, messages)?, ruleplay_catalog::Field::MAX_DECKS);
            if !(2..=most).contains(&entrants.len()) {
                let message =
                    format!("a tournament takes 2 to {most} decks, not {}", entrants.len());
                return messages.accept(Err(Diagnostic::error(None, message)));
            }
            ruleplay_catalog::Field::new(entrants, settings, Engine::default(), messages)
        };
        let decks = open(&mut messages).ok_or_else(|| load_error(&messages))?;
        Ok(Field { decks, warnings: drawn(&messages, Severity::Warning) })
    }
}
