//! The passages, choices and fields whose use a report counts.

use std::collections::HashMap;

use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::{Class, DIRECTIONS, Value};
use ruleplay_bgl_ir::world::{Field, Location, Shape, Visibility};
use ruleplay_bgl_ir::{Domain, Offer, Rules};
use ruleplay_core::{CardKind, Choice, Move, OfferedCard, Parts, Plot, PlotShape, Resource, Spot};

use super::price_list::PriceList;
use crate::titles::{card_title, spaced};

/// Each face of a card, and each string, name, direction, lone field and shared deck that can be chosen.
pub(crate) struct Choices {
    all: Vec<Choice>,
    /// By move, but for names, whose moves count from the lowest that is offered.
    by_move: Vec<Option<u32>>,
    /// By `NAMES` list and then by member, if any list is offered.
    by_name: Vec<Vec<Option<u32>>>,
    /// By deck: whether it starts as a pile of like cards.
    piles: Vec<bool>,
    prices: PriceList,
}

impl Choices {
    pub fn new(rules: &Rules) -> Choices {
        let (world, faces) = (&rules.world, rules.world.faces());
        let (mut all, prices) = (Vec::new(), PriceList::new(rules));
        let (mut by_move, mut by_name) = (vec![None; rules.layout.move_bound as usize], Vec::new());
        for (card, &face) in faces.by_card.iter().enumerate() {
            by_move[world.element(Class::Card, card).0 as usize] = Some(face as u32);
            all.extend((face == all.len()).then(|| Choice {
                name: faces.names[face].clone(),
                title: card_title(rules, card),
                kind: Some(world.cards[card].kind),
                price: prices.of(rules, card),
                points: PriceList::points(rules, card),
            }));
        }
        let mut numbers = HashMap::new();
        let mut number = |name: String| {
            *numbers.entry(name).or_insert_with_key(|name| {
                all.push(Choice::named(name.clone()));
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
                        .for_each(|(to, it)| *to = it.or(*to));
                }
            }
        }
        let is_pile = |deck| {
            let cards = rules.start().memory.cards_in(rules, deck);
            let faces = Vec::from_iter(cards.map(|card| faces.by_card[card]));
            faces.first().is_some_and(|first| faces.iter().all(|face| face == first))
        };
        Choices {
            all,
            by_move,
            by_name,
            piles: (0..world.decks.len()).map(is_pile).collect(),
            prices,
        }
    }

    /// To choose a deck that is for sale is to choose its top card.
    #[inline]
    pub fn card_of_move(&self, rules: &Rules, memory: &Memory, mv: Move) -> Option<OfferedCard> {
        let (world, face) = (&rules.world, |card: usize| rules.world.faces().by_card[card]);
        let is_market = |deck: usize| {
            world.decks[deck].owner.is_none() && world.decks[deck].visibility == Visibility::Public
        };
        let (deck, card) = match world.classify(Value(mv.0.into()))? {
            (Class::Card, card) => (memory.deck_of(rules, card), card),
            (Class::Deck, deck) if is_market(deck) => {
                let top = memory.cards_in(rules, deck).next()?;
                (self.piles[deck] || self.all[face(top)].price.is_some()).then_some((deck, top))?
            }
            _ => return None,
        };
        Some(OfferedCard { card, heads_a_pile: self.piles[deck] && is_market(deck) })
    }

    #[inline]
    pub fn of_move(&self, rules: &Rules, memory: &Memory, mv: Move) -> Option<usize> {
        if let Some(offered) = self.card_of_move(rules, memory, mv) {
            return Some(rules.world.faces().by_card[offered.card]);
        }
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
        Domain::Decks | Domain::Directions | Domain::Fields(None) => {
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
        Domain::Fields(_) => match &world.fields[world.index(Class::Field, member)?] {
            Field { place: Location::Named(name), neighbours, .. } if neighbours.is_empty() => {
                Some(name.clone())
            }
            _ => None,
        },
        _ => {
            let deck = &world.decks[world.index(Class::Deck, member)?];
            deck.owner.is_none().then(|| deck.name.clone())
        }
    }
}

pub(super) fn parts(rules: &Rules, choices: &Choices, resources: Vec<Resource>) -> Parts {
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
    let kinds = world.card_kinds.iter().zip(&rules.looks.card_spans).map(|(kind, span)| CardKind {
        name: kind.name.clone(),
        title: spaced(&kind.name),
        line: rules.source.line(span.start),
        span: *span,
    });
    Parts {
        players_line: rules.source.line(rules.looks.players_span.start),
        passages: rules.script.passages.clone(),
        choices: choices.all.clone(),
        kinds: kinds.collect(),
        prices: choices.prices.names(rules),
        resources,
        boards,
        fields,
    }
}
