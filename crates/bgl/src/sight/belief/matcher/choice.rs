//! The move that opens a step of a history.

use ruleplay_bgl_ir::layout::Offers;
use ruleplay_bgl_ir::state::{Memory, TIMEOUT};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{BlockId, Offer, Range, Source, bits};
use ruleplay_core::{Dice, Move, Rng, Viewer};

use super::compare::is_same;
use super::{MISFIT, Matcher, Setting};
use crate::sight::belief::recall::Kind;
use crate::sight::lines::{self, What};
use crate::sight::shown::Shown;

impl Matcher<'_> {
    /// Makes the move, and returns the block that it leads to.
    #[inline]
    pub(super) fn choose(&mut self, memory: &mut Memory, rng: &mut Rng) -> BlockId {
        let (rules, block, seen) = (self.viewpoint.rules, memory.block(), self.lines[0]);
        let (draw, decision) = (seen.draws, rules.program.decision(block));
        let (kind, word) = (self.recall.draws[draw].kind, self.recall.draws[draw].words.start);
        let told = 1 + self.lines[1..].iter().take_while(|it| it.what.is_part()).count();
        if let What::TimedOut(_) = seen.what {
            (self.outcomes.words[word], self.lines) = (TIMEOUT.0, &self.lines[told..]);
            return decision.timeout;
        }
        let arms = rules.layout.offers[block].iter();
        let legal = arms.map(|arm| bits::count(memory.plane(arm.members))).sum::<usize>() as i64;
        let among = Some(Dice { count: 1, low: 1, high: legal });
        let (before, kept) = (self.outcomes.settings[draw], Move(self.outcomes.words[word]));
        let is_redrawn = self.is_redrawn[draw]
            || (self.policy.is_loose
                && kind == Kind::Hidden
                && (before.block, before.among) != (block, among));
        let mv = if !is_redrawn && self.fits(memory, kept) {
            kept
        } else if self.policy.is_repair || kind == Kind::Open {
            self.mend(memory, kind, (!is_redrawn).then_some(kept), rng)
        } else {
            let fresh = any(memory.moves(rules, block), rng).expect("a decision has a move");
            self.charge(if is_redrawn && self.fits(memory, fresh) { 0 } else { MISFIT });
            fresh
        };
        // The others are taken to choose at random. A fresh choice was as likely as it was made.
        if let Some(before) =
            before.among.filter(|_| !is_redrawn && memory.mover(rules) != self.viewpoint.seat)
        {
            self.odds *= before.high as f64 / legal as f64;
        }
        let arm = memory.choose(rules, block, mv).expect("the move is offered");
        let member = self.viewpoint.watching.choice(memory, arm, mv).ok();
        let number = member.and_then(|it| it.0.as_number());
        (self.outcomes.words[word], self.outcomes.settings[draw]) =
            (mv.0, Setting { block, among, number, slot: None });
        (self.lines, self.drawn) = (&self.lines[told..], Some(draw));
        decision.arms[arm].then
    }

    /// Whether a move is legal, and would have been told as the seat was told it.
    #[inline]
    fn fits(&self, memory: &Memory, mv: Move) -> bool {
        let arm = memory.arm_of(self.viewpoint.rules, memory.block(), mv);
        arm.is_some_and(|arm| self.looks_right(memory, arm, mv))
    }

    #[inline]
    fn looks_right(&self, memory: &Memory, arm: usize, mv: Move) -> bool {
        let (rules, seat) = (self.viewpoint.rules, self.viewpoint.seat);
        let (mut seen, mut fits) = (self.lines.iter(), true);
        lines::of_choice((rules, memory), self.viewpoint.watching.choice(memory, arm, mv), |own| {
            if own.audience.includes(Viewer::Seat(seat)) {
                fits &= seen.next().is_some_and(|seen| {
                    is_same(seen, own.what)
                        && seen.value.is_seen_of((rules, memory), own.value, seat)
                });
            }
        });
        fits
    }

    /// A move that fits, or else the nearest, which is made legal.
    #[cold]
    fn mend(&mut self, memory: &mut Memory, kind: Kind, kept: Option<Move>, rng: &mut Rng) -> Move {
        let (rules, block) = (self.viewpoint.rules, memory.block());
        self.work += memory.moves(rules, block).count() as u64 / 4;
        let mut wanted = None;
        if let Kind::Pick { deck, shown: Some(face) } = kind
            // The face that is shown may not be that of the card that was chosen.
            && (kept.is_some() || rng.below(4) > 0)
        {
            let cards =
                memory.cards_in(rules, deck).filter(|&card| rules.first_copies[card] == face);
            wanted =
                any(cards, rng).map(|card| Move(rules.world.element(Class::Card, card).0 as u32));
        }
        let fitting = || memory.moves(rules, block).filter(|&mv| self.fits(memory, mv));
        let found = match wanted {
            Some(mv) => Some(mv).filter(|&mv| self.fits(memory, mv)),
            None => any(fitting(), rng),
        };
        found.unwrap_or_else(|| {
            self.charge(MISFIT);
            self.suspect_offers(memory);
            self.allow(memory, wanted)
                .or_else(|| any(memory.moves(rules, block), rng))
                .expect("a decision has a move")
        })
    }

    /// Offers this card, or else what was seen to be chosen, in spite of its `WHERE`.
    fn allow(&self, memory: &mut Memory, card: Option<Move>) -> Option<Move> {
        let (rules, block) = (self.viewpoint.rules, memory.block());
        let member = match self.lines[0].value {
            Shown::Number { number, .. } => Some(Value::number(number)),
            Shown::Player(seat) => Some(rules.world.element(Class::Player, seat)),
            Shown::Field(field) => Some(rules.world.element(Class::Field, field)),
            _ => card.map(|card| Value(card.0.into())),
        };
        let mut arms =
            rules.program.decision(block).arms.iter().zip(&rules.layout.offers[block]).enumerate();
        let (offers, bit) = arms.find_map(|(at, (arm, offers))| {
            let bit = match &arm.offer {
                Offer::Label { .. } => 0,
                Offer::Members { range, .. } => safe_bit(memory, (range, offers), member?)?,
            };
            self.looks_right(memory, at, Move(offers.first_move + bit as u32))
                .then_some((offers, bit))
        })?;
        bits::insert(memory.plane_mut(offers.members), bit);
        Some(Move(offers.first_move + bit as u32))
    }
}

/// The bit for a member that an arm does not offer, if its code is sure to be fit for it. Native
/// code relies on the bounds of a number, and on an arm that can offer nothing being dead.
fn safe_bit(memory: &Memory, (range, offers): (&Range, &Offers), member: Value) -> Option<usize> {
    let (first, offered) =
        (memory.first_offered(offers), || bits::members(memory.plane(offers.members)));
    let (bit, offered) = (member.since(first), offered().next()?..=offered().last()?);
    let is_in_bounds = match (&range.source, member.as_number()) {
        (Source::Numbers(low, high), Some(number)) => {
            offered.contains(&bit) || (low.ty.high..=high.ty.low).contains(&number)
        }
        (_, number) => number.is_none() && first.as_number().is_none(),
    };
    (is_in_bounds && bit < offers.size).then_some(bit)
}

/// One of them, each with the same chance.
fn any<T>(all: impl Iterator<Item = T>, rng: &mut Rng) -> Option<T> {
    all.zip(1..)
        .fold(None, |chosen, (next, count)| if rng.below(count) == 0 { Some(next) } else { chosen })
}
