//! A board in cells: how large its spots are, its axes and its lines.

use ratatui::style::Style;
use ruleplay_core::scene::{Board, Ground, Link};

use super::Pen;
use super::chip::{ink, rgb};
use super::sheet::{Sheet, clipped, columns};
use super::spot::Content;
use crate::theme;

/// Columns and rows.
pub(super) type Size = (usize, usize);

/// With its gap.
const NARROWEST_TILE: usize = 6;

impl Pen<'_> {
    /// From one spot to the next, unless what they hold needs more.
    fn pitch(&self, ground: Ground) -> Size {
        let by_zoom = match ground {
            Ground::Squares => [(7, 3), (5, 2), (5, 2), (3, 1)],
            Ground::Floor => [(8, 3), (6, 2), (5, 2), (4, 1)],
            Ground::Hexes => [(6, 2), (6, 2), (4, 1), (4, 1)],
            Ground::Tiles => [(10, 4), (8, 3), (7, 2), (7, 1)],
            Ground::Points => [(9, 4), (7, 3), (6, 2), (5, 2)],
        };
        by_zoom[self.zoom]
    }

    /// A quick test, which spares drawing a vast board at every zoom.
    pub(super) fn may_fit(&self, board: &Board) -> bool {
        let ((across, down), (width, height)) = (board.extent(), self.pitch(board.ground));
        (across as usize - 1) * width <= self.view.width
            && (down as usize - 1) * height <= self.view.height
    }

    pub(super) fn board(&self, board: &Board) -> Sheet {
        let contents = self.contents(board);
        let (pitch, size) = self.sizes(board, &contents);
        let margin = board.rows.iter().map(|name| columns(name) + 1).max().unwrap_or(0);
        let is_graph = board.ground == Ground::Points;
        let inset = usize::from(is_graph && self.zoom < 3);
        let corner = |x: f32, y: f32| {
            (margin + inset + (x * pitch.0 as f32) as usize, inset + (y * pitch.1 as f32) as usize)
        };
        let corners: Vec<_> = board.spots.iter().map(|spot| corner(spot.x, spot.y)).collect();
        let bottom = corners.iter().map(|it| it.1 + size.1 + inset).max().unwrap_or(0);

        let mut sheet = Sheet::default();
        if is_graph {
            let right = corners.iter().map(|it| it.0 + size.0 + inset).max().unwrap_or(0);
            fill(&mut sheet, (right, bottom), Style::new().bg(rgb(theme::of_board(board))));
            let middles: Vec<_> = corners.iter().map(|(x, y)| (x + size.0 / 2, *y)).collect();
            let ground = theme::of_board(board);
            let style = ink(ground.mix(ground.ink(), 0.6));
            board.links.iter().for_each(|&link| draw_link(&mut sheet, link, &middles, style));
        }
        for (content, &(x, y)) in contents.iter().zip(&corners) {
            sheet.place(x, y, self.spot(board, content, size));
        }
        let shift = if board.ground == Ground::Hexes { 0.5 } else { 0.0 };
        for (row, name) in board.rows.iter().enumerate() {
            let (x, y) = corner((board.rows.len() - 1 - row) as f32 * shift, row as f32);
            sheet.write(x - 1 - columns(name), y + (size.1 - 1) / 2, name, ink(theme::MUTED));
        }
        let bottom = bottom.max(board.rows.len() * pitch.1);
        for (column, name) in board.columns.iter().enumerate() {
            let x = corner(column as f32, 0.0).0 + size.0.saturating_sub(columns(name)) / 2;
            sheet.write(x, bottom, name, ink(theme::MUTED));
        }
        if board.title.is_empty() {
            return sheet;
        }
        let mut titled = Sheet::of(&clipped(&board.title, self.view.width), ink(theme::MUTED));
        titled.stack(0, sheet);
        titled
    }

    /// From one spot to the next, and of one spot. Both grow for what spots hold, where there is room.
    fn sizes(&self, board: &Board, contents: &[Content]) -> (Size, Size) {
        let (mut width, mut height) = self.pitch(board.ground);
        let gap = usize::from(!matches!(board.ground, Ground::Squares | Ground::Floor));
        let room = (self.view.width.saturating_sub(4) as f32 / board.extent().0) as usize;
        let is_tiled = board.ground == Ground::Tiles;
        let is_roomy = is_tiled && board.spots.len() <= 12;
        let needed = contents.iter().map(|content| content.width(is_roomy)).max().unwrap_or(0);
        if board.ground != Ground::Floor {
            width = if is_tiled { width.min(room.max(NARROWEST_TILE)) } else { width };
            width = width.max((needed + gap).min(room));
            width += usize::from(board.ground == Ground::Hexes && width % 2 == 1);
        }
        if is_roomy {
            let rows = contents.iter().map(|content| content.rows(width - gap)).max().unwrap_or(0);
            height = height.max(rows.min(8) + 1 + usize::from(self.zoom < 2));
        }
        let size = match board.ground {
            Ground::Points => (width - gap - (width - gap + 1) % 2, 1),
            Ground::Tiles if self.zoom < 2 => (width - gap, height - 1),
            _ => (width - gap, height),
        };
        ((width, height), size)
    }
}

pub(super) fn fill(sheet: &mut Sheet, (width, height): Size, style: Style) {
    // No line of text is longer than this.
    const RUN: usize = 200;
    for y in 0..height {
        for x in (0..width).step_by(RUN) {
            sheet.write(x, y, &" ".repeat(RUN.min(width - x)), style);
        }
    }
}

fn draw_link(sheet: &mut Sheet, link: Link, middles: &[Size], style: Style) {
    let (Link::Path { from, to } | Link::OneWay { from, to }) = link else { return };
    let [(x, y), (end_x, end_y)] =
        [from, to].map(|it| (middles[it].0 as f32, middles[it].1 as f32));
    let (across, down) = (end_x - x, end_y - y);
    let is_flat = across.abs() > 5.0 * down.abs();
    let (stroke, head) = match () {
        _ if is_flat => ("─", if across > 0.0 { "▸" } else { "◂" }),
        _ if across.abs() < down.abs() => ("│", if down > 0.0 { "▾" } else { "▴" }),
        _ if across * down > 0.0 => ("╲", if down > 0.0 { "↘" } else { "↖" }),
        _ => ("╱", if down > 0.0 { "↙" } else { "↗" }),
    };
    let steps = if is_flat { across.abs() } else { down.abs() } as usize;
    for step in 1..steps {
        let share = step as f32 / steps as f32;
        let is_head = matches!(link, Link::OneWay { .. }) && step == steps / 2;
        let (x, y) = ((x + across * share).round(), (y + down * share).round());
        sheet.write(x as usize, y as usize, if is_head { head } else { stroke }, style);
    }
}
