//! Who plays every seat of an experiment.

use ruleplay_core::{Guess, Profile};
use ruleplay_learn::{Skill, decision_cost};
use ruleplay_search::seats::{GUEST_COST, Guest};

#[derive(Clone, Copy)]
pub enum Player<'a> {
    Random,
    Skilled(&'a Skill),
    Guest(&'a Guest),
}

impl<'a> Player<'a> {
    /// The guest, or else the skill, if there is either.
    pub fn of(guest: Option<&'a Guest>, skill: Option<&'a Skill>) -> Player<'a> {
        guest.map(Player::Guest).or(skill.map(Player::Skilled)).unwrap_or(Player::Random)
    }

    pub(crate) fn name(self) -> String {
        match self {
            Player::Random => "random".to_owned(),
            Player::Skilled(_) => "skilled".to_owned(),
            Player::Guest(guest) => guest.to_string(),
        }
    }

    /// About the nanoseconds that it thinks for.
    pub(crate) fn decision_cost(self, game: &(impl Guess + Profile)) -> u64 {
        match self {
            Player::Random => 0,
            Player::Skilled(skill) => decision_cost(game, skill),
            Player::Guest(_) => GUEST_COST,
        }
    }
}
