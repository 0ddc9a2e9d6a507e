//! Values, conditions and ranges.

use ruleplay_core::Span;

use super::{Action, Block, Name};
use crate::occurrence::Clue;
use crate::word::Word;

#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    pub kind: Kind,
    pub alias: Option<Name>,
    pub source: Option<Source>,
    pub filter: Option<Expr>,
}

/// `SET OF 2 TO 3 CARD AS s IN me.hand WHERE ... SO THAT ...`
#[derive(Clone, Debug, PartialEq)]
pub struct Sets {
    pub fewest: Option<Expr>,
    /// What follows `TO`.
    pub most: Option<Expr>,
    /// What a set may have. It has no alias.
    pub members: Range,
    pub name: Name,
    /// The card whose shape they make.
    pub like: Option<Expr>,
    /// What follows `SO THAT`.
    pub whole: Option<Expr>,
}

impl Sets {
    pub fn expressions(&self) -> Vec<&Expr> {
        let Sets { fewest, most, members, like, whole, .. } = self;
        let source = members.source.iter().flat_map(Source::expressions);
        fewest
            .iter()
            .chain(most)
            .chain(like)
            .chain(source)
            .chain(&members.filter)
            .chain(whole)
            .collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Kind {
    pub word: KindWord,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum KindWord {
    Player,
    Field,
    Token,
    Card,
    Deck,
    Number,
    Direction,
    Link,
    /// A board, a token, a card or a `NAMES` list.
    Named(String),
}

/// What follows `IN`.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub kind: SourceKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SourceKind {
    Element(Expr),
    Numbers(Expr, Expr),
    Around(Expr),
    Ray { from: Expr, direction: Expr, condition: Option<Expr> },
    Group { from: Expr, condition: Expr },
}

/// A value or a condition. The span includes any brackets round it.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    /// A minus sign directly before a number is part of it.
    Int(i32),
    Name(Name),
    /// Of a `DEFINE` or a built-in function. The checker counts the arguments.
    Call {
        name: Name,
        arguments: Vec<Expr>,
    },
    /// At least one step.
    Path {
        root: Box<Expr>,
        steps: Vec<Step>,
    },
    Negate(Box<Expr>),
    /// One or more operators that bind alike, worked out from left to right.
    Arithmetic {
        first: Box<Expr>,
        rest: Vec<(Operator, Expr)>,
    },
    /// `negated` is a `NOT` written directly before the comparison, with no bracket round it.
    Compare {
        negated: bool,
        left: Box<Expr>,
        comparison: Comparison,
        right: Box<Expr>,
    },
    /// `value IS kind`
    Is {
        value: Box<Expr>,
        kind: Kind,
    },
    Not(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// `(IF condition THEN a ELSE b)`
    Conditional {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Query {
        query: Query,
        range: Box<Range>,
    },
    Sets {
        query: Query,
        sets: Box<Sets>,
    },
    /// `AFTER { actions } then`
    After {
        actions: Box<Block>,
        then: Box<Expr>,
    },
    Line {
        through: Box<Expr>,
        condition: Box<Expr>,
    },
    Playable(Box<Expr>),
    /// The parser reported an error here.
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Attribute(Name),
    /// `[first]` or `[first, second]`; the span includes the brackets.
    Index {
        first: Expr,
        second: Option<Expr>,
        span: Span,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    Count,
    Any,
    First,
    Sum(Box<Expr>),
    Min(Box<Expr>),
    Max(Box<Expr>),
    /// One that needs all members at once, by its word. `values` are taken of each.
    Aggregate {
        word: Word,
        values: Vec<Expr>,
        arguments: Vec<Expr>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Kind {
    /// What its members are, if they are elements.
    pub fn clue(&self) -> Option<Clue> {
        Some(match self.word {
            KindWord::Player => Clue::Player,
            KindWord::Field | KindWord::Link => Clue::Field,
            KindWord::Token => Clue::Token,
            KindWord::Card => Clue::Card,
            KindWord::Deck => Clue::Deck,
            KindWord::Named(_) => Clue::Like(self.span),
            KindWord::Number | KindWord::Direction => return None,
        })
    }
}

impl Source {
    pub fn expressions(&self) -> Vec<&Expr> {
        match &self.kind {
            SourceKind::Element(it) | SourceKind::Around(it) => vec![it],
            SourceKind::Numbers(a, b) | SourceKind::Group { from: a, condition: b } => vec![a, b],
            SourceKind::Ray { from, direction, condition } => {
                [from, direction].into_iter().chain(condition).collect()
            }
        }
    }

    /// The field that it starts from, and what follows `WHILE`.
    pub fn walk_condition(&self) -> Option<(&Expr, &Expr)> {
        match &self.kind {
            SourceKind::Ray { from, condition: Some(condition), .. }
            | SourceKind::Group { from, condition } => Some((from, condition)),
            _ => None,
        }
    }
}

impl Query {
    /// What it takes of each member.
    pub fn values(&self) -> &[Expr] {
        match self {
            Query::Sum(value) | Query::Min(value) | Query::Max(value) => {
                std::slice::from_ref(value)
            }
            Query::Aggregate { values, .. } => values,
            Query::Count | Query::Any | Query::First => &[],
        }
    }

    pub fn value(&self) -> Option<&Expr> {
        self.values().first()
    }

    fn arguments(&self) -> &[Expr] {
        if let Query::Aggregate { arguments, .. } = self { arguments } else { &[] }
    }
}

impl Expr {
    /// In the order in which they are worked out.
    pub fn operands(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Int(_) | Name(_) | Error => Vec::new(),
            Call { arguments: all, .. } | And(all) | Or(all) => all.iter().collect(),
            Path { root, steps } => {
                let indices = steps.iter().filter_map(|step| match step {
                    Step::Index { first, second, .. } => Some([first].into_iter().chain(second)),
                    Step::Attribute(_) => None,
                });
                [&**root].into_iter().chain(indices.flatten()).collect()
            }
            Negate(it) | Not(it) | Playable(it) | Is { value: it, .. } => vec![it],
            Arithmetic { first, rest } => {
                [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect()
            }
            Compare { left: a, right: b, .. } | Line { through: a, condition: b } => vec![a, b],
            Conditional { condition, then, otherwise } => vec![condition, then, otherwise],
            Query { query, range } => {
                let source = range.source.iter().flat_map(Source::expressions);
                source.chain(&range.filter).chain(query.values()).chain(query.arguments()).collect()
            }
            Sets { query, sets } => sets.expressions().into_iter().chain(query.values()).collect(),
            After { then, .. } => vec![then],
        }
    }

    /// Visits this expression and all within it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        self.operands().into_iter().for_each(|operand| operand.walk(visit));
    }

    /// Visits the actions of its `AFTER`s.
    pub fn walk_supposed<'a>(&'a self, visit: &mut dyn FnMut(&'a Action)) {
        self.walk(&mut |expr| {
            if let ExprKind::After { actions, .. } = &expr.kind {
                actions.walk_supposed_too(visit);
            }
        });
    }

    /// The name, if that is all that it is.
    pub fn as_name(&self) -> Option<&str> {
        if let ExprKind::Name(name) = &self.kind { Some(&name.text) } else { None }
    }

    pub fn as_int(&self) -> Option<i32> {
        if let ExprKind::Int(number) = self.kind { Some(number) } else { None }
    }
}
