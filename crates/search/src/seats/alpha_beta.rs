//! Alpha-beta to a fixed depth, with the game's own evaluation at the horizon.
//!
//! Depth counts turns. In most games a turn is one decision. Where it lasts as long as the mover
//! likes, lines of a fixed number of decisions would teach a bot to dawdle, since only those that
//! end the turn show the reply. So there every line ends each turn: the one under way after at
//! most [`OWN_ACTIONS`] more decisions, and each later one after at most one.
//!
//! All other seats are taken to play against the searcher, and chance is sampled once per move.

use ruleplay_core::{Evaluate, MAX_SCORE, Move, Rng, Seat, SeatResult, Status};

use super::Halt;

const OWN_ACTIONS: u8 = 2;

/// A point of evaluation outweighs all the actions of a line, which break ties for the shorter.
const POINT: i32 = OWN_ACTIONS as i32 + 1;
const WIN: i32 = 2 * POINT * MAX_SCORE;

/// The memory of a search, so that a move allocates nothing.
pub(super) struct AlphaBeta<State> {
    /// The position that is searched, then one frame for each move of a line.
    frames: Vec<Frame<State>>,
}

struct Frame<State> {
    state: State,
    moves: Vec<Move>,
    /// The move that last caused a cut-off here. It is tried first, as it may well do so again.
    killer: Option<Move>,
}

/// How much further a line may go, and what it has cost.
#[derive(Clone, Copy)]
struct Horizon {
    turns: u8,
    /// Decisions left in this turn, besides ending it.
    actions: u8,
    in_first_turn: bool,
    /// Decisions made in the first turn, besides ending it.
    delay: i32,
}

impl<State> Default for AlphaBeta<State> {
    fn default() -> AlphaBeta<State> {
        AlphaBeta { frames: Vec::new() }
    }
}

impl<State: Clone> AlphaBeta<State> {
    /// Where the position must be put for a search to this depth.
    pub fn root(&mut self, any_state: &State, depth: u8) -> &mut State {
        let frame = || Frame { state: any_state.clone(), moves: Vec::new(), killer: None };
        self.frames.resize_with(self.frames.len().max((depth + OWN_ACTIONS).into()), frame);
        &mut self.frames[0].state
    }

    /// The best move for `seat`, who must decide at the root. Of equal ones, any at random.
    pub fn best_move<G>(
        &mut self,
        game: &G,
        seat: Seat,
        (depth, halt): (u8, &Halt),
        rng: &mut Rng,
    ) -> Move
    where
        G: Evaluate<State = State> + ?Sized,
    {
        if halt.deadline().is_none() {
            return self.search(game, seat, (depth, halt), rng);
        }
        // Iterative deepening: a search that was halted has compared unlike values.
        let mut best = self.search(game, seat, (1, halt), rng);
        for depth in 2..=depth {
            let found = self.search(game, seat, (depth, halt), rng);
            if halt.is_due() {
                break;
            }
            best = found;
        }
        best
    }

    fn search<G: Evaluate<State = State> + ?Sized>(
        &mut self,
        game: &G,
        seat: Seat,
        (depth, halt): (u8, &Halt),
        rng: &mut Rng,
    ) -> Move {
        let (root, deeper) = self.frames.split_first_mut().expect("a searching bot has frames");
        game.distinct_moves(&root.state, &mut root.moves);
        let mut best = (-i32::MAX, root.moves[0]);
        if root.moves.len() == 1 {
            return best.1;
        }
        rng.shuffle(&mut root.moves);
        // The order of moves decides how much chance is drawn, so none may last from move to move.
        deeper.iter_mut().for_each(|frame| frame.killer = None);
        let actions = depth.min(OWN_ACTIONS);
        let horizon = Horizon { turns: depth, actions, in_first_turn: true, delay: 0 };
        let mut search = Search { game, seat, rng, halt };
        for &mv in &root.moves {
            let value = search.try_move(&root.state, seat, mv, deeper, horizon, (best.0, i32::MAX));
            if value > best.0 {
                best = (value, mv);
            }
        }
        best.1
    }
}

struct Search<'a, G: ?Sized> {
    game: &'a G,
    seat: Seat,
    rng: &'a mut Rng,
    halt: &'a Halt,
}

impl<G: Evaluate + ?Sized> Search<'_, G> {
    /// The value of `mv` in `state`, if that lies inside `window`, and otherwise a bound beyond it.
    #[inline]
    fn try_move(
        &mut self,
        state: &G::State,
        mover: Seat,
        mv: Move,
        frames: &mut [Frame<G::State>],
        mut horizon: Horizon,
        window: (i32, i32),
    ) -> i32 {
        let (game, next) = (self.game, &mut frames[0].state);
        next.clone_from(state);
        game.apply(next, mv, self.rng);
        let mut turn_goes_on = false;
        if game.end_of_turn(state).is_some_and(|end| end != mv) {
            horizon.actions -= 1;
            horizon.delay += i32::from(horizon.in_first_turn);
            if game.status(next) == Status::Playing(mover)
                && let Some(end) = game.end_of_turn(next)
            {
                turn_goes_on = horizon.actions > 0;
                if !turn_goes_on {
                    game.apply(next, end, self.rng);
                }
            }
        }
        if !turn_goes_on {
            horizon =
                Horizon { turns: horizon.turns - 1, actions: 1, in_first_turn: false, ..horizon };
        }
        match game.status(next) {
            Status::Playing(_) if horizon.turns == 0 || self.halt.is_due() => {
                game.score(next, self.seat) * POINT - horizon.delay
            }
            Status::Playing(mover) => self.best_reply(mover, frames, horizon, window),
            _ => self.final_value(next, horizon),
        }
    }

    fn best_reply(
        &mut self,
        mover: Seat,
        frames: &mut [Frame<G::State>],
        horizon: Horizon,
        (mut alpha, mut beta): (i32, i32),
    ) -> i32 {
        let (frame, deeper) = frames.split_first_mut().expect("there is a frame for each move");
        self.game.distinct_moves(&frame.state, &mut frame.moves);
        if let Some(killer) = frame.moves.iter().position(|&mv| Some(mv) == frame.killer) {
            frame.moves.swap(0, killer);
        }
        let maximises = mover == self.seat;
        for &mv in &frame.moves {
            let value = self.try_move(&frame.state, mover, mv, deeper, horizon, (alpha, beta));
            if maximises {
                alpha = alpha.max(value);
            } else {
                beta = beta.min(value);
            }
            if alpha >= beta {
                frame.killer = Some(mv);
                break;
            }
        }
        if maximises { alpha } else { beta }
    }

    /// A win is better the sooner it comes, and a loss the later.
    fn final_value(&self, state: &G::State, horizon: Horizon) -> i32 {
        let size = WIN + POINT * i32::from(horizon.turns);
        let value = match self.game.results(state).map(|results| results.of(self.seat)) {
            Some(SeatResult::Win) => size,
            Some(SeatResult::Loss) => -size,
            Some(SeatResult::Draw) | None => 0,
        };
        value - horizon.delay
    }
}
