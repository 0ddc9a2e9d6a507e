//! A watched game of any engine, by the names of its moves, so that what shows games to people is
//! compiled once.

use std::sync::Arc;
use std::time::Duration;

use ruleplay_core::scene::Scene;
use ruleplay_core::{
    Diagnostic, Event, Facts, Game, Goal, IllegalMove, Move, Outcome, Rng, SeatResult, Seed,
    Session, Sharing, Source, Status, Viewer,
};

use crate::puzzle::{self, Limits, Verdict};
use crate::seats::{Bot, Budget, Halt, Lineup, Thinker};

/// It shows a person views alone, and a bot guesses alone.
pub trait Referee: Send + Sync {
    fn facts(&self) -> &Facts;
    fn status(&self) -> Status;
    fn restart(&mut self, seed: Seed);
    fn copy(&self) -> Box<dyn Referee>;
    fn legal(&self) -> Vec<String>;
    fn split(&self, line: &str) -> Vec<String>;
    fn join(&self, names: &[String]) -> String;
    /// The name by which the game lists this move, if it is legal.
    fn check(&self, name: &str) -> Result<String, IllegalMove>;
    /// Plays a move that [`Referee::check`] takes.
    fn play(&mut self, name: &str);
    fn scene(&self, viewer: Viewer) -> Scene;
    fn scene_during(&self, viewer: Viewer, step: usize) -> Option<Scene>;
    fn events(&self, viewer: Viewer) -> Vec<Event>;
    fn outcome(&self) -> Option<Outcome>;
    /// Why the game is stuck or faulty, and the text that this points into. It may name a secret.
    fn trouble(&self) -> Option<(Diagnostic, Option<&Source>)>;
    /// A bot that plays this game well without keeping a person waiting.
    fn usual_bot(&self) -> Bot;
    fn admit(&self, bot: Bot) -> Result<(), Diagnostic>;
    /// The move of a bot that was admitted, in a game that is being played.
    fn think(&self, bot: Bot, rng: &mut Rng, halt: Halt) -> String;
    /// What a search for a win from here finds, if the game is a puzzle or co-operative.
    fn solve(&self, limits: Limits, is_wanted: &dyn Fn() -> bool) -> Option<Solution>;
}

pub enum Solution {
    /// A shortest win, of at least one move.
    Found(Vec<String>),
    Impossible,
    /// There is none of this length or less.
    Beyond(u64),
}

pub fn referee_of<G: Game + 'static>(game: Arc<G>, seed: impl Into<Seed>) -> Box<dyn Referee> {
    Box::new(Watched { session: Session::new(Arc::clone(&game), seed), game })
}

struct Watched<G: Game> {
    game: Arc<G>,
    session: Session<Arc<G>>,
}

impl<G: Game> Watched<G> {
    fn name_of(&self, mv: Move) -> Option<String> {
        let legal = self.game.named_moves(self.session.state());
        legal.into_iter().find(|legal| legal.mv == mv).map(|legal| legal.name)
    }
}

impl<G: Game + 'static> Referee for Watched<G> {
    fn facts(&self) -> &Facts {
        self.game.facts()
    }

    fn status(&self) -> Status {
        self.session.status()
    }

    fn restart(&mut self, seed: Seed) {
        self.session = Session::new(Arc::clone(&self.game), seed);
    }

    fn copy(&self) -> Box<dyn Referee> {
        Box::new(Watched { game: Arc::clone(&self.game), session: self.session.clone() })
    }

    fn legal(&self) -> Vec<String> {
        self.game.named_moves(self.session.state()).into_iter().map(|legal| legal.name).collect()
    }

    fn split(&self, line: &str) -> Vec<String> {
        self.game.split_moves(line).into_iter().map(str::to_owned).collect()
    }

    fn join(&self, names: &[String]) -> String {
        self.game.join_moves(names)
    }

    fn check(&self, name: &str) -> Result<String, IllegalMove> {
        let mv = self.game.parse_move(self.session.state(), name)?;
        Ok(self.name_of(mv).unwrap_or_else(|| name.to_owned()))
    }

    fn play(&mut self, name: &str) {
        let mv = self.game.parse_move(self.session.state(), name);
        self.session.play(mv.expect("the move was checked"));
    }

    fn scene(&self, viewer: Viewer) -> Scene {
        self.session.scene(viewer)
    }

    fn scene_during(&self, viewer: Viewer, step: usize) -> Option<Scene> {
        self.session.scene_during(viewer, step)
    }

    fn events(&self, viewer: Viewer) -> Vec<Event> {
        self.session.events(viewer)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game.outcome(self.session.state())
    }

    fn trouble(&self) -> Option<(Diagnostic, Option<&Source>)> {
        let went_wrong = matches!(self.status(), Status::Stuck | Status::Fault);
        Some((went_wrong.then(|| self.game.explain(self.session.state()))??, self.game.source()))
    }

    fn usual_bot(&self) -> Bot {
        match self.game.evaluator() {
            Some(_) => Bot::Search(2),
            None => Bot::Mcts(Budget::Time(Duration::from_millis(400))),
        }
    }

    fn admit(&self, bot: Bot) -> Result<(), Diagnostic> {
        Lineup::new(&*self.game, &vec![bot; self.facts().players]).map(drop)
    }

    fn think(&self, bot: Bot, rng: &mut Rng, halt: Halt) -> String {
        let position = (self.session.state(), self.session.knowledge());
        let mv = Thinker::halted_by(halt).choose(&*self.game, position, bot, rng);
        mv.and_then(|mv| self.name_of(mv)).expect("a game that is being played has a move")
    }

    fn solve(&self, limits: Limits, is_wanted: &dyn Fn() -> bool) -> Option<Solution> {
        // The solver sees everything, and a hint must not.
        if self.facts().hidden_information || self.game.sharing() == Sharing::Maybe {
            return None;
        }
        let (start, goal) = (self.session.state().clone(), Goal::any(SeatResult::Win));
        let found = puzzle::solve_from(&*self.game, start, &goal, limits, |_| is_wanted()).ok()?;
        Some(match found.verdict {
            Verdict::Solved(moves) if moves.is_empty() => return None,
            Verdict::Solved(moves) => {
                let mut line =
                    Watched { game: Arc::clone(&self.game), session: self.session.clone() };
                let name = |mv| {
                    let name = line.name_of(mv);
                    line.session.play(mv);
                    name
                };
                Solution::Found(moves.into_iter().map(name).collect::<Option<_>>()?)
            }
            Verdict::Exhausted | Verdict::RuledOut(_) => Solution::Impossible,
            // A bot's move is of more use to a team.
            Verdict::Unknown(_) if self.facts().players > 1 => return None,
            Verdict::Unknown(_) => Solution::Beyond(found.progress.depth),
        })
    }
}
