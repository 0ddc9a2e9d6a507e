use ruleplay_bgl_syntax::{LexemeKind, lexemes, parse};
use ruleplay_catalog::bundled;

use super::{Editor, game};

const DECLARATIONS: &str = "\
OPTION size = 3
TRACK Path size { gold = 0 }
TOKEN Pawn { moved = 0 }
CARD König { rank = 1 }
PUBLIC DECK pile
pot = 0
ACTION pay(amount) { me.debt = amount }";

fn offers(editor: &mut Editor, marked: &str) -> Vec<String> {
    let items = editor.result_at("completion", marked);
    items.as_array().unwrap().iter().map(|it| it["label"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn only_what_fits_the_place_is_offered() {
    let mut editor = Editor::new();
    let of_fields = "distanceFromSelectedToken gold next number owner previous token tokenCount";
    for (rules, expected) in [
        ("END ‸", "GAME TURN"),
        ("DO ‸", "pay"),
        ("SPAWN P‸ TO", "Pawn"),
        ("x = COUNT(‸", "CARD DECK DIRECTION FIELD König LINK NUMBER PLAYER Path Pawn SET TOKEN"),
        ("IF me.‸\n  END TURN", "debt next number previous"),
        ("x = pile.‸", "cardCount field owner top"),
        ("x = pile.top.‸", "deck rank"),
        ("x = Path[1].next.‸", of_fields),
        ("SELECT \"Which?\" Pawn AS p WHERE this.‸", "field moved owner"),
        ("SELECT Pawn AS p WHERE ANY(FIELD WHERE this.‸", of_fields),
        ("SELECT Pawn AS p WHERE ANY(FIELD AS f WHERE this.‸", "field moved owner"),
        ("SPAWN Pawn AS p TO f  p.‸", "field moved owner"),
        ("FOR EACH König AS k { x = k.r‸ }", "deck rank"),
        ("HIGHEST this.‸", "debt next number previous"),
        ("x = SUM(this.‸m FOR EACH Pawn)", "field moved owner"),
        ("SELECT Pawn AS me.pet  x = me.pet.‸", "field moved owner"),
        ("// me.‸", ""),
        ("/* ‸ */", ""),
        ("SAY \"a ‸\"", ""),
        ("x = 1‸", ""),
    ] {
        assert_eq!(offers(&mut editor, &game(DECLARATIONS, rules)).join(" "), expected, "{rules}");
    }
    assert_eq!(offers(&mut editor, "‸"), ["GAME"]);
    assert_eq!(offers(&mut editor, &game("TOKEN ‸", "")), [""; 0]);
    assert_eq!(offers(&mut editor, &game("PUBLIC DECK d { ‸ }\nCARD C", "")), ["C"]);
}

#[test]
fn values_are_those_in_scope() {
    let mut editor = Editor::new();
    for (declaration, present, absent) in [
        ("DEFINE f(arg) = ‸", "arg pot size me north COUNT NOT", "amount pay Pawn WIN"),
        ("DEFINE f(arg) = (1 + ‸", "arg", "NOT"),
        ("DEFINE f(arg) = ANY(FIELD AS g WHERE ‸)", "arg g this", "amount"),
        ("SETUP { FOR EACH FIELD AS g { ‸ } }", "g pot me WIN SELECT", "size COUNT RULES"),
        ("SETUP { FOR EACH FIELD AS g { } ‸ }", "pot", "g"),
        ("SETUP { SAY \"{‸}\" }", "pot me", "COUNT"),
        ("SETUP { SAY \"{me.‸}\" }", "debt", "pot"),
        ("SETUP { typed‸ = 1 }", "pot", "typed"),
        ("SETUP { x = ) + ‸ }", "pot COUNT", "amount"),
        ("‸", "TOKEN DEFINE", "WIN pot"),
    ] {
        let offers = offers(&mut editor, &game(&format!("{DECLARATIONS}\n{declaration}"), ""));
        let is_offered = |name: &str| offers.iter().any(|offer| offer == name);
        assert!(present.split(' ').all(is_offered), "{declaration}: {offers:?}");
        assert!(!absent.split(' ').any(is_offered), "{declaration}: {offers:?}");
    }
}

#[test]
fn an_offer_replaces_what_was_typed() {
    for mut editor in Editor::of_each_encoding() {
        let items = editor.result_at("completion", &game("TOKEN Läufer", "SAY \"🎲\" SPAWN Lä‸"));
        let edits = serde_json::json!([items[0]["textEdit"]]);
        assert_eq!(editor.edited(&edits), game("TOKEN Läufer", "SAY \"🎲\" SPAWN Läufer"));
    }
}

#[test]
fn each_attribute_in_the_bundled_games_is_offered_where_it_is_read() {
    let mut editor = Editor::new();
    for game in bundled().into_iter().filter(|game| game.format == ruleplay_catalog::Format::Bgl) {
        let text = game.text;
        for name in lexemes(text, &parse(text)).iter().filter(|it| it.kind == LexemeKind::Name) {
            let (before, rest) = text.split_at(name.span.start as usize);
            let is_assigned = text[name.span.end as usize..].starts_with(" = ")
                || before.rsplit(' ').nth(1) == Some("AS");
            if before.ends_with('.') && !is_assigned {
                let offers = offers(&mut editor, &format!("{before}‸{rest}"));
                assert!(
                    offers.iter().any(|it| *it == text[name.span.range()]),
                    "{before}‸ {offers:?}"
                );
            }
        }
    }
}
