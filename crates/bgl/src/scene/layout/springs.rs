//! Lays out a graph so that distances on the page follow the steps between its nodes.
//!
//! Classical scaling gives the graph's shape in space. Seen flat and relaxed, that suits most
//! boards; seen down its length as a tube, it nests the rings of a board such as Morris. Whichever sketch has
//! the fewest flaws is taken, on a lattice if it fits one.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use super::graph::{Graph, distance, normalised, pairs};
use super::lattice;
use super::map::{Point, square};

const AXES: usize = 5;
const ROUNDS: usize = 120;
/// Axes of nearly one length take many rounds to part, which a small graph can afford.
const STEPS_PER_AXIS: usize = 2_000_000;

pub(super) fn lay_out(graph: &Graph) -> Vec<Point> {
    let steps: Vec<Vec<f32>> = (0..graph.len()).map(|node| graph.distances(node)).collect();
    let axes = principal_axes(&steps);
    let flat =
        |x: usize| -> Vec<Point> { axes[x].iter().copied().zip(axes[x + 1].clone()).collect() };
    let mut sketches = vec![relaxed(flat(0), &steps)];
    // A short tube's length is among the lesser axes, and a long one's is the first.
    for (flat, depth) in (2..AXES).map(|depth| (flat(0), &axes[depth])).chain([(flat(1), &axes[0])])
    {
        let reach = depth.iter().fold(f32::EPSILON, |most, it| most.max(it.abs()));
        // The first field is most often on the outside.
        for nearness in [0.5, -0.5, 0.2, -0.2].map(|it: f32| it * depth[0].signum()) {
            let on_ring = |(&(x, y), depth): (&Point, &f32)| {
                let by = (1.0 + nearness * depth / reach) / distance((x, y), (0.0, 0.0)).max(1e-3);
                (x * by, y * by)
            };
            sketches.push(flat.iter().zip(depth).map(on_ring).collect());
        }
    }
    let on_lattice =
        |sketch: &Vec<Point>| lattice::fit(graph, &squared_up(graph, sketch, FRAC_PI_2));
    let best = sketches.iter().find_map(on_lattice);
    let places = best.or_else(|| {
        let best = sketches.iter().min_by_key(|sketch| graph.flaws(sketch))?;
        spaced(squared_up(graph, best, FRAC_PI_4))
    });
    places.map_or_else(|| square(graph.len()), in_reading_order)
}

/// The directions in which the graph is longest, by power iteration: a coordinate for each node.
fn principal_axes(steps: &[Vec<f32>]) -> Vec<Vec<f32>> {
    let count = steps.len();
    let mean = |values: &[f32]| values.iter().sum::<f32>() / count as f32;
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let squares: Vec<Vec<f32>> =
        steps.iter().map(|row| row.iter().map(|it| it * it).collect()).collect();
    let means: Vec<f32> = squares.iter().map(|row| mean(row)).collect();
    let all = mean(&means);
    let centred = |(row, own): (&Vec<f32>, &f32)| -> Vec<f32> {
        row.iter().zip(&means).map(|(square, other)| (own + other - square - all) / 2.0).collect()
    };
    let matrix: Vec<Vec<f32>> = squares.iter().zip(&means).map(centred).collect();

    let mut found: Vec<(Vec<f32>, f32)> = Vec::new();
    for axis in 0..AXES {
        // Any start does that is like no axis.
        let start = |node: usize| {
            ((node * node * node * (axis + 3) + 2) as f64).sqrt().fract() as f32 - 0.5
        };
        let mut vector: Vec<f32> = (1..=count).map(start).collect();
        // Without it a large negative value could outgrow the small positive one that is sought.
        let shift = found.last().map_or(0.0, |(_, value)| value / 2.0);
        let mut value = 0.0;
        for _ in 0..(STEPS_PER_AXIS / (count * count)).clamp(ROUNDS, 20 * ROUNDS) {
            let next = matrix.iter().zip(&vector).map(|(row, own)| dot(row, &vector) + shift * own);
            vector = next.collect();
            for (earlier, _) in &found {
                let along = dot(earlier, &vector);
                vector.iter_mut().zip(earlier).for_each(|(it, earlier)| *it -= along * earlier);
            }
            let length = dot(&vector, &vector).sqrt().max(f32::EPSILON);
            vector.iter_mut().for_each(|it| *it /= length);
            value = (length - shift).max(0.0);
        }
        found.push((vector, value));
    }
    let scaled =
        |(vector, value): (Vec<f32>, f32)| vector.iter().map(|it| it * value.sqrt()).collect();
    found.into_iter().map(scaled).collect()
}

/// Stress majorisation: each node goes where the others, the near ones above all, would have it.
fn relaxed(mut places: Vec<Point>, steps: &[Vec<f32>]) -> Vec<Point> {
    // Nodes with the same neighbours start in one place, and need a nudge to part.
    for (node, place) in places.iter_mut().enumerate() {
        *place =
            (place.0 + (node * 37 % 17) as f32 / 170.0, place.1 + (node * 53 % 19) as f32 / 190.0);
    }
    for _ in 0..ROUNDS {
        for node in 0..places.len() {
            let (here, mut sum, mut weights) = (places[node], (0.0, 0.0), 0.0);
            for (&other, &wanted) in places.iter().zip(&steps[node]).filter(|(_, it)| **it > 0.0) {
                let (weight, stretch) = (wanted.powi(-2), wanted / distance(here, other).max(1e-3));
                sum.0 += weight * (other.0 + stretch * (here.0 - other.0));
                sum.1 += weight * (other.1 + stretch * (here.1 - other.1));
                weights += weight;
            }
            places[node] = (sum.0 / weights, sum.1 / weights);
        }
    }
    places
}

/// Turned so that the edges lie as near as they can to multiples of `angle`.
fn squared_up(graph: &Graph, places: &[Point], angle: f32) -> Vec<Point> {
    let slope =
        |&(a, b): &(usize, usize)| (places[b].1 - places[a].1).atan2(places[b].0 - places[a].0);
    let slopes: Vec<f32> = graph.edges.iter().map(slope).collect();
    let askew = |turn: &f32| {
        let off =
            slopes.iter().map(|slope| (slope + turn) / angle).map(|it| (it - it.round()).abs());
        off.sum::<f32>()
    };
    let turns = (0..180).map(|step| angle * step as f32 / 180.0);
    let (sine, cosine) =
        turns.min_by(|a, b| askew(a).total_cmp(&askew(b))).unwrap_or(0.0).sin_cos();
    places.iter().map(|(x, y)| (x * cosine - y * sine, x * sine + y * cosine)).collect()
}

/// Scaled so that the closest two are 1 apart, unless that would make the board vast.
fn spaced(places: Vec<Point>) -> Option<Vec<Point>> {
    let apart = || pairs(&places).map(|(a, b)| (a.0 - b.0).abs().max((a.1 - b.1).abs()));
    let (closest, widest) = (apart().fold(f32::MAX, f32::min), apart().fold(0.0, f32::max));
    let is_fair = widest < closest * (places.len() as f32 + 8.0);
    is_fair.then(|| places.iter().map(|(x, y)| (x / closest, y / closest)).collect())
}

/// Turned and mirrored so that the fields come as nearly as they can in the order of their
/// declaration, row by row from the top left.
fn in_reading_order(places: Vec<Point>) -> Vec<Point> {
    let middle = (places.len() - 1) as f32 / 2.0;
    let drift = |of: fn(&Point) -> f32| -> f32 {
        places.iter().enumerate().map(|(node, place)| (node as f32 - middle) * of(place)).sum()
    };
    let (across, down) = (drift(|it| it.0), drift(|it| it.1));
    let turn = |&(x, y): &Point| {
        let (x, y) = (x * across.signum(), y * down.signum());
        if across.abs() > down.abs() { (y, x) } else { (x, y) }
    };
    normalised(places.iter().map(turn).collect())
}
