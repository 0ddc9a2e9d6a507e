//! A level behind the [`Game`] contract.

use ruleplay_core::scene::Scene;
use ruleplay_core::{
    Choice, Condition, Coverage, Diagnostic, Evaluate, Event, Facts, Game, Goal, Guess, Guide,
    IllegalMove, Inspect, Move, NamedMove, Notation, Outcome, Parts, Profile, Puzzle, Results, Rng,
    Seat, SeatSet, Show, Site, Solve, Source, Status, Viewer, Watch, no_evaluation,
};

use super::cell::Cell;
use super::level::Level;
use super::rules::Rule;
use super::sight::{Knowledge, View, why_it_ended};
use super::state::{Ending, State};
use crate::{Direction, direction};

impl Game for Level {
    type State = State;

    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&self, _chance: &mut Rng) -> State {
        self.start.clone()
    }

    fn restart(&self, state: &mut State, _chance: &mut Rng) {
        state.clone_from(&self.start);
    }

    #[inline]
    fn status(&self, state: &State) -> Status {
        if state.ending().is_some() { Status::Over } else { Status::Playing(0) }
    }

    #[inline]
    fn legal_moves(&self, state: &State, moves: &mut Vec<Move>) {
        moves.clear();
        if state.ending().is_none() {
            moves.extend(Direction::ALL.map(Move::from));
        }
    }

    #[inline]
    fn apply(&self, state: &mut State, mv: Move, _chance: &mut Rng) {
        state.play(Direction::ALL[mv.0 as usize]);
    }

    #[inline]
    fn results(&self, state: &State) -> Option<Results> {
        let won = state.ending()? != Ending::NothingIsYou;
        let winners = if won { SeatSet::only(0) } else { SeatSet::default() };
        Some(Results { winners, drawers: SeatSet::default() })
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        let (results, reason) = (self.results(state)?, self.site(state).reason);
        Some(Outcome { results, places: vec![1], scores: None, reason })
    }

    fn site(&self, state: &State) -> Site {
        let reason = match state.ending() {
            None => Site::DECISION,
            Some(Ending::ReachedWin) => "reached_win",
            Some(Ending::YouIsWin) => "you_is_win",
            Some(Ending::NothingIsYou) => "nothing_is_you",
        };
        Site { line: None, reason }
    }
}

impl Notation for Level {
    fn named_moves(&self, state: &State) -> Vec<NamedMove> {
        let named = |to: Direction| NamedMove { mv: to.into(), name: to.symbol().to_owned() };
        if state.ending().is_some() { Vec::new() } else { Direction::ALL.map(named).into() }
    }

    fn parse_move(&self, state: &State, name: &str) -> Result<Move, IllegalMove> {
        let direction = Direction::parse(name)?;
        if state.ending().is_some() {
            return IllegalMove::unless_among(name, &[]);
        }
        Ok(direction.into())
    }

    fn split_moves<'a>(&self, text: &'a str) -> Vec<&'a str> {
        direction::split(text, false)
    }

    fn join_moves(&self, names: &[String]) -> String {
        names.concat()
    }
}

impl Inspect for Level {
    fn position(&self, state: &State) -> serde_json::Value {
        state.rows().map(|row| row.map(Cell::symbol).collect::<String>()).collect()
    }

    fn describe(&self, state: &State) -> String {
        let mut lines: Vec<String> = state.rows().map(line).collect();
        let rules = self.rules_in_force(state);
        let rules = if rules.is_empty() { "none".to_owned() } else { rules.join(", ") };
        lines.push(format!("Rules: {rules}"));
        lines.extend(state.ending().map(|ending| why_it_ended(state, ending)));
        lines.join("\n") + "\n"
    }

    /// A level cannot get stuck or fault, and its decisions have no place in its text.
    fn explain(&self, _state: &State) -> Option<Diagnostic> {
        None
    }

    fn source(&self) -> Option<&Source> {
        Some(&self.source)
    }
}

impl Watch for Level {
    type Knowledge = Knowledge;

    fn start_watched(&self, chance: &mut Rng) -> (State, Knowledge) {
        (self.start(chance), Knowledge::new(&self.start))
    }

    fn apply_watched(
        &self,
        state: &mut State,
        knowledge: &mut Knowledge,
        mv: Move,
        chance: &mut Rng,
    ) {
        let before = state.clone();
        self.apply(state, mv, chance);
        knowledge.note(&before, Direction::ALL[mv.0 as usize], state);
    }

    fn events(&self, knowledge: &Knowledge, _viewer: Viewer) -> Vec<Event> {
        knowledge.events.clone()
    }
}

impl Show for Level {
    type View = View;

    fn view(&self, state: &State, knowledge: &Knowledge, viewer: Viewer) -> View {
        knowledge.view(state, viewer != Viewer::Spectator)
    }

    fn scene(&self, view: &View) -> Scene {
        super::scene::scene(&self.facts.name, view)
    }
}

impl Guess for Level {
    fn guesser<'a>(
        &'a self,
        state: &'a State,
        _: &Knowledge,
        _: Seat,
    ) -> impl FnMut(&mut Rng, &mut State) {
        move |_, guess| guess.clone_from(state)
    }

    fn seen_key(&self, state: &State, key: &mut Vec<u8>) {
        self.key(state, key);
    }

    fn as_evaluate(&self) -> Option<&(impl Evaluate<State = State> + ?Sized)> {
        no_evaluation()
    }
}

impl Solve for Level {
    #[inline]
    fn key(&self, state: &State, key: &mut Vec<u8>) {
        state.pack(key);
    }

    fn state_bytes(&self, state: &State) -> usize {
        size_of::<State>() + state.heap_bytes()
    }

    #[inline]
    fn as_puzzle(&self) -> Option<&dyn Puzzle<State = State>> {
        Some(self)
    }
}

impl Puzzle for Level {
    #[inline]
    fn unpack(&self, key: &[u8], state: &mut State) {
        state.unpack(key);
    }

    fn rules_in_force(&self, state: &State) -> Vec<String> {
        state.rules().map(|rule| rule.to_string()).collect()
    }

    fn parse_condition(&self, text: &str) -> Result<Condition, Diagnostic> {
        Rule::parse(text).map(Condition::from)
    }

    fn holds(&self, state: &State, condition: Condition) -> bool {
        state.rule_set().contains(condition)
    }

    fn rules_out(&self, goal: &Goal) -> Option<String> {
        self.obstacle(goal)
    }

    fn as_guide(&self) -> Option<&dyn Guide<State = State>> {
        None
    }
}

impl Profile for Level {
    fn parts(&self) -> Parts {
        let choice = |to: Direction| Choice { name: to.word().to_owned(), is_card: false };
        Parts { choices: Direction::ALL.map(choice).into(), ..Parts::default() }
    }

    fn choice_of(&self, _state: &State, mv: Move) -> Option<usize> {
        Some(mv.0 as usize)
    }

    fn coverage<'a>(&self, _knowledge: &'a Knowledge) -> Option<&'a Coverage> {
        None
    }
}

/// Spaces keep a grid in proportion, but a wide one would no longer fit in a terminal.
fn line(row: impl Iterator<Item = Cell>) -> String {
    const WIDEST_SPACED: usize = 40;
    let symbols: String = row.map(Cell::symbol).collect();
    if symbols.len() > WIDEST_SPACED {
        return symbols;
    }
    symbols.chars().flat_map(|symbol| [' ', symbol]).skip(1).collect()
}
