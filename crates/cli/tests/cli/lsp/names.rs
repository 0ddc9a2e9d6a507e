//! Definitions, references, the outline, and help for the author's names.

use serde_json::{Value, json};

use super::{CURSOR, Editor, game};

/// `method` at the `‸` finds just what is in `«»`.
#[track_caller]
fn finds(editor: &mut Editor, method: &str, marked: &str) {
    let found = editor.result_at(method, &marked.replace(['«', '»'], ""));
    let shown = editor.replaced(&found, |it| format!("«{}»", editor.slice(&it["range"])));
    assert_eq!(shown, marked.replace(CURSOR, ""));
}

#[test]
fn references_follow_the_scopes_of_the_compiler() {
    let texts = [
        game(
            "«é» = 0\nDEFINE f(é) = é + 1\nDEFINE g = «‸é»",
            "SAY \"🎲 é {«é»}\"  me.é = «^é»  // é",
        ),
        game("é = 0\nDEFINE f(«é») = «é‸» + COUNT(FIELD AS é WHERE é == 1)\nDEFINE g(é) = é", ""),
        game("", "FOR EACH CARD AS «c» IN c.deck WHERE this != c { SAY \"{«‸c».x}\" }  c = 1"),
        game("", "x = SUM(«‸n» FOR EACH NUMBER AS «n» IN 1 TO n WHERE «n» > 1) + n"),
        game(
            "TOKEN «t»\nACTION t { }",
            "SPAWN «‸t» AS t TO f  DO t  x = COUNT(«t» WHERE this == t)",
        ),
        game("CARD «K» { }\nPUBLIC DECK d { 2 «K» }\nK = 0", "SELECT \"?\" «K‸» AS K"),
        game("NAMES «S» { A }\nCARD C { s = EACH «S» }", "SELECT «‸S» AS x"),
        game("OPTION «n» = 3\nGRID B «n» BY «‸n» { n = «n» }\nTOKEN T LIMIT «n»", ""),
        game("GRID «B» 3 BY 3", "SELECT «B» AS f WHERE this != «‸B»[1, 1]"),
        game("FIELD «a» { b  x = «a» }\nFIELD b { «‸a» }", ""),
        game("«COUNT» = 0\nDEFINE f = COUNT(FIELD) + «‸COUNT»", "«COUNT» += 1  me.COUNT = 1"),
        game("TOKEN T { «v» = 0 }\nv = me.«v»", "ROLL 1 TO 2 AS me.next.«‸v»"),
    ];
    for mut editor in Editor::of_each_encoding() {
        for text in &texts {
            finds(&mut editor, "references", text);
            finds(&mut editor, "documentHighlight", &text.replace('\n', "\r\n"));
        }
    }
}

#[test]
fn references_are_found_in_half_typed_text() {
    let mut editor = Editor::new();
    for text in [
        game("«n» = 0\nDEFINE f(n) = n +\nDEFINE g = «n» *", "IF «‸n» > { me.n = «n» + }"),
        game("n = 0\nDEFINE f(«n») = («‸n» + \nDEFINE g = n", ""),
        game("ACTION «a»(x { }", "DO «‸a»(1, "),
        game("CARD C { «v» = }\nGRID B 3 BY { «v» = 1 }", "x = me.«‸v» +  v = 2"),
        game("", "FOR EACH FIELD AS «f» WHERE { DESTROY «‸f».token }  f = 1"),
        game("", "IF ANY(CARD AS «c» WHERE «‸c».v > ) { c = 1 }"),
        game("ACTION a(x y) { FOR EACH FIELD AS «f» { DESTROY «‸f».token }  f = 1 }", ""),
        game("ACTION a(«x» y) { SAY \"{«‸x»}\" }\nx = 0", ""),
        game("", "IF a > AND ANY(CARD AS «c» WHERE «‸c».v > 1) AND c == 1 { }"),
        game("FIELD a AT , 1 { «‸b» }\nFIELD «b»", ""),
        game("", "CHOOSE { \"a\" { }\nFOR EACH CARD AS «c» { x = «‸c» } }  c = 1"),
        game("TOKEN «Pawn»", "SELECT 2 «‸Pawn» AS p"),
        game("", "«n» = 1  x = ) «‸n» + me.n"),
    ] {
        finds(&mut editor, "references", &text);
    }
}

#[test]
fn a_definition_is_the_declaration_or_else_the_assignment_before() {
    let mut editor = Editor::new();
    for text in [
        game("«x» = 0", "x = 1  y = ‸x"),
        game("", "x = 1  SELECT FIELD AS «x»  y = x‸  x = 2"),
        game("DEFINE d = ‸x", "«x» = 1  x = 2"),
        game("CARD A { «v» = 1 }\nCARD B { «v» = 2 }", "c.v = c.‸v"),
        game(
            "ACTION a { ROLL 1 TO 6 AS x  y = x }\nACTION b { y = ‸x }",
            "ROLL 1 TO 6 AS «x»  DO a  DO b",
        ),
        game("ACTION a { ROLL 1 TO 6 AS «x»  y = ‸x }", "ROLL 1 TO 6 AS x  DO a  y = x"),
        game("", "x = ‸me"),
        game("", "‸WIN"),
    ] {
        finds(&mut editor, "definition", &text);
    }
}

#[test]
fn help_for_a_name_shows_its_declaration_as_text() {
    let hover = json!({ "hover": { "contentFormat": ["markdown"] } });
    let mut editor = Editor::able_to(json!({ "textDocument": hover }));
    let text =
        game("a = 1  // of a\n// Doubles ``` it.\nDEFINE é(n) = n * 2  // *ours*", "x = ‸é(1)");
    let help = editor.result_at("hover", &text);
    let shown =
        "````bgl\n// Doubles ``` it.\nDEFINE é(n) = n * 2  // *ours*\n````\n\nA definition.";
    assert_eq!(help["contents"], json!({ "kind": "markdown", "value": shown }));
    assert_eq!(editor.slice(&help["range"]), "é");

    let help = Editor::new().result_at("hover", &game("", "ROLL 1 TO 6 AS me  x = ‸me"));
    let shown = "ROLL 1 TO 6 AS me\n\nA working variable, which no player sees.";
    assert_eq!(help["contents"], json!({ "kind": "plaintext", "value": shown }));
    assert_eq!(editor.result_at("hover", &game("// ‸WIN", "")), Value::Null);
}

#[test]
fn the_outline_has_each_declaration() {
    let text =
        "GAME É PLAYERS 2 { score = 0 } NAMES S { A B }\nDEFINE half(x) = x /\nRULES { y = 1 }";
    let names = |symbols: &Value| -> Vec<_> {
        symbols.as_array().unwrap().iter().map(|it| it["name"].clone()).collect()
    };
    let flat = Editor::new().result_at("documentSymbol", text);
    assert_eq!(names(&flat), ["É", "PLAYERS", "score", "S", "A", "B", "half", "RULES"]);
    assert_eq!(flat[4]["containerName"], "S");

    let symbols = json!({ "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } });
    let mut editor = Editor::able_to(json!({ "textDocument": symbols }));
    let nested = editor.result_at("documentSymbol", text);
    assert_eq!(names(&nested), ["É", "PLAYERS", "S", "half", "RULES"]);
    assert_eq!(names(&nested[2]["children"]), ["A", "B"]);
    assert_eq!(editor.slice(&nested[2]["range"]), "NAMES S { A B }");
}
