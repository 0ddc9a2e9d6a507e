//! Cards that the rules pick by their face and play face down, as in
//! `MOVE CARD FIRST(Rock IN me.hand) TO me.bid`. Which card that is, is a secret like any other.

use foldhash::HashSet;
use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{
    Action, Domain, Expr, Instruction, Op, PlaceId, Program, Query, Rules, Source,
};

pub(super) struct FaceDown<'a> {
    rules: &'a Rules,
    /// The variables that such a pick is stored in.
    picked: HashSet<PlaceId>,
}

impl<'a> FaceDown<'a> {
    pub fn new(rules: &'a Rules) -> FaceDown<'a> {
        let mut face_down = FaceDown { rules, picked: HashSet::default() };
        for instruction in rules.program.blocks.iter().flat_map(|block| &block.instructions) {
            if let Some((variable, value)) = instruction.as_set()
                && face_down.is_picked(value)
            {
                face_down.picked.insert(variable);
            }
        }
        face_down
    }

    pub fn is_played_by(&self, instruction: &Instruction) -> bool {
        matches!(instruction, Instruction::Perform { action: Action::MoveCard, operands, .. }
 if self.is_picked(&operands[0]) && self.is_hidden(&operands[1]))
    }

    fn is_picked(&self, card: &Expr) -> bool {
        match &card.unchecked().op {
            Op::Variable(variable) => self.picked.contains(variable),
            Op::Let { body, .. } => self.is_picked(body),
            Op::Query { query: Query::First, range, .. }
            | Op::Aggregate { aggregate: ruleplay_bgl_ir::Aggregate::Nth, range, .. } => {
                let is_by_face = range.filter.is_some() || range.domain != Domain::Cards(None);
                // What is asked of another player's hand is asked aloud.
                let is_own = |deck: &Expr| match &deck.unchecked().op {
                    Op::Attribute { of, .. } => of.op == Op::Variable(Program::ME),
                    _ => true,
                };
                matches!(range.domain, Domain::Cards(_))
                    && is_by_face
                    && matches!(&range.source, Source::In(deck) if self.is_hidden(deck) && is_own(deck))
            }
            _ => false,
        }
    }

    /// Whether the text names a deck that not everyone sees.
    fn is_hidden(&self, deck: &Expr) -> bool {
        let (world, program) = (&self.rules.world, &self.rules.program);
        let is_hidden = |deck| self.rules.steady_audience(deck) != Audience::EVERYONE;
        match deck.unchecked().op {
            Op::Constant(deck) => world.index(Class::Deck, deck).is_some_and(is_hidden),
            Op::Attribute { attribute, .. } => {
                let mut decks = world.decks.iter();
                let name = &program.attributes[attribute].name;
                decks.position(|it| it.owner.is_some() && it.name == *name).is_some_and(is_hidden)
            }
            _ => false,
        }
    }
}
