//! What a seat may believe: the histories that would have shown it all that it has seen.
//!
//! A seat's [`Recall`] is made from its own log and view alone, and nothing else of the true game
//! gets further. One [`History`] that fits it is kept from move to move, and repaired when a move
//! shows it wrong. Guesses are a Markov [`Chain`] of changes to it, each tested by a replay.

mod chain;
mod changes;
mod clues;
mod history;
mod look;
mod matcher;
mod menu;
mod question;
mod recall;
mod repair;
mod viewpoint;

use std::sync::{Arc, Mutex};

use ruleplay_bgl_ir::state::{Memory, State};
use ruleplay_core::add_to_key;

use super::knowledge::Sight;
use history::History;
use look::Look;
use recall::Recall;
use repair::Repairer;

pub(super) use chain::Chain;
pub(super) use question::answer;
pub(super) use viewpoint::{Guessing, Viewpoint};

/// By seat, as far as a bot last asked. A belief depends only on what its seat has seen, so this
/// only saves work, and the copies of a game share it.
#[derive(Clone, Default)]
pub(super) struct Beliefs(Arc<Mutex<Vec<Option<Box<Belief>>>>>);

impl Beliefs {
    /// `draws` are those of the true game.
    pub fn chain<'a>(&self, viewpoint: Viewpoint<'a>, draws: &[u32]) -> Chain<'a> {
        let earlier =
            self.swap(viewpoint.seat, None).filter(|it| draws.starts_with(&it.game.1.draws));
        let mut belief = earlier.unwrap_or_else(|| Box::new(Belief::new(viewpoint, draws)));
        while viewpoint.play_on(&mut belief.game, draws).is_some() {
            belief.take_in(viewpoint, 0);
        }
        let chain = Chain::new(viewpoint, Arc::clone(&belief.recall), belief.history.fork());
        self.swap(viewpoint.seat, Some(belief));
        chain
    }

    fn swap(&self, seat: usize, belief: Option<Box<Belief>>) -> Option<Box<Belief>> {
        let mut beliefs = self.0.lock().expect("nothing panics with the lock");
        let seats = beliefs.len().max(seat + 1);
        beliefs.resize_with(seats, || None);
        std::mem::replace(&mut beliefs[seat], belief)
    }
}

struct Belief {
    /// The true game, played again to learn what each of its moves showed the seat.
    game: (State, Sight),
    recall: Arc<Recall>,
    history: History,
    repairer: Repairer,
}

impl Belief {
    fn new(viewpoint: Viewpoint, draws: &[u32]) -> Belief {
        let mut belief = Belief {
            game: viewpoint.set_up(draws),
            recall: Arc::default(),
            history: History::new(viewpoint.rules),
            repairer: Repairer::new(viewpoint.seat),
        };
        belief.take_in(viewpoint, viewpoint.opener.sight.log.len());
        belief
    }

    /// Adds the last step of the game. The first `known` lines of its log are those of every game.
    fn take_in(&mut self, viewpoint: Viewpoint, known: usize) {
        let (state, sight) = &self.game;
        let lines = recall::seen(viewpoint, &sight.log[known.min(sight.log.len())..]);
        Arc::make_mut(&mut self.recall).add(
            viewpoint,
            lines,
            Look::of(viewpoint, &state.memory, sight),
        );
        self.repairer.extend(viewpoint, &self.recall, &mut self.history);
    }
}

/// All that a step adds to a [`Recall`].
pub(super) fn add_seen(
    viewpoint: Viewpoint,
    (memory, sight): (&Memory, &Sight),
    key: &mut Vec<u8>,
) {
    let lines: Vec<_> = recall::seen(viewpoint, &sight.log).collect();
    add_to_key(key, (lines, Look::of(viewpoint, memory, sight)));
}

/// Each step of the game with these draws.
pub(super) fn retrace(viewpoint: Viewpoint, draws: &[u32], mut visit: impl FnMut(&(State, Sight))) {
    let mut game = viewpoint.set_up(draws);
    visit(&game);
    while viewpoint.play_on(&mut game, draws).is_some() {
        visit(&game);
    }
}
