//! One card, face up or down.

use ruleplay_core::scene::{Card, Colour, Face};

use super::canvas::{Canvas, Point, Rect, Short, edge, fill};
use super::text::Text;
use super::{counts, tile};
use crate::{theme, words};

/// Other people's cards are drawn smaller.
pub fn size(has_words: bool, is_aside: bool) -> Point {
    match (has_words, is_aside) {
        (true, false) => (96.0, 132.0),
        (true, true) => (76.0, 104.0),
        (false, false) => (66.0, 92.0),
        (false, true) => (50.0, 70.0),
    }
}

/// The width at the left edge that is enough to tell a card by.
pub fn strip((width, _): Point) -> f32 {
    (width * 0.37).min(24.0).floor()
}

fn has_diagram(face: &Face) -> bool {
    !face.shape.is_empty() || !face.edges.is_empty()
}

pub struct Look {
    pub size: Point,
    /// Only its [`strip`] shows.
    pub is_covered: bool,
    /// Its neighbours can be chosen, and it cannot.
    pub dull: bool,
}

impl Look {
    pub fn draw(&self, canvas: &mut Canvas, card: &Card) {
        let rect = Rect::new((0.0, 0.0), self.size);
        match &card.face {
            None => self.back(canvas, rect),
            Some(face) => self.front(canvas, rect, face),
        }
        if card.handle.is_offered() {
            canvas.rect(rect, 7.0, edge(canvas.theme.offer, 3.0));
        } else if card.marked {
            canvas.rect(rect, 7.0, edge(theme::GOLD, 2.5));
        }
        if card.copies > 1 {
            let (copies, width) = (format!("×{}", card.copies), strip(self.size) + 4.0);
            let middle = if self.is_covered {
                (width / 2.0 - 2.0, rect.height - 10.0)
            } else {
                (rect.width - width / 2.0 + 3.0, 0.0)
            };
            canvas.rect(
                Rect::around(middle, (width, 17.0)),
                8.0,
                fill(theme::INK).edged(theme::PAPER, 1.0),
            );
            canvas.write(
                Text::new(&copies, 11.0, theme::PAPER).bold().centred().within(width - 3.0),
                middle,
            );
        }
    }

    fn back(&self, canvas: &mut Canvas, rect: Rect) {
        let pattern = theme::CARD_BACK.mix(Colour::WHITE, 0.3);
        canvas.rect(rect, 7.0, fill(theme::CARD_BACK).edged(pattern.mix(Colour::WHITE, 0.4), 1.0));
        if !self.is_covered {
            canvas.rect(rect.grown(-6.0), 3.0, edge(pattern, 1.0));
            let ((x, y), reach) = (rect.centre(), rect.width * 0.2);
            let corners =
                [(x, y - reach * 1.4), (x + reach, y), (x, y + reach * 1.4), (x - reach, y)];
            canvas.polygon(&corners, fill(pattern));
        }
    }

    fn front(&self, canvas: &mut Canvas, rect: Rect, face: &Face) {
        let paper = if self.dull { theme::PAPER.mix(theme::PANEL, 0.22) } else { theme::PAPER };
        canvas.rect(rect, 7.0, fill(paper).edged(Colour::hex(0x7d8494), 1.0));
        let colour = face.colour.map_or(theme::INK, |colour| colour.legible_on(paper));
        let (words, signs): (Vec<&str>, Vec<&str>) = face
            .index
            .iter()
            .map(String::as_str)
            .partition(|it| it.chars().count() > 2 && it.parse::<i32>().is_err());
        let title = face.name.as_deref().into_iter().chain(words).collect::<Vec<_>>();
        if title.is_empty()
            && face.caption.is_none()
            && face.values.is_empty()
            && !has_diagram(face)
            && !canvas.has_image(face.image.as_deref())
        {
            return self.signs(canvas, &signs, colour);
        }
        let band = face.colour.unwrap_or(theme::CARD_BAND);
        if self.is_covered {
            self.spine(canvas, &[title, signs].concat().join(" "), band);
        } else {
            self.page(canvas, face, &title, &signs.join(" "), (band, colour));
        }
    }

    /// As on a playing card: the last sign, which is the rank, on top, and the first one large.
    fn signs(&self, canvas: &mut Canvas, signs: &[&str], colour: Colour) {
        let ((width, height), strip) = (self.size, strip(self.size));
        let size = strip * 0.72;
        for (row, sign) in signs.iter().rev().take(3).enumerate() {
            let text = Text::new(sign, size, colour).bold().centred().within(strip - 3.0);
            canvas.write(text, (strip / 2.0 + 0.5, size * (0.85 + row as f32 * 1.02)));
        }
        if let Some(sign) = signs.first().filter(|_| !self.is_covered) {
            let text = Text::new(sign, width * 0.5, colour).bold().centred().within(width * 0.62);
            canvas.write(text, (width * 0.6, height * 0.66));
        }
    }

    fn spine(&self, canvas: &mut Canvas, title: &str, band: Colour) {
        let (height, strip) = (self.size.1, strip(self.size));
        canvas.rect(Rect::new((3.0, 3.0), (strip - 5.0, height - 6.0)), 4.5, fill(band));
        let turned = format_args!("translate({} 8) rotate(90)", Short(strip / 2.0 + 0.5));
        let text = Text::new(title, 12.0, band.ink()).bold().within(height - 16.0);
        canvas.transformed(turned, |canvas| canvas.write(text, (0.0, 0.0)));
    }

    /// A band with the title, then the signs, the caption, and the values at the foot.
    fn page(
        &self,
        canvas: &mut Canvas,
        face: &Face,
        title: &[&str],
        signs: &str,
        (band, colour): (Colour, Colour),
    ) {
        let (width, height) = self.size;
        let (unit, middle) = (width / 96.0, width / 2.0);
        let text =
            |size: f32, colour| Text::new("", size * unit, colour).centred().within(width - 10.0);
        let mut y = 3.0;
        if let Some((first, rest)) = title.split_first() {
            let rect = Rect::new((3.0, 3.0), (width - 6.0, 24.0 * unit));
            canvas.rect(rect, 4.5, fill(band));
            canvas.write(text(13.5, band.ink()).bold().saying(first), rect.centre());
            y += rect.height + 3.0;
            if !rest.is_empty() {
                canvas.write(
                    text(11.0, colour).bold().saying(&rest.join(" ")),
                    (middle, y + 7.0 * unit),
                );
                y += 14.0 * unit;
            }
        }
        let (families, values): (Vec<_>, Vec<_>) =
            face.values.iter().partition(|it| !it.parts.is_empty());
        let mut values: Vec<String> = values.into_iter().map(words::named).collect();
        let mut height = height;
        for family in families.iter().rev().take(2) {
            let natural = counts::draw(
                &mut canvas.measuring(),
                &family.parts,
                (0.0, 0.0),
                19.0 * unit,
                false,
            );
            let size = 19.0 * unit * ((width - 12.0) / natural).min(1.0);
            let left = middle
                - counts::draw(&mut canvas.measuring(), &family.parts, (0.0, 0.0), size, false)
                    / 2.0;
            counts::draw(canvas, &family.parts, (left, height - 4.0 - size / 2.0), size, false);
            let name = words::spaced(&family.name);
            canvas.write(
                text(9.0, theme::CARD_BAND).saying(&name),
                (middle, height - 4.0 - size - 6.0 * unit),
            );
            height -= size + 12.0 * unit;
        }
        values.extend(families.iter().rev().skip(2).map(|it| words::named(it)));
        let has_picture = has_diagram(face) || canvas.has_image(face.image.as_deref());
        let most_values = if face.caption.is_some() { 3 } else { 6 };
        if values.len() > most_values {
            let rest = values.split_off(most_values - 1).join(", ");
            values.push(rest);
        }
        // With nothing else on the card they have its middle.
        let are_alone =
            face.caption.is_none() && !has_picture && signs.is_empty() && values.len() <= 4;
        let size = if are_alone { 14.0 } else { 11.0 };
        let (step, count) = (size * 1.25 * unit, values.len() as f32);
        let foot =
            if are_alone { (y + height - count * step) / 2.0 } else { height - 5.0 - count * step };
        for (row, value) in values.iter().enumerate() {
            let y = foot + (row as f32 + 0.5) * step;
            canvas.write(text(size, theme::INK).bold().saying(value), (middle, y));
        }
        if has_picture {
            let space = if face.caption.is_none() && signs.is_empty() {
                foot - y
            } else {
                (foot - y) * 0.6
            };
            if !canvas.image(face.image.as_deref(), Rect::new((4.0, y), (width - 8.0, space - 2.0)))
            {
                tile::diagram(
                    canvas,
                    face,
                    (middle, y + space / 2.0),
                    (space - 4.0).min(width - 18.0),
                );
            }
            y += space;
        }
        let caption = face.caption.as_deref().unwrap_or_default();
        let (signs, caption) = match caption.chars().count() {
            1..=2 => (format!("{caption} {signs}"), ""),
            _ => (signs.to_owned(), caption),
        };
        if !signs.is_empty() {
            let space = if caption.is_empty() { foot - y } else { 20.0 * unit };
            let size = (space * 0.8 / unit).min(46.0);
            canvas.write(text(size, colour).bold().saying(signs.trim()), (middle, y + space / 2.0));
            y += space;
        }
        let wrap = |size: f32| {
            let (style, step) = (text(size, theme::INK).saying(caption), size * 1.18 * unit);
            (style, step, (((foot - y) / step) as usize).max(1))
        };
        let fits =
            |&size: &f32| wrap(size).0.wrapped(canvas.fonts, usize::MAX).len() <= wrap(size).2;
        let (style, step, most) = wrap([11.0, 10.0, 9.0].into_iter().find(fits).unwrap_or(8.0));
        let lines = style.wrapped(canvas.fonts, most);
        let top = (y + foot - lines.len() as f32 * step) / 2.0;
        for (row, line) in lines.iter().enumerate() {
            canvas.write(style.saying(line), (middle, top + (row as f32 + 0.5) * step));
        }
    }
}
