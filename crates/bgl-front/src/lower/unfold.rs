//! Turns an expression into actions where it has to be: round an `AFTER`, and for a metered range.
//! Later phases then know nothing of either, but for two actions.

use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{
    Checked, Comparison, Expr, Instruction, Lifetime, LocalId, Op, Operator, PlaceId, Query, Range,
    Source,
};
use ruleplay_core::Diagnostic;

use super::Lowerer;
use super::attributes::Purpose;

fn read(variable: PlaceId) -> Expr {
    Op::Variable(variable).into()
}

/// Whether it binds names in a way that no loop of actions can.
fn is_opaque(expr: &Expr) -> bool {
    match &expr.op {
        Op::Query { range, .. } => matches!(range.source, Source::Sets { .. }),
        other => matches!(other, Op::Line { .. } | Op::Aggregate { .. }),
    }
}

/// Once types are known. A precondition is tested on members that the text might never get to.
pub(crate) fn drop_unsafe_preconditions(Checked { program, script, .. }: &mut Checked) {
    for instruction in program.blocks.iter_mut().flat_map(|block| &mut block.instructions) {
        if let Instruction::Gather { into, range } = instruction
            && script.preconditions.contains(into)
            && let Some(Expr { op: Op::And(parts), .. }) = &mut range.filter
            && parts[1].can_fault()
        {
            range.filter = Some(parts[0].take());
        }
    }
}

impl Lowerer<'_> {
    /// Writes the actions that a whole expression needs, and returns what is left of it.
    pub(super) fn unfolded(&mut self, expr: Expr) -> Expr {
        if self.expression_depth > 0 || self.program.blocks.is_empty() {
            expr
        } else {
            self.unfold(expr)
        }
    }

    /// The same for the range of a loop or of a decision's arm. Those that pass are marked first.
    pub(super) fn unfold_range(&mut self, mut range: Range, arm: usize) -> Range {
        let Some(rest) = self.split_range(&mut range) else { return range };

        let marks = self.new_marks((Purpose::Offered, arm), &mut range);
        self.each_passing(range.clone(), (Some(rest), false), |me, member| {
            me.mark(&marks, &member)
        });
        range.filter = Some(self.is_marked(&marks, &Op::Local(range.candidate).into()));
        range
    }

    fn needs_actions(&self, expr: &Expr) -> bool {
        let mut found = match &expr.op {
            _ if self.regions.is_empty() && self.metered.is_empty() => return false,
            _ if is_opaque(expr) => return self.region_in(expr).is_some(),
            Op::Variable(variable) => self.regions.contains_key(variable),
            Op::Query { range, .. } => self.metered.contains(&range.span),
            _ => false,
        };
        expr.each_operand(&mut |operand| found = found || self.needs_actions(operand));
        found
    }

    fn region_in(&self, expr: &Expr) -> Option<PlaceId> {
        let mut found = None;
        expr.walk(&mut |part| match part.op {
            Op::Variable(variable) if self.regions.contains_key(&variable) => {
                found = Some(variable)
            }
            _ => {}
        });
        found
    }

    fn refuse_regions(&mut self, expr: &Expr) {
        while let Some(region) = self.region_in(expr).and_then(|it| self.regions.remove(&it)) {
            let message = "this cannot stand within a query of sets, a `WHILE` of fields, or a query that needs all members at once";
            self.report.add(
                Diagnostic::error(region.span, message)
                    .hint("note its answer on each member first, in a `FOR EACH`"),
            );
        }
    }

    fn unfold(&mut self, mut expr: Expr) -> Expr {
        if !self.needs_actions(&expr) {
            return expr;
        }
        if is_opaque(&expr) {
            self.refuse_regions(&expr);
            return expr;
        }
        match expr.op {
            Op::Variable(result) => self.splice(result),
            Op::Let { local, value, mut body } => {
                let (value, variable) =
                    (self.unfold(*value), self.new_variable(None, Lifetime::AcrossTokenMoves));
                self.program.places[variable].is_untyped = true;
                self.set(variable, value);
                self.substitute(&mut body, local, &read(variable));
                self.unfold(*body)
            }
            Op::And(parts) => self.junction(parts, false),
            Op::Or(parts) => self.junction(parts, true),
            Op::If { condition, then, otherwise } => self.either(*condition, [*then, *otherwise]),
            Op::Query { query, range, value } => {
                self.query_by_loop(query, *range, value.map(|it| *it))
            }
            _ => {
                expr.each_operand_mut(&mut |operand| *operand = self.unfold(operand.take()));
                expr
            }
        }
    }

    fn splice(&mut self, result: PlaceId) -> Expr {
        let blocks = self.regions.remove(&result).expect("it stands for one").blocks;
        self.jump(*blocks.start());
        self.enter(*blocks.end());
        self.program.blocks[*blocks.end()].inside = self.cursor.inside;
        // What is held round it must follow the tokens that it moves.
        self.events.token_moves += 1;
        read(result)
    }

    fn substitute(&mut self, expr: &mut Expr, local: LocalId, value: &Expr) {
        fn replace(expr: &mut Expr, local: LocalId, value: &Expr, variables: &mut Vec<PlaceId>) {
            match expr.op {
                Op::Local(it) if it == local => *expr = value.clone(),
                Op::Variable(variable) => variables.push(variable),
                _ => {
                    expr.each_operand_mut(&mut |operand| replace(operand, local, value, variables))
                }
            }
        }
        let mut variables = Vec::new();
        replace(expr, local, value, &mut variables);
        for region in variables.into_iter().filter_map(|it| self.regions.get(&it)) {
            for block in &mut self.program.blocks[region.blocks.clone()] {
                block.each_expr_mut(&mut |expr| replace(expr, local, value, &mut Vec::new()));
            }
        }
    }

    fn new_result(&mut self, first: Expr) -> PlaceId {
        let result = self.new_variable(None, Lifetime::Brief);
        self.program.places[result].is_untyped = true;
        self.set(result, first);
        result
    }

    /// `AND` is decided by a false part, and `OR` by a true one.
    fn junction(&mut self, parts: Vec<Expr>, deciding: bool) -> Expr {
        let (result, done) = (self.new_result(Expr::yes_or_no(deciding)), self.new_block());
        for part in parts {
            let holds = self.unfold(part);
            self.script.joins.insert(self.cursor.block, done);
            self.unless_go(if deciding { holds.negated() } else { holds }, done);
        }
        self.set(result, Expr::yes_or_no(!deciding));
        self.jump(done);
        self.enter(done);
        read(result).equals(Expr::yes_or_no(true))
    }

    fn either(&mut self, condition: Expr, ways: [Expr; 2]) -> Expr {
        let (holds, result) = (self.unfold(condition), self.new_variable(None, Lifetime::Brief));
        let (other, done) = (self.new_block(), self.new_block());
        self.program.places[result].is_untyped = true;
        self.script.joins.insert(self.cursor.block, done);
        self.unless_go(holds, other);
        for (way, next) in ways.into_iter().zip([other, done]) {
            let value = self.unfold(way);
            self.set(result, value);
            self.jump(done);
            self.enter(next);
        }
        read(result)
    }

    /// Leaves a range what needs no actions, which may then be worked out on whole sets. Returns the rest of its filter.
    fn split_range(&mut self, range: &mut Range) -> Option<Expr> {
        let test = range.source.test().map(|it| it.condition.clone());
        test.iter().for_each(|it| self.refuse_regions(it));
        range.source.each_expr_mut(&mut |expr| {
            if test.as_ref() != Some(expr) {
                *expr = self.unfold(expr.take());
            }
        });
        let filter = range
            .filter
            .take_if(|it| self.needs_actions(it) || self.metered.contains(&range.span))?;
        let rest;
        (range.filter, rest) = self.split(filter);
        Some(rest)
    }

    fn split(&self, condition: Expr) -> (Option<Expr>, Expr) {
        match condition.op {
            Op::And(mut parts)
                if let Some(at) = parts.iter().position(|it| self.needs_actions(it)) =>
            {
                let mut later = parts.split_off(at);
                let (plain, rest) = self.split(later.remove(0));
                later.insert(0, rest);
                (Expr::all(parts.into_iter().chain(plain)), Op::And(later).into())
            }
            Op::Let { local, value, body } if !self.needs_actions(&value) => {
                let (plain, rest) = self.split(*body);
                let bind = |body| {
                    Expr::from(Op::Let { local, value: value.clone(), body: Box::new(body) })
                };
                (plain.map(bind), bind(rest))
            }
            _ => (None, condition),
        }
    }

    /// What must hold if a condition is to, of the parts that it works out before it needs actions.
    fn precondition(&self, condition: &Expr) -> Option<Expr> {
        match &condition.op {
            _ if !self.needs_actions(condition) => Some(condition.clone()),
            Op::And(parts) => {
                let plain = parts.iter().position(|it| self.needs_actions(it))?;
                Expr::all(parts[..=plain].iter().filter_map(|it| self.precondition(it)))
            }
            Op::Or(parts) => parts
                .iter()
                .map(|it| self.precondition(it))
                .collect::<Option<_>>()
                .map(|it| Op::Or(it).into()),
            Op::Let { local, value, body } if !self.needs_actions(value) => Some(
                Op::Let {
                    local: *local,
                    value: value.clone(),
                    body: Box::new(self.precondition(body)?),
                }
                .into(),
            ),
            _ => None,
        }
    }

    fn each_passing(
        &mut self,
        mut range: Range,
        (rest, may_stop): (Option<Expr>, bool),
        body: impl FnOnce(&mut Self, Expr),
    ) {
        if let Some(test) =
            rest.as_ref().filter(|it| self.needs_actions(it)).and_then(|it| self.precondition(it))
        {
            range.filter =
                Some(Op::And(vec![range.filter.take().unwrap_or(Expr::truth(true)), test]).into());
            self.script.preconditions.extend(may_stop.then_some(self.program.loops.len()));
        }
        let (candidate, span) = (range.candidate, range.span);
        self.each_member(range, |me, member| {
            me.count_pass(span);
            let Some(mut rest) = rest else { return body(me, member) };
            me.substitute(&mut rest, candidate, &member);
            let passes = me.unfold(rest);
            me.when(passes, |me| body(me, member));
        });
    }

    fn query_by_loop(&mut self, query: Query, mut range: Range, mut value: Option<Expr>) -> Expr {
        let (rest, candidate, span) = (self.split_range(&mut range), range.candidate, range.span);
        let result = self.new_result(match query {
            Query::First => Expr::constant(&self.world, Value::NULL),
            Query::Min | Query::Max => Expr::constant(&self.world, Value::MISSING),
            Query::Any | Query::Count | Query::Sum | Query::UncheckedSum => Expr::number(0),
        });
        let may_stop = matches!(query, Query::Any | Query::First);
        self.each_passing(range, (rest, may_stop), |me, member| {
            value.iter_mut().for_each(|value| me.substitute(value, candidate, &member));
            let value = value.map_or(Expr::number(1), |it| me.unfold(it));
            let so_far = match query {
                Query::Any => value,
                Query::First => member,
                Query::Min | Query::Max => {
                    let value = read(me.new_result(value));
                    let keeps = if query == Query::Min {
                        Comparison::LessOrEqual
                    } else {
                        Comparison::GreaterOrEqual
                    };
                    read(result).compare(keeps, value.clone()).choose(read(result), value)
                }
                Query::Count | Query::Sum | Query::UncheckedSum => {
                    let sides = Box::new([read(result), value]);
                    Op::Arithmetic {
                        operator: Operator::Add,
                        sides,
                        spans: [span; 2],
                        is_checked: true,
                    }
                    .into()
                }
            };
            me.set(result, so_far);
            if may_stop {
                me.leave_loop(span);
            }
        });
        if query == Query::Any { read(result).equals(Expr::number(1)) } else { read(result) }
    }
}
