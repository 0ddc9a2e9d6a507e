//! A piece, a card or a button as a short run of cells. The signs at its two ends tell without
//! colour what can be done with it: `[X]` can be chosen, `>X<` is under the cursor, and the last
//! move touched `(X)`.

use ratatui::style::{Color, Style};
use ruleplay_core::scene::{Colour, Handle};

use super::Pen;
use super::sheet::{Sheet, Target, columns};
use crate::{theme, words};

pub fn rgb(Colour([red, green, blue]): Colour) -> Color {
    Color::Rgb(red, green, blue)
}

pub(super) fn ink(colour: Colour) -> Style {
    Style::new().fg(rgb(colour))
}

#[derive(Clone)]
pub(super) struct Chip<'a> {
    pub handle: &'a Handle,
    pub text: String,
    pub ink: Colour,
    /// Without one it is bare text on whatever lies under it.
    pub fill: Option<Colour>,
    pub marked: bool,
}

impl<'a> Chip<'a> {
    pub fn filled(handle: &'a Handle, text: String, fill: Colour) -> Chip<'a> {
        Chip { handle, text, ink: fill.ink(), fill: Some(fill), marked: false }
    }

    pub fn width(&self) -> usize {
        columns(&self.text) + 2
    }
}

impl Pen<'_> {
    pub(super) fn is_at(&self, handle: &Handle) -> bool {
        handle.moves.iter().any(|name| Some(name.as_str()) == self.view.cursor)
    }

    pub(super) fn chip(&self, chip: &Chip) -> Sheet {
        let ends = match chip.handle.is_offered() {
            true if self.is_at(chip.handle) => [">", "<"],
            true => ["[", "]"],
            false if chip.marked => ["(", ")"],
            false => [" ", " "],
        };
        self.bare_chip(chip, &format!("{}{}{}", ends[0], chip.text, ends[1]))
    }

    /// With this text in place of its own and its ends.
    pub(super) fn bare_chip(&self, chip: &Chip, text: &str) -> Sheet {
        let mut sheet = Sheet::of(text, self.style_of(chip));
        self.offer(&mut sheet, chip.handle);
        sheet
    }

    fn style_of(&self, chip: &Chip) -> Style {
        match chip.fill {
            _ if self.is_at(chip.handle) && self.view.colour => {
                ink(theme::INK).bg(rgb(theme::OFFER)).bold()
            }
            _ if self.is_at(chip.handle) => Style::new().reversed().bold(),
            Some(fill) => ink(chip.ink).bg(rgb(fill)).bold(),
            None => ink(chip.ink).bold(),
        }
    }

    /// The chip with half a row of its colour above it, below it, or both, as `rows` allows.
    pub(super) fn tall_chip(&self, chip: &Chip, rows: usize) -> Sheet {
        let (mut sheet, top) = (Sheet::default(), usize::from(rows >= 3));
        sheet.place(0, top, self.chip(chip));
        let fill = chip.fill.map(|fill| if self.is_at(chip.handle) { theme::OFFER } else { fill });
        if let Some(fill) = fill.filter(|_| self.view.colour && rows >= 2) {
            if top > 0 {
                sheet.write(0, 0, &"▄".repeat(chip.width()), ink(fill));
            }
            sheet.write(0, top + 1, &"▀".repeat(chip.width()), ink(fill));
        }
        sheet.reach(0, rows.min(3));
        sheet.targets.iter_mut().for_each(|it| (it.y, it.height) = (0, rows.min(3)));
        sheet
    }

    /// Makes the whole sheet the place to choose what the handle offers.
    pub(super) fn offer(&self, sheet: &mut Sheet, handle: &Handle) {
        let (label, width, height) = (words::line(&handle.label), sheet.width, sheet.height);
        let target = |name: &String| Target {
            name: name.clone(),
            label: label.clone(),
            x: 0,
            y: 0,
            width,
            height,
        };
        sheet.targets.extend(handle.moves.iter().map(target));
    }
}
