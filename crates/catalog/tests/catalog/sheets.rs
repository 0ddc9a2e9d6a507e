//! Spreadsheets of cards, however they were saved: what `new` makes of them, and what rules read.

use std::collections::BTreeMap;
use std::path::Path;

use ruleplay_catalog::sheet::{Book, Folder, Proposal, propose};
use ruleplay_catalog::{AnyGame, Engine, Format, Input, Messages, Options, starter};
use ruleplay_core::Rng;
use ruleplay_core::scene::{Fact, KitCard};

use crate::said;

const PLAIN: &str = "Name,Copies,Cost,Clan\nFire Imp,3,1,Wood\nOgre,1,-4,Stone\nBat,2,1000,Wood\n";
pub const CARDS: &str =
    "3 Fire Imp (cost 1, clan Wood); Ogre (cost -4, clan Stone); 2 Bat (cost 1000, clan Wood)";

/// The cards of a game with this sheet, or `None` if it has errors; and all that is said of it.
pub fn opened(rules: &str, name: &str, sheet: &[u8]) -> (Option<String>, String) {
    let mut messages = Messages::default();
    let mut open = || {
        let mut folder =
            Folder::of(Path::new("")).with(Book::of(name, sheet.to_vec(), &mut messages)?);
        let input =
            Input::new(Format::Bgl, "t.bgl", rules).with_sheets(&mut folder, &mut messages)?;
        input.open(
            &Options { engine: Some(Engine::Interpreter), ..Options::default() },
            &mut messages,
        )
    };
    let card = |KitCard { title, copies, face, .. }: &KitCard| {
        let fact = |it: &Fact| format!("{} {}", it.name, it.text).trim().to_owned();
        let facts = Vec::from_iter(face.values.iter().map(fact).chain(face.caption.clone()));
        let copies = if *copies == 1 { String::new() } else { format!("{copies} ") };
        format!("{copies}{title} ({})", facts.join(", ")).replace(" ()", "")
    };
    let cards = open().map(|it| {
        let AnyGame::Bgl(game) = it.game else { unreachable!() };
        Vec::from_iter(game.kit().cards.iter().map(card)).join("; ")
    });
    (cards, said(&messages))
}

pub fn proposed(name: &str, sheet: &[u8]) -> (Option<Proposal>, String) {
    let mut messages = Messages::default();
    let proposal = Book::of(name, sheet.to_vec(), &mut messages)
        .and_then(|it| propose(it, name, None, &mut messages));
    assert!(proposal.is_some() || messages.iter().any(|it| it.diagnostic.is_error()));
    (proposal, said(&messages))
}

/// By way of `new`, whose game must open with no complaint of its own.
#[track_caller]
pub fn cards_of(name: &str, sheet: &[u8]) -> (String, String) {
    let (proposal, said) = proposed(name, sheet);
    let rules = starter::card_game("Test", &proposal.unwrap_or_else(|| panic!("{said}")));
    let (cards, more) = opened(&rules, name, sheet);
    assert!(!more.contains("t.bgl"), "{rules}{more}");
    (cards.unwrap_or_else(|| panic!("{rules}{more}")), said)
}

/// What is said has `message`, or is nothing.
#[track_caller]
fn gives(sheet: &str, expected: &str, message: &str) {
    let (cards, said) = cards_of("c.csv", sheet.as_bytes());
    assert_eq!(cards, expected, "{sheet:?}");
    assert!(said.contains(message) && said.is_empty() == message.is_empty(), "{sheet:?}: {said}");
}

#[track_caller]
fn refused(sheet: &str, message: &str) {
    let (proposal, said) = proposed("c.csv", sheet.as_bytes());
    assert!(proposal.is_none() && said.contains(message), "{sheet:?}: {proposal:?}\n{said}");
}

/// `more` are declarations, and `columns` stand beside `NAME "Name"`.
pub fn rules(more: &str, columns: &str) -> String {
    format!(
        r#"GAME T PLAYERS 2 {{ score = 0 }} PUBLIC DECK stock {more}
CARDS FROM "c.csv" TO stock {{ NAME "Name"  {columns} }}
RULES {{ SELECT CARD AS c IN stock  RESOLVE c  HIGHEST this.score WINS }}"#
    )
}

#[track_caller]
fn reads(more: &str, columns: &str, sheet: &str) -> String {
    let (cards, said) = opened(&rules(more, columns), "c.csv", sheet.as_bytes());
    cards.unwrap_or_else(|| panic!("{said}"))
}

#[track_caller]
fn objects(more: &str, columns: &str, sheet: &str, message: &str) {
    let (cards, said) = opened(&rules(more, columns), "c.csv", sheet.as_bytes());
    assert!(cards.is_none() && said.contains(message), "{cards:?}\n{said}");
}

#[test]
fn every_way_of_saving_gives_the_same_cards() {
    let each_line = |change: &dyn Fn(&str) -> String| PLAIN.lines().map(change).collect::<String>();
    let mut forms = vec![
        PLAIN.to_owned(),
        PLAIN.trim_end().to_owned(),
        format!("\n\n{}", PLAIN.replace('\n', "\n\n,,,\n")),
        PLAIN.replace(',', " , "),
        PLAIN.replace(',', ",,"),
        PLAIN.replace("Fire Imp", "\"Fire\n Imp\""),
        PLAIN.replace("Fire Imp", "Fire\u{a0}Imp\u{200b}"),
        PLAIN.replace(",3,", ",3x,").replace("-4", "−4").replace("1000", "\"1,000\""),
        each_line(&|line| format!(",{line},,\n")),
        each_line(&|line| format!("\"{}\"\n", line.replace(',', "\",\""))),
        each_line(&|line| format!("\"{}\"\n", line.replace(',', "\", \""))),
        format!("{PLAIN}Total,6,997,\n"),
        format!("{PLAIN},6,,\n"),
        PLAIN.replace("Clan\n", "Clan\n,-,gold,\n"),
        PLAIN.replace("1000,Wood", "1000,WOOD."),
        PLAIN.replacen("Wood", "Ｗｏｏｄ", 1).replace(",3,", ",３,"),
        PLAIN.replace("Ogre", "Name,Copies,Cost,Clan\nOgre"),
        PLAIN.replace(',', ";").replace(";1;", ";1,00;").replace("1000", "1.000"),
    ];
    for sign in [";", "\t", "|"] {
        forms.extend(
            ["".to_owned(), format!("sep={sign}\n")].map(|it| it + &PLAIN.replace(',', sign)),
        );
    }
    forms.extend(
        ["My cards\n", "My cards,,,\n,,,\n", "Cards, version 2\nTitle,Imps\n"]
            .map(|it| format!("{it}{PLAIN}")),
    );
    for form in &forms {
        assert_eq!(cards_of("c.csv", form.as_bytes()).0, CARDS, "{form:?}");
        assert_eq!(
            reads("", r#"COPIES "Copies"  cost = "Cost"  clan = "Clan" AS Clan"#, form),
            CARDS,
            "{form:?}"
        );
    }
}

#[test]
fn copies_go_by_their_usual_names_and_a_doubtful_one_is_asked_about() {
    for heading in [
        "count",
        "COPIES",
        "Qty.",
        "Amount",
        "Anzahl",
        "# of copies",
        "Number of cards",
        "cardCount",
    ] {
        gives(&PLAIN.replace("Copies", heading), CARDS, "");
    }
    gives(
        "Duplication,Title\n,Ant\n7,Bee\n",
        "Ant; 7 Bee",
        "row 2, column `Duplication`: this is empty, so 1",
    );
    gives(
        "Name,Number\nAce,1\nTen,10\n",
        "Ace (number 1); Ten (number 10)",
        r#"write `COPIES "Number"`"#,
    );
    gives("Name,Count,Qty\nAnt,2,3\n", "2 Ant (qty 3)", "`Qty` was taken for a value");
    refused("Name,Count\nA,-1\n", "row 2, column `Count`: `-1` is below zero");
    refused("Name,Count\nA,two\nB,1\n", "row 2, column `Count`: `two` is not a number");
    refused("Name,Count\nA,40000\n", "add up to 40000");
}

#[test]
fn numbers_are_read_as_spreadsheets_spell_them() {
    let (sheet, column) =
        (|cell: &str| format!("Name,Cost\nAnt,\"{cell}\"\nBee,1\n"), r#"cost = "Cost""#);
    for (cells, number) in [
        (&["3", "3.0", "3,0", "+3", "03", "3.", "'3", " 3 ", "3.0000"][..], 3),
        (&["-3", "−3", "–3", "-3,00"], -3),
        (&["1,000", "1 000", "1\u{202f}000", "1'000", "1,000.00", "1.000,00", "1.0E+03"], 1000),
        (&["1,000,000", "1.000.000"], 1_000_000),
        (&["-2147483648"], i32::MIN),
        (&["", "-", "n/a"], 0),
    ] {
        for cell in cells {
            assert_eq!(
                reads("", column, &sheet(cell)),
                format!("Ant (cost {number}); Bee (cost 1)")
            );
        }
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
        objects(
            "",
            column,
            &sheet(cell),
            &format!("c.csv:2:5: row 2, column `Cost`: `{cell}` {problem}"),
        );
    }
    objects("", column, "Name;Cost\nA;1,000\n", "may be in thousands");
    objects(
        "",
        column,
        "Title\n\nName,Cost,Text\nA,1,\"one\ntwo\"\n\nB,1.5,\n",
        "c.csv:7:3: row 6, column `Cost`",
    );
}

#[test]
fn sheets_like_those_of_real_projects_are_read_rightly() {
    let cases = [
        (
            "copies-heading-unknown",
            "Otter (cost 1); 7 Heron (cost 2); 3 Pike (cost 4)",
            "so 1 was taken",
        ),
        (
            "rank-called-number",
            "Ace of Cups (suit Cups, number 1); Ace of Swords (suit Swords, number 1); Seven",
            "if it counts",
        ),
        (
            "number-with-unit",
            "Otter (cost 2, power 1); Heron (cost 10, power 3); Pike (cost 1, power 2)",
            "",
        ),
        (
            "list-in-cell",
            "Heron (power 3, tags Swim 1, Fly 1); Pike (power 2, tags Swim 1, Bite 1); Gull (power 2, tags Swim 1, Fly 1)",
            "",
        ),
        (
            "second-text-column",
            "dawn); Heron (power 3, nightText: Take a fish from any player); Pike (power 2, nightText: Discard",
            "",
        ),
        (
            "unnamed-draft-row",
            "Otter (power 1); Pike (power 2)",
            "row 3 was left out, as it has no name",
        ),
        (
            "variable-cost",
            "Otter (cost 1, power 1); Heron (cost –, power 3)",
            "has `X` among its numbers",
        ),
        ("layout-decimal", "Otter (power 1); Heron (power 3); Pike (power 2)", ""),
        (
            "made-up-names",
            "; Red Tier 1 C (tier 1, colour Red, points 1, wood 2, clay 0, ore 0); Blue Tier 2 (",
            "",
        ),
        ("starter-uses-id", "4 Otter (cardId 0, damageDelta 5)", ""),
        ("false-heading-warning-description", "Swift (Moves twice in each turn); Stout", ""),
    ];
    for (name, part, message) in cases {
        let sheet =
            std::fs::read(format!("{}/fixtures/sheets/{name}.csv", env!("CARGO_MANIFEST_DIR")))
                .unwrap();
        let (cards, said) = cards_of("c.csv", &sheet);
        assert!(cards.contains(part), "{name}: {cards}");
        assert!(said.contains(message) && said.is_empty() == message.is_empty(), "{name}: {said}");
        let proposal = proposed("c.csv", &sheet).0.unwrap();
        assert!(name != "rank-called-number" || proposal.count == 6);
        assert!(
            name != "starter-uses-id"
                || starter::card_game("T", &proposal).contains("= card.damageDelta")
        );
    }
}

#[test]
fn each_kind_of_column_is_recognised() {
    gives(
        "Name,Cost\nAnt,2 Coins\nBee,10 Coins\nCod,1 coin\n",
        "Ant (cost 2); Bee (cost 10); Cod (cost 1)",
        "",
    );
    gives(
        "Name,Tags\nAnt,dig; bite\nBee,bite; dig\nCod,swim\n",
        "Ant (tags Dig 1, Bite 1); Bee (tags Dig 1, Bite 1); Cod (tags Swim 1)",
        "",
    );
    gives("Name,Rare\nAnt,x\nBee,\n", "Ant (rare); Bee", "");
    gives("Name,Axis\nAnt,X\nBee,Y\n", "Ant (axis X); Bee (axis Y)", "");
    gives("Name,Scale,Notes\nAnt,0.8,too weak?\nBee,1.25,\n", "Ant; Bee", "");
    gives(
        "Name,Cost\nAnt,1\nBee,X\n",
        "Ant (cost 1); Bee (cost –)",
        "`Cost` has `X` among its numbers",
    );
    gives(
        "Tag,Description\nBold,Wins each tie it is in\nShy,Hides\n",
        "Bold (Wins each tie it is in); Shy (Hides)",
        "",
    );
    gives(
        "Name,sunText,moonText\nAnt,Dig,Rest\nBee,,Hum\n",
        "Ant (sunText: Dig\nmoonText: Rest); Bee (moonText: Hum)",
        "",
    );
    gives(
        "Name,Text\nAnt,\"Say \"\"boo\"\" {now}\n\\o/ //@ 7\"\n",
        "Ant (Say \"boo\" {now}\n\\o/ //@ 7)",
        "",
    );
    let figures =
        proposed("c.csv", b"card_id,name,hit_delta\n0,Ant,5\n1,Bee,3\n").0.unwrap().figures;
    assert_eq!(figures, ["hitDelta"]);
}

#[test]
fn any_name_becomes_a_name_of_its_own_and_keeps_its_spelling() {
    let names =
        ["WIN", "A T", "7 Wonders", "King's Guard!", "Épée de feu", "火球", "+2", "-2", "???"];
    gives(&format!("Name\n{}\n", names.join("\n")), &names.join("; "), "");
    gives("Name,Cost\nImp,1\nimp,1\n", "2 Imp (cost 1)", "");
    gives("Name,Cost\nImp,1\nImp,2\n", "Imp (cost 1); Imp (cost 2)", "row 3: `Imp` became `Imp_2`");
    gives(
        "Name,Type\nTotal,Spell\nTotal War,Spell\n",
        "Total (type Spell); Total War (type Spell)",
        "",
    );
    let titles = |sheet: &str| {
        Vec::from_iter(
            cards_of("c.csv", sheet.as_bytes())
                .0
                .split("; ")
                .map(|it| it.split(" (").next().unwrap().to_owned()),
        )
    };
    assert_eq!(
        titles("Age,Hue,Gold\n1,red,2\n1,red,3\n2,blue,1\n"),
        ["Red Age 1 A", "Red Age 1 B", "Blue Age 2"]
    );
    assert_eq!(titles("Suit,Rank\n♥,2\n♥,3\n♠,2\n"), ["Hearts 2", "Hearts 3", "Spades 2"]);
}

#[test]
fn no_row_goes_without_a_word() {
    gives(
        &PLAIN.replace("Ogre", "Giants,,,\nOgre"),
        CARDS,
        "row 3 was left out, as it has only `Giants`",
    );
    gives(&PLAIN.replace("Ogre", "Sum,3,,\nOgre"), CARDS, "row 3 was left out, as a row of totals");
    gives(&format!("{PLAIN},1,2,Wood\n"), CARDS, "row 5 was left out, as it has no name");
    gives("Goblin\nOrc\n", "Orc", "row 1 was taken for the headings");
    refused(&PLAIN.replace("1000", "1,000"), "row 4, column E: `Wood` is beyond the last heading");
    refused(&PLAIN.replace("Ogre", "\"Ogre"), "row 3, column A: this quote is not closed");
    refused("Imp,3\nOgre,1\n", "no row of headings above its cards");
    refused("Name,Cost\n", "there are no cards");
    refused("\n,,\n", "this sheet is empty");
}

#[test]
fn rules_say_what_a_column_is() {
    let goods = "NAMES Good { Wood  Clay }";
    assert_eq!(
        reads(goods, r#"cost[Good] = "Clay", "Wood""#, "Name,Wood,Clay\nHut,2,1\n"),
        "Hut (cost Wood 2, Clay 1)"
    );
    assert_eq!(
        reads(goods, r#"cost[Good] = "Cost""#, "Name,Cost\nHut,\"clay, 2 wood\"\n"),
        "Hut (cost Wood 2, Clay 1)"
    );
    assert_eq!(
        reads("", r#"rank = "Rank" WITH "J" = 11, "A" = -1"#, "Name,Rank\nJack,j\nAce,A\n"),
        "Jack (rank 11); Ace (rank -1)"
    );
    objects(
        goods,
        r#"good = "Good" AS Good"#,
        "Name,Good\nHut,Wodo\n",
        "not in the list `Good` (did you mean `Wood`?)",
    );
    objects(
        "",
        r#"cost = "Cots""#,
        PLAIN,
        "t.bgl:2:51: `c.csv` has no column `Cots` (did you mean `Cost`?)",
    );
    objects("", r#"cost = "Cost""#, "Name,Cost,Cost\nAnt,1,2\n", "in both column B and column C");
    let wood = rules("", "").replace("TO stock", r#"WHERE "Clan" IS "wood" TO stock"#);
    assert_eq!(opened(&wood, "c.csv", PLAIN.as_bytes()).0.unwrap(), "Fire Imp; Bat");
}

#[test]
fn an_error_in_an_effect_names_its_cell() {
    let (more, column) = ("ACTION gain(n) { me.score += n }", r#"ACTION "Does""#);
    let sheet = |cell: &str| format!("Name,Does\nAnt,Gain 2\nBee,\"{cell}\"\n");
    assert_eq!(reads(more, column, &sheet("DO gain(1)  // at once\nme.score += 1")), "Ant; Bee");
    objects(
        more,
        column,
        &sheet("Gian 2"),
        "row 3, column `Does`: `Gian 2` has `Gian 2`, which starts with no action",
    );
    objects(more, column, &sheet("Gain 1 2"), "c.csv, row 3, column B: ");
    objects(more, column, &sheet("me.score += gold"), "c.csv:3:13: c.csv, row 3, column B: ");
    objects(
        more,
        column,
        &sheet("} CARD Cod { ACTION { WIN"),
        "has a bracket or a quote without its partner",
    );
}

#[test]
fn the_largest_sheet_makes_a_game() {
    let headings: String = (0..20).map(|column| format!(",c{column}")).collect();
    let rows = (0..9_999).map(|row| format!("N{row},3{}\n", ",1".repeat(20)));
    let sheet = format!("Name,Copies{headings}\n{}", rows.collect::<String>());
    assert_eq!(proposed("c.csv", sheet.as_bytes()).0.unwrap().count, 29_997);
    refused(&format!("{sheet}One more"), "up to 10000 rows");
}

#[test]
fn any_jumble_of_cells_is_refused_or_read() {
    let cells = "Name Count owner field top stock me null CARD   1 0 -2 yes x Total é ß ǆ İ \u{301} _ ^ \\ \" \"a\nb\" */ { ♠ ² ٣ a;b 2kg # \u{1b} ; \u{2028}";
    let (cells, mut chance) = (Vec::from_iter(cells.split(' ')), Rng::chance(1));
    let mut errors = BTreeMap::new();
    let read = (0..1_500).filter(|_| {
        let (width, height) = (chance.between(1, 4), chance.between(2, 5));
        let mut cell = |_| cells[chance.between(0, cells.len() as i32 - 1) as usize];
        let sheet = Vec::from_iter(
            (0..height).map(|_| Vec::from_iter((0..width).map(&mut cell)).join(",")),
        )
        .join("\n");
        let (proposal, said) = proposed("c.csv", sheet.as_bytes());
        // The user did not write those rules, so only a sheet with no card may fail in them.
        if said.contains("the new rules") && !said.contains("no cards") {
            errors.insert(said, sheet);
        }
        proposal.is_some()
    });
    let read = read.count();
    assert!(read > 300 && errors.is_empty(), "{read} were read; {errors:#?}");
}
