//! All that a report's studies found. The findings and the page are made from it.

use serde::Serialize;
use serde_json::Value;

use super::best_play::BestPlay;
use super::course::Course;
use super::figures::Figures;
use super::ladder::Ladder;
use super::leads::Leads;
use super::puzzle::Solutions;
use super::subject::Subject;
use crate::Playtest;
use crate::strengths::{Pair, Strategies, Strength};

#[derive(Serialize)]
pub(super) struct Studies {
    /// Those whose games the figures are of.
    pub seats: Vec<String>,
    #[serde(flatten)]
    pub figures: Figures,
    pub self_play: Option<Value>,
    pub random_play: Option<Value>,
    /// `wins` or `score`
    pub effects_in: &'static str,
    /// `skilled` or `random`
    pub effects_among: String,
    pub strengths: Vec<Strength>,
    pub pairs: Vec<Pair>,
    pub strategies: Option<Strategies>,
    pub resources: Vec<Course>,
    #[serde(flatten)]
    pub ladder: Ladder,
    pub leads: Option<Leads>,
    pub best_play: Option<BestPlay>,
    pub puzzle: Option<Solutions>,
    #[serde(skip)]
    pub is_unwinnable: bool,
    /// Whether Ctrl-C cut the studies short.
    pub interrupted: bool,
    #[serde(skip)]
    pub subject: Subject,
    /// Random and skilled play, unless that is the subject.
    #[serde(skip)]
    pub others: Vec<Subject>,
}

impl Studies {
    pub fn by_score(&self) -> bool {
        self.effects_in == "score"
    }

    /// What an effect is in, after its number.
    pub fn unit(&self) -> &'static str {
        if self.by_score() { "points of score" } else { "points of the chance to win" }
    }

    /// A playtest in which some seat never decided. Skilled players may simply win before its turn.
    pub fn idle(&self) -> Option<&Playtest> {
        let tests = self.subjects().filter(|it| it.is_random()).map(|it| &it.test);
        tests.into_iter().find(|it| !it.idle.is_empty())
    }

    pub fn subjects(&self) -> impl Iterator<Item = &Subject> {
        std::iter::once(&self.subject).chain(&self.others)
    }
}
