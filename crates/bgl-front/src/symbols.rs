//! What the declared names stand for.

use std::collections::BTreeMap;

use ruleplay_bgl_ir::PlaceId;
use ruleplay_bgl_ir::kinds::Type;
use ruleplay_bgl_syntax::ast;
use ruleplay_core::{Diagnostic, Span, closest};

use crate::diagnostics::Diagnostics;
use crate::entries::Family;
use crate::sizes;

/// Names of one sort, each with the place that declares it.
pub(super) struct SymbolTable<'a, T>(BTreeMap<&'a str, (T, Span)>);

impl<T> Default for SymbolTable<'_, T> {
    fn default() -> Self {
        SymbolTable(BTreeMap::new())
    }
}

impl<'a, T: Copy> SymbolTable<'a, T> {
    /// Returns whether the name was free. Of two declarations the later in the text is blamed.
    pub fn declare(&mut self, name: &'a ast::Name, meaning: T, report: &mut Diagnostics) -> bool {
        let Some(&(_, other)) = self.0.get(name.text.as_str()) else {
            self.replace(name, meaning);
            return true;
        };
        if !name.text.is_empty() {
            let (first, second) = (other.min(name.span), other.max(name.span));
            let error = Diagnostic::error(second, format!("`{}` is declared twice", name.text));
            report
                .add(error.related(first, "it is first declared here").hint("rename one of them"));
        }
        false
    }

    pub fn replace(&mut self, name: &'a ast::Name, meaning: T) {
        self.0.entry(&name.text).or_insert((meaning, name.span)).0 = meaning;
    }

    /// Changes the meaning of a name that has one.
    pub fn rebind(&mut self, name: &str, meaning: T) {
        self.0.get_mut(name).into_iter().for_each(|entry| entry.0 = meaning);
    }

    pub fn get(&self, name: &str) -> Option<T> {
        self.0.get(name).map(|&(meaning, _)| meaning)
    }

    pub fn place(&self, name: &str) -> Option<Span> {
        self.0.get(name).map(|&(_, span)| span)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.0.keys().copied()
    }

    pub fn closest(&self, name: &str) -> Option<&'a str> {
        closest(name, self.names())
    }
}

/// A name that can stand in an expression.
#[derive(Clone, Copy)]
pub(super) enum Symbol<'a> {
    Variable(PlaceId),
    Option(i32),
    /// A member of a `NAMES` list.
    Name {
        list: u32,
        number: i32,
    },
    Field(usize),
    Deck(usize),
    Board(usize),
    Define(&'a ast::Define),
    /// A variable or a deck with entries.
    Family(&'a Family),
}

impl Symbol<'_> {
    pub fn describe(self) -> &'static str {
        match self {
            Symbol::Variable(_) => "a variable",
            Symbol::Option(_) => "an `OPTION`",
            Symbol::Name { .. } => "a name in a `NAMES` list",
            Symbol::Field(_) => "a field",
            Symbol::Deck(_) => "a deck",
            Symbol::Board(_) => "a board",
            Symbol::Define(_) => "a `DEFINE`",
            Symbol::Family(_) => "declared with `[ ]`",
        }
    }
}

#[derive(Default)]
pub(super) struct Symbols<'a> {
    pub values: SymbolTable<'a, Symbol<'a>>,
    pub actions: SymbolTable<'a, &'a ast::NamedAction>,
    pub token_kinds: SymbolTable<'a, usize>,
    pub card_kinds: SymbolTable<'a, usize>,
    pub name_lists: SymbolTable<'a, u32>,
    /// Each with the `NAMES` list that has the text of each face.
    pub dice: SymbolTable<'a, (u32, &'a [ast::Expr])>,
    /// The first player's.
    pub own_boards: SymbolTable<'a, usize>,
    pub players: usize,
    pub options: Vec<(String, i32)>,
    /// The options that are yes or no.
    pub switches: Vec<String>,
    /// The declarations, in the order of the world's lists.
    pub boards: Vec<&'a ast::Board>,
    pub tokens: Vec<&'a ast::Token>,
    pub cards: Vec<&'a ast::Card>,
    /// With the index of each field.
    pub fields: Vec<(&'a ast::Field, usize)>,
}

impl Symbols<'_> {
    /// The type of a number or a name of a list, which is that one number.
    pub fn constant(&self, written: &ast::Expr, report: &mut Diagnostics) -> Type {
        let name = written.as_name().unwrap_or_default();
        match (written.as_int(), self.values.get(name)) {
            (Some(number), _) | (_, Some(Symbol::Option(number))) => {
                return Type::numbers(number, number);
            }
            (_, Some(Symbol::Name { list, number })) => {
                return Type { names: Some(list), ..Type::numbers(number, number) };
            }
            _ if report.excuses(name) => {}
            _ => {
                let error =
                    Diagnostic::error(written.span, format!("`{name}` is not in any `NAMES` list"));
                report.add(match self.values.closest(name).filter(|&near| near != name) {
                    None => error.hint(
                        "put it into one `NAMES` list with the names beside it, or write a number",
                    ),
                    near => error.suggest(near),
                });
            }
        }
        Type::numbers(1, 1)
    }

    fn option(&self, name: &str) -> Option<i32> {
        match self.values.get(name) {
            Some(Symbol::Option(number)) => Some(number),
            other => (other.is_none() && name == "playerCount").then_some(self.players as i32),
        }
    }

    /// The number that a `Size` stands for, and where it is written.
    pub fn size(&self, size: &ast::Size, report: &mut Diagnostics) -> Option<(i32, Span)> {
        let name = match size {
            ast::Size::Int(number) => return Some((number.value, number.span)),
            ast::Size::Option(name) => name,
            ast::Size::Formula(formula) => {
                let size = sizes::work_out(formula, &|name| self.option(name));
                return size
                    .map_err(|error| report.add(error))
                    .ok()
                    .map(|size| (size, formula.span));
            }
        };
        let is = match self.values.get(&name.text) {
            _ if let Some(number) = self.option(&name.text) => return Some((number, name.span)),
            _ if report.excuses(&name.text) => return None,
            Some(other) => other.describe(),
            None => "not an option",
        };
        let options = self.options.iter().map(|(option, _)| option.as_str());
        let message = format!("a size must be a number or an option, and `{}` is {is}", name.text);
        report.add(match closest(&name.text, options) {
            None => Diagnostic::error(name.span, message)
                .hint(format!("declare it as in `OPTION {} = 8`", name.text)),
            near => Diagnostic::error(name.span, message).suggest(near),
        });
        None
    }

    /// A `Size` that must be at least `least`. Checking goes on with `least` after an error.
    pub fn size_from(&self, least: i32, size: &ast::Size, report: &mut Diagnostics) -> usize {
        match self.size(size, report) {
            Some((number, _)) if number >= least => return number as usize,
            Some((number, span)) => {
                report.error(span, format!("this must be at least {least}, but it is {number}"));
            }
            None => {}
        }
        least as usize
    }
}
