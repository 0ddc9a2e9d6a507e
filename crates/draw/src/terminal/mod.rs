//! A scene as the cells of a terminal, in the largest style that fits.

mod board;
mod chip;
mod machine;
mod panel;
mod sheet;
mod spot;

use std::collections::HashSet;

use ruleplay_core::scene::{Button, Panel, Scene};

pub use self::chip::rgb;
use self::chip::{Chip, ink};
pub use self::sheet::{Sheet, Target};
pub use crate::theme::{BACKGROUND, GOLD, INK, MUTED, OFFER, PANEL, TEXT};
use crate::words::labelled;
pub use crate::words::{line, paragraph};

/// The columns that panels need to stand beside a board.
const SIDE: usize = 24;

/// At zoom 0 each thing has the most room, and at this one the least.
const TIGHTEST: usize = 3;

#[derive(Clone, Copy)]
pub struct View<'a> {
    /// The room that there is. A scene that needs more gets it, and must be scrolled.
    pub width: usize,
    pub height: usize,
    /// Whether colours will be shown. Nothing depends on them.
    pub colour: bool,
    /// The move under the cursor.
    pub cursor: Option<&'a str>,
    /// The first zoom to try: 0, or that of an earlier sheet.
    pub zoom: usize,
}

#[derive(Clone, Copy)]
struct Pen<'a> {
    scene: &'a Scene,
    view: View<'a>,
    zoom: usize,
}

/// The boards, panels and buttons. Each move that the scene offers has a [`Target`].
pub fn draw(scene: &Scene, view: View) -> Sheet {
    let mut sheet = Sheet::default();
    for zoom in view.zoom.min(TIGHTEST)..=TIGHTEST {
        let pen = Pen { scene, view, zoom };
        if zoom == TIGHTEST || scene.boards.iter().all(|board| pen.may_fit(board)) {
            sheet = pen.scene();
            sheet.zoom = zoom;
            if sheet.width <= view.width && sheet.height <= view.height {
                break;
            }
        }
    }
    sheet
}

impl Pen<'_> {
    fn scene(&self) -> Sheet {
        let (scene, width) = (self.scene, self.view.width);
        let mut sheet =
            Sheet::flowing(scene.boards.iter().map(|it| self.board(it)).collect(), width, 2);
        let left = sheet.width + 3;
        let is_beside =
            sheet.height > 0 && left + SIDE <= width && !scene.panels.iter().any(Panel::is_wide);
        let width = if is_beside { width - left } else { width };
        let gap = usize::from(is_beside || self.zoom < 3);
        let mut rest = self.panels(width, is_beside);
        rest.stack(gap, self.buttons(&[&sheet, &rest], width));
        if is_beside {
            sheet.place(left, 0, rest);
        } else {
            sheet.stack(gap, rest);
        }
        sheet
    }

    /// The scene's own, and one for each move whose thing had no room in what is drawn.
    fn buttons(&self, drawn: &[&Sheet], width: usize) -> Sheet {
        let targets = drawn.iter().flat_map(|sheet| &sheet.targets).map(|target| &target.name);
        let own = self.scene.buttons.iter().flat_map(|button| button.handle.moves.first());
        let placed: HashSet<_> = targets.chain(own).collect();
        let moves = self.scene.handles().flat_map(|handle| &handle.moves);
        let spare: Vec<_> =
            moves.filter(|it| !placed.contains(it)).map(|it| Button::new(it, it)).collect();
        let button = |button: &Button| {
            // A range shows the number that the cursor is at.
            let at = self
                .view
                .cursor
                .filter(|_| button.handle.moves.len() > 1 && self.is_at(&button.handle));
            let text = at.map_or(button.text.clone(), |at| {
                format!("{at} ({}: Tab, or type it)", button.text)
            });
            let text = sheet::clipped(&text, width.saturating_sub(4));
            if !button.handle.is_offered() {
                return Sheet::of(&text, ink(MUTED));
            }
            let ink = button.colour.map_or(TEXT, |colour| colour.legible_on(PANEL));
            self.chip(&Chip {
                ink,
                ..Chip::filled(&button.handle, format!(" {text} "), PANEL.mix(OFFER, 0.18))
            })
        };
        let buttons: Vec<_> = self.scene.button_groups().flat_map(labelled).chain(spare).collect();
        Sheet::flowing(buttons.iter().map(button).collect(), width, 1)
    }
}
