//! Puts blocks in an order in which every branch goes forwards, or to the head of a loop that it is in.
//!
//! A game can be entered at any decision, so a loop may have entries besides its head.

use std::collections::BTreeSet;
use std::ops::Range;

use cranelift_codegen::Context;
use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::Block;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

#[derive(Default)]
pub(super) struct Order {
    pub blocks: Vec<Block>,
    /// A place is an index into `blocks`.
    pub places: SecondaryMap<Block, usize>,
    /// Each before those that are in it. No two have one head.
    pub loops: Vec<Loop>,
    /// By place, the loops that it is in, from the outermost.
    pub around: Vec<Vec<usize>>,
}

pub(super) struct Loop {
    pub places: Range<usize>,
    /// The places, but for its head, that are gone to from outside.
    pub side_entries: BTreeSet<usize>,
}

impl Order {
    pub fn of(context: &Context) -> Order {
        let mut order = Order::default();
        order.add(context, &Vec::from_iter(context.domtree.cfg_rpo().copied()), &[]);
        for (place, &block) in order.blocks.iter().enumerate() {
            for to in context.cfg.succ_iter(block).map(|it| order.places[it]) {
                for &it in &order.around[to] {
                    let Loop { places, side_entries } = &mut order.loops[it];
                    side_entries
                        .extend((!places.contains(&place) && to != places.start).then_some(to));
                }
            }
        }
        order
    }

    /// `region` is in reverse postorder. Branches to its first block are left out of account.
    fn add(&mut self, context: &Context, region: &[Block], around: &[usize]) {
        let nodes = std::collections::HashMap::<_, _>::from_iter(region.iter().zip(0..));
        let mut graph = DiGraph::<(), ()>::with_capacity(region.len(), 2 * region.len());
        region.iter().for_each(|_| _ = graph.add_node(()));
        for (from, &block) in region.iter().enumerate() {
            let onward = context.cfg.succ_iter(block).filter_map(|it| nodes.get(&it));
            for &to in onward.filter(|&&to| to != 0) {
                graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
            }
        }
        let mut components = kosaraju_scc(&graph);
        components.iter_mut().for_each(|it| it.sort());
        // In reverse postorder, the first block of a component comes before all that it leads to.
        components.sort_by_key(|it| it[0]);
        for component in components {
            let (first, start) = (region[component[0].index()], self.blocks.len());
            if component.len() == 1 && !graph.contains_edge(component[0], component[0]) {
                self.places[first] = start;
                self.blocks.push(first);
                self.around.push(around.to_vec());
                continue;
            }
            let number = self.loops.len();
            self.loops.push(Loop {
                places: start..start + component.len(),
                side_entries: BTreeSet::new(),
            });
            let members = Vec::from_iter(component.iter().map(|it| region[it.index()]));
            self.add(context, &members, &[around, &[number]].concat());
        }
    }
}
