//! The passages, choices and fields whose use a report counts.

use std::collections::HashMap;

use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::{Class, DIRECTIONS, Value};
use ruleplay_bgl_ir::world::{Location, Shape};
use ruleplay_bgl_ir::{Domain, Offer, Rules};
use ruleplay_core::{Choice, Move, Parts, Plot, PlotShape, Spot};

/// Each face of a card, and each string, name, direction and shared deck that can be chosen.
pub(crate) struct Choices {
    all: Vec<Choice>,
    /// By move, but for names, whose moves count from the lowest that is offered.
    by_move: Vec<Option<u32>>,
    /// By `NAMES` list and then by member, if any list is offered.
    by_name: Vec<Vec<Option<u32>>>,
}

impl Choices {
    pub fn new(rules: &Rules) -> Choices {
        let (world, faces) = (&rules.world, rules.world.faces());
        let mut all: Vec<_> =
            faces.names.iter().map(|name| Choice { name: name.clone(), is_card: true }).collect();
        let (mut by_move, mut by_name) = (vec![None; rules.layout.move_bound as usize], Vec::new());
        for (card, &face) in faces.by_card.iter().enumerate() {
            by_move[world.element(Class::Card, card).0 as usize] = Some(face as u32);
        }
        let mut numbers = HashMap::new();
        let mut number = |name: String| {
            *numbers.entry(name).or_insert_with_key(|name| {
                all.push(Choice { name: name.clone(), is_card: false });
                all.len() as u32 - 1
            })
        };
        for block in rules.program.reachable(0) {
            for (arm, offers) in
                rules.program.blocks[block].exit.arms().iter().zip(&rules.layout.offers[block])
            {
                let choices =
                    names_offered(rules, &arm.offer).into_iter().map(|name| name.map(&mut number));
                if let Offer::Members { range, .. } = &arm.offer
                    && let Some(list) = range.domain.names()
                {
                    by_name.resize(world.name_lists.len(), Vec::new());
                    by_name[list as usize] = choices.collect();
                } else {
                    by_move[offers.first_move as usize..]
                        .iter_mut()
                        .zip(choices)
                        .for_each(|(to, it)| *to = it);
                }
            }
        }
        Choices { all, by_move, by_name }
    }

    #[inline]
    pub fn of_move(&self, rules: &Rules, memory: &Memory, mv: Move) -> Option<usize> {
        let is_name = !self.by_name.is_empty() && u64::from(mv.0) >= rules.world.id_bound();
        let name = || {
            let (block, arm) = (memory.block(), memory.arm_of(rules, memory.block(), mv)?);
            let Offer::Members { range, .. } = &rules.program.decision(block).arms[arm].offer
            else {
                return None;
            };
            let member = memory.offered(&rules.layout.offers[block][arm], mv);
            *self.by_name[range.domain.names()? as usize].get(member.since(Value::number(1)))?
        };
        Some(self.by_move[mv.0 as usize].or_else(|| is_name.then(name)?)? as usize)
    }
}

/// By member, from the first that there can be.
fn names_offered(rules: &Rules, offer: &Offer) -> Vec<Option<String>> {
    let range = match offer {
        Offer::Label { text, .. } => return vec![Some(text.clone())],
        Offer::Members { range, .. } => range,
    };
    let members: Vec<_> = match range.domain {
        Domain::Numbers(Some(list)) => {
            let count = rules.world.name_lists[list as usize].members.len();
            (1..=count as i32).map(Value::number).collect()
        }
        Domain::Decks | Domain::Directions => {
            let (first, count) = range.domain.ids(&rules.world).expect("these have ids");
            (0..count).map(|at| first.plus(at)).collect()
        }
        _ => Vec::new(),
    };
    members.into_iter().map(|member| member_name(rules, range.domain, member)).collect()
}

/// A player's deck is another choice for each chooser, so it has no name here.
fn member_name(rules: &Rules, domain: Domain, member: Value) -> Option<String> {
    let world = &rules.world;
    match domain {
        Domain::Numbers(names) => Some(world.number_name(member.as_number()?, names)),
        Domain::Directions => Some(DIRECTIONS[member.as_direction()?].to_owned()),
        _ => {
            let deck = &world.decks[world.index(Class::Deck, member)?];
            deck.owner.is_none().then(|| deck.name.clone())
        }
    }
}

pub(super) fn parts(rules: &Rules, choices: &Choices) -> Parts {
    let world = &rules.world;
    let plot = |board: &ruleplay_bgl_ir::world::Board| Plot {
        name: board.name.clone(),
        shape: match board.shape {
            Shape::Grid { hex: true, .. } => PlotShape::Hexes,
            Shape::Grid { hex: false, .. } => PlotShape::Squares,
            Shape::Track { .. } => PlotShape::List,
        },
    };
    let mut boards: Vec<_> = world.boards.iter().map(plot).collect();
    let mut named = 0;
    let fields = world.fields.iter().enumerate().map(|(index, field)| {
        let (board, (column, row)) = match field.place {
            Location::Board(board) => (board, world.boards[board].position(index)),
            Location::Named(_) => {
                named += 1;
                (world.boards.len(), (named, 1))
            }
        };
        let (name, column, row) = (world.field_name(index), column as u32 - 1, row as u32 - 1);
        world.real_fields.contains(index).then_some(Spot { name, board, column, row })
    });
    let fields = fields.collect();
    boards.extend((named > 0).then(|| Plot { name: "Fields".to_owned(), shape: PlotShape::List }));
    let (passages, choices) = (rules.script.passages.clone(), choices.all.clone());
    Parts { passages, choices, boards, fields }
}
