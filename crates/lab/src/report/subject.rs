//! The game, and one of the playtests that a report is about.

use ruleplay_core::{Facts, Parts, Source};
use ruleplay_search::seats::{Bot, Level, Trained};
use serde_json::{Value, json};

use crate::{Plan, Playtest, Problem, Share};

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

    pub fn is_random(&self) -> bool {
        self.plan.lineup.is_all_random()
    }

    pub fn is_skilled(&self) -> bool {
        self.seats
            .iter()
            .all(|it| matches!(it, Bot::Trained(Trained { file: None, level: Level::Full, .. })))
    }

    pub fn wins(&self) -> Vec<Share> {
        self.test.wins.iter().map(|&won| self.test.share(won)).collect()
    }

    /// The share of the games that ended with no winner.
    pub fn undecided(&self) -> Share {
        self.test.share(self.test.counts.draws + self.test.counts.lost)
    }

    pub fn unfinished(&self) -> Share {
        let counts = self.test.counts;
        self.test.share(counts.stuck + counts.capped + counts.faults)
    }

    /// Of one bot in every seat.
    pub fn to_json(&self) -> Value {
        let problem = |(it, command): (&Problem, &String)| json!({ "kind": it.trouble.as_str(), "games": it.games, "line": it.site.line, "command": command });
        json!({
            "bot": self.seats[0].to_string(),
            "wins": self.wins(),
            "draws": self.undecided(),
            "unfinished": self.unfinished(),
            "sides": self.test.sides,
            "mean_scores": Vec::from_iter(self.test.scores.iter().map(|it| it.mean())),
            "mean_decisions": self.test.lengths.mean(),
            "problems": Vec::from_iter(self.test.problems.iter().zip(&self.commands).map(problem)),
        })
    }

    /// `random play`, `play between mcts:100 bots`
    pub fn play(&self) -> String {
        match &self.test.bots[..] {
            _ if self.is_random() => "random play".to_owned(),
            _ if self.is_skilled() => "skilled play".to_owned(),
            [only] => format!("play by {}", only.bot),
            _ => "play by these bots".to_owned(),
        }
    }

    pub fn line(&self, offset: u32) -> Option<u32> {
        self.source.as_ref().map(|source| source.line(offset))
    }
}
