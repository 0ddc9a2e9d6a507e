//! Panels in cells: a line of title and facts, and under it the piles.

use std::collections::BTreeMap;

use ruleplay_core::scene::{Card, Face, Fact, Lay, Panel, Pile, Role};

use super::Pen;
use super::chip::{Chip, ink};
use super::sheet::{Sheet, clipped};
use crate::{theme, words};

impl Pen<'_> {
    pub(super) fn panels(&self, width: usize, is_beside: bool) -> Sheet {
        let (panels, gap) = (&self.scene.panels, usize::from(self.zoom < 2 || is_beside));
        let (table, mut seats): (Vec<_>, Vec<_>) = panels.iter().partition(|it| it.seat.is_none());
        // The viewer's cards lie nearest to where they type.
        seats.sort_by_key(|it| it.seat == self.scene.viewer && !it.piles.is_empty());
        let mut sheet = Sheet::default();
        table.iter().for_each(|panel| sheet.stack(gap, self.panel(panel, width)));
        let half = width.saturating_sub(2) / 2;
        if let [first, second] = seats[..]
            && [first, second].iter().all(|it| (1..=half).contains(&self.tape_width(it)))
        {
            let mut pair = self.panel(first, half);
            pair.place(half + 2, 0, self.panel(second, half));
            sheet.stack(gap, pair);
            return sheet;
        }
        let gap = if is_beside && seats.len() > 3 { 0 } else { gap };
        seats.iter().for_each(|panel| sheet.stack(gap, self.panel(panel, width)));
        sheet
    }

    fn panel(&self, panel: &Panel, width: usize) -> Sheet {
        let title = Some(self.title(panel, width)).filter(|title| title.width > 0);
        let gauge = panel.gauge.iter().map(|it| Fact::new(&it.name, it.left));
        let facts: Vec<_> = gauge.chain(panel.facts.iter().cloned()).collect();
        let dice = panel.dice.iter().map(|die| {
            let mut sheet = Sheet::of(&format!("{} ", clipped(&die.name, 12)), ink(theme::MUTED));
            let face = if self.view.colour {
                format!(" {} ", die.value)
            } else {
                format!("|{}|", die.value)
            };
            sheet.append(&face, ink(theme::INK).bg(super::rgb(theme::PAPER)).bold());
            sheet
        });
        let facts = facts.iter().map(|it| fact(it, width));
        let mut sheet =
            Sheet::flowing(title.into_iter().chain(facts).chain(dice).collect(), width, 2);
        // Tapes that lie side by side stay level, whichever heading is the longer.
        if !panel.tape.is_empty() && width < self.view.width.min(60) {
            sheet.reach(0, 2);
        }
        let piles = panel.piles.iter().map(|it| self.pile(panel, it, width.saturating_sub(2)));
        let piles = Sheet::flowing(piles.collect(), width.saturating_sub(2), 2);
        if piles.height == 1
            && sheet.height == 1
            && self.zoom == 3
            && sheet.width + 2 + piles.width <= width
        {
            sheet.place(sheet.width + 2, 0, piles);
        } else if piles.height > 0 {
            sheet.place(2, sheet.height, piles);
        }
        sheet.stack(0, self.tape(panel, width));
        sheet.stack(0, self.routines(panel, width));
        sheet
    }

    fn title(&self, panel: &Panel, width: usize) -> Sheet {
        let mut sheet = Sheet::default();
        if let Some(seat) = panel.seat {
            let player = &self.scene.players[seat];
            sheet.append(
                if self.scene.to_move == Some(seat) { "▶ " } else { "  " },
                ink(theme::GOLD),
            );
            let text = format!("{} {}", player.mark, words::seat_title(self.scene, seat));
            sheet.place(2, 0, self.chip(&Chip::filled(&panel.handle, text, player.colour)));
        }
        if !panel.title.is_empty() {
            let title = clipped(&panel.title, width.saturating_sub(sheet.width + 1));
            sheet.write(sheet.width + usize::from(sheet.width > 0), 0, &title, ink(theme::MUTED));
        }
        sheet
    }

    fn pile(&self, panel: &Panel, pile: &Pile, width: usize) -> Sheet {
        let is_near = panel.seat.is_none() || panel.seat == self.scene.viewer;
        let rows = if self.zoom == 0 || (self.zoom == 1 && is_near) { 3 } else { 1 };
        let rows = if self.view.colour { rows } else { 1 };
        let text =
            format!("{} {}", clipped(&words::spaced(&pile.name), width / 3), pile.cards.len());
        let shade = if pile.handle.is_offered() { theme::OFFER } else { theme::MUTED };
        let label = match pile.handle.is_offered() {
            true => self.chip(&Chip {
                handle: &pile.handle,
                text,
                ink: shade,
                fill: None,
                marked: false,
            }),
            false => Sheet::of(&text, ink(shade)),
        };
        let (left, mut sheet) = (label.width + 1, Sheet::default());
        sheet.place(0, rows / 2, label);
        let (room, count) = (width.saturating_sub(left), pile.cards.len());
        let is_closed = pile.cards.iter().all(|it| it.face.is_none() && !it.handle.is_offered());
        let card = |card: &Card, in_full| self.tall_chip(&self.card(card, in_full, room), rows);
        let drawn = pile.drawn_cards();
        // A small screen has room only for the latest that a player has gathered.
        let is_cut = pile.role == Role::Tableau
            && self.zoom == 3
            && !drawn.iter().any(|it| it.handle.is_offered());
        let lay = if is_cut && pile.lay == Lay::Spread { Lay::Fan } else { pile.lay };
        let cards = match (lay, pile.cards.last()) {
            (_, None) => return sheet,
            (_, Some(top)) if is_closed => {
                let backs = if pile.lay == Lay::Stack { 1 } else { count.min(13) };
                let chip = Chip::filled(&top.handle, "▒".repeat(backs), theme::CARD_BACK);
                self.tall_chip(&Chip { ink: theme::MUTED, ..chip }, rows)
            }
            (Lay::Stack, Some(top)) => card(top, self.zoom < 2),
            (Lay::Spread, _) => {
                let in_full = self.zoom == 0 && count <= 3;
                Sheet::flowing(drawn.iter().map(|it| card(it, in_full)).collect(), room, 1)
            }
            (Lay::Fan, _) => {
                let most = if is_near { room.min(48) } else { room };
                let mut used = 0;
                let fits = |sheet: &Sheet| {
                    let is_top = used == 0;
                    used += sheet.width + 1;
                    is_top || used + 2 <= most
                };
                let tops = drawn.iter().rev().map(|it| card(it, false));
                let mut shown: Vec<_> = tops.take_while(fits).collect();
                if shown.len() < drawn.len() {
                    let mut dots = Sheet::default();
                    dots.write(0, rows / 2, "…", ink(theme::MUTED));
                    shown.push(dots);
                }
                shown.reverse();
                Sheet::flowing(shown, usize::MAX, 1)
            }
        };
        sheet.place(left, 0, cards);
        sheet
    }

    fn card<'a>(&self, card: &'a Card, in_full: bool, room: usize) -> Chip<'a> {
        let Some(face) = &card.face else {
            return Chip::filled(&card.handle, "▒".to_owned(), theme::CARD_BACK);
        };
        let copies = if card.copies > 1 { format!(" ×{}", card.copies) } else { String::new() };
        let text = clipped(&(face_text(face, in_full) + &copies), room.saturating_sub(2));
        let chip = match face.colour {
            Some(colour) if self.scene.large_cards => Chip::filled(&card.handle, text, colour),
            colour => Chip {
                ink: colour.map_or(theme::INK, |colour| colour.legible_on(theme::PAPER)),
                ..Chip::filled(&card.handle, text, theme::PAPER)
            },
        };
        Chip { marked: card.marked, ..chip }
    }
}

/// `Q♠`, `Skip Ember`, `Silver 3/2`, or in full `Silver, cost 3, money 2`.
fn face_text(face: &Face, in_full: bool) -> String {
    let diagram = diagram(face);
    let title = format!("{} {diagram}", words::title(face)).trim().to_owned();
    match in_full {
        _ if face.values.is_empty() => title,
        true => face.values.iter().fold(title, |text, it| format!("{text}, {}", words::named(it))),
        false => format!("{title} {}", Vec::from_iter(face.values.iter().map(brief)).join("/")),
    }
}

/// `2`, or of a family `2Ru 1Ja`.
fn brief(fact: &Fact) -> String {
    let part = |it: &Fact| format!("{}{}", it.text, String::from_iter(it.name.chars().take(2)));
    if fact.parts.is_empty() {
        fact.text.clone()
    } else {
        Vec::from_iter(fact.parts.iter().map(part)).join(" ")
    }
}

/// The first letters of the edges, clockwise, or the shape in Braille dots, four rows to a line.
pub(super) fn diagram(face: &Face) -> String {
    const DOTS: [[u32; 2]; 4] = [[1, 8], [2, 16], [4, 32], [64, 128]];
    let mut cells = BTreeMap::<_, u32>::new();
    for &(x, y) in &face.shape {
        *cells.entry((y / 4, x / 2)).or_default() |= DOTS[y as usize % 4][x as usize % 2];
    }
    let dots = cells.into_values().filter_map(|dots| char::from_u32(0x2800 + dots));
    face.edges.iter().map(|it| words::initial(&it.text)).chain(dots.map(String::from)).collect()
}

fn fact(fact: &Fact, width: usize) -> Sheet {
    let mut sheet = Sheet::default();
    if !fact.name.is_empty() {
        sheet.append(
            &format!("{} ", clipped(&words::spaced(&fact.name), width / 2)),
            ink(theme::MUTED),
        );
    }
    let part = |(at, it): (usize, &Fact)| {
        (format!("{}{} {}", if at > 0 { " " } else { "" }, it.text, it.name), it.colour)
    };
    let mut parts: Vec<_> = fact.parts.iter().enumerate().map(part).collect();
    parts.extend(parts.is_empty().then(|| (fact.text.clone(), fact.colour)));
    for (text, colour) in parts {
        let colour = colour.map_or(theme::TEXT, |colour| colour.legible_on(theme::BACKGROUND));
        sheet.append(&clipped(&text, width.saturating_sub(sheet.width)), ink(colour).bold());
    }
    sheet
}
