//! `playtest --sweep`: which settings to try, and their figures side by side.

use ruleplay_catalog::{Opened, with_game};
use ruleplay_core::{Diagnostic, Game, printable};
use ruleplay_lab::SweepRow;
use serde_json::Value;

use crate::diagnostics;
use crate::failure::Failure;
use crate::options::GameArgs;
use crate::table::{Left, Right, Table};
use crate::words::{number, percent};

/// The name that stands for `--players`.
const PLAYERS: &str = "players";

const MAX_SETTINGS: usize = 1_000;
const SHARES_WIDTH: f64 = 20.0;
const LENGTH_WIDTH: f64 = 10.0;

/// One name and the values that it takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    name: String,
    values: Vec<String>,
}

/// `goal=3..5`, `goal=3,5,9`, or both: `goal=3..5,9`.
pub fn axis(text: &str) -> Result<Axis, String> {
    let malformed = || "write a name and its values, as in `goal=3..5` or `goal=3,5,9`".to_owned();
    let (name, list) =
        text.split_once('=').filter(|it| !it.0.trim().is_empty()).ok_or_else(malformed)?;
    let mut values = Vec::new();
    for item in list.split(',').map(str::trim) {
        match item.split_once("..") {
            None if item.is_empty() => return Err(malformed()),
            None => values.push(item.to_owned()),
            Some((low, high)) => {
                let [low, high] =
                    [low, high].map(|end| end.trim().parse::<i64>().map_err(|_| malformed()));
                let range = low?..=high?;
                if range.is_empty() {
                    return Err(format!("`{item}` has no values: the lower must come first"));
                }
                values.extend(range.take(MAX_SETTINGS + 1).map(|value| value.to_string()));
            }
        }
    }
    Ok(Axis { name: name.trim().to_owned(), values })
}

/// The game under one of a sweep's settings.
pub struct Variant {
    pub settings: Vec<(String, Value)>,
    pub opened: Opened,
}

/// Opens them all before any is played, so that a bad one wastes no time.
pub fn variants(axes: &[Axis], game: &GameArgs) -> Result<Vec<Variant>, Failure> {
    let variant = |setting: Vec<(String, String)>| {
        open(&setting, game).inspect_err(|_| {
            let words: Vec<_> =
                setting.iter().map(|(name, value)| format!("{name}={value}")).collect();
            diagnostics::note(format!("`--sweep` cannot try {}", words.join(" ")));
        })
    };
    settings(axes)?.into_iter().map(variant).collect()
}

fn open(setting: &[(String, String)], game: &GameArgs) -> Result<Variant, Failure> {
    let mut options = game.options();
    for (name, value) in setting {
        if name == PLAYERS {
            let refusal = |_| Diagnostic::error(None, format!("`{value}` is no number of players"));
            options.players = Some(value.parse().map_err(refusal)?);
        } else {
            options.settings.push((name.clone(), value.clone()));
        }
    }
    let (opened, _) = game.open_with(&options)?;
    let in_force = |(name, typed): &(String, String)| {
        let value = match opened.settings.iter().find(|it| it.0 == *name) {
            _ if name == PLAYERS => with_game!(&opened.game, game => game.facts().players.into()),
            found => found.map_or_else(|| typed.clone().into(), |it| it.1.clone()),
        };
        (name.clone(), value)
    };
    Ok(Variant { settings: setting.iter().map(in_force).collect(), opened })
}

/// Every mix of the axes' values, the last changing fastest.
fn settings(axes: &[Axis]) -> Result<Vec<Vec<(String, String)>>, Diagnostic> {
    let mut all = vec![Vec::new(); usize::from(!axes.is_empty())];
    for (at, Axis { name, values }) in axes.iter().enumerate() {
        if axes[..at].iter().any(|earlier| earlier.name == *name) {
            let error = Diagnostic::error(None, format!("`--sweep` names `{name}` twice"));
            return Err(error.hint("give all its values at once, with commas between"));
        } else if all.len() * values.len() > MAX_SETTINGS {
            let message =
                format!("`--sweep` can try at most {} settings", number(MAX_SETTINGS as u64));
            return Err(Diagnostic::error(None, message));
        }
        let longer = all.iter().flat_map(|setting| {
            values
                .iter()
                .map(move |value| [&setting[..], &[(name.clone(), value.clone())]].concat())
        });
        all = longer.collect();
    }
    Ok(all)
}

pub fn to_text(rows: &[SweepRow]) -> String {
    let mut table = Table::new(&[
        ("Setting", Left),
        ("Wins by seat, %", Left),
        ("Gap", Right),
        ("Draws", Right),
        ("", Left),
        ("Length", Right),
        ("", Left),
    ]);
    let longest = rows.iter().map(|row| row.test.lengths.mean()).fold(1.0, f64::max);
    for row in rows {
        let (test, length) = (&row.test, row.test.lengths.mean());
        let wins =
            test.wins.iter().map(|&won| format!("{:4.1}", 100.0 * test.share(won).fraction()));
        table.row([
            printable(&row.label()).into_owned(),
            wins.collect::<Vec<_>>().join(" "),
            format!("{:.1}", 100.0 * row.seat_gap()),
            percent(test.share(test.counts.draws).fraction()),
            shares(row),
            format!("{length:.1}"),
            "█".repeat((LENGTH_WIDTH * length / longest).round() as usize),
        ]);
    }
    let games = rows.first().map_or(0, |row| row.test.games);
    format!(
        "\n{}\nEach of {} games. The gap is from the best seat to the worst. In the chart, a digit \
         is a seat's wins,\n`-` no winner, and `!` stuck, capped or faulty games.\n",
        table.draw(),
        number(games)
    )
}

/// `11111111222222----`
fn shares(row: &SweepRow) -> String {
    let seats =
        row.test.wins.iter().zip("1234567890".chars().cycle()).map(|(&won, mark)| (won, mark));
    let others = [(row.test.counts.draws + row.test.counts.lost, '-'), (row.troubled(), '!')];
    let parts: Vec<_> = seats.chain(others).collect();
    let (whole, mut sum, mut chart) =
        (parts.iter().map(|part| part.0).sum::<u64>().max(1), 0, String::new());
    for (count, mark) in parts {
        sum += count;
        let end = (SHARES_WIDTH * sum as f64 / whole as f64).round() as usize;
        // A rare problem must still show.
        let marks = (end - chart.len()).max(usize::from(mark == '!' && count > 0));
        chart.extend(std::iter::repeat_n(mark, marks));
    }
    chart
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_ranges_and_lists() {
        assert_eq!(axis("goal = -1..1, 9").unwrap().values, ["-1", "0", "1", "9"]);
        assert_eq!(axis("shared=true,false").unwrap().values, ["true", "false"]);
        for text in ["goal", "=3", "goal=", "goal=3,", "goal=5..3", "goal=a..b", "goal=1..2..3"] {
            assert!(axis(text).is_err(), "{text}");
        }
    }
}
