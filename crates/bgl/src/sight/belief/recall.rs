//! All that one seat has seen of a game. A *step* is the setup, or one move.
//!
//! Everyone is told that there was a roll, a choice or a shuffle. So all histories that fit have the
//! same *draws*, and differ only in how the unseen ones came out.

use std::ops::Range;

use ruleplay_core::Viewer;

use super::look::Look;
use super::viewpoint::Viewpoint;
use crate::sight::events::LogEntry;
use crate::sight::lines::What;
use crate::sight::shown::Shown;

#[derive(Clone, Default)]
pub(super) struct Recall {
    pub lines: Vec<Seen>,
    pub steps: Vec<Step>,
    pub draws: Vec<Draw>,
    /// Steps that show the same share one.
    looks: Vec<Look>,
}

#[derive(Clone, Copy)]
pub(super) struct Seen {
    pub what: What,
    pub value: Shown,
    /// How many draws come before it.
    pub draws: usize,
}

#[derive(Clone)]
pub(super) struct Step {
    pub lines: Range<usize>,
    pub draws: Range<usize>,
    look: usize,
}

#[derive(Clone)]
pub(super) struct Draw {
    pub kind: Kind,
    pub step: usize,
    /// Where a history has its outcome.
    pub words: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A roll or a choice that the seat saw.
    Open,
    /// Another seat's choice of one of several cards that look alike.
    Alike,
    /// A roll or a choice that the seat did not see.
    Hidden,
    /// Another seat's choice of a card of an unseen deck. The step may go on to show a face that
    /// leaves that deck, which is most likely this card's.
    Pick {
        deck: usize,
        shown: Option<usize>,
    },
    Shuffle {
        is_seen: bool,
    },
}

/// The lines of a log that a seat is told, as it is told them.
pub(super) fn seen(viewpoint: Viewpoint, log: &[LogEntry]) -> impl Iterator<Item = (What, Shown)> {
    let (viewer, places) = (Viewer::Seat(viewpoint.seat), &viewpoint.rules.program.places);
    log.iter().filter(move |it| it.audience.includes(viewer)).map(move |entry| {
        let (mut what, value) = (entry.what, entry.value.to(viewer));
        // The log has since learnt which attribute it went on into.
        if let What::Chose { into, .. } | What::Rolled { into, .. } = &mut what {
            into.take_if(|place| places[*place as usize].class.is_some());
        }
        (if value == Shown::Hidden { what.in_secret() } else { what }, value)
    })
}

impl Recall {
    pub fn look(&self, step: usize) -> &Look {
        &self.looks[self.steps[step].look]
    }

    /// Whether a draw is a choice, and so opens its step.
    #[inline]
    pub fn is_move(&self, draw: usize) -> bool {
        let step = self.draws[draw].step;
        step > 0 && self.steps[step].draws.start == draw
    }

    pub fn words(&self) -> usize {
        self.draws.last().map_or(0, |draw| draw.words.end)
    }

    /// Where the outcomes of this draw and all later ones start.
    pub fn first_word(&self, draw: usize) -> usize {
        self.draws.get(draw).map_or(self.words(), |draw| draw.words.start)
    }

    pub fn add(
        &mut self,
        viewpoint: Viewpoint,
        lines: impl Iterator<Item = (What, Shown)>,
        look: Look,
    ) {
        let (step, first_line, first_draw) = (self.steps.len(), self.lines.len(), self.draws.len());
        self.lines.extend(lines.map(|(what, value)| Seen { what, value, draws: 0 }));
        for at in first_line..self.lines.len() {
            self.lines[at].draws = self.draws.len();
            if let Some((kind, words)) = self.draw_of(viewpoint, &self.lines[at..]) {
                self.draws.push(Draw { kind, step, words: self.words()..self.words() + words });
            }
        }
        if self.looks.last() != Some(&look) {
            self.looks.push(look);
        }
        let (lines, draws) = (first_line..self.lines.len(), first_draw..self.draws.len());
        self.steps.push(Step { lines, draws, look: self.looks.len() - 1 });
    }

    /// The kind of draw that the first of these lines tells of, and the words that it takes.
    fn draw_of(&self, viewpoint: Viewpoint, lines: &[Seen]) -> Option<(Kind, usize)> {
        let kind = match (lines[0].what, lines[0].value) {
            (What::Shuffled { deck, count }, _) => {
                // Whoever sees the deck just then is told where each card went.
                let is_told = lines.get(1).is_some_and(|it| matches!(it.what, What::Which { .. }));
                let is_seen = is_told
                    || viewpoint.rules.steady_audience(deck).includes(Viewer::Seat(viewpoint.seat));
                return Some((Kind::Shuffle { is_seen }, count));
            }
            (What::Chose { seat, .. }, _) if seat == viewpoint.seat => Kind::Open,
            (What::Chose { .. } | What::Rolled { .. }, Shown::Hidden) => Kind::Hidden,
            (What::Chose { .. }, Shown::CardOf(deck)) => {
                let leaving = lines
                    .iter()
                    .find(|it| matches!(it.what, What::CardsMoved { from, .. } if from == deck));
                let face =
                    |it: &Seen| if let Shown::Card(face) = it.value { Some(face) } else { None };
                Kind::Pick { deck, shown: leaving.and_then(face) }
            }
            (What::Chose { .. }, Shown::Card(face)) if viewpoint.rules.has_copies[face] => {
                Kind::Alike
            }
            (What::Chose { .. } | What::Rolled { .. } | What::TimedOut(_), _) => Kind::Open,
            _ => return None,
        };
        Some((kind, 1))
    }
}
