//! An `ACTION` that chooses into a working variable and then uses it has a variable of its own,
//! wherever a block that runs it has already chosen into that name.
//!
//! [`Scopes`] finds those places in the text, lowering gives each the second variable, and [`live`]
//! finds out where that makes a difference.

mod hand_back;
pub(super) mod live;
mod lowered;

use std::collections::{BTreeMap, HashMap, HashSet};

use ruleplay_bgl_syntax::{Thing, ast};
use ruleplay_core::Span;

use super::flow::{Facts, Flow, Purpose, RoutineId, Step, Write, walk};
use super::resolve::Resolution;

pub use hand_back::share_choices;
pub(super) use hand_back::{FreshNames, hand_back};
pub(super) use lowered::shadows;

/// The most names that are passed from actions to their callers, in all.
const MOST_WORK: usize = 10_000_000;

/// What a routine and those that it calls do with one name, if a caller has chosen into it.
#[derive(Clone, Copy, Default)]
struct Effect {
    /// It uses what the name held when it was called.
    uses_old: bool,
    /// The first `AS` that sets it, but for those of actions that have their own.
    choice: Option<Span>,
    /// It uses what it chose.
    uses_new: bool,
}

#[derive(Default)]
pub(super) struct Scopes<'a> {
    /// By routine. Only the names that more than one routine chooses into are listed.
    effects: Vec<BTreeMap<&'a str, Effect>>,
    /// By the body of an action: the names that it chooses into and then uses.
    own: HashMap<Span, Vec<Own<'a>>>,
    /// By the place of a call and a name: the caller's `AS` that the name then holds.
    held: HashMap<(Span, &'a str), Span>,
    /// The call at which the rules proved too large for this.
    pub too_large: Option<Span>,
}

#[derive(Clone, Copy)]
pub(super) struct Own<'a> {
    pub routine: RoutineId,
    pub name: &'a str,
    pub choice: Span,
}

/// The actions' bodies in which a name may be the action's own, each with that name.
pub fn own_names(game: &ast::Game, names: &Resolution) -> HashSet<(Span, String)> {
    let Scopes { own, held, .. } = Scopes::of(&Flow::of(game, names));
    let held: HashSet<_> = held.into_keys().map(|(_, name)| name).collect();
    let all = own.iter().flat_map(|(&body, names)| names.iter().map(move |it| (body, it.name)));
    all.filter(|(_, name)| held.contains(name)).map(|(body, name)| (body, name.into())).collect()
}

impl<'a> Scopes<'a> {
    pub fn of(flow: &Flow<'a>) -> Scopes<'a> {
        let effects = vec![BTreeMap::new(); flow.routines.len()];
        let mut scopes = Scopes { effects, ..Scopes::default() };
        let (contested, mut work) = (contested_names(flow), 0);
        for &id in flow.callees_first.iter().filter(|_| !contested.is_empty()) {
            let routine = &flow.routines[id];
            walk(&routine.steps, &mut |step| {
                if let Step::Call(callee, span) = step {
                    work += scopes.effects[*callee].len();
                    scopes.too_large = scopes.too_large.or((work > MOST_WORK).then_some(*span));
                }
            });
            if scopes.too_large.is_some() {
                break;
            }
            let mut effects = scopes.effects_of(&routine.steps, &contested);
            for (name, effect) in effects.iter_mut().filter(|_| routine.is_action()) {
                if let Some(choice) = effect.choice.take_if(|_| effect.uses_new) {
                    let own = Own { routine: id, name, choice };
                    scopes.own.entry(routine.span()).or_default().push(own);
                }
            }
            scopes.effects[id] = effects;
            scopes.note_held(&routine.steps, &mut Facts::default());
        }
        scopes
    }

    pub fn own(&self, body: Span) -> &[Own<'a>] {
        self.own.get(&body).map_or(&[], Vec::as_slice)
    }

    /// The `AS` whose choice `name` holds when the block that has it gets to `call`.
    pub fn held(&self, call: Span, name: &'a str) -> Option<Span> {
        self.held.get(&(call, name)).copied()
    }

    fn effects_of(
        &self,
        steps: &[Step<'a>],
        contested: &HashSet<&str>,
    ) -> BTreeMap<&'a str, Effect> {
        let mut effects = BTreeMap::<_, Effect>::new();
        let mut note = |name, is_use: bool, choice: Option<Span>| {
            let effect = effects.entry(name).or_default();
            effect.uses_old |= is_use && effect.choice.is_none();
            effect.uses_new |= is_use && effect.choice.is_some();
            effect.choice = effect.choice.or(choice);
        };
        walk(steps, &mut |step| match step {
            Step::Read(name, purpose) if contested.contains(&*name.text) => {
                note(name.text.as_str(), *purpose != Purpose::Message, None);
            }
            Step::Write(write) => {
                if let Some(name) = write.variable().filter(|name| contested.contains(name)) {
                    note(name, false, write.is_choice().then_some(write.target.name.span));
                }
            }
            Step::Call(callee, _) => {
                self.effects[*callee]
                    .iter()
                    .for_each(|(name, it)| note(name, it.uses_old, it.choice));
            }
            _ => {}
        });
        effects
    }

    /// Returns whether play goes on after these steps.
    fn note_held(&mut self, steps: &[Step<'a>], chosen: &mut Facts<&'a str, Option<Span>>) -> bool {
        let mut goes_on = true;
        for step in steps {
            match step {
                Step::Write(write) => match write.variable() {
                    Some(name) if write.is_choice() => {
                        chosen.set(name, Some(write.target.name.span))
                    }
                    // As in `c = null  DO pick  IF c != null`, which waits for an answer.
                    Some(name) if write.is_reset() => chosen.set(name, None),
                    _ => {}
                },
                Step::Call(callee, span) => {
                    let names = self.effects[*callee].keys();
                    self.held.extend(names.filter_map(|&it| Some(((*span, it), chosen.get(it)??))));
                }
                Step::Branch { ways, fallbacks } => {
                    let (mut ends, mut any_goes_on) = (Vec::new(), false);
                    for (at, way) in ways.iter().enumerate() {
                        let mark = chosen.mark();
                        let way_goes_on = self.note_held(way, chosen);
                        let changes = chosen.rewind(mark);
                        any_goes_on |= way_goes_on;
                        ends.extend(
                            (way_goes_on && at < ways.len() - fallbacks).then_some(changes),
                        );
                    }
                    goes_on &= any_goes_on;
                    ends.iter_mut().for_each(|changes| changes.retain(|_, it| it.is_some()));
                    chosen.join(&ends, |ways| {
                        ways.iter().try_fold(None, |_, it| Some(Some((*it)??)))?
                    });
                }
                Step::Loop { body, is_certain, .. } => {
                    let mark = chosen.mark();
                    self.note_held(body, chosen);
                    if !is_certain {
                        chosen.rewind(mark);
                    }
                }
                Step::Leave => goes_on = false,
                // What is chosen before a break is still held after the loop.
                Step::Read(..) | Step::Compare(_) | Step::Break => {}
            }
        }
        goes_on
    }
}

/// The working variables that more than one routine chooses into.
fn contested_names<'a>(flow: &Flow<'a>) -> HashSet<&'a str> {
    let (mut first_chooser, mut contested) = (HashMap::new(), HashSet::new());
    for (id, routine) in flow.routines.iter().enumerate() {
        let is_declared =
            |it: &Write| flow.names.thing(it.target.name.span) == Some(Thing::Variable);
        let choices = routine.writes().into_iter().filter(|it| it.is_choice() && !is_declared(it));
        let names = choices.filter_map(|write| write.variable());
        contested.extend(names.filter(|&name| *first_chooser.entry(name).or_insert(id) != id));
    }
    contested
}
