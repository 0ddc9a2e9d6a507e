//! Fields as spots, and tokens as pieces.

use std::collections::HashMap;

use ruleplay_bgl_ir::looks::Look;
use ruleplay_bgl_ir::world::{Location, Shape, World};
use ruleplay_core::Status;
use ruleplay_core::scene::{Board, Colour, Figure, Link, Piece, Spot};

use super::{Map, Stage, Thing, described, is_symbol};
use crate::sight::{Entry, Shown, TokenView};

/// Of a token with no colour and no owner.
const NEUTRAL: Colour = Colour::hex(0x8b8f99);

/// Numbers and names fit on a spot or a piece. The rest is in its label.
fn is_written(entry: &Entry) -> bool {
    matches!(entry.value, Shown::Number { .. } | Shown::Direction(_) | Shown::Hidden)
}

impl Stage<'_> {
    pub(super) fn board(&self, map: &Map) -> Board {
        let world = &self.rules.world;
        let mut board = Board { ground: map.ground, links: map.links.clone(), ..Board::default() };
        if let Some(index) = map.board {
            let (declared, look) = (&world.boards[index], &self.rules.looks.boards[index]);
            let name = (world.boards.len() > 1).then_some(&declared.name);
            let title: Vec<_> = name.into_iter().chain(&look.caption).cloned().collect();
            (board.title, board.colour) = (title.join(": "), look.colour);
            if let Shape::Grid { width, height, .. } = declared.shape {
                board.columns = (1..=width).map(World::column_letters).collect();
                board.rows = (1..=height).rev().map(|row| row.to_string()).collect();
            }
            board.links.extend(self.arrows(map));
        }
        for (spot, &(field, at)) in map.fields.iter().enumerate() {
            board.spots.push(self.spot(field, at));
            let tokens = self.view.fields[field].tokens.iter();
            board.pieces.extend(tokens.map(|token| self.piece(token, field, spot)));
        }
        // What is the same on every field, and stays so, tells a player nothing.
        if let [first, _, ..] = &board.spots[..] {
            let mut common = first.constants.clone();
            common.retain(|fact| board.spots.iter().all(|spot| spot.constants.contains(fact)));
            board.spots.iter_mut().for_each(|it| it.constants.retain(|it| !common.contains(it)));
        }
        board
    }

    fn arrows(&self, map: &Map) -> Vec<Link> {
        let spots: HashMap<_, _> = map.fields.iter().zip(0..).map(|(it, at)| (it.0, at)).collect();
        let mut arrows = Vec::new();
        for (from, &(field, _)) in map.fields.iter().enumerate() {
            for entry in &self.view.fields[field].attributes {
                if let Shown::Field(target) = entry.value
                    && let Some(&to) = spots.get(&target).filter(|&&to| to != from)
                {
                    arrows.push(Link::Arrow { from, to });
                }
            }
        }
        arrows
    }

    fn spot(&self, field: usize, (x, y): (f32, f32)) -> Spot {
        let (world, attributes) = (&self.rules.world, &self.view.fields[field].attributes);
        let (name, look) = match (&world.fields[field].place, world.board_of(field)) {
            (Location::Named(name), _) => (name.clone(), self.rules.looks.fields[name].0.clone()),
            (_, Some(track)) if matches!(track.shape, Shape::Track { .. }) => {
                (track.position(field).0.to_string(), Look::default())
            }
            _ => (String::new(), Look::default()),
        };
        let written = |can_change| {
            self.facts(attributes.iter().filter(|it| is_written(it) && it.can_change == can_change))
        };
        let (values, constants) = (written(true), written(false));
        let seat = attributes.iter().find_map(|entry| match entry.value {
            Shown::Player(seat) => Some(seat),
            _ => None,
        });
        let label = described(world.field_name(field), &self.facts(attributes));
        let colour =
            look.colour.or_else(|| values.iter().chain(&constants).find_map(|it| it.colour));
        let handle = self.handle(Thing::Field(field), format!("field-{field}"), label);
        let caption = look.caption;
        Spot { handle, x, y, name, caption, colour, seat, values, constants, marked: false }
    }

    fn piece(&self, token: &TokenView, field: usize, spot: usize) -> Piece {
        let (world, look) = (&self.rules.world, &self.rules.looks.tokens[token.kind]);
        let owner = token.owner.map(|seat| &self.scene.players[seat]);
        let whose = owner.map(|owner| format!(" of {}", owner.name)).unwrap_or_default();
        let kind = &world.token_kinds[token.kind].name;
        let label = format!("{kind}{whose} on {}", world.field_name(field));
        let label = described(label, &self.facts(&token.attributes));
        Piece {
            handle: self.handle(Thing::Token(token.id), format!("token-{}", token.id), label),
            spot,
            figure: Figure::Disc { symbol: self.symbol(token.kind) },
            colour: look.colour.or(owner.map(|owner| owner.colour)).unwrap_or(NEUTRAL),
            seat: token.owner,
            values: self.facts(token.attributes.iter().filter(|entry| is_written(entry))),
            marked: self.is_in_hand(token.id),
        }
    }

    /// Whether the player to move has just chosen it, and is now saying what it does.
    fn is_in_hand(&self, token: u32) -> bool {
        self.view.latest.iter().any(|latest| {
            self.view.status == Status::Playing(latest.seat)
                && matches!(latest.value, Ok(Shown::Token { id, .. }) if id == token)
        })
    }

    /// Where there are several kinds, one with no symbol goes by letters that no other starts with.
    fn symbol(&self, kind: usize) -> Option<String> {
        let (kinds, caption) =
            (&self.rules.world.token_kinds, &self.rules.looks.tokens[kind].caption);
        if caption.as_deref().is_some_and(is_symbol) || kinds.len() == 1 {
            return caption.clone();
        }
        let name = &kinds[kind].name;
        let (first, last) = (name.chars().next()?, name.chars().last()?);
        let is_unique = |of: &dyn Fn(&str) -> String| {
            kinds.iter().filter(|other| of(&other.name) == of(name)).count() == 1
        };
        let starts = (1..=2).find(|&length| is_unique(&|it| it.chars().take(length).collect()));
        Some(starts.map_or(format!("{first}{last}"), |length| name.chars().take(length).collect()))
    }
}
