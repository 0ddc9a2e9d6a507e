use std::io::Write;

use serde_json::{Value, json};

use super::{Editor, URI, game};
use crate::Desk;

fn code(response: Value) -> Value {
    response["error"]["code"].clone()
}

#[test]
fn the_life_of_a_server() {
    let mut editor = Editor::uninitialised();
    editor.open(&game("", "WIN"));
    assert_eq!(code(editor.request("shutdown", Value::Null)), -32002);
    let answer = editor.request("initialize", json!({ "processId": null, "capabilities": {} }));
    assert_eq!(answer["result"]["capabilities"]["positionEncoding"], "utf-16");
    // What came before `initialize` was dropped.
    assert_eq!(editor.ask("documentSymbol", json!({})).get("result"), Some(&Value::Null));
    assert_eq!(code(editor.request("initialize", json!({ "capabilities": {} }))), -32600);
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(code(editor.ask("documentSymbol", json!({}))), -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.status(), Some(0));
}

#[test]
fn an_end_without_shutdown_has_status_1() {
    let mut editor = Editor::new();
    editor.notify("exit", Value::Null);
    assert_eq!(editor.status(), Some(1));
    assert_eq!(Desk::new().run("lsp").exits(1).stdout, "");
    for input in ["hello\n", "Content-Length: many\r\n\r\n{}", "Content-Type: x\r\n\r\n{}"] {
        Desk::new().run_with_input("lsp", input).exits(1).says("`Content-Length`");
    }
    let endless = "Content-Length: 99999999999999\r\n\r\n{";
    Desk::new().run_with_input("lsp", endless).exits(1).says("ends within a message");
}

#[test]
fn a_wrong_message_gets_an_error_and_the_server_goes_on() {
    let mut editor = Editor::new();
    let wrong: [(&[u8], i32, Value); 5] = [
        (b"{\"id\": 1,", -32700, Value::Null),
        (b"\"\xff\"", -32700, Value::Null),
        (b"[]", -32600, Value::Null),
        (br#"{"id": "x", "method": 7}"#, -32600, json!("x")),
        (br#"{"id": {}, "method": "shutdown"}"#, -32600, Value::Null),
    ];
    for (body, expected, id) in wrong {
        editor.send(body);
        let response = editor.await_message(|_| true);
        assert_eq!((response.get("id"), &response["error"]["code"]), (Some(&id), &json!(expected)));
    }
    editor.notify("$/cancelRequest", json!({ "id": 1 }));
    editor.notify("workspace/unheardOf", Value::Null);
    editor.send(r#"{"jsonrpc": "2.0", "id": 9, "result": null}"#);
    editor.notify("textDocument/didOpen", json!({ "textDocument": 3 }));
    assert_eq!(editor.await_message(|_| true)["method"], "window/logMessage");
    assert_eq!(code(editor.request("$/unheardOf", Value::Null)), -32601);
    assert_eq!(code(editor.ask("hover", json!({ "position": "here" }))), -32602);
    assert_eq!(code(editor.request("textDocument/hover", Value::Null)), -32602);

    let body = r#"{"jsonrpc": "2.0", "id": "é", "method": "shutdown"}"#;
    let headers = format!("content-length: {}\r\nContent-Type: application/json\r\n", body.len());
    write!(editor.input.as_ref().unwrap(), "{headers}\r\n{body}").unwrap();
    assert_eq!(editor.await_message(|_| true)["id"], "é");
}

#[test]
fn a_document_that_is_not_open_has_no_answers() {
    let mut editor = Editor::new();
    let document = json!({ "uri": URI, "version": 1 });
    let change = json!({ "textDocument": document, "contentChanges": [{ "text": "x" }] });
    editor.notify("textDocument/didChange", change);
    editor.open(&game("", "x = y"));
    assert_eq!(editor.diagnostics().len(), 1);
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": URI } }));
    assert_eq!(editor.await_message(|_| true)["params"], json!({ "uri": URI, "diagnostics": [] }));
    let start = json!({ "position": { "line": 0, "character": 0 } });
    assert_eq!(editor.ask("hover", start).get("result"), Some(&Value::Null));
}

#[test]
fn every_request_is_answered_at_any_place_of_any_text() {
    let whole = "\u{feff}GAME É\r\nPLAYERS 2 { ^IN = 0 }\rDEFINE f(a) = COUNT(FIELD AS g WHERE g.owner == a) /* 🎲 */\n\
                 RULES { FOR EACH CARD AS c { SAY “🎲{me.^IN}” } SELECT \"é\" B AS x.y WHERE this.z }";
    let mut editor = Editor::new();
    let cuts = whole.char_indices().flat_map(|(at, _)| [&whole[..at], &whole[at..]]);
    for (number, text) in cuts.enumerate() {
        editor.open(text);
        let anywhere = json!({ "line": number % 6, "character": number % 41 });
        let far = json!({ "line": 0, "character": u32::MAX });
        let beyond = json!({ "line": u32::MAX, "character": 0 });
        let position = [editor.position(text.len()), anywhere, far, beyond][number / 2 % 4].clone();
        for method in
            ["completion", "hover", "definition", "rename", "documentSymbol", "formatting"]
        {
            let response = editor.ask(method, json!({ "position": position, "newName": "n" }));
            let is_refused = method == "rename" && response["error"]["code"] == -32803;
            assert!(response.get("result").is_some() || is_refused, "{method} {position}\n{text}");
        }
    }
}

#[test]
fn formatting_edits_only_blanks_and_keeps_the_line_ends() {
    let untidy = "GAME É\nPLAYERS 2\n\n\n\nRULES{\nSAY\"🎲é\"x=1 // 🎲  \n}";
    let tidy = "GAME É\nPLAYERS 2\n\nRULES {\n  SAY \"🎲é\"  x = 1  // 🎲\n}\n";
    let options = json!({ "options": { "tabSize": 8, "insertSpaces": false } });
    for mut editor in Editor::of_each_encoding() {
        for end in ["\n", "\r\n", "\r"] {
            editor.open(&untidy.replace('\n', end));
            let edits = editor.ask("formatting", options.clone())["result"].take();
            assert_eq!(editor.edited(&edits), tidy.replace('\n', end));
            let replaced = edits.as_array().unwrap().iter().map(|it| editor.slice(&it["range"]));
            assert_eq!(replaced.collect::<String>().trim(), "");
        }
        assert_eq!(editor.result_at("formatting", tidy), json!([]));
        assert_eq!(editor.result_at("formatting", "GAME  T PLAYERS"), Value::Null);
    }
}
