//! The changes that are tried on a history. Each is as likely as the change back, but for the draws
//! that it leaves to be made afresh, so the chain needs to weigh only the outcomes that are kept.

use ruleplay_bgl_ir::state::Phase;
use ruleplay_bgl_ir::value::{Class as Element, Value};
use ruleplay_core::Rng;

use super::clues::Swap;
use super::history::History;
use super::menu::{Class, Item, Menu};
use super::recall::{Kind, Recall};
use super::viewpoint::Viewpoint;

pub(super) struct Editor<'a> {
    pub viewpoint: Viewpoint<'a>,
    pub recall: &'a Recall,
    pub history: &'a mut History,
    pub room: &'a mut Room,
    pub rng: &'a mut Rng,
}

#[derive(Default)]
pub(super) struct Room {
    cards: Vec<u32>,
    others: Vec<u32>,
    /// By card: the one that takes its place.
    successors: Vec<u32>,
}

impl Editor<'_> {
    /// Changes the history's trial, unless there turns out to be nothing to change.
    pub fn make(&mut self, menu: &Menu, item: Item) {
        match item.class {
            Class::Reshuffle => self.reshuffle(item.draw),
            Class::Scramble => self.scramble(item.draw),
            Class::Exchange => self.exchange(item.draw),
            Class::Redraw(_) => {
                let fellow = menu.fellow(item, self.rng);
                self.redraw(item.draw, fellow);
            }
        }
    }

    /// A large change gets far where little is known, and a small one is still allowed where much is.
    fn how_many(&mut self, of: usize) -> usize {
        match self.rng.below(3) {
            0 => of,
            _ => of.min(2 << self.rng.below(of.ilog2().max(1))),
        }
    }

    fn reshuffle(&mut self, shuffle: usize) {
        let (sightings, mut cards) =
            (&self.history.end.sightings.cards, std::mem::take(&mut self.room.cards));
        let order = &self.history.outcomes.words[self.recall.draws[shuffle].words.clone()];
        cards.clear();
        cards.extend(
            order.iter().filter(|&&card| sightings[card as usize].seen as usize <= shuffle),
        );
        if cards.len() > 1 {
            let count = self.how_many(cards.len());
            for at in 0..count {
                let other = at + self.rng.below((cards.len() - at) as u32) as usize;
                cards.swap(at, other);
            }
            let Room { others, successors, .. } = self.room;
            others.clear();
            others.extend(&cards[..count]);
            if count == 2 {
                others.swap(0, 1)
            } else {
                self.rng.shuffle(others)
            }
            successors.clear();
            successors.extend(0..self.viewpoint.rules.world.cards.len() as u32);
            cards
                .iter()
                .zip(&*others)
                .for_each(|(&card, &other)| successors[card as usize] = other);
            let successors = std::mem::take(successors);
            for draw in shuffle..self.recall.draws.len() {
                self.relabel(draw, |card| successors[card as usize]);
            }
            self.room.successors = successors;
        }
        self.room.cards = cards;
    }

    pub fn scramble(&mut self, shuffle: usize) {
        let order = self.history.trial.words(self.recall, shuffle);
        if self.rng.below(4) == 0 {
            return self.rng.shuffle(order);
        }
        // The top of a deck is what has been dealt.
        let [a, b] = [(); 2].map(|()| {
            let reach = order.len().min(4 << self.rng.below(order.len().ilog2()));
            order.len() - 1 - self.rng.below(reach as u32) as usize
        });
        order.swap(a, b);
    }

    fn exchange(&mut self, pick: usize) {
        let (rules, draw) = (self.viewpoint.rules, &self.recall.draws[pick]);
        let Kind::Pick { deck, shown } = draw.kind else { return };
        let picked = Value(self.history.outcomes.words[draw.words.start].into());
        let Some(picked) = rules.world.index(Element::Card, picked) else { return };
        let before = self.history.before(self.viewpoint, self.recall, draw.step, self.rng);
        let memory = &before.state.memory;
        let others = memory.count(rules.layout.cards.counts, deck).saturating_sub(1);
        if others == 0 || memory.phase() != Phase::Deciding {
            return;
        }
        let mut cards = memory.cards_in(rules, deck).filter(|&card| card != picked);
        let other = cards.nth(self.rng.below(others as u32) as usize).expect("there are so many");
        let swap = before.sightings.swap([picked, other], pick);
        drop(cards);
        let is_copy = rules.first_copies[picked] == rules.first_copies[other];
        if is_copy || self.rng.below(8) < if shown.is_some() { 1 } else { 6 } {
            self.history.trial.words(self.recall, pick)[0] =
                rules.world.element(Element::Card, other).0 as u32;
        } else {
            self.swap(&swap);
        }
    }

    fn redraw(&mut self, draw: usize, fellow: usize) {
        let (recall, trial) = (self.recall, &mut self.history.trial);
        let step = recall.steps[recall.draws[draw].step].draws.clone();
        let others = match self.rng.below(8) {
            0 | 1 => 0..0,
            // One choice of a player's may take several decisions.
            2 => {
                draw.saturating_sub(self.rng.below(2) as usize)
                    ..recall.draws.len().min(draw + 1 + self.rng.below(2) as usize)
            }
            3 => fellow..fellow + 1,
            4 => step,
            5 | 6 => step.start..recall.draws.len(),
            _ => {
                let [a, b] = [draw, fellow].map(|it| trial.outcomes.settings[it].among);
                // Dice of different odds could not be traded back with the same chance.
                if (recall.is_move(draw) && recall.is_move(fellow)) || a == b {
                    let [a, b] = [draw, fellow].map(|it| trial.words(recall, it)[0]);
                    trial.words(recall, draw)[0] = b;
                    trial.words(recall, fellow)[0] = a;
                }
                return;
            }
        };
        let is_hidden = |&other: &usize| {
            matches!(recall.draws[other].kind, Kind::Hidden | Kind::Pick { shown: None, .. })
        };
        others.filter(is_hidden).chain([draw]).for_each(|it| trial.redraw(it));
    }

    /// Two cards change places in each of these draws, from the last back to a shuffle of both.
    pub fn swap(&mut self, Swap { cards, draws }: &Swap) {
        draws.clone().rev().find(|&draw| self.relabel(draw, traded(*cards)) == 2);
    }

    /// The same, in this draw and all later ones.
    pub fn swap_from(&mut self, cards: [usize; 2], first: usize) {
        (first..self.recall.draws.len()).for_each(|draw| _ = self.relabel(draw, traded(cards)));
    }

    /// Returns how many cards of the draw's outcome it changed.
    #[inline]
    fn relabel(&mut self, draw: usize, successor: impl Fn(u32) -> u32) -> usize {
        let (world, trial) = (&self.viewpoint.rules.world, &mut self.history.trial);
        let first = match self.recall.draws[draw].kind {
            Kind::Shuffle { .. } => 0,
            _ if self.recall.is_move(draw) => world.first(Element::Card).0 as u32,
            _ => return 0,
        };
        let mut changed = 0;
        for word in &mut trial.outcomes.words[self.recall.draws[draw].words.clone()] {
            let card = word.wrapping_sub(first);
            if (card as usize) < world.cards.len() {
                *word = first + successor(card);
                changed += usize::from(*word != first + card);
            }
        }
        if changed > 0 {
            trial.note_change(draw);
        }
        changed
    }
}

fn traded(cards: [usize; 2]) -> impl Fn(u32) -> u32 {
    let [a, b] = cards.map(|card| card as u32);
    move |card| if card == a || card == b { card ^ a ^ b } else { card }
}
