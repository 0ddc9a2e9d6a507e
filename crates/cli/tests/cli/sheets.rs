//! A spreadsheet that stays the source of a game's cards.

use calamine::{Data, Reader, Xlsx};
use rust_xlsxwriter::Workbook;
use serde_json::json;

use crate::Desk;
use crate::serve::Running;
use crate::serve::client::Client;

pub const RULES: &str = r#"// Pond: take a card, and score it.
GAME Pond
PLAYERS 2 { score = 0 }
PUBLIC DECK pond
CARDS FROM "cards.xlsx" TO pond {
  NAME "Name"
  COPIES "Qty"
  cost = "Cost"
  ACTION "Does"
}
ACTION gain(n) { me.score += n }
RULES {
  SELECT CARD AS c IN pond
  me.score += 10 / c.cost
  RESOLVE c
  HIGHEST this.score WINS
}
"#;

pub fn workbook(cost: u32) -> Vec<u8> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["Name", "Qty", "Cost", "Does"]).unwrap();
    sheet.write_row(1, 0, ["Otter", "2", "", "Gain 3; gain 4"]).unwrap().write(1, 2, cost).unwrap();
    sheet.write_row(2, 0, ["Pike", "1", "5", "me.score = 1 / (me.score - 2)"]).unwrap();
    book.save_to_buffer().unwrap()
}

fn pond() -> Desk {
    Desk::new().with("pond.bgl", RULES).with("cards.xlsx", workbook(2))
}

#[test]
fn the_next_table_has_an_edit_and_an_old_record_needs_no_workbook() {
    let desk = pond();
    desk.run("run pond.bgl --moves Otter --save old.json --json")
        .exits(0)
        .has(json!({ "scores": [12, 0] }));
    let server = Running::start(&desk, "pond.bgl");
    let mut client = Client::connect(server.address);
    client.ok(json!({ "type": "lobby" }));
    let (before, create) = (
        client.lobby["games"][0]["version"].clone(),
        json!({ "type": "create", "setup": { "game": "pond.bgl" } }),
    );
    let old = client.ok(create.clone());
    std::fs::write(desk.path("cards.xlsx"), workbook(10)).unwrap();
    client.until(|it| {
        it.lobby["games"][0]["version"] != before && it.lobby["games"][0]["playable"] == true
    });
    let new = client.ok(create);
    std::fs::remove_file(desk.path("cards.xlsx")).unwrap();
    client.until(|it| it.lobby["games"][0]["playable"] == false);
    for (table, result) in [(old, "Player 1 has 12"), (new, "Player 1 has 8")] {
        client.join(&table);
        (0..2).for_each(|seat| client.sit(seat));
        client.play("Otter");
        assert!(
            client.table["scene"]["result"].as_str().unwrap().contains(result),
            "{}",
            client.table
        );
    }
    desk.run("run old.json --json").exits(0).has(json!({ "scores": [12, 0] }));
    desk.run("check pond.bgl").exits(1).says("`cards.xlsx` cannot be read: there is no such file");
}

#[test]
fn its_numbers_can_be_set_and_its_faults_name_their_cells() {
    let desk = pond();
    desk.run("run pond.bgl --moves Otter --set Otter.cost=1 --json")
        .exits(0)
        .has(json!({ "scores": [17, 0] }));
    desk.run("run pond.bgl --set Otter.copies=0").exits(0).prints("Legal moves (1): Pike");
    desk.run("run pond.bgl --moves Pike").says("cards.xlsx, row 3, column D: ");
    desk.run("fmt --check pond.bgl").exits(0);
}

#[test]
fn rules_read_no_sheet_outside_their_folder() {
    let desk = pond();
    std::fs::create_dir(desk.path("inner")).unwrap();
    let whole = desk.path("cards.xlsx").display().to_string().replace('\\', "/");
    for name in ["../cards.xlsx", &whole] {
        std::fs::write(desk.path("inner/pond.bgl"), RULES.replace("cards.xlsx", name)).unwrap();
        desk.run("check inner/pond.bgl").exits(1).says("only files in or below their own folder");
    }
}

#[test]
fn a_saved_card_table_keeps_text_as_text() {
    let rules = r#"GAME Sums PLAYERS 2 { score = 0 }
      RULES { CHOOSE { "=1+1" { ROLL 1 TO 6 AS die  me.score += die }  "@home" { me.score += 2 } }
        IF me.score > 12 { HIGHEST this.score WINS }  END TURN }"#;
    let desk = pond().with("sums.bgl", rules);
    let line = "playtest sums.bgl --seed 1 --effort 0.01 --report r.html --card-table";
    desk.run(&format!("{line} cards.xlsx")).exits(1).says("exists already");
    desk.run(&format!("{line} table.xlsx")).exits(0);
    let mut book = Xlsx::new(std::io::Cursor::new(desk.read("table.xlsx"))).unwrap();
    let cells = book.worksheet_range("Cards").unwrap();
    let row = cells
        .rows()
        .find(|row| matches!(&row[0], Data::String(it) if it.contains("=1+1")))
        .unwrap();
    assert!(matches!(row[4], Data::Float(effect) if effect > 0.0), "{row:?}");
    assert!(book.worksheet_formula("Cards").unwrap().is_empty());
}
