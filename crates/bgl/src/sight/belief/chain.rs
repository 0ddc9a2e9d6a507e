//! Guesses, as a Markov chain over the histories that fit (Metropolis and Hastings). In the long
//! run each is as likely as it would be if the other seats chose at random.

use std::sync::Arc;

use ruleplay_bgl_ir::state::State;
use ruleplay_core::{Fit, Rng};

use super::changes::{Editor, Room};
use super::history::History;
use super::matcher::Policy;
use super::menu::{Menu, fraction};
use super::recall::Recall;
use super::viewpoint::Viewpoint;
use crate::sight::knowledge::Sight;

/// The steps that are replayed for each guess, and before the first.
const STEPS_PER_GUESS: i64 = 16;
const STEPS_BEFORE_GUESSING: i64 = 400;
/// A redeal stands alone, so it gets this many changes to forget where the chain began.
const CHANGES_PER_REDEAL: usize = 400;

pub(in crate::sight) struct Chain<'a> {
    viewpoint: Viewpoint<'a>,
    recall: Arc<Recall>,
    history: History,
    menu: Menu,
    room: Room,
    /// A change is paid for by its worst cost, or quick failures would weigh the guesses.
    steps_left: i64,
}

impl<'a> Chain<'a> {
    pub(super) fn new(
        viewpoint: Viewpoint<'a>,
        recall: Arc<Recall>,
        history: History,
    ) -> Chain<'a> {
        let menu = Menu::new(&recall, &history);
        Chain {
            viewpoint,
            recall,
            history,
            menu,
            room: Room::default(),
            steps_left: STEPS_BEFORE_GUESSING,
        }
    }

    pub fn guess(&mut self, rng: &mut Rng, guess: &mut State) -> Fit {
        self.steps_left += STEPS_PER_GUESS;
        while self.steps_left > 0 {
            self.steps_left -= self.change(rng).map_or(self.steps_left, i64::from);
        }
        let (Viewpoint { rules, order, .. }, end) = (self.viewpoint, &self.history.end);
        if !end.has_same_decision {
            return Fit::None;
        }
        guess.clone_from(&end.state);
        // What has only lain in a deck that is only dealt from can have shown in nothing.
        for (deck, &untouched) in end.sightings.untouched.iter().enumerate() {
            if untouched > 1 && !order.is_read[deck] && !order.is_offered[deck] {
                let mix = |_: &_, cards: &mut [u32]| rng.shuffle(&mut cards[..untouched as usize]);
                guess.memory.reorder(rules, deck, &mut guess.scratch.ids, mix);
            }
        }
        if end.misfit == 0 { Fit::Exact } else { Fit::Nearest }
    }

    /// A history that fits, played as a watched game.
    pub fn redeal(mut self, rng: &mut Rng) -> Option<(State, Sight)> {
        (0..CHANGES_PER_REDEAL).map_while(|_| self.change(rng)).for_each(drop);
        let draws =
            Some(&self.history.outcomes.words[..]).filter(|_| self.history.end.misfit == 0)?;
        let mut game = self.viewpoint.set_up(draws);
        while self.viewpoint.play_on(&mut game, draws).is_some() {}
        Some(game)
    }

    /// Tries one, and returns its cost. `None` if the seat has seen everything.
    fn change(&mut self, rng: &mut Rng) -> Option<u32> {
        let (viewpoint, recall, history) = (self.viewpoint, &*self.recall, &mut self.history);
        let item = self.menu.pick(rng)?;
        Editor { viewpoint, recall, history, room: &mut self.room, rng }.make(&self.menu, item);
        let limit = history.end.misfit;
        let policy = Policy { is_repair: limit > 0, is_loose: rng.below(2) == 0, limit };
        match history.replay(viewpoint, recall, policy, rng) {
            Some(odds)
                if history.trial.end.rank() <= history.end.rank()
                    && (limit > 0 || fraction(rng) < odds) =>
            {
                history.keep(recall);
            }
            _ => history.undo(recall),
        }
        Some(item.cost)
    }
}
