//! Rewrites an action's choice so that it reaches the caller: `AS c` becomes `AS c2  c = c2`.

use std::collections::{BTreeMap, HashSet};

use ruleplay_bgl_ir::with_large_stack;
use ruleplay_bgl_syntax::ast::ActionKind;
use ruleplay_bgl_syntax::parse;
use ruleplay_core::{Edit, Span, edited};

use super::{Scopes, shadows};
use crate::flow::{Flow, Write};
use crate::resolve::Resolution;

/// Rules that were written when an `ACTION` overwrote whatever its caller had chosen, in a form
/// that still does so. Moves, chance and line numbers stay, and so does a text that never relied
/// on it or does not parse.
pub fn share_choices(text: &str) -> String {
    with_large_stack(|| {
        let parsed = parse(text);
        if parsed.has_errors() {
            return text.to_owned();
        }
        let resolution = Resolution::of(text, &parsed);
        let flow = Flow::of(&parsed.game, &resolution);
        let Some((_, shadows)) = shadows(&Scopes::of(&flow), &parsed, &resolution) else {
            return text.to_owned();
        };
        let mut names = FreshNames::new(text);
        let mut fresh = BTreeMap::new();
        for shadow in &shadows.all {
            fresh.entry(&*shadow.name).or_insert_with_key(|name| names.like(name));
        }
        let actions = flow.routines.iter().filter(|routine| routine.is_action());
        let choices = actions.flat_map(|action| action.writes()).filter(Write::is_choice);
        let edits = choices.filter_map(|it| Some(hand_back(text, it, fresh.get(it.variable()?)?)));
        edited(text, &edits.flatten().collect::<Vec<_>>())
    })
}

/// Makes `choice` go into `fresh`, and from there into its own variable.
pub(crate) fn hand_back(text: &str, choice: Write, fresh: &str) -> Vec<Edit> {
    let (name, span) = (choice.target.name.span, choice.action.span);
    let copy = format!("{} = {fresh}", &text[name.range()]);
    let around = |span: Span, before: &str, after: String| {
        vec![
            Edit::insert(span.start, before),
            Edit::new(name, fresh),
            Edit::insert(span.end, after),
        ]
    };
    let has_fallback = matches!(&choice.action.kind,
        ActionKind::Decide { when_none, otherwise, .. } if when_none.is_some() || otherwise.is_some());
    match choice.arm {
        Some(arm) if arm.body.has_braces(text) => {
            vec![Edit::new(name, fresh), Edit::insert(arm.body.span.start + 1, format!(" {copy} "))]
        }
        // Nothing is stored when a fallback runs.
        _ if has_fallback => around(span, " CHOOSE { ", format!(" {{ {copy} }} }}")),
        _ if choice.block.has_braces(text) => around(span, "", format!("  {copy} ")),
        _ => around(span, "{ ", format!("  {copy} }}")),
    }
    .into_iter()
    .map(|edit| without_spare_blanks(text, edit))
    .collect()
}

fn without_spare_blanks(text: &str, mut edit: Edit) -> Edit {
    if edit.text.starts_with(" CHOOSE")
        && text[..edit.span.start as usize].ends_with([' ', '\t', '\n'])
    {
        edit.text.remove(0);
    }
    if edit.text.ends_with(' ') && text[edit.span.end as usize..].starts_with(char::is_whitespace) {
        edit.text.pop();
    }
    edit
}

/// Makes up names that a text does not have.
pub(crate) struct FreshNames(HashSet<String>);

impl FreshNames {
    pub fn new(text: &str) -> FreshNames {
        let words = text.split(|c: char| c.is_whitespace() || c != '_' && c.is_ascii_punctuation());
        FreshNames(words.map(str::to_owned).collect())
    }

    pub fn like(&mut self, name: &str) -> String {
        let mut candidates = (2..).map(|number| format!("{name}{number}"));
        candidates.find(|it| self.0.insert(it.clone())).expect("a text has an end")
    }
}
