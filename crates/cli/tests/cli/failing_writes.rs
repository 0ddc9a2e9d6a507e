//! A closed pipe, a full disk and a path that cannot be written.

use std::collections::BTreeMap;
use std::process::Stdio;

use crate::{Desk, Ran};

/// No file can grow, as on a full disk.
const FULL_DISK: &str = "ulimit -f 0";

const QUICK: &str = "--games 2 --seats random --seed 1";

/// Each writer, with the name of its file, which goes at its end.
fn writers() -> [(String, &'static str); 10] {
    [
        ("run baba --save".to_owned(), "a.json"),
        ("play baba --save".to_owned(), "a.json"),
        ("solve baba-first-steps --save".to_owned(), "a.json"),
        ("solve baba-first-steps -o".to_owned(), "a.svg"),
        ("render baba -o".to_owned(), "a.svg"),
        ("render baba --scale 0.5 -o".to_owned(), "a.png"),
        ("render baba --scale 0.5 -o".to_owned(), "a.gif"),
        (format!("playtest tic-tac-toe {QUICK} --effort 0.01 --report"), "a.html"),
        (format!("tournament camper {QUICK} --hill"), "hill.json"),
        (format!("evolve miser {QUICK} --generations 1 --population 2 -o"), "a.fw"),
    ]
}

fn printers() -> impl Iterator<Item = String> {
    let plain = ["--help", "list", "check baba", "run baba --trace", "perft baba --depth 2"];
    let writers = writers().map(|(command, file)| format!("{command} {file}"));
    plain.map(str::to_owned).into_iter().chain(writers)
}

fn files(desk: &Desk) -> BTreeMap<String, Vec<u8>> {
    let names = desk.0.path().read_dir().unwrap().map(|it| it.unwrap().file_name().into_string());
    names
        .map(Result::unwrap)
        .filter(|name| name != "cache")
        .map(|name| (name.clone(), desk.read(&name)))
        .collect()
}

#[test]
fn a_full_disk_leaves_every_file_whole_and_no_draft_behind() {
    let old = ["a.json", "a.svg", "a.png", "a.gif", "a.html", "a.fw"];
    let desk = old.into_iter().fold(Desk::new(), |desk, name| desk.with(name, "old"));
    desk.run(&format!("tournament miser {QUICK} --hill hill.json")).exits(0);
    let before = files(&desk);
    for (command, file) in writers() {
        let force = if file == "hill.json" { "" } else { "--force" };
        let ran = desk.run_after(FULL_DISK, &format!("{command} {file} {force}")).exits(1);
        let ran = ran.says(&format!("cannot write `{file}`: File too large"));
        assert!(files(&desk) == before && !ran.stderr.contains(".tmp"), "{command}: {ran:#?}");
    }
}

#[test]
fn a_full_disk_leaves_no_new_file_half_written() {
    let desk = Desk::new();
    let ran = desk.run_after(FULL_DISK, "new a.bgl").exits(1).says("cannot write `a.bgl`");
    assert!(files(&desk).is_empty() && !ran.stderr.contains(".tmp"), "{ran:#?}");
}

#[test]
fn a_disk_that_fills_before_or_during_fmt_leaves_the_text_as_it_was() {
    // It fits a block of 512 bytes, and grows past that.
    let text = format!("GAME A PLAYERS 1\nRULES {{\n{}WIN}}\n", "x=1+1\n".repeat(70));
    for limit in [FULL_DISK, "ulimit -f 1"] {
        let desk = Desk::new().with("a.bgl", &text);
        desk.run_after(limit, "fmt a.bgl").exits(1).says("cannot write `a.bgl`: File too large");
        assert_eq!(files(&desk), [("a.bgl".to_owned(), text.clone().into_bytes())].into());
    }
}

#[test]
fn a_path_that_cannot_be_written_is_named() {
    let desk = Desk::new().with("file", "old");
    for (command, name) in writers().into_iter().chain([("serve --port 0 --db".to_owned(), "a.db")])
    {
        std::fs::create_dir_all(desk.path(name)).unwrap();
        // Modes would not stop an administrator, but these do.
        for path in [name.to_owned(), format!("file/{name}"), format!("/proc/{name}")] {
            desk.run(&format!("{command} {path}")).exits(1).says(&format!("`{path}`"));
        }
    }
    assert_eq!(desk.read("file"), b"old");
}

#[test]
fn a_full_disk_leaves_a_database_whole() {
    let old = include_bytes!("../../../server/fixtures/version-1.db");
    let desk = Desk::new().with("old.db", old);
    desk.run_after(FULL_DISK, "serve --port 0 --db new.db").exits(1).says("cannot keep tables");
    // It opens the database, and then stops since it cannot say where it listens.
    desk.run_after(&format!("{FULL_DISK}; exec >/dev/full"), "serve --port 0 --db old.db").exits(1);
    assert!(desk.read("old.db") == old);
}

#[test]
fn a_reader_that_has_gone_is_no_error() {
    let gone = || Stdio::from(std::io::pipe().unwrap().1);
    let status = |command: &str| {
        let desk = Desk::new();
        let mut command = desk.command(command);
        command.stdin(Stdio::null()).stdout(gone()).stderr(gone()).status().unwrap().code()
    };
    for command in printers() {
        assert_eq!(status(&command), Some(0), "{command}");
    }
    assert_eq!([status("check nothing"), status("nonsense")], [Some(1), Some(2)]);
}

#[test]
fn output_to_a_full_disk_is_one_error() {
    for command in printers() {
        let Ran { stderr, .. } = Desk::new().run_after("exec >/dev/full", &command).exits(1);
        assert_eq!(
            stderr.matches("error: cannot write the result").count(),
            1,
            "{command}: {stderr}"
        );
    }
    Desk::new().run_after("exec >/dev/full 2>&1", "run pig").exits(1);
}
