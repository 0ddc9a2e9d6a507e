//! Actions and expressions. Each can hold the other, since an `AFTER` has a block.

use ruleplay_core::Span;

use super::{Int, Name, Text};
use crate::word::Word;

/// A `{ }` block, or a lone action standing for one.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub actions: Vec<Action>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub kind: ActionKind,
    /// The action without its blocks: all of `MOVE CARD c TO pile`, but only `WHILE x < 3`,
    /// `CHOOSE`, or a `SELECT` up to its `WHEN NONE`. Messages point here.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ActionKind {
    /// `operator` is `Add` for `+=` and `Subtract` for `-=`.
    Assign {
        target: Target,
        operator: Option<Operator>,
        value: Expr,
    },
    Spawn {
        kind: Name,
        target: Option<Target>,
        field: Expr,
    },
    /// A variable for the rest of its block.
    Let {
        name: Name,
        value: Expr,
    },
    Change {
        token: Expr,
        kind: Name,
    },
    Destroy(Expr),
    Shuffle(Expr),
    MoveToken {
        token: Expr,
        field: Expr,
    },
    MoveCard {
        card: Expr,
        deck: Expr,
    },
    /// `count` is `None` for `ALL`.
    Deal {
        count: Option<Expr>,
        from: Expr,
        to: Expr,
    },
    /// `dice` is the n of `ROLL n a - b`.
    Roll {
        dice: Option<Int>,
        low: Expr,
        high: Expr,
        target: Target,
    },
    /// Of a `DIE`, or of a `NAMES` list.
    RollDie {
        die: Name,
        target: Target,
    },
    Reveal {
        subject: Expr,
        to: Option<Expr>,
    },
    Say {
        parts: Vec<SayPart>,
        to: Option<Expr>,
    },
    /// A `CHOOSE`, or a lone `SELECT` as one arm with an empty block.
    Decide {
        arms: Vec<Arm>,
        when_none: Option<Block>,
        otherwise: Option<Block>,
    },
    /// `IF` and each `ELSE IF`, then the last `ELSE`.
    If {
        branches: Vec<(Expr, Block)>,
        otherwise: Option<Block>,
    },
    While {
        condition: Expr,
        body: Block,
    },
    Repeat {
        count: Expr,
        body: Block,
    },
    ForEach {
        range: Range,
        body: Block,
    },
    Break,
    ForEveryone(Block),
    /// Its block starts with the decision that those who pass `filter` make at once.
    Together {
        filter: Option<Expr>,
        body: Block,
    },
    Phase {
        name: Name,
        body: Block,
    },
    NextPhase {
        name: Name,
        player: Option<Expr>,
    },
    Remember(Vec<Expr>),
    Forget,
    ForPlayer {
        player: Expr,
        body: Block,
    },
    Do {
        name: Name,
        arguments: Vec<Expr>,
    },
    Resolve(Expr),
    /// `cards` is a deck after `IN`, and one card after `ON`.
    Raise {
        event: Name,
        arguments: Vec<Expr>,
        cards: Expr,
        is_deck: bool,
    },
    EndTurn,
    NextTurn(Expr),
    Win,
    Lose,
    Winners {
        condition: Expr,
        score: Option<Expr>,
    },
    EndGame,
    /// `HIGHEST a, b WINS`, or `LOWEST`.
    Rank {
        highest: bool,
        keys: Vec<Expr>,
        by_team: bool,
    },
}

/// Where a value is stored: the variable `name`, or that attribute of `element`.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub element: Option<Expr>,
    pub name: Name,
    /// Which entry of it.
    pub index: Option<Box<Expr>>,
    /// Those round the index, or else the name.
    pub brackets: Span,
}

impl Target {
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.element.iter().chain(self.index.as_deref())
    }

    /// The name, unless it is an attribute's or has entries.
    pub fn variable(&self) -> Option<&Name> {
        (self.element.is_none() && self.index.is_none()).then_some(&self.name)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum SayPart {
    Text(String),
    /// The dotted name inside `{ }`.
    Value(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Arm {
    pub offer: Offer,
    pub body: Block,
    /// The arm without its block.
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Offer {
    Select(Box<Select>),
    Several { prompt: Option<Text>, sets: Box<Sets> },
    Label { text: Text, condition: Option<Expr> },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Select {
    pub prompt: Option<Text>,
    pub kind: Option<Kind>,
    pub target: Target,
    pub source: Option<Source>,
    pub filter: Option<Expr>,
}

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
