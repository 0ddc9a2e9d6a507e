//! Spreadsheets of cards, however they were saved.

use ruleplay_bgl::{Settings, compile};
use ruleplay_catalog::sheet::{Cards, read_cards};
use ruleplay_catalog::{Messages, starter};
use ruleplay_core::{Rng, Source};

use crate::said;

const PLAIN: &str = "Name,Copies,Cost,Clan\nFire Imp,3,1,Wood\nOgre,1,-4,Stone\nBat,2,1000,Wood\n";
const DECLARED: &str = "NAMES Clan { Wood  Stone }
CARD FireImp { cost = 1  clan = Wood }
CARD Ogre { cost = -4  clan = Stone }
CARD Bat { cost = 1000  clan = Wood }
PRIVATE DECK stock { 3 FireImp  Ogre  2 Bat }
";

/// Whatever is read must make a game with nothing to complain of.
#[track_caller]
fn read(text: &str) -> (Option<Cards>, String) {
    let mut messages = Messages::default();
    let cards = read_cards(&Source::new("c.csv", text), &mut messages);
    match &cards {
        Some(cards) => {
            let game = starter::card_game("Test", cards);
            let compiled = compile(Source::new("t.bgl", game), &Settings::default());
            assert_eq!(ruleplay_bgl::lint(&compiled), [], "{text:?}\n{}", cards.declarations);
            assert_eq!(compiled.diagnostics, [], "{text:?}\n{}", cards.declarations);
        }
        None => assert!(messages.iter().any(|it| it.diagnostic.is_error()), "{text:?}"),
    }
    (cards, said(&messages))
}

#[track_caller]
fn declarations(text: &str) -> String {
    let (cards, said) = read(text);
    cards.unwrap_or_else(|| panic!("{text:?}\n{said}")).declarations
}

/// The sheet is read, and its declarations have `part`, and what is said of it has `message`.
#[track_caller]
fn gives(text: &str, part: &str, message: &str) {
    let (declared, said) = (declarations(text), read(text).1);
    assert!(declared.contains(part), "no {part:?} in:\n{declared}");
    assert!(said.contains(message) && said.is_empty() == message.is_empty(), "{text:?}: {said}");
}

#[track_caller]
fn refused(text: &str, message: &str) {
    let (cards, said) = read(text);
    assert!(cards.is_none() && said.contains(message), "{text:?}: {cards:?}\n{said}");
}

#[test]
fn every_way_of_saving_gives_the_same_cards() {
    let each_line = |change: &dyn Fn(&str) -> String| PLAIN.lines().map(change).collect::<String>();
    let forms = [
        PLAIN.to_owned(),
        PLAIN.trim_end().to_owned(),
        format!("\n\n{}", PLAIN.replace('\n', "\n\n,,,\n")),
        PLAIN.replace(',', " , "),
        PLAIN.replace(',', ",,"),
        PLAIN.replace("Fire Imp", "\"Fire\n Imp\""),
        PLAIN.replace("Fire Imp", "FIRE\u{a0}IMP\u{200b}"),
        PLAIN.replace(",3,", ",3x,").replace("-4", "−4").replace("1000", "\"1,000\""),
        each_line(&|line| format!(",{line},,\n")),
        each_line(&|line| format!("\"{}\"\n", line.replace(',', "\",\""))),
        each_line(&|line| format!("\"{}\"\n", line.replace(',', "\", \""))),
        format!("{PLAIN}Total,6,997,\n"),
        format!("{PLAIN},6,,\n"),
        PLAIN.replace("Clan\n", "Clan\n,-,gold,\n"),
        PLAIN.replacen("Wood", "WOOD.", 1),
        PLAIN.replacen("Wood", "Ｗｏｏｄ", 1).replace(",3,", ",３,"),
        PLAIN.replace("Ogre", "Name,Copies,Cost,Clan\nOgre"),
    ];
    for form in &forms {
        assert_eq!(declarations(form), DECLARED, "{form:?}");
    }
    for sign in [";", "\t", "|"] {
        let parted = PLAIN.replace(',', sign);
        assert_eq!(declarations(&parted), DECLARED, "{sign:?}");
        assert_eq!(declarations(&format!("sep={sign}\n{parted}")), DECLARED, "{sign:?}");
    }
    let german = PLAIN.replace(',', ";").replace(";1;", ";1,00;").replace("1000", "1.000");
    assert_eq!(declarations(&german), DECLARED);
}

#[test]
fn titles_become_comments() {
    for (title, comment) in [
        ("My cards\n", "// My cards\n"),
        ("My cards,,,\n,,,\n", "// My cards\n"),
        ("Cards, version 2\nTitle,Imps\n", "// Cards, version 2\n// Title, Imps\n"),
    ] {
        assert_eq!(declarations(&format!("{title}{PLAIN}")), format!("{comment}{DECLARED}"));
    }
    gives("Unit,Type,Text\nImp,Card,boo\nOrc,Beast,grr\n", "stock { Imp  Orc }", "row 1 was taken");
    gives(
        "Title,Imps\nUnit,Cost,Clan\nImp,1,Wood\nOrc,2,Wood\n",
        "{ Imp  Orc }",
        "row 2 was taken",
    );
    gives("Jeu, v2\nUnité;Coût\nElfe;1\nNain;2\n", "CARD Nain { coût = 2 }", "row 2 was taken");
}

#[test]
fn copies_go_by_their_usual_names() {
    for heading in [
        "count",
        "COPIES",
        "Qty.",
        "Quantity",
        "Amount",
        "Number",
        "#",
        "No.",
        "Anzahl",
        "# of copies",
        "Number of cards",
        "Copies in deck",
        "cardCount",
    ] {
        assert_eq!(declarations(&PLAIN.replace("Copies", heading)), DECLARED, "{heading}");
    }
    gives("Name,Number,Qty\nA,7,2\n", "A { number = 7 }\nPRIVATE DECK stock { 2 A }", "");
    gives("#,Name\n1,A\n2,B\n3,C\n4,D\n", "{ A  B  C  D }", "taken to number the cards");
    gives(
        "Name,Count\nA,0\nB,\n",
        "stock { 0 A  B }",
        "row 3, column `Count`: this is empty, so 1",
    );
    refused("Name,Count,Qty\nA,1,2\n", "both `Count` and `Qty` could be the number of copies");
    refused("Name,Count\nA,-1\n", "row 2, column `Count`: `-1` is below zero");
    refused("Name,Count\nA,two\n", "row 2, column `Count`: `two` is not a number");
    refused("Name,Count\nA,40000\n", "add up to 40000");
}

#[test]
fn numbers_are_read_as_spreadsheets_spell_them() {
    let sheet = |cell: &str| format!("Name,Cost\nA,\"{cell}\"\nB,1\n");
    for (cells, number) in [
        (&["3", "3.0", "3,0", "+3", "03", "3.", "'3", " 3 ", "3.0000"][..], 3),
        (&["-3", "−3", "–3", "-3,00"], -3),
        (&["1,000", "1 000", "1\u{202f}000", "1'000", "1,000.00", "1.000,00", "1.0E+03"], 1000),
        (&["1,000,000", "1.000.000"], 1_000_000),
        (&["-2147483648"], i32::MIN),
    ] {
        cells.iter().for_each(|it| gives(&sheet(it), &format!("A {{ cost = {number} }}"), ""));
    }
    for (cell, problem) in [
        ("2.5", "is not a whole number"),
        ("0,500", "is not a whole number"),
        ("1.000", "may be in thousands"),
        ("2147483648", "is too large"),
        ("50%", "is not a plain number"),
        ("2-4", "is not a plain number"),
        ("1 2", "is not a plain number"),
        ("1.2.2024", "is not a plain number"),
        ("(3)", "is not a plain number"),
        ("X", "is not a number"),
        ("#REF!", "is what a failed formula leaves"),
    ] {
        refused(&sheet(cell), &format!("c.csv:2:3: row 2, column `Cost`: `{cell}` {problem}"));
    }
    refused("Name;Cost\nA;1,000\n", "may be in thousands");
    gives("Name,Cost\nA,\nB,-\nC,2\n", "B { cost = 0 }", "no number in row 2 and 1 more, so 0");
}

#[test]
fn rows_are_counted_as_a_spreadsheet_counts_them() {
    refused(
        "Title\n\nName,Cost,Text\nA,1,\"one\ntwo\"\n\nB,1.5,\n",
        "c.csv:7:3: row 6, column `Cost`",
    );
}

#[test]
fn other_columns_become_flags_words_captions_and_comments() {
    let sheet = "Name,Flies?,Element,Weak to,Rules text,Notes,Art (skip)
Imp,Yes,Fire,deep water,\"Say \"\"boo\"\" {now}\n\\o/\",too weak?,imp.png
Eel,FALSE,Deep Water,,,,eel.png\n";
    let expected = r#"NAMES Element { Fire  DeepWater "Deep Water" }
// Notes: too weak?
CARD Imp "Say \"boo\" {now} \\o/" { flies = 1  element = Fire  weakTo = DeepWater }
CARD Eel { flies = 0  element = DeepWater  weakTo = null }
PRIVATE DECK stock { Imp  Eel }
"#;
    assert_eq!(declarations(sheet), expected);
    gives("Name,Rare\nA,x\nB,\n", "A { rare = 1 }\nCARD B { rare = 0 }", "");
    gives("Name,Clan\nA,Fe\u{301}e\nB,Fée\n", "NAMES Clan { Fée }", "");
    gives("Card ID,Cost\n101,3\n102,4\n", "stock { _101  _102 }", "");
    gives("Name,Axis\nA,X\nB,Y\n", "NAMES Axis { X  Y }", "");
    gives("Name,Rank (words)\nA,2\nB,3\nC,J\n", r#"NAMES Rank { _2 "2"  _3 "3"  J }"#, "");
    gives("Suit,Rank\n♥,2\n♥,3\n♠,2\n", "{ Hearts2  Hearts3  Spades2 }", "");
}

#[test]
fn any_name_becomes_a_name_of_its_own() {
    let names =
        "Name\nWIN\nA T\n7 Wonders\nKing's Guard!\nÉpée de feu\n火球\n+2\n-2\n???\nHenry VIII\n";
    let listed =
        "Win  AT_  _7Wonders  KingsGuard  ÉpéeDeFeu  火球  Plus2  Minus2  Row10  HenryVIII";
    gives(names, listed, "");
    gives(names, "CARD Row10 \"???\"", "");
    gives(
        "Name,IF,HP Max,2nd,Deck,%,Cost,cost\nA,1,2,3,4,5,6,7\n",
        "{ if = 1  hpMax = 2  _2nd = 3  deckName = 4  columnF = 5  cost = 6  cost_2 = 7 }",
        "",
    );
    gives("Name,Cost\nImp,1\nimp,1\n", "stock { 2 Imp }", "row 3: `imp` is the same as in row 2");
    gives("Name,Cost\nImp,1\nImp,2\n", "stock { Imp  Imp_2 }", "row 3: `Imp` became `Imp_2`");
    gives("Name,Type\nTotal,Spell\nTotal War,Spell\n", "stock { Total  TotalWar }", "");
}

#[test]
fn no_row_goes_without_a_word() {
    gives(
        &PLAIN.replace("Ogre", "Giants,,,\nOgre"),
        DECLARED,
        "row 3 was left out, as it has only `Giants`",
    );
    gives(&format!("{PLAIN}Total:,7,,\n"), DECLARED, "it has 7 copies where those above make 6");
    gives("Goblin\nOrc\n", "stock { Orc }", "row 1 was taken for the headings");
    refused(&format!("{PLAIN},1,2,Wood\n"), "row 5, column `Name`: this card has no name");
    refused(&PLAIN.replace("1000", "1,000"), "row 4, column E: `Wood` is beyond the last heading");
    refused(&PLAIN.replace("Ogre", "\"Ogre"), "row 3, column A: this quote is not closed");
    refused("Imp,3\nOgre,1\n", "row 1 has no row of headings above it");
    refused("Name,Cost\n", "there are no cards");
    refused("\n,,\n", "this sheet is empty");
}

#[test]
fn the_largest_sheet_makes_a_game() {
    let headings: String = (0..48).map(|column| format!(",c{column}")).collect();
    let rows = (0..4_999).map(|row| format!("N{row},6{}\n", ",1".repeat(48)));
    let sheet = format!("Name,Copies{headings}\n{}", rows.collect::<String>());
    assert_eq!(read(&sheet).0.unwrap().count, 29_994);
    refused(&format!("{sheet}One more"), "up to 5000 rows");
    refused(&format!("Name,Copies{headings},more\nA,1\n"), "up to 50 columns");
}

#[test]
fn any_jumble_of_cells_is_refused_or_compiles() {
    let cells = [
        "Name",
        "Count",
        "owner",
        "field",
        "top",
        "stock",
        "me",
        "null",
        "CARD",
        "",
        "",
        "1",
        "0",
        "-2",
        "yes",
        "x",
        "Total",
        "é",
        "ß",
        "ǆ",
        "İ",
        "\u{301}",
        "_",
        "^",
        "\\",
        "\"",
        "\"a\nb\"",
        "*/",
        "{",
        "♠",
        "²",
        "٣",
        "a b c d e",
        "(words)",
        "(text)",
        "#",
        "\u{1b}",
        ";",
        "\u{2028}",
    ];
    let (mut chance, mut read_well) = (Rng::chance(1), 0);
    for _ in 0..2_000 {
        let (width, height) = (chance.between(1, 4), chance.between(2, 5));
        let mut cell = |_| cells[chance.between(0, cells.len() as i32 - 1) as usize];
        let rows = (0..height).map(|_| (0..width).map(&mut cell).collect::<Vec<_>>().join(","));
        read_well += usize::from(read(&rows.collect::<Vec<_>>().join("\n")).0.is_some());
    }
    assert!(read_well > 400, "only {read_well} were read");
}
