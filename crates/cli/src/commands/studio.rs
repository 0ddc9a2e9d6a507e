//! `ruleplay studio`

use std::io::IsTerminal;
use std::path::PathBuf;

use console::style;
use ruleplay_core::printable;
use ruleplay_server::{Files, Server, door_of};
use serde_json::json;

use crate::failure::Failure;
use crate::hosting::{HostArgs, friends};
use crate::output::Output;

#[derive(clap::Parser)]
pub struct Args {
    /// The folder that has your games, levels and decks
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Only print the link, and open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    hosting: HostArgs,
    #[arg(skip)]
    is_clicked: bool,
}

impl Args {
    pub fn clicked(folder: PathBuf) -> Args {
        // There may be no window in which to say that the usual port is taken.
        Args { folder, is_clicked: true, ..clap::Parser::parse_from(["studio", "--port=0"]) }
    }
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    if !args.is_clicked {
        return serve(args, output);
    }
    // If it cannot be made, the server says so.
    std::fs::create_dir_all(&args.folder).ok();
    // A second click finds the first one's studio running, perhaps with no window to show for it.
    serve(args, output).inspect_err(|_| {
        let door = Some(door_of(&args.folder)).filter(|it| it.is_file());
        door.and_then(|page| open::that_detached(page).ok());
    })
}

fn serve(args: &Args, output: Output) -> Result<(), Failure> {
    args.hosting.serve(Files::Studio(args.folder.clone()), |server: &Server| {
        let link = server.studio_link().expect("it has a studio");
        let json = || json!({ "link": link, "address": server.address(), "shared_address": server.shared_address() });
        let text = || {
            format!(
                "Open     {}\n         Keep that link to yourself: it lets one change your files.\nFiles    are in {}\nFriends  {}\n\nCtrl-C closes the studio.\n",
                style(&link).bold(),
                printable(&std::path::absolute(&args.folder).unwrap_or_default().display().to_string()),
                friends(server),
            )
        };
        output.result(json, text)?;
        if args.is_clicked || (!args.no_open && !output.json && std::io::stdout().is_terminal()) {
            // The link is on the screen for where there is no browser.
            server.studio_door().ok().and_then(|page| open::that_detached(page).ok());
        }
        Ok(())
    })
}
