//! Counts every sequence of decisions down to a depth.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use ruleplay_core::{Game, Inspect, Move, Notation, Rng, Status, Watch};

use crate::job::on_each_thread;
use crate::{Example, Watcher};

/// The deepest count that may be asked for: the answer has an entry for each depth.
pub const MAX_DEPTH: usize = 1_000_000;

/// The tree is cut into this many branches a thread, so that the threads finish together.
const BRANCHES_PER_THREAD: usize = 128;

/// A tree that is still narrow at this depth is cut there.
const DEEPEST_CUT: usize = 24;

/// Each pass aims at this many times the work of the one before, so the earlier ones cost little.
const GROWTH_PER_PASS: f64 = 12.0;

/// A turn of more decisions is not followed.
const LONGEST_TURN: usize = 1_000;

/// What a depth is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Decisions(usize),
    /// A turn is all that one player decides until another is to move, or the game ends.
    Turns(usize),
}

impl Depth {
    pub fn count(self) -> usize {
        let (Depth::Decisions(count) | Depth::Turns(count)) = self;
        count
    }

    fn with(self, count: usize) -> Depth {
        if let Depth::Turns(_) = self { Depth::Turns(count) } else { Depth::Decisions(count) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Perft {
    /// Entry `i` is the number of sequences of exactly `i + 1` decisions or turns. A count that was
    /// stopped has the depths that it finished.
    pub counts: Vec<u64>,
    /// The shortest sequence that ends in a fault. The last decisions of a depth are counted
    /// without being played, so a fault in one of them is not seen.
    pub fault: Option<Example>,
}

/// Counts the sequences of 1 to `depth` decisions. A finished game is not extended, and each
/// branch draws from its own copy of the seed's stream.
pub fn perft<G: Inspect + Notation + Watch>(
    game: &G,
    seed: u64,
    deepest: Depth,
    threads: usize,
    watcher: &mut dyn Watcher,
) -> Perft {
    let depth = deepest.count();
    let (mut found, mut fault_reported) = (Found::default(), false);
    // Deepening by passes leaves whole counts to report when the watcher stops the job.
    while found.counts.len() < depth {
        if found.counts.last() == Some(&0) {
            found.counts.resize(depth, 0);
            break;
        }
        let watch = |fault: Option<&[Move]>| {
            if let Some(path) = fault.filter(|_| !fault_reported) {
                fault_reported = true;
                watcher.first_fault(&Example::of_moves(game, seed, path));
            }
            watcher.wants_to_stop()
        };
        match pass(game, seed, deepest.with(next_depth(&found.counts).min(depth)), threads, watch) {
            Some(deeper) => found = deeper,
            None => break,
        }
        watcher.progress(found.counts.len() as u64);
    }
    let fault = found.fault.map(|path| Example::of_moves(game, seed, &path));
    Perft { counts: found.counts, fault }
}

/// Growth is measured over two depths, since many games take turns of two unlike decisions.
fn next_depth(counts: &[u64]) -> usize {
    let &[.., earlier, _, last] = counts else { return counts.len() + 1 };
    let growth = (last as f64 / earlier as f64).sqrt().max(1.0);
    let step = GROWTH_PER_PASS.log(growth).round() as usize;
    counts.len() + step.clamp(1, counts.len())
}

/// Counts down to `depth`, unless `watch`, which is told of faults, asks for a stop.
fn pass<G: Game>(
    game: &G,
    seed: u64,
    depth: Depth,
    threads: usize,
    mut watch: impl FnMut(Option<&[Move]>) -> bool,
) -> Option<Found> {
    let mut chance = Rng::chance(seed);
    let root = Node::new(game.start(&mut chance), chance);
    let mut trunk = Walker::new(game, &root, depth, None);
    let branches = trunk.cut(threads * BRANCHES_PER_THREAD);
    let mut found = trunk.found;

    let stop = AtomicBool::new(watch(found.fault.as_deref()));
    let (next_branch, first_fault) = (AtomicUsize::new(0), OnceLock::new());
    let work = || {
        let mut walker = Walker::new(game, &root, depth, Some(&first_fault));
        while let Some(branch) = branches.get(next_branch.fetch_add(1, Relaxed)) {
            walker.count_below(branch, &stop);
        }
        walker.found
    };
    let tick = || _ = stop.fetch_or(watch(first_fault.get().map(Vec::as_slice)), Relaxed);
    let parts = on_each_thread(threads.min(branches.len()), work, tick);
    parts.into_iter().for_each(|part| found.merge(part));
    watch(found.fault.as_deref());
    found.counts.resize(depth.count(), 0);
    (!stop.into_inner()).then_some(found)
}

#[derive(Default)]
struct Found {
    counts: Vec<u64>,
    fault: Option<Vec<Move>>,
}

impl Found {
    #[inline]
    fn count(&mut self, played: usize, moves: u64) {
        if self.counts.len() <= played {
            self.counts.resize(played + 1, 0);
        }
        self.counts[played] += moves;
    }

    fn note_fault(&mut self, path: Vec<Move>) {
        if self.fault.as_ref().is_none_or(|known| (path.len(), &path) < (known.len(), known)) {
            self.fault = Some(path);
        }
    }

    fn merge(&mut self, other: Found) {
        other.counts.into_iter().enumerate().for_each(|(played, moves)| self.count(played, moves));
        other.fault.into_iter().for_each(|path| self.note_fault(path));
    }
}

/// A position on the line being walked.
#[derive(Clone)]
struct Node<S> {
    state: S,
    chance: Rng,
    /// The move that led here.
    arrival: Move,
    untried: Vec<Move>,
    /// Where turns are counted: how many are over, and the decisions of the one under way.
    turns: (usize, usize),
}

impl<S> Node<S> {
    fn new(state: S, chance: Rng) -> Node<S> {
        Node { state, chance, arrival: Move(0), untried: Vec::new(), turns: (0, 0) }
    }
}

/// Walks depth first on a stack of its own, whose nodes are reused.
struct Walker<'a, G: Game> {
    game: &'a G,
    depth: Depth,
    /// Entry `i` is the position after `i` decisions.
    line: Vec<Node<G::State>>,
    found: Found,
    first_fault: Option<&'a OnceLock<Vec<Move>>>,
}

impl<'a, G: Game> Walker<'a, G> {
    fn new(
        game: &'a G,
        root: &Node<G::State>,
        depth: Depth,
        first_fault: Option<&'a OnceLock<Vec<Move>>>,
    ) -> Self {
        Walker { game, depth, line: vec![root.clone()], found: Found::default(), first_fault }
    }

    /// Counts the top of the tree, and returns the paths to the positions still to be counted.
    fn cut(&mut self, wanted: usize) -> Vec<Vec<Move>> {
        let mut paths = vec![Vec::new()];
        for played in 0..DEEPEST_CUT {
            if paths.len() >= wanted {
                break;
            }
            for path in std::mem::take(&mut paths) {
                self.follow(&path);
                self.visit(played);
                let moves = &self.line[played].untried;
                paths.extend(moves.iter().map(|&mv| [&path[..], &[mv]].concat()));
            }
        }
        paths
    }

    fn count_below(&mut self, path: &[Move], stop: &AtomicBool) {
        self.follow(path);
        let mut played = path.len();
        self.visit(played);
        while !stop.load(Relaxed) {
            if let Some(mv) = self.line[played].untried.pop() {
                self.step(played, mv);
                played += 1;
                self.visit(played);
            } else if played > path.len() {
                played -= 1;
            } else {
                return;
            }
        }
    }

    fn follow(&mut self, path: &[Move]) {
        path.iter().enumerate().for_each(|(played, &mv)| self.step(played, mv));
    }

    /// Makes entry `played + 1` of the line from the entry before it.
    #[inline]
    fn step(&mut self, played: usize, mv: Move) {
        if self.line.len() == played + 1 {
            self.line.push(self.line[played].clone());
        }
        let (above, below) = self.line.split_at_mut(played + 1);
        let (parent, child) = (&above[played], &mut below[0]);
        child.state.clone_from(&parent.state);
        child.chance.clone_from(&parent.chance);
        child.arrival = mv;
        self.game.apply(&mut child.state, mv, &mut child.chance);
        if let (Depth::Turns(_), (over, decisions)) = (self.depth, parent.turns) {
            let goes_on = self.game.status(&child.state) == self.game.status(&parent.state);
            child.turns = if goes_on { (over, decisions + 1) } else { (over + 1, 0) };
        }
    }

    /// Counts the moves of an entry, and leaves in it those that must be played.
    #[inline]
    fn visit(&mut self, played: usize) {
        let node = &mut self.line[played];
        self.game.legal_moves(&node.state, &mut node.untried);
        let is_deepest = match (self.depth, node.turns) {
            (Depth::Decisions(depth), _) => {
                self.found.count(played, node.untried.len() as u64);
                played + 1 >= depth
            }
            (Depth::Turns(depth), (over, decisions)) => {
                if over > 0 && decisions == 0 {
                    self.found.count(over - 1, 1);
                }
                over == depth || decisions == LONGEST_TURN
            }
        };
        if node.untried.is_empty() && self.game.status(&node.state) == Status::Fault {
            self.note_fault(played);
        } else if is_deepest {
            node.untried.clear();
        }
    }

    #[cold]
    fn note_fault(&mut self, played: usize) {
        let path: Vec<_> = self.line[1..=played].iter().map(|node| node.arrival).collect();
        self.first_fault.map(|first| first.get_or_init(|| path.clone()));
        self.found.note_fault(path);
    }
}
