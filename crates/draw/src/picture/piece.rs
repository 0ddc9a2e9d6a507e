//! Pieces: discs, word tiles and art, alone or crowded on one spot.

use ruleplay_core::Seat;
use ruleplay_core::scene::{Colour, Figure, Piece, Scene};

use super::canvas::{Canvas, Point, Rect, Short, edge, fill};
use super::text::Text;
use super::tile;
use crate::{theme, words};

/// A crowd is not drawn smaller than this; the rest of it is counted.
const SMALLEST_PIECE: f32 = 9.0;
const LARGEST_PIECE: f32 = 112.0;

/// Draws the pieces of one spot in a square with the side `space`.
pub fn draw_stack(
    canvas: &mut Canvas,
    scene: &Scene,
    stack: &[&Piece],
    (x, y): Point,
    space: f32,
    ground: Colour,
) {
    let most_across = (space / SMALLEST_PIECE).max(2.0) as usize;
    let across = ((stack.len() as f32).sqrt().ceil() as usize).clamp(1, most_across);
    let mut shown = stack.to_vec();
    let is_cut = shown.len() > across * across;
    if is_cut {
        shown.sort_by_key(|piece| piece.handle.is_offered());
        let left_out = shown.drain(..shown.len() - across * (across - 1));
        canvas.crowded_out.extend(left_out.flat_map(|piece| piece.handle.moves.clone()));
    }
    shown.sort_by_key(|piece| piece.seat);
    // Each seat's pieces have a row of their own, where they are still large enough then.
    let by_seat: Vec<_> = shown.chunk_by(|a, b| a.seat == b.seat).collect();
    let needed = by_seat.iter().map(|row| row.len()).max().unwrap_or(0).max(by_seat.len());
    let is_by_seat = !is_cut && needed > 2 && space / needed as f32 >= 4.0 * SMALLEST_PIECE;
    let (lines, across) =
        if is_by_seat { (by_seat, needed) } else { (shown.chunks(across).collect(), across) };
    let (side, rows) =
        ((space / across as f32).min(LARGEST_PIECE), lines.len() + usize::from(is_cut));
    let offset = |index: usize, of: usize| (index as f32 - (of as f32 - 1.0) / 2.0) * side;
    for (row, pieces) in lines.iter().enumerate() {
        for (column, piece) in pieces.iter().enumerate() {
            let centre = (x + offset(column, pieces.len()), y + offset(row, rows));
            canvas.thing(&piece.handle, centre, |canvas| draw(canvas, scene, piece, side, ground));
        }
    }
    if is_cut {
        let rest = format!("+{}", stack.len() - shown.len());
        let text = Text::new(&rest, side, ground.ink()).bold().centred().within(space);
        canvas.write(text, (x, y + offset(rows - 1, rows)));
    }
}

/// [`draw_stack`] for pieces that fill their spot: the first keeps its size, and shows round the rest.
pub fn draw_heap(
    canvas: &mut Canvas,
    scene: &Scene,
    stack: &[&Piece],
    (x, y): Point,
    space: f32,
    ground: Colour,
) {
    let (lowest, rest) = stack.split_at(stack.len().min(1));
    draw_stack(canvas, scene, lowest, (x, y), space, ground);
    let (shift, part) = match rest {
        [_] if lowest[0].is_card() => (0.0, 0.6),
        [_] => (space * 0.12, 0.74),
        _ => (0.0, 1.0),
    };
    draw_stack(canvas, scene, rest, (x + shift, y + shift), space * part, ground);
}

/// About the origin, in a square with this side.
pub fn draw(canvas: &mut Canvas, scene: &Scene, piece: &Piece, side: f32, ground: Colour) {
    let radius = side * 0.4;
    if piece.handle.is_offered() && !piece.is_card() {
        canvas.circle((0.0, 0.0), side * 0.455, edge(theme::offer_on(ground), side * 0.08));
    }
    match &piece.figure {
        Figure::Disc { symbol, image } => {
            disc(canvas, piece.colour, (0.0, 0.0), radius);
            let has_image = canvas
                .image(image.as_deref(), Rect::around((0.0, 0.0), (radius * 1.45, radius * 1.45)));
            match has_image {
                true => tag(canvas, piece, side),
                false => inscribe(canvas, scene, piece, symbol.as_deref(), radius),
            }
        }
        Figure::Word { text, lit } => word(canvas, text, *lit, piece.colour, side, ground),
        Figure::Card { face } => {
            let count = piece.values.first().map(|it| format!("×{}", it.text)).unwrap_or_default();
            tile::on_board(canvas, face.as_ref(), &count, side);
            if piece.handle.is_offered() {
                let rim = Rect::around((0.0, 0.0), (side * 0.9, side * 0.9));
                canvas.rect(rim, side * 0.1, edge(canvas.theme.offer, (side * 0.07).min(4.0)));
            }
        }
        Figure::Art { index } => {
            let (corner, scale) = (Short(-side / 2.0), side / 100.0);
            let fit = format_args!("translate({corner} {corner}) scale({scale:.4})");
            canvas.transformed(fit, |canvas| {
                for layer in scene.art[*index].layers {
                    canvas.path(layer.path, fill(layer.fill));
                }
            });
            tag(canvas, piece, side);
        }
    }
}

/// The values of a piece whose middle is taken.
fn tag(canvas: &mut Canvas, piece: &Piece, side: f32) {
    if !piece.values.is_empty() {
        let (values, corner) = (words::texts(&piece.values, " "), (side * 0.32, -side * 0.32));
        canvas.circle(corner, side * 0.17, fill(theme::INK));
        canvas.write(Text::new(&values, side * 0.3, theme::PAPER).bold().centred(), corner);
    }
}

fn disc(canvas: &mut Canvas, colour: Colour, centre: Point, radius: f32) {
    let is_dark = colour.brightness() < 0.15;
    let face = if is_dark { colour.mix(Colour::WHITE, 0.1) } else { colour };
    let rim =
        if is_dark { colour.mix(Colour::WHITE, 0.45) } else { colour.mix(Colour::BLACK, 0.35) };
    canvas.circle(centre, radius, fill(face).edged(rim, (radius * 0.08).max(0.8)));
}

fn inscribe(canvas: &mut Canvas, scene: &Scene, piece: &Piece, symbol: Option<&str>, radius: f32) {
    let initial: String = piece.handle.label.chars().take(1).collect();
    let symbol = symbol.map(|symbol| if canvas.can_write(symbol) { symbol } else { &initial });
    let values = words::texts(&piece.values, " ");
    let text = |content, size: f32| {
        Text::new(content, radius * size, piece.colour.ink()).bold().centred().within(radius * 1.6)
    };
    match (symbol, values.is_empty(), piece.seat) {
        (Some(symbol), true, _) => _ = canvas.write(text(symbol, 1.3), (0.0, 0.0)),
        (Some(symbol), false, _) => {
            canvas.write(text(symbol, 0.85), (0.0, -radius * 0.36));
            canvas.write(text(&values, 0.6).within(radius * 1.3), (0.0, radius * 0.45));
        }
        (None, false, _) => _ = canvas.write(text(&values, 1.05), (0.0, 0.0)),
        (None, true, Some(seat)) => mark(canvas, scene, seat, piece.colour, (0.0, 0.0), radius),
        (None, true, None) => {}
    }
}

/// A seat's disc, which stands for the seat.
pub fn badge(canvas: &mut Canvas, scene: &Scene, seat: Seat, centre: Point, radius: f32) {
    let colour = scene.players[seat].colour;
    disc(canvas, colour, centre, radius);
    mark(canvas, scene, seat, colour, centre, radius);
}

/// Black and white need none: anyone can tell them apart.
fn mark(canvas: &mut Canvas, scene: &Scene, seat: Seat, on: Colour, (x, y): Point, radius: f32) {
    let own = scene.players[seat].colour;
    if on == own && [Colour::BLACK, Colour::WHITE].contains(&own) {
        return;
    }
    let colour = if on == own { on.mix(on.ink(), 0.7) } else { own.legible_on(on) };
    let (reach, stroke) = (radius * 0.34, edge(colour, radius * 0.17));
    match scene.players[seat].mark.as_str() {
        "X" => {
            canvas.line((x - reach, y - reach), (x + reach, y + reach), stroke);
            canvas.line((x - reach, y + reach), (x + reach, y - reach), stroke);
        }
        "O" => canvas.circle((x, y), reach * 1.2, stroke),
        other => {
            let text = Text::new(other, radius * 1.15, colour).bold().centred();
            canvas.write(text.within(radius * 1.4), (x, y - radius * 0.04));
        }
    }
}

/// Lit, it is a solid tile; unlit, only an outline.
fn word(canvas: &mut Canvas, word: &str, lit: bool, colour: Colour, side: f32, ground: Colour) {
    let (tile, radius) = (Rect::around((0.0, 0.0), (side * 0.88, side * 0.88)), side * 0.16);
    let ink = if lit { theme::INK } else { ground.mix(colour, 0.78) };
    if lit {
        canvas.rect(tile.grown(side * 0.05), radius * 1.3, fill(ground.mix(colour, 0.3)));
        canvas.rect(tile, radius, fill(colour));
    } else {
        let outline = fill(ground.mix(colour, 0.08)).edged(ground.mix(colour, 0.4), side * 0.035);
        canvas.rect(tile.grown(-side * 0.02), radius, outline);
    }
    let word = word.to_uppercase();
    let (text, width) = (Text::new(&word, 1.0, ink).bold(), side * 0.74);
    let size = (width / text.width(canvas.fonts)).min(side * 0.36);
    canvas.write(Text::new(&word, size, ink).bold().centred(), (0.0, 0.0));
}
