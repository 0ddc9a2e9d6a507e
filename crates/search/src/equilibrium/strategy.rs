//! A solved strategy as a seat, and as the text of a bot's file.
//!
//! The text holds lines of play by the names of moves, which no release changes. What a seat knows
//! at the end of each is worked out afresh when it is read.

use std::fmt::Write;
use std::ops::Deref;

use foldhash::HashMap;
use ruleplay_core::{Guess, Match, Move, Notation, Rng, Seat};

use super::lines::{Lines, Luck};
use super::position::{InfoKey, Position, extended, open_key};

/// By what the mover knows: the places of moves, each with its chance.
#[derive(Debug)]
pub struct Strategy(HashMap<InfoKey, Box<[(u32, f32)]>>);

/// Visits the nodes of a forest from the top down, each with what was made of its parent.
fn descend<T>(
    parents: impl ExactSizeIterator<Item = Option<usize>>,
    mut visit: impl FnMut(usize, Option<&T>) -> Option<T>,
) -> Option<()> {
    let (mut children, mut waiting) = (vec![Vec::new(); parents.len()], Vec::new());
    for (node, parent) in parents.enumerate() {
        match parent {
            Some(parent) => children[..node].get_mut(parent)?.push(node),
            None => waiting.push((node, 0)),
        }
    }
    let mut made: Vec<T> = Vec::new();
    while let Some((node, depth)) = waiting.pop() {
        made.truncate(depth);
        made.push(visit(node, made.last())?);
        waiting.extend(children[node].iter().map(|&child| (child, depth + 1)));
    }
    Some(())
}

impl Lines {
    /// A line for each step: the step before, the move, the luck, and any moves with their chances.
    pub fn to_text<G: Guess + Notation>(&self, game: &G) -> String {
        let (mut lines, mut chances) =
            (vec![String::new(); self.steps.len()], vec![None; self.steps.len()]);
        self.situations.iter().for_each(|it| chances[it.step as usize] = Some(&it.chances));
        let parents = self.steps.iter().map(|it| Some(it.from?.0 as usize));
        descend(parents, |at, before: Option<&(Position<G>, Vec<String>)>| {
            let (step, line) = (&self.steps[at], &mut lines[at]);
            let position = step.take(game, before.map(|it| &it.0));
            let named = game.named_moves(&position.state);
            let name = |mv| named.iter().find(|it| it.mv == mv).map(|it| it.name.clone());
            let names: Vec<_> = position.moves(game).into_iter().filter_map(name).collect();
            *line = match step.from.zip(before) {
                Some(((from, place), (_, names))) => {
                    format!("{}\t{}\t", from + 1, names[place as usize])
                }
                None => "0\t\t".to_owned(),
            };
            *line += &match &step.luck {
                Luck::Outcomes(outcomes) => {
                    Vec::from_iter(outcomes.iter().map(i64::to_string)).join(" ")
                }
                Luck::Seed(seed) => format!("#{seed}"),
            };
            for (name, chance) in
                names.iter().zip(chances[at].into_iter().flatten()).filter(|it| *it.1 > 0.0)
            {
                write!(line, "\t{name}\t{chance}").ok()?;
            }
            line.push('\n');
            Some((position, names))
        });
        lines.concat()
    }
}

fn parse_luck(text: &str) -> Option<Luck> {
    match text.strip_prefix('#') {
        Some(seed) => seed.parse().ok().map(Luck::Seed),
        None => text
            .split_whitespace()
            .map(|it| it.parse().ok())
            .collect::<Option<_>>()
            .map(Luck::Outcomes),
    }
}

impl Strategy {
    /// `None` unless this is the text of a strategy for this game.
    pub fn from_text<G: Guess + Notation>(game: &G, text: &str) -> Option<Strategy> {
        let lines = text.lines().map(|line| {
            let (from, rest) = line.split_once('\t')?;
            Some((from.parse::<usize>().ok()?.checked_sub(1), rest))
        });
        let (lines, mut table) = (lines.collect::<Option<Vec<_>>>()?, HashMap::default());
        (game.facts().players <= 2).then_some(())?;
        let find = |position: &Position<G>, name: &str| {
            let mv = game.parse_move(&position.state, name).ok()?;
            Some((position.moves(game).iter().position(|&it| it == mv)?, mv))
        };
        descend(lines.iter().map(|it| it.0), |at, before: Option<&Position<G>>| {
            let mut cells = lines[at].1.split('\t');
            let (name, mut chance) = (cells.next()?, parse_luck(cells.next()?)?.generator());
            let from = match before {
                Some(before) => find(before, name).map(|(place, mv)| Some((before, place, mv)))?,
                None => None,
            };
            let position = Position::reach(game, from, &mut chance);
            let (mover, mut chances) =
                (position.mover(game).filter(|_| chance.pending().is_none())?, Vec::new());
            while let Some(name) = cells.next() {
                let chance = cells.next()?.parse().ok().filter(|it| (0.0..=1.0).contains(it))?;
                chances.push((find(&position, name)?.0 as u32, chance));
            }
            if !chances.is_empty() {
                table.insert(position.key(game, mover), chances.into());
            }
            Some(position)
        })?;
        Some(Strategy(table))
    }

    /// Each move that it may play, with its chance. `None` in a situation that it has no plan for.
    pub fn chances<G: Guess>(
        &self,
        play: &Match<impl Deref<Target = G>>,
        seat: Seat,
    ) -> Option<Vec<(Move, f32)>> {
        let (game, mut moves) = (play.game(), Vec::new());
        let key = match game.facts().hidden_information {
            true => recall(play, seat),
            false => open_key(game, play.state()),
        };
        game.seen_moves(play.state(), &mut moves);
        let chances = self.0.get(&key)?.iter();
        chances.map(|&(place, chance)| Some((*moves.get(place as usize)?, chance))).collect()
    }

    /// One of those.
    pub fn choose<G: Guess>(
        &self,
        play: &Match<impl Deref<Target = G>>,
        seat: Seat,
        rng: &mut Rng,
    ) -> Option<Move> {
        let (chances, mut left) =
            (self.chances(play, seat)?, rng.next_u32() as f32 / u32::MAX as f32);
        let drawn = chances.iter().find(|(_, chance)| {
            left -= chance;
            left < 0.0
        });
        Some(drawn.or(chances.last())?.0)
    }
}

/// As [`Position::reach`] would have made it.
fn recall<G: Guess>(play: &Match<impl Deref<Target = G>>, seat: Seat) -> InfoKey {
    let (game, mut moves) = (play.game(), Vec::new());
    let (mut again, mut recall) = (play.at_start(game), seat as InfoKey);
    for played in 0..=play.moves().len() {
        let mut own = None;
        again.replay(play, played, |state, mv| {
            if game.status(state) == ruleplay_core::Status::Playing(seat) {
                game.seen_moves(state, &mut moves);
                own = moves.iter().position(|&it| it == mv);
            }
        });
        let knowledge = again.watch();
        recall = extended(game, (again.state(), knowledge), (seat, recall), own);
    }
    recall
}
