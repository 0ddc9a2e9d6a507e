//! A tape and a table of code in cells. `*` marks what is live, and `▶` what ran.

use ruleplay_core::scene::{Byte, Colour, Panel, Routine};

use super::Pen;
use super::chip::{Chip, ink, rgb};
use super::sheet::{Sheet, columns};
use crate::{theme, words};

/// Longer code is cut, so that one rule does not leave a single column for all.
const LONGEST_IN_COLUMNS: usize = 16;
const LONGEST_WHEN_TIGHT: usize = 8;

impl Pen<'_> {
    fn own_colour(&self, panel: &Panel) -> Colour {
        panel.seat.map_or(theme::MUTED, |seat| self.scene.players[seat].colour)
    }

    /// The same for every tape, and whatever they hold now.
    fn digits(&self) -> usize {
        let keys = self.scene.panels.iter().flat_map(|it| &it.routines).map(|it| it.key.len());
        let values = self.scene.panels.iter().flat_map(|it| &it.tape).map(|it| it.value);
        if keys.max() > Some(2) || values.max() > Some(99) { 3 } else { 2 }
    }

    pub(super) fn tape_width(&self, panel: &Panel) -> usize {
        panel.tape.len() * (self.digits() + 2)
    }

    pub(super) fn tape(&self, panel: &Panel, width: usize) -> Sheet {
        let digits = self.digits();
        let byte = |(index, byte): (usize, &Byte)| {
            let mut sheet = Sheet::default();
            sheet.write(1, 0, &format!("{index:>digits$}"), ink(theme::MUTED));
            let fill = if byte.live { self.own_colour(panel) } else { theme::PANEL };
            let chip = Chip::filled(&byte.handle, format!("{:>digits$}", byte.value), fill);
            sheet.place(0, 1, self.chip(&Chip { marked: byte.marked, ..chip }));
            sheet.write(0, 2, if byte.live { "*" } else { " " }, ink(theme::MUTED));
            for &seat in &byte.carets {
                let is_own = panel.seat == Some(seat);
                let colour = self.scene.players[seat].colour.legible_on(theme::BACKGROUND);
                sheet.write(
                    digits - usize::from(!is_own),
                    2,
                    if is_own { "▲" } else { "△" },
                    ink(colour),
                );
            }
            sheet
        };
        Sheet::flowing(panel.tape.iter().enumerate().map(byte).collect(), width, 0)
    }

    pub(super) fn routines(&self, panel: &Panel, width: usize) -> Sheet {
        let longest =
            |of: fn(&Routine) -> &str| panel.routines.iter().map(|it| columns(of(it))).max();
        let (Some(key), Some(code)) = (longest(|it| &it.key), longest(|it| &it.code)) else {
            return Sheet::default();
        };
        let is_few = panel.routines.len() <= 8;
        let longest = if self.zoom < 2 { LONGEST_IN_COLUMNS } else { LONGEST_WHEN_TIGHT };
        let wanted =
            key + 3 + if is_few && self.zoom < 3 { code.min(40) } else { code.min(longest) };
        let across = ((width + 1) / wanted.max(key + 8)).max(1);
        let (rows, each) = (panel.routines.len().div_ceil(across), (width + 1) / across);
        let mut sheet = Sheet::default();
        for (index, routine) in panel.routines.iter().enumerate() {
            let line = self.routine(panel, routine, key, each.saturating_sub(key + 3));
            sheet.place(index / rows * each, index % rows, line);
        }
        sheet
    }

    fn routine(&self, panel: &Panel, routine: &Routine, key: usize, room: usize) -> Sheet {
        let sign = match (routine.running, routine.live) {
            (Some(_), _) => '▶',
            (_, true) => '*',
            _ => ' ',
        };
        let style = if sign == ' ' { ink(theme::MUTED) } else { ink(theme::TEXT).bold() };
        let key_style = if routine.live { style.bg(rgb(self.own_colour(panel))) } else { style };
        let mut sheet = Sheet::of(&format!("{sign}{:>key$}", routine.key), key_style);
        let (code, running) = words::excerpt(&routine.code, routine.running, room);
        sheet.write(key + 2, 0, &String::from_iter(&code), style);
        if let Some((at, letter)) = running.and_then(|at| Some((at, code.get(at)?))) {
            sheet.write(key + 2 + at, 0, &letter.to_string(), ink(theme::GOLD).reversed());
        }
        sheet
    }
}
