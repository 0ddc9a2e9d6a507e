//! The game and the playtest that a report is about.

use ruleplay_core::{Facts, Parts, Source};
use ruleplay_search::seats::Bot;
use serde_json::Value;

use crate::words::counted;
use crate::{Example, Plan, Playtest, Trouble};

/// What the page shows that a playtest's JSON has already.
pub(super) struct Subject {
    pub facts: Facts,
    pub source: Option<Source>,
    pub parts: Parts,
    pub seats: Vec<Bot>,
    pub plan: Plan,
    pub settings: Vec<(String, Value)>,
    pub test: Playtest,
    /// By problem.
    pub commands: Vec<String>,
}

impl Subject {
    /// Whether a seat's wins tell of the seat, and not of the bot in it.
    pub fn seats_are_alike(&self) -> bool {
        self.plan.rotate || self.test.bots.len() == 1
    }

    /// Whether nobody plays against anybody.
    pub fn has_one_side(&self) -> bool {
        self.facts.players == 1 || self.test.is_co_operative()
    }

    /// Whether shared wins are more than the odd tie.
    pub fn has_teams(&self) -> bool {
        let decided = self.test.counts.decided;
        self.test.wins.iter().sum::<u64>() - decided > decided / 4
    }

    /// `random play`, `play between mcts:100 bots`
    pub fn play(&self) -> String {
        match &self.test.bots[..] {
            [only] if only.bot == Bot::Random => "random play".to_owned(),
            [only] => format!("play by {}", only.bot),
            _ => "play by these bots".to_owned(),
        }
    }

    pub fn line(&self, offset: u32) -> Option<u32> {
        self.source.as_ref().map(|source| source.line(offset))
    }

    pub fn message(&self, trouble: Trouble, example: &Example) -> String {
        match (trouble, &example.explanation) {
            (Trouble::Capped, _) => {
                format!("still going after {}", counted(self.plan.cap.into(), "decision"))
            }
            (_, Some(explanation)) => explanation.message.clone(),
            (_, None) => example.site.reason.replace('_', " "),
        }
    }
}
