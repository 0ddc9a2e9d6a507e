//! What each seat has seen of a game.

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_bgl_ir::{Exposure, PlaceId, Rules, Slot};
use ruleplay_core::{Seat, Viewer};

use super::events::LogEntry;
use super::flow::Flow;
use super::identities::{CardIds, TokenIds};
use super::latest::Outcomes;
use super::lines::What;
use super::monitor::Monitor;
use super::pools::Pools;
use super::position::Position;
use super::secrets::Secrets;
use super::shown::Shown;

#[derive(Clone)]
pub(crate) struct Sight {
    pub(super) tokens: TokenIds,
    pub(super) cards: CardIds,
    /// By seat, in a game with unseen cards.
    pub(super) pools: Vec<Pools>,
    pub(super) latest: Outcomes,
    pub(super) secrets: Secrets,
    pub(super) monitor: Option<Box<Monitor>>,
    /// Of the last move.
    pub(super) log: Vec<LogEntry>,
    /// The steps that it took to find what the last move gave away.
    pub(super) deduction_steps: u64,
    /// In a game with secrets: each move, each roll's total, and each shuffle's cards from the
    /// bottom up. The game follows from these.
    pub(super) draws: Vec<u32>,
}

impl Sight {
    /// Before the setup.
    pub(super) fn new(rules: &Rules, flow: &Flow) -> Sight {
        let mut state = rules.before_setup().clone();
        state.make_room(rules);
        let (world, memory, tokens) = (&rules.world, &state.memory, TokenIds::new(rules));
        let position = Position { rules, memory, tokens: &tokens };
        let hides_cards =
            (0..world.decks.len()).any(|it| rules.steady_audience(it) != Audience::EVERYONE);
        let pools = Pools::new(world.cards.len());
        Sight {
            monitor: flow.needs_labels.then(|| Box::new(Monitor::new(position))),
            tokens,
            cards: CardIds::new(rules, memory),
            pools: vec![pools; if hides_cards { world.players } else { 0 }],
            latest: Outcomes::default(),
            secrets: Secrets::default(),
            log: Vec::new(),
            deduction_steps: 0,
            draws: Vec::new(),
        }
    }

    /// `clone_from` for the same rules, which keeps its memory.
    pub(super) fn copy_from(&mut self, other: &Sight) {
        let Sight { tokens, cards, pools, latest, secrets, monitor, log, deduction_steps, draws } =
            self;
        tokens.copy_from(&other.tokens);
        cards.copy_from(&other.cards);
        pools.iter_mut().zip(&other.pools).for_each(|(own, other)| own.copy_from(other));
        latest.copy_from(&other.latest);
        secrets.clone_from(&other.secrets);
        monitor.clone_from(&other.monitor);
        log.clone_from(&other.log);
        *deduction_steps = other.deduction_steps;
        draws.clone_from(&other.draws);
    }

    /// Who can follow the card that is held there, if one is.
    #[inline]
    pub(super) fn followers(&self, rules: &Rules, memory: &Memory, slot: Slot) -> Audience {
        let address = || Position { rules, memory, tokens: &self.tokens }.address(slot);
        let reference = self.monitor.as_ref().and_then(|it| it.tracking.reference(address()));
        reference.map_or(Audience::EVERYONE, |reference| reference.followed_by)
    }

    /// Who sees a declared slot, or was told what it holds.
    #[inline]
    pub fn audience(&self, rules: &Rules, memory: &Memory, slot: Slot) -> Audience {
        let (position, followers) =
            (Position { rules, memory, tokens: &self.tokens }, self.followers(rules, memory, slot));
        match rules.exposure(memory, slot) {
            Exposure::Secret => followers.meet(self.secrets.audience(position, slot)),
            Exposure::Open | Exposure::Working => followers,
        }
    }

    /// The last roll or choice that a viewer saw go into a place.
    pub fn latest(&self, viewer: Viewer, place: PlaceId) -> Option<Shown> {
        Some(self.latest.seen_in(place, viewer)?.value.to(viewer))
    }

    /// Who made the last move, and the value or else the label that a viewer saw them choose.
    pub fn last_choice(&self, viewer: Viewer) -> Option<(Seat, Result<Shown, u32>)> {
        let entry = self.log.first().filter(|it| it.audience.includes(viewer))?;
        let What::Chose { seat, .. } = entry.what else { return None };
        Some((seat, entry.outcome(viewer)))
    }

    /// For an unseen card: a number that it shares with the cards that a seat cannot tell it from,
    /// or `None` if there are none.
    #[inline]
    pub fn pool(&self, seat: Seat, card: usize) -> Option<usize> {
        let pools = &self.pools[seat];
        (!pools.is_single(card)).then(|| pools.of(card))
    }

    /// The cards that a seat can tell from all others, in a game with unseen cards.
    pub fn known_cards(&self, seat: Seat) -> impl Iterator<Item = usize> {
        self.pools.get(seat).into_iter().flat_map(Pools::singles)
    }
}
