//! Takes over the terminal, and gives it back however the program ends.

use std::io::{self, IsTerminal, Stdout};
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use crossterm::terminal::{
    EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use crossterm::{cursor, execute, style};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::Buffer;
use ratatui::style::Color;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub fn has_terminal() -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Colours {
    None,
    Indexed,
    True,
}

pub struct FullScreen {
    terminal: Terminal<CrosstermBackend<Stdout>>,
    colours: Colours,
}

impl FullScreen {
    pub fn enter() -> io::Result<FullScreen> {
        let colours = match std::env::var("COLORTERM").as_deref() {
            _ if !console::colors_enabled() => Colours::None,
            Ok("truecolor" | "24bit") => Colours::True,
            _ => Colours::Indexed,
        };
        let screen =
            FullScreen { terminal: Terminal::new(CrosstermBackend::new(io::stdout()))?, colours };
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
        }));
        #[cfg(unix)]
        give_back_on_signals()?;
        IS_TAKEN.store(true, Ordering::SeqCst);
        enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
        Ok(screen)
    }

    pub fn has_colour(&self) -> bool {
        self.colours != Colours::None
    }

    pub fn draw(&mut self, paint: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        let colours = self.colours;
        let drawn = self.terminal.draw(|frame| {
            paint(frame.buffer_mut());
            for cell in &mut frame.buffer_mut().content {
                (cell.fg, cell.bg) = (colours.nearest(cell.fg), colours.nearest(cell.bg));
            }
        });
        drawn.map(drop)
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        give_back();
    }
}

/// If this fails the terminal is gone, and there is nobody to tell.
fn give_back() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        let plain = style::SetAttribute(style::Attribute::Reset);
        execute!(io::stdout(), DisableMouseCapture, plain, LeaveAlternateScreen, cursor::Show).ok();
        disable_raw_mode().ok();
    }
}

#[cfg(unix)]
fn give_back_on_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            // Held to the end, so that nothing more is drawn.
            let _output = io::stdout().lock();
            give_back();
            std::process::exit(128 + signal);
        }
    });
    Ok(())
}

impl Colours {
    fn nearest(self, colour: Color) -> Color {
        match (self, colour) {
            (Colours::None, _) => Color::Reset,
            (Colours::Indexed, Color::Rgb(red, green, blue)) => {
                Color::Indexed(indexed([red, green, blue]))
            }
            _ => colour,
        }
    }
}

/// The nearest of a terminal's cube of 6 × 6 × 6 colours and its 24 greys.
fn indexed(rgb: [u8; 3]) -> u8 {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let cube =
        rgb.map(|value| (0..6).min_by_key(|&level| LEVELS[level].abs_diff(value)).unwrap_or(0));
    let mean = rgb.iter().map(|&value| usize::from(value)).sum::<usize>() / 3;
    let grey = (mean.saturating_sub(3) / 10).min(23) as u8;
    let error = |other: [u8; 3]| {
        (0..3).map(|at| u32::from(rgb[at].abs_diff(other[at])).pow(2)).sum::<u32>()
    };
    match error([8 + 10 * grey; 3]) < error(cube.map(|level| LEVELS[level])) {
        true => 232 + grey,
        false => (16 + 36 * cube[0] + 6 * cube[1] + cube[2]) as u8,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn colours_find_their_place_among_the_256() {
        let colours = [[255, 0, 0], [95, 135, 175], [128, 128, 128], [255, 255, 255], [0, 0, 0]];
        assert_eq!(colours.map(super::indexed), [196, 67, 244, 231, 16]);
    }
}
