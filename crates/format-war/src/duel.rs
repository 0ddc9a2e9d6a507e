//! A duel, behind the [`Game`] contract.

use ruleplay_core::{
    Choice, Diagnostic, Evaluate, Event, Facts, Fit, Game, Guess, IllegalMove, Inspect, Move,
    NamedMove, Notation, Outcome, Parts, Profile, Results, Rng, Scoring, Seat, SeatSet, Site,
    SlowMotion, Solve, Status, Viewer, Watch,
};

use crate::board::{MAX_BYTES, Physics};
use crate::code::Op;
use crate::deck_file::brief;
use crate::library::Library;
use crate::pool::Card;
use crate::rule::{Home, Rule};
use crate::setup::Hand;
use crate::state::{Reason, State};
use crate::view::in_the_open;
use crate::{Code, Deck, Edition, Knowledge, Settings};

/// Every other move is the index of a byte.
pub(crate) const END: Move = Move(MAX_BYTES as u32);

/// A game of Format War: an edition, its settings, and two decks or a position.
#[derive(Debug)]
pub struct Duel {
    pub(crate) edition: Edition,
    pub(crate) settings: Settings,
    pub(crate) physics: Physics,
    pub(crate) library: Library,
    pub(crate) engine: Engine,
    /// The names of the decks, by seat.
    pub(crate) names: [Option<String>; 2],
    origin: Origin,
    facts: Facts,
}

#[derive(Debug)]
pub(crate) enum Origin {
    Decks([Hand; 2]),
    Position(Box<State>),
}

/// What runs the rules. Both play the same game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    #[default]
    Fast,
    /// One instruction at a time.
    Plain,
}

impl Duel {
    /// `None` for a duel that starts from a position.
    pub(crate) fn hands(&self) -> Option<&[Hand; 2]> {
        if let Origin::Decks(hands) = &self.origin { Some(hands) } else { None }
    }

    /// The game between two decks, by seat, which were read or bred with `settings`.
    pub fn between(decks: [&Deck; 2], settings: &Settings) -> Result<Duel, Diagnostic> {
        let edition = decks[0].edition;
        if decks[1].edition != edition {
            let message = format!("a {edition} deck cannot duel a {} deck", decks[1].edition);
            return Err(Diagnostic::error(None, message).hint("both must be of one edition"));
        }
        let physics = Physics::new(edition, settings);
        let mut library = Library::default();
        let hands = decks.map(|deck| Hand::new(deck, settings, physics, &mut library));
        let mut duel = Duel::new(edition, settings.clone(), library, Origin::Decks(hands))?;
        duel.names = decks.map(|deck| deck.name.clone());
        if let [Some(first), Some(second)] = &duel.names {
            duel.facts.name = format!("Format War ({first} against {second})");
        }
        Ok(duel)
    }

    pub(crate) fn new(
        edition: Edition,
        settings: Settings,
        library: Library,
        origin: Origin,
    ) -> Result<Duel, Diagnostic> {
        settings.fit(edition)?;
        let (chance, hidden_information) = match &origin {
            Origin::Decks(_) => (true, settings.draw),
            Origin::Position(state) => (false, !state.pool.is_empty()),
        };
        let name = "Format War".to_owned();
        let facts = Facts { name, players: 2, chance, hidden_information, move_bound: END.0 + 1 };
        let (physics, engine) = (Physics::new(edition, &settings), Engine::default());
        Ok(Duel { edition, settings, physics, library, engine, names: [None, None], origin, facts })
    }

    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Duel {
        Duel { engine, ..self }
    }

    /// Has every game start from a position that play has reached.
    pub fn begin_at(&mut self, state: State, _knowledge: Knowledge) {
        self.origin = Origin::Position(Box::new(state));
    }

    pub fn edition(&self) -> Edition {
        self.edition
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// A rule's code as it was written.
    pub(crate) fn written(&self, state: &State, rule: Rule) -> Code {
        match rule.home() {
            Home::Library(index) => self.library.programs[index].written.clone(),
            Home::Card(index) => Code::mended(state.pool.cards[index].written()),
        }
    }

    fn identity(&self, state: &State, rule: Rule) -> u32 {
        match rule.home() {
            Home::Library(index) => self.library.programs[index].identity,
            Home::Card(index) => {
                let room = &mut [Op::Close; _];
                Card::identity_of(state.pool.cards[index].closed(room)).expect("it is a card")
            }
        }
    }

    /// Why `name`, which is not among the legal moves, is not.
    fn refusal(&self, state: &State, name: &str) -> String {
        let bytes = state.play.board.buffer(state.play.mover());
        let index = name.parse::<usize>().ok().filter(|index| index.to_string() == name);
        match (index, index.and_then(|index| bytes.get(index))) {
            _ if state.play.ending.is_some() => "the game is over".to_owned(),
            (_, Some(value)) => format!("the mover has no rule for that byte's value, {value}"),
            (Some(_), None) => format!("the mover's bytes are 0 to {}", bytes.len() - 1),
            _ if self.edition == Edition::Beginner => {
                "a move is the index of a byte, or `end`".to_owned()
            }
            _ if name == "end" => "a Standard turn is exactly one pick".to_owned(),
            _ => "a move is the index of a byte".to_owned(),
        }
    }
}

impl Game for Duel {
    type State = State;

    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn starts_midway(&self) -> bool {
        matches!(self.origin, Origin::Position(_))
    }

    fn start(&self, chance: &mut Rng) -> State {
        let mut state = State::empty(self.physics);
        self.restart(&mut state, chance);
        state
    }

    fn restart(&self, state: &mut State, chance: &mut Rng) {
        match &self.origin {
            Origin::Decks(hands) => self.set_up(hands, state, chance),
            Origin::Position(start) => {
                state.clone_from(start);
                if self.edition == Edition::Standard {
                    state.play.ending = state.play.ending.or_else(|| self.mover_is_out(state));
                }
            }
        }
    }

    #[inline]
    fn status(&self, state: &State) -> Status {
        match state.play.ending {
            None => Status::Playing(state.play.mover()),
            Some(_) => Status::Over,
        }
    }

    #[inline]
    fn legal_moves(&self, state: &State, moves: &mut Vec<Move>) {
        moves.clear();
        let Status::Playing(me) = self.status(state) else { return };
        for (index, &byte) in (0..).zip(state.play.board.buffer(me)) {
            if state.rule(self.physics, me, byte).is_some() {
                moves.push(Move(index));
            }
        }
        if self.edition == Edition::Beginner {
            moves.push(END);
        }
    }

    #[inline]
    fn apply(&self, state: &mut State, mv: Move, _chance: &mut Rng) {
        match mv {
            END => self.end_beginner_turn(state),
            Move(index) => self.pick(state, index as usize),
        }
    }

    #[inline]
    fn results(&self, state: &State) -> Option<Results> {
        Some(match state.play.ending?.winner {
            Some(winner) => Results { winners: SeatSet::only(winner.into()), ..Results::default() },
            None => Results { drawers: SeatSet::all(2), ..Results::default() },
        })
    }

    fn scores(&self, state: &State, scores: &mut [i64]) -> Option<Scoring> {
        matches!(state.play.ending?.reason, Reason::TwoPasses | Reason::TurnLimit).then(|| {
            scores[..2].copy_from_slice(&[0, 1].map(|seat| state.play.board.sum(seat).into()));
            Scoring { seats: SeatSet::all(2), is_highest_best: true }
        })
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        let (ending, mut scores) = (state.play.ending?, [0; 2]);
        let place = |seat: u8| if ending.winner == Some(1 - seat) { 2 } else { 1 };
        Some(Outcome {
            results: self.results(state)?,
            places: vec![place(0), place(1)],
            scores: self.scores(state, &mut scores).map(|_| scores.map(Some).to_vec()),
            reason: ending.reason.code(),
        })
    }

    fn site(&self, state: &State) -> Site {
        let reason = state.play.ending.map_or(Site::DECISION, |ending| ending.reason.code());
        Site { line: None, reason }
    }
}

impl Notation for Duel {
    fn named_moves(&self, state: &State) -> Vec<NamedMove> {
        let mut moves = Vec::new();
        self.legal_moves(state, &mut moves);
        let name = |mv: Move| if mv == END { "end".to_owned() } else { mv.0.to_string() };
        moves.into_iter().map(|mv| NamedMove { mv, name: name(mv) }).collect()
    }

    fn parse_move(&self, state: &State, name: &str) -> Result<Move, IllegalMove> {
        IllegalMove::unless_among(name, &self.named_moves(state)).map_err(|illegal| {
            let why = self.refusal(state, name);
            let message = format!("`{}` is not a legal move here: {why}", brief(name));
            IllegalMove { message, ..illegal }
        })
    }
}

impl Inspect for Duel {
    fn position(&self, state: &State) -> serde_json::Value {
        self.to_json(state)
    }

    fn describe(&self, state: &State) -> String {
        self.to_text(state)
    }

    fn slow_motion(&self, state: &State, mv: Move) -> Option<SlowMotion> {
        Some(self.trace(state, mv))
    }
}

impl Watch for Duel {
    type Knowledge = Knowledge;

    fn start_watched(&self, chance: &mut Rng) -> (State, Knowledge) {
        (self.start(chance), Knowledge::default())
    }

    fn apply_watched(
        &self,
        state: &mut State,
        knowledge: &mut Knowledge,
        mv: Move,
        chance: &mut Rng,
    ) {
        *knowledge = self.witness(state, mv);
        self.apply(state, mv, chance);
    }

    fn events(&self, knowledge: &Knowledge, _viewer: Viewer) -> Vec<Event> {
        knowledge.events.clone()
    }
}

impl Guess for Duel {
    /// Both seats see the same: everything but the cards that have not been drawn yet.
    fn guesser<'a>(
        &'a self,
        state: &'a State,
        _knowledge: &'a Knowledge,
        _seat: Seat,
    ) -> impl FnMut(&mut Rng, &mut State) -> Fit {
        move |rng, guess| {
            guess.clone_from(state);
            guess.pool.redraw_unseen(self.settings.index, rng);
            Fit::Exact
        }
    }

    fn seen_key(&self, state: &State, key: &mut Vec<u8>) {
        self.key(&in_the_open(state), key);
    }

    #[inline]
    fn as_evaluate(&self) -> Option<&(impl Evaluate<State = State> + ?Sized)> {
        Some(self)
    }
}

impl Solve for Duel {
    fn key(&self, state: &State, key: &mut Vec<u8>) {
        let play = &state.play;
        key.clear();
        key.extend(play.board.cells);
        key.extend(play.board.lengths.into_iter().chain(play.board.carets));
        key.extend(play.steps.into_iter().flat_map(u32::to_le_bytes));
        let ending = play
            .ending
            .map_or([0; 2], |ending| [1 + ending.reason as u8, ending.winner.unwrap_or(2)]);
        key.extend([play.second_to_move.into(), play.picked.into(), play.passes]);
        key.extend(ending);
        // Only Beginner's rules look at the turn.
        if self.edition == Edition::Beginner {
            key.extend(play.turn.to_le_bytes());
        }
        // Without cards to draw, the tables of a position never change.
        if self.facts.chance || !state.pool.is_empty() {
            let pool = state.pool.top_first().map(|(slot, rule)| (2, slot, rule));
            let table = |seat| state.table(seat).map(move |(slot, rule)| (seat, slot as u8, rule));
            for (holder, slot, rule) in table(0).chain(table(1)).chain(pool) {
                key.extend([holder as u8, slot]);
                key.extend(self.identity(state, rule).to_le_bytes());
            }
        }
    }

    fn state_bytes(&self, _state: &State) -> usize {
        size_of::<State>()
    }
}

impl Profile for Duel {
    /// A choice is the value whose rule a pick runs, and the last is the end of a turn.
    fn parts(&self) -> Parts {
        let rules =
            (0..self.physics.slots()).map(|slot| format!("rule {}", self.physics.value(slot)));
        let end = (self.edition == Edition::Beginner).then(|| "end".to_owned());
        let choices = rules.chain(end).map(Choice::named);
        Parts { choices: choices.collect(), ..Parts::default() }
    }

    fn choice_of(&self, state: &State, mv: Move) -> Option<usize> {
        let byte = state.play.board.buffer(state.play.mover()).get(mv.0 as usize);
        Some(byte.map_or(self.physics.slots(), |&byte| self.physics.slot(byte)))
    }
}
