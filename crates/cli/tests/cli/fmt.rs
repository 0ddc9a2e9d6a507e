use serde_json::json;

use crate::{Desk, ruleplay};

const UNTIDY: &str = "GAME Café\nPLAYERS 2\nRULES{// “é”\nSAY\"à\"\n}";
const TIDY: &str = "GAME Café\nPLAYERS 2\nRULES {  // “é”\n  SAY \"à\"\n}\n";

#[test]
fn check_names_what_fmt_then_changes() {
    let desk = Desk::new().with("a b.BGL", UNTIDY).with("tidy.bgl", TIDY);
    let ran = desk.run("fmt --check .").exits(1);
    assert!(
        ran.stdout.ends_with("a b.BGL: not formatted, from line 3\n1 file already formatted\n")
    );
    let file = json!({ "file": "a b.BGL", "changed": true, "line": 3, "diagnostics": [] });
    desk.run("fmt --check --json 'a b.BGL'").exits(1).has(json!({ "ok": false, "files": [file] }));
    assert_eq!(desk.read("a b.BGL"), UNTIDY.as_bytes());

    desk.run("fmt 'a b.BGL' tidy.bgl").exits(0).prints("a b.BGL: formatted\n");
    assert_eq!(desk.read("a b.BGL"), TIDY.as_bytes());
    assert_eq!(desk.run("fmt --check .").exits(0).stdout, "2 files already formatted\n");
}

#[test]
fn standard_input_goes_to_standard_output() {
    let desk = Desk::new();
    assert_eq!(desk.run_with_input("fmt -", UNTIDY).exits(0).stdout, TIDY);
    assert_eq!(desk.run_with_input("fmt -", TIDY).exits(0).stdout, TIDY);
    assert_eq!(desk.run_with_input("fmt - --json", UNTIDY).json()["files"][0]["text"], TIDY);
    desk.run_with_input("fmt - --check", UNTIDY).exits(1).prints("-: not formatted");
    assert_eq!(desk.run_with_input("fmt -", "GAME").exits(1).says("<stdin>:1:").stdout, "");
    desk.run("fmt - a.bgl").exits(1).says("together");
}

#[test]
fn a_file_with_errors_stays_whole_and_the_others_are_formatted() {
    let broken = UNTIDY.replace("SAY", "SAY SAY");
    let desk = Desk::new().with("a.bgl", &broken).with("b.bgl", UNTIDY).with("c.baba", "  x");
    let ran = desk.run("fmt a.bgl c.baba d.bgl b.bgl").exits(1).says("a.bgl:4:5");
    ran.says("`c.baba` is no .bgl file").says("there is no file `d.bgl`");
    assert_eq!([desk.read("a.bgl"), desk.read("b.bgl")], [broken.as_bytes(), TIDY.as_bytes()]);
    ruleplay("fmt .").exits(1).says("holds no .bgl file");
}

#[test]
fn a_folder_is_searched_in_depth_but_not_in_what_is_hidden() {
    let desk = Desk::new();
    for folder in ["in/deep", "in/.hidden"] {
        std::fs::create_dir_all(desk.path(folder)).unwrap();
    }
    let desk = desk.with("in/deep/a.bgl", UNTIDY).with("in/.hidden/b.bgl", UNTIDY);
    let desk = desk.with("in/notes.txt", UNTIDY);
    desk.run("fmt in").exits(0);
    let read = ["in/deep/a.bgl", "in/.hidden/b.bgl", "in/notes.txt"].map(|name| desk.read(name));
    assert_eq!(read, [TIDY, UNTIDY, UNTIDY].map(str::as_bytes));
}

#[test]
fn a_file_is_saved_as_it_was() {
    let ways: [fn(&str) -> Vec<u8>; 7] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| {
            text.replace('“', "\u{93}").replace('”', "\u{94}").chars().map(|c| c as u8).collect()
        },
        |text| format!("It's  {{here}}:\n\n\n```bgl\n{}\n```\n  The   end", text.trim_end()).into(),
    ];
    for save in ways {
        let desk = Desk::new().with("a.bgl", save(UNTIDY));
        desk.run("fmt a.bgl").exits(0);
        assert_eq!(desk.read("a.bgl"), save(TIDY));
        desk.run("fmt --check a.bgl").exits(0);
    }
}

#[test]
fn curly_quotes_round_a_text_are_straightened() {
    let pasted = UNTIDY.replace("\"à\"", "\u{a0}“à”");
    assert_eq!(Desk::new().run_with_input("fmt -", &pasted).exits(0).stdout, TIDY);
}

#[cfg(unix)]
#[test]
fn links_and_modes_stay_and_a_tidy_file_is_not_touched() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    let desk = Desk::new().with("a.bgl", UNTIDY).with("locked.bgl", UNTIDY);
    set_permissions(desk.path("a.bgl"), Permissions::from_mode(0o640)).unwrap();
    set_permissions(desk.path("locked.bgl"), Permissions::from_mode(0o444)).unwrap();
    symlink("a.bgl", desk.path("link.bgl")).unwrap();
    desk.run("fmt link.bgl locked.bgl").exits(1).says("`locked.bgl`: it is read-only");
    assert!(desk.path("link.bgl").is_symlink());
    assert_eq!([desk.read("a.bgl"), desk.read("locked.bgl")], [TIDY, UNTIDY].map(str::as_bytes));

    let before = desk.path("a.bgl").metadata().unwrap();
    assert_eq!(before.mode() & 0o777, 0o640);
    desk.run("fmt a.bgl").exits(0);
    assert_eq!(desk.path("a.bgl").metadata().unwrap().ino(), before.ino());
}
