//! Which kind of element stands before a dot, where the words near it show that.

use std::collections::HashMap;

use ruleplay_bgl_ir::value::{Class, DIRECTIONS};

use super::{Analysis, Mention, Role, Space, Thing};

/// The most lexemes that are read backwards for one answer.
const LOOK_BACK: usize = 200;

/// Whose attributes are in the braces of the declaration that starts with `word`.
pub fn declared_by(word: &str) -> Option<Class> {
    match word {
        "PLAYERS" => Some(Class::Player),
        "FIELD" | "GRID" | "HEXGRID" | "TRACK" | "RING" => Some(Class::Field),
        "TOKEN" => Some(Class::Token),
        "CARD" => Some(Class::Card),
        _ => None,
    }
}

pub struct Classes<'a> {
    analysis: &'a Analysis,
    /// What each name holds, if all that declares or assigns it agrees.
    held: HashMap<(Space, &'a str), Option<Class>>,
}

impl<'a> Classes<'a> {
    pub fn of(analysis: &'a Analysis) -> Classes<'a> {
        let mut held = HashMap::new();
        for &mention in analysis.mentions.iter().filter(|mention| mention.role != Role::Reads) {
            let at = analysis.place_of(mention.span.start);
            let class = match mention.role {
                Role::Declares(Thing::Field) => Some(Class::Field),
                Role::Declares(Thing::Deck | Thing::PlayerDeck) => Some(Class::Deck),
                _ if analysis.sign_before(at, 1) == "AS" && at >= 2 => kind(analysis, at - 2),
                _ => None,
            };
            let known = held.entry(analysis.identity(mention)).or_insert(class);
            *known = known.filter(|_| *known == class);
        }
        Classes { analysis, held }
    }

    /// Whose attribute a mention declares or assigns.
    pub fn holder(&self, mention: Mention) -> Option<Class> {
        match mention.role {
            Role::Declares(_) => declared_by(self.analysis.heading_of(mention.span)),
            _ => self.ending_at(self.analysis.place_of(mention.span.start).checked_sub(2)?),
        }
    }

    /// The class of the value whose last lexeme is at this place in the code.
    pub fn ending_at(&self, mut at: usize) -> Option<Class> {
        let analysis = self.analysis;
        for _ in 0..LOOK_BACK {
            if analysis.sign(at) == "]" {
                return Some(Class::Field);
            }
            let span = analysis.code[at].span;
            let mention = analysis.mention_at(span.start).filter(|it| it.span == span)?;
            return match analysis.identity(mention) {
                (Space::Attribute, "owner") => Some(Class::Player),
                (Space::Attribute, "field") => Some(Class::Field),
                identity if self.held.contains_key(&identity) => self.held[&identity],
                (Space::Value, "me" | "currentPlayer") => Some(Class::Player),
                (Space::Value, "this") => this(analysis, at),
                (Space::Attribute, "token") => Some(Class::Token),
                (Space::Attribute, "top") => Some(Class::Card),
                (Space::Attribute, "deck") => Some(Class::Deck),
                (Space::Attribute, "next" | "previous") => {
                    at = at.checked_sub(2)?;
                    continue;
                }
                (Space::Attribute, name) => DIRECTIONS.contains(&name).then_some(Class::Field),
                _ => None,
            };
        }
        None
    }
}

/// The class of the members of the kind that is written at `at`.
fn kind(analysis: &Analysis, at: usize) -> Option<Class> {
    match analysis.sign(at) {
        "PLAYER" => Some(Class::Player),
        "DECK" => Some(Class::Deck),
        "" => match analysis.mention_at(analysis.code[at].span.start)?.space {
            Space::Token => Some(Class::Token),
            Space::Card => Some(Class::Card),
            Space::Value => starts_range(analysis, at).then_some(Class::Field),
            _ => None,
        },
        word => declared_by(word),
    }
}

pub fn starts_range(analysis: &Analysis, at: usize) -> bool {
    matches!(
        (analysis.sign_before(at, 2), analysis.sign_before(at, 1)),
        (_, "SELECT" | "EACH") | ("COUNT" | "ANY" | "FIRST", "(")
    ) || analysis.sign_before(at, 2) == "SELECT" && analysis.sign(at + 1) == "AS"
}

/// Reads back from a `this` to the range whose candidate it is.
fn this(analysis: &Analysis, from: usize) -> Option<Class> {
    let (mut closed, mut is_in_filter) = (0, false);
    for at in (0..from).rev().take(LOOK_BACK) {
        match analysis.sign(at) {
            ")" => closed += 1,
            "(" if closed > 0 => closed -= 1,
            _ if closed > 0 => {}
            "WHERE" => is_in_filter = true,
            "HIGHEST" | "LOWEST" | "WINNERS" => return Some(Class::Player),
            "GRID" | "HEXGRID" => return Some(Class::Field),
            "CONDITION" => return Some(Class::Card),
            "WHILE" if matches!(bracket_around(analysis, at), "RAY" | "GROUP" | "LINE") => {
                return Some(Class::Field);
            }
            "{" | "}" | "SELECT" | "SUM" | "MIN" | "MAX" | "=" => return None,
            _ if is_in_filter && starts_range(analysis, at) => {
                // A query that names its candidate leaves `this` alone.
                let is_named =
                    analysis.sign(at + 1) == "AS" && !bracket_around(analysis, at).is_empty();
                if !is_named {
                    return kind(analysis, at);
                }
                is_in_filter = false;
            }
            _ => {}
        }
        let start = analysis.code[at].span.start;
        if analysis.items.binary_search_by_key(&start, |item| item.start).is_ok() {
            break;
        }
    }
    None
}

/// The word before the innermost bracket that is open at `from`.
fn bracket_around(analysis: &Analysis, from: usize) -> &str {
    let mut closed = 0;
    let open = (0..from).rev().take(LOOK_BACK).find(|&at| {
        closed += i32::from(analysis.sign(at) == ")") - i32::from(analysis.sign(at) == "(");
        closed < 0
    });
    open.map_or("", |at| analysis.sign_before(at, 1))
}
