//! Goes through the sets that can be made of some members: those of some sizes, or of a shape.

use crate::bits;
use crate::value::{Class, Value};
use crate::world::World;

#[derive(Default)]
pub struct Subsets {
    /// The set in hand, as the low halves of its members.
    pub members: Vec<u32>,
    /// Those that every set has, and the rest.
    required: Vec<u32>,
    free: Vec<u32>,
    /// Which of the free ones the set has, once there is a set.
    picks: Vec<usize>,
    has_begun: bool,
    /// How many free ones are to be picked next, and at most.
    sizes: (i64, i64),
    placing: Option<Placing>,
    /// A bit for each member, when a shape is placed.
    allowed: Vec<u64>,
    kept: Vec<u32>,
}

/// The next way to try of laying a kind of card: on a field, and with which of its cells there.
#[derive(Clone, Copy, Default)]
struct Placing {
    kind: usize,
    anchor: usize,
    way: usize,
    cell: usize,
}

impl Subsets {
    /// See [`crate::Aggregate::Sets`]. The order of the rows makes no difference.
    pub fn begin(&mut self, rows: &mut [[Value; 2]], arguments: &[Value]) {
        rows.sort_unstable_by_key(|[member, _]| (member.as_number(), *member));
        self.required.clear();
        self.free.clear();
        self.kept.clear();
        for [member, is_required] in &*rows {
            let list =
                if *is_required == Value::number(1) { &mut self.required } else { &mut self.free };
            list.push(member.0 as u32);
        }
        (self.has_begun, self.placing) = (false, None);
        if let [fewest, most] = *arguments {
            let left = |size: Value| i64::from(size.0 as i32) - self.required.len() as i64;
            self.sizes = (left(fewest).max(0), left(most).min(self.free.len() as i64));
            return;
        }
        let kind = arguments[0].as_number().map_or(usize::MAX, |it| it as usize);
        self.placing = Some(Placing { kind, ..Placing::default() });
        self.allowed.clear();
        self.allowed.resize(rows.last().map_or(0, |[last, _]| last.0 as usize / 64 + 1), 0);
        rows.iter().for_each(|[member, _]| bits::insert(&mut self.allowed, member.0 as usize));
    }

    pub fn keep(&mut self, members: &[Value]) {
        self.kept.extend(members.iter().map(|it| it.0 as u32));
    }

    /// Returns whether there was another set. After the last, the members are all that were kept.
    pub fn advance(&mut self, world: &World) -> bool {
        let is_there = self.next(world);
        if !is_there {
            self.kept.sort_unstable();
            self.kept.dedup();
            std::mem::swap(&mut self.members, &mut self.kept);
        }
        is_there
    }

    fn next(&mut self, world: &World) -> bool {
        if let Some(mut placing) = self.placing {
            let is_placed = self.place(world, &mut placing).is_some();
            self.placing = Some(placing);
            return is_placed;
        }
        let spare = self.free.len().saturating_sub(self.picks.len());
        let movable =
            (0..self.picks.len()).rfind(|&at| self.has_begun && self.picks[at] < spare + at);
        if let Some(at) = movable {
            let first = self.picks[at] + 1;
            self.picks[at..].iter_mut().zip(first..).for_each(|(pick, next)| *pick = next);
        } else if self.sizes.0 <= self.sizes.1 {
            self.picks.clear();
            self.picks.extend(0..self.sizes.0 as usize);
            (self.sizes.0, self.has_begun) = (self.sizes.0 + 1, true);
        } else {
            return false;
        }
        self.members.clone_from(&self.required);
        self.members.extend(self.picks.iter().map(|&at| self.free[at]));
        true
    }

    /// A required field can lie under any cell. Without one, each field in turn is under the first.
    fn place(&mut self, world: &World, next: &mut Placing) -> Option<()> {
        let outline = world.card_kinds.get(next.kind)?.outline.as_ref()?;
        let first = world.first(Class::Field);
        let (anchors, cells) = match self.required.first() {
            Some(required) => (std::slice::from_ref(required), outline.cells.len()),
            None => (&self.free[..], 1),
        };
        loop {
            let anchor = Value((*anchors.get(next.anchor)?).into()).since(first);
            let board = world.board_of(anchor);
            let Some((board, ways)) =
                board.map(|it| (it, outline.ways_on(it.shape))).filter(|it| next.way < it.1.len())
            else {
                (next.anchor, next.way) = (next.anchor + 1, 0);
                continue;
            };
            let (column, row) = board.position(anchor);
            while let Some(way) = ways.get(next.way) {
                let (left, bottom) = (column - way[next.cell].0, row - way[next.cell].1);
                next.cell += 1;
                if next.cell == cells {
                    (next.way, next.cell) = (next.way + 1, 0);
                }
                let fields = way.iter().map_while(|&(x, y)| {
                    let field = first.plus(world.field_at(board, left + x, bottom + y)?).0;
                    bits::contains(&self.allowed, field as usize).then_some(field as u32)
                });
                self.members.clear();
                self.members.extend(fields);
                if self.members.len() == way.len()
                    && self.required.iter().all(|it| self.members.contains(it))
                {
                    return Some(());
                }
            }
        }
    }
}
