//! A strategy as a solver leaves it: for each situation, one line of play that leads there, and the
//! chance of each move.

use ruleplay_core::{EventKind, FullGame, Guess, Rng, Seat, Viewer};

use super::position::Position;

/// How the chance of one step came out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Luck {
    Outcomes(Box<[i64]>),
    Seed(u64),
}

impl Luck {
    pub fn generator(&self) -> Rng {
        match self {
            Luck::Outcomes(outcomes) => Rng::scripted(outcomes),
            Luck::Seed(seed) => Rng::chance(*seed),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    /// An earlier step, and the place of the move that was made after it. The setup has none.
    pub from: Option<(u32, u32)>,
    pub luck: Luck,
}

pub(super) struct Situation {
    pub step: u32,
    /// By the place of a move.
    pub chances: Box<[f32]>,
    /// How often a game comes to it.
    pub reach: f32,
}

#[derive(Default)]
pub struct Lines {
    pub(super) steps: Vec<Step>,
    pub(super) situations: Vec<Situation>,
}

/// The line that a search is on. Only the steps that lead to a new situation are kept.
#[derive(Default)]
pub(super) struct Path(Vec<(u32, Luck, Option<u32>)>);

impl Path {
    pub fn push(&mut self, place: usize, luck: Luck) {
        self.0.push((place as u32, luck, None));
    }

    pub fn pop(&mut self) {
        self.0.pop();
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    /// Returns the last step.
    pub fn keep(&mut self, steps: &mut Vec<Step>) -> u32 {
        let mut last = None;
        for (place, luck, kept) in &mut self.0 {
            last = Some(*kept.get_or_insert_with(|| {
                steps.push(Step { from: last.map(|step| (step, *place)), luck: luck.clone() });
                steps.len() as u32 - 1
            }));
        }
        last.expect("a path starts with the setup")
    }
}

/// A situation, for a person to read.
pub struct Row {
    pub seat: Seat,
    /// What the seat has been told so far or, without secrets, the lines of the position.
    pub seen: Vec<String>,
    /// Each move's name and chance.
    pub moves: Vec<(String, f64)>,
    pub reach: f64,
}

impl Step {
    pub fn take<G: Guess>(&self, game: &G, before: Option<&Position<G>>) -> Position<G> {
        let from = before
            .zip(self.from)
            .map(|(it, (_, place))| (it, place as usize, it.moves(game)[place as usize]));
        Position::reach(game, from, &mut self.luck.generator())
    }
}

impl Lines {
    pub fn situations(&self) -> usize {
        self.situations.len()
    }

    /// The commonest situations with a choice, in the order of play.
    pub fn rows<G: FullGame>(&self, game: &G, most: usize) -> Vec<Row> {
        let mut open: Vec<_> = self.situations.iter().filter(|it| it.chances.len() > 1).collect();
        open.sort_by(|a, b| b.reach.total_cmp(&a.reach));
        let mut rows: Vec<_> = open.into_iter().take(most).map(|it| self.row(game, it)).collect();
        // Shorter text first, so that 9 comes before 10.
        let length = |row: &Row| {
            if game.facts().hidden_information { row.seen.len() } else { row.seen.concat().len() }
        };
        rows.sort_by(|a, b| (a.seat, length(a), &a.seen).cmp(&(b.seat, length(b), &b.seen)));
        rows
    }

    fn row<G: FullGame>(&self, game: &G, situation: &Situation) -> Row {
        let before = |step: &&Step| Some(&self.steps[step.from?.0 as usize]);
        let line: Vec<_> =
            std::iter::successors(Some(&self.steps[situation.step as usize]), before).collect();
        let mut positions = Vec::new();
        for step in line.into_iter().rev() {
            positions.push(step.take(game, positions.last()));
        }
        let last = positions.last().expect("a line starts with the setup");
        let seat = last.mover(game).expect("a situation has a mover");
        let told = positions.iter().filter_map(|it| it.knowledge.as_ref());
        let events = told.flat_map(|it| game.events(it, Viewer::Seat(seat)));
        let seen = match last.knowledge {
            Some(_) => events.filter(|it| it.kind != EventKind::Turn).map(|it| it.text).collect(),
            None => game.describe(&last.state).lines().map(str::to_owned).collect(),
        };
        let names = last.moves(game).into_iter().map(|mv| game.name_of(&last.state, mv));
        let moves = names.zip(situation.chances.iter().map(|&it| it.into())).collect();
        Row { seat, seen, moves, reach: situation.reach.into() }
    }
}
