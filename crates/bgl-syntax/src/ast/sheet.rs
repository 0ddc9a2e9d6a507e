//! `CARDS FROM`: which column of a spreadsheet is what. The cards themselves are ordinary declarations,
//! in a copy that whoever opens the file adds after the rules.

use ruleplay_core::Span;

use super::{Name, Text};

#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub file: Text,
    pub tab: Option<Text>,
    /// A heading, and what a row must have under it.
    pub filter: Option<(Text, Text)>,
    pub deck: Option<Name>,
    pub columns: Vec<Columns>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Columns {
    pub meaning: Meaning,
    /// At least one.
    pub headings: Vec<Text>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Name,
    Copies,
    Text,
    Image,
    Color,
    Action,
    Condition,
    /// From `ON` to the end of its parameters.
    Trigger(Span),
    Attribute(SheetAttribute),
}

#[derive(Clone, Debug, PartialEq)]
pub struct SheetAttribute {
    pub name: Name,
    /// The list in its `[ ]`.
    pub entries: Option<Name>,
    /// The list after `AS`.
    pub words: Option<Name>,
    pub unit: Option<Text>,
    /// After `WITH`: what a cell may say, and the number or name that this stands for.
    pub stand_ins: Vec<(Text, Span)>,
}
