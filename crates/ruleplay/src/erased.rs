//! Hides which engine runs a game, so that no engine's types are public.

use std::sync::Arc;

use ruleplay_core::{Diagnostic, Facts, Game, Rng, SeatResult, Status};
use ruleplay_lab::{Perft, Plan, Playtest, Unwatched};

pub(crate) trait Rules: Send + Sync {
    fn facts(&self) -> &Facts;
    fn start(self: Arc<Self>, seed: u64) -> Box<dyn Position>;
    fn playtest(&self, plan: &Plan) -> Playtest;
    fn perft(&self, seed: u64, depth: usize, threads: usize) -> Perft;
}

impl<G: Game + 'static> Rules for G {
    fn facts(&self) -> &Facts {
        Game::facts(self)
    }

    fn start(self: Arc<Self>, seed: u64) -> Box<dyn Position> {
        let mut chance = Rng::chance(seed);
        Box::new(InPlay { state: Game::start(&*self, &mut chance), chance, game: self })
    }

    fn playtest(&self, plan: &Plan) -> Playtest {
        ruleplay_lab::playtest(self, plan, &mut Unwatched)
    }

    fn perft(&self, seed: u64, depth: usize, threads: usize) -> Perft {
        ruleplay_lab::perft(self, seed, depth, threads, &mut Unwatched)
    }
}

pub(crate) trait Position: Send + Sync {
    fn status(&self) -> Status;
    fn legal_moves(&self) -> Vec<String>;
    fn apply(&mut self, name: &str) -> Result<(), Diagnostic>;
    fn results(&self) -> Option<Vec<SeatResult>>;
    fn explain(&self) -> Option<String>;
    fn describe(&self) -> String;
    fn copy(&self) -> Box<dyn Position>;
}

struct InPlay<G: Game> {
    game: Arc<G>,
    state: G::State,
    chance: Rng,
}

impl<G: Game + 'static> Position for InPlay<G> {
    fn status(&self) -> Status {
        self.game.status(&self.state)
    }

    fn legal_moves(&self) -> Vec<String> {
        self.game.named_moves(&self.state).into_iter().map(|legal| legal.name).collect()
    }

    fn apply(&mut self, name: &str) -> Result<(), Diagnostic> {
        if !matches!(self.status(), Status::Playing(_)) {
            let message = format!("`{name}` cannot be played: the game has ended");
            return Err(Diagnostic::error(None, message));
        }
        let mv = self.game.parse_move(&self.state, name).map_err(|illegal| {
            Diagnostic::error(None, illegal.message).suggest(illegal.suggestion.as_deref())
        })?;
        self.game.apply(&mut self.state, mv, &mut self.chance);
        Ok(())
    }

    fn results(&self) -> Option<Vec<SeatResult>> {
        let results = self.game.results(&self.state)?;
        Some((0..Game::facts(&*self.game).players).map(|seat| results.of(seat)).collect())
    }

    fn explain(&self) -> Option<String> {
        let message = self.game.explain(&self.state)?.message;
        Some(match self.game.site(&self.state).line {
            Some(line) => format!("line {line}: {message}"),
            None => message,
        })
    }

    fn describe(&self) -> String {
        self.game.describe(&self.state)
    }

    fn copy(&self) -> Box<dyn Position> {
        let game = Arc::clone(&self.game);
        Box::new(InPlay { game, state: self.state.clone(), chance: self.chance.clone() })
    }
}
