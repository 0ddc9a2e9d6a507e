//! The `ruleplay` program, as a library so that the Python package can run it too. It is internal
//! to Ruleplay. Each command is a file in `commands/`.

mod attempt;
mod budget;
mod card_table;
mod commands;
mod contest;
mod desktop;
mod diagnostics;
mod equilibrium;
mod examples;
mod excerpt;
mod failure;
mod folders;
mod grouping;
mod hill;
mod hosting;
mod level_set;
mod options;
mod output;
mod pictures;
mod play;
mod playthrough;
mod profile;
mod progress;
mod saving;
mod seats;
mod signals;
mod summary;
mod sweep;
mod table;
mod tabletop;
mod trace;
mod training;
mod unquoted;
mod words;

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};

pub use budget::usual_memory;
use commands::{
    check, completions, evolve, fmt, list, lsp, perft, playtest, render, run, serve, solve,
    tournament,
};
pub use diagnostics::draw_plainly;
use output::Output;

/// Check, play and playtest games whose rules are text.
#[derive(Parser)]
#[command(name = "ruleplay", version, after_help = "Try: ruleplay playtest connect-four")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the result as one JSON object
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Design in a browser: write, play and playtest on one page
    Studio(commands::studio::Args),
    /// Show the bundled games
    List,
    /// Write a small working game, level or deck to start from, or cards from a spreadsheet
    New(commands::new::Args),
    /// Find the errors in files, and warn of likely mistakes
    Check(check::Args),
    /// Play the examples in a game's rules, and say which fail
    Test(commands::test::Args),
    /// Tidy the layout of BGL files
    Fmt(fmt::Args),
    /// Play the given moves; show the position, the result and the legal moves
    Run(run::Args),
    /// Play in the terminal, against bots or other people
    Play(commands::play::Args),
    /// Draw a position as .svg or .png, or a whole game as .gif
    Render(render::Args),
    /// Make a print-and-play kit, pictures of the cards, or an object for Tabletop Simulator
    Print(commands::print::Args),
    /// Play in a browser, with friends and bots; the rules reload as you edit them
    Serve(serve::Args),
    /// Count the sequences of 1, 2, ... decisions or turns
    Perft(perft::Args),
    /// Play many games; show who wins, how long they last and where they break
    Playtest(playtest::Args),
    /// Search for the numbers that make a game fair, and show them as a diff
    Balance(commands::balance::Args),
    /// Show what an edit changed, and what is only noise
    Compare(commands::compare::Args),
    /// Let a bot learn the game by playing itself, and show how good it gets
    Train(commands::train::Args),
    /// Find the shortest win of a puzzle, or best play in a small game of one or two
    Solve(solve::Args),
    /// Rank Format War decks, or challenge a hill of them
    Tournament(tournament::Args),
    /// Breed a Format War deck that beats the given ones
    Evolve(evolve::Args),
    /// Serve an editor with errors, completion and help, by the Language Server Protocol
    Lsp(lsp::Args),
    /// Print a script that lets a shell complete these commands
    Completions(completions::Args),
}

/// Runs a command line, the program's name first, and returns its exit status. It may handle
/// signals and end the process, so call it once, as the whole of a `main`.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    output::survive_file_size_limit();
    output::respect_no_color();
    let arguments: Vec<_> = arguments.into_iter().collect();
    let status = execute(&arguments);
    if status != 0 {
        unquoted::point_out(&arguments);
    }
    status
}

fn execute(arguments: &[OsString]) -> u8 {
    let is_clicked = matches!(arguments, [program] if desktop::is_from_file_manager(program));
    let cli = match (desktop::folder().filter(|_| is_clicked), Cli::try_parse_from(arguments)) {
        (Some(folder), _) => {
            Cli { command: Command::Studio(commands::studio::Args::clicked(folder)), json: false }
        }
        (None, Ok(cli)) => cli,
        (None, Err(answer)) => return output::usage(&answer),
    };
    let output = Output { json: cli.json };
    let done = match &cli.command {
        Command::Studio(args) => commands::studio::execute(args, output),
        Command::List => list::execute(output),
        Command::New(args) => commands::new::execute(args, output),
        Command::Check(args) => check::execute(args, output),
        Command::Test(args) => commands::test::execute(args, output),
        Command::Fmt(args) => fmt::execute(args, output),
        Command::Run(args) => run::execute(args, output),
        Command::Play(args) => commands::play::execute(args, output),
        Command::Render(args) => render::execute(args, output),
        Command::Print(args) => commands::print::execute(args, output),
        Command::Serve(args) => serve::execute(args, output),
        Command::Perft(args) => perft::execute(args, output),
        Command::Playtest(args) => playtest::execute(args, output),
        Command::Balance(args) => commands::balance::execute(args, output),
        Command::Compare(args) => commands::compare::execute(args, output),
        Command::Train(args) => commands::train::execute(args, output),
        Command::Solve(args) => solve::execute(args, output),
        Command::Tournament(args) => tournament::execute(args, output),
        Command::Evolve(args) => evolve::execute(args, output),
        Command::Lsp(args) => lsp::execute(args),
        Command::Completions(args) => completions::execute(args, Cli::command(), output),
    };
    match done {
        Ok(()) => 0,
        Err(failure) => {
            output.report(&failure);
            1
        }
    }
}
