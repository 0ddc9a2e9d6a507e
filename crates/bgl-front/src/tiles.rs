//! Reads the `SHAPE` and the `EDGES` of a card.

use ruleplay_bgl_ir::kinds::Type;
use ruleplay_bgl_ir::limits;
use ruleplay_bgl_ir::world::Outline;
use ruleplay_bgl_syntax::ast;
use ruleplay_core::Diagnostic;

use crate::diagnostics::Diagnostics;
use crate::symbols::Symbols;

pub(super) fn outline(written: &ast::Outline, report: &mut Diagnostics) -> Option<Outline> {
    let rows = written.rows.value.split(['/', '\n']).map(str::trim).filter(|row| !row.is_empty());
    let signs = rows
        .zip(0..)
        .flat_map(|(row, down)| row.chars().zip(0..).map(move |(sign, x)| (sign, (x, -down))));
    let (covered, others): (Vec<_>, Vec<_>) =
        signs.filter(|it| it.0 != '.').partition(|it| matches!(it.0, 'X' | 'x' | '#'));
    let message = match others.first() {
        Some((sign, _)) => format!("`{sign}` means nothing in a shape"),
        None if (1..=limits::SHAPE_CELLS).contains(&covered.len()) => {
            return Some(Outline::new(
                covered.into_iter().map(|it| it.1).collect(),
                written.turns,
                written.flips,
            ));
        }
        None => format!(
            "a shape covers from 1 to {} fields, not {}",
            limits::SHAPE_CELLS,
            covered.len()
        ),
    };
    let hint = "write its rows from the top, with `X` for a covered field, `.` for a gap and `/` between rows";
    report.add(Diagnostic::error(written.rows.span, message).hint(hint));
    None
}

pub(super) fn edges(
    written: &[ast::Expr],
    symbols: &Symbols,
    report: &mut Diagnostics,
) -> Vec<Type> {
    if ![0, 4, 6].contains(&written.len()) {
        let span = written[0].span.to(written[written.len() - 1].span);
        let error =
            Diagnostic::error(span, format!("a tile has 4 or 6 edges, not {}", written.len()));
        report.add(error.hint(
            "list them clockwise: from the north for a square, from the northeast for a hexagon",
        ));
    }
    written.iter().map(|edge| symbols.constant(edge, report)).collect()
}
