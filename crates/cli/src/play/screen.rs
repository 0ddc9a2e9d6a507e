//! Play on the full screen: what each key and click does, and when bots move.

use std::io;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::{Duration, Instant};

use crossterm::event::{
    self, Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ruleplay_core::scene::{Arrow, Scene};
use ruleplay_core::{Beat, Diagnostic, Viewer};

use super::cursor;
use super::display::Display;
use super::hint::Hint;
use super::local_game::{LocalGame, Wait};
use super::terminal::FullScreen;

/// How often the clock and those who think are looked at.
const TICK: Duration = Duration::from_millis(25);
/// A move in slow motion shows at most so many of its steps.
const MOST_STEPS: usize = 16;
/// The pace at which a beat stays as long as it does at a table in the browser.
const USUAL_PACE: Duration = Duration::from_millis(500);
const LONGEST_TYPED: usize = 200;

/// Until someone quits. A bot's move takes at least `pace`.
pub fn on_screen(game: &mut LocalGame, pace: Duration) -> Result<(), Diagnostic> {
    let played = FullScreen::enter().and_then(|mut terminal| {
        let display = Display::new(terminal.has_colour(), is_steered(game));
        let (bot, hint, motion) = Default::default();
        Screen { game, display, pace, bot, hint, motion, is_over: false }.run(&mut terminal)
    });
    played.map_err(|error| {
        Diagnostic::error(None, format!("cannot use the terminal: {error}"))
            .hint("`--plain` plays line by line")
    })
}

/// Whether the game's moves are arrow keys. Its start tells, even if it is over by now.
fn is_steered(game: &LocalGame) -> bool {
    let start = game.current().restarted(0.into());
    start.scene(Viewer::Referee).buttons.iter().any(|button| button.arrow.is_some())
}

struct Screen<'a> {
    game: &'a mut LocalGame,
    display: Display,
    pace: Duration,
    /// The move that a bot is thinking of, and when it may be played.
    bot: Option<(Receiver<String>, Instant)>,
    hint: Option<Receiver<Hint>>,
    motion: Option<Motion>,
    is_over: bool,
}

/// The last move, being shown step by step or beat by beat.
struct Motion {
    scene: Scene,
    rest: Rest,
    /// `None` while it waits for a key.
    until: Option<Instant>,
}

enum Rest {
    StepsAfter(usize),
    Beats(std::vec::IntoIter<Beat>),
}

/// What a thread has found, if it has.
fn answer<T>(receiver: &Receiver<T>) -> Option<T> {
    match receiver.try_recv() {
        Err(TryRecvError::Disconnected) => panic!("a thread stopped thinking"),
        received => received.ok(),
    }
}

impl Screen<'_> {
    fn run(&mut self, terminal: &mut FullScreen) -> io::Result<()> {
        let (mut is_stale, mut seconds) = (true, None);
        while !self.is_over {
            let now = self.game.time_left().map(|left| left.as_secs());
            if std::mem::replace(&mut seconds, now) != now || is_stale {
                let step = self.motion.as_ref().map(|motion| &motion.scene);
                terminal.draw(|buffer| self.display.paint(buffer, self.game, step))?;
            }
            // An event meets the position that was last drawn, and never a newer one.
            let is_hurried = is_stale || (self.pace.is_zero() && self.bot.is_some());
            is_stale = event::poll(if is_hurried { TICK / 25 } else { TICK })?;
            if is_stale {
                self.handle(event::read()?);
            } else {
                is_stale = self.tick();
            }
        }
        Ok(())
    }

    /// Does what is due. Returns whether anything changed.
    fn tick(&mut self) -> bool {
        if let Some(motion) = &self.motion {
            if motion.until.is_none_or(|until| Instant::now() < until) {
                return false;
            }
            self.go_on();
        } else if self.game.time_left().is_some_and(|left| left.is_zero()) {
            let beats = self.game.time_out();
            self.moved(beats);
            self.display.typed.clear();
            self.display.message = Some("Time is up.".to_owned());
        } else if let Some(hint) = self.hint.as_ref().and_then(answer) {
            self.display.cursor = hint.name.or(self.display.cursor.take());
            (self.display.message, self.display.follows, self.hint) = (Some(hint.text), true, None);
        } else if let Wait::Bot(seat) = self.game.wait() {
            let (game, due) =
                (&*self.game, Instant::now() + self.paced(self.game.stay()).max(self.pace));
            let (thought, due) = self.bot.get_or_insert_with(|| (game.ask_bot(seat), due));
            let Some(name) = (Instant::now() >= *due).then(|| answer(thought)).flatten() else {
                return false;
            };
            let beats = self.game.play(&name).expect("a bot's move is legal");
            let message = self.display.message.take();
            self.moved(beats);
            self.display.message = message;
        } else {
            return false;
        }
        true
    }

    fn paced(&self, stay: Duration) -> Duration {
        stay.mul_f64(self.pace.div_duration_f64(USUAL_PACE).min(4.0))
    }

    fn moved(&mut self, beats: Vec<Beat>) {
        self.changed();
        match beats.is_empty() {
            _ if self.pace.is_zero() => {}
            true => self.show_step(0, None),
            false => self.show_beat(beats.into_iter()),
        }
    }

    fn go_on(&mut self) {
        match self.motion.take() {
            Some(Motion { rest: Rest::Beats(beats), .. }) => self.show_beat(beats),
            Some(Motion { rest: Rest::StepsAfter(step), scene, .. }) => {
                self.show_step(step + self.game.scene().steps.div_ceil(MOST_STEPS), Some(scene));
            }
            None => {}
        }
    }

    fn show_beat(&mut self, mut beats: std::vec::IntoIter<Beat>) {
        self.display.message = None;
        let Some(beat) = beats.next() else { return self.game.start_clock() };
        let is_held = beat.reveals() && self.game.has_people() && !self.game.has_clock();
        self.display.message = is_held.then(|| "Press Enter to go on.".to_owned());
        let until = (!is_held).then(|| Instant::now() + self.paced(beat.stay));
        self.motion = Some(Motion { scene: beat.scene, rest: Rest::Beats(beats), until });
    }

    /// Drops all that was about the position before.
    fn changed(&mut self) {
        (self.bot, self.hint, self.motion) = (None, None, None);
        self.display.forget_position();
    }

    fn show_step(&mut self, step: usize, before: Option<Scene>) {
        self.motion = self.game.scene_during(step).map(|mut scene| {
            before.iter().for_each(|before| scene.mark_changes(before));
            Motion {
                scene,
                rest: Rest::StepsAfter(step),
                until: Some(Instant::now() + self.pace / 6),
            }
        });
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.is_release() => {}
            // A key cuts slow motion short, but chooses no move that has not been seen.
            Event::Key(key) => {
                let is_enter = matches!(key.code, KeyCode::Enter | KeyCode::Char(' '))
                    && self.display.typed.is_empty();
                match self.motion.as_ref().map(|motion| &motion.rest) {
                    Some(Rest::Beats(_)) if is_enter => self.go_on(),
                    Some(_) => {
                        self.motion = None;
                        self.game.start_clock();
                        if !is_enter {
                            self.key(key);
                        }
                    }
                    None => self.key(key),
                }
            }
            Event::Mouse(mouse) => self.mouse(mouse),
            Event::Resize(..) => self.display.follows = true,
            _ => {}
        }
    }

    fn key(&mut self, key: KeyEvent) {
        // Windows reports AltGr, with which many keyboards type `@`, as both.
        let is_control = key.modifiers.contains(KeyModifiers::CONTROL)
            && !key.modifiers.contains(KeyModifiers::ALT);
        let letter = match key.code {
            KeyCode::Char(letter) if is_control || self.display.is_steered => {
                letter.to_ascii_lowercase()
            }
            _ => ' ',
        };
        let arrow = match (key.code, if is_control { ' ' } else { letter }) {
            (KeyCode::Up, _) | (_, 'w') => Some(Arrow::Up),
            (KeyCode::Down, _) | (_, 's') => Some(Arrow::Down),
            (KeyCode::Left, _) | (_, 'a') => Some(Arrow::Left),
            (KeyCode::Right, _) | (_, 'd') => Some(Arrow::Right),
            _ => None,
        };
        self.display.message = None;
        match (key.code, letter) {
            (_, 'c' | 'd') if is_control => self.is_over = true,
            (_, 'q') => self.is_over = true,
            (_, 'l') => self.display.toggle_log(),
            (KeyCode::PageUp, _) => self.display.scroll(-10),
            (KeyCode::PageDown, _) => self.display.scroll(10),
            (KeyCode::Up, _) if self.display.shows_log() => self.display.scroll(-1),
            (KeyCode::Down, _) if self.display.shows_log() => self.display.scroll(1),
            _ if self.display.shows_log() => self.display.toggle_log(),
            (_, 'z' | 'u') => self.take_back(),
            (KeyCode::Backspace, _) if self.display.is_steered => self.take_back(),
            (_, 'r') => self.restart(),
            (KeyCode::Char('?'), _) | (_, 'h') => self.ask_hint(),
            _ if arrow.is_some() => self.press(arrow),
            (KeyCode::Tab | KeyCode::BackTab, _) => {
                self.display
                    .move_cursor(|all, at| cursor::cycle(all, at, key.code == KeyCode::BackTab));
            }
            (KeyCode::Char(' '), _) if self.display.is_steered => self.press(None),
            (KeyCode::Enter, _) => self.enter(),
            (KeyCode::Char(' '), _) if self.display.typed.is_empty() => self.enter(),
            (KeyCode::Esc, _) => self.display.typed.clear(),
            (KeyCode::Backspace, _) => self.edit(|typed| _ = typed.pop()),
            (KeyCode::Char(c), _) if !is_control && !self.display.is_steered => {
                self.edit(|typed| typed.push(c))
            }
            _ => {}
        }
    }

    fn edit(&mut self, change: impl FnOnce(&mut String)) {
        change(&mut self.display.typed);
        let typed = &mut self.display.typed;
        typed.truncate(typed.floor_char_boundary(LONGEST_TYPED));
        self.display.follow_typing();
    }

    /// The button of an arrow, or the one that has none, which is to wait.
    fn press(&mut self, arrow: Option<Arrow>) {
        let button = self.game.scene().buttons.iter().find(|button| button.arrow == arrow);
        match button.and_then(|button| button.handle.moves.first()) {
            Some(name) => _ = self.play(&name.clone()),
            None => self.display.move_cursor(|all, at| cursor::step(all, at, arrow?)),
        }
    }

    fn enter(&mut self) {
        match self.game.wait() {
            Wait::LastLook(_) | Wait::HandOver(_) => {
                self.game.proceed();
                self.changed();
                self.display.typed.clear();
            }
            Wait::Person(seat) => {
                let names = self.display.take_choice(self.game.current());
                let mut goes_on = true;
                for name in names {
                    goes_on = goes_on && self.game.wait() == Wait::Person(seat) && self.play(&name);
                }
            }
            Wait::Bot(_) => self.display.message = Some("It is not your move yet.".to_owned()),
            Wait::Nothing => {}
        }
    }

    /// Returns whether it was legal.
    fn play(&mut self, name: &str) -> bool {
        let illegal = match self.game.play(name) {
            Ok(beats) => {
                self.moved(beats);
                return true;
            }
            Err(illegal) => illegal,
        };
        let near = illegal.suggestion.map(|near| format!("; did you mean `{near}`?"));
        self.display.message = Some(illegal.message + &near.unwrap_or_default());
        false
    }

    fn take_back(&mut self) {
        let is_done = self.game.take_back();
        if is_done {
            self.changed();
        }
        let message = if is_done { "Taken back." } else { "There is nothing to take back." };
        self.display.message = Some(message.to_owned());
    }

    fn restart(&mut self) {
        self.game.restart();
        self.changed();
        self.display.message = Some("Restarted. Taking back returns to the old game.".to_owned());
    }

    fn ask_hint(&mut self) {
        let is_asked = matches!(self.game.wait(), Wait::Person(_));
        if is_asked && self.hint.is_none() {
            self.hint = Some(self.game.ask_hint());
        }
        let message = if is_asked { "Thinking…" } else { "A hint comes only on your move." };
        self.display.message = Some(message.to_owned());
    }

    fn mouse(&mut self, mouse: MouseEvent) {
        let pointed = self.display.move_at(mouse.column, mouse.row);
        match (mouse.kind, pointed) {
            (MouseEventKind::ScrollUp, _) => self.display.scroll(-2),
            (MouseEventKind::ScrollDown, _) => self.display.scroll(2),
            (MouseEventKind::Moved, Some(name)) => self.display.cursor = Some(name),
            (MouseEventKind::Down(MouseButton::Left), Some(name)) => {
                self.display.typed.clear();
                self.play(&name);
            }
            _ => {}
        }
    }
}
