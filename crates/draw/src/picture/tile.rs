//! Cards that are pieces: their shapes, their edges, and a card that lies on a board.

use std::f32::consts::{PI, TAU};

use ruleplay_core::scene::{Colour, Face, Fact};

use super::canvas::{Canvas, Point, Rect, edge, fill};
use super::text::Text;
use crate::{theme, words};

/// A square of a shape is no larger, so that shapes can be compared.
const SMALL_SHAPE: u32 = 5;

/// The shape or the edges, in a square with this side.
pub fn diagram(canvas: &mut Canvas, face: &Face, (x, y): Point, side: f32) {
    if !face.edges.is_empty() {
        return canvas.at((x, y), |canvas| edges(canvas, &face.edges, side));
    }
    let count = |of: fn(&(u32, u32)) -> u32| face.shape.iter().map(of).max().unwrap_or(0) + 1;
    let (columns, rows) = (count(|it| it.0), count(|it| it.1));
    let cell = side / columns.max(rows).max(SMALL_SHAPE) as f32;
    let offset = |at: u32, of: u32| (at as f32 - (of - 1) as f32 / 2.0) * cell;
    let paint = fill(face.colour.unwrap_or(theme::CARD_BAND)).edged(theme::PAPER, 1.0);
    for &(column, row) in &face.shape {
        let centre = (x + offset(column, columns), y + offset(row, rows));
        canvas.rect(Rect::around(centre, (cell, cell)), 1.0, paint);
    }
}

/// About the origin: a wedge for each edge, with its first letter.
fn edges(canvas: &mut Canvas, edges: &[Fact], side: f32) {
    let count = edges.len() as f32;
    let (reach, first) =
        (side / 2.0 / (PI / count).cos(), if edges.len() == 4 { -0.5 } else { 0.0 });
    let point = |turns: f32, reach: f32| {
        let (sin, cos) = ((turns + first) * TAU / count).sin_cos();
        (reach * sin, -reach * cos)
    };
    for (edge, turns) in edges.iter().zip((0u8..).map(f32::from)) {
        let colour = edge.colour.unwrap_or(theme::PAPER);
        let rim = if edge.colour.is_some() { colour } else { theme::MUTED };
        let corners = [(0.0, 0.0), point(turns, reach), point(turns + 1.0, reach)];
        canvas.polygon(&corners, fill(colour).edged(rim, 0.5));
        let letter = words::initial(&edge.text);
        let text = Text::new(&letter, side * 0.2, colour.mix(colour.ink(), 0.7)).centred();
        canvas.write(text.within(side * 0.3), point(turns + 0.5, side * 0.37));
    }
    let corners: Vec<_> = (0..edges.len()).map(|turns| point(turns as f32, reach)).collect();
    canvas.polygon(&corners, edge(theme::INK, 1.0));
}

/// About the origin, in a square with this side. `under` is written below its title.
pub fn on_board(canvas: &mut Canvas, face: Option<&Face>, under: &str, side: f32) {
    let rect = Rect::around((0.0, 0.0), (side * 0.92, side * 0.92));
    let (paper, title) = match face {
        Some(face) if !face.edges.is_empty() => return edges(canvas, &face.edges, side),
        Some(face) => (face.colour.unwrap_or(theme::PAPER), words::title(face)),
        None => (theme::CARD_BACK, String::new()),
    };
    canvas.rect(rect, side * 0.1, fill(paper).edged(paper.mix(Colour::BLACK, 0.3), 1.0));
    if canvas.image(face.and_then(|it| it.image.as_deref()), rect.grown(-1.0)) {
        return;
    }
    let values = face.map(|face| words::texts(&face.values, " ")).unwrap_or_default();
    let lines: Vec<_> = [&title, &values, under].into_iter().filter(|it| !it.is_empty()).collect();
    for (row, line) in lines.iter().enumerate() {
        let y = (row as f32 - (lines.len() - 1) as f32 / 2.0) * side * 0.28;
        let text = Text::new(line, (side * 0.26).min(20.0), paper.ink()).bold().centred();
        canvas.write(text.within(side * 0.84), (0.0, y));
    }
}
