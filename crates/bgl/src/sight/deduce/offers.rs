//! What a decision may offer, for all that a spectator knows.

use std::ops::{ControlFlow, RangeInclusive};

use ruleplay_bgl_ir::interpret::Evaluator;
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::{BlockId, Decision, Domain, Expr, Offer, Range, Source, limits};

use super::Pick;
use super::path::Path;
use super::search::Search;

impl Search<'_> {
    /// The moves that a decision may have offered, unless they cannot be listed.
    pub fn picks(&mut self, path: &Path, decision: BlockId) -> Option<Vec<Pick>> {
        let (mut picks, mut path) = (Vec::new(), path.clone());
        path.state.make_room(self.rules);
        for (arm, offer) in self.rules.program.decision(decision).arms.iter().enumerate() {
            let members = match &offer.offer {
                Offer::Members { range, .. } => {
                    self.members(&mut path, range)?.into_iter().map(Some).collect()
                }
                Offer::Label { condition, .. } => {
                    let holds = self.evaluate(&mut path, |it| it.holds(condition));
                    Vec::from_iter(holds.unwrap_or(true).then_some(None))
                }
            };
            picks.extend(members.into_iter().map(|member| Pick { decision, arm, member }));
        }
        Some(picks)
    }

    /// All that cannot be seen to be outside a range.
    fn members(&mut self, path: &mut Path, range: &Range) -> Option<Vec<Value>> {
        let is_of_cards = matches!(range.domain, Domain::Cards(_));
        let domain = if is_of_cards { Domain::Cards(None) } else { range.domain };
        let mut members = match &range.source {
            Source::Numbers(low, high) => {
                self.numbers(path, low, high)?.map(Value::number).collect()
            }
            source => [source.clone(), Source::All].into_iter().find_map(|source| {
                let (range, mut all) =
                    (Range::new(domain, source, range.candidate, range.span), Vec::new());
                let mut add = |_: &mut Evaluator, member| {
                    all.push(member);
                    Ok(ControlFlow::Continue(()))
                };
                self.evaluate(path, |it| it.members(&range, &mut add)).ok().map(|()| all)
            })?,
        };
        if let Some(filter) = &range.filter {
            members.retain(|&member| {
                let passes = self.evaluate(path, |evaluator| {
                    evaluator.bind(range.candidate, member);
                    evaluator.holds(filter)
                });
                passes.unwrap_or(true)
            });
        }
        Some(members)
    }

    /// A range is short, so one known end bounds the other.
    fn numbers(&mut self, path: &mut Path, low: &Expr, high: &Expr) -> Option<RangeInclusive<i32>> {
        let reach = limits::NUMBERS as i32 - 1;
        let known = [low, high].map(|end| self.evaluate(path, |it| it.number(end)).ok());
        let (low, high) = match known {
            [Some(low), Some(high)] => (low, high),
            [Some(low), None] => (low, high.ty.high.min(low.saturating_add(reach))),
            [None, Some(high)] => (low.ty.low.max(high.saturating_sub(reach)), high),
            [None, None] => (low.ty.low, high.ty.high),
        };
        (i64::from(high) - i64::from(low) <= i64::from(reach)).then_some(low..=high)
    }

    /// `None` if that rests on something hidden.
    pub fn has_offers(&mut self, path: &mut Path, decision: &Decision) -> Option<bool> {
        let mut answer = Some(false);
        for arm in &decision.arms {
            let is_offered = self.evaluate(path, |evaluator| match &arm.offer {
                Offer::Label { condition, .. } => evaluator.holds(condition),
                Offer::Members { range, .. } => {
                    let mut has_member = false;
                    let mut stop = |_: &mut Evaluator, _| {
                        has_member = true;
                        Ok(ControlFlow::Break(()))
                    };
                    evaluator.members(range, &mut stop).map(|()| has_member)
                }
            });
            match is_offered {
                Ok(true) => return Some(true),
                Ok(false) => {}
                Err(_) => answer = None,
            }
        }
        answer
    }
}
