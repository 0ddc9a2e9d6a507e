//! `ruleplay serve`

use std::path::PathBuf;

use console::style;
use ruleplay_core::printable;
use ruleplay_server::{Files, Server};
use serde_json::json;

use crate::failure::Failure;
use crate::hosting::{HostArgs, friends};
use crate::output::Output;
use crate::words::shorten;

#[derive(clap::Args)]
#[command(after_help = "Example: ruleplay serve mygame.bgl --host 0.0.0.0")]
pub struct Args {
    /// Games, levels, decks or folders of them, to offer beside the bundled games
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The file that keeps the tables
    #[arg(long, default_value = "ruleplay.db", value_name = "FILE")]
    db: PathBuf,
    #[command(flatten)]
    hosting: HostArgs,
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let files = Files::Lobby { paths: args.paths.clone(), database: args.db.clone() };
    args.hosting.serve(files, |server| {
        let json =
            || json!({ "address": server.address(), "shared_address": server.shared_address() });
        output.result(json, || greeting(server, args))
    })
}

fn greeting(server: &Server, args: &Args) -> String {
    let friends = friends(server);
    let games = match server.own_games().join(", ") {
        own if own.is_empty() => "the bundled ones".to_owned(),
        own => format!("{}, and the bundled ones", shorten(&own, 200)),
    };
    format!(
        "Open     {}\nFriends  {friends}\nGames    {}\nTables   are kept in {}\n\nCtrl-C stops the server.\n",
        style(server.address()).bold(),
        printable(&games),
        printable(&args.db.display().to_string()),
    )
}
