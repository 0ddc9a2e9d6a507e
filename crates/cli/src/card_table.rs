//! The report's table of cards and choices, as a workbook. There a text is never taken for a formula.

use ruleplay_lab::strengths::{Strength, Verdict};
use rust_xlsxwriter::{Format, Workbook, XlsxError};

const TEXTS: [&str; 4] = ["Card or choice", "Name", "How", "Verdict"];

type Figure = (&'static str, fn(&Strength) -> Option<f64>);

/// These are in wins, or in points of the score.
const EFFECTS: [Figure; 7] = [
    ("Effect", |it| Some(it.effect)),
    ("95% from", |it| Some(it.interval.0)),
    ("95% to", |it| Some(it.interval.1)),
    ("Usual", |it| it.expected),
    ("If taken", |it| it.when_taken),
    ("Early", |it| it.early),
    ("Late", |it| it.late),
];

pub fn workbook(strengths: &[Strength], by_score: bool) -> Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    let (sheet, number) =
        (book.add_worksheet().set_name("Cards")?, |format| Format::new().set_num_format(format));
    let others: [(Figure, _); 3] = [
        (("Price", |it| it.price), Format::new()),
        (("Taken", |it| it.taken), number("0%")),
        (("Games", |it| Some(it.games as f64)), Format::new()),
    ];
    let figures: Vec<_> = EFFECTS
        .map(|it| (it, number(if by_score { "0.00" } else { "0.0%" })))
        .into_iter()
        .chain(others)
        .collect();
    let headings = TEXTS.into_iter().chain(figures.iter().map(|it| it.0.0));
    sheet.write_row_with_format(0, 0, headings, &Format::new().set_bold())?;
    for (strength, row) in strengths.iter().zip(1..) {
        let verdict = strength
            .verdict
            .map_or("", |it| if it == Verdict::TooStrong { "too strong" } else { "too weak" });
        for (text, column) in
            [&strength.title, &strength.name, strength.how, verdict].into_iter().zip(0..)
        {
            // A cell holds 32,767 characters.
            sheet.write_string(row, column, String::from_iter(text.chars().take(16_000)))?;
        }
        for (((_, of), format), column) in figures.iter().zip(TEXTS.len() as u16..) {
            if let Some(figure) = of(strength).filter(|it| it.is_finite()) {
                sheet.write_number_with_format(row, column, figure, format)?;
            }
        }
    }
    sheet.set_freeze_panes(1, 1)?.autofit();
    book.save_to_buffer()
}
