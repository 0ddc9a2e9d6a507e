//! Which files a command may take the place of.

use std::fs;

use serde_json::json;

use crate::Desk;

const QUICK: &str = "--games 2 --seats random --seed 1";

/// Each writer of a picture or a report, with the name of its file, which goes at its end.
fn artists() -> [(String, &'static str); 5] {
    [
        ("solve baba-first-steps -o".to_owned(), "b.svg"),
        ("render baba -o".to_owned(), "a.svg"),
        ("render baba --scale 0.25 -o".to_owned(), "a.png"),
        ("render baba --scale 0.25 -o".to_owned(), "a.gif"),
        (format!("playtest tic-tac-toe {QUICK} --effort 0.01 --report"), "a.html"),
    ]
}

#[test]
fn a_users_file_is_kept_before_any_work_unless_it_is_forced() {
    let others = [
        (format!("evolve miser {QUICK} --generations 1 --population 2 -o"), "a.fw"),
        ("run baba --trace --save".to_owned(), "a.json"),
        ("play baba --save".to_owned(), "a.json"),
        ("solve baba-first-steps --save".to_owned(), "a.json"),
    ];
    for (command, file) in artists().into_iter().chain(others) {
        let desk = Desk::new().with(file, "mine");
        let ran = desk.run(&format!("{command} {file}")).exits(1).says("add `--force`");
        assert_eq!((ran.stdout.as_str(), &desk.read(file)[..]), ("", &b"mine"[..]), "{command}");
        desk.run(&format!("{command} {file} --force")).exits(0);
        assert_ne!(desk.read(file), b"mine");
        // As a script makes one, to have a name.
        desk.with(file, "").run(&format!("{command} {file}")).exits(0);
    }
}

#[test]
fn a_picture_or_report_of_ours_is_replaced_until_it_is_edited() {
    for (command, file) in artists() {
        let (desk, line) = (Desk::new(), format!("{command} {file}"));
        desk.run(&line).exits(0);
        desk.run(&line).exits(0);
        let mut edited = desk.read(file);
        edited[100] ^= 1;
        let desk = desk.with(file, &edited);
        desk.run(&line).exits(1).says("unedited");
        assert!(desk.read(file) == edited);
    }
}

#[test]
fn the_first_releases_reports_and_drawings_are_known_without_a_mark() {
    let desk = Desk::new()
        .with("a.html", include_str!("../claims/unmarked.html"))
        .with("a.svg", include_str!("../claims/unmarked.svg"))
        .with("b.svg", "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"9\"><g></g>\n</svg>\n");
    desk.run(&format!("playtest tic-tac-toe {QUICK} --effort 0.01 --report a.html")).exits(0);
    desk.run("render baba -o a.svg").exits(0);
    desk.run("render baba -o b.svg").exits(1);
}

#[test]
fn a_record_is_replaced_only_by_one_that_continues_it() {
    let desk = Desk::new();
    desk.run("run pig --seed 4 --moves 'roll roll' --save a.json").exits(0);
    let saved = desk.read("a.json");
    for other in [
        "run hearts --seed 4",
        "run pig --seed 5 --moves 'roll roll'",
        "run pig --seed 4 --moves 'roll roll' --set goal=7",
        "run pig --seed 4 --moves 'roll roll' --players 3",
        "run pig --seed 4 --moves roll",
        "run pig --seed 4 --seats random",
        "play pig --seed 4",
        "solve baba",
    ] {
        desk.run(&format!("{other} --save a.json")).exits(1).says("already holds a game");
        assert!(desk.read("a.json") == saved, "{other}");
    }
    desk.run("run pig --seed 4 --moves 'roll roll roll' --save a.json").exits(0);
    desk.run("run a.json --seats random --save a.json").exits(0);
    desk.run("run a.json --json").has(json!({ "status": "over" }));

    // With no chance the seed counts for nothing.
    desk.run("run tic-tac-toe --seed 9 --moves a1 --save b.json").exits(0);
    desk.run("solve tic-tac-toe --moves a1 --save b.json").exits(0);
    assert_eq!(desk.read_json("b.json")["moves"], json!(["a1", "b2"]));
}

#[test]
fn a_record_of_the_first_release_is_continued_in_its_own_file() {
    let old = include_str!("../records/1-bgl-unfinished.json");
    let desk = Desk::new().with("a.json", old).with("copy.json", old);
    desk.run("run a.json --seats random --save a.json").exits(0);
    desk.run("run a.json --save copy.json").exits(0);
    assert!(desk.read("copy.json") == desk.read("a.json") && desk.read("a.json") != old.as_bytes());
}

#[cfg(unix)]
#[test]
fn fmt_keeps_the_owner_and_every_link() {
    use std::os::unix::fs::{MetadataExt, chown, symlink};

    let desk = Desk::new().with("a.bgl", "GAME A   PLAYERS 1\nRULES {WIN}\n");
    fs::hard_link(desk.path("a.bgl"), desk.path("hard.bgl")).unwrap();
    symlink("a.bgl", desk.path("soft.bgl")).unwrap();
    // Only an administrator can; for anyone else the file's number shows that it is the same file.
    chown(desk.path("a.bgl"), Some(1234), Some(1234)).ok();
    let identity =
        || desk.path("a.bgl").metadata().map(|it| (it.ino(), it.uid(), it.gid())).unwrap();
    let before = identity();
    desk.run("fmt soft.bgl").exits(0).prints("formatted");
    assert!(desk.read_text("hard.bgl").ends_with("RULES { WIN }\n"));
    assert!(identity() == before && desk.path("soft.bgl").is_symlink());
    assert_eq!(desk.0.path().read_dir().unwrap().count(), 3);
}
