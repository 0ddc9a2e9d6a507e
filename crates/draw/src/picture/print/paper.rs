//! The sizes of paper and cards, and how a kit is to look.

use ruleplay_core::scene::Colour;

use crate::picture::canvas::{Canvas, Point, Rect};

pub(super) const MM: f32 = 72.0 / 25.4;
/// Most printers reach this near to the edge.
const MARGIN: f32 = 7.0 * MM;
pub(super) const GREY: Colour = Colour::hex(0x777c88);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paper {
    A4,
    Letter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CardSize {
    Poker,
    Bridge,
    Mini,
}

impl CardSize {
    pub const ALL: [CardSize; 3] = [CardSize::Poker, CardSize::Bridge, CardSize::Mini];
}

#[derive(Clone, Copy)]
pub struct Style {
    pub paper: Paper,
    pub cards: CardSize,
    pub saves_ink: bool,
    /// For printing on both sides.
    pub has_backs: bool,
}

impl Paper {
    pub(super) fn size(self) -> Point {
        if self == Paper::A4 { (210.0 * MM, 297.0 * MM) } else { (612.0, 792.0) }
    }
}

impl CardSize {
    pub(super) fn size(self) -> Point {
        match self {
            CardSize::Poker => (63.0 * MM, 88.0 * MM),
            CardSize::Bridge => (57.0 * MM, 88.0 * MM),
            CardSize::Mini => (44.0 * MM, 63.0 * MM),
        }
    }
}

/// What draws one page.
pub(super) type Page<'a> = Box<dyn Fn(&mut Canvas) + 'a>;

/// What a printer can reach.
pub(super) fn printable(paper: Paper) -> Rect {
    Rect::new((0.0, 0.0), paper.size()).grown(-MARGIN)
}
