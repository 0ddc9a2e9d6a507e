//! `ruleplay perft`

use std::time::Instant;

use ruleplay_catalog::with_game;
use ruleplay_core::FullGame;
use ruleplay_lab::{Depth, MAX_DEPTH, perft};
use serde_json::json;

use crate::diagnostics;
use crate::examples::Examples;
use crate::failure::Failure;
use crate::options::{GameArgs, count, number_of};
use crate::output::Output;
use crate::progress::Progress;
use crate::table::{Right, TextTable};
use crate::words::number;

#[derive(clap::Args)]
pub struct Args {
    /// The most decisions in a sequence
    #[arg(long, value_name = "N", value_parser = count(1..=MAX_DEPTH as u64), required_unless_present = "turns")]
    depth: Option<u64>,
    /// Count whole turns instead: all that one player decides in a row
    #[arg(long, value_name = "N", value_parser = count(1..=MAX_DEPTH as u64), conflicts_with = "depth")]
    turns: Option<u64>,
    #[command(flatten)]
    game: GameArgs,
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    with_game!(&args.game.open()?.game, game => count_sequences(game, args, output))
}

fn count_sequences(game: &impl FullGame, args: &Args, output: Output) -> Result<(), Failure> {
    let seed = args.game.seed_of_game(game.facts())?.map(number_of).transpose()?;
    let examples = Examples { game, args: &args.game };
    let template = "{spinner} {pos} of {len} depths counted in {elapsed}; Ctrl-C shows them";
    let deepest = match args.turns {
        Some(turns) => Depth::Turns(turns as usize),
        None => Depth::Decisions(args.depth.unwrap_or(1) as usize),
    };
    let mut progress =
        Progress::start(deepest.count() as u64, template).on_fault(|it| examples.announce(it));
    let (depth, threads, started) = (deepest.count(), args.game.job.threads(), Instant::now());
    let found = perft(game, seed.unwrap_or(0), deepest, threads, &mut progress);
    let seconds = started.elapsed().as_secs_f64();
    drop(progress);

    let interrupted = found.counts.len() < depth;
    if interrupted {
        diagnostics::warn(format!("interrupted after depth {} of {depth}", found.counts.len()));
    }
    let json = || {
        json!({
            "counts": found.counts,
            "seed": seed,
            "seconds": seconds,
            "stopped": interrupted.then_some("interrupted"),
            "fault": found.fault.as_ref().map(|fault| examples.to_json(fault)),
        })
    };
    let text = || {
        let mut table = TextTable::new(&[
            (if args.turns.is_some() { "Turns" } else { "Depth" }, Right),
            ("Sequences", Right),
        ]);
        (1..).zip(&found.counts).for_each(|(depth, &count)| table.row([depth, count].map(number)));
        let fault = found.fault.as_ref().map(|fault| examples.to_text("fault", fault));
        table.draw() + &fault.unwrap_or_default()
    };
    output.result(json, text)?;
    Failure::unless(found.fault.is_none())
}
