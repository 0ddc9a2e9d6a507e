//! Whether a move's public effects give a hidden draw away.
//!
//! It reasons as a spectator could. From the position before the move it plays every other way in
//! which the draw might have come out, knowing nothing that is hidden and taking both sides of each
//! test that it cannot make. If each such line does something other than what everyone saw, the
//! draw is no secret. A line that cannot be followed counts as fitting.

mod line;
mod matcher;
mod offers;
mod search;

use ruleplay_core::Viewer;

use super::Audience;
use super::draws::{Draw, Drawn};
use super::events::{Happening, Witnessed};
use super::flow::Site;
use super::shown::Veiled;
use crate::ir::BlockId;
use crate::state::{Memory, Phase, State};
use crate::value::{Class, Value};
use crate::{Rules, limits};
use line::Line;
use search::Search;

/// One move, as all saw it.
pub(super) struct Evidence<'a> {
    pub rules: &'a Rules,
    pub before: &'a State,
    pub after: &'a Memory,
    pub events: &'a [Witnessed],
    pub opening: Opening,
}

/// How a move began.
#[derive(Clone, Copy)]
pub(super) enum Opening {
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
pub(super) struct Pick {
    pub decision: BlockId,
    pub arm: usize,
    pub member: Option<Value>,
}

impl Evidence<'_> {
    /// `steps` is the work that may still be done.
    pub fn gives_away(&self, draw: &Draw, steps: &mut u64) -> bool {
        if self.after.phase() == Phase::Faulted || self.events.len() >= limits::EVENTS {
            return false;
        }
        let mut search = Search::new(self, draw, steps);
        let (chosen, is_told, decoy_test) = match self.opening {
            Opening::Setup => return search.rules_out(Line::new(self, 0, 0)),
            Opening::Timeout(block) => return search.rules_out(Line::new(self, block, 1)),
            Opening::Choice { chosen, is_told, decoy_test } => (chosen, is_told, decoy_test),
        };
        let start = Line::new(self, chosen.decision, 1);
        let others = decoy_test.filter(|_| !is_told);
        let decisions = others.map_or(vec![chosen.decision], |test| {
            self.rules.flow().decisions_under(self.rules, test)
        });
        let is_in_question = |pick: &Pick| match draw.what {
            Drawn::Choice => self.matters(chosen, *pick),
            Drawn::Roll { .. } => !is_told || self.looks_alike(chosen, *pick),
        };
        decisions.into_iter().all(|decision| {
            search.picks(&start, decision).is_some_and(|picks| {
                let mut picks = picks.into_iter().filter(is_in_question);
                picks.all(|pick| search.rules_out(start.after(self.rules, pick)))
            })
        })
    }

    /// Whether a secret could be otherwise if this had been chosen.
    fn matters(&self, chosen: Pick, other: Pick) -> bool {
        match self.rules.flow().feeds.sites.get(&Site::Choice(chosen.decision)) {
            _ if other.decision != chosen.decision => true,
            None => false,
            Some(feed) if other.arm == chosen.arm => {
                feed.arms[chosen.arm].by_member && !self.looks_alike(chosen, other)
            }
            Some(feed) => feed.arms[chosen.arm].by_running || feed.arms[other.arm].by_running,
        }
    }

    /// Whether a spectator would be told the same of both.
    fn looks_alike(&self, first: Pick, second: Pick) -> bool {
        let (rules, memory) = (self.rules, &self.before.memory);
        let shown = |pick: Pick| {
            let card = rules.world.index(Class::Card, pick.member?)?;
            Some(Veiled::card(rules, memory, card).to(Viewer::Spectator))
        };
        (first.decision, first.arm) == (second.decision, second.arm)
            && (first.member == second.member
                || shown(first).is_some_and(|it| Some(it) == shown(second)))
    }

    /// The first event from this one on that everyone saw, with its index.
    fn next_public(&self, from: usize) -> Option<(usize, &Happening)> {
        let events = self.events.iter().enumerate().skip(from);
        let mut public = events.filter(|(_, event)| event.audience == Audience::Everyone);
        public.next().map(|(index, event)| (index, &event.what))
    }
}
