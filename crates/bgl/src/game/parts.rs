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
    by_name: HashMap<String, usize>,
}

impl Choices {
    pub fn new(rules: &Rules) -> Choices {
        let faces = rules.world.faces().names.iter();
        let mut all: Vec<_> =
            faces.map(|name| Choice { name: name.clone(), is_card: true }).collect();
        let mut by_name = HashMap::new();
        for block in rules.program.reachable(0) {
            for name in rules.program.blocks[block]
                .exit
                .arms()
                .iter()
                .flat_map(|arm| names_offered(rules, &arm.offer))
            {
                by_name.entry(name).or_insert_with_key(|name| {
                    all.push(Choice { name: name.clone(), is_card: false });
                    all.len() - 1
                });
            }
        }
        Choices { all, by_name }
    }

    pub fn of_move(&self, rules: &Rules, memory: &Memory, mv: Move) -> Option<usize> {
        let (world, block) = (&rules.world, memory.block());
        let arm = memory.arm_of(rules, block, mv)?;
        let domain = match &rules.program.decision(block).arms[arm].offer {
            Offer::Label { text, .. } => return self.by_name.get(text).copied(),
            Offer::Members { range, .. } => range.domain,
        };
        let member = memory.offered(&rules.layout.offers[block][arm], mv);
        match domain {
            Domain::Cards(_) => Some(world.faces().by_card[world.index(Class::Card, member)?]),
            Domain::Decks | Domain::Directions | Domain::Numbers(Some(_)) => {
                self.by_name.get(&member_name(rules, domain, member)?).copied()
            }
            _ => None,
        }
    }
}

fn names_offered(rules: &Rules, offer: &Offer) -> Vec<String> {
    let range = match offer {
        Offer::Label { text, .. } => return vec![text.clone()],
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
    members.into_iter().filter_map(|member| member_name(rules, range.domain, member)).collect()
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
