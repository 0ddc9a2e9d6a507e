//! Where the cards are, as far as the reader sees or remembers.

use ruleplay_bgl_ir::world::Visibility;
use ruleplay_bgl_ir::{Rules, bits};
use ruleplay_core::{Features, Key, digest};

use super::card_set::{CardSet, content};
use super::reader::{Reader, split_entry};

const SIZE: Key = Key::of("size");
const TOP: Key = Key::of("top");
const UNSEEN: Key = Key::of("unseen");
const KNOWN: Key = Key::of("known");
/// What each player owns is told for so many, from the mover on.
const MOST_OWNERS: usize = 6;
/// A card is held against so many decks.
const MOST_COMPARED: usize = 6;
/// A shared deck of no more cards may be a trick.
const TRICK: usize = 6;

pub(super) struct Decks {
    /// By deck: its name without its owner and its entry, and the entry.
    families: Vec<Key>,
    labels: Vec<Key>,
    /// Those that are no entry and lie on no field.
    plain: Vec<usize>,
    entries: Vec<usize>,
    has_fields: bool,
    /// Those that somebody may not see.
    covered: Vec<usize>,
    /// The plain ones that belong to nobody, and do not start as copies of one card.
    pub shared: Vec<usize>,
    /// The plain ones of players. Those that are public count only if all are.
    hands: Vec<usize>,
    /// By seat: its first few.
    by_owner: Vec<Vec<usize>>,
    /// Whether it may matter what a player has in all their decks together.
    has_owners: bool,
}

/// The cards that lie out of the reader's sight.
#[derive(Default)]
pub(super) struct Unseen {
    /// Those that could be anywhere, and those whose deck the reader knows.
    lost: CardSet,
    known: CardSet,
}

impl Decks {
    pub fn new(rules: &Rules) -> Decks {
        let (decks, copies) = (&rules.world.decks, &rules.first_copies);
        let names = || decks.iter().map(|deck| split_entry(&deck.name));
        let rest: Vec<_> = (0..decks.len()).filter(|&it| decks[it].field.is_none()).collect();
        let (entries, plain): (Vec<usize>, Vec<usize>) =
            rest.iter().partition(|&&it| split_entry(&decks[it].name).1.is_some());
        let is_supply = |deck: usize| {
            let cards = &copies[decks[deck].cards.clone()];
            cards.len() > 1 && cards.iter().all(|&it| it == cards[0])
        };
        let (mut hands, mut shared): (Vec<_>, Vec<_>) =
            plain.iter().partition(|&&it| decks[it].owner.is_some());
        shared.retain(|&it| !is_supply(it) && decks[it].visibility != Visibility::Private);
        shared.truncate(MOST_COMPARED);
        let has_owners = hands.len() > rules.world.players && rules.has_copies.contains(&true);
        if hands.iter().any(|&it| decks[it].visibility != Visibility::Public) {
            hands.retain(|&it| decks[it].visibility != Visibility::Public);
        }
        let owned = |seat| {
            rest.iter()
                .copied()
                .filter(|&it| decks[it].owner == Some(seat))
                .take(2 * MOST_COMPARED)
                .collect()
        };
        Decks {
            families: names().map(|it| Key::of(it.0)).collect(),
            labels: names().map(|it| Key::of(it.1.unwrap_or(""))).collect(),
            by_owner: (0..rules.world.players).map(owned).collect(),
            plain,
            entries,
            has_fields: rest.len() < decks.len(),
            covered: (0..decks.len())
                .filter(|&it| decks[it].visibility != Visibility::Public)
                .collect(),
            shared,
            hands,
            has_owners,
        }
    }
}

impl<'a> Reader<'a> {
    /// The same for all entries of a family.
    #[inline]
    pub fn deck_family(&self, deck: usize) -> Key {
        self.book.decks.families[deck].at(self.side(self.rules.world.decks[deck].owner))
    }

    #[inline]
    pub fn deck_name(&self, deck: usize) -> Key {
        let key = self.deck_family(deck).and(self.book.decks.labels[deck]);
        self.rules.world.decks[deck].field.map_or(key, |field| key.and(self.field_name(field)))
    }

    #[inline]
    pub fn deck_size(&self, deck: usize) -> usize {
        self.memory.count(self.rules.layout.cards.counts, deck)
    }

    #[inline]
    pub fn cards_of(&self, deck: usize) -> &'a [u64] {
        self.memory.plane(self.rules.layout.cards.by_deck.nth(deck))
    }

    #[inline]
    pub fn seen_top(&self, deck: usize) -> Option<usize> {
        self.memory.cards_in(self.rules, deck).next().filter(|_| self.sees_deck(deck))
    }

    /// A hash of all that [`Reader::write_deck`] reads.
    #[inline]
    pub fn deck_content(&self, key: Key, deck: usize) -> u64 {
        let start = digest(key.0.into(), (self.deck_size(deck) as u64) << 32);
        self.seen_top(deck).map_or(start, |top| content(start ^ top as u64, self.cards_of(deck)))
    }

    pub fn write_deck(&self, key: Key, deck: usize, features: &mut Features) {
        let (size, is_held) = (self.deck_size(deck), self.rules.world.decks[deck].owner.is_some());
        features.number(key.and(SIZE), size as i32);
        let Some(top) = self.seen_top(deck) else { return };
        let face = |card: usize| self.rules.first_copies[card];
        if bits::members(self.cards_of(deck)).all(|card| face(card) == face(top))
            && (size == 1 || !is_held)
        {
            return self.write_card(key, top, features);
        }
        if self.rules.world.decks[deck].visibility == Visibility::Public {
            features.flag(key.and(TOP).and(self.book.cards.faces[top]));
        }
        self.write_cards(key, self.cards_of(deck), is_held, features);
    }

    pub fn write_decks(&mut self, features: &mut Features) {
        let decks = &self.book.decks;
        for &deck in decks.plain.iter().filter(|&&it| self.deck_size(it) > 0) {
            let key = self.deck_name(deck);
            features.part(self.deck_content(key, deck), |it| self.write_deck(key, deck, it));
        }
        // A map may have many more fields than there are cards.
        for card in (0..self.rules.world.cards.len()).filter(|_| decks.has_fields) {
            let deck = self.memory.deck_of(self.rules, card);
            if self.rules.world.decks[deck].field.is_some()
                && self.memory.cards_in(self.rules, deck).next() == Some(card)
            {
                features.number(self.deck_name(deck), self.deck_size(deck) as i32);
                if self.sees_deck(deck) {
                    features.flag(self.deck_family(deck).and(self.book.cards.faces[card]));
                }
            }
        }
        let mut owned = [CardSet::default(); MOST_OWNERS];
        if !self.sees_all() {
            self.recall_cards(&mut owned, features);
        }
        if decks.has_owners {
            self.write_owned(owned, features);
        }
        if self.book.cards.rank.is_some() {
            decks.shared.iter().for_each(|&deck| self.write_order(deck, features));
        }
        for column in &self.book.values.of_cards {
            for card in 0..self.rules.world.cards.len() {
                let deck = self.memory.deck_of(self.rules, card);
                if self.sees_deck(deck) {
                    self.write_value(
                        column.key.and(self.deck_family(deck)),
                        self.read(column, card),
                        features,
                    );
                }
            }
        }
    }

    /// Sorts the unseen cards into the known, those that are sure to be one player's, and the lost.
    fn recall_cards(&mut self, owned: &mut [CardSet; MOST_OWNERS], features: &mut Features) {
        const SEVERAL: u32 = u32::MAX;
        let (world, mut owners) = (&self.rules.world, std::mem::take(&mut features.scratch));
        let (observer, count) = (**self, world.cards.len());
        let pool = |card| observer.knowledge.map_or(Some(0), |it| it.pool(observer.seat, card));
        let unseen =
            || self.book.decks.covered.iter().copied().filter(|&it| !observer.sees_deck(it));
        owners.clear();
        owners.resize(count, 0);
        for deck in unseen() {
            let owner =
                world.decks[deck].owner.map_or(SEVERAL, |seat| 1 + self.relative(seat) as u32);
            for pool in bits::members(self.cards_of(deck)).filter_map(pool) {
                owners[pool] = if [0, owner].contains(&owners[pool]) { owner } else { SEVERAL };
            }
        }
        let mut found = Unseen::default();
        for deck in unseen() {
            let side = self.side(world.decks[deck].owner);
            for card in bits::members(self.cards_of(deck)) {
                let is_owned = match pool(card) {
                    Some(pool) => owners[pool] != SEVERAL,
                    None => {
                        features
                            .flag(self.deck_name(deck).and(KNOWN).and(self.book.cards.faces[card]));
                        found.known.insert(card);
                        true
                    }
                };
                match side.checked_sub(1).and_then(|it| owned.get_mut(it)) {
                    _ if !is_owned => found.lost.insert(card),
                    Some(owned) => owned.insert(card),
                    None => {}
                }
            }
        }
        features.scratch = owners;
        let lost = found.lost.words(count);
        features
            .part(content(UNSEEN.0.into(), lost), |it| self.write_cards(UNSEEN, lost, false, it));
        self.unseen = found;
    }

    /// All that each player has, given what they have out of sight.
    fn write_owned(&self, mut owned: [CardSet; MOST_OWNERS], features: &mut Features) {
        const OWNED: Key = Key::of("owned");
        let world = &self.rules.world;
        for &deck in self.book.decks.plain.iter().filter(|&&it| self.sees_deck(it)) {
            if let Some(owned) =
                world.decks[deck].owner.and_then(|it| owned.get_mut(self.relative(it)))
            {
                owned.add(self.cards_of(deck));
            }
        }
        for (side, owned) in owned.iter().take(world.players).enumerate() {
            let (key, cards) = (OWNED.at(side), owned.words(world.cards.len()));
            features
                .part(content(key.0.into(), cards), |it| self.write_cards(key, cards, false, it));
        }
    }

    /// Of a shared deck: how its top card stands to each hand and, if it may be a trick, its best card.
    fn write_order(&self, deck: usize, features: &mut Features) {
        const BEST: Key = Key::of("best");
        let (Some(top), key) = (self.seen_top(deck), self.deck_name(deck)) else { return };
        let cards = || self.memory.cards_in(self.rules, deck).enumerate();
        let mut lead = top;
        if (2..=TRICK).contains(&self.deck_size(deck)) {
            let (mut depth, first) = cards().last().expect("it has cards");
            lead = first;
            for (at, card) in cards() {
                if self.book.cards.compare([card, lead]) == (true, std::cmp::Ordering::Greater) {
                    (depth, lead) = (at, card);
                }
            }
            features.flag(key.and(BEST).at(depth));
            self.write_card(key.and(BEST), lead, features);
        } else if self.deck_size(deck) > 1 {
            self.write_card(key.and(TOP), top, features);
        }
        let lead =
            if self.deck_size(deck) <= TRICK && self.rules.world.players > 2 { lead } else { top };
        let hands = self.book.decks.hands.iter().filter(|&&it| self.seen_top(it).is_some());
        for &hand in hands.take(MOST_COMPARED) {
            self.write_relation(key.and(self.deck_name(hand)), lead, self.cards_of(hand), features);
        }
    }

    /// How a card that is on offer stands to the mover's cards, the shared ones and the unseen.
    pub fn write_surroundings(&self, key: Key, card: usize, features: &mut Features) {
        let (decks, world) = (&self.book.decks, &self.rules.world);
        if self.book.cards.rank.is_none() {
            return;
        }
        let own = decks.hands.iter().filter(|&&it| world.decks[it].owner == Some(self.seat));
        for &deck in own.take(MOST_COMPARED).chain(&decks.shared) {
            let (Some(top), key) = (self.seen_top(deck), key.and(self.deck_name(deck))) else {
                continue;
            };
            self.write_relation(key, card, self.cards_of(deck), features);
            if world.decks[deck].owner.is_none() {
                let first =
                    self.memory.cards_in(self.rules, deck).take(TRICK).last().unwrap_or(top);
                let [top, first] = [top, first].map(|other| self.book.cards.compare([card, other]));
                features.flag(key.and(TOP).at(top.0.into()).is(top.1 as i32).at(first.0.into()));
            }
        }
        for (name, set) in [(UNSEEN, &self.unseen.lost), (KNOWN, &self.unseen.known)] {
            let set = set.words(world.cards.len());
            if set.iter().any(|&word| word != 0) {
                self.write_relation(key.and(name), card, set, features);
            }
        }
    }

    /// How many copies of a card lie with it, and in each of the mover's other decks.
    pub fn write_copies(&self, key: Key, card: usize, features: &mut Features) {
        const COPIES: Key = Key::of("copies");
        let (Some(copies), home) =
            (self.book.cards.copies(self.rules, card), self.memory.deck_of(self.rules, card))
        else {
            return;
        };
        let (key, alike) = (key.and(COPIES), copies.among(self.cards_of(home)));
        features.number(key, alike - 1);
        for &deck in self.book.decks.by_owner[self.seat]
            .iter()
            .filter(|&&it| it != home && self.sees_deck(it))
        {
            let (key, held) = (key.and(self.deck_name(deck)), copies.among(self.cards_of(deck)));
            if held > 0 || (self.deck_size(deck) == 0 && alike > 1) {
                features.flag(key.is(held));
                features.flag(key.is(held).is(alike));
                features.flag(key.is(held).and(self.book.cards.faces[card]));
            }
        }
    }

    /// Visits each attribute that can have this value, with the cards that do.
    pub fn each_match(
        &self,
        (number, names): (i32, Option<u32>),
        mut visit: impl FnMut(Key, &CardSet),
    ) {
        for printed in self.book.cards.printed.iter().filter(|it| it.names == names) {
            printed.cards_with(number).into_iter().for_each(|cards| visit(printed.key, cards));
        }
    }

    /// How many cards have this value, in each hand and out of sight.
    pub fn write_matching_cards(
        &self,
        key: Key,
        value: (i32, Option<u32>),
        features: &mut Features,
    ) {
        let count = self.rules.world.cards.len();
        self.each_match(value, |attribute, cards| {
            let key = key.and(attribute);
            let hands = self.book.decks.hands.iter().filter(|&&it| self.sees_deck(it));
            for &hand in hands.take(MOST_COMPARED) {
                features.number(key.and(self.deck_name(hand)), cards.among(self.cards_of(hand)));
            }
            features.number(key.and(UNSEEN), cards.among(self.unseen.lost.words(count)));
            features.number(key.and(KNOWN), cards.among(self.unseen.known.words(count)));
        });
    }

    /// Those that are entries, and in sight.
    pub fn seen_entry_decks(&self) -> impl Iterator<Item = usize> {
        self.book.decks.entries.iter().copied().filter(|&it| self.sees_deck(it))
    }

    /// The sizes of one player's decks, and the cards that are known to be in them.
    pub fn write_decks_of(&self, key: Key, seat: usize, features: &mut Features) {
        let (decks, world) = (&self.book.decks, &self.rules.world);
        for &deck in decks.plain.iter().filter(|&&it| world.decks[it].owner == Some(seat)) {
            let key = key.and(decks.families[deck]);
            features.amount(key, self.deck_size(deck) as i32);
            features.amount(key.and(KNOWN), self.unseen.known.among(self.cards_of(deck)));
        }
    }
}
