//! Amounts of several goods, as a row of coloured counts.

use ruleplay_core::scene::Fact;

use super::canvas::{Canvas, Point, Rect, fill};
use super::text::Text;
use crate::{theme, words};

/// Starts at `x`, with its middle at `y`, and returns its width. A count with no colour is always named.
pub fn draw(
    canvas: &mut Canvas,
    parts: &[Fact],
    (x, y): Point,
    height: f32,
    are_named: bool,
) -> f32 {
    let mut width = 0.0;
    for part in parts {
        let words = match (are_named, part.colour) {
            (true, _) => format!("{} {}", part.text, part.name),
            (false, Some(_)) => part.text.clone(),
            (false, None) => format!("{} {}", part.text, words::initial(&part.name)),
        };
        let colour = part.colour.unwrap_or(theme::CARD_BAND);
        let text = Text::new(&words, height * 0.66, colour.ink()).bold().centred();
        let size = ((text.width(canvas.fonts) + height * 0.5).max(height), height);
        let rect = Rect::new((x + width, y - height / 2.0), size);
        canvas.rect(rect, height / 2.0, fill(colour));
        canvas.write(text, rect.centre());
        width += size.0 + 2.0;
    }
    (width - 2.0).max(0.0)
}
