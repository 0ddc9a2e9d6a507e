//! The section on fields.

use ruleplay_core::{PlotShape, Spot};

use super::blocks::{Block, Board, Chip};
use crate::report::figures::FieldRow;
use crate::report::studies::Studies;
use crate::words::{counted, number};

/// More would make the page slow to open.
const MOST_FIELDS: usize = 5_000;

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
