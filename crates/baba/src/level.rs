//! A level behind the [`Game`] contract, as far as the rule sets agree.

use ruleplay_core::scene::{Board, Button, Colour, Fact, Handle, Panel, Scene};
use ruleplay_core::{
    Choice, Facts, Fit, Game, Guess, IllegalMove, Move, NamedMove, Notation, Outcome, Parts,
    Profile, Results, Rng, Seat, SeatSet, Site, Solve, Status, Watch,
};

use crate::direction::{self, Direction};

pub(crate) const NOBODY: &str = "Nothing is YOU any more";

/// A rule set, and what it keeps of a level besides the start.
pub trait RuleSet: Send + Sync {
    type State: Clone + Send + Sync + 'static;

    /// The names of the moves: the four directions, and then a wait if there is one.
    const MOVES: &[&str];
    const MAY_WAIT: bool = Self::MOVES.len() > Direction::ALL.len();

    fn play(state: &mut Self::State, mv: Move);

    fn ending(state: &Self::State) -> Option<Ending>;
}

/// Why a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Something that is you came to something that is win.
    ReachedWin,
    /// An entity is both you and win.
    YouIsWin,
    NothingIsYou,
}

#[derive(Clone, Debug)]
pub struct Level<R: RuleSet> {
    facts: Facts,
    pub(crate) start: R::State,
    pub(crate) rules: R,
}

impl<R: RuleSet> Level<R> {
    pub(crate) fn named(name: String, start: R::State, rules: R) -> Level<R> {
        let move_bound = R::MOVES.len() as u32;
        let facts =
            Facts { name, players: 1, chance: false, hidden_information: false, move_bound };
        Level { facts, start, rules }
    }

    /// Has every game start from a position that play has reached.
    pub fn begin_at<Knowledge>(&mut self, state: R::State, _knowledge: Knowledge) {
        self.start = state;
    }

    /// The scene of `board`, with the rules in force, each in the colour of its subject.
    pub(crate) fn scene_around(
        &self,
        board: Board,
        rules: impl Iterator<Item = (String, Colour)>,
        can_move: bool,
    ) -> Scene {
        let is_anyone = board.pieces.iter().any(|piece| piece.marked);
        let prompt = (can_move && !is_anyone).then(|| format!("{NOBODY}. Take a move back"));
        let facts =
            rules.map(|(rule, colour)| Fact { colour: Some(colour), ..Fact::new("", rule) });
        let (handle, facts) = (Handle::new("rules", "The rules in force"), facts.collect());
        let button = |(mv, name): (Move, &str)| {
            Direction::of(mv)
                .map_or_else(|| Button::new("wait (space)", name), |to| to.button(name))
        };
        Scene {
            prompt,
            boards: vec![board],
            panels: vec![Panel { handle, title: "Rules".to_owned(), facts, ..Panel::default() }],
            buttons: Self::moves().filter(|_| can_move).map(button).collect(),
            ..Scene::new(&self.facts.name, 1)
        }
    }

    fn moves() -> impl Iterator<Item = (Move, &'static str)> {
        (0..).map(Move).zip(R::MOVES.iter().copied())
    }
}

impl<R: RuleSet> Game for Level<R> {
    type State = R::State;

    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&self, _chance: &mut Rng) -> R::State {
        self.start.clone()
    }

    fn restart(&self, state: &mut R::State, _chance: &mut Rng) {
        state.clone_from(&self.start);
    }

    #[inline]
    fn status(&self, state: &R::State) -> Status {
        if R::ending(state).is_some() { Status::Over } else { Status::Playing(0) }
    }

    #[inline]
    fn legal_moves(&self, state: &R::State, moves: &mut Vec<Move>) {
        moves.clear();
        if R::ending(state).is_none() {
            moves.extend((0..R::MOVES.len() as u32).map(Move));
        }
    }

    #[inline]
    fn apply(&self, state: &mut R::State, mv: Move, _chance: &mut Rng) {
        R::play(state, mv);
    }

    #[inline]
    fn results(&self, state: &R::State) -> Option<Results> {
        let won = R::ending(state)? != Ending::NothingIsYou;
        let winners = if won { SeatSet::only(0) } else { SeatSet::default() };
        Some(Results { winners, drawers: SeatSet::default() })
    }

    fn outcome(&self, state: &R::State) -> Option<Outcome> {
        let (results, reason) = (self.results(state)?, self.site(state).reason);
        Some(Outcome { results, places: vec![1], scores: None, reason })
    }

    fn site(&self, state: &R::State) -> Site {
        let reason = match R::ending(state) {
            None => Site::DECISION,
            Some(Ending::ReachedWin) => "reached_win",
            Some(Ending::YouIsWin) => "you_is_win",
            Some(Ending::NothingIsYou) => "nothing_is_you",
        };
        Site { line: None, reason }
    }
}

impl<R: RuleSet> Notation for Level<R> {
    fn named_moves(&self, state: &R::State) -> Vec<NamedMove> {
        let legal = Self::moves().filter(|_| R::ending(state).is_none());
        legal.map(|(mv, name)| NamedMove { mv, name: name.to_owned() }).collect()
    }

    fn parse_move(&self, state: &R::State, name: &str) -> Result<Move, IllegalMove> {
        let mv = if R::MAY_WAIT {
            direction::parse_or_wait(name)?
        } else {
            Direction::parse(name)?.into()
        };
        if R::ending(state).is_some() {
            return IllegalMove::unless_among(name, &[]);
        }
        Ok(mv)
    }

    fn split_moves<'a>(&self, text: &'a str) -> Vec<&'a str> {
        direction::split(text, R::MAY_WAIT)
    }

    fn join_moves(&self, names: &[String]) -> String {
        names.concat()
    }
}

impl<R: RuleSet> Guess for Level<R>
where
    Self: Watch + Solve,
{
    fn guesser<'a>(
        &'a self,
        state: &'a Self::State,
        _: &'a Self::Knowledge,
        _: Seat,
    ) -> impl FnMut(&mut Rng, &mut Self::State) -> Fit {
        move |_, guess| {
            guess.clone_from(state);
            Fit::Exact
        }
    }

    fn seen_key(&self, state: &Self::State, key: &mut Vec<u8>) {
        self.key(state, key);
    }
}

impl<R: RuleSet> Profile for Level<R>
where
    Self: Watch,
{
    fn parts(&self) -> Parts {
        let word = |mv| Direction::of(mv).map_or(direction::WAIT, Direction::word).to_owned();
        let choices = Self::moves().map(|(mv, _)| Choice::named(word(mv)));
        Parts { choices: choices.collect(), ..Parts::default() }
    }

    fn choice_of(&self, _state: &Self::State, mv: Move) -> Option<usize> {
        Some(mv.0 as usize)
    }
}

/// The line that follows the grid in the text of a position.
pub(crate) fn rules_line(rules: &[String]) -> String {
    if rules.is_empty() { "Rules: none".to_owned() } else { format!("Rules: {}", rules.join(", ")) }
}
