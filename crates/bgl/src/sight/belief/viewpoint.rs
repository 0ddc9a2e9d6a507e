//! A seat, with all that the rules alone tell of its games.

use std::sync::OnceLock;

use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::state::{Memory, State};
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{Exposure, PlaceId, Slot};
use ruleplay_core::{History, Move, Rng, Seat, Viewer};

use crate::deck_order::DeckOrder;
use crate::sight::knowledge::Sight;
use crate::sight::recorder::{self, Opener};
use crate::sight::watching::Watching;

/// What is worked out from the rules when a seat first needs it.
pub(in crate::sight) struct Guessing {
    order: OnceLock<DeckOrder>,
    /// By seat.
    in_sight: Vec<OnceLock<InSight>>,
}

impl Guessing {
    pub fn new(rules: &Rules) -> Guessing {
        let in_sight = (0..rules.world.players).map(|_| OnceLock::new()).collect();
        Guessing { order: OnceLock::new(), in_sight }
    }

    pub fn order(&self, rules: &Rules) -> &DeckOrder {
        self.order.get_or_init(|| DeckOrder::new(rules))
    }

    pub fn viewpoint<'a>(
        &'a self,
        watching: &'a Watching,
        opener: &'a Opener,
        seat: Seat,
    ) -> Viewpoint<'a> {
        let rules = &*watching.rules;
        let in_sight = self.in_sight[seat].get_or_init(|| InSight::new(rules, seat));
        Viewpoint { seat, rules, watching, opener, in_sight, order: self.order(rules) }
    }
}

#[derive(Clone, Copy)]
pub(in crate::sight) struct Viewpoint<'a> {
    pub(super) seat: Seat,
    pub(super) rules: &'a Rules,
    pub(super) watching: &'a Watching,
    pub(super) opener: &'a Opener,
    pub(super) in_sight: &'a InSight,
    pub(super) order: &'a DeckOrder,
}

impl Viewpoint<'_> {
    #[inline]
    pub(super) fn sees_deck(&self, memory: &Memory, deck: usize) -> bool {
        self.rules.audience_of_deck(memory, deck).includes(Viewer::Seat(self.seat))
    }

    /// Plays the next move of the game with these draws, if it has one.
    pub(super) fn play_on(&self, game: &mut (State, Sight), draws: &[u32]) -> Option<Move> {
        self.play_on_noting(game, draws, &mut Rng::chance(0))
    }

    /// The watched setup of the game with these draws.
    pub(super) fn set_up(&self, draws: &[u32]) -> (State, Sight) {
        self.set_up_noting(draws, &mut Rng::chance(0))
    }

    /// These draws as moves and chance events.
    pub(in crate::sight) fn history(&self, draws: &[u32]) -> History {
        let mut noted = Rng::scripted(&[]);
        let mut game = self.set_up_noting(draws, &mut noted);
        let next = || {
            let mut noted = Rng::scripted(&[]);
            Some((self.play_on_noting(&mut game, draws, &mut noted)?, noted.script().to_vec()))
        };
        History { setup: noted.script().to_vec(), moves: std::iter::from_fn(next).collect() }
    }

    fn play_on_noting(
        &self,
        (state, sight): &mut (State, Sight),
        draws: &[u32],
        noted: &mut Rng,
    ) -> Option<Move> {
        let mv = Move(*draws.get(sight.draws.len())?);
        recorder::apply(self.watching, (state, sight), mv, Some(draws), noted);
        Some(mv)
    }

    fn set_up_noting(&self, draws: &[u32], noted: &mut Rng) -> (State, Sight) {
        let (mut state, mut sight) = (self.rules.start().clone(), self.opener.sight.clone());
        self.opener.set_up(self.watching, (&mut state, &mut sight), Some(draws), noted);
        (state, sight)
    }
}

/// The declared slots that can change, and that a seat sees.
#[derive(Default)]
pub(super) struct InSight {
    /// Those that it always sees whole, and the bits that hold them or a top token's owner, by word
    /// of the state.
    pub plain: Vec<Slot>,
    pub masks: Vec<(usize, u64)>,
    /// Those that may hold a card, of which it may see less.
    pub holding_cards: Vec<Slot>,
    /// The secrets that it sees while it passes their `SEEN BY`.
    pub at_times: Vec<Slot>,
    /// The attributes of what comes and goes.
    pub of_tokens: Vec<PlaceId>,
    pub of_cards: Vec<PlaceId>,
}

impl InSight {
    fn new(rules: &Rules, seat: Seat) -> InSight {
        let (world, layout) = (&rules.world, &rules.layout);
        let mut all = InSight::default();
        for (id, place) in
            rules.program.places.iter().filter(|(_, it)| it.is_declared() && it.is_mutable())
        {
            let is_seen = |&index: &usize| match place.exposure(index) {
                Exposure::Secret => place.class == Some(Class::Player) && index == seat,
                other => other == Exposure::Open,
            };
            let slots = place.indices(world).filter(is_seen).map(|index| Slot { place: id, index });
            match place.class {
                Some(Class::Token) => all.of_tokens.push(id),
                Some(Class::Card) => all.of_cards.push(id),
                _ if place.onlookers.is_some() => {
                    let (secret, open): (Vec<_>, _) = place
                        .indices(world)
                        .partition(|&it| place.exposure(it) == Exposure::Secret);
                    all.at_times.extend(secret.into_iter().map(|index| Slot { place: id, index }));
                    all.holding_cards.extend(
                        open.into_iter().filter(is_seen).map(|index| Slot { place: id, index }),
                    );
                }
                _ if place.ty.may_be(Kinds::CARD) => all.holding_cards.extend(slots),
                _ => all.plain.extend(slots),
            }
        }
        let tops = 0..world.fields.len().min(world.size(Class::Token));
        let cells = all.plain.iter().map(|slot| (layout.places[slot.place].array, slot.index));
        let mut masks = vec![0; layout.kept / 8];
        for (array, index) in cells.chain(tops.map(|field| (layout.tokens.owners, field))) {
            array.set(&mut masks, index, u64::MAX);
        }
        all.masks = masks.into_iter().enumerate().filter(|it| it.1 != 0).collect();
        all
    }
}
