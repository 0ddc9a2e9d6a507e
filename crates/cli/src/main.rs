use std::process::ExitCode;

fn main() -> ExitCode {
    ruleplay_cli::run(std::env::args_os()).into()
}
