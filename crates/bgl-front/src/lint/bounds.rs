//! A comparison that never holds for any number that the text stores: `die == 7`, `f.row == 0`,
//! or `round > 10` where nothing counts the rounds.
//!
//! The compiler's own types know the bounds for one choice of players and options. These hold for all.

use std::collections::{HashMap, HashSet};

use ruleplay_bgl_ir::value::{Class, opposite};
use ruleplay_bgl_syntax::ast::{
    self, ActionKind, Comparison, Control, Declaration, ExprKind, Initial, Offer, Operator, Query,
    Shape, Size, SourceKind,
};
use ruleplay_core::{Diagnostic, Span};

use super::{Context, Place};
use crate::flow::Write;

/// How far a value is followed from one variable to another.
const MOST_STEPS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Bounds {
    pub low: i64,
    pub high: i64,
}

impl Bounds {
    pub const ANY: Bounds = Bounds { low: i32::MIN as i64 - 1, high: i32::MAX as i64 + 1 };
    const NONE: Bounds = Bounds { low: Bounds::ANY.high, high: Bounds::ANY.low };

    pub fn just(number: i32) -> Bounds {
        Bounds { low: number.into(), high: number.into() }
    }

    fn from(low: i64) -> Bounds {
        Bounds { low, ..Bounds::ANY }
    }

    /// The numbers that stand in this comparison to some number of `other`, if they are one run.
    pub fn where_so(comparison: Comparison, other: Bounds) -> Option<Bounds> {
        Some(match comparison {
            Comparison::Equal => other,
            Comparison::NotEqual => return None,
            Comparison::Less => Bounds { high: other.high - 1, ..Bounds::ANY },
            Comparison::LessOrEqual => Bounds { high: other.high, ..Bounds::ANY },
            Comparison::Greater => Bounds::from(other.low + 1),
            Comparison::GreaterOrEqual => Bounds::from(other.low),
        })
    }

    pub fn meet(self, other: Bounds) -> Bounds {
        Bounds { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    fn join(self, other: Bounds) -> Bounds {
        Bounds { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    fn describe(self) -> String {
        match (self.low, self.high) {
            (low, high) if low == high => format!("always {low}"),
            (low, high) if high >= Bounds::ANY.high => format!("never below {low}"),
            (low, high) if low <= Bounds::ANY.low => format!("never above {high}"),
            (low, high) => format!("always from {low} to {high}"),
        }
    }
}

pub(super) fn check<'a>(cx: &Context<'a>) {
    let mut finder = Finder {
        cx,
        known: HashMap::new(),
        resets: HashMap::new(),
        repeated: repeated_actions(cx),
        sizes: sizes(cx),
    };
    // A value that goes astray may be why another never changes, and has a warning of its own.
    let mut writes =
        cx.writes.iter().filter(|(_, writes)| writes.iter().any(|it| !it.1.is_choice()));
    let has_stray = writes.any(|(&place, _)| cx.is_stray(place));
    for &(_, expr) in &cx.expressions {
        let ExprKind::Compare { negated, left, comparison, right } = &expr.kind else { continue };
        let comparison = if *negated { opposite(*comparison) } else { *comparison };
        let (side, [ours, theirs]) = (
            if left.as_int().is_some() { right } else { left },
            [left, right].map(|it| finder.of(it, 0)),
        );
        let never_holds =
            Bounds::where_so(comparison, theirs).is_some_and(|it| it.meet(ours).is_empty());
        let is_explained = has_stray
            && cx.place(side).is_some_and(|it| cx.is_declared(it) && cx.writes_to(it).is_empty());
        // Two values that are alike for now, as those of placeholder cards, are no slip.
        let has_number = left.as_int().or(right.as_int()).is_some();
        if never_holds
            && has_number
            && !is_explained
            && side.as_int().is_none()
            && !ours.is_empty()
            && !theirs.is_empty()
        {
            let bounds = if side.span == left.span { ours } else { theirs };
            let message =
                format!("this never holds, since {} is {}", cx.quote(side.span), bounds.describe());
            cx.warn(expr.span, message, |warning| finder.advise(warning, side));
        }
    }
}

struct Finder<'c, 'a> {
    cx: &'c Context<'a>,
    known: HashMap<Place<'a>, Bounds>,
    /// The places that stay small only because each turn starts them again.
    resets: HashMap<Place<'a>, Write<'a>>,
    /// The actions of `RULES` that a loop or a `FOR` is round.
    repeated: HashSet<Span>,
    /// The most that `column`, `row` and `number` can be.
    sizes: [i64; 3],
}

impl<'a> Finder<'_, 'a> {
    fn of(&mut self, expr: &'a ast::Expr, steps: usize) -> Bounds {
        match (&expr.kind, self.cx.place(expr)) {
            (&ExprKind::Int(number), _) => Bounds::just(number),
            (ExprKind::Query { query: Query::Count, .. }, _) => Bounds::from(0),
            (ExprKind::Line { .. }, _) => {
                Bounds { low: 0, high: self.sizes.into_iter().max().unwrap_or(1) }
            }
            (ExprKind::Path { root, steps }, Some(place @ Place::Attribute("number")))
                if steps.len() == 1
                    && self.cx.class_of(root) == Some(Class::Player)
                    && !self.cx.is_declared(place)
                    && self.cx.writes_to(place).is_empty() =>
            {
                // A test for a seat that the game does not have may be kept for a larger table.
                Bounds::from(1)
            }
            (_, Some(place)) if steps < MOST_STEPS => match self.known.get(&place) {
                Some(&bounds) => bounds,
                None => {
                    // So that a circle knows nothing.
                    self.known.insert(place, Bounds::ANY);
                    let bounds = self.of_place(place, steps + 1);
                    self.known.insert(place, bounds);
                    bounds
                }
            },
            _ => Bounds::ANY,
        }
    }

    fn of_place(&mut self, place: Place<'a>, steps: usize) -> Bounds {
        let cx = self.cx;
        let (declared, writes) = (cx.declarations.get(&place), cx.writes_to(place));
        let counted = |high| Bounds { low: 1, high };
        match place {
            _ if declared.is_some() || !writes.is_empty() => {}
            Place::Attribute("column") => return counted(self.sizes[0]),
            Place::Attribute("row") => return counted(self.sizes[1]),
            Place::Attribute("number") => {
                return counted(self.sizes[2].max(cx.game.players.most.value.into()));
            }
            Place::Attribute("cardCount" | "tokenCount") => return Bounds::from(0),
            _ => return Bounds::ANY,
        }
        if place.is_builtin() {
            return Bounds::ANY;
        }
        let mut stored = declared
            .into_iter()
            .flatten()
            .map(|it| of_initial(&it.initial))
            .fold(Bounds::NONE, Bounds::join);
        let (mut gain, mut loss) = (0, 0);
        for (_, write) in writes {
            let ActionKind::Assign { operator: Some(operator), value, .. } = &write.action.kind
            else {
                stored = stored.join(self.of_write(write, steps));
                continue;
            };
            let Bounds { low, high } = self.of(value, steps);
            let (low, high) = if *operator == Operator::Add { (low, high) } else { (-high, -low) };
            (gain, loss) = (gain + high.max(0), loss + low.min(0));
        }
        let reset = self.reset(writes).filter(|_| gain != 0 || loss != 0);
        self.resets.extend(reset.map(|write| (place, write)));
        let reach = |change: i64| if reset.is_some() { change } else { change.signum() << 40 };
        match stored.is_empty() {
            true => Bounds::ANY,
            false => Bounds { low: stored.low + reach(loss), high: stored.high + reach(gain) }
                .meet(Bounds::ANY),
        }
    }

    fn of_write(&mut self, write: &Write<'a>, steps: usize) -> Bounds {
        let (low, high, times) = match (&write.action.kind, write.arm.map(|arm| &arm.offer)) {
            (ActionKind::Assign { value, .. }, _) => return self.of(value, steps),
            (ActionKind::Roll { dice, low, high, .. }, _) => {
                (low, high, dice.map_or(1, |it| it.value.max(0)))
            }
            (_, Some(Offer::Select(select))) => match select.source.as_ref().map(|it| &it.kind) {
                Some(SourceKind::Numbers(low, high)) => (low, high, 1),
                _ => return Bounds::ANY,
            },
            _ => return Bounds::ANY,
        };
        let [low, high] = [self.of(low, steps).low, self.of(high, steps).high]
            .map(|it| it.saturating_mul(times.into()));
        Bounds { low, high }.meet(Bounds::ANY)
    }

    /// A number that every pass of `RULES` stores first, where each other change comes at most
    /// once in a pass.
    fn reset(&self, writes: &[(usize, Write<'a>)]) -> Option<Write<'a>> {
        let (cx, rules) = (self.cx, self.cx.flow.entries.last()?);
        let is_once = |(id, write): &(usize, Write<'a>)| {
            let is_mine = write.target.element.as_ref().is_none_or(|it| cx.is_me(it));
            id == rules && is_mine && !self.repeated.contains(&write.action.span)
        };
        let (_, first) = writes.first().filter(|_| writes.iter().all(is_once))?;
        let hands_over = cx.writes.contains_key(&Place::Variable("currentPlayer"));
        (first.is_reset() && first.block.span == cx.game.rules.span && !hands_over)
            .then_some(*first)
    }

    fn advise(&self, warning: Diagnostic, side: &'a ast::Expr) -> Diagnostic {
        let cx = self.cx;
        let Some(place) = cx.place(side) else {
            return warning.hint("compare it with a number that it can be");
        };
        let writes = cx.writes_to(place);
        if let Some(reset) = self.resets.get(&place) {
            let warning = warning.related(reset.action.span, "every turn starts it again here");
            let warning = warning.hint(
                "`RULES` runs for each turn; a first value belongs in a declaration or in `SETUP`",
            );
            return match cx.is_declared(place) {
                true => warning.fix("Do not start it again", [cx.delete(reset.action.span)]),
                false => warning,
            };
        }
        let plain: Vec<_> =
            writes.iter().filter(|(_, it)| it.value().is_some()).map(|(_, it)| it).collect();
        match (place, &plain[..]) {
            (Place::Attribute("row" | "column" | "number"), _) if writes.is_empty() => warning.hint("rows, columns and seats count from 1"),
            (Place::Variable(name), _) if writes.is_empty() => warning.hint(format!(
                "nothing changes `{name}`; if it is a setting, write `OPTION` before its declaration"
            )),
            (_, [only]) if writes.len() == 1 && cx.is_declared(place) => {
                let between = only.value().map(|it| Span { start: only.target.name.span.end, end: it.span.start });
                let warning = warning.related(only.action.span, "this replaces it, and does not add to it");
                let edit = between.map(|span| ruleplay_core::Edit::new(span, " += "));
                warning.hint("to add, write `+=`").fix("Change = to +=", edit)
            }
            _ if writes.is_empty() => warning.hint(format!("no action changes `{}`", place.name())),
            _ => warning.related(writes[0].1.action.span, "it is set here"),
        }
    }
}

fn of_initial(initial: &Initial) -> Bounds {
    match initial {
        Initial::Int(number) => Bounds::just(number.value),
        Initial::EachNumber(Size::Int(low), Size::Int(high)) => {
            Bounds { low: low.value.into(), high: high.value.into() }
        }
        _ => Bounds::ANY,
    }
}

fn repeated_actions(cx: &Context) -> HashSet<Span> {
    let mut repeated = HashSet::new();
    cx.game.rules.walk(&mut |action| {
        let is_once =
            matches!(action.summary().control, Control::Branch { .. } | Control::Decide(_));
        if !is_once || repeated.contains(&action.span) {
            repeated
                .extend(action.blocks().into_iter().flat_map(|it| &it.actions).map(|it| it.span));
        }
    });
    repeated
}

fn sizes(cx: &Context) -> [i64; 3] {
    let mut most = [1; 3];
    for declaration in &cx.game.declarations {
        let sizes = match declaration {
            Declaration::Board(ast::Board { shape: Shape::Grid { width, height, .. }, .. }) => {
                vec![(0, width), (1, height)]
            }
            Declaration::Board(ast::Board { shape: Shape::Track { length, .. }, .. }) => {
                vec![(2, length)]
            }
            _ => continue,
        };
        for (axis, size) in sizes {
            let size =
                if let Size::Int(number) = size { number.value.into() } else { Bounds::ANY.high };
            most[axis] = most[axis].max(size);
        }
    }
    most
}
