//! Counted play, and what play costs.

use ruleplay_bgl_ir::interpret::{Counter, Executor};
use ruleplay_bgl_ir::layout::header;
use ruleplay_bgl_ir::state::{Phase, State};
use ruleplay_bgl_ir::{BlockId, Rules};
use ruleplay_core::{
    Cost, Coverage, Deal, Earning, Move, OfferedCard, Parts, Profile, Rng, Seat, Step,
    count_randomly,
};

use super::deals::{Dealer, blind_decks};
use super::resources::{Auditor, Resources};
use super::{BglGame, parts};

/// What every game counts on its way to [`Rules::start`].
pub(super) struct HeadStart {
    passages: Vec<(usize, u64)>,
    fields: Vec<usize>,
    gains: Vec<(usize, Seat, u64)>,
}

impl HeadStart {
    fn new(rules: &Rules) -> HeadStart {
        let mut coverage = Coverage::new(rules.counters());
        coverage.begin_game();
        rules.trace_head_start(Counter { rules, coverage: &mut coverage });
        let used = |counts: &[u64]| {
            Vec::from_iter(counts.iter().copied().enumerate().filter(|it| it.1 > 0))
        };
        HeadStart {
            passages: used(coverage.passages()),
            fields: used(coverage.fields()).into_iter().map(|it| it.0).collect(),
            gains: coverage
                .first_holders()
                .map(|(card, seat)| (card, seat, coverage.gains()[card]))
                .collect(),
        }
    }

    #[inline]
    fn add_to(&self, coverage: &mut Coverage) {
        self.passages.iter().for_each(|&(passage, times)| coverage.count_passage(passage, times));
        self.fields.iter().for_each(|&field| coverage.count_field(field));
        self.gains.iter().for_each(|&(card, seat, times)| coverage.count_gain(card, seat, times));
    }
}

impl BglGame {
    fn resources(&self) -> &Resources {
        self.resources.get_or_init(|| Resources::new(&self.rules))
    }

    /// Takes a step on a copy, which `run` plays from a block.
    fn try_step(
        &self,
        step: Step<State>,
        run: impl FnOnce(&mut State, BlockId, &mut Rng),
    ) -> State {
        let (mut state, mut chance) = (step.state.clone(), step.chance.clone());
        if let Some(from) = self.begin_step(&mut state, step.mv) {
            run(&mut state, from, &mut chance);
        }
        state
    }

    fn begin_step(&self, state: &mut State, mv: Option<Move>) -> Option<BlockId> {
        match mv {
            Some(mv) => Some(self.choose(state, mv)),
            None => self.reset(state),
        }
    }

    #[inline]
    fn run_counted(
        &self,
        state: &mut State,
        from: BlockId,
        chance: &mut Rng,
        coverage: &mut Coverage,
    ) {
        let engine = self.engine.as_ref().filter(|_| chance.is_plain());
        if engine
            .and_then(|it| {
                it.run_counted((state, from), (chance, &mut Rng::choices(0)), 0, coverage)
            })
            .is_none()
        {
            let counter = Counter { rules: &self.rules, coverage };
            Executor::traced(&self.rules, state, chance, u64::MAX, counter).run(from);
        }
    }
}

impl Profile for BglGame {
    fn parts(&self) -> Parts {
        parts::parts(&self.rules, self.choices(), self.resources().list(&self.rules))
    }

    #[inline]
    fn choice_of(&self, state: &State, mv: Move) -> Option<usize> {
        self.choices().of_move(&self.rules, &state.memory, mv)
    }

    #[inline]
    fn card_of(&self, state: &State, mv: Move) -> Option<OfferedCard> {
        self.choices().card_of_move(&self.rules, &state.memory, mv)
    }

    fn holder(&self, state: &State, card: usize) -> Option<Seat> {
        self.rules.world.decks[state.memory.deck_of(&self.rules, card)].owner
    }

    fn amounts(&self, state: &mut State, seat: Seat, amounts: &mut Vec<i64>) {
        amounts.clear();
        self.resources().add_amounts(&self.rules, state, seat..seat + 1, amounts);
    }

    fn deals(&self, step: Step<State>, visit: &mut dyn FnMut(Deal)) {
        let blind_decks = self.blind_decks.get_or_init(|| blind_decks(&self.rules));
        if blind_decks.contains(&true) {
            let mut dealer = Dealer { rules: &self.rules, blind_decks, visit };
            self.try_step(step, |state, from, chance| {
                self.witness().trace(state, from, chance, &mut dealer)
            });
        }
    }

    fn earnings(&self, step: Step<State>, visit: &mut dyn FnMut(Earning)) -> u64 {
        let mut auditor = Auditor::new((&self.rules, self.resources()), visit);
        // Only the interpreter tells which passage it runs.
        let after = self.try_step(step, |state, from, chance| {
            Executor::traced(&self.rules, state, chance, u64::MAX, &mut auditor).run(from);
        });
        auditor.settle(&after.memory);
        auditor.cost
    }

    fn coverage(&self) -> Coverage {
        Coverage::new(self.rules.counters())
    }

    #[inline]
    fn restart_counted(&self, state: &mut State, chance: &mut Rng, coverage: &mut Coverage) {
        coverage.begin_game();
        if self.beginning.is_none() {
            self.head_start.get_or_init(|| HeadStart::new(&self.rules)).add_to(coverage);
        }
        if let Some(from) = self.reset(state) {
            self.run_counted(state, from, chance, coverage);
        }
    }

    #[inline]
    fn apply_counted(
        &self,
        state: &mut State,
        mv: Move,
        chance: &mut Rng,
        coverage: &mut Coverage,
    ) {
        Counter { rules: &self.rules, coverage }.begin_move(&state.memory, mv);
        let from = self.choose(state, mv);
        self.run_counted(state, from, chance, coverage);
    }

    #[inline]
    fn playout_counted(
        &self,
        state: &mut State,
        (chance, choices): (&mut Rng, &mut Rng),
        cap: u32,
        coverage: &mut Coverage,
    ) -> u32 {
        let (from, is_waiting) = (state.memory.block(), state.memory.phase() == Phase::Deciding);
        let engine =
            self.engine.as_ref().filter(|_| is_waiting && chance.is_plain() && choices.is_plain());
        let played =
            engine.and_then(|it| it.run_counted((state, from), (chance, choices), cap, coverage));
        played.unwrap_or_else(|| count_randomly(self, state, (chance, choices), cap, coverage))
    }

    fn measure(&self, state: &mut State, mv: Option<Move>, chance: &mut Rng) -> Cost {
        let from = self.begin_step(state, mv);
        state.scratch.sets.clear();
        let steps =
            from.map_or(0, |from| Executor::new(&self.rules, state, chance, u64::MAX).run(from));
        // Native code goes through buried tokens one by one, and leaves moving them, and the search of sets, to the runtime.
        Cost {
            steps,
            is_slow: state.memory.count(header::BURIED, 0) > 0 || !state.scratch.sets.is_empty(),
        }
    }
}
