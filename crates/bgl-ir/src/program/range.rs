//! The members that a query, a loop or a decision goes through.

use ruleplay_core::Span;

use super::{Comparison, Expr, LocalId, Op};
use crate::kinds::{Kinds, Type};
use crate::limits;
use crate::value::{Class, DIRECTIONS, Value};
use crate::world::World;

/// A bit-set expression of an optimised program.
pub type SetId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    pub domain: Domain,
    pub source: Source,
    pub candidate: LocalId,
    pub filter: Option<Expr>,
    /// A faster range with the same members, for when no token lies under another. Only the
    /// optimiser makes these.
    pub unstacked: Option<Box<Range>>,
    /// The members that lie under other tokens, where `unstacked` has the rest at all times.
    pub buried: Option<Box<Range>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Domain {
    Players,
    /// Of one board, or all.
    Fields(Option<usize>),
    /// Of one kind, or all.
    Tokens(Option<usize>),
    Cards(Option<usize>),
    Decks,
    Directions,
    /// With the `NAMES` list that they stand for.
    Numbers(Option<u32>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    All,
    /// The tokens on a field, or the cards in a deck.
    In(Expr),
    Numbers(Expr, Expr),
    Around(Expr),
    Ray {
        from: Expr,
        direction: Expr,
        test: Test,
    },
    Group {
        from: Expr,
        test: Test,
    },
    /// A number for each of the sets that `start`, an [`super::Aggregate::Sets`], begins in a slot.
    Sets {
        slot: usize,
        start: Expr,
    },
    /// The members of the set in that slot. `nth` is worked out first, and is what they depend on.
    Within {
        slot: usize,
        nth: Expr,
    },
    /// The tokens that lie under others. Only the optimiser makes these.
    Buried,
    /// Bit i stands for `first.plus(i)`. Only the optimiser makes these.
    Set {
        set: SetId,
        first: Value,
    },
}

/// The `WHILE` of a `RAY`, `GROUP` or `LINE`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    pub field: LocalId,
    pub condition: Expr,
}

macro_rules! exprs {
    ($source:expr, $visit:ident) => {
        match $source {
            Source::All | Source::Buried | Source::Set { .. } => {}
            Source::In(only) | Source::Around(only) => $visit(only),
            Source::Sets { start: only, .. } | Source::Within { nth: only, .. } => $visit(only),
            Source::Numbers(first, second)
            | Source::Group { from: first, test: Test { condition: second, .. } } => {
                $visit(first);
                $visit(second);
            }
            Source::Ray { from, direction, test: Test { condition, .. } } => {
                $visit(from);
                $visit(direction);
                $visit(condition);
            }
        }
    };
}

impl Source {
    /// The `WHILE` that it follows, if it has one.
    pub fn test(&self) -> Option<&Test> {
        match self {
            Source::Ray { test, .. } | Source::Group { test, .. } => Some(test),
            Source::All | Source::In(_) | Source::Numbers(..) | Source::Around(_) => None,
            Source::Buried | Source::Set { .. } | Source::Sets { .. } | Source::Within { .. } => {
                None
            }
        }
    }

    pub fn each_expr<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        exprs!(self, visit);
    }

    pub fn each_expr_mut(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        exprs!(self, visit);
    }
}

impl Range {
    pub fn new(domain: Domain, source: Source, candidate: LocalId, span: Span) -> Range {
        Range { domain, source, candidate, filter: None, unstacked: None, buried: None, span }
    }

    /// The source's expressions, then the filter.
    pub fn each_expr<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        self.source.each_expr(visit);
        self.filter.iter().for_each(visit);
    }

    pub fn each_expr_mut(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        self.source.each_expr_mut(visit);
        self.filter.iter_mut().for_each(visit);
    }

    /// Puts a test before those of the filter.
    pub fn narrow_first(&mut self, test: Expr) {
        let rest = self.filter.iter().flat_map(Expr::conjuncts).cloned();
        self.filter = Expr::all([test].into_iter().chain(rest));
    }

    /// The deck, if the members are all its cards.
    pub fn whole_deck(&self, world: &World) -> Option<&Expr> {
        let (Domain::Cards(kind), Source::In(deck), None) =
            (self.domain, &self.source, &self.filter)
        else {
            return None;
        };
        (kind.is_none() || world.card_kinds.len() == 1).then_some(deck)
    }

    /// The value and the kind of token, if `ANY` of this range is what an `IS` is written out as.
    pub fn kind_test(&self) -> Option<(&Expr, usize)> {
        let (
            Domain::Tokens(Some(kind)),
            Source::All,
            Op::Compare { comparison: Comparison::Equal, sides, .. },
        ) = (self.domain, &self.source, &self.filter.as_ref()?.op)
        else {
            return None;
        };
        let other = &sides[usize::from(sides[0].op == Op::Local(self.candidate))];
        let is_plain =
            !other.uses(self.candidate) && !other.can_fault() && !other.contains(&Expr::is_loop);
        (is_plain && sides.iter().any(|it| it.op == Op::Local(self.candidate)))
            .then_some((other, kind))
    }

    pub fn member_type(&self, world: &World) -> Type {
        match (self.domain, &self.source) {
            (_, Source::Numbers(low, high))
                if low.ty.kinds.is_empty() || high.ty.kinds.is_empty() =>
            {
                Type::default()
            }
            (Domain::Numbers(names), Source::Numbers(low, high)) => {
                Type { names, ..Type::numbers(low.ty.low, high.ty.high) }
            }
            (Domain::Numbers(names @ Some(list)), Source::Within { .. }) => Type {
                names,
                ..Type::numbers(1, world.name_lists[list as usize].members.len() as i32)
            },
            (Domain::Numbers(_), _) => Kinds::NUMBER.into(),
            (domain, _) => match domain.class() {
                Some(class) if world.size(class) == 0 => Kinds::NONE.into(),
                Some(class) => Kinds::of(class).into(),
                None => Kinds::DIRECTION.into(),
            },
        }
    }

    /// The most members that it can have, once its expressions have types.
    pub fn capacity(&self, world: &World) -> usize {
        match (self.domain, &self.source) {
            (_, Source::Sets { .. }) => limits::SETS,
            (Domain::Numbers(_), _) => {
                self.member_type(world).number_count().min(limits::NUMBERS as u64) as usize
            }
            (_, Source::Around(_)) => world.most_neighbours,
            (_, Source::Ray { .. }) => world.longest_ray,
            (Domain::Tokens(Some(kind)), _) => world.token_kinds[kind].limit,
            (Domain::Tokens(None), _) => world.token_limit(),
            (domain, _) => domain.ids(world).map_or(0, |(_, count)| count),
        }
    }
}

impl Domain {
    pub fn class(self) -> Option<Class> {
        match self {
            Domain::Players => Some(Class::Player),
            Domain::Fields(_) => Some(Class::Field),
            Domain::Tokens(_) => Some(Class::Token),
            Domain::Cards(_) => Some(Class::Card),
            Domain::Decks => Some(Class::Deck),
            Domain::Directions | Domain::Numbers(_) => None,
        }
    }

    /// The `NAMES` list that its numbers stand for.
    pub fn names(self) -> Option<u32> {
        if let Domain::Numbers(names) = self { names } else { None }
    }

    /// The first id and the number of ids of its kind. Numbers have none.
    pub fn ids(self, world: &World) -> Option<(Value, usize)> {
        match (self, self.class()) {
            (_, Some(class)) => Some((world.first(class), world.size(class))),
            (Domain::Directions, _) => Some((Value::FIRST_DIRECTION, DIRECTIONS.len())),
            _ => None,
        }
    }
}
