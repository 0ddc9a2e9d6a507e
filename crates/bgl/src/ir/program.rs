//! Control flow and everything that changes a state.

use ruleplay_core::Span;

use super::{Access, Attribute, AttributeId, Column, Expr, Range};
use crate::fault::Cause;
use crate::kinds::Type;
use crate::value::Class;

pub type BlockId = usize;
pub type VariableId = usize;
pub type LoopId = usize;

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Play begins in the first.
    pub blocks: Vec<Block>,
    pub variables: Vec<Variable>,
    pub attributes: Vec<Attribute>,
    pub columns: Vec<Column>,
    pub loops: Vec<Loop>,
    /// Every `LocalId` is below this.
    pub locals: usize,
}

impl Program {
    /// The current player.
    pub const ME: VariableId = 0;
    /// The field that `distanceFromSelectedToken` is measured from.
    pub const SELECTED_FIELD: VariableId = 1;

    pub fn access(&self, attribute: AttributeId, class: Class) -> Option<Access> {
        let attribute = &self.attributes[attribute];
        let column = self.attributes[attribute.stored_as].columns[class as usize];
        let builtin = attribute.builtins[class as usize].map(|(builtin, _)| builtin);
        column.map(Access::Column).or(builtin.map(Access::Builtin))
    }

    /// The loops round a block, innermost first.
    pub fn loops_round(&self, block: BlockId) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.blocks[block].inside, |&inner| self.loops[inner].inside)
    }

    /// The blocks that play can get to from `start`, each before its successors but in loops.
    pub fn reachable(&self, start: BlockId) -> Vec<BlockId> {
        let mut seen = vec![false; self.blocks.len()];
        let (mut stack, mut finished) = (vec![(start, false)], Vec::new());
        while let Some((block, expanded)) = stack.pop() {
            if expanded {
                finished.push(block);
            } else if !std::mem::replace(&mut seen[block], true) {
                stack.push((block, true));
                stack
                    .extend(self.blocks[block].exit.successors().into_iter().map(|to| (to, false)));
            }
        }
        finished.reverse();
        finished
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// `None` for the compiler's own: arguments, counters, the members of loops.
    pub name: Option<String>,
    pub ty: Type,
    pub lifetime: Lifetime,
    /// Whether an `=` or a declaration sets it, so that the text does not say what it holds.
    pub is_open: bool,
}

/// What can happen while a variable's value is still needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lifetime {
    Brief,
    /// A token that it refers to may move, or a helper may write it.
    AcrossTokenMoves,
    AcrossDecisions,
}

/// The members that a `FOR EACH` has yet to visit.
#[derive(Clone, Debug)]
pub struct Loop {
    pub inside: Option<LoopId>,
    /// Whether a decision can fall inside it.
    pub pauses: bool,
    pub member: VariableId,
}

#[derive(Clone, Debug)]
pub struct Block {
    /// What entering it counts towards the limit on work between decisions.
    pub work: u32,
    pub instructions: Vec<Instruction>,
    pub exit: Exit,
    pub inside: Option<LoopId>,
    /// No loop or argument is pending here, so games can start from a copy taken here.
    pub is_checkpoint: bool,
}

/// The operands have been through `Require`, so they are of the right kinds.
#[derive(Clone, Debug)]
pub enum Instruction {
    Set {
        variable: VariableId,
        value: Expr,
    },
    /// `span` is that of the value, which a token's `field` and `owner` still have to check.
    Store {
        of: Expr,
        attribute: AttributeId,
        value: Expr,
        span: Span,
    },
    /// For its faults alone.
    Evaluate(Expr),
    Spawn {
        kind: usize,
        field: Expr,
        into: Option<VariableId>,
        span: Span,
    },
    Destroy(Expr),
    MoveToken {
        token: Expr,
        field: Expr,
    },
    MoveCard {
        card: Expr,
        deck: Expr,
    },
    Deal {
        count: Expr,
        from: Expr,
        to: Expr,
    },
    Shuffle(Expr),
    Roll {
        dice: u32,
        low: Expr,
        high: Expr,
        into: VariableId,
        span: Span,
    },
    /// Takes the current player, who is in the game, out of it.
    Retire {
        won: bool,
    },
    /// Fixes the members of a loop.
    Gather {
        into: LoopId,
        range: Range,
    },
    /// Faults if too much was done since the last decision.
    CheckWork(Span),
}

#[derive(Clone, Debug)]
pub enum Exit {
    Jump(BlockId),
    Branch {
        condition: Expr,
        then: BlockId,
        otherwise: BlockId,
    },
    /// Moves a loop's next member into its variable. It is alone in its block.
    Next {
        of: LoopId,
        body: BlockId,
        done: BlockId,
    },
    /// It is alone in its block, so that play can be taken up there again.
    Decide(Decision),
    End {
        ending: Ending,
        span: Span,
    },
    Fault {
        cause: Cause,
        span: Span,
    },
}

#[derive(Clone, Debug)]
pub struct Decision {
    pub arms: Vec<Arm>,
    pub when_none: BlockId,
    pub timeout: BlockId,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub offer: Offer,
    pub then: BlockId,
}

#[derive(Clone, Debug)]
pub enum Offer {
    Members { range: Box<Range>, into: VariableId },
    Label { text: String, condition: Expr },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// A `WIN`, a `LOSE` or a time-out left one player, or none of one.
    LastPlayer(&'static str),
    Draw,
    Stuck,
    /// By the numbers in these attributes of the players.
    Rank {
        highest: bool,
        keys: Vec<AttributeId>,
    },
    /// Those who have 1 in this attribute win.
    Winners(AttributeId),
}

macro_rules! instruction_exprs {
    ($instruction:expr, $visit:ident, $of_range:ident) => {
        match $instruction {
            Instruction::Retire { .. } | Instruction::CheckWork(_) => {}
            Instruction::Set { value: only, .. }
            | Instruction::Evaluate(only)
            | Instruction::Spawn { field: only, .. }
            | Instruction::Destroy(only)
            | Instruction::Shuffle(only) => $visit(only),
            Instruction::Store { of: first, value: second, .. }
            | Instruction::MoveToken { token: first, field: second }
            | Instruction::MoveCard { card: first, deck: second }
            | Instruction::Roll { low: first, high: second, .. } => {
                $visit(first);
                $visit(second);
            }
            Instruction::Deal { count, from, to } => {
                $visit(count);
                $visit(from);
                $visit(to);
            }
            Instruction::Gather { range, .. } => range.$of_range($visit),
        }
    };
}

macro_rules! exit_exprs {
    ($exit:expr, $visit:ident, $of_range:ident) => {
        match $exit {
            Exit::Branch { condition, .. } => $visit(condition),
            Exit::Decide(Decision { arms, .. }) => {
                for Arm { offer, .. } in arms {
                    match offer {
                        Offer::Members { range, .. } => range.$of_range($visit),
                        Offer::Label { condition, .. } => $visit(condition),
                    }
                }
            }
            _ => {}
        }
    };
}

impl Instruction {
    pub fn each_expr<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        instruction_exprs!(self, visit, each_expr);
    }

    pub fn each_expr_mut<'a>(&'a mut self, visit: &mut dyn FnMut(&'a mut Expr)) {
        instruction_exprs!(self, visit, each_expr_mut);
    }

    /// The variable that it sets.
    pub fn target(&self) -> Option<VariableId> {
        match *self {
            Instruction::Set { variable, .. } | Instruction::Roll { into: variable, .. } => {
                Some(variable)
            }
            Instruction::Spawn { into, .. } => into,
            _ => None,
        }
    }

    pub fn draws_on_chance(&self) -> bool {
        matches!(self, Instruction::Roll { .. } | Instruction::Shuffle(_))
    }
}

impl Exit {
    pub fn each_expr<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        exit_exprs!(self, visit, each_expr);
    }

    pub fn each_expr_mut(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        exit_exprs!(self, visit, each_expr_mut);
    }

    pub fn successors(&self) -> Vec<BlockId> {
        match self {
            Exit::Jump(to) => vec![*to],
            Exit::Branch { then, otherwise, .. } => vec![*otherwise, *then],
            Exit::Next { body, done, .. } => vec![*done, *body],
            Exit::Decide(decision) => {
                let arms = decision.arms.iter().rev().map(|arm| arm.then);
                [decision.timeout, decision.when_none].into_iter().chain(arms).collect()
            }
            Exit::End { .. } | Exit::Fault { .. } => Vec::new(),
        }
    }
}

impl Block {
    pub fn each_expr<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        self.instructions.iter().for_each(|instruction| instruction.each_expr(visit));
        self.exit.each_expr(visit);
    }

    pub fn each_expr_mut(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        self.instructions.iter_mut().for_each(|instruction| instruction.each_expr_mut(visit));
        self.exit.each_expr_mut(visit);
    }
}
