//! The data flow of a text as it is written: which blocks read and set which names, in what order,
//! and which they call.

mod build;
mod facts;

use std::collections::HashMap;

use ruleplay_bgl_syntax::ast;
use ruleplay_core::Span;

use crate::resolve::Resolution;
pub(super) use facts::Facts;

pub(super) type RoutineId = usize;

pub(super) struct Flow<'a> {
    pub names: &'a Resolution,
    pub routines: Vec<Routine<'a>>,
    /// The setup blocks in the order of play, and then `RULES`.
    pub entries: Vec<RoutineId>,
    /// Each routine after those that it calls, circles aside.
    pub callees_first: Vec<RoutineId>,
    /// By the place of a `DO`'s or a `DEFINE`'s name, or of a `RESOLVE` or a `PLAYABLE`.
    pub calls: HashMap<Span, RoutineId>,
}

/// A block or an expression that has a scope of its own.
pub(super) struct Routine<'a> {
    pub kind: RoutineKind,
    /// Whether a `RAISE` runs it, as a `RESOLVE` does a card's other actions.
    pub is_trigger: bool,
    pub name: Option<&'a ast::Name>,
    pub body: Body<'a>,
    pub steps: Vec<Step<'a>>,
    pub callees: Vec<RoutineId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RoutineKind {
    Setup,
    Rules,
    Action,
    Define,
    CardAction,
    CardCondition,
    /// The condition of a `SEEN BY`.
    Sight,
}

#[derive(Clone, Copy)]
pub(super) enum Body<'a> {
    Block(&'a ast::Block),
    Expr(&'a ast::Expr),
    /// What `RESOLVE` or `PLAYABLE` calls: the text of any one card.
    AnyCard,
}

pub(super) enum Step<'a> {
    Read(&'a ast::Name, Purpose),
    Write(Write<'a>),
    /// The comparison at this place, whose sides were just read.
    Compare(Span),
    Call(RoutineId, Span),
    /// One of these runs. The last `fallbacks` are a decision's `WHEN NONE` and `OTHERWISE`.
    Branch {
        ways: Vec<Vec<Step<'a>>>,
        fallbacks: usize,
    },
    /// `test` comes before each pass. `is_certain` is for a loop that is written to run at least once.
    Loop {
        test: Vec<Step<'a>>,
        body: Vec<Step<'a>>,
        is_certain: bool,
    },
    /// The turn or the game ends, or the player is out of it.
    Leave,
    /// Play goes on after the innermost loop.
    Break,
}

/// What a value is read for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purpose {
    Message,
    Test,
    Action,
}

#[derive(Clone, Copy)]
pub(super) struct Write<'a> {
    pub target: &'a ast::Target,
    pub action: &'a ast::Action,
    /// The one that selects, if the action is a decision.
    pub arm: Option<&'a ast::Arm>,
    /// The block that holds the action.
    pub block: &'a ast::Block,
}

impl<'a> Write<'a> {
    /// The name, unless it is an attribute's or has entries.
    pub fn variable(&self) -> Option<&'a str> {
        self.target.variable().map(|name| name.text.as_str())
    }

    /// Whether it is the `AS` of a `SELECT`, a `ROLL` or a `SPAWN`.
    pub fn is_choice(&self) -> bool {
        !matches!(self.action.kind, ast::ActionKind::Assign { .. })
    }

    /// Whether it is a `+=` or a `-=`.
    pub fn is_update(&self) -> bool {
        matches!(self.action.kind, ast::ActionKind::Assign { operator: Some(_), .. })
    }

    /// The right side of a plain `=`.
    pub fn value(&self) -> Option<&'a ast::Expr> {
        match &self.action.kind {
            ast::ActionKind::Assign { operator: None, value, .. } => Some(value),
            _ => None,
        }
    }

    /// Whether it stores a number as written, or `null`.
    pub fn is_reset(&self) -> bool {
        self.value().is_some_and(|it| {
            it.as_int().is_some() || matches!(it.as_name(), Some("null" | "true" | "false"))
        })
    }
}

impl<'a> Routine<'a> {
    pub fn is_action(&self) -> bool {
        matches!(self.kind, RoutineKind::Action | RoutineKind::CardAction) && self.name.is_some()
    }

    pub fn span(&self) -> Span {
        match self.body {
            Body::Block(block) => block.span,
            Body::Expr(expr) => expr.span,
            Body::AnyCard => Span::default(),
        }
    }

    pub fn writes(&self) -> Vec<Write<'a>> {
        let mut writes = Vec::new();
        walk(&self.steps, &mut |step| {
            if let Step::Write(write) = step {
                writes.push(*write);
            }
        });
        writes
    }
}

/// Visits these steps and all within them, in order, without following calls.
pub(super) fn walk<'s, 'a>(steps: &'s [Step<'a>], visit: &mut dyn FnMut(&'s Step<'a>)) {
    for step in steps {
        visit(step);
        match step {
            Step::Branch { ways, .. } => ways.iter().for_each(|way| walk(way, visit)),
            Step::Loop { test, body, .. } => [test, body].iter().for_each(|it| walk(it, visit)),
            Step::Read(..) | Step::Write(_) | Step::Compare(_) | Step::Call(..) => {}
            Step::Leave | Step::Break => {}
        }
    }
}
