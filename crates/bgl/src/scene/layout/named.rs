//! Lays out the fields that are declared one by one: by their `AT`, else by their neighbours, else
//! in a square.

use std::collections::{BTreeSet, HashMap, HashSet};

use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::world::Location;
use ruleplay_core::scene::{Ground, Link};

use super::graph::{Graph, normalised};
use super::map::{Map, Point, snake, square};
use super::springs;

/// A line or a loop of more fields than this is folded into a snake.
const LONGEST_CHAIN: usize = 16;
/// The searches for a good layout take the square of these.
const MOST_SPRUNG_FIELDS: usize = 300;
const MOST_SPRUNG_LINKS: usize = 1_200;
/// Positions that would make a board wider than this keep only their order.
const WIDEST: f32 = 64.0;

pub(super) fn maps(rules: &Rules) -> Vec<Map> {
    let named = rules.world.fields.iter().enumerate().filter_map(|(field, it)| match &it.place {
        Location::Named(_) => Some((field, pin(rules, field))),
        Location::Board(_) => None,
    });
    let (fields, ats): (Vec<usize>, Vec<_>) = named.unzip();
    let graph = graph_of(rules, &fields);
    let (mut pinned, mut loose, mut maps) = (Vec::new(), Vec::new(), Vec::new());
    let map = |members: &[usize], place: &dyn Fn(&Graph) -> Vec<Point>| {
        let members: Vec<usize> = members.iter().map(|&member| fields[member]).collect();
        let places = place(&graph_of(rules, &members));
        let links = links(rules, &members);
        let ground = if links.is_empty() { Ground::Tiles } else { Ground::Points };
        Map { ground, fields: members.into_iter().zip(places).collect(), links, ..Map::default() }
    };
    for group in graph.groups() {
        if group.iter().any(|&member| ats[member].is_some()) {
            pinned.extend(group);
        } else if group.len() == 1 {
            loose.extend(group);
        } else {
            maps.push(map(&group, &by_neighbours));
        }
    }
    pinned.sort_unstable();
    let pins: Vec<_> = pinned.iter().map(|&member| ats[member]).collect();
    maps.insert(0, map(&pinned, &|graph| by_pins(graph, &pins)));
    maps.push(map(&loose, &|graph| square(graph.len())));
    maps
}

/// Twice a field's `AT`, so that a link can lie midway between its ends.
fn pin(rules: &Rules, field: usize) -> Option<(i32, i32)> {
    let at = |field: usize| match &rules.world.fields[field].place {
        Location::Named(name) => rules.looks.fields[name].1,
        Location::Board(_) => None,
    };
    let ends = rules.world.fields[field].ends.filter(|_| at(field).is_none());
    let [from, to] = ends.map_or([field; 2], |ends| ends.map(|it| it as usize));
    let (from, to) = (at(from)?, at(to)?);
    Some((from.0.saturating_add(to.0), from.1.saturating_add(to.1)))
}

/// Each listing of a neighbour, by index into `fields`.
fn listings(rules: &Rules, fields: &[usize]) -> BTreeSet<(usize, usize)> {
    let index: HashMap<usize, usize> = fields.iter().copied().zip(0..).collect();
    let mut listed = BTreeSet::new();
    for (from, &field) in fields.iter().enumerate() {
        let neighbours = rules.world.fields[field].neighbours.iter();
        let neighbours = neighbours.filter_map(|&to| index.get(&(to as usize)));
        listed.extend(neighbours.filter(|&&to| to != from).map(|&to| (from, to)));
    }
    listed
}

fn graph_of(rules: &Rules, fields: &[usize]) -> Graph {
    Graph::new(fields.len(), listings(rules, fields))
}

fn links(rules: &Rules, fields: &[usize]) -> Vec<Link> {
    let listed = listings(rules, fields);
    let link = |&(from, to): &(usize, usize)| match listed.contains(&(to, from)) {
        true => (from < to).then_some(Link::Path { from, to }),
        false => Some(Link::OneWay { from, to }),
    };
    listed.iter().filter_map(link).collect()
}

fn by_neighbours(graph: &Graph) -> Vec<Point> {
    let is_chain = graph.neighbours.iter().all(|near| near.len() <= 2);
    let is_open = graph.edges.len() < graph.len();
    if is_chain && (is_open || graph.len() > LONGEST_CHAIN) {
        let mut places = vec![(0.0, 0.0); graph.len()];
        let order = graph.along_chain();
        let shape = if is_open { snake(order.len()) } else { rectangle(order.len()) };
        order.into_iter().zip(shape).for_each(|(node, place)| places[node] = place);
        places
    } else if graph.len() <= MOST_SPRUNG_FIELDS && graph.edges.len() <= MOST_SPRUNG_LINKS {
        springs::lay_out(graph)
    } else {
        square(graph.len())
    }
}

/// Clockwise round the edge, from the top left.
fn rectangle(count: usize) -> Vec<Point> {
    let half = count.div_ceil(2);
    let (width, height) = (half - half / 2, half / 2);
    let place = |index: usize| {
        let along = index % half;
        let (x, y) = (along.min(width), along.saturating_sub(width));
        let (x, y) = if index < half { (x, y) } else { (width - x, height - y) };
        (x as f32, y as f32)
    };
    (0..count).map(place).collect()
}

/// A field with no `AT`, or with one that is taken, gets the free place nearest to where it belongs.
fn by_pins(graph: &Graph, pins: &[Option<(i32, i32)>]) -> Vec<Point> {
    let distinct: Vec<_> =
        pins.iter().flatten().copied().collect::<BTreeSet<_>>().into_iter().collect();
    let scaled: HashMap<_, _> = distinct.iter().copied().zip(scale(&distinct)).collect();
    let mut room = Room::default();
    let mut first = HashSet::new();
    let mut places: Vec<Option<Point>> = pins
        .iter()
        .map(|pin| pin.filter(|&pin| first.insert(pin)).map(|pin| scaled[&pin]))
        .collect();
    places.iter().flatten().for_each(|&place| room.take(place));
    let pinned = (0..pins.len()).filter(|&node| pins[node].is_some());
    for node in graph.reached_from(pinned) {
        if places[node].is_none() {
            let near: Vec<Point> =
                graph.neighbours[node].iter().filter_map(|&it| places[it]).collect();
            let mean = |of: fn(&Point) -> f32| near.iter().map(of).sum::<f32>() / near.len() as f32;
            let wish =
                pins[node].map_or_else(|| (mean(|it| it.0), mean(|it| it.1)), |pin| scaled[&pin]);
            places[node] = Some(room.take_nearest(wish));
        }
    }
    normalised(places.into_iter().flatten().collect())
}

/// The unit is the distance of the closest two, and `y` counts upwards as on a grid.
fn scale(pins: &[(i32, i32)]) -> Vec<Point> {
    let apart = |a: &(i32, i32), b: &(i32, i32)| a.0.abs_diff(b.0).max(a.1.abs_diff(b.1));
    let mut unit = u32::MAX;
    for (index, pin) in pins.iter().enumerate() {
        for other in &pins[index + 1..] {
            if other.0.abs_diff(pin.0) >= unit || unit == 1 {
                break;
            }
            unit = unit.min(apart(pin, other));
        }
    }
    let axis = |of: fn(&(i32, i32)) -> i32| -> Vec<f32> {
        let values: Vec<i32> = pins.iter().map(of).collect::<BTreeSet<_>>().into_iter().collect();
        let from_least = |value: i32| value.abs_diff(values[0]) as f32 / unit as f32;
        let is_sparse = values.last().is_some_and(|&most| from_least(most) > WIDEST);
        let rank = |value| values.partition_point(|&other| other < value) as f32;
        pins.iter().map(of).map(|it| if is_sparse { rank(it) } else { from_least(it) }).collect()
    };
    axis(|pin| pin.0).into_iter().zip(axis(|pin| pin.1)).map(|(x, y)| (x, -y)).collect()
}

/// The whole-numbered places that lie too near a field.
#[derive(Default)]
struct Room {
    taken: HashSet<(i32, i32)>,
    /// For each place that was wished for, how far the search around it has come.
    searched: HashMap<(i32, i32), i32>,
}

impl Room {
    fn take(&mut self, (x, y): Point) {
        for x in [x.floor(), x.ceil()] {
            self.taken.extend([y.floor(), y.ceil()].map(|y| (x as i32, y as i32)));
        }
    }

    fn take_nearest(&mut self, wish: Point) -> Point {
        let (x, y) = (wish.0.round() as i32, wish.1.round() as i32);
        let reach = self.searched.entry((x, y)).or_default();
        loop {
            let far = *reach;
            let ring = (-far..=far).flat_map(|it| [(it, -far), (far, it), (it, far), (-far, it)]);
            let free = ring.filter(|(across, down)| !self.taken.contains(&(x + across, y + down)));
            if let Some((across, down)) =
                free.min_by_key(|(across, down)| across.abs() + down.abs())
            {
                self.taken.insert((x + across, y + down));
                return ((x + across) as f32, (y + down) as f32);
            }
            *reach += 1;
        }
    }
}
