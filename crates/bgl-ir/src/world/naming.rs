//! The names of things, as moves and positions spell them. Records store these, so they are fixed.

use std::collections::HashMap;

use super::{Faces, Location, Shape, World};
use crate::kinds::Type;

impl World {
    pub fn player_name(&self, seat: usize) -> String {
        format!("p{}", seat + 1)
    }

    pub fn field_name(&self, field: usize) -> String {
        let board = match &self.fields[field].place {
            Location::Named(name) => return name.clone(),
            Location::Board(board) => &self.boards[*board],
        };
        let (column, row) = board.position(field);
        let place = match board.shape {
            Shape::Grid { .. } => format!("{}{row}", World::column_letters(column as usize)),
            Shape::Track { .. } => column.to_string(),
        };
        match board.owner {
            Some(seat) => format!("{}.{}.{place}", self.player_name(seat), board.name),
            None if self.boards.len() > 1 => format!("{}.{place}", board.name),
            None => place,
        }
    }

    /// As in a spreadsheet: a to z, then aa, ab.
    pub fn column_letters(column: usize) -> String {
        let before = (column - 1) / 26;
        let mut letters = if before > 0 { World::column_letters(before) } else { String::new() };
        letters.push(char::from(b'a' + ((column - 1) % 26) as u8));
        letters
    }

    pub fn deck_name(&self, deck: usize) -> String {
        let deck = &self.decks[deck];
        match deck.owner {
            _ if let Some(field) = deck.field => {
                format!("{}.{}", self.field_name(field), deck.name)
            }
            Some(seat) => format!("{}.{}", self.player_name(seat), deck.name),
            None => deck.name.clone(),
        }
    }

    pub fn card_name(&self, card: usize) -> String {
        let card = &self.cards[card];
        let kind = &self.card_kinds[card.kind];
        let values = card.each.iter().zip(&kind.each);
        let values = values.map(|(&value, of)| self.number_name(value, of.names));
        std::iter::once(kind.name.clone()).chain(values).collect::<Vec<_>>().join(".")
    }

    pub fn faces(&self) -> &Faces {
        self.faces.get_or_init(|| {
            let (mut faces, mut known) = (Faces::default(), HashMap::new());
            for card in 0..self.cards.len() {
                faces.by_card.push(*known.entry(self.card_name(card)).or_insert_with_key(|name| {
                    faces.names.push(name.clone());
                    faces.names.len() - 1
                }));
            }
            faces
        })
    }

    /// A number, or its name in a `NAMES` list.
    pub fn number_name(&self, number: i32, list: Option<u32>) -> String {
        if list == Some(Type::YES_OR_NO) {
            return (number != 0).to_string();
        }
        let name = list.and_then(|list| {
            self.name_lists[list as usize].members.get((number as usize).checked_sub(1)?)
        });
        name.cloned().unwrap_or_else(|| number.to_string())
    }
}
