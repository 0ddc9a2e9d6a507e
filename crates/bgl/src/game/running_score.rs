//! The scores that a game would end with if it ended now.

use ruleplay_bgl_ir::interpret::Evaluator;
use ruleplay_bgl_ir::state::State;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{Exit, Expr, Op, PlaceId, Program, Rules, Storage};
use ruleplay_core::Scoring;

/// The steps that working out all the scores may take. It is done several times in each playout.
pub(super) const FUEL: u64 = 200;

/// The first value of the first `HIGHEST` or `LOWEST`.
pub(super) struct RunningScore {
    value: Expr,
    /// Its `this`.
    player: PlaceId,
    is_highest_best: bool,
}

impl RunningScore {
    /// `None` also if the value means nothing away from its place in the rules.
    pub fn of(rules: &Rules) -> Option<RunningScore> {
        let program = &rules.program;
        let blocks = Vec::from_iter(program.reachable(0).into_iter().map(|id| &program.blocks[id]));
        let (key, is_highest_best) = blocks.iter().find_map(|block| match &block.exit {
            Exit::End { ending, .. } => ending.score(),
            _ => None,
        })?;
        let mut stores =
            blocks.iter().flat_map(|block| &block.instructions).filter_map(|it| it.as_store());
        let (of, _, value) = stores.find(|it| it.1 == key)?;
        let Op::Variable(player) = of.op else { return None };
        let is_local = |storage| match storage {
            Storage::Place(id) => {
                id == Program::ME || (id != player && program.places[id].name.is_none())
            }
            _ => false,
        };
        (!value.reads(program, is_local)).then(|| RunningScore {
            value: value.clone(),
            player,
            is_highest_best,
        })
    }

    /// The players' variable that it is, if it is just that.
    pub fn place(&self, rules: &Rules) -> Option<PlaceId> {
        let Op::Attribute { of, attribute } = &self.value.unchecked().op else { return None };
        let place = rules.program.attributes[*attribute].places[Class::Player as usize];
        place.filter(|_| of.unchecked().op == Op::Variable(self.player))
    }

    pub fn read(
        &self,
        rules: &Rules,
        state: &mut State,
        (scores, allowed): (&mut [i64], u64),
    ) -> Option<(Scoring, u64)> {
        state.make_room(rules);
        let (seats, mut fuel) = (state.memory.in_game(), allowed);
        for seat in seats.iter() {
            state.memory.set_variable(rules, self.player, rules.world.element(Class::Player, seat));
            let mut evaluator = Evaluator::new(rules, &state.memory, &mut state.scratch, fuel);
            scores[seat] = evaluator.number(&self.value).ok()?.into();
            fuel = evaluator.fuel;
        }
        Some((Scoring { seats, is_highest_best: self.is_highest_best }, allowed - fuel))
    }
}
