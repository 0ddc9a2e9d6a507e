//! What a designer wants of a game, and how far a version is from that.

use std::str::FromStr;

use ruleplay_core::{Diagnostic, closest};
use ruleplay_lab::experiment::Estimate;
use ruleplay_lab::strengths::{Measure, Strength};

use crate::Unit;

/// A seat's wins may be off by this part of an even share, as in the report.
const SEAT_LIMIT: f64 = 0.1;
/// The search aims within this part of a limit, so that a setting does not just scrape through.
const AIM: f64 = 0.4;
/// A card that is never on offer counts as this many tolerances too weak.
const ABSENT: f64 = 4.0;
const FIGURES: [&str; 4] = ["turns", "decisions", "draws", "wins"];

/// `turns=8..12`, `draws=..5%`, `Spies=45..55%`
#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    name: String,
    range: [f64; 2],
}

impl FromStr for Bound {
    type Err = String;

    fn from_str(text: &str) -> Result<Bound, String> {
        let malformed =
            || "write a figure and its range, as in `turns=8..12` or `draws=0..5%`".to_owned();
        let (name, range) = text.split_once('=').ok_or_else(malformed)?;
        let (name, (low, high)) = (name.trim(), range.split_once("..").ok_or_else(malformed)?);
        let is_share = !FIGURES[..2].contains(&name);
        if is_share != range.contains('%') {
            let unit = if is_share {
                "a share, so its range ends in `%`"
            } else {
                "a count, so it has no `%`"
            };
            return Err(format!("`{name}` is {unit}"));
        }
        let (whole, most) = if is_share { (100.0, 1.0) } else { (1.0, f64::INFINITY) };
        let end = |text: &str, open: f64| match text.trim().trim_end_matches('%').trim() {
            "" => Ok(open),
            number => number
                .parse::<f64>()
                .ok()
                .filter(|it| it.is_finite())
                .map(|it| it / whole)
                .ok_or_else(malformed),
        };
        let range = [end(low, 0.0)?, end(high, most)?];
        match 0.0 <= range[0] && range[0] <= range[1] && range[1] <= most {
            true => Ok(Bound { name: name.to_owned(), range }),
            false => Err(format!("`{name}` cannot be in that range")),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Figure {
    /// Its share of the results, if they were shared out evenly otherwise.
    Seat(usize),
    /// Its effect beyond that of its peers.
    Card(String),
    Side(String),
    Turns,
    Decisions,
    Draws,
    Wins,
    Unfinished,
}

pub(super) struct Goal {
    pub figure: Figure,
    pub title: String,
    pub unit: Unit,
    /// The goal is met within this.
    pub limit: [f64; 2],
    aim: [f64; 2],
    /// A miss by this much is a small one.
    pub scale: f64,
}

impl Goal {
    fn around(figure: Figure, title: String, unit: Unit, (centre, reach): (f64, f64)) -> Goal {
        let within = |reach: f64| [centre - reach, centre + reach];
        Goal {
            figure,
            title,
            unit,
            limit: within(reach),
            aim: within(AIM * reach),
            scale: AIM * reach,
        }
    }

    pub fn seats(measure: &Measure) -> impl Iterator<Item = Goal> {
        let even = 1.0 / measure.players as f64;
        // Of two, either tells of both.
        let seats = if measure.players == 2 { 1 } else { measure.players };
        (0..seats).map(move |seat| {
            Goal::around(
                Figure::Seat(seat),
                format!("Seat {} wins", seat + 1),
                Unit::Share,
                (even, SEAT_LIMIT * even),
            )
        })
    }

    /// One that is not tuned has only to stay within its limit.
    pub fn card(name: &str, measure: &Measure, is_tuned: bool) -> Goal {
        let known = measure.strength(name);
        let tolerance =
            known.and_then(|it| it.standing).map_or(measure.tolerance, |it| it.tolerance);
        let title = format!("{} beside its peers", known.map_or(name, |it| &it.title));
        let goal = Goal::around(
            Figure::Card(name.to_owned()),
            title,
            Unit::of_effects(measure),
            (0.0, tolerance),
        );
        Goal { aim: if is_tuned { goal.aim } else { goal.limit }, ..goal }
    }

    /// No more games may break than did before.
    pub fn soundness(before: &Measure) -> Goal {
        let most = before.broken().value
            + 2.0 * before.broken().error * f64::from(before.broken().value > 0.0);
        let (title, limit) = ("Stuck, capped or faulty".to_owned(), [0.0, most + 0.002]);
        Goal {
            figure: Figure::Unfinished,
            title,
            unit: Unit::Share,
            limit,
            aim: [-1.0, most + 0.01],
            scale: 0.01,
        }
    }

    pub fn bounded(Bound { name, range }: &Bound, measure: &Measure) -> Result<Goal, Diagnostic> {
        let sides = Vec::from_iter(measure.sides().into_iter().map(|it| it.0));
        let (figure, title, unit) = match name.as_str() {
            "turns" => (Figure::Turns, "Turns a player".to_owned(), Unit::Count),
            "decisions" => (Figure::Decisions, "Decisions".to_owned(), Unit::Count),
            "draws" => (Figure::Draws, "Draws".to_owned(), Unit::Share),
            "wins" => (Figure::Wins, "Games won".to_owned(), Unit::Share),
            _ if sides.contains(name) => {
                (Figure::Side(name.clone()), format!("{name} wins"), Unit::Share)
            }
            _ => {
                let known =
                    Vec::from_iter(FIGURES.into_iter().chain(sides.iter().map(String::as_str)));
                let error =
                    Diagnostic::error(None, format!("this game has no figure `{name}` for a goal"));
                return Err(match closest(name, known.iter().copied()) {
                    None => error.hint(format!("it has `{}`", known.join("`, `"))),
                    near => error.suggest(near),
                });
            }
        };
        let [low, high] = *range;
        let scale = if unit == Unit::Share {
            0.02
        } else {
            0.03 * if high.is_finite() { high } else { low }.max(1.0)
        };
        let inset = scale.min((high - low) / 4.0);
        // No share can be beyond none or all.
        let aim = [
            if low > 0.0 { low + inset } else { f64::MIN },
            if unit == Unit::Share && high == 1.0 { f64::MAX } else { high - inset },
        ];
        Ok(Goal { figure, title, unit, limit: *range, aim, scale })
    }

    pub fn read(&self, measure: &Measure) -> Estimate {
        match &self.figure {
            Figure::Seat(seat) => {
                let results = measure.results();
                let lacking =
                    (1.0 - results.iter().map(|it| it.value).sum::<f64>()) / results.len() as f64;
                Estimate { value: results[*seat].value + lacking, ..results[*seat] }
            }
            Figure::Card(name) => match measure.strength(name) {
                Some(Strength { standing: Some(standing), .. }) => standing.excess,
                Some(alone) => Estimate { value: alone.effect, error: alone.error },
                None => Estimate { value: ABSENT * self.limit[0], error: self.limit[1] },
            },
            Figure::Side(name) => measure
                .sides()
                .into_iter()
                .find(|it| it.0 == *name)
                .map(|it| it.1)
                .unwrap_or_default(),
            Figure::Turns => measure.turns(),
            Figure::Decisions => measure.decisions(),
            Figure::Draws => measure.draws(),
            Figure::Wins => measure.won(),
            Figure::Unfinished => measure.broken(),
        }
    }

    /// A card is at fault only where the report would say so, or cannot judge it.
    pub fn is_met(&self, measure: &Measure) -> bool {
        let Estimate { value, .. } = self.read(measure);
        match &self.figure {
            Figure::Card(name)
                if let Some(Strength { standing: Some(it), .. }) = measure.strength(name) =>
            {
                it.verdict.is_none()
            }
            _ => (self.limit[0]..=self.limit[1]).contains(&value),
        }
    }

    pub fn miss(&self, value: f64) -> f64 {
        (self.aim[0] - value).max(value - self.aim[1]).max(0.0) / self.scale
    }

    /// It grows ever more slowly, so that a goal that no setting meets does not bend the others.
    pub fn loss(&self, value: f64) -> f64 {
        self.miss(value).ln_1p()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_is_a_range_of_counts_or_of_shares() {
        let range = |text: &str| text.parse::<Bound>().map(|it| it.range);
        assert_eq!(range("turns=8..12.5"), Ok([8.0, 12.5]));
        assert_eq!(range("draws=..5%"), Ok([0.0, 0.05]));
        assert_eq!(range("Spies = 40% .. 50%"), Ok([0.4, 0.5]));
        for wrong in [
            "turns",
            "turns=9",
            "turns=9..3",
            "turns=1..5%",
            "draws=0..0.05",
            "wins=0..120%",
            "turns=NaN..3",
        ] {
            assert!(range(wrong).is_err(), "{wrong}");
        }
    }
}
