//! Each name in a text, with what the grammar says of it. The parser notes them as it reads, so
//! those of a half-typed action are here too, though the action is not in the tree.

use ruleplay_core::Span;

#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    /// With its `^`.
    pub span: Span,
    pub usage: Usage,
    /// Of an attribute: what has it.
    pub holder: Option<Clue>,
    /// Of a name after `AS`: what it is given.
    pub value: Option<Clue>,
    pub is_in_tree: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Declares(Thing),
    Assigns(Names),
    Reads(Names),
}

/// What a declaration makes of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thing {
    Game,
    Variable,
    Option,
    /// Of a `NAMES` list.
    Member,
    Field,
    Deck,
    Board,
    Define,
    /// A parameter, or the member of a range.
    Local,
    Attribute,
    /// A player's or a field's.
    PlayerDeck,
    PlayerBoard,
    Action,
    /// Each `ON` declares it.
    Event,
    Token,
    Card,
    List,
}

/// The names that fit a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Names {
    /// Any that can stand in an expression.
    Values,
    /// Those that can start the left side of an assignment.
    Places,
    Attributes,
    Actions,
    Events,
    /// What a range can run over: boards, tokens, cards and lists.
    Kinds,
    Tokens,
    Cards,
    Lists,
    Fields,
    Options,
}

/// What sort of element something is, as far as the words round it tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clue {
    Player,
    Field,
    Token,
    Card,
    Deck,
    /// The same as the name at this place.
    Like(Span),
}

/// Where a local name, or `this`, stands for something.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    /// `None` for `this`.
    pub declared: Option<Span>,
    pub value: Option<Clue>,
    pub within: Span,
}
