//! The limits of `docs/reference/limits.md`, with 1 GB of address space.

use serde_json::json;

use crate::Desk;

const CAP: &str = "ulimit -v 1048576";

fn game(declarations: &str, rules: &str) -> String {
    format!("GAME A PLAYERS 2 x = 0\n{declarations}\nRULES {{ {rules} SELECT PLAYER AS p }}")
}

fn numbered(count: usize, text: &str) -> String {
    (0..count).map(|number| text.replace('#', &number.to_string())).collect()
}

#[track_caller]
fn refused(file: &str, text: &str, cause: &str) {
    let desk = Desk::new().with(file, text);
    let ran = desk.run_after(CAP, &format!("check {file}")).exits(1).says(cause);
    assert!(ran.stderr.len() < 20_000, "{cause}: {} bytes of messages", ran.stderr.len());
}

#[test]
fn rules_past_a_limit_are_refused() {
    let doubling: String =
        (1..=30).map(|n| format!("DEFINE d{n} = d{0} + d{0}\n", n - 1)).collect();
    let cases = [
        ("GAME A PLAYERS 65 RULES { WIN }".to_owned(), "64"),
        (game("GRID G 65537 BY 1", ""), "too many"),
        (game("GRID G 65 BY 64 TOKEN T", "x = G[1, 1].distanceFromSelectedToken"), "4,096"),
        (game(&numbered(256, "TOKEN T# "), ""), "kinds of token"),
        (game("TOKEN T LIMIT 1000001", ""), "too many tokens"),
        (game(&numbered(4_097, "PUBLIC DECK d# "), ""), "too many decks"),
        (game("CARD C PUBLIC DECK d { 32769 C }", ""), "too many cards"),
        (game(&format!("NAMES N {{ {} }}", numbered(1_025, "n# ")), ""), "1,024"),
        (
            game(&format!("GRID G 256 BY 256 {{ {} }}", numbered(31, "a# = x ")), ""),
            "starting value",
        ),
        (game("GRID G 256 BY 256", &numbered(3_000, "G[1, 1].a# = x ")), "64 MB"),
        (game("", &format!("x = {}1{}", "(".repeat(201), ")".repeat(201))), "200 levels"),
        (game(&format!("DEFINE d0 = x {doubling}"), "x = d30"), "250,000 parts"),
        (game("", &format!("x = x{}", " + x".repeat(1_001))), "deep"),
        (
            game(
                "GRID G 99 BY 99",
                "x = RUN(COUNT(G WHERE ANY(G WHERE this.row == x)) FOR EACH G)",
            ),
            "steps",
        ),
        (game(&format!("GRID G 256 BY 256 WHERE 0 < 1{}", " + this.row".repeat(400)), ""), "steps"),
        (game("", &"WIN ".repeat(1_100_000)), "250,000 parts"),
        (game("", &"x=1 ".repeat(700_000)), "2,000,000 words"),
        (game("", &format!("SAY \"{}\"", "{x}".repeat(1_000_000))), "2,000,000 words"),
    ];
    for (rules, cause) in cases {
        refused("a.bgl", &rules, cause);
    }
}

#[test]
fn levels_past_a_limit_are_refused() {
    refused("a.baba", &".".repeat(129), "128 by 128");
    refused("a.baba", &".\n".repeat(129), "128 by 128");
    let set = json!({ "levels": [{ "id": 1, "ascii": "___\n".repeat(129) }] });
    refused("a.json", &set.to_string(), "from 3 to 128");
}

#[test]
fn each_faulty_level_of_a_large_set_takes_little_memory() {
    let levels = numbered(4_000, r#"{ "id": #, "ascii": "_" }, "#);
    let set =
        format!(r#"{{ "levels": [{levels}{{ "id": "{}", "ascii": "_" }}] }}"#, "x".repeat(500_000));
    let desk = Desk::new().with("a.json", set);
    for command in ["check a.json", "solve a.json"] {
        desk.run_after(CAP, command).exits(1).says("3,901 more messages");
    }
}

#[test]
fn decks_and_positions_past_a_limit_are_refused() {
    let deck = |lines: &str| format!("edition: standard\n{lines}");
    refused("a.fw", &deck(&numbered(33, "#: +\n")), "1 to 32 states");
    refused("a.fw", &deck(&format!("1: {}", "+".repeat(4_097))), "4096 instructions");
    refused("a.fw", &deck(&"x\n".repeat(5_000)), "over 5,000 lines");
    refused("a.fw", &deck(&format!("1: {}", "x}".repeat(3_000_000))), "not an instruction");
    let player =
        json!({ "buffer": [0, 0, 0, 0, 0, 0, 0, 0], "caret": 0, "steps": 100_001, "rules": {} });
    let position = json!({ "edition": "standard", "to_move": 0, "players": [player, player] });
    refused("a.json", &position.to_string(), "steps");
}

#[test]
fn files_past_a_limit_are_refused() {
    refused("a.json", &format!("[{}0]", "[],".repeat(200_000)), "too many values");
    let hill = json!({
        "format": "ruleplay-hill", "version": 1, "engine": "format-war", "size": 201, "games": 2,
        "seed": "1", "seats": ["random", "random"], "options": {}, "members": [],
    });
    let desk = Desk::new().with("hill.json", hill.to_string());
    desk.run_after(CAP, "tournament miser --hill hill.json").exits(1).says("from 1 to 200");
    for (cell, cause) in [("a#\n", "10000 rows"), ("a#,", "200 columns")] {
        std::fs::write(desk.path("a.csv"), numbered(10_001, cell)).unwrap();
        desk.run_after(CAP, "new --cards a.csv").exits(1).says(cause);
    }
    for endless in ["a.bgl", "a.baba", "a.fw", "a.json"] {
        std::os::unix::fs::symlink("/dev/zero", desk.path(endless)).unwrap();
        desk.run_after(CAP, &format!("check {endless}")).exits(1).says("up to 16 MiB");
    }
    desk.run_after(&format!("{CAP}; exec </dev/zero"), "play baba").exits(1).says("over 1 MiB");
}

#[test]
fn a_workbook_that_unpacks_to_gigabytes_is_refused() {
    use std::io::Write;
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file("xl/sharedStrings.xml", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(&vec![b' '; 8 << 20]).unwrap();
    let mut part = zip::ZipArchive::new(zip.finish().unwrap()).unwrap();
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    (0..500).for_each(|at| {
        zip.raw_copy_file_rename(part.by_index(0).unwrap(), format!("xl/{at}.xml")).unwrap()
    });
    let desk = Desk::new().with("a.xlsx", zip.finish().unwrap().into_inner());
    desk.run_after(CAP, "new --cards a.xlsx")
        .exits(1)
        .says("unpacked, a workbook may have up to 96 MiB");
}

#[test]
fn jobs_past_a_limit_are_refused() {
    let decks = "miser ".repeat(1_001);
    let cases = [
        ("playtest hex --sweep size=1..1000000000".to_owned(), "1,000"),
        ("playtest hex --sweep size=1..1000 --sweep players=1..1000".to_owned(), "1,000"),
        ("playtest pig --cap 10,000,001".to_owned(), "10,000,000"),
        ("playtest pig --threads 1025".to_owned(), "1,024"),
        ("playtest pig --seats mcts:100000001".to_owned(), "100,000,000"),
        ("playtest pig --seats search:13".to_owned(), "1 to 12"),
        ("perft pig --depth 1,000,001".to_owned(), "1,000,000"),
        (format!("tournament {decks}"), "1,000"),
        ("tournament standard --games 100,000,000".to_owned(), "100,000,000"),
        ("evolve miser --population 10,001".to_owned(), "10,000"),
    ];
    for (command, cause) in cases {
        let ran = Desk::new().run_after(CAP, &command).says(cause);
        assert!(matches!(ran.status, Some(1 | 2)), "{ran:#?}");
    }
}

#[test]
fn ordinary_jobs_give_the_same_results_with_more_threads_than_fit() {
    for (command, key) in [
        ("playtest hearts --games 200", "wins"),
        ("perft connect-four --depth 5", "counts"),
        ("solve baba-twins", "moves"),
        ("solve tic-tac-toe", "value"),
        ("tournament standard --games 4 --seats random", "ranking"),
        ("render hex -o a.png", "width"),
    ] {
        let (desk, command) = (Desk::new(), format!("{command} --seed 1 --json"));
        let expected = desk.run(&command).exits(0).json()[key].take();
        assert!(!expected.is_null(), "{command}");
        desk.run_after(CAP, &format!("{command} --threads 64"))
            .exits(0)
            .has(json!({ key: expected }));
    }
}

#[test]
fn a_search_gives_up_before_it_reaches_the_cap() {
    let desk = Desk::new().with("a.baba", crate::solve::ENDLESS);
    desk.run_after("ulimit -v 335000", "solve a.baba --memory 8GB --threads 1 --json")
        .says("is free")
        .has(json!({ "status": "unknown", "stopped": "memory" }));
}

#[test]
fn the_deepest_rules_play_under_a_cap_that_refuses_the_largest_stack() {
    let sum = format!("x = x{}", " + x".repeat(790));
    let rules = game("", &format!("{}{sum} WIN{}", "IF x == 0 { ".repeat(190), " }".repeat(190)));
    let desk = Desk::new().with("a.bgl", rules);
    desk.run_after("ulimit -v 200000", "playtest a.bgl --games 10 --json")
        .exits(0)
        .has(json!({ "wins": [10, 0], "engine": "native" }));
}
