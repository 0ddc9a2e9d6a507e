//! Play without a full screen: positions are printed, and moves are read line by line.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};

use ruleplay_core::{Diagnostic, closest};
use ruleplay_draw::terminal::{self, View};
use ruleplay_lab::DEFAULT_CAP;

use super::local_game::{LocalGame, Wait};
use crate::diagnostics;
use crate::output::{self, Output};
use crate::playthrough::warn_of_unplayed;
use crate::words::number;

const COMMANDS: [&str; 5] = ["/hint", "/back", "/restart", "/quit", "/help"];
const HELP: &str = "Type a move and Enter, or /hint, /back, /restart or /quit.";

/// Until the game ends, the input does, or someone quits.
pub fn by_lines(game: &mut LocalGame, output: Output) -> Result<(), Diagnostic> {
    let mut lines = Lines { game, output, input: None, typed: VecDeque::new(), told: 0 };
    let mut bot_moves = 0;
    lines.say(HELP);
    loop {
        lines.tell_news();
        match lines.game.wait() {
            Wait::Nothing => break lines.finish(),
            Wait::Bot(_) if bot_moves == DEFAULT_CAP => {
                let moves = number(DEFAULT_CAP.into());
                break diagnostics::warn(format!(
                    "the bots made {moves} moves in a row, and were stopped"
                ));
            }
            Wait::Bot(seat) => {
                let name = lines.game.ask_bot(seat).recv().expect("the bot has a move");
                lines.game.play(&name).expect("a bot's move is legal");
                bot_moves += 1;
            }
            wait if lines.attend(wait)? => bot_moves = 0,
            _ => break,
        }
        if let Some(error) = lines.game.save_error.take() {
            diagnostics::tell(&error, None);
        }
    }
    Ok(())
}

struct Lines<'a> {
    game: &'a mut LocalGame,
    output: Output,
    /// Started when it is first needed, so that a game of bots leaves the input alone.
    input: Option<Receiver<io::Result<String>>>,
    /// The moves and commands of the last line that are still to come.
    typed: VecDeque<String>,
    /// How many entries of the log were printed.
    told: usize,
}

impl Lines<'_> {
    /// With `--json`, standard output is for the result alone.
    fn say(&self, text: &str) {
        let text = output::fitted(text);
        match self.output.json {
            true => diagnostics::say(&text),
            // A failure has been told, and the game can go on without a reader.
            false => drop(output::print(&format!("{text}\n"))),
        }
    }

    fn tell_news(&mut self) {
        let log = self.game.log();
        log.iter()
            .skip(self.told)
            .flatten()
            .for_each(|event| self.say(&terminal::line(&event.text)));
        self.told = log.len();
    }

    fn show(&self) {
        let width = output::terminal_width().unwrap_or(80);
        let view = View { width, height: 18, colour: false, cursor: None, zoom: 0 };
        self.say(&format!("\n{}", terminal::draw(self.game.scene(), view).to_text()));
    }

    fn finish(&self) {
        self.show();
        if !self.typed.is_empty() {
            let left = self.game.current().join(&Vec::from(self.typed.clone()));
            warn_of_unplayed(self.typed.len(), &left);
        }
    }

    /// Does the next thing that a person asks for. Returns whether to go on.
    fn attend(&mut self, wait: Wait) -> Result<bool, Diagnostic> {
        if self.typed.is_empty() {
            self.ask(wait);
            let input = self.input.get_or_insert_with(read_lines);
            let line = match self.game.time_left() {
                Some(left) => input.recv_timeout(left),
                None => input.recv().map_err(RecvTimeoutError::from),
            };
            match line {
                Ok(Ok(line)) if line.trim().starts_with('/') => {
                    self.typed.push_back(line.trim().into())
                }
                Ok(Ok(line)) => self.typed.extend(self.game.current().split(&line)),
                Ok(Err(error)) => {
                    return Err(Diagnostic::error(None, format!("cannot read a move: {error}")));
                }
                Err(RecvTimeoutError::Disconnected) => return Ok(false),
                Err(RecvTimeoutError::Timeout) => {
                    let told = self.game.log().last().map_or(0, Vec::len);
                    self.game.time_out();
                    // A forfeit is no move, and is added to the last one's entry.
                    let added = self
                        .game
                        .log()
                        .get(self.told.wrapping_sub(1))
                        .into_iter()
                        .flatten()
                        .skip(told);
                    added.for_each(|event| self.say(&event.text));
                    return Ok(true);
                }
            }
        }
        if let Some(command) = self.typed.pop_front_if(|it| it.starts_with('/')) {
            return Ok(self.obey(&command));
        }
        if !matches!(wait, Wait::Person(_)) {
            self.game.proceed();
        } else if let Some(name) = self.typed.pop_front()
            && let Err(illegal) = self.game.play(&name)
        {
            diagnostics::tell(&illegal.into(), None);
            self.typed.clear();
        }
        Ok(true)
    }

    fn ask(&self, wait: Wait) {
        match wait {
            Wait::LastLook(seat) => {
                self.show();
                self.say(&format!(
                    "Press Enter to hide this and hand over to Player {}.",
                    seat + 1
                ));
            }
            Wait::HandOver(seat) => {
                if io::stdout().is_terminal() && self.told > 1 {
                    let rows = console::Term::stdout().size().0;
                    self.say(&"\n".repeat(rows.into()));
                }
                self.say(&format!(
                    "Hand over to Player {}, who presses Enter when alone.",
                    seat + 1
                ));
            }
            _ => {
                self.show();
                let left = self.game.time_left();
                let clock =
                    left.map(|left| format!(" ({:.0} s)", left.as_secs_f64())).unwrap_or_default();
                self.say(&format!("{}{clock}", terminal::line(&self.game.scene().headline())));
                self.say(&format!("Legal moves: {}", self.game.current().legal_names().join(" ")));
            }
        }
    }

    /// Returns whether to go on.
    fn obey(&mut self, command: &str) -> bool {
        match command {
            "/quit" => return false,
            "/help" => self.say(HELP),
            "/hint" if matches!(self.game.wait(), Wait::Person(_)) => {
                self.say(&self.game.ask_hint().recv().expect("there is always a hint").text);
            }
            "/hint" => self.say("A hint comes only after the hand-over."),
            "/back" => {
                let is_done = self.game.take_back();
                self.say(if is_done { "Taken back." } else { "There is nothing to take back." });
                self.told = self.game.log().len();
            }
            "/restart" => {
                self.game.restart();
                self.say("Restarted; /back returns to the old game.");
                self.told = 0;
            }
            _ => {
                let error = Diagnostic::error(None, format!("there is no command `{command}`"));
                diagnostics::tell(&error.suggest(closest(command, COMMANDS)).hint(HELP), None);
            }
        }
        true
    }
}

/// On a thread, so that the clock runs while nothing is typed.
fn read_lines() -> Receiver<io::Result<String>> {
    let (sender, receiver) = mpsc::sync_channel(0);
    std::thread::spawn(move || {
        for line in ruleplay_catalog::read_lines(io::stdin().lock()) {
            if sender.send(line).is_err() {
                break;
            }
        }
    });
    receiver
}
