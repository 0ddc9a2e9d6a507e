//! Notes in the script what the text says, and where each part of it runs.

use ruleplay_bgl_ir::Instruction;
use ruleplay_core::{Passage, PassageKind, Span};

use super::Lowerer;

impl Lowerer<'_> {
    /// Each wording is listed once, so that two messages read alike just when they are one.
    pub(super) fn message(&mut self, parts: Vec<Option<String>>) -> usize {
        *self.messages.entry(parts).or_insert_with_key(|parts| {
            self.script.messages.push(parts.clone());
            self.script.messages.len() - 1
        })
    }

    pub(super) fn passage(&mut self, span: Span, kind: PassageKind) -> usize {
        let (passages, within) = (&mut self.script.passages, self.scope.within);
        let id = *self.passages.entry((span, kind == PassageKind::Action)).or_insert_with(|| {
            passages.push(Passage { span, kind, within });
            passages.len() - 1
        });
        self.emit(Instruction::Count(id));
        id
    }

    /// Runs `inner` as the inside of a block of text.
    pub(super) fn within(&mut self, span: Span, kind: PassageKind, inner: impl FnOnce(&mut Self)) {
        let passage = self.passage(span, kind);
        let outer = self.scope.within.replace(passage);
        inner(self);
        self.scope.within = outer;
    }
}
