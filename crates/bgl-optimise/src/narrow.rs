//! Finds what setup has settled: narrower types, and the places that no longer change. Native code
//! relies on these without a check.

use ruleplay_bgl_ir::infer::infer_from_state;
use ruleplay_bgl_ir::kinds::{Kinds, Type};
use ruleplay_bgl_ir::state::Phase;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{BlockId, Lifetime, Place, PlaceId, Program, Rules};

/// Returns the blocks that play can still reach.
pub(super) fn narrow(rules: &Rules, program: &mut Program) -> Vec<BlockId> {
    let memory = &rules.start().memory;
    if !matches!(memory.phase(), Phase::Running | Phase::Deciding) {
        return Vec::new();
    }
    let places = &rules.program.places;
    let mut held: Vec<_> = places.iter().map(|(id, place)| held(rules, id, place)).collect();
    // A loop that is under way has members to come that nothing will gather again.
    for active in rules.program.loops_round(memory.block()) {
        let member = rules.program.loops[active].member;
        held[member] = places[member].ty;
    }
    infer_from_state(&rules.world, program, memory.block(), &held);
    program.reachable(memory.block())
}

/// The type of what a place holds at the start.
fn held(rules: &Rules, id: PlaceId, place: &Place) -> Type {
    let (world, memory, mut ty) = (&rules.world, &rules.start().memory, Type::default());
    if place.lifetime != Lifetime::AcrossDecisions {
        return ty;
    }
    let add = |index| ty = ty.join(world.type_of(memory.load(rules, id, index)));
    if place.class == Some(Class::Token) {
        memory.each_token(rules, add);
        // Tokens yet to come may lack it.
        ty = ty.join(Kinds::MISSING);
    } else {
        place.indices(world).for_each(add);
    }
    ty.only(place.ty.kinds)
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    #[test]
    fn what_only_setup_assigns_is_constant() {
        let case = Case::new("SETUP { goal = 3  G[1, 1].v = 7 } n = 0", "n += goal + G[1, 1].v");
        assert_eq!(case.before(), "n = (n + (goal + G[1, 1].v))");
        assert_eq!(case.folded(), "n = (n + 10)");
    }

    #[test]
    fn what_play_assigns_or_chance_sets_is_not() {
        let case = Case::new("SETUP { ROLL 1 TO 6 AS goal } n = 0", "n = goal");
        assert_eq!(case.folded(), "n = goal");
    }

    #[test]
    fn a_variable_that_is_sure_to_be_set_needs_no_check() {
        let case = Case::new("", "IF f.row > 1 { a = f } b = f  c = a");
        assert_eq!(case.before(), "if (f.row > 1); a = check(f); b = check(f); c = check(a)");
        assert_eq!(case.folded(), "if (f.row > 1); a = f; b = f; c = check(a)");
    }
}
