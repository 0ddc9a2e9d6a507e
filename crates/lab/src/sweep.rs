//! One playtest for each of several settings, side by side.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use crate::strengths::Strength;
use crate::words::some_of;
use crate::{Playtest, Scores, idle_in_words};

#[derive(Clone, Debug)]
pub struct SweepRow {
    /// The names that are swept, with their values here.
    pub settings: Vec<(String, Value)>,
    pub test: Playtest,
    /// Of the cards whose numbers are swept, among skilled players.
    pub strengths: Vec<Strength>,
    pub by_score: bool,
}

impl SweepRow {
    /// `goal=3 players=2`
    pub fn label(&self) -> String {
        settings_in_words(&self.settings)
    }

    /// How far the seat that wins most is ahead of the one that wins least, as a part of all games.
    pub fn seat_gap(&self) -> f64 {
        let wins = || self.test.wins.iter().copied();
        self.test.share(wins().max().unwrap_or(0) - wins().min().unwrap_or(0)).fraction()
    }

    pub fn troubled(&self) -> u64 {
        self.test.counts.stuck + self.test.counts.capped + self.test.counts.faults
    }

    /// A sentence on the seats that never got a decision, if there are any.
    pub fn idle_note(&self) -> Option<String> {
        let words = || idle_in_words(&self.test.idle, self.test.games);
        (!self.test.idle.is_empty()).then(|| format!("With {}, {}.", self.label(), words()))
    }

    pub fn to_json(&self) -> Value {
        let (test, counts) = (&self.test, self.test.counts);
        let intervals: Vec<_> = test.wins.iter().map(|&won| test.share(won).interval()).collect();
        json!({
            "settings": Map::from_iter(self.settings.iter().cloned()),
            "games": test.games,
            "wins": test.wins,
            "win_intervals": intervals,
            "scores": Value::from_iter(test.scores.iter().map(Scores::to_json)),
            "seat_gap": self.seat_gap(),
            "decided": counts.decided,
            "draws": counts.draws,
            "lost": counts.lost,
            "stuck": counts.stuck,
            "capped": counts.capped,
            "faults": counts.faults,
            "idle_seats": test.idle,
            "mean_decisions": test.lengths.mean(),
            "strengths": self.strengths,
        })
    }
}

/// The title of each card that was measured, with its strength in each row that has one.
pub fn swept_cards(rows: &[SweepRow]) -> BTreeMap<&str, Vec<(&SweepRow, &Strength)>> {
    let mut cards = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        row.strengths.iter().for_each(|it| cards.entry(&*it.title).or_default().push((row, it)));
    }
    cards
}

/// A sentence on the settings in which a card could not be measured, if there are any.
pub fn unmeasured_in_words(rows: &[SweepRow], title: &str) -> Option<String> {
    let lacking = rows.iter().filter(|row| row.strengths.iter().all(|it| it.title != title));
    let labels = Vec::from_iter(lacking.map(SweepRow::label));
    (!labels.is_empty())
        .then(|| format!("With {}, {title} was hardly ever on offer.", some_of(&labels, 8)))
}

/// `width=7 opening=wild`
pub fn settings_in_words(settings: &[(String, Value)]) -> String {
    let each = settings.iter().map(|(name, value)| match value {
        Value::String(text) => format!("{name}={text}"),
        _ => format!("{name}={value}"),
    });
    each.collect::<Vec<_>>().join(" ")
}
