//! The program, run as its users run it.

mod architecture;
mod baba;
mod balance;
mod check;
mod completions;
#[cfg(target_os = "linux")]
mod desktop;
mod examples;
#[cfg(target_os = "linux")]
mod failing_writes;
mod fmt;
mod format_war;
mod hostile;
mod keke;
#[cfg(target_os = "linux")]
mod limits;
mod list;
mod lsp;
mod name_clashes;
mod new;
mod numbers;
mod perft;
mod play_by_lines;
#[cfg(unix)]
mod play_on_screen;
mod playtest;
mod print;
mod records;
mod render;
mod replacing;
mod report;
mod run;
mod saved_and_pasted;
mod serve;
mod shares;
mod sheets;
#[cfg(unix)]
mod signals;
mod solve;
mod strengths;
mod sweep;
mod teams;
#[cfg(unix)]
mod terminal;
mod tournament;
mod train;
mod tutorial;
mod usage;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

/// Far beyond what any test needs: it only keeps a hang from lasting for ever.
const PATIENCE: Duration = Duration::from_secs(120);

/// A folder of one test's own, in which the program runs.
struct Desk(TempDir);

impl Desk {
    fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Desk {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn read_text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn read_json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    fn has_file(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// `line` is what follows `ruleplay`, in a shell's notation.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ruleplay"));
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command.env_remove("CLICOLOR_FORCE").env("RULEPLAY_CACHE", self.path("cache"));
        command
    }

    fn run(&self, line: &str) -> Ran {
        self.run_with_input(line, "")
    }

    /// Runs the program from a shell that has first done `setup`, such as setting a limit.
    #[cfg(target_os = "linux")]
    fn run_after(&self, setup: &str, line: &str) -> Ran {
        let mut shell = assert_cmd::Command::new("sh");
        shell.args([
            "-ec",
            &format!("{setup}; exec \"$0\" {line}"),
            env!("CARGO_BIN_EXE_ruleplay"),
        ]);
        shell
            .current_dir(self.0.path())
            .env_remove("CLICOLOR_FORCE")
            .env("RULEPLAY_CACHE", self.path("cache"));
        Ran::of(shell.write_stdin("").timeout(PATIENCE).output().unwrap())
    }

    fn run_with_input(&self, line: &str, input: &str) -> Ran {
        let mut command = assert_cmd::Command::from_std(self.command(line));
        Ran::of(command.write_stdin(input).timeout(PATIENCE).output().unwrap())
    }
}

/// Runs the program where there are no files.
fn ruleplay(line: &str) -> Ran {
    Desk::new().run(line)
}

#[derive(Debug)]
struct Ran {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Ran {
    fn of(output: std::process::Output) -> Ran {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    fn exits(self, status: i32) -> Ran {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self
    }

    #[track_caller]
    fn prints(self, part: &str) -> Ran {
        assert!(self.stdout.contains(part), "no {part:?} in:\n{}", self.stdout);
        self
    }

    /// Standard error has this.
    #[track_caller]
    fn says(self, part: &str) -> Ran {
        assert!(self.stderr.contains(part), "no {part:?} in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    /// The JSON result has each key of `expected`, with that value.
    #[track_caller]
    fn has(self, expected: Value) -> Ran {
        let found = self.json();
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(found.get(key), Some(value), "`{key}` in {found}");
        }
        self
    }
}
