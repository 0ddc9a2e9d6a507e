//! What the text says of how things look. None of it affects play.

use std::collections::HashMap;

pub use ruleplay_bgl_syntax::ast::ShownAs;
use ruleplay_core::scene::Colour;
use ruleplay_core::{Setting, Span};

#[derive(Clone, Debug, Default)]
pub struct Look {
    pub caption: Option<String>,
    pub colour: Option<Colour>,
    /// The name of a file.
    pub image: Option<String>,
}

/// The lists have the order of the `World`'s.
#[derive(Debug, Default)]
pub struct Looks {
    /// What people call the game.
    pub title: String,
    pub settings: Vec<Setting>,
    /// Each file that an `IMAGE` names, and where.
    pub images: Vec<(String, Span)>,
    /// By a deck's name without its index, and whether it is a player's.
    pub decks: HashMap<(String, bool), ShownAs>,
    /// By the action that ends the game.
    pub endings: HashMap<Span, EndingLook>,
    /// Of their number.
    pub players_span: Span,
    /// By seat.
    pub players: HashMap<usize, Look>,
    pub names: Vec<Vec<Look>>,
    pub tokens: Vec<Look>,
    pub boards: Vec<Look>,
    /// The boards of which only the part in use is drawn.
    pub growing: Vec<usize>,
    /// Each kind, with the names of its `EACH` attributes.
    pub cards: Vec<(Look, Vec<String>)>,
    /// By kind: its name as people spell it, if the rules give one.
    pub card_titles: Vec<Option<String>>,
    /// Each `DIE`, by the list of its faces.
    pub dice: Vec<usize>,
    /// By kind: from its name to the end of its last action.
    pub card_spans: Vec<Span>,
    /// Each `FIELD` by name, with its `AT`.
    pub fields: HashMap<String, (Look, Option<(i32, i32)>)>,
}

/// What can be said of an ending, from the text round it.
#[derive(Clone, Debug, Default)]
pub struct EndingLook {
    pub grounds: Grounds,
    /// What each of its scores counts: `points`, `seeds`, `cards in hand`.
    pub units: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Grounds {
    #[default]
    Unstated,
    /// It stands in a `WHEN NONE`.
    NoMove,
    /// A test of this attribute of the current player.
    Attribute(String),
    /// Any other test.
    Test(Span),
}
