//! `ruleplay test`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use console::style;
use ruleplay_bgl::{Verdict, run_examples};
use ruleplay_catalog::{AnyGame, Message, Messages, Options};
use ruleplay_core::{Diagnostic, Source, printable};
use serde_json::{Value, json};

use crate::diagnostics;
use crate::failure::Failure;
use crate::output::{Output, print};
use crate::words::counted;

#[derive(clap::Args)]
pub struct Args {
    /// Paths of BGL files, or names of bundled games
    #[arg(required = true, value_name = "GAME")]
    games: Vec<PathBuf>,
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let (mut files, mut all_ok) = (Vec::new(), true);
    for path in &args.games {
        let mut messages = Messages::default();
        let source = rules_at(path, &mut messages);
        let (mut examples, mut failed) = (Vec::new(), 0);
        if !output.json {
            diagnostics::tell_all(messages.iter());
        }
        for (verdict, source) in
            source.iter().flat_map(|source| run_examples(source).map(move |it| (it, source)))
        {
            failed += u64::from(!verdict.errors.is_empty());
            examples.push(to_json(&verdict, source));
            if !output.json {
                tell(&verdict, source)?;
            }
        }
        all_ok &= source.is_some() && failed == 0;
        let name = path.display().to_string();
        if !output.json && source.is_some() {
            print(&format!("{}: {}\n", printable(&name), summary(examples.len() as u64, failed)))?;
        }
        files.push(json!({ "file": name, "examples": examples, "diagnostics": Vec::from_iter(messages.iter().map(diagnostics::to_json)) }));
    }
    output.result(|| json!({ "ok": all_ok, "files": files }), String::new)?;
    Failure::unless(all_ok)
}

fn rules_at(path: &Path, messages: &mut Messages) -> Option<Arc<Source>> {
    match ruleplay_catalog::find(path, messages)?.open(&Options::default(), messages)?.game {
        AnyGame::Bgl(game) => Some(Arc::new(game.rules().source.clone())),
        _ => messages.accept(Err(Diagnostic::error(
            None,
            format!("`{}` is no BGL game, and only those have examples", path.display()),
        ))),
    }
}

fn tell(verdict: &Verdict, source: &Source) -> Result<(), Failure> {
    let mark =
        if verdict.errors.is_empty() { style("ok    ").green() } else { style("FAILED").red() };
    print(&format!("{mark} {}\n", printable(&verdict.title)))?;
    verdict.errors.iter().for_each(|error| diagnostics::tell(error, Some(source)));
    Ok(())
}

fn summary(examples: u64, failed: u64) -> String {
    match (examples, failed) {
        (0, _) => "no examples; write one after the rules, as in EXAMPLE \"A title\" { MOVES \"b2\"  EXPECT me.number == 2 }".to_owned(),
        (_, 0) => format!("{} passed", counted(examples, "example")),
        _ => format!("{failed} of {} failed", counted(examples, "example")),
    }
}

fn to_json(verdict: &Verdict, source: &Arc<Source>) -> Value {
    let errors = verdict.errors.iter().map(|it| {
        diagnostics::to_json(&Message { diagnostic: it.clone(), source: Some(source.clone()) })
    });
    json!({ "title": verdict.title, "ok": verdict.errors.is_empty(), "diagnostics": Vec::from_iter(errors) })
}
