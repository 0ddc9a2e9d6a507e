//! One card at its true size, with its corner at the origin.

use ruleplay_core::scene::{Colour, Face, Fact, KitCard};

use super::paper::{GREY, MM, Style};
use crate::picture::canvas::{Canvas, Point, Rect, edge, fill};
use crate::picture::text::Text;
use crate::picture::{counts, tile};
use crate::{theme, words};

pub const TILE: f32 = 44.0 * MM;
/// Scissors miss by about this much.
const BORDER: f32 = 3.0 * MM;
const SIZES: [f32; 8] = [12.0, 11.0, 10.0, 9.0, 8.0, 7.0, 6.5, 6.0];
const LEADING: f32 = 1.22;

pub fn size(card: &KitCard, style: Style) -> Point {
    match card.face.edges.len() {
        0 => style.cards.size(),
        4 => (TILE, TILE),
        _ => (TILE, TILE * 1.155),
    }
}

/// The same for all, since cards of different decks may be shuffled together.
pub fn back(canvas: &mut Canvas, title: &str, size: Point, style: Style) {
    // It stays well inside, since the two sides of a sheet never meet exactly.
    let frame = Rect::new((0.0, 0.0), size).grown(-BORDER * 1.5);
    let (paint, ink) = if style.saves_ink {
        (edge(theme::CARD_BACK, 1.0), theme::CARD_BACK)
    } else {
        (fill(theme::CARD_BACK), Colour::WHITE)
    };
    canvas.rect(frame, 6.0, paint);
    canvas.rect(frame.grown(-4.0), 3.0, edge(ink, 0.4));
    let text = Text::new(title, size.0 / 12.0, ink).bold().centred().within(frame.width - 16.0);
    let (lines, (x, y)) = (text.wrapped(canvas.fonts, 4), frame.centre());
    for (row, line) in lines.iter().enumerate() {
        canvas.write(
            text.saying(line),
            (x, y + (row as f32 - (lines.len() - 1) as f32 / 2.0) * size.0 / 9.5),
        );
    }
}

/// Returns whether all its words fit.
pub fn front(canvas: &mut Canvas, card: &KitCard, style: Style) -> bool {
    let (face, whole) = (&card.face, Rect::new((0.0, 0.0), size(card, style)));
    let (area, colour) =
        (whole.grown(-BORDER), face.colour.map_or(theme::INK, |it| it.legible_on(Colour::WHITE)));
    if !face.edges.is_empty() {
        canvas.saves_ink = style.saves_ink;
        tile::diagram(canvas, face, whole.centre(), TILE);
        canvas.saves_ink = false;
        let label = [card.title.clone()].into_iter().chain(face.values.iter().map(words::named));
        let label = Vec::from_iter(label).join(", ");
        let text = Text::new(&label, 8.0, theme::INK).centred().within(TILE * 0.55);
        let width = text.width(canvas.fonts);
        canvas.rect(Rect::around(whole.centre(), (width + 6.0, 12.0)), 3.0, fill(Colour::WHITE));
        canvas.write(text, whole.centre());
        return !text.fitted(canvas.fonts).0.text.ends_with('…');
    }
    canvas.write(
        Text::new(&card.deck, 5.0, GREY).centred().within(area.width * 0.5),
        (whole.width / 2.0, whole.height - BORDER),
    );
    let is_sign = |it: &String| it.chars().count() <= 2 || it.parse::<i32>().is_ok();
    let has_picture = !face.shape.is_empty() || canvas.has_image(face.image.as_deref());
    if face.name.is_none()
        && face.values.is_empty()
        && !has_picture
        && face.index.iter().all(is_sign)
    {
        playing_card(canvas, face, area, colour);
        return true;
    }
    let (signs, names): (Vec<_>, Vec<_>) = face.index.iter().cloned().partition(is_sign);
    let title =
        Vec::from_iter(face.name.iter().cloned().chain(names).chain(signs.clone())).join(" ");
    let (top, is_title_whole) = heading(canvas, &title, (area, face.colour), style);
    let body = Rect::new((area.x, top), (area.width, area.y + area.height - 5.0 - top));
    let (symbol, caption) = match face.caption.as_deref().unwrap_or_default() {
        short if short.chars().count() <= 2 => (format!("{short} {}", signs.join(" ")), ""),
        caption => (signs.join(" "), caption),
    };
    let least_picture = if has_picture { body.height * 0.3 } else { 0.0 };
    let mut layouts = SIZES.iter().map(|&size| {
        Words::of(
            canvas,
            (caption, &face.values),
            body.width,
            size * (body.width / 150.0).min(1.0).max(6.0 / size),
        )
    });
    let mut layout = layouts.next().expect("there are sizes");
    while layout.height() + least_picture > body.height
        && let Some(smaller) = layouts.next()
    {
        layout = smaller;
    }
    let room = Rect { height: (body.height - layout.height()).max(least_picture), ..body };
    let has_middle = has_picture || (!symbol.trim().is_empty() && room.height > 30.0);
    if has_picture
        && !canvas.image(face.image.as_deref(), Rect { height: room.height - 4.0, ..room })
    {
        tile::diagram(canvas, face, room.centre(), room.width.min(room.height - 4.0));
    } else if has_middle && !has_picture {
        let text = Text::new(symbol.trim(), (room.height * 0.6).min(body.width * 0.45), colour)
            .bold()
            .centred();
        canvas.write(text.within(body.width), room.centre());
    }
    if !has_middle && caption.is_empty() && room.height > 40.0 {
        // Something to know it by from across the table.
        let radius = room.height.min(room.width) * 0.3;
        canvas.circle(room.centre(), radius, edge(colour, 2.0));
        canvas.write(
            Text::new(&words::initial(&title), radius, colour).bold().centred(),
            room.centre(),
        );
    }
    layout.draw(canvas, body, if has_middle { room.height } else { room.height / 2.0 });
    is_title_whole && layout.height() + least_picture <= body.height
}

/// The rank and the suit in two corners, and large in the middle.
fn playing_card(canvas: &mut Canvas, face: &Face, area: Rect, colour: Colour) {
    let (size, (x, y)) = (area.width / 8.0, area.centre());
    for turn in [0, 180] {
        canvas.transformed(format_args!("rotate({turn} {x} {y})"), |canvas| {
            for (row, sign) in face.index.iter().rev().enumerate() {
                let text = Text::new(sign, size, colour).bold().centred().within(size * 1.3);
                canvas
                    .write(text, (area.x + size * 0.6, area.y + size * (0.6 + row as f32 * 1.05)));
            }
        });
    }
    let middle = Vec::from_iter(face.index.iter().rev().cloned()).concat();
    canvas.write(
        Text::new(&middle, area.width * 0.36, colour).bold().centred().within(area.width * 0.7),
        (x, y),
    );
}

/// Returns where it ends, and whether all of it fits.
fn heading(
    canvas: &mut Canvas,
    title: &str,
    (area, colour): (Rect, Option<Colour>),
    style: Style,
) -> (f32, bool) {
    let band = colour.unwrap_or(theme::CARD_BAND);
    let text = |size: f32| {
        Text::new(title, size, if style.saves_ink { theme::INK } else { band.ink() })
            .bold()
            .centred()
            .within(area.width - 6.0)
    };
    let largest = area.width / 11.0;
    let is_whole = |canvas: &mut Canvas, size: f32| {
        let lines = text(size).broken(canvas.fonts);
        lines.len() <= 2 && (size < 8.0 || lines.join(" ") == title || !title.is_ascii())
    };
    let fitting = [1.0, 0.85, 0.7, 0.55]
        .map(|it| (largest * it).max(6.0))
        .into_iter()
        .find(|&it| is_whole(canvas, it));
    let size = fitting.unwrap_or(6.0);
    let lines = text(size).broken(canvas.fonts);
    let rect = Rect { height: lines.len().clamp(1, 2) as f32 * size * LEADING + 8.0, ..area };
    canvas.rect(
        rect,
        4.0,
        if style.saves_ink {
            edge(band, if colour.is_some() { 2.5 } else { 0.8 })
        } else {
            fill(band)
        },
    );
    for (row, line) in lines.iter().take(2).enumerate() {
        canvas.write(
            text(size).saying(line),
            (rect.centre().0, rect.y + 4.0 + (row as f32 + 0.5) * size * LEADING),
        );
    }
    (rect.y + rect.height + 5.0, fitting.is_some())
}

/// A card's text, and under it its values, at one size.
struct Words<'a> {
    size: f32,
    text: Vec<String>,
    values: Vec<String>,
    families: Vec<&'a Fact>,
}

impl<'a> Words<'a> {
    fn of(
        canvas: &mut Canvas,
        (caption, values): (&str, &'a [Fact]),
        width: f32,
        size: f32,
    ) -> Words<'a> {
        let is_short = |canvas: &mut Canvas, it: &Fact| {
            counts::draw(&mut canvas.measuring(), &it.parts, (0.0, 0.0), size * 1.3, true)
                <= width * 2.0
        };
        let (families, plain): (Vec<_>, Vec<_>) = values.iter().partition(|it| {
            !it.parts.is_empty()
                && it.parts.iter().all(|it| it.colour.is_some())
                && is_short(canvas, it)
        });
        let style = Text::new("", size, theme::INK).within(width);
        let mut values: Vec<String> = Vec::new();
        for value in plain.into_iter().map(in_words) {
            match values.last_mut() {
                Some(last)
                    if style
                        .bold()
                        .saying(&format!("{last} · {value}"))
                        .broken(canvas.fonts)
                        .len()
                        == 1 =>
                {
                    *last += &format!(" · {value}")
                }
                _ => values.extend(style.bold().saying(&value).broken(canvas.fonts)),
            }
        }
        Words { size, text: style.saying(caption).broken(canvas.fonts), values, families }
    }

    fn foot(&self) -> f32 {
        let rows = self.values.len() as f32 * LEADING + self.families.len() as f32 * 2.8;
        if rows > 0.0 { rows * self.size + 6.0 } else { 0.0 }
    }

    fn height(&self) -> f32 {
        self.text.len() as f32 * self.size * LEADING + self.foot()
    }

    /// The text starts `drop` below the top of `body`. What does not fit is left out.
    fn draw(&self, canvas: &mut Canvas, body: Rect, drop: f32) {
        let (step, middle, bottom) = (self.size * LEADING, body.centre().0, body.y + body.height);
        let style = Text::new("", self.size, theme::INK).centred().within(body.width);
        let mut y = (bottom - self.foot()).max(body.y);
        for (row, line) in self
            .text
            .iter()
            .enumerate()
            .take_while(|it| body.y + drop + (it.0 as f32 + 0.9) * step <= y)
        {
            canvas.write(style.saying(line), (middle, body.y + drop + (row as f32 + 0.5) * step));
        }
        if self.foot() > 0.0 {
            canvas.line((body.x, y + 3.0), (body.x + body.width, y + 3.0), edge(GREY, 0.4));
        }
        y += 6.0;
        for line in self.values.iter().take(((bottom - y) / step + 0.1) as usize) {
            canvas.write(style.bold().saying(line), (middle, y + step / 2.0));
            y += step;
        }
        for family in self.families.iter().take(((bottom - y) / self.size / 2.8 + 0.1) as usize) {
            canvas.write(
                Text::new(&words::spaced(&family.name), self.size * 0.75, GREY).centred(),
                (middle, y + self.size * 0.5),
            );
            // Named, since the print may be grey.
            let width = |canvas: &mut Canvas, size| {
                counts::draw(&mut canvas.measuring(), &family.parts, (0.0, 0.0), size, true)
            };
            let size =
                self.size * 1.5 * (body.width * 0.96 / width(canvas, self.size * 1.5)).min(1.0);
            let left = middle - width(canvas, size) / 2.0;
            counts::draw(canvas, &family.parts, (left, y + self.size * 1.9), size, true);
            y += self.size * 2.8;
        }
    }
}

/// `cost 3`, and of a set `tags: Fly, Swim`.
fn in_words(fact: &Fact) -> String {
    let part = |it: &Fact| {
        if fact.parts.iter().all(|it| it.text == "1") {
            it.name.clone()
        } else {
            format!("{} {}", it.text, it.name)
        }
    };
    match fact.parts.is_empty() {
        true => words::named(fact),
        false => format!(
            "{}: {}",
            words::spaced(&fact.name),
            Vec::from_iter(fact.parts.iter().map(part)).join(", ")
        ),
    }
}
