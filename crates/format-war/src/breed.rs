//! Random decks, mutation and crossing, for an evolver. Every deck made here is legal.

use std::collections::HashSet;

use ruleplay_core::{Diagnostic, Rng, Species};

use crate::board::RANGE_WIDTH;
use crate::code::Op;
use crate::deck::{BEGINNER_BYTES, BEGINNER_RULES, MAX_STATES, WILD_BYTES};
use crate::pool::random_ops;
use crate::{Code, Deck, Duel, Edition, Engine, Opening, Settings};

/// The most instructions in a new piece of code.
const LONGEST_PIECE: usize = 6;
/// Code stops growing here, so that people can still read what was bred.
const LONGEST_RULE: usize = 24;
const RANGES: u8 = 8;

/// Makes decks that are legal in one edition with one choice of settings.
#[derive(Clone, Debug)]
pub struct Breeder {
    edition: Edition,
    settings: Settings,
    engine: Engine,
}

impl Species for Breeder {
    type Genome = Deck;
    type Game = Duel;

    fn random(&self, rng: &mut Rng) -> Deck {
        let count = match self.edition {
            // Small decks and large ones play quite differently, so each size class gets its share.
            Edition::Standard => (self.most_states() >> rng.below(MAX_STATES.ilog2() + 1)).max(1),
            Edition::Beginner => BEGINNER_RULES,
        };
        let mut values = self.values();
        rng.shuffle(&mut values);
        let longest = 1 + index_below(LONGEST_PIECE, rng);
        let mut deck = Deck {
            name: None,
            author: None,
            edition: self.edition,
            rules: values[..count].iter().map(|&value| (value, self.piece(longest, rng))).collect(),
            buffer: [0; _],
            wild: None,
        };
        if self.edition == Edition::Beginner {
            // One byte leaves the lowest range, or the deck would lose before it moved.
            deck.buffer[index_below(BEGINNER_BYTES, rng)] = RANGE_WIDTH;
            for _ in 0..BEGINNER_BYTES {
                self.shift_bytes(&mut deck, rng);
            }
        }
        self.tidied(deck)
    }

    /// A copy with one change or, half the time, more.
    fn mutate(&self, parent: &Deck, rng: &mut Rng) -> Deck {
        let mut deck = parent.clone();
        loop {
            let at = index_below(deck.rules.len(), rng);
            match (rng.below(8), self.edition) {
                (0..=3, _) => deck.rules[at].1 = self.edited(&deck.rules[at].1, rng),
                (4, _) => self.move_rule(&mut deck, at, rng),
                (5, Edition::Standard) => self.add_state(&mut deck, rng),
                (6, Edition::Standard) => self.thin_out(&mut deck, at, rng),
                (_, Edition::Standard) if deck.rules.len() > 1 => drop(deck.rules.remove(at)),
                (_, Edition::Standard) => self.add_state(&mut deck, rng),
                (5, Edition::Beginner) => {
                    deck.rules[at].1 = deck.rules[index_below(BEGINNER_RULES, rng)].1.clone();
                }
                (_, Edition::Beginner) => self.shift_bytes(&mut deck, rng),
            }
            if rng.below(2) == 0 {
                return self.tidied(deck);
            }
        }
    }

    /// The first parent, with the code of the second on about half the values that both use.
    fn cross(&self, first: &Deck, second: &Deck, rng: &mut Rng) -> Deck {
        let mut deck = first.clone();
        for (value, code) in &second.rules {
            let same_value = deck.rules.iter_mut().find(|rule| rule.0 == *value);
            if let Some(rule) = same_value.filter(|_| rng.below(2) == 0) {
                rule.1 = code.clone();
            }
        }
        self.tidied(deck)
    }

    /// Each deck that has one rule less, or one instruction, the larger cuts first.
    fn simplifications(&self, deck: &Deck) -> Vec<Deck> {
        let (mut whole_rules, mut instructions) = (Vec::new(), Vec::new());
        for (at, (_, code)) in deck.rules.iter().enumerate() {
            let with = |code| {
                let mut simpler = deck.clone();
                simpler.rules[at].1 = code;
                simpler
            };
            if self.edition == Edition::Standard && deck.rules.len() > 1 {
                let mut simpler = deck.clone();
                simpler.rules.remove(at);
                whole_rules.push(simpler);
            } else if !code.ops().is_empty() {
                whole_rules.push(with(Code::default()));
            }
            for left_out in 0..code.ops().len().min(LONGEST_RULE) {
                let (before, after) = (&code.ops()[..left_out], &code.ops()[left_out + 1..]);
                instructions.push(with(Code::mended(before.iter().chain(after).copied())));
            }
        }
        instructions.dedup();
        whole_rules.into_iter().chain(instructions).map(|deck| self.tidied(deck)).collect()
    }

    /// Both decks must be of the breeder's edition.
    fn duel(&self, seats: [&Deck; 2]) -> Duel {
        let duel = Duel::between(seats, &self.settings).expect("the settings fit the edition");
        duel.with_engine(self.engine)
    }
}

impl Breeder {
    pub fn new(
        edition: Edition,
        settings: &Settings,
        engine: Engine,
    ) -> Result<Breeder, Diagnostic> {
        settings.fit(edition)?;
        Ok(Breeder { edition, settings: settings.clone(), engine })
    }

    /// The values, or the ranges, that a rule can be on.
    fn values(&self) -> Vec<u8> {
        match self.edition {
            Edition::Standard => (0..self.settings.standard_values()).map(|v| v as u8).collect(),
            Edition::Beginner => (0..RANGES).map(|range| range * RANGE_WIDTH).collect(),
        }
    }

    fn most_states(&self) -> usize {
        MAX_STATES.min(self.settings.states_used())
    }

    /// Random code of up to `longest` instructions, and sometimes of none.
    fn piece(&self, longest: usize, rng: &mut Rng) -> Code {
        if rng.below(Op::ALL.len() as u32) == 0 {
            return Code::default();
        }
        let room = &mut [Op::Add; LONGEST_PIECE][..longest];
        Code::mended(random_ops(room, self.settings.index, rng).iter().copied())
    }

    fn edited(&self, code: &Code, rng: &mut Rng) -> Code {
        let mut ops = code.ops().to_vec();
        let available = Op::available(self.settings.index);
        let op = available[index_below(available.len(), rng)];
        let start = index_below(ops.len() + 1, rng);
        let next = ops.len().min(start + 1);
        let end = start + index_below(ops.len() - start + 1, rng);
        let (replaced, with) = match rng.below(8) {
            0 => (start..start, vec![op]),
            1 => (start..next, vec![op]),
            2 => (start..next, Vec::new()),
            3 => (start..end, Vec::new()),
            4 => (start..start, ops[start..end].to_vec()),
            5 => (start..start, vec![Op::Open, op, Op::Close]),
            6 => (start..end, [&[Op::Open], &ops[start..end], &[Op::Close]].concat()),
            _ => return self.piece(LONGEST_PIECE, rng),
        };
        ops.splice(replaced, with);
        Code::mended(ops.into_iter().take(LONGEST_RULE.max(code.ops().len())))
    }

    /// Puts a rule on another value, changing places with the rule that is there.
    fn move_rule(&self, deck: &mut Deck, at: usize, rng: &mut Rng) {
        let values = self.values();
        let (old, new) = (deck.rules[at].0, values[index_below(values.len(), rng)]);
        if let Some(other) = deck.rules.iter_mut().find(|rule| rule.0 == new) {
            other.0 = old;
        }
        deck.rules[at].0 = new;
    }

    fn add_state(&self, deck: &mut Deck, rng: &mut Rng) {
        let mut free = self.values();
        free.retain(|&value| deck.rules.iter().all(|rule| rule.0 != value));
        if deck.rules.len() < self.most_states() {
            let code = self.piece(1 + index_below(LONGEST_PIECE, rng), rng);
            deck.rules.push((free[index_below(free.len(), rng)], code));
        }
    }

    /// One state of many seldom comes up, so changing it hardly shows in a score. This changes all
    /// that are longer than the one at `at`: they are dropped, or cut to its length.
    fn thin_out(&self, deck: &mut Deck, at: usize, rng: &mut Rng) {
        let longest = deck.rules[at].1.ops().len();
        if rng.below(2) == 0 {
            return deck.rules.retain(|(_, code)| code.ops().len() <= longest);
        }
        for (_, code) in deck.rules.iter_mut().filter(|(_, code)| code.ops().len() > longest) {
            *code = self.piece(longest.clamp(1, LONGEST_PIECE), rng);
        }
    }

    /// Moves part of one byte to another, or adds to it from what the cap has left.
    fn shift_bytes(&self, deck: &mut Deck, rng: &mut Rng) {
        let before = (deck.buffer, deck.wild);
        let [from, to] = [(); 2].map(|()| index_below(BEGINNER_BYTES, rng));
        let spare = self.settings.start_cap.saturating_sub(deck.capped_sum(self.settings.opening));
        match rng.below(4) {
            0 => deck.buffer.swap(from, to),
            1 if self.settings.opening == Opening::Wild => {
                let mut indices: [u8; BEGINNER_BYTES] = std::array::from_fn(|index| index as u8);
                rng.shuffle(&mut indices);
                indices[..WILD_BYTES].sort_unstable();
                deck.wild = indices.first_chunk().copied();
            }
            _ if spare > 0 => {
                deck.buffer[to] = deck.buffer[to].saturating_add(spare.min(u8::MAX.into()) as u8);
            }
            _ => {
                let amount = rng.below(u32::from(deck.buffer[from]) + 1) as u8;
                deck.buffer[from] -= amount;
                deck.buffer[to] = deck.buffer[to].saturating_add(amount);
            }
        }
        let is_sunk = |buffer: [u8; BEGINNER_BYTES]| buffer.iter().all(|&byte| byte < RANGE_WIDTH);
        if deck.capped_sum(self.settings.opening) > self.settings.start_cap
            || is_sunk(deck.buffer) && !is_sunk(before.0)
        {
            (deck.buffer, deck.wild) = before;
        }
    }

    /// Nameless, by rising value and, in Standard, without states that repeat another's code.
    fn tidied(&self, mut deck: Deck) -> Deck {
        if self.edition == Edition::Standard {
            let mut codes = HashSet::new();
            deck.rules.truncate(self.most_states());
            deck.rules.retain(|(_, code)| codes.insert(code.closed()));
        }
        deck.rules.sort_by_key(|rule| rule.0);
        Deck { name: None, author: None, ..deck }
    }
}

fn index_below(length: usize, rng: &mut Rng) -> usize {
    rng.below(length as u32) as usize
}
