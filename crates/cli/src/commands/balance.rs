//! `ruleplay balance`

use std::path::Path;

use console::style;
use ruleplay_catalog::sheet::Folder;
use ruleplay_catalog::{Format, Input, Messages, Record, Saved, rewrite};
use ruleplay_core::{Diagnostic, printable};
use ruleplay_design::balance::{Balance, Bound, Brief, Showing, Tune};
use ruleplay_design::{Version, Workshop};
use serde_json::json;

use crate::failure::Failure;
use crate::options::{Found, GameArgs};
use crate::output::{Output, merged};
use crate::progress::Progress;
use crate::table::{Left, Right, TextTable};
use crate::training::EffortArgs;
use crate::words::{counted, listed};
use crate::{diagnostics, sweep};

#[derive(clap::Args)]
#[command(mut_arg("effort", |it| it.help("Give each trial this many times the work, such as 0.2 or 10")))]
pub struct Args {
    /// A number that may change, such as Diamond.cost=1..12; may be repeated [default: those of what is wrong]
    #[arg(long, value_name = "NAME[=VALUES]", value_parser = tune)]
    tune: Vec<Tune>,
    /// A further goal: turns=8..12, decisions=..90, draws=..5%, wins=40..60%, or a team's or role's, such as Spies=45..55%
    #[arg(long, value_name = "NAME=RANGE")]
    goal: Vec<Bound>,
    /// Drop one of the usual goals: even seats, or no card that is too strong or too weak
    #[arg(long, value_name = "GOAL", value_parser = ["seats", "cards"])]
    ignore: Vec<String>,
    /// Write the new numbers into the rules' file
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    training: EffortArgs,
    #[command(flatten)]
    game: GameArgs,
}

fn tune(text: &str) -> Result<Tune, String> {
    if !text.contains('=') && !text.trim().is_empty() {
        return Ok(Tune { name: text.trim().to_owned(), values: Vec::new() });
    }
    let sweep::Axis { name, values } = sweep::axis(text)?;
    if values.len() > sweep::MAX_SETTINGS {
        return Err("a number can be tuned over at most 1,000 values; list some, as in `gold=500,1_000,2_000`".to_owned());
    }
    let number = |it: &String| {
        it.parse().map_err(|_| format!("`{it}` is no whole number that rules can have"))
    };
    Ok(Tune { name, values: values.iter().map(number).collect::<Result<_, _>>()? })
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let found = args.game.find()?;
    let record = Record::new(&found.input, &args.game.open_input(&found)?);
    let file = args.write.then(|| rules_file(args.game.path(), &found)).transpose()?;
    let version = Version::of(&record).map_err(Failure::Refused)?;
    let brief = Brief {
        tunes: args.tune.clone(),
        bounds: args.goal.clone(),
        ignores_seats: args.ignore.iter().any(|it| it == "seats"),
        ignores_cards: args.ignore.iter().any(|it| it == "cards"),
        seed: args.game.job.seed()?,
    };
    let mut progress = Progress::start(0, "{spinner} Balance: {wide_msg}");
    let coaching = args.training.coaching(args.game.job.threads());
    let balance = Workshop::new(coaching, &mut progress)
        .balance(&version, &brief)
        .map_err(Failure::Refused)?;
    drop(progress);

    let has_cells = balance.changes.iter().any(|it| it.cell.is_some());
    let file = file.filter(|_| balance.confirmed && !(has_cells && balance.diff.is_empty()));
    let written = file.map(|it| {
        rewrite(args.game.path(), &it.bytes, &it.bytes_for(&balance.applied_to(it.source.text()))?)
    });
    let is_written = matches!(written, Some(Ok(())));
    output.result(
        || merged([json!(balance), json!({ "written": is_written })]),
        || to_text(version.name(), &balance),
    )?;
    match written {
        Some(Ok(())) => {
            let whose = if has_cells { " of the rules" } else { "" };
            diagnostics::note(format!(
                "the new numbers{whose} are in `{}`",
                args.game.path().display()
            ))
        }
        Some(Err(error)) => {
            diagnostics::tell(&error, None);
            return Err(Failure::Reported);
        }
        None if args.write && !balance.changes.is_empty() && !balance.confirmed => {
            diagnostics::warn("nothing was written, since the setting is not confirmed")
        }
        None if !balance.diff.is_empty() && !output.json => {
            diagnostics::note("`--write` puts the new numbers into a file of rules")
        }
        None => {}
    }
    if has_cells && !output.json {
        diagnostics::note("Ruleplay never writes to a spreadsheet: change those cells yourself");
    }
    Ok(())
}

/// As it is before the search, so that an edit made meanwhile is not written over.
fn rules_file(path: &Path, found: &Found) -> Result<Saved, Failure> {
    let mut messages = Messages::default();
    match &found.input {
        Input::Text(Format::Bgl, source)
            if path.is_file() && Format::of(path) == Some(Format::Bgl) =>
        {
            let saved = Saved::read(path, &mut messages).ok_or(Failure::Refused(messages))?;
            let changed =
                || Diagnostic::error(None, format!("`{}` has just changed", path.display())).into();
            let again = Input::Text(Format::Bgl, saved.source.clone())
                .with_sheets(&mut Folder::of(path), &mut Messages::default());
            let is_same =
                matches!(again, Some(Input::Text(_, again)) if again.text() == source.text());
            if is_same { Ok(saved) } else { Err(changed()) }
        }
        _ => {
            let error = Diagnostic::error(
                None,
                format!("`--write` changes a .bgl file, and `{}` is none", path.display()),
            );
            Err(error.hint("give the file's path; without `--write`, the change is shown").into())
        }
    }
}

fn to_text(name: &str, balance: &Balance) -> String {
    let heading = format!(
        "{}: {}, seed {}",
        style(printable(name)).bold(),
        counted(balance.trials as u64, "trial"),
        balance.seed
    );
    let changes = balance.changes.iter().map(|it| {
        let cell =
            it.cell.as_ref().map(|cell| format!("   (change it in {cell})")).unwrap_or_default();
        format!("{}: {} → {}{}\n", it.name, it.from, it.to, printable(&cell))
    });
    let diff = printable(&balance.diff);
    let diff = diff.lines().map(|line| match line.as_bytes() {
        [b'-', b'-', b'-', ..] | [b'+', b'+', b'+', ..] | [b'@', ..] => {
            format!("{}\n", style(line).dim())
        }
        [b'-', ..] => format!("{}\n", style(line).red()),
        _ => format!("{}\n", style(line).green()),
    });
    let columns = [
        ("Goal", Left),
        ("Wanted", Right),
        ("Before", Right),
        ("After", Right),
        ("95% interval", Right),
        ("", Left),
    ];
    let mut table = TextTable::new(&columns);
    for Showing { title, unit, wanted, before, after, interval, met, .. } in &balance.goals {
        let verdict = if *met { style("met").green() } else { style("not met").yellow() };
        let title = printable(title).into_owned();
        table.row([
            title,
            unit.show_range(*wanted),
            unit.show(*before),
            unit.show(*after),
            unit.show_range((*interval).into()),
            verdict.to_string(),
        ]);
    }
    let table = if balance.goals.is_empty() { String::new() } else { table.draw() };
    let parts = [heading + "\n", changes.collect(), diff.collect(), table, verdict(balance)];
    Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join("\n")
}

fn verdict(balance: &Balance) -> String {
    let missed = balance.goals.iter().filter(|it| !it.met);
    let cards = Vec::from_iter(missed.filter_map(|it| it.card.clone()));
    let untuned =
        Vec::from_iter(cards.into_iter().filter(|card| {
            !balance.settings.keys().any(|it| it.split('.').any(|part| part == card))
        }));
    let mut text = match (balance.met, balance.changes.is_empty()) {
        _ if balance.interrupted => {
            "Interrupted: this is the best so far, and it is not confirmed."
        }
        (true, true) => "The rules meet the goals as they are.",
        (true, false) => "A new bot confirms on fresh games that this meets the goals.",
        (false, _) if balance.settings.is_empty() => {
            "The goals are not met, and no number is plainly the cause. Name one with `--tune`."
        }
        (false, true) => "No setting that was tried meets the goals, or comes nearer to them.",
        (false, false) => "No setting that was tried meets all the goals. This one comes nearest.",
    }
    .to_owned();
    if !untuned.is_empty() && !balance.settings.is_empty() {
        text += &format!("\nTune a number of {} too.", printable(&listed(&untuned)));
    }
    text + "\n"
}
