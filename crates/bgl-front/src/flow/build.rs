//! From the tree to its flow.

use std::collections::{HashMap, HashSet};

use ruleplay_bgl_syntax::ast::{self, ActionKind, Declaration, ExprKind, Offer};
use ruleplay_core::Span;

use super::{Body, Flow, Purpose, Routine, RoutineId, RoutineKind, Step, Write};

const ANY_CARD_ACTION: RoutineId = 0;
const ANY_CARD_CONDITION: RoutineId = 1;

impl<'a> Flow<'a> {
    pub fn of(game: &'a ast::Game) -> Flow<'a> {
        let mut builder = Builder::default();
        builder.list_routines(game);
        for id in 0..builder.routines.len() {
            builder.routine(id);
        }
        let Builder { routines, calls, locals, declared, .. } = builder;
        let is_entry = |it: &Routine| matches!(it.kind, RoutineKind::Setup | RoutineKind::Rules);
        let entries = (0..routines.len()).filter(|&id| is_entry(&routines[id])).collect();
        Flow { callees_first: post_order(&routines), routines, entries, calls, locals, declared }
    }
}

#[derive(Default)]
struct Builder<'a> {
    routines: Vec<Routine<'a>>,
    parameters: Vec<&'a [ast::Name]>,
    actions: HashMap<&'a str, RoutineId>,
    defines: HashMap<&'a str, RoutineId>,
    calls: HashMap<Span, RoutineId>,
    locals: HashMap<Span, Span>,
    declared: HashSet<&'a str>,
    /// The declarations of each local name, innermost last.
    scope: HashMap<&'a str, Vec<Span>>,
    steps: Vec<Step<'a>>,
    callees: Vec<RoutineId>,
}

impl<'a> Builder<'a> {
    fn list_routines(&mut self, game: &'a ast::Game) {
        use RoutineKind::*;
        self.add(CardAction, None, Body::AnyCard, &[]);
        self.add(CardCondition, None, Body::AnyCard, &[]);
        for setup in &game.players.setups {
            self.add(Setup, None, Body::Block(&setup.block), &[]);
        }
        for declaration in &game.declarations {
            match declaration {
                Declaration::Variable(variable) => drop(self.declared.insert(&variable.name.text)),
                Declaration::Setup(block) => drop(self.add(Setup, None, Body::Block(block), &[])),
                Declaration::Action(ast::NamedAction { name, parameters, body }) => {
                    let id = self.add(Action, Some(name), Body::Block(body), parameters);
                    self.actions.entry(&name.text).or_insert(id);
                }
                Declaration::Define(ast::Define { name, parameters, body }) => {
                    let id = self.add(Define, Some(name), Body::Expr(body), parameters);
                    self.defines.entry(&name.text).or_insert(id);
                }
                Declaration::Card(ast::Card { name, action, condition, .. }) => {
                    if let Some(block) = action {
                        self.add(CardAction, Some(name), Body::Block(block), &[]);
                    }
                    if let Some(condition) = condition {
                        self.add(CardCondition, Some(name), Body::Expr(condition), &[]);
                    }
                }
                _ => {}
            }
        }
        self.add(Rules, None, Body::Block(&game.rules), &[]);
    }

    fn add(
        &mut self,
        kind: RoutineKind,
        name: Option<&'a ast::Name>,
        body: Body<'a>,
        parameters: &'a [ast::Name],
    ) -> RoutineId {
        self.routines.push(Routine { kind, name, body, steps: Vec::new(), callees: Vec::new() });
        self.parameters.push(parameters);
        self.routines.len() - 1
    }

    fn routine(&mut self, id: RoutineId) {
        let Routine { kind, body, .. } = self.routines[id];
        self.with_locals(self.parameters[id], |me| match body {
            Body::Block(block) => me.block(block),
            Body::Expr(expr) => me.expr(expr, Purpose::Test),
            Body::AnyCard => {
                let is_card = |&it: &RoutineId| it != id && me.routines[it].kind == kind;
                me.callees = (0..me.routines.len()).filter(is_card).collect();
                let calls = me.callees.iter().map(|&card| vec![Step::Call(card, Span::default())]);
                let ways = calls.chain([Vec::new()]).collect();
                me.steps.push(Step::Branch { ways, fallbacks: 0 });
            }
        });
        self.routines[id].steps = std::mem::take(&mut self.steps);
        self.routines[id].callees = std::mem::take(&mut self.callees);
    }

    fn with_locals(&mut self, names: &'a [ast::Name], inner: impl FnOnce(&mut Self)) {
        names.iter().for_each(|name| self.scope.entry(&name.text).or_default().push(name.span));
        inner(self);
        names.iter().for_each(|name| _ = self.scope.get_mut(&*name.text).and_then(Vec::pop));
    }

    /// The steps that `inner` makes.
    fn apart(&mut self, inner: impl FnOnce(&mut Self)) -> Vec<Step<'a>> {
        let outer = std::mem::take(&mut self.steps);
        inner(self);
        std::mem::replace(&mut self.steps, outer)
    }

    fn block(&mut self, block: &'a ast::Block) {
        block.actions.iter().for_each(|action| self.action(action, block));
    }

    fn action(&mut self, action: &'a ast::Action, block: &'a ast::Block) {
        use ActionKind::*;
        let purpose = match action.kind {
            Say { .. } => Purpose::Message,
            If { .. } | While { .. } | Decide { .. } => Purpose::Test,
            _ => Purpose::Action,
        };
        let test = self.apart(|me| action.expressions().iter().for_each(|it| me.expr(it, purpose)));
        if let While { body, .. } = &action.kind {
            let body = self.apart(|me| me.block(body));
            return self.steps.push(Step::Loop { test, body, is_certain: false });
        }
        self.steps.extend(test);
        let write = |target, arm| Step::Write(Write { target, action, arm, block });
        match &action.kind {
            Assign { target, operator, .. } => {
                if operator.is_some() && target.element.is_none() {
                    self.name(&target.name, Purpose::Test);
                }
                self.steps.push(write(target, None));
            }
            Roll { target, .. } | Spawn { target: Some(target), .. } => {
                self.steps.push(write(target, None));
            }
            Decide { arms, when_none, otherwise } => {
                let mut ways = Vec::new();
                for arm in arms {
                    ways.push(self.apart(|me| {
                        if let Offer::Select(select) = &arm.offer {
                            me.steps.push(write(&select.target, Some(arm)));
                        }
                        me.block(&arm.body);
                    }));
                }
                let fallbacks = when_none.iter().chain(otherwise);
                ways.extend(fallbacks.map(|block| self.apart(|me| me.block(block))));
                self.steps.push(Step::Branch { fallbacks: ways.len() - arms.len(), ways });
            }
            If { otherwise, .. } => {
                let ways = action.blocks().into_iter().map(|it| self.apart(|me| me.block(it)));
                let ways = ways.chain(otherwise.is_none().then(Vec::new)).collect();
                self.steps.push(Step::Branch { ways, fallbacks: 0 });
            }
            Repeat { count, body } => self.repeat(&[], body, count.as_int() > Some(0)),
            ForEach { range, body } => {
                self.repeat(range.alias.as_slice(), body, range.filter.is_none());
            }
            ForEveryone(body) => self.repeat(&[], body, true),
            ForPlayer { body, .. } => self.block(body),
            Do { name, .. } => {
                if let Some(&callee) = self.actions.get(&*name.text) {
                    self.call(callee, name.span);
                }
            }
            Resolve(_) => self.call(ANY_CARD_ACTION, action.span),
            EndTurn | NextTurn(_) | Win | Lose | Winners(_) | EndGame | Rank { .. } => {
                self.steps.push(Step::Leave);
            }
            _ => {}
        }
    }

    fn repeat(&mut self, names: &'a [ast::Name], body: &'a ast::Block, is_certain: bool) {
        let body = self.apart(|me| me.with_locals(names, |me| me.block(body)));
        self.steps.push(Step::Loop { test: Vec::new(), body, is_certain });
    }

    fn call(&mut self, callee: RoutineId, span: Span) {
        self.calls.insert(span, callee);
        self.callees.push(callee);
        self.steps.push(Step::Call(callee, span));
    }

    fn expr(&mut self, expr: &'a ast::Expr, purpose: Purpose) {
        if let ExprKind::Query { query, range } = &expr.kind {
            let source = range.source.iter().flat_map(ast::Source::expressions);
            source.for_each(|it| self.expr(it, purpose));
            return self.with_locals(range.alias.as_slice(), |me| {
                range.filter.iter().chain(query.value()).for_each(|it| me.expr(it, purpose));
            });
        }
        expr.operands().into_iter().for_each(|operand| self.expr(operand, purpose));
        match &expr.kind {
            ExprKind::Name(name) | ExprKind::Call { name, .. } => self.name(name, purpose),
            ExprKind::Compare { .. } => self.steps.push(Step::Compare(expr.span)),
            ExprKind::Playable(_) => self.call(ANY_CARD_CONDITION, expr.span),
            _ => {}
        }
    }

    fn name(&mut self, name: &'a ast::Name, purpose: Purpose) {
        let text = name.text.as_str();
        match (self.scope.get(text).and_then(|it| it.last()), self.defines.get(text)) {
            (Some(&declared), _) => drop(self.locals.insert(name.span, declared)),
            (None, Some(&define)) => self.call(define, name.span),
            (None, None) => self.steps.push(Step::Read(name, purpose)),
        }
    }
}

/// A chain of calls may be as long as the text, so this does not recurse.
fn post_order(routines: &[Routine]) -> Vec<RoutineId> {
    let (mut seen, mut finished) = (vec![false; routines.len()], Vec::new());
    let mut stack: Vec<_> = (0..routines.len()).map(|id| (id, false)).collect();
    while let Some((id, is_expanded)) = stack.pop() {
        if is_expanded {
            finished.push(id);
        } else if !std::mem::replace(&mut seen[id], true) {
            stack.push((id, true));
            stack.extend(routines[id].callees.iter().map(|&callee| (callee, false)));
        }
    }
    finished
}
