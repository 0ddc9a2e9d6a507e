//! The one account of what each action reads, sets and holds, and of where play goes next.

use super::{Action, ActionKind, Arm, Block, Expr, Name, Offer, Range, SayPart, Source, Target};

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
