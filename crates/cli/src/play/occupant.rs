//! Who sits in a seat.

use std::fmt;
use std::str::FromStr;

use ruleplay_core::closest;
use ruleplay_search::seats::Bot;

const HUMAN: &str = "human";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Occupant {
    Human,
    Bot(Bot),
}

impl FromStr for Occupant {
    type Err = String;

    fn from_str(name: &str) -> Result<Occupant, String> {
        let name = name.trim();
        if name == HUMAN {
            return Ok(Occupant::Human);
        }
        name.parse().map(Occupant::Bot).map_err(|why| match closest(name, [HUMAN]) {
            Some(near) => format!("did you mean `{near}`?"),
            None => why.replace("can be: ", "can be: human, "),
        })
    }
}

impl fmt::Display for Occupant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Occupant::Human => f.write_str(HUMAN),
            Occupant::Bot(bot) => bot.fmt(f),
        }
    }
}
