//! A level behind the [`Game`] contract.

use ruleplay_core::scene::Scene;
use ruleplay_core::{
    Choice, Condition, Coverage, Diagnostic, Evaluate, Event, EventKind, Facts, Game, Goal, Guess,
    Guide, IllegalMove, Inspect, Move, NamedMove, Notation, Outcome, Parts, Profile, Puzzle,
    Results, Rng, Seat, SeatSet, Show, Site, Solve, Source, Status, Viewer, Watch, no_evaluation,
};

use super::level::{ACTIONS, Level};
use super::scene::{self, View};
use super::state::{Piece, State};
use super::symbol::Rule;
use crate::{Direction, direction};

const WON: &str = "reached_win";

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

    /// There is no lost game: with nothing to steer, what moves by itself may yet bring a win.
    #[inline]
    fn status(&self, state: &State) -> Status {
        if state.head.is_won { Status::Over } else { Status::Playing(0) }
    }

    #[inline]
    fn legal_moves(&self, state: &State, moves: &mut Vec<Move>) {
        moves.clear();
        if !state.head.is_won {
            moves.extend((0..ACTIONS.len() as u32).map(Move));
        }
    }

    #[inline]
    fn apply(&self, state: &mut State, mv: Move, _chance: &mut Rng) {
        state.play(ACTIONS[mv.0 as usize].0);
    }

    #[inline]
    fn results(&self, state: &State) -> Option<Results> {
        state.head.is_won.then(|| Results { winners: SeatSet::only(0), ..Results::default() })
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        Some(Outcome { results: self.results(state)?, places: vec![1], scores: None, reason: WON })
    }

    fn site(&self, state: &State) -> Site {
        Site { line: None, reason: if state.head.is_won { WON } else { Site::DECISION } }
    }
}

impl Notation for Level {
    fn named_moves(&self, state: &State) -> Vec<NamedMove> {
        let all = (0..)
            .zip(ACTIONS)
            .map(|(mv, (_, name))| NamedMove { mv: Move(mv), name: name.to_owned() });
        all.filter(|_| !state.head.is_won).collect()
    }

    fn parse_move(&self, state: &State, name: &str) -> Result<Move, IllegalMove> {
        let action = direction::parse_or_wait(name)?;
        if state.head.is_won {
            return IllegalMove::unless_among(name, &[]);
        }
        Ok(action.map_or(Move(4), Move::from))
    }

    fn split_moves<'a>(&self, text: &'a str) -> Vec<&'a str> {
        direction::split(text, true)
    }

    fn join_moves(&self, names: &[String]) -> String {
        names.concat()
    }
}

impl Inspect for Level {
    fn position(&self, state: &State) -> serde_json::Value {
        state.rows().iter().map(|row| row.concat()).collect::<Vec<_>>().join("/").into()
    }

    fn describe(&self, state: &State) -> String {
        let rows = state.rows();
        let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(1);
        let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
        let line = |row: &Vec<String>| {
            let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:^width$}"));
            cells.collect::<Vec<_>>().join(" ") + "\n"
        };
        let rules = self.rules_in_force(state);
        let rules = if rules.is_empty() { "none".to_owned() } else { rules.join(", ") };
        format!("{}Rules: {rules}\n", rows.iter().map(line).collect::<String>())
    }

    /// A level cannot get stuck or fault, and its decisions have no place in its text.
    fn explain(&self, _state: &State) -> Option<Diagnostic> {
        None
    }

    fn source(&self) -> Option<&Source> {
        None
    }
}

impl Watch for Level {
    /// What the last move did.
    type Knowledge = Vec<Event>;

    fn start_watched(&self, chance: &mut Rng) -> (State, Vec<Event>) {
        (self.start(chance), Vec::new())
    }

    fn apply_watched(
        &self,
        state: &mut State,
        events: &mut Vec<Event>,
        mv: Move,
        chance: &mut Rng,
    ) {
        let before = state.clone();
        self.apply(state, mv, chance);
        let text = ACTIONS[mv.0 as usize]
            .0
            .map_or("Waited".to_owned(), |to| format!("Went {}", to.word()));
        *events = vec![Event { kind: EventKind::Choice, text }];
        for (heading, has, lacks) in [("Broken", &before, &*state), ("New rule", &*state, &before)]
        {
            let rules = has.rules().filter(|rule| !lacks.rule_codes().contains(&rule.0));
            events.extend(rules.map(|rule| Event {
                kind: EventKind::Message,
                text: format!("{heading}: {rule}"),
            }));
        }
        let gone = before.on_board().filter(|&(id, _)| !state.pieces[id].has(Piece::ON_BOARD));
        let gone: Vec<_> = gone.map(|(_, thing)| thing.word().name()).collect();
        if !gone.is_empty() {
            events.push(Event {
                kind: EventKind::Move,
                text: format!("Destroyed: {}", gone.join(", ")),
            });
        }
    }

    fn events(&self, events: &Vec<Event>, _viewer: Viewer) -> Vec<Event> {
        events.clone()
    }
}

impl Show for Level {
    type View = View;

    fn view(&self, state: &State, _events: &Vec<Event>, viewer: Viewer) -> View {
        View { state: state.clone(), is_player: viewer != Viewer::Spectator }
    }

    fn scene(&self, view: &View) -> Scene {
        scene::scene(&self.facts.name, view)
    }
}

impl Guess for Level {
    fn guesser<'a>(
        &'a self,
        state: &'a State,
        _: &Vec<Event>,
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
        self.keyer.pack(state, key);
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
        self.keyer.unpack(key, state);
    }

    fn rules_in_force(&self, state: &State) -> Vec<String> {
        state.rules().map(|rule| rule.to_string()).collect()
    }

    fn parse_condition(&self, text: &str) -> Result<Condition, Diagnostic> {
        Rule::parse(text).map(Condition::from)
    }

    fn holds(&self, state: &State, condition: Condition) -> bool {
        state.rules().any(|rule| Condition::from(rule) == condition)
    }

    fn rules_out(&self, goal: &Goal) -> Option<String> {
        self.obstacle(goal)
    }

    fn as_guide(&self) -> Option<&dyn Guide<State = State>> {
        Some(self)
    }
}

impl Profile for Level {
    fn parts(&self) -> Parts {
        let name = |action: Option<Direction>| action.map_or("wait", Direction::word).to_owned();
        let choices = ACTIONS.map(|(action, _)| Choice { name: name(action), is_card: false });
        Parts { choices: choices.into(), ..Parts::default() }
    }

    fn choice_of(&self, _state: &State, mv: Move) -> Option<usize> {
        Some(mv.0 as usize)
    }

    fn coverage<'a>(&self, _knowledge: &'a Vec<Event>) -> Option<&'a Coverage> {
        None
    }
}
