//! The places that rules store into. A state's layout, its key, and what views and observations
//! show of it all follow from this one list.

use std::ops::{Index, IndexMut};

use crate::kinds::Type;
use crate::value::Class;
use crate::world::World;

pub type PlaceId = usize;
pub type LoopId = usize;

/// A variable, or one class's attribute: an array of slots of one type.
#[derive(Clone, Debug)]
pub struct Place {
    /// `None` for the compiler's own: arguments, counters, the members of loops.
    pub name: Option<String>,
    /// Whose elements have a slot each. A variable has no class, and one slot.
    pub class: Option<Class>,
    pub ty: Type,
    pub lifetime: Lifetime,
    /// How many of its holders a declaration gives a value. The rest start as missing.
    pub given_to: usize,
    /// Whether any block stores into it. Inference finds this out.
    pub is_assigned: bool,
    /// Whether the text leaves open what kind of value it holds, as `=` does and `AS` does not.
    pub is_untyped: bool,
    /// Of a `SECRET` with `SEEN BY`: the place of its class that has a bit for each seat that sees it.
    pub onlookers: Option<PlaceId>,
    /// Whether that is `SEEN BY OTHERS`.
    pub is_hidden_from_owner: bool,
    /// By holder.
    exposures: Vec<Exposure>,
    /// By exposure: whether a holder is declared with it.
    is_declared: [bool; 3],
}

/// One value of a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub place: PlaceId,
    pub index: usize,
}

/// What can happen while a place's value is still needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lifetime {
    Brief,
    /// A token that it refers to may move.
    AcrossTokenMoves,
    AcrossDecisions,
}

/// Who is shown a slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Exposure {
    /// Nothing declares it, so nobody is.
    #[default]
    Working,
    Open,
    Secret,
}

/// A part of the state, as an operation reads or writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Storage {
    Place(PlaceId),
    /// The members that a loop has yet to visit.
    Loop(LoopId),
    /// Who is in the game, and how the others left it.
    Players,
    /// The tokens on the fields. A token that moves takes along its slots and all references to it.
    Tokens,
    /// Which deck each card lies in, and where.
    Cards,
    /// Which card is which. Play never changes that, but players may not know it.
    Faces,
}

impl Slot {
    pub const fn variable(place: PlaceId) -> Slot {
        Slot { place, index: 0 }
    }
}

impl Place {
    pub fn slots(&self, world: &World) -> usize {
        self.class.map_or(1, |class| world.size(class))
    }

    /// The slots that are in use, unless it is of tokens, which come and go.
    pub fn indices(&self, world: &World) -> impl Iterator<Item = usize> {
        let is_real =
            |&at: &usize| self.class != Some(Class::Field) || world.real_fields.contains(at);
        (0..self.slots(world)).filter(is_real)
    }

    /// How many things can be declared to have it: elements, kinds of token, or the game itself.
    pub fn holders(&self, world: &World) -> usize {
        match self.class {
            Some(Class::Token) => world.token_kinds.len(),
            Some(Class::Field) => world.real_fields.len(),
            _ => self.slots(world),
        }
    }

    /// Whether it lies in the state. An attribute that nothing assigns is part of the rules.
    pub fn is_mutable(&self) -> bool {
        self.class.is_none() || self.is_assigned
    }

    /// Whether it is part of a position.
    pub fn is_kept(&self) -> bool {
        self.is_mutable() && self.lifetime == Lifetime::AcrossDecisions
    }

    pub fn declare(&mut self, holder: usize, is_secret: bool) {
        let exposure = if is_secret { Exposure::Secret } else { Exposure::Open };
        self.exposures.resize(self.exposures.len().max(holder + 1), Exposure::Working);
        self.exposures[holder] = exposure;
        self.is_declared[exposure as usize] = true;
    }

    #[inline]
    pub fn exposure(&self, holder: usize) -> Exposure {
        self.exposures.get(holder).copied().unwrap_or_default()
    }

    /// Whether it is a `SECRET`, for some holder at least.
    pub fn is_secret(&self) -> bool {
        self.is_declared[Exposure::Secret as usize]
    }

    /// Whether it is declared for all to see, for some holder at least.
    pub fn is_open(&self) -> bool {
        self.is_declared[Exposure::Open as usize]
    }

    pub fn is_declared(&self) -> bool {
        self.is_open() || self.is_secret()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Schema {
    places: Vec<Place>,
    /// The variables, then the attributes of each class.
    by_class: [Vec<PlaceId>; 1 + Class::ALL.len()],
}

impl Schema {
    pub fn add(&mut self, name: Option<&str>, class: Option<Class>, lifetime: Lifetime) -> PlaceId {
        self.by_class[Schema::group(class)].push(self.places.len());
        self.places.push(Place {
            name: name.map(str::to_owned),
            class,
            ty: Type::default(),
            lifetime,
            given_to: 0,
            is_assigned: false,
            is_untyped: false,
            onlookers: None,
            is_hidden_from_owner: false,
            exposures: Vec::new(),
            is_declared: [false; 3],
        });
        self.places.len() - 1
    }

    /// Every [`PlaceId`] is below this.
    pub fn bound(&self) -> usize {
        self.places.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (PlaceId, &Place)> + Clone {
        self.places.iter().enumerate()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (PlaceId, &mut Place)> {
        self.places.iter_mut().enumerate()
    }

    /// The attributes of a class, or else the variables.
    pub fn of(&self, class: Option<Class>) -> impl Iterator<Item = (PlaceId, &Place)> {
        self.by_class[Schema::group(class)].iter().map(|&id| (id, &self.places[id]))
    }

    fn group(class: Option<Class>) -> usize {
        class.map_or(0, |class| 1 + class as usize)
    }
}

impl Index<PlaceId> for Schema {
    type Output = Place;

    #[inline]
    fn index(&self, id: PlaceId) -> &Place {
        &self.places[id]
    }
}

impl IndexMut<PlaceId> for Schema {
    fn index_mut(&mut self, id: PlaceId) -> &mut Place {
        &mut self.places[id]
    }
}
