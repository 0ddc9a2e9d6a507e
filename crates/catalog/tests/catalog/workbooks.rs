//! Workbooks give what their CSV gives, or say why not. `fixtures/workbooks/remake` has other programs write them.

use std::io::{Cursor, Write};

use rust_xlsxwriter::Workbook;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::sheets::{CARDS, cards_of, opened, proposed, rules};

const COLUMNS: &str = r#"COPIES "Copies"  cost = "Cost"  clan = "Clan" AS Clan"#;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/fixtures/workbooks/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn in_tab(name: &str, tab: &str) -> (Option<String>, String) {
    opened(
        &rules("", COLUMNS).replace("TO stock", &format!("TAB \"{tab}\" TO stock")),
        name,
        &fixture(name),
    )
}

#[test]
fn titles_hidden_rows_tabs_and_formulas_give_what_the_csv_gives() {
    for name in ["libreoffice.csv", "libreoffice.xlsx", "libreoffice.ods", "openpyxl.xlsx"] {
        assert_eq!(cards_of(name, &fixture(name)).0, CARDS, "{name}");
    }
    for name in ["libreoffice.xlsx", "libreoffice.ods"] {
        assert_eq!(in_tab(name, "formulas").0.unwrap(), CARDS, "{name}");
    }
}

#[test]
fn what_a_workbook_cannot_give_is_named() {
    for name in ["libreoffice.xlsx", "libreoffice.ods", "openpyxl.xlsx"] {
        for (tab, cause) in [
            (
                "Merged",
                "row 3, column `Cost`: `#MERGED!` stands for a cell that is merged with the one above",
            ),
            ("Dates", "row 2, column `Cost`: `#DATE!` stands for a date"),
            ("Crads", "has no tab `Crads` (its tabs are `Notes`, `Cards`, `Formulas`"),
        ] {
            let (cards, said) = in_tab(name, tab);
            assert!(cards.is_none() && said.contains(cause), "{name}: {said}");
        }
        assert!(
            opened(&rules("", COLUMNS), name, &fixture(name)).1.contains("not plain which tab")
        );
        let cut = fixture(name)[..900].to_vec();
        assert!(proposed(name, &cut).1.contains("is damaged"));
    }
    assert!(
        in_tab("openpyxl.xlsx", "Formulas").1.contains("a formula that has not been worked out")
    );
}

#[test]
fn a_small_file_cannot_stand_for_a_vast_table() {
    let ods = |row: &str| {
        let (mut zip, options) =
            (ZipWriter::new(Cursor::new(Vec::new())), SimpleFileOptions::default());
        zip.start_file("content.xml", options).unwrap();
        write!(zip, "<table:table>{row}</table:table>").unwrap();
        zip.finish().unwrap().into_inner()
    };
    let row = |rows: u32, columns: u32, text: &str| {
        format!(
            r#"<table:table-row table:number-rows-repeated="{rows}"><table:table-cell office:value-type="string"
            table:number-columns-repeated="{columns}">{text}</table:table-cell></table:table-row>"#
        )
    };
    let (mut far, mut repeated) = (Workbook::new(), Workbook::new());
    let sheet = far.add_worksheet();
    (0..2_000).for_each(|row| _ = sheet.write(row * 500, 16_000, 1).unwrap());
    let (sheet, long) = (repeated.add_worksheet(), "word ".repeat(6_000));
    (0..1_000).for_each(|row| _ = sheet.write(row, 0, &long).unwrap());
    let books = [
        ods(&row(100_000, 1_000, "a")),
        ods(&row(1_000, 1_000, r#"<text:s text:c="30000"/>"#)),
        far.save_to_buffer().unwrap(),
        repeated.save_to_buffer().unwrap(),
    ];
    for book in books {
        let said = proposed("book.xlsx", &book).1;
        assert!(said.contains("is too large"), "{said}");
    }
}
