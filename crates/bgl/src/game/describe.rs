//! The whole position as plain text: grids as pictures, the rest as lists.

use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::world::{Board, Shape, World};

use super::position::{Entry, Printer};

impl Printer<'_> {
    pub fn text(&self) -> String {
        let world = &self.rules.world;
        let mut lines = Vec::new();
        for board in &world.boards {
            if let Shape::Grid { hex, .. } = board.shape {
                lines.extend((world.boards.len() > 1).then(|| board.name.clone()));
                lines.extend(self.grid(board, hex));
            }
        }
        let mut list = |name: String, parts: Vec<String>| {
            lines.extend((!parts.is_empty()).then(|| format!("{name}: {}", parts.join(", "))));
        };
        world.real_fields.iter().for_each(|field| list(world.field_name(field), self.field(field)));
        for seat in 0..world.players {
            let mut parts = self.changing(Class::Player, seat);
            parts.extend(
                (!self.memory.in_game().contains(seat) && !world.everyone_stays)
                    .then(|| "out".to_owned()),
            );
            list(world.player_name(seat), parts);
        }
        (0..world.decks.len()).for_each(|deck| list(world.deck_name(deck), self.deck(deck)));
        list(
            "variables".to_owned(),
            self.entries(None, 0).iter().map(|it| self.assignment(it)).collect(),
        );
        lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
    }

    fn grid(&self, board: &Board, hex: bool) -> Vec<String> {
        let (world, (width, height)) = (&self.rules.world, board.extent());
        let cell =
            |column: usize, row: usize| match world.field_at(board, column as i32, row as i32) {
                Some(field) => self
                    .memory
                    .tokens_on(self.rules, field)
                    .last()
                    .map_or(".".to_owned(), |top| self.mark(top)),
                None => String::new(),
            };
        let mut rows: Vec<Vec<String>> = vec![(1..=width).map(World::column_letters).collect()];
        rows.extend((1..=height).map(|row| (1..=width).map(|column| cell(column, row)).collect()));
        // Rows of hexes are half a cell apart, so a cell must be of even width.
        let widest = rows.iter().flatten().map(|text| text.chars().count()).max().unwrap_or(1);
        let (step, margin) =
            ((widest + 1).next_multiple_of(if hex { 2 } else { 1 }), height.to_string().len());
        let lines = rows.iter().enumerate().rev().map(|(row, cells)| {
            let label = if row == 0 { String::new() } else { row.to_string() };
            let margin = margin + if hex { row * step / 2 } else { 0 };
            let cells: String = cells.iter().map(|text| format!("{text:>step$}")).collect();
            format!("{label:>margin$} {cells}")
        });
        lines.collect()
    }

    /// The owner's seat, after as much of the kind's name as tells it from the other kinds.
    fn mark(&self, slot: usize) -> String {
        let (name, kinds) = (self.token_kind(slot), &self.rules.world.token_kinds);
        let is_unique = |start: &&str| {
            kinds.iter().all(|kind| kind.name == name || !kind.name.starts_with(start))
        };
        let start = name.char_indices().map(|(at, _)| &name[..at]).find(is_unique).unwrap_or(name);
        let owner = self.token_owner(slot).map_or("o".to_owned(), |seat| (seat + 1).to_string());
        format!("{start}{owner}")
    }

    /// What a picture does not show of a field.
    fn field(&self, field: usize) -> Vec<String> {
        let slots: Vec<_> = self.memory.tokens_on(self.rules, field).collect();
        let is_drawn = self
            .rules
            .world
            .board_of(field)
            .is_some_and(|it| matches!(it.shape, Shape::Grid { .. }));
        let is_plain = |&slot: &usize| self.entries(Some(Class::Token), slot).is_empty();
        let mut parts = Vec::new();
        if !is_drawn || slots.len() > 1 || !slots.iter().all(is_plain) {
            parts.extend(slots.iter().map(|&slot| {
                let owner = self.token_owner(slot).map(|seat| self.rules.world.player_name(seat));
                bracketed(
                    self.token_kind(slot),
                    owner.into_iter().chain(self.changing(Class::Token, slot)).collect(),
                )
            }));
        }
        let attributes = self.entries(Some(Class::Field), field).into_iter();
        parts.extend(
            attributes
                .filter(|it| it.can_change && it.value != Value::NULL)
                .map(|it| self.assignment(&it)),
        );
        parts
    }

    fn deck(&self, deck: usize) -> Vec<String> {
        let cards = self.memory.cards_in(self.rules, deck);
        let card =
            |card| bracketed(&self.rules.world.card_name(card), self.changing(Class::Card, card));
        let mut parts: Vec<_> = cards.map(card).collect();
        parts.extend(parts.is_empty().then(|| "empty".to_owned()));
        parts.extend(self.changing(Class::Deck, deck));
        parts
    }

    fn changing(&self, class: Class, index: usize) -> Vec<String> {
        let entries = self.entries(Some(class), index);
        entries
            .iter()
            .filter(|entry| entry.can_change)
            .map(|entry| self.assignment(entry))
            .collect()
    }

    fn assignment(&self, entry: &Entry) -> String {
        format!("{} = {}", entry.name, self.name(entry))
    }
}

fn bracketed(name: &str, details: Vec<String>) -> String {
    if details.is_empty() { name.to_owned() } else { format!("{name} ({})", details.join(", ")) }
}
