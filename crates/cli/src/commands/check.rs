//! `ruleplay check`

use std::path::{Path, PathBuf};

use console::style;
use ruleplay_catalog::{Engine, Messages, Opened, Options};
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
    #[command(flatten)]
    rules: RulesArgs,
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let (options, mut files, mut all_ok) = (args.rules.options(), Vec::new(), true);
    for path in &args.files {
        let checked = Checked::new(path, &options);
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
}

impl Checked {
    fn new(path: &Path, options: &Options) -> Checked {
        let mut messages = Messages::default();
        let opened = ruleplay_catalog::check(path, options, &mut messages);
        Checked { name: path.display().to_string(), messages, opened }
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
        format!("{}: {verdict}\n", printable(&self.name))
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
