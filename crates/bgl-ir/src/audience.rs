//! Who the declarations let see each deck and each slot.

use ruleplay_core::{Seat, SeatSet, Viewer};

use crate::program::{Builtin, Exposure, PlaceId, Slot};
use crate::rules::Rules;
use crate::state::Memory;
use crate::value::Class;
use crate::world::Visibility;

/// Who sees something, besides the referee: a bit for each seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Audience(u64);

impl Audience {
    pub const NOBODY: Audience = Audience(0);
    /// Spectators too.
    pub const EVERYONE: Audience = Audience(u64::MAX);

    #[inline]
    pub fn only(seat: Option<Seat>) -> Audience {
        Audience(seat.map_or(0, |seat| SeatSet::only(seat).0))
    }

    #[inline]
    pub fn and(self, other: Audience) -> Audience {
        Audience(self.0 | other.0)
    }

    /// Those who are in both.
    #[inline]
    pub fn meet(self, other: Audience) -> Audience {
        Audience(self.0 & other.0)
    }

    /// `None` for everyone.
    pub fn seats(self) -> Option<SeatSet> {
        (self != Audience::EVERYONE).then_some(SeatSet(self.0))
    }

    #[inline]
    pub fn includes(self, viewer: Viewer) -> bool {
        match viewer {
            Viewer::Referee => true,
            Viewer::Seat(seat) => SeatSet(self.0).contains(seat),
            Viewer::Spectator => self == Audience::EVERYONE,
        }
    }
}

impl Rules {
    /// Who sees the faces of a deck's cards.
    #[inline]
    pub fn audience_of_deck(&self, memory: &Memory, deck: usize) -> Audience {
        self.steady_audience(deck).and(self.onlookers(memory, self.script.onlookers, deck))
    }

    /// Those of them who do so in every position.
    #[inline]
    pub fn steady_audience(&self, deck: usize) -> Audience {
        let deck = &self.world.decks[deck];
        match deck.visibility {
            Visibility::Public => Audience::EVERYONE,
            Visibility::Protected => Audience::only(deck.owner),
            Visibility::Private => Audience::NOBODY,
            // Never all bits, which would take in the spectators.
            Visibility::Others => {
                Audience(SeatSet::all(self.world.players).0 & !Audience::only(deck.owner).0)
            }
        }
    }

    #[inline]
    fn onlookers(&self, memory: &Memory, place: Option<PlaceId>, index: usize) -> Audience {
        let seats = place.and_then(|place| memory.load(self, place, index).as_number());
        Audience(seats.unwrap_or(0) as u64)
    }

    /// Who sees a slot if it is a secret.
    pub fn audience_of_secret(&self, memory: &Memory, Slot { place, index }: Slot) -> Audience {
        let place = &self.program.places[place];
        let owner = if place.is_hidden_from_owner {
            Audience::NOBODY
        } else {
            self.owner_of(memory, place.class, index)
        };
        owner.and(self.onlookers(memory, place.onlookers, index))
    }

    #[inline]
    pub fn exposure(&self, memory: &Memory, Slot { place, index }: Slot) -> Exposure {
        let place = &self.program.places[place];
        let is_token = place.class == Some(Class::Token);
        place.exposure(if is_token { memory.kind_of_token(self, index) } else { index })
    }

    /// The `SECRET` attributes of an element.
    pub fn secrets_of(
        &self,
        memory: &Memory,
        class: Class,
        index: usize,
    ) -> impl Iterator<Item = PlaceId> {
        let places = self
            .program
            .places
            .of(Some(class))
            .filter(|(_, it)| it.name.is_some())
            .map(|(place, _)| place);
        places
            .filter(move |&place| self.exposure(memory, Slot { place, index }) == Exposure::Secret)
    }

    /// Who sees all secrets of an element. Those of the game itself, which has no class, nobody does.
    pub fn audience_of_secrets(
        &self,
        memory: &Memory,
        class: Option<Class>,
        index: usize,
    ) -> Audience {
        let is_blind = self.program.places.of(class).any(|(_, it)| it.is_hidden_from_owner);
        if is_blind { Audience::NOBODY } else { self.owner_of(memory, class, index) }
    }

    fn owner_of(&self, memory: &Memory, class: Option<Class>, index: usize) -> Audience {
        Audience::only(match class {
            Some(Class::Player) => Some(index),
            Some(Class::Token) => {
                self.world.index(Class::Player, memory.builtin(self, Builtin::TokenOwner, index))
            }
            Some(Class::Field | Class::Deck | Class::Card) | None => None,
        })
    }
}
