//! Evaluates a `WHERE` on all candidates at once, as operations on bit sets. A test that cannot
//! be lifted runs member by member, on the members that the lifted ones leave.

mod bounds;
mod bulk;
mod cases;
mod compare;
mod condition;
mod exists;
mod first;
mod groups;
mod keyed;
mod line;
mod notes;
mod offset;
mod rays;
mod reach;
mod shapes;
mod source;
mod stored;
mod tables;
mod tally;
mod worth;

use std::collections::{BTreeSet, HashMap};

use ruleplay_bgl_ir::bits::Bits;
use ruleplay_bgl_ir::kinds::{Kinds, Type};
use ruleplay_bgl_ir::value::{Class, Value};
use ruleplay_bgl_ir::{
    Aggregate, Domain, Expr, LocalId, Mode, Op, Operand, Query, Range, SetId, Source,
};

use self::notes::{Notes, Obstacle};
use self::tables::Outcomes;
use super::fold::junction;
use super::known::Known;
use super::unroll::{fixed_members, member_test};
use super::{Optimised, Sets};

pub use self::shapes::MOST_TOUCHED;

/// Each word of a set is a register or a stack slot, so the code grows with the set.
pub const LARGEST_SET: usize = 2_048;
/// On a larger board, neighbours that need a test of their own are not first narrowed down by sets.
const NARROWED_FIELDS: usize = 128;
/// The steps that lifting may take in one game. Real games need a small part of it.
const FUEL: u64 = 40_000_000;

type Lifted<T = SetId> = Result<T, Obstacle>;

pub(super) fn program(optimised: &mut Optimised, mode: Mode) {
    let Optimised { known, blocks, order, sets, prechecks, bulks, regions, notes, applied, .. } =
        optimised;
    let (fuel, spare_local) = (FUEL, known.program.locals);
    let mut lifter = Lifter {
        known,
        sets,
        applied,
        notes: Notes::default(),
        fuel,
        spare_local,
        evaluated: HashMap::new(),
        outcomes: HashMap::new(),
        splits: 0,
        assumes_unstacked: false,
        has_few_candidates: false,
        is_supposing: false,
    };
    // The loops that are done in bulk are kept for rare cases, and deserve no notes.
    let mut spare = BTreeSet::new();
    for &block in order.iter() {
        lifter.is_supposing = regions.by_block.contains_key(&block);
        if mode != Mode::Watched && !spare.contains(&block) {
            let bulk = lifter.quietly(true, |me| me.bulk(blocks, prechecks, block));
            spare.extend(bulk.iter().flat_map(|it| it.body.iter().copied()));
            bulks.extend(bulk.map(|it| (block, it)));
        }
        let (is_spare, last) = (spare.contains(&block), blocks[block].instructions.len());
        for (at, instruction) in (1..).zip(&mut blocks[block].instructions) {
            lifter.quietly(is_spare || (at == last && bulks.contains_key(&block)), |me| {
                instruction.each_operand_mut(|operand| me.operand(operand, Order::Matters));
            });
        }
        lifter.quietly(is_spare, |me| {
            blocks[block].exit.each_operand_mut(|operand| me.operand(operand, Order::Free));
        });
    }
    *notes = std::mem::take(&mut lifter.notes).finish();
    prechecks.values_mut().for_each(|precheck| lifter.scalar(&mut precheck.is_needed));
}

struct Lifter<'a, 'r> {
    known: &'a Known<'r>,
    sets: &'a mut Sets,
    applied: &'a mut BTreeSet<&'static str>,
    notes: Notes,
    fuel: u64,
    /// A local that the program does not use.
    spare_local: LocalId,
    /// A `DEFINE` is written out many times. These are by the expression, its candidates, and the
    /// values that were given or the types of its keys.
    evaluated: HashMap<(Expr, Value, SetId, Vec<Value>), Outcomes>,
    outcomes: HashMap<(Expr, SetId, Vec<Type>), Option<Outcomes>>,
    /// How many splits into cases are under way.
    splits: usize,
    /// Whether the set being built takes tokens for the fields that they top.
    assumes_unstacked: bool,
    /// Whether the set being built would spare so few tests that it is not worth flooding a board.
    has_few_candidates: bool,
    is_supposing: bool,
}

/// Whether the use of a range can tell in what order its members come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Matters,
    Free,
    /// It cannot even tell how many they are, only whether there is one.
    AnyWillDo,
}

/// All that a candidate can be. Bit i of a set stands for `first.plus(i)`.
#[derive(Clone)]
struct Universe {
    local: LocalId,
    class: Option<Class>,
    first: Value,
    size: usize,
    /// Every member, as a constant.
    all: SetId,
}

impl Lifter<'_, '_> {
    fn operand(&mut self, operand: Operand<&mut Expr, &mut Range>, order: Order) {
        match operand {
            Operand::Value(expr) => self.scalar(expr),
            Operand::Members(range) => self.range(range, order),
        }
    }

    fn quietly<T>(&mut self, is_quiet: bool, lift: impl FnOnce(&mut Self) -> T) -> T {
        let noted = is_quiet.then(|| std::mem::take(&mut self.notes));
        let lifted = lift(self);
        noted.into_iter().for_each(|noted| self.notes = noted);
        lifted
    }

    /// What `lift` gives, if it holds whether or not tokens are stacked.
    fn always<T>(&mut self, lift: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let outer = std::mem::replace(&mut self.assumes_unstacked, false);
        let lifted = self.quietly(true, lift);
        let assumed = std::mem::replace(&mut self.assumes_unstacked, outer);
        lifted.filter(|_| !assumed)
    }

    /// The members of a range in any order, if no test is left.
    fn whole(&mut self, range: &Range) -> Option<SetId> {
        let lifted = self.as_set(range, Order::Free).ok()?;
        let (Source::Set { set, .. }, None) = (lifted.source, lifted.filter) else { return None };
        Some(set)
    }

    /// Lifts the queries in an expression that is itself worked out once.
    fn scalar(&mut self, expr: &mut Expr) {
        let lifted = self.scalar_line(expr).or_else(|| self.scalar_first(expr));
        if let Some(lifted) = lifted.or_else(|| self.any_placing(expr)) {
            *expr = lifted;
        } else if matches!(&expr.op, Op::Query { query: Query::Any, range, .. } if range.kind_test().is_some())
        {
            // Native code reads the kind.
        } else if let Op::Query { query, range, value } = &mut expr.op {
            let order = match query {
                Query::Any => Order::AnyWillDo,
                Query::First => Order::Matters,
                _ if value.as_deref().is_none_or(faults_alike_for_all) => Order::Free,
                _ => Order::Matters,
            };
            self.range(range, order);
            value.iter_mut().for_each(|value| self.scalar(value));
        } else if let Op::Aggregate { aggregate, range, values, arguments } = &mut expr.op {
            let is_free = *aggregate != Aggregate::Nth && values.iter().all(|it| !it.can_fault());
            self.range(range, if is_free { Order::Free } else { Order::Matters });
            values.iter_mut().chain(arguments).for_each(|value| self.scalar(value));
        } else {
            expr.each_operand_mut(&mut |operand| self.scalar(operand));
        }
    }

    /// A lifted copy, to go inside a set.
    fn embedded(&mut self, expr: &Expr) -> Expr {
        let mut copy = expr.clone();
        self.scalar(&mut copy);
        copy
    }

    fn range(&mut self, range: &mut Range, order: Order) {
        if let Some(covered) = self.covered_fields(range) {
            return *range = covered;
        }
        let is_listed = match &range.source {
            Source::Within { .. } => order == Order::Matters || !self.is_tried_as_bits(range),
            source => matches!(source, Source::Sets { .. }),
        };
        if is_listed || self.is_quicker_card_by_card(range) {
            return range.each_expr_mut(&mut |expr| self.scalar(expr));
        }
        let outer = std::mem::replace(&mut self.assumes_unstacked, false);
        let is_near = matches!(range.source, Source::Around(_) | Source::Ray { .. });
        let lifted = self.with_few_candidates(is_near, |me| me.as_set(range, order));
        let assumed = std::mem::replace(&mut self.assumes_unstacked, outer);
        match lifted {
            Ok(lifted) if !assumed => *range = lifted,
            Ok(lifted) => {
                let (noted, parts) = (std::mem::take(&mut self.notes), has_tops_apart(range));
                range.each_expr_mut(&mut |expr| self.scalar(expr));
                range.buried =
                    parts.then(|| Box::new(Range { source: Source::Buried, ..range.clone() }));
                (range.unstacked, self.notes) = (Some(Box::new(lifted)), noted);
            }
            Err(obstacle) => {
                self.notes.range(range, obstacle);
                range.each_expr_mut(&mut |expr| self.scalar(expr));
            }
        }
    }

    /// For the members of a set that a query is trying. Those of a small one are soon gone through.
    fn is_tried_as_bits(&self, range: &Range) -> bool {
        let is_small =
            |class| class != Class::Token && self.known.rules.world.size(class) <= NARROWED_FIELDS;
        matches!(&range.source, Source::Within { nth, .. } if matches!(nth.op, Op::Local(_)))
            && range.domain.class().is_some_and(is_small)
    }

    /// Sets of many cards cost more than a hand has members, than a deck's own count, or than
    /// finding one card's text among those of all.
    fn is_quicker_card_by_card(&self, range: &Range) -> bool {
        let world = &self.known.rules.world;
        let is_hand = matches!(&range.source, Source::In(deck) if deck.as_constant().is_none());
        let is_long = || range.filter.as_ref().is_some_and(|it| it.size() > world.cards.len());
        world.has_many_cards()
            && range.domain.class() == Some(Class::Card)
            && (is_hand || range.whole_deck(world).is_some() || is_long())
    }

    fn with_few_candidates<T>(&mut self, are_few: bool, lift: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.has_few_candidates, are_few);
        let lifted = lift(self);
        self.has_few_candidates = outer;
        lifted
    }

    fn as_set(&mut self, range: &Range, order: Order) -> Lifted<Range> {
        if range.source_can_fault() {
            return Err(Obstacle::CanFault);
        }
        let is_ascending = !matches!(range.domain, Domain::Cards(_))
            && !matches!(range.source, Source::Ray { .. } | Source::Within { .. });
        if !is_ascending
            && (order == Order::Matters || range.filter.as_ref().is_some_and(Expr::can_fault))
        {
            return Err(Obstacle::Order);
        }
        let universe = self.universe(range)?;
        let reaching =
            (order == Order::AnyWillDo).then(|| self.reaching(range, &universe)).flatten();
        let (set, filter) = match reaching {
            Some(set) => (set, None),
            None => {
                let members = self.source(range, &universe)?;
                let (members, rest) = self.narrow(members, range, &universe);
                if matches!(range.source, Source::Around(_))
                    && universe.size > NARROWED_FIELDS
                    && rest.op != Op::Truth(true)
                {
                    let mut range = range.clone();
                    range.each_expr_mut(&mut |expr| self.scalar(expr));
                    return Ok(range);
                }
                self.with_few_candidates(true, |me| {
                    me.bounded(members, &rest, (range.domain, &universe), order)
                })
            }
        };
        Ok(Range { source: Source::Set { set, first: universe.first }, filter, ..range.clone() })
    }

    /// Returns the members that pass the parts of the filter that lift, and the other parts.
    fn narrow(&mut self, mut members: SetId, range: &Range, universe: &Universe) -> (SetId, Expr) {
        let mut rest = Vec::new();
        // A later test may not take away a member on which an earlier one would have faulted.
        let mut follows_fault = false;
        for part in range.filter.iter().flat_map(Expr::conjuncts) {
            let lifted = match (follows_fault, part.can_fault()) {
                (false, false) => self
                    .attempt(part, universe)
                    .or_else(|obstacle| self.one_by_one(range, part, universe).ok_or(obstacle)),
                (_, true) => Err(Obstacle::CanFault),
                (true, _) => Err(Obstacle::FollowsFault),
            };
            match lifted {
                Ok(set) if self.is_worth_lifting(part, set, members) => {
                    members = self.sets.and(members, set)
                }
                Ok(_) => rest.push(part.clone()),
                Err(obstacle) => {
                    self.notes.condition(part, range.span, obstacle);
                    follows_fault |= obstacle == Obstacle::CanFault;
                    rest.push(part.clone());
                }
            }
        }
        (members, junction(rest, false))
    }

    /// [`Lifter::lift`], where a failure leaves no trace.
    fn attempt(&mut self, condition: &Expr, universe: &Universe) -> Lifted {
        self.trying(|me| me.lift(condition, universe))
    }

    fn trying(&mut self, lift: impl FnOnce(&mut Self) -> Lifted) -> Lifted {
        let assumed = self.assumes_unstacked;
        lift(self).inspect_err(|_| self.assumes_unstacked = assumed)
    }

    /// For a few directions: a copy of the test for each, in which its steps are shifts.
    fn one_by_one(&mut self, range: &Range, test: &Expr, universe: &Universe) -> Option<SetId> {
        let members =
            fixed_members(self.known, range).filter(|_| range.domain == Domain::Directions)?;
        self.spend(members.len() * test.size() * 100).ok()?;
        let range = Range { filter: Some(test.clone()), ..range.clone() };
        let none = self.sets.empty(universe.size);
        Some(members.into_iter().enumerate().fold(none, |set, (bit, member)| {
            let test = self.embedded(&member_test(self.known, &range, member));
            let bit = self.sets.constant(universe.size, Bits::of(universe.size, [bit]));
            let bit = self.sets.choose(test, bit, none);
            self.sets.or(set, bit)
        }))
    }

    fn universe(&mut self, range: &Range) -> Lifted<Universe> {
        let (first, size) = match (range.domain.class(), &range.source) {
            (Some(class), _) => {
                self.assumes_unstacked |= class == Class::Token;
                return self.universe_of(class, range.candidate);
            }
            (_, Source::Numbers(low, high)) => {
                let first = low.as_constant().filter(|_| high.as_constant().is_some());
                (
                    first.ok_or(Obstacle::MovingBounds)?,
                    (i64::from(high.ty.high) - i64::from(low.ty.low) + 1).max(0) as usize,
                )
            }
            _ => range.domain.ids(&self.known.rules.world).ok_or(Obstacle::MovingBounds)?,
        };
        let all = self.sets.constant(size, Bits::of(size, 0..size));
        Ok(Universe { local: range.candidate, class: None, first, size, all })
    }

    /// The tokens in a set are top ones, each with the bit of its field.
    fn universe_of(&mut self, class: Class, local: LocalId) -> Lifted<Universe> {
        let world = &self.known.rules.world;
        let counted =
            if class == Class::Token && world.size(class) > 0 { Class::Field } else { class };
        let size = world.size(counted);
        if size > LARGEST_SET {
            return Err(Obstacle::TooLarge);
        }
        let all = self.sets.constant(size, Bits::of(size, world.indices(counted)));
        Ok(Universe { local, class: Some(class), first: world.first(class), size, all })
    }

    fn spend(&mut self, steps: usize) -> Lifted<()> {
        self.fuel = self.fuel.checked_sub(steps as u64).ok_or(Obstacle::TooLarge)?;
        Ok(())
    }
}

/// Whether the set of a range's top tokens stays true when others lie under them, and those can be
/// tested afterwards: its filter neither asks about further tokens nor minds the order.
fn has_tops_apart(range: &Range) -> bool {
    let is_over_tokens = |range: &Range| range.domain.class() == Some(Class::Token);
    let asks_of_tokens = |expr: &Expr| matches!(&expr.op, Op::Query { range, .. } | Op::Aggregate { range, .. } if is_over_tokens(range));
    is_over_tokens(range)
        && range.source == Source::All
        && range
            .filter
            .iter()
            .all(|filter| !filter.can_fault() && !filter.contains(&asks_of_tokens))
}

/// Whether a summed value can fault only by being missing, which is the same fault for any member.
fn faults_alike_for_all(value: &Expr) -> bool {
    match &value.op {
        Op::Require { value, .. } if value.ty.is(Kinds::NUMBER | Kinds::MISSING) => {
            !value.can_fault()
        }
        _ => !value.can_fault(),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Case;

    #[test]
    fn a_test_that_does_not_lift_runs_on_what_the_others_leave() {
        let case = Case::new(
            "",
            "f.v = f.row  n = COUNT(FIELD WHERE this.v % 3 == 2 AND this.token != null)",
        );
        assert_eq!(
            case.unrolled(),
            "f.v = f.row; n = count(x0 in fields where (((x0.v % 3) == 2) and (x0.token != null)))"
        );
        assert_eq!(case.lifted(), "f.v = f.row; n = count(x0 in occupied where ((x0.v % 3) == 2))");
    }

    #[test]
    fn no_test_jumps_ahead_of_one_that_can_fault() {
        let case = Case::new(
            "",
            "n = COUNT(FIELD WHERE this.row > 1 AND 6 / this.tokenCount == 6 AND this.owner == me)",
        );
        assert_eq!(
            case.lifted(),
            "n = count(x0 in #fff0 where (((6 / x0.tokenCount) == 6) and (x0.owner == me)))"
        );
    }

    #[test]
    fn tokens_are_their_fields_while_none_is_buried() {
        let case = Case::new("", "n = COUNT(A WHERE this.owner == me)");
        assert_eq!(
            case.lifted(),
            "n = count(x0 in A where (x0.owner == me), unstacked x0 in (occupied & owned[me]))"
        );
    }

    #[test]
    fn the_first_card_is_found_in_order() {
        let cards = "CARD K { v = EACH 1 TO 4 } PUBLIC DECK d { K }";
        let case = Case::new(
            cards,
            "c = FIRST(CARD IN d WHERE this.v > 2)  n = COUNT(CARD IN d WHERE this.v > 2)",
        );
        assert_eq!(
            case.lifted(),
            "c = first(x0 in cards in d where (x0.v > 2)); n = count(x1 in (cards[d] & #c))"
        );
    }

    #[test]
    fn a_constant_moves_to_the_other_side() {
        let case = Case::new("", "f.v = f.row  n = COUNT(FIELD WHERE this.v + 1 == 3)");
        assert_eq!(case.lifted(), "f.v = f.row; n = count(x0 in ((cells == 2) & #ffff))");
    }
}
