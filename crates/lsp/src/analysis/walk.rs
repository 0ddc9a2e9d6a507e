//! Finds the names in a tree.

use ruleplay_bgl_syntax::ast::{
    Action, ActionKind, Block, Deck, Declaration, Expr, ExprKind, Game, Initial, Kind, KindWord,
    Name, Offer, Query, Range, SayPart, Shape, Size, Source, SourceKind, Step, Target, Variable,
};
use ruleplay_core::Span;

use super::{Mention, Role, Scope, Space, Thing};

pub fn names(game: &Game) -> (Vec<Mention>, Vec<Scope>) {
    let mut walk = Walk::default();
    walk.declare(&game.name, Thing::Game);
    walk.attributes(&game.players.variables);
    game.players.decks.iter().for_each(|deck| walk.deck(deck, Thing::PlayerDeck));
    walk.blocks(game.players.setups.iter().map(|setup| &setup.block));
    game.declarations.iter().for_each(|declaration| walk.declaration(declaration));
    walk.blocks([&game.rules]);
    // The parser makes up an empty name where one is missing.
    walk.mentions.retain(|mention| mention.span.start < mention.span.end);
    (walk.mentions, walk.scopes)
}

#[derive(Default)]
struct Walk {
    mentions: Vec<Mention>,
    scopes: Vec<Scope>,
}

impl Walk {
    fn declare(&mut self, name: &Name, thing: Thing) {
        self.mentions.push(Mention::declaring(name.span, thing));
    }

    fn read(&mut self, name: &Name, space: Space) {
        self.mentions.push(Mention { span: name.span, space, role: Role::Reads });
    }

    fn locals<'a>(&mut self, names: impl IntoIterator<Item = &'a Name>, within: &[Span]) {
        for name in names {
            self.declare(name, Thing::Local);
            self.scopes.extend(within.iter().map(|&within| Scope { declared: name.span, within }));
        }
    }

    fn declaration(&mut self, declaration: &Declaration) {
        match declaration {
            Declaration::Variable(variable) => self.variable(variable, Thing::Variable),
            Declaration::Deck(deck) => self.deck(deck, Thing::Deck),
            Declaration::Option { name, .. } => self.declare(name, Thing::Option),
            Declaration::Names { name, members } => {
                self.declare(name, Thing::List);
                members.iter().for_each(|(member, _)| self.declare(member, Thing::Member));
            }
            Declaration::Setup(block) => self.blocks([block]),
            Declaration::Token(token) => {
                self.declare(&token.name, Thing::Token);
                self.sizes(&token.limit);
                self.attributes(&token.variables);
            }
            Declaration::Field(field) => {
                self.declare(&field.name, Thing::Field);
                field.neighbours.iter().for_each(|name| self.read(name, Space::Value));
                self.attributes(&field.variables);
            }
            Declaration::Board(board) => {
                self.declare(&board.name, Thing::Board);
                match &board.shape {
                    Shape::Grid { width, height, filter, .. } => {
                        self.sizes([width, height]);
                        self.values(filter);
                    }
                    Shape::Track { length, .. } => self.sizes([length]),
                }
                self.attributes(&board.variables);
            }
            Declaration::Card(card) => {
                self.declare(&card.name, Thing::Card);
                self.attributes(&card.variables);
                self.blocks(&card.action);
                self.values(&card.condition);
            }
            Declaration::Define(define) => {
                self.declare(&define.name, Thing::Define);
                self.locals(&define.parameters, &[define.body.span]);
                self.value(&define.body);
            }
            Declaration::Action(action) => {
                self.declare(&action.name, Thing::Action);
                self.locals(&action.parameters, &[action.body.span]);
                self.blocks([&action.body]);
            }
        }
    }

    fn deck(&mut self, deck: &Deck, thing: Thing) {
        self.declare(&deck.name, thing);
        deck.cards.iter().for_each(|(_, card)| self.read(card, Space::Card));
    }

    fn attributes(&mut self, variables: &[Variable]) {
        variables.iter().for_each(|variable| self.variable(variable, Thing::Attribute));
    }

    fn variable(&mut self, variable: &Variable, thing: Thing) {
        self.declare(&variable.name, thing);
        match &variable.initial {
            Initial::Path(names) => {
                for (at, name) in names.iter().enumerate() {
                    self.read(name, if at == 0 { Space::Value } else { Space::Attribute });
                }
            }
            Initial::EachName(name) => self.read(name, Space::List),
            Initial::EachNumber(low, high) => self.sizes([low, high]),
            Initial::Int(_) | Initial::Error => {}
        }
    }

    fn sizes<'a>(&mut self, sizes: impl IntoIterator<Item = &'a Size>) {
        for size in sizes {
            if let Size::Option(name) = size {
                self.read(name, Space::Value);
            }
        }
    }

    fn blocks<'a>(&mut self, blocks: impl IntoIterator<Item = &'a Block>) {
        blocks.into_iter().flat_map(|block| &block.actions).for_each(|action| self.action(action));
    }

    fn action(&mut self, action: &Action) {
        use ActionKind::*;
        match &action.kind {
            Assign { target, value, .. } => {
                self.target(target);
                self.value(value);
            }
            Spawn { kind, target, field } => {
                self.read(kind, Space::Token);
                target.iter().for_each(|target| self.target(target));
                self.value(field);
            }
            Destroy(it) | Shuffle(it) | Resolve(it) | NextTurn(it) | Winners(it) => self.value(it),
            MoveToken { token: moved, field: to } | MoveCard { card: moved, deck: to } => {
                self.values([moved, to]);
            }
            Deal { count, from, to } => self.values(count.iter().chain([from, to])),
            Roll { low, high, target, .. } => {
                self.values([low, high]);
                self.target(target);
            }
            Reveal { subject, to } => self.values(to.iter().chain([subject])),
            Say { parts, to } => self.values(parts.iter().filter_map(SayPart::value).chain(to)),
            Decide { arms, when_none, otherwise } => {
                arms.iter().for_each(|arm| self.offer(&arm.offer));
                self.blocks(arms.iter().map(|arm| &arm.body).chain(when_none).chain(otherwise));
            }
            If { branches, otherwise } => {
                self.values(branches.iter().map(|(condition, _)| condition));
                self.blocks(branches.iter().map(|(_, block)| block).chain(otherwise));
            }
            While { condition: head, body }
            | Repeat { count: head, body }
            | ForPlayer { player: head, body } => {
                self.value(head);
                self.blocks([body]);
            }
            ForEach { range, body } => {
                self.range(range, &[body.span]);
                self.blocks([body]);
            }
            ForEveryone(body) => self.blocks([body]),
            Do { name, arguments } => {
                self.read(name, Space::Action);
                self.values(arguments);
            }
            Rank { keys, .. } => self.values(keys),
            EndTurn | Win | Lose | EndGame => {}
        }
    }

    fn offer(&mut self, offer: &Offer) {
        match offer {
            Offer::Label { condition, .. } => self.values(condition),
            Offer::Select(select) => {
                select.kind.iter().for_each(|kind| self.kind(kind));
                self.target(&select.target);
                select.source.iter().for_each(|source| self.source(source));
                self.values(&select.filter);
            }
        }
    }

    fn target(&mut self, Target { element, name }: &Target) {
        let space = if element.is_some() { Space::Attribute } else { Space::Value };
        self.mentions.push(Mention { span: name.span, space, role: Role::Assigns });
        self.values(element);
    }

    fn kind(&mut self, kind: &Kind) {
        if matches!(kind.word, KindWord::Named(_)) {
            self.mentions.push(Mention { span: kind.span, space: Space::Kind, role: Role::Reads });
        }
    }

    /// `named_within` is where its `AS` counts.
    fn range(&mut self, range: &Range, named_within: &[Span]) {
        self.kind(&range.kind);
        self.locals(&range.alias, named_within);
        range.source.iter().for_each(|source| self.source(source));
        self.values(&range.filter);
    }

    fn source(&mut self, source: &Source) {
        match &source.kind {
            SourceKind::Element(it) | SourceKind::Around(it) => self.value(it),
            SourceKind::Numbers(a, b) | SourceKind::Group { from: a, condition: b } => {
                self.values([a, b]);
            }
            SourceKind::Ray { from, direction, condition } => {
                self.values(condition.iter().chain([from, direction]));
            }
        }
    }

    fn values<'a>(&mut self, values: impl IntoIterator<Item = &'a Expr>) {
        values.into_iter().for_each(|value| self.value(value));
    }

    fn value(&mut self, value: &Expr) {
        use ExprKind::*;
        match &value.kind {
            Name(name) => self.read(name, Space::Value),
            Call { name, arguments } => {
                self.read(name, Space::Value);
                self.values(arguments);
            }
            Path { root, steps } => {
                self.value(root);
                for step in steps {
                    match step {
                        Step::Attribute(name) => self.read(name, Space::Attribute),
                        Step::Index { first, second, .. } => {
                            self.values(second.iter().chain([first]))
                        }
                    }
                }
            }
            Negate(it) | Not(it) | Playable(it) => self.value(it),
            Arithmetic { first, rest } => {
                self.values(rest.iter().map(|(_, operand)| operand).chain([&**first]));
            }
            Compare { left: a, right: b, .. } | Line { through: a, condition: b } => {
                self.values([&**a, b]);
            }
            And(parts) | Or(parts) => self.values(parts),
            Conditional { condition, then, otherwise } => {
                self.values([&**condition, then, otherwise]);
            }
            ExprKind::Query { query, range } => self.query(query, range),
            Int(_) | Error => {}
        }
    }

    fn query(&mut self, query: &Query, range: &Range) {
        let value = match query {
            Query::Sum(value) | Query::Min(value) | Query::Max(value) => Some(&**value),
            Query::Count | Query::Any | Query::First => None,
        };
        let within: Vec<_> = range.filter.iter().chain(value).map(|it| it.span).collect();
        self.range(range, &within);
        self.values(value);
    }
}
