//! Reads from the text why each ending comes about, and what its scores count.

use std::collections::HashMap;

use ruleplay_bgl_ir::looks::{EndingLook, Grounds};
use ruleplay_bgl_syntax::ast::{ActionKind, Block, Expr, ExprKind, Game, KindWord, Query, Step};
use ruleplay_core::Span;

use crate::title::{in_words, plural};

const POINTS: &str = "points";

pub(crate) fn of(game: &Game) -> HashMap<Span, EndingLook> {
    let mut found = HashMap::new();
    game.blocks().for_each(|block| read(block, &Grounds::Unstated, &mut found));
    found
}

fn read(block: &Block, grounds: &Grounds, found: &mut HashMap<Span, EndingLook>) {
    for action in &block.actions {
        let units = match &action.kind {
            ActionKind::Win | ActionKind::Lose | ActionKind::EndGame => Vec::new(),
            ActionKind::Rank { keys, .. } => keys.iter().map(unit).collect(),
            ActionKind::Winners { score, .. } => score.iter().map(unit).collect(),
            ActionKind::If { branches, otherwise } => {
                branches.iter().for_each(|(test, body)| read(body, &grounds_of(test), found));
                otherwise.iter().for_each(|body| read(body, grounds, found));
                continue;
            }
            ActionKind::Decide { arms, when_none, otherwise } => {
                let others = arms.iter().map(|arm| &arm.body).chain(otherwise);
                others.for_each(|body| read(body, &Grounds::Unstated, found));
                when_none.iter().for_each(|body| read(body, &Grounds::NoMove, found));
                continue;
            }
            _ => {
                action.blocks().into_iter().for_each(|body| read(body, grounds, found));
                continue;
            }
        };
        found.insert(action.span, EndingLook { grounds: grounds.clone(), units });
    }
}

fn grounds_of(test: &Expr) -> Grounds {
    if let ExprKind::Compare { left, .. } = &test.kind
        && let ExprKind::Path { root, steps } = &left.kind
        && let (Some("me" | "currentPlayer"), [Step::Attribute(name)]) =
            (root.as_name(), &steps[..])
    {
        return Grounds::Attribute(name.text.clone());
    }
    Grounds::Test(test.span)
}

fn unit(score: &Expr) -> String {
    let named = |name: &str| match name {
        "score" | "number" | "MIN" | "MAX" | "ABS" => POINTS.to_owned(),
        _ => in_words(name),
    };
    match &score.kind {
        ExprKind::Negate(inner) => unit(inner),
        ExprKind::Name(name) | ExprKind::Call { name, .. } => named(&name.text),
        ExprKind::Path { steps, .. } => {
            let mut names = steps.iter().rev().filter_map(|step| match step {
                Step::Attribute(name) => Some(name.text.as_str()),
                Step::Index { .. } => None,
            });
            match (names.next(), names.next()) {
                (Some("cardCount"), Some(deck)) => format!("cards in {}", in_words(deck)),
                (last, _) => named(last.unwrap_or(POINTS)),
            }
        }
        ExprKind::Query {
            query: Query::Sum(each) | Query::Min(each) | Query::Max(each), ..
        } => unit(each),
        ExprKind::Query { query: Query::Count, range } => match &range.kind.word {
            KindWord::Named(name) => plural(&in_words(name)),
            KindWord::Token => "pieces".to_owned(),
            KindWord::Card => "cards".to_owned(),
            KindWord::Field => "fields".to_owned(),
            _ => POINTS.to_owned(),
        },
        _ => POINTS.to_owned(),
    }
}
