//! Writes out `DEFINE`s, `ACTION`s and the text of cards where they are used.

use ruleplay_bgl_ir::{Expr, Lifetime, Op};
use ruleplay_bgl_syntax::ast::{self, Declaration};
use ruleplay_core::{Diagnostic, Span};

use super::{Bound, Lowerer, Scope};
use crate::symbols::{Symbol, SymbolTable};

/// One use of a declaration.
#[derive(Clone, Copy)]
pub(super) struct Use<'a> {
    pub name: &'a ast::Name,
    /// The text that is written out. A card has two.
    pub body: Span,
    pub span: Span,
}

impl<'a> Lowerer<'a> {
    pub(super) fn inline_define(
        &mut self,
        define: &'a ast::Define,
        name: &ast::Name,
        arguments: &'a [ast::Expr],
    ) -> Option<Expr> {
        let arguments = self.arguments(name, &define.name, &define.parameters, arguments)?;
        let mut bound = Vec::new();
        let locals = define.parameters.iter().zip(arguments).map(|(parameter, argument)| {
            let meaning = match argument {
                Bound::Value(value) if value != Lowerer::unknown_value() => {
                    let local = self.new_local();
                    bound.push((local, value));
                    Bound::Value(Op::Local(local).into())
                }
                other => other,
            };
            (parameter.text.as_str(), meaning)
        });
        let scope = Scope { locals: locals.collect(), ..Scope::default() };
        let used = Use { name: &define.name, body: define.body.span, span: name.span };
        let body = self.inline(used, scope, |me| me.expr(&define.body))??;
        Some(bound.into_iter().rfold(body, |body, (local, value)| {
            Op::Let { local, value: Box::new(value), body: Box::new(body) }.into()
        }))
    }

    pub(super) fn inline_action(&mut self, name: &'a ast::Name, arguments: &'a [ast::Expr]) {
        let Some(action) = self.symbols.actions.get(&name.text) else {
            return self.refuse_unknown_action(name);
        };
        if let Some(arguments) = self.arguments(name, &action.name, &action.parameters, arguments) {
            self.run_action(action, arguments, name.span);
        }
    }

    fn run_action(&mut self, action: &'a ast::NamedAction, arguments: Vec<Bound>, span: Span) {
        self.with_arguments(arguments, |me, held| {
            let names = action.parameters.iter().map(|it| it.text.as_str());
            let scope = Scope { locals: names.zip(held).collect(), ..Scope::default() };
            let used = Use { name: &action.name, body: action.body.span, span };
            me.inline(used, scope, |me| me.block(&action.body));
        });
    }

    /// Works them out once, and gives `inner` the variables that hold them.
    pub(super) fn with_arguments(
        &mut self,
        arguments: Vec<Bound>,
        inner: impl FnOnce(&mut Self, Vec<Bound>),
    ) {
        let (before, first) = (self.events, self.program.places.bound());
        let held = arguments.into_iter().map(|argument| match argument {
            Bound::Value(value) if value != Lowerer::unknown_value() => {
                let variable = self.new_variable(None, Lifetime::Brief);
                self.program.places[variable].is_untyped = true;
                self.set(variable, value);
                Bound::Value(Op::Variable(variable).into())
            }
            other => other,
        });
        let (held, variables) = (held.collect(), first..self.program.places.bound());
        inner(self, held);
        variables.for_each(|it| self.note_lifetime(it, before));
    }

    fn refuse_unknown_action(&mut self, name: &ast::Name) {
        if self.is_excused(name) {
            return;
        }
        let error = Diagnostic::error(name.span, format!("no `ACTION` is called `{}`", name.text));
        self.report.add(match self.symbols.values.get(&name.text) {
            Some(Symbol::Define(_)) => {
                error.hint("it is a `DEFINE`, which gives a value and does nothing")
            }
            _ => error.suggest(self.symbols.actions.closest(&name.text)),
        });
    }

    pub(super) fn arguments(
        &mut self,
        used: &ast::Name,
        declared: &ast::Name,
        parameters: &[ast::Name],
        arguments: &'a [ast::Expr],
    ) -> Option<Vec<Bound>> {
        let values = arguments
            .iter()
            .map(|it| self.set_named(it).map_or_else(|| Bound::Value(self.value(it)), Bound::Set));
        let values: Vec<_> = values.collect();
        if values.len() == parameters.len() {
            return Some(values);
        }
        let names: Vec<_> = parameters.iter().map(|parameter| parameter.text.as_str()).collect();
        let takes = match names.len() {
            0 => "no arguments".to_owned(),
            1 => format!("1 argument ({})", names[0]),
            count => format!("{count} arguments ({})", names.join(", ")),
        };
        let message = format!("`{}` takes {takes}, but is given {}", used.text, values.len());
        self.report.add(
            Diagnostic::error(used.span, message).related(declared.span, "it is declared here"),
        );
        None
    }

    /// Runs `body` in a scope of its own, unless that would never end.
    pub(super) fn inline<T>(
        &mut self,
        used: Use<'a>,
        scope: Scope<'a>,
        body: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        // A circle through a card's `ACTION` ends at the limit on their depth.
        let within_card = &self.inlining[self.cards_under_way.last().copied().unwrap_or(0)..];
        if let Some(first) = within_card.iter().position(|outer| outer.body == used.body) {
            let circle = within_card[first..].iter().chain([&used]);
            let names: Vec<_> = circle.map(|it| format!("`{}`", it.name.text)).collect();
            let mut error =
                Diagnostic::error(used.span, format!("{} would use itself without end", names[0]));
            if names.len() > 2 {
                error = error.hint(format!("the circle is {}", names.join(" → ")));
            }
            self.report.add(error.hint(
                "repeat with `WHILE` or `FOR EACH` instead; `PLAYABLE` counts as using every card",
            ));
            return None;
        }
        self.inlined.insert(used.body);
        self.inlining.push(used);
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = self.shadowing(used.body, body);
        self.scope = outer;
        self.inlining.pop();
        Some(result)
    }

    /// Writes out what nothing uses, in blocks that nothing reaches, so that it is checked too.
    pub(super) fn check_unused(&mut self, game: &'a ast::Game) {
        self.enter_new_block();
        let unknown = Lowerer::unknown_value;
        for declaration in &game.declarations {
            match declaration {
                Declaration::Define(define) => {
                    self.check_distinct(&define.parameters);
                    if !self.inlined.contains(&define.body.span) {
                        let locals = define
                            .parameters
                            .iter()
                            .map(|it| (it.text.as_str(), Bound::Value(unknown())));
                        let scope = Scope { locals: locals.collect(), ..Scope::default() };
                        let used = Use {
                            name: &define.name,
                            body: define.body.span,
                            span: define.name.span,
                        };
                        self.inline(used, scope, |me| me.expr(&define.body));
                    }
                }
                Declaration::Action(action) => {
                    self.check_distinct(&action.parameters);
                    if !self.inlined.contains(&action.body.span) {
                        let arguments = vec![Bound::Value(unknown()); action.parameters.len()];
                        self.run_action(action, arguments, action.name.span);
                    }
                }
                _ => {}
            }
        }
        self.check_triggers();
        self.show_onlookers();
        self.check_dice();
        for (kind, card) in self.symbols.cards.clone().into_iter().enumerate() {
            if card.action.as_ref().is_some_and(|action| !self.inlined.contains(&action.span)) {
                self.card_action(kind, &unknown(), card.name.span);
            }
            if card.condition.as_ref().is_some_and(|it| !self.inlined.contains(&it.span)) {
                self.card_condition(kind, &unknown(), card.name.span);
            }
        }
    }

    pub(super) fn check_distinct(&mut self, parameters: &'a [ast::Name]) {
        let mut names = SymbolTable::default();
        for parameter in parameters {
            names.declare(parameter, (), self.report);
        }
    }
}
