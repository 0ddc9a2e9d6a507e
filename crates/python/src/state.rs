//! One game in progress.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString};
use ruleplay_catalog::{AnyGame, Holder, Replace, map_game, with_game};
use ruleplay_core::{
    Diagnostic, Dice, FullGame, Game, Inspect, Move, Notation, Seat, Solve, Status, Viewer,
    printable,
};
use ruleplay_env::{Environment, Rewards};
use ruleplay_search::seats::Searcher;
use serde_json::json;

use crate::bots::{self, Bots};
use crate::buffer::{Buffer, filled, observation_size};
use crate::errors::{Error, IllegalMove, claim, fault, illegal, refusal, unwritten};
use crate::opponents::Opponents;
use crate::rules::Rules;
use crate::seed::{PySeed, Step};
use crate::solve::{self, Question};
use crate::{job, pictures};

/// What a [`State`] holds.
pub struct Environments;

impl Holder for Environments {
    type Of<G: FullGame> = Box<Environment<G>>;
}

#[pyclass(module = "ruleplay._native")]
pub struct State {
    pub any: AnyGame<Environments>,
    pub rules: Py<Rules>,
}

/// A seat that the game has, or else whether it is the referee and not a spectator.
#[derive(FromPyObject)]
pub struct Who(Option<Seat>, bool);

impl From<Who> for Viewer {
    fn from(who: Who) -> Viewer {
        match who {
            Who(Some(seat), _) => Viewer::Seat(seat),
            Who(None, true) => Viewer::Referee,
            Who(None, false) => Viewer::Spectator,
        }
    }
}

#[pymethods]
impl State {
    #[new]
    #[pyo3(signature = (rules, seed, outcomes = Vec::new()))]
    fn new(rules: Py<Rules>, seed: PySeed, outcomes: Vec<i64>) -> PyResult<State> {
        let seed = seed.read()?;
        let any = map_game!(&rules.get().any, it => {
            Box::new(Environment::scripted(Arc::clone(it), seed, &outcomes))
        });
        Ok(State { any, rules })
    }

    fn copy(&self, py: Python) -> State {
        State { any: map_game!(&self.any, it => it.clone()), rules: self.rules.clone_ref(py) }
    }

    /// A copy for a viewer. The replay that this takes is done here, so that the next is short.
    fn watched_copy(&mut self, py: Python) -> State {
        with_game!(&mut self.any, it => _ = it.watched());
        self.copy(py)
    }

    fn reseed(&mut self, seed: u64) {
        with_game!(&mut self.any, it => it.reseed(seed));
    }

    #[getter]
    fn seed(&self) -> PySeed {
        with_game!(&self.any, it => it.seed()).into()
    }

    #[getter]
    fn to_move(&self) -> Option<Seat> {
        match with_game!(&self.any, it => it.status()) {
            Status::Playing(seat) => Some(seat),
            _ => None,
        }
    }

    #[getter]
    fn status(&self) -> &'static str {
        match with_game!(&self.any, it => it.status()) {
            Status::Playing(_) => "playing",
            Status::Over => "over",
            Status::Stuck => "stuck",
            Status::Fault => "fault",
        }
    }

    fn legal_actions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, with_game!(&self.any, it => it.legal()).iter().map(|legal| legal.0))
    }

    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let (names, legal) = (&self.rules.get().names, with_game!(&self.any, it => it.legal()));
        if legal.last().is_some_and(|last| last.0 as usize >= names.len()) {
            return PyList::new(py, with_game!(&self.any, it => it.legal_names()));
        }
        PyList::new(py, legal.iter().map(|legal| &names[legal.0 as usize]))
    }

    /// `mv` is a name or an action. `outcomes` are those of all its chance events, or of none.
    #[pyo3(signature = (mv, outcomes = Vec::new()))]
    fn apply(&mut self, mv: &Bound<PyAny>, outcomes: Vec<i64>) -> PyResult<()> {
        let mv = self.parse(mv)?;
        with_game!(&mut self.any, it => it.apply_scripted(mv, &outcomes));
        Ok(())
    }

    /// The chance event after these outcomes of a move or, with none, of the setup: its dice and their faces.
    fn next_event(
        &self,
        mv: Option<&Bound<PyAny>>,
        outcomes: Vec<i64>,
    ) -> PyResult<Option<(u32, i64, i64)>> {
        let mv = mv.map(|mv| self.parse(mv)).transpose()?;
        let event = with_game!(&self.any, it => it.next_event(mv, &outcomes));
        Ok(event.map(|Dice { count, low, high }| (count, low, high)))
    }

    #[staticmethod]
    fn odds(event: (u32, i64, i64)) -> Vec<(i64, f64)> {
        let (count, low, high) = event;
        Dice { count, low, high }.outcomes().collect()
    }

    /// All that the rest of a game depends on, while it is being played.
    fn position_key<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        let mut key = Vec::new();
        with_game!(&self.any, it => it.game().key(it.state(), &mut key));
        PyBytes::new(py, &key)
    }

    fn information_key(&mut self, seat: Seat) -> String {
        format!("{:032x}", with_game!(&mut self.any, it => it.information_key(seat)))
    }

    fn redealt(&mut self, py: Python, seat: Seat, seed: u64) -> Option<State> {
        let any = map_game!(&mut self.any, it => Box::new(it.redealt(seat, seed)?));
        Some(State { any, rules: self.rules.clone_ref(py) })
    }

    /// At a decision that several seats make at once: those that have made theirs.
    fn have_chosen(&self) -> Option<Vec<Seat>> {
        with_game!(&self.any, it => it.game().have_chosen(it.state())).map(|it| it.iter().collect())
    }

    #[getter]
    fn played(&self) -> usize {
        with_game!(&self.any, it => it.moves().len())
    }

    /// Returns the learner's seat.
    fn let_reply(&mut self, py: Python, opponents: &Opponents, most: usize) -> PyResult<Seat> {
        with_game!(&mut self.any, it => job::run(py, |halt| {
            Ok(opponents.reply(it, &mut Searcher::halted_by(halt.clone()), most))
        }))
    }

    fn split(&self, line: &str) -> Vec<String> {
        let line = ruleplay_catalog::normalise_moves(line);
        let names = with_game!(&self.any, it => it.game().split_moves(&line));
        names.into_iter().map(str::to_owned).collect()
    }

    fn history(&self) -> Vec<Step> {
        with_game!(&self.any, it => {
            let outcomes = |step| Some(it.script(step).to_vec()).filter(|it| !it.is_empty()).map(Step::Outcomes);
            let (mut history, mut reseeds) = (Vec::from_iter(outcomes(0)), it.reseeds().iter().peekable());
            for (at, name) in it.move_names().into_iter().map(Some).chain([None]).enumerate() {
                while let Some(&(_, seed)) = reseeds.next_if(|it| it.0 == at) {
                    history.push(Step::Seed(seed.into()));
                }
                history.extend(name.map(Step::Move).into_iter().chain(outcomes(at + 1)));
            }
            history
        })
    }

    fn rewards(&self, by: &str) -> Vec<f32> {
        with_game!(&self.any, it => {
            let mut rewards = vec![0.0; it.game().facts().players];
            rewards_named(by).write(it.game(), it.state(), &mut rewards);
            rewards
        })
    }

    /// As JSON: the results, places and scores, if the game has them, and its site and message.
    fn ending(&self) -> String {
        with_game!(&self.any, it => {
            let (game, state) = (it.game(), it.state());
            let (outcome, site) = (game.outcome(state), game.site(state));
            let results = outcome.as_ref().map(|outcome| {
                Vec::from_iter((0..outcome.places.len()).map(|it| outcome.results.of(it).as_str()))
            });
            json!({
                "results": results,
                "places": outcome.as_ref().map(|outcome| &outcome.places),
                "scores": outcome.as_ref().map(|outcome| &outcome.scores),
                "reason": site.reason,
                "line": site.line,
                "message": game.explain(state).map(|it| it.message),
            })
        })
        .to_string()
    }

    /// Raises `Fault` if the rules have faulted.
    fn check(&self) -> PyResult<()> {
        with_game!(&self.any, it => match it.status() {
            Status::Fault => Err(fault(it)),
            _ => Ok(()),
        })
    }

    fn position(&self) -> String {
        with_game!(&self.any, it => it.game().position(it.state())).to_string()
    }

    fn describe(&self) -> String {
        printable(&with_game!(&self.any, it => it.game().describe(it.state()))).into_owned()
    }

    fn observe<'py>(&mut self, py: Python<'py>, seat: Seat) -> PyResult<Buffer<'py>> {
        with_game!(&mut self.any, it => {
            let size = observation_size(it.spec())?;
            let observe = |numbers: &mut [f32]| {
                it.observe(seat, numbers);
                Ok(())
            };
            Ok(filled(py, size, observe)?.0)
        })
    }

    fn mask<'py>(&self, py: Python<'py>) -> PyResult<Buffer<'py>> {
        let (count, legal) = with_game!(&self.any, it => (it.spec().action_count(), it.legal()));
        let mark = |mask: &mut [u8]| {
            legal.iter().for_each(|legal| mask[legal.0 as usize] = 1);
            Ok(())
        };
        Ok(filled(py, count, mark)?.0)
    }

    fn scene(&mut self, who: Who) -> String {
        json!(with_game!(&mut self.any, it => it.watched().scene(who.into()))).to_string()
    }

    fn text(&mut self, who: Who) -> String {
        pictures::text(&with_game!(&mut self.any, it => it.watched().scene(who.into())))
    }

    fn svg(&mut self, who: Who) -> String {
        with_game!(&mut self.any, it => pictures::Still::of(it, who.into())).svg()
    }

    fn png<'py>(&mut self, py: Python<'py>, who: Who) -> PyResult<Bound<'py, PyBytes>> {
        let still = with_game!(&mut self.any, it => pictures::Still::of(it, who.into()));
        Ok(PyBytes::new(py, &py.detach(|| still.png())?))
    }

    fn pixels<'py>(&mut self, py: Python<'py>, who: Who, side: usize) -> PyResult<Buffer<'py>> {
        let still = with_game!(&mut self.any, it => pictures::Still::of(it, who.into()));
        Ok(filled(py, side * side, |rgb| Ok(py.detach(|| still.paint(side, rgb))?))?.0)
    }

    fn gif<'py>(&self, py: Python<'py>, who: Who) -> PyResult<Bound<'py, PyBytes>> {
        let moves = self.moves("drawn from its start")?;
        let gif = with_game!(&self.any, it => pictures::gif(py, it, &moves, who.into()))?;
        Ok(PyBytes::new(py, &gif))
    }

    fn save(&self, path: PathBuf, force: bool) -> PyResult<()> {
        let rules = self.rules.get();
        let mut record = rules.record.clone();
        if !rules.is_continued {
            record.seed = with_game!(&self.any, it => it.seed());
        } else if with_game!(&self.any, it => it.game().facts().chance) {
            let why = "this game starts where a record ends, with other chance, so no record fits";
            return Err(refusal(Diagnostic::error(None, why).hint("go on with `load_record`")));
        }
        record.moves.extend(self.moves("saved as a record")?);
        let has_chance = with_game!(&self.any, it => it.game().facts().chance);
        let file = claim(&path, Replace::Record { by: &[&record], has_chance }, force)?;
        file.save(&record).map_err(unwritten)
    }

    /// The action that a bot takes.
    fn think(&mut self, py: Python, bots: &Bots, name: &str) -> PyResult<u32> {
        let bot = self.rules.get().bot(py, name)?;
        with_game!(&mut self.any, it => bots.choose(py, it, &bot))
    }

    fn chances(&self, py: Python, name: &str) -> PyResult<Vec<f64>> {
        let bot = self.rules.get().bot(py, name)?;
        with_game!(&self.any, it => bots::chances(it, &bot))
    }

    fn solve(&self, py: Python, question: Question) -> PyResult<String> {
        with_game!(&self.any, it => solve::run(py, it, question))
    }
}

pub fn rewards_named(name: &str) -> Rewards {
    if name == "scores" { Rewards::Scores } else { Rewards::Results }
}

impl State {
    fn parse(&self, mv: &Bound<PyAny>) -> PyResult<Move> {
        if let Ok(name) = mv.cast::<PyString>() {
            let name = name.to_str()?;
            return with_game!(&self.any, it => it.move_named(name)).map_err(illegal);
        }
        let action = match mv.extract::<u32>() {
            Err(error) if error.is_instance_of::<PyTypeError>(mv.py()) => {
                let kind = mv.get_type().name()?;
                return Err(PyTypeError::new_err(format!("a move is a str or an int, not {kind}")));
            }
            action => action.ok(),
        };
        with_game!(&self.any, it => action.and_then(|action| it.move_of(action))).ok_or_else(|| {
            let name = action.and_then(|action| self.rules.get().names.get(action as usize));
            let name = name.map(|name| format!(" (`{name}`)")).unwrap_or_default();
            let why = if self.to_move().is_some() { "here" } else { "once the game has ended" };
            IllegalMove::new_err(format!("action {mv}{name} is not legal {why}"))
        })
    }

    /// The moves, if they and the seed make the whole game.
    fn moves(&self, purpose: &str) -> PyResult<Vec<String>> {
        if !with_game!(&self.any, it => it.follows_its_seed()) {
            let game = "a game with a new seed, a redeal or chosen outcomes";
            return Err(Error::new_err(format!("{game} cannot be {purpose}")));
        }
        Ok(with_game!(&self.any, it => it.move_names()))
    }
}
