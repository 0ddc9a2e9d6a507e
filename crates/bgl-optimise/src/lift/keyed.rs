//! Tests in which several values of play, such as a die and the mover, say where a candidate leads.
//! What is worked out of them and the candidate is in a table, so no branch chooses between cases.

use std::collections::BTreeMap;
use std::rc::Rc;

use ruleplay_bgl_ir::bits::Bits;
use ruleplay_bgl_ir::interpret::Evaluator;
use ruleplay_bgl_ir::state::Scratch;
use ruleplay_bgl_ir::value::{Class, Value, mirrored};
use ruleplay_bgl_ir::{Expr, Op, SetId};

use super::tables::Outcomes;
use super::{Lifter, Universe};
use crate::keys::Keyed;
use crate::memo::canonical;
use crate::{Relation, Set};

/// Fewer are better told apart by a branch.
const FEWEST_COMBINATIONS: usize = 5;
/// Combinations times candidates.
const MOST_PAIRS: usize = 16_384;
const MOST_MOVES: usize = 4;

/// As in [`Set::Moved`].
type Moves = (Rc<[(u32, u64)]>, usize);

impl Lifter<'_, '_> {
    pub(super) fn by_keys(&mut self, condition: &Expr, universe: &Universe) -> Option<SetId> {
        let is_apart = |own: &Expr, other: &Expr| {
            !other.uses(universe.local) && self.known.is_static(own, &[universe.local])
        };
        if matches!(&condition.op, Op::Compare { sides, .. } if is_apart(&sides[0], &sides[1]) || is_apart(&sides[1], &sides[0]))
        {
            return None;
        }
        if let Some(keyed) = self.keyed(condition, universe) {
            // One key has a table that skips the values which it cannot have.
            (keyed.keys.len() > 1).then_some(())?;
            let holding =
                |row: &Vec<Value>| Bits::of(row.len(), (0..row.len()).filter(|&at| row[at].0 != 0));
            let rows = self.outcomes(&keyed, universe)?.iter().map(holding).collect();
            let rows = Relation { rows, size: universe.size };
            let possible = rows.image();
            return Some(self.sets.add(
                Set::KeyedRow { rows: Rc::new(rows), keys: keyed.keys },
                universe.size,
                possible,
            ));
        }
        let Op::Compare { comparison, sides, .. } = &condition.op else { return None };
        let (read, comparison, with) = match sides.each_ref().map(|side| side.uses(universe.local))
        {
            [true, false] => (&sides[0], *comparison, &sides[1]),
            [false, true] => (&sides[1], mirrored(*comparison), &sides[0]),
            _ => return None,
        };
        let (path, class, access) = self.as_attribute(read).ok()?;
        if class == Class::Field
            && let Some(set) = self.by_offset(path, (access, comparison, with), universe)
        {
            return Some(set);
        }
        (class == Class::Field && universe.size.max(self.known.rules.world.fields.len()) <= 64)
            .then_some(())?;
        let keyed = self.keyed(path, universe)?;
        let moves = self.moves(&keyed, universe)?;
        let fields = self.universe_of(class, universe.local).ok()?;
        let targets =
            self.trying(|me| me.attribute_against(access, comparison, with, &fields)).ok()?;
        let sides = [targets, self.sets.reversed(targets)].into_iter().zip(moves);
        Some(sides.fold(self.sets.empty(universe.size), |all, (of, (moves, each))| {
            let possible = Bits(vec![moves.iter().fold(0, |all, it| all | it.1)]);
            let moved = self.sets.add(
                Set::Moved { of, keys: keyed.keys.clone(), moves, each },
                universe.size,
                possible,
            );
            self.sets.or(all, moved)
        }))
    }

    fn keyed(&self, expr: &Expr, universe: &Universe) -> Option<Keyed> {
        let keyed =
            Keyed::new(self.known, expr, &[universe.local], MOST_PAIRS / universe.size.max(1))?;
        (keyed.combinations() >= FEWEST_COMBINATIONS).then_some(keyed)
    }

    /// The turns of a word, and of the word reversed, that take the field which a path leads to to its candidate.
    fn moves(&mut self, path: &Keyed, universe: &Universe) -> Option<[Moves; 2]> {
        let world = &self.known.rules.world;
        let by_turn = |row: &[Value], flip: usize| {
            let mut moves = BTreeMap::new();
            for (from, &to) in row.iter().enumerate() {
                let Some(to) = world.index(Class::Field, to) else { continue };
                *moves.entry((to ^ flip).wrapping_sub(from) as u32 % 64).or_default() |= 1 << from;
            }
            moves
        };
        let rows = self.outcomes(path, universe)?;
        let rows = rows.iter().map(|row| match by_turn(row, 0) {
            plain if plain.len() <= MOST_MOVES => Some([plain, BTreeMap::new()]),
            _ => {
                Some([BTreeMap::new(), Some(by_turn(row, 63)).filter(|it| it.len() <= MOST_MOVES)?])
            }
        });
        let rows: Vec<_> = rows.collect::<Option<_>>()?;
        Some([0, 1].map(|side| {
            let each = rows.iter().map(|row| row[side].len()).max().unwrap_or(0);
            let padded = |row: &[BTreeMap<_, _>; 2]| {
                row[side].clone().into_iter().chain(std::iter::repeat((0, 0))).take(each)
            };
            (rows.iter().flat_map(padded).collect(), each)
        }))
    }

    fn outcomes(&mut self, keyed: &Keyed, universe: &Universe) -> Option<Outcomes> {
        let (local, value) = (universe.local, Box::new(self.known.constant(universe.first)));
        let name = canonical(&Op::Let { local, value, body: Box::new(keyed.body.clone()) }.into());
        let name = (name, universe.all, keyed.keys.iter().map(|key| key.value.ty).collect());
        if let Some(known) = self.outcomes.get(&name) {
            return known.clone();
        }
        let (rules, mut scratch) = (self.known.rules, Scratch::default());
        let mut evaluator =
            Evaluator::new(rules, &rules.start().memory, &mut scratch, self.fuel / 8);
        let row = |combination| {
            let (mut row, is_used) =
                (vec![Value::MISSING; universe.size], keyed.bind(&mut evaluator, combination));
            for member in self.sets.possible(universe.all).iter().filter(|_| is_used) {
                evaluator.bind(universe.local, universe.first.plus(member));
                row[member] = evaluator.value(&keyed.body).ok()?;
            }
            Some(row)
        };
        let outcomes: Option<Outcomes> = (0..keyed.combinations()).map(row).collect();
        self.fuel = self.fuel - self.fuel / 8 + evaluator.fuel;
        self.outcomes.insert(name, outcomes.clone());
        outcomes
    }
}
