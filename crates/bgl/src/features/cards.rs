//! What is printed on cards: one card, a set of them, and how a card stands to a set.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{Rules, bits};
use ruleplay_core::{Features, Key};

use super::card_set::CardSet;
use super::reader::{Reader, split_entry};

const MOST_ATTRIBUTES: usize = 16;
/// An attribute with more values is only an amount.
const MOST_VALUES: usize = 64;
/// One with no more is counted by value in any set.
const FEW_VALUES: usize = 8;
/// A set of no more cards is told in full detail.
const HAND: usize = 16;
const MOST_FACES: usize = 64;

/// An attribute that play does not change.
pub(super) struct Printed {
    pub key: Key,
    pub names: Option<u32>,
    /// By card.
    pub numbers: Vec<Option<i32>>,
    /// In order, each with the cards that have it. Empty if there are too many.
    values: Vec<(Value, Key, CardSet)>,
    /// By card: its place among those.
    places: Vec<Option<u8>>,
    /// Whether its value tells which card it is.
    is_face: bool,
    is_entry: bool,
}

pub(super) struct Cards {
    /// By card.
    pub faces: Vec<Key>,
    kinds: Vec<Option<Key>>,
    pub printed: Vec<Printed>,
    /// The attributes that order most cards and that part them into families, if there are such.
    pub rank: Option<usize>,
    suit: Option<usize>,
    /// By the place of a rank.
    higher: Vec<CardSet>,
    all: CardSet,
    /// By the first of them.
    copies: Vec<CardSet>,
}

impl Printed {
    fn new(rules: &Rules, id: usize, name: &str) -> Printed {
        let (world, memory) = (&rules.world, &rules.start().memory);
        let by_card: Vec<_> =
            (0..world.cards.len()).map(|card| memory.load(rules, id, card)).collect();
        let present = by_card.iter().filter(|&&it| it != Value::MISSING);
        let distinct: BTreeSet<_> = present.map(|&it| (it.as_number(), it)).collect();
        let (key, names) = (Key::of(name), rules.program.places[id].ty.names);
        let value = |&(_, value): &(_, Value)| {
            let mut cards = CardSet::default();
            (0..by_card.len()).filter(|&it| by_card[it] == value).for_each(|it| cards.insert(it));
            (value, key.and(Key::of(&memory.name_of(rules, value, names))), cards)
        };
        let values: Vec<_> =
            distinct.iter().filter(|_| distinct.len() <= MOST_VALUES).map(value).collect();
        let place = |value| Some(values.iter().position(|it| it.0 == value)? as u8);
        Printed {
            key,
            names,
            numbers: by_card.iter().map(|it| it.as_number()).collect(),
            places: by_card.iter().map(|&it| place(it)).collect(),
            is_face: distinct.len() == world.faces().names.len(),
            is_entry: split_entry(name).1.is_some(),
            values,
        }
    }

    pub fn cards_with(&self, number: i32) -> Option<&CardSet> {
        let found = self.values.iter().find(|it| it.0 == Value::number(number));
        found.filter(|_| !self.is_entry).map(|it| &it.2)
    }
}

impl Cards {
    pub fn new(rules: &Rules) -> Cards {
        let (world, mut all) = (&rules.world, CardSet::default());
        let count = world.cards.len();
        (0..count).for_each(|card| all.insert(card));
        let mut copies = vec![CardSet::default(); count.min(CardSet::MOST)];
        (0..copies.len()).for_each(|card| copies[rules.first_copies[card]].insert(card));
        let constant =
            rules.program.places.of(Some(Class::Card)).filter(|(_, it)| !it.is_mutable());
        let mut named: Vec<_> =
            constant.filter_map(|(id, it)| Some((id, it.name.as_deref()?))).collect();
        named.sort_by_key(|it| split_entry(it.1).1.is_some());
        let printed = named.iter().take(MOST_ATTRIBUTES).map(|it| Printed::new(rules, it.0, it.1));
        let printed: Vec<_> = printed.collect();

        let common = printed.iter().enumerate().filter(|(_, it)| {
            let holders =
                it.places.iter().zip(&it.numbers).filter(|it| it.0.is_some() && it.1.is_some());
            !it.is_entry && 2 * holders.count() > count && it.values.len() > 1
        });
        let rank = common
            .clone()
            .max_by_key(|(_, it)| (it.values.len(), it.names.is_none()))
            .map(|it| it.0);
        let suits = common.filter(|&(at, it)| Some(at) != rank && it.values.len() <= FEW_VALUES);
        let suit = suits.max_by_key(|(_, it)| (it.names.is_some(), it.values.len())).map(|it| it.0);
        let ranks = rank.map_or(&[][..], |rank| &printed[rank].values);
        let higher = (1..=ranks.len()).map(|from| {
            let mut cards = CardSet::default();
            ranks[from..].iter().for_each(|it| cards.add(it.2.words(count)));
            cards
        });
        let kind = |card: usize| {
            let kind = &world.card_kinds[world.cards[card].kind];
            (!kind.each.is_empty() && world.card_kinds.len() > 1).then(|| Key::of(&kind.name))
        };
        Cards {
            faces: (0..count).map(|card| Key::of(&world.card_name(card))).collect(),
            kinds: (0..count).map(kind).collect(),
            higher: higher.collect(),
            printed,
            rank,
            suit,
            all,
            copies,
        }
    }

    /// `None` for a card that is alone of its kind.
    #[inline]
    pub fn copies(&self, rules: &Rules, card: usize) -> Option<&CardSet> {
        self.copies.get(rules.first_copies[card]).filter(|_| rules.has_copies[card])
    }

    /// The places of a card's rank and suit among their values.
    #[inline]
    fn rank_and_suit(&self, card: usize) -> (Option<usize>, Option<usize>) {
        let place =
            |attribute: Option<usize>| Some(usize::from(self.printed[attribute?].places[card]?));
        (place(self.rank), place(self.suit))
    }

    #[inline]
    fn family(&self, suit: Option<usize>) -> &CardSet {
        self.suit
            .zip(suit)
            .map_or(&self.all, |(attribute, at)| &self.printed[attribute].values[at].2)
    }

    /// Whether two cards are of one suit, and which has the higher rank.
    pub fn compare(&self, cards: [usize; 2]) -> (bool, Ordering) {
        let [first, second] = cards.map(|card| self.rank_and_suit(card));
        (first.1 == second.1, first.0.cmp(&second.0))
    }
}

impl Reader<'_> {
    pub fn write_card(&self, key: Key, card: usize, features: &mut Features) {
        let cards = &self.book.cards;
        features.flag(key.and(cards.faces[card]));
        cards.kinds[card].into_iter().for_each(|kind| features.flag(key.and(kind)));
        for printed in &cards.printed {
            if let Some(place) =
                printed.places[card].filter(|_| !printed.is_face && !printed.is_entry)
            {
                features.flag(key.and(printed.values[usize::from(place)].1));
            }
            if printed.names.is_none() || printed.values.len() > FEW_VALUES {
                features.amount(key.and(printed.key), printed.numbers[card].unwrap_or(0));
            }
        }
    }

    /// A set's cards by face and by attribute. The patterns of a hand count too.
    pub fn write_cards(&self, key: Key, set: &[u64], is_held: bool, features: &mut Features) {
        let (cards, mut faces) = (&self.book.cards, std::mem::take(&mut features.scratch));
        let set = &set[..set.len().min(CardSet::MOST / 64)];
        faces.clear();
        faces.extend(bits::members(set).map(|card| self.rules.first_copies[card] as u32));
        faces.sort_unstable();
        let copies = || faces.chunk_by(|a, b| a == b).map(|it| (it[0] as usize, it.len() as i32));
        if copies().count() <= MOST_FACES {
            copies().for_each(|(card, count)| features.number(key.and(cards.faces[card]), count));
        }
        let is_small = faces.len() <= HAND;
        for printed in &cards.printed {
            let is_few = printed.values.len() <= FEW_VALUES;
            if printed.names.is_none() || !is_few {
                let amounts = copies()
                    .map(|(card, count)| printed.numbers[card].unwrap_or(0).saturating_mul(count));
                features.amount(key.and(printed.key), amounts.fold(0, i32::saturating_add));
            }
            let is_telling =
                printed.names.is_some() || printed.values.len() * 2 < self.codes.faces.len();
            if is_telling && !printed.is_face && !printed.is_entry && (is_few || is_small) {
                for (_, value, holders) in &printed.values {
                    features.amount(key.and(*value), holders.among(set));
                }
            }
        }
        if is_held && faces.len() <= 2 * HAND {
            self.write_patterns(key, &faces, features);
        }
        features.scratch = faces;
    }

    /// Cards of a rank, cards of a suit, and runs.
    fn write_patterns(&self, key: Key, held: &[u32], features: &mut Features) {
        const ALIKE: Key = Key::of("alike");
        const SUITED: Key = Key::of("suited");
        const RUN: Key = Key::of("run");
        let cards = &self.book.cards;
        // The ranks that occur more than so many times, and those of each suit.
        let (mut more_than, mut by_suit) = ([0_u64; 4], [0_u64; FEW_VALUES]);
        for &card in held {
            let (Some(rank), suit) = cards.rank_and_suit(card as usize) else { continue };
            let times = more_than.iter().take(3).take_while(|&&it| it >> rank & 1 == 1).count();
            more_than[times] |= 1 << rank;
            by_suit[suit.unwrap_or(0)] |= 1 << rank;
        }
        for (times, ranks) in more_than.iter().enumerate().skip(1) {
            features.number(key.and(ALIKE).at(times), ranks.count_ones() as i32);
        }
        let suits = cards.suit.map_or(0, |suit| cards.printed[suit].values.len());
        let mut runs = [[0; 3]; 2];
        for (at, &ranks) in [more_than[0]].iter().chain(&by_suit[..suits]).enumerate() {
            let mut starts = ranks;
            for count in &mut runs[usize::from(at > 0)] {
                starts &= starts >> 1;
                *count += starts.count_ones() as i32;
            }
            if at > 0 {
                features.flag(key.and(SUITED).at(ranks.count_ones() as usize));
            }
        }
        for (at, &count) in runs.as_flattened().iter().enumerate() {
            features.amount(key.and(RUN).at(at), count);
        }
    }

    /// What a set has of a card's suit, above it, of its rank, and next to it.
    pub fn write_relation(&self, key: Key, card: usize, set: &[u64], features: &mut Features) {
        const HIGHER: Key = Key::of("higher");
        const NEAR: Key = Key::of("near");
        let cards = &self.book.cards;
        let (Some(attribute), (Some(rank), suit)) = (cards.rank, cards.rank_and_suit(card)) else {
            return;
        };
        let (ranks, family) = (&cards.printed[attribute].values, cards.family(suit));
        let (suited, higher) = (family.among(set), family.both_among(&cards.higher[rank], set));
        features.flag(key.and(HIGHER).is(higher.min(3)).is((suited - higher).min(3)));
        let has = |step| {
            let near = rank.checked_add_signed(step).and_then(|it| ranks.get(it));
            near.is_some_and(|it| family.both_among(&it.2, set) > 0)
        };
        let reach = |way: isize| if has(way) { 1 + usize::from(has(2 * way)) } else { 0 };
        features.flag(key.and(NEAR).is(ranks[rank].2.among(set).min(4)).at(reach(-1)).at(reach(1)));
    }
}
