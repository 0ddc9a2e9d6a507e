//! `EXAMPLE`: a position or some moves, with what must then hold.

use ruleplay_core::Span;

use super::{Block, Expr, Int, Name, Text};

#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    pub title: Text,
    pub players: Option<Int>,
    pub options: Vec<(Name, Int)>,
    /// It runs after the game's own.
    pub setup: Option<Block>,
    pub seed: u64,
    /// What the first rolls give.
    pub rolls: Vec<Expr>,
    pub steps: Vec<ExampleStep>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExampleStep {
    pub kind: ExampleStepKind,
    pub span: Span,
}

/// A text is words with blanks between them.
#[derive(Clone, Debug, PartialEq)]
pub enum ExampleStepKind {
    Moves(Text),
    /// These moves, and no others.
    Offers(Text),
    /// None of these.
    Refuses(Text),
    Expect(Expr),
    /// For each seat.
    Result(Text),
}

impl Example {
    pub fn expectations(&self) -> impl Iterator<Item = &Expr> {
        self.steps.iter().filter_map(|step| {
            if let ExampleStepKind::Expect(it) = &step.kind { Some(it) } else { None }
        })
    }
}
