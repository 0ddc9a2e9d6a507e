//! One name for two things: an action's own choice, and its caller's, which is read afterwards.

use ruleplay_core::{Diagnostic, Edit, Span};

use crate::front::Report;
use crate::front::flow::{Flow, Routine, Step, Write, walk};
use crate::front::lower::Shadows;
use crate::front::shadow::live::read_afterwards;
use crate::front::shadow::{FreshNames, Scopes, hand_back};
use crate::ir::Program;

pub(super) fn check(
    text: &str,
    flow: &Flow,
    scopes: &Scopes,
    program: &Program,
    shadows: &Shadows,
    report: &mut Report,
) {
    let mut fresh_names = None;
    for shadow in read_afterwards(program, &shadows.all, Some(shadows.turn_start)) {
        if !report.takes_warnings() || report.mentions(shadow.choice) {
            continue;
        }
        let (routine, name) = (&flow.routines[shadow.action], shadow.name.as_str());
        let action = routine.name.map_or("", |it| &it.text);
        let fresh = fresh_names.get_or_insert_with(|| FreshNames::new(text)).like(name);
        let message =
            format!("`{action}` has a `{name}` of its own, which its caller does not see");
        let mut warning = Diagnostic::warning(shadow.choice, message)
            .related(shadow.hidden_choice, format!("the caller chooses its `{name}` here"))
            .related(shadow.call, "and still has it after this")
            .hint(format!("give the two different names, such as `{fresh}` in the action"))
            .hint(format!(
                "to hand it back instead, write `AS {fresh}`, and then `{name} = {fresh}`"
            ));
        if let Some(mentions) = own_mentions(routine, name, scopes) {
            let edits = mentions.into_iter().map(|span| Edit::new(span, &*fresh));
            warning = warning.fix(format!("Rename it to {fresh} in {action}"), edits);
        }
        let is_choice = |it: &Write| it.is_choice() && it.variable() == Some(name);
        let choices = routine.writes().into_iter().filter(is_choice);
        let edits: Vec<_> = choices.flat_map(|choice| hand_back(text, choice, &fresh)).collect();
        if !edits.is_empty() {
            warning = warning.fix("Hand it back to the caller", edits);
        }
        report.add(warning);
    }
}

/// Every mention of `name` in an action, if it sets the name before each, and shares it with none
/// that it calls.
fn own_mentions(routine: &Routine, name: &str, scopes: &Scopes) -> Option<Vec<Span>> {
    let (mut mentions, mut set_within, mut is_private) = (Vec::new(), Span::default(), true);
    walk(&routine.steps, &mut |step| match step {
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
        Step::Call(callee, _) => is_private &= !scopes.shares(*callee, name),
        _ => {}
    });
    // The left side of a `+=` is both read and set.
    mentions.sort();
    mentions.dedup();
    is_private.then_some(mentions)
}
