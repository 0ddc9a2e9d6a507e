//! What each operation reads, writes, draws, tells and can fault on. Every pass asks here, and
//! native code leaves out checks on the word of those passes. So no match has a wildcard arm, and
//! a test holds the interpreter to all that is said.

#![deny(clippy::wildcard_enum_match_arm)]

use super::{
    Access, Action, AttributeId, BlockId, Builtin, Domain, Effects, Exit, Expr, Instruction, Op,
    Operand, Operator, PlaceId, Program, Query, Range, Source, Storage, Target,
};
use crate::kinds::{Kinds, Type};
use crate::limits;
use crate::value::{Class, DIRECTIONS, orders};

type Visit<'v> = &'v mut dyn FnMut(Storage);

impl Expr {
    /// Visits all that it may read.
    pub fn each_read(&self, program: &Program, visit: Visit) {
        self.walk(&mut |expr| expr.each_own_read(program, visit));
    }

    /// The same, without what its operands read.
    pub fn each_own_read(&self, program: &Program, visit: Visit) {
        match &self.op {
            Op::Variable(variable) => visit(Storage::Place(*variable)),
            Op::Attribute { of, attribute } => {
                attribute_reads(program, of.ty.kinds, *attribute, visit)
            }
            Op::Step { of, .. } => link_reads(program, of.ty.kinds, visit),
            Op::InGame(_) => visit(Storage::Players),
            Op::Query { range, .. } | Op::Aggregate { range, .. } => {
                range.each_own_read(program, visit)
            }
            Op::Constant(_) | Op::Truth(_) | Op::Local(_) | Op::Let { .. } | Op::Call { .. } => {}
            Op::Require { .. } | Op::Arithmetic { .. } | Op::Compare { .. } | Op::Not(_) => {}
            Op::And(_) | Op::Or(_) | Op::If { .. } | Op::Line { .. } => {}
        }
    }

    pub fn reads(&self, program: &Program, wanted: impl Fn(Storage) -> bool) -> bool {
        let mut is_read = false;
        self.each_read(program, &mut |storage| is_read |= wanted(storage));
        is_read
    }

    /// Only what cannot fault may be skipped, repeated or put in another order.
    pub fn can_fault(&self) -> bool {
        self.contains(&Expr::can_fault_itself)
    }

    fn can_fault_itself(&self) -> bool {
        let are_numbers =
            |sides: &[Expr; 2]| sides.iter().all(|it| it.ty.is(Kinds::NUMBER | Kinds::MISSING));
        match &self.op {
            Op::Require { value, cause, .. } => !value.ty.is(cause.accepts()),
            Op::Arithmetic { operator, sides, .. } => {
                let divides = matches!(operator, Operator::Divide | Operator::Remainder);
                !are_numbers(sides)
                    || (divides && sides[1].ty.may_be_number(0))
                    || self.may_overflow()
            }
            Op::Compare { comparison, sides, .. } => orders(*comparison) && !are_numbers(sides),
            Op::Call { function, arguments, .. } => function.can_fault(&Expr::types(arguments)),
            Op::Query { range, .. } => range.may_be_too_long() || self.may_overflow(),
            Op::Aggregate { aggregate, range, .. } => {
                range.may_be_too_long() || aggregate.can_fault()
            }
            Op::Constant(_) | Op::Truth(_) | Op::Local(_) | Op::Variable(_) | Op::Let { .. } => {
                false
            }
            Op::Attribute { .. } | Op::Step { .. } | Op::InGame(_) | Op::Not(_) => false,
            Op::And(_) | Op::Or(_) | Op::If { .. } | Op::Line { .. } => false,
        }
    }

    /// Whether it is arithmetic or a `SUM` that needs its check.
    pub fn may_overflow(&self) -> bool {
        if let Op::Arithmetic { operator, sides, is_checked: true, .. } = &self.op {
            return Type::may_overflow(*operator, [sides[0].ty, sides[1].ty]);
        }
        matches!(self.op, Op::Query { query: Query::Sum, .. })
            && (self.ty.low == i32::MIN || self.ty.high == i32::MAX)
    }
}

impl Range {
    /// What listing its members reads, without its expressions.
    fn each_own_read(&self, program: &Program, visit: Visit) {
        match self.domain {
            Domain::Players => visit(Storage::Players),
            Domain::Tokens(_) => visit(Storage::Tokens),
            Domain::Cards(None) => visit(Storage::Cards),
            Domain::Cards(Some(_)) => {
                [Storage::Cards, Storage::Faces].into_iter().for_each(&mut *visit)
            }
            Domain::Fields(_) | Domain::Decks | Domain::Directions | Domain::Numbers(_) => {}
        }
        match self.source {
            Source::Ray { .. } => link_reads(program, Kinds::FIELD, visit),
            Source::All | Source::In(_) | Source::Numbers(..) | Source::Around(_) => {}
            Source::Group { .. } | Source::Buried | Source::Sets { .. } | Source::Within { .. } => {
            }
            Source::Set { .. } => program.storages().for_each(visit),
        }
    }

    /// Whether listing the members can fault, before any filter.
    pub fn source_can_fault(&self) -> bool {
        let mut faults = self.may_be_too_long();
        self.source.each_expr(&mut |expr| faults |= expr.can_fault());
        faults
    }

    fn may_be_too_long(&self) -> bool {
        match &self.source {
            Source::Numbers(low, high) => {
                i64::from(high.ty.high) - i64::from(low.ty.low) >= limits::NUMBERS as i64
            }
            Source::All | Source::In(_) | Source::Around(_) | Source::Ray { .. } => false,
            Source::Group { .. } | Source::Buried | Source::Set { .. } | Source::Within { .. } => {
                false
            }
            Source::Sets { .. } => true,
        }
    }
}

impl Operand<&Expr, &Range> {
    fn each_read(self, program: &Program, visit: Visit) {
        match self {
            Operand::Value(expr) => expr.each_read(program, visit),
            Operand::Members(range) => {
                range.each_own_read(program, visit);
                range.each_expr(&mut |expr| expr.each_read(program, visit));
            }
        }
    }

    fn can_fault(self) -> bool {
        match self {
            Operand::Value(expr) => expr.can_fault(),
            Operand::Members(range) => {
                range.source_can_fault() || range.filter.iter().any(Expr::can_fault)
            }
        }
    }
}

impl Instruction {
    pub fn each_read(&self, program: &Program, visit: Visit) {
        self.each_operand(|operand| operand.each_read(program, visit));
        let effects = self.effects(program);
        effects.writes.iter().copied().for_each(&mut *visit);
        if effects.reads_current_player {
            visit(Storage::Place(Program::ME));
        }
    }

    /// All that it may write.
    pub fn writes(&self, program: &Program) -> Vec<Storage> {
        let mut written = self.effects(program).writes.to_vec();
        match self {
            Instruction::Assign { target: Target::Attribute { of, attribute, .. }, .. } => {
                let places = program.accesses(of, *attribute).filter_map(Access::place);
                written.extend(places.map(Storage::Place));
            }
            Instruction::Gather { into, .. } => written.push(Storage::Loop(*into)),
            Instruction::Assign { target: Target::Variable(_), .. }
            | Instruction::Perform { .. } => {
                written.extend(self.variable().map(Storage::Place));
            }
            Instruction::Evaluate(_) | Instruction::CheckWork { .. } => {}
            Instruction::Tell { .. } | Instruction::Count(_) => {}
        }
        written
    }

    /// The variable whose value it is sure to replace.
    pub fn variable(&self) -> Option<PlaceId> {
        match *self {
            Instruction::Assign { target: Target::Variable(variable), .. } => Some(variable),
            Instruction::Perform { into, .. } => into,
            Instruction::Assign { target: Target::Attribute { .. }, .. } => None,
            Instruction::Evaluate(_)
            | Instruction::Gather { .. }
            | Instruction::CheckWork { .. } => None,
            Instruction::Tell { .. } | Instruction::Count(_) => None,
        }
    }

    /// What it does besides working out its operands and storing into a place or a loop.
    pub fn effects(&self, program: &Program) -> Effects {
        match self {
            Instruction::Perform { action, .. } => action.effects(),
            Instruction::Assign { target: Target::Attribute { of, attribute, .. }, .. } => {
                let mut accesses = program.accesses(of, *attribute);
                let Some(builtin) = accesses.find_map(Access::builtin) else {
                    return Effects::NONE;
                };
                let tells = builtin == Builtin::TokenField;
                Effects { can_fault: true, tells, ..Action::MoveToken.effects() }
            }
            Instruction::CheckWork { .. } => Effects { can_fault: true, ..Effects::NONE },
            Instruction::Assign { target: Target::Variable(_), .. } => Effects::NONE,
            Instruction::Tell { .. } => Effects { tells: true, ..Effects::NONE },
            Instruction::Evaluate(_) | Instruction::Gather { .. } | Instruction::Count(_) => {
                Effects::NONE
            }
        }
    }

    pub fn can_fault(&self, program: &Program) -> bool {
        let mut faults = self.effects(program).can_fault;
        self.each_operand(|operand| faults |= operand.can_fault());
        faults
    }
}

impl Exit {
    pub fn each_read(&self, program: &Program, visit: Visit) {
        self.each_operand(|operand| operand.each_read(program, visit));
        match self {
            Exit::Next { of, .. } => visit(Storage::Loop(*of)),
            Exit::Decide(_) => visit(Storage::Place(Program::ME)),
            Exit::Jump(_) | Exit::Branch { .. } | Exit::End { .. } | Exit::Fault { .. } => {}
        }
    }

    /// Each block that it leads to, with the variable that is set on the way there.
    pub fn edges(&self, program: &Program) -> Vec<(BlockId, Option<PlaceId>)> {
        match self {
            Exit::Jump(to) => vec![(*to, None)],
            Exit::Branch { then, otherwise, .. } => vec![(*otherwise, None), (*then, None)],
            Exit::Next { of, body, done } => {
                vec![(*done, None), (*body, Some(program.loops[*of].member))]
            }
            Exit::Decide(decision) => {
                let arms = decision.arms.iter().rev().map(|arm| (arm.then, arm.offer.variable()));
                [(decision.timeout, None), (decision.when_none, None)]
                    .into_iter()
                    .chain(arms)
                    .collect()
            }
            Exit::End { .. } | Exit::Fault { .. } => Vec::new(),
        }
    }
}

impl Program {
    pub fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> + use<> {
        self.blocks[block].exit.edges(self).into_iter().map(|(to, _)| to)
    }

    pub fn storages(&self) -> impl Iterator<Item = Storage> + use<> {
        let places = (0..self.places.bound()).map(Storage::Place);
        let others = [Storage::Players, Storage::Tokens, Storage::Cards, Storage::Faces];
        places.chain((0..self.loops.len()).map(Storage::Loop)).chain(others)
    }

    /// A position in [`Program::storages`].
    pub fn index_of(&self, storage: Storage) -> usize {
        let (places, loops) = (self.places.bound(), self.loops.len());
        match storage {
            Storage::Place(place) => place,
            Storage::Loop(of) => places + of,
            Storage::Players => places + loops,
            Storage::Tokens => places + loops + 1,
            Storage::Cards => places + loops + 2,
            Storage::Faces => places + loops + 3,
        }
    }
}

fn attribute_reads(program: &Program, of: Kinds, attribute: AttributeId, visit: Visit) {
    use Builtin::*;
    for class in of.classes() {
        match program.access(attribute, class) {
            None => {}
            Some(Access::Place(place)) => {
                visit(Storage::Place(place));
                if class == Class::Card {
                    visit(Storage::Faces);
                }
            }
            Some(Access::Builtin(builtin)) => match builtin {
                NextPlayer | PreviousPlayer => visit(Storage::Players),
                Token | FieldOwner | TokenCount | TokenField | TokenOwner => visit(Storage::Tokens),
                CardDeck | Top | CardCount => visit(Storage::Cards),
                CardKind => visit(Storage::Faces),
                Distance => visit(Storage::Place(Program::SELECTED_FIELD)),
                Seat | SeatAfter | Column | Row | Link(_) | DeckOwner => {}
                TrackNumber | NextField | PreviousField => {}
                Forward | FieldPlayer | OwnBoard | End(_) | DeckField => {}
            },
        }
    }
}

/// A step in any direction reads the attribute of that name.
fn link_reads(program: &Program, of: Kinds, visit: Visit) {
    (0..DIRECTIONS.len()).for_each(|way| attribute_reads(program, of, way, visit));
}
