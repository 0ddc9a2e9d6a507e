//! `playtest --sweep`: which settings to try, and their figures side by side.

use ruleplay_catalog::numbers::Numbers;
use ruleplay_catalog::{Input, Opened, with_game};
use ruleplay_core::{Diagnostic, Game, printable};
use ruleplay_lab::strengths::{Strength, Verdict};
use ruleplay_lab::words::{effect_in_words, rounded_percent};
use ruleplay_lab::{SweepRow, swept_cards, unmeasured_in_words};
use serde_json::Value;

use crate::diagnostics;
use crate::failure::Failure;
use crate::grouping::{self, ungrouped};
use crate::options::GameArgs;
use crate::table::{Left, Right, TextTable};
use crate::words::{counted, number, percent};

/// The name that stands for `--players`.
const PLAYERS: &str = "players";

pub const MAX_SETTINGS: usize = 1_000;
const SHARES_WIDTH: f64 = 20.0;
const LENGTH_WIDTH: f64 = 10.0;

/// One name and the values that it takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    pub name: String,
    pub values: Vec<String>,
}

/// `goal=3..5`, `goal=3,5,9`, or both: `goal=3..5,9`.
pub fn axis(text: &str) -> Result<Axis, String> {
    let malformed = || "write a name and its values, as in `goal=3..5` or `goal=3,5,9`".to_owned();
    let (name, list) =
        text.split_once('=').filter(|it| !it.0.trim().is_empty()).ok_or_else(malformed)?;
    let mut values = Vec::new();
    for item in grouping::items(list)?.iter().map(|item| item.trim()) {
        match item.split_once("..") {
            None if item.is_empty() => return Err(malformed()),
            None => values.push(ungrouped(item)),
            Some((low, high)) => {
                let [low, high] = [low, high]
                    .map(|end| ungrouped(end.trim()).parse::<i64>().map_err(|_| malformed()));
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
            Some(found) => found.1.clone(),
            None => typed.parse::<i64>().map_or_else(|_| typed.clone().into(), Value::from),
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

/// The cards whose numbers are swept.
pub fn cards(axes: &[Axis], input: &Input) -> Vec<String> {
    let numbers = if axes.is_empty() { Numbers::default() } else { input.numbers() };
    axes.iter().filter_map(|it| Some(numbers.find(&it.name).ok()?.card()?.to_owned())).collect()
}

pub fn to_text(rows: &[SweepRow]) -> String {
    let cards = swept_cards(rows).into_iter().map(|(title, measured)| {
        let note = unmeasured_in_words(rows, title).map(|it| format!("{}\n", printable(&it)));
        card_to_text(title, &measured) + &note.unwrap_or_default()
    });
    cards.chain([results_to_text(rows)]).collect()
}

fn card_to_text(title: &str, rows: &[(&SweepRow, &Strength)]) -> String {
    let columns = [
        ("Setting", Left),
        ("Taken", Right),
        ("", Left),
        ("Effect", Right),
        ("", Left),
        ("", Left),
    ];
    let (mut table, most) =
        (TextTable::new(&columns), rows.iter().map(|it| it.1.effect.abs()).fold(0.05, f64::max));
    let bar = |part: f64| "█".repeat((LENGTH_WIDTH * part.max(0.0)).round() as usize);
    for (row, it) in rows {
        let width = LENGTH_WIDTH as usize;
        table.row([
            printable(&row.label()).into_owned(),
            it.taken.map(|it| rounded_percent(it, 0)).unwrap_or_default(),
            bar(it.taken.unwrap_or(0.0)),
            effect_in_words(it.effect, it.interval, row.by_score),
            format!("{:>width$}│{}", bar(-it.effect / most), bar(it.effect / most)),
            match it.verdict {
                Some(Verdict::TooStrong) => "too strong",
                Some(Verdict::TooWeak) => "too weak",
                None => "",
            }
            .to_owned(),
        ]);
    }
    let unit = if rows[0].0.by_score { "score" } else { "chance to win" };
    format!(
        "\n{}\nHow often skilled players take {} when they can, and the points that it adds to their {unit}.\n",
        table.draw(),
        printable(title)
    )
}

fn results_to_text(rows: &[SweepRow]) -> String {
    if rows.iter().all(|row| row.test.is_for_scores() && row.troubled() == 0) {
        return scores_to_text(rows);
    }
    let mut table = TextTable::new(&[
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
    // Endless loops or Ctrl-C may have cut some settings short.
    let games = rows.iter().map(|row| row.test.games).max().unwrap_or(0);
    let cut_short = rows.iter().filter(|row| row.test.games < games).map(|row| {
        format!("With {}, play stopped after {}.", row.label(), counted(row.test.games, "game"))
    });
    let notes = cut_short.chain(rows.iter().filter_map(SweepRow::idle_note));
    let notes: String = notes.map(|note| format!("{}\n", printable(&note))).collect();
    let each =
        if rows.iter().all(|row| row.test.games == games) { "Each of" } else { "Each of up to" };
    format!(
        "\n{}\n{each} {} games. The gap is from the best seat to the worst. In the chart, a digit \
         is a seat's wins,\n`-` no winner, and `!` stuck, capped or faulty games.\n{notes}",
        table.draw(),
        number(games)
    )
}

fn scores_to_text(rows: &[SweepRow]) -> String {
    let columns = [("Setting", Left), ("Mean scores", Left), ("Games", Right), ("Length", Right)];
    let mut table = TextTable::new(&columns);
    for row @ SweepRow { test, .. } in rows {
        let (label, length) = (printable(&row.label()).into_owned(), test.lengths.mean());
        table.row([label, test.mean_scores_in_words(), number(test.games), format!("{length:.1}")]);
    }
    let notes =
        rows.iter().filter_map(SweepRow::idle_note).map(|note| format!("{}\n", printable(&note)));
    format!("\n{}{}", table.draw(), notes.collect::<String>())
}

/// `11111111222222----`
fn shares(row: &SweepRow) -> String {
    let test = &row.test;
    let seats = test.wins_as_parts().zip("1234567890".chars().cycle());
    let others = [(test.counts.draws + test.counts.lost, '-'), (row.troubled(), '!')];
    let others = others.map(|(count, mark)| (test.share(count).fraction(), mark));
    let (mut sum, mut chart) = (0.0, String::new());
    for (part, mark) in seats.chain(others) {
        sum += part;
        let end = (SHARES_WIDTH * sum).round() as usize;
        // A rare problem must still show.
        let marks = (end - chart.len()).max(usize::from(mark == '!' && part > 0.0));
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

    #[test]
    fn a_comma_inside_a_number_never_parts_it_unasked() {
        for (list, values) in [
            ("1,000", "1000"),
            ("1,000,000", "1000000"),
            ("500,1,000,2,050", "500 1000 2050"),
            ("-1,000,7", "-1000 7"),
            ("999..1,001", "999 1000 1001"),
            ("1,000..1,001", "1000 1001"),
            ("1_500,2_500", "1500 2500"),
            ("10,50,100,200", "10 50 100 200"),
            ("0,500", "0 500"),
            ("1, 500", "1 500"),
            ("1000,500", "1000 500"),
        ] {
            assert_eq!(axis(&format!("goal={list}")).unwrap().values.join(" "), values);
        }
        for list in ["1,500", "12,500", "1,000,1,500", "10,100,000", "1,000,500", "1,00", "0,000"] {
            assert!(axis(&format!("goal={list}")).unwrap_err().contains("one number or two"));
        }
    }
}
