//! `ruleplay check`

use std::path::{Path, PathBuf};

use console::style;
use ruleplay_bgl_optimise::{costly_forms, slow_conditions};
use ruleplay_catalog::{AnyGame, Engine, Messages, Opened, Options, bundled, holds_rules};
use ruleplay_core::{Diagnostic, Severity, printable};
use serde_json::{Value, json};

use crate::diagnostics;
use crate::failure::Failure;
use crate::folders::{Found, files_in};
use crate::options::RulesArgs;
use crate::output::{Output, print};
use crate::profile::Profile;
use crate::words::{counted, listed};

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders to search for games, levels and decks, or names of bundled games or decks
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Check only this level of a set (.json)
    #[arg(long, value_name = "ID")]
    level: Option<String>,
    #[command(flatten)]
    rules: RulesArgs,
    /// Also measure where the time of a BGL game goes, by line, and say what to write instead
    #[arg(long)]
    explain: bool,
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let options = Options { level: args.level.clone(), ..args.rules.options() };
    let (mut files, mut all_ok) = (Vec::new(), true);
    for found in args.files.iter().flat_map(|path| files_at(path)) {
        let mut checked = Checked::new(found, &options);
        if args.explain {
            checked.explain();
        }
        all_ok &= checked.count(Severity::Error) == 0;
        if output.json {
            files.push(checked.to_json());
        } else {
            diagnostics::tell_all(checked.messages.iter());
            print(&checked.verdict())?;
            checked.tell_speed()?;
        }
    }
    output.result(|| json!({ "ok": all_ok, "files": files }), String::new)?;
    Failure::unless(all_ok)
}

/// A bundled name comes before a folder of that name, as it does for every command.
fn files_at(path: &Path) -> Vec<Found> {
    match path.is_dir() && !bundled().iter().any(|it| path.as_os_str() == it.name) {
        true => files_in(path, "game, level or deck", holds_rules),
        false => vec![(path.to_owned(), Ok(()))],
    }
}

struct Checked {
    name: String,
    messages: Messages,
    opened: Option<Opened>,
    profile: Option<Profile>,
    /// Notes on what is slow, whether or not it takes much of the time.
    advice: Messages,
}

impl Checked {
    fn new((path, found): Found, options: &Options) -> Checked {
        let mut messages = Messages::default();
        let opened = messages
            .accept(found)
            .and_then(|()| ruleplay_catalog::check(&path, options, &mut messages));
        let name = path.display().to_string();
        Checked { name, messages, opened, profile: None, advice: Messages::default() }
    }

    fn explain(&mut self) {
        let Some(Opened { game: AnyGame::Bgl(game), .. }) = &self.opened else { return };
        let rules = game.rules();
        self.advice
            .add_about(&rules.source, [slow_conditions(rules), costly_forms(rules)].concat());
        match Profile::measure(game) {
            Ok(profile) => self.profile = Some(profile),
            Err(error) => self.messages.add(Diagnostic::warning(None, error.to_string())),
        }
    }

    fn tell_speed(&self) -> Result<(), Failure> {
        let Some(profile) = &self.profile else { return Ok(()) };
        print(&format!("{}\n", profile.draw()))?;
        let ranked = self.advice.iter().filter_map(|it| Some((profile.rank(&it.diagnostic)?, it)));
        let mut ranked = Vec::from_iter(ranked);
        ranked.sort_by_key(|&(rank, _)| rank);
        diagnostics::tell_all(ranked.into_iter().map(|(_, note)| note));
        Ok(())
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
        let messages = self.messages.iter().chain(self.advice.iter());
        json!({
            "file": self.name,
            "errors": self.count(Severity::Error),
            "warnings": self.count(Severity::Warning),
            "diagnostics": messages.map(diagnostics::to_json).collect::<Vec<_>>(),
            "engine": opened.and_then(|opened| opened.engine).map(Engine::as_str),
            "compile_seconds": opened.map(|opened| opened.compile_time.as_secs_f64()),
            "profile": self.profile.as_ref().map(Profile::to_json),
        })
    }
}
