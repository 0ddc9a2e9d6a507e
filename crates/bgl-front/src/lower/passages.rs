//! Notes in the script where each part of the text runs.

use ruleplay_bgl_ir::script::Cue;
use ruleplay_core::{Passage, PassageKind, Span};

use super::Lowerer;

impl Lowerer<'_> {
    pub(super) fn cue(&mut self, cue: Cue) {
        let done = self.program.blocks[self.cursor.block].instructions.len();
        self.script.cues[self.cursor.block].push((done, cue));
    }

    pub(super) fn passage(&mut self, span: Span, kind: PassageKind) -> usize {
        let (passages, within) = (&mut self.script.passages, self.scope.within);
        let id = *self.passages.entry((span, kind == PassageKind::Action)).or_insert_with(|| {
            passages.push(Passage { span, kind, within });
            passages.len() - 1
        });
        self.cue(Cue::Passage(id as u32));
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
