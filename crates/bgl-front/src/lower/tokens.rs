//! `SPAWN` and `CHANGE`.

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::{
    Action, Builtin, Comparison, Domain, Exit, Expr, Instruction, Op, Query, Range, Source,
};
use ruleplay_bgl_syntax::ast;
use ruleplay_core::{Diagnostic, Span};

use super::Lowerer;

impl<'a> Lowerer<'a> {
    pub(super) fn change(&mut self, token: &'a ast::Expr, name: &ast::Name, span: Span) {
        let token = self.required(token, Cause::ChangedToken);
        let Some(kind) = self.symbols.token_kinds.get(&name.text) else {
            self.emit(Instruction::Evaluate(token));
            return self.refuse_unknown_token(name);
        };
        self.with_variable(|me, variable| {
            me.set(variable, token);
            let token = Expr::from(Op::Variable(variable));
            me.perform(Action::Change { kind }, vec![token.clone()], None, span);
            me.initialise_token(kind, variable);
            let owner = token.attribute(me.builtin(Builtin::TokenOwner));
            me.check_own_limit(kind, (owner, Comparison::Greater), span);
        });
    }

    /// Faults if a kind has a limit for each player, and this owner's count compares so with it.
    fn check_own_limit(&mut self, kind: usize, (owner, too_many): (Expr, Comparison), span: Span) {
        if !self.symbols.tokens[kind].is_per_player {
            return;
        }
        let mut own = Range::new(Domain::Tokens(Some(kind)), Source::All, self.new_local(), span);
        own.narrow_first(
            Expr::from(Op::Local(own.candidate))
                .attribute(self.builtin(Builtin::TokenOwner))
                .equals(owner),
        );
        let limit = Expr::number((self.world.token_kinds[kind].limit / self.world.players) as i32);
        self.when(Expr::query(Query::Count, own).compare(too_many, limit), |me| {
            me.exit(Exit::Fault { cause: Cause::OwnTokenLimit, span });
            me.enter_new_block();
        });
    }

    pub(super) fn spawn(
        &mut self,
        name: &ast::Name,
        target: Option<&'a ast::Target>,
        field: &'a ast::Expr,
        span: Span,
    ) {
        let field = self.required(field, Cause::TokenDestination);
        let Some(kind) = self.symbols.token_kinds.get(&name.text) else {
            self.emit(Instruction::Evaluate(field));
            return self.refuse_unknown_token(name);
        };
        self.check_own_limit(kind, (Lowerer::me(), Comparison::GreaterOrEqual), span);
        let has_attributes = !self.symbols.tokens[kind].variables.is_empty();
        let spawn =
            |me: &mut Self, into| me.perform(Action::Spawn { kind }, vec![field], into, span);
        match target {
            None if !has_attributes => spawn(self, None),
            Some(target) if !has_attributes => {
                self.store_result(target, |me, into| spawn(me, Some(into)))
            }
            _ => self.with_variable(|me, token| {
                spawn(me, Some(token));
                me.initialise_token(kind, token);
                target
                    .into_iter()
                    .for_each(|it| me.store(it, Op::Variable(token).into(), it.name.span));
            }),
        }
    }

    fn refuse_unknown_token(&mut self, name: &ast::Name) {
        if self.is_excused(name) {
            return;
        }
        let error = Diagnostic::error(name.span, format!("no `TOKEN` is called `{}`", name.text));
        self.report.add(match self.symbols.token_kinds.closest(&name.text) {
            _ if self.symbols.card_kinds.get(&name.text).is_some() => error
                .hint("cards are never made in play: list it in a deck, and move it from there"),
            None => error.hint(format!("declare it with `TOKEN {}`", name.text)),
            near => error.suggest(near),
        });
    }
}
