//! Where each part of a state lies. Both engines work on these very bytes.
//!
//! The first `kept` bytes are the position. After them comes room for what is needed only between
//! two decisions, which copies leave out.

mod cell;
pub mod header;

use std::collections::HashMap;

use self::cell::Allocator;
use crate::kinds::Kinds;
use crate::limits;
use crate::program::{
    Access, Action, Builtin, Decision, Domain, Exit, Instruction, Lifetime, Offer, Op, Place,
    PlaceId, Program, Range, Source,
};
use crate::value::{Class, Value};
use crate::world::World;

pub use self::cell::{Array, Cell, Planes};

#[derive(Debug)]
pub struct Layout {
    pub kept: usize,
    pub size: usize,
    pub places: Vec<Slots>,
    pub tables_size: usize,
    pub tokens: Tokens,
    pub cards: Cards,
    pub loops: Vec<Members>,
    /// By block, and empty but for decisions.
    pub offers: Vec<Vec<Offers>>,
    offers_bytes: std::ops::Range<usize>,
    pub move_bound: u32,
    /// In rules that `REMEMBER`: how many positions they have, and then a hash of each.
    pub history: Array,
    /// The attributes that are part of such a position.
    pub remembered: Vec<PlaceId>,
    /// The words that an `AFTER` can change. Its copies of them follow, level by level.
    pub supposable: std::ops::Range<usize>,
}

/// Where one place lies.
#[derive(Clone, Copy, Debug)]
pub struct Slots {
    pub array: Array,
    /// Whether the array is in the state, or else in the module's tables.
    pub is_in_state: bool,
    pub by_value: Option<ByValue>,
}

/// For an attribute of fields that takes few values: the fields that have `first.plus(i)`, for
/// each i below `count`. A field that lacks the attribute is in none.
#[derive(Clone, Copy, Debug)]
pub struct ByValue {
    pub planes: Planes,
    pub first: Value,
    pub count: usize,
}

impl ByValue {
    const MOST_VALUES: usize = 12;
    /// Fewer cells are compared in an instruction or two.
    const FEWEST_FIELDS: usize = 17;

    fn new(world: &World, place: &Place, state: &mut Allocator) -> Option<ByValue> {
        let kinds = place.ty.kinds - Kinds::MISSING;
        let (first, count) = match world.id_span(kinds) {
            _ if kinds == Kinds::NUMBER => (Value::number(place.ty.low), place.ty.number_count()),
            _ if kinds.meets(Kinds::NUMBER | Kinds::TOKEN) => return None,
            ids => (Value(ids.start), ids.end - ids.start),
        };
        let (count, fields) = (count as usize, world.fields.len());
        let is_worth_it =
            (1..=ByValue::MOST_VALUES).contains(&count) && fields >= ByValue::FEWEST_FIELDS;
        (place.class == Some(Class::Field) && place.is_mutable() && is_worth_it).then(|| ByValue {
            planes: state.planes(fields, count),
            first,
            count,
        })
    }
}

/// A token has no identity but its slot. Slot i is the top of field i, so a set of tokens is a set
/// of fields. The buried ones follow, by field and then by arrival. The last slot is a hand to
/// hold a token while it moves.
#[derive(Debug)]
pub struct Tokens {
    /// By slot: the kind plus one, or 0 for none.
    pub kinds: Array,
    /// By slot, and `null` on an empty field.
    pub owners: Array,
    /// The field of each buried token.
    pub buried_in: Array,
    /// By field, if the rules read `tokenCount`.
    pub heights: Option<Array>,
    /// How many of each kind exist.
    pub counts: Array,
    pub occupied: Planes,
    /// The fields by their top token's owner, `null` first.
    pub by_owner: Planes,
    /// The fields by their top token's kind. With one kind it is `occupied`.
    pub by_kind: Planes,
    /// All that is kept by slot.
    pub by_slot: Vec<Array>,
    /// The places that can refer to tokens while one moves.
    pub references: Vec<PlaceId>,
}

/// Each deck is a ring of nodes: the deck itself, then its cards from the top down. A node is an
/// id less that of the first deck.
#[derive(Debug)]
pub struct Cards {
    pub below: Array,
    pub above: Array,
    /// By card.
    pub decks: Array,
    /// By deck.
    pub counts: Array,
    pub by_deck: Planes,
    /// In a game with many cards.
    pub by_stretch: Option<ByStretch>,
}

/// How many cards each deck has of each stretch of ids, so that its nth lowest is soon found.
#[derive(Clone, Copy, Debug)]
pub struct ByStretch {
    pub counts: Array,
    pub per_deck: usize,
}

impl ByStretch {
    pub const CARDS: usize = 512;
}

/// What a loop has yet to visit.
#[derive(Clone, Copy, Debug)]
pub enum Members {
    /// Where members come in the order of their ids.
    Set { left: Planes, first: Value },
    /// `bounds` holds the next index and the end. Destroyed tokens stay in, to be skipped.
    List { bounds: Array, items: Array, capacity: usize, of_tokens: bool },
}

/// What one arm of the pending decision offers.
#[derive(Clone, Copy, Debug)]
pub struct Offers {
    pub members: Planes,
    pub size: usize,
    /// The move of bit 0. An element's move is its id, in whichever arm it is.
    pub first_move: u32,
    pub first: First,
    /// The last arm before it that offers the same class of element.
    pub rival: Option<usize>,
}

/// The value of bit 0.
#[derive(Clone, Copy, Debug)]
pub enum First {
    Fixed(Value),
    /// The lower bound of a range of numbers.
    Stored(Array),
}

impl Layout {
    /// Compiled code reads arrays by whole vectors, and so may look this far past the last.
    pub const SLACK: usize = 80;

    pub fn new(world: &World, program: &Program) -> Layout {
        let mut state = Allocator { end: header::LEFT_AT.offset + world.players };
        let mut tables = Allocator::default();
        let actions = || {
            program.blocks.iter().flat_map(|block| &block.instructions).filter_map(|it| match it {
                Instruction::Perform { action, .. } => Some(*action),
                _ => None,
            })
        };
        let remembers =
            actions().any(|it| matches!(it, Action::Remember | Action::Recall | Action::Forget));
        let history = state.array(Cell::Boxed, if remembers { 1 + limits::POSITIONS } else { 0 });
        let levels = actions()
            .map(|it| if let Action::Suppose { level } = it { level + 1 } else { 0 })
            .max();
        let first_supposable = state.close() / 8;
        let (mut places, mut loops) =
            (vec![None; program.places.bound()], vec![None; program.loops.len()]);
        let mut allocate = |state: &mut Allocator, kept: bool| {
            for (id, place) in program.places.iter().filter(|(_, it)| it.is_kept() == kept) {
                let (cell, is_in_state) = (Cell::holding(world, place.ty), place.is_mutable());
                let cell = if place.class.is_none() { cell.widened() } else { cell };
                let array = if is_in_state { &mut *state } else { &mut tables }
                    .array(cell, place.slots(world));
                places[id] =
                    Some(Slots { array, is_in_state, by_value: ByValue::new(world, place, state) });
            }
            for instruction in program.blocks.iter().flat_map(|block| &block.instructions) {
                if let Instruction::Gather { into, range } = instruction
                    && kept == program.loops[*into].pauses
                {
                    loops[*into] = Some(Members::new(world, range, state));
                }
            }
        };
        allocate(&mut state, true);
        let cards = Cards::new(world, &mut state);
        let offers_start = state.close();
        let (offers, move_bound) = all_offers(world, program, &mut state);
        let offers_bytes = offers_start..state.end;
        let mut tokens = Tokens::new(world, program, &mut state);
        let kept = state.close();
        allocate(&mut state, false);
        let places: Vec<_> = places.into_iter().flatten().collect();
        tokens.note_references(program, &places);
        let supposable = first_supposable..state.close() / 8;
        // Each copy has one more word, for the header's count of buried tokens.
        state.array(Cell::Boxed, levels.unwrap_or(0) * (supposable.len() + 1));
        let (size, tables_size) = (state.close() + Layout::SLACK, tables.close());
        let loops = loops.into_iter().flatten().collect();
        let declared = program.places.iter().filter(|(_, it)| it.is_declared() && it.is_mutable());
        let remembered = declared
            .filter(|(_, it)| matches!(it.class, Some(Class::Token | Class::Card | Class::Field)));
        let remembered = remembered.map(|(id, _)| id).collect();
        Layout {
            kept,
            size,
            places,
            tables_size,
            tokens,
            cards,
            loops,
            offers,
            offers_bytes,
            move_bound,
            history,
            remembered,
            supposable,
        }
    }

    pub fn remembers(&self) -> bool {
        self.history.offset / 8 < self.supposable.start
    }

    /// One number for all the offsets from which the same bytes can be reached.
    pub fn region_of(&self, offset: usize) -> usize {
        let Tokens { by_kind, occupied, counts, .. } = self.tokens;
        let by_kind = by_kind.offset..if by_kind == occupied { 0 } else { counts.offset };
        let shared =
            [&self.offers_bytes, &by_kind].into_iter().find(|bytes| bytes.contains(&offset));
        shared.map_or(offset, |bytes| bytes.start)
    }
}

impl Tokens {
    fn new(world: &World, program: &Program, state: &mut Allocator) -> Tokens {
        let (slots, kinds) = (world.size(Class::Token), world.token_kinds.len());
        let fields = if kinds == 0 { 0 } else { world.fields.len() };
        let counted = Some(Access::Builtin(Builtin::TokenCount));
        let mut is_counted = false;
        for block in &program.blocks {
            block.each_expr(&mut |root| {
                is_counted |= root.contains(&|expr| {
                    matches!(expr.op, Op::Attribute { attribute, .. } if program.access(attribute, Class::Field) == counted)
                });
            });
        }
        let height = Cell::holding(world, Builtin::TokenCount.ty(world));
        let occupied = state.planes(fields, 1);
        Tokens {
            occupied,
            by_owner: state.planes(fields, if kinds == 0 { 0 } else { world.players + 1 }),
            by_kind: if kinds > 1 { state.planes(fields, kinds) } else { occupied },
            counts: state.array(Cell::Id32, kinds),
            heights: is_counted.then(|| state.array(height, fields)),
            kinds: state.array(Cell::Id8, slots),
            owners: state.array(Cell::Id8, slots),
            buried_in: state.array(Cell::Id16, slots - fields),
            by_slot: Vec::new(),
            references: Vec::new(),
        }
    }

    fn note_references(&mut self, program: &Program, places: &[Slots]) {
        self.by_slot = vec![self.kinds, self.owners];
        for (id, place) in program.places.iter().filter(|(_, it)| it.is_mutable()) {
            if place.class == Some(Class::Token) {
                self.by_slot.push(places[id].array);
            }
            if place.ty.may_be(Kinds::TOKEN) && place.lifetime != Lifetime::Brief {
                self.references.push(id);
            }
        }
    }
}

impl Cards {
    fn new(world: &World, state: &mut Allocator) -> Cards {
        let (decks, cards) = (world.decks.len(), world.cards.len());
        Cards {
            by_deck: state.planes(cards, decks),
            counts: state.array(Cell::Number32, decks),
            below: state.array(Cell::Id16, decks + cards),
            above: state.array(Cell::Id16, decks + cards),
            decks: state.array(Cell::holding(world, Kinds::DECK.into()), cards),
            by_stretch: world.has_many_cards().then(|| {
                let per_deck = cards.div_ceil(ByStretch::CARDS);
                ByStretch { counts: state.array(Cell::Id16, decks * per_deck), per_deck }
            }),
        }
    }
}

impl Members {
    fn new(world: &World, range: &Range, state: &mut Allocator) -> Members {
        let is_in_id_order = !matches!(range.domain, Domain::Tokens(_) | Domain::Cards(_))
            && !matches!(range.source, Source::Ray { .. });
        match range.domain.ids(world) {
            Some((first, size)) if is_in_id_order => {
                Members::Set { left: state.planes(size, 1), first }
            }
            ids => {
                let (cell, capacity) = (
                    if ids.is_some() { Cell::Id32 } else { Cell::Number32 },
                    range.capacity(world),
                );
                let (bounds, items) = (state.array(Cell::Id32, 2), state.array(cell, capacity));
                Members::List {
                    bounds,
                    items,
                    capacity,
                    of_tokens: matches!(range.domain, Domain::Tokens(_)),
                }
            }
        }
    }
}

/// Only one decision is pending at a time, so all share the same bytes.
fn all_offers(world: &World, program: &Program, state: &mut Allocator) -> (Vec<Vec<Offers>>, u32) {
    let (start, mut move_bound) = (state.close(), world.id_bound() as u32);
    let offers = program.blocks.iter().map(|block| {
        let Exit::Decide(decision) = &block.exit else { return Vec::new() };
        let mut room = Allocator { end: start };
        let offers = offers(world, decision, &mut room, &mut move_bound);
        state.end = state.end.max(room.end);
        offers
    });
    (offers.collect(), move_bound)
}

fn offers(
    world: &World,
    decision: &Decision,
    room: &mut Allocator,
    move_bound: &mut u32,
) -> Vec<Offers> {
    let mut latest = HashMap::new();
    let arms = decision.arms.iter().enumerate().map(|(at, arm)| {
        let (first, size) = match &arm.offer {
            Offer::Label { .. } => (First::Fixed(Value::MISSING), 1),
            Offer::Members { range, .. } => match range.domain.ids(world) {
                Some((first, size)) => (First::Fixed(first), size),
                None => (First::Stored(room.array(Cell::Number32, 1)), range.capacity(world)),
            },
        };
        let (first_move, rival) = match first {
            First::Fixed(first) if first >= Value::FIRST_PLAYER => {
                (first.0 as u32, latest.insert((first, size), at))
            }
            _ => (std::mem::replace(move_bound, *move_bound + size as u32), None),
        };
        Offers { members: room.planes(size, 1), size, first_move, first, rival }
    });
    arms.collect()
}

impl Offers {
    /// Whether both arms offer the same class of element.
    pub fn overlaps(&self, other: &Offers, world: &World) -> bool {
        u64::from(self.first_move) < world.id_bound()
            && (self.first_move, self.size) == (other.first_move, other.size)
    }
}
