//! What is on the full screen: a heading, the scene, the log, and three lines for the player.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use ruleplay_core::scene::{Colour, Scene};
use ruleplay_draw::terminal::{
    self, BACKGROUND, GOLD, INK, MUTED, OFFER, PANEL, Sheet, TEXT, Target, View, rgb,
};
use ruleplay_search::AnyMatch;

use super::cursor;
use super::local_game::{LocalGame, Wait};
use crate::words::{number, wrap};

/// On a screen of this many columns the log stands beside the scene.
const WIDE: u16 = 130;
const LOG_COLUMNS: u16 = 40;
const LEAST_LOG_ROWS: u16 = 2;
/// A longer entry of the log is told in brief.
const LONGEST_PARAGRAPH: usize = 4;
const FOOT_ROWS: u16 = 3;
const SMALLEST: (u16, u16) = (20, 8);

pub struct Display {
    has_colour: bool,
    /// The game is played with the arrow keys, so letters are commands and there is no cursor.
    pub is_steered: bool,
    pub cursor: Option<String>,
    pub typed: String,
    pub message: Option<String>,
    /// Whether to scroll to where the play is.
    pub follows: bool,
    /// Where the cursor last was, so that it stays near there after a move.
    last_target: Option<Target>,
    /// How many lines back from its end the log is read, while it fills the screen.
    log_back: Option<usize>,
    /// Things do not grow again in the same area, or they would jump about with every move.
    fitted: (Rect, usize),
    /// As last painted: the sheet's targets, the area that showed it, and the place at its corner.
    targets: Vec<Target>,
    window: Rect,
    corner: (usize, usize),
}

fn ink(colour: Colour) -> Style {
    Style::new().fg(rgb(colour))
}

/// Writes one line, of any text, and returns the rest of its row.
fn write(buffer: &mut Buffer, row: Rect, text: &str, style: Style) -> Rect {
    let (end, _) = buffer.set_stringn(row.x, row.y, terminal::line(text), row.width.into(), style);
    Rect { x: end, width: row.right().saturating_sub(end), ..row }
}

impl Display {
    pub fn new(has_colour: bool, is_steered: bool) -> Display {
        Display {
            has_colour,
            is_steered,
            cursor: None,
            typed: String::new(),
            message: None,
            follows: true,
            last_target: None,
            log_back: None,
            fitted: (Rect::ZERO, 0),
            targets: Vec::new(),
            window: Rect::ZERO,
            corner: (0, 0),
        }
    }

    pub fn forget_position(&mut self) {
        (self.message, self.follows) = (None, true);
        self.targets.clear();
    }

    pub fn shows_log(&self) -> bool {
        self.log_back.is_some()
    }

    pub fn toggle_log(&mut self) {
        self.log_back = if self.shows_log() { None } else { Some(0) };
    }

    pub fn scroll(&mut self, rows: isize) {
        match &mut self.log_back {
            Some(back) => *back = back.saturating_add_signed(-rows),
            None => {
                (self.corner.1, self.follows) = (self.corner.1.saturating_add_signed(rows), false)
            }
        }
    }

    fn target(&self) -> Option<&Target> {
        self.targets.iter().find(|target| Some(&target.name) == self.cursor.as_ref())
    }

    pub fn move_cursor(
        &mut self,
        to: impl for<'a> FnOnce(&'a [Target], &Target) -> Option<&'a Target>,
    ) {
        if let Some(next) = self.target().and_then(|from| to(&self.targets, from)) {
            self.cursor = Some(next.name.clone());
        }
        self.follows = true;
        self.typed.clear();
    }

    pub fn follow_typing(&mut self) {
        if let Some(target) =
            cursor::matching(&self.targets, &self.typed).filter(|_| !self.typed.is_empty())
        {
            (self.cursor, self.follows) = (Some(target.name.clone()), true);
        }
    }

    /// What Enter plays: the typed moves, the one whose start was typed, or the one under the cursor.
    pub fn take_choice(&mut self, current: &dyn AnyMatch) -> Vec<String> {
        let names = current.split(&std::mem::take(&mut self.typed));
        match &names[..] {
            [] => self.target().map(|target| target.name.clone()).into_iter().collect(),
            [one] if current.check(one).is_err() => {
                let shown =
                    cursor::matching(&self.targets, one).filter(|&it| Some(it) == self.target());
                shown.map_or(names, |target| vec![target.name.clone()])
            }
            _ => names,
        }
    }

    /// The move at a place on the screen.
    pub fn move_at(&self, column: u16, row: u16) -> Option<String> {
        if !self.window.contains((column, row).into()) || self.shows_log() {
            return None;
        }
        let x = usize::from(column - self.window.x) + self.corner.0;
        let y = usize::from(row - self.window.y) + self.corner.1;
        self.targets.iter().find(|target| target.contains(x, y)).map(|target| target.name.clone())
    }

    /// `step` is shown in place of the game's scene.
    pub fn paint(&mut self, buffer: &mut Buffer, game: &LocalGame, step: Option<&Scene>) {
        let all = buffer.area;
        buffer.set_style(all, ink(TEXT).bg(rgb(BACKGROUND)));
        if all.width < SMALLEST.0 || all.height < SMALLEST.1 {
            self.targets.clear();
            if !all.is_empty() {
                write(buffer, all, "Enlarge the window", ink(TEXT));
            }
            return;
        }
        let scene = step.unwrap_or(game.scene());
        heading(buffer, Rect { height: 1, ..all }, game);
        let mut body = Rect { y: 1, height: all.height - 1 - FOOT_ROWS, ..all };
        let log = if self.shows_log() {
            body
        } else if all.width >= WIDE {
            body.width -= LOG_COLUMNS;
            self.scene(buffer, body, scene);
            Rect { x: body.right(), width: LOG_COLUMNS, ..body }
        } else {
            let used =
                self.scene(buffer, Rect { height: body.height - LEAST_LOG_ROWS, ..body }, scene);
            let height = (body.height - used).saturating_sub(1).max(LEAST_LOG_ROWS);
            Rect { y: body.bottom() - height, height, ..body }
        };
        self.log(buffer, Rect { x: log.x + 1, width: log.width - 2, ..log }, game);
        let row = |from_top| Rect { y: body.bottom() + from_top, height: 1, ..all };
        self.status(buffer, row(0), step.is_none().then(|| game.wait()), scene);
        self.input(buffer, row(1), game, step.is_none());
        self.keys(buffer, row(2));
    }

    /// Returns the rows that it takes.
    fn scene(&mut self, buffer: &mut Buffer, area: Rect, scene: &Scene) -> u16 {
        let (width, height) = (usize::from(area.width), usize::from(area.height));
        let zoom = if self.fitted.0 == area { self.fitted.1 } else { 0 };
        let draw = |cursor: Option<&str>| {
            terminal::draw(
                scene,
                View { width: width - 2, height, colour: self.has_colour, cursor, zoom },
            )
        };
        let mut sheet = draw(self.cursor.as_deref().filter(|_| !self.is_steered));
        let is_lost = !sheet.targets.iter().any(|it| Some(&it.name) == self.cursor.as_ref());
        if is_lost && !self.is_steered && !sheet.targets.is_empty() {
            let near =
                self.last_target.as_ref().and_then(|last| cursor::nearest(&sheet.targets, last));
            let name = near.unwrap_or(&sheet.targets[0]).name.clone();
            sheet = draw(Some(&name));
            self.cursor = Some(name);
        }
        self.fitted = (area, sheet.zoom);
        self.targets = std::mem::take(&mut sheet.targets);
        if !self.is_steered {
            self.last_target = self.target().cloned().or(self.last_target.take());
        }
        let left = if scene.boards.is_empty() { 1 } else { width.saturating_sub(sheet.width) / 2 }
            .min(4) as u16;
        let top = u16::from(sheet.height + 2 <= height);
        self.window = Rect {
            x: area.x + left,
            y: area.y + top,
            width: area.width - left,
            height: area.height - top,
        };
        self.follow(&sheet);
        sheet.paint(buffer, self.window, self.corner);
        self.more_signs(buffer, &sheet);
        (sheet.height + usize::from(top)).min(height) as u16
    }

    /// Scrolls just enough to show the cursor, or else the last move.
    fn follow(&mut self, sheet: &Sheet) {
        let target = self.target().filter(|_| !self.is_steered);
        let spot =
            target.map(|it| (it.x + it.width / 2, it.y)).or(sheet.focus).filter(|_| self.follows);
        let along = |corner: usize, spot: Option<usize>, window: u16, whole: usize| {
            let (window, margin) = (usize::from(window), usize::from(window) / 4);
            let shown = spot.map_or(corner, |spot| {
                corner
                    .min(spot.saturating_sub(margin))
                    .max((spot + margin + 1).saturating_sub(window))
            });
            shown.min(whole.saturating_sub(window))
        };
        self.corner = (
            along(self.corner.0, spot.map(|it| it.0), self.window.width, sheet.width),
            along(self.corner.1, spot.map(|it| it.1), self.window.height, sheet.height),
        );
    }

    /// Arrows at the edges beyond which there is more.
    fn more_signs(&self, buffer: &mut Buffer, sheet: &Sheet) {
        let (window, (x, y)) = (self.window, self.corner);
        let (right, bottom, middle) =
            (window.right() - 1, window.bottom() - 1, window.y + window.height / 2);
        let signs = [
            (y > 0, "▲", right, window.y),
            (y + usize::from(window.height) < sheet.height, "▼", right, bottom),
            (x > 0, "◀", window.x, middle),
            (x + usize::from(window.width) < sheet.width, "▶", right, middle),
        ];
        for (_, sign, x, y) in signs.into_iter().filter(|sign| sign.0) {
            buffer.set_string(x, y, sign, ink(GOLD).bg(rgb(BACKGROUND)));
        }
    }

    /// A move is a paragraph, and the latest stands at the bottom.
    fn log(&mut self, buffer: &mut Buffer, area: Rect, game: &LocalGame) {
        let (rows, back) = (usize::from(area.height), self.log_back.unwrap_or(0));
        let mut lines = Vec::new();
        for (played, entry) in game.log().iter().enumerate().rev() {
            if lines.len() >= rows + back {
                break;
            }
            let wrapped = |is_brief| {
                let text = terminal::paragraph(entry, is_brief);
                if text.is_empty() { Vec::new() } else { wrap(&text, usize::from(area.width) - 5) }
            };
            let mut paragraph = wrapped(false);
            if !self.shows_log() && paragraph.len() > rows.min(LONGEST_PARAGRAPH) {
                paragraph = wrapped(true);
            }
            if !self.shows_log() && paragraph.len() > rows {
                paragraph.truncate(rows);
                paragraph[rows - 1] =
                    format!("{} … more in the log", shorten_end(&paragraph[rows - 1], area.width));
            }
            let style = ink(if played + 1 == game.log().len() { TEXT } else { MUTED });
            lines.extend(paragraph.into_iter().enumerate().rev().map(|(index, line)| {
                let label =
                    if index == 0 && played > 0 { played.to_string() } else { String::new() };
                (format!("{label:>4} {line}"), style)
            }));
        }
        let back = back.min(lines.len().saturating_sub(rows));
        self.log_back = self.log_back.map(|_| back);
        for (row, (line, style)) in area.rows().rev().zip(&lines[back..]) {
            write(buffer, row, line, *style);
        }
    }

    /// Nobody is waited for in the middle of a move.
    fn status(&self, buffer: &mut Buffer, row: Rect, wait: Option<Wait>, scene: &Scene) {
        let banner = if self.has_colour { ink(INK).bg(rgb(GOLD)) } else { Style::new().reversed() };
        let (text, style) = match wait {
            None if !scene.log.is_empty() => {
                let whole = terminal::paragraph(&scene.log, false);
                let is_brief = Span::raw(&whole).width() >= row.width.into();
                let brief =
                    Some(terminal::paragraph(&scene.log, is_brief)).filter(|it| !it.is_empty());
                (brief.unwrap_or(whole), ink(GOLD).bg(rgb(PANEL)))
            }
            Some(Wait::LastLook(seat)) => {
                (format!("Press Enter to hide this and hand over to Player {}", seat + 1), banner)
            }
            Some(Wait::HandOver(seat)) => {
                (format!("Hand over to Player {}, who presses Enter when alone", seat + 1), banner)
            }
            _ if scene.result.is_some() => (scene.headline(), banner),
            Some(Wait::Bot(_)) if scene.prompt.is_none() => {
                (format!("{}: thinking…", scene.headline()), ink(MUTED).bg(rgb(PANEL)))
            }
            _ => (scene.headline(), ink(TEXT).bg(rgb(PANEL))),
        };
        buffer.set_style(row, style);
        write(buffer, row, &format!(" {text}"), style.bold());
    }

    fn input(&self, buffer: &mut Buffer, mut row: Rect, game: &LocalGame, is_still: bool) {
        let is_asked = is_still && matches!(game.wait(), Wait::Person(_)) && !self.is_steered;
        if is_asked || !self.typed.is_empty() {
            row = write(buffer, row, " > ", ink(OFFER).bold());
            row = write(buffer, row, &format!("{}_ ", self.typed), ink(TEXT).bold());
        }
        let error = game.save_error.as_ref().map(|error| format!("Not saved: {}", error.message));
        if let Some(message) = self.message.as_ref().or(error.as_ref()) {
            write(buffer, row, &format!(" {message}"), ink(GOLD));
        } else if let Some(target) = self.target().filter(|_| is_asked)
            && (self.typed.is_empty()
                || cursor::matching(&self.targets, &self.typed) == Some(target))
        {
            row = write(buffer, row, " Enter plays ", ink(MUTED));
            row = write(buffer, row, &target.name, ink(OFFER).bold());
            let label = target
                .label
                .strip_prefix(&target.name)
                .map_or_else(|| format!(": {}", target.label), str::to_owned);
            if !target.label.eq_ignore_ascii_case(&target.name.replace('-', " ")) {
                write(buffer, row, &label, ink(MUTED));
            }
        }
    }

    fn keys(&self, buffer: &mut Buffer, mut row: Rect) {
        let keys: &[_] = match () {
            _ if self.shows_log() => &[("↑↓", "scroll"), ("any other key", "back to the game")],
            _ if self.is_steered => &[
                ("Q", "quit"),
                ("←↑↓→ WASD", "move"),
                ("Z", "take back"),
                ("R", "restart"),
                ("H", "hint"),
                ("L", "log"),
            ],
            _ => &[
                ("^C", "quit"),
                ("←↑↓→", "choose"),
                ("?", "hint"),
                ("^Z", "take back"),
                ("^R", "restart"),
                ("^L", "log"),
            ],
        };
        for (key, effect) in keys {
            row = write(buffer, row, &format!(" {key} "), ink(TEXT).bold());
            row = write(buffer, row, &format!("{effect} "), ink(MUTED));
        }
    }
}

/// With room left for a note after it.
fn shorten_end(line: &str, width: u16) -> String {
    wrap(line, usize::from(width).saturating_sub(24)).swap_remove(0)
}

fn heading(buffer: &mut Buffer, row: Rect, game: &LocalGame) {
    buffer.set_style(row, Style::new().bg(rgb(PANEL)));
    let played = game.record().moves.len() as u64;
    let mut notes =
        vec![if played == 0 { "Start".to_owned() } else { format!("Move {}", number(played)) }];
    if game.file().is_some() {
        notes.push(if game.save_error.is_some() { "NOT SAVED" } else { "saved" }.to_owned());
    }
    notes.extend(game.time_left().map(|left| format!("{} s left", left.as_secs() + 1)));
    let notes = notes.join(" · ") + " ";
    let taken = (Span::raw(&notes).width() as u16).min(row.width);
    let is_short = game.time_left().is_some_and(|left| left.as_secs() < 5);
    let style = if is_short { ink(GOLD).bold() } else { ink(MUTED) };
    write(buffer, Rect { x: row.right() - taken, width: taken, ..row }, &notes, style);
    let title = Rect { width: row.width - taken, ..row };
    write(buffer, title, &format!(" {}", game.scene().title), ink(TEXT).bold());
}
