//! The shortest solution of a puzzle, and whether it is the only one.

use std::collections::{BTreeSet, HashMap};

use ruleplay_core::{FullGame, Goal, Match, Move, Rng, SeatResult, Status};
use serde::Serialize;

const MOST_OTHERS: usize = 3;

#[derive(Serialize)]
pub(super) struct Solutions {
    pub shortest: Solution,
    /// Whether none can be shorter.
    pub is_optimal: bool,
    /// How many have that length, if the search got so far.
    pub ways: Option<u64>,
    /// The shortest of each that wins by other rules, or at another line.
    pub others: Vec<Solution>,
    /// Whether every position was looked at, so that there are no further such.
    pub is_complete: bool,
}

#[derive(Serialize)]
pub(super) struct Solution {
    pub length: usize,
    pub moves: String,
}

/// A position whose moves are yet to be tried, with how many shortest lines lead to it.
struct Reached<State> {
    state: State,
    node: usize,
    ways: u64,
}

/// Goes through the positions by their distance from the start, up to so many.
pub(super) fn solutions<G: FullGame>(
    game: &G,
    (line, is_optimal): (&[Move], bool),
    most: usize,
) -> Solutions {
    let solution = |line: &[Move]| {
        let names = Match::new(game, 0).name_line(line);
        Solution { length: line.len(), moves: game.join_moves(&names) }
    };
    let manner =
        |end: &G::State| (game.site(end), game.as_puzzle().map(|it| it.rules_in_force(end)));
    let (goal, chance, mut solved) =
        (Goal::any(SeatResult::Win), &mut Rng::chance(0), Match::new(game, 0));
    let mut layer = vec![Reached { state: solved.state().clone(), node: 0, ways: 1 }];
    line.iter().for_each(|&mv| solved.apply(mv));
    let (mut manners, mut others, mut ways) =
        (BTreeSet::from([manner(solved.state())]), Vec::new(), None);
    let (mut key, mut moves, mut tree) = (Vec::new(), Vec::new(), vec![(0, Move(0))]);
    game.key(&layer[0].state, &mut key);
    // By key: the depth, and the place in its layer.
    let (mut known, mut depth) = (HashMap::from([(key.clone(), (0, 0))]), 0);
    while !layer.is_empty() && tree.len() < most {
        let (mut next, mut wins) = (Vec::<Reached<G::State>>::new(), 0_u64);
        depth += 1;
        for from in &layer {
            game.legal_moves(&from.state, &mut moves);
            for &mv in moves.iter().take(most.saturating_sub(tree.len())) {
                let mut state = from.state.clone();
                game.apply(&mut state, mv, chance);
                if let Status::Playing(_) = game.status(&state) {
                    game.key(&state, &mut key);
                    let (at, place) = *known.entry(key.clone()).or_insert_with(|| {
                        next.push(Reached { state, node: tree.len(), ways: 0 });
                        tree.push((from.node, mv));
                        (depth, next.len() - 1)
                    });
                    if at == depth {
                        next[place].ways = next[place].ways.saturating_add(from.ways);
                    }
                } else if goal.is_reached(game, &state) {
                    wins = wins.saturating_add(from.ways);
                    if others.len() < MOST_OTHERS && manners.insert(manner(&state)) {
                        let back = std::iter::successors(Some((from.node, mv)), |it| {
                            (it.0 > 0).then(|| tree[it.0])
                        });
                        let mut line = Vec::from_iter(back.map(|it| it.1));
                        line.reverse();
                        others.push(solution(&line));
                    }
                }
            }
        }
        ways = ways.or((depth == line.len() && tree.len() < most).then_some(wins));
        layer = next;
    }
    let is_complete = tree.len() < most && others.len() < MOST_OTHERS;
    Solutions { shortest: solution(line), is_optimal, ways, others, is_complete }
}
