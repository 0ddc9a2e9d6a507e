//! The decks whose order the rules can tell, and how.

use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{
    Access, Action, Aggregate, Builtin, Domain, Expr, Instruction, Offer, Op, Query, Range, Rules,
    Source,
};

/// Each is by deck. A deck that the text does not name outright may be any.
pub(crate) struct DeckOrder {
    /// By `top`, `FIRST` or a loop.
    pub is_read: Vec<bool>,
    pub is_offered: Vec<bool>,
    pub is_dealt: Vec<bool>,
}

impl DeckOrder {
    pub fn new(rules: &Rules) -> DeckOrder {
        let (program, none) = (&rules.program, vec![false; rules.world.decks.len()]);
        let mut order =
            DeckOrder { is_read: none.clone(), is_offered: none.clone(), is_dealt: none };
        for block in program.reachable(0).into_iter().map(|id| &program.blocks[id]) {
            block.each_expr(&mut |root| {
                root.walk(&mut |expr| match &expr.op {
                    Op::Attribute { of, attribute }
                        if program
                            .accesses(of, *attribute)
                            .any(|it| it == Access::Builtin(Builtin::Top)) =>
                    {
                        mark(rules, of, &mut order.is_read);
                    }
                    Op::Query { query: Query::First, range, .. }
                    | Op::Aggregate { aggregate: Aggregate::Nth, range, .. } => {
                        mark_range(rules, range, &mut order.is_read)
                    }
                    _ => {}
                });
            });
            for instruction in &block.instructions {
                match instruction {
                    Instruction::Gather { range, .. } => {
                        mark_range(rules, range, &mut order.is_read)
                    }
                    Instruction::Perform { action: Action::Remember, .. } => {
                        order.is_read.fill(true)
                    }
                    Instruction::Perform { action: Action::Deal, operands, .. } => {
                        mark(rules, &operands[1], &mut order.is_dealt);
                    }
                    _ => {}
                }
            }
            for arm in block.exit.arms() {
                if let Offer::Members { range, .. } = &arm.offer {
                    mark_range(rules, range, &mut order.is_offered);
                }
            }
        }
        order
    }
}

fn mark_range(rules: &Rules, range: &Range, decks: &mut [bool]) {
    match (range.domain, &range.source) {
        (Domain::Cards(_), Source::In(deck)) => mark(rules, deck, decks),
        (Domain::Cards(_), _) => decks.fill(true),
        _ => {}
    }
}

/// Marks each deck that an expression may give.
fn mark(rules: &Rules, deck: &Expr, decks: &mut [bool]) {
    let (world, program) = (&rules.world, &rules.program);
    let mut mark_one =
        |value| world.index(Class::Deck, value).into_iter().for_each(|it| decks[it] = true);
    let is_fixed = |access| matches!(access, Access::Place(it) if !program.places[it].is_mutable());
    match &deck.unchecked().op {
        Op::Constant(value) => mark_one(*value),
        Op::Attribute { of, attribute } if program.accesses(of, *attribute).all(is_fixed) => {
            for place in program.accesses(of, *attribute).filter_map(Access::place) {
                let holders = program.places[place].indices(world);
                holders
                    .for_each(|holder| mark_one(rules.start().memory.load(rules, place, holder)));
            }
        }
        _ => decks.fill(true),
    }
}
