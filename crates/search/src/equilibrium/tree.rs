//! Walks the whole tree of a game with secrets, and keeps it in sequence form: what each pair of the
//! two seats' own lines of choices pays. No node of the tree is stored.

use std::collections::BTreeMap;

use foldhash::HashMap;
use ruleplay_core::{Endings, FullGame, Move, Rng, branches};
use xxhash_rust::xxh3::xxh3_128;

use super::job::{Job, Progress, Unsolved};
use super::lines::{Luck, Path, Step};
use super::payoff::{Ending, Gains};
use super::position::{InfoKey, Position};

/// About a quarter of a minute's walk.
const MOST_NODES: u64 = 4_000_000;
const DEEPEST: usize = 300;
const PROBES: u32 = 8;

/// A *sequence* is one move of a situation, and so all of a seat's own choices up to there. Number 0
/// is that of no choice.
pub(super) struct Decision {
    pub parent: usize,
    pub sequences: std::ops::Range<usize>,
    pub step: u32,
    /// The other seat's sequences that come here, each with the probability of the chance on the way.
    pub arrivals: BTreeMap<usize, f64>,
}

#[derive(Default)]
pub(super) struct Tree {
    pub players: usize,
    /// By seat. Each comes after the one that leads to it.
    pub decisions: [Vec<Decision>; 2],
    /// Weighted by chance.
    pub leaves: BTreeMap<[usize; 2], Gains>,
    pub endings: Endings,
    pub steps: Vec<Step>,
}

struct Walk<'a, 'b, G> {
    game: &'a G,
    job: &'a mut Job<'b>,
    tree: Tree,
    known: HashMap<InfoKey, usize>,
    path: Path,
    nodes: u64,
}

pub(super) fn walk<G: FullGame>(game: &G, job: &mut Job) -> Result<Tree, Unsolved> {
    let mut rng = Rng::choices(0);
    if (0..PROBES).map(|_| probe(game, &mut rng)).sum::<f64>() / f64::from(PROBES)
        > 100.0 * MOST_NODES as f64
    {
        return Err(Unsolved::TooLarge);
    }
    let tree = Tree { players: game.facts().players, ..Tree::default() };
    let mut walk =
        Walk { game, job, tree, known: HashMap::default(), path: Path::default(), nodes: 0 };
    walk.branch(None, [0; 2], 1.0)?;
    Ok(walk.tree)
}

/// Knuth's estimate of the leaves of the tree, from one random game.
fn probe<G: FullGame>(game: &G, rng: &mut Rng) -> f64 {
    let (mut leaves, mut before, mut moves) = (1.0, None::<(G::State, Move)>, Vec::new());
    for _ in 0..DEEPEST {
        let mut outcomes = Vec::new();
        let state = loop {
            let mut chance = Rng::scripted(&outcomes);
            let state = match before.clone() {
                None => game.start(&mut chance),
                Some((mut state, mv)) => {
                    game.apply(&mut state, mv, &mut chance);
                    state
                }
            };
            let Some(event) = chance.pending() else { break state };
            leaves *= (event.totals().end() - event.totals().start() + 1) as f64;
            outcomes.push(rng.roll(event));
            if leaves > 1e15 {
                return leaves;
            }
        };
        game.legal_moves(&state, &mut moves);
        if moves.is_empty() {
            return leaves;
        }
        leaves *= moves.len() as f64;
        before = Some((state, moves[rng.below(moves.len() as u32) as usize]));
    }
    f64::INFINITY
}

impl<G: FullGame> Walk<'_, '_, G> {
    /// Goes down every way that a step can come out. Those that nothing can tell apart are one.
    fn branch(
        &mut self,
        from: Option<(&Position<G>, usize, Move)>,
        sequences: [usize; 2],
        odds: f64,
    ) -> Result<(), Unsolved> {
        let (game, mut distinct, mut places) = (self.game, Vec::new(), HashMap::default());
        let (left, mut bytes) = (MOST_NODES.saturating_sub(self.nodes) as usize, Vec::new());
        let mut stop = None;
        let ways = branches(left, |chance| {
            stop = stop.or_else(|| self.count_node().err());
            let position = stop.is_none().then(|| Position::reach(game, from, chance))?;
            chance.pending().is_none().then_some(())?;
            let has_drawn = !chance.script().is_empty();
            if has_drawn {
                game.key(&position.state, &mut bytes);
            }
            Some(*places.entry((xxh3_128(&bytes), position.recalls)).or_insert_with(|| {
                // Only the luck is kept, since there may be very many.
                distinct.push((
                    Luck::Outcomes(chance.script().into()),
                    (!has_drawn).then_some(position),
                    0.0,
                ));
                distinct.len() - 1
            }))
        });
        stop.map_or(Ok(()), |stop| Err(Unsolved::Stopped(stop)))?;
        if self.nodes > MOST_NODES || self.path.depth() > DEEPEST {
            return Err(Unsolved::TooLarge);
        }
        for (place, probability) in ways.ok_or(Unsolved::TooLarge)? {
            distinct[place.expect("a whole way has a position")].2 += probability;
        }
        for (luck, position, probability) in distinct {
            let position =
                position.unwrap_or_else(|| Position::reach(game, from, &mut luck.generator()));
            self.path.push(from.map_or(0, |it| it.1), luck);
            self.visit(&position, sequences, odds * probability)?;
            self.path.pop();
        }
        Ok(())
    }

    fn count_node(&mut self) -> Result<(), crate::puzzle::Stop> {
        self.nodes += 1;
        if !self.nodes.is_multiple_of(1024) {
            return Ok(());
        }
        let bytes = 500 * self.known.len() + 150 * self.tree.leaves.len();
        self.job.check(Progress { states: self.known.len() as u64, ..Progress::default() }, bytes)
    }

    fn visit(
        &mut self,
        position: &Position<G>,
        sequences: [usize; 2],
        odds: f64,
    ) -> Result<(), Unsolved> {
        let Some(mover) = position.mover(self.game) else {
            let ending = Ending::of(self.game, &position.state)?;
            ending.add_to(&mut self.tree.endings);
            self.tree.leaves.entry(sequences).or_default().add(&ending.gains, odds);
            return Ok(());
        };
        let (moves, decisions) = (position.moves(self.game), &mut self.tree.decisions[mover]);
        let at = *self.known.entry(position.recalls[mover]).or_insert_with(|| {
            let (first, step) = (
                decisions.last().map_or(1, |it| it.sequences.end),
                self.path.keep(&mut self.tree.steps),
            );
            let (parent, arrivals) = (sequences[mover], BTreeMap::new());
            decisions.push(Decision {
                parent,
                sequences: first..first + moves.len(),
                step,
                arrivals,
            });
            decisions.len() - 1
        });
        *decisions[at].arrivals.entry(sequences[1 - mover]).or_default() += odds;
        for (place, (sequence, mv)) in decisions[at].sequences.clone().zip(moves).enumerate() {
            let mut later = sequences;
            later[mover] = sequence;
            self.branch(Some((position, place, mv)), later, odds)?;
        }
        Ok(())
    }
}
