//! Fields as a graph, and how well a layout shows it.

use std::collections::BTreeSet;

use super::map::Point;

pub(super) struct Graph {
    pub neighbours: Vec<Vec<usize>>,
    /// Each once, whichever way it leads.
    pub edges: Vec<(usize, usize)>,
}

impl Graph {
    pub fn new(nodes: usize, links: impl IntoIterator<Item = (usize, usize)>) -> Graph {
        let edges: BTreeSet<_> = links.into_iter().map(|(a, b)| (a.min(b), a.max(b))).collect();
        let mut neighbours = vec![Vec::new(); nodes];
        for &(a, b) in &edges {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        Graph { neighbours, edges: edges.into_iter().collect() }
    }

    pub fn len(&self) -> usize {
        self.neighbours.len()
    }

    /// Nearest first.
    pub fn reached_from(&self, starts: impl IntoIterator<Item = usize>) -> Vec<usize> {
        self.spread(starts, &mut vec![None; self.len()])
    }

    /// The steps from `start` to each node of a graph that is all one group.
    pub fn distances(&self, start: usize) -> Vec<f32> {
        let mut steps = vec![None; self.len()];
        self.spread([start], &mut steps);
        steps.into_iter().flatten().map(|steps| steps as f32).collect()
    }

    /// The sets of nodes that are joined, each in ascending order.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let mut steps = vec![None; self.len()];
        let mut groups = Vec::new();
        for node in 0..self.len() {
            if steps[node].is_none() {
                let mut group = self.spread([node], &mut steps);
                group.sort_unstable();
                groups.push(group);
            }
        }
        groups
    }

    fn spread(
        &self,
        starts: impl IntoIterator<Item = usize>,
        steps: &mut [Option<u32>],
    ) -> Vec<usize> {
        let mut reached: Vec<usize> = starts.into_iter().collect();
        reached.iter().for_each(|&start| steps[start] = Some(0));
        let mut next = 0;
        while let Some(&node) = reached.get(next) {
            for &near in &self.neighbours[node] {
                if steps[near].is_none() {
                    steps[near] = steps[node].map(|steps| steps + 1);
                    reached.push(near);
                }
            }
            next += 1;
        }
        reached
    }

    /// The nodes of a line or a loop, in its order.
    pub fn along_chain(&self) -> Vec<usize> {
        let end = self.neighbours.iter().position(|near| near.len() == 1);
        let mut order = vec![end.unwrap_or(0)];
        while order.len() < self.len() {
            let before = order.len().checked_sub(2).map(|index| order[index]);
            let mut onward = self.neighbours[order[order.len() - 1]].iter().copied();
            order.push(onward.find(|&near| Some(near) != before).expect("the chain goes on"));
        }
        order
    }

    /// How many things would mislead a player: edges that cross, and, far worse, nodes that lie on
    /// each other or on an edge.
    pub fn flaws(&self, places: &[Point]) -> usize {
        let side =
            |a: Point, b: Point, c: Point| (b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0);
        let mean = self.edges.iter().map(|&(a, b)| distance(places[a], places[b])).sum::<f32>()
            / self.edges.len() as f32;
        let mut flaws = 0;
        for (index, &(from, to)) in self.edges.iter().enumerate() {
            let (a, b) = (places[from], places[to]);
            let crosses = |&&(c, d): &&(usize, usize)| {
                let (c, d) = (places[c], places[d]);
                side(a, b, c) * side(a, b, d) < 0.0 && side(c, d, a) * side(c, d, b) < 0.0
            };
            let lies_on = |&node: &usize| {
                let (c, length) = (places[node], distance(a, b));
                let is_between = distance(a, c).max(distance(b, c)) <= length;
                node != from
                    && node != to
                    && is_between
                    && side(a, b, c).abs() <= length * mean * 0.08
            };
            flaws += self.edges[..index].iter().filter(crosses).count();
            flaws += 5 * (0..self.len()).filter(lies_on).count();
        }
        flaws + 20 * pairs(places).filter(|&(a, b)| distance(a, b) < mean * 0.15).count()
    }
}

pub(super) fn distance(a: Point, b: Point) -> f32 {
    ((a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)).sqrt()
}

pub(super) fn pairs(places: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    let later = |(index, &a): (usize, &Point)| places[..index].iter().map(move |&b| (a, b));
    places.iter().enumerate().flat_map(later)
}

/// Moved so that the least of each coordinate is 0.
pub(super) fn normalised(places: Vec<Point>) -> Vec<Point> {
    let least = |of: fn(&Point) -> f32| places.iter().map(of).fold(f32::MAX, f32::min);
    let (left, top) = (least(|it| it.0), least(|it| it.1));
    places.into_iter().map(|(x, y)| (x - left, y - top)).collect()
}
