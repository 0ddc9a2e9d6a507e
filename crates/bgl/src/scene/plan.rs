//! All that is the same in every scene of a game.

use std::collections::HashMap;

use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::looks::ShownAs;
use ruleplay_bgl_ir::world::{Deck, Visibility};
use ruleplay_core::SeatSet;
use ruleplay_core::scene::{Colour, Ground, Role, Side};

use super::layout::{Map, lay_out};
use super::usage::{Usage, key_of};
use crate::evidence::goal_directions;

/// A shared deck that never has more cards is laid out.
const LONGEST_ROW: usize = 8;
/// How far a side lies outside the middles of its spots.
const SIDE_OFFSET: f32 = 0.36;

pub(crate) struct Plan {
    pub(super) maps: Vec<Map>,
    pub(super) usage: Usage,
    /// By a member of any `NAMES` list.
    pub(super) colours: HashMap<String, Colour>,
    /// Each seat with the direction of an edge that it must reach.
    goals: Vec<(usize, usize)>,
}

impl Plan {
    pub fn new(rules: &Rules) -> Plan {
        let (usage, lists) =
            (Usage::of(rules), rules.world.name_lists.iter().zip(&rules.looks.names));
        let names = lists.flat_map(|(list, looks)| list.members.iter().zip(looks));
        let colours = names.filter_map(|(name, look)| Some((name.clone(), look.colour?))).collect();
        // A direction could be someone's secret.
        let goals = match rules.facts.hidden_information || rules.facts.chance {
            true => Vec::new(),
            false => goal_directions(rules, &usage.opening.memory),
        };
        Plan { maps: lay_out(rules), usage, colours, goals }
    }

    /// `None` for a deck that the rules want left out.
    pub(super) fn role_of(&self, rules: &Rules, deck: &Deck) -> Option<Role> {
        let used = self.usage.of_deck(deck);
        Some(match (rules.looks.decks.get(&key_of(deck)), deck.visibility, deck.owner) {
            (Some(ShownAs::Nothing), ..) => return None,
            (Some(ShownAs::Hand), ..) | (None, Visibility::Protected, Some(_)) => Role::Hand,
            (Some(ShownAs::Row), ..) | (None, Visibility::Others, _) => Role::Row,
            (Some(ShownAs::Tableau), ..) | (None, Visibility::Public, Some(_)) => Role::Tableau,
            (Some(ShownAs::Stack), ..) => Role::Stack,
            (None, Visibility::Public, None)
                if used.is_browsed || used.most_cards <= LONGEST_ROW =>
            {
                Role::Row
            }
            (None, Visibility::Public, None) => Role::Discards,
            (None, ..) => Role::Stack,
        })
    }

    /// The seats that start in the top half of a map, where another starts in the bottom half.
    pub(super) fn far_seats(&self, rules: &Rules, map: &Map) -> SeatSet {
        let rows: HashMap<_, _> = map.fields.iter().map(|it| (it.0, it.1.1)).collect();
        let height = rows.values().copied().fold(0.0, f32::max);
        let depth = |seat| {
            let homes = self.usage.homes.iter().filter(|it| it.0 == seat);
            let rows: Vec<_> = homes.filter_map(|it| rows.get(&it.1)).collect();
            rows.iter().copied().sum::<f32>() / rows.len() as f32 / height
        };
        let seats = || 0..rules.world.players;
        // A tile's edges, and a hex board's slant, would not turn with it.
        let can_turn = map.ground != Ground::Hexes
            && rules.world.decks.iter().all(|it| it.field.is_none())
            && seats().any(|seat| depth(seat) > 0.7);
        SeatSet(
            seats()
                .filter(|&seat| can_turn && depth(seat) < 0.3)
                .map(|it| SeatSet::only(it).0)
                .sum(),
        )
    }

    pub(super) fn sides(&self, rules: &Rules, map: &Map) -> Vec<Side> {
        let points: HashMap<_, _> = map.fields.iter().copied().collect();
        let side = |&(seat, direction): &(usize, usize)| {
            let next = |field| rules.world.link(field, direction).and_then(|it| points.get(&it));
            let (x, y) = map
                .fields
                .iter()
                .find_map(|&(field, at)| next(field).map(|to| (to.0 - at.0, to.1 - at.1)))?;
            let edge = map.fields.iter().filter(|it| next(it.0).is_none());
            let points = edge.map(|it| (it.1.0 + x * SIDE_OFFSET, it.1.1 + y * SIDE_OFFSET));
            Some(Side { seat, points: points.collect() })
        };
        self.goals.iter().filter(|_| !map.rows.is_empty()).filter_map(side).collect()
    }
}
