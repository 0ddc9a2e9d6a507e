//! A field that the board does not have, such as `Board[0, 0]`, which is always `null`.

use std::collections::HashMap;

use ruleplay_bgl_ir::world::Board;
use ruleplay_bgl_syntax::ast::{
    self, ActionKind, Declaration, ExprKind, Offer, Shape, Size, SourceKind,
};
use ruleplay_core::{Diagnostic, Edit, Span};

use super::{Context, Place};
use crate::resolve::BindingId;

/// `Board[column, row]` or `Path[number]`.
struct Mention<'a> {
    span: Span,
    coordinates: Vec<&'a ast::Expr>,
}

pub(super) fn check(cx: &Context) {
    let mut mentions = HashMap::<_, Vec<_>>::new();
    for &(_, expr) in &cx.expressions {
        if let ExprKind::Path { root, steps } = &expr.kind
            && let (Some(Place::Variable(board)), ast::Step::Index { first, second, span }) =
                (cx.place(root), &steps[0])
        {
            let coordinates = [first].into_iter().chain(second).collect();
            mentions
                .entry(board)
                .or_default()
                .push(Mention { span: root.span.to(*span), coordinates });
        }
    }
    let declared = cx.game.declarations.iter().filter_map(|declaration| match declaration {
        Declaration::Board(board) => Some(board),
        _ => None,
    });
    let from_zero = ranges_from_zero(cx);
    for (written, board) in declared.zip(&cx.world.boards) {
        let all = mentions.get(board.name.as_str()).map_or(&[][..], Vec::as_slice);
        let mut has_fixed_holes = true;
        if let Shape::Grid { filter: Some(filter), .. } = &written.shape {
            filter
                .walk(&mut |it| has_fixed_holes &= it.as_name().is_none_or(|name| name == "this"));
        }
        for mention in all {
            check_mention(cx, written, board, mention, all, has_fixed_holes);
            check_ranges(cx, board, mention, &from_zero);
        }
    }
}

fn check_mention(
    cx: &Context,
    written: &ast::Board,
    board: &Board,
    mention: &Mention,
    all: &[Mention],
    has_fixed_holes: bool,
) {
    let (width, height) = board.extent();
    let (sizes, what) = match &written.shape {
        Shape::Grid { width: w, height: h, .. } => (vec![(w, width), (h, height)], "column"),
        Shape::Track { length, .. } => (vec![(length, width)], "field"),
    };
    // An option may make the board larger, or the rules may test its size first.
    let is_fixed = |size: &Size| matches!(size, Size::Int(_));
    let numbers = || {
        mention.coordinates.iter().zip(&sizes).filter_map(|(it, size)| Some((it.as_int()?, size)))
    };
    let is_below = numbers().any(|(number, _)| number < 1);
    let is_beyond = numbers().any(|(number, &(size, most))| is_fixed(size) && number > most as i32);
    let (name, world) = (&board.name, cx.world);
    let place = |column, row| match sizes.len() {
        1 => format!("{name}[{column}]"),
        _ => format!("{name}[{column}, {row}]"),
    };
    let message = |why| format!("{} is {why}, so it is always `null`", cx.quote(mention.span));
    if is_below || is_beyond {
        return cx.warn(mention.span, message("off the board"), |warning| {
            let (first, last) = (place(1, 1), place(width, height));
            let mut warning = warning.hint(format!("the fields go from `{first}` to `{last}`"));
            let limits: Vec<_> = sizes.iter().map(|&(_, most)| most as i32).collect();
            warning = count_from_one(warning, all, &limits, what);
            let nearest = mention.coordinates.iter().zip(&limits).filter_map(|(it, &most)| {
                Some(Edit::new(it.span, it.as_int()?.clamp(1, most).to_string()))
            });
            warning.fix("Change to the nearest field", nearest)
        });
    }
    if let [(column, _), (row, _)] = numbers().collect::<Vec<_>>()[..]
        && sizes.iter().all(|(size, _)| is_fixed(size))
        && has_fixed_holes
        && !world
            .real_fields
            .contains(board.first + (row as usize - 1) * width + column as usize - 1)
    {
        cx.warn(mention.span, message("cut out of the board"), |warning| {
            warning.related(written.name.span, "its `WHERE` leaves that field out")
        });
    }
}

/// Where all that is written would fit a board that starts at 0, every number is one too low.
fn count_from_one(warning: Diagnostic, all: &[Mention], limits: &[i32], what: &str) -> Diagnostic {
    let coordinates = all.iter().flat_map(|mention| mention.coordinates.iter().zip(limits));
    let numbers: Vec<_> =
        coordinates.filter_map(|(it, &most)| Some((it.span, it.as_int()?, most))).collect();
    if !numbers.iter().all(|&(_, number, most)| (0..most).contains(&number)) {
        return warning;
    }
    let edits = numbers.iter().map(|&(span, number, _)| Edit::new(span, (number + 1).to_string()));
    let warning = warning.hint(format!("the first {what} is 1, not 0: add 1 to each number"));
    warning.fix("Count all of this board's fields from 1", edits)
}

/// The names that only ever run from 0 to a number as written, each with those two bounds.
fn ranges_from_zero<'a>(cx: &Context<'a>) -> HashMap<BindingId, [&'a ast::Expr; 2]> {
    let numbers = |source: &'a Option<ast::Source>| match &source.as_ref()?.kind {
        SourceKind::Numbers(low, high) => Some([low, high]),
        _ => None,
    };
    let loops = cx.actions.iter().filter_map(|(_, action)| match &action.kind {
        ActionKind::ForEach { range, .. } if range.filter.is_none() => {
            Some((cx.names.at(range.alias.as_ref()?.span)?.binding, numbers(&range.source)?))
        }
        _ => None,
    });
    let variables = cx.writes.iter().filter_map(|(place, writes)| {
        let (Place::Variable(_), [(_, write)]) = (place, &writes[..]) else { return None };
        let bounds = match (&write.action.kind, write.arm.map(|arm| &arm.offer)) {
            (ActionKind::Roll { dice: None, low, high, .. }, _) => [low, high],
            (_, Some(Offer::Select(select))) if select.filter.is_none() => numbers(&select.source)?,
            _ => return None,
        };
        Some((cx.names.at(write.target.name.span)?.binding, bounds))
    });
    loops.chain(variables).filter(|(_, [low, _])| low.as_int() == Some(0)).collect()
}

/// As in `FOR EACH NUMBER AS n IN 0 TO 7 { ... Board[n, 1] ... }` on a board of 8.
fn check_ranges(
    cx: &Context,
    board: &Board,
    mention: &Mention,
    from_zero: &HashMap<BindingId, [&ast::Expr; 2]>,
) {
    let (width, height) = board.extent();
    for (coordinate, size) in mention.coordinates.iter().zip([width, height]) {
        let ExprKind::Name(name) = &coordinate.kind else { continue };
        let bounds = cx.names.at(name.span).and_then(|it| from_zero.get(&it.binding));
        let Some([low, high]) = bounds else { continue };
        if high.as_int() == Some(size as i32 - 1) {
            let message =
                format!("`{}` counts from 0, but `{}` counts from 1", name.text, board.name);
            cx.warn(low.span.to(high.span), message, |warning| {
                let warning = warning.related(mention.span, "for 0 this is `null`");
                warning.write(&format!("1 TO {size}"))
            });
        }
    }
}
