//! Fields as spots, and tokens as pieces.

use std::collections::HashMap;

use ruleplay_bgl_ir::looks::Look;
use ruleplay_bgl_ir::world::{Location, Shape, World};
use ruleplay_core::Status;
use ruleplay_core::scene::{Board, Card, Colour, Fact, Figure, Link, Piece, Spot};

use super::layout::Map;
use super::{Stage, Thing, described, is_symbol};
use crate::sight::{Entry, Shown, TokenView};

/// Of a token with no colour and no owner.
const NEUTRAL: Colour = Colour::hex(0x8b8f99);

/// Numbers and names fit on a spot or a piece. The rest is in its label.
fn is_written(entry: &Entry) -> bool {
    matches!(entry.value, Shown::Number { .. } | Shown::Direction(_) | Shown::Hidden)
}

impl Stage<'_> {
    /// A board that play never touches is only a table of figures for the rules.
    pub(super) fn is_worth_drawing(&self, map: &Map) -> bool {
        let has_changed =
            |field: usize| self.view.fields[field].attributes.iter().any(|it| it.can_change);
        map.fields.iter().any(|&(field, _)| {
            self.plan.usage.fields[field] || self.is_in_use(field) || has_changed(field)
        })
    }

    pub(super) fn board(&self, map: &Map) -> Board {
        let world = &self.rules.world;
        let grows = map.board.is_some_and(|board| self.rules.looks.growing.contains(&board));
        let cropped = grows.then(|| map.cropped(world, |field| self.is_in_use(field)));
        let map = cropped.as_ref().unwrap_or(map);
        let mut board = Board {
            ground: map.ground,
            links: map.links.clone(),
            sides: self.plan.sides(self.rules, map),
            has_gravity: self.plan.usage.has_gravity && map.board.is_some(),
            far_seats: self.plan.far_seats(self.rules, map),
            ..Board::default()
        };
        if let Some(index) = map.board {
            let (declared, look) = (&world.boards[index], &self.rules.looks.boards[index]);
            let name = match declared.owner {
                Some(seat) => {
                    Some(format!("{}'s {}", self.scene.players[seat].name, declared.name))
                }
                None => (world.boards.len() > 1).then(|| declared.name.clone()),
            };
            let title: Vec<_> = name.into_iter().chain(look.caption.clone()).collect();
            (board.title, board.colour) = (title.join(": "), look.colour);
            board.columns = map.columns.clone().map(World::column_letters).collect();
            board.rows = map.rows.clone().rev().map(|row| row.to_string()).collect();
            board.links.extend(self.arrows(map));
        }
        for (spot, &(field, at)) in map.fields.iter().enumerate() {
            board.spots.push(self.spot(field, at));
            board.pieces.extend(self.cards_on(field, spot));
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

    fn decks_on(&self, field: usize) -> impl Iterator<Item = usize> {
        self.decks_on.get(&field).into_iter().flatten().copied()
    }

    /// The field, or else one of its decks.
    fn offered_on(&self, field: usize) -> Option<Thing> {
        let mut things =
            [Thing::Field(field)].into_iter().chain(self.decks_on(field).map(Thing::Deck));
        things.find(|it| self.offers.contains_key(it))
    }

    fn is_in_use(&self, field: usize) -> bool {
        !self.view.fields[field].tokens.is_empty()
            || self.decks_on(field).any(|deck| !self.view.decks[deck].cards.is_empty())
            || self.offered_on(field).is_some()
            || self.picked.contains(&Thing::Field(field))
    }

    /// The top of each deck, and any card under it that can be chosen.
    fn cards_on(&self, field: usize, spot: usize) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for deck in self.decks_on(field) {
            let cards = self.cards(deck);
            let count = cards.len();
            for (height, Card { mut handle, face, marked, .. }) in (1..).zip(cards) {
                if height < count && !handle.is_offered() {
                    continue;
                }
                handle.label += &format!(" on {}", self.rules.world.field_name(field));
                let values = (height == count && count > 1).then(|| Fact::new("cards", count));
                let colour = face.as_ref().and_then(|it| it.colour).unwrap_or(NEUTRAL);
                let (figure, values) = (Figure::Card { face }, values.into_iter().collect());
                pieces.push(Piece { handle, spot, figure, colour, seat: None, values, marked });
            }
        }
        pieces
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
            (Location::Named(name), _) => {
                // Where a link lies tells which it is.
                let written = if world.fields[field].ends.is_some() { "" } else { name };
                (written.to_owned(), self.rules.looks.fields[name].0.clone())
            }
            (_, Some(track)) if matches!(track.shape, Shape::Track { .. }) => {
                (track.position(field).0.to_string(), Look::default())
            }
            _ => (String::new(), Look::default()),
        };
        let written = |can_change| {
            self.brief_facts(
                attributes.iter().filter(|it| is_written(it) && it.can_change == can_change),
            )
        };
        let (values, mut constants) = (written(true), written(false));
        let seat = attributes.iter().find_map(|entry| match entry.value {
            Shown::Player(seat) => Some(seat),
            _ => None,
        });
        let label = described(world.field_name(field), &self.facts(attributes));
        let colour =
            look.colour.or_else(|| values.iter().chain(&constants).find_map(|it| it.colour));
        let thing = self.offered_on(field).unwrap_or(Thing::Field(field));
        let handle = self.handle(thing, format!("field-{field}"), label);
        let marked = self.picked.contains(&Thing::Field(field));
        // A link's length decides whether to take it, so it is written large.
        let length = constants.iter().position(|it| it.text.parse::<i32>().is_ok());
        let length =
            length.filter(|_| world.fields[field].ends.is_some() && look.caption.is_none());
        let caption = length.map(|at| constants.remove(at).text).or(look.caption);
        let (decisive, is_route) =
            (self.view.decisive.contains(&field), world.fields[field].ends.is_some());
        Spot {
            handle,
            x,
            y,
            name,
            caption,
            colour,
            seat,
            values,
            constants,
            marked,
            decisive,
            is_route,
        }
    }

    pub(super) fn piece(&self, token: &TokenView, field: usize, spot: usize) -> Piece {
        let (world, look) = (&self.rules.world, &self.rules.looks.tokens[token.kind]);
        let owner = token.owner.map(|seat| &self.scene.players[seat]);
        let whose = owner.map(|owner| format!(" of {}", owner.name)).unwrap_or_default();
        let kind = &world.token_kinds[token.kind].name;
        let label = format!("{kind}{whose} on {}", world.field_name(field));
        let label = described(label, &self.facts(&token.attributes));
        Piece {
            handle: self.handle(Thing::Token(token.id), format!("token-{}", token.id), label),
            spot,
            figure: Figure::Disc { symbol: self.symbol(token.kind), image: look.image.clone() },
            colour: look.colour.or(owner.map(|owner| owner.colour)).unwrap_or(NEUTRAL),
            seat: token.owner,
            values: self.brief_facts(token.attributes.iter().filter(|entry| is_written(entry))),
            marked: self.is_in_hand(token.id) || self.picked.contains(&Thing::Token(token.id)),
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
