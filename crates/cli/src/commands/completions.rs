//! `ruleplay completions`
//!
//! `clap_complete` lets an argument be one of some words or else a file, but not both. So its script
//! is added to, for the shells in which that can be done.

use clap::{Arg, Command};
use clap_complete::Shell;
use ruleplay_catalog::{bundled, bundled_decks};
use serde_json::json;

use crate::failure::Failure;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write a script for
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn execute(args: &Args, mut program: Command, output: Output) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "ruleplay", &mut script);
    let script = String::from_utf8_lossy(&script).into_owned();
    let script = match args.shell {
        Shell::Bash => script + &for_bash(&program),
        Shell::Fish => script + &for_fish(&program),
        Shell::Zsh => script.split_inclusive('\n').map(for_zsh).collect(),
        _ => script,
    };
    output.result(|| json!({ "script": script }), || script.clone())
}

/// What is bundled that an argument can name in place of a file, with spaces between.
fn names_for(argument: &str) -> Option<String> {
    let games = bundled().into_iter().map(|game| game.name.to_owned());
    let decks = bundled_decks().into_iter().map(|deck| deck.origin);
    let names: Vec<_> = match argument {
        "game" | "files" => games.chain(decks).collect(),
        "second_deck" => decks.collect(),
        "decks" => decks.chain(["standard", "beginner"].map(String::from)).collect(),
        _ => return None,
    };
    Some(names.join(" "))
}

/// Each command that takes paths, with the names that it takes too.
fn takers_of_paths(program: &Command) -> impl Iterator<Item = (&Command, String)> {
    program.get_subcommands().filter_map(|command| {
        let first = command.get_positionals().next()?;
        let is_path = first.get_value_hint() == clap::ValueHint::AnyPath;
        is_path.then(|| (command, names_for(first.get_id().as_str()).unwrap_or_default()))
    })
}

fn options_with_values(command: &Command) -> Vec<String> {
    let spellings = |option: &Arg| {
        let long = option.get_long().map(|long| format!("--{long}"));
        long.into_iter().chain(option.get_short().map(|short| format!("-{short}")))
    };
    command.get_opts().flat_map(spellings).collect()
}

fn for_bash(program: &Command) -> String {
    let case = |(command, names): (&Command, String)| {
        let (name, options) = (command.get_name(), options_with_values(command).join(" "));
        format!("        {name}) names='{names}' options='{options}' ;;\n")
    };
    let cases: String = takers_of_paths(program).map(case).collect();
    format!(
        r#"
_ruleplay_with_names() {{
    local names options file command=${{COMP_WORDS[1]}}
    _ruleplay "$@"
    [[ $command != --json ]] || command=${{COMP_WORDS[2]}}
    case $command in
{cases}        *) return 0 ;;
    esac
    [[ $COMP_CWORD -gt 1 && $2 != -* && $3 != = && " $options " != *" $3 "* ]] || return 0
    COMPREPLY=($(compgen -W "$names" -- "$2"))
    # With no name to offer, the shell offers files by itself.
    [[ ${{#COMPREPLY[@]}} -gt 0 ]] || return 0
    compopt -o filenames 2>/dev/null
    while IFS= read -r file; do COMPREPLY+=("$file"); done < <(compgen -f -- "$2")
}}

complete -F _ruleplay_with_names -o bashdefault -o default ruleplay
"#
    )
}

fn for_fish(program: &Command) -> String {
    let line = |(command, names): (&Command, String)| {
        let condition = format!("__fish_ruleplay_using_subcommand {}", command.get_name());
        format!("complete -c ruleplay -n \"{condition}\" -a \"{names}\"\n")
    };
    takers_of_paths(program).filter(|(_, names)| !names.is_empty()).map(line).collect()
}

/// An argument's line reads `'*::files -- Its help:_files' \`.
fn for_zsh(line: &str) -> String {
    let argument = line.trim_start_matches(['\'', '*', ':']).split(' ').next().unwrap_or_default();
    match line.strip_suffix(":_files' \\\n").and_then(|start| Some((start, names_for(argument)?))) {
        Some((start, names)) => {
            format!("{start}: _alternative \"names:bundled:({names})\" \"files:file:_files\"' \\\n")
        }
        None => line.to_owned(),
    }
}
