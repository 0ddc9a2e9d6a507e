//! A quick playtest's figures, and which of them an edit has changed by more than luck would.

use ruleplay_design::Unit;
use ruleplay_lab::Share;
use serde_json::json;

use crate::playtest::{Sample, Tally};
use crate::refusal::{Answer, Refusal};

/// Standard errors. A designer sees hundreds of these comparisons in an evening.
const BEYOND_LUCK: f64 = 3.5;
const Z_95: f64 = 1.96;

struct Figure {
    label: String,
    unit: Unit,
    value: f64,
    interval: (f64, f64),
}

impl Figure {
    fn share(label: String, count: u64, total: u64) -> Figure {
        let share = Share { count, total };
        Figure { label, unit: Unit::Share, value: share.fraction(), interval: share.interval() }
    }

    fn mean(label: String, &Sample { count, sum, squares }: &Sample) -> Figure {
        let (count, value) = (count as f64, sum / count.max(1) as f64);
        let margin =
            Z_95 * ((squares - sum * value).max(0.0) / (count * (count - 1.0)).max(1.0)).sqrt();
        Figure { label, unit: Unit::Count, value, interval: (value - margin, value + margin) }
    }

    fn differs_from(&self, other: &Figure) -> bool {
        let error = |it: &Figure| (it.interval.1 - it.interval.0) / (2.0 * Z_95);
        (self.value - other.value).abs() > BEYOND_LUCK * error(self).hypot(error(other))
            && self.unit.show(self.value) != self.unit.show(other.value)
    }
}

fn figures(tally: &Tally) -> Vec<Figure> {
    let share = |label: &str, count| Figure::share(label.to_owned(), count, tally.games);
    let wins =
        (1..).zip(&tally.wins).map(|(seat, &wins)| share(&format!("Seat {seat} wins"), wins));
    let others =
        [share("Nobody wins", tally.undecided), share("Does not end properly", tally.unfinished)];
    let scores = (1..).zip(&tally.scores).filter(|it| it.1.count > 0);
    let scores = scores.map(|(seat, it)| Figure::mean(format!("Score of seat {seat}"), it));
    wins.chain(others)
        .chain([Figure::mean("Decisions in a game".to_owned(), &tally.lengths)])
        .chain(scores)
        .collect()
}

pub fn sum_up(parts: Vec<Tally>, before: Option<&Tally>) -> Answer {
    let tally = parts
        .into_iter()
        .reduce(Tally::and)
        .ok_or_else(|| Refusal::because("no game was played"))?;
    let earlier =
        before.filter(|it| it.wins.len() == tally.wins.len()).map(figures).unwrap_or_default();
    let rows = figures(&tally).into_iter().enumerate().filter_map(|(at, it)| {
        let was = earlier.iter().find(|old| old.label == it.label).filter(|old| it.differs_from(old));
        let is_idle = it.unit == Unit::Share && it.value == 0.0 && at >= tally.wins.len() && was.is_none();
        (!is_idle).then(|| {
            json!({
                "label": it.label,
                "text": it.unit.show(it.value),
                "interval": format!("{} to {}", it.unit.show(it.interval.0), it.unit.show(it.interval.1)),
                "share": (it.unit == Unit::Share).then_some(it.value),
                "was": was.map(|old| json!({ "text": it.unit.show(old.value), "rose": it.value > old.value })),
            })
        })
    });
    Ok(json!({ "rows": Vec::from_iter(rows), "compared": !earlier.is_empty(), "tally": tally }))
}
