//! The rounds of training. In each, tables play by the skill so far, while the actor and the critic
//! study the last few lessons. These jobs share nothing, so the number of threads changes no result.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;
use ruleplay_core::{Guess, Profile, Rng, Sharing};

use crate::gradient::Student;
use crate::lesson::{Lesson, Subject, study};
use crate::notes::Notes;
use crate::self_play::{Style, Table};
use crate::skill::{FIRMEST, Skill};
use crate::survey::Survey;
use crate::trial::beats_chance;
use crate::utility::Utility;

/// The steps of an effort of 1. A step is about a nanosecond of one core.
pub const USUAL_STEPS: u64 = 37_000_000_000;
/// The part of the steps, and of the schedule, that is left to one who goes on from an earlier skill.
const REFRESHER: (f64, f32) = (0.2, 0.4);
/// About the nanoseconds of a random game that a search can afford at each of its leaves.
const QUICK_PLAYOUT: u64 = 40_000;
/// Rules so slow that the steps pay for fewer moves are not begun on.
const FEWEST_MOVES: u64 = 20_000;
const TABLES: usize = 16;
/// The rounds whose lessons are studied.
const WINDOW: usize = 4;
/// The part of the way that the playing skill goes to the students' weights, each round.
const AVERAGING: f32 = 0.3;
/// The part of all training that the playing actor is an average over, by the end.
const LAST_MEMORY: f32 = 0.15;
/// A bluff needs a mix of moves. So among rivals with secrets, play is as loose as it can be while its
/// temperature, times all that hangs on a game's moves, stays below this.
const SLACK: f32 = 0.2;
const LOOSEST: f32 = 0.35;
/// The most work on study, as a part of that on play, beyond once through. Fresh games teach more.
const REVISION: f32 = 0.3;
/// The games from which a new utility is worked out.
const ENOUGH_GAMES: f64 = 300.0;

pub struct Course<'a> {
    pub seed: u64,
    pub steps: u64,
    /// The skill of much the same rules, with as many players.
    pub earlier: Option<&'a Skill>,
    /// Whether to make do with what becomes of the earlier skill, however the rules have changed.
    pub is_brief: bool,
    /// Once this is set, training ends with no result.
    pub stop: &'a AtomicBool,
}

pub struct Training {
    /// `None` if it plays no better than chance, or the rules turn out far from those of the earlier skill.
    pub skill: Option<Skill>,
    /// Of self-play.
    pub decisions: u64,
    pub games: u64,
}

/// A stage of the schedule, from 0 to 1.
#[derive(Clone, Copy)]
struct Stage(f32);

impl Stage {
    fn between(self, from: f32, to: f32) -> f32 {
        from + (to - from) * self.0
    }

    fn temperature(self, of_play: f32) -> f32 {
        self.between(0.55, of_play.max(0.15))
    }

    /// The part that the margin has in the utility.
    fn care(self) -> f32 {
        self.between(0.9, 0.35)
    }

    /// How far the playing actor goes to its student in a round that is this part of all training.
    /// Strategies chase each other in circles unless it changes more slowly than the critic learns.
    fn averaging(self, round: f32) -> f32 {
        let rounds = 1.0 / AVERAGING + LAST_MEMORY * self.0 * self.0 / round;
        1.0 / rounds
    }

    /// The part of the full learning rate.
    fn pace(self) -> f32 {
        ((1.0 - self.0) / 0.6).clamp(0.2, 1.0)
    }
}

/// With no scores on the way, the ending of a long game must reach further back.
fn lambda(survey: &Survey) -> f32 {
    match survey.running_scores {
        Some(_) => 0.8,
        None => (1.0 - 20.0 / survey.length as f32).clamp(0.8, 0.94),
    }
}

struct School<'a, G: Guess> {
    game: &'a G,
    survey: &'a Survey,
    steps: u64,
    skill: Skill,
    tables: Vec<Table<G>>,
    /// The critic and the actor.
    students: [Student; 2],
    /// By round, the oldest first.
    lessons: VecDeque<Vec<Lesson>>,
    /// Of all rounds, the later counting more.
    notes: Notes,
    /// How often each example is studied.
    repeats: f32,
}

/// Uses the threads of the pool that it is called in. After each round `watch` gets the part that
/// is done and the skill so far.
pub fn train<G: Guess + Profile>(
    game: &G,
    course: &Course,
    watch: &mut (dyn FnMut(f32, &Skill) + Send),
) -> Option<Training> {
    let (share, left) = if course.earlier.is_some() { REFRESHER } else { (1.0, 1.0) };
    let (steps, mut rng) = ((course.steps as f64 * share) as u64, Rng::chance(course.seed));
    let survey = Survey::of(game, (course.steps / 400).clamp(5_000_000, 50_000_000), &mut rng);
    let mut training = Training { skill: None, decisions: 0, games: 0 };
    let is_too_slow = survey.decision * FEWEST_MOVES > course.steps.max(USUAL_STEPS / 10);
    if survey.choosers.is_empty() || survey.loops || is_too_slow {
        return Some(training);
    }
    let (mut school, mut spent) =
        (School::new(game, (&survey, steps), course.earlier, &mut rng), 0);
    while spent < steps {
        let round =
            school.hold_round(Stage(1.0 - left * (1.0 - spent as f32 / steps as f32)), course.stop);
        (training.decisions, training.games) =
            (training.decisions + round.decisions as u64, training.games + round.games as u64);
        spent += round.cost;
        watch((spent as f32 / steps as f32).min(1.0), &school.skill);
        (!course.stop.load(Relaxed)).then_some(())?;
        if 3 * spent > steps
            && !course.is_brief
            && course.earlier.is_some_and(|earlier| school.skill.is_far_from(earlier))
        {
            return Some(training);
        }
    }
    let budget = (course.seed, course.steps.max(USUAL_STEPS / 2) / 8);
    training.skill = Some(school.skill)
        .filter(|skill| course.is_brief || beats_chance(game, skill, &survey, budget, course.stop));
    (!course.stop.load(Relaxed)).then_some(training)
}

impl<'a, G: Guess + Profile> School<'a, G> {
    fn new(
        game: &'a G,
        (survey, steps): (&'a Survey, u64),
        earlier: Option<&Skill>,
        rng: &mut Rng,
    ) -> School<'a, G> {
        let mut notes = Notes::default();
        let mut skill = earlier.cloned().unwrap_or_else(|| {
            notes.endings = survey.endings.clone();
            let utility = Utility::fitted(
                &notes.endings,
                game.facts().players,
                Stage(0.0).care(),
                survey.running_scores.is_some(),
            );
            Skill::blank(utility, survey.length, rng)
        });
        // Where a game is short and has neither luck nor a score, one more opinion is cheap.
        let is_quick = u64::from(survey.length) * survey.decision <= QUICK_PLAYOUT;
        skill.heeds_playouts = is_quick && !game.facts().chance && survey.running_scores.is_none();
        School {
            tables: (0..TABLES)
                .map(|_| {
                    Table::new(
                        game,
                        survey.length,
                        if lambda(survey) > 0.9 { 32 } else { 16 },
                        rng.fork(),
                    )
                })
                .collect(),
            students: [&skill.critic, &skill.actor].map(|it| Student::new(it.clone(), rng.fork())),
            lessons: VecDeque::new(),
            repeats: 1.0,
            game,
            survey,
            steps,
            skill,
            notes,
        }
    }

    fn hold_round(&mut self, stage: Stage, stop: &AtomicBool) -> Notes {
        // A little haste, so that a winner does not dawdle. In a puzzle, it is what tells the moves apart.
        let facts = self.game.facts();
        let is_puzzle = facts.players == 1 && !facts.chance && !self.survey.endings.have_scores();
        let discount =
            if is_puzzle { 0.99 } else { 1.0 - (0.05 / self.survey.length as f32).min(0.0005) };
        // Without chance, only straying leads to new positions.
        let straying = if facts.chance { 0.01 } else { 0.2 };
        let scoring = self.survey.running_scores.unwrap_or(0);
        let (style, subject) = (
            Style {
                temperature: stage.temperature(self.skill.looseness),
                lambda: lambda(self.survey),
                straying,
                discount,
                scoring,
            },
            (self.game, &self.skill),
        );
        let mut fresh = if self.lessons.len() > WINDOW { self.lessons.pop_front() } else { None }
            .unwrap_or_default();
        fresh.resize_with(TABLES, Lesson::default);
        let (lessons, part) = (
            &Vec::from_iter(self.lessons.iter().flatten()),
            self.repeats / self.lessons.len().max(1) as f32,
        );
        let mut jobs: Vec<Box<dyn FnOnce() + Send>> = Vec::new();
        for (student, topic) in self.students.iter_mut().zip([Subject::Values, Subject::Ratings]) {
            jobs.push(Box::new(move || study(student, (lessons, topic), (part, stage.pace()))));
        }
        for (table, lesson) in self.tables.iter_mut().zip(&mut fresh) {
            jobs.push(Box::new(move || table.play(subject, style, lesson, stop)));
        }
        // In this order, so that the long jobs start first.
        jobs.into_iter().par_bridge().for_each(|job| job());

        let mut round = Notes::default();
        self.tables
            .iter_mut()
            .for_each(|table| round.merge(1.0, &std::mem::take(&mut table.notes)));
        // Where play is slow, its lessons are worth more study.
        let studying = fresh.iter().map(Lesson::cost).sum::<u64>().max(1) as f32;
        self.repeats = (REVISION * round.cost as f32 / studying).clamp(1.0, 6.0);
        round.cost += (self.repeats * studying) as u64;
        self.lessons.push_back(fresh);
        self.take_in(&round, stage);
        round
    }

    fn take_in(&mut self, round: &Notes, stage: Stage) {
        let (skill, notes) = (&mut self.skill, &mut self.notes);
        notes.merge(0.97, round);
        notes.endings.keep(ENOUGH_GAMES.max(30.0 * round.games));
        skill.critic.follow(&self.students[0].network, AVERAGING);
        skill.actor.follow(
            &self.students[1].network,
            stage.averaging(round.cost as f32 / self.steps as f32),
        );
        skill.stakes = notes.stakes().unwrap_or(skill.stakes);
        skill.length = notes.length().unwrap_or(skill.length);
        skill.trust.extend(notes.trust());
        if self.game.facts().hidden_information
            && self.survey.choosers.len() > 1
            && self.game.sharing() != Sharing::Always
        {
            skill.looseness = (SLACK / (skill.length * skill.stakes)).clamp(FIRMEST, LOOSEST);
        }
        if stage.0 < 0.85 && notes.endings.games >= ENOUGH_GAMES.min(self.survey.endings.games) {
            let utility = Utility::fitted(
                &notes.endings,
                skill.players(),
                stage.care(),
                self.survey.running_scores.is_some(),
            );
            // A critic that kept the old scale would rather have points to come than points in hand.
            let factor = Some(utility.point / skill.utility.point)
                .filter(|it| it.is_normal())
                .unwrap_or(1.0);
            skill.critic.scale_outputs(factor);
            self.students[0].network.scale_outputs(factor);
            self.lessons
                .iter_mut()
                .flatten()
                .flat_map(|it| &mut it.values)
                .for_each(|it| *it *= factor);
            skill.utility = utility;
        }
    }
}
