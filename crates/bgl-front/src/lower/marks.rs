//! Some members of a range, noted in the state: elements by an attribute, and the rest as bits.

use ruleplay_bgl_ir::value::{DIRECTIONS, Value};
use ruleplay_bgl_ir::{
    AttributeId, Domain, Expr, Function, Lifetime, Op, Operator, PlaceId, Range, Source, limits,
};

use super::Lowerer;
use super::attributes::Purpose;

#[derive(Clone)]
pub(super) enum Marks {
    /// It is player 1 on those that are marked, since a number would take more room.
    Elements(AttributeId),
    /// `low` is the number that the first bit stands for. Directions have none.
    Bits { low: Option<Expr>, words: Vec<PlaceId> },
}

impl Lowerer<'_> {
    /// None is marked. The bounds of a range of numbers are fixed from here on.
    pub(super) fn new_marks(
        &mut self,
        (purpose, number): (Purpose, usize),
        range: &mut Range,
    ) -> Marks {
        if let Some(class) = range.domain.class() {
            let attribute = self.own_attribute(purpose, number, class).0;
            let (marks, domain) = (Marks::Elements(attribute), whole(range.domain));
            let mut marked = Range::new(domain, Source::All, self.new_local(), Default::default());
            marked.narrow_first(self.is_marked(&marks, &Op::Local(marked.candidate).into()));
            self.each_member(marked, |me, it| {
                me.store_attribute(&it, attribute, Expr::constant(&me.world, Value::NULL))
            });
            return marks;
        }
        let (mut low, mut count) = (None, DIRECTIONS.len() as i64);
        if let Source::Numbers(first, last) = &mut range.source {
            (*first, *last) = (self.kept(first.take()), self.kept(last.take()));
            let [first_number, last_number] =
                [&*first, &*last].map(|it| it.as_constant()?.as_number().map(i64::from));
            count =
                first_number.zip(last_number).map_or(i64::MAX, |(first, last)| last - first + 1);
            low = Some(first.clone());
        }
        let words =
            (count.clamp(1, limits::NUMBERS as i64) as usize).div_ceil(Function::BITS as usize);
        let words: Vec<_> =
            (0..words).map(|_| self.new_variable(None, Lifetime::AcrossDecisions)).collect();
        words.iter().for_each(|&word| self.set(word, Expr::number(0)));
        Marks::Bits { low, words }
    }

    /// Of a member that is not marked yet.
    pub(super) fn mark(&mut self, marks: &Marks, member: &Expr) {
        match marks {
            Marks::Elements(attribute) => self.store_attribute(member, *attribute, self.seat(0)),
            Marks::Bits { low, words } => {
                for (word, bit) in self.bits(low.as_ref(), words, member) {
                    self.set(
                        word,
                        Expr::from(Op::Variable(word))
                            .compute(Operator::Add, Expr::call(Function::Bit, [bit])),
                    );
                }
            }
        }
    }

    pub(super) fn is_marked(&mut self, marks: &Marks, member: &Expr) -> Expr {
        match marks {
            Marks::Elements(attribute) => member.clone().attribute(*attribute).equals(self.seat(0)),
            Marks::Bits { low, words } => {
                let has = |(word, bit)| {
                    Expr::call(Function::HasBit, [Op::Variable(word).into(), bit])
                        .equals(Expr::number(1))
                };
                Op::Or(self.bits(low.as_ref(), words, member).into_iter().map(has).collect()).into()
            }
        }
    }

    /// Each word, with the member's place counted from that word's first bit.
    fn bits(
        &mut self,
        low: Option<&Expr>,
        words: &[PlaceId],
        member: &Expr,
    ) -> Vec<(PlaceId, Expr)> {
        let of_direction = || {
            (1..DIRECTIONS.len()).fold(Expr::number(0), |others, way| {
                member
                    .clone()
                    .equals(Expr::constant(&self.world, Value::direction(way)))
                    .choose(Expr::number(way as i32), others)
            })
        };
        let place = low.map_or_else(of_direction, |low| {
            member.clone().compute(Operator::Subtract, low.clone())
        });
        self.parts += 8 * words.len();
        let firsts = (0..).map(|word| Expr::number(word * Function::BITS));
        words
            .iter()
            .zip(firsts)
            .map(|(&word, first)| (word, place.clone().compute(Operator::Subtract, first)))
            .collect()
    }
}

/// With the members of every board or kind.
pub(super) fn whole(domain: Domain) -> Domain {
    match domain {
        Domain::Fields(_) => Domain::Fields(None),
        Domain::Tokens(_) => Domain::Tokens(None),
        Domain::Cards(_) => Domain::Cards(None),
        Domain::Numbers(_) => Domain::Numbers(None),
        Domain::Players | Domain::Decks | Domain::Directions => domain,
    }
}
