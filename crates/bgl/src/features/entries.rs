//! What is declared with `[ ]`. One owner's entries under one label are a *thing*, such as a slot
//! with its card and its marks, and all things of a kind share what is learned of them.
//!
//! A name that labels entries leads to them wherever it occurs: a red card to `string[Red]`.

use std::collections::BTreeMap;

use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{PlaceId, Rules};
use ruleplay_core::{Features, Key, Seat, digest};

use super::reader::{Reader, split_entry};
use super::values::Column;
use crate::encoding::Codes;
use crate::sight::Shown;

const MOST_TABLES: usize = 6;
const MOST_LABELS: usize = 12;
/// How far two numbers are apart is told up to this.
const NEAR: i32 = 3;

#[derive(Clone, Copy)]
pub(super) enum Member {
    Value(Column),
    Deck(usize),
}

struct Thing {
    owner: Option<Seat>,
    label: Key,
    /// The number that chooses it, and that number's list.
    index: (i32, Option<u32>),
    members: Vec<Member>,
}

/// The entries of one name over a `NAMES` list.
pub(super) struct Family {
    pub key: Key,
    pub list: u32,
    pub is_of_players: bool,
    /// By owner, and then by label.
    members: Vec<Vec<Member>>,
}

pub(super) struct Entries {
    things: Vec<Thing>,
    pub families: Vec<Family>,
    /// By deck.
    thing_of: Vec<Option<usize>>,
}

/// What each family holds for the game or the mover, by label, with a hash of it all.
#[derive(Default)]
pub(super) struct Tables([[i32; MOST_LABELS]; MOST_TABLES], u64);

/// The number that a label stands for, with its list.
pub(super) fn index_of(rules: &Rules, label: &str) -> Option<(i32, Option<u32>)> {
    let named = rules.world.name_lists.iter().zip(0..).find_map(|(names, list)| {
        Some((names.members.iter().position(|it| it == label)? as i32 + 1, Some(list)))
    });
    named.or_else(|| Some((label.parse().ok()?, None)))
}

impl Entries {
    pub fn new(rules: &Rules, codes: &Codes) -> Entries {
        let (world, places) = (&rules.world, &rules.program.places);
        let mut all: Vec<(&str, Option<Seat>, Member)> = Vec::new();
        let mut add_place = |id: PlaceId, owner| {
            if let Some(name) =
                places[id].name.as_deref().filter(|_| places[id].is_secret() || codes.varies[id])
            {
                all.push((
                    name,
                    owner,
                    Member::Value(Column::new(id, &places[id], split_entry(name).0, false)),
                ));
            }
        };
        places.of(None).for_each(|(id, _)| add_place(id, None));
        for seat in 0..world.players {
            places.of(Some(Class::Player)).for_each(|(id, _)| add_place(id, Some(seat)));
        }
        let decks = world.decks.iter().enumerate().filter(|it| it.1.field.is_none());
        all.extend(decks.map(|(at, deck)| (&*deck.name, deck.owner, Member::Deck(at))));

        let (mut things, mut families) = (BTreeMap::new(), BTreeMap::new());
        for (name, owner, member) in all {
            let (family, Some(label)) = split_entry(name) else { continue };
            let Some(index) = index_of(rules, label) else { continue };
            let thing = || Thing { owner, label: Key::of(label), index, members: Vec::new() };
            things.entry((owner, index)).or_insert_with(thing).members.push(member);
            let Some(list) = index.1 else { continue };
            let is_of_players = owner.is_some();
            let members = vec![Vec::new(); if is_of_players { world.players } else { 1 }];
            let new = Family { key: Key::of(family), list, is_of_players, members };
            families.entry((is_of_players, family)).or_insert(new).members[owner.unwrap_or(0)]
                .push(member);
        }
        let things: Vec<_> = things.into_values().collect();
        let mut thing_of = vec![None; world.decks.len()];
        for (at, member) in
            things.iter().enumerate().flat_map(|(at, it)| it.members.iter().map(move |it| (at, it)))
        {
            if let Member::Deck(deck) = *member {
                thing_of[deck] = Some(at);
            }
        }
        let is_whole =
            |it: &Family| it.members[0].len() == world.name_lists[it.list as usize].members.len();
        let families =
            families.into_values().filter(|it| is_whole(it) && it.members[0].len() <= MOST_LABELS);
        Entries { things, families: families.take(MOST_TABLES).collect(), thing_of }
    }
}

impl Reader<'_> {
    /// By label: a number, or the size of a deck.
    #[inline]
    pub fn amounts(&self, family: &Family, seat: Seat) -> [i32; MOST_LABELS] {
        let (owner, mut amounts) = (if family.is_of_players { seat } else { 0 }, [0; MOST_LABELS]);
        for (amount, member) in amounts.iter_mut().zip(&family.members[owner]) {
            *amount = match *member {
                Member::Deck(deck) => self.deck_size(deck) as i32,
                Member::Value(ref column) => match self.read(column, owner) {
                    Shown::Number { number, .. } => number,
                    _ => 0,
                },
            };
        }
        amounts
    }

    #[inline]
    pub fn read_tables(&self) -> Tables {
        let mut tables = Tables::default();
        for (table, family) in tables.0.iter_mut().zip(&self.book.entries.families) {
            *table = self.amounts(family, self.seat);
            let amounts = table[..family.members[0].len()].iter();
            tables.1 = amounts.fold(tables.1, |content, &amount| digest(content, amount as u64));
        }
        tables
    }

    pub fn write_entries(&self, features: &mut Features) {
        for thing in &self.book.entries.things {
            let key = const { Key::of("thing") }.at(self.side(thing.owner));
            features.group(self.thing_content(key, thing), |it| self.write_thing(key, thing, it));
        }
    }

    /// A hash of all that [`Reader::write_thing`] reads, if that is quick to tell.
    fn thing_content(&self, key: Key, thing: &Thing) -> Option<u64> {
        let start =
            digest(self.tables.1, u64::from(key.and(thing.label).0) << 8 | self.seat as u64);
        thing.members.iter().try_fold(start, |content, member| match *member {
            Member::Deck(deck) => Some(digest(content, self.deck_content(key, deck))),
            Member::Value(ref column) => match self.read(column, thing.owner.unwrap_or(0)) {
                Shown::Number { number, .. } => Some(digest(content, u64::from(number as u32))),
                Shown::Null => Some(digest(content, u64::MAX)),
                _ => None,
            },
        })
    }

    fn write_thing(&self, key: Key, thing: &Thing, features: &mut Features) {
        features.flag(key);
        features.flag(key.and(thing.label));
        let (mut names, mut number) = (None, None);
        for member in &thing.members {
            match *member {
                Member::Deck(deck) => {
                    let key = key.and(self.deck_family(deck));
                    self.write_deck(key, deck, features);
                    if let Some(top) = self.seen_top(deck).filter(|_| thing.index.1.is_none()) {
                        self.write_leads_of_card(key, top, features);
                    }
                }
                Member::Value(ref column) => {
                    let value = self.read(column, thing.owner.unwrap_or(0));
                    self.write_value(key.and(column.key), value, features);
                    match value {
                        Shown::Number { number: name, names: Some(list) } => {
                            names = Some((name, list))
                        }
                        Shown::Number { number: found, .. } => number = Some(found),
                        Shown::Null => {
                            features.flag(key.and(column.key).and(const { Key::of("null") }))
                        }
                        _ => {}
                    }
                }
            }
        }
        match (names, number) {
            (Some(name), _) => self.write_leads(key, name, number, features),
            (None, Some(number)) if thing.index.1.is_none() => {
                self.write_spread(key, number, features)
            }
            _ => {}
        }
    }

    fn each_table(&self, mut visit: impl FnMut(&Family, &[i32])) {
        let tables = self.book.entries.families.iter().zip(&self.tables.0);
        tables.for_each(|(family, table)| visit(family, &table[..family.members[0].len()]));
    }

    /// The entries under a name, and how far each is from a number that goes with that name.
    pub fn write_leads(
        &self,
        key: Key,
        (name, list): (i32, u32),
        number: Option<i32>,
        features: &mut Features,
    ) {
        const APART: Key = Key::of("apart");
        self.each_table(|family, table| {
            let found = table.get((name as usize).wrapping_sub(1)).filter(|_| family.list == list);
            let (Some(&amount), key) = (found, key.and(family.key)) else { return };
            features.number(key, amount);
            if let Some(number) = number {
                features.flag(key.and(APART).is(number.saturating_sub(amount).clamp(0, NEAR)));
            }
        });
    }

    /// How far a number that goes with no name is from the entries under each.
    fn write_spread(&self, key: Key, number: i32, features: &mut Features) {
        const SPREAD: Key = Key::of("spread");
        self.each_table(|family, table| {
            let mut counts = [0; NEAR as usize + 1];
            table
                .iter()
                .for_each(|&it| counts[number.saturating_sub(it).clamp(0, NEAR) as usize] += 1);
            for (apart, count) in counts.into_iter().enumerate() {
                features.number(key.and(family.key).and(SPREAD).at(apart), count);
            }
        });
    }

    pub fn write_leads_of_card(&self, key: Key, card: usize, features: &mut Features) {
        let cards = &self.book.cards;
        let rank = cards.rank.map(|it| &cards.printed[it]).filter(|it| it.names.is_none());
        for printed in cards.printed.iter().filter(|_| !self.book.entries.families.is_empty()) {
            if let Some(name) = printed.numbers[card].zip(printed.names) {
                self.write_leads(
                    key.and(printed.key),
                    name,
                    rank.and_then(|it| it.numbers[card]),
                    features,
                );
            }
        }
    }

    /// For a number or a name on offer: the things that it is the label of, and those that hold a
    /// card with it.
    pub fn write_things_for(&self, key: Key, value: (i32, Option<u32>), features: &mut Features) {
        let entries = &self.book.entries;
        let is_meant = |it: &&Thing| it.index == value && it.owner.is_none_or(|it| it == self.seat);
        for thing in entries.things.iter().filter(is_meant) {
            let key = key.at(self.side(thing.owner));
            features.group(None, |it| self.write_thing(key, thing, it));
        }
        self.each_match(value, |attribute, cards| {
            for deck in self.seen_entry_decks().filter(|&it| cards.among(self.cards_of(it)) > 0) {
                let thing = entries.thing_of[deck].map(|it| &entries.things[it]);
                if let Some(thing) = thing.filter(|it| it.index.1.is_none() && it.owner.is_some()) {
                    let key = key.and(attribute).at(self.side(thing.owner));
                    features.group(None, |it| self.write_thing(key, thing, it));
                }
            }
        });
    }
}
