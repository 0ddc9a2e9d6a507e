//! What expressions and ranges are made of.

use super::{Action, Expr, ExprKind, Kind, KindWord, Query, Source, SourceKind, Step};
use crate::occurrence::Clue;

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
