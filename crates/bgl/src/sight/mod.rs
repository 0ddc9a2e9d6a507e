//! Who sees what: views, events, and guesses at the rest.
//!
//! A watched game tells a `Recorder` of all that it does, which keeps the [`Knowledge`].

mod belief;
mod deduce;
mod draws;
mod ending;
mod events;
mod flow;
mod identities;
mod knowledge;
mod labels;
mod latest;
mod lines;
mod monitor;
mod phrases;
mod pools;
mod position;
mod recorder;
mod secrets;
mod shown;
mod story;
mod tracking;
mod view;
mod watching;

use std::sync::Arc;

use ruleplay_bgl_ir::interpret::Tracer;
use ruleplay_bgl_ir::state::{Memory, State};
use ruleplay_bgl_ir::{BlockId, Engine, PlaceId, Rules, Storage};
use ruleplay_core::{Account, Event, Fit, History, Move, Outcome, Rng, Seat, Status, Viewer};

use belief::{Beliefs, Chain, Guessing};
use events::Narrator;
use recorder::Opener;
use watching::Watching;

use crate::deck_order::DeckOrder;

pub(crate) use knowledge::Sight;
pub use shown::Shown;
pub use view::{CardView, DeckView, Entry, FieldView, Latest, Offered, Target, TokenView, View};

/// What each seat has seen of a game, and what bots have made of that.
#[derive(Clone)]
pub struct Knowledge {
    pub(crate) sight: Sight,
    beliefs: Beliefs,
}

/// Watches the games of one set of rules.
pub(crate) struct Witness {
    watching: Watching,
    opener: Opener,
    guessing: Guessing,
}

impl Witness {
    pub fn new(rules: Arc<Rules>, engine: Option<Arc<dyn Engine>>) -> Witness {
        let watching = Watching::new(rules, engine);
        Witness {
            opener: Opener::new(&watching),
            guessing: Guessing::new(&watching.rules),
            watching,
        }
    }

    pub fn compile_at_once(&self) {
        self.watching.compile_at_once();
    }

    /// Whether a working variable or attribute may hold what some seat cannot know.
    pub fn may_be_unknown(&self, place: PlaceId) -> bool {
        self.watching.flow.taint.storages.contains(&Storage::Place(place))
    }

    /// Whether it follows each read, or tries out each move's other outcomes.
    pub fn is_slow(&self) -> bool {
        self.watching.flow.needs_labels || self.watching.flow.may_give_draws_away
    }

    /// About the nanoseconds that it took to find what the last move gave away.
    pub fn deduction_cost(knowledge: &Knowledge) -> u64 {
        const STEP: u64 = 12;
        knowledge.sight.deduction_steps * STEP
    }

    /// Runs the rules for another tracer.
    pub fn trace(
        &self,
        state: &mut State,
        from: BlockId,
        chance: &mut Rng,
        tracer: &mut impl Tracer,
    ) {
        self.watching.run(state, from, chance, tracer);
    }

    /// Whether everyone can tell that play has come to this block.
    pub fn is_evident(&self, block: BlockId) -> bool {
        self.watching.flow.is_evident(block)
    }

    /// The text of a label that was chosen.
    pub fn label(&self, label: u32) -> &str {
        self.watching.phrases.text(label)
    }

    pub fn deck_order(&self) -> &DeckOrder {
        self.guessing.order(&self.watching.rules)
    }

    /// Room for [`Witness::restart`].
    pub fn blank(&self) -> (State, Knowledge) {
        (self.watching.rules.start().clone(), Knowledge::of(self.opener.sight.clone()))
    }

    pub fn restart(&self, state: &mut State, knowledge: &mut Knowledge, chance: &mut Rng) {
        self.opener.set_up(&self.watching, (state, &mut knowledge.sight), None, chance);
    }

    #[inline]
    pub fn apply(&self, state: &mut State, knowledge: &mut Knowledge, mv: Move, chance: &mut Rng) {
        recorder::apply(&self.watching, (state, &mut knowledge.sight), mv, None, chance);
    }

    pub fn events(&self, knowledge: &Knowledge, viewer: Viewer) -> Vec<Event> {
        let Watching { rules, phrases, .. } = &self.watching;
        Narrator { rules, phrases, viewer }.tell_all(&knowledge.sight.log)
    }

    pub fn view(
        &self,
        (memory, knowledge): (&Memory, &Knowledge),
        viewer: Viewer,
        progress: (Status, Option<Outcome>),
    ) -> View {
        let mut view = view::of(&self.watching, (memory, &knowledge.sight), viewer, progress);
        ending::explain(&self.watching, (memory, &knowledge.sight), &mut view);
        view
    }

    /// `view` is of `now`, and `last` is the move that led there, with what it was played in.
    pub fn account(
        &self,
        (memory, knowledge): (&Memory, &Knowledge),
        last: Option<(&State, &Knowledge, Move, &Rng)>,
        view: View,
    ) -> Account<View> {
        let now = (memory, &knowledge.sight);
        let Some((state, Knowledge { sight, .. }, mv, chance)) = last else {
            return story::of_setup(&self.watching, now, view);
        };
        story::of_move(&self.watching, story::Played { state, sight, mv, chance }, now, view)
    }

    pub fn add_seen(
        &self,
        (memory, knowledge): (&Memory, &Knowledge),
        seat: Seat,
        key: &mut Vec<u8>,
    ) {
        belief::add_seen(self.viewpoint(seat), (memory, &knowledge.sight), key);
    }

    /// It never looks at the true position, only at what the seat has seen of the game.
    pub fn guesser<'a>(
        &'a self,
        knowledge: &'a Knowledge,
        seat: Seat,
    ) -> impl FnMut(&mut Rng, &mut State) -> Fit {
        // The first guess does the work, so that a search's clock counts it.
        let mut chain = None;
        move |rng, guess| chain.get_or_insert_with(|| self.chain(knowledge, seat)).guess(rng, guess)
    }

    pub fn redeal(
        &self,
        knowledge: &Knowledge,
        seat: Seat,
        rng: &mut Rng,
    ) -> Option<(State, Knowledge)> {
        let (state, sight) = self.chain(knowledge, seat).redeal(rng)?;
        Some((state, Knowledge::of(sight)))
    }

    pub fn history(&self, knowledge: &Knowledge) -> History {
        self.viewpoint(0).history(&knowledge.sight.draws)
    }

    /// The seat has chosen a move that leads to this block.
    pub fn answer(&self, state: &mut State, from: BlockId, seat: Seat) -> Option<u64> {
        belief::answer(self.viewpoint(seat), state, from)
    }

    pub fn retrace(&self, knowledge: &Knowledge, mut visit: impl FnMut(&State, &Knowledge)) {
        belief::retrace(self.viewpoint(0), &knowledge.sight.draws, |(state, sight)| {
            visit(state, &Knowledge::of(sight.clone()));
        });
    }

    fn chain(&self, knowledge: &Knowledge, seat: Seat) -> Chain<'_> {
        knowledge.beliefs.chain(self.viewpoint(seat), &knowledge.sight.draws)
    }

    fn viewpoint(&self, seat: Seat) -> belief::Viewpoint<'_> {
        self.guessing.viewpoint(&self.watching, &self.opener, seat)
    }
}

impl Knowledge {
    fn of(sight: Sight) -> Knowledge {
        Knowledge { sight, beliefs: Beliefs::default() }
    }

    /// Takes on what was seen of another game of the same rules, and not its bots' work.
    pub(crate) fn copy_from(&mut self, other: &Knowledge) {
        self.sight.copy_from(&other.sight);
    }
}
