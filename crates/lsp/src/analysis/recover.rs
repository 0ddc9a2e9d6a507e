//! Guesses what the names are in text that is not in the tree, from the words beside them.

use std::collections::HashSet;

use ruleplay_bgl_syntax::LexemeKind;
use ruleplay_core::Span;

use super::{Analysis, Mention, Role, Scope, Space, Thing, classes};

pub fn add_skipped_names(analysis: &mut Analysis) {
    let known: HashSet<_> = analysis.mentions.iter().map(|mention| mention.span).collect();
    let (mut mentions, mut scopes) = (Vec::new(), Vec::new());
    let (mut braces, mut brackets, mut item) = (0, Vec::new(), 0);
    for (at, lexeme) in analysis.code.iter().enumerate() {
        let starts = |items: &[Span]| items.binary_search_by_key(&lexeme.span.start, |it| it.start);
        if starts(&analysis.items).is_ok() {
            item = at;
            brackets.clear();
        }
        if starts(&analysis.parts).is_ok() {
            braces = 0;
        }
        match analysis.sign(at) {
            "{" => braces += 1,
            "}" => braces -= 1,
            "(" => brackets.push(at),
            ")" => drop(brackets.pop()),
            _ if lexeme.kind == LexemeKind::Name && !known.contains(&lexeme.span) => {
                let bracket = brackets.last().copied();
                let name = Skipped { analysis, at, span: lexeme.span, item, braces, bracket };
                let within = name.scope();
                scopes.extend(within.map(|within| Scope { declared: name.span, within }));
                mentions.push(match within.map(|_| Thing::Local).or_else(|| name.declares()) {
                    Some(thing) => Mention::declaring(name.span, thing),
                    None => name.used(),
                });
            }
            _ => {}
        }
    }
    analysis.mentions.extend(mentions);
    analysis.scopes.extend(scopes);
}

/// The most lexemes that are searched for the end of a scope.
const LONGEST_SCOPE: usize = 5_000;

struct Skipped<'a> {
    analysis: &'a Analysis,
    /// Its place in the code, as are `item` and `bracket`.
    at: usize,
    span: Span,
    /// Where the latest item started.
    item: usize,
    /// How many braces are open.
    braces: i32,
    /// The innermost `(` that is open.
    bracket: Option<usize>,
}

impl Skipped<'_> {
    fn before(&self, distance: usize) -> &str {
        self.analysis.sign_before(self.at, distance)
    }

    fn after(&self) -> &str {
        self.analysis.sign(self.at + 1)
    }

    /// Where it counts, if it declares a local name.
    fn scope(&self) -> Option<Span> {
        let analysis = self.analysis;
        let is_parameter = self.bracket == Some(self.item + 2)
            && matches!(analysis.sign(self.item), "DEFINE" | "ACTION");
        let part = analysis.part_around(self.span)?;
        let after_part = analysis.place_of(part.end);
        let (start, end) = match self.bracket {
            _ if is_parameter => (self.at, after_part),
            _ if self.before(1) != "AS" => return None,
            Some(open) => {
                let item = analysis.item_around(self.span).unwrap_or(part);
                (open, self.closing(open, ["(", ")"], analysis.place_of(item.end)))
            }
            None if self.before(3) == "EACH" => {
                (self.at, self.closing(self.at, ["{", "}"], after_part))
            }
            None => return None,
        };
        let end = analysis.code.get(end).map_or(analysis.text.len() as u32, |it| it.span.start);
        Some(Span { start: analysis.code[start].span.end, end })
    }

    /// What closes the first `open` from `from` on, or else `limit`.
    fn closing(&self, from: usize, [open, close]: [&str; 2], limit: usize) -> usize {
        let mut depth = 0;
        let mut places = (from..limit).take(LONGEST_SCOPE);
        let found = places.find(|&at| {
            let sign = self.analysis.sign(at);
            depth += i32::from(sign == open) - i32::from(sign == close);
            sign == close && depth <= 0
        });
        found.unwrap_or(limit)
    }

    fn declares(&self) -> Option<Thing> {
        let heading = self.analysis.heading_of(self.span);
        let is_first = self.at == self.item + 1;
        Some(match self.before(1) {
            "DECK" if self.braces > 0 => Thing::PlayerDeck,
            "DECK" => Thing::Deck,
            "GAME" if is_first => Thing::Game,
            "OPTION" => Thing::Option,
            "NAMES" => Thing::List,
            "DEFINE" => Thing::Define,
            "ACTION" => Thing::Action,
            "GRID" | "HEXGRID" | "TRACK" | "RING" => Thing::Board,
            "FIELD" if is_first => Thing::Field,
            "TOKEN" if is_first => Thing::Token,
            "CARD" if is_first => Thing::Card,
            _ if heading == "NAMES" => Thing::Member,
            _ if self.after() != "=" || self.before(1) == "." => return None,
            _ if self.braces == 1 && classes::declared_by(heading).is_some() => Thing::Attribute,
            _ if self.braces == 0 && matches!(heading, "" | "SECRET") => Thing::Variable,
            _ => return None,
        })
    }

    fn used(&self) -> Mention {
        let is_assigned = matches!(self.after(), "=" | "+=" | "-=")
            || self.before(1) == "AS" && self.after() != ".";
        let space = match self.before(1) {
            "." if !self.starts_line() => Space::Attribute,
            "DO" => Space::Action,
            "SPAWN" => Space::Token,
            _ if classes::starts_range(self.analysis, self.at) => Space::Kind,
            _ if is_assigned => Space::Value,
            _ => Space::Unsure,
        };
        let role = if is_assigned { Role::Assigns } else { Role::Reads };
        Mention { span: self.span, space, role }
    }

    fn starts_line(&self) -> bool {
        let gap = self.analysis.code[self.at - 1].span.end as usize..self.span.start as usize;
        self.analysis.text[gap].contains('\n')
    }
}
