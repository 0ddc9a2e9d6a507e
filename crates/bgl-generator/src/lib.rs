//! Seeded, well-formed BGL programs, on which the engines must agree.
//!
//! Each seed first draws a world (players, boards, tokens, cards) and a subset of features. Leaving
//! features out matters as much as putting them in, since that is when the optimiser takes its
//! short cuts. The rules are then drawn from the templates in `grammar/`.

mod grammar;
mod plain_guess;
mod secrets;
mod twins;
mod world;
mod writer;

use std::fmt::Write;

pub use plain_guess::Transcript;
pub use secrets::program_with_secrets;
pub use twins::{Step, twins};
use writer::Writer;

/// A program that checks without errors. Most play dozens of decisions; some fault or get stuck.
/// Half of the seeds have the forms of `grammar/modern.txt` too.
pub fn program(seed: u64) -> String {
    let mut writer = Writer::new(seed);
    if is_modern(seed) {
        writer.add("modern", "");
    }
    let world = world::draw(&mut writer);
    let mut text = format!("// Generated from seed {seed}.\nGAME Generated\n");

    // Each part may use only those before it, so nothing reaches itself.
    let mut routines = routines(&mut writer);
    for card in &world.cards {
        writeln!(routines, "CARD {card} {} }}", writer.write("$card_rules")).unwrap();
    }
    if !world.cards.is_empty() {
        writer.add("card_rules_written", &writer.cost_of_heaviest());
    }
    routines += &self::routines(&mut writer);

    writeln!(text, "PLAYERS {} {{\n{}", world.players, world.player_declarations).unwrap();
    for seat in 1..=world.seats {
        let setup = writer.write(&world.player_setup);
        writeln!(text, "PLAYER {seat} SETUP {{\n{setup}\n}}").unwrap();
    }
    let setup = writer.write(&format!("{}$setup", world.setup));
    let rules = world.phases.clone() + &writer.write("$rules");
    let declarations = world.declarations;
    writeln!(text, "}}\n{declarations}{routines}SETUP {{\n{setup}\n}}\nRULES {{\n{rules}\n}}")
        .unwrap();
    indented(&text)
}

/// Several bits decide, so that tests which take every second, fourth or eighth seed get both kinds.
pub fn is_modern(seed: u64) -> bool {
    (seed ^ seed >> 2 ^ seed >> 3) & 1 == 1
}

/// Some `DEFINE`s and `ACTION`s, each of which later text may use.
fn routines(writer: &mut Writer) -> String {
    let mut text = String::new();
    for _ in 0..writer.between(0, 4) {
        let kinds = writer.kinds();
        let mut parameters: Vec<&str> =
            (0..writer.between(0, 2)).map(|_| writer.pick(&kinds)).collect();
        let result = writer.pick(&kinds);
        let (word, rule, body) = match writer.between(0, 5) {
            0 | 1 => ("DEFINE", "defined_test".to_owned(), "= $test".to_owned()),
            2 => ("DEFINE", format!("defined_{result}"), format!("= $either_{result}")),
            3 => {
                parameters.insert(0, result);
                ("DEFINE", format!("defined_{result}_filter"), "= $filter".to_owned())
            }
            _ => ("ACTION", "defined_action".to_owned(), "{\n$actions\n}".to_owned()),
        };
        let name = writer.fresh(&word[..1].to_lowercase());
        let names: Vec<String> = parameters.iter().map(|_| writer.fresh("p")).collect();
        let mut arguments: Vec<String> = parameters.iter().map(|kind| format!("${kind}")).collect();
        let mut scope: String = std::iter::zip(&parameters, &names)
            .map(|(kind, name)| format!("$(add loose_{kind} {name})"))
            .collect();
        if rule.ends_with("_filter") {
            arguments[0] = format!("$it_{result}");
            write!(scope, "$(subject {result} {})", names[0]).unwrap();
        }
        let body = writer.write(&format!("$(add in_routine){scope}{body}"));
        writeln!(text, "{word} {} {body}", call(&name, &names)).unwrap();
        writer.add(&rule, &(writer.cost_of_last() + &call(&name, &arguments)));
    }
    text
}

fn call(name: &str, arguments: &[String]) -> String {
    if arguments.is_empty() { name.to_owned() } else { format!("{name}({})", arguments.join(", ")) }
}

/// Indents by braces, so that a failing program can be read.
fn indented(text: &str) -> String {
    let (mut out, mut depth) = (String::new(), 0);
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let indent = depth - usize::from(line.starts_with('}'));
        writeln!(out, "{}{line}", "  ".repeat(indent)).unwrap();
        depth = depth + line.matches('{').count() - line.matches('}').count();
    }
    out
}
