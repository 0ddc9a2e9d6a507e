use serde_json::json;

use crate::{Desk, ruleplay};

const SHEET: &str = "Our cards;;\nName;Qty;Power\nFire Imp;9;1\nOgre;8;4\n\nTotal;17;\n";

#[test]
fn each_starter_works_with_the_commands_that_it_suggests() {
    let desk = Desk::new().with("cards.csv", SHEET);
    for line in ["new a", "new b --cards cards.csv", "new c.baba", "new d.fw"] {
        let next = desk.run(&format!("{line} --json")).exits(0).json()["next"].clone();
        for command in next.as_array().unwrap() {
            let command = command.as_str().unwrap().strip_prefix("ruleplay ").unwrap();
            let (limit, expected) = match command.split(' ').next().unwrap() {
                "check" => ("", ": ok\n"),
                "playtest" => ("--games 2000 --players 4", "Problems  none"),
                "solve" => ("", "the shortest win has 14 moves"),
                "tournament" => ("--games 2 --seats random", "6 decks"),
                "play" => ("", "Legal moves"),
                // The tutorial's test serves a game.
                _ => continue,
            };
            desk.run(&format!("{command} {limit}")).exits(0).prints(expected);
        }
    }
}

#[test]
fn any_name_gives_a_sound_file() {
    let desk = Desk::new();
    for name in
        ["My Game", "7 seas", "été", "RULES", "A T", "龍", "!!", "Dr. Dice", "v1.2", "#1 \"a\"\nb"]
    {
        for (ending, written) in [("", ".bgl"), (".BABA", ".BABA"), (".fw", ".fw")] {
            desk.run(&format!("new '{name}{ending}'")).exits(0).prints("ruleplay check ");
            desk.run(&format!("check '{name}{written}'")).exits(0).prints(": ok\n");
        }
    }
    let steps = ["check", "playtest", "serve"].map(|it| format!("ruleplay {it} \"a b.bgl\""));
    desk.run("new 'a b' --json").has(json!({ "file": "a b.bgl", "next": steps }));
}

#[test]
fn nothing_is_overwritten_and_a_refusal_writes_nothing() {
    let desk = Desk::new()
        .with("a.bgl", "mine")
        .with("bad.csv", "Name,Qty\nImp,1.5\n")
        .with("cards.xls", "");
    desk.run("new a").exits(1).says("`a.bgl` exists already");
    assert_eq!(desk.read("a.bgl"), b"mine");
    desk.run("new b --cards bad.csv").exits(1).says("row 2, column `Qty`: `1.5`");
    desk.run("new b --cards cards.xls").exits(1).says("as .xlsx, .ods or CSV");
    std::fs::create_dir(desk.path("inner")).unwrap();
    desk.run("new inner/b --cards bad.csv").exits(1).says("not in the folder of the new rules");
    desk.run("new b.baba --cards bad.csv").exits(1).says("`--cards` makes a game");
    desk.run("new b.csv").exits(1).says("write `--cards` before it");
    desk.run("new nowhere/b").exits(1).says("its folder does not exist");
    desk.run("new b/").exits(1).says("not the name of a file");
    assert!(!desk.has_file("b.bgl") && !desk.has_file("b.baba"));
    ruleplay("new").exits(2);
}

#[test]
fn without_a_name_only_the_declarations_are_printed() {
    let utf16 = format!("\u{feff}{}", SHEET.replace('\n', "\r\n"));
    let utf16: Vec<_> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let desk = Desk::new().with("cards.csv", utf16);
    let ran = desk.run("new --cards cards.csv").exits(0);
    let declarations = "PRIVATE DECK stock\nCARDS FROM \"cards.csv\" TO stock {\n  NAME \"Name\"\n  COPIES \"Qty\"\n  power = \"Power\"\n}\n";
    assert_eq!(ran.stdout, declarations);
    ran.says("17 cards of 2 kinds").says("Qty     the number of copies").says("row 6 was left out");

    let json = desk.run("new --cards cards.csv --json").has(json!({ "file": null })).json();
    assert_eq!(json["cards"]["declarations"], declarations);
    let power = json!({ "heading": "Power", "role": "number", "attribute": "power" });
    assert_eq!(json["cards"]["columns"][2], power);
}
