//! Piles of cards: stacked, fanned or spread.

use ruleplay_core::scene::{Card, Lay, Pile, Role};

use super::canvas::{Canvas, Point, Rect, edge, fill};
use super::card;
use super::panel::Inner;
use super::text::Text;
use crate::flow::flow;
use crate::{theme, words};

const LABEL: f32 = 24.0;
/// A fan shows this many cards, or as many as fit.
const MOST_FANNED: usize = 13;

/// Where the cards of a pile lie.
struct Layout {
    card: Point,
    /// The cards before this one are left out.
    first: usize,
    in_row: usize,
    step: f32,
    size: Point,
}

impl Layout {
    fn new(inner: &Inner, pile: &Pile) -> Layout {
        let scene = inner.scene;
        let is_aside = inner.panel.seat.is_some() && inner.panel.seat != scene.viewer;
        let card = card::size(scene.large_cards, is_aside);
        let (count, spare) = (pile.drawn_cards().len().max(1), (inner.width - card.0).max(0.0));
        let fitting = |step: f32| (spare / step) as usize + 1;
        let strip = card::strip(card);
        let is_hidden = |it: &Card| it.face.is_none() && !it.handle.is_offered();
        let (shown, in_row, step) = match pile.lay {
            Lay::Stack => (1, 1, 0.0),
            Lay::Spread if pile.role == Role::Hand && pile.cards.iter().all(is_hidden) => {
                let shown = count.min(MOST_FANNED).min(fitting(5.0));
                (shown, shown, 5.0)
            }
            Lay::Fan => {
                // What a player has gathered tends to count; of a shared pile, only the top does.
                let rows = if inner.panel.seat.is_some() && !scene.large_cards { 2 } else { 1 };
                let most = if scene.large_cards { MOST_FANNED / 2 + 1 } else { MOST_FANNED * rows };
                let shown = count.min(most).min(fitting(strip) * rows);
                (shown, shown.min(fitting(strip)), strip)
            }
            Lay::Spread => {
                let apart = match pile.role {
                    Role::Tableau if !scene.large_cards => strip,
                    _ if count > 8 && !scene.large_cards => card.0 * 0.6,
                    _ => card.0 + 7.0,
                };
                let closest = if scene.large_cards && !is_aside { apart } else { strip };
                let in_row = count.div_ceil(count.div_ceil(fitting(closest)));
                (count, in_row, apart.min(spare / (in_row.max(2) - 1) as f32).floor())
            }
        };
        let rows = shown.div_ceil(in_row) as f32;
        let size = (card.0 + step * (in_row - 1) as f32, LABEL + rows * (card.1 + 8.0) - 4.0);
        Layout { card, first: count - shown, in_row, step, size }
    }
}

impl Inner<'_> {
    /// Returns the height.
    pub fn piles(&self, canvas: &mut Canvas) -> f32 {
        let piles = &self.panel.piles;
        let layouts: Vec<_> = piles.iter().map(|pile| Layout::new(self, pile)).collect();
        let room = |(pile, layout): (&Pile, &Layout)| {
            let width = layout.size.0.max(label(&mut canvas.measuring(), self, pile));
            let part = |side| format!("{side} {} {}", pile.handle.id, self.width);
            (canvas.room(part("width"), width.ceil()), canvas.room(part("height"), layout.size.1))
        };
        let sizes: Vec<_> = piles.iter().zip(&layouts).map(room).collect();
        let rows = flow(sizes, self.width, (16.0, 6.0));
        for ((pile, layout), corner) in piles.iter().zip(&layouts).zip(rows.corners) {
            canvas.thing(&pile.handle, corner, |canvas| draw(canvas, self, pile, layout));
        }
        rows.height
    }
}

/// Returns the width.
fn label(canvas: &mut Canvas, inner: &Inner, pile: &Pile) -> f32 {
    let name = words::spaced(&pile.name);
    let name = Text::new(&name, 12.0, canvas.theme.muted.mix(canvas.theme.text, 0.4))
        .within(inner.width / 2.0);
    let x = canvas.write(name, (0.0, 8.0)) + 5.0;
    let count = pile.cards.len().to_string();
    x + canvas
        .write(Text::new(&count, 12.0, canvas.theme.text).bold().within(inner.width - x), (x, 8.0))
}

fn draw(canvas: &mut Canvas, inner: &Inner, pile: &Pile, layout: &Layout) {
    if canvas.is_measuring() {
        return;
    }
    label(canvas, inner, pile);
    let place = Rect::new((0.0, LABEL), layout.card);
    if pile.cards.is_empty() {
        let hollow = fill(theme::sunken(inner.ground, 0.15));
        canvas.rect(
            place.grown(-0.5),
            7.0,
            hollow.edged(inner.ground.mix(inner.ground.ink(), 0.14), 1.0),
        );
    }
    // The edges of those that are left out.
    for depth in (1..=layout.first.min(2)).rev() {
        let under = Rect { x: -2.0 * depth as f32, y: LABEL + 2.0 * depth as f32, ..place };
        canvas.rect(under, 7.0, fill(theme::PAPER.mix(inner.ground, 0.3)).edged(inner.ground, 1.0));
    }
    let drawn = pile.drawn_cards();
    let shown = drawn.get(layout.first..).unwrap_or_default();
    let has_offer = shown.iter().any(|it| it.handle.is_offered());
    for (row, cards) in shown.chunks(layout.in_row).enumerate() {
        for (column, it) in cards.iter().enumerate() {
            let lift = if it.handle.is_offered() { 4.0 } else { 0.0 };
            let y = LABEL + row as f32 * (layout.card.1 + 8.0) - lift;
            let is_covered = column + 1 < cards.len() && layout.step < layout.card.0 * 0.9;
            let dull = has_offer && !it.handle.is_offered();
            let look = card::Look { size: layout.card, is_covered, dull };
            canvas.thing(&it.handle, (column as f32 * layout.step, y), |canvas| {
                look.draw(canvas, it)
            });
        }
    }
    if pile.handle.is_offered() {
        let all = Rect::new((0.0, LABEL), (layout.size.0, layout.size.1 - LABEL - 4.0));
        canvas.rect(all.grown(2.0), 9.0, edge(canvas.theme.offer, 3.0));
    }
}
