//! Who the declarations let see each deck and each slot.

use ruleplay_core::{Seat, SeatSet, Viewer};

use crate::program::{Builtin, Exposure, PlaceId, Slot};
use crate::rules::Rules;
use crate::state::Memory;
use crate::value::Class;
use crate::world::Visibility;

/// Who sees something, besides the referee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Everyone,
    Seats(SeatSet),
}

impl Audience {
    pub const NOBODY: Audience = Audience::Seats(SeatSet(0));

    pub fn only(seat: Option<Seat>) -> Audience {
        Audience::Seats(seat.map_or(SeatSet::default(), SeatSet::only))
    }

    pub fn and(self, other: Audience) -> Audience {
        match (self, other) {
            (Audience::Seats(a), Audience::Seats(b)) => Audience::Seats(SeatSet(a.0 | b.0)),
            _ => Audience::Everyone,
        }
    }

    /// Those who are in both.
    pub fn meet(self, other: Audience) -> Audience {
        match (self, other) {
            (Audience::Seats(a), Audience::Seats(b)) => Audience::Seats(SeatSet(a.0 & b.0)),
            (Audience::Everyone, only) | (only, Audience::Everyone) => only,
        }
    }

    pub fn includes(self, viewer: Viewer) -> bool {
        match (self, viewer) {
            (Audience::Everyone, _) | (_, Viewer::Referee) => true,
            (Audience::Seats(seats), Viewer::Seat(seat)) => seats.contains(seat),
            (Audience::Seats(_), Viewer::Spectator) => false,
        }
    }
}

impl Rules {
    /// Who sees the faces of a deck's cards.
    #[inline]
    pub fn audience_of_deck(&self, deck: usize) -> Audience {
        let deck = &self.world.decks[deck];
        match deck.visibility {
            Visibility::Public => Audience::Everyone,
            Visibility::Protected => Audience::only(deck.owner),
            Visibility::Private => Audience::NOBODY,
        }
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
        let places = self.program.places.of(Some(class)).map(|(place, _)| place);
        places
            .filter(move |&place| self.exposure(memory, Slot { place, index }) == Exposure::Secret)
    }

    /// Who sees the secrets of an element. Those of the game itself, which has no class, nobody does.
    pub fn audience_of_secrets(
        &self,
        memory: &Memory,
        class: Option<Class>,
        index: usize,
    ) -> Audience {
        Audience::only(match class {
            Some(Class::Player) => Some(index),
            Some(Class::Token) => {
                self.world.index(Class::Player, memory.builtin(self, Builtin::TokenOwner, index))
            }
            Some(Class::Field | Class::Deck | Class::Card) | None => None,
        })
    }
}
