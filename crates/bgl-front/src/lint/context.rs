//! What the lints know of a text, gathered once.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use ruleplay_bgl_ir::explain::quote;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::world::World;
use ruleplay_bgl_ir::{Builtin, Rules};
use ruleplay_bgl_syntax::ast::{self, Control, ExprKind};
use ruleplay_bgl_syntax::{Parsed, Thing};
use ruleplay_core::{Diagnostic, Source, Span};

use crate::diagnostics::Diagnostics;
use crate::flow::{Body, Flow, RoutineId, RoutineKind, Write};
use crate::implied::{PHASE, PHASES};
use crate::resolve::{Namespace, Resolution};
use crate::shadow::Scopes;

/// Where values are stored. An attribute is one place on all kinds of element.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Place<'a> {
    Variable(&'a str),
    Attribute(&'a str),
}

impl<'a> Place<'a> {
    pub fn of(target: &'a ast::Target) -> Place<'a> {
        match target.element {
            Some(_) => Place::Attribute(&target.name.text),
            None => Place::Variable(&target.name.text),
        }
    }

    pub fn name(self) -> &'a str {
        let (Place::Variable(name) | Place::Attribute(name)) = self;
        name
    }

    pub fn is_builtin(self) -> bool {
        match self {
            Place::Variable(name) => matches!(name, "currentPlayer" | "me" | "this" | "null"),
            Place::Attribute(name) => Builtin::all_named().any(|(it, ..)| it == name),
        }
    }
}

pub(super) struct Context<'a> {
    source: &'a Source,
    pub parsed: &'a Parsed,
    pub world: &'a World,
    pub scopes: &'a Scopes<'a>,
    pub text: &'a str,
    pub game: &'a ast::Game,
    pub names: &'a Resolution,
    pub flow: &'a Flow<'a>,
    /// Every action and every expression, with the routine that it is in.
    pub actions: Vec<(RoutineId, &'a ast::Action)>,
    pub expressions: Vec<(RoutineId, &'a ast::Expr)>,
    pub declarations: HashMap<Place<'a>, Vec<&'a ast::Variable>>,
    pub writes: BTreeMap<Place<'a>, Vec<(RoutineId, Write<'a>)>>,
    /// A `+=` does not count, since it only feeds the place itself.
    pub reads: HashSet<Place<'a>>,
    /// By routine: whether a setup block gets to it, and whether `RULES` does.
    pub in_setup: Vec<bool>,
    pub in_play: Vec<bool>,
    /// By the start of a declaration or an action: its end, after all its blocks.
    item_ends: BTreeMap<u32, u32>,
    report: RefCell<Diagnostics>,
}

impl<'a> Context<'a> {
    pub fn new(
        rules: &'a Rules,
        parsed: &'a Parsed,
        flow: &'a Flow<'a>,
        scopes: &'a Scopes<'a>,
    ) -> Context<'a> {
        let (source, world) = (&rules.source, &rules.world);
        let mut cx = Context {
            source,
            parsed,
            world,
            scopes,
            text: source.text(),
            game: &parsed.game,
            names: flow.names,
            flow,
            actions: Vec::new(),
            expressions: Vec::new(),
            declarations: HashMap::new(),
            writes: BTreeMap::new(),
            reads: places_read(flow.names),
            in_setup: reached_from(flow, RoutineKind::Setup),
            in_play: reached_from(flow, RoutineKind::Rules),
            item_ends: parsed.items.iter().map(|item| (item.start, item.end)).collect(),
            report: RefCell::default(),
        };
        cx.list_implied_reads();
        cx.list_declarations();
        cx.list_routines();
        cx
    }

    /// What the language itself reads.
    fn list_implied_reads(&mut self) {
        let has_edges = self.world.card_kinds.iter().any(|it| !it.edges.is_empty());
        self.reads.extend(
            ["team", "role"].into_iter().chain(has_edges.then_some("turn")).map(Place::Attribute),
        );
        self.reads.extend(
            self.world
                .name_lists
                .iter()
                .any(|it| it.name == PHASES)
                .then_some(Place::Variable(PHASE)),
        );
    }

    fn list_declarations(&mut self) {
        for variable @ ast::Variable { name, .. } in self.game.variables() {
            let is_attribute = self.names.at(name.span).is_some_and(|it| it.holder.is_some());
            let place = if is_attribute { Place::Attribute } else { Place::Variable };
            self.declarations.entry(place(&name.text)).or_default().push(variable);
        }
    }

    fn list_routines(&mut self) {
        for (id, routine) in self.flow.routines.iter().enumerate() {
            let mut list =
                |root: &'a ast::Expr| root.walk(&mut |it| self.expressions.push((id, it)));
            match routine.body {
                Body::Block(block) => block.walk(&mut |action| {
                    self.actions.push((id, action));
                    action.expressions().into_iter().for_each(&mut list);
                }),
                Body::Expr(expr) => list(expr),
                Body::AnyCard => {}
            }
            for write in routine.writes() {
                self.writes.entry(Place::of(write.target)).or_default().push((id, write));
            }
        }
    }

    /// Adds a warning, unless something was said about that place. Only then does `finish` run.
    pub fn warn(
        &self,
        span: Span,
        message: impl Into<String>,
        finish: impl FnOnce(Diagnostic) -> Diagnostic,
    ) {
        if self.is_open(span) {
            self.add(finish(Diagnostic::warning(span, message)));
        }
    }

    pub fn add(&self, warning: Diagnostic) {
        self.report.borrow_mut().add(warning);
    }

    pub fn finish(self) -> Vec<Diagnostic> {
        self.report.into_inner().finish()
    }

    /// Whether a warning about `span` would be added.
    pub fn is_open(&self, span: Span) -> bool {
        let report = self.report.borrow();
        report.takes_warnings() && !report.mentions_part_of(span)
    }

    pub fn slice(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    pub fn quote(&self, span: Span) -> String {
        quote(self.source, span)
    }

    /// The text of an expression without its blanks, to tell whether two are the same.
    pub fn spelling(&self, expr: &ast::Expr) -> String {
        self.slice(expr.span).split_whitespace().collect()
    }

    /// An action with all its blocks.
    pub fn whole(&self, action: &ast::Action) -> Span {
        let end = self.item_ends.get(&action.span.start);
        Span { end: end.copied().unwrap_or(action.span.end), ..action.span }
    }

    /// The declaration that `name` is the name of.
    pub fn declaration_of(&self, name: &ast::Name) -> Span {
        let item = self.item_ends.range(..name.span.start).next_back();
        item.map_or(name.span, |(&start, &end)| Span { start, end })
    }

    /// The variable or attribute that an expression reads last.
    pub fn place(&self, expr: &'a ast::Expr) -> Option<Place<'a>> {
        match &expr.kind {
            ExprKind::Name(name) if self.is_global(name) => Some(Place::Variable(&name.text)),
            ExprKind::Path { steps, .. } => match steps.last()? {
                ast::Step::Attribute(name) => Some(Place::Attribute(&name.text)),
                ast::Step::Index { .. } => None,
            },
            _ => None,
        }
    }

    fn is_global(&self, name: &ast::Name) -> bool {
        !matches!(self.names.thing(name.span), Some(Thing::Local | Thing::Define))
    }

    pub fn writes_to(&self, place: Place<'a>) -> &[(RoutineId, Write<'a>)] {
        self.writes.get(&place).map_or(&[], Vec::as_slice)
    }

    /// Whether nothing declares or reads it.
    pub fn is_stray(&self, place: Place<'a>) -> bool {
        let is_known = self.reads.contains(&place) || self.is_declared(place) || place.is_builtin();
        !is_known && !place.name().starts_with('_')
    }

    pub fn is_declared(&self, place: Place<'a>) -> bool {
        self.declarations.contains_key(&place)
    }

    /// Whether it is the built-in name of the current player.
    pub fn is_me(&self, expr: &'a ast::Expr) -> bool {
        match self.place(expr) {
            Some(me @ Place::Variable("me")) => {
                !self.writes.contains_key(&me) && !self.is_declared(me)
            }
            place => place == Some(Place::Variable("currentPlayer")),
        }
    }

    /// A number as written, a member of a `NAMES` list, or `null`.
    pub fn is_constant(&self, expr: &'a ast::Expr) -> bool {
        match &expr.kind {
            ExprKind::Name(name) if self.is_global(name) => {
                matches!(&*name.text, "null" | "true" | "false")
                    || self.names.thing(name.span) == Some(Thing::Member)
            }
            _ => expr.as_int().is_some(),
        }
    }

    pub fn class_of_kind(&self, kind: &ast::Kind) -> Option<Class> {
        self.names.class_of(kind.clue()?)
    }

    /// The class of element that a variable or a member stands for, where the text says so plainly.
    pub fn class_of(&self, expr: &'a ast::Expr) -> Option<Class> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        let is_fixed = matches!(self.names.thing(name.span), Some(Thing::Field | Thing::Deck));
        self.names.at(name.span)?.class.filter(|_| !is_fixed && name.text != "this")
    }

    /// By routine: whether it or one that it calls has such an action.
    pub fn routines_that(&self, test: impl Fn(&'a ast::Action) -> bool) -> Vec<bool> {
        let mut holds = vec![false; self.flow.routines.len()];
        self.actions.iter().for_each(|&(id, action)| holds[id] |= test(action));
        for &id in &self.flow.callees_first {
            holds[id] |= self.flow.routines[id].callees.iter().any(|&callee| holds[callee]);
        }
        holds
    }

    /// What a `DO` or a `RESOLVE` runs.
    pub fn callee(&self, action: &ast::Action) -> Option<RoutineId> {
        let span = if let Control::Call(name) = action.summary().control {
            name.span
        } else {
            action.span
        };
        self.flow.calls.get(&span).copied()
    }
}

fn places_read(names: &Resolution) -> HashSet<Place<'_>> {
    let reads = names.mentions.iter().filter(|mention| mention.is_read());
    let places = reads.filter_map(|&mention| match mention.namespace {
        Namespace::Value => Some(Place::Variable(names.name(mention))),
        Namespace::Attribute => Some(Place::Attribute(names.name(mention))),
        _ => None,
    });
    places.collect()
}

fn reached_from(flow: &Flow, kind: RoutineKind) -> Vec<bool> {
    let mut reached: Vec<_> = flow.routines.iter().map(|routine| routine.kind == kind).collect();
    for &id in flow.callees_first.iter().rev() {
        if reached[id] {
            flow.routines[id].callees.iter().for_each(|&callee| reached[callee] = true);
        }
    }
    reached
}
