use ruleplay_bgl_syntax::{LexemeKind, lexemes, parse};
use ruleplay_catalog::{Format, bundled};
use serde_json::{Value, json};

use super::{Editor, URI, game};
use crate::Desk;

/// The new text, or why not.
fn renamed(editor: &mut Editor, marked: &str, name: &str) -> Result<String, String> {
    let params = json!({ "position": editor.open(marked), "newName": name });
    let response = editor.ask("rename", params);
    match response["error"]["message"].as_str() {
        Some(refusal) => Err(refusal.to_owned()),
        None => Ok(editor.edited(&response["result"]["changes"][URI])),
    }
}

#[test]
fn a_name_changes_in_messages_too_but_not_in_other_text() {
    let text = game("é = 0  // é", "SAY \"🎲 é {é} \\{é}\"  me.é = ‸é +").replace('\n', "\r\n");
    let expected =
        game("点 = 0  // é", "SAY \"🎲 é {点} \\{é}\"  me.é = 点 +").replace('\n', "\r\n");
    for mut editor in Editor::of_each_encoding() {
        let range = editor.result_at("prepareRename", &text);
        assert_eq!(editor.slice(&range), "é");
        assert_eq!(renamed(&mut editor, &text, "点").unwrap(), expected);
        assert_eq!(renamed(&mut editor, &game("‸a = 0", ""), "^IN").unwrap(), game("^IN = 0", ""));
    }
}

#[test]
fn what_would_change_the_meaning_is_refused() {
    let mut editor = Editor::new();
    for (declarations, name, why) in [
        ("‸a = 0", "2a", "a name starts with"),
        ("‸a = 0", "a b", "a name starts with"),
        ("‸a = 0", "", "a name starts with"),
        ("‸a = 0", "TURN", "is a word of BGL"),
        ("‸a = 0\nSETUP { DEAL a FROM b TO c }", "ALL", "means something else"),
        ("‸a = 0", "north", "is built in"),
        ("TOKEN T { ‸a = 0 }", "owner", "is built in"),
        ("‸a = 0\nFIELD b", "b", "is taken, on line 4"),
        ("‸a = 0\nSETUP { b = 1 }", "^b", "is taken"),
        ("TOKEN ‸A\nGRID B 2 BY 2", "B", "is taken"),
        ("DEFINE f(‸a, b) = 1", "b", "is taken"),
        ("b = 0\nDEFINE f(‸a) = a + b", "b", "means something else"),
        ("‸a = 0\nDEFINE f(b) = a + b", "b", "means something else"),
        ("DEFINE f(‸a) = COUNT(FIELD AS b WHERE b == a)", "b", "means something else"),
        ("DEFINE f = ‸me", "you", "is built in"),
        ("SETUP { ‸currentPlayer = me }", "you", "is built in"),
        ("FIELD F { ‸owner = null }", "holder", "is also built in"),
        ("‸FIELD F", "G", "is a word of BGL"),
        ("// ‸a", "b", "no name here"),
    ] {
        let refusal = renamed(&mut editor, &game(declarations, ""), name).unwrap_err();
        assert!(refusal.contains(why), "{declarations}: {refusal}");
    }
    for declarations in ["b = 0\nDEFINE f(‸a) = a", "‸a = 0\nTOKEN b { b = 0 }\nACTION b { }"] {
        renamed(&mut editor, &game(declarations, ""), "b").unwrap();
    }
    let counted = renamed(&mut editor, &game("‸a = 0", "a = COUNT(FIELD) + a"), "COUNT");
    assert_eq!(counted.unwrap(), game("COUNT = 0", "COUNT = COUNT(FIELD) + COUNT"));
}

#[test]
fn the_bundled_games_play_the_same_with_every_name_changed() {
    let mut editor = Editor::new();
    for game in bundled().into_iter().filter(|game| game.format == Format::Bgl) {
        let (mut text, mut kept) = (game.text.to_owned(), Vec::new());
        for at in 0..lexemes(game.text, &parse(game.text)).len() {
            let lexeme = lexemes(&text, &parse(&text))[at];
            let (before, rest) = text.split_at(lexeme.span.start as usize);
            let name = (before.ends_with('.'), text[lexeme.span.range()].to_owned());
            if lexeme.kind != LexemeKind::Name || name.1.starts_with('ñ') || kept.contains(&name) {
                continue;
            }
            match renamed(&mut editor, &format!("{before}‸{rest}"), &format!("ñ{at}")) {
                Ok(new) => text = new,
                Err(why) => {
                    assert!(why.contains("built in"), "{}: {why}", game.name);
                    kept.push(name);
                }
            }
        }
        let desk = Desk::new().with("old.bgl", game.text).with("new.bgl", &text);
        let [old, new] = ["old", "new"].map(|file| -> Value {
            let line =
                format!("run {file}.bgl --seats random --seed 1 --engine interpreter --json");
            let end = desk.run(&line).exits(0).json();
            let keys = ["status", "moves_played", "places", "scores", "reason", "line"];
            keys.into_iter().map(|key| end[key].clone()).collect()
        });
        assert_eq!(old, new, "{text}");
        assert!(text.contains("GAME ñ") && old[1].as_u64() > Some(1), "{old}");
    }
}
