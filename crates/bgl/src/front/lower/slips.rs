//! Warns of a misspelt name on the left of `=`, where it quietly makes a new variable or attribute.

use std::collections::{BTreeSet, HashSet};

use ruleplay_bgl_syntax::ast;
use ruleplay_core::{Diagnostic, closest};

use super::Lowerer;
use crate::ir::Builtin;
use crate::script::Exposure;

/// Each costs a search of all names.
const MOST_LOOKED_AT: usize = 50;

/// The names that the text reads. A `+=` does not count, since it only feeds the name itself.
#[derive(Default)]
pub(super) struct Reads<'a> {
    pub values: BTreeSet<&'a str>,
    pub attributes: BTreeSet<&'a str>,
}

impl Lowerer<'_> {
    /// A name that is only set does no harm, so it takes a likely intention to draw a warning.
    pub(super) fn warn_of_slips(&mut self) {
        if self.report.has_errors() {
            return;
        }
        let mut seen = HashSet::new();
        let unread = self.uses.updated.iter().filter(|target| self.is_unread(target));
        let distinct = unread.filter(|it| seen.insert((it.element.is_some(), &it.name.text)));
        let assigned = distinct.take(MOST_LOOKED_AT).flat_map(|it| self.slip(it));
        let warnings: Vec<_> = assigned.chain(self.slips_in_declarations()).collect();
        warnings.into_iter().for_each(|warning| self.report.add(warning));
    }

    /// Such as one card's `cots`, where the rules read `cost` and that card has none.
    fn slips_in_declarations(&self) -> impl Iterator<Item = Diagnostic> {
        let all =
            self.uses.declarations.iter().flat_map(|&all| all.iter().map(move |it| (it, all)));
        let mut seen = HashSet::new();
        let unread = all.filter(move |(it, _)| {
            !self.reads.attributes.contains(it.name.text.as_str()) && seen.insert(&it.name.text)
        });
        unread.take(MOST_LOOKED_AT).filter_map(|(ast::Variable { name, .. }, siblings)| {
            let read = self.reads.attributes.intersection(&self.uses.declared_attributes);
            let near = closest(&name.text, read.copied())?;
            let is_slip = siblings.iter().all(|it| it.name.text != near);
            let message = format!("nothing reads `{}`, and `{near}` is not given here", name.text);
            let warning = Diagnostic::warning(name.span, message).suggest(Some(near));
            (is_slip && !self.report.excuses(&name.text)).then_some(warning)
        })
    }

    fn is_unread(&self, target: &ast::Target) -> bool {
        let name = target.name.text.as_str();
        let is_known = match (&target.element, self.plain_variable(target)) {
            (Some(_), _) => {
                self.uses.declared_attributes.contains(name)
                    || self.reads.attributes.contains(name)
                    || Builtin::all_named().any(|(builtin, ..)| builtin == name)
            }
            (None, Some(variable)) => {
                self.script.variable(variable) != Exposure::Working
                    || self.reads.values.contains(name)
            }
            (None, None) => true,
        };
        !is_known && !self.report.excuses(name)
    }

    fn slip(&self, target: &ast::Target) -> Option<Diagnostic> {
        let name = target.name.text.as_str();
        let message = format!("`{name}` is set here, but nothing declares or reads it");
        let warning = Diagnostic::warning(target.name.span, message);
        if target.element.is_some() {
            let known = self.uses.declared_attributes.iter().chain(&self.reads.attributes).copied();
            let builtins = Builtin::all_named().map(|(name, ..)| name);
            return Some(warning.suggest(Some(closest(name, known.chain(builtins))?)));
        }
        if self.uses.declared_attributes.contains(name) {
            return Some(warning.hint(format!("it is an attribute: say whose, as in `me.{name}`")));
        }
        let declared = self.script.variables.keys();
        let declared = declared.filter_map(|&it| self.program.variables[it].name.as_deref());
        let assigned = self.uses.assigned.iter().map(|it| it.text.as_str());
        let read = assigned.filter(|it| self.reads.values.contains(it));
        Some(warning.suggest(Some(closest(name, declared.chain(read))?)))
    }
}
