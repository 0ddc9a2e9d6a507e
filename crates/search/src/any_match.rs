//! A [`Match`] whose engine is hidden, so that what shows games to people is compiled once.

use std::sync::Arc;

use ruleplay_core::scene::Scene;
use ruleplay_core::{
    Diagnostic, Event, Facts, FullGame, Goal, IllegalMove, Match, Outcome, Rng, SeatResult,
    SeatSet, Seed, Sharing, Site, Source, Status, Story, TIMEOUT, Viewer,
};

use crate::puzzle::{self, Limits, Verdict};
use crate::seats::{Bot, Budget, Halt, Lineup, Searcher};

/// A match by the names of its moves. It shows a person views alone, and a bot guesses alone.
pub trait AnyMatch: Send + Sync {
    fn facts(&self) -> &Facts;
    fn status(&self) -> Status;
    fn copy(&self) -> Box<dyn AnyMatch>;
    fn restarted(&self, seed: Seed) -> Box<dyn AnyMatch>;
    fn legal_names(&self) -> Vec<String>;
    fn split(&self, line: &str) -> Vec<String>;
    fn join(&self, names: &[String]) -> String;
    /// The name by which the game lists this move, if it is legal.
    fn check(&self, name: &str) -> Result<String, IllegalMove>;
    fn apply(&mut self, name: &str) -> Result<(), IllegalMove>;
    /// Starts afresh, watched, and plays these moves. `visit` gets the number played and the match,
    /// at the start and after each. The error is the number of the first that is illegal.
    fn replay(&mut self, seed: Seed, moves: &[String], visit: Visit) -> Result<(), usize>;
    fn scene(&self, viewer: Viewer) -> Scene;
    fn scene_during(&self, viewer: Viewer, step: usize) -> Option<Scene>;
    fn events(&self, viewer: Viewer) -> Vec<Event>;
    fn story(&self, viewer: Viewer) -> Story;
    /// [`Story::log`], without the work of drawing.
    fn log(&self, viewer: Viewer) -> Vec<Event>;
    /// [`Match::may_take_back`]
    fn may_take_back(&self) -> bool;
    fn is_cooperative(&self) -> bool;
    /// Whether the rules can be left to deal with a time-out now. If not, the seat
    /// [forfeits](crate::Forfeits), since few rules are written for a player who vanishes.
    fn takes_timeout(&self) -> bool;
    /// [`Game::have_chosen`](ruleplay_core::Game::have_chosen)
    fn have_chosen(&self) -> Option<SeatSet>;
    fn outcome(&self) -> Option<Outcome>;
    fn site(&self) -> Site;
    /// Why the game is stuck or faulty, and the text that this points into. It may name a secret.
    fn trouble(&self) -> Option<(Diagnostic, Option<&Source>)>;
    /// The whole position, secrets included.
    fn describe(&self) -> String;
    /// What this move would do, part by part, if it is legal and has parts.
    fn trace(&self, name: &str) -> Option<String>;
    /// A bot that plays this game well without keeping a person waiting.
    fn usual_bot(&self) -> Bot;
    fn admit(&self, bot: &Bot) -> Result<(), Diagnostic>;
    /// The move of a bot that was admitted, in a game that is being played.
    fn think(&self, bot: &Bot, rng: &mut Rng, halt: Halt) -> String;
    /// What a search for a win from here finds, if the game is a puzzle or co-operative.
    fn solve(&self, limits: Limits, is_wanted: &dyn Fn() -> bool) -> Option<Solution>;
}

type Visit<'a> = &'a mut dyn FnMut(usize, &dyn AnyMatch);

pub enum Solution {
    /// A shortest win, of at least one move.
    Found(Vec<String>),
    Impossible,
    /// There is none of this length or less.
    Beyond(u64),
}

impl<G: FullGame> AnyMatch for Match<Arc<G>> {
    fn facts(&self) -> &Facts {
        self.game().facts()
    }

    fn status(&self) -> Status {
        Match::status(self)
    }

    fn copy(&self) -> Box<dyn AnyMatch> {
        Box::new(self.clone())
    }

    fn restarted(&self, seed: Seed) -> Box<dyn AnyMatch> {
        let mut play = Box::new(self.clone());
        play.restart(seed);
        play
    }

    fn legal_names(&self) -> Vec<String> {
        Match::legal_names(self)
    }

    fn split(&self, line: &str) -> Vec<String> {
        self.game().split_moves(line).into_iter().map(str::to_owned).collect()
    }

    fn join(&self, names: &[String]) -> String {
        self.game().join_moves(names)
    }

    fn check(&self, name: &str) -> Result<String, IllegalMove> {
        Ok(self.game().name_of(self.state(), self.parse_move(name)?))
    }

    fn apply(&mut self, name: &str) -> Result<(), IllegalMove> {
        self.parse_move(name).map(|mv| self.apply_shown(mv))
    }

    fn replay(&mut self, seed: Seed, moves: &[String], visit: Visit) -> Result<(), usize> {
        self.restart(seed);
        self.watch();
        visit(0, self);
        for (name, number) in moves.iter().zip(1..) {
            AnyMatch::apply(self, name).or(Err(number))?;
            visit(number, self);
        }
        Ok(())
    }

    fn scene(&self, viewer: Viewer) -> Scene {
        Match::scene(self, viewer)
    }

    fn scene_during(&self, viewer: Viewer, step: usize) -> Option<Scene> {
        Match::scene_during(self, viewer, step)
    }

    fn events(&self, viewer: Viewer) -> Vec<Event> {
        Match::events(self, viewer)
    }

    fn story(&self, viewer: Viewer) -> Story {
        Match::story(self, viewer)
    }

    fn log(&self, viewer: Viewer) -> Vec<Event> {
        Match::log(self, viewer)
    }

    fn may_take_back(&self) -> bool {
        Match::may_take_back(self)
    }

    fn is_cooperative(&self) -> bool {
        self.game().sharing() == Sharing::Always
    }

    fn takes_timeout(&self) -> bool {
        let ends_it = self.facts().players <= 2 && !self.is_cooperative();
        self.parse_move(TIMEOUT).is_ok() && (ends_it || !self.game().timeout_loses(self.state()))
    }

    fn have_chosen(&self) -> Option<SeatSet> {
        self.game().have_chosen(self.state())
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game().outcome(self.state())
    }

    fn site(&self) -> Site {
        self.game().site(self.state())
    }

    fn trouble(&self) -> Option<(Diagnostic, Option<&Source>)> {
        let went_wrong = matches!(self.status(), Status::Stuck | Status::Fault);
        Some((went_wrong.then(|| self.game().explain(self.state()))??, self.game().source()))
    }

    fn describe(&self) -> String {
        self.game().describe(self.state())
    }

    fn trace(&self, name: &str) -> Option<String> {
        Some(self.game().slow_motion(self.state(), self.parse_move(name).ok()?)?.text)
    }

    fn usual_bot(&self) -> Bot {
        match self.game().as_evaluate() {
            Some(_) => Bot::Search(2),
            None => Bot::Mcts(Budget::BRIEF),
        }
    }

    fn admit(&self, bot: &Bot) -> Result<(), Diagnostic> {
        Lineup::new(self.game(), &vec![bot.clone(); self.facts().players]).map(drop)
    }

    fn think(&self, bot: &Bot, rng: &mut Rng, halt: Halt) -> String {
        let mv = Searcher::halted_by(halt).choose(self, bot, rng);
        self.game().name_of(self.state(), mv.expect("a game that is being played has a move"))
    }

    fn solve(&self, limits: Limits, is_wanted: &dyn Fn() -> bool) -> Option<Solution> {
        let (game, start) = (self.game(), self.state().clone());
        // The solver sees everything, and a hint must not.
        if game.facts().hidden_information || game.sharing() == Sharing::Maybe {
            return None;
        }
        let goal = Goal::any(SeatResult::Win);
        let found = puzzle::solve_from(game, start, &goal, limits, |_| is_wanted()).ok()?;
        Some(match found.verdict {
            Verdict::Solved(moves) if moves.is_empty() => return None,
            Verdict::Solved(moves) => Solution::Found(self.name_line(&moves)),
            Verdict::Exhausted | Verdict::RuledOut(_) => Solution::Impossible,
            // A bot's move is of more use to a team.
            Verdict::Unknown(_) if game.facts().players > 1 => return None,
            Verdict::Unknown(_) => Solution::Beyond(found.progress.depth),
        })
    }
}
