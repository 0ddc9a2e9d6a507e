//! What `x.name` means for each class that `x` can have.

use super::PlaceId;
use crate::fault::Cause;
use crate::kinds::{Kinds, Type};
use crate::value::{Class, DIRECTIONS, Value};
use crate::world::{Location, Shape, World};

/// The first eight are the directions, in their order.
pub type AttributeId = usize;

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: String,
    /// The attribute whose places this one shares. The `WHERE` of a `SELECT` with no kind sees
    /// fewer built-ins than the rest of the text, so one name can be two attributes.
    pub stored_as: AttributeId,
    /// By class.
    pub builtins: [Option<(Builtin, Type)>; 5],
    /// By class. A place hides the built-in.
    pub places: [Option<PlaceId>; 5],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Builtin(Builtin),
    Place(PlaceId),
}

impl Access {
    pub fn place(self) -> Option<PlaceId> {
        if let Access::Place(place) = self { Some(place) } else { None }
    }

    pub fn builtin(self) -> Option<Builtin> {
        if let Access::Builtin(builtin) = self { Some(builtin) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    Seat,
    /// The next seat, in the game or not.
    SeatAfter,
    NextPlayer,
    PreviousPlayer,
    Token,
    FieldOwner,
    TokenCount,
    Distance,
    Column,
    Row,
    Link(usize),
    TrackNumber,
    NextField,
    PreviousField,
    TokenField,
    TokenOwner,
    CardDeck,
    CardKind,
    Top,
    CardCount,
    DeckOwner,
    Forward,
    /// The player whose board a field is on, and the first board of that name.
    FieldPlayer,
    OwnBoard,
    /// One of the two fields that a `LINK` joins.
    End(usize),
    DeckField,
}

impl Builtin {
    /// Each built-in but the links: its name, and whether the original language has it.
    pub const NAMED: [(&str, Builtin, bool); 23] = [
        ("number", Builtin::Seat, false),
        ("next", Builtin::NextPlayer, false),
        ("previous", Builtin::PreviousPlayer, false),
        ("token", Builtin::Token, false),
        ("owner", Builtin::FieldOwner, false),
        ("tokenCount", Builtin::TokenCount, true),
        ("distanceFromSelectedToken", Builtin::Distance, true),
        ("column", Builtin::Column, false),
        ("row", Builtin::Row, false),
        ("number", Builtin::TrackNumber, false),
        ("next", Builtin::NextField, false),
        ("previous", Builtin::PreviousField, false),
        ("field", Builtin::TokenField, true),
        ("owner", Builtin::TokenOwner, true),
        ("deck", Builtin::CardDeck, true),
        ("top", Builtin::Top, true),
        ("cardCount", Builtin::CardCount, true),
        ("owner", Builtin::DeckOwner, true),
        ("forward", Builtin::Forward, false),
        ("player", Builtin::FieldPlayer, false),
        ("from", Builtin::End(0), false),
        ("to", Builtin::End(1), false),
        ("field", Builtin::DeckField, false),
    ];

    pub fn all_named() -> impl Iterator<Item = (&'static str, Builtin, bool)> {
        let links = DIRECTIONS.into_iter().enumerate();
        Builtin::NAMED.into_iter().chain(links.map(|(at, name)| (name, Builtin::Link(at), false)))
    }

    pub fn class(self) -> Class {
        use Builtin::*;
        match self {
            Seat | SeatAfter | NextPlayer | PreviousPlayer | Forward => Class::Player,
            Token | FieldOwner | TokenCount | Distance | Column | Row | Link(_) => Class::Field,
            TrackNumber | NextField | PreviousField | FieldPlayer | OwnBoard | End(_) => {
                Class::Field
            }
            TokenField | TokenOwner => Class::Token,
            CardDeck | CardKind => Class::Card,
            Top | CardCount | DeckOwner | DeckField => Class::Deck,
        }
    }

    /// Whether assigning it acts on the game, where others give way to a place.
    pub fn is_assignable(self) -> bool {
        matches!(self, Builtin::TokenField | Builtin::TokenOwner)
    }

    /// The check on what is assigned to an assignable one.
    pub fn cause_when_assigned(self) -> Cause {
        if self == Builtin::TokenField { Cause::TokenDestination } else { Cause::Owner }
    }

    /// Its value for an element, if that never changes.
    pub fn fixed_value(self, world: &World, index: usize) -> Option<Value> {
        let seat = |step: usize| world.element(Class::Player, (index + step) % world.players);
        let on = |grid: bool, read: &dyn Fn((i32, i32)) -> Value| {
            let board = world.board_of(index);
            let board = board.filter(|board| matches!(board.shape, Shape::Grid { .. }) == grid);
            board.map_or(Value::MISSING, |board| read(board.position(index)))
        };
        let element = |class, index: Option<usize>| {
            index.map_or(Value::MISSING, |it| world.element(class, it))
        };
        Some(match self {
            Builtin::Forward => Value::direction(world.forward(index)),
            Builtin::FieldPlayer => {
                element(Class::Player, world.board_of(index).and_then(|it| it.owner))
            }
            Builtin::OwnBoard => match world.fields[index].place {
                Location::Board(board) if let Some(seat) = world.boards[board].owner => {
                    Value::number((board - seat) as i32)
                }
                _ => Value::MISSING,
            },
            Builtin::End(end) => {
                element(Class::Field, world.fields[index].ends.map(|it| it[end] as usize))
            }
            Builtin::DeckField => element(Class::Field, world.decks[index].field),
            Builtin::Seat => Value::number(index as i32 + 1),
            Builtin::SeatAfter => seat(1),
            Builtin::NextPlayer if world.everyone_stays => seat(1),
            Builtin::PreviousPlayer if world.everyone_stays => seat(world.players - 1),
            Builtin::Token | Builtin::FieldOwner if world.token_kinds.is_empty() => Value::NULL,
            Builtin::TokenCount if world.token_kinds.is_empty() => Value::number(0),
            // On a board too large to measure, no chosen token is noted.
            Builtin::Distance if world.distances.is_empty() => Value::MISSING,
            Builtin::Column => on(true, &|(column, _)| Value::number(column)),
            Builtin::Row => on(true, &|(_, row)| Value::number(row)),
            Builtin::Link(way) => on(true, &|_| world.field_or_null(world.link(index, way))),
            Builtin::TrackNumber => on(false, &|(number, _)| Value::number(number)),
            Builtin::NextField => on(false, &|_| world.field_or_null(world.ahead(index, 1))),
            Builtin::PreviousField => on(false, &|_| world.field_or_null(world.ahead(index, -1))),
            Builtin::CardKind => Value::number(world.cards[index].kind as i32),
            Builtin::DeckOwner => {
                let owner = world.decks[index].owner;
                owner.map_or(Value::NULL, |seat| world.element(Class::Player, seat))
            }
            Builtin::NextPlayer
            | Builtin::PreviousPlayer
            | Builtin::Token
            | Builtin::FieldOwner
            | Builtin::TokenCount
            | Builtin::Distance
            | Builtin::TokenField
            | Builtin::TokenOwner
            | Builtin::CardDeck
            | Builtin::Top
            | Builtin::CardCount => return None,
        })
    }

    pub fn ty(self, world: &World) -> Type {
        let count = |most: usize| Type::numbers(0, most as i32);
        match self {
            Builtin::NextPlayer | Builtin::PreviousPlayer => Kinds::PLAYER.into(),
            Builtin::Token | Builtin::FieldOwner if world.token_kinds.is_empty() => {
                Kinds::NULL.into()
            }
            Builtin::Token => (Kinds::TOKEN | Kinds::NULL).into(),
            Builtin::FieldOwner | Builtin::TokenOwner => (Kinds::PLAYER | Kinds::NULL).into(),
            Builtin::TokenCount => count(world.token_limit()),
            Builtin::Distance => Type::numbers(-1, world.fields.len() as i32).join(Kinds::MISSING),
            Builtin::TokenField => Kinds::FIELD.into(),
            Builtin::CardDeck => Kinds::DECK.into(),
            Builtin::Top => (Kinds::CARD | Kinds::NULL).into(),
            Builtin::CardCount => count(world.cards.len()),
            Builtin::Seat
            | Builtin::SeatAfter
            | Builtin::Column
            | Builtin::Row
            | Builtin::Link(_)
            | Builtin::TrackNumber
            | Builtin::NextField
            | Builtin::PreviousField
            | Builtin::CardKind
            | Builtin::Forward
            | Builtin::FieldPlayer
            | Builtin::OwnBoard
            | Builtin::End(_)
            | Builtin::DeckField
            | Builtin::DeckOwner => world
                .indices(self.class())
                .filter_map(|index| self.fixed_value(world, index))
                .fold(Type::default(), |ty, value| ty.join(world.type_of(value))),
        }
    }
}
