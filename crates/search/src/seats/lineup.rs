//! Which bot sits where.

use ruleplay_core::{Diagnostic, Guess, Seat};

use super::{Bot, Brain, Halt, Trained};

/// A bot for each seat of a game that offers what they need.
#[derive(Clone, Debug, Default)]
pub struct Lineup {
    /// By seat. Empty if all are random, which fits any game.
    bots: Vec<Bot>,
    pub(super) halt: Halt,
}

impl Lineup {
    /// `bots` has one for each player.
    pub fn new<G: Guess>(game: &G, bots: &[Bot]) -> Result<Lineup, Diagnostic> {
        assert_eq!(bots.len(), game.facts().players, "each player needs one bot");
        if bots.iter().all(|bot| *bot == Bot::Random) {
            return Ok(Lineup::default());
        } else if let Some(bot) =
            bots.iter().find(|it| matches!(it, Bot::Trained(Trained { brain: None, .. })))
        {
            let message = format!(
                "the seat `{bot}` knows one pair of decks, and cannot play a field of them"
            );
            return Err(
                Diagnostic::error(None, message).hint("`playtest` takes it, with two decks")
            );
        }
        let is_solved = |bot: &&Bot| {
            matches!(bot, Bot::Trained(Trained { brain: Some(Brain::Strategy(_)), .. }))
        };
        if let Some(bot) = bots
            .iter()
            .find(is_solved)
            .filter(|_| game.starts_midway() && game.facts().hidden_information)
        {
            let message = format!(
                "the seat `{bot}` must see a game from its start, and this one goes on from a record"
            );
            return Err(Diagnostic::error(None, message));
        }
        match bots.iter().find(|bot| bot.needs_evaluation() && game.as_evaluate().is_none()) {
            None => Ok(Lineup { bots: bots.to_vec(), halt: Halt::default() }),
            Some(bot) => {
                let message = format!(
                    "the seat `{bot}` cannot play {}: it needs an evaluation of unfinished \
                     positions, and this game has none",
                    game.facts().name
                );
                Err(Diagnostic::error(None, message)
                    .hint("`mcts:1000` and `random` play every game"))
            }
        }
    }

    #[must_use]
    pub fn halted_by(self, halt: Halt) -> Lineup {
        Lineup { halt, ..self }
    }

    #[inline]
    pub fn is_all_random(&self) -> bool {
        self.bots.is_empty()
    }

    pub fn halt(&self) -> &Halt {
        &self.halt
    }

    /// By seat, or none if all are random.
    pub fn bots(&self) -> &[Bot] {
        &self.bots
    }

    pub fn bot(&self, seat: Seat) -> &Bot {
        self.bots.get(seat).unwrap_or(&Bot::Random)
    }

    /// Each bot moved on by this many seats.
    #[must_use]
    pub fn rotated(&self, seats: usize) -> Lineup {
        let mut bots = self.bots.clone();
        bots.rotate_right(seats % self.bots.len().max(1));
        Lineup { bots, halt: self.halt.clone() }
    }
}
