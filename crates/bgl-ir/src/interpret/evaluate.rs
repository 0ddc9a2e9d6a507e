//! Works out expressions and ranges.

use std::ops::ControlFlow;

use ruleplay_core::Span;

use crate::fault::{Cause, Fault};
use crate::program::{
    Access, Aggregate, AttributeId, Builtin, Domain, Expr, Function, LocalId, Op, Program, Query,
    Range, Slot, Source, Test,
};
use crate::state::{Memory, Route, Scratch, Walk};
use crate::value::{BadOperand, Class, Value, compare, compute};
use crate::world::World;
use crate::{Module, limits};

pub struct Evaluator<'a> {
    pub module: &'a Module,
    pub memory: &'a Memory,
    pub scratch: &'a mut Scratch,
    /// The steps left. Only the compiler, which must not run long, sets a limit.
    pub fuel: u64,
    /// Asked before each read. It refuses initial values that are not there yet, or secrets.
    pub may_read: Option<&'a dyn Fn(Read) -> bool>,
}

/// Something that a player may not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Read {
    Slot(Slot),
    /// Which kind a card is of.
    Face(usize),
}

#[derive(Debug)]
pub enum Stop {
    Fault(Fault),
    OutOfFuel,
    Unknown(Read),
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Stop {
        Stop::Fault(fault)
    }
}

type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Evaluator<'a>, Value) -> Result<ControlFlow<()>, Stop>;

impl<'a> Evaluator<'a> {
    pub fn new(
        module: &'a Module,
        memory: &'a Memory,
        scratch: &'a mut Scratch,
        fuel: u64,
    ) -> Self {
        Evaluator { module, memory, scratch, fuel, may_read: None }
    }

    pub fn bind(&mut self, local: LocalId, value: Value) {
        if local >= self.scratch.locals.len() {
            self.scratch.locals.resize(self.module.program.locals.max(local + 1), Value::MISSING);
        }
        self.scratch.locals[local] = value;
    }

    pub fn holds(&mut self, condition: &Expr) -> Result<bool, Stop> {
        Ok(self.value(condition)?.0 != 0)
    }

    /// For an operand that is known to be a number.
    pub fn number(&mut self, expr: &Expr) -> Result<i32, Stop> {
        Ok(self.value(expr)?.0 as i32)
    }

    /// In order, and padded with missing.
    pub fn values<const MOST: usize>(&mut self, exprs: &[Expr]) -> Result<[Value; MOST], Stop> {
        let mut values = [Value::MISSING; MOST];
        for (at, expr) in exprs.iter().enumerate() {
            values[at] = self.value(expr)?;
        }
        Ok(values)
    }

    /// A condition gives 1 or 0.
    pub fn value(&mut self, expr: &Expr) -> Result<Value, Stop> {
        self.fuel = self.fuel.checked_sub(1).ok_or(Stop::OutOfFuel)?;
        let (world, truth) = (&self.module.world, |holds: bool| Value(holds.into()));
        Ok(match &expr.op {
            Op::Constant(value) => *value,
            Op::Truth(holds) => truth(*holds),
            Op::Local(local) => self.scratch.locals[*local],
            Op::Variable(variable) => {
                self.note_read(Read::Slot(Slot::variable(*variable)))?;
                self.memory.variable(self.module, *variable)
            }
            Op::Let { local, value, body } => {
                let value = self.value(value)?;
                self.bind(*local, value);
                self.value(body)?
            }
            Op::Attribute { of, attribute } => {
                let of = self.value(of)?;
                self.attribute(of, *attribute)?
            }
            Op::Step { of, direction } => {
                match (self.value(of)?, self.value(direction)?.as_direction()) {
                    (of, Some(direction)) => self.attribute(of, direction)?,
                    _ => Value::MISSING,
                }
            }
            Op::Call { function, arguments, span } => {
                let values = self.values::<{ Function::MOST_ARGUMENTS }>(arguments)?;
                let result = function.apply(world, &values[..arguments.len()]);
                result.map_err(|cause| Fault::new(cause, *span, Value::MISSING))?
            }
            Op::Require { value, cause, span } => {
                let value = self.value(value)?;
                require(world, value, *cause, *span)?
            }
            Op::Arithmetic { operator, sides, spans, .. } => {
                let sides = [self.value(&sides[0])?, self.value(&sides[1])?];
                compute(*operator, sides)
                    .map_err(|bad| refuse(bad, Cause::Computed, sides, spans))?
            }
            Op::Compare { comparison, sides, spans } => {
                let sides = [self.value(&sides[0])?, self.value(&sides[1])?];
                truth(
                    compare(*comparison, sides)
                        .map_err(|bad| refuse(bad, Cause::Ordered, sides, spans))?,
                )
            }
            Op::InGame(player) => {
                let seat = world.index(Class::Player, self.value(player)?);
                truth(seat.is_some_and(|seat| self.memory.in_game().contains(seat)))
            }
            Op::Not(inner) => truth(!self.holds(inner)?),
            Op::And(parts) => truth(!self.any_is(false, parts)?),
            Op::Or(parts) => truth(self.any_is(true, parts)?),
            Op::If { condition, then, otherwise } => {
                let holds = self.holds(condition)?;
                self.value(if holds { then } else { otherwise })?
            }
            Op::Query { query, range, value } => self.query(*query, range, value.as_deref())?,
            Op::Aggregate { aggregate, range, values, arguments } => {
                let start = self.scratch.rows.len();
                let result = self.aggregate(*aggregate, range, [values, arguments]);
                self.scratch.rows.truncate(start);
                result?
            }
            Op::Line { through, test } => {
                let through = self.value(through)?;
                self.with_walk(|me, walk| {
                    me.follow(walk, Route::Line, through, test)?;
                    Ok::<_, Stop>(Value::number(walk.longest as i32))
                })?
            }
        })
    }

    fn any_is(&mut self, wanted: bool, conditions: &[Expr]) -> Result<bool, Stop> {
        for condition in conditions {
            if self.holds(condition)? == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn note_read(&self, read: Read) -> Result<(), Stop> {
        if self.may_read.is_none_or(|may| may(read)) { Ok(()) } else { Err(Stop::Unknown(read)) }
    }

    fn attribute(&self, of: Value, attribute: AttributeId) -> Result<Value, Stop> {
        if self.may_read.is_some()
            && let Some((class, index)) = self.module.world.classify(of)
        {
            match self.module.program.access(attribute, class) {
                Some(Access::Place(place)) => self.note_read(Read::Slot(Slot { place, index }))?,
                Some(Access::Builtin(Builtin::CardKind)) => self.note_read(Read::Face(index))?,
                Some(Access::Builtin(Builtin::Distance)) => {
                    self.note_read(Read::Slot(Slot::variable(Program::SELECTED_FIELD)))?;
                }
                _ => {}
            }
        }
        Ok(self.memory.attribute(self.module, of, attribute))
    }

    fn query(&mut self, query: Query, range: &Range, value: Option<&Expr>) -> Result<Value, Stop> {
        let mut result = match query {
            Query::Any => Value(0),
            Query::Count | Query::Sum | Query::UncheckedSum => Value::number(0),
            Query::First => Value::NULL,
            Query::Min | Query::Max => Value::MISSING,
        };
        let mut total = 0;
        self.members(range, &mut |me, member| {
            let number = value.map_or(Ok(1), |value| me.number(value))?;
            total += i64::from(number);
            result = match (query, result.as_number()) {
                (Query::Any, _) => Value(1),
                (Query::First, _) => member,
                (_, None) => Value::number(number),
                (Query::Min, Some(least)) => Value::number(least.min(number)),
                (Query::Max, Some(most)) => Value::number(most.max(number)),
                _ => Value::number(total as i32),
            };
            let is_done = matches!(query, Query::Any | Query::First);
            Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        if query == Query::Sum {
            Fault::total(total, range.span)?;
        }
        Ok(result)
    }

    fn aggregate(
        &mut self,
        aggregate: Aggregate,
        range: &Range,
        [values, arguments]: [&[Expr]; 2],
    ) -> Result<Value, Stop> {
        let start = self.scratch.rows.len();
        self.members(range, &mut |me, member| {
            me.scratch.rows.push(member);
            for value in values {
                let value = me.value(value)?;
                me.scratch.rows.push(value);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        let given = self.values::<{ Aggregate::MOST_ARGUMENTS }>(arguments)?;
        let result =
            aggregate.apply(&self.module.world, (self.scratch, start), &given[..arguments.len()]);
        Ok(result.map_err(|cause| Fault::new(cause, range.span, Value::MISSING))?)
    }

    /// Binds a candidate, and visits it if it passes the filter. Returns whether that was the last.
    #[inline]
    fn try_member(
        &mut self,
        range: &Range,
        member: Value,
        visit: Visit<'_, 'a>,
    ) -> Result<bool, Stop> {
        self.bind(range.candidate, member);
        let passes = range.filter.as_ref().map_or(Ok(true), |filter| self.holds(filter))?;
        Ok(passes && visit(self, member)?.is_break())
    }

    fn each_set(&mut self, range: &Range, slot: usize, visit: Visit<'_, 'a>) -> Result<(), Stop> {
        for nth in 0.. {
            self.fuel = self.fuel.checked_sub(1).ok_or(Stop::OutOfFuel)?;
            let is_there = self.scratch.next_set(&self.module.world, slot);
            if !is_there.map_err(|cause| Fault::new(cause, range.span, Value::MISSING))?
                || self.try_member(range, Value::number(nth), visit)?
            {
                break;
            }
        }
        Ok(())
    }

    /// Visits the members in order, each bound to the range's candidate.
    pub fn members(&mut self, range: &Range, visit: Visit<'_, 'a>) -> Result<(), Stop> {
        if let Source::Sets { slot, start } = &range.source {
            self.value(start)?;
            return self.each_set(range, *slot, visit);
        }
        self.with_walk(|me, walk| {
            let tag =
                if range.domain.ids(&me.module.world).is_some() { 0 } else { Value::NUMBER_TAG };
            me.source(range, walk)?;
            me.fuel = me.fuel.saturating_sub(walk.found.len() as u64);
            for &member in &walk.found {
                if me.try_member(range, Value(tag | u64::from(member)), visit)? {
                    break;
                }
            }
            Ok(())
        })
    }

    fn source(&mut self, range: &Range, walk: &mut Walk) -> Result<(), Stop> {
        let (module, memory) = (self.module, self.memory);
        if self.may_read.is_some() && matches!(range.domain, Domain::Cards(Some(_))) {
            self.source(&Range { domain: Domain::Cards(None), ..range.clone() }, walk)?;
            let place = |&id: &u32| Value(id.into()).since(module.world.first(Class::Card));
            walk.found.iter().try_for_each(|id| self.note_read(Read::Face(place(id))))?;
        }
        match &range.source {
            Source::All => memory.list(module, range.domain, None, &mut walk.found),
            Source::In(within) | Source::Around(within) => {
                memory.list(module, range.domain, Some(self.value(within)?), &mut walk.found);
            }
            Source::Numbers(low, high) => {
                let (low, high) = (self.number(low)?, self.number(high)?);
                if i64::from(high) - i64::from(low) >= limits::NUMBERS as i64 {
                    return Err(
                        Fault::new(Cause::TooManyNumbers, range.span, Value::MISSING).into()
                    );
                }
                walk.found.clear();
                walk.found.extend((low..=high).map(|number| number as u32));
            }
            Source::Ray { from, direction, test } => {
                let (from, direction) = (self.value(from)?, self.value(direction)?);
                self.follow(walk, Route::Ray(direction), from, test)?;
                memory.keep_named_kind(module, range.domain, &mut walk.found);
            }
            Source::Group { from, test } => {
                let from = self.value(from)?;
                self.follow(walk, Route::Group, from, test)?;
                memory.keep_named_kind(module, range.domain, &mut walk.found);
            }
            Source::Within { slot, nth } => {
                self.value(nth)?;
                walk.found.clone_from(&self.scratch.sets[*slot].members);
                memory.keep_named_kind(module, range.domain, &mut walk.found);
            }
            Source::Sets { .. } => unreachable!("sets are not listed"),
            Source::Buried | Source::Set { .. } => {
                unreachable!("only optimised programs have these")
            }
        }
        Ok(())
    }

    fn follow(
        &mut self,
        walk: &mut Walk,
        route: Route,
        from: Value,
        test: &Test,
    ) -> Result<(), Stop> {
        if let Route::Ray(direction) = route {
            self.note_step(from, direction)?;
        }
        let mut next = walk.start(self.module, self.memory, route, from);
        while let Some(field) = next {
            self.bind(test.field, field);
            let passed = self.holds(&test.condition)?;
            if let Route::Ray(direction) = route
                && passed
            {
                self.note_step(field, direction)?;
            }
            next = walk.next(self.module, self.memory, passed);
        }
        Ok(())
    }

    /// A ray reads the links that it follows, which the rules may have stored.
    fn note_step(&self, from: Value, direction: Value) -> Result<(), Stop> {
        let way = direction.as_direction().filter(|_| self.may_read.is_some());
        way.map_or(Ok(()), |way| self.attribute(from, way).map(drop))
    }

    fn with_walk<T>(&mut self, work: impl FnOnce(&mut Self, &mut Walk) -> T) -> T {
        let mut walk = self.scratch.walks.pop().unwrap_or_default();
        let result = work(self, &mut walk);
        self.scratch.walks.push(walk);
        result
    }
}

pub(super) fn require(
    world: &World,
    value: Value,
    cause: Cause,
    span: Span,
) -> Result<Value, Fault> {
    let fits = world.kind_of(value).within(cause.accepts());
    if fits { Ok(value) } else { Err(Fault::new(cause, span, value)) }
}

fn refuse(bad: BadOperand, cause: Cause, sides: [Value; 2], spans: &[Span; 2]) -> Fault {
    match bad {
        BadOperand::NoNumber(side) => Fault::new(cause, spans[side], sides[side]),
        BadOperand::ZeroDivisor => Fault::new(Cause::DivisionByZero, spans[1], Value::MISSING),
        BadOperand::Overflow => Fault::new(Cause::Overflow, spans[0].to(spans[1]), Value::MISSING),
    }
}
