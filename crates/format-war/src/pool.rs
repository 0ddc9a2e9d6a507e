//! The face-down pool of the `draw` variation.

use ruleplay_core::Rng;

use crate::code::{Op, open_scopes};
use crate::rule::{Home, POOL_SIZE, Rule};

/// A ring of cards: taking the top one and putting it at the bottom only moves `top`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pool {
    slots: [u8; POOL_SIZE],
    rules: [Option<Rule>; POOL_SIZE],
    /// The code of the cards that were made at random, which no library can hold in advance.
    pub cards: [Card; POOL_SIZE],
    length: u8,
    top: u8,
    /// Both players have seen this many cards, counted from the start of the ring.
    seen: u8,
}

impl Pool {
    pub const EMPTY: Pool =
        Pool { slots: [0; _], rules: [None; _], cards: [Card(0); _], length: 0, top: 0, seen: 0 };

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn len(&self) -> usize {
        self.length.into()
    }

    #[inline]
    pub fn clear(&mut self) {
        (self.length, self.top, self.seen) = (0, 0, 0);
    }

    /// Adds a card at the bottom of a pool from which none was taken yet.
    pub fn push(&mut self, slot: u8, rule: Rule) {
        let bottom = usize::from(self.length);
        (self.slots[bottom], self.rules[bottom]) = (slot, Some(rule));
        self.length += 1;
    }

    pub fn deal(&mut self, index: bool, rng: &mut Rng) {
        (self.length, self.top, self.seen) = (POOL_SIZE as u8, 0, 0);
        self.redraw_unseen(index, rng);
    }

    /// Makes a new random card of each that nobody has seen.
    pub fn redraw_unseen(&mut self, index: bool, rng: &mut Rng) {
        for at in usize::from(self.seen)..usize::from(self.length) {
            let mut room = [Op::Add; Card::LONGEST];
            let ops = random_ops(&mut room, index, rng);
            self.cards[at] = Card::new(ops);
            self.rules[at] = Some(Rule::new(Home::Card(at), ops));
            self.slots[at] = rng.below(256) as u8;
        }
    }

    /// Blanks each card that nobody has seen, and keeps the pool's size.
    pub fn hide_unseen(&mut self) {
        let unseen = usize::from(self.seen)..;
        self.slots[unseen.clone()].fill(0);
        self.rules[unseen.clone()].fill(None);
        self.cards[unseen].fill(Card(0));
    }

    /// Shows the top card, and puts it at the bottom.
    #[inline]
    pub fn take(&mut self) -> Option<(u8, Rule)> {
        let card = self.top_first().next()?;
        self.seen = self.seen.max(self.top + 1);
        self.top = (self.top + 1) % self.length;
        Some(card)
    }

    #[inline]
    pub fn top_first(&self) -> impl Iterator<Item = (u8, Rule)> {
        let (top, length) = (usize::from(self.top), usize::from(self.length));
        (top..length).chain(0..top).filter_map(|at| Some((self.slots[at], self.rules[at]?)))
    }
}

/// Legal code of 1 to `room.len()` instructions: first the length, then each instruction from
/// among those that are legal in its place.
pub(crate) fn random_ops<'a>(room: &'a mut [Op], index: bool, rng: &mut Rng) -> &'a [Op] {
    let length = 1 + rng.below(room.len() as u32) as usize;
    let (available, mut open) = (Op::available(index), 0);
    for op in &mut room[..length] {
        *op = loop {
            let drawn = available[rng.below(available.len() as u32) as usize];
            if drawn != Op::Close || open > 0 {
                break drawn;
            }
        };
        open = open + u32::from(*op == Op::Open) - u32::from(*op == Op::Close);
    }
    &room[..length]
}

/// The code of a random card: four bits for each instruction, the first lowest, and 0 for none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Card(u32);

impl Card {
    pub const LONGEST: usize = 6;
    pub const LONGEST_CLOSED: usize = 2 * Card::LONGEST;
    /// Every card's identity is below this.
    pub const IDENTITIES: u32 = 1 << (4 * Card::LONGEST);

    fn new(ops: &[Op]) -> Card {
        Card(ops.iter().rfold(0, |packed, &op| packed << 4 | (op as u32 + 1)))
    }

    pub fn written(self) -> impl Iterator<Item = Op> {
        let digits = (0..Card::LONGEST).map(move |at| (self.0 >> (4 * at) & 15) as usize);
        digits.map_while(|digit| Some(Op::ALL[digit.checked_sub(1)?]))
    }

    #[inline]
    pub fn closed(self, room: &mut [Op; Card::LONGEST_CLOSED]) -> &[Op] {
        room.fill(Op::Close);
        let length = room.iter_mut().zip(self.written()).map(|(place, op)| *place = op).count();
        &room[..length + open_scopes(&room[..length])]
    }

    /// A number for closed code, if a card could bear it.
    pub fn identity_of(closed: &[Op]) -> Option<u32> {
        let needed = closed.iter().rposition(|&op| op != Op::Close).map_or(0, |last| last + 1);
        (needed <= Card::LONGEST).then(|| Card::new(&closed[..needed]).0)
    }
}
