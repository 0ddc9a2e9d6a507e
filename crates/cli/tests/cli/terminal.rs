//! The program in a real pseudo-terminal, whose screen a test reads and whose keys it presses.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use pty_process::Size;
use pty_process::blocking::{self, Pts, Pty};

use crate::{Desk, PATIENCE};

pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const RIGHT: &str = "\x1b[C";
pub const ENTER: &str = "\r";
pub const CTRL_C: &str = "\x03";
pub const CTRL_L: &str = "\x0c";
pub const CTRL_R: &str = "\x12";
pub const CTRL_Z: &str = "\x1a";

pub struct Terminal {
    pty: Arc<Pty>,
    pts: Option<Pts>,
    child: Child,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    /// All that the program has written.
    pub bytes: Vec<u8>,
    settings_before: String,
}

impl Terminal {
    pub fn start(desk: &Desk, line: &str) -> Terminal {
        Terminal::start_with(desk, line, &[])
    }

    /// On a screen of 80 by 24.
    pub fn start_with(desk: &Desk, line: &str, variables: &[(&str, &str)]) -> Terminal {
        let (pty, pts) = blocking::open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        let settings_before = settings(&pts);
        let mut command = desk.command(line);
        command
            .env("TERM", "xterm-256color")
            .env_remove("NO_COLOR")
            .envs(variables.iter().copied());
        let child = blocking::Command::from(command).spawn_borrowed(&pts).unwrap();
        let (pty, (sender, output)) = (Arc::new(pty), mpsc::channel());
        let reader = Arc::clone(&pty);
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 14];
            while let Ok(length @ 1..) = (&*reader).read(&mut bytes) {
                sender.send(bytes[..length].to_vec()).ok();
            }
        });
        let parser = vt100::Parser::new(side(24), side(80), 0);
        Terminal { pty, pts: Some(pts), child, output, parser, bytes: Vec::new(), settings_before }
    }

    pub fn press(&mut self, keys: &str) -> &mut Terminal {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Clicks on the last place where the screen has this text.
    pub fn click(&mut self, text: &str) -> &mut Terminal {
        let rows: Vec<_> = self.screen().rows(0, 80).collect();
        let row = rows.iter().rposition(|row| row.contains(text)).unwrap();
        let column = rows[row][..rows[row].rfind(text).unwrap()].chars().count();
        self.press(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", column + 1, row + 1))
    }

    pub fn resize(&mut self, rows: u16, columns: u16) -> &mut Terminal {
        self.parser.screen_mut().set_size(side(rows), side(columns));
        self.pty.resize(Size::new(rows, columns)).unwrap();
        self
    }

    pub fn signal(&mut self, name: &str) -> &mut Terminal {
        send(name, &self.child);
        self
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    pub fn text(&self) -> String {
        self.screen().rows(0, self.screen().size().1.get()).collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    pub fn shows(&mut self, part: &str) -> &mut Terminal {
        self.until(part, |text| text.contains(part))
    }

    /// Waits for a screen of which this holds.
    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&str) -> bool) -> &mut Terminal {
        let deadline = Instant::now() + PATIENCE;
        while !holds(&self.text()) {
            let came = self.read(deadline);
            assert!(came, "no {what:?} on:\n{}", self.text());
        }
        self
    }

    fn read(&mut self, deadline: Instant) -> bool {
        let read = self.output.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        read.map(|bytes| {
            self.parser.process(&bytes);
            self.bytes.extend(bytes);
        })
        .is_ok()
    }

    /// The program ends with this status, and leaves the terminal as it found it.
    #[track_caller]
    pub fn exits(&mut self, status: i32) -> &mut Terminal {
        let deadline = Instant::now() + PATIENCE;
        while self.child.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "still running:\n{}", self.text());
            self.read(Instant::now() + PATIENCE / 10_000);
        }
        assert_eq!(settings(&self.pts.take().unwrap()), self.settings_before);
        while self.read(deadline) {}
        assert_eq!(self.child.wait().unwrap().code(), Some(status), "{}", self.text());
        let screen = self.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        self
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn side(cells: u16) -> NonZeroU16 {
    NonZeroU16::new(cells).unwrap()
}

/// Echo, line editing and the rest.
fn settings(pts: &Pts) -> String {
    let input = std::os::fd::AsFd::as_fd(pts).try_clone_to_owned().unwrap();
    let output = Command::new("stty").arg("-g").stdin(Stdio::from(input)).output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

pub fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}
