//! Gives an action variables of its own for the names that its callers have chosen into.

use std::collections::HashMap;

use ruleplay_bgl_ir::{BlockId, Lifetime, Op, PlaceId};
use ruleplay_core::Span;

use super::Lowerer;
use crate::shadow::live::Shadow;
use crate::symbols::Symbol;

#[derive(Default)]
pub(crate) struct Shadows {
    /// Once lowering is done, only those of the names for which it makes a difference.
    pub all: Vec<Shadow>,
    /// The block in which each turn starts.
    pub turn_start: BlockId,
    /// By the variable that it hides. No two actions can be using it at once.
    own: HashMap<PlaceId, PlaceId>,
}

impl<'a> Lowerer<'a> {
    /// Runs `inner` as the action with this body, which is the innermost that is being written out.
    pub(super) fn shadowing<T>(&mut self, body: Span, inner: impl FnOnce(&mut Self) -> T) -> T {
        let (scopes, mut hidden, mut entry) = (self.scopes, Vec::new(), None);
        for own in scopes.own(body) {
            let mut calls = self.inlining.iter().rev().map(|used| used.span);
            let held = calls.find_map(|call| Some((call, scopes.held(call, own.name)?)));
            let (Some((call, hidden_choice)), Some(Symbol::Variable(outer))) =
                (held, self.symbols.values.get(own.name))
            else {
                continue;
            };
            let entry = *entry.get_or_insert_with(|| self.continue_in_new_block());
            let variable = self.variable_hiding(outer);
            self.set(variable, Op::Variable(outer).into());
            self.symbols.values.rebind(own.name, Symbol::Variable(variable));
            hidden.push((own.name, outer));
            self.shadows.all.push(Shadow {
                name: own.name.to_owned(),
                action: own.routine,
                choice: own.choice,
                hidden_choice,
                call,
                outer,
                own: variable,
                entry,
            });
        }
        if entry.is_some() {
            self.continue_in_new_block();
        }
        let result = inner(self);
        for (name, outer) in hidden {
            self.symbols.values.rebind(name, Symbol::Variable(outer));
        }
        result
    }

    /// `c~2` hides `c`, and `c~3` hides that.
    fn variable_hiding(&mut self, outer: PlaceId) -> PlaceId {
        if let Some(&own) = self.shadows.own.get(&outer) {
            return own;
        }
        let hidden = self.program.places[outer].name.clone().unwrap_or_default();
        let (name, level) = hidden.split_once('~').unwrap_or((&hidden, "1"));
        let name = format!("{name}~{}", level.parse().map_or(2, |level: u32| level + 1));
        let own = self.new_variable(Some(&name), Lifetime::AcrossDecisions);
        self.shadows.own.insert(outer, own);
        own
    }
}
