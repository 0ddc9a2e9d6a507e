//! Quick fixes: those that the diagnostics carry.

use gen_lsp_types::{CodeAction, CodeActionKind, CodeActionParams, Range, TextEdit};
use ruleplay_catalog::Message;
use ruleplay_core::Edit;

use super::diagnostics;
use crate::document::Document;
use crate::refusal::Refusal;

/// Each is tried out, which costs a compilation.
const MOST_FIXES: usize = 8;

pub fn offer(document: &Document, params: CodeActionParams) -> Result<Vec<CodeAction>, Refusal> {
    let is_wanted = |kinds: Vec<_>| kinds.contains(&CodeActionKind::QuickFix);
    if !params.context.only.is_none_or(is_wanted) {
        return Ok(Vec::new());
    }
    let messages = diagnostics::check(document);
    let actions = messages.iter().flat_map(|message| actions(document, message, params.range));
    let sound = actions.take(MOST_FIXES).filter(|(_, edits)| mends(document, edits));
    let with_edit = |(action, edits)| CodeAction { edit: Some(document.edit(edits)), ..action };
    Ok(sound.map(with_edit).collect())
}

/// The fixes of a message that touches `range`, each with its edits in the order of the text.
fn actions(
    document: &Document,
    message: &Message,
    range: Range,
) -> Vec<(CodeAction, Vec<TextEdit>)> {
    let shown = diagnostics::shown(document, message);
    let Some(source) = message.source.as_ref().filter(|_| touch(shown.range, range)) else {
        return Vec::new();
    };
    let text_edit = |Edit { span, text }: &Edit| TextEdit {
        range: document.range_in(source, *span),
        new_text: text.replace('\n', document.line_end),
    };
    let fixes = message.diagnostic.fixes.iter().enumerate().map(|(rank, fix)| {
        let action = CodeAction {
            title: fix.title.clone(),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![shown.clone()]),
            is_preferred: Some(rank == 0),
            ..CodeAction::default()
        };
        let mut edits: Vec<_> = fix.edits.iter().map(text_edit).collect();
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        (action, edits)
    });
    fixes.collect()
}

/// Whether no error is left where the edits start. A guess at a word may not fit its place.
fn mends(document: &Document, edits: &[TextEdit]) -> bool {
    let edit = |it: &TextEdit| {
        let [start, end] = [it.range.start, it.range.end].map(|at| document.written_offset(at));
        Edit::new(ruleplay_core::Span::new(start..end), &*it.new_text)
    };
    let text = ruleplay_core::edited(&document.text, &edits.iter().map(edit).collect::<Vec<_>>());
    let edited = document.edited(None, &text);
    let messages = diagnostics::check(&edited);
    let errors = messages.iter().filter(|message| message.diagnostic.is_error());
    let mut starts = errors.map(|error| diagnostics::shown(&edited, error).range.start);
    edits.first().is_some_and(|first| starts.all(|start| start != first.range.start))
}

fn touch(a: Range, b: Range) -> bool {
    a.start <= b.end && b.start <= a.end
}
