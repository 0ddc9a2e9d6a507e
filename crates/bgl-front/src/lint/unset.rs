//! `!=`, `== null` or `== 0` on what may not be set yet. Every comparison with missing is false,
//! where the author expects true.

use std::collections::{HashMap, HashSet};

use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_syntax::ast::{
    self, ActionKind, Comparison, Declaration, ExprKind, KindWord, Offer,
};
use ruleplay_core::{Diagnostic, Span};

use super::{Context, Place};
use crate::flow::{Facts, RoutineKind, Step, Write};

/// A comparison that the author would expect to hold for `side` before that is set.
struct Test<'a> {
    whole: &'a ast::Expr,
    side: &'a ast::Expr,
    place: Place<'a>,
    other: &'a ast::Expr,
    is_equality: bool,
    /// An earlier part of its `AND` or `OR` tests a variable, which may tell whether it is set.
    is_guarded: bool,
}

/// What is ever stored in a working variable or attribute.
#[derive(Clone, Copy)]
struct Stores<'a> {
    /// The one constant, if it is a flag that is only ever raised.
    flag: Option<&'a ast::Expr>,
    only_numbers: bool,
    /// Only 0 and 1, as written.
    is_switch: bool,
}

pub(super) fn check<'a>(cx: &Context<'a>) {
    let stores = stores(cx);
    let mut walk = Walk {
        cx,
        tests: tests(cx, &stores),
        stores,
        set: Facts::default(),
        set_at_breaks: Vec::new(),
        depth: 0,
        is_first_seat: false,
    };
    let has_all_seats = cx.game.players.setups.len() >= cx.game.players.most.value as usize;
    let entries = if walk.tests.is_empty() { &[][..] } else { &cx.flow.entries };
    for (at, &entry) in entries.iter().enumerate() {
        let routine = &cx.flow.routines[entry];
        let is_seat = at < cx.game.players.setups.len();
        walk.is_first_seat = routine.kind == RoutineKind::Setup
            && cx.game.players.most.value > 1
            && !(is_seat && has_all_seats);
        walk.steps(&routine.steps);
    }
    check_cards(cx);
}

/// The places that have no first value, leaving out those that plainly get one where they need it.
fn stores<'a>(cx: &Context<'a>) -> HashMap<Place<'a>, Stores<'a>> {
    let world = cx.world;
    let fields = world.fields.iter().filter_map(|field| match &field.place {
        ruleplay_bgl_ir::world::Location::Named(name) => Some(name.as_str()),
        ruleplay_bgl_ir::world::Location::Board(_) => None,
    });
    let elements: HashSet<_> =
        fields.chain(world.decks.iter().map(|deck| deck.name.as_str())).collect();
    let arrivals = arrivals(cx);
    let openings = openings(cx);
    let all = cx.writes.iter().filter_map(|(&place, writes)| {
        // Without tokens, no field has the built-in `owner`.
        let is_builtin = place.is_builtin()
            && (place != Place::Attribute("owner") || !world.token_kinds.is_empty());
        if cx.is_declared(place) || is_builtin || elements.contains(place.name()) {
            return None;
        }
        let flag = sole_constant(cx, writes.iter().map(|(_, write)| write));
        let in_setup = || writes.iter().filter(|&&(id, _)| cx.in_setup[id]).map(|(_, write)| write);
        let is_laid_out = in_setup().count() > 1 && sole_constant(cx, in_setup()).is_none();
        let on_arrival = |(_, write): &(_, Write<'a>)| {
            let holder = write.target.element.as_ref().and_then(ast::Expr::as_name);
            holder.is_some_and(|holder| arrivals.contains(&(write.block.span, holder)))
        };
        let only_numbers = writes
            .iter()
            .all(|(_, it)| !it.is_choice() && it.value().is_none_or(|it| it.as_int().is_some()));
        let is_opening = writes.iter().any(|(_, write)| openings.contains(&write.block.span));
        let is_cared_for =
            flag.is_none() && (is_laid_out || is_opening || writes.iter().any(on_arrival));
        let is_switch = writes
            .iter()
            .all(|(_, it)| matches!(it.value().and_then(ast::Expr::as_int), Some(0 | 1)));
        (!is_cared_for).then_some((place, Stores { flag, only_numbers, is_switch }))
    });
    all.collect()
}

fn sole_constant<'w, 'a: 'w>(
    cx: &Context<'a>,
    mut writes: impl Iterator<Item = &'w Write<'a>>,
) -> Option<&'a ast::Expr> {
    let first = writes.next()?.value().filter(|it| cx.is_constant(it))?;
    writes
        .all(|it| it.value().is_some_and(|it| cx.slice(it.span) == cx.slice(first.span)))
        .then_some(first)
}

/// The blocks under a test such as `IF round == 1`, which holds when play starts.
fn openings<'a>(cx: &Context<'a>) -> HashSet<Span> {
    let mut blocks = HashSet::new();
    for (_, action) in &cx.actions {
        let ActionKind::If { branches, .. } = &action.kind else { continue };
        let (condition, block) = &branches[0];
        if let ExprKind::Compare { negated: false, left, comparison: Comparison::Equal, right } =
            &condition.kind
            && let Some([declared]) =
                cx.place(left).and_then(|it| cx.declarations.get(&it)).map(Vec::as_slice)
            && matches!(declared.initial, ast::Initial::Int(first) if Some(first.value) == right.as_int())
        {
            blocks.insert(block.span);
            block.walk(&mut |inner| blocks.extend(inner.blocks().iter().map(|it| it.span)));
        }
    }
    blocks
}

/// Each block that spawns a token or moves a card, with the name of that.
fn arrivals<'a>(cx: &Context<'a>) -> HashSet<(Span, &'a str)> {
    let blocks = cx.game.blocks().chain(cx.actions.iter().flat_map(|(_, action)| action.blocks()));
    let actions = blocks.flat_map(|block| block.actions.iter().map(|it| (block.span, it)));
    let named = actions.filter_map(|(block, action)| match &action.kind {
        ActionKind::Spawn { target: Some(target), .. } => Some((block, target.name.text.as_str())),
        ActionKind::MoveCard { card, .. } => Some((block, card.as_name()?)),
        _ => None,
    });
    named.collect()
}

/// By the place of the comparison.
fn tests<'a>(
    cx: &Context<'a>,
    stores: &HashMap<Place<'a>, Stores<'a>>,
) -> HashMap<Span, Vec<Test<'a>>> {
    let (mut tests, mut turned_round, mut guarded) =
        (HashMap::<_, Vec<_>>::new(), HashSet::new(), HashSet::new());
    for (_, action) in &cx.actions {
        if let ActionKind::If { branches, .. } = &action.kind {
            guarded.extend(branches[1..].iter().map(|(condition, _)| condition.span));
        }
    }
    // An expression comes before its parts.
    for &(_, whole) in &cx.expressions {
        let is_guarded = guarded.contains(&whole.span);
        match &whole.kind {
            ExprKind::Not(inner) => drop(turned_round.insert(inner.span)),
            ExprKind::And(parts) | ExprKind::Or(parts) => {
                let is_guard = |part: &'a ast::Expr| {
                    part.operands()
                        .first()
                        .and_then(|it| cx.place(it))
                        .is_none_or(|it| !it.is_builtin())
                };
                let first = if is_guarded {
                    Some(0)
                } else {
                    parts.iter().position(is_guard).map(|at| at + 1)
                };
                guarded.extend(parts[first.unwrap_or(parts.len())..].iter().map(|it| it.span));
            }
            ExprKind::Conditional { then, otherwise, .. } => {
                guarded.extend([then.span, otherwise.span])
            }
            ExprKind::Compare { negated, left, comparison, right }
                if !turned_round.contains(&whole.span) =>
            {
                let is_equality = match comparison {
                    Comparison::Equal => !negated,
                    Comparison::NotEqual => *negated,
                    _ => continue,
                };
                for (side, other) in [(&**left, &**right), (right, left)] {
                    let Some((&place, stored)) =
                        cx.place(side).and_then(|it| stores.get_key_value(&it))
                    else {
                        continue;
                    };
                    let (is_null, is_zero) =
                        (other.as_name() == Some("null"), other.as_int() == Some(0));
                    let expects_true = match is_equality {
                        true => is_null || is_zero && stored.only_numbers,
                        false => !is_null && !is_zero,
                    };
                    if expects_true {
                        let test = Test { whole, side, place, other, is_equality, is_guarded };
                        tests.entry(whole.span).or_default().push(test);
                    }
                }
            }
            _ => {}
        }
    }
    tests
}

/// Goes through the first turn, with every call written out.
struct Walk<'c, 'a> {
    cx: &'c Context<'a>,
    stores: HashMap<Place<'a>, Stores<'a>>,
    tests: HashMap<Span, Vec<Test<'a>>>,
    /// Whether a place is sure to be set by now. For an attribute, on some element.
    set: Facts<Place<'a>, bool>,
    /// What was set on the ways that break out of the loops that play is in.
    set_at_breaks: Vec<Place<'a>>,
    /// How many conditions play has passed to get here.
    depth: usize,
    /// In a setup block, where `me` is only one of the players.
    is_first_seat: bool,
}

impl<'a> Walk<'_, 'a> {
    /// Returns whether play goes on after them.
    fn steps(&mut self, steps: &[Step<'a>]) -> bool {
        let mut goes_on = true;
        for step in steps {
            match step {
                Step::Compare(span) => {
                    self.tests.get(span).into_iter().flatten().for_each(|it| self.test(it))
                }
                Step::Write(write) => {
                    let is_one = write.target.element.as_ref().is_some_and(|it| {
                        self.is_first_seat && (self.cx.is_me(it) || it.as_name().is_none())
                    });
                    if !is_one && self.stores.contains_key(&Place::of(write.target)) {
                        self.set.set(Place::of(write.target), true);
                    }
                }
                Step::Call(callee, _) => {
                    goes_on &= self.steps(&self.cx.flow.routines[*callee].steps)
                }
                Step::Branch { ways, fallbacks, .. } => {
                    let mut ends = Vec::new();
                    self.depth += 1;
                    for (at, way) in ways.iter().enumerate() {
                        let mark = self.set.mark();
                        let counts = self.steps(way) && at < ways.len() - fallbacks;
                        let changes = self.set.rewind(mark);
                        if matches!(way.last(), Some(Step::Break)) {
                            self.set_at_breaks.extend(changes.keys());
                        }
                        ends.extend(counts.then_some(changes));
                    }
                    self.depth -= 1;
                    goes_on &= !ends.is_empty() || *fallbacks > 0;
                    self.set.join(&ends, |ways| ways.iter().all(|&it| it == Some(true)));
                }
                Step::Loop { test, body, .. } => {
                    self.steps(test);
                    // A loop that sets something is taken to run.
                    let outer = std::mem::take(&mut self.is_first_seat);
                    let outer_breaks = self.set_at_breaks.len();
                    self.steps(body);
                    self.set_at_breaks.drain(outer_breaks..).for_each(|it| self.set.set(it, true));
                    self.is_first_seat = outer;
                }
                Step::Leave | Step::Break => goes_on = false,
                Step::Read(..) => {}
            }
        }
        goes_on
    }

    fn test(&self, test: &Test<'a>) {
        let (cx, Stores { flag, is_switch, .. }) = (self.cx, self.stores[&test.place]);
        let is_set = self.set.get(test.place) == Some(true);
        // A flag that is only ever raised can never pass the test, whatever comes before.
        let is_never_so = flag
            .is_some_and(|it| (cx.slice(it.span) == cx.slice(test.other.span)) != test.is_equality);
        // A condition may tell that a value is set, but a switch is taken to start as off.
        let is_in_doubt = is_switch || self.depth == 0 && !test.is_guarded;
        if is_never_so || !is_set && is_in_doubt {
            let message = format!(
                "{} is missing until it is set, and this is false then",
                cx.quote(test.side.span)
            );
            cx.warn(test.whole.span, message, |warning| advise(cx, warning, test));
        }
    }
}

fn advise<'a>(cx: &Context<'a>, mut warning: Diagnostic, test: &Test<'a>) -> Diagnostic {
    let writes = cx.writes_to(test.place);
    let is_number = test.other.as_int().is_some()
        || test.other.as_name() != Some("null") && writes.iter().any(|(_, it)| it.is_reset());
    let declaration = format!(
        "{} = {}",
        cx.slice(writes[0].1.target.name.span),
        if is_number { "0" } else { "null" }
    );
    let is_player = |holder: &'a ast::Expr| {
        let root = holder.operands().first().copied().unwrap_or(holder);
        let is_neighbour = matches!(cx.place(holder), Some(Place::Attribute("next" | "previous")));
        cx.class_of(if is_neighbour { root } else { holder }) == Some(Class::Player)
    };
    let (is_for_players, home) = match test.place {
        Place::Variable(_) => (Some(false), "before `RULES`"),
        _ if writes.iter().all(|(_, it)| it.target.element.as_ref().is_some_and(is_player)) => {
            (Some(true), "in the braces of `PLAYERS`")
        }
        _ => (None, "in the braces of what has it"),
    };
    warning = warning.hint(format!("give it a first value: write `{declaration}` {home}"));
    if let Some(edit) = is_for_players.and_then(|it| cx.declare_variable(&declaration, it)) {
        warning = warning.fix(format!("Declare {declaration}"), [edit]);
    }
    turned_round(cx, warning, test.side, test.other, test.is_equality)
}

/// `x != 1` as `NOT (x == 1)`, which holds for missing.
fn turned_round(
    cx: &Context,
    warning: Diagnostic,
    side: &ast::Expr,
    other: &ast::Expr,
    is_equality: bool,
) -> Diagnostic {
    let sign = if is_equality { "!=" } else { "==" };
    let new = format!("NOT ({} {sign} {})", cx.slice(side.span), cx.slice(other.span));
    warning.hint(format!("`{new}` also holds for what is missing")).change_to(&new)
}

/// `WHERE this.suit != Hearts` among cards of which some have no `suit`.
fn check_cards<'a>(cx: &Context<'a>) {
    let selects = cx.actions.iter().flat_map(|(_, action)| match &action.kind {
        ActionKind::Decide { arms, .. } => &arms[..],
        _ => &[],
    });
    let filters = selects.filter_map(|arm| match &arm.offer {
        Offer::Select(select) if select.kind.as_ref()?.word == KindWord::Card => {
            select.filter.as_ref()
        }
        _ => None,
    });
    let mut lacking = HashMap::new();
    for filter in filters {
        let ExprKind::Compare { negated: false, left, comparison: Comparison::NotEqual, right } =
            &filter.kind
        else {
            continue;
        };
        let is_of_this = left.operands().first().is_some_and(|it| it.as_name() == Some("this"));
        let Some(place) = cx
            .place(left)
            .filter(|it| is_of_this && cx.is_declared(*it) && !cx.writes.contains_key(it))
        else {
            continue;
        };
        let is_absence = right.as_name() == Some("null") || right.as_int() == Some(0);
        if is_absence || lacking.len() > MOST_ATTRIBUTES {
            continue;
        }
        if let Some(card) = *lacking.entry(place).or_insert_with(|| card_without(cx, place.name()))
        {
            let message =
                format!("`{}` has no `{}`, so this is false for it", card.text, place.name());
            cx.warn(filter.span, message, |warning| {
                turned_round(
                    cx,
                    warning.related(card.span, "it is declared here"),
                    left,
                    right,
                    false,
                )
            });
        }
    }
}

/// Each costs a pass over all cards.
const MOST_ATTRIBUTES: usize = 50;

/// A card that lacks the attribute, and starts in a deck with one that has it.
fn card_without<'a>(cx: &Context<'a>, attribute: &str) -> Option<&'a ast::Name> {
    let (mut lacking, mut decks) = (HashMap::new(), Vec::from_iter(&cx.game.players.decks));
    for declaration in &cx.game.declarations {
        match declaration {
            Declaration::Card(card)
                if card.variables.iter().all(|it| it.name.text != attribute) =>
            {
                lacking.insert(&card.name.text, &card.name);
            }
            Declaration::Deck(deck) => decks.push(deck),
            _ => {}
        }
    }
    let mut mixed = decks
        .into_iter()
        .filter(|deck| deck.cards.iter().any(|(_, it)| !lacking.contains_key(&it.text)));
    mixed.find_map(|deck| deck.cards.iter().find_map(|(_, it)| lacking.get(&it.text).copied()))
}
