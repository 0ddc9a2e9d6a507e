//! Tokens on fields: where they stand, the small patterns that they form, and what is round a field.

use ruleplay_bgl_ir::layout::header;
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::world::World;
use ruleplay_bgl_ir::{Action, Instruction, Rules, bits};
use ruleplay_core::{Features, Key, digest};

use super::reader::Reader;

/// Patterns are counted on no more fields, and where the tokens can fill this part of them.
const MOST_FIELDS: usize = 400;
const SPARSEST: usize = 8;
/// A window has four fields, each empty, the mover's or another's.
const PATTERNS: usize = 81;
/// Straight lines, slanting lines and blocks.
const SHAPES: usize = 3;
/// The fields whose tokens are one part.
const STRETCH: usize = 8;

pub(super) struct Boards {
    /// By field: its name without that of its board's owner, and that owner.
    names: Vec<(Key, Option<usize>)>,
    /// By field: its column and row, from the middle of its board.
    positions: Vec<Option<(i32, i32)>>,
    kinds: Vec<Key>,
    /// Whether tokens move about, so that how far they have come may matter.
    is_a_race: bool,
    /// By shape. A line of three ends in a field beyond the last, which is empty.
    windows: [Vec<[u16; 4]>; SHAPES],
    /// By shape and pattern: the least of its mirror images.
    images: [[u8; PATTERNS]; SHAPES],
}

impl Boards {
    pub fn new(rules: &Rules) -> Boards {
        let world = &rules.world;
        let name = |field| {
            let (name, owner) =
                (world.field_name(field), world.board_of(field).and_then(|it| it.owner));
            (Key::of(owner.and_then(|_| name.split_once('.')).map_or(&name, |it| it.1)), owner)
        };
        let position = |field| {
            let board = world.board_of(field)?;
            let ((column, row), (width, height)) = (board.position(field), board.extent());
            Some((column - (width as i32 + 1) / 2, row - (height as i32 + 1) / 2))
        };
        let fields = 0..world.fields.len();
        let has_patterns =
            fields.end <= MOST_FIELDS && world.token_limit() * SPARSEST >= fields.end;
        let windows = if has_patterns { windows(world) } else { Default::default() };
        let is_short = |shape: usize| {
            windows[shape].first().is_some_and(|it| usize::from(it[3]) == fields.end)
        };
        Boards {
            names: fields.clone().map(name).collect(),
            positions: fields.clone().map(position).collect(),
            kinds: world.token_kinds.iter().map(|it| Key::of(&it.name)).collect(),
            is_a_race: rules
                .program
                .blocks
                .iter()
                .flat_map(|it| &it.instructions)
                .any(moves_a_token),
            images: std::array::from_fn(|shape| match shape {
                2 => images(&[[3, 1, 2, 0], [0, 2, 1, 3], [3, 2, 1, 0]]),
                _ if is_short(shape) => images(&[[2, 1, 0, 3]]),
                _ => images(&[[3, 2, 1, 0]]),
            }),
            windows,
        }
    }
}

fn moves_a_token(instruction: &Instruction) -> bool {
    matches!(instruction, Instruction::Perform { action: Action::MoveToken, .. })
}

fn windows(world: &World) -> [Vec<[u16; 4]>; SHAPES] {
    let step = |field: u16, way: usize| world.fields[usize::from(field)].along[way % 8];
    let fields = || world.real_fields.iter().map(|it| it as u16);
    let is_square = fields().any(|it| step(it, 0).is_some() && step(it, 2).is_some());
    let lines = |length: usize| {
        let mut lines = [Vec::new(), Vec::new()];
        for (field, axis) in fields().flat_map(|it| (0..World::AXES).map(move |axis| (it, axis))) {
            let line: Vec<_> =
                std::iter::successors(Some(field), |&it| step(it, axis)).take(length).collect();
            if line.len() == length {
                let at = |at: usize| line.get(at).copied().unwrap_or(world.fields.len() as u16);
                lines[usize::from(is_square) * (axis % 2)].push(std::array::from_fn(at));
            }
        }
        lines
    };
    let [straight, slanting] =
        Some(lines(4)).filter(|it| !it[0].is_empty()).unwrap_or_else(|| lines(3));
    let corners: &[_] = if is_square { &[(0, 2)] } else { &[(1, 2), (2, 3), (3, 5)] };
    let block = |field, (one, other)| {
        Some([field, step(field, one)?, step(field, other)?, step(step(field, one)?, other)?])
    };
    let blocks =
        fields().flat_map(|field| corners.iter().filter_map(move |&ways| block(field, ways)));
    [straight, slanting, blocks.collect()]
}

fn images(mirrors: &[[usize; 4]]) -> [u8; PATTERNS] {
    std::array::from_fn(|pattern| {
        let cell = |at: usize| pattern / 3_usize.pow(at as u32) % 3;
        let image = |order: &[usize; 4]| order.iter().rev().fold(0, |sum, &at| 3 * sum + cell(at));
        mirrors.iter().map(image).fold(pattern, usize::min) as u8
    })
}

impl Reader<'_> {
    /// A field of a shared board may mean something else to each seat.
    #[inline]
    pub fn field_name(&self, field: usize) -> Key {
        match self.book.boards.names[field] {
            (name, None) => name.at(self.seat),
            (name, Some(owner)) => name.is(-1).at(self.relative(owner)),
        }
    }

    #[inline]
    pub fn side_of_token(&self, slot: usize) -> usize {
        let owner = self.memory.cells::<u8>(self.rules.layout.tokens.owners)[slot];
        self.side(usize::from(owner).checked_sub(Value::FIRST_PLAYER.0 as usize))
    }

    /// The kind and the side of a token.
    #[inline]
    fn piece(&self, slot: usize) -> Key {
        self.book.boards.kinds[self.memory.kind_of_token(self.rules, slot)]
            .at(self.side_of_token(slot))
    }

    #[inline]
    fn is_occupied(&self, field: usize) -> bool {
        !self.rules.world.token_kinds.is_empty()
            && bits::contains(self.memory.plane(self.rules.layout.tokens.occupied), field)
    }

    /// 0 if it is empty, 1 if the mover is on top, and otherwise 2.
    #[inline]
    fn cell(&self, field: usize) -> u8 {
        if self.is_occupied(field) { 2 - u8::from(self.side_of_token(field) == 1) } else { 0 }
    }

    #[inline]
    fn write_stack(&self, piece: Key, field: usize, count: i32, features: &mut Features) {
        features.number(piece.and(self.field_name(field)), count);
        if let (name, None) = self.book.boards.names[field] {
            features.number(piece.and(name), count);
        }
    }

    pub fn write_tokens(&self, features: &mut Features) {
        let (rules, memory, tokens) = (self.rules, self.memory, &self.rules.layout.tokens);
        let (fields, buried) = (rules.world.fields.len(), memory.count(header::BURIED, 0));
        if buried == 0 {
            let [kinds, owners] =
                [tokens.kinds, tokens.owners].map(|it| &memory.cells::<u8>(it)[..fields]);
            for (at, (kinds, owners)) in
                kinds.chunks(STRETCH).zip(owners.chunks(STRETCH)).enumerate()
            {
                let word =
                    |bytes: &[u8]| bytes.iter().fold(0, |word, &it| word << 8 | u64::from(it));
                if word(kinds) != 0 {
                    let start = digest((at << 8 | self.seat) as u64, 0);
                    features.part(digest(digest(start, word(kinds)), word(owners)), |features| {
                        let taken = (at * STRETCH..).zip(kinds).filter(|it| *it.1 != 0);
                        taken.for_each(|(field, _)| {
                            self.write_stack(self.piece(field), field, 1, features)
                        });
                    });
                }
            }
        } else {
            let mut run: Option<((Key, usize), i32)> = None;
            memory.each_token(rules, |slot| {
                let stack = (self.piece(slot), memory.field_of(rules, slot));
                match &mut run {
                    Some((same, count)) if *same == stack => *count += 1,
                    _ => run
                        .replace((stack, 1))
                        .into_iter()
                        .for_each(|(it, count)| self.write_stack(it.0, it.1, count, features)),
                }
            });
            run.into_iter().for_each(|(it, count)| self.write_stack(it.0, it.1, count, features));
        }
        self.write_material(buried, features);
        if self.book.boards.is_a_race {
            self.write_progress(features);
        }
        for column in &self.book.values.of_tokens {
            memory.each_token(rules, |slot| {
                let (key, value) = (column.key.and(self.piece(slot)), self.read(column, slot));
                self.write_value(key, value, features);
            });
        }
        if !self.book.boards.windows[0].is_empty() {
            self.write_windows(features);
        }
    }

    /// How many tokens each side has of each kind.
    fn write_material(&self, buried: usize, features: &mut Features) {
        let (world, tokens, memory) = (&self.rules.world, &self.rules.layout.tokens, self.memory);
        let under = world.fields.len()..world.fields.len() + buried;
        for (kind, name) in self.book.boards.kinds.iter().enumerate() {
            for owner in 0..=world.players {
                let planes = [tokens.by_kind.nth(kind), tokens.by_owner.nth(owner)]
                    .map(|it| memory.plane(it));
                let on_top: u32 =
                    planes[0].iter().zip(planes[1]).map(|(a, b)| (a & b).count_ones()).sum();
                let piece = name.at(self.side(owner.checked_sub(1)));
                let below = under.clone().filter(|&slot| self.piece(slot) == piece).count();
                features.amount(piece, on_top as i32 + below as i32);
            }
        }
    }

    /// The sums of the columns and of the rows of the mover's tokens, and of the others'.
    fn write_progress(&self, features: &mut Features) {
        const PROGRESS: Key = Key::of("progress");
        let mut sums = [[0; 2]; 2];
        self.memory.each_token(self.rules, |slot| {
            let (column, row) = self.book.boards.positions[self.memory.field_of(self.rules, slot)]
                .unwrap_or_default();
            let sums = &mut sums[usize::from(self.side_of_token(slot) == 1)];
            *sums = [sums[0] + column, sums[1] + row];
        });
        for (at, sum) in sums.as_flattened().iter().enumerate() {
            features.amount(PROGRESS.at(self.seat).at(at), sum / 3);
        }
    }

    fn write_windows(&self, features: &mut Features) {
        const WINDOW: Key = Key::of("window");
        let (boards, mut cells) = (&self.book.boards, [0_u8; MOST_FIELDS.next_power_of_two()]);
        let tokens = &self.rules.layout.tokens;
        bits::members(self.memory.plane(tokens.occupied)).for_each(|field| cells[field] = 2);
        bits::members(self.memory.plane(tokens.by_owner.nth(1 + self.seat)))
            .for_each(|field| cells[field] = 1);
        for (shape, (windows, images)) in boards.windows.iter().zip(&boards.images).enumerate() {
            let mut counts = [0_i32; PATTERNS];
            for window in windows {
                let [a, b, c, d] =
                    window.map(|field| usize::from(cells[usize::from(field) % cells.len()]));
                counts[usize::from(images[a + 3 * b + 9 * c + 27 * d])] += 1;
            }
            for (pattern, &count) in counts.iter().enumerate().skip(1) {
                features.amount(WINDOW.at(shape).at(pattern), count);
            }
        }
    }

    /// A field, and what stands on it.
    pub fn write_field(&self, key: Key, field: usize, features: &mut Features) {
        features.flag(key.and(self.field_name(field)));
        if self.is_occupied(field) {
            let height = self.memory.tokens_on(self.rules, field).take(4).count();
            features.flag(key.and(self.piece(field)).at(height));
        }
    }

    /// A field on offer: its attributes, the lines through it, the fields round it, and the way to
    /// it from one that was chosen before.
    pub fn write_site(&self, key: Key, field: usize, from: Option<usize>, features: &mut Features) {
        const LINE: Key = Key::of("line");
        const RING: Key = Key::of("ring");
        const EDGE: usize = 3;
        let (world, boards) = (&self.rules.world, &self.book.boards);
        self.write_field(key, field, features);
        for column in &self.book.values.of_fields {
            self.write_value(key.and(column.key), self.read(column, field), features);
        }
        if let Some((from, (start, end))) =
            from.and_then(|it| Some((it, boards.positions[it].zip(boards.positions[field])?)))
        {
            let piece = if self.is_occupied(from) { self.piece(from) } else { Key::default() };
            features.flag(key.and(piece).at(self.seat).is(end.0 - start.0).is(end.1 - start.1));
        }
        if world.token_kinds.is_empty() || world.fields[field].along == [None; 8] {
            return;
        }
        // By direction: the next three cells, the nearest in the lowest bits.
        let rays: [usize; 8] = std::array::from_fn(|way| {
            let mut at = Some(field);
            (0..3).fold(0, |ray, step| {
                at = at.and_then(|it| world.fields[it].along[way]).map(usize::from);
                ray | at.map_or(EDGE, |it| self.cell(it).into()) << (2 * step)
            })
        });
        let near = |way: usize| rays[way % 8] & 3;
        for axis in (0..World::AXES).filter(|&it| near(it) != EDGE || near(it + 4) != EDGE) {
            // The third cell counts only at the end of a run.
            let short =
                |ray: usize| if ray & 3 == ray >> 2 & 3 && ray & 3 != 0 { ray } else { ray & 15 };
            let [one, other] = [axis, axis + 4].map(|way| short(rays[way]));
            features.flag(key.and(LINE).at(axis % 2).at(one.min(other) << 6 | one.max(other)));
        }
        let ring = |ways: &[usize]| ways.iter().fold(0, |ring, &way| ring << 2 | near(way));
        if near(0) == EDGE && near(4) == EDGE {
            return features.flag(key.and(RING).at(self.seat).at(ring(&[1, 2, 3, 5, 6, 7])));
        }
        features.flag(key.and(RING).at(ring(&[0, 2, 4, 6])));
        for way in [0, 2, 4, 6] {
            let [one, other] = [way, way + 2].map(near);
            features.flag(
                key.and(RING).is(-1).at(near(way + 1) << 4 | one.min(other) << 2 | one.max(other)),
            );
        }
    }
}
