use std::process::ExitCode;

fn main() -> ExitCode {
    // Windows' shells leave `*.bgl` for the program to expand.
    ruleplay_cli::run(wild::args_os()).into()
}
