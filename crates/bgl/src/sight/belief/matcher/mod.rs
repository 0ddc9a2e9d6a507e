//! Plays one step of a history, and holds all that it shows against what the seat saw.
//!
//! A misfit has a cost and play goes on, so that a repair can tell nearer from further.

mod choice;
mod compare;

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::interpret::{TraceEvent, Tracer};
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::state::{Memory, Phase, State};
use ruleplay_bgl_ir::{BlockId, Slot, bits};
use ruleplay_core::{Dice, Rng, Viewer};

use super::clues::{Clues, Sightings};
use super::look::{self, Look};
use super::recall::{Recall, Seen};
use super::viewpoint::Viewpoint;
use crate::moves;
use crate::sight::lines::{self, What};
use crate::sight::shown::Shown;

/// The cost of a line or a value that is wrong.
pub(super) const MISFIT: u32 = 4;
/// Of a wrong mover or wrong moves, which leave a guess of no use.
const WRONG_DECISION: u32 = 3 * MISFIT;

/// How each draw came out. The words are as a watched game notes them.
#[derive(Clone, Default)]
pub(super) struct Outcomes {
    pub words: Vec<u32>,
    /// By draw.
    pub settings: Vec<Setting>,
}

/// Where a roll or a choice was made, and among what.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Setting {
    pub block: BlockId,
    /// For a choice, one die with a face for each legal move.
    pub among: Option<Dice>,
    /// What came of it, if that is a number.
    pub number: Option<i32>,
    /// The attribute that it went straight into.
    pub slot: Option<Slot>,
}

/// How a replay treats the outcomes that it is given.
#[derive(Clone, Copy)]
pub(super) struct Policy {
    /// A repair looks for an outcome that fits in place of one that does not, and gathers clues.
    pub is_repair: bool,
    /// Whether a hidden choice is made afresh once its number of legal moves has changed.
    pub is_loose: bool,
    /// The replay is given up beyond this much misfit.
    pub limit: u32,
}

impl Policy {
    pub fn repair(limit: u32) -> Policy {
        Policy { is_repair: true, is_loose: false, limit }
    }
}

pub(super) struct Matcher<'a> {
    pub viewpoint: Viewpoint<'a>,
    pub recall: &'a Recall,
    pub policy: Policy,
    pub outcomes: &'a mut Outcomes,
    /// By draw: whether it is to be made afresh.
    pub is_redrawn: &'a [bool],
    pub sightings: &'a mut Sightings,
    pub clues: &'a mut Clues,
    pub misfit: u32,
    /// Before this step.
    pub misfit_before: u32,
    /// How much likelier the outcomes that were kept are than they were before.
    pub odds: f64,
    /// The lines and draws that were played.
    pub work: u64,
    /// The lines of the step that have yet to be told.
    pub lines: &'a [Seen],
    /// The line that the last one told was taken for.
    pub last: Option<&'a Seen>,
    pub block: BlockId,
    /// The draw that has just been made, if nothing has happened since.
    pub drawn: Option<usize>,
    /// For the clues, so that they take nothing from the draws.
    pub luck: Rng,
}

impl Matcher<'_> {
    #[inline]
    pub fn is_given_up(&self) -> bool {
        self.misfit > self.policy.limit
    }

    #[inline]
    fn charge(&mut self, cost: u32) {
        self.misfit = self.misfit.saturating_add(cost);
    }

    /// Returns whether the decision that it ends in is the one that was seen.
    pub fn play(&mut self, step: usize, state: &mut State, rng: &mut Rng) -> bool {
        let viewpoint = self.viewpoint;
        self.misfit_before = self.misfit;
        self.lines = &self.recall.lines[self.recall.steps[step].lines.clone()];
        self.work += self.lines.len() as u64;
        let from = match state.memory.phase() {
            Phase::Running => Some(state.memory.block()),
            Phase::Deciding if step > 0 => Some(self.choose(&mut state.memory, rng)),
            _ => None,
        };
        if self.is_given_up() {
            return false;
        }
        from.into_iter().for_each(|from| viewpoint.watching.run(state, from, rng, self));
        let memory = &mut state.memory;
        let look = self.recall.look(step);
        let has_same_decision = look.has_same_decision(viewpoint, memory);
        let left = self.lines.len()
            - usize::from(self.lines.last().is_some_and(|it| matches!(it.what, What::Turn(_))));
        if !has_same_decision || left > 0 {
            self.stop_short(memory, left, has_same_decision);
        }
        self.compare_look(look, memory, self.recall.steps[step].draws.end);
        if self.misfit > self.misfit_before {
            self.clues.steps.push(step);
        }
        has_same_decision
    }

    #[cold]
    fn stop_short(&mut self, memory: &Memory, lines_left: usize, has_same_decision: bool) {
        /// What an endless loop costs, as so many lines.
        const ENDLESS: u64 = 100_000;
        self.charge(if has_same_decision { 0 } else { WRONG_DECISION });
        self.skip(lines_left, memory);
        match memory.phase() {
            Phase::Deciding => self.suspect_offers(memory),
            Phase::Faulted if memory.fault().is_some_and(|it| it.cause == Cause::EndlessLoop) => {
                self.work += ENDLESS
            }
            _ => {}
        }
    }

    /// The unseen cards that are offered may be what keeps play from going as it did.
    fn suspect_offers(&mut self, memory: &Memory) {
        const MOST: u32 = 32;
        let (viewpoint, rules, mut found) = (self.viewpoint, self.viewpoint.rules, 0);
        let arms = rules.layout.offers[memory.block()].iter();
        for arm in arms.filter(|arm| moves::offers_cards(rules, arm) && self.policy.is_repair) {
            let cards = bits::members(memory.plane(arm.members));
            for card in
                cards.filter(|&card| !viewpoint.sees_deck(memory, memory.deck_of(rules, card)))
            {
                self.clues.suspects.push(card);
                found += 1;
            }
        }
        self.charge(found.min(MOST));
    }

    /// A number in plain sight is set right, so that one misfit does not count at every later step.
    #[inline]
    fn compare_look(&mut self, look: &Look, memory: &mut Memory, draws: usize) {
        let (viewpoint, rules) = (self.viewpoint, self.viewpoint.rules);
        if !look.has_same_words(viewpoint, memory) {
            self.charge(1);
            let seen = if self.is_given_up() { return } else { look.laid_over(viewpoint, memory) };
            let word = |slot: &Slot| {
                let array = rules.layout.places[slot.place].array;
                (array.offset + slot.index * array.cell.bytes()) / 8
            };
            self.work +=
                viewpoint.in_sight.plain.len() as u64 / 16 + memory.words.len() as u64 / 64;
            for slot in &viewpoint.in_sight.plain {
                if memory.words[word(slot)] == seen.words[word(slot)] {
                    continue;
                }
                let [own, seen] =
                    [&*memory, &seen].map(|it| it.load(rules, slot.place, slot.index));
                if own != seen {
                    self.wrong_value(own, seen.as_number(), (None, draws));
                    // Native code may rely on which kind of value a variable holds at each point.
                    if rules.program.places[slot.place].ty.kinds == Kinds::NUMBER {
                        memory.store(rules, slot.place, slot.index, seen);
                    }
                }
            }
        }
        let mut others = look.others.iter();
        look::each_other(viewpoint, memory, |_, own| match others.next() {
            Some(seen) if seen.is_seen_of((rules, memory), own, viewpoint.seat) => {}
            seen => self.wrong_value(own, seen.and_then(|it| it.number()), (None, draws)),
        });
        self.charge(MISFIT * others.len() as u32);
    }
}

impl Tracer for Matcher<'_> {
    fn reach(&mut self, block: BlockId, _: usize, _: &Memory) {
        self.block = block;
    }

    fn roll(&mut self, dice: Dice, chance: &mut Rng) -> i64 {
        let fresh = chance.roll(dice);
        let mut ahead = self.lines.iter().take(compare::LOOK_AHEAD);
        let Some(seen) = ahead.find(|it| matches!(it.what, What::Rolled { .. })) else {
            return fresh;
        };
        let (draw, word) = (seen.draws, self.recall.draws[seen.draws].words.start);
        let before = self.outcomes.settings[draw].among.replace(dice);
        let mut total = match seen.value {
            Shown::Number { number, .. } => number.into(),
            _ if self.is_redrawn[draw] || before != Some(dice) => fresh,
            _ => (self.outcomes.words[word] as i32).into(),
        };
        if !dice.totals().contains(&total) {
            self.charge(u32::from(!self.policy.is_repair));
            total = fresh;
        }
        if let Some(before) = before.filter(|it| *it != dice && it.totals().contains(&total))
            && seen.value != Shown::Hidden
            && !self.policy.is_repair
            && let Some((new, old)) = dice.odds(total).zip(before.odds(total))
        {
            self.odds *= new / old;
        }
        (self.outcomes.words[word], self.outcomes.settings[draw].number) =
            (total as u32, Some(total as i32));
        total
    }

    fn shuffle(&mut self, deck: usize, cards: &mut [u32], memory: &Memory, chance: &mut Rng) {
        let (rules, told) = (self.viewpoint.rules, What::Shuffled { deck, count: cards.len() });
        let is_told = |it: &&Seen| {
            it.what == told
                && self.lines.len()
                    >= cards.len() * usize::from(self.viewpoint.sees_deck(memory, deck))
        };
        let Some(seen) = self.last.filter(is_told) else {
            self.sightings.untouched[deck] = 0;
            return chance.shuffle(cards);
        };
        let words = &mut self.outcomes.words[self.recall.draws[seen.draws].words.clone()];
        self.work += cards.len() as u64 / 4;
        chance.next_u32();
        if self.viewpoint.sees_deck(memory, deck) {
            let (order, rest) = self.lines.split_at(cards.len());
            for (word, place) in words.iter_mut().zip(order) {
                let What::Which { at: depth, .. } = place.what else {
                    unreachable!("the order is told")
                };
                *word = cards[cards.len() - 1 - depth];
            }
            self.lines = rest;
            return cards.copy_from_slice(words);
        }
        if self.is_redrawn[seen.draws] {
            chance.shuffle(cards);
            words.copy_from_slice(cards);
        } else if words.iter().any(|&card| memory.deck_of(rules, card as usize) != deck) {
            replace_absent(words, cards);
        }
        cards.copy_from_slice(words);
        for &card in &*cards {
            let sighting = &mut self.sightings.cards[card as usize];
            (sighting.shuffled, sighting.dealt_to) = (seen.draws as u32 + 1, None);
        }
        self.sightings.untouched[deck] = cards.len() as u32;
    }

    fn trace(&mut self, event: TraceEvent, memory: &Memory) {
        let (rules, viewer) = (self.viewpoint.rules, Viewer::Seat(self.viewpoint.seat));
        if self.is_given_up() {
            self.last = None;
            return;
        }
        let untouched = &mut self.sightings.untouched;
        match event {
            TraceEvent::MovesCard { card, .. } => untouched[memory.deck_of(rules, card)] = 0,
            TraceEvent::Assigned(slot) => {
                self.drawn
                    .take()
                    .into_iter()
                    .for_each(|draw| self.outcomes.settings[draw].slot = Some(slot));
            }
            TraceEvent::Deals { count, from, to } => {
                for card in memory.dealt(rules, count, from, to) {
                    self.sightings.cards[card].dealt_to.get_or_insert(to as u16);
                }
                let left = memory
                    .count(rules.layout.cards.counts, from)
                    .saturating_sub(count.max(0) as usize);
                untouched[from] = untouched[from].min(left as u32);
            }
            _ => {}
        }
        lines::of_event((rules, memory), event, |line| {
            if let What::RevealedCards { deck, .. } = line.what {
                self.sightings.untouched[deck] = 0;
            }
            if line.audience.includes(viewer) {
                self.expect(line, memory);
            }
        });
    }
}

/// Gives the places of the cards that are no longer in a deck to those that are new in it. Both go
/// by their numbers, so the change back gives the old order again.
#[cold]
fn replace_absent(order: &mut [u32], deck: &[u32]) {
    let [mut old, mut new] = [order.to_vec(), deck.to_vec()];
    old.sort_unstable();
    new.sort_unstable();
    let absent: Vec<_> = old.iter().filter(|card| new.binary_search(card).is_err()).collect();
    let arrived: Vec<_> = new.iter().filter(|card| old.binary_search(card).is_err()).collect();
    for card in order {
        if let Ok(nth) = absent.binary_search(&&*card) {
            *card = *arrived[nth];
        }
    }
}
