//! `RAISE`, and the `ON` blocks of cards that it runs.

use std::collections::HashMap;

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::{Builtin, Domain, Expr, Range, Source};
use ruleplay_bgl_syntax::ast;
use ruleplay_core::{Diagnostic, Span, closest};

use super::{Bound, Lowerer, Scope};
use crate::symbols::SymbolTable;

impl<'a> Lowerer<'a> {
    pub(super) fn raise(
        &mut self,
        event: &'a ast::Name,
        arguments: &'a [ast::Expr],
        (cards, is_deck): (&'a ast::Expr, bool),
        span: Span,
    ) {
        let trigger =
            |card: &'a ast::Card| card.triggers.iter().find(|it| it.name.text == event.text);
        let kinds =
            self.kinds_with(|card| card.triggers.iter().any(|it| it.name.text == event.text));
        let triggers: Vec<_> = self.symbols.cards.iter().map(|card| trigger(card)).collect();
        let Some(first) = triggers.iter().flatten().next() else {
            return self.refuse_unknown_event(event);
        };
        let Some(arguments) = self.arguments(event, &first.name, &first.parameters, arguments)
        else {
            return;
        };
        let cards = self.required(cards, if is_deck { Cause::RaisedIn } else { Cause::RaisedOn });
        self.with_arguments(
            [Bound::Value(cards)].into_iter().chain(arguments).collect(),
            |me, held| {
                let Bound::Value(cards) = &held[0] else { unreachable!("a value stays one") };
                let run = |me: &mut Self, card: &Expr| {
                    let (done, choices) =
                        (me.new_block(), me.choices_of_outer_cards(&me.uses.chosen_twice()));
                    me.keeping(&choices, &mut |me| {
                        me.by_kind(&kinds, card, done, &|me, kind| {
                            triggers[kind]
                                .into_iter()
                                .for_each(|it| me.trigger(it, (card, &held[1..]), span));
                        });
                        me.enter(done);
                    });
                };
                if !is_deck {
                    return run(me, cards);
                }
                let range = Range::new(
                    Domain::Cards(None),
                    Source::In(cards.clone()),
                    me.new_local(),
                    span,
                );
                me.each_member(range, |me, card| {
                    me.count_pass(span);
                    let deck = card.clone().attribute(me.builtin(Builtin::CardDeck));
                    me.when(deck.equals(cards.clone()), |me| run(me, &card));
                });
            },
        );
    }

    fn refuse_unknown_event(&mut self, event: &ast::Name) {
        if self.is_excused(event) {
            return;
        }
        let known = self
            .symbols
            .cards
            .iter()
            .flat_map(|card| &card.triggers)
            .map(|it| it.name.text.as_str());
        let error = Diagnostic::error(event.span, format!("no card has `ON {}`", event.text));
        self.report.add(match closest(&event.text, known) {
            None => error.hint(format!(
                "give one a trigger, as in `CARD Farm {{ ON {} {{ ... }} }}`",
                event.text
            )),
            near => error.suggest(near),
        });
    }

    pub(super) fn trigger(
        &mut self,
        trigger: &'a ast::NamedAction,
        (card, arguments): (&Expr, &[Bound]),
        span: Span,
    ) {
        let locals = trigger.parameters.iter().map(|it| it.text.as_str());
        // One with too many parameters has an error of its own.
        let values = arguments
            .iter()
            .cloned()
            .chain(std::iter::repeat(Bound::Value(Lowerer::unknown_value())));
        let scope = Scope {
            this: Some(card.clone()),
            locals: locals.zip(values).collect(),
            ..Scope::default()
        };
        self.card_block(&trigger.name, &trigger.body, scope, span);
    }

    /// Each card has an event once, with the parameters that it has on all others.
    pub(super) fn check_triggers(&mut self) {
        let mut first = HashMap::new();
        for card in self.symbols.cards.clone() {
            let mut events = SymbolTable::default();
            for trigger @ ast::NamedAction { name, parameters, body } in &card.triggers {
                events.declare(name, (), self.report);
                self.check_distinct(parameters);
                let first = *first.entry(&name.text).or_insert(trigger);
                if first.parameters.len() != parameters.len() {
                    let message =
                        format!("`{}` must have as many parameters on every card", name.text);
                    let error = Diagnostic::error(name.span, message)
                        .related(first.name.span, "it has others here");
                    self.report.add(
                        error.hint("add the missing ones, even if this card does not use them"),
                    );
                }
                if !self.inlined.contains(&body.span) {
                    self.trigger(trigger, (&Lowerer::unknown_value(), &[]), name.span);
                }
            }
        }
    }
}
