//! Best-first search for any win. It steps from push to push: all the walking in between is done at
//! once, and only what a push leads to is judged and queued.

use std::collections::VecDeque;

use ruleplay_core::{Move, Solve, Status};

use super::frontier::{Frontier, Lead};
use super::store::Store;
use super::{GuidedSearch, Stop};
use crate::puzzle::problem::no_chance;

/// Where many things walk at once, a walk has no end of positions. Beyond this they are queued.
const LONGEST_WALK: usize = 300;

impl<G: Solve> GuidedSearch<'_, G> {
    /// A win in at most `most_moves`. `None` if there is none, or none was found in `most_states`.
    /// Under a limit on moves it may miss one, since it keeps the first way to each position.
    pub(super) fn explore(
        &mut self,
        most_moves: usize,
        most_states: u64,
    ) -> Result<Option<Vec<Move>>, Stop> {
        let (game, guide) = (self.game, self.guide);
        let (mut store, mut frontier) = (Store::default(), Frontier::new(self.limits.memory));
        let mut state = self.start.clone();
        let (mut next, mut key, mut moves, mut features) =
            (state.clone(), Vec::new(), Vec::new(), Vec::new());
        game.key(&state, &mut key);
        let mut walk =
            VecDeque::from([Lead { node: store.enter(&key, 0, Move(0)).0, moves: 0, pushes: 0 }]);
        let mut walked = 0;
        while (store.len() as u64) < most_states {
            let Some(from) = walk.pop_front().or_else(|| {
                walked = 0;
                frontier.next()
            }) else {
                break;
            };
            guide.unpack(store.key(from.node), &mut state);
            game.legal_moves(&state, &mut moves);
            for &mv in &moves {
                next.clone_from(&state);
                game.apply(&mut next, mv, &mut no_chance());
                if game.status(&next) != Status::Playing(0) {
                    if self.goal.is_reached(game, &next) {
                        return Ok(Some(store.line_to(from.node, mv)));
                    }
                    continue;
                } else if from.moves as usize + 2 > most_moves {
                    continue;
                }
                game.key(&next, &mut key);
                let (node, true) = store.enter(&key, from.node, mv) else { continue };
                self.count(|| store.bytes() + frontier.bytes())?;
                let lead = Lead { node, moves: from.moves + 1, ..from };
                if guide.is_a_walk(&next) && walked < LONGEST_WALK {
                    walked += 1;
                    walk.push_back(lead);
                } else if let Some(bearing) = guide.bearing(&next, &mut features) {
                    frontier.add(Lead { pushes: from.pushes + 1, ..lead }, bearing, &features);
                }
            }
        }
        Ok(None)
    }
}
