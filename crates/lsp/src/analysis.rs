//! A BGL text as an editor asks about it: by place. What its names mean comes from the compiler.

use std::cmp::Reverse;
use std::collections::HashSet;

use ruleplay_bgl_front::{Mention, Namespace, Resolution, own_names};
use ruleplay_bgl_syntax::{Lexeme, LexemeKind, Scope, lexemes, parse};
use ruleplay_core::Span;

pub struct Analysis {
    pub text: String,
    pub code: Vec<Lexeme>,
    pub comments: Vec<Lexeme>,
    /// Each declaration, action and entry of a list, before those within it.
    pub items: Vec<Span>,
    /// The items that are within no other.
    pub parts: Vec<Span>,
    pub names: Resolution,
    pub scopes: Vec<Scope>,
    /// The bodies of actions, each with a name that its callers do not share.
    own_names: HashSet<(Span, String)>,
}

impl Analysis {
    pub fn of(text: String) -> Analysis {
        let parsed = parse(&text);
        let (comments, code) =
            lexemes(&text, &parsed).into_iter().partition(|it| it.kind == LexemeKind::Comment);
        let names = Resolution::of(&text, &parsed);
        let own_names = own_names(&parsed.game, &names);
        let mut items = parsed.items;
        items.retain(|item| item.start < item.end);
        items.sort_by_key(|item| (item.start, Reverse(item.end)));
        let mut parts = items.clone();
        parts.dedup_by(|item, part| item.start < part.end);
        Analysis { text, code, comments, items, parts, names, scopes: parsed.scopes, own_names }
    }

    /// How a word or a sign is written, by its place in `code`. Anything else is empty.
    pub fn sign(&self, at: usize) -> &str {
        match self.code.get(at) {
            Some(Lexeme { kind: LexemeKind::Word(word), .. }) => word,
            Some(Lexeme { kind: LexemeKind::Sign, span, .. }) => &self.text[span.range()],
            _ => "",
        }
    }

    /// The place in `code` of the first lexeme from `offset` on.
    pub fn place_of(&self, offset: u32) -> usize {
        self.code.partition_point(|lexeme| lexeme.span.start < offset)
    }

    /// A cursor just after a name is still at it.
    pub fn mention_at(&self, offset: u32) -> Option<Mention> {
        let all = &self.names.mentions;
        let at = all.partition_point(|mention| mention.span.end < offset);
        all.get(at).copied().filter(|mention| mention.span.start <= offset)
    }

    pub fn word_at(&self, offset: u32) -> Option<(&'static str, Span)> {
        let near = &self.code[self.code.partition_point(|it| it.span.end < offset)..];
        near.iter().take_while(|it| it.span.start <= offset).find_map(|it| match it.kind {
            LexemeKind::Word(word) => Some((word, it.span)),
            _ => None,
        })
    }

    /// Every mention of what `mention` means.
    pub fn alike(&self, mention: Mention) -> impl Iterator<Item = Mention> {
        self.names.mentions.iter().copied().filter(move |other| other.binding == mention.binding)
    }

    /// Its declarations. A working variable has none: it gets the last assignment up to `mention`,
    /// or else the first, leaving out those that another action keeps to itself.
    pub fn origins(&self, mention: Mention) -> Vec<Mention> {
        let (declared, mut assigned): (Vec<_>, Vec<_>) = self
            .alike(mention)
            .filter(|other| other.makes().is_some())
            .partition(|other| other.is_declaration());
        let is_called =
            |name: &str| mention.namespace == Namespace::Value && self.names.name(mention) == name;
        if !declared.is_empty() || is_called("currentPlayer") {
            return declared;
        }
        let bodies = self.own_names.iter().filter(|(_, name)| is_called(name));
        let parts = bodies.filter_map(|&(body, _)| self.part_around(body));
        let mut others: HashSet<_> = parts.map(Some).collect();
        others.remove(&self.part_around(mention.span));
        let is_shared = |other: &Mention| !others.contains(&self.part_around(other.span));
        if assigned.iter().any(is_shared) {
            assigned.retain(is_shared);
        }
        let last = assigned.iter().rfind(|other| other.span <= mention.span);
        last.or(assigned.first()).into_iter().copied().collect()
    }

    /// Whether the `]` at this place in `code` is that of `chips[g]`, and not of a board or a field.
    pub fn closes_entry(&self, at: usize) -> bool {
        let mut depth = 0;
        let open = (1..=at).rfind(|&at| {
            depth += i32::from(self.sign(at) == "]") - i32::from(self.sign(at) == "[");
            depth == 0
        });
        let name = open.and_then(|open| self.names.at(self.code[open - 1].span));
        let is_indexed =
            |it: &Mention| it.is_declaration() && self.sign(self.place_of(it.span.end)) == "[";
        name.is_some_and(|name| self.origins(name).iter().any(is_indexed))
    }

    /// The innermost item round `span`.
    pub fn item_around(&self, span: Span) -> Option<Span> {
        let begun = &self.items[..self.items.partition_point(|item| item.start <= span.start)];
        let part = self.part_around(span)?;
        begun.iter().copied().rfind(|item| item.end >= span.end).or(Some(part))
    }

    pub fn part_around(&self, span: Span) -> Option<Span> {
        let at = self.parts.partition_point(|part| part.end < span.end);
        self.parts.get(at).copied().filter(|part| part.start <= span.start)
    }

    /// The word that starts the declaration round `span`.
    pub fn heading_of(&self, span: Span) -> &str {
        self.part_around(span).map_or("", |part| self.sign(self.place_of(part.start)))
    }
}
