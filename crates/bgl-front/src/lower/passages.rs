//! Notes in the script what the text says, and where each part of it runs.

use ruleplay_bgl_ir::Instruction;
use ruleplay_core::{Passage, PassageKind, Span};

use super::{Bound, Lowerer};

impl Lowerer<'_> {
    /// Each wording is listed once, so that two messages read alike just when they are one.
    pub(super) fn message(&mut self, parts: Vec<Option<String>>) -> usize {
        *self.messages.entry(parts).or_insert_with_key(|parts| {
            self.script.messages.push(parts.clone());
            self.script.messages.len() - 1
        })
    }

    /// What is only supposed does not run, and so is none.
    pub(super) fn passage(&mut self, span: Span, kind: PassageKind) -> Option<usize> {
        if self.cursor.supposing > 0 {
            return None;
        }
        let (passages, within) = (&mut self.script.passages, self.scope.within);
        let id = *self.passages.entry((span, kind == PassageKind::Action)).or_insert_with(|| {
            passages.push(Passage { span, kind, within });
            passages.len() - 1
        });
        self.emit(Instruction::Count(id));
        Some(id)
    }

    /// Runs `inner` as the inside of a block of text, at whose end the names that it gives run out.
    pub(super) fn within(&mut self, span: Span, kind: PassageKind, inner: impl FnOnce(&mut Self)) {
        let (passage, names, before) =
            (self.passage(span, kind), self.scope.locals.len(), self.events);
        let outer = std::mem::replace(&mut self.scope.within, passage);
        inner(self);
        self.scope.within = outer;
        for (_, bound) in self.scope.locals.split_off(names) {
            if let Bound::Variable(variable) = bound {
                self.note_lifetime(variable, before);
            }
        }
    }
}
