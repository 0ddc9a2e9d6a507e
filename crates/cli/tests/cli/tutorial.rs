//! Follows `docs/designers/terminal-tutorial.md` block by block. The words after a block's opening fence say
//! what it is: `csv FILE` or `bgl FILE` is a file, `sh` commands, and `text`
//! lines that the last of them printed.

use serde_json::json;

use crate::Desk;
use crate::serve::Running;
use crate::serve::client::Client;

const TUTORIAL: &str = include_str!("../../../../docs/designers/terminal-tutorial.md");

#[test]
fn the_tutorial_goes_as_it_says() {
    let (mut desk, mut printed, mut outputs) = (Desk::new(), String::new(), Vec::new());
    for block in TUTORIAL.split("```").skip(1).step_by(2) {
        let (fence, body) = block.split_once('\n').unwrap();
        match fence.split_once(' ').unwrap_or((fence, "")) {
            ("csv", file) => desk = desk.with(file, body),
            ("bgl", file) => {
                let cards = desk.run("new --cards cards.csv").exits(0).stdout;
                assert!(body.contains(&cards), "the rules do not keep the cards:\n{cards}");
                desk = desk.with(file, body);
            }
            ("sh", _) => {
                for line in body.lines() {
                    printed = run(&desk, line.strip_prefix("ruleplay ").unwrap());
                    outputs.push(printed.clone());
                }
            }
            ("text", _) => {
                let mut lines = printed.lines().map(str::trim_end);
                for line in body.lines() {
                    assert!(lines.any(|it| it == line), "no {line:?} in its place in:\n{printed}");
                }
            }
            _ => panic!("an unknown kind of block: {fence}"),
        }
    }
    let reports: Vec<_> = outputs.iter().filter(|it| it.contains("\nFindings\n")).collect();
    let is_troubled =
        |report: &&String| report.contains("\nalarm ") || report.contains("\nwarning ");
    assert_eq!(reports.iter().map(is_troubled).collect::<Vec<_>>(), [true, false]);
    assert!(desk.read_text("report.html").contains("Nothing stands out"));
    assert!(printed.contains("\"over\""), "the last step is no game at a table: {printed}");
}

/// Returns what the command printed.
fn run(desk: &Desk, command: &str) -> String {
    if let Some(file) = command.strip_prefix("serve ") {
        return play_at_a_table(&Running::start(desk, file), file);
    }
    let ran = desk.run(command).exits(0);
    ran.stderr + &ran.stdout
}

/// Plays against a bot, as the page does, and returns how the game stands at the end.
fn play_at_a_table(server: &Running, file: &str) -> String {
    let mut client = Client::connect(server.address);
    let seats = ["person", "mcts:30"];
    let created = client.ok(json!({ "type": "create", "setup": { "game": file }, "seats": seats }));
    client.join(&created);
    client.sit(0);
    loop {
        client.until(|it| it.table["status"] == "over" || it.table["legal"][0].is_string());
        let Some(name) = client.table["legal"][0].as_str().map(str::to_owned) else {
            return client.table["status"].to_string();
        };
        client.play(&name);
        client.catch_up();
    }
}
