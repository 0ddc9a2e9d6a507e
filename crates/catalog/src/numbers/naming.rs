//! Gives each number in a BGL text its names.

use std::collections::{BTreeMap, HashSet};

use ruleplay_bgl_syntax::ast::{
    Deck, Declaration, Game, Initial, Int, OptionValues, Size, Variable,
};
use ruleplay_bgl_syntax::{Lexeme, LexemeKind, Parsed, lexemes};
use ruleplay_core::{Source, Span};

use super::number::{Number, Role};

/// In the order of the text. Those of examples are left out.
pub(super) fn all(source: &Source, parsed: &Parsed) -> Vec<Number> {
    let (game, words) = (&parsed.game, lexemes(source.text(), parsed));
    let mut list = List { source, game, numbers: BTreeMap::new() };
    list.add_declared(&words);
    list.add_copies();
    list.add_the_rest(&words);
    let (mut numbers, mut taken) = (Vec::from_iter(list.numbers.into_values()), HashSet::new());
    // An option keeps its name whatever else has it.
    let (options, others): (Vec<_>, Vec<_>) = numbers.iter_mut().partition(|it| it.is_option);
    for number in options.into_iter().chain(others) {
        number.names.retain(|name| taken.insert(name.clone()));
    }
    for on_line in numbers.chunk_by_mut(|a, b| a.line == b.line) {
        let is_alone = on_line.iter().filter(|it| it.width > 0).count() == 1;
        for (number, nth) in on_line.iter_mut().filter(|it| it.width > 0).zip(1..) {
            let short =
                Some(format!("line{}", number.line)).filter(|it| is_alone && !taken.contains(it));
            number.names.extend(short.into_iter().chain([format!("line{}.{nth}", number.line)]));
        }
    }
    numbers.retain(|it| !it.names.is_empty());
    numbers
}

struct List<'a> {
    source: &'a Source,
    game: &'a Game,
    /// By the end of its text, which a sign does not move.
    numbers: BTreeMap<u32, Number>,
}

fn holds(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

impl List<'_> {
    fn add(&mut self, Int { value, span }: Int, names: Vec<String>, role: Role) -> &mut Number {
        let (line, column) = (self.source.line(span.start), self.source.column(span.start));
        let width = self.source.slice(span).chars().count() as u32;
        let number = Number {
            names,
            value,
            role,
            is_option: false,
            bounds: None,
            is_yes_or_no: false,
            line,
            column,
            width,
        };
        self.numbers.entry(span.end).or_insert(number)
    }

    fn add_declared(&mut self, words: &[Lexeme]) {
        let (game, source) = (self.game, self.source);
        for variable in &game.players.variables {
            self.add_variable(variable, &["", "players."], &Role::Other);
        }
        for declaration in &game.declarations {
            let (prefix, role) = match declaration {
                Declaration::Option { name, default, values, .. } => {
                    let uses = words.iter().filter(|it| source.slice(it.span) == name.text);
                    let role = uses.map(|it| self.role_at(it.span)).min().unwrap_or(Role::Other);
                    let number = self.add(*default, vec![name.text.clone()], role);
                    (number.is_option, number.is_yes_or_no) =
                        (true, *values == OptionValues::YesOrNo);
                    number.bounds = match values {
                        OptionValues::Any => None,
                        OptionValues::YesOrNo => Some((0, 1)),
                        OptionValues::Between(least, most) => Some((least.value, most.value)),
                    };
                    continue;
                }
                Declaration::Card(card) => {
                    (format!("{}.", card.name.text), Role::Printed(card.name.text.clone()))
                }
                Declaration::Token(token) => {
                    if let Some(Size::Int(limit)) = token.limit {
                        self.add(limit, vec![format!("{}.limit", token.name.text)], Role::Other);
                    }
                    (format!("{}.", token.name.text), Role::Other)
                }
                Declaration::Field(field) => (format!("{}.", field.name.text), Role::Other),
                Declaration::Board(board) => (format!("{}.", board.name.text), Role::Other),
                _ => (String::new(), Role::Other),
            };
            declaration.variables().iter().for_each(|it| self.add_variable(it, &[&prefix], &role));
        }
    }

    fn add_variable(&mut self, variable: &Variable, prefixes: &[&str], role: &Role) {
        let mut lists = self.game.declarations.iter().take_while(|_| variable.index.is_some());
        let labels = lists.find_map(|it| match (it, &variable.index) {
            (Declaration::Names { name, members }, Some(Size::Option(list))) => {
                (name.text == list.text).then_some(members)
            }
            _ => None,
        });
        for (at, initial) in [&variable.initial].into_iter().chain(&variable.further).enumerate() {
            let Initial::Int(int) = initial else { continue };
            let entry = match labels.and_then(|it| it.get(at)) {
                _ if variable.further.is_empty() => String::new(),
                Some((label, _)) => format!(".{}", label.text),
                None => format!(".{}", at + 1),
            };
            let names = prefixes.iter().map(|it| format!("{it}{}{entry}", variable.name.text));
            self.add(*int, names.collect(), role.clone());
        }
    }

    fn add_copies(&mut self) {
        let decks = self.game.declarations.iter().flat_map(Declaration::decks);
        let decks: Vec<&Deck> = self.game.players.decks.iter().chain(decks).collect();
        let listings = || decks.iter().flat_map(|deck| deck.cards.iter().map(move |it| (deck, it)));
        let mut counts = BTreeMap::new();
        listings().for_each(|(_, (_, card))| *counts.entry(&card.text).or_insert(0) += 1);
        for (deck, (copies, card)) in listings() {
            let int = match copies {
                Some(Size::Int(int)) => *int,
                Some(_) => continue,
                None => Int { value: 1, span: Span { end: card.span.start, ..card.span } },
            };
            let alone = (counts[&card.text] == 1).then(|| format!("{}.copies", card.text));
            let names = alone.into_iter().chain([format!("{}.{}", deck.name.text, card.text)]);
            self.add(int, names.collect(), Role::Copies(card.text.clone()));
        }
    }

    fn add_the_rest(&mut self, words: &[Lexeme]) {
        let examples = Vec::from_iter(self.game.examples.iter().map(|it| {
            let steps = it.steps.iter().map(|step| step.span);
            let others =
                it.rolls.iter().map(|roll| roll.span).chain(it.setup.iter().map(|it| it.span));
            steps.chain(others).fold(it.title.span, Span::to)
        }));
        for &Lexeme { span, .. } in words.iter().filter(|it| it.kind == LexemeKind::Number) {
            let is_rule = !self.numbers.contains_key(&span.end)
                && !examples.iter().any(|&example| holds(example, span));
            if let (Ok(value), true) = (self.source.slice(span).parse(), is_rule) {
                self.add(Int { value, span }, Vec::new(), self.role_at(span));
            }
        }
    }

    fn role_at(&self, span: Span) -> Role {
        if self.game.players.setups.iter().any(|it| holds(it.block.span, span)) {
            return Role::SeatSetup;
        }
        let mut roles = self.game.declarations.iter().filter_map(|it| {
            let triggers = it.triggers().iter().map(|trigger| &trigger.body);
            let is_inside = it.code().0.into_iter().chain(triggers).any(|it| holds(it.span, span));
            match it {
                Declaration::Card(card) if is_inside => Some(Role::Effect(card.name.text.clone())),
                Declaration::Setup(_) if is_inside => Some(Role::Setup),
                _ => None,
            }
        });
        roles.next().unwrap_or(Role::Other)
    }
}
