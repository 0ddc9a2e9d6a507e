//! `SELECT SET OF`: a decision for each member. Only those are offered with which the set can still
//! be finished.

use std::rc::Rc;

use ruleplay_bgl_ir::{
    Aggregate, Arm, BlockId, Comparison, Decision, Domain, Ending, Exit, Expr, Function, Lifetime,
    Offer, Op, Operator, PlaceId, Query, Range, Source,
};
use ruleplay_bgl_syntax::ast;
use ruleplay_core::Span;

use super::Lowerer;
use super::attributes::Purpose;
use super::marks::Marks;
use super::sets::Set;

pub(super) struct Picking<'a> {
    pub written: &'a ast::Sets,
    pub set: Rc<Set>,
    prompt: Option<&'a ast::Text>,
    marks: Marks,
    /// As [`Lowerer::sizes`] gives them.
    sizes: Vec<Expr>,
    count: PlaceId,
    /// The arm of its decision.
    arm: usize,
}

/// The members that can come next, and whether the set may be left as it is.
pub(super) struct Picks {
    next: Range,
    is_finished: Option<Expr>,
}

impl Picking<'_> {
    fn size(&self, at: usize) -> Expr {
        if self.written.like.is_some() {
            Expr::call(Function::ShapeSize, self.sizes.clone())
        } else {
            self.sizes[at].clone()
        }
    }

    fn count(&self) -> Expr {
        Op::Variable(self.count).into()
    }
}

impl<'a> Lowerer<'a> {
    /// Starts from the empty set.
    pub(super) fn begin_picking(
        &mut self,
        written: &'a ast::Sets,
        prompt: Option<&'a ast::Text>,
        arm: usize,
    ) -> (Picking<'a>, Picks) {
        let sizes = self.sizes(written).into_iter().map(|it| self.kept(it)).collect();
        let mut all = Range { filter: None, ..self.candidates(written) };
        if all.domain.class().is_some() {
            all.source = Source::All;
        }
        self.sets.chosen += 1;
        let mut all = self.unfold_range(all, arm);
        let marks = self.new_marks((Purpose::Picked, self.sets.chosen), &mut all);
        let count = self.new_variable(None, Lifetime::AcrossDecisions);
        self.set(count, Expr::number(0));
        let set =
            Rc::new(Set { domain: all.domain, source: all.source, marks: Some(marks.clone()) });
        let picking = Picking { written, set, prompt, marks, sizes, count, arm };
        let may_be_empty = picking.size(0).as_constant().is_none_or(|it| it.as_number() < Some(1));
        let picks = self.picks(&picking, may_be_empty);
        (picking, picks)
    }

    fn picks(&mut self, picking: &Picking<'a>, may_be_finished: bool) -> Picks {
        let (written, at_most) =
            (picking.written, |a: Expr, b| a.compare(Comparison::LessOrEqual, b));
        if written.like.is_some() {
            return Picks { next: self.next_of_shape(picking), is_finished: None };
        }
        let mut next = self.candidates(written);
        let candidate = Expr::from(Op::Local(next.candidate));
        let is_new = self.is_marked(&picking.marks, &candidate).negated();
        let can_finish = match written.whole.is_some() {
            true => self.any_set(picking, picking.sizes.clone(), Some(candidate)),
            false => at_most(picking.size(0), Expr::query(Query::Count, self.candidates(written))),
        };
        let tests = [
            at_most(picking.size(0), picking.size(1)),
            picking.count().compare(Comparison::Less, picking.size(1)),
            is_new,
        ];
        let own = next.filter.iter().flat_map(Expr::conjuncts).cloned();
        next.filter = Expr::all(tests.into_iter().chain(own).chain([can_finish]));
        let is_finished = may_be_finished.then(|| {
            let passes = written
                .whole
                .is_some()
                .then(|| self.any_set(picking, vec![picking.count(); 2], None));
            let fits = [
                at_most(picking.size(0), picking.count()),
                at_most(picking.count(), picking.size(1)),
            ];
            self.unfolded(Op::And(fits.into_iter().chain(passes).collect()).into())
        });
        Picks { next: self.unfold_range(next, picking.arm), is_finished }
    }

    /// A shape lies in few ways, so it is quicker to go through them once than to search for each field.
    fn next_of_shape(&mut self, picking: &Picking<'a>) -> Range {
        let sets = self
            .sets(
                picking.written,
                picking.sizes.clone(),
                |me, field| me.is_marked(&picking.marks, &field),
                None,
            )
            .0;
        let (Source::Sets { slot, .. }, span) = (&sets.source, sets.span) else {
            unreachable!("they are sets")
        };
        let (slot, mut within) = (*slot, |slot, nth| {
            Range::new(Domain::Fields(None), Source::Within { slot, nth }, self.new_local(), span)
        });
        let range = Box::new(within(slot, Op::Local(sets.candidate).into()));
        let keep = Op::Aggregate {
            aggregate: Aggregate::Keep { slot },
            range,
            values: Vec::new(),
            arguments: Vec::new(),
        };
        let all = Op::Query {
            query: Query::Sum,
            range: Box::new(sets),
            value: Some(Box::new(keep.into())),
        };
        let mut next = within(slot, all.into());
        next.narrow_first(
            self.is_marked(&picking.marks, &Op::Local(next.candidate).into()).negated(),
        );
        self.unfold_range(next, picking.arm)
    }

    /// Whether some set has all that is picked, and `next` too.
    fn any_set(&mut self, picking: &Picking<'a>, sizes: Vec<Expr>, next: Option<Expr>) -> Expr {
        let is_required = |me: &mut Self, member: Expr| {
            let is_picked = me.is_marked(&picking.marks, &member);
            Op::Or([is_picked].into_iter().chain(next.map(|it| it.equals(member))).collect()).into()
        };
        Expr::query(Query::Any, self.sets(picking.written, sizes, is_required, None).0)
    }

    /// Adds the arms for the first member, and enters the block in which the set is whole. Returns
    /// the block of the decision for the others, which still lacks its time-out.
    pub(super) fn pick(
        &mut self,
        picking: &Picking<'a>,
        first: Picks,
        arms: &mut Vec<Arm>,
        span: Span,
    ) -> BlockId {
        let (into, add, whole) = (
            self.new_variable(None, Lifetime::AcrossDecisions),
            self.new_block(),
            self.new_block(),
        );
        self.arms_of(picking, first, (into, "None"), [add, whole], arms);
        self.enter(add);
        self.mark(&picking.marks, &Op::Variable(into).into());
        self.set(picking.count, picking.count().compute(Operator::Add, Expr::number(1)));
        self.unless_go(picking.count().compare(Comparison::Less, picking.size(1)), whole);
        let ast::Sets { fewest, most, .. } = picking.written;
        let picks = self.picks(picking, fewest.is_none() || most.is_some());
        let (head, mut arms) = (self.continue_in_new_block(), Vec::new());
        self.arms_of(picking, picks, (into, "Done"), [add, whole], &mut arms);
        let when_none = self.enter_new_block();
        self.end(Ending::Stuck, span);
        self.enter(head);
        self.script.joins.insert(head, whole);
        self.close_decision(Decision { arms, when_none, timeout: when_none, span });
        let mut picked =
            Range::new(picking.set.domain, picking.set.source.clone(), self.new_local(), span);
        picked.narrow_first(self.is_marked(&picking.marks, &Op::Local(picked.candidate).into()));
        self.script.picks.insert(head, picked);
        self.enter(whole);
        head
    }

    fn arms_of(
        &mut self,
        picking: &Picking<'a>,
        picks: Picks,
        (into, label): (PlaceId, &str),
        [add, whole]: [BlockId; 2],
        arms: &mut Vec<Arm>,
    ) {
        let more = Offer::Members { range: Box::new(picks.next), into };
        let no_more = picks
            .is_finished
            .map(|condition| (Offer::Label { text: label.to_owned(), condition }, whole));
        for (offer, to) in [(more, add)].into_iter().chain(no_more) {
            let then = self.enter_new_block();
            self.exit(Exit::Jump(to));
            self.note_prompt(then, picking.prompt.filter(|_| to == add));
            arms.push(Arm { offer, then });
        }
    }
}
