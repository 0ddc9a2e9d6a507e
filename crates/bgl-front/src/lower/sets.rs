//! `SET OF` in queries, and the members of a set that has a name.

use std::rc::Rc;

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::{Aggregate, Builtin, Domain, Expr, Op, Range, Source};
use ruleplay_bgl_syntax::ast;
use ruleplay_core::{Diagnostic, Span};

use super::marks::{Marks, whole};
use super::range::plain;
use super::{Bound, Lowerer};

/// What the name of a set stands for: those of `source` that are marked, or all of it.
pub(super) struct Set {
    pub domain: Domain,
    pub source: Source,
    pub marks: Option<Marks>,
}

#[derive(Default)]
pub(super) struct Counts {
    /// Each query of sets has a slot of its own, and each set that is chosen its own marks.
    slots: usize,
    pub chosen: usize,
    /// The queries of sets that are being written.
    open: usize,
}

impl<'a> Lowerer<'a> {
    pub(super) fn set_named(&self, written: &ast::Expr) -> Option<Rc<Set>> {
        if let Bound::Set(set) = self.local(written.as_name()?)? { Some(set) } else { None }
    }

    pub(super) fn members_of_set(
        &mut self,
        set: &Set,
        domain: Domain,
        candidate: Expr,
        span: Span,
    ) -> Option<(Source, Option<Expr>)> {
        let is_other_list = domain.names().is_some() && domain != set.domain;
        if whole(domain) != whole(set.domain) || is_other_list {
            let error = Diagnostic::error(span, "the set has no members of this kind");
            self.report.add(error.hint("write the kind that follows its `SET OF`"));
            return None;
        }
        Some((
            set.source.clone(),
            set.marks.as_ref().map(|marks| self.is_marked(marks, &candidate)),
        ))
    }

    pub(super) fn query_of_sets(&mut self, query: &'a ast::Query, written: &'a ast::Sets) -> Expr {
        let sizes = self.sizes(written);
        let (range, value) = self.sets(written, sizes, |_, _| Expr::truth(false), query.value());
        Op::Query { query: plain(query), range: Box::new(range), value: value.map(Box::new) }.into()
    }

    /// The fewest and the most members, or else the kind of the card whose shape they make.
    pub(super) fn sizes(&mut self, written: &'a ast::Sets) -> Vec<Expr> {
        if let Some(card) = &written.like {
            self.check_shape(written, card.span);
            return vec![
                self.required(card, Cause::Tile).attribute(self.builtin(Builtin::CardKind)),
            ];
        }
        let Some(fewest) = &written.fewest else {
            return vec![Expr::number(0), Expr::number(i32::MAX)];
        };
        [fewest, written.most.as_ref().unwrap_or(fewest)]
            .map(|it| self.required(it, Cause::Count))
            .into()
    }

    fn check_shape(&mut self, written: &'a ast::Sets, card: Span) {
        let (span, message, hint) = match &written.fewest {
            Some(count) => {
                (count.span, "the shape says how many fields there are", "leave the number out")
            }
            None if self.world.card_kinds.iter().all(|it| it.outline.is_none())
                && !self.report.has_errors() =>
            {
                (
                    card,
                    "no card has a `SHAPE`",
                    "give one a shape, as in `CARD Corner { SHAPE \"XX/X.\" }`",
                )
            }
            None => return,
        };
        self.report.add(Diagnostic::error(span, message).hint(hint));
    }

    pub(super) fn candidates(&mut self, written: &'a ast::Sets) -> Range {
        let ast::Range { kind, source, filter, .. } = &written.members;
        let range = self.range(kind, source.as_ref(), None, filter.as_ref());
        if written.like.is_some()
            && !matches!(range.domain, Domain::Fields(_))
            && !self.report.mentions(kind.span)
        {
            let error = Diagnostic::error(kind.span, "only fields can make a shape");
            self.report.add(error.hint("write `SET OF FIELD AS cells LIKE piece`"));
        }
        range
    }

    /// The sets of these sizes that have all required members and pass the `SO THAT`, with a value of each.
    pub(super) fn sets(
        &mut self,
        written: &'a ast::Sets,
        sizes: Vec<Expr>,
        is_required: impl FnOnce(&mut Self, Expr) -> Expr,
        value: Option<&'a ast::Expr>,
    ) -> (Range, Option<Expr>) {
        let (slot, is_outermost) = (self.sets.slots, self.sets.open == 0);
        self.sets.slots += 1;
        // The members are listed before the count of sets starts.
        let members = self.candidates(written);
        self.sets.open += 1;
        let (domain, span, nth) = (members.domain, members.span, self.new_local());
        let required = is_required(self, Op::Local(members.candidate).into())
            .choose(Expr::number(1), Expr::number(0));
        let aggregate = Aggregate::Sets { slot, is_outermost };
        let start = Op::Aggregate {
            aggregate,
            range: Box::new(members),
            values: vec![required],
            arguments: sizes,
        }
        .into();
        let mut range = Range::new(Domain::Numbers(None), Source::Sets { slot, start }, nth, span);
        let set = Set {
            domain,
            source: Source::Within { slot, nth: Op::Local(nth).into() },
            marks: None,
        };
        self.scope.locals.push((&written.name.text, Bound::Set(Rc::new(set))));
        let value = self.in_expression(|me| {
            range.filter = written.whole.as_ref().map(|it| me.condition(it));
            value.map(|it| me.required(it, Cause::Summed))
        });
        self.scope.locals.pop();
        self.sets.open -= 1;
        (range, value)
    }
}
