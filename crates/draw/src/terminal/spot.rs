//! One spot of a board in cells, with its writing and its pieces.

use ratatui::style::Style;
use ruleplay_core::scene::{Art, Board, Colour, Figure, Ground, Handle, Link, Piece, Spot};

use super::Pen;
use super::board::{Size, fill};
use super::chip::{Chip, ink, rgb};
use super::panel::diagram;
use super::sheet::{Sheet, clipped, columns};
use crate::{theme, words};

pub(super) struct Content<'a> {
    spot: &'a Spot,
    /// Its name, and where its arrows lead.
    name: String,
    /// Its caption and values.
    writing: String,
    pieces: Vec<&'a Piece>,
    chips: Vec<Chip<'a>>,
}

impl Content<'_> {
    /// The columns that it would like: for all its pieces in a row, or else for the widest.
    pub fn width(&self, is_roomy: bool) -> usize {
        let chips = self.chips.iter().map(Chip::width);
        let pieces = if is_roomy { chips.sum() } else { chips.max().unwrap_or(0) };
        pieces.max(columns(&self.writing) + 2).max(columns(&self.name) + 2)
    }

    pub fn rows(&self, width: usize) -> usize {
        let widest = self.chips.iter().map(Chip::width).max().unwrap_or(1);
        self.chips.len().div_ceil((width / widest).max(1)).max(1)
    }
}

impl Pen<'_> {
    pub(super) fn contents<'a>(&self, board: &'a Board) -> Vec<Content<'a>> {
        let content = |(spot, mut pieces): (&'a Spot, Vec<&'a Piece>)| {
            pieces.sort_by_key(|piece| piece.seat);
            let values = words::texts(&spot.values, " ");
            let writing = format!("{} {values}", spot.caption.as_deref().unwrap_or_default());
            let chips = pieces.iter().map(|piece| self.piece_chip(piece, spot)).collect();
            Content { spot, name: spot.name.clone(), writing: writing.trim().into(), pieces, chips }
        };
        let mut contents: Vec<_> = board.spots.iter().zip(board.stacks()).map(content).collect();
        for link in &board.links {
            if let &Link::Arrow { from, to } = link {
                let (target, sign) = (&board.spots[to], if to > from { '↑' } else { '↓' });
                let name = target.handle.label.split(' ').next().unwrap_or_default();
                contents[from].name += &format!("{sign}{name}");
            }
        }
        contents
    }

    fn piece_chip<'a>(&self, piece: &'a Piece, spot: &Spot) -> Chip<'a> {
        let title;
        let symbol = match &piece.figure {
            Figure::Card { face: None } => "▒",
            Figure::Card { face: Some(face) } => {
                title = if face.edges.is_empty() { words::title(face) } else { diagram(face) };
                &title
            }
            Figure::Disc { symbol, .. } => symbol.as_deref().unwrap_or_default(),
            Figure::Word { text, .. } => text,
            Figure::Art { index } => self.scene.art[*index].small_sprite,
        };
        let mark = piece.seat.map_or("", |seat| &self.scene.players[seat].mark);
        let symbol = if symbol == mark { "" } else { symbol };
        let values = words::texts(&piece.values, ",");
        let colon =
            if values.is_empty() || (symbol.is_empty() && mark.is_empty()) { "" } else { ":" };
        let text = format!(
            "{mark}{}{colon}{values}",
            clipped(symbol, if piece.is_card() { 6 } else { 4 })
        );
        let text = if text.is_empty() { "●".to_owned() } else { text };
        Chip {
            marked: piece.marked || spot.marked || spot.decisive,
            ..Chip::filled(&piece.handle, text, piece.colour)
        }
    }

    pub(super) fn spot(&self, board: &Board, content: &Content, size: Size) -> Sheet {
        let (spot, ground) = (content.spot, board.ground);
        let mut colour = theme::of_spot(self.scene, board, spot);
        for side in &board.sides {
            if side.points.iter().any(|it| (it.0 - spot.x).abs() + (it.1 - spot.y).abs() < 0.6) {
                colour = colour.mix(self.scene.players[side.seat].colour, 0.35);
            }
        }
        if matches!(ground, Ground::Hexes | Ground::Tiles)
            && size.1 == 1
            && spot.y as usize % 2 == 1
        {
            colour = colour.mix(Colour::BLACK, 0.1);
        }
        if self.is_at(&spot.handle) {
            colour = theme::OFFER;
        } else if spot.decisive {
            colour = theme::GOLD;
        } else if spot.marked
            && spot.seat.is_none()
            && !matches!(ground, Ground::Floor | Ground::Points)
        {
            colour = colour.mix(theme::GOLD, 0.55);
        }
        let mut sheet = Sheet::default();
        if ground == Ground::Points {
            sheet.reach(size.0, size.1);
        } else {
            fill(&mut sheet, size, Style::new().bg(rgb(colour)));
        }
        if ground == Ground::Floor {
            self.on_floor(&mut sheet, content.pieces.last().copied(), colour);
            if let Some(top) = content.pieces.last() {
                sheet.write(0, 0, &words::texts(&top.values, ""), ink(theme::TEXT));
            }
            // A floor is painted only where it is a border, and colour is never the only cue.
            for row in (0..size.1).filter(|_| content.spot.colour.is_some()) {
                sheet.write(0, row, &"▓".repeat(size.0), ink(colour));
            }
            if let [.., under, _] = content.pieces[..] {
                sheet.write(size.0 - 1, size.1 - 1, "+", ink(under.colour));
            }
        } else {
            self.furnish(&mut sheet, content, colour, ground);
        }
        // A click on a piece means the piece, so its target comes first.
        self.offer(&mut sheet, &spot.handle);
        if spot.marked || content.pieces.iter().any(|piece| piece.marked) {
            let is_followed = ground != Ground::Floor || content.pieces.iter().any(|it| it.marked);
            sheet.focus = is_followed.then_some((0, 0));
        }
        sheet
    }

    fn furnish(&self, sheet: &mut Sheet, content: &Content, colour: Colour, ground: Ground) {
        let (spot, (width, height)) = (content.spot, (sheet.width, sheet.height));
        let faint = colour.mix(colour.ink(), 0.6);
        let has_heading = height > 1 && (ground == Ground::Tiles || !content.name.is_empty());
        if has_heading {
            let mark = spot.seat.map_or("", |seat| &self.scene.players[seat].mark);
            let aside = format!("{} {mark}", words::texts(&spot.constants, " "));
            let aside = clipped(aside.trim(), width.saturating_sub(columns(&content.name) + 1));
            sheet.write(0, 0, &clipped(&content.name, width), ink(faint));
            sheet.write(width - columns(&aside), 0, &aside, ink(faint));
        }
        let (top, rows) = (usize::from(has_heading), height - usize::from(has_heading));
        let is_shared = rows > 1 && !content.chips.is_empty() && !content.writing.is_empty();
        if is_shared {
            let writing = clipped(&content.writing, width);
            sheet.write(width - columns(&writing), height - 1, &writing, ink(colour.ink()));
        }
        let rows = rows - usize::from(is_shared);
        let inner = if content.chips.is_empty() {
            self.empty(content, has_heading, (colour, faint), width)
        } else {
            self.crowd(&content.chips, (width, rows))
        };
        let (x, y) =
            (width.saturating_sub(inner.width) / 2, top + rows.saturating_sub(inner.height) / 2);
        let right = (x + inner.width).min(width - 1);
        sheet.place(x, y, inner);
        if spot.handle.is_offered() && !content.chips.is_empty() {
            let [open, close] = if self.is_at(&spot.handle) { [">", "<"] } else { ["[", "]"] };
            let y = top + (rows - 1) / 2;
            sheet.write(x.saturating_sub(1), y, open, ink(colour.ink()).bg(rgb(colour)).bold());
            sheet.write(right, y, close, ink(colour.ink()).bg(rgb(colour)).bold());
        }
    }

    fn empty(
        &self,
        content: &Content,
        has_heading: bool,
        (colour, faint): (Colour, Colour),
        width: usize,
    ) -> Sheet {
        let (spot, offer) = (content.spot, theme::offer_on(colour));
        let constants = words::texts(&spot.constants, " ");
        let (text, shade) = match () {
            _ if !content.writing.is_empty() => (content.writing.as_str(), colour.ink()),
            _ if !has_heading && !content.name.is_empty() => (content.name.as_str(), faint),
            _ if !has_heading && !constants.is_empty() => (constants.as_str(), faint),
            _ if spot.handle.is_offered() && !self.is_at(&spot.handle) => {
                return Sheet::of(if self.view.colour { "•" } else { "+" }, ink(offer).bold());
            }
            _ if self.view.colour && !spot.handle.is_offered() => return Sheet::default(),
            _ => ("·", faint),
        };
        if !spot.handle.is_offered() {
            let style = if content.writing.is_empty() { ink(shade) } else { ink(shade).bold() };
            let is_ringed =
                spot.marked && !content.writing.is_empty() && columns(text) + 2 <= width;
            let text = if is_ringed { format!("({text})") } else { clipped(text, width) };
            return Sheet::of(&text, style);
        }
        let text = clipped(text, width.saturating_sub(2).max(1));
        let chip = Chip { handle: &spot.handle, text, ink: offer, fill: None, marked: false };
        let mut sheet = self.chip(&chip);
        sheet.targets.clear();
        sheet
    }

    /// As large as they fit: tall, with their ends, without, or only the first few.
    fn crowd(&self, chips: &[Chip], (width, rows): Size) -> Sheet {
        if let [only] = chips
            && only.width() <= width
        {
            let has_margin = only.width() + 4 <= width && rows >= 3;
            let text = if has_margin { format!(" {} ", only.text) } else { only.text.clone() };
            return self.tall_chip(&Chip { text, ..only.clone() }, rows);
        }
        let whole = Sheet::flowing(chips.iter().map(|chip| self.chip(chip)).collect(), width, 0);
        if whole.width <= width && whole.height <= rows {
            return whole;
        }
        let bare = |chip: &Chip| self.bare_chip(chip, &clipped(&chip.text, width));
        let mut count = chips.len().min(width * rows);
        loop {
            let mut parts: Vec<_> = chips[..count].iter().map(bare).collect();
            parts.extend((count < chips.len()).then(|| Sheet::of("+", ink(theme::INK))));
            let sheet = Sheet::flowing(parts, width, 0);
            if sheet.height <= rows || count == 0 {
                return sheet;
            }
            count -= 1;
        }
    }

    fn on_floor(&self, sheet: &mut Sheet, piece: Option<&Piece>, floor: Colour) {
        let (width, height) = (sheet.width, sheet.height);
        let middle = (height - 1) / 2;
        let Some(piece) = piece else {
            return sheet.write((width - 1) / 2, middle, "·", ink(floor.mix(Colour::WHITE, 0.16)));
        };
        let inner = match &piece.figure {
            Figure::Art { index } => sprite(&self.scene.art[*index], piece.colour, (width, height)),
            Figure::Word { text, lit: true } => {
                self.lit_word(&piece.handle, text, piece.colour, (width, height))
            }
            Figure::Word { text, .. } => {
                let mut word = Sheet::default();
                word.write(0, middle, text, ink(piece.colour.mix(floor, 0.15)));
                word.reach(0, height);
                word
            }
            Figure::Disc { .. } | Figure::Card { .. } => {
                self.chip(&self.piece_chip(piece, &Spot::default()))
            }
        };
        sheet.place(
            width.saturating_sub(inner.width) / 2,
            height.saturating_sub(inner.height) / 2,
            inner,
        );
    }

    /// In capitals, on a tile.
    fn lit_word(
        &self,
        handle: &Handle,
        word: &str,
        colour: Colour,
        (width, height): Size,
    ) -> Sheet {
        let chip = Chip {
            ink: theme::INK,
            ..Chip::filled(handle, format!("{:^4}", word.to_uppercase()), colour)
        };
        if chip.width() <= width {
            return self.tall_chip(&chip, height);
        }
        let mut sheet = self.bare_chip(&chip, &chip.text);
        if height > 1 && self.view.colour {
            sheet.write(0, 1, &"▀".repeat(sheet.width), ink(colour));
        }
        sheet
    }
}

/// A sprite that is one character all over is a texture, and fills its spot.
fn sprite(art: &Art, colour: Colour, (width, height): Size) -> Sheet {
    let mut sheet = Sheet::default();
    let mut characters = art.sprite.iter().flat_map(|line| line.chars());
    let texture = characters.next().filter(|&first| characters.all(|other| other == first));
    let lines = match texture {
        Some(texture) => vec![texture.to_string().repeat(width); height],
        None if height > 1 => art.sprite.map(str::to_owned).into(),
        None => vec![art.small_sprite.to_owned()],
    };
    let style = if texture.is_some() {
        ink(colour.mix(theme::BACKGROUND, 0.4))
    } else {
        ink(colour).bold()
    };
    lines.iter().enumerate().for_each(|(y, line)| sheet.write(0, y, line, style));
    sheet
}
