//! Works out the type of every place and expression. Native code trusts these types, so no match
//! here has a wildcard arm.

#![deny(clippy::wildcard_enum_match_arm)]

use crate::kinds::{Kinds, Type};
use crate::program::{
    Access, AttributeId, Block, BlockId, Exit, Expr, InitialValue, Instruction, Offer, Op, PlaceId,
    Program, Query, Range, Target,
};
use crate::value::{Class, DIRECTIONS};
use crate::world::World;

/// After this many rounds, bounds that still move are given up, or a counter would never settle.
const ROUNDS_BEFORE_WIDENING: usize = 4;
/// Only a text made to be slow needs more.
const MOST_ROUNDS: usize = 48;
/// Blocks times places, above which variables have one type throughout.
const LARGEST_FLOW: usize = 2_000_000;

/// A name holds whatever the text stores in it, anywhere. This also decides which attributes are
/// stored, and so which built-ins give way.
pub fn infer_from_text(world: &World, program: &mut Program, initial: &mut [InitialValue]) {
    let order: Vec<BlockId> = (0..program.blocks.len()).collect();
    let mut inference = Inference::new(world, program);
    loop {
        inference.forget();
        let settled = inference.settle(|inference| {
            initial.iter_mut().for_each(|initial| inference.initial_value(initial));
            inference.blocks(&order, None);
        });
        if !settled {
            inference.each_stored(|ty| *ty = Kinds::ANY.into());
            initial.iter_mut().for_each(|initial| inference.initial_value(initial));
            inference.blocks(&order, None);
        }
        // What was inferred from a built-in that has now given way is wrong.
        if !std::mem::take(&mut inference.hid_a_builtin) || !settled {
            return;
        }
    }
}

/// Narrows the types to what can follow from one state, where `held` has the type of what each place
/// holds. A variable that is sure to be set is known not to be missing.
pub fn infer_from_state(world: &World, program: &mut Program, start: BlockId, held: &[Type]) {
    let (order, known) = (program.reachable(start), program.places.clone());
    for (id, place) in program.places.iter_mut() {
        (place.ty, place.is_assigned) = (held[id], false);
    }
    let mut flow = (order.len() * held.len() <= LARGEST_FLOW).then(|| {
        let mut entries = vec![Vec::new(); program.blocks.len()];
        order.iter().for_each(|&block| entries[block] = vec![Kinds::NONE; held.len()]);
        entries[start] = held.iter().map(|ty| ty.kinds).collect();
        entries
    });
    let mut inference = Inference { keeps_steady_bounds: true, ..Inference::new(world, program) };
    inference.each_stored(|ty| *ty = with_destroyed(*ty));
    if !inference.settle(|inference| inference.blocks(&order, flow.as_deref_mut())) {
        inference.program.places = known;
        inference.blocks(&order, None);
    }
}

/// The type of an operation on operands that have theirs. Names keep the type that they have.
pub fn retype(world: &World, program: &Program, expr: &mut Expr) {
    let absent_if = |absent: bool| if absent { Kinds::MISSING } else { Kinds::NONE };
    expr.ty = match &expr.op {
        Op::Let { body, .. } => body.ty,
        Op::Attribute { of, attribute } => attribute_type(program, of.ty, *attribute),
        Op::Step { of, direction } => (0..DIRECTIONS.len())
            .map(|attribute| attribute_type(program, of.ty, attribute))
            .fold(absent_if(!direction.ty.is(Kinds::DIRECTION)).into(), Type::join),
        Op::Call { function, arguments, .. } => function.ty(world, &Expr::types(arguments)),
        Op::Require { value, cause, .. } => value.ty.only(cause.accepts()),
        Op::Arithmetic { operator, sides, is_checked, .. } => {
            let fit = if *is_checked { Type::clamped } else { Type::wrapping };
            Type::computed(*operator, [sides[0].ty, sides[1].ty], fit)
        }
        Op::If { then, otherwise, .. } => then.ty.join(otherwise.ty),
        Op::Line { .. } => Type::numbers(0, world.fields.len() as i32),
        Op::Aggregate { aggregate, range, arguments, .. } => {
            aggregate.ty((range.member_type(world), range.capacity(world)), &Expr::types(arguments))
        }
        Op::Query { query, range, value } => {
            let (count, value) = (range.capacity(world) as i64, value.as_ref().map(|it| it.ty));
            match (query, value.unwrap_or_default()) {
                (Query::Any, _) => Kinds::TRUTH.into(),
                (Query::Count, _) => Type::clamped(0, count),
                (Query::First, _) => range.member_type(world).join(Kinds::NULL),
                (Query::Min | Query::Max, value) => value.join(Kinds::MISSING),
                (Query::Sum | Query::UncheckedSum, Type { low, high, .. }) => {
                    let fit = if *query == Query::Sum { Type::clamped } else { Type::wrapping };
                    fit(i64::from(low.min(0)) * count, i64::from(high.max(0)) * count)
                }
            }
        }
        Op::Truth(_) | Op::Compare { .. } | Op::InGame(_) | Op::Not(_) | Op::And(_) | Op::Or(_) => {
            Kinds::TRUTH.into()
        }
        Op::Constant(_) | Op::Local(_) | Op::Variable(_) => return,
    };
}

fn attribute_type(program: &Program, of: Type, attribute: AttributeId) -> Type {
    let others = if of.is(Kinds::ELEMENT) { Kinds::NONE } else { Kinds::MISSING };
    of.kinds.classes().fold(others.into(), |ty: Type, class| {
        let builtin = program.attributes[attribute].builtins[class as usize];
        ty.join(match program.access(attribute, class) {
            Some(Access::Place(place)) => program.places[place].ty,
            Some(Access::Builtin(_)) | None => builtin.map_or(Kinds::MISSING.into(), |(_, ty)| ty),
        })
    })
}

/// A stored token may be destroyed at any time.
fn with_destroyed(ty: Type) -> Type {
    if ty.may_be(Kinds::TOKEN) { ty.join(Kinds::DESTROYED) } else { ty }
}

struct Inference<'a> {
    world: &'a World,
    program: &'a mut Program,
    locals: Vec<Type>,
    /// The kinds of each variable at this point of the program. Empty if flow is not followed.
    here: Vec<Kinds>,
    widens: bool,
    /// Whether a counter that only rises keeps its lower bound, which spares checks.
    keeps_steady_bounds: bool,
    changed: bool,
    hid_a_builtin: bool,
}

impl<'a> Inference<'a> {
    fn new(world: &'a World, program: &'a mut Program) -> Inference<'a> {
        let (locals, here) = (vec![Type::default(); program.locals], Vec::new());
        Inference {
            world,
            program,
            locals,
            here,
            widens: false,
            keeps_steady_bounds: false,
            changed: false,
            hid_a_builtin: false,
        }
    }

    fn each_stored(&mut self, visit: impl FnMut(&mut Type)) {
        self.program.places.iter_mut().map(|(_, place)| &mut place.ty).for_each(visit);
    }

    /// Starts from nothing but what is missing until it is set.
    fn forget(&mut self) {
        for (id, place) in self.program.places.iter_mut() {
            // The compiler sets its own variables before it reads them.
            let is_own =
                place.name.is_none() && place.class.is_none() && id != Program::SELECTED_FIELD;
            let is_set = is_own || place.given_to == place.holders(self.world);
            place.ty = if is_set { Kinds::NONE } else { Kinds::MISSING }.into();
        }
    }

    /// Returns whether a round came that changed nothing.
    fn settle(&mut self, mut round: impl FnMut(&mut Self)) -> bool {
        (0..MOST_ROUNDS).any(|number| {
            (self.widens, self.changed) = (number >= ROUNDS_BEFORE_WIDENING, false);
            round(self);
            !self.changed
        })
    }

    fn initial_value(&mut self, initial: &mut InitialValue) {
        if let Some((this, class)) = initial.this.zip(self.program.places[initial.place].class) {
            self.locals[this] = Kinds::of(class).into();
        }
        self.expr(&mut initial.value);
        self.grow(initial.place, initial.value.ty);
    }

    fn blocks(&mut self, order: &[BlockId], mut flow: Option<&mut [Vec<Kinds>]>) {
        let mut blocks = std::mem::take(&mut self.program.blocks);
        for &block in order {
            self.here = flow.as_ref().map_or(Vec::new(), |entries| entries[block].clone());
            self.block(&mut blocks[block], &mut |inference, to| {
                let Some(entries) = &mut flow else { return };
                for (entry, &here) in entries[to].iter_mut().zip(&inference.here) {
                    inference.changed |= !here.within(*entry);
                    *entry = *entry | here;
                }
            });
        }
        self.program.blocks = blocks;
    }

    fn block(&mut self, block: &mut Block, go: &mut dyn FnMut(&mut Self, BlockId)) {
        block.instructions.iter_mut().for_each(|instruction| self.instruction(instruction));
        match &mut block.exit {
            Exit::Decide(decision) => {
                for arm in &mut decision.arms {
                    let before = self.here.clone();
                    match &mut arm.offer {
                        Offer::Label { condition, .. } => self.expr(condition),
                        Offer::Members { range, into } => {
                            let mut members = self.range(range);
                            if range.filter == Some(Expr::truth(false)) {
                                members = Type::default();
                            }
                            self.assign(*into, members);
                        }
                    }
                    go(self, arm.then);
                    self.here = before;
                }
                [decision.when_none, decision.timeout].into_iter().for_each(|to| go(self, to));
            }
            exit @ (Exit::Jump(_)
            | Exit::Branch { .. }
            | Exit::Next { .. }
            | Exit::End { .. }
            | Exit::Fault { .. }) => {
                exit.each_expr_mut(&mut |expr| self.expr(expr));
                let edges = exit.edges(self.program);
                for member in edges.iter().filter_map(|&(_, member)| member) {
                    self.assign(
                        member,
                        self.program.places[member].ty.only(Kinds::ANY - Kinds::DESTROYED),
                    );
                }
                edges.into_iter().for_each(|(to, _)| go(self, to));
            }
        }
    }

    fn instruction(&mut self, instruction: &mut Instruction) {
        match instruction {
            Instruction::Assign { target: Target::Variable(variable), value } => {
                self.expr(value);
                self.assign(*variable, value.ty);
            }
            Instruction::Assign { target: Target::Attribute { of, attribute, .. }, value } => {
                self.expr(of);
                self.expr(value);
                of.ty.kinds.classes().for_each(|class| self.store(class, *attribute, value.ty));
            }
            Instruction::Perform { action, operands, into, .. } => {
                operands.iter_mut().for_each(|operand| self.expr(operand));
                for kinds in self.here.iter_mut().filter(|_| action.effects().destroys) {
                    *kinds = with_destroyed((*kinds).into()).kinds;
                }
                into.iter().for_each(|&into| self.assign(into, action.ty(&Expr::types(operands))));
            }
            Instruction::Gather { into, range } => {
                let members = self.range(range);
                self.assign(self.program.loops[*into].member, members);
            }
            Instruction::Evaluate(expr) => self.expr(expr),
            Instruction::Tell { operands, .. } => operands.iter_mut().for_each(|it| self.expr(it)),
            Instruction::CheckWork { .. } | Instruction::Count(_) => {}
        }
    }

    fn assign(&mut self, place: PlaceId, ty: Type) {
        self.program.places[place].is_assigned = true;
        self.grow(place, ty);
        if let Some(here) = self.here.get_mut(place) {
            *here = ty.kinds;
        }
    }

    fn store(&mut self, class: Class, attribute: AttributeId, ty: Type) {
        let place = match self.program.access(attribute, class) {
            Some(Access::Place(place)) => place,
            Some(Access::Builtin(builtin)) if builtin.is_assignable() => return,
            hidden @ (Some(Access::Builtin(_)) | None) => {
                self.hid_a_builtin |= hidden.is_some();
                self.changed = true;
                let place = self.program.place_for(attribute, class);
                self.program.places[place].ty = Kinds::MISSING.into();
                place
            }
        };
        self.program.places[place].is_assigned = true;
        self.grow(place, ty);
    }

    fn grow(&mut self, place: PlaceId, stored: Type) {
        self.program.places[place].ty = self.grown(self.program.places[place].ty, stored);
    }

    fn grown(&mut self, old: Type, stored: Type) -> Type {
        let new = with_destroyed(old.join(stored));
        self.changed |= new != old;
        let bounds_move = old.may_be(Kinds::NUMBER) && (new.low, new.high) != (old.low, old.high);
        if !(self.widens && bounds_move && new.names.is_none()) {
            return new;
        }
        let keep =
            |old, new, widest| if self.keeps_steady_bounds && old == new { new } else { widest };
        Type {
            low: keep(old.low, new.low, i32::MIN),
            high: keep(old.high, new.high, i32::MAX),
            ..new
        }
    }

    /// Returns the type of its members.
    fn range(&mut self, range: &mut Range) -> Type {
        if let Some(test) = range.source.test() {
            self.locals[test.field] = Kinds::FIELD.into();
        }
        range.source.each_expr_mut(&mut |expr| self.expr(expr));
        self.locals[range.candidate] = range.member_type(self.world);
        range.filter.iter_mut().for_each(|filter| self.expr(filter));
        range.member_type(self.world)
    }

    fn expr(&mut self, expr: &mut Expr) {
        match &mut expr.op {
            Op::Local(local) => expr.ty = self.locals[*local],
            Op::Variable(variable) => {
                let here = self.here.get(*variable).copied().unwrap_or(Kinds::ANY);
                expr.ty = self.program.places[*variable].ty.only(here);
            }
            Op::Let { local, value, body } => {
                self.expr(value);
                self.locals[*local] = value.ty;
                self.expr(body);
            }
            Op::Query { range, value, .. } => {
                self.range(range);
                value.iter_mut().for_each(|value| self.expr(value));
            }
            Op::Aggregate { range, values, arguments, .. } => {
                self.range(range);
                values.iter_mut().chain(arguments).for_each(|value| self.expr(value));
            }
            Op::Line { test, .. } => {
                self.locals[test.field] = Kinds::FIELD.into();
                expr.each_operand_mut(&mut |operand| self.expr(operand));
            }
            Op::Constant(_)
            | Op::Truth(_)
            | Op::Attribute { .. }
            | Op::Step { .. }
            | Op::Call { .. }
            | Op::Require { .. }
            | Op::Arithmetic { .. }
            | Op::Compare { .. }
            | Op::InGame(_)
            | Op::Not(_)
            | Op::And(_)
            | Op::Or(_)
            | Op::If { .. } => {
                expr.each_operand_mut(&mut |operand| self.expr(operand));
            }
        }
        retype(self.world, self.program, expr);
    }
}
