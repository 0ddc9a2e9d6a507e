//! What cards cost and score, so that a report can compare like with like.

use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{Comparison, Expr, Offer, Op, PlaceId, Rules, Storage};

/// The printed numbers that a choice holds against a variable, and those that are named as a price.
pub(super) struct PriceList(Vec<PlaceId>);

pub(super) fn is_name_of_points(name: &str) -> bool {
    ["points", "score", "vp", "victory"].iter().any(|it| name.to_lowercase().starts_with(it))
}

impl PriceList {
    pub fn new(rules: &Rules) -> PriceList {
        let (program, mut limits) = (&rules.program, Vec::<&Expr>::new());
        let is_means = |storage| match storage {
            Storage::Place(id) => {
                let place = &program.places[id];
                let is_number = place.ty.names.is_none() && place.ty.may_be(Kinds::NUMBER);
                place.name.is_some() && place.is_mutable() && is_number
            }
            _ => false,
        };
        for arm in program.reachable(0).into_iter().flat_map(|it| program.blocks[it].exit.arms()) {
            let Offer::Members { range, .. } = &arm.offer else { continue };
            let Some(filter) = &range.filter else { continue };
            filter.walk(&mut |expr| {
                if let Op::Compare { comparison, .. } = expr.op
                    && !matches!(comparison, Comparison::Equal | Comparison::NotEqual)
                    && expr.reads(program, is_means)
                {
                    limits.push(expr);
                }
            });
        }
        let printed = program.places.of(Some(Class::Card));
        let prices = printed.filter(|(id, place)| {
            let name = place.name.as_deref().unwrap_or_default().to_lowercase();
            let is_limit =
                limits.iter().any(|it| it.reads(program, |it| it == Storage::Place(*id)));
            let is_named = name.starts_with("cost") || name.starts_with("price");
            !place.is_mutable() && place.ty.names.is_none() && (is_limit || is_named)
        });
        PriceList(prices.map(|(id, _)| id).collect())
    }

    /// All its parts together.
    pub fn of(&self, rules: &Rules, card: usize) -> Option<i64> {
        let parts = self.0.iter().map(|&place| rules.start().memory.load(rules, place, card));
        parts.filter_map(|it| it.as_number()).map(i64::from).reduce(|sum, part| sum + part)
    }

    pub fn points(rules: &Rules, card: usize) -> Option<i64> {
        let mut printed = rules.program.places.of(Some(Class::Card));
        let (place, _) = printed.find(|it| it.1.name.as_deref().is_some_and(is_name_of_points))?;
        rules.start().memory.load(rules, place, card).as_number().map(i64::from)
    }

    pub fn names(&self, rules: &Rules) -> Vec<String> {
        self.0.iter().filter_map(|&place| rules.program.places[place].name.clone()).collect()
    }
}
