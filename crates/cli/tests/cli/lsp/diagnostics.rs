use ruleplay_catalog::{Format, bundled};
use serde_json::json;

use super::{Editor, URI, game};
use crate::Desk;

#[test]
fn they_are_those_of_check_in_their_places() {
    let text = game("größe = 0\ngröße = 1", "SAY \"🎲é\"  x = grösse  größe = 1 / 0");
    let checked = Desk::new().with("a.bgl", &text).run("check a.bgl --json").json();
    let checked = checked["files"][0]["diagnostics"].as_array().unwrap();
    let pasted = format!("```bgl\n{}```", text.replace("\"🎲é\" ", "“🎲é”\u{a0}"));
    let marked = format!("\u{feff}{}", text.replace('\n', " "));
    for mut editor in Editor::of_each_encoding() {
        for text in
            [&text, &text.replace('\n', "\r\n"), &text.replace('\n', "\r"), &pasted, &marked]
        {
            editor.open(text);
            let found = editor.diagnostics();
            let places: Vec<_> = found.iter().map(|it| editor.slice(&it["range"])).collect();
            assert_eq!(places, ["größe", "grösse", "0"]);
            assert_eq!(found.iter().map(|it| &it["severity"]).collect::<Vec<_>>(), [1, 1, 2]);
            assert_eq!(found.len(), checked.len());
            for (found, checked) in found.iter().zip(checked) {
                let said =
                    [&checked["message"]].into_iter().chain(checked["hints"].as_array().unwrap());
                let said: Vec<_> = said.map(|it| it.as_str().unwrap()).collect();
                assert_eq!(found["message"], said.join("\nhelp: "));
            }
            let first = &found[0]["relatedInformation"][0]["location"]["range"];
            assert_eq!(editor.offsets(first).start, text.find("größe").unwrap());
        }
    }
}

#[test]
fn they_follow_changes() {
    for mut editor in Editor::of_each_encoding() {
        let start = editor.open(&game("x = 0", "SAY \"🎲\" x = ‸y WIN").replace('\n', "\r\n"));
        assert_eq!(editor.diagnostics().len(), 1);
        let end = editor.position(editor.offset(&start) + 1);
        let mut errors_after = |changes| {
            editor.serial += 1;
            let document = json!({ "uri": URI, "version": editor.serial });
            let params = json!({ "textDocument": document, "contentChanges": changes });
            editor.notify("textDocument/didChange", params);
            editor.diagnostics().len()
        };
        let replace = json!({ "range": { "start": start, "end": end }, "text": "2" });
        let insert = json!({ "range": { "start": end, "end": end }, "text": "\r\n+ 1" });
        assert_eq!(errors_after(json!([replace, insert])), 0);
        assert_eq!(errors_after(json!([{ "text": game("", "x = a  y = b  WIN") }])), 2);
    }
}

#[test]
fn levels_and_decks_are_checked_too() {
    let level = bundled().into_iter().find(|game| game.format == Format::Baba).unwrap().text;
    let deck = include_str!("../../../../../games/format-war/ladder.fw");
    let mut editor = Editor::new();
    for (uri, language, text) in [
        ("file:///a.BABA", "text", level),
        ("file:///a.fw", "text", deck),
        ("untitled:1", "baba", level),
        ("untitled:2", "format-war", deck),
    ] {
        editor.open_as(uri, language, text);
        assert_eq!(json!(editor.diagnostics()), json!([]), "{uri}");
        editor.open_as(uri, language, &format!("{text}§\n"));
        assert_eq!(
            editor.diagnostics()[0]["range"]["start"]["line"],
            text.lines().count(),
            "{uri}"
        );
    }
}

#[test]
fn a_hint_that_says_what_to_write_is_a_quick_fix() {
    let mut editor = Editor::new();
    let mut fixed = |marked: &str| {
        let cursor = editor.open(marked);
        let params = json!({ "range": { "start": cursor, "end": cursor }, "context": { "diagnostics": [] } });
        let actions = editor.ask("codeAction", params)["result"].take();
        actions.get(0).map(|action| editor.edited(&action["edit"]["changes"][URI]))
    };
    for (wrong, right) in [
        ("SAY \"🎲\"  x = sco‸er", "SAY \"🎲\"  x = score"),
        ("‸win", "WIN"),
        ("END‸TURN", "END TURN"),
        ("IF 1<score‸&&score<3 WIN", "IF 1<score AND score<3 WIN"),
    ] {
        assert_eq!(fixed(&game("score = 0", wrong)), Some(game("score = 0", right)));
    }
    assert_eq!(
        fixed(&game("TOKEN T COLOR \"gr‸ene\"", "")),
        Some(game("TOKEN T COLOR \"green\"", ""))
    );
    assert_eq!(fixed(&game("‸score = 0", "x = scoer")), None);
}
