//! King of the hill: a list of fixed size that a challenger joins by outscoring its last member.
//!
//! The file is a stored format. It stands alone: it holds each member's text, and all the
//! conditions of play, so every challenger meets the same.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{MAX_CONTEST_GAMES, Meetings, Standing};

const FORMAT: &str = "ruleplay-hill";
const VERSION: u64 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hill {
    /// What reads the members' texts.
    pub engine: String,
    /// The most members that it holds.
    pub size: usize,
    /// For each pair of members: an even number.
    pub games: u64,
    #[serde(with = "decimal")]
    pub seed: u64,
    /// The bot of each seat.
    pub seats: [String; 2],
    /// The settings that differ from the engine's defaults, as `--set` takes them.
    pub options: BTreeMap<String, String>,
    /// Best first.
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    /// How many challengers have joined the hill since this one did.
    pub age: u64,
    pub text: String,
}

/// What became of one challenger.
#[derive(Clone, Debug, PartialEq)]
pub struct Challenge {
    /// Its name on the hill, which has a number added if a member had the same.
    pub name: String,
    /// Against the members that it found.
    pub standing: Standing,
    pub fate: Fate,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    /// `rank` is from 1, among those who stay.
    Joined {
        rank: usize,
        pushed_off: Option<Member>,
    },
    Failed,
}

#[derive(Debug, thiserror::Error)]
pub enum HillError {
    #[error("it is not valid JSON: {0}")]
    NotJson(serde_json::Error),
    #[error("it is not a hill, whose `format` is \"{FORMAT}\"")]
    NotAHill,
    #[error("it is a hill of version {0}, and this release reads up to version {VERSION}")]
    TooNew(u64),
    #[error("it is damaged: {0}")]
    Damaged(String),
}

impl Hill {
    pub const MAX_SIZE: usize = 200;

    pub fn from_json(text: &str) -> Result<Hill, HillError> {
        let file: serde_json::Value = serde_json::from_str(text).map_err(HillError::NotJson)?;
        let damaged = |why: &str| Err(HillError::Damaged(why.to_owned()));
        match file["version"].as_u64() {
            _ if file["format"] != FORMAT => return Err(HillError::NotAHill),
            Some(VERSION) => {}
            Some(later) if later > VERSION => return Err(HillError::TooNew(later)),
            _ => return damaged("`version` must be a whole number from 1"),
        }
        let hill: Hill =
            serde_json::from_str(text).map_err(|error| HillError::Damaged(error.to_string()))?;
        if !(1..=Hill::MAX_SIZE).contains(&hill.size) {
            damaged(&format!("`size` must be from 1 to {}", Hill::MAX_SIZE))
        } else if hill.members.len() > hill.size {
            damaged("it has more members than its `size`")
        } else if !(2..=MAX_CONTEST_GAMES).contains(&hill.games) || !hill.games.is_multiple_of(2) {
            damaged(&format!("`games` must be an even number from 2 to {MAX_CONTEST_GAMES}"))
        } else {
            Ok(hill)
        }
    }

    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct File<'a> {
            format: &'a str,
            version: u64,
            #[serde(flatten)]
            hill: &'a Hill,
        }

        let file = File { format: FORMAT, version: VERSION, hill: self };
        serde_json::to_string_pretty(&file).expect("a hill is plain data") + "\n"
    }

    /// Lets each challenger try in turn, and returns what became of them and the final ranking.
    ///
    /// `meetings` is a tournament of the members and then the challengers, in their order. If a
    /// challenger makes one too many, the last of them all leaves; of equals, the newer.
    pub fn challenge(
        &mut self,
        challengers: Vec<Member>,
        meetings: &Meetings,
    ) -> (Vec<Challenge>, Vec<Standing>) {
        let mut field: Vec<usize> = (0..self.members.len()).collect();
        let mut entrants = std::mem::take(&mut self.members);
        let mut challenges = Vec::new();
        for challenger in challengers {
            let name = free_name(&challenger.name, field.iter().map(|&member| &entrants[member]));
            let (entrant, standing) = (entrants.len(), meetings.standing(entrants.len(), &field));
            entrants.push(Member { name: name.clone(), age: 0, ..challenger });
            field.push(entrant);
            let seniority = |&each: &usize| (std::cmp::Reverse(entrants[each].age), each);
            field.sort_by_key(seniority);
            let last = meetings.ranking(&field).get(self.size).map(|last| last.entrant);
            field.retain(|&each| Some(each) != last);
            let ranking = meetings.ranking(&field);
            let fate = match ranking.iter().position(|standing| standing.entrant == entrant) {
                None => Fate::Failed,
                Some(above) => {
                    for &survivor in field.iter().filter(|&&each| each != entrant) {
                        entrants[survivor].age = entrants[survivor].age.saturating_add(1);
                    }
                    Fate::Joined {
                        rank: above + 1,
                        pushed_off: last.map(|last| entrants[last].clone()),
                    }
                }
            };
            challenges.push(Challenge { name, standing, fate });
        }
        let ranking = meetings.ranking(&field);
        self.members = ranking.iter().map(|standing| entrants[standing.entrant].clone()).collect();
        (challenges, ranking)
    }
}

fn free_name<'a>(wanted: &str, members: impl Iterator<Item = &'a Member> + Clone) -> String {
    let mut names =
        std::iter::once(wanted.to_owned()).chain((2..).map(|n| format!("{wanted} ({n})")));
    names.find(|name| members.clone().all(|member| member.name != *name)).unwrap_or_default()
}

/// A seed is stored as text, since many JSON readers round large numbers.
mod decimal {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(seed: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(seed)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        let text = String::deserialize(deserializer)?;
        text.parse().map_err(|_| D::Error::custom("`seed` must be a whole number in quotes"))
    }
}
