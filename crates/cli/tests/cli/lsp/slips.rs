//! Whole games with one slip each, as `check`, `fmt` and an editor treat them.

use serde_json::json;

use super::{Editor, URI};
use crate::Desk;

/// A file, words of its warning, and what its first quick fix leaves in the text.
const SLIPS: [(&str, &str, &str); 10] = [
    ("equals-minus", "`=-` stores -1", "me.next.lives -= 1"),
    ("me-in-for-each", "`me` is the same player", "TO p.hand"),
    ("never-read", "nothing declares or reads it", "me.score = me.score + 3"),
    ("no-braces", "belongs to the `IF`", ">= 20 {\n    SAY \"done\"\n    WIN\n  }\n  END TURN"),
    ("no-end-turn", "nothing ends the turn", "{ WIN }\n  END TURN\n}"),
    (
        "off-the-board",
        "off the board",
        "[1,1].owner == me AND Board[2,2].owner == me AND Board[3,3]",
    ),
    ("shared-variable", "a `c` of its own", "AS c2 IN me.hand  MOVE CARD c2 TO bin"),
    ("unread-attribute", "nothing declares or reads it", "IF g == Red { me.red = 1 } ELSE IF"),
    ("unset", "missing until it is set", "PLAYERS 2 { stunned = 0  score = 0 }"),
    ("while-without-this", "never looks at `this`", "LINE(f WHILE this.owner == me)"),
];

fn read(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/slips/{name}.bgl", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

#[test]
fn check_warns_of_each_before_and_after_fmt() {
    for (name, words, _) in SLIPS {
        let desk = Desk::new().with("a.bgl", read(name));
        for _ in 0..2 {
            let checked = desk.run("check a.bgl --json").exits(0).json();
            let [warning] = &checked["files"][0]["diagnostics"].as_array().unwrap()[..] else {
                panic!("{name}: {checked:#}");
            };
            assert!(warning["message"].as_str().unwrap().contains(words), "{name}: {warning:#}");
            assert_ne!(warning["hints"], json!([]), "{name}");
            let said = desk.run("fmt a.bgl").exits(0).stderr;
            assert_eq!(
                said.contains(words),
                matches!(name, "equals-minus" | "no-braces"),
                "{name}"
            );
        }
    }
}

#[test]
fn every_quick_fix_ends_its_warning() {
    for mut editor in Editor::of_each_encoding() {
        for (name, words, mended) in SLIPS {
            for line_end in ["\n", "\r\n"] {
                let text = format!("/* é🎲 */ {}", read(name)).replace('\n', line_end);
                editor.open(&text);
                let range = editor.diagnostics()[0]["range"].take();
                let params = json!({ "range": range, "context": { "diagnostics": [] } });
                let actions = editor.ask("codeAction", params)["result"].take();
                let edits =
                    actions.as_array().unwrap().iter().map(|it| &it["edit"]["changes"][URI]);
                let fixed: Vec<_> = edits.map(|edits| editor.edited(edits)).collect();
                assert!(fixed[0].contains(&mended.replace('\n', line_end)), "{name}: {}", fixed[0]);
                for (rank, text) in fixed.iter().enumerate() {
                    editor.open(text);
                    let left = json!(editor.diagnostics()).to_string();
                    assert!(left == "[]" || rank > 0 && !left.contains(words), "{text}\n{left}");
                }
            }
        }
    }
}

#[test]
fn the_card_that_was_played_scores() {
    let desk = Desk::new().with("a.bgl", read("shared-variable"));
    let position = desk.run("run a.bgl --moves Big,Small --json").exits(0).json();
    assert_eq!(position["position"]["players"]["p1"]["attributes"]["score"], 9, "{position:#}");
}
