//! The parts of each node of the tree, in the order of the text, for tools that go through it.

use crate::ast::{
    Action, ActionKind, Block, Expr, ExprKind, Offer, Query, SayPart, Source, SourceKind, Step,
    Target,
};

impl Block {
    /// Visits its actions and all within them.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Action)) {
        for action in &self.actions {
            visit(action);
            action.blocks().into_iter().for_each(|block| block.walk(visit));
        }
    }

    /// Whether it stands in `{ }` in `text`, and is not a lone action.
    pub fn has_braces(&self, text: &str) -> bool {
        text[self.span.range()].starts_with('{')
    }
}

impl Action {
    pub fn blocks(&self) -> Vec<&Block> {
        use ActionKind::*;
        match &self.kind {
            Decide { arms, when_none, otherwise } => {
                arms.iter().map(|arm| &arm.body).chain(when_none).chain(otherwise).collect()
            }
            If { branches, otherwise } => {
                branches.iter().map(|(_, block)| block).chain(otherwise).collect()
            }
            While { body, .. }
            | Repeat { body, .. }
            | ForEach { body, .. }
            | ForEveryone(body)
            | ForPlayer { body, .. } => vec![body],
            _ => Vec::new(),
        }
    }

    /// Where it stores values.
    pub fn targets(&self) -> Vec<&Target> {
        use ActionKind::*;
        match &self.kind {
            Assign { target, .. } | Roll { target, .. } | Spawn { target: Some(target), .. } => {
                vec![target]
            }
            Decide { arms, .. } => {
                let targets = arms.iter().filter_map(|arm| match &arm.offer {
                    Offer::Select(select) => Some(&select.target),
                    Offer::Label { .. } => None,
                });
                targets.collect()
            }
            _ => Vec::new(),
        }
    }

    /// Those outside its blocks.
    pub fn expressions(&self) -> Vec<&Expr> {
        use ActionKind::*;
        match &self.kind {
            Assign { target, value, .. } => target.element.iter().chain([value]).collect(),
            Spawn { target, field, .. } => {
                target.iter().flat_map(|it| &it.element).chain([field]).collect()
            }
            Destroy(it) | Shuffle(it) | Resolve(it) | NextTurn(it) | Winners(it) => vec![it],
            MoveToken { token: moved, field: to } | MoveCard { card: moved, deck: to } => {
                vec![moved, to]
            }
            Deal { count, from, to } => count.iter().chain([from, to]).collect(),
            Roll { low, high, target, .. } => {
                [low, high].into_iter().chain(&target.element).collect()
            }
            Reveal { subject, to } => [subject].into_iter().chain(to).collect(),
            Say { parts, to } => parts.iter().filter_map(SayPart::value).chain(to).collect(),
            Decide { arms, .. } => arms.iter().flat_map(|arm| arm.offer.expressions()).collect(),
            If { branches, .. } => branches.iter().map(|(condition, _)| condition).collect(),
            While { condition: head, .. }
            | Repeat { count: head, .. }
            | ForPlayer { player: head, .. } => vec![head],
            ForEach { range, .. } => {
                range.source.iter().flat_map(Source::expressions).chain(&range.filter).collect()
            }
            Do { arguments: all, .. } | Rank { keys: all, .. } => all.iter().collect(),
            ForEveryone(_) | EndTurn | Win | Lose | EndGame => Vec::new(),
        }
    }
}

impl SayPart {
    pub fn value(&self) -> Option<&Expr> {
        if let SayPart::Value(value) = self { Some(value) } else { None }
    }
}

impl Offer {
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Offer::Label { condition, .. } => condition.iter().collect(),
            Offer::Select(select) => {
                let source = select.source.iter().flat_map(Source::expressions);
                select.target.element.iter().chain(source).chain(&select.filter).collect()
            }
        }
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
    /// What `SUM`, `MIN` and `MAX` take of each member.
    pub fn value(&self) -> Option<&Expr> {
        match self {
            Query::Sum(value) | Query::Min(value) | Query::Max(value) => Some(value),
            Query::Count | Query::Any | Query::First => None,
        }
    }
}

impl Expr {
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
            Negate(it) | Not(it) | Playable(it) => vec![it],
            Arithmetic { first, rest } => {
                [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect()
            }
            Compare { left: a, right: b, .. } | Line { through: a, condition: b } => vec![a, b],
            Conditional { condition, then, otherwise } => vec![condition, then, otherwise],
            Query { query, range } => {
                let source = range.source.iter().flat_map(Source::expressions);
                query.value().into_iter().chain(source).chain(&range.filter).collect()
            }
        }
    }

    /// Visits this expression and all within it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        self.operands().into_iter().for_each(|operand| operand.walk(visit));
    }

    /// The name, if that is all that it is.
    pub fn as_name(&self) -> Option<&str> {
        if let ExprKind::Name(name) = &self.kind { Some(&name.text) } else { None }
    }

    pub fn as_int(&self) -> Option<i32> {
        if let ExprKind::Int(number) = self.kind { Some(number) } else { None }
    }
}
