//! `ruleplay lsp`

use std::io::{self, ErrorKind, IsTerminal};

use ruleplay_core::Diagnostic;
use ruleplay_lsp::Ending;

use crate::diagnostics;
use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Args {
    /// Talk over standard input and output, as is always done; editors pass this
    #[arg(long)]
    stdio: bool,
    /// Editors pass this too. The server ends with its input, so it need not watch them.
    #[arg(long = "clientProcessId", hide = true)]
    client_process_id: Option<String>,
}

pub fn execute(_: &Args) -> Result<(), Failure> {
    if io::stdin().is_terminal() {
        diagnostics::note("this command is for an editor to start; Ctrl-C ends it");
    }
    match ruleplay_lsp::serve(io::stdin(), io::stdout()) {
        Ok(ending) => Failure::unless(ending == Ending::AfterShutdown),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Err(Failure::Reported),
        Err(error) => {
            let message = format!("cannot talk with the editor: {error}");
            diagnostics::tell(&Diagnostic::error(None, message), None);
            Err(Failure::Reported)
        }
    }
}
