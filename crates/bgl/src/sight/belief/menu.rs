//! Which change to try next.
//!
//! A change costs a replay from its draw on, and old draws mostly no longer matter. So each class
//! of change has a share of the time, and within a class recent draws have more of it. A class is
//! a place in the rules, so that the roles of the setup are not lost among a hundred votes.

use std::collections::BTreeMap;

use ruleplay_bgl_ir::BlockId;
use ruleplay_core::Rng;

use super::history::History;
use super::recall::{Kind, Recall};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    /// Cards of a shuffle that have not been seen since change places for good.
    Reshuffle,
    /// A shuffle comes out otherwise, and nothing after it is changed to suit.
    Scramble,
    /// Another card is picked, or the one that was picked had come another way.
    Exchange,
    /// A roll or a choice that was made in this block.
    Redraw(BlockId),
}

#[derive(Clone, Copy)]
pub(super) struct Item {
    pub class: Class,
    pub draw: usize,
    /// In steps, whatever comes of it.
    pub cost: u32,
}

pub(super) struct Menu {
    /// By class, each with the sum of the weights up to it.
    items: Vec<(Item, f64)>,
}

/// The cost of a replay, besides its steps.
const OVERHEAD: usize = 3;
/// The weight of a draw that has most likely left no trace.
const FADED: f64 = 0.05;

impl Menu {
    pub fn new(recall: &Recall, history: &History) -> Menu {
        let (cards, mut classes) = (&history.end.sightings.cards, BTreeMap::<_, Vec<_>>::new());
        let unseen = cards.iter().filter(|it| it.is_unseen_since_shuffle());
        let oldest_shuffle = unseen.map(|it| it.shuffled as usize - 1).min();
        for (at, draw) in recall.draws.iter().enumerate() {
            let steps = recall.steps.len() - draw.step + OVERHEAD;
            let relevance =
                if oldest_shuffle.is_some_and(|oldest| at < oldest) { FADED } else { 1.0 };
            let mut add = |class, cost: usize, relevance| {
                classes
                    .entry(class)
                    .or_default()
                    .push((Item { class, draw: at, cost: cost as u32 }, relevance));
            };
            match draw.kind {
                Kind::Open | Kind::Shuffle { is_seen: true } => {}
                Kind::Hidden | Kind::Alike => {
                    add(Class::Redraw(history.outcomes.settings[at].block), steps, 1.0)
                }
                Kind::Pick { .. } => {
                    let since =
                        oldest_shuffle.map_or(draw.step, |it| recall.draws[it].step.min(draw.step));
                    add(Class::Exchange, steps + draw.step - since, relevance);
                }
                Kind::Shuffle { is_seen: false } => {
                    let (order, cost) =
                        (&history.outcomes.words[draw.words.clone()], steps + draw.words.len() / 8);
                    if order
                        .iter()
                        .filter(|&&card| cards[card as usize].seen as usize <= at)
                        .nth(1)
                        .is_some()
                    {
                        add(Class::Reshuffle, cost, relevance);
                    }
                    if order.len() > 1 {
                        add(Class::Scramble, cost, 1.0);
                    }
                }
            }
        }
        let redraws = classes.keys().filter(|it| matches!(it, Class::Redraw(_))).count();
        let (mut items, mut sum) = (Vec::new(), 0.0);
        for (class, members) in classes {
            let share = match class {
                Class::Reshuffle => 4.0,
                Class::Scramble => 0.25,
                Class::Exchange => 1.0,
                Class::Redraw(_) => 4.0 / redraws as f64,
            };
            let time = |(item, relevance): &(Item, f64)| relevance / f64::from(item.cost);
            let all_time: f64 = members.iter().map(time).sum();
            for member in &members {
                sum += share * time(member) / all_time / f64::from(member.0.cost);
                items.push((member.0, sum));
            }
        }
        Menu { items }
    }

    pub fn pick(&self, rng: &mut Rng) -> Option<Item> {
        self.pick_among(0..self.items.len(), rng)
    }

    /// Another draw of the same class, or the same one.
    pub fn fellow(&self, item: Item, rng: &mut Rng) -> usize {
        let start = self.items.partition_point(|it| it.0.class < item.class);
        let end = self.items.partition_point(|it| it.0.class <= item.class);
        self.pick_among(start..end, rng).map_or(item.draw, |it| it.draw)
    }

    fn pick_among(&self, range: std::ops::Range<usize>, rng: &mut Rng) -> Option<Item> {
        let low = range.start.checked_sub(1).map_or(0.0, |before| self.items[before].1);
        let items = &self.items[range];
        let at = low + (items.last()?.1 - low) * fraction(rng);
        Some(items[items.partition_point(|it| it.1 <= at).min(items.len() - 1)].0)
    }
}

/// From 0 up to, but not including, 1.
pub(super) fn fraction(rng: &mut Rng) -> f64 {
    f64::from(rng.next_u32()) / (1_u64 << 32) as f64
}
