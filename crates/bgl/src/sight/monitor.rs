//! Follows what each instruction reads, and keeps the [`Labels`] and the [`Tracking`] up to date.
//! Only rules that could show too much without it have one.

use std::cell::RefCell;
use std::collections::BTreeMap;

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::interpret::Read;
use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{BlockId, Exposure, Expr, LoopId, Op, Place, Program, Slot, Storage};

use super::flow::Flow;
use super::labels::{Label, Labels, Subject};
use super::position::{Address, Position};
use super::secrets::Secrets;
use super::shown::Masked;
use super::tracking::{Reference, Time, Tracking};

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

/// Who knows a value that an instruction worked out.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub label: Label,
    pub reference: Option<Reference>,
}

impl Default for Reads {
    fn default() -> Reads {
        let (followed_by, placed_by) = (Audience::EVERYONE, Audience::EVERYONE);
        Reads { label: Label::PUBLIC, followed_by, placed_by, references: Vec::new() }
    }
}

impl Reads {
    /// Who knows it all, down to the place of each card.
    pub fn label(&self) -> Label {
        self.label.meet(Label::of(self.followed_by.meet(self.placed_by)))
    }

    pub fn hide(&mut self) {
        self.label = self.label.meet(Label::of(Audience::NOBODY));
    }

    fn placed_by(&self) -> Audience {
        if self.label.draws == 0 { self.label().known_to } else { Audience::NOBODY }
    }

    /// The reference that `expr` only copies, if it does.
    fn copied(&self, program: &Program, expr: &Expr, card: usize) -> Option<Reference> {
        let is_stored = match &expr.unchecked().op {
            Op::Variable(_) => true,
            Op::Attribute { of, attribute } => {
                program.accesses(of, *attribute).any(|it| it.place().is_some())
            }
            _ => false,
        };
        self.references.iter().copied().rfind(|it| is_stored && it.card == card)
    }
}

impl Operand {
    pub const PUBLIC: Operand = Operand { label: Label::PUBLIC, reference: None };
}

impl Monitor {
    pub fn new(position: Position) -> Monitor {
        let Position { rules, memory, .. } = position;
        let (labels, tracking) = (Labels::default(), Tracking::new(rules));
        let mut monitor = Monitor { labels, tracking, lists: BTreeMap::new() };
        let refers = |it: &Place| it.ty.may_be(Kinds::CARD) && it.class != Some(Class::Token);
        for (id, place) in rules.program.places.iter().filter(|(_, it)| refers(it)) {
            for slot in place.indices(&rules.world).map(|index| Slot { place: id, index }) {
                let card = rules.world.index(Class::Card, position.value(slot));
                let all = Audience::EVERYONE;
                let held = card.map(|card| monitor.tracking.refer((rules, memory), card, all, all));
                monitor.tracking.set(position.address(slot), held);
            }
        }
        monitor
    }

    pub fn read(&self, position: Position, secrets: &Secrets, read: Read, reads: &RefCell<Reads>) {
        let (Position { rules, memory, .. }, mut reads) = (position, reads.borrow_mut());
        let face = |card| self.tracking.audience_of_face(rules, memory, card);
        let slot = match read {
            Read::Face(card) => return reads.label = reads.label.meet(Label::of(face(card))),
            Read::Slot(slot) => slot,
        };
        let place = &rules.program.places[slot.place];
        let of_holder = match (place.class, place.is_mutable()) {
            (Some(Class::Card), true) => {
                rules.audience_of_deck(memory, memory.deck_of(rules, slot.index))
            }
            (Some(Class::Card), false) => face(slot.index),
            _ => Audience::EVERYONE,
        };
        let address = position.address(slot);
        reads.label = reads.label.meet(match position.exposure(slot) {
            Exposure::Open => Label::of(of_holder),
            Exposure::Working => Label::of(of_holder).meet(self.labels.of_value(address)),
            // What was chosen in a `TOGETHER` is read only once all have chosen.
            Exposure::Secret if place.name.is_none() => Label::of(of_holder),
            Exposure::Secret => Label::of(of_holder.meet(secrets.audience(position, slot))),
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
    pub fn operand(
        &mut self,
        position: Position,
        expr: &Expr,
        value: Value,
        reads: &Reads,
    ) -> Operand {
        let Position { rules, memory, .. } = position;
        let Some(card) = rules.world.index(Class::Card, value) else {
            return Operand { label: reads.label(), reference: None };
        };
        match reads.copied(&rules.program, expr, card) {
            Some(reference) => Operand { label: reads.label, reference: Some(reference) },
            None => {
                let (followed_by, placed_by) = (reads.followed_by, reads.placed_by());
                let reference = self.tracking.refer((rules, memory), card, followed_by, placed_by);
                Operand { label: reads.label(), reference: Some(reference) }
            }
        }
    }

    /// A roll or a choice. Only its chooser knows where in an unseen deck a chosen card lies.
    pub fn drawn(&mut self, position: Position, value: Value, label: Label) -> Operand {
        let Position { rules, memory, .. } = position;
        let chooser = Audience::only(Some(memory.mover(rules)));
        let reference = (rules.world.index(Class::Card, value))
            .map(|card| self.tracking.refer((rules, memory), card, Audience::EVERYONE, chooser));
        Operand { label, reference }
    }

    pub fn assign(
        &mut self,
        position: Position,
        flow: &Flow,
        block: BlockId,
        slot: Slot,
        operand: Operand,
    ) {
        let address = position.address(slot);
        self.tracking.set(address, operand.reference);
        if slot != Slot::variable(Program::ME) && position.exposure(slot) == Exposure::Working {
            let route = self.labels.on_the_way(flow, block, Storage::Place(slot.place));
            self.labels.set(Subject::Value(address), operand.label.meet(route));
        }
    }

    pub fn gather(&mut self, of: LoopId, reads: &Reads) {
        self.labels.set(Subject::Loop(of), reads.label());
        self.lists.insert(of, (self.tracking.tick(), reads.placed_by()));
    }

    /// Like an `IF`, a loop hides nothing of its members, unless they feed a secret.
    pub fn next_member(&mut self, position: Position, flow: &Flow, block: BlockId, of: LoopId) {
        let Position { rules, memory, .. } = position;
        let (members, storage) = (self.labels.of(Subject::Loop(of)), Storage::Loop(of));
        let label = match flow.feeds.routes.contains(&(block, storage)) {
            true => members.meet(self.labels.on_the_way(flow, block, storage)),
            false => Label::PUBLIC,
        };
        let member = Slot::variable(rules.program.loops[of].member);
        let (value, listed) = (position.value(member), self.lists[&of]);
        let reference = (rules.world.index(Class::Card, value))
            .map(|card| self.tracking.refer_again((rules, memory), card, listed));
        self.assign(position, flow, block, member, Operand { label, reference });
    }

    /// Everyone saw an action that names what this variable holds.
    pub fn publish(&mut self, expr: &Expr) {
        if let Op::Variable(variable) = expr.unchecked().op {
            self.labels.remove(Address::variable(variable));
        }
    }

    /// Call this before the card that `expr` gave is moved.
    pub fn move_card(&mut self, position: Position, expr: &Expr, card: usize, reads: &Reads) {
        let Position { rules, memory, .. } = position;
        let deck = memory.deck_of(rules, card);
        self.tracking.take((rules, memory), (deck, &[card]), reads.placed_by());
        if let Some(reference) = reads.copied(&rules.program, expr, card) {
            let copies = self.tracking.point_out(reference.made, Audience::EVERYONE);
            copies.into_iter().for_each(|address| self.labels.remove(address));
        }
    }

    /// As a message shows it, to those who know it at all.
    pub fn masked(&self, position: Position, masked: Masked, reference: Reference) -> Masked {
        let face = self.tracking.audience_of_face(position.rules, position.memory, reference.card);
        masked.also_for(face.meet(reference.placed_by)).secret_of(reference.followed_by)
    }

    pub fn forget(&mut self, address: Address) {
        self.labels.remove(address);
        self.tracking.set(address, None);
    }
}
