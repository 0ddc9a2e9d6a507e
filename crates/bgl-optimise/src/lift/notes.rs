//! Tells an author which conditions run member by member, and why.

use std::collections::BTreeMap;

use ruleplay_bgl_ir::{Expr, Op, Range, Source};
use ruleplay_core::{Diagnostic, Severity, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Obstacle {
    CanFault,
    FollowsFault,
    Order,
    MovingBounds,
    Computes,
    FollowsReference,
    BothSides,
    SeveralKinds,
    FewCandidates,
    TooLarge,
}

impl Obstacle {
    /// Why it cannot be tested on whole sets, and what to write instead.
    fn hints(self) -> [&'static str; 2] {
        const NARROW: &str =
            "put a plain test before it, such as `this.owner == me`, so that few members are left";
        match self {
            Obstacle::CanFault => [
                "it could fault, as by dividing by zero, by overflow or by using a value of the \
                 wrong kind, so the order of the members counts",
                "work the risky part out beforehand with `LET`, or put plain tests before it",
            ],
            Obstacle::FollowsFault => ["it comes after a test that could fault", "put it first"],
            Obstacle::Order => [
                "the order of cards and of a ray's fields counts here",
                "if it only matters whether there is one, or how many, write `ANY` or `COUNT`",
            ],
            Obstacle::MovingBounds => [
                "its bounds change in play",
                "write a path as a `RAY`, or go through fixed numbers and test the bounds in the `WHERE`",
            ],
            Obstacle::Computes => [
                "it computes with, or counts, something that changes in play",
                "compare the attribute itself, as in `this.v < 5`; or keep the figure in an \
                 attribute, and update that when it changes",
            ],
            Obstacle::FollowsReference => [
                "it follows a link that changes in play",
                "store what you need of the other end on the member itself",
            ],
            Obstacle::BothSides => {
                ["two things that change in play both depend on the member", NARROW]
            }
            Obstacle::SeveralKinds => [
                "a value in it can be of several kinds, or missing",
                "declare it with a starting value",
            ],
            Obstacle::FewCandidates => [
                "for so few members, that is quicker than finding every group",
                "ask only about the field that has just changed",
            ],
            Obstacle::TooLarge => {
                ["it has too many members or cases to be worked out ahead", NARROW]
            }
        }
    }
}

/// One for each place, however often its text is written out.
#[derive(Default)]
pub(super) struct Notes(BTreeMap<Span, Obstacle>);

impl Notes {
    /// A range with nothing to test loses nothing.
    pub fn range(&mut self, range: &Range, obstacle: Obstacle) {
        match (&range.filter, &range.source) {
            (Some(filter), _) => self.condition(filter, range.span, obstacle),
            (None, Source::Ray { test, .. } | Source::Group { test, .. })
                if test.condition.op != Op::Truth(true) =>
            {
                self.condition(&test.condition, range.span, obstacle);
            }
            _ => {}
        }
    }

    /// Marks the condition's first comparison or query, or else `range`.
    pub fn condition(&mut self, condition: &Expr, range: Span, obstacle: Obstacle) {
        let mut spans = Vec::new();
        condition.walk(&mut |expr| match &expr.op {
            Op::Compare { spans: [left, right], .. } => spans.push(left.to(*right)),
            Op::Query { range, .. } => spans.push(range.span),
            _ => {}
        });
        if let Some(span) = spans.into_iter().chain([range]).find(|span| span.start < span.end) {
            self.0.entry(span).or_insert(obstacle);
        }
    }

    pub fn finish(self) -> Vec<Diagnostic> {
        let note = |(span, obstacle): (Span, Obstacle)| {
            let [why, instead] = obstacle.hints();
            Diagnostic::new(Severity::Note, span, "this is tested member by member")
                .hint(why)
                .hint(instead)
        };
        self.0.into_iter().map(note).collect()
    }
}
