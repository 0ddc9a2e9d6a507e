//! The [`Game`] contract, against which every tool is written once.

use crate::scene::Scene;
use crate::{
    Condition, Diagnostic, Evaluator, Event, Goal, Guide, Outcome, Parts, Results, Rng, Seat,
    Source, Traffic, Viewer,
};

/// The rules of one game, with its player count and options fixed.
///
/// Rules are immutable and shared between threads; all that changes is in a [`Game::State`].
/// Tools are generic over this trait, so they dispatch once per job and not per move. The methods
/// down to [`Game::playout`] are the hot path: `start` aside, they allocate nothing.
pub trait Game: Send + Sync {
    /// A position. It is flat and of fixed size, and `clone_from` is a plain copy.
    type State: Clone + Send + Sync;

    /// What each seat has seen of a watched game. It lies beside the state, so that playouts do
    /// not pay for it.
    type Knowledge: Clone + Send + Sync;

    /// All that one viewer may see of a position, and nothing else.
    type View;

    /// What tools need to know to tell whether they fit this game.
    fn facts(&self) -> &Facts;

    /// Whether several players can win one game.
    fn sharing(&self) -> Sharing {
        Sharing::Never
    }

    /// Whether [`Game::start`] gives a position from the middle of a game, such as a record's last.
    fn starts_midway(&self) -> bool {
        false
    }

    /// Sets the game up and plays on to the first decision.
    fn start(&self, chance: &mut Rng) -> Self::State;

    /// [`Game::start`], into the memory of a state of this game.
    fn restart(&self, state: &mut Self::State, chance: &mut Rng);

    fn status(&self, state: &Self::State) -> Status;

    /// Replaces `moves` with the legal moves: at least one while the game is playing, else none.
    fn legal_moves(&self, state: &Self::State, moves: &mut Vec<Move>);

    /// Plays a move, and all that follows up to the next decision.
    ///
    /// This is the unchecked path: `mv` must come from [`Game::legal_moves`] or
    /// [`Game::parse_move`] on this position. Any other move may panic or spoil the state.
    fn apply(&self, state: &mut Self::State, mv: Move, chance: &mut Rng);

    /// Who won and who drew, once the game is over or stuck. A faulty game has no results.
    fn results(&self, state: &Self::State) -> Option<Results>;

    /// Plays random moves until the game ends or `cap` were played, and returns how many were.
    ///
    /// An engine may do it faster, but must play the very moves that [`play_randomly`] does.
    /// `scratch` is room for a move list.
    fn playout(
        &self,
        state: &mut Self::State,
        chance: &mut Rng,
        choices: &mut Rng,
        cap: u32,
        scratch: &mut Vec<Move>,
    ) -> u32 {
        play_randomly(self, state, chance, choices, cap, scratch)
    }

    /// The places, scores and reason behind [`Game::results`].
    fn outcome(&self, state: &Self::State) -> Option<Outcome>;

    /// Where in the rules the game stands: its pending decision, or what stopped it.
    fn site(&self, state: &Self::State) -> Site;

    /// Explains a game that is stuck or faulty, or points at the pending decision of one that is
    /// playing. Its spans lie in [`Game::source`].
    fn explain(&self, state: &Self::State) -> Option<Diagnostic>;

    /// The text that lines and spans refer to, if the rules have one.
    fn source(&self) -> Option<&Source>;

    /// Replaces `key` with bytes that are the same for two states when they are one position:
    /// nothing that play can still tell apart differs.
    fn key(&self, state: &Self::State, key: &mut Vec<u8>);

    /// Turns `state` into the position with this key, which came from a state that was playing.
    /// An engine that cannot returns `false`, and a solver then keeps whole states.
    fn unpack(&self, _key: &[u8], _state: &mut Self::State) -> bool {
        false
    }

    /// The memory that a copy of `state` takes, for tools that work within a limit. The default is
    /// an estimate from the key.
    fn state_bytes(&self, state: &Self::State) -> usize {
        let mut key = Vec::new();
        self.key(state, &mut key);
        size_of::<Self::State>() + 2 * key.len()
    }

    /// Reads a condition that a [`Goal`] may ask for, such as `rock is win`.
    fn parse_condition(&self, text: &str) -> Result<Condition, Diagnostic> {
        let message = format!("`{text}` cannot be asked of a game whose rules never change");
        Err(Diagnostic::error(None, message))
    }

    /// Whether a condition from [`Game::parse_condition`] is true of this position.
    fn holds(&self, _state: &Self::State, _condition: Condition) -> bool {
        false
    }

    /// The rules that stand in this position, in a game whose rules change.
    fn rules_in_force(&self, _state: &Self::State) -> Option<Vec<String>> {
        None
    }

    /// Why no play can reach `goal`, if that is plain without a search.
    fn rules_out(&self, _goal: &Goal) -> Option<String> {
        None
    }

    /// The legal moves with their names as the mover sees them, in the order that people read.
    fn named_moves(&self, state: &Self::State) -> Vec<NamedMove>;

    /// The checked path from a name to a move. An engine may accept more than it lists.
    fn parse_move(&self, state: &Self::State, name: &str) -> Result<Move, IllegalMove> {
        IllegalMove::unless_among(name, &self.named_moves(state))
    }

    /// Cuts a line of moves, as people type it, into names.
    fn split_moves<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let separator = |c: char| c.is_whitespace() || c == ',';
        text.split(separator).filter(|name| !name.is_empty()).collect()
    }

    /// Writes names as a line that [`Game::split_moves`] cuts apart again.
    fn join_moves(&self, names: &[String]) -> String {
        names.join(" ")
    }

    /// The whole position as JSON, secrets included. It is for the referee, never for a seat.
    fn position(&self, state: &Self::State) -> serde_json::Value;

    /// The whole position as lines of plain text, secrets included.
    fn describe(&self, state: &Self::State) -> String;

    /// What the legal move `mv` would do, part by part, if the game's moves have parts.
    fn slow_motion(&self, _state: &Self::State, _mv: Move) -> Option<SlowMotion> {
        None
    }

    /// The game's evaluation, if it has one. Bots that need one refuse a game without.
    fn evaluator(&self) -> Option<&dyn Evaluator<Self::State>> {
        None
    }

    /// With one, a puzzle that is too large to search whole may be solved all the same.
    fn guide(&self) -> Option<&dyn Guide<Self::State>> {
        None
    }

    /// [`Game::start`], with the same draws and the same state, for a game that someone watches.
    fn start_watched(&self, chance: &mut Rng) -> (Self::State, Self::Knowledge);

    /// [`Game::apply`], with the same draws and the same state, noting what each viewer sees.
    fn apply_watched(
        &self,
        state: &mut Self::State,
        knowledge: &mut Self::Knowledge,
        mv: Move,
        chance: &mut Rng,
    );

    fn view(&self, state: &Self::State, knowledge: &Self::Knowledge, viewer: Viewer) -> Self::View;

    /// What a view looks like. It is made from the view and the rules alone, so it can hold no
    /// secret. [`Session::scene`](crate::Session::scene) completes it, with a button for each move
    /// that it does not offer.
    fn scene(&self, _view: &Self::View) -> Scene {
        Scene::new(&self.facts().name, self.facts().players)
    }

    /// The last move in slow motion: one of [`Scene::steps`] scenes, from 0.
    fn scene_during(&self, _view: &Self::View, _step: usize) -> Option<Scene> {
        None
    }

    /// What `viewer` saw of the last move, or of the setup before the first.
    fn events(&self, knowledge: &Self::Knowledge, viewer: Viewer) -> Vec<Event>;

    /// A maker of guesses: copies of `state` in which all that `seat` cannot see is drawn afresh.
    ///
    /// Two games that showed `seat` the same must give the same guess from the same generator. A
    /// guess has the [`Game::seen_moves`] of the state, one for one. The default suits only a game
    /// that hides nothing.
    fn guesser<'a>(
        &'a self,
        state: &'a Self::State,
        _knowledge: &Self::Knowledge,
        _seat: Seat,
    ) -> impl FnMut(&mut Rng, &mut Self::State) {
        assert!(!self.facts().hidden_information, "a game with secrets must make its own guesses");
        move |_, guess| guess.clone_from(state)
    }

    /// [`Game::legal_moves`], in an order that depends only on what the mover sees. A move's place
    /// in it is the move as the mover sees it.
    fn seen_moves(&self, state: &Self::State, moves: &mut Vec<Move>) {
        self.legal_moves(state, moves);
    }

    /// Replaces `key` with bytes for what the mover sees of a position that is being played.
    fn seen_key(&self, state: &Self::State, key: &mut Vec<u8>) {
        self.key(state, key);
    }

    /// The parts whose use a report counts.
    fn parts(&self) -> Parts {
        Parts::default()
    }

    /// Which of [`Parts::choices`] a legal move takes, if any.
    fn choice_of(&self, _state: &Self::State, _mv: Move) -> Option<usize> {
        None
    }

    /// What the last move made use of, or the setup before the first.
    fn traffic<'a>(&self, _knowledge: &'a Self::Knowledge) -> Option<&'a Traffic> {
        None
    }
}

/// What a game declares about itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Facts {
    pub name: String,
    pub players: usize,
    /// Whether setup or play draws from the generator.
    pub chance: bool,
    /// Whether a seat can be kept from seeing part of the position.
    pub hidden_information: bool,
    /// Every [`Move`] is below this.
    pub move_bound: u32,
}

/// What the rules say of shared wins, time-outs aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// A game has one winner at most.
    Never,
    /// Only play can tell: there may be teams, or some endings that all share.
    Maybe,
    /// The game is co-operative: it has several players, who all have the same result.
    Always,
}

/// A move. It has meaning only in a position where it is legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(pub u32);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedMove {
    pub mv: Move,
    pub name: String,
}

/// One move as a debugger shows it, secrets included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SlowMotion {
    /// Lines of plain text, which tell all that the move changes.
    pub text: String,
    /// For a trace in JSON.
    pub details: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// This seat must decide.
    Playing(Seat),
    /// The rules ended the game.
    Over,
    /// A decision had nothing to choose from. The game has results all the same.
    Stuck,
    /// The rules did something impossible. The game has no results.
    Fault,
}

/// A place in the rules and why the game is there. A playtest groups its problems by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    /// From 1, in [`Game::source`].
    pub line: Option<u32>,
    /// A documented code: [`Site::DECISION`], a reason for the end, or the cause of a fault.
    pub reason: &'static str,
}

impl Site {
    /// The game waits for a move.
    pub const DECISION: &'static str = "decision";
    /// The rules ran on and on without a decision. Each such game is slow to play.
    pub const ENDLESS_LOOP: &'static str = "endless_loop";
}

/// Why a name is no move in this position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IllegalMove {
    pub message: String,
    pub suggestion: Option<String>,
}

impl IllegalMove {
    /// Finds `name` among `legal`, or says that it is not there.
    pub fn unless_among(name: &str, legal: &[NamedMove]) -> Result<Move, IllegalMove> {
        let found = legal.iter().find(|legal| legal.name == name);
        found.map(|legal| legal.mv).ok_or_else(|| IllegalMove {
            message: format!("`{name}` is not a legal move here"),
            suggestion: crate::closest(name, legal.iter().map(|legal| legal.name.as_str()))
                .map(str::to_owned),
        })
    }
}

/// The move of a random seat: one draw from `choices`, as an index into the legal moves.
pub fn random_move<G: Game + ?Sized>(
    game: &G,
    state: &G::State,
    choices: &mut Rng,
    scratch: &mut Vec<Move>,
) -> Move {
    game.legal_moves(state, scratch);
    scratch[choices.below(scratch.len() as u32) as usize]
}

/// The definition of [`Game::playout`], a move at a time.
pub fn play_randomly<G: Game + ?Sized>(
    game: &G,
    state: &mut G::State,
    chance: &mut Rng,
    choices: &mut Rng,
    cap: u32,
    scratch: &mut Vec<Move>,
) -> u32 {
    let mut played = 0;
    while played < cap && matches!(game.status(state), Status::Playing(_)) {
        let mv = random_move(game, state, choices, scratch);
        game.apply(state, mv, chance);
        played += 1;
    }
    played
}
