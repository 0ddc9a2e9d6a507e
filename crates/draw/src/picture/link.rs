//! The lines between spots.

use ruleplay_core::scene::{Colour, Ground, Link};

use super::board::Plan;
use super::canvas::{Canvas, Point, edge, fill, points};
use crate::theme;

/// For an arrow to a later spot, and to an earlier one.
const LEAPS: [Colour; 2] = [Colour::hex(0x1f8f6b), Colour::hex(0xb8386b)];

impl Plan<'_> {
    pub fn path_colour(&self) -> Colour {
        let ground = theme::of_board(self.board);
        match self.board.ground {
            Ground::Points => ground.mix(ground.ink(), 0.72),
            _ => ground.mix(self.backdrop(), 0.35),
        }
    }

    pub fn draw_sides(&self, canvas: &mut Canvas) {
        for side in &self.board.sides {
            let line: Vec<_> = side.points.iter().map(|&(x, y)| self.point(x, y)).collect();
            let paint = edge(self.scene.players[side.seat].colour, self.cell * 0.62);
            canvas.path(format_args!("M{}", points(&line)), paint);
        }
    }

    /// These lie under the spots.
    pub fn draw_paths(&self, canvas: &mut Canvas) {
        let (colour, is_thin) = (self.path_colour(), self.board.ground == Ground::Points);
        let width = self.cell * if is_thin { 0.045 } else { 0.3 };
        let stacks = self.board.stacks();
        for &link in &self.board.links {
            let (Link::Path { from, to } | Link::OneWay { from, to }) = link else { continue };
            // A route has its own colour, until it takes that of the piece on it.
            let route = [from, to].into_iter().find(|&it| self.board.spots[it].is_route);
            let (colour, width) =
                match route.map(|it| (stacks[it].last(), self.board.spots[it].colour)) {
                    Some((Some(piece), _)) => (piece.colour, self.cell * 0.26),
                    Some((None, paint)) => (paint.unwrap_or(colour), self.cell * 0.08),
                    None => (colour, width),
                };
            let [from, to] = [from, to].map(|spot| self.centre(&self.board.spots[spot]));
            canvas.line(from, to, edge(colour, width));
            if matches!(link, Link::OneWay { .. }) {
                let size = self.cell * 0.18;
                let middle = ((from.0 + to.0) / 2.0, (from.1 + to.1) / 2.0);
                canvas.polygon(&head(from, towards(middle, to, size / 2.0), size), fill(colour));
            }
        }
    }

    /// These lie over the spots, and bend so that those along a row stay apart.
    pub fn draw_arrows(&self, canvas: &mut Canvas) {
        for &link in &self.board.links {
            let Link::Arrow { from, to } = link else { continue };
            let colour = LEAPS[usize::from(to < from)];
            let [start, end] = [from, to].map(|spot| self.centre(&self.board.spots[spot]));
            let (across, down) = (end.0 - start.0, end.1 - start.1);
            let bend = (start.0 + across / 2.0 - down * 0.14, start.1 + down / 2.0 + across * 0.14);
            let (size, width) = (self.cell.min(60.0) * 0.32, self.cell.min(60.0) * 0.085);
            let neck = towards(end, bend, size * 0.7);
            let curve = format!("M{}Q{}", points(&[start]), points(&[bend, neck]));
            canvas.path(&curve, edge(theme::PAPER, width * 1.7));
            canvas.path(&curve, edge(colour, width));
            canvas.circle(start, width * 1.4, fill(colour));
            canvas.polygon(&head(bend, end, size), fill(colour));
        }
    }
}

/// The point `distance` from `from` on the way to `to`.
fn towards(from: Point, to: Point, distance: f32) -> Point {
    let (across, down) = (to.0 - from.0, to.1 - from.1);
    let share = distance / (across * across + down * down).sqrt().max(0.01);
    (from.0 + across * share, from.1 + down * share)
}

fn head(from: Point, tip: Point, size: f32) -> [Point; 3] {
    let base = towards(tip, from, size);
    let (across, down) = ((tip.1 - base.1) * 0.5, (base.0 - tip.0) * 0.5);
    [tip, (base.0 + across, base.1 + down), (base.0 - across, base.1 - down)]
}
