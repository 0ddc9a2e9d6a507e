//! `ANY` inside a `WHERE`: the candidates that have a partner. The partners are found as one set,
//! and then traced back to the candidates.

use std::rc::Rc;

use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{Domain, Expr, Op, Query, Range, SetId, Source};

use super::{Lifted, Lifter, Obstacle, Universe};
use crate::fold::junction;
use crate::{FloodMode, Relation};

const MOST_TERMS: usize = 64;

/// The pairs of a candidate among `candidates` and a partner among `partners` that are `related`.
#[derive(Clone)]
pub(super) struct Term {
    pub candidates: SetId,
    pub partners: SetId,
    pub related: Option<Rc<Relation>>,
}

impl Lifter<'_, '_> {
    pub(super) fn exists(&mut self, range: &Range, universe: &Universe) -> Lifted {
        if let Some((token, _)) = range.kind_test() {
            // Only a token that is a candidate can be a buried one.
            let of_kind = self.trying(|me| {
                let tokens = me.universe_of(Class::Token, range.candidate)?;
                let of_kind = me.domain(range.domain, &tokens);
                me.leading_to(token, Class::Token, of_kind, universe)
            });
            if of_kind.is_ok() {
                return of_kind;
            }
        }
        self.exists_by_terms(range, universe)
            .or_else(|obstacle| self.lift(&rearranged(range, universe).ok_or(obstacle)?, universe))
    }

    fn exists_by_terms(&mut self, range: &Range, universe: &Universe) -> Lifted {
        // Whether a field has any token at all does not depend on what lies under the top one.
        if let (Domain::Tokens(kind), Source::In(field), None) =
            (range.domain, &range.source, &range.filter)
            && (kind.is_none() || self.known.rules.world.token_kinds.len() == 1)
        {
            self.universe_of(Class::Field, range.candidate)?;
            let occupied = self.occupied();
            return self.leading_to(field, Class::Field, occupied, universe);
        }
        let partners = self.universe(range)?;
        let terms =
            self.terms(range.filter.as_ref().unwrap_or(&Expr::truth(true)), universe, &partners)?;
        let is_fixed = !source_uses(range, universe);
        let members = if is_fixed {
            self.source(range, &partners)?
        } else {
            self.domain(range.domain, &partners)
        };
        terms.into_iter().try_fold(self.sets.empty(universe.size), |all, term| {
            let found = self.sets.and(term.partners, members);
            let traced = match (term.related, is_fixed) {
                (Some(related), true) => self.sets.preimage(&related, found),
                (None, true) => {
                    let source = Source::Set { set: found, first: partners.first };
                    let any = Expr::query(
                        Query::Any,
                        Range::new(range.domain, source, range.candidate, range.span),
                    );
                    let none = self.sets.empty(universe.size);
                    self.sets.choose(any, universe.all, none)
                }
                (None, false) => self.traced_through(range, found, universe)?,
                (Some(_), false) => return Err(Obstacle::BothSides),
            };
            let traced = self.sets.and(traced, term.candidates);
            Ok(self.sets.or(all, traced))
        })
    }

    /// A condition on a candidate and a partner, as alternatives.
    pub(super) fn terms(
        &mut self,
        condition: &Expr,
        universe: &Universe,
        partners: &Universe,
    ) -> Lifted<Vec<Term>> {
        self.spend(20 * condition.size())?;
        let all = Term { candidates: universe.all, partners: partners.all, related: None };
        if !condition.uses(partners.local) {
            return Ok(vec![Term { candidates: self.lift(condition, universe)?, ..all }]);
        } else if !condition.uses(universe.local) {
            return Ok(vec![Term { partners: self.lift(condition, partners)?, ..all }]);
        } else if self.known.is_static(condition, &[universe.local, partners.local]) {
            return Ok(vec![Term {
                related: Some(Rc::new(self.relation(condition, universe, partners)?)),
                ..all
            }]);
        }
        let plainer = match &condition.op {
            Op::Or(parts) => {
                let terms: Lifted<Vec<_>> =
                    parts.iter().map(|part| self.terms(part, universe, partners)).collect();
                return Ok(terms?.concat());
            }
            Op::And(parts) => {
                return parts.iter().try_fold(vec![all], |terms, part| {
                    let others = self.terms(part, universe, partners)?;
                    self.all_pairs(&terms, &others)
                });
            }
            Op::Not(inner) => match &inner.op {
                Op::And(parts) => Op::Or(parts.iter().cloned().map(Expr::negated).collect()).into(),
                Op::Or(parts) => Op::And(parts.iter().cloned().map(Expr::negated).collect()).into(),
                Op::Not(twice) => *twice.clone(),
                _ => return Err(Obstacle::BothSides),
            },
            op => match (self.without_lets_and_ifs(condition, partners.local)?, op) {
                (Some(plainer), _) => plainer,
                (None, Op::Compare { comparison, sides, .. })
                    if sides
                        .iter()
                        .all(|side| !side.uses(universe.local) || !side.uses(partners.local)) =>
                {
                    self.by_value(*comparison, sides)?
                }
                _ => self
                    .without_lets_and_ifs(condition, universe.local)?
                    .ok_or(Obstacle::BothSides)?,
            },
        };
        self.terms(&plainer, universe, partners)
    }

    fn all_pairs(&mut self, terms: &[Term], others: &[Term]) -> Lifted<Vec<Term>> {
        if terms.len() * others.len() > MOST_TERMS {
            return Err(Obstacle::TooLarge);
        }
        let pairs = terms.iter().flat_map(|a| others.iter().map(move |b| (a, b)));
        let pairs = pairs.map(|(a, b)| Term {
            candidates: self.sets.and(a.candidates, b.candidates),
            partners: self.sets.and(a.partners, b.partners),
            related: match (&a.related, &b.related) {
                (Some(a), Some(b)) => Some(Rc::new(a.combine(b, |a, b| a & b))),
                (a, b) => a.clone().or(b.clone()),
            },
        });
        Ok(pairs.collect())
    }

    /// The candidates for which the range's source, which starts from them, meets `found`.
    fn traced_through(&mut self, range: &Range, found: SetId, universe: &Universe) -> Lifted {
        let (from, origins) = match &range.source {
            Source::In(field) if matches!(range.domain, Domain::Tokens(_)) => (field, found),
            Source::Around(from) => (from, self.sets.preimage(&self.neighbours(), found)),
            Source::Group { from, test } if !test.condition.uses(universe.local) => {
                if self.has_few_candidates && self.keeps_groups() {
                    return Err(Obstacle::FewCandidates);
                }
                let within = self.passing(test)?;
                (
                    from,
                    self.sets.flood(found, within, self.neighbours().inverse(), FloodMode::Whole),
                )
            }
            Source::Ray { from, direction, test } if !test.condition.uses(universe.local) => {
                let direction = direction.as_constant().and_then(|it| it.as_direction());
                let links = self.links(direction.ok_or(Obstacle::FollowsReference)?)?;
                let within = self.passing(test)?;
                (from, self.ray_origins(&links, within, found))
            }
            _ => return Err(Obstacle::BothSides),
        };
        self.leading_to(from, Class::Field, origins, universe)
    }
}

pub(super) fn source_uses(range: &Range, universe: &Universe) -> bool {
    Expr::query(Query::Any, Range { filter: None, ..range.clone() }).uses(universe.local)
}

/// The same question in a shape that may lift: one `ANY` for each side of an `OR`, or two nested
/// ones turned inside out, so that the one which starts from the candidate comes first.
fn rearranged(range: &Range, universe: &Universe) -> Option<Expr> {
    let parts = range.filter.as_ref()?.conjuncts();
    let is_mixed = |part: &Expr| part.uses(universe.local) && part.uses(range.candidate);
    let at = parts.iter().position(|part| {
        is_mixed(part) && part.contains(&|it| matches!(it.op, Op::Query { .. }))
    })?;
    let any_with = |part: Expr| {
        let mut parts = parts.to_vec();
        parts[at] = part;
        Expr::query(Query::Any, Range { filter: Some(junction(parts, false)), ..range.clone() })
    };
    match &parts[at].op {
        Op::Or(ways) => Some(Op::Or(ways.iter().cloned().map(any_with).collect()).into()),
        Op::Query { query: Query::Any, range: inner, .. } => {
            let bare = Range { filter: None, ..*inner.clone() };
            let starts_from_candidate =
                source_uses(&bare, universe) && !source_uses(range, universe);
            let is_free = !Expr::query(Query::Any, bare.clone()).uses(range.candidate);
            let filter = Some(any_with(inner.filter.clone()?));
            (starts_from_candidate && is_free)
                .then(|| Expr::query(Query::Any, Range { filter, ..bare }))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    fn lifted(filter: &str) -> String {
        Case::new("", &format!("n = COUNT(FIELD AS x WHERE {filter})")).lifted()
    }

    #[test]
    fn a_partner_at_a_fixed_step_is_a_shift() {
        let filter = "ANY(FIELD AS y WHERE y == x.north AND y.owner == me)";
        assert_eq!(
            Case::new("", &format!("n = COUNT(FIELD AS x WHERE {filter})")).unrolled(),
            "n = count(x0 in fields where any(x1 in fields where ((x1 == x0.north) and (x1.owner == me))))"
        );
        assert_eq!(lifted(filter), "n = count(x0 in (owned[me] >> 4))");
        assert_eq!(
            lifted(
                "ANY(FIELD AS y WHERE y.row - x.row == 1 AND y.column == x.column AND y.owner == me)"
            ),
            lifted(filter)
        );
    }

    #[test]
    fn a_ray_from_every_field_takes_a_few_shifts() {
        assert_eq!(
            lifted("ANY(FIELD IN RAY(x, north WHILE this.token != null) WHERE this.owner == me)"),
            "n = count(x0 in ((((occupied & owned[me]) | ((occupied & #fff) & (@1 >> 4))) | \
             ((@2 & (@2 >> 4)) & (@5 >> 8))) >> 4))"
        );
    }

    #[test]
    fn a_group_that_touches_something_is_a_flood_from_there() {
        assert_eq!(
            lifted("ANY(FIELD IN GROUP(x WHILE this.owner == me) WHERE this.row == 1)"),
            "n = count(x0 in flood((owned[me] & #f), owned[me]))"
        );
    }

    #[test]
    fn nested_questions_are_turned_inside_out() {
        let slides =
            "ANY(FIELD AS y WHERE y.owner == me AND ANY(FIELD AS z IN AROUND(x) WHERE z == y))";
        assert_eq!(lifted(slides), lifted("ANY(FIELD IN AROUND(x) WHERE this.owner == me)"));
    }
}
