//! A BGL game behind the [`Game`] contract, on either engine.

mod describe;
mod key;
mod parts;
mod position;
mod sharing;
mod standings;

use std::sync::{Arc, OnceLock};

use ruleplay_bgl_ir::explain::explain;
use ruleplay_bgl_ir::interpret::Executor;
use ruleplay_bgl_ir::liveness::Liveness;
use ruleplay_bgl_ir::state::{Phase, State};
use ruleplay_bgl_ir::{BlockId, Ending, Engine, Exit, Rules};
use ruleplay_core::scene::Scene;
use ruleplay_core::{
    Coverage, Diagnostic, Event, Facts, Game, Guess, IllegalMove, Inspect, Move, NamedMove,
    Notation, Outcome, Parts, Profile, Results, Rng, Seat, Sharing, Show, Site, Solve, Source,
    Status, Viewer, Watch, play_randomly,
};

use self::parts::Choices;
use self::standings::Standings;
use crate::moves;
use crate::scene::{self, Map};
use crate::sight::{self, Flow, Guesser, Knowledge, View};

pub struct BglGame {
    rules: Arc<Rules>,
    /// The interpreter, if there is none.
    engine: Option<Box<dyn Engine>>,
    sharing: Sharing,
    /// What stands in for the setup, if anything does.
    beginning: Option<Box<(State, Knowledge)>>,
    // A plain playtest needs none of these.
    flow: OnceLock<Box<Flow>>,
    liveness: OnceLock<Liveness>,
    choices: OnceLock<Choices>,
    maps: OnceLock<Vec<Map>>,
}

impl BglGame {
    pub fn new(rules: Arc<Rules>, engine: Box<dyn Engine>) -> BglGame {
        BglGame { engine: Some(engine), ..BglGame::interpreted(rules) }
    }

    /// Has every game start from a position that play has reached.
    pub fn begin_at(&mut self, state: State, knowledge: Knowledge) {
        self.beginning = Some(Box::new((state, knowledge)));
    }

    pub fn interpreted(rules: Arc<Rules>) -> BglGame {
        let (flow, liveness, choices, maps) = Default::default();
        BglGame {
            sharing: sharing::of(&rules),
            rules,
            engine: None,
            beginning: None,
            flow,
            liveness,
            choices,
            maps,
        }
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub(crate) fn flow(&self) -> &Flow {
        self.flow.get_or_init(|| Box::new(Flow::new(&self.rules)))
    }

    pub(crate) fn liveness(&self) -> &Liveness {
        self.liveness.get_or_init(|| Liveness::new(&self.rules.program))
    }

    fn choices(&self) -> &Choices {
        self.choices.get_or_init(|| Choices::new(&self.rules))
    }

    /// Only the interpreter can draw from a keyed generator.
    #[inline]
    fn run(&self, state: &mut State, from: BlockId, chance: &mut Rng) {
        #[cold]
        #[inline(never)]
        fn interpret(rules: &Rules, state: &mut State, from: BlockId, chance: &mut Rng) {
            Executor::new(rules, state, chance, u64::MAX).run(from);
        }
        match &self.engine {
            Some(engine) if !chance.is_keyed() => engine.run(state, from, chance),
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
        let start = self.beginning.as_ref().map_or_else(|| self.rules.start(), |it| &it.0);
        state.clone_from(start);
        if start.memory.phase() == Phase::Running {
            self.run(state, start.memory.block(), chance);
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
        let block = state.memory.block();
        let decision = self.rules.program.decision(block);
        let arm = state.memory.choose(&self.rules, block, mv);
        self.run(state, arm.map_or(decision.timeout, |arm| decision.arms[arm].then), chance);
    }

    #[inline]
    fn results(&self, state: &State) -> Option<Results> {
        Some(self.standings(state)?.results())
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
        let is_keyed = chance.is_keyed() || choices.is_keyed();
        match &self.engine {
            Some(engine) if !is_keyed => engine.playout(state, chance, choices, cap),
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

impl Watch for BglGame {
    type Knowledge = Knowledge;

    fn start_watched(&self, chance: &mut Rng) -> (State, Knowledge) {
        let set_up =
            || sight::start(&self.rules, self.flow(), self.rules.before_setup().clone(), chance);
        self.beginning.as_deref().cloned().unwrap_or_else(set_up)
    }

    fn apply_watched(
        &self,
        state: &mut State,
        knowledge: &mut Knowledge,
        mv: Move,
        chance: &mut Rng,
    ) {
        sight::apply(&self.rules, self.flow(), (state, knowledge), mv, chance);
    }

    fn events(&self, knowledge: &Knowledge, viewer: Viewer) -> Vec<Event> {
        knowledge.events(&self.rules, viewer)
    }
}

impl Show for BglGame {
    type View = View;

    fn view(&self, state: &State, knowledge: &Knowledge, viewer: Viewer) -> View {
        let progress = (self.status(state), self.outcome(state));
        knowledge.view(&self.rules, &state.memory, viewer, progress)
    }

    fn scene(&self, view: &View) -> Scene {
        scene::scene(&self.rules, self.maps.get_or_init(|| scene::lay_out(&self.rules)), view)
    }
}

impl Guess for BglGame {
    fn guesser<'a>(
        &'a self,
        state: &'a State,
        knowledge: &Knowledge,
        seat: Seat,
    ) -> impl FnMut(&mut Rng, &mut State) {
        let mut guesser = Guesser::new(&self.rules, state, knowledge, seat);
        move |rng, guess| guesser.guess(rng, guess)
    }

    fn seen_moves(&self, state: &State, moves: &mut Vec<Move>) {
        moves::by_place(&self.rules, &state.memory, moves);
    }

    fn seen_key(&self, state: &State, key: &mut Vec<u8>) {
        let mover = state.memory.mover(&self.rules);
        key::write(&self.rules, self.liveness(), &state.memory, Viewer::Seat(mover), key);
    }
}

impl Solve for BglGame {
    fn key(&self, state: &State, key: &mut Vec<u8>) {
        key::write(&self.rules, self.liveness(), &state.memory, Viewer::Referee, key);
    }

    fn state_bytes(&self, _state: &State) -> usize {
        size_of::<State>() + self.rules.layout.kept
    }
}

impl Profile for BglGame {
    fn parts(&self) -> Parts {
        parts::parts(&self.rules, self.choices())
    }

    fn choice_of(&self, state: &State, mv: Move) -> Option<usize> {
        self.choices().of_move(&self.rules, &state.memory, mv)
    }

    fn coverage<'a>(&self, knowledge: &'a Knowledge) -> Option<&'a Coverage> {
        Some(&knowledge.coverage)
    }
}
