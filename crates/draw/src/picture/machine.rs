//! A tape of bytes with its carets, and a table of code.

use ruleplay_core::scene::{Byte, Colour, Routine};

use super::canvas::{Canvas, Rect, edge, fill};
use super::panel::Inner;
use super::text::Text;
use crate::flow::flow;
use crate::{theme, words};

const BYTE: f32 = 42.0;
const INDEX: f32 = 15.0;
const CARET: f32 = 17.0;
const LINE: f32 = 21.0;
const CODE_SIZE: f32 = 13.5;
const LETTER: f32 = CODE_SIZE * 0.61;

fn own_colour(inner: &Inner) -> Colour {
    inner.panel.seat.map_or(theme::MUTED, |seat| inner.scene.players[seat].colour)
}

impl Inner<'_> {
    /// Returns the height.
    pub fn tape(&self, canvas: &mut Canvas) -> f32 {
        let tape = &self.panel.tape;
        let width = ((self.width + 6.0) / 8.0 - 6.0).floor();
        let rows = flow(tape.iter().map(|_| (width, INDEX + BYTE + CARET)), self.width, (6.0, 0.0));
        for ((index, it), corner) in tape.iter().enumerate().zip(rows.corners) {
            canvas.thing(&it.handle, corner, |canvas| byte(canvas, self, it, index, width));
        }
        rows.height
    }

    /// In columns, as many as the longest code allows. Returns the height.
    pub fn routines(&self, canvas: &mut Canvas) -> f32 {
        let routines = &self.panel.routines;
        let mut longest = |part: &str, of: fn(&Routine) -> &str| {
            let letters = routines.iter().map(|it| of(it).chars().count()).max().unwrap_or(0);
            canvas.room(format!("{part} {}", self.panel.handle.id), letters as f32 * LETTER)
        };
        let key = longest("key", |it| &it.key) + 10.0;
        let code = longest("code", |it| &it.code).max(5.0 * LETTER) + 14.0;
        let fewest = routines.len().div_ceil(24).min(3);
        let columns = ((self.width / (key + code)) as usize).clamp(1, 4).max(fewest);
        let columns = columns.min(routines.len().div_ceil(6)).max(1);
        let (rows, width) = (routines.len().div_ceil(columns), self.width / columns as f32);
        for (index, it) in routines.iter().enumerate() {
            let corner = (((index / rows) as f32 * width).round(), (index % rows) as f32 * LINE);
            canvas.at(corner, |canvas| routine(canvas, self, it, key, width - 4.0));
        }
        rows as f32 * LINE
    }
}

fn byte(canvas: &mut Canvas, inner: &Inner, byte: &Byte, index: usize, width: f32) {
    let (index, value) = (index.to_string(), byte.value.to_string());
    canvas.write(Text::new(&index, 10.0, canvas.theme.muted).centred(), (width / 2.0, 6.0));
    let rect = Rect::new((0.0, INDEX), (width, BYTE));
    let dead = theme::sunken(inner.ground, 0.35);
    canvas.rect(rect, 7.0, fill(if byte.live { own_colour(inner) } else { dead }));
    if byte.handle.is_offered() {
        canvas.rect(rect, 7.0, edge(canvas.theme.offer, 3.0));
    }
    let text = Text::new(&value, 18.0, if byte.live { Colour::WHITE } else { canvas.theme.muted });
    let text = if byte.live { text.bold() } else { text };
    canvas.write(text.centred().within(width - 6.0), rect.centre());
    if byte.marked {
        canvas.rect(
            Rect::new((8.0, INDEX + BYTE - 8.0), (width - 16.0, 3.0)),
            1.5,
            fill(theme::GOLD),
        );
    }
    for (nth, &seat) in byte.carets.iter().enumerate() {
        let x = width / 2.0 + (nth as f32 - (byte.carets.len() - 1) as f32 / 2.0) * 18.0;
        let (top, colour) = (INDEX + BYTE + 4.0, inner.scene.players[seat].colour);
        let corners = [(x, top), (x + 7.0, top + 10.0), (x - 7.0, top + 10.0)];
        let colour = colour.legible_on(inner.ground);
        // A visitor's caret is hollow.
        let paint = if inner.panel.seat == Some(seat) { fill(colour) } else { fill(inner.ground) };
        canvas.polygon(&corners, paint.edged(colour, 1.5));
    }
}

fn routine(canvas: &mut Canvas, inner: &Inner, routine: &Routine, key_width: f32, width: f32) {
    let (row, middle) = (Rect::new((0.0, 1.0), (width, LINE - 2.0)), LINE / 2.0);
    if routine.running.is_some() {
        canvas.rect(row, 5.0, fill(inner.ground.mix(theme::GOLD, 0.14)).edged(theme::GOLD, 1.0));
    }
    if routine.live {
        canvas.rect(Rect { width: key_width, ..row }, 5.0, fill(own_colour(inner)));
    }
    let is_bright = routine.live || routine.running.is_some();
    let colour = if is_bright { canvas.theme.text } else { canvas.theme.muted };
    let style = Text::new(&routine.key, CODE_SIZE, colour).code();
    let key = Text::new(&routine.key, CODE_SIZE, if routine.live { Colour::WHITE } else { colour });
    canvas.write(key.code().right_aligned(), (key_width - 5.0, middle));
    let left = key_width + 6.0;
    if routine.code.is_empty() {
        canvas.write(
            Text::new("empty", 11.0, canvas.theme.muted.mix(inner.ground, 0.3)),
            (left, middle),
        );
    }
    let most = ((width - left) / LETTER + 0.01) as usize;
    let (code, running) = words::excerpt(&routine.code, routine.running, most);
    canvas.write(style.saying(&String::from_iter(&code)), (left, middle));
    if let Some((at, letter)) = running.and_then(|at| Some((at, code.get(at)?.to_string()))) {
        let x = left + at as f32 * CODE_SIZE * 0.602;
        canvas.rect(Rect::new((x - 0.5, 2.0), (LETTER + 1.0, LINE - 4.0)), 2.0, fill(theme::GOLD));
        canvas.write(Text::new(&letter, CODE_SIZE, theme::INK).code(), (x, middle));
    }
}
