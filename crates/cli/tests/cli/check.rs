use serde_json::json;

use crate::Desk;

const GOOD: &str = "GAME Good PLAYERS 2\nRULES { WIN }\n";
const DOUBTFUL: &str = "GAME Doubtful PLAYERS 2\nx = 1\nRULES { SAY \"\\q\"  WIN }\n";
const BAD: &str = "GAME Bad PLAYERS 2\nscore = 0\nRULES {\n  score = scroe + 1\n  x = nothing\n}\n";

fn desk() -> Desk {
    Desk::new().with("good.bgl", GOOD).with("doubtful.bgl", DOUBTFUL).with("bad.bgl", BAD)
}

#[test]
fn a_warning_is_no_failure() {
    let ran = desk().run("check good.bgl doubtful.bgl hex").exits(0).says("doubtful.bgl:3:");
    assert_eq!(ran.stdout, "good.bgl: ok\ndoubtful.bgl: ok, with 1 warning\nhex: ok\n");
}

#[test]
fn every_error_of_every_file_is_drawn() {
    let ran = desk().run("check bad.bgl absent.bgl good.bgl").exits(1);
    assert_eq!(ran.stdout, "bad.bgl: 2 errors\nabsent.bgl: 1 error\ngood.bgl: ok\n");
    ran.says(" --> bad.bgl:4:11\n  |\n4 |   score = scroe + 1\n  |           ^^^^^\n")
        .says("did you mean `score`?")
        .says("bad.bgl:5:7")
        .says("there is no file `absent.bgl`");
}

#[test]
fn json_has_places_and_compile_times() {
    let ran = desk().run("check bad.bgl good.bgl --json").exits(1).has(json!({ "ok": false }));
    let files = &ran.json()["files"];
    let first = ["severity", "file", "line", "column"].map(|key| &files[0]["diagnostics"][0][key]);
    assert_eq!(json!(first), json!(["error", "bad.bgl", 4, 11]));
    assert_eq!([&files[0]["errors"], &files[1]["errors"]], [2, 0]);
    assert!(files[1]["compile_seconds"].as_f64().unwrap() > 0.0);
}

#[test]
fn other_commands_refuse_a_file_with_errors() {
    for command in ["run", "perft --depth 1", "playtest"] {
        let ran = desk().run(&format!("{command} bad.bgl")).exits(1).says("bad.bgl:4:11");
        assert_eq!(ran.stdout, "");
        let json = desk().run(&format!("{command} bad.bgl --json")).exits(1).json();
        assert!(json["error"].as_str().unwrap().starts_with("bad.bgl:4:11: "), "{json}");
    }
}

#[test]
fn warnings_do_not_bury_a_result() {
    let rules = format!("GAME W PLAYERS 2 x = 1 RULES {{\n{}WIN }}", "SAY \"\\q\"\n".repeat(5));
    let ran = Desk::new().with("w.bgl", rules).run("run w.bgl").exits(0);
    assert_eq!(ran.stderr.matches("warning:").count(), 3);
    ran.says("`ruleplay check w.bgl` shows 2 more warnings");
}

#[test]
fn a_file_from_windows_has_the_same_places() {
    let text = format!("\u{feff}{}", BAD.replace('\n', "\r\n"));
    let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = Desk::new().with("bad.bgl", bytes).run("check bad.bgl").exits(1);
    assert_eq!(windows.stderr, desk().run("check bad.bgl").stderr);
}

const SLOW: &str = "GAME Slow PLAYERS 2 TRACK T 900 { v = 0 }\nRULES {\n  \
    SELECT FIELD AS f WHERE this.number > 1 AND this.v * this.next.v < 9 + this.previous.v\n  \
    f.v += 1  IF f.v > 3 { WIN }  END TURN\n}\n";

#[test]
fn explain_finds_the_line_that_takes_the_time_and_says_what_to_write() {
    let desk = Desk::new().with("slow.bgl", SLOW);
    let ran = desk.run("check --explain slow.bgl baba").exits(0);
    let lines: Vec<_> = ran.stdout.lines().collect();
    assert_eq!([lines[0], lines[lines.len() - 1]], ["slow.bgl: ok", "baba: ok"]);
    assert!(lines[4].contains("  3  SELECT FIELD AS f"), "{}", ran.stdout);
    ran.says("slow.bgl:3:47").says("it could fault").says("put plain tests before it");
    assert_eq!(desk.run("check slow.bgl").exits(0).stdout, "slow.bgl: ok\n");
}

#[test]
fn explain_gives_programs_every_line_and_note() {
    let ran = Desk::new().run("check --explain --json chess").exits(0).json();
    let (profile, notes) = (&ran["files"][0]["profile"], &ran["files"][0]["diagnostics"]);
    let shares =
        profile["lines"].as_array().unwrap().iter().map(|it| it["share"].as_f64().unwrap());
    assert!((0.5..1.001).contains(&shares.sum::<f64>()), "{profile}");
    assert!(notes.to_string().contains("`AFTER` plays its actions"), "{notes}");
}

#[test]
fn a_folder_stands_for_the_games_in_it() {
    let desk = desk().with("package.json", "{}").with("notes.txt", "").with(".draft.bgl", BAD);
    std::fs::create_dir(desk.path("empty")).unwrap();
    let names = Vec::from_iter(
        desk.run("check .")
            .exits(1)
            .stdout
            .lines()
            .map(|it| it[2..].split(':').next().unwrap().to_owned()),
    );
    assert_eq!(names, ["bad.bgl", "doubtful.bgl", "good.bgl"]);
    desk.run("check empty").exits(1).says("holds no game, level or deck");
}
