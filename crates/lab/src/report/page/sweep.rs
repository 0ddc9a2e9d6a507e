//! The section that sets the settings of a sweep side by side.

use super::blocks::{Bar, Block, HtmlTable, Part, Row, Stacks};
use super::cards::reach;
use crate::words::{number, rounded_percent};
use crate::{SweepRow, swept_cards, unmeasured_in_words};

/// The style sheet has this many colours for seats.
const SEAT_TONES: usize = 6;

pub(super) fn blocks(rows: &[SweepRow]) -> Vec<Block> {
    let Some(players) = rows.iter().map(|row| row.test.wins.len()).max() else { return Vec::new() };
    let seats = (0..players)
        .map(|seat| (format!("seat{}", seat % SEAT_TONES), format!("Seat {}", seat + 1)));
    let others = [("plain", "No winner"), ("bad", "Stuck, capped or faulty")];
    let legend: Vec<_> =
        seats.chain(others.map(|(tone, name)| (tone.to_owned(), name.to_owned()))).collect();
    let stack = |row: &SweepRow| {
        let test = &row.test;
        let mut counts: Vec<_> = test.wins.iter().copied().zip(test.wins_as_parts()).collect();
        counts.resize(players, (0, 0.0));
        let others = [test.counts.draws + test.counts.lost, row.troubled()];
        counts.extend(others.map(|count| (count, test.share(count).fraction())));
        let parts = counts.iter().zip(&legend).filter(|((count, _), _)| *count > 0).map(
            |(&(count, part), (tone, name))| {
                let (share, length) = (test.share(count), 100.0 * part);
                let label = if length < 10.0 {
                    String::new()
                } else {
                    rounded_percent(share.fraction(), 0)
                };
                Part {
                    tone: tone.clone(),
                    length,
                    label,
                    tip: format!("{name}: {}", share.in_words()),
                }
            },
        );
        (row.label(), parts.collect())
    };
    let stacks = rows.iter().map(stack).collect();
    let longest = rows.iter().map(|row| row.test.lengths.mean()).fold(1.0, f64::max);
    let table = rows.iter().map(|row| {
        let (test, mean) = (&row.test, row.test.lengths.mean());
        let gap = format!("{:.1}", 100.0 * row.seat_gap());
        let draws = rounded_percent(test.share(test.counts.draws).fraction(), 1);
        Row {
            cells: vec![row.label(), number(test.games), gap, draws],
            bar: Some(Bar::plain(format!("{mean:.1}"), mean / longest)),
        }
    });
    let mut blocks = cards(rows);
    blocks.extend([
        Block::Text("One playtest for each setting. The gap is how many points the best seat is ahead of the worst; a fair game has none.".to_owned()),
        Block::Stacks(Stacks { legend, rows: stacks }),
        HtmlTable::block(&["", "Games", "Gap", "Draws", "Mean length"], table),
    ]);
    blocks.extend(rows.iter().filter_map(SweepRow::idle_note).map(Block::Text));
    blocks
}

/// A chart for each card whose numbers are swept.
fn cards(rows: &[SweepRow]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (title, settings) in swept_cards(rows) {
        let reach = reach(settings.iter().map(|it| it.1));
        let note = unmeasured_in_words(rows, title).map(Block::Text);
        let rows = settings.iter().map(|&(row, it)| Row {
            cells: vec![row.label(), it.taken.map(|it| rounded_percent(it, 0)).unwrap_or_default()],
            bar: Some(Bar::of_effect(it, reach, row.by_score)),
        });
        blocks.extend([
            Block::Heading(title.to_owned()),
            HtmlTable::block(&["", "Taken", "Effect"], rows),
        ]);
        blocks.extend(note);
    }
    blocks
}
