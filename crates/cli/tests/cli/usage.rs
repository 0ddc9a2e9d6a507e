use std::process::Stdio;

use crate::{Desk, Ran, ruleplay};

#[test]
fn bad_usage_exits_with_2() {
    let lines = [
        "",
        "playtset pig",
        "check",
        "perft pig",
        "perft pig --depth 0",
        "playtest pig --games 0",
        "playtest pig --games 1,5",
        "playtest pig --threads 0",
        "playtest pig --cap 0",
        "playtest pig --seed -1",
        "playtest pig --engine turbo",
        "playtest pig --set goal",
    ];
    for line in lines {
        let ran = ruleplay(line).exits(2);
        assert!(ran.stdout.is_empty() && !ran.stderr.is_empty(), "{line}: {ran:#?}");
    }
}

#[test]
fn bad_input_exits_with_1() {
    ruleplay("playtest conect-four").exits(1).says("`connect-four`");
    ruleplay("playtest pig --set goal=lots").exits(1).says("whole number");
    ruleplay("playtest pig --set gaol=5").exits(1).says("`goal`");
    ruleplay("playtest pig --players 1").exits(1).says("error: ");
}

#[test]
fn a_reader_that_has_left_is_no_error() {
    for line in ["list", "check pig", "run pig", "perft pig --depth 2", "playtest pig --games 9"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let desk = Desk::new();
        let mut command = desk.command(line);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(0), "{line}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = Desk::new().command("run tic-tac-toe").stdout(full).output().unwrap();
    Ran::of(output).exits(1).says("cannot write the result");
}

#[test]
fn colours_appear_only_where_they_are_wanted() {
    let desk = Desk::new();
    let is_coloured = |variables: &[(&str, &str)]| {
        let mut command = desk.command("check pig absent.bgl");
        command.env_remove("NO_COLOR").envs(variables.iter().copied()).stdin(Stdio::null());
        let ran = Ran::of(command.output().unwrap());
        [ran.stdout, ran.stderr].map(|text| text.contains('\x1b'))
    };
    assert_eq!(is_coloured(&[]), [false; 2]);
    assert_eq!(is_coloured(&[("CLICOLOR_FORCE", "1")]), [true; 2]);
    assert_eq!(is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]), [false; 2]);
}

#[test]
fn the_readmes_own_game_works_with_its_commands() {
    let readme = include_str!("../../../../README.md");
    let rules = readme.split("```bgl").nth(1).unwrap().split("```").next().unwrap();
    let desk = Desk::new().with("race.bgl", rules);
    let commands = readme.lines().filter_map(|line| line.strip_prefix("ruleplay "));
    let commands: Vec<_> = commands.filter(|line| line.contains("race.bgl")).collect();
    assert_eq!(commands.len(), 4);
    let starters = readme.lines().filter_map(|line| line.strip_prefix("ruleplay new "));
    let with_sheet = Desk::new().with("cards.xlsx", crate::sheets::workbook(2));
    let statuses: Vec<_> = starters.map(|it| with_sheet.run(&format!("new {it}")).status).collect();
    assert_eq!(statuses, [Some(0); 2]);
    for command in commands {
        assert!(!desk.run(command).exits(0).stderr.contains("warning"), "{command}");
    }
}
