//! The tree of a BGL text, as written: nothing is looked up or checked yet.
//!
//! Chains (`a + b + c`, `a.b.c`, `AND`, `OR`, `ELSE IF`) are lists, so that the tree is no deeper
//! than the text's nesting, which the parser limits.

use ruleplay_core::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub name: Name,
    pub players: Players,
    pub declarations: Vec<Declaration>,
    pub rules: Block,
}

/// A name without its `^`. It is empty where the parser had to make one up, after an error.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// A string with its escapes resolved. The span includes the quotes.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    pub value: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Int {
    pub value: i32,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Players {
    pub fewest: Int,
    /// The same as `fewest` where no range is given.
    pub most: Int,
    pub variables: Vec<Variable>,
    pub decks: Vec<Deck>,
    pub setups: Vec<PlayerSetup>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlayerSetup {
    pub seat: Int,
    pub look: Look,
    pub block: Block,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Look {
    pub caption: Option<Text>,
    pub color: Option<Text>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Size {
    Int(Int),
    Option(Name),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Declaration {
    Variable(Variable),
    Deck(Deck),
    Option { name: Name, default: Int },
    Names { name: Name, members: Vec<(Name, Look)> },
    Setup(Block),
    Token(Token),
    Field(Field),
    Board(Board),
    Card(Card),
    Define(Define),
    Action(NamedAction),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub secret: bool,
    pub name: Name,
    pub initial: Initial,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Initial {
    Int(Int),
    /// `a.b.c`: at least one name.
    Path(Vec<Name>),
    /// `EACH Suit`
    EachName(Name),
    /// `EACH 1 TO 13`
    EachNumber(Size, Size),
    /// The parser reported an error here.
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Deck {
    pub visibility: Visibility,
    pub name: Name,
    /// Each listing, with its number of copies if one is written.
    pub cards: Vec<(Option<Int>, Name)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Public,
    Protected,
    Private,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub name: Name,
    pub look: Look,
    pub limit: Option<Size>,
    pub variables: Vec<Variable>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: Name,
    pub look: Look,
    pub at: Option<(Int, Int)>,
    pub neighbours: Vec<Name>,
    pub variables: Vec<Variable>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    pub name: Name,
    pub look: Look,
    pub shape: Shape,
    pub variables: Vec<Variable>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Grid { hex: bool, width: Size, height: Size, filter: Option<Expr> },
    Track { ring: bool, length: Size },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    pub name: Name,
    pub look: Look,
    pub variables: Vec<Variable>,
    pub action: Option<Block>,
    /// `None` also for `CONDITION ()`.
    pub condition: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Define {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NamedAction {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Block,
}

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
    ForEveryone(Block),
    ForPlayer {
        player: Expr,
        body: Block,
    },
    Do {
        name: Name,
        arguments: Vec<Expr>,
    },
    Resolve(Expr),
    EndTurn,
    NextTurn(Expr),
    Win,
    Lose,
    Winners(Expr),
    EndGame,
    /// `HIGHEST a, b WINS`, or `LOWEST`.
    Rank {
        highest: bool,
        keys: Vec<Expr>,
    },
}

/// Where a value is stored: the variable `name`, or that attribute of `element`.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub element: Option<Expr>,
    pub name: Name,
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
