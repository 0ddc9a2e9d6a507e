//! The names of a BGL text, and which of them mean the same thing.
//!
//! The compiler writes each `DEFINE` out where it is used, and gives up on broken text, so it
//! cannot say. This follows its rules: a local name first, then the game's own, then a built-in.

pub mod classes;
mod recover;
mod walk;

use std::cmp::Reverse;
use std::collections::HashSet;

use ruleplay_bgl_syntax::{Lexeme, LexemeKind, lexemes, parse};
use ruleplay_core::Span;

pub struct Analysis {
    pub text: String,
    pub code: Vec<Lexeme>,
    pub comments: Vec<Lexeme>,
    /// Each declaration, action and entry of a list, before those within it.
    pub items: Vec<Span>,
    /// The items that are within no other.
    pub parts: Vec<Span>,
    /// In the order of the text.
    pub mentions: Vec<Mention>,
    pub scopes: Vec<Scope>,
    /// The bodies of actions, each with a name that its callers do not share.
    own_names: HashSet<(Span, String)>,
}

/// One place where a name is written.
#[derive(Clone, Copy)]
pub struct Mention {
    pub span: Span,
    pub space: Space,
    pub role: Role,
}

/// Two names mean the same if they are spelt the same and are in the same space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Game,
    Value,
    /// A parameter or the name of a range, by where it is declared.
    Local(Span),
    /// An attribute has one name on all kinds of element.
    Attribute,
    Action,
    Token,
    Card,
    List,
    /// Until it is looked up: a board, a token, a card or a list.
    Kind,
    /// Until it is looked up: anything, in text that did not parse.
    Unsure,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Declares(Thing),
    Assigns,
    Reads,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thing {
    Game,
    Variable,
    Option,
    Member,
    Field,
    Deck,
    Board,
    Define,
    Local,
    Attribute,
    PlayerDeck,
    Action,
    Token,
    Card,
    List,
}

/// Where a local name can be used.
#[derive(Clone, Copy)]
pub struct Scope {
    pub declared: Span,
    pub within: Span,
}

impl Mention {
    fn declaring(span: Span, thing: Thing) -> Mention {
        let space = match thing {
            Thing::Game => Space::Game,
            Thing::Local => Space::Local(span),
            Thing::Attribute | Thing::PlayerDeck => Space::Attribute,
            Thing::Action => Space::Action,
            Thing::Token => Space::Token,
            Thing::Card => Space::Card,
            Thing::List => Space::List,
            _ => Space::Value,
        };
        Mention { span, space, role: Role::Declares(thing) }
    }

    /// What the name is, if this mention makes it.
    pub fn makes(self) -> Option<Thing> {
        match (self.role, self.space) {
            (Role::Declares(thing), _) => Some(thing),
            (Role::Assigns, Space::Value) => Some(Thing::Variable),
            (Role::Assigns, Space::Attribute) => Some(Thing::Attribute),
            _ => None,
        }
    }
}

impl Analysis {
    pub fn of(text: String) -> Analysis {
        let parsed = parse(&text);
        let lexemes = lexemes(&text, &parsed).into_iter();
        let (comments, code) = lexemes.partition(|it| it.kind == LexemeKind::Comment);
        let (mentions, scopes) = walk::names(&parsed.game);
        let own_names = ruleplay_bgl_front::own_names(&parsed.game);
        let mut items = parsed.items;
        items.retain(|item| item.start < item.end);
        items.sort_by_key(|item| (item.start, Reverse(item.end)));
        let mut parts = items.clone();
        parts.dedup_by(|item, part| item.start < part.end);
        let mut analysis =
            Analysis { text, code, comments, items, parts, mentions, scopes, own_names };
        recover::add_skipped_names(&mut analysis);
        analysis.mentions.sort_by_key(|mention| mention.span);
        analysis.bind_locals();
        analysis.look_up_the_rest();
        analysis
    }

    fn bind_locals(&mut self) {
        self.scopes.sort_by_key(|scope| (scope.within.start, Reverse(scope.within.end)));
        let (mut coming, mut open) = (self.scopes.iter().peekable(), Vec::new());
        for mention in &mut self.mentions {
            let at = mention.span.start;
            open.extend(std::iter::from_fn(|| coming.next_if(|it| it.within.start <= at)));
            open.retain(|scope: &&Scope| at < scope.within.end);
            let name = |span| name_in(&self.text, span);
            if matches!(mention.space, Space::Value | Space::Unsure)
                && !matches!(mention.role, Role::Declares(_))
                && let Some(scope) = open.iter().rfind(|it| name(it.declared) == name(mention.span))
            {
                mention.space = Space::Local(scope.declared);
            }
        }
    }

    fn look_up_the_rest(&mut self) {
        let name = |mention: &Mention| name_in(&self.text, mention.span);
        let making = || self.mentions.iter().filter(|mention| mention.makes().is_some());
        let made: HashSet<_> = making().map(|it| (it.space, name(it))).collect();
        let boards = making().filter(|it| it.makes() == Some(Thing::Board));
        let boards: HashSet<_> = boards.map(name).collect();
        for mention in &mut self.mentions {
            use Space::{Action, Card, Kind, List, Token, Unsure, Value};
            let (spaces, otherwise): (&[Space], _) = match mention.space {
                Kind if boards.contains(name(mention)) => (&[], Value),
                Kind => (&[Token, Card, List], Token),
                Unsure => (&[Value, Token, Card, List, Action], Value),
                _ => continue,
            };
            let found = spaces.iter().find(|&&space| made.contains(&(space, name(mention))));
            mention.space = found.copied().unwrap_or(otherwise);
        }
    }

    /// Without its `^`.
    pub fn name(&self, span: Span) -> &str {
        name_in(&self.text, span)
    }

    pub fn identity(&self, mention: Mention) -> (Space, &str) {
        (mention.space, self.name(mention.span))
    }

    /// How a word or a sign is written, by its place in `code`. Anything else is empty.
    pub fn sign(&self, at: usize) -> &str {
        match self.code.get(at) {
            Some(Lexeme { kind: LexemeKind::Word(word), .. }) => word,
            Some(Lexeme { kind: LexemeKind::Sign, span, .. }) => &self.text[span.range()],
            _ => "",
        }
    }

    /// The same for the place `distance` before `at`.
    pub fn sign_before(&self, at: usize, distance: usize) -> &str {
        at.checked_sub(distance).map_or("", |at| self.sign(at))
    }

    /// The place in `code` of the first lexeme from `offset` on.
    pub fn place_of(&self, offset: u32) -> usize {
        self.code.partition_point(|lexeme| lexeme.span.start < offset)
    }

    /// A cursor just after a name is still at it.
    pub fn mention_at(&self, offset: u32) -> Option<Mention> {
        let at = self.mentions.partition_point(|mention| mention.span.end < offset);
        self.mentions.get(at).copied().filter(|mention| mention.span.start <= offset)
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
        let identity = self.identity(mention);
        self.mentions.iter().copied().filter(move |&other| self.identity(other) == identity)
    }

    /// Its declarations. A working variable has none: it gets the last assignment up to `mention`,
    /// or else the first, leaving out those that another action keeps to itself.
    pub fn origins(&self, mention: Mention) -> Vec<Mention> {
        let (declared, mut assigned): (Vec<_>, Vec<_>) = self
            .alike(mention)
            .filter(|other| other.makes().is_some())
            .partition(|other| other.role != Role::Assigns);
        if !declared.is_empty() || self.identity(mention) == (Space::Value, "currentPlayer") {
            return declared;
        }
        let is_own = |name: &str| self.identity(mention) == (Space::Value, name);
        let bodies = self.own_names.iter().filter(|(_, name)| is_own(name));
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

fn name_in(text: &str, span: Span) -> &str {
    text[span.range()].trim_start_matches('^')
}
