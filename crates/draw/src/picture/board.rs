//! A board: its size, its ground and its spots.

use ruleplay_core::scene::{Board, Colour, Ground, Piece, Scene, Spot};

use super::canvas::{Canvas, Point, Rect, edge, fill};
use super::piece;
use super::text::Text;
use crate::{theme, words};

/// The distance between rows of hexes that are 1 wide.
const HEX_ROW: f32 = 0.866;
/// A spot is never smaller, however large that makes the board.
const SMALLEST_CELL: f32 = 14.0;
/// In a smaller spot, names and constants could not be read.
const SMALLEST_LETTERED: f32 = 26.0;
const WIDEST_GROWN: f32 = 1400.0;
const TITLE: f32 = 24.0;

pub struct Plan<'a> {
    pub scene: &'a Scene,
    pub board: &'a Board,
    /// From the middle of a spot to that of the next.
    pub cell: f32,
    /// The spots' area, within the whole.
    area: Rect,
    size: Point,
    panel: Colour,
}

impl<'a> Plan<'a> {
    pub fn new(canvas: &mut Canvas, scene: &'a Scene, board: &'a Board) -> Plan<'a> {
        // A board may grow, and the frames of a GIF have one size.
        let at = scene.boards.iter().position(|it| std::ptr::eq(it, board));
        let (columns, rows) = board.extent();
        let (columns, mut rows) = (
            canvas.room(format!("columns {at:?}"), columns),
            canvas.room(format!("rows {at:?}"), rows),
        );
        if board.ground == Ground::Hexes {
            rows = (rows - 1.0) * HEX_ROW + 1.0 / HEX_ROW;
        }
        let crowd = board.stacks().iter().map(Vec::len).max().unwrap_or(0) as f32;
        let crowd = canvas.room(format!("crowd {at:?}"), crowd);
        let largest = match board.ground {
            Ground::Floor => 56.0,
            Ground::Points => 76.0,
            Ground::Tiles if board.spots.len() == 1 && crowd > 1.0 => 300.0,
            _ => (crowd.sqrt().ceil() * 64.0).max(if columns < 4.0 { 112.0 } else { 88.0 }),
        };
        let shares_page = scene.boards.len() > 1 || scene.panels.iter().any(|it| it.is_wide());
        let (most_width, most_height) = if shares_page { (800.0, 360.0) } else { (720.0, 500.0) };
        let cell = (most_width / columns).min(most_height / rows).min(largest);
        // Spots that go by their names need room for them, even if the picture grows.
        let is_named = matches!(board.ground, Ground::Tiles | Ground::Points);
        let roomy = if is_named { (WIDEST_GROWN / columns.max(rows)).min(46.0) } else { 0.0 };
        let cell = cell.max(roomy).max(SMALLEST_CELL).floor();
        let (near, far) = if board.rows.is_empty() { (10.0, 10.0) } else { (28.0, 12.0) };
        let top = far + if board.title.is_empty() { 0.0 } else { TITLE };
        let area = Rect::new((near, top), ((columns * cell).ceil(), (rows * cell).ceil()));
        let size = (near + area.width + far, top + area.height + near);
        Plan { scene, board, cell, area, size, panel: canvas.theme.panel }
    }

    pub fn size(&self) -> Point {
        self.size
    }

    pub fn centre(&self, spot: &Spot) -> Point {
        self.point(spot.x, spot.y)
    }

    pub fn point(&self, x: f32, y: f32) -> Point {
        let is_hex = self.board.ground == Ground::Hexes;
        let down = if is_hex { y * HEX_ROW + 0.5 / HEX_ROW } else { y + 0.5 };
        (self.area.x + (x + 0.5) * self.cell, self.area.y + down * self.cell)
    }

    /// What lies between the spots.
    pub fn backdrop(&self) -> Colour {
        match self.board.ground {
            Ground::Points => theme::of_board(self.board),
            Ground::Floor => theme::of_board(self.board).mix(Colour::BLACK, 0.45),
            _ => self.panel,
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        if canvas.is_measuring() && !self.board.pieces.iter().any(|it| it.handle.is_offered()) {
            return;
        }
        let (board, stacks) = (self.board, self.board.stacks());
        canvas.rect(Rect::new((0.0, 0.0), self.size), 12.0, fill(self.backdrop()));
        let title = Text::new(&board.title, 13.0, self.backdrop().ink()).bold();
        canvas.write(title.within(self.area.width), (self.area.x, 19.0));
        self.axes(canvas);
        self.draw_sides(canvas);
        self.draw_paths(canvas);
        for (spot, stack) in board.spots.iter().zip(&stacks) {
            canvas.thing(&spot.handle, self.centre(spot), |canvas| self.spot(canvas, spot, stack));
        }
        self.draw_arrows(canvas);
        for (spot, stack) in board.spots.iter().zip(&stacks) {
            let ground = theme::of_spot(self.scene, board, spot);
            let (x, y) = self.centre(spot);
            let (space, drop) = match board.ground {
                // Clear of the name.
                Ground::Tiles if self.cell > 70.0 => (self.cell * 0.88 - 18.0, 6.0),
                Ground::Tiles => (self.cell * 0.84, 0.0),
                Ground::Points => (self.cell * 0.76, 0.0),
                Ground::Hexes => (self.cell * 0.9, 0.0),
                Ground::Squares => (self.cell * 0.95, 0.0),
                Ground::Floor => (self.cell, 0.0),
            };
            let draw = if board.ground == Ground::Floor || is_tiled(stack) {
                piece::draw_heap
            } else {
                piece::draw_stack
            };
            draw(canvas, self.scene, stack, (x, y + drop), space, ground);
            self.values_over_pieces(canvas, spot, stack);
            if spot.decisive {
                let width = (self.cell * 0.07).max(2.0);
                canvas.circle((x, y), self.cell * 0.43, edge(theme::INK, width * 1.6));
                canvas.circle((x, y), self.cell * 0.43, edge(theme::GOLD, width));
            }
        }
    }

    fn axes(&self, canvas: &mut Canvas) {
        let style = Text::new("", self.cell.min(17.0) * 0.72, canvas.theme.muted).centred();
        let shift = if self.board.ground == Ground::Hexes { 0.5 } else { 0.0 };
        let bottom = self.area.y + self.area.height;
        for (column, name) in self.board.columns.iter().enumerate() {
            let x = self.point(column as f32, 0.0).0;
            canvas.write(style.saying(name).within(self.cell), (x, bottom + 14.0));
        }
        for (row, name) in self.board.rows.iter().enumerate() {
            let (x, y) = self.point((self.board.rows.len() - 1 - row) as f32 * shift, row as f32);
            canvas.write(style.saying(name).within(24.0), (x - self.cell / 2.0 - 14.0, y));
        }
    }

    /// About the origin.
    fn spot(&self, canvas: &mut Canvas, spot: &Spot, stack: &[&Piece]) {
        let (cell, ground) = (self.cell, self.board.ground);
        let plain = theme::of_spot(self.scene, self.board, spot);
        let is_marked =
            ground != Ground::Floor && (spot.marked || stack.iter().any(|it| it.marked));
        // A tint would hide whose it is.
        let is_tinted = is_marked && spot.seat.is_none() && spot.colour.is_none();
        let colour = if is_tinted { plain.mix(theme::GOLD, 0.55) } else { plain };
        let square = |side: f32| Rect::around((0.0, 0.0), (side, side));
        match ground {
            Ground::Squares | Ground::Floor => canvas.rect(square(cell), 0.0, fill(colour)),
            Ground::Tiles => canvas.rect(square(cell * 0.9), (cell * 0.12).min(14.0), fill(colour)),
            Ground::Hexes => {
                let (across, down) = (cell / 2.0, cell / HEX_ROW / 4.0);
                let corners = [(0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)];
                let corners = corners.map(|(x, y)| (x as f32 * across, y as f32 * down));
                canvas.polygon(&corners, fill(colour).edged(plain.mix(Colour::BLACK, 0.35), 1.2));
            }
            Ground::Points => {
                let has_writing = spot.caption.is_some() || !spot.values.is_empty();
                let (line, is_large) = (self.path_colour(), has_writing || spot.colour.is_some());
                if is_marked {
                    let radius = if is_large || !stack.is_empty() { 0.4 } else { 0.22 };
                    canvas.circle(
                        (0.0, 0.0),
                        cell * radius,
                        fill(self.backdrop().mix(theme::GOLD, 0.8)),
                    );
                }
                let (radius, colour) = if is_large { (0.3, plain) } else { (0.09, line) };
                canvas.circle((0.0, 0.0), cell * radius, fill(colour).edged(line, cell * 0.03));
            }
        }
        if is_marked && !is_tinted && ground != Ground::Points {
            let bar = Rect::around((0.0, cell * 0.32), (cell * 0.4, cell * 0.06));
            canvas.rect(bar, cell * 0.03, fill(theme::GOLD.mix(Colour::BLACK, 0.2)));
        }
        let is_written_on = self.writing(canvas, spot, stack.is_empty(), colour);
        if spot.handle.is_offered() {
            let offer = theme::offer_on(plain);
            let ring = edge(offer, (cell * 0.06).clamp(1.5, 4.0));
            match ground {
                _ if stack.is_empty() && !is_written_on => {
                    let radius =
                        (cell * if ground == Ground::Points { 0.16 } else { 0.12 }).min(11.0);
                    canvas.circle((0.0, 0.0), radius, fill(offer));
                }
                Ground::Points => canvas.circle((0.0, 0.0), cell * 0.38, ring),
                Ground::Hexes => canvas.circle((0.0, 0.0), cell * 0.45, ring),
                _ => canvas.rect(square(cell * 0.88), (cell * 0.12).min(14.0), ring),
            }
        }
    }

    /// Returns whether anything stands in the middle.
    fn writing(&self, canvas: &mut Canvas, spot: &Spot, is_empty: bool, colour: Colour) -> bool {
        let (cell, is_point) = (self.cell, self.board.ground == Ground::Points);
        let under = if is_point { self.backdrop() } else { colour };
        let faint = under.mix(under.ink(), 0.62);
        let small = Text::new("", (cell * 0.21).clamp(8.0, 13.0), faint);
        if cell >= SMALLEST_LETTERED {
            let constants = words::texts(&spot.constants, " ");
            let corner = cell * 0.45 - (cell * 0.06).min(9.0);
            if is_point {
                let (x, y) = (cell * 0.25, cell * 0.38);
                let name = Text::new(&spot.name, (cell * 0.16).max(8.0), faint);
                match spot.name.chars().count() {
                    ..=3 => canvas.write(name.within(cell * 0.46), (x, -y)),
                    _ => {
                        let name = Text::new(&spot.name, (cell * 0.2).max(11.0), under.ink());
                        canvas.write(name.bold().centred().within(cell * 1.2), (0.0, -y))
                    }
                };
                let fainter = Text::new(&constants, 7.5, under.mix(under.ink(), 0.35));
                canvas.write(fainter.within(cell * 0.46), (x, y));
            } else {
                canvas
                    .write(small.saying(&spot.name).within(corner * 1.5), (-corner, 5.0 - corner));
                let is_free = is_empty && spot.values.is_empty() && spot.caption.is_none();
                let (text, y) = match is_free && !spot.handle.is_offered() {
                    true => (Text::new(&constants, (cell * 0.34).min(22.0), faint), 0.0),
                    false => (small.saying(&constants), corner - 4.0),
                };
                canvas.write(text.centred().within(corner * 1.6), (0.0, y));
            }
            if let Some(seat) = spot.seat.filter(|_| self.board.ground == Ground::Tiles) {
                let mark = small.saying(&self.scene.players[seat].mark).right_aligned();
                canvas.write(mark, (corner, 5.0 - corner));
            }
        }
        let values = words::texts(&spot.values, " ");
        let lines: Vec<&str> = spot.caption.iter().chain([&values]).map(String::as_str).collect();
        let lines: Vec<&str> = lines.into_iter().filter(|line| !line.is_empty()).collect();
        if !is_empty {
            return false;
        }
        let size =
            (cell * if is_point { 0.26 } else { 0.36 }).min(34.0) / (lines.len() as f32).sqrt();
        for (index, line) in lines.iter().enumerate() {
            // A bold 0 would draw the eye to where there is nothing.
            let text = match *line {
                "0" => Text::new(line, size * 0.8, colour.mix(colour.ink(), 0.45)).centred(),
                _ => Text::new(line, size, colour.ink()).bold().centred(),
            };
            let y = (index as f32 - (lines.len() - 1) as f32 / 2.0) * size * 1.15;
            canvas.write(text.within(cell * if is_point { 0.54 } else { 0.8 }), (0.0, y));
        }
        !lines.is_empty()
    }

    /// Pieces take the middle of a spot, so its caption and values move to a tag on its edge.
    fn values_over_pieces(&self, canvas: &mut Canvas, spot: &Spot, stack: &[&Piece]) {
        let values = words::texts(&spot.values, " ");
        let content = format!("{} {values}", spot.caption.as_deref().unwrap_or_default());
        if stack.is_empty() || content.trim().is_empty() || self.cell < SMALLEST_LETTERED {
            return;
        }
        let size = (self.cell * 0.2).clamp(8.0, 13.0);
        let text = Text::new(content.trim(), size, theme::PAPER).centred().within(self.cell * 0.75);
        let tag = (text.width(canvas.fonts) + size * 0.7, size * 1.3);
        let ((x, y), corner) = (self.centre(spot), self.cell * 0.45);
        let rect = Rect::new((x + corner - tag.0, y + corner - tag.1), tag);
        canvas.rect(rect, size * 0.4, fill(theme::INK));
        canvas.write(text, rect.centre());
    }
}

/// Whether the other pieces of a spot stand on one card.
fn is_tiled(stack: &[&Piece]) -> bool {
    stack.iter().filter(|piece| piece.is_card()).count() == 1
}
