//! A BGL game behind the [`Game`] contract, on either engine.

mod counting;
mod deals;
mod describe;
mod key;
mod parts;
mod position;
mod price_list;
mod repeats;
mod resources;
mod running_score;
mod seeing;
mod sharing;
mod sides;
mod standings;

use std::sync::{Arc, OnceLock};

use ruleplay_bgl_ir::explain::explain;
use ruleplay_bgl_ir::interpret::Executor;
use ruleplay_bgl_ir::liveness::Liveness;
use ruleplay_bgl_ir::state::{Phase, State};
use ruleplay_bgl_ir::{BlockId, Ending, Engine, Exit, Rules};
use ruleplay_core::{
    Diagnostic, Facts, Game, IllegalMove, Inspect, Move, NamedMove, Notation, Outcome, Results,
    Rng, Scoring, Seat, SeatSet, Sharing, Side, Site, Solve, Source, Status, Viewer, play_randomly,
};

use self::counting::HeadStart;
use self::parts::Choices;
use self::resources::Resources;
use self::running_score::RunningScore;
use self::sides::Sides;
use self::standings::Standings;
use crate::features::Book;
use crate::moves;
use crate::scene::Plan;
use crate::sight::{Knowledge, Witness};

pub struct BglGame {
    rules: Arc<Rules>,
    /// The interpreter, if there is none.
    engine: Option<Arc<dyn Engine>>,
    sharing: Sharing,
    sides: Sides,
    /// What stands in for the setup, if anything does.
    beginning: Option<Box<(State, Knowledge)>>,
    // A plain playtest needs none of these.
    witness: OnceLock<Box<Witness>>,
    head_start: OnceLock<HeadStart>,
    running_score: OnceLock<Option<RunningScore>>,
    liveness: OnceLock<Liveness>,
    choices: OnceLock<Choices>,
    resources: OnceLock<Resources>,
    blind_decks: OnceLock<Vec<bool>>,
    plan: OnceLock<Box<Plan>>,
    features: OnceLock<Box<Book>>,
}

impl BglGame {
    pub fn new(rules: Arc<Rules>, engine: Arc<dyn Engine>) -> BglGame {
        BglGame { engine: Some(engine), ..BglGame::interpreted(rules) }
    }

    /// Has every game start from a position that play has reached.
    pub fn begin_at(&mut self, state: State, knowledge: Knowledge) {
        self.beginning = Some(Box::new((state, knowledge)));
    }

    pub fn interpreted(rules: Arc<Rules>) -> BglGame {
        let (witness, head_start, running_score, liveness, choices, plan, features) =
            Default::default();
        BglGame {
            sharing: sharing::of(&rules),
            sides: Sides::new(&rules),
            rules,
            engine: None,
            beginning: None,
            witness,
            head_start,
            running_score,
            liveness,
            choices,
            resources: OnceLock::new(),
            blind_decks: OnceLock::new(),
            plan,
            features,
        }
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// Has watched games run as native code from the first, and not only once many have been.
    pub fn compile_for_watching(&self) {
        self.witness().compile_at_once();
    }

    /// Visits each position of a game with secrets so far, from the setup on. A redeal has no seed
    /// to be played again from.
    pub fn retrace(&self, knowledge: &Knowledge, visit: impl FnMut(&State, &Knowledge)) {
        self.witness().retrace(knowledge, visit);
    }

    #[inline]
    fn witness(&self) -> &Witness {
        self.witness
            .get_or_init(|| Box::new(Witness::new(Arc::clone(&self.rules), self.engine.clone())))
    }

    pub(crate) fn liveness(&self) -> &Liveness {
        self.liveness.get_or_init(|| Liveness::new(&self.rules.program))
    }

    #[inline]
    fn book(&self) -> &Book {
        self.features
            .get_or_init(|| Box::new(Book::new(&self.rules, self.liveness(), self.witness())))
    }

    fn choices(&self) -> &Choices {
        self.choices.get_or_init(|| Choices::new(&self.rules))
    }

    /// Takes a state back to the start, and returns the block that the setup goes on in, if it does.
    #[inline]
    fn reset(&self, state: &mut State) -> Option<BlockId> {
        let start = self.beginning.as_ref().map_or_else(|| self.rules.start(), |it| &it.0);
        state.clone_from(start);
        (start.memory.phase() == Phase::Running).then(|| start.memory.block())
    }

    /// Makes a move, and returns the block that it leads to.
    #[inline]
    fn choose(&self, state: &mut State, mv: Move) -> BlockId {
        let block = state.memory.block();
        let decision = self.rules.program.decision(block);
        let arm = state.memory.choose(&self.rules, block, mv);
        arm.map_or(decision.timeout, |arm| decision.arms[arm].then)
    }

    /// Bare code draws only from a plain generator.
    #[inline]
    fn run(&self, state: &mut State, from: BlockId, chance: &mut Rng) {
        #[cold]
        #[inline(never)]
        fn interpret(rules: &Rules, state: &mut State, from: BlockId, chance: &mut Rng) {
            Executor::new(rules, state, chance, u64::MAX).run(from);
        }
        match &self.engine {
            Some(engine) if chance.is_plain() => engine.run(state, from, chance),
            _ => interpret(&self.rules, state, from, chance),
        }
    }

    #[inline]
    fn standings<'a>(&'a self, state: &'a State) -> Option<Standings<'a>> {
        let (rules, memory) = (&*self.rules, &state.memory);
        match (memory.phase(), &rules.program.blocks[memory.block()].exit) {
            (Phase::Ended, Exit::End { ending, .. }) => Some(Standings { rules, memory, ending }),
            _ => None,
        }
    }
}

impl Game for BglGame {
    type State = State;

    fn facts(&self) -> &Facts {
        &self.rules.facts
    }

    fn sharing(&self) -> Sharing {
        self.sharing
    }

    fn starts_midway(&self) -> bool {
        self.beginning.is_some()
    }

    fn start(&self, chance: &mut Rng) -> State {
        let mut state = self.rules.start().clone();
        self.restart(&mut state, chance);
        state
    }

    #[inline]
    fn restart(&self, state: &mut State, chance: &mut Rng) {
        if let Some(from) = self.reset(state) {
            self.run(state, from, chance);
        }
    }

    #[inline]
    fn status(&self, state: &State) -> Status {
        match self.standings(state) {
            Some(Standings { ending: Ending::Stuck, .. }) => Status::Stuck,
            Some(_) => Status::Over,
            None if state.memory.phase() == Phase::Faulted => Status::Fault,
            None => Status::Playing(state.memory.mover(&self.rules)),
        }
    }

    #[inline]
    fn legal_moves(&self, state: &State, moves: &mut Vec<Move>) {
        moves.clear();
        if state.memory.phase() == Phase::Deciding {
            state.memory.moves(&self.rules, state.memory.block()).for_each(|mv| moves.push(mv));
        }
    }

    #[inline]
    fn apply(&self, state: &mut State, mv: Move, chance: &mut Rng) {
        let from = self.choose(state, mv);
        self.run(state, from, chance);
    }

    #[inline]
    fn results(&self, state: &State) -> Option<Results> {
        Some(self.standings(state)?.results())
    }

    #[inline]
    fn scores(&self, state: &State, scores: &mut [i64]) -> Option<Scoring> {
        self.standings(state)?.scores(scores)
    }

    #[inline]
    fn sides(&self, state: &State, visit: &mut dyn FnMut(Seat, Side)) {
        self.sides.each(&self.rules, &state.memory, visit);
    }

    fn side_name(&self, side: Side) -> String {
        self.sides.name(&self.rules, side)
    }

    fn have_chosen(&self, state: &State) -> Option<SeatSet> {
        let (rules, memory) = (&*self.rules, &state.memory);
        let pending = (memory.phase() == Phase::Deciding).then(|| memory.block())?;
        let &arm = rules.script.together.get(&pending)?;
        let seats = (0..rules.world.players)
            .filter(|&seat| memory.load(rules, arm, seat).as_number() >= Some(0));
        Some(SeatSet(seats.map(|seat| SeatSet::only(seat).0).sum()))
    }

    fn timeout_loses(&self, state: &State) -> bool {
        state.memory.phase() != Phase::Deciding
            || !self
                .rules
                .script
                .lenient
                .contains(&self.rules.program.decision(state.memory.block()).span)
    }

    fn outcome(&self, state: &State) -> Option<Outcome> {
        Some(self.standings(state)?.outcome())
    }

    #[inline]
    fn site(&self, state: &State) -> Site {
        let (span, reason) =
            match (state.memory.fault(), &self.rules.program.blocks[state.memory.block()].exit) {
                (Some(fault), _) => (fault.span, fault.reason()),
                (None, Exit::End { ending, span }) => (*span, standings::reason(ending)),
                _ => (self.rules.program.decision(state.memory.block()).span, Site::DECISION),
            };
        Site { line: Some(self.rules.source.line(span.start)), reason }
    }

    #[inline]
    fn playout(
        &self,
        state: &mut State,
        chance: &mut Rng,
        choices: &mut Rng,
        cap: u32,
        scratch: &mut Vec<Move>,
    ) -> u32 {
        if state.memory.phase() != Phase::Deciding {
            return 0;
        }
        let are_plain = chance.is_plain() && choices.is_plain();
        match &self.engine {
            Some(engine) if are_plain => engine.playout(state, chance, choices, cap),
            _ => play_randomly(self, state, chance, choices, cap, scratch),
        }
    }
}

impl Notation for BglGame {
    fn named_moves(&self, state: &State) -> Vec<NamedMove> {
        moves::named(&self.rules, &state.memory)
    }

    fn parse_move(&self, state: &State, name: &str) -> Result<Move, IllegalMove> {
        moves::parse(&self.named_moves(state), name)
    }
}

impl Inspect for BglGame {
    fn position(&self, state: &State) -> serde_json::Value {
        position::Printer::new(&self.rules, &state.memory).json()
    }

    fn describe(&self, state: &State) -> String {
        position::Printer::new(&self.rules, &state.memory).text()
    }

    fn explain(&self, state: &State) -> Option<Diagnostic> {
        explain(&self.rules, &state.memory)
    }

    fn source(&self) -> Option<&Source> {
        Some(&self.rules.source)
    }
}

impl Solve for BglGame {
    fn key(&self, state: &State, key: &mut Vec<u8>) {
        key::write(
            (&self.rules, &state.memory),
            self.liveness(),
            (Viewer::Referee, &|_| true),
            key,
        );
    }

    fn state_bytes(&self, _state: &State) -> usize {
        size_of::<State>() + self.rules.layout.kept
    }
}
