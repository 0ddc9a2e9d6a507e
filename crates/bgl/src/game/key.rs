//! The bytes that identify a position. The referee's are equally many for every state of a game.
//! A seat's leave out the faces and secrets that it does not see.

use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::layout::{Array, Cell, Members, header};
use ruleplay_bgl_ir::liveness::Liveness;
use ruleplay_bgl_ir::state::{Memory, Phase};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{BlockId, Exposure, PlaceId, Program, Rules, Slot};
use ruleplay_core::Viewer;

/// `is_known` tells of a working variable or attribute whether the viewer could work it out.
pub(super) fn write(
    (rules, memory): (&Rules, &Memory),
    liveness: &Liveness,
    (viewer, is_known): (Viewer, &dyn Fn(PlaceId) -> bool),
    key: &mut Vec<u8>,
) {
    key.clear();
    let mut writer = Writer { rules, memory, viewer, is_known, key };
    let pending = (memory.phase() == Phase::Deciding).then(|| memory.block());
    writer.progress();
    writer.places(None, |id| {
        [pending.filter(|&block| liveness.is_live(id, block)).map(|_| 0)].into_iter()
    });
    writer.loops(pending);
    writer.history();
    writer.tokens();
    writer.cards();
    for class in [Class::Player, Class::Field, Class::Deck] {
        writer.places(Some(class), |_| rules.world.indices(class).map(Some));
    }
}

struct Writer<'a> {
    rules: &'a Rules,
    memory: &'a Memory,
    viewer: Viewer,
    is_known: &'a dyn Fn(PlaceId) -> bool,
    key: &'a mut Vec<u8>,
}

impl Writer<'_> {
    fn raw(&mut self, bits: u64, bytes: usize) {
        self.key.extend_from_slice(&bits.to_le_bytes()[..bytes]);
    }

    /// A card stands for its place among all cards, so that copies can change places unnoticed.
    fn value(&mut self, value: Value, cell: Cell) {
        let world = &self.rules.world;
        let place = world
            .index(Class::Card, value)
            .and_then(|card| self.memory.all_cards(self.rules).position(|it| it == card));
        let value = place.map_or(value, |place| world.element(Class::Card, place));
        self.raw(cell.encoded(value.0), cell.bytes());
    }

    fn cell(&mut self, array: Array, index: Option<usize>) {
        self.value(index.map_or(Value::MISSING, |index| self.memory.get(array, index)), array.cell);
    }

    fn progress(&mut self) {
        let (memory, players) = (self.memory, self.rules.world.players);
        let place = memory.fault().map_or(memory.block() as u64, |fault| fault.span.start.into());
        self.raw(place << 2 | memory.phase() as u64, 4);
        for seat in 0..players {
            let won = memory.get(header::WON, 0).0 >> seat & 1;
            self.raw(memory.count(header::LEFT_AT, seat) as u64 | won << 7, 1);
        }
    }

    fn loops(&mut self, pending: Option<BlockId>) {
        let (program, memory) = (&self.rules.program, self.memory);
        for (id, &members) in
            self.rules.layout.loops.iter().enumerate().filter(|(id, _)| program.loops[*id].pauses)
        {
            let is_active =
                pending.is_some_and(|block| program.loops_round(block).any(|it| it == id));
            match members {
                Members::Set { left, .. } => {
                    memory
                        .plane(left)
                        .iter()
                        .for_each(|&word| self.raw(if is_active { word } else { 0 }, 8));
                }
                Members::List { bounds, items, capacity, .. } => {
                    let left = if is_active {
                        memory.count(bounds, 0)..memory.count(bounds, 1)
                    } else {
                        0..0
                    };
                    let mut left = left.filter(|&at| memory.get(items, at) != Value::DESTROYED);
                    self.raw(left.clone().count() as u64, 4);
                    (0..capacity).for_each(|_| self.cell(items, left.next()));
                }
            }
        }
    }

    /// It may tell of cards that a seat never saw.
    fn history(&mut self) {
        if self.rules.layout.remembers()
            && (self.viewer == Viewer::Referee || !self.rules.facts.hidden_information)
        {
            let positions = self.memory.remembered(self.rules);
            self.raw(positions.iter().fold(0, |sum, &it| it.wrapping_add(sum)), 8);
        }
    }

    fn tokens(&mut self) {
        let (world, memory, tokens) = (&self.rules.world, self.memory, &self.rules.layout.tokens);
        if world.token_kinds.is_empty() {
            return;
        }
        let (fields, buried) = (world.fields.len(), memory.count(header::BURIED, 0));
        let room_below = world.token_limit().saturating_sub(1);
        // One number for the kind and the owner, and 0 for no token.
        let (kinds, owners) = (memory.cells::<u8>(tokens.kinds), memory.cells::<u8>(tokens.owners));
        let owner_count = world.players + 1;
        let pieces = kinds[..fields + buried].iter().zip(owners).map(|(&kind, &owner)| {
            let owner = usize::from(owner.wrapping_sub(Value::NULL.0 as u8));
            if kind == 0 { 0 } else { usize::from(kind) * owner_count + owner }
        });
        let is_narrow = (world.token_kinds.len() + 1) * owner_count <= 256;
        self.padded(pieces, fields + room_below, is_narrow);
        let graves = (fields..fields + buried).map(|slot| memory.field_of(self.rules, slot));
        self.padded(graves, room_below, fields <= 256);
        self.places(Some(Class::Token), |_| {
            let tops = world.real_fields.iter().map(|slot| (kinds[slot] != 0).then_some(slot));
            tops.chain((0..room_below).map(move |at| (at < buried).then_some(fields + at)))
        });
    }

    /// Writes `length` numbers of one byte or of two: these, and then zeros.
    fn padded(&mut self, numbers: impl Iterator<Item = usize>, length: usize, is_narrow: bool) {
        let end = self.key.len() + if is_narrow { length } else { 2 * length };
        match is_narrow {
            true => self.key.extend(numbers.map(|number| number as u8)),
            false => self.key.extend(numbers.flat_map(|number| (number as u16).to_le_bytes())),
        }
        self.key.resize(end, 0);
    }

    fn cards(&mut self) {
        let (rules, memory, viewer) = (self.rules, self.memory, self.viewer);
        let (decks, cards) = (0..rules.world.decks.len(), rules.world.cards.len());
        let counts = decks.clone().map(|deck| memory.count(rules.layout.cards.counts, deck));
        self.padded(counts, decks.len(), cards < 256);
        let seen = || {
            let decks =
                decks.clone().filter(|&deck| rules.audience_of_deck(memory, deck).includes(viewer));
            decks.flat_map(|deck| memory.cards_in(rules, deck))
        };
        self.padded(seen().map(|card| rules.first_copies[card]), cards, cards < 256);
        self.places(Some(Class::Card), |_| seen().map(Some));
    }

    /// Writes these slots of a class's attributes, or of the variables. What is constant is left
    /// out, unless it refers to cards, whose places change.
    fn places<I: Iterator<Item = Option<usize>>>(
        &mut self,
        class: Option<Class>,
        indices: impl Fn(PlaceId) -> I,
    ) {
        let (rules, memory, viewer) = (self.rules, self.memory, self.viewer);
        for (place, declared) in rules.program.places.of(class) {
            let matters =
                declared.is_kept() || (!declared.is_mutable() && declared.ty.may_be(Kinds::CARD));
            if matters && (declared.is_declared() || place == Program::ME || (self.is_known)(place))
            {
                let is_seen = |&index: &usize| {
                    viewer == Viewer::Referee
                        || rules.exposure(memory, Slot { place, index }) != Exposure::Secret
                        || rules.audience_of_secret(memory, Slot { place, index }).includes(viewer)
                };
                let cell = Cell::holding(&rules.world, declared.ty);
                for index in indices(place) {
                    let value = index.filter(is_seen).map(|index| memory.load(rules, place, index));
                    self.value(value.unwrap_or(Value::MISSING), cell);
                }
            }
        }
    }
}
