//! From the tree to its flow.

use std::collections::HashMap;

use ruleplay_bgl_syntax::ast::{self, ActionKind, Control, Declaration, Exit, ExprKind, Summary};
use ruleplay_core::Span;

use super::{Body, Flow, Purpose, Routine, RoutineId, RoutineKind, Step, Write};
use crate::resolve::{BindingId, Namespace, Resolution};

const ANY_CARD_ACTION: RoutineId = 0;
const ANY_CARD_CONDITION: RoutineId = 1;
const ANY_TRIGGER: RoutineId = 2;

impl<'a> Flow<'a> {
    pub fn of(game: &'a ast::Game, names: &'a Resolution) -> Flow<'a> {
        let mut builder = Builder {
            names,
            routines: Vec::new(),
            named: HashMap::new(),
            calls: HashMap::new(),
            steps: Vec::new(),
            callees: Vec::new(),
        };
        builder.list_routines(game);
        for id in 0..builder.routines.len() {
            builder.routine(id);
        }
        let Builder { routines, calls, .. } = builder;
        let is_entry = |it: &Routine| matches!(it.kind, RoutineKind::Setup | RoutineKind::Rules);
        let entries = (0..routines.len()).filter(|&id| is_entry(&routines[id])).collect();
        Flow { names, callees_first: post_order(&routines), routines, entries, calls }
    }
}

struct Builder<'a> {
    names: &'a Resolution,
    routines: Vec<Routine<'a>>,
    /// The `ACTION`s and the `DEFINE`s.
    named: HashMap<BindingId, RoutineId>,
    calls: HashMap<Span, RoutineId>,
    steps: Vec<Step<'a>>,
    callees: Vec<RoutineId>,
}

impl<'a> Builder<'a> {
    fn list_routines(&mut self, game: &'a ast::Game) {
        use RoutineKind::*;
        self.add(CardAction, None, Body::AnyCard);
        self.add(CardCondition, None, Body::AnyCard);
        self.add_trigger(None, Body::AnyCard);
        for setup in &game.players.setups {
            self.add(Setup, None, Body::Block(&setup.block));
        }
        for declaration in &game.declarations {
            match declaration {
                Declaration::Setup(block) => self.add(Setup, None, Body::Block(block)),
                Declaration::Action(it) => self.add(Action, Some(&it.name), Body::Block(&it.body)),
                Declaration::Define(it) => self.add(Define, Some(&it.name), Body::Expr(&it.body)),
                Declaration::Card(ast::Card { name, action, condition, triggers, .. }) => {
                    triggers
                        .iter()
                        .for_each(|it| self.add_trigger(Some(name), Body::Block(&it.body)));
                    action.iter().for_each(|it| self.add(CardAction, Some(name), Body::Block(it)));
                    condition
                        .iter()
                        .for_each(|it| self.add(CardCondition, Some(name), Body::Expr(it)));
                }
                Declaration::Variable(_) | Declaration::Deck(_) | Declaration::Option { .. } => {}
                Declaration::Names { .. } | Declaration::Token(_) => {}
                Declaration::Field(_) | Declaration::Board(_) | Declaration::Die { .. } => {}
            }
        }
        game.conditions_of_sight().for_each(|it| self.add(Sight, None, Body::Expr(it)));
        self.add(Rules, None, Body::Block(&game.rules));
    }

    fn add(&mut self, kind: RoutineKind, name: Option<&'a ast::Name>, body: Body<'a>) {
        if let Some(declared) = name.and_then(|name| self.names.at(name.span))
            && matches!(kind, RoutineKind::Action | RoutineKind::Define)
        {
            self.named.entry(declared.binding).or_insert(self.routines.len());
        }
        self.routines.push(Routine {
            kind,
            is_trigger: false,
            name,
            body,
            steps: Vec::new(),
            callees: Vec::new(),
        });
    }

    fn add_trigger(&mut self, card: Option<&'a ast::Name>, body: Body<'a>) {
        self.add(RoutineKind::CardAction, card, body);
        self.routines.last_mut().expect("it was added").is_trigger = true;
    }

    fn routine(&mut self, id: RoutineId) {
        let Routine { kind, is_trigger, body, .. } = self.routines[id];
        match body {
            Body::Block(block) => self.block(block),
            Body::Expr(expr) => self.expr(expr, Purpose::Test),
            Body::AnyCard => {
                let is_card = |&it: &RoutineId| {
                    it != id
                        && (self.routines[it].kind, self.routines[it].is_trigger)
                            == (kind, is_trigger)
                };
                self.callees = (0..self.routines.len()).filter(is_card).collect();
                let calls =
                    self.callees.iter().map(|&card| vec![Step::Call(card, Span::default())]);
                let ways = calls.chain([Vec::new()]).collect();
                self.steps.push(Step::Branch { ways, fallbacks: 0 });
            }
        }
        self.routines[id].steps = std::mem::take(&mut self.steps);
        self.routines[id].callees = std::mem::take(&mut self.callees);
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
        let Summary { reads, targets, blocks, control, .. } = action.summary();
        let purpose = match control {
            Control::Branch { .. } | Control::While | Control::Decide(_) => Purpose::Test,
            _ if matches!(action.kind, ActionKind::Say { .. }) => Purpose::Message,
            _ => Purpose::Action,
        };
        let mut test = self.apart(|me| reads.iter().for_each(|it| me.expr(it, purpose)));
        if control != Control::While {
            self.steps.append(&mut test);
        }
        let names = self.names;
        let is_shared = |target: &&ast::Target| names.local(target.name.span).is_none();
        let write = |target, arm| Write { target, action, arm, block };
        // A decision stores only what the chosen arm selects.
        for target in
            targets.into_iter().filter(is_shared).filter(|_| !matches!(control, Control::Decide(_)))
        {
            if write(target, None).is_update() && target.element.is_none() {
                self.name(&target.name, Purpose::Test);
            }
            self.steps.push(Step::Write(write(target, None)));
        }
        let mut ways: Vec<_> = blocks.into_iter().map(|it| self.apart(|me| me.block(it))).collect();
        let step = match control {
            Control::Next => return self.steps.extend(ways.into_iter().flatten()),
            Control::Branch { has_else } => {
                ways.extend((!has_else).then(Vec::new));
                Step::Branch { ways, fallbacks: 0 }
            }
            Control::Decide(arms) => {
                for (way, arm) in ways.iter_mut().zip(arms) {
                    way.splice(
                        ..0,
                        arm.offer
                            .target()
                            .filter(is_shared)
                            .map(|it| Step::Write(write(it, Some(arm)))),
                    );
                }
                Step::Branch { fallbacks: ways.len() - arms.len(), ways }
            }
            Control::Loop { is_certain } => Step::Loop { test, body: ways.remove(0), is_certain },
            Control::While => Step::Loop { test, body: ways.remove(0), is_certain: false },
            Control::Call(name) => return self.name(name, purpose),
            Control::CallCard if matches!(action.kind, ActionKind::Raise { .. }) => {
                return self.call(ANY_TRIGGER, action.span);
            }
            Control::CallCard => return self.call(ANY_CARD_ACTION, action.span),
            Control::Exit(Exit::Loop) => Step::Break,
            Control::Exit(Exit::Turn | Exit::Player | Exit::Game) => Step::Leave,
        };
        self.steps.push(step);
    }

    fn call(&mut self, callee: RoutineId, span: Span) {
        self.calls.insert(span, callee);
        self.callees.push(callee);
        self.steps.push(Step::Call(callee, span));
    }

    fn expr(&mut self, expr: &'a ast::Expr, purpose: Purpose) {
        // Like a way that ends the turn, it leaves nothing behind.
        if let ExprKind::After { actions, then } = &expr.kind {
            let supposed = self.apart(|me| {
                me.block(actions);
                me.expr(then, purpose);
                me.steps.push(Step::Leave);
            });
            return self
                .steps
                .push(Step::Branch { ways: vec![supposed, Vec::new()], fallbacks: 0 });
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
        let Some(mention) = self.names.at(name.span) else { return };
        if let Some(&routine) = self.named.get(&mention.binding) {
            self.call(routine, name.span);
        } else if mention.namespace == Namespace::Value {
            self.steps.push(Step::Read(name, purpose));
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
