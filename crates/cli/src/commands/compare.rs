//! `ruleplay compare`

use std::path::{Path, PathBuf};

use console::style;
use ruleplay_catalog::{Messages, Record};
use ruleplay_core::printable;
use ruleplay_design::compare::{Comparison, Difference};
use ruleplay_design::{Version, Workshop};
use serde_json::json;

use crate::failure::Failure;
use crate::options::{JobArgs, RulesArgs, tell_warnings};
use crate::output::Output;
use crate::progress::Progress;
use crate::table::{Left, Right, TextTable};
use crate::training::EffortArgs;
use crate::words::{counted, listed, number, quoted};

#[derive(clap::Args)]
#[command(mut_arg("effort", |it| it.help("Give training and measuring this many times the work, such as 0.2 or 10")))]
pub struct Args {
    /// The rules before the edit: a file, a bundled game, or a record that was played by them
    old: PathBuf,
    /// The rules after it
    new: PathBuf,
    #[command(flatten)]
    training: EffortArgs,
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    job: JobArgs,
}

fn open(path: &Path, rules: &RulesArgs) -> Result<Version, Messages> {
    let mut messages = Messages::default();
    let input = ruleplay_catalog::find(path, &mut messages);
    let record =
        input.and_then(|it| Some(Record::new(&it, &it.open(&rules.options(), &mut messages)?)));
    let Some(record) = record else { return Err(messages) };
    tell_warnings(&messages, &format!("ruleplay check {}", quoted(&path.to_string_lossy())));
    Version::of(&record)
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let [old, new] =
        [&args.old, &args.new].map(|path| open(path, &args.rules).map_err(Failure::Refused));
    let (versions, seed) = ([&old?, &new?], args.job.seed()?);
    let mut progress = Progress::start(0, "{spinner} Compare: {wide_msg}");
    let coaching = args.training.coaching(args.job.threads());
    let comparison = Workshop::new(coaching, &mut progress).compare(versions, seed)?;
    drop(progress);
    output.result(|| json!(comparison), || to_text(versions[1].name(), &comparison))
}

fn table<'a>(heading: &str, rows: impl Iterator<Item = &'a Difference>) -> String {
    let mut table = TextTable::new(&[
        (heading, Left),
        ("Old", Right),
        ("New", Right),
        ("Change", Right),
        ("95% interval", Right),
    ]);
    for Difference { title, unit, old, new, interval, .. } in rows {
        let interval =
            format!("{} to {}", unit.show_change(interval.0), unit.show_change(interval.1));
        table.row([
            printable(title).into_owned(),
            unit.show(*old),
            unit.show(*new),
            unit.show_change(new - old),
            interval,
        ]);
    }
    table.draw()
}

fn to_text(name: &str, comparison: &Comparison) -> String {
    let ([old, new], seed) = (comparison.games.map(number), comparison.seed);
    let mut parts = vec![format!(
        "{}: {old} games by the old rules and {new} by the new, seed {seed}\n",
        style(printable(name)).bold()
    )];
    let (changed, same): (Vec<_>, Vec<_>) = comparison.figures.iter().partition(|it| it.changed);
    let (of_cards, others): (Vec<_>, Vec<_>) =
        same.into_iter().partition(|it| ["effect", "taken"].contains(&it.kind));
    parts.push(if changed.is_empty() {
        "Nothing changed by more than noise.\n".to_owned()
    } else {
        table("Changed", changed.into_iter())
    });
    parts.extend((!others.is_empty()).then(|| table("Within noise", others.into_iter())));
    let mut notes = String::new();
    if !of_cards.is_empty() {
        notes += &format!(
            "Also within noise: {} of cards and choices, which `--json` has.\n",
            counted(of_cards.len() as u64, "figure")
        );
    }
    for (which, names) in [("new", &comparison.added), ("old", &comparison.removed)]
        .into_iter()
        .filter(|it| !it.1.is_empty())
    {
        notes += &format!("Met only in the {which} rules: {}.\n", printable(&listed(names)));
    }
    if comparison.interrupted {
        notes += "Interrupted: with fewer bots, their quirks may pass for changes.\n";
    }
    parts.extend(Some(notes).filter(|it| !it.is_empty()));
    parts.join("\n")
}
