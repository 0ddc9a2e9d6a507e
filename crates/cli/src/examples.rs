//! Shows a game that went wrong, and how to repeat it.

use console::style;
use ruleplay_core::{Diagnostic, FullGame, printable};
use ruleplay_lab::Example;
use serde_json::{Value, json};

use crate::diagnostics;
use crate::options::GameArgs;
use crate::words::counted;

/// A longer command would fill the screen, so it is left to `--json`.
const LONGEST_COMMAND: usize = 4_000;

/// Of a game too long to show, so many last moves are: they often show what it keeps repeating.
const LAST_MOVES: usize = 12;

/// Shows the examples of one game.
pub struct Examples<'a, G> {
    pub game: &'a G,
    pub args: &'a GameArgs,
}

impl<G: FullGame> Examples<'_, G> {
    /// Says in one line that a game has faulted, while the job goes on.
    pub fn announce(&self, fault: &Example) {
        let place = self.game.source().zip(fault.site.line);
        let place = place.map(|(source, line)| format!(" at line {line} of {}", source.name()));
        let (place, message) = (place.unwrap_or_default(), explanation(fault).message);
        let message = format!("a game has faulted{place}: {message}");
        diagnostics::tell(&Diagnostic::error(None, message), None);
    }

    /// A paragraph of a result: the place in the rules, and the command that leads there.
    pub fn to_text(&self, heading: &str, example: &Example) -> String {
        let place = diagnostics::for_result(heading, &explanation(example), self.game.source());
        let moves = counted(example.moves.len() as u64, "move");
        let command = self.command(example);
        let repeat = if command.len() <= LONGEST_COMMAND {
            format!(
                "The shortest such game has {moves}. To repeat it:\n  {}",
                style(command).bold()
            )
        } else {
            let last = &example.moves[example.moves.len().saturating_sub(LAST_MOVES)..];
            format!(
                "The shortest such game has {moves}; `--json` gives the command that repeats \
                 it. It ends:\n  ... {}",
                printable(&self.game.join_moves(last))
            )
        };
        format!("\n{place}\n{repeat}\n")
    }

    pub fn to_json(&self, example: &Example) -> Value {
        json!({
            "line": example.site.line,
            "reason": example.site.reason,
            "message": explanation(example).message,
            "seed": example.seed,
            "moves": self.game.join_moves(&example.moves),
            "command": self.command(example),
        })
    }

    fn command(&self, example: &Example) -> String {
        self.command_named("run", example)
    }

    pub fn command_named(&self, name: &str, example: &Example) -> String {
        let seed = self.game.facts().chance.then_some(example.seed);
        self.args.repeat_command(name, seed, &self.game.join_moves(&example.moves))
    }
}

fn explanation(example: &Example) -> Diagnostic {
    let plain = || Diagnostic::warning(None, example.site.reason.replace('_', " "));
    example.explanation.clone().unwrap_or_else(plain)
}
