//! What the text says of how things look. None of it affects play.

use std::collections::HashMap;

use ruleplay_core::Span;
use ruleplay_core::scene::Colour;

#[derive(Clone, Debug, Default)]
pub struct Look {
    pub caption: Option<String>,
    pub colour: Option<Colour>,
}

/// The lists have the order of the `World`'s.
#[derive(Debug, Default)]
pub struct Looks {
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
    /// By kind: from its name to the end of its last action.
    pub card_spans: Vec<Span>,
    /// Each `FIELD` by name, with its `AT`.
    pub fields: HashMap<String, (Look, Option<(i32, i32)>)>,
}
