//! One name for two things: a value of a block's own, and one of an action that it runs.

use std::cell::{LazyCell, RefCell};
use std::collections::{BTreeMap, HashSet};

use ruleplay_core::{Diagnostic, Edit, Span};

use super::{Context, Place};
use crate::flow::{Facts, Purpose, Routine, RoutineId, RoutineKind, Step, Write, walk};
use crate::shadow::live::{Shadow, read_afterwards};
use crate::shadow::{FreshNames, hand_back, shadows};

/// What a routine and those that it calls do with a variable.
#[derive(Clone, Copy, Default)]
struct Effect<'a> {
    /// The first action that sets it, with the routine that this is in.
    write: Option<(RoutineId, Write<'a>)>,
    /// It reads the old value first, other than to act on it, so it knows what it replaces.
    updates: bool,
    /// The most that it does with the new value.
    purpose: Option<Purpose>,
}

/// How a block came by what a variable holds.
#[derive(Clone, Copy)]
enum Origin<'a> {
    Own {
        write: Write<'a>,
        is_read: bool,
        counts_passes: bool,
    },
    Handed {
        by: RoutineId,
        call: Span,
        effect: Effect<'a>,
        is_read: bool,
    },
    /// An action has put something of its own in its place.
    Lost {
        earlier: Span,
        by: (RoutineId, Write<'a>),
    },
}

pub(super) fn check<'a>(cx: &Context<'a>) {
    let is_shared = |writes: &[(RoutineId, Write)]| writes.iter().any(|it| it.0 != writes[0].0);
    let variables = cx.writes.iter().filter(|(place, _)| matches!(place, Place::Variable(_)));
    let shared = variables.filter(|(place, writes)| is_shared(writes) && !place.is_builtin());
    let fresh = LazyCell::new(|| RefCell::new(FreshNames::new(cx.text)));
    let mut finder = Finder {
        cx,
        shared: shared.map(|(place, _)| place.name()).collect(),
        effects: vec![BTreeMap::new(); cx.flow.routines.len()],
        fresh_name: &|name| fresh.borrow_mut().like(name),
    };
    for &id in &cx.flow.callees_first {
        finder.effects[id] = finder.effects_of(id);
    }
    if let Some((program, shadows)) = shadows(cx.scopes, cx.parsed, cx.names) {
        let told = read_afterwards(&program, &shadows.all, Some(shadows.turn_start));
        // Nobody expects an answer of a `RAISE`.
        let is_raise =
            |call| cx.flow.calls.get(call).is_some_and(|&it| cx.flow.routines[it].is_trigger);
        told.into_iter()
            .filter(|it| !is_raise(&it.call))
            .for_each(|shadow| finder.warn_of_shadow(shadow));
    }
    for routine in cx.flow.routines.iter().filter(|_| !finder.shared.is_empty()) {
        finder.steps(&routine.steps, &mut Facts::default());
    }
}

struct Finder<'c, 'a> {
    cx: &'c Context<'a>,
    /// The variables that more than one routine sets.
    shared: HashSet<&'a str>,
    effects: Vec<BTreeMap<&'a str, Effect<'a>>>,
    fresh_name: &'c dyn Fn(&str) -> String,
}

impl<'a> Finder<'_, 'a> {
    fn effects_of(&self, id: RoutineId) -> BTreeMap<&'a str, Effect<'a>> {
        let mut effects = BTreeMap::<_, Effect>::new();
        let mut note = |name, next: Effect<'a>| {
            let effect = effects.entry(name).or_default();
            match effect.write {
                Some(_) => effect.purpose = effect.purpose.max(next.purpose),
                None if next.write.is_some() => {
                    *effect = Effect { updates: effect.updates || next.updates, ..next }
                }
                None => {
                    effect.updates |= next.updates;
                    effect.purpose = effect.purpose.max(next.purpose);
                }
            }
        };
        walk(&self.cx.flow.routines[id].steps, &mut |step| match step {
            Step::Read(name, purpose) if self.shared.contains(&*name.text) => {
                let updates = *purpose == Purpose::Test;
                note(name.text.as_str(), Effect { write: None, updates, purpose: Some(*purpose) });
            }
            Step::Write(write) => {
                if let Some(name) = write.variable().filter(|name| self.shared.contains(name)) {
                    note(
                        name,
                        Effect {
                            write: Some((id, *write)),
                            updates: self.reads_itself(write),
                            purpose: None,
                        },
                    );
                }
            }
            Step::Call(callee, _) => {
                self.effects[*callee].iter().for_each(|(name, it)| note(name, *it))
            }
            _ => {}
        });
        effects
    }

    fn reads_itself(&self, write: &Write) -> bool {
        let mut found = false;
        let expressions =
            write.arm.map_or_else(|| write.action.expressions(), |arm| arm.offer.expressions());
        expressions
            .iter()
            .for_each(|it| it.walk(&mut |it| found |= it.as_name() == write.variable()));
        found
    }

    /// Returns whether play goes on after them.
    fn steps(&self, steps: &[Step<'a>], origins: &mut Facts<&'a str, Origin<'a>>) -> bool {
        let mut goes_on = true;
        for step in steps {
            match step {
                Step::Read(name, _) => self.read(&name.text, name.span, origins),
                Step::Write(write) => {
                    let set = write.variable().filter(|_| !write.is_update());
                    if let Some(name) = set.filter(|name| self.shared.contains(name)) {
                        let own =
                            Origin::Own { write: *write, is_read: false, counts_passes: false };
                        origins.set(name, own);
                    }
                }
                Step::Call(callee, span) => {
                    for (name, effect) in &self.effects[*callee] {
                        self.call(*callee, *span, name, *effect, origins);
                    }
                }
                Step::Branch { ways, .. } => {
                    let ends = ways.iter().filter_map(|way| {
                        let mark = origins.mark();
                        let goes_on = self.steps(way, origins);
                        Some(origins.rewind(mark)).filter(|_| goes_on)
                    });
                    let ends: Vec<_> = ends.collect();
                    goes_on &= !ends.is_empty();
                    origins.join(&ends, |ways| {
                        let mut known = ways.iter().flatten();
                        let lost = known.clone().find(|it| matches!(it, Origin::Lost { .. }));
                        *lost.or(known.next()).expect("some way has set it")
                    });
                }
                Step::Loop { test, body, .. } => {
                    self.steps(test, origins);
                    self.note_counters(body, origins);
                    self.steps(body, origins);
                    self.steps(test, origins);
                }
                Step::Leave | Step::Break => goes_on = false,
                Step::Compare(_) => {}
            }
        }
        goes_on
    }

    fn note_counters(&self, body: &[Step<'a>], origins: &mut Facts<&'a str, Origin<'a>>) {
        for step in body {
            if let Step::Write(update) = step
                && !update.is_choice()
                && (update.value().is_none() || self.reads_itself(update))
                && let Some(name) = update.variable()
                && let Some(Origin::Own { write, is_read, .. }) = origins.get(name)
            {
                origins.set(name, Origin::Own { write, is_read, counts_passes: true });
            }
        }
    }

    fn read(&self, name: &'a str, span: Span, origins: &mut Facts<&'a str, Origin<'a>>) {
        let Some(mut origin) = origins.get(name) else { return };
        match &mut origin {
            Origin::Own { is_read, .. } | Origin::Handed { is_read, .. } => *is_read = true,
            Origin::Lost { earlier, by } => {
                return self.warn_of_overwrite(name, *earlier, *by, span);
            }
        }
        origins.set(name, origin);
    }

    fn call(
        &self,
        callee: RoutineId,
        call: Span,
        name: &'a str,
        effect: Effect<'a>,
        origins: &mut Facts<&'a str, Origin<'a>>,
    ) {
        let Some(by @ (_, new)) = effect.write else { return self.read(name, call, origins) };
        let is_declared = self.cx.is_declared(Place::Variable(name));
        let is_used = effect.purpose > Some(Purpose::Message);
        if new.is_choice() && is_used && self.cx.scopes.held(call, name).is_some() {
            return;
        }
        let is_chosen =
            matches!(origins.get(name), Some(Origin::Own { write, .. }) if write.is_choice());
        if is_chosen && !is_declared && self.is_given_back(callee, call, new) {
            return;
        }
        // `AS c2  c = c2` is the way to hand a choice back on purpose.
        let source = new.value().and_then(|value| self.cx.place(value));
        let hands_back = matches!(source, Some(variable @ Place::Variable(_))
            if self.cx.writes_to(variable).first().is_some_and(|(_, it)| it.is_choice()));
        let acts_on_it = effect.purpose == Some(Purpose::Action) && !new.is_reset() && !hands_back;
        let earlier = match origins.get(name).filter(|_| is_used && !effect.updates) {
            Some(Origin::Own { write, is_read, counts_passes }) => {
                let is_lost = match (write.is_choice(), new.is_choice()) {
                    (true, true) => acts_on_it,
                    _ if is_declared => false,
                    _ if counts_passes => true,
                    (true, false) => acts_on_it,
                    (false, is_choice) => {
                        acts_on_it && !write.is_reset() && (is_choice || !is_read)
                    }
                };
                is_lost.then_some(write.target.name.span)
            }
            Some(Origin::Handed { by: giver, call, effect: given, is_read }) => {
                let first = given.write.map(|(_, write)| write).filter(|it| it.is_choice());
                let is_other = giver != callee
                    && first.is_some_and(|it| it.target.name.span != new.target.name.span);
                let is_done_with = is_read && given.purpose == Some(Purpose::Action);
                let is_wanted = is_read || given.purpose != Some(Purpose::Action);
                (is_other && new.is_choice() && acts_on_it && !is_done_with && is_wanted)
                    .then_some(call)
            }
            Some(Origin::Lost { earlier, .. }) => Some(earlier),
            None => None,
        };
        let handed = Origin::Handed { by: callee, call, effect, is_read: false };
        origins.set(name, earlier.map_or(handed, |earlier| Origin::Lost { earlier, by }));
    }

    /// Whether the caller has its choice back after this call, in spite of `new`.
    fn is_given_back(&self, callee: RoutineId, call: Span, new: Write) -> bool {
        let (routines, is_card) =
            (&self.cx.flow.routines, |it: &Routine| it.kind == RoutineKind::CardAction);
        let is_within_card =
            || routines.iter().any(|it| is_card(it) && it.span().to(call) == it.span());
        is_card(&routines[callee])
            && ((routines[callee].is_trigger && new.is_choice()) || is_within_card())
    }

    fn action_name(&self, id: RoutineId) -> &'a str {
        self.cx.flow.routines[id].name.map_or("", |name| &name.text)
    }

    fn warn_of_overwrite(
        &self,
        name: &str,
        earlier: Span,
        (id, write): (RoutineId, Write),
        read: Span,
    ) {
        let message = format!(
            "`{}` overwrites the `{name}` that its caller still needs",
            self.action_name(id)
        );
        self.cx.warn(write.target.name.span, message, |warning| {
            let warning = warning
                .related(earlier, format!("the caller gets its `{name}` here"))
                .related(read, "and this then reads the action's");
            self.offer_rename(warning, id, name, &(self.fresh_name)(name))
        });
    }

    fn warn_of_shadow(&self, shadow: &Shadow) {
        let (name, action) = (shadow.name.as_str(), self.action_name(shadow.action));
        let message =
            format!("`{action}` has a `{name}` of its own, which its caller does not see");
        self.cx.warn(shadow.choice, message, |mut warning| {
            let fresh = (self.fresh_name)(name);
            warning = warning
                .related(shadow.hidden_choice, format!("the caller chooses its `{name}` here"))
                .related(shadow.call, "and still has it after this");
            warning = self.offer_rename(warning, shadow.action, name, &fresh);
            warning = warning.hint(format!(
                "to hand it back instead, write `AS {fresh}`, and then `{name} = {fresh}`"
            ));
            let mut choices = self.cx.flow.routines[shadow.action].writes();
            choices.retain(|it| it.is_choice() && it.variable() == Some(name));
            let edits = choices.iter().flat_map(|&choice| hand_back(self.cx.text, choice, &fresh));
            if choices.is_empty() {
                warning
            } else {
                warning.fix("Hand it back to the caller", edits)
            }
        });
    }

    fn offer_rename(
        &self,
        warning: Diagnostic,
        id: RoutineId,
        name: &str,
        fresh: &str,
    ) -> Diagnostic {
        let warning =
            warning.hint(format!("give the two different names, such as `{fresh}` in the action"));
        let Some(mentions) = self.own_mentions(id, name) else { return warning };
        let edits = mentions.into_iter().map(|span| Edit::new(span, fresh));
        warning.fix(format!("Rename it to {fresh} in {}", self.action_name(id)), edits)
    }

    /// Every mention of `name` in an action, if it sets the name before each, and shares it with
    /// none that it calls.
    fn own_mentions(&self, id: RoutineId, name: &str) -> Option<Vec<Span>> {
        let (mut mentions, mut set_within, mut is_private) = (Vec::new(), Span::default(), true);
        walk(&self.cx.flow.routines[id].steps, &mut |step| match step {
            Step::Read(read, _) if read.text == name => {
                is_private &= set_within.to(read.span) == set_within;
                mentions.push(read.span);
            }
            Step::Write(write) if write.variable() == Some(name) => {
                let arm = write.arm.map(|arm| &arm.body).filter(|body| !body.actions.is_empty());
                let within = arm.unwrap_or(write.block).span;
                if set_within.to(within) != set_within {
                    set_within = within;
                }
                mentions.push(write.target.name.span);
            }
            Step::Call(callee, _) => is_private &= !self.effects[*callee].contains_key(name),
            _ => {}
        });
        // The left side of a `+=` is both read and set.
        mentions.sort();
        mentions.dedup();
        is_private.then_some(mentions)
    }
}
