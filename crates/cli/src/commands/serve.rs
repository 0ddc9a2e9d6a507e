//! `ruleplay serve`

use std::net::IpAddr;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use console::style;
use ruleplay_core::printable;
use ruleplay_search::threads::thread_count;
use ruleplay_server::{Limits, Server, Settings};
use serde_json::json;

use crate::failure::Failure;
use crate::output::Output;
use crate::signals;
use crate::training::EffortArgs;
use crate::words::shorten;

#[derive(clap::Args)]
#[command(after_help = "Example: ruleplay serve mygame.bgl --host 0.0.0.0")]
pub struct Args {
    /// Games, levels, decks or folders of them, to offer beside the bundled games
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The port to listen on; 0 takes any free one
    #[arg(long, default_value_t = 7853)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets in everyone on your network
    #[arg(long, default_value = "127.0.0.1", value_name = "ADDRESS")]
    host: String,
    /// A name by which the server is reached, such as a tunnel's; may be repeated
    #[arg(long, value_name = "NAME", value_parser = host_name)]
    allow_host: Vec<String>,
    /// The address of a proxy on another machine, whose word on who calls is taken; may be repeated
    #[arg(long, value_name = "ADDRESS")]
    proxy: Vec<IpAddr>,
    /// The file that keeps the tables
    #[arg(long, default_value = "ruleplay.db", value_name = "FILE")]
    db: PathBuf,
    #[command(flatten)]
    training: EffortArgs,
}

fn host_name(text: &str) -> Result<String, &'static str> {
    let is_name = text.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
    let refusal = "give the name alone, as in games.example.org: no https://, port or path";
    (is_name && !text.is_empty()).then(|| text.to_owned()).ok_or(refusal)
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let settings = Settings {
        paths: args.paths.clone(),
        host: args.host.clone(),
        port: args.port,
        allowed_hosts: args.allow_host.clone(),
        proxies: args.proxy.clone(),
        database: args.db.clone(),
        limits: Limits::default(),
        coaching: args.training.coaching(thread_count(None)),
    };
    signals::catch();
    let server = Server::start(&settings).map_err(Failure::Refused)?;
    let json = || json!({ "address": server.address(), "shared_address": server.shared_address() });
    output.result(json, || greeting(&server, args))?;
    while !signals::is_interrupted() {
        thread::sleep(Duration::from_millis(50));
    }
    Ok(())
}

fn greeting(server: &Server, args: &Args) -> String {
    let friends = match server.shared_address() {
        Some(address) => style(address).bold().to_string(),
        None => "cannot reach it; --host 0.0.0.0 lets your network in".to_owned(),
    };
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
