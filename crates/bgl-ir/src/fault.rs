//! The ways in which rules can do something impossible.

use ruleplay_core::{Site, Span};

use crate::kinds::Kinds;
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub cause: Cause,
    pub span: Span,
    /// The value at `span` that would not do, or a figure for the message.
    pub value: Value,
}

impl Fault {
    pub fn new(cause: Cause, span: Span, value: Value) -> Fault {
        Fault { cause, span, value }
    }

    /// The total of a `SUM` or of dice. Only the whole must fit, so the order does not matter.
    pub fn total(total: i64, span: Span) -> Result<i32, Fault> {
        i32::try_from(total).map_err(|_| Fault::new(Cause::TotalOverflow, span, Value::MISSING))
    }

    /// The documented code.
    pub fn reason(&self) -> &'static str {
        match self.cause {
            Cause::DivisionByZero => "division_by_zero",
            Cause::Overflow | Cause::TotalOverflow => "overflow",
            Cause::TooManyNumbers => "range_limit",
            Cause::TokenLimit | Cause::OwnTokenLimit => "token_limit",
            Cause::TooManySets | Cause::SearchTooLong => "search_limit",
            Cause::NegativeLength => "negative_length",
            Cause::TooManyPositions => "memory_limit",
            Cause::NoSuchEntry => "no_such_entry",
            Cause::CardsTooDeep => "depth_limit",
            Cause::EmptyRoll => "empty_roll",
            Cause::EndlessLoop => Site::ENDLESS_LOOP,
            Cause::TurnInsideFor => "turn_inside_for",
            _ if self.value == Value::MISSING => "missing_value",
            _ if self.value == Value::DESTROYED => "destroyed_token",
            _ => "wrong_kind",
        }
    }
}

/// What a message about an overflow ends with.
pub const RANGE_OF_NUMBERS: &str = "numbers go from -2,147,483,648 to 2,147,483,647";

macro_rules! causes {
    ($($name:ident $(=> $accepts:expr, $need:literal)?;)*) => {
        /// Most causes are a use for which a value had the wrong kind.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum Cause { $($name),* }

        impl Cause {
            /// By discriminant, which is how a state holds one.
            pub const ALL: &[Cause] = &[$(Cause::$name),*];

            /// The kinds that will do for this use.
            pub fn accepts(self) -> Kinds {
                match self { $($(Cause::$name => $accepts,)?)* _ => Kinds::ANY }
            }

            /// Ends the sentence "`x` is a card, but ...".
            pub fn need(self) -> Option<&'static str> {
                match self { $($(Cause::$name => Some($need),)?)* _ => None }
            }
        }
    };
}

causes! {
    Stored => Kinds::ANY - Kinds::MISSING, "only a value can be stored";
    Holder => Kinds::ELEMENT, "only a player, field, token, card or deck has attributes to set";
    MovedToken => Kinds::TOKEN, "`MOVE TOKEN` needs a token";
    TokenDestination => Kinds::FIELD, "a token can only go to a field";
    DestroyedToken => Kinds::TOKEN, "`DESTROY` needs a token";
    MovedCard => Kinds::CARD | Kinds::NULL, "`MOVE CARD` needs a card";
    CardDestination => Kinds::DECK, "a card can only go to a deck";
    DealtFrom => Kinds::DECK, "cards can only be dealt from a deck";
    Shuffled => Kinds::DECK, "`SHUFFLE` needs a deck";
    Resolved => Kinds::CARD, "`RESOLVE` needs a card";
    Revealed => (Kinds::ELEMENT - Kinds::FIELD) | Kinds::NULL,
        "`REVEAL` needs a card, a deck, a token or a player";
    Player => Kinds::PLAYER, "a player is needed";
    Owner => Kinds::PLAYER | Kinds::NULL, "a token's owner must be a player or null";
    Count => Kinds::NUMBER, "a number must say how many";
    Bound => Kinds::NUMBER, "`TO` needs a number on each side";
    Summed => Kinds::NUMBER, "`SUM`, `MIN` and `MAX` need numbers";
    Score => Kinds::NUMBER, "players can only be ranked by a number";
    InField => Kinds::FIELD | Kinds::NULL | Kinds::MISSING, "a field is needed";
    InDeck => Kinds::DECK | Kinds::NULL | Kinds::MISSING, "cards lie in a deck";
    Direction => Kinds::DIRECTION | Kinds::NULL | Kinds::MISSING, "a direction is needed";
    Coordinate => Kinds::NUMBER | Kinds::MISSING, "a place on a board is given by numbers";
    Computed => Kinds::NUMBER | Kinds::MISSING, "arithmetic needs numbers";
    Updated => Kinds::NUMBER, "`+=` and `-=` need a number on each side";
    Ordered => Kinds::NUMBER | Kinds::MISSING, "only numbers are greater or less than each other";
    ReadIndex => Kinds::NUMBER | Kinds::MISSING, "an entry is found by a number or a name";
    StoredIndex => Kinds::NUMBER, "an entry is found by a number or a name";
    RaisedIn => Kinds::DECK, "`RAISE` needs a deck after `IN`; one card follows `ON`";
    RaisedOn => Kinds::CARD | Kinds::NULL, "`RAISE` needs a card after `ON`; a deck follows `IN`";
    Tested => Kinds::NUMBER | Kinds::MISSING, "a condition is needed here";
    Foreseen => Kinds::ANY - Kinds::TOKEN - Kinds::DESTROYED, "`AFTER` cannot give a token, which may not be there yet";
    ChangedToken => Kinds::TOKEN, "`CHANGE` needs a token";
    Compared => Kinds::ANY - Kinds::MISSING, "only values are alike or distinct";
    Measured => Kinds::NUMBER, "this query needs a number of each member";
    Tile => Kinds::CARD | Kinds::NULL | Kinds::MISSING, "only a card has a shape or edges";
    TooManySets;
    SearchTooLong;
    NegativeLength;
    TooManyPositions;
    OwnTokenLimit;
    NoSuchEntry;
    CardsTooDeep;
    DivisionByZero;
    TooManyNumbers;
    TokenLimit;
    EmptyRoll;
    EndlessLoop;
    TurnInsideFor;
    Overflow;
    TotalOverflow;
}
