//! Actions, and the one account of what each reads, sets and holds, and of where play goes next.

use ruleplay_core::Span;

use super::{Expr, Int, Kind, Name, Operator, Range, Sets, Source, Text};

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

/// All that a pass over the tree needs to know of an action, whatever its kind.
#[derive(Default)]
pub struct Summary<'a> {
    /// The expressions outside its blocks, in the order of the text.
    pub reads: Vec<&'a Expr>,
    pub targets: Vec<&'a Target>,
    pub blocks: Vec<&'a Block>,
    pub control: Control<'a>,
    pub actor: Actor,
}

/// How play goes through an action.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Control<'a> {
    /// Through each of its blocks once, and on to the next action.
    #[default]
    Next,
    /// Through one of its blocks or, with no `ELSE`, through none.
    Branch { has_else: bool },
    /// Through the block of one of these, or through one of the fallbacks that follow them.
    Decide(&'a [Arm]),
    /// Through its block any number of times. `is_certain` if it is written to run at least once.
    Loop { is_certain: bool },
    /// Through its block for as long as what it reads holds.
    While,
    /// Through the `ACTION` of this name.
    Call(&'a Name),
    /// Through the `ACTION` or the triggers of some cards.
    CallCard,
    /// Not on to the next action.
    Exit(Exit),
}

/// What an action leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    /// The innermost loop round it.
    Loop,
    Turn,
    /// The game, for the current player alone.
    Player,
    Game,
}

/// For whom an action is done, besides those that it names.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Actor {
    #[default]
    Nobody,
    CurrentPlayer,
    /// Its blocks have a current player of their own.
    Others,
}

impl Action {
    pub fn summary<'a>(&'a self) -> Summary<'a> {
        use ActionKind::*;
        let reading = |reads| Summary { reads, ..Summary::default() };
        let exit = |exit, reads| Summary { control: Control::Exit(exit), ..reading(reads) };
        let around =
            |body, control, reads| Summary { blocks: vec![body], control, ..reading(reads) };
        match &self.kind {
            Assign { target, value, .. } => Summary {
                targets: vec![target],
                ..reading(target.expressions().chain([value]).collect())
            },
            Spawn { target, field, .. } => Summary {
                targets: target.iter().collect(),
                actor: Actor::CurrentPlayer,
                ..reading(target.iter().flat_map(Target::expressions).chain([field]).collect())
            },
            Destroy(it) | Shuffle(it) | Let { value: it, .. } | Change { token: it, .. } => {
                reading(vec![it])
            }
            RollDie { target, .. } => {
                Summary { targets: vec![target], ..reading(target.expressions().collect()) }
            }
            Together { filter, body } => Summary {
                actor: Actor::Others,
                ..around(
                    body,
                    Control::Loop { is_certain: filter.is_none() },
                    filter.iter().collect(),
                )
            },
            Phase { body, .. } => around(body, Control::Branch { has_else: false }, vec![]),
            NextPhase { player, .. } => exit(Exit::Turn, player.iter().collect()),
            Remember(values) => reading(values.iter().collect()),
            Forget => reading(vec![]),
            MoveToken { token: moved, field: to } | MoveCard { card: moved, deck: to } => {
                reading(vec![moved, to])
            }
            Deal { count, from, to } => reading(count.iter().chain([from, to]).collect()),
            Roll { low, high, target, .. } => Summary {
                targets: vec![target],
                ..reading([low, high].into_iter().chain(target.expressions()).collect())
            },
            Reveal { subject, to } => reading([subject].into_iter().chain(to).collect()),
            Say { parts, to } => {
                reading(parts.iter().filter_map(SayPart::value).chain(to).collect())
            }
            Decide { arms, when_none, otherwise } => Summary {
                reads: arms.iter().flat_map(|arm| arm.offer.expressions()).collect(),
                targets: arms.iter().filter_map(|arm| arm.offer.target()).collect(),
                blocks: arms.iter().map(|it| &it.body).chain(when_none).chain(otherwise).collect(),
                control: Control::Decide(arms),
                actor: Actor::CurrentPlayer,
            },
            If { branches, otherwise } => Summary {
                blocks: branches.iter().map(|(_, block)| block).chain(otherwise).collect(),
                control: Control::Branch { has_else: otherwise.is_some() },
                ..reading(branches.iter().map(|(condition, _)| condition).collect())
            },
            While { condition, body } => around(body, Control::While, vec![condition]),
            Repeat { count, body } => {
                around(body, Control::Loop { is_certain: count.as_int() > Some(0) }, vec![count])
            }
            ForEach { range: Range { source, filter, .. }, body } => {
                let reads = source.iter().flat_map(Source::expressions).chain(filter).collect();
                around(body, Control::Loop { is_certain: filter.is_none() }, reads)
            }
            ForEveryone(body) => Summary {
                actor: Actor::Others,
                ..around(body, Control::Loop { is_certain: true }, vec![])
            },
            ForPlayer { player, body } => {
                Summary { actor: Actor::Others, ..around(body, Control::Next, vec![player]) }
            }
            Do { name, arguments } => {
                Summary { control: Control::Call(name), ..reading(arguments.iter().collect()) }
            }
            Resolve(card) => Summary { control: Control::CallCard, ..reading(vec![card]) },
            Raise { arguments, cards, .. } => Summary {
                control: Control::CallCard,
                ..reading(arguments.iter().chain([cards]).collect())
            },
            Break => exit(Exit::Loop, vec![]),
            EndTurn => exit(Exit::Turn, vec![]),
            NextTurn(player) => exit(Exit::Turn, vec![player]),
            Win | Lose => Summary { actor: Actor::CurrentPlayer, ..exit(Exit::Player, vec![]) },
            Winners { condition, score } => {
                exit(Exit::Game, [condition].into_iter().chain(score).collect())
            }
            EndGame => exit(Exit::Game, vec![]),
            Rank { keys, .. } => exit(Exit::Game, keys.iter().collect()),
        }
    }

    pub fn blocks(&self) -> Vec<&Block> {
        self.summary().blocks
    }

    pub fn expressions(&self) -> Vec<&Expr> {
        self.summary().reads
    }

    pub fn exit(&self) -> Option<Exit> {
        if let Control::Exit(exit) = self.summary().control { Some(exit) } else { None }
    }
}

impl Block {
    /// Visits its actions and all within them.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Action)) {
        for action in &self.actions {
            visit(action);
            action.blocks().into_iter().for_each(|block| block.walk(visit));
        }
    }

    /// The same, with those that its `AFTER`s suppose.
    pub fn walk_supposed_too<'a>(&'a self, visit: &mut dyn FnMut(&'a Action)) {
        self.walk(&mut |action| {
            visit(action);
            action.expressions().into_iter().for_each(|it| it.walk_supposed(visit));
        });
    }

    /// Whether it stands in `{ }` in `text`, and is not a lone action.
    pub fn has_braces(&self, text: &str) -> bool {
        text[self.span.range()].starts_with('{')
    }
}

impl SayPart {
    pub fn value(&self) -> Option<&Expr> {
        if let SayPart::Value(value) = self { Some(value) } else { None }
    }
}

impl Offer {
    pub fn target(&self) -> Option<&Target> {
        if let Offer::Select(select) = self { Some(&select.target) } else { None }
    }

    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Offer::Label { condition, .. } => condition.iter().collect(),
            Offer::Several { sets, .. } => sets.expressions(),
            Offer::Select(select) => {
                let source = select.source.iter().flat_map(Source::expressions);
                select.target.expressions().chain(source).chain(&select.filter).collect()
            }
        }
    }
}
