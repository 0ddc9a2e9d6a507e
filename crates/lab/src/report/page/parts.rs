//! The sections on cards, named choices and fields.

use ruleplay_core::{PlotShape, Spot};

use super::blocks::{Bar, Block, Board, Chip, HtmlTable, Row};
use crate::Share;
use crate::report::figures::{ChoiceRow, FieldRow};
use crate::report::studies::Studies;
use crate::words::{counted, number, rounded_percent};

/// More would make the page slow to open. The JSON has them all.
const MOST_ROWS: usize = 1_000;
const MOST_FIELDS: usize = 5_000;

pub(super) fn choices(studies: &Studies) -> Vec<Block> {
    let (figures, mut blocks) = (&studies.figures, Vec::new());
    let usual = figures.seat_wins.fraction();
    let (offered, dealt): (Vec<_>, Vec<_>) = figures.choices.iter().partition(|it| it.offered > 0);
    let (cards, named): (Vec<_>, Vec<_>) = offered.into_iter().partition(|it| it.card);
    let mut add = |heading: &str, head: &[&'static str], mut rows: Vec<(Vec<String>, Share)>| {
        if rows.is_empty() {
            return;
        }
        rows.sort_by(|a, b| b.1.fraction().total_cmp(&a.1.fraction()));
        let left_out = rows.len().saturating_sub(MOST_ROWS) as u64;
        let rows = rows.into_iter().take(MOST_ROWS).map(|(cells, wins)| Row {
            cells,
            bar: (wins.total > 0).then(|| Bar::of("", wins).marked(usual)),
        });
        blocks.push(Block::Heading(heading.to_owned()));
        blocks.push(Block::Table(HtmlTable { head: head.to_vec(), rows: rows.collect() }));
        blocks.extend(
            (left_out > 0).then(|| Block::Text(format!("--json has {} more.", number(left_out)))),
        );
    };
    let chosen = |it: &ChoiceRow| {
        let taken = rounded_percent(Share { count: it.taken, total: it.offered }.fraction(), 0);
        (vec![it.name.clone(), number(it.offered), taken], it.takers_win)
    };
    let head = ["", "Offered", "Taken", "Takers win"];
    add("Cards", &head, cards.into_iter().map(chosen).collect());
    add("Named choices", &head, named.into_iter().map(chosen).collect());
    let given =
        dealt.iter().map(|it| (vec![it.name.clone(), number(it.gained)], it.first_holder_wins));
    add(
        "Cards that were never a choice",
        &["", "Given to a player", "First holder wins"],
        given.collect(),
    );
    if !blocks.is_empty() {
        let method = format!(
            "In {}. A taker is a player who chose it at least once in a game. The dashed line is the usual share of wins, {}.",
            counted(figures.watched_games, "game"),
            rounded_percent(usual, 0)
        );
        blocks.insert(0, Block::Text(method));
    }
    blocks
}

pub(super) fn fields(studies: &Studies) -> Vec<Block> {
    let (figures, parts) = (&studies.figures, &studies.subject.parts);
    let most = figures.fields.iter().map(|field| field.uses).max().unwrap_or(0);
    if most == 0 {
        return Vec::new();
    } else if figures.fields.len() > MOST_FIELDS {
        return vec![Block::Text(
            "There are too many fields to draw; --json has their counts.".to_owned(),
        )];
    }
    let chip = |field: &FieldRow| Chip {
        name: field.name.clone(),
        value: per_game(field.uses, figures.watched_games),
        heat: field.uses as f64 / most as f64,
    };
    let games = counted(figures.watched_games, "game");
    let mut blocks = vec![Block::Text(format!(
        "How often each field was chosen or entered in a game, over {games}."
    ))];
    for (board, plot) in parts.boards.iter().enumerate() {
        let spots = figures
            .fields
            .iter()
            .filter_map(|field| Some((parts.fields[field.index].as_ref()?, field)));
        let spots: Vec<_> = spots.filter(|(spot, _)| spot.board == board).collect();
        blocks.extend((parts.boards.len() > 1).then(|| Block::Heading(plot.name.clone())));
        if plot.shape == PlotShape::List {
            blocks.push(Block::Chips(spots.iter().map(|(_, field)| chip(field)).collect()));
            continue;
        }
        let is_hex = plot.shape == PlotShape::Hexes;
        let (slant, rise) = if is_hex { (0.5, 0.75_f64.sqrt()) } else { (0.0, 1.0) };
        let centre = |spot: &Spot| {
            (f64::from(spot.column) + slant * f64::from(spot.row), -rise * f64::from(spot.row))
        };
        let centres = || spots.iter().map(|(spot, _)| centre(spot));
        let (left, top) =
            centres().fold((f64::MAX, f64::MAX), |(x, y), at| (x.min(at.0), y.min(at.1)));
        let cells = spots
            .iter()
            .zip(centres())
            .map(|((_, field), (x, y))| (x - left + 0.6, y - top + 0.6, chip(field)));
        let cells: Vec<_> = cells.collect();
        let (width, height) = cells
            .iter()
            .fold((1.0_f64, 1.0_f64), |(x, y), at| (x.max(at.0 + 0.6), y.max(at.1 + 0.6)));
        blocks.push(Block::Board(Board { name: plot.name.clone(), width, height, is_hex, cells }));
    }
    blocks
}

/// Three figures at most, and never 0 for what did happen.
pub(super) fn per_game(count: u64, games: u64) -> String {
    match count as f64 / games.max(1) as f64 {
        0.0 => "0".to_owned(),
        ..0.005 => "<.01".to_owned(),
        mean @ ..9.995 => format!("{mean:.2}"),
        mean @ ..99.95 => format!("{mean:.1}"),
        mean => number(mean.round() as u64),
    }
}
