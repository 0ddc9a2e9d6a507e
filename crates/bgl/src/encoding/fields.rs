//! A board, or the named fields, as planes: its tokens by owner and kind, and its attributes.

use std::ops::Range;

use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::layout::header;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::world::{Location, Shape, World};
use ruleplay_bgl_ir::{Access, Builtin, Rules, bits};
use ruleplay_core::{Feature, Section};

use super::attributes::Places;
use super::coding::Codes;
use super::observer::{Block, Observer};

pub(super) struct Fields {
    block: Block,
    /// By field: its place in the block, if it is one of these.
    places: Vec<Option<u32>>,
    /// As indices into `null` and then the players. Plane `owner * kinds + kind` counts tokens.
    owners: Range<usize>,
    /// The first of the planes that tell whose token is on top, in rules that count stacks.
    tops: Option<usize>,
    /// By owner. Empty if tokens have nothing to show.
    of_tokens: Vec<Places>,
    of_fields: Places,
    words: Vec<TokenWord>,
}

/// The top tokens of one owner and kind on 64 fields: two words of the state, and where they go.
struct TokenWord {
    owned: usize,
    of_kind: usize,
    first_field: usize,
    plane: usize,
}

impl Fields {
    pub fn all(rules: &Rules, codes: &Codes, sections: &mut Vec<Section>) -> Vec<Fields> {
        let world = &rules.world;
        let boards = world.boards.iter().map(|board| {
            let axes = match board.shape {
                Shape::Grid { width, height, .. } => {
                    vec![
                        Section::numbered(height),
                        (1..=width).map(World::column_letters).collect(),
                    ]
                }
                Shape::Track { length, .. } => vec![Section::numbered(length)],
            };
            let name = match (board.owner, world.boards.len()) {
                (Some(seat), _) => format!("board.{}.{}", world.player_name(seat), board.name),
                (None, 1) => "board".to_owned(),
                (None, _) => format!("board.{}", board.name),
            };
            (name, board.fields().collect(), axes)
        });
        let is_named = |&field: &usize| matches!(world.fields[field].place, Location::Named(_));
        let named: Vec<_> = (0..world.fields.len()).filter(is_named).collect();
        let names = named.iter().map(|&field| world.field_name(field)).collect();
        let groups = boards.chain([("fields".to_owned(), named, vec![names])]);
        let groups = groups.filter(|(_, fields, _)| !fields.is_empty());
        groups.map(|group| Fields::new(rules, codes, group, sections)).collect()
    }

    fn new(
        rules: &Rules,
        codes: &Codes,
        (name, fields, axes): (String, Vec<usize>, Vec<Vec<String>>),
        sections: &mut Vec<Section>,
    ) -> Fields {
        let (world, mut features) = (&rules.world, Vec::new());
        let owners = usize::from(!may_disown(rules))..world.players + 1;
        let owner_names = || {
            let name = |owner: usize| owner.checked_sub(1).map(|seat| world.player_name(seat));
            owners.clone().map(move |owner| name(owner).unwrap_or_else(|| "null".to_owned()))
        };
        for owner in owner_names() {
            let kinds = world.token_kinds.iter();
            features
                .extend(kinds.map(|it| Feature::up_to(format!("{owner} {}", it.name), it.limit)));
        }
        let tops = rules.layout.tokens.heights.map(|_| features.len());
        let top_names = owner_names().filter(|_| tops.is_some());
        features.extend(top_names.map(|owner| Feature::flag(format!("{owner} on top"))));
        let of_owner = |owner| {
            let tokens = (Some(Class::Token), &*format!("{owner} "), world.token_limit());
            Some(Places::new(rules, codes, tokens, &mut features)).filter(|it| !it.is_empty())
        };
        let of_tokens = owner_names().filter_map(of_owner).collect();
        let of_fields = Places::new(rules, codes, (Some(Class::Field), "", 1), &mut features);

        let mut places = vec![None; world.fields.len()];
        (0..).zip(&fields).for_each(|(place, &field)| places[field] = Some(place));
        let block = Block::of(sections, &name, features, axes);
        let (tokens, kinds, mut words) =
            (&rules.layout.tokens, world.token_kinds.len(), Vec::new());
        for plane in 0..owners.len() * kinds {
            let owned = tokens.by_owner.nth(owners.start + plane / kinds).offset / 8;
            let of_kind = tokens.by_kind.nth(plane % kinds).offset / 8;
            words.extend((fields[0] / 64..=fields[fields.len() - 1] / 64).map(|word| TokenWord {
                owned: owned + word,
                of_kind: of_kind + word,
                first_field: 64 * word,
                plane: block.at(plane, 0),
            }));
        }
        Fields { block, places, owners, tops, of_tokens, of_fields, words }
    }

    #[inline]
    pub fn write(&self, observer: Observer, numbers: &mut [f32]) {
        let Observer { rules, memory, .. } = observer;
        if self.tops.is_none() && self.of_tokens.is_empty() && memory.count(header::BURIED, 0) == 0
        {
            self.write_single_tokens(memory, numbers);
        } else {
            memory.each_token(rules, |slot| self.add_token(observer, slot, numbers));
        }
        if !self.of_fields.is_empty() {
            for field in rules.world.real_fields.iter() {
                if let Some(place) = self.places[field] {
                    self.of_fields.add(observer, field, (self.block, place as usize), numbers);
                }
            }
        }
    }

    /// The usual case, straight from the bit sets.
    #[inline]
    fn write_single_tokens(&self, memory: &Memory, numbers: &mut [f32]) {
        for &TokenWord { owned, of_kind, first_field, plane } in &self.words {
            let (words, places) = (&memory.words, &self.places[first_field..]);
            let plane = &mut numbers[plane..];
            for bit in bits::of_word(words[owned] & words[of_kind]) {
                if let Some(place) = places[bit] {
                    plane[place as usize] = 1.0;
                }
            }
        }
    }

    #[inline(never)]
    fn add_token(&self, observer: Observer, slot: usize, numbers: &mut [f32]) {
        let Observer { rules, memory, .. } = observer;
        let field = memory.field_of(rules, slot);
        let Some(place) = self.places[field].map(|place| place as usize) else { return };
        let owner = memory.get(rules.layout.tokens.owners, slot).since(Value::NULL);
        let owner = owner - self.owners.start;
        let plane = owner * rules.world.token_kinds.len() + memory.kind_of_token(rules, slot);
        numbers[self.block.at(plane, place)] += 1.0;
        if let Some(tops) = self.tops.filter(|_| slot == field) {
            numbers[self.block.at(tops + owner, place)] = 1.0;
        }
        if let Some(columns) = self.of_tokens.get(owner) {
            columns.add(observer, slot, (self.block, place), numbers);
        }
    }
}

/// Whether the rules can leave a token without an owner.
fn may_disown(rules: &Rules) -> bool {
    let (program, owner) = (&rules.program, Some(Access::Builtin(Builtin::TokenOwner)));
    program.blocks.iter().flat_map(|block| &block.instructions).any(|instruction| {
        matches!(instruction.as_store(), Some((_, attribute, value))
 if program.access(attribute, Class::Token) == owner && value.ty.may_be(Kinds::NULL))
    })
}
