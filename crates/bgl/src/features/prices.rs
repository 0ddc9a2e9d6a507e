//! Cards that have a number for each of several names, such as a cost in goods, beside what the
//! players have under those names.

use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::world::Visibility;
use ruleplay_core::{Features, Key, Seat};

use super::entries::{Entries, index_of};
use super::reader::{Reader, split_entry};

const SHORT: Key = Key::of("short");
/// A deck with more cards is no market.
const MARKET: usize = 12;
const MOST_BUYERS: usize = 3;
const FAR: i32 = 7;

/// Of the first such attribute, if there is one.
#[derive(Default)]
pub(super) struct Prices {
    list: Option<u32>,
    /// By card, and then by label.
    amounts: Vec<Vec<i32>>,
    /// The decks that a card may be bought from.
    markets: Vec<usize>,
}

impl Prices {
    pub fn new(rules: &Rules, entries: &Entries) -> Prices {
        let is_held =
            |list| entries.families.iter().any(|it| it.is_of_players && Some(it.list) == list);
        let columns = rules.program.places.of(Some(Class::Card)).filter_map(|(id, place)| {
            let (family, label) =
                split_entry(place.name.as_deref().filter(|_| !place.is_mutable())?);
            Some((family, index_of(rules, label?)?.1, id)).filter(|it| is_held(it.1))
        });
        let columns: Vec<_> = columns.collect();
        let Some(&(name, list, _)) = columns.first() else { return Prices::default() };
        let (world, memory) = (&rules.world, &rules.start().memory);
        let amounts = |card| {
            let entries = columns.iter().filter(|it| it.0 == name);
            entries.map(|it| memory.load(rules, it.2, card).as_number().unwrap_or(0)).collect()
        };
        let is_market = |&deck: &usize| {
            let deck = &world.decks[deck];
            deck.visibility
                == if deck.owner.is_some() { Visibility::Protected } else { Visibility::Public }
        };
        let markets = (0..world.decks.len()).filter(is_market).collect();
        Prices { list, amounts: (0..world.cards.len()).map(amounts).collect(), markets }
    }
}

/// What a price is beyond some means.
#[inline]
fn shortfall(price: &[i32], means: &[i32]) -> i32 {
    price.iter().zip(means).map(|(price, means)| price.saturating_sub(*means).clamp(0, FAR)).sum()
}

impl Reader<'_> {
    /// By label: all that a player has.
    fn means(&self, seat: Seat) -> impl AsRef<[i32]> + use<> {
        let families = self.book.entries.families.iter();
        let held = families.filter(|it| it.is_of_players && Some(it.list) == self.book.prices.list);
        let sums = held.map(|it| self.amounts(it, seat));
        sums.reduce(|a, b| std::array::from_fn(|at| a[at].saturating_add(b[at])))
            .unwrap_or_default()
    }

    fn each_for_sale(&self, seat: Seat, mut visit: impl FnMut(Key, &[i32])) {
        for &deck in &self.book.prices.markets {
            let is_for_seat = self.rules.world.decks[deck].owner.is_none_or(|it| it == seat);
            if is_for_seat && self.deck_size(deck) <= MARKET && self.sees_deck(deck) {
                let key = self.deck_name(deck).and(SHORT);
                self.memory
                    .cards_in(self.rules, deck)
                    .for_each(|it| visit(key, &self.book.prices.amounts[it]));
            }
        }
    }

    /// How far the players are from each card that is for sale.
    pub fn write_prices(&self, features: &mut Features) {
        let players = if self.book.prices.list.is_some() { self.rules.world.players } else { 0 };
        for side in 0..players.min(MOST_BUYERS) {
            let seat = (self.seat + side) % players;
            let means = self.means(seat);
            self.each_for_sale(seat, |key, price| {
                let short = shortfall(price, means.as_ref());
                if short < FAR {
                    features.flag(key.at(side).is(short));
                }
            });
        }
    }

    /// What a card on offer is beyond each of the mover's means, and beyond them all.
    pub fn write_price(&self, key: Key, card: usize, features: &mut Features) {
        let Some(price) = self.book.prices.amounts.get(card) else { return };
        features.flag(key.and(SHORT).is(shortfall(price, self.means(self.seat).as_ref()).min(FAR)));
        let families = self.book.entries.families.iter();
        for family in
            families.filter(|it| it.is_of_players && Some(it.list) == self.book.prices.list)
        {
            features.number(
                key.and(family.key).and(SHORT),
                shortfall(price, &self.amounts(family, self.seat)),
            );
        }
    }

    /// The cards for sale that the mover needs more of this name for.
    pub fn write_needs(&self, key: Key, (name, list): (i32, u32), features: &mut Features) {
        let (at, true) = ((name as usize).wrapping_sub(1), self.book.prices.list == Some(list))
        else {
            return;
        };
        let means = self.means(self.seat);
        self.each_for_sale(self.seat, |market, price| {
            if price.get(at) > means.as_ref().get(at) {
                features.flag(key.and(market).is(shortfall(price, means.as_ref()).min(FAR)));
            }
        });
    }
}
