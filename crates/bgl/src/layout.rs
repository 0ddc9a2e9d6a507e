//! Where each part of a state lies. Both engines work on these very bytes.
//!
//! The first `kept` bytes are the position. After them comes room for what is needed only between
//! two decisions, which copies leave out.

use std::collections::HashMap;

use crate::bits::words_for;
use crate::ir::{
    Access, Builtin, Column, Decision, Domain, Exit, Instruction, Lifetime, Offer, Op, Program,
    Range, Source,
};
use crate::kinds::{Kinds, Type};
use crate::value::{Class, Value};
use crate::world::World;

/// The fixed start of every state.
pub mod header {
    use super::{Array, Cell};

    /// A [`crate::state::Phase`].
    pub const PHASE: Array = Array { offset: 0, cell: Cell::Id8 };
    pub const FAULT_CAUSE: Array = Array { offset: 1, cell: Cell::Id8 };
    /// Where the game waits, ended, or is to start.
    pub const BLOCK: Array = Array { offset: 4, cell: Cell::Id32 };
    /// What was done before a starting state was taken. It is 0 at a decision.
    pub const WORK: Array = Array { offset: 8, cell: Cell::Id32 };
    /// How many tokens lie under others.
    pub const BURIED: Array = Array { offset: 12, cell: Cell::Id32 };
    /// Sets of seats: those still in, and those who left by `WIN`.
    pub const IN_GAME: Array = Array { offset: 16, cell: Cell::Boxed };
    pub const WON: Array = Array { offset: 24, cell: Cell::Boxed };
    /// The start in the low half, and the end in the high.
    pub const FAULT_SPAN: Array = Array { offset: 32, cell: Cell::Boxed };
    pub const FAULT_VALUE: Array = Array { offset: 40, cell: Cell::Boxed };
    /// By seat: how many players were in the game just before this one left.
    pub const LEFT_AT: Array = Array { offset: 48, cell: Cell::Id8 };
}

/// How a value is stored: as narrowly as its type allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    Id8,
    Id16,
    Id32,
    Number8,
    Number32,
    Boxed,
}

impl Cell {
    /// A narrow cell never holds its extremes, so a wider value compares rightly once clamped.
    pub fn holding(world: &World, ty: Type) -> Cell {
        let ids = (ty.kinds - Kinds::NUMBER).each().map(|kind| world.ids(kind).end).max();
        match (ty.may_be(Kinds::NUMBER), ids) {
            (true, Some(_)) => Cell::Boxed,
            (true, None) if ty.low > -128 && ty.high < 127 => Cell::Number8,
            (true, None) => Cell::Number32,
            (false, None | Some(..=0xff)) => Cell::Id8,
            (false, Some(..=0xffff)) => Cell::Id16,
            (false, _) => Cell::Id32,
        }
    }

    /// A load gets what was just stored sooner from a whole register's worth than from a byte.
    fn widened(self) -> Cell {
        match self {
            Cell::Id8 | Cell::Id16 => Cell::Id32,
            Cell::Number8 => Cell::Number32,
            wide => wide,
        }
    }

    pub const fn bytes(self) -> usize {
        match self {
            Cell::Id8 | Cell::Number8 => 1,
            Cell::Id16 => 2,
            Cell::Id32 | Cell::Number32 => 4,
            Cell::Boxed => 8,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub offset: usize,
    pub cell: Cell,
}

/// Bit sets of one size, one after the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Planes {
    pub offset: usize,
    pub words: usize,
}

impl Planes {
    pub fn nth(self, index: usize) -> Planes {
        Planes { offset: self.offset + index * self.words * 8, ..self }
    }
}

#[derive(Debug)]
pub struct Layout {
    pub kept: usize,
    pub size: usize,
    pub variables: Vec<Array>,
    /// In the state if assigned, else in the rules' tables.
    pub columns: Vec<(Array, Home)>,
    /// By column.
    pub by_value: Vec<Option<ByValue>>,
    pub tables_size: usize,
    pub tokens: Tokens,
    pub cards: Cards,
    pub loops: Vec<Members>,
    /// By block, and empty but for decisions.
    pub offers: Vec<Vec<Offers>>,
    offers_bytes: std::ops::Range<usize>,
    pub move_bound: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    State,
    Tables,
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

    fn new(world: &World, column: &Column, state: &mut Allocator) -> Option<ByValue> {
        let kinds = column.ty.kinds - Kinds::MISSING;
        let (first, count) = match world.id_span(kinds) {
            _ if kinds == Kinds::NUMBER => (Value::number(column.ty.low), column.ty.number_count()),
            _ if kinds.meets(Kinds::NUMBER | Kinds::TOKEN) => return None,
            ids => (Value(ids.start), ids.end - ids.start),
        };
        let (count, fields) = (count as usize, world.fields.len());
        let is_worth_it =
            (1..=ByValue::MOST_VALUES).contains(&count) && fields >= ByValue::FEWEST_FIELDS;
        (column.class == Class::Field && column.assigned && is_worth_it).then(|| ByValue {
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
    /// The variables and columns that can refer to tokens, with their lengths.
    pub references: Vec<(Array, usize)>,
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

#[derive(Default)]
struct Allocator {
    end: usize,
}

impl Allocator {
    fn array(&mut self, cell: Cell, length: usize) -> Array {
        let offset = self.end.next_multiple_of(cell.bytes());
        self.end = offset + cell.bytes() * length;
        Array { offset, cell }
    }

    fn planes(&mut self, size: usize, count: usize) -> Planes {
        let words = words_for(size);
        Planes { offset: self.array(Cell::Boxed, words * count).offset, words }
    }

    fn close(&mut self) -> usize {
        self.end = self.end.next_multiple_of(8);
        self.end
    }
}

impl Layout {
    /// Compiled code reads arrays by whole vectors, and so may look this far past the last.
    const SLACK: usize = 16;

    pub(crate) fn new(world: &World, program: &Program) -> Layout {
        let mut state = Allocator { end: header::LEFT_AT.offset + world.players };
        let mut tables = Allocator::default();
        let mut variables = vec![header::PHASE; program.variables.len()];
        let mut loops = vec![None; program.loops.len()];
        let mut place = |state: &mut Allocator, kept: bool| {
            for (array, variable) in variables.iter_mut().zip(&program.variables) {
                if kept == (variable.lifetime == Lifetime::AcrossDecisions) {
                    *array = state.array(Cell::holding(world, variable.ty).widened(), 1);
                }
            }
            for instruction in program.blocks.iter().flat_map(|block| &block.instructions) {
                if let Instruction::Gather { into, range } = instruction
                    && kept == program.loops[*into].pauses
                {
                    loops[*into] = Some(Members::new(world, range, state));
                }
            }
        };
        place(&mut state, true);
        let columns = program.columns.iter().map(|column| {
            let (cell, length) = (Cell::holding(world, column.ty), world.size(column.class));
            match column.assigned {
                true => (state.array(cell, length), Home::State),
                false => (tables.array(cell, length), Home::Tables),
            }
        });
        let columns: Vec<_> = columns.collect();
        let by_value =
            program.columns.iter().map(|it| ByValue::new(world, it, &mut state)).collect();
        let cards = Cards::new(world, &mut state);
        let offers_start = state.close();
        let (offers, move_bound) = all_offers(world, program, &mut state);
        let offers_bytes = offers_start..state.end;
        let mut tokens = Tokens::new(world, program, &mut state);
        let kept = state.close();
        place(&mut state, false);
        tokens.note_references(world, program, &variables, &columns);
        let (size, tables_size) = (state.close() + Layout::SLACK, tables.close());
        let loops = loops.into_iter().flatten().collect();
        Layout {
            kept,
            size,
            variables,
            columns,
            by_value,
            tables_size,
            tokens,
            cards,
            loops,
            offers,
            offers_bytes,
            move_bound,
        }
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
    /// What is kept by slot besides the kind and the owner.
    pub fn attributes(&self) -> &[Array] {
        &self.by_slot[2..]
    }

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

    fn note_references(
        &mut self,
        world: &World,
        program: &Program,
        variables: &[Array],
        columns: &[(Array, Home)],
    ) {
        self.by_slot = vec![self.kinds, self.owners];
        for (variable, &array) in program.variables.iter().zip(variables) {
            if variable.ty.may_be(Kinds::TOKEN) && variable.lifetime != Lifetime::Brief {
                self.references.push((array, 1));
            }
        }
        for (column, &(array, _)) in
            program.columns.iter().zip(columns).filter(|(it, _)| it.assigned)
        {
            if column.class == Class::Token {
                self.by_slot.push(array);
            }
            if column.ty.may_be(Kinds::TOKEN) {
                self.references.push((array, world.size(column.class)));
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
