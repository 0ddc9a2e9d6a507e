//! Control flow and everything that changes a state.

use ruleplay_core::Span;

use super::{
    Access, Action, Attribute, AttributeId, Expr, Lifetime, LocalId, LoopId, PlaceId, Range, Schema,
};
use crate::fault::Cause;
use crate::value::Class;

pub type BlockId = usize;

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Play begins in the first.
    pub blocks: Vec<Block>,
    pub places: Schema,
    pub attributes: Vec<Attribute>,
    pub loops: Vec<Loop>,
    /// Every `LocalId` is below this.
    pub locals: usize,
}

impl Program {
    /// The current player.
    pub const ME: PlaceId = 0;
    /// The field that `distanceFromSelectedToken` is measured from.
    pub const SELECTED_FIELD: PlaceId = 1;

    pub fn access(&self, attribute: AttributeId, class: Class) -> Option<Access> {
        let attribute = &self.attributes[attribute];
        let place = self.attributes[attribute.stored_as].places[class as usize];
        let builtin = attribute.builtins[class as usize].map(|(builtin, _)| builtin);
        place.map(Access::Place).or(builtin.map(Access::Builtin))
    }

    /// The ways in which `of.attribute` may be read or written.
    pub fn accesses(&self, of: &Expr, attribute: AttributeId) -> impl Iterator<Item = Access> {
        of.ty.kinds.classes().filter_map(move |class| self.access(attribute, class))
    }

    /// Where a class's attribute is stored, which from now on it is.
    pub fn place_for(&mut self, attribute: AttributeId, class: Class) -> PlaceId {
        let Attribute { name, places, .. } = &mut self.attributes[attribute];
        let add = || self.places.add(Some(name), Some(class), Lifetime::AcrossDecisions);
        *places[class as usize].get_or_insert_with(add)
    }

    /// The decision that a block ends in.
    #[inline]
    pub fn decision(&self, block: BlockId) -> &Decision {
        let Exit::Decide(decision) = &self.blocks[block].exit else {
            panic!("the game is not waiting for a move")
        };
        decision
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
                stack.extend(self.successors(block).map(|to| (to, false)));
            }
        }
        finished.reverse();
        finished
    }
}

/// What a declaration gives some slots of a place, before setup.
pub struct InitialValue {
    pub place: PlaceId,
    pub indices: Vec<usize>,
    /// For an attribute: the local that is each element in turn.
    pub this: Option<LocalId>,
    pub value: Expr,
    pub span: Span,
}

/// The members that a `FOR EACH` has yet to visit.
#[derive(Clone, Debug)]
pub struct Loop {
    pub inside: Option<LoopId>,
    /// Whether a decision can fall inside it.
    pub pauses: bool,
    pub member: PlaceId,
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
    /// It is part of an `AFTER`, so nothing in it is told or counted.
    pub is_supposed: bool,
}

/// The operands have been through `Require`, so they are of the right kinds.
#[derive(Clone, Debug)]
pub enum Instruction {
    Assign {
        target: Target,
        value: Expr,
    },
    /// For its faults.
    Evaluate(Expr),
    /// Its last operand is the one player who is told, if `to_one`.
    Tell {
        cue: Cue,
        to_one: bool,
        operands: Vec<Expr>,
        span: Span,
    },
    /// This passage of the script runs.
    Count(usize),
    /// `into` is the variable that takes its result.
    Perform {
        action: Action,
        operands: Vec<Expr>,
        into: Option<PlaceId>,
        span: Span,
    },
    /// Fixes the members of a loop.
    Gather {
        into: LoopId,
        range: Box<Range>,
    },
    /// Counts `more` work, and faults if too much was done since the last decision.
    CheckWork {
        more: u32,
        span: Span,
    },
}

/// What the rules tell in so many words. Players are told of actions too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// This message of the script, with an operand for each of its values.
    Say(usize),
    /// The first operand.
    Reveal,
}

/// How an assignment finds its slot.
#[derive(Clone, Debug)]
pub enum Target {
    Variable(PlaceId),
    /// `span` is that of the value, which a token's `field` and `owner` still have to check.
    Attribute {
        of: Expr,
        attribute: AttributeId,
        span: Span,
    },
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
    Members { range: Box<Range>, into: PlaceId },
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
        /// Those who have the same number in this one win together.
        team: Option<AttributeId>,
    },
    /// Those who have 1 in the first attribute win.
    Winners {
        wins: AttributeId,
        score: Option<AttributeId>,
    },
}

impl Ending {
    /// The attribute that has each player's score, and whether a high one is best.
    pub fn score(&self) -> Option<(AttributeId, bool)> {
        match self {
            Ending::Rank { keys, highest, .. } => Some((keys[0], *highest)),
            Ending::Winners { score, .. } => score.map(|score| (score, true)),
            Ending::LastPlayer(_) | Ending::Draw | Ending::Stuck => None,
        }
    }
}

impl Instruction {
    pub fn set(variable: PlaceId, value: Expr) -> Instruction {
        Instruction::Assign { target: Target::Variable(variable), value }
    }

    /// The variable and its new value, if it assigns one.
    pub fn as_set(&self) -> Option<(PlaceId, &Expr)> {
        let Instruction::Assign { target: Target::Variable(variable), value } = self else {
            return None;
        };
        Some((*variable, value))
    }

    /// The element, the attribute and its new value, if it assigns one.
    pub fn as_store(&self) -> Option<(&Expr, AttributeId, &Expr)> {
        let Instruction::Assign { target: Target::Attribute { of, attribute, .. }, value } = self
        else {
            return None;
        };
        Some((of, *attribute, value))
    }

    /// The variable, if it rolls into one.
    pub fn as_roll(&self) -> Option<PlaceId> {
        let Instruction::Perform { action: Action::Roll { .. }, into, .. } = self else {
            return None;
        };
        *into
    }
}

impl Exit {
    /// Those of its decision, if it is one.
    pub fn arms(&self) -> &[Arm] {
        if let Exit::Decide(decision) = self { &decision.arms } else { &[] }
    }
}

impl Offer {
    /// The variable that takes the chosen member.
    #[inline]
    pub fn variable(&self) -> Option<PlaceId> {
        if let Offer::Members { into, .. } = *self { Some(into) } else { None }
    }
}
