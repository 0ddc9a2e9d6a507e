//! Who is told a roll or a choice. One that feeds a `SECRET` is kept from those who cannot see that
//! secret, unless the rest of the move gives it away.

use super::Audience;
use super::deduce::{Evidence, Opening};
use super::events::{Happening, Witnessed};
use super::flow::Site;
use super::labels::{Label, Labels, Subject};
use crate::interpret::Evaluator;
use crate::ir::{BlockId, VariableId};
use crate::state::{Memory, Scratch, State};
use crate::{Rules, limits};

/// The draws of one move that are hidden for now.
#[derive(Default)]
pub(super) struct Draws {
    draws: Vec<Draw>,
    /// Who is told each.
    pub audiences: Vec<Audience>,
}

pub(super) struct Draw {
    /// Its index among the move's events.
    pub event: usize,
    pub what: Drawn,
}

#[derive(Clone, Copy)]
pub(super) enum Drawn {
    Choice,
    Roll { site: Site, number: i32 },
}

/// Why a draw is not simply told.
#[derive(Clone, Copy)]
pub(super) struct Veil {
    pub audience: Audience,
    /// The outermost hidden test under which it stands in for other draws.
    pub decoy_test: Option<BlockId>,
    /// Whether it goes straight into a secret, which nothing gives away.
    is_final: bool,
}

impl Draws {
    /// `into` is where the draw has just gone, if anywhere.
    pub fn veil(
        &self,
        (rules, memory): (&Rules, &Memory),
        labels: Option<&Labels>,
        site: Site,
        into: Option<VariableId>,
    ) -> Option<Veil> {
        let flow = rules.flow();
        let feed = flow.feeds.sites.get(&site);
        let mut audience = feed.map_or(Audience::Everyone, |feed| {
            let mut scratch = Scratch::default();
            let mut evaluator = Evaluator::new(rules, memory, &mut scratch, u64::MAX);
            let holder = feed.holder.as_ref().and_then(|holder| evaluator.value(holder).ok());
            let holder = holder.and_then(|holder| rules.world.classify(holder));
            holder.map_or(Audience::NOBODY, |(class, index)| rules.confidant(memory, class, index))
        });
        let mut decoy_test = None;
        for test in flow.decoy_tests(site.block()) {
            let label = labels.map_or(Label::PUBLIC, |labels| labels.of(Subject::Test(test)));
            if label != Label::PUBLIC {
                (audience, decoy_test) =
                    (audience.meet(label.audience(&self.audiences)), Some(test));
            }
        }
        if matches!(site, Site::Choice(_)) {
            audience = audience.and(Audience::only(Some(memory.mover(rules))));
        }
        let is_final = into.is_some_and(|into| flow.feeds.is_direct(rules, into));
        (audience != Audience::Everyone).then_some(Veil { audience, decoy_test, is_final })
    }

    /// Returns the label of what was drawn.
    pub fn add(&mut self, draw: Draw, veil: Veil) -> Label {
        if veil.is_final || self.draws.len() == u64::BITS as usize {
            return Label::of(veil.audience);
        }
        self.draws.push(draw);
        self.audiences.push(veil.audience);
        Label { draws: 1 << (self.draws.len() - 1), ..Label::PUBLIC }
    }

    pub fn is_empty(&self) -> bool {
        self.draws.is_empty()
    }

    /// Tells everyone the draws that the move gave away, and returns the steps that this took.
    pub fn settle(
        &mut self,
        rules: &Rules,
        (before, after): (&State, &Memory),
        mut opening: Opening,
        events: &mut [Witnessed],
    ) -> u64 {
        let mut steps = limits::DEDUCTION_STEPS;
        for (draw, audience) in self.draws.iter().zip(&mut self.audiences) {
            if !(Evidence { rules, before, after, events, opening }).gives_away(draw, &mut steps) {
                continue;
            }
            *audience = Audience::Everyone;
            if let Happening::Outcome(outcome) = &mut events[draw.event].what {
                outcome.audience = Audience::Everyone;
            }
            if let (Drawn::Choice, Opening::Choice { is_told, .. }) = (draw.what, &mut opening) {
                *is_told = true;
            }
        }
        limits::DEDUCTION_STEPS - steps
    }
}
