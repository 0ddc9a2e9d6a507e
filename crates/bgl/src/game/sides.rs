//! The players' attributes that results know of.

use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{PlaceId, Rules};
use ruleplay_core::{Seat, Side};

pub(super) struct Sides(Vec<(&'static str, PlaceId)>);

impl Sides {
    pub fn new(rules: &Rules) -> Sides {
        let find = |kind| {
            let mut places = rules.program.places.of(Some(Class::Player));
            Some((
                kind,
                places.find(|(_, it)| it.is_declared() && it.name.as_deref() == Some(kind))?.0,
            ))
        };
        Sides(["team", "role"].into_iter().filter_map(find).collect())
    }

    #[inline]
    pub fn each(&self, rules: &Rules, memory: &Memory, visit: &mut dyn FnMut(Seat, Side)) {
        for &(kind, place) in &self.0 {
            for seat in 0..rules.world.players {
                if let Some(number) = memory.load(rules, place, seat).as_number() {
                    visit(seat, Side { kind, number });
                }
            }
        }
    }

    pub fn name(&self, rules: &Rules, side: Side) -> String {
        let place = self.0.iter().find(|it| it.0 == side.kind);
        rules
            .world
            .number_name(side.number, place.and_then(|it| rules.program.places[it.1].ty.names))
    }
}
