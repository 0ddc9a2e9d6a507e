//! `ruleplay run`

use ruleplay_catalog::{Record, with_game};
use ruleplay_core::FullGame;

use crate::failure::Failure;
use crate::options::GameArgs;
use crate::output::Output;
use crate::playthrough::{MovesArgs, Playthrough};
use crate::saving::SaveArgs;
use crate::trace::Trace;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    moves: MovesArgs,
    /// Show the position at the start and after every move; in Format War, every instruction
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    save: SaveArgs,
    #[command(flatten)]
    game: GameArgs,
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let input = args.game.find()?;
    if args.game.reseeds(&input) && args.save.path.is_none() {
        // The examples of a playtest of a record go on from its end, each with a seed of its own.
        let opened = args.game.open_input(&input)?;
        let rules = Record::new(&input.input, &opened);
        return with_game!(&opened.game, game => run((game, &rules, None), None, args, output));
    }
    let (opened, start) = args.game.open_at_start(&input)?;
    with_game!(&opened.game, game => run((game, &start, input.record()), Some(&start), args, output))
}

fn run<G: FullGame>(
    (game, rules, past): (&G, &Record, Option<&Record>),
    start: Option<&Record>,
    args: &Args,
    output: Output,
) -> Result<(), Failure> {
    let trace = args.trace.then(|| Trace::new(game, output));
    let claim = |given: &Playthrough<G>| match start.filter(|_| given.error.is_none()) {
        // A record may spell its moves otherwise than they are saved.
        Some(start) => {
            let so_far = given.record(start.clone());
            args.save.claim(&Vec::from_iter(past.into_iter().chain([&so_far])), game.facts().chance)
        }
        None => Ok(None),
    };
    args.moves.play((game, rules, past), &args.game, trace, claim, |played, trace, file| {
        if let Some((file, start)) = file.zip(start.cloned()) {
            file.save(&played.record(start))?;
        }
        let steps = trace.map(|trace| trace.finish(played.state())).transpose()?;
        output.result(|| played.to_json(steps), || played.to_text())
    })
}
