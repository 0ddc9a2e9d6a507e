//! A `FOR EACH` that only stores fixed values on its members, whatever their order, or that stops at
//! the first to pass a test, is done for all of them at once. Native code keeps the loop too, for when
//! that would hide a fault.

use std::collections::{BTreeMap, BTreeSet};

use ruleplay_bgl_ir::kinds::Kinds;
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{
    Access, Block, BlockId, Builtin, Domain, Exit, Expr, Instruction, LocalId, Op, PlaceId, Query,
    Range, SetId, Source, Storage,
};

use super::{Lifter, Order, Universe};
use crate::Prechecks;
use crate::bulk::{Bulk, Fill, Search};
use crate::fold::{fold, junction, replace};
use crate::unroll::{fixed_members, member_test};

const MOST_BLOCKS: usize = 32;
/// Among more candidates, a filter may leave so few that testing all is the slower way.
const MOST_TESTED: usize = 256;
/// Each owner has a set to bring up to date.
const MOST_PLAYERS: usize = 6;

struct Loop<'b> {
    range: &'b Range,
    member: PlaceId,
    head: BlockId,
    first: BlockId,
    done: BlockId,
}

/// A [`Bulk`] in the making.
struct Draft<'b> {
    blocks: &'b [Block],
    prechecks: &'b Prechecks,
    bulk: Bulk,
    /// By the body, besides its member.
    reads: BTreeSet<Storage>,
    writes: BTreeSet<Storage>,
}

impl Draft<'_> {
    /// Notes a block that runs for each of these members.
    fn enter(&mut self, id: BlockId, members: SetId) -> Option<()> {
        let Block { work, instructions, .. } = &self.blocks[id];
        let more = instructions
            .iter()
            .map(|it| if let Instruction::CheckWork { more, .. } = it { *more } else { 0 });
        let counted = self.bulk.work.1.entry(members).or_default();
        *counted = more.fold(counted.saturating_add(*work), u32::saturating_add);
        self.bulk.body.push(id);
        self.prechecks.range((id, 0)..(id + 1, 0)).next().is_none().then_some(())
    }
}

impl Lifter<'_, '_> {
    /// For the loop whose members a block ends in gathering.
    pub(super) fn bulk(
        &mut self,
        blocks: &[Block],
        prechecks: &Prechecks,
        id: BlockId,
    ) -> Option<Bulk> {
        let found = self.loop_after(blocks, id)?;
        let bulk = Bulk {
            done: found.done,
            work: (blocks[found.head].work, BTreeMap::new()),
            ..Bulk::default()
        };
        let mut draft =
            Draft { blocks, prechecks, bulk, reads: BTreeSet::new(), writes: BTreeSet::new() };
        self.assumes_unstacked = false;
        let made = match found.range.domain {
            Domain::Directions => self.fill_rays(&found, &mut draft),
            Domain::Fields(_) | Domain::Tokens(_) if let Some(way) = leaving(blocks, &found) => {
                self.search(&found, way, &mut draft)
            }
            _ => self.fill_members(&found, &mut draft, None),
        };
        draft.bulk.assumes_unstacked = std::mem::take(&mut self.assumes_unstacked);
        draft.bulk.work.1.retain(|_, work| *work > 0);
        let is_sound = draft.reads.is_disjoint(&draft.writes)
            && (draft.bulk.search.is_some() || !draft.bulk.fills.is_empty());
        made.filter(|()| is_sound).map(|()| draft.bulk)
    }

    fn loop_after<'b>(&self, blocks: &'b [Block], id: BlockId) -> Option<Loop<'b>> {
        let (Instruction::Gather { into, range }, &Exit::Jump(head)) =
            (blocks[id].instructions.last()?, &blocks[id].exit)
        else {
            return None;
        };
        let Exit::Next { of, body: first, done } = blocks[head].exit else { return None };
        let member = self.known.program.loops[of].member;
        let is_seen_later = self.known.program.places[member].name.is_some()
            || self.known.program.places[member].is_kept();
        let can_fault = range.source_can_fault() || range.filter.iter().any(Expr::can_fault);
        (of == *into && !is_seen_later && !can_fault).then_some(Loop {
            range,
            member,
            head,
            first,
            done,
        })
    }

    fn search(
        &mut self,
        found: &Loop,
        (test, then, back): (&Expr, BlockId, Vec<BlockId>),
        draft: &mut Draft,
    ) -> Option<()> {
        let is_ascending = matches!(found.range.source, Source::All | Source::Group { .. });
        (is_ascending && !test.can_fault()).then_some(())?;
        let (members, universe) = (self.whole(found.range)?, self.universe(found.range).ok()?);
        [found.head, found.first].into_iter().try_for_each(|id| draft.enter(id, members))?;
        let last_work = draft.bulk.work.1[&members] - draft.bulk.work.0;
        back.into_iter().try_for_each(|id| draft.enter(id, members))?;
        let (mut test, ty) = (test.clone(), Kinds::of(universe.class?).into());
        replace(
            &mut test,
            &Op::Variable(found.member),
            &Expr { op: Op::Local(universe.local), ty },
        );
        let filter =
            Some(junction(found.range.filter.iter().cloned().chain([test]).collect(), false));
        let range = self.as_set(&Range { filter, ..found.range.clone() }, Order::Matters).ok()?;
        let first = self.known.typed(Expr::query(Query::First, range));
        draft.bulk.search = Some(Search { members, first, into: found.member, then, last_work });
        Some(())
    }

    /// For a loop over directions round one over a ray in each. Those rays have no field in common.
    fn fill_rays(&mut self, outer: &Loop, draft: &mut Draft) -> Option<()> {
        let (blocks, way) = (draft.blocks, Op::Variable(outer.member));
        let inner = self.loop_after(blocks, outer.first)?;
        let Source::Ray { from, direction, test } = &inner.range.source else { return None };
        let (checks, after) =
            (blocks[outer.first].instructions.split_last()?.1, &blocks[inner.done]);
        let is_bare = checks.iter().all(|it| matches!(it, Instruction::CheckWork { .. }))
            && after.instructions.is_empty()
            && matches!(after.exit, Exit::Jump(to) if to == outer.head);
        (is_bare && direction.op == way && !from.contains(&|it| it.op == way)).then_some(())?;
        // What one ray changes must not matter to the next.
        self.note_reads(from, None, draft);
        self.note_reads(&test.condition, Some(test.field), draft);
        inner
            .range
            .filter
            .iter()
            .for_each(|it| self.note_reads(it, Some(inner.range.candidate), draft));

        let (size, ways) = (self.known.rules.world.fields.len(), self.universe(outer.range).ok()?);
        let (mut members, mut taken) = (self.sets.empty(size), self.sets.empty(ways.size));
        for direction in fixed_members(self.known, outer.range)? {
            let (mut ray, value) = (inner.range.clone(), self.known.constant(direction));
            ray.each_expr_mut(&mut |expr| {
                replace(expr, &way, &value);
                fold(self.known, expr);
            });
            let (ray, is_taken) =
                (self.whole(&ray)?, member_test(self.known, outer.range, direction));
            let (ray, bit) =
                (self.only_if(&is_taken, ray), self.single(&value, Value::FIRST_DIRECTION, &ways));
            let bit = self.only_if(&is_taken, bit);
            (members, taken) = (self.sets.or(members, ray), self.sets.or(taken, bit));
        }
        [outer.head, outer.first, inner.head, inner.done]
            .into_iter()
            .try_for_each(|id| draft.enter(id, taken))?;
        self.fill_members(&inner, draft, Some(members))?;
        (!draft.reads.contains(&Storage::Place(outer.member))).then_some(())
    }

    fn fill_members(
        &mut self,
        found: &Loop,
        draft: &mut Draft,
        members: Option<SetId>,
    ) -> Option<()> {
        let range = found.range;
        let is_long =
            matches!(range.domain, Domain::Fields(_) | Domain::Tokens(_) | Domain::Cards(_))
                && !matches!(range.source, Source::Around(_) | Source::Within { .. })
                && !self.is_quicker_card_by_card(range);
        let order = is_long.then(|| body_of(draft.blocks, found))??;
        let is_fit = |it: &Instruction| {
            it.as_store().is_some() || matches!(it, Instruction::CheckWork { .. })
        };
        order.iter().all(|&id| draft.blocks[id].instructions.iter().all(is_fit)).then_some(())?;
        let (members, universe) =
            (members.or_else(|| self.whole(range))?, self.universe(range).ok()?);
        draft.enter(found.head, members)?;
        let mut reaching = BTreeMap::from([(found.first, members)]);
        for id in order {
            let (here, block) = (reaching[&id], &draft.blocks[id]);
            draft.enter(id, here)?;
            for instruction in &block.instructions {
                if !matches!(instruction, Instruction::CheckWork { .. }) {
                    self.fill(instruction, here, (found, &universe), draft)?;
                }
            }
            let ways = match &block.exit {
                Exit::Branch { condition, then, otherwise } => {
                    let [yes, no] = self.divide(here, condition, (found, &universe), draft)?;
                    vec![(*then, yes), (*otherwise, no)]
                }
                &Exit::Jump(to) => vec![(to, here)],
                _ => return None,
            };
            for (to, members) in ways {
                let all =
                    reaching.get(&to).map_or(members, |&earlier| self.sets.or(earlier, members));
                reaching.insert(to, all);
            }
        }
        Some(())
    }

    /// The members that pass a test of the body, and the others.
    fn divide(
        &mut self,
        members: SetId,
        test: &Expr,
        (found, universe): (&Loop, &Universe),
        draft: &mut Draft,
    ) -> Option<[SetId; 2]> {
        let is_many = universe.size <= MOST_TESTED
            || (found.range.source == Source::All && found.range.filter.is_none());
        (is_many && !test.can_fault()).then_some(())?;
        let (mut test, kinds) = (test.clone(), Kinds::of(universe.class?));
        replace(
            &mut test,
            &Op::Variable(found.member),
            &Expr { op: Op::Local(universe.local), ty: kinds.into() },
        );
        self.note_reads(&test, None, draft);
        let passing = self.lift(&test, universe).ok()?;
        Some([self.sets.and(members, passing), self.sets.minus(members, passing)])
    }

    fn fill(
        &mut self,
        store: &Instruction,
        members: SetId,
        within: (&Loop, &Universe),
        draft: &mut Draft,
    ) -> Option<()> {
        let (of, attribute, value) = store.as_store()?;
        let (program, class, member) =
            (&self.known.program, within.1.class?, Op::Variable(within.0.member));
        let place = match &of.unchecked().op {
            op if *op == member => Some(program.access(attribute, class)?.place()?),
            Op::Attribute { of: field, attribute: token } if field.op == member => {
                let path =
                    [program.access(*token, class)?, program.access(attribute, Class::Token)?];
                let is_owner = path == [Builtin::Token, Builtin::TokenOwner].map(Access::Builtin)
                    && value.ty.is(Builtin::TokenOwner.cause_when_assigned().accepts());
                (is_owner && self.known.rules.world.players <= MOST_PLAYERS).then_some(())?;
                let occupied = self.occupied();
                draft.bulk.faults.push(self.sets.minus(members, occupied));
                None
            }
            _ => return None,
        };
        draft.writes.extend(store.writes(program));
        self.fill_with(value, (members, place), within, draft)
    }

    fn fill_with(
        &mut self,
        value: &Expr,
        (members, place): (SetId, Option<PlaceId>),
        within: (&Loop, &Universe),
        draft: &mut Draft,
    ) -> Option<()> {
        let varies = value.contains(&|it| it.op == Op::Variable(within.0.member));
        if let (Op::If { condition, then, otherwise }, true) = (&value.op, varies) {
            let [yes, no] = self.divide(members, condition, within, draft)?;
            self.fill_with(then, (yes, place), within, draft)?;
            return self.fill_with(otherwise, (no, place), within, draft);
        }
        (!varies && !value.can_fault()).then_some(())?;
        self.note_reads(value, None, draft);
        for earlier in draft.bulk.fills.iter_mut().filter(|it| it.place == place) {
            earlier.members = self.sets.minus(earlier.members, members);
        }
        draft.bulk.fills.push(Fill { members, place, value: self.embedded(value) });
        Some(())
    }

    /// What lies on the field `own` does not count.
    fn note_reads(&self, expr: &Expr, own: Option<LocalId>, draft: &mut Draft) {
        expr.walk(&mut |part| {
            let is_own = matches!(&part.op, Op::Attribute { of, .. } if own.map(Op::Local).as_ref() == Some(&of.op));
            if !is_own {
                part.each_own_read(&self.known.program, &mut |it| _ = draft.reads.insert(it));
            }
        });
    }
}

/// For a loop that does nothing until a member passes a test, and then ends: the test, the block that
/// it leads to, and those by which the others lead back.
fn leaving<'b>(blocks: &'b [Block], found: &Loop) -> Option<(&'b Expr, BlockId, Vec<BlockId>)> {
    let Block { instructions, exit: Exit::Branch { condition, then, otherwise }, .. } =
        &blocks[found.first]
    else {
        return None;
    };
    let jumps = |from: BlockId, end: BlockId| {
        let next =
            |&id: &BlockId| if let Exit::Jump(to) = blocks[id].exit { Some(to) } else { None };
        let way = Vec::from_iter(std::iter::successors(Some(from), next).take(MOST_BLOCKS));
        Some(way[..way.iter().position(|&it| it == end)?].to_vec())
    };
    let back = jumps(*otherwise, found.head)
        .filter(|way| way.iter().all(|&id| blocks[id].instructions.is_empty()))?;
    jumps(*then, found.done)?;
    instructions
        .iter()
        .all(|it| matches!(it, Instruction::CheckWork { .. }))
        .then_some((condition, *then, back))
}

/// Its blocks, each before those that it leads to, if all ways from them lead to the next member.
fn body_of(blocks: &[Block], found: &Loop) -> Option<Vec<BlockId>> {
    fn visit(
        blocks: &[Block],
        id: BlockId,
        depth: usize,
        finished: &mut Vec<BlockId>,
    ) -> Option<()> {
        if finished.contains(&id) {
            return Some(());
        }
        (depth + finished.len() <= MOST_BLOCKS).then_some(())?;
        let next = match blocks[id].exit {
            Exit::Jump(to) => [to, to],
            Exit::Branch { then, otherwise, .. } => [then, otherwise],
            _ => return None,
        };
        next.into_iter().try_for_each(|to| visit(blocks, to, depth + 1, finished))?;
        finished.push(id);
        Some(())
    }
    let mut finished = vec![found.head];
    visit(blocks, found.first, 0, &mut finished)?;
    Some(finished.into_iter().skip(1).rev().collect())
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    fn bulks(actions: &str) -> Vec<(usize, bool)> {
        Case::new("", actions).with_optimised(|it| {
            it.bulks.values().map(|bulk| (bulk.fills.len(), bulk.search.is_some())).collect()
        })
    }

    #[test]
    fn stores_of_fixed_values_are_fills() {
        let body = "IF g.owner == me { g.v = 1 } ELSE { g.v = 2 }";
        assert_eq!(bulks(&format!("FOR EACH FIELD AS g {{ {body} }}  n = f.v")), [(2, false)]);
    }

    #[test]
    fn a_loop_that_reads_what_it_stores_keeps_its_order() {
        assert_eq!(
            bulks("FOR EACH FIELD AS g { IF g.west.v == 1 { g.v = 0 } ELSE { g.v = 1 } }"),
            []
        );
    }

    #[test]
    fn a_loop_that_stops_at_a_member_is_a_search() {
        assert_eq!(
            bulks("FOR EACH FIELD AS g { IF g.owner == me { n = g.row  BREAK } }"),
            [(0, true)]
        );
    }
}
