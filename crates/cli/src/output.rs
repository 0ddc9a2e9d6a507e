//! Standard output. Nothing else writes to it, since `println!` panics when the reader has gone.

use std::io::{self, ErrorKind, Write};
use std::sync::Once;

use ruleplay_core::{Diagnostic, Severity, printable};
use serde_json::{Value, json};

use crate::diagnostics;
use crate::failure::Failure;
use crate::words::wrap;

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints a command's result in the form that was asked for. Users' text in `text` must have
    /// been through [`printable`].
    pub fn result(
        self,
        json: impl FnOnce() -> Value,
        text: impl FnOnce() -> String,
    ) -> Result<(), Failure> {
        print(&if self.json { json_line(&json()) } else { text() })
    }

    pub fn report(self, failure: &Failure) {
        let Failure::Refused(messages) = failure else { return };
        diagnostics::tell_all(messages.iter());
        if self.json {
            let error = messages.of(Severity::Error).next().map(ToString::to_string);
            let all: Vec<_> = messages.iter().map(diagnostics::to_json).collect();
            // The exit status is 1 whether or not this can be written.
            self.result(|| json!({ "error": error, "diagnostics": all }), String::new).ok();
        }
    }
}

/// One object with the keys of all, in their order.
pub fn merged<const N: usize>(objects: [Value; N]) -> Value {
    let entries = objects.into_iter().flat_map(|object| match object {
        Value::Object(entries) => entries,
        _ => unreachable!("only objects are given"),
    });
    entries.collect()
}

/// Writes to standard output. A reader that has seen enough and left is no error.
pub fn print(text: &str) -> Result<(), Failure> {
    print_bytes(text.as_bytes())
}

pub fn print_bytes(bytes: &[u8]) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    written(stdout.write_all(bytes).and_then(|()| stdout.flush()))
}

/// Prints the help, the version or a mistake of usage, and returns the exit status.
pub fn usage(answer: &clap::Error) -> u8 {
    let printed = answer.print().and_then(|()| io::stdout().flush());
    if answer.use_stderr() { 2 } else { u8::from(written(printed).is_err()) }
}

fn written(result: io::Result<()>) -> Result<(), Failure> {
    match result {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            static TOLD: Once = Once::new();
            let message = format!("cannot write the result: {error}");
            TOLD.call_once(|| diagnostics::tell(&Diagnostic::error(None, message), None));
            Err(Failure::Reported)
        }
        _ => Ok(()),
    }
}

/// Makes a write past a limit on the size of files fail as one to a full disk does. Its signal would
/// end the program, and leave a draft behind.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default()).ok();
}

/// `NO_COLOR` outranks every other setting.
pub fn respect_no_color() {
    if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
        console::set_colors_enabled(false);
        console::set_colors_enabled_stderr(false);
    }
}

/// The columns of the terminal on standard output, if it is one.
pub fn terminal_width() -> Option<usize> {
    console::Term::stdout().size_checked().map(|(_, columns)| columns.into())
}

/// Users' text, made printable, with lines too long for the terminal broken between words.
pub fn fitted(text: &str) -> String {
    let text = printable(text);
    let Some(width) = terminal_width() else { return text.into_owned() };
    let fit = |line: &str| match console::measure_text_width(line) <= width {
        true => line.to_owned(),
        false => wrap(line, width.saturating_sub(2)).join("\n  "),
    };
    text.split('\n').map(fit).collect::<Vec<_>>().join("\n")
}

/// JSON allows some characters raw that would command a terminal; they are escaped as well.
fn json_line(value: &Value) -> String {
    let mut line = String::new();
    for c in value.to_string().chars() {
        if printable(c.encode_utf8(&mut [0; 4])).starts_with(c) {
            line.push(c);
        } else {
            line += &format!("\\u{:04x}", u32::from(c));
        }
    }
    line + "\n"
}

#[cfg(test)]
mod tests {
    #[test]
    fn json_keeps_its_meaning_and_commands_no_terminal() {
        let line = super::json_line(&"é\u{1b}\u{9b}\u{202e}\u{fffd}".into());
        assert_eq!(line, "\"é\\u001b\\u009b\\u202e\u{fffd}\"\n");
    }
}
