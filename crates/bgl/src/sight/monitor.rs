//! Follows what each instruction reads, and keeps the [`Labels`] and the [`Tracking`] up to date.
//! Only rules that could show too much without it have one.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::Audience;
use super::flow::{Store, columns};
use super::labels::{Label, Labels, Subject};
use super::secrets::{Address, Secrets, Table};
use super::shown::Veiled;
use super::tracking::{Reference, Time, Tracking};
use crate::interpret::Slot;
use crate::ir::{BlockId, Expr, LoopId, Op, Program};
use crate::script::Exposure;
use crate::value::{Class, Value};

/// An instruction's operands are among the first references that it reads.
const MOST_REFERENCES: usize = 8;

#[derive(Clone)]
pub(super) struct Monitor {
    pub labels: Labels,
    pub tracking: Tracking,
    /// When each loop over cards listed them, and who knew their places.
    lists: BTreeMap<LoopId, (Time, Audience)>,
}

/// What the instruction under way has read so far.
pub(super) struct Reads {
    label: Label,
    followed_by: Audience,
    placed_by: Audience,
    references: Vec<Reference>,
}

/// A value that an instruction worked out, with who knows it.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub value: Value,
    pub label: Label,
    pub reference: Option<Reference>,
}

impl Default for Reads {
    fn default() -> Reads {
        let (followed_by, placed_by) = (Audience::Everyone, Audience::Everyone);
        Reads { label: Label::PUBLIC, followed_by, placed_by, references: Vec::new() }
    }
}

impl Reads {
    /// Who knows it all, down to the place of each card.
    pub fn label(&self) -> Label {
        self.label.meet(Label::of(self.followed_by.meet(self.placed_by)))
    }

    fn placed_by(&self) -> Audience {
        if self.label.draws == 0 { self.label().known_to } else { Audience::NOBODY }
    }

    /// The reference that `expr` only copies, if it does.
    fn copied(&self, program: &Program, expr: &Expr, card: usize) -> Option<Reference> {
        let is_stored = match &expr.unchecked().op {
            Op::Variable(_) => true,
            Op::Attribute { of, attribute } => columns(program, of, *attribute).next().is_some(),
            _ => false,
        };
        self.references.iter().copied().rfind(|it| is_stored && it.card == card)
    }
}

impl Operand {
    pub fn public(value: Value) -> Operand {
        Operand { value, label: Label::PUBLIC, reference: None }
    }
}

impl Monitor {
    pub fn new(table: Table) -> Monitor {
        let Table { rules, memory, .. } = table;
        let (labels, tracking) = (Labels::default(), Tracking::new(rules));
        let mut monitor = Monitor { labels, tracking, lists: BTreeMap::new() };
        for store in Store::all(rules).filter(|store| store.may_hold_card(rules)) {
            let slots = match store {
                Store::Variable(variable) => vec![Slot::Variable(variable)],
                Store::Column(id) => match rules.program.columns[id].class {
                    Class::Token => Vec::new(),
                    class => rules.world.indices(class).map(|at| Slot::Column(id, at)).collect(),
                },
                Store::Loop(_) => Vec::new(),
            };
            for slot in slots {
                let card = rules.world.index(Class::Card, table.value(slot));
                let all = Audience::Everyone;
                let held = card.map(|card| monitor.tracking.refer((rules, memory), card, all, all));
                monitor.tracking.set(table.address(slot), held);
            }
        }
        monitor
    }

    pub fn read(&self, table: Table, secrets: &Secrets, slot: Slot, reads: &RefCell<Reads>) {
        let (Table { rules, memory, .. }, mut reads) = (table, reads.borrow_mut());
        let face = |card| self.tracking.audience_of_face(rules, memory, card);
        let (exposure, of_holder) = match slot {
            Slot::Face(card) => return reads.label = reads.label.meet(Label::of(face(card))),
            Slot::Variable(variable) => (rules.script.variable(variable), Audience::Everyone),
            Slot::Column(id, index) => {
                let column = &rules.program.columns[id];
                let of_holder = match (column.class, column.assigned) {
                    (Class::Card, true) => rules.audience_of_deck(memory.deck_of(rules, index)),
                    (Class::Card, false) => face(index),
                    _ => Audience::Everyone,
                };
                (rules.exposure(memory, id, index), of_holder)
            }
        };
        let address = table.address(slot);
        reads.label = reads.label.meet(match exposure {
            Exposure::Open => Label::of(of_holder),
            Exposure::Working => Label::of(of_holder).meet(self.labels.of_value(address)),
            Exposure::Secret => Label::of(of_holder.meet(secrets.audience(table, slot))),
        });
        if let Some(reference) = self.tracking.reference(address) {
            reads.followed_by = reads.followed_by.meet(reference.followed_by);
            reads.placed_by = reads.placed_by.meet(reference.placed_by);
            if reads.references.len() < MOST_REFERENCES {
                reads.references.push(reference);
            }
        }
    }

    /// What `expr` gave, from these reads.
    pub fn operand(&mut self, table: Table, expr: &Expr, value: Value, reads: &Reads) -> Operand {
        let Table { rules, memory, .. } = table;
        let Some(card) = rules.world.index(Class::Card, value) else {
            return Operand { value, label: reads.label(), reference: None };
        };
        match reads.copied(&rules.program, expr, card) {
            Some(reference) => Operand { value, label: reads.label, reference: Some(reference) },
            None => {
                let (followed_by, placed_by) = (reads.followed_by, reads.placed_by());
                let reference = self.tracking.refer((rules, memory), card, followed_by, placed_by);
                Operand { value, label: reads.label(), reference: Some(reference) }
            }
        }
    }

    /// A roll or a choice. Only its chooser knows where in an unseen deck a chosen card lies.
    pub fn drawn(&mut self, table: Table, value: Value, label: Label) -> Operand {
        let Table { rules, memory, .. } = table;
        let chooser = Audience::only(Some(memory.mover(rules)));
        let reference = (rules.world.index(Class::Card, value))
            .map(|card| self.tracking.refer((rules, memory), card, Audience::Everyone, chooser));
        Operand { value, label, reference }
    }

    pub fn assign(&mut self, table: Table, block: BlockId, slot: Slot, operand: Operand) {
        let (rules, address) = (table.rules, table.address(slot));
        self.tracking.set(address, operand.reference);
        if slot != Slot::Variable(Program::ME) && table.exposure(slot) == Exposure::Working {
            let route = self.labels.on_the_way(rules.flow(), block, address.store());
            self.labels.set(Subject::Value(address), operand.label.meet(route));
        }
    }

    pub fn gather(&mut self, of: LoopId, reads: &Reads) {
        self.labels.set(Subject::Loop(of), reads.label());
        self.lists.insert(of, (self.tracking.tick(), reads.placed_by()));
    }

    /// Like an `IF`, a loop hides nothing of its members, unless they feed a secret.
    pub fn next_member(&mut self, table: Table, block: BlockId, of: LoopId) {
        let (Table { rules, memory, .. }, flow) = (table, table.rules.flow());
        let (members, store) = (self.labels.of(Subject::Loop(of)), Store::Loop(of));
        let label = match flow.feeds.routes.contains(&(block, store)) {
            true => members.meet(self.labels.on_the_way(flow, block, store)),
            false => Label::PUBLIC,
        };
        let member = Slot::Variable(rules.program.loops[of].member);
        let (value, listed) = (table.value(member), self.lists[&of]);
        let reference = (rules.world.index(Class::Card, value))
            .map(|card| self.tracking.refer_again((rules, memory), card, listed));
        self.assign(table, block, member, Operand { value, label, reference });
    }

    /// Everyone saw an action that names what this variable holds.
    pub fn publish(&mut self, expr: &Expr) {
        if let Op::Variable(variable) = expr.unchecked().op {
            self.labels.remove(Address::Variable(variable));
        }
    }

    /// Call this before the card that `expr` gave is moved.
    pub fn move_card(&mut self, table: Table, expr: &Expr, card: usize, reads: &Reads) {
        let Table { rules, memory, .. } = table;
        let deck = memory.deck_of(rules, card);
        self.tracking.take((rules, memory), (deck, &[card]), reads.placed_by());
        if let Some(reference) = reads.copied(&rules.program, expr, card) {
            let copies = self.tracking.point_out(reference.made, Audience::Everyone);
            copies.into_iter().for_each(|address| self.labels.remove(address));
        }
    }

    /// As a message shows it, to those who know it at all.
    pub fn veiled(&self, table: Table, veiled: Veiled, reference: Reference) -> Veiled {
        let face = self.tracking.audience_of_face(table.rules, table.memory, reference.card);
        veiled.also_for(face.meet(reference.placed_by)).secret_of(reference.followed_by)
    }

    pub fn forget(&mut self, address: Address) {
        self.labels.remove(address);
        self.tracking.set(address, None);
    }
}
