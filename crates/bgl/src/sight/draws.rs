//! Who is told a roll or a choice. One that feeds a `SECRET` is kept from those who cannot see that
//! secret, unless the rest of the move gives it away.

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::interpret::Evaluator;
use ruleplay_bgl_ir::state::{Memory, Scratch, State};
use ruleplay_bgl_ir::{BlockId, PlaceId, Rules, limits};

use super::deduce::{Draw, Drawn, Evidence, Opening, gives_away};
use super::events::LogEntry;
use super::flow::{Flow, Site};
use super::labels::{Label, Labels, Subject};

/// The draws of one move that are hidden for now.
#[derive(Default)]
pub(super) struct Draws {
    draws: Vec<Draw>,
    /// Who is told each.
    pub audiences: Vec<Audience>,
}

/// Why a draw is not simply told.
#[derive(Clone, Copy)]
pub(super) struct Mask {
    pub audience: Audience,
    /// The outermost hidden test under which it stands in for other draws.
    pub decoy_test: Option<BlockId>,
    /// Whether it goes straight into a secret, which nothing gives away.
    is_final: bool,
}

impl Draws {
    /// `into` is where the draw has just gone, if anywhere.
    pub fn mask(
        &self,
        (rules, flow, memory): (&Rules, &Flow, &Memory),
        labels: Option<&Labels>,
        site: Site,
        into: Option<PlaceId>,
    ) -> Option<Mask> {
        let feed = flow.feeds.sites.get(&site);
        let mut audience = feed.map_or(Audience::EVERYONE, |feed| {
            let mut scratch = Scratch::default();
            let mut evaluator = Evaluator::new(rules, memory, &mut scratch, u64::MAX);
            let holder = feed.holder.as_ref().and_then(|holder| evaluator.value(holder).ok());
            let holder = holder.and_then(|holder| rules.world.classify(holder));
            holder.map_or(Audience::NOBODY, |(class, index)| {
                rules.audience_of_secrets(memory, Some(class), index)
            })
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
        (audience != Audience::EVERYONE).then_some(Mask { audience, decoy_test, is_final })
    }

    /// Returns the label of what was drawn.
    pub fn add(&mut self, draw: Draw, mask: Mask) -> Label {
        if mask.is_final || self.draws.len() == u64::BITS as usize {
            return Label::of(mask.audience);
        }
        self.draws.push(draw);
        self.audiences.push(mask.audience);
        Label { draws: 1 << (self.draws.len() - 1), ..Label::PUBLIC }
    }

    pub fn is_empty(&self) -> bool {
        self.draws.is_empty()
    }

    /// Tells everyone the draws that the move gave away, and returns the steps that it took.
    pub fn settle(
        &mut self,
        (rules, flow): (&Rules, &Flow),
        (before, after): (&State, &Memory),
        mut opening: Opening,
        events: &mut [LogEntry],
    ) -> u64 {
        let mut steps = limits::DEDUCTION_STEPS;
        for (draw, audience) in self.draws.iter().zip(&mut self.audiences) {
            if !gives_away(
                &Evidence { rules, flow, before, after, events, opening },
                draw,
                &mut steps,
            ) {
                continue;
            }
            *audience = Audience::EVERYONE;
            events[draw.event].value.tell_everyone();
            if let (Drawn::Choice, Opening::Choice { is_told, .. }) = (draw.what, &mut opening) {
                *is_told = true;
            }
        }
        limits::DEDUCTION_STEPS - steps
    }
}
