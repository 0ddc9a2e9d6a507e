//! Short cuts: spreads out from every position of a winning line at once, and then takes the
//! shortest way through all that it has seen.

use std::collections::VecDeque;

use ruleplay_core::{Move, Solve, Status};

use super::store::{NodeId, Store};
use super::{GuidedSearch, Stop};
use crate::puzzle::problem::no_chance;

const GOAL: NodeId = NodeId::MAX;
/// Of a line, runs of up to this many moves are tried without.
const LONGEST_CUT: usize = 12;

/// The moves of the first nodes of a store, and where each leads.
#[derive(Default)]
struct Graph {
    edges: Vec<(Move, NodeId)>,
    ends: Vec<usize>,
}

impl<G: Solve> GuidedSearch<'_, G> {
    /// A shorter line than `line`, if there is one among so many positions round it.
    pub(super) fn short_cut(
        &mut self,
        line: &[Move],
        most_states: u64,
    ) -> Result<Option<Vec<Move>>, Stop> {
        if let Some(shorter) = self.without_idle_moves(line)? {
            return Ok(Some(shorter));
        }
        let (game, mut store, mut graph) = (self.game, Store::default(), Graph::default());
        let mut state = self.start.clone();
        let (mut next, mut key, mut moves) = (state.clone(), Vec::new(), Vec::new());
        for &mv in line {
            game.key(&state, &mut key);
            store.enter(&key, 0, mv);
            game.apply(&mut state, mv, &mut no_chance());
        }
        let on_line = store.len();
        while graph.ends.len() < on_line
            || (graph.ends.len() < store.len() && (store.len() as u64) < most_states)
        {
            self.guide.unpack(store.key(graph.ends.len() as NodeId), &mut state);
            game.legal_moves(&state, &mut moves);
            for &mv in &moves {
                next.clone_from(&state);
                game.apply(&mut next, mv, &mut no_chance());
                if game.status(&next) == Status::Playing(0) {
                    game.key(&next, &mut key);
                    let (node, is_new) = store.enter(&key, 0, mv);
                    graph.edges.push((mv, node));
                    if is_new {
                        self.count(|| {
                            store.bytes() + size_of_val(&*graph.edges) + 24 * graph.ends.len()
                        })?;
                    }
                } else if self.goal.is_reached(game, &next) {
                    graph.edges.push((mv, GOAL));
                }
            }
            graph.ends.push(graph.edges.len());
        }
        Ok(graph.shortest_line().filter(|shortest| shortest.len() < line.len()))
    }

    /// A push that was not needed changes every later position, so no short cut would rejoin the
    /// line. But the moves after it may still win without it.
    fn without_idle_moves(&mut self, line: &[Move]) -> Result<Option<Vec<Move>>, Stop> {
        let (game, mut kept, mut rest) = (self.game, Vec::new(), line);
        let mut state = self.start.clone();
        let (mut trial, mut legal) = (state.clone(), Vec::new());
        while let Some((&mv, after)) = rest.split_first() {
            let cut = (1..rest.len().min(LONGEST_CUT + 1)).rev().find_map(|cut| {
                trial.clone_from(&state);
                let played = rest[cut..].iter().take_while(|mv| {
                    game.legal_moves(&trial, &mut legal);
                    legal.contains(mv) && {
                        game.apply(&mut trial, **mv, &mut no_chance());
                        true
                    }
                });
                let played = played.count();
                self.goal.is_reached(game, &trial).then(|| &rest[cut..cut + played])
            });
            self.look_up()?;
            rest = cut.unwrap_or_else(|| {
                kept.push(mv);
                game.apply(&mut state, mv, &mut no_chance());
                after
            });
        }
        Ok((kept.len() < line.len()).then_some(kept))
    }
}

impl Graph {
    fn shortest_line(&self) -> Option<Vec<Move>> {
        let mut came_by = vec![None; self.ends.len()];
        let mut waiting = VecDeque::from([0]);
        while let Some(from) = waiting.pop_front() {
            let start = if from == 0 { 0 } else { self.ends[from - 1] };
            for &(mv, to) in &self.edges[start..self.ends[from]] {
                if to == GOAL {
                    let back = std::iter::successors(Some((from, mv)), |&(node, _)| came_by[node]);
                    let mut line: Vec<_> = back.map(|(_, mv)| mv).collect();
                    line.reverse();
                    return Some(line);
                } else if let Some(way @ None) = came_by.get_mut(to as usize).filter(|_| to != 0) {
                    *way = Some((from, mv));
                    waiting.push_back(to as usize);
                }
            }
        }
        None
    }
}
