//! Name resolution: what each name in a text refers to. A local name comes first, then the game's
//! own, and then a built-in.
//!
//! It starts from the names that the parser met, so it also covers half-typed text and actions that
//! nothing runs, and it holds for any players and options.

use std::collections::HashMap;

use ruleplay_bgl_ir::value::{Class, DIRECTIONS};
use ruleplay_bgl_syntax::{Clue, Names, Occurrence, Parsed, Scope, Thing, Usage};
use ruleplay_core::Span;

pub struct Resolution {
    /// In the order of the text.
    pub mentions: Vec<Mention>,
    bindings: Vec<Binding>,
}

/// One place where a name is written.
#[derive(Clone, Copy)]
pub struct Mention {
    pub span: Span,
    pub usage: Usage,
    pub namespace: Namespace,
    /// Two mentions mean the same if they share this.
    pub binding: BindingId,
    /// The class of element that it stands for, where the text says so plainly.
    pub class: Option<Class>,
    /// The same for what has it, if it is an attribute.
    pub holder: Option<Class>,
}

pub type BindingId = usize;

/// A name in one namespace.
struct Binding {
    name: String,
    /// By its first declaration. A working variable, a built-in and an unknown name have none.
    thing: Option<Thing>,
    is_assigned: bool,
    /// `None` until something gives it a value, and then the class that all such values have.
    class: Option<Option<Class>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Game,
    Value,
    /// That of one parameter or member of a range, by where it is declared.
    Local(Span),
    /// An attribute has one name on all kinds of element.
    Attribute,
    Action,
    Event,
    Token,
    Card,
    List,
}

impl Mention {
    pub fn is_read(self) -> bool {
        matches!(self.usage, Usage::Reads(_))
    }

    pub fn is_declaration(self) -> bool {
        matches!(self.usage, Usage::Declares(_))
    }

    /// What the name is, if this mention declares or assigns it.
    pub fn makes(self) -> Option<Thing> {
        match (self.usage, self.namespace) {
            (Usage::Declares(thing), _) => Some(thing),
            (Usage::Assigns(_), Namespace::Value) => Some(Thing::Variable),
            (Usage::Assigns(_), Namespace::Attribute) => Some(Thing::Attribute),
            _ => None,
        }
    }
}

impl Resolution {
    pub fn of(text: &str, parsed: &Parsed) -> Resolution {
        let mut resolver = Resolver { text, ids: HashMap::new(), bindings: Vec::new() };
        let mut scopes = OpenScopes::new(text, &parsed.scopes);
        let innermost: Vec<_> = parsed.occurrences.iter().map(|it| scopes.round(it.span)).collect();
        let all = || parsed.occurrences.iter().zip(&innermost);
        // A name may be read before the place that makes it.
        all().for_each(|(occurrence, scope)| resolver.define(occurrence, *scope));
        let mentions =
            all().map(|(occurrence, scope)| resolver.mention(occurrence, *scope)).collect();
        let mut names = Resolution { mentions, bindings: resolver.bindings };
        parsed.occurrences.iter().enumerate().for_each(|(at, it)| names.note_value(at, it));
        for (at, (occurrence, scope)) in all().enumerate() {
            names.mentions[at].holder = occurrence.holder.and_then(|it| names.class_of(it));
            names.mentions[at].class = names.class_at(names.mentions[at], *scope);
        }
        names
    }

    /// The name that is written at exactly this place.
    pub fn at(&self, span: Span) -> Option<Mention> {
        let at = self.mentions.binary_search_by_key(&span, |mention| mention.span).ok()?;
        Some(self.mentions[at])
    }

    /// Without its `^`.
    pub fn name(&self, mention: Mention) -> &str {
        &self.bindings[mention.binding].name
    }

    /// What the name at this place is declared as.
    pub fn thing(&self, span: Span) -> Option<Thing> {
        self.bindings[self.at(span)?.binding].thing
    }

    /// Where the name at this place is declared, if it is a parameter or the member of a range.
    pub fn local(&self, span: Span) -> Option<Span> {
        if let Namespace::Local(declared) = self.at(span)?.namespace {
            Some(declared)
        } else {
            None
        }
    }

    pub fn class_of(&self, clue: Clue) -> Option<Class> {
        match clue {
            Clue::Player => Some(Class::Player),
            Clue::Field => Some(Class::Field),
            Clue::Token => Some(Class::Token),
            Clue::Card => Some(Class::Card),
            Clue::Deck => Some(Class::Deck),
            Clue::Like(span) => match self.thing(span) {
                Some(Thing::Board) => Some(Class::Field),
                Some(Thing::Token) => Some(Class::Token),
                Some(Thing::Card) => Some(Class::Card),
                _ => self.at(span)?.class,
            },
        }
    }

    fn note_value(&mut self, at: usize, occurrence: &Occurrence) {
        let class = match occurrence.usage {
            Usage::Reads(_) | Usage::Declares(Thing::Variable | Thing::Attribute) => return,
            Usage::Declares(Thing::Field) => Some(Class::Field),
            Usage::Declares(Thing::Deck | Thing::PlayerDeck) => Some(Class::Deck),
            _ => occurrence.value.and_then(|clue| self.class_of(clue)),
        };
        let known = self.bindings[self.mentions[at].binding].class.get_or_insert(class);
        *known = known.filter(|_| *known == class);
    }

    fn class_at(&self, mention: Mention, scope: Option<&Scope>) -> Option<Class> {
        use Namespace::{Attribute, Value};
        match (mention.namespace, self.name(mention)) {
            // These stay built in, even where the game assigns them.
            (Value, "currentPlayer") | (Attribute, "owner") => Some(Class::Player),
            (Attribute, "field") => Some(Class::Field),
            _ if self.bindings[mention.binding].is_own() => self.bindings[mention.binding].class?,
            (Value, "me") => Some(Class::Player),
            (Value, "this") => self.class_of(scope?.value?),
            (Attribute, "token") => Some(Class::Token),
            (Attribute, "player") => Some(Class::Player),
            (Attribute, "from" | "to") => Some(Class::Field),
            (Attribute, "top") => Some(Class::Card),
            (Attribute, "deck") => Some(Class::Deck),
            (Attribute, "next" | "previous") => mention.holder,
            (Attribute, name) => DIRECTIONS.contains(&name).then_some(Class::Field),
            _ => None,
        }
    }
}

impl Binding {
    /// Whether the game declares or assigns it, so that it is no built-in.
    fn is_own(&self) -> bool {
        self.thing.is_some() || self.is_assigned
    }
}

struct Resolver<'a> {
    text: &'a str,
    ids: HashMap<(Namespace, &'a str), BindingId>,
    bindings: Vec<Binding>,
}

impl Resolver<'_> {
    fn define(&mut self, occurrence: &Occurrence, scope: Option<&Scope>) {
        if !matches!(occurrence.usage, Usage::Reads(_)) {
            let id = self.mention(occurrence, scope).binding;
            match occurrence.usage {
                Usage::Declares(thing) => _ = self.bindings[id].thing.get_or_insert(thing),
                _ => self.bindings[id].is_assigned = true,
            }
        }
    }

    fn mention(&mut self, occurrence: &Occurrence, scope: Option<&Scope>) -> Mention {
        let (Occurrence { span, usage, .. }, name) =
            (*occurrence, name_at(self.text, occurrence.span));
        let namespace = self.namespace(occurrence, scope);
        let binding = *self.ids.entry((namespace, name)).or_insert_with(|| {
            let name = name.to_owned();
            self.bindings.push(Binding { name, thing: None, is_assigned: false, class: None });
            self.bindings.len() - 1
        });
        Mention { span, usage, namespace, binding, class: None, holder: None }
    }

    fn namespace(&self, occurrence: &Occurrence, scope: Option<&Scope>) -> Namespace {
        use Namespace::*;
        let name = name_at(self.text, occurrence.span);
        let binding = |namespace| self.ids.get(&(namespace, name)).map(|&id| &self.bindings[id]);
        let first_with_name = |all: &[Namespace]| {
            all.iter().copied().find(|&it| binding(it).is_some_and(Binding::is_own))
        };
        let (Usage::Reads(names) | Usage::Assigns(names)) = occurrence.usage else {
            return declared_in(occurrence);
        };
        match names {
            Names::Attributes => Attribute,
            Names::Actions => Action,
            Names::Events => Event,
            Names::Tokens => Token,
            Names::Cards => Card,
            Names::Lists => List,
            Names::Kinds if binding(Value).is_some_and(|it| it.thing == Some(Thing::Board)) => {
                Value
            }
            Names::Kinds => first_with_name(&[Token, Card, List, Value]).unwrap_or(Token),
            _ if let Some(declared) = scope.and_then(|it| it.declared) => Local(declared),
            // In text that did not parse, what looks like a value may be anything.
            _ if !occurrence.is_in_tree && matches!(occurrence.usage, Usage::Reads(_)) => {
                first_with_name(&[Value, Token, Card, List, Action]).unwrap_or(Value)
            }
            Names::Values | Names::Places | Names::Fields | Names::Options => Value,
        }
    }
}

fn declared_in(occurrence: &Occurrence) -> Namespace {
    match occurrence.usage {
        Usage::Declares(Thing::Game) => Namespace::Game,
        Usage::Declares(Thing::Local) => Namespace::Local(occurrence.span),
        Usage::Declares(Thing::Attribute | Thing::PlayerDeck | Thing::PlayerBoard) => {
            Namespace::Attribute
        }
        Usage::Declares(Thing::Action) => Namespace::Action,
        Usage::Declares(Thing::Event) => Namespace::Event,
        Usage::Declares(Thing::Token) => Namespace::Token,
        Usage::Declares(Thing::Card) => Namespace::Card,
        Usage::Declares(Thing::List) => Namespace::List,
        _ => Namespace::Value,
    }
}

/// Goes through the scopes along with the names of the text.
struct OpenScopes<'a> {
    text: &'a str,
    /// The next to begin is last.
    coming: Vec<&'a Scope>,
    /// By the name that they declare, innermost last. `None` is `this`.
    begun: HashMap<Option<&'a str>, Vec<&'a Scope>>,
}

impl<'a> OpenScopes<'a> {
    fn new(text: &'a str, scopes: &'a [Scope]) -> Self {
        let mut coming = Vec::from_iter(scopes);
        coming.sort_by_key(|scope| (std::cmp::Reverse(scope.within.start), scope.within.end));
        OpenScopes { text, coming, begun: HashMap::new() }
    }

    /// The innermost that gives a meaning to the name at `span`, which comes after the last one.
    fn round(&mut self, span: Span) -> Option<&'a Scope> {
        while let Some(scope) = self.coming.pop_if(|scope| scope.within.start <= span.start) {
            let name = scope.declared.map(|it| name_at(self.text, it));
            self.begun.entry(name).or_default().push(scope);
        }
        let mut innermost = |name| {
            let begun = self.begun.get_mut(&name)?;
            while begun.pop_if(|scope| scope.within.end <= span.start).is_some() {}
            begun.last().copied()
        };
        let name = name_at(self.text, span);
        innermost(Some(name)).or_else(|| innermost(None).filter(|_| name == "this"))
    }
}

fn name_at(text: &str, span: Span) -> &str {
    text[span.range()].trim_start_matches('^')
}
