//! What stands under the table: whose move it is or the result, the buttons, and the last move.

use ruleplay_core::scene::{Button, Scene};

use super::canvas::{Canvas, Rect, fill};
use super::piece;
use super::text::Text;
use crate::flow::flow;
use crate::{theme, words};

const HEADLINE: f32 = 40.0;
const BUTTON: f32 = 34.0;
const LOG_LINES: usize = 3;
const LOG_LINE: f32 = 19.0;

/// Returns the height.
pub fn draw(canvas: &mut Canvas, scene: &Scene, is_closing: bool, width: f32) -> f32 {
    // The verdict has the headline, and its reasons the lines under it.
    let (verdict, why) = words::verdict(scene);
    headline(canvas, (scene, &verdict), is_closing, width);
    let style = Text::new(why, 14.0, canvas.theme.text).within(width).unshrunk().centred();
    let reasons = style.wrapped(canvas.fonts, LOG_LINES);
    for (index, line) in reasons.iter().enumerate() {
        canvas.write(style.saying(line), (width / 2.0, HEADLINE + 16.0 + index as f32 * LOG_LINE));
    }
    let offered = canvas.at((0.0, HEADLINE + 4.0), |canvas| buttons(canvas, scene, width));
    let top = HEADLINE
        + canvas.room("buttons".into(), offered.max(reasons.len() as f32 * (LOG_LINE + 4.0)));
    let style = Text::new("", 13.0, canvas.theme.muted).within(width).unshrunk();
    let mut wrap = |is_brief, most| {
        style.saying(&words::paragraph(&scene.log, is_brief)).wrapped(canvas.fonts, most)
    };
    let is_brief = wrap(false, LOG_LINES + 1).len() > LOG_LINES;
    let lines = wrap(is_brief, LOG_LINES);
    for (index, line) in lines.iter().enumerate() {
        canvas.write(style.saying(line), (0.0, top + 16.0 + index as f32 * LOG_LINE));
    }
    top + 8.0 + canvas.room("log".into(), lines.len() as f32 * LOG_LINE)
}

fn headline(canvas: &mut Canvas, (scene, headline): (&Scene, &str), is_closing: bool, width: f32) {
    let (middle, headline) = (HEADLINE / 2.0, headline.to_owned());
    if is_closing {
        let headline =
            if scene.result.is_some() { headline } else { format!("Unfinished. {headline}") };
        let banner = Rect::new((0.0, 0.0), (width, HEADLINE));
        canvas.rect(banner, 10.0, fill(theme::GOLD));
        let text = Text::new(&headline, 19.0, theme::INK).bold().centred().within(width - 24.0);
        canvas.write(text, banner.centre());
        return;
    }
    let mover = scene.to_move.filter(|_| scene.players.len() > 1);
    if let Some(seat) = mover {
        piece::badge(canvas, scene, seat, (11.0, middle), 11.0);
    }
    let left = if mover.is_some() { 30.0 } else { 0.0 };
    canvas.write(
        Text::new(&headline, 16.0, canvas.theme.text).bold().within(width - left),
        (left, middle),
    );
}

fn buttons(canvas: &mut Canvas, scene: &Scene, width: f32) -> f32 {
    let theme = canvas.theme;
    let spare = std::mem::take(&mut canvas.crowded_out).into_iter();
    let mut buttons: Vec<_> = scene.button_groups().flat_map(words::labelled).collect();
    buttons.extend(spare.map(|name| Button::new(&name, &name)));
    let style = |button: &Button| match button.handle.is_offered() {
        true => {
            Text::new("", 15.0, button.colour.map_or(theme.text, |it| it.legible_on(theme.panel)))
                .bold()
        }
        false => Text::new("", 13.0, theme.muted),
    };
    let text = |button: &Button| style(button).centred().within(width - 28.0);
    let size =
        |it: &Button| ((text(it).saying(&it.text).width(canvas.fonts) + 28.0).ceil(), BUTTON);
    let sizes: Vec<_> = buttons.iter().map(size).collect();
    let rows = flow(sizes.iter().copied(), width, (8.0, 8.0));
    for ((button, size), corner) in buttons.iter().zip(sizes).zip(rows.corners) {
        canvas.thing(&button.handle, corner, |canvas| {
            let rect = Rect::new((0.0, 0.0), size);
            if button.handle.is_offered() {
                canvas.rect(rect.grown(-1.0), 9.0, fill(theme.panel).edged(theme.offer, 2.0));
            }
            canvas.write(text(button).saying(&button.text), rect.centre());
        });
    }
    if buttons.is_empty() { 0.0 } else { rows.height + 6.0 }
}
