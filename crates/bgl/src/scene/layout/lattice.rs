//! Straightens a sketch of a graph, so that every edge runs across or down.

use super::graph::Graph;
use super::map::Point;

/// Whole-numbered places, if they show the graph with no flaw.
pub(super) fn fit(graph: &Graph, sketch: &[Point]) -> Option<Vec<Point>> {
    let (across, down): (Vec<_>, Vec<_>) = graph.edges.iter().partition(|&&(a, b)| {
        (sketch[a].0 - sketch[b].0).abs() >= (sketch[a].1 - sketch[b].1).abs()
    });
    let (xs, ys): (Vec<f32>, Vec<f32>) = sketch.iter().copied().unzip();
    let (xs, ys) = (ranks(&xs, &across, &down)?, ranks(&ys, &down, &across)?);
    let places: Vec<Point> = xs.into_iter().zip(ys).collect();
    (graph.flaws(&places) == 0).then_some(places)
}

/// One coordinate: the ends of an edge `along` the axis keep their order, and those of an edge
/// `athwart` it are level. `None` if these contradict each other.
fn ranks(sketch: &[f32], along: &[(usize, usize)], athwart: &[(usize, usize)]) -> Option<Vec<f32>> {
    let mut ranks = vec![0; sketch.len()];
    for _ in 0..=2 * sketch.len() {
        let before = ranks.clone();
        for &(a, b) in along {
            let (low, high) = if sketch[a] < sketch[b] { (a, b) } else { (b, a) };
            ranks[high] = ranks[high].max(ranks[low] + 1);
        }
        for &(a, b) in athwart {
            let level = ranks[a].max(ranks[b]);
            (ranks[a], ranks[b]) = (level, level);
        }
        if ranks == before {
            return Some(ranks.into_iter().map(|rank: u32| rank as f32).collect());
        }
    }
    None
}
