//! A loop that is done for all its members at once.

use std::collections::BTreeMap;

use ruleplay_bgl_ir::{BlockId, Expr, PlaceId, SetId};

#[derive(Default)]
pub struct Bulk {
    /// No member is in two of one place.
    pub fills: Vec<Fill>,
    pub search: Option<Search>,
    /// What the loop would count towards the limit on work: so much in any case, and so much for
    /// each member of these sets.
    pub work: (u32, BTreeMap<SetId, u32>),
    /// Each is a fault, unless it is empty.
    pub faults: Vec<SetId>,
    pub assumes_unstacked: bool,
    /// The blocks of the loop, and the one after it.
    pub body: Vec<BlockId>,
    pub done: BlockId,
}

pub struct Fill {
    pub members: SetId,
    /// `None` for the owners of the fields' tokens.
    pub place: Option<PlaceId>,
    pub value: Expr,
}

/// Only the members before the one that is found count towards the work in full.
pub struct Search {
    pub members: SetId,
    /// The query for the first that passes, the variable that takes it, and where play then goes.
    pub first: Expr,
    pub into: PlaceId,
    pub then: BlockId,
    /// What the pass that finds it counts.
    pub last_work: u32,
}
