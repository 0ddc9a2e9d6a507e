//! Dynamic information flow: who could work out what each working variable holds.
//!
//! A value is as secret as all that was read to make it. Which actions run is taken as public,
//! unless they put something on its way into a `SECRET`.

use std::collections::BTreeMap;

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::{BlockId, LoopId, PlaceId, Program, Storage};

use super::flow::Flow;
use super::position::Address;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Label {
    pub known_to: Audience,
    /// A bit for each of this move's draws that it rests on, and that may yet be given away.
    pub draws: u64,
}

impl Label {
    pub const PUBLIC: Label = Label::of(Audience::EVERYONE);

    pub const fn of(known_to: Audience) -> Label {
        Label { known_to, draws: 0 }
    }

    #[must_use]
    pub fn meet(self, other: Label) -> Label {
        Label { known_to: self.known_to.meet(other.known_to), draws: self.draws | other.draws }
    }

    /// `draws` has the audience of each.
    pub fn audience(self, draws: &[Audience]) -> Audience {
        let rested_on = ruleplay_bgl_ir::bits::of_word(self.draws).map(|draw| draws[draw]);
        rested_on.fold(self.known_to, Audience::meet)
    }
}

/// What is left out is public.
#[derive(Clone, Default)]
pub(super) struct Labels(BTreeMap<Subject, Label>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Value(Address),
    /// All of a working attribute, once a hidden test may have set any of it.
    Attribute(PlaceId),
    /// Which members a loop has.
    Loop(LoopId),
    /// How a test last came out.
    Test(BlockId),
}

impl Labels {
    pub fn of(&self, subject: Subject) -> Label {
        self.0.get(&subject).copied().unwrap_or(Label::PUBLIC)
    }

    pub fn of_value(&self, address: Address) -> Label {
        self.of(Subject::Value(address)).meet(self.of(Subject::Attribute(address.place)))
    }

    pub fn set(&mut self, subject: Subject, label: Label) {
        match label {
            Label::PUBLIC => self.0.remove(&subject),
            _ => self.0.insert(subject, label),
        };
    }

    /// What a test leaves unset tells as much of it as what it sets.
    pub fn note_test(&mut self, program: &Program, flow: &Flow, test: BlockId, label: Label) {
        self.set(Subject::Test(test), label);
        for &storage in flow.carriers(test).iter().filter(|_| label != Label::PUBLIC) {
            let Storage::Place(place) = storage else { continue };
            let subject = match program.places[place].class {
                None => Subject::Value(Address::variable(place)),
                Some(_) => Subject::Attribute(place),
            };
            self.set(subject, self.of(subject).meet(label));
        }
    }

    /// That of the tests which decide whether a block puts this on its way into a secret.
    pub fn on_the_way(&self, flow: &Flow, block: BlockId, storage: Storage) -> Label {
        let tests = flow.tests_on_the_way(block, storage);
        tests.fold(Label::PUBLIC, |label, test| label.meet(self.of(Subject::Test(test))))
    }

    /// Call this once the move's draws have their last audiences.
    pub fn settle(&mut self, draws: &[Audience]) {
        self.0.retain(|_, label| {
            *label = Label::of(label.audience(draws));
            *label != Label::PUBLIC
        });
    }

    pub fn remove(&mut self, address: Address) {
        self.0.remove(&Subject::Value(address));
    }
}
