//! A scene as a picture: a heading, the boards and panels, and under them what is going on.

mod board;
mod canvas;
mod card;
mod counts;
mod footer;
mod link;
mod machine;
mod panel;
mod piece;
mod pile;
pub mod print;
mod text;
mod tile;

use std::collections::BTreeSet;

use foldhash::HashMap;
use ruleplay_core::mark::marked_svg;
use ruleplay_core::scene::{Panel, Pictures, Scene};

use self::canvas::{Canvas, Point, Purpose, Rect, fill};
use self::text::Text;
use crate::flow::flow;
use crate::font::Fonts;
use crate::{Image, Theme};

const MARGIN: f32 = 20.0;
const GAP: f32 = 12.0;
const HEADING: f32 = 54.0;
const LEAST_WIDTH: f32 = 520.0;
/// The width of a picture with cards or code.
const TABLE_WIDTH: f32 = 860.0;
/// The width of panels that stand beside a board.
const SIDE_WIDTH: f32 = 220.0;

/// A scene, and what is said of it.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub scene: &'a Scene,
    /// Stands opposite the title, as `Move 12` does.
    pub caption: &'a str,
    /// The picture ends a story, so its headline is a banner.
    pub closing: bool,
}

pub struct Svg {
    pub text: String,
    pub width: f32,
    pub height: f32,
}

/// Draws the frames of one game. Each part keeps the most room that it has needed in any, so frames
/// have one size and one layout once [`Artist::make_room`] has nothing to add for any of them.
#[derive(Default)]
pub struct Artist {
    fonts: Fonts,
    room: HashMap<String, f32>,
    missing: BTreeSet<char>,
    theme: Theme,
    pictures: Pictures,
}

impl Artist {
    pub fn new(theme: Theme, pictures: Pictures) -> Artist {
        Artist { theme, pictures, ..Artist::default() }
    }

    fn canvas(&mut self, purpose: Purpose) -> Canvas<'_> {
        Canvas::new((&mut self.fonts, &mut self.room), (self.theme, &self.pictures), purpose)
    }

    pub fn make_room(&mut self, frame: Frame) {
        draw(&mut self.canvas(Purpose::Measuring), frame);
    }

    /// A number that rises whenever a part is given more room.
    pub fn room_given(&self) -> f64 {
        self.room.values().copied().map(f64::from).sum()
    }

    /// Each thing in it is a `<g>` with `data-id`, a `<title>`, a `transform` that puts it in its
    /// place, and, if it offers any, `data-moves` with spaces between them.
    pub fn svg(&mut self, frame: Frame) -> Svg {
        let svg = self.document(frame, Purpose::Svg);
        Svg { text: marked_svg(&svg.text), ..svg }
    }

    /// With `scale` pixels to each unit of the SVG, as far as [`MAX_SIDE`](crate::MAX_SIDE) allows.
    /// A picture of over a million shapes and letters is an error.
    pub fn image(&mut self, frame: Frame, scale: f32) -> std::io::Result<Image> {
        let svg = self.document(frame, Purpose::Pixels);
        Image::of(&svg.text, (svg.width, svg.height), scale, self.theme.background)
    }

    /// The characters that images show as boxes, since the fonts lack them.
    pub fn missing_characters(&self) -> &BTreeSet<char> {
        &self.missing
    }

    fn document(&mut self, frame: Frame, purpose: Purpose) -> Svg {
        let mut canvas = self.canvas(purpose);
        let background = |canvas: &mut Canvas, size| {
            if purpose == Purpose::Svg {
                canvas.rect(Rect::new((0.0, 0.0), size), 0.0, fill(canvas.theme.background));
            }
        };
        let (width, height) = canvas.backed(|canvas| draw(canvas, frame), background);
        let (text, mut missing) =
            (canvas.finish(&frame.scene.title, (width, height)), canvas.missing);
        self.missing.append(&mut missing);
        Svg { text, width, height }
    }
}

/// Returns the size of the picture.
fn draw(canvas: &mut Canvas, frame: Frame) -> Point {
    let (width, height) = canvas.at((MARGIN, HEADING), |canvas| body(canvas, frame.scene));
    let caption =
        Text::new(frame.caption, 14.0, canvas.theme.muted).right_aligned().within(width / 2.0);
    let taken = canvas.write(caption, (MARGIN + width, HEADING / 2.0 + 2.0));
    let title = Text::new(&frame.scene.title, 20.0, canvas.theme.text).bold();
    canvas.write(title.within(width - taken - GAP), (MARGIN, HEADING / 2.0 + 1.0));
    let top = HEADING + height + GAP;
    let footer =
        canvas.at((MARGIN, top), |canvas| footer::draw(canvas, frame.scene, frame.closing, width));
    ((width + 2.0 * MARGIN).ceil(), (top + footer + GAP).ceil())
}

fn body(canvas: &mut Canvas, scene: &Scene) -> Point {
    let plans: Vec<_> = scene.boards.iter().map(|it| board::Plan::new(canvas, scene, it)).collect();
    let boards = flow(plans.iter().map(board::Plan::size), TABLE_WIDTH, (GAP, GAP));
    let is_wide = scene.panels.iter().any(Panel::is_wide);
    let stand_beside = !is_wide && boards.width > 0.0 && boards.width < 1.55 * boards.height;
    let width = match (stand_beside, is_wide) {
        (true, _) => boards.width + GAP + SIDE_WIDTH,
        (_, true) => boards.width.max(table_width(canvas, scene)),
        _ => boards.width,
    };
    // A board may come late, and the frames of a GIF have one size.
    let width = canvas.room("width".into(), width.max(LEAST_WIDTH));
    let left = if stand_beside { 0.0 } else { ((width - boards.width) / 2.0).round() };
    for (plan, &(x, y)) in plans.iter().zip(&boards.corners) {
        canvas.at((left + x, y), |canvas| plan.draw(canvas));
    }
    let corner = match stand_beside {
        true => (boards.width + GAP, 0.0),
        false => (0.0, if plans.is_empty() { 0.0 } else { boards.height + GAP }),
    };
    let height = panels(canvas, scene, corner, width - corner.0);
    (width, canvas.room("height".into(), boards.height.max(height)))
}

/// A game of few cards gets a narrower table, if that makes it hardly any taller.
fn table_width(canvas: &mut Canvas, scene: &Scene) -> f32 {
    if scene.panels.iter().any(|panel| !panel.tape.is_empty()) {
        return TABLE_WIDTH;
    }
    let widths = [LEAST_WIDTH, (LEAST_WIDTH + TABLE_WIDTH) / 2.0, TABLE_WIDTH];
    let heights = widths.map(|width| panels(&mut canvas.measuring(), scene, (0.0, 0.0), width));
    let fitting = widths.into_iter().zip(heights).find(|&(_, height)| height <= heights[2] * 1.02);
    fitting.map_or(TABLE_WIDTH, |(width, _)| width)
}

/// The table's panels have a row each, and so has a viewer who holds cards. Returns the bottom.
fn panels(canvas: &mut Canvas, scene: &Scene, (left, top): Point, width: f32) -> f32 {
    let holds_cards = |it: &Panel| it.seat == scene.viewer && !it.piles.is_empty();
    let (table, seats): (Vec<_>, Vec<_>) = scene.panels.iter().partition(|it| it.seat.is_none());
    let (own, others): (Vec<_>, Vec<_>) = seats.into_iter().partition(|it| holds_cards(it));
    let least = if others.iter().any(|it| it.is_wide()) { 250.0 } else { 160.0 };
    let most_in_row = ((width + GAP) / (least + GAP)).max(1.0) as usize;
    let in_row = others.len().div_ceil(others.len().div_ceil(most_in_row).max(1)).max(1);

    let (mut y, is_drawn) = (top, !canvas.is_measuring());
    for row in table.chunks(1).chain(others.chunks(in_row)).chain(own.chunks(1)) {
        let each = ((width + GAP) / row.len() as f32 - GAP).floor();
        let corner = |index: usize| (left + index as f32 * (each + GAP), y);
        let mut measuring = canvas.measuring();
        let heights = row.iter().map(|it| panel::draw(&mut measuring, scene, it, (each, 0.0)));
        let height = heights.fold(0.0, f32::max);
        if height == 0.0 {
            continue;
        }
        for (index, it) in row.iter().enumerate().filter(|_| is_drawn) {
            canvas.at(corner(index), |canvas| panel::draw(canvas, scene, it, (each, height)));
        }
        y += height + GAP;
    }
    (y - GAP).max(0.0)
}
