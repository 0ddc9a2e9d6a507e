//! `SELECT` and `CHOOSE`.

use ruleplay_bgl_ir::{
    Arm, BlockId, Builtin, Decision, Domain, Ending, Exit, Expr, Lifetime, Offer, Op, PlaceId,
    Program, Range, Source,
};
use ruleplay_bgl_syntax::ast;
use ruleplay_core::{Diagnostic, Edit, PassageKind, Span};

use super::picking::{Picking, Picks};
use super::{Bound, Lowerer};

/// What a `SELECT` with no kind offers, in order.
const EVERY_ELEMENT: [Domain; 5] = [
    Domain::Players,
    Domain::Fields(None),
    Domain::Tokens(None),
    Domain::Cards(None),
    Domain::Decks,
];

/// Actions that call each other in a circle are reported elsewhere.
const MOST_CALLS_FOLLOWED: usize = 2;

pub(super) enum Plan<'a> {
    Label(Offer),
    Members(&'a ast::Select, Vec<Range>),
    Several(Picking<'a>, Box<Picks>),
}

impl<'a> Lowerer<'a> {
    pub(super) fn decide(
        &mut self,
        written: &'a [ast::Arm],
        when_none: Option<&'a ast::Block>,
        otherwise: Option<&'a ast::Block>,
        span: Span,
    ) {
        self.events.decisions += 1;
        self.note_leniency(otherwise, span);
        if !self.world.everyone_stays {
            let playing = self.new_block();
            self.unless_go(Lowerer::in_game(Lowerer::me()).negated(), playing);
            self.end_turn();
            self.enter(playing);
        }
        let plans = self.plans(written);
        let (head, done) = (self.continue_in_new_block(), self.new_block());
        self.script.joins.insert(head, done);
        let (mut arms, mut further, mut lasting) = (Vec::new(), Vec::new(), None);
        for (arm, plan) in written.iter().zip(plans) {
            let names = self.scope.locals.len();
            match plan {
                Plan::Label(offer) => arms.push(Arm { offer, then: self.enter_new_block() }),
                Plan::Members(select, ranges) => self.store_result(&select.target, |me, into| {
                    me.offer(select, ranges, into, &mut arms)
                }),
                Plan::Several(picking, first) => {
                    further.push(self.pick(&picking, *first, &mut arms, span));
                    self.scope.locals.push((&picking.written.name.text, Bound::Set(picking.set)));
                }
            }
            self.block(&arm.body);
            // A lone `SELECT` has no block, and gives its name to the rest of the one round it.
            lasting = self
                .scope
                .locals
                .drain(names..)
                .next()
                .filter(|_| arm.body.span.range().is_empty());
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
        self.close_decision(Decision { arms, when_none: when_none_entry, timeout, span });
        for block in further {
            if let Exit::Decide(decision) = &mut self.program.blocks[block].exit {
                decision.timeout = timeout;
            }
        }
        self.scope.locals.extend(lasting);
        self.enter(done);
    }

    pub(super) fn note_leniency(&mut self, otherwise: Option<&ast::Block>, span: Span) {
        if otherwise.is_some_and(|body| !self.always_loses(body, MOST_CALLS_FOLLOWED)) {
            self.script.lenient.insert(span);
        }
    }

    fn always_loses(&self, block: &ast::Block, calls: usize) -> bool {
        block.actions.iter().any(|action| match &action.kind {
            ast::ActionKind::Lose => true,
            ast::ActionKind::Do { name, .. } if calls > 0 => {
                let called = self.symbols.actions.get(&name.text);
                called.is_some_and(|it| self.always_loses(&it.body, calls - 1))
            }
            _ => false,
        })
    }

    /// Play can be taken up at a decision, so all that its offers read is part of the position.
    pub(super) fn close_decision(&mut self, decision: Decision) {
        let exit = Exit::Decide(decision);
        exit.each_expr(&mut |root| {
            root.walk(&mut |expr| {
                if let Op::Variable(variable) = expr.op {
                    self.program.places[variable].lifetime = Lifetime::AcrossDecisions;
                }
            })
        });
        self.exit(exit);
    }

    /// Writes all that must be done before a decision, and returns what each arm offers.
    pub(super) fn plans(&mut self, written: &'a [ast::Arm]) -> Vec<Plan<'a>> {
        self.show_onlookers();
        let plan = |(at, arm): (usize, &'a ast::Arm)| match &arm.offer {
            ast::Offer::Label { text, condition } => {
                let condition =
                    condition.as_ref().map_or(Expr::truth(true), |it| self.condition(it));
                self.parts += 1;
                Plan::Label(Offer::Label { text: text.value.clone(), condition })
            }
            ast::Offer::Select(select) => {
                let ranges = self.offered(select, arm.span);
                let is_region = |it: &Expr| matches!(it.op, Op::Variable(result) if self.regions.contains_key(&result));
                if !ranges[0].filter.as_ref().is_some_and(|it| it.contains(&is_region)) {
                    self.warn_of_early_use(select, &ranges[0], arm.span);
                }
                Plan::Members(
                    select,
                    ranges.into_iter().map(|it| self.unfold_range(it, at)).collect(),
                )
            }
            ast::Offer::Several { prompt, sets } => {
                let (picking, first) = self.begin_picking(sets, prompt.as_ref(), at);
                Plan::Several(picking, Box::new(first))
            }
        };
        written.iter().enumerate().map(plan).collect()
    }

    /// Adds the arms of a `SELECT`, and enters the block that runs when a member is chosen.
    pub(super) fn offer(
        &mut self,
        select: &ast::Select,
        ranges: Vec<Range>,
        into: PlaceId,
        arms: &mut Vec<Arm>,
    ) {
        self.program.places[into].lifetime = Lifetime::AcrossDecisions;
        let chosen = self.new_block();
        for range in ranges {
            let mut then = chosen;
            if matches!(range.domain, Domain::Tokens(_)) {
                then = self.enter_new_block();
                let field =
                    Expr::from(Op::Variable(into)).attribute(self.builtin(Builtin::TokenField));
                self.set(Program::SELECTED_FIELD, field);
                self.jump(chosen);
            }
            self.note_prompt(then, select.prompt.as_ref());
            arms.push(Arm { offer: Offer::Members { range: Box::new(range), into }, then });
        }
        self.enter(chosen);
    }

    pub(super) fn note_prompt(&mut self, arm: BlockId, prompt: Option<&ast::Text>) {
        let Some(text) = prompt else { return };
        if text.value.split_once('{').is_some_and(|(_, rest)| rest.contains('}')) {
            let warning = Diagnostic::warning(
                text.span,
                "a prompt is shown as it is written, braces and all",
            );
            self.report.add(warning.hint("to tell a value, put a `SAY` before the `SELECT`"));
        }
        self.script.prompts.insert(arm, text.value.clone());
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
