//! `SELECT` and `CHOOSE`.

use ruleplay_bgl_ir::{
    Arm, Builtin, Decision, Domain, Ending, Exit, Expr, Lifetime, Offer, Op, Program, Range, Source,
};
use ruleplay_bgl_syntax::ast;
use ruleplay_core::{Diagnostic, Edit, PassageKind, Span};

use super::Lowerer;

/// What a `SELECT` with no kind offers, in order.
const EVERY_ELEMENT: [Domain; 5] = [
    Domain::Players,
    Domain::Fields(None),
    Domain::Tokens(None),
    Domain::Cards(None),
    Domain::Decks,
];

impl<'a> Lowerer<'a> {
    pub(super) fn decide(
        &mut self,
        written: &'a [ast::Arm],
        when_none: Option<&'a ast::Block>,
        otherwise: Option<&'a ast::Block>,
        span: Span,
    ) {
        self.events.decisions += 1;
        if !self.world.everyone_stays {
            let playing = self.new_block();
            self.unless_go(Lowerer::in_game(Lowerer::me()).negated(), playing);
            self.end_turn();
            self.enter(playing);
        }
        let (head, done) = (self.continue_in_new_block(), self.new_block());
        self.script.joins.insert(head, done);
        let mut arms = Vec::new();
        for arm in written {
            self.arm(arm, &mut arms);
            self.block(&arm.body);
            self.jump(done);
        }

        let when_none_entry = self.enter_new_block();
        match when_none {
            Some(body) => self.block(body),
            None => self.end(Ending::Stuck, span),
        }
        self.jump(done);

        let timeout = self.enter_new_block();
        match otherwise {
            Some(body) => self.block_of_kind(body, PassageKind::Spare),
            None => {
                self.retire(false, "timeout", span);
                self.end_turn();
            }
        }
        self.jump(done);

        self.enter(head);
        self.exit(Exit::Decide(Decision { arms, when_none: when_none_entry, timeout, span }));
        self.enter(done);
    }

    /// Adds what an arm offers, and enters the block that runs when it is chosen.
    fn arm(&mut self, arm: &'a ast::Arm, arms: &mut Vec<Arm>) {
        let select = match &arm.offer {
            ast::Offer::Select(select) => select,
            ast::Offer::Label { text, condition } => {
                let condition =
                    condition.as_ref().map_or(Expr::truth(true), |it| self.condition(it));
                let offer = Offer::Label { text: text.value.clone(), condition };
                self.parts += 1;
                return arms.push(Arm { offer, then: self.enter_new_block() });
            }
        };
        let ranges = self.offered(select, arm.span);
        self.warn_of_early_use(select, &ranges[0], arm.span);
        self.store_result(&select.target, |me, into| {
            me.program.places[into].lifetime = Lifetime::AcrossDecisions;
            let chosen = me.new_block();
            for range in ranges {
                let mut then = chosen;
                if matches!(range.domain, Domain::Tokens(_)) {
                    then = me.enter_new_block();
                    let field =
                        Expr::from(Op::Variable(into)).attribute(me.builtin(Builtin::TokenField));
                    me.set(Program::SELECTED_FIELD, field);
                    me.jump(chosen);
                }
                me.script
                    .prompts
                    .extend(select.prompt.as_ref().map(|text| (then, text.value.clone())));
                arms.push(Arm { offer: Offer::Members { range: Box::new(range), into }, then });
            }
            me.enter(chosen);
        });
    }

    /// A `WHERE` that reads the result in place of `this` offers everything or nothing.
    fn warn_of_early_use(&mut self, select: &ast::Select, range: &Range, span: Span) {
        let target = &select.target;
        let (Some(filter), Some(result)) = (&range.filter, self.plain_variable(target)) else {
            return;
        };
        let (mut reads_result, mut reads_candidate) = (false, false);
        filter.walk(&mut |expr| {
            reads_result |= matches!(expr.op, Op::Variable(it) if it == result);
            reads_candidate |= matches!(expr.op, Op::Local(it) if it == range.candidate);
        });
        if reads_result && !reads_candidate {
            let name = &target.name.text;
            let message =
                format!("`{name}` is not chosen yet, so this `WHERE` reads its old value");
            let hint = format!("write `this` for the candidate, in place of `{name}`");
            let (mut warning, mut edits) =
                (Diagnostic::warning(span, message).hint(hint), Vec::new());
            let mut rename = |it: &ast::Expr| {
                edits.extend((it.as_name() == Some(name)).then(|| Edit::new(it.span, "this")));
            };
            select.filter.iter().for_each(|filter| filter.walk(&mut rename));
            // Within a query, `this` may be another candidate.
            if !edits.is_empty() && !filter.contains(&Expr::is_loop) {
                warning = warning.fix(format!("Change {name} to this"), edits);
            }
            self.report.add(warning);
        }
    }

    fn offered(&mut self, select: &'a ast::Select, span: Span) -> Vec<Range> {
        let (source, filter) = (select.source.as_ref(), select.filter.as_ref());
        if let Some(kind) = &select.kind {
            return vec![self.range(kind, source, None, filter)];
        }
        if let Some(source) = source {
            let error =
                Diagnostic::error(source.span, "a `SELECT` with `IN` must say what is chosen");
            self.report.add(error.hint("write the kind before `AS`, as in `SELECT CARD AS`"));
        }
        self.scope.original_only = true;
        let ranges = EVERY_ELEMENT.map(|domain| {
            let mut range = Range::new(domain, Source::All, self.new_local(), span);
            self.narrow(&mut range, None, filter);
            range
        });
        self.scope.original_only = false;
        ranges.into()
    }
}
