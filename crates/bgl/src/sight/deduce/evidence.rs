//! What a spectator has to go on.

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::state::{Memory, State};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{BlockId, Rules};
use ruleplay_core::Viewer;

use crate::sight::events::LogEntry;
use crate::sight::flow::{Flow, Site};
use crate::sight::shown::Masked;

/// One move, as all saw it.
pub(in crate::sight) struct Evidence<'a> {
    pub rules: &'a Rules,
    pub flow: &'a Flow,
    pub before: &'a State,
    pub after: &'a Memory,
    pub events: &'a [LogEntry],
    pub opening: Opening,
}

/// How a move began.
#[derive(Clone, Copy)]
pub(in crate::sight) enum Opening {
    Setup,
    /// With the block that it leads to.
    Timeout(BlockId),
    Choice {
        chosen: Pick,
        is_told: bool,
        /// The test under which any decision might have been the one.
        decoy_test: Option<BlockId>,
    },
}

/// One move of a decision.
#[derive(Clone, Copy)]
pub(in crate::sight) struct Pick {
    pub decision: BlockId,
    pub arm: usize,
    pub member: Option<Value>,
}

/// A roll or a choice that is in question.
pub(in crate::sight) struct Draw {
    /// Its index among the move's events.
    pub event: usize,
    pub what: Drawn,
}

#[derive(Clone, Copy)]
pub(in crate::sight) enum Drawn {
    Choice,
    Roll { site: Site, number: i32 },
}

impl Evidence<'_> {
    /// Whether a secret could be otherwise if this had been chosen.
    pub(super) fn matters(&self, chosen: Pick, other: Pick) -> bool {
        match self.flow.feeds.sites.get(&Site::Choice(chosen.decision)) {
            _ if other.decision != chosen.decision => true,
            None => false,
            Some(feed) if other.arm == chosen.arm => {
                feed.arms[chosen.arm].by_member && !self.looks_alike(chosen, other)
            }
            Some(feed) => feed.arms[chosen.arm].by_running || feed.arms[other.arm].by_running,
        }
    }

    /// Whether a spectator would be told the same of both.
    pub(super) fn looks_alike(&self, first: Pick, second: Pick) -> bool {
        let (rules, memory) = (self.rules, &self.before.memory);
        let shown = |pick: Pick| {
            let card = rules.world.index(Class::Card, pick.member?)?;
            Some(Masked::card(rules, memory, card).to(Viewer::Spectator))
        };
        (first.decision, first.arm) == (second.decision, second.arm)
            && (first.member == second.member
                || shown(first).is_some_and(|it| Some(it) == shown(second)))
    }

    /// The first event from this one on that everyone saw, with its index.
    pub(super) fn next_public(&self, from: usize) -> Option<(usize, &LogEntry)> {
        let mut events = self.events.iter().enumerate().skip(from);
        events.find(|(_, event)| event.audience == Audience::EVERYONE && !event.what.is_part())
    }
}
