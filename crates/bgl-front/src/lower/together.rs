//! `TOGETHER`: everyone chooses, into secrets of the compiler's own, and only then does anyone act.

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{
    Arm, AttributeId, Comparison, Decision, Ending, Expr, Lifetime, Op, PlaceId,
};
use ruleplay_bgl_syntax::ast::{self, ActionKind};
use ruleplay_core::{Diagnostic, PassageKind, Span};

use super::Lowerer;
use super::attributes::Purpose;
use super::decision::Plan;

/// What stands for an arm where none was chosen. The first is for those who have no part in it.
const ABSENT: i32 = -1;
const NONE: i32 = -2;
const TIMED_OUT: i32 = -3;

/// Where each player's choice waits: the arm, and by arm its member.
struct Ballot {
    arm: (AttributeId, PlaceId),
    members: Vec<Option<AttributeId>>,
}

#[derive(Clone, Copy)]
struct Question<'a> {
    arms: &'a [ast::Arm],
    when_none: Option<&'a ast::Block>,
    otherwise: Option<&'a ast::Block>,
    span: Span,
}

impl<'a> Lowerer<'a> {
    pub(super) fn together(
        &mut self,
        filter: Option<&'a ast::Expr>,
        body: &'a ast::Block,
        span: Span,
    ) {
        let Some(question) = self.question_of(body, span) else { return self.block(body) };
        let arm = self.secret_of_each();
        let members = question
            .arms
            .iter()
            .map(|it| it.offer.target().map(|_| self.secret_of_each().0))
            .collect();
        let ballot = Ballot { arm, members };
        // A round that ended early may have left choices behind.
        self.for_everyone(span, |me| me.note_arm(&ballot, ABSENT));
        self.for_everyone(span, |me| match filter {
            None => me.ask(question, &ballot),
            Some(filter) => {
                let takes_part = me.with_this(Lowerer::me(), |me| me.condition(filter));
                me.when(takes_part, |me| me.ask(question, &ballot));
            }
        });
        self.for_everyone(span, |me| {
            let takes_part = Lowerer::me()
                .attribute(ballot.arm.0)
                .compare(Comparison::NotEqual, Expr::number(ABSENT));
            me.when(takes_part, |me| {
                me.within(body.span, PassageKind::Block, |me| {
                    me.passage(question.span, PassageKind::Action);
                    me.act(question, &ballot);
                    body.actions[1..].iter().for_each(|it| me.action(it));
                })
            });
        });
    }

    fn question_of(&mut self, body: &'a ast::Block, span: Span) -> Option<Question<'a>> {
        let Some(ast::Action { kind: ActionKind::Decide { arms, when_none, otherwise }, span }) =
            body.actions.first()
        else {
            let error = Diagnostic::error(
                span,
                "`TOGETHER` must start with the `SELECT` or `CHOOSE` that everyone answers",
            );
            self.report.add(error.hint("put other actions before it, in `FOR EVERYONE`; to leave some players out, write `TOGETHER WHERE ...`"));
            return None;
        };
        if let Some(arm) = arms.iter().find(|it| matches!(it.offer, ast::Offer::Several { .. })) {
            let error = Diagnostic::error(arm.span, "in `TOGETHER` each player picks one thing");
            self.report.add(error.hint("for several, write `REPEAT 3 { TOGETHER { ... } }`"));
            return None;
        }
        Some(Question {
            arms,
            when_none: when_none.as_ref(),
            otherwise: otherwise.as_ref(),
            span: *span,
        })
    }

    fn secret_of_each(&mut self) -> (AttributeId, PlaceId) {
        let (attribute, place) =
            self.own_attribute(Purpose::Choice, self.program.places.bound(), Class::Player);
        (0..self.world.players).for_each(|seat| self.program.places[place].declare(seat, true));
        (attribute, place)
    }

    fn note_arm(&mut self, ballot: &Ballot, arm: i32) {
        self.store_attribute(&Lowerer::me(), ballot.arm.0, Expr::number(arm));
    }

    fn ask(&mut self, question: Question<'a>, ballot: &Ballot) {
        self.events.decisions += 1;
        self.note_leniency(question.otherwise, question.span);
        let (plans, mut arms, span) = (self.plans(question.arms), Vec::new(), question.span);
        let (head, done) = (self.continue_in_new_block(), self.new_block());
        self.script.joins.insert(head, done);
        self.script.together.insert(head, ballot.arm.1);
        for ((plan, member), at) in plans.into_iter().zip(&ballot.members).zip(0..) {
            match (plan, member) {
                (Plan::Members(select, ranges), Some(member)) => {
                    let into = self.new_variable(None, Lifetime::AcrossDecisions);
                    self.offer(select, ranges, into, &mut arms);
                    self.store_attribute(&Lowerer::me(), *member, Op::Variable(into).into());
                }
                (Plan::Label(offer), _) => arms.push(Arm { offer, then: self.enter_new_block() }),
                _ => unreachable!("sets were refused"),
            }
            self.note_arm(ballot, at);
            self.jump(done);
        }
        let when_none = self.enter_new_block();
        match question.when_none {
            Some(_) => self.note_arm(ballot, NONE),
            None => self.end(Ending::Stuck, span),
        }
        self.jump(done);
        let timeout = self.enter_new_block();
        match question.otherwise {
            Some(_) => self.note_arm(ballot, TIMED_OUT),
            None => self.retire(false, "timeout", span),
        }
        self.jump(done);
        self.enter(head);
        self.close_decision(Decision { arms, when_none, timeout, span });
        self.enter(done);
    }

    fn act(&mut self, question: Question<'a>, ballot: &Ballot) {
        let is_chosen = |arm| Lowerer::me().attribute(ballot.arm.0).equals(Expr::number(arm));
        for ((arm, member), at) in question.arms.iter().zip(&ballot.members).zip(0..) {
            let act = |me: &mut Self| {
                if let Some((target, member)) = arm.offer.target().zip(*member) {
                    me.store(
                        target,
                        Lowerer::me().attribute(member).require(Cause::Stored, arm.span),
                        target.name.span,
                    );
                    me.store_attribute(
                        &Lowerer::me(),
                        member,
                        Expr::constant(&me.world, Value::MISSING),
                    );
                }
                me.block(&arm.body);
            };
            let is_sure =
                question.arms.len() == 1 && question.when_none.or(question.otherwise).is_none();
            if is_sure { act(self) } else { self.when(is_chosen(at), act) }
        }
        for (block, arm, kind) in [
            (question.when_none, NONE, PassageKind::Block),
            (question.otherwise, TIMED_OUT, PassageKind::Spare),
        ] {
            block
                .into_iter()
                .for_each(|block| self.when(is_chosen(arm), |me| me.block_of_kind(block, kind)));
        }
    }
}
