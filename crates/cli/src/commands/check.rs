//! `ruleplay check`

use std::path::{Path, PathBuf};

use console::style;
use ruleplay_catalog::{AnyGame, Engine, Messages, Opened, Options};
use ruleplay_core::{Severity, printable};
use serde_json::{Value, json};

use crate::diagnostics;
use crate::failure::Failure;
use crate::options::RulesArgs;
use crate::output::{Output, print};
use crate::words::{counted, listed};

#[derive(clap::Args)]
pub struct Args {
    /// Paths of files, or names of bundled games or decks
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Check only this level of a set (.json)
    #[arg(long, value_name = "ID")]
    level: Option<String>,
    #[command(flatten)]
    rules: RulesArgs,
    /// Also show which conditions of a BGL game are tested member by member, and why
    #[arg(long)]
    explain: bool,
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let options = Options { level: args.level.clone(), ..args.rules.options() };
    let (mut files, mut all_ok) = (Vec::new(), true);
    for path in &args.files {
        let mut checked = Checked::new(path, &options);
        if args.explain {
            checked.explain();
        }
        all_ok &= checked.count(Severity::Error) == 0;
        if output.json {
            files.push(checked.to_json());
        } else {
            diagnostics::tell_all(checked.messages.iter());
            print(&checked.verdict())?;
        }
    }
    output.result(|| json!({ "ok": all_ok, "files": files }), String::new)?;
    Failure::unless(all_ok)
}

struct Checked {
    name: String,
    messages: Messages,
    opened: Option<Opened>,
    /// How many there are, if that was asked.
    slow_conditions: Option<u64>,
}

impl Checked {
    fn new(path: &Path, options: &Options) -> Checked {
        let mut messages = Messages::default();
        let opened = ruleplay_catalog::check(path, options, &mut messages);
        Checked { name: path.display().to_string(), messages, opened, slow_conditions: None }
    }

    fn explain(&mut self) {
        if let Some(Opened { game: AnyGame::Bgl(game), .. }) = &self.opened {
            let notes = ruleplay_bgl_optimise::slow_conditions(game.rules());
            self.slow_conditions = Some(notes.len() as u64);
            self.messages.add_about(&game.rules().source, notes);
        }
    }

    fn count(&self, severity: Severity) -> u64 {
        self.messages.of(severity).count() as u64
    }

    fn verdict(&self) -> String {
        let (errors, warnings) = (self.count(Severity::Error), self.count(Severity::Warning));
        let (errors_text, warnings_text) = (counted(errors, "error"), counted(warnings, "warning"));
        let verdict = match (errors, warnings) {
            (0, 0) => style("ok".to_owned()).green(),
            (0, _) => style(format!("ok, with {warnings_text}")).yellow(),
            (_, 0) => style(errors_text).red(),
            _ => style(listed(&[errors_text, warnings_text])).red(),
        };
        let speed = match self.slow_conditions {
            None => String::new(),
            Some(0) => "; every condition is tested on whole sets".to_owned(),
            Some(count) => format!("; {} tested member by member", counted(count, "condition")),
        };
        format!("{}: {verdict}{speed}\n", printable(&self.name))
    }

    fn to_json(&self) -> Value {
        let opened = self.opened.as_ref();
        json!({
            "file": self.name,
            "errors": self.count(Severity::Error),
            "warnings": self.count(Severity::Warning),
            "diagnostics": self.messages.iter().map(diagnostics::to_json).collect::<Vec<_>>(),
            "engine": opened.and_then(|opened| opened.engine).map(Engine::as_str),
            "compile_seconds": opened.map(|opened| opened.compile_time.as_secs_f64()),
        })
    }
}
