//! One look at a position, and what it is read by.

use std::ops::Deref;

use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::liveness::Liveness;
use ruleplay_core::{Features, Key, Seat, Viewer};

use super::boards::Boards;
use super::cards::Cards;
use super::decks::{Decks, Unseen};
use super::entries::{Entries, Tables};
use super::prices::Prices;
use super::questions::Questions;
use super::values::Values;
use crate::encoding::{Codes, Observer};
use crate::sight::Witness;

/// What is worked out once from the rules.
pub(crate) struct Book {
    pub(super) codes: Codes,
    pub(super) values: Values,
    pub(super) cards: Cards,
    pub(super) decks: Decks,
    pub(super) entries: Entries,
    pub(super) prices: Prices,
    pub(super) boards: Boards,
    pub(super) questions: Questions,
}

impl Book {
    pub fn new(rules: &Rules, liveness: &Liveness, witness: &Witness) -> Book {
        let (codes, cards) = (Codes::new(rules), Cards::new(rules));
        let values = Values::new(rules, &codes, witness);
        let (decks, entries) = (Decks::new(rules), Entries::new(rules, &codes));
        Book {
            prices: Prices::new(rules, &entries),
            boards: Boards::new(rules),
            questions: Questions::new(rules, liveness, witness),
            codes,
            values,
            cards,
            decks,
            entries,
        }
    }
}

pub(super) struct Reader<'a> {
    pub book: &'a Book,
    observer: Observer<'a>,
    pub tables: Tables,
    pub unseen: Unseen,
}

impl<'a> Deref for Reader<'a> {
    type Target = Observer<'a>;

    #[inline]
    fn deref(&self) -> &Observer<'a> {
        &self.observer
    }
}

impl<'a> Reader<'a> {
    #[inline]
    pub fn new(book: &'a Book, observer: Observer<'a>) -> Reader<'a> {
        Reader { book, observer, tables: Tables::default(), unseen: Unseen::default() }
    }

    #[inline]
    pub fn sees_all(&self) -> bool {
        self.viewer == Viewer::Referee
    }

    /// How many seats after the mover's this one comes.
    #[inline]
    pub fn relative(&self, seat: Seat) -> usize {
        seat.checked_sub(self.seat).unwrap_or_else(|| seat + self.rules.world.players - self.seat)
    }

    /// 0 for nobody, 1 for the mover, and so on.
    #[inline]
    pub fn side(&self, owner: Option<Seat>) -> usize {
        owner.map_or(0, |seat| 1 + self.relative(seat))
    }

    pub fn write_state(&mut self, features: &mut Features) {
        const SEAT: Key = Key::of("seat");
        const OUT: Key = Key::of("out");
        self.tables = self.read_tables();
        features.flag(SEAT.at(self.seat));
        let out = (0..self.rules.world.players).filter(|&it| !self.memory.in_game().contains(it));
        out.for_each(|seat| features.flag(OUT.at(self.relative(seat))));
        self.write_question(features);
        self.write_values(features);
        if !self.rules.world.decks.is_empty() {
            self.write_decks(features);
            self.write_prices(features);
        }
        self.write_entries(features);
        if !self.rules.world.token_kinds.is_empty() {
            self.write_tokens(features);
        }
    }
}

/// `chips[Ruby]` as `chips` and `Ruby`.
pub(super) fn split_entry(name: &str) -> (&str, Option<&str>) {
    let entry = name.strip_suffix(']').and_then(|it| it.split_once('['));
    entry.map_or((name, None), |(family, label)| (family, Some(label)))
}
