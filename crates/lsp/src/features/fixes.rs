//! Quick fixes, from the hints that say what to write.

use gen_lsp_types::{CodeAction, CodeActionKind, CodeActionParams, Range, TextEdit};
use ruleplay_catalog::Message;

use super::{diagnostics, edit_of};
use crate::document::Document;
use crate::server::Refusal;

/// Each is tried out, which costs a compilation.
const MOST_FIXES: usize = 5;

pub fn offer(document: &Document, params: CodeActionParams) -> Result<Vec<CodeAction>, Refusal> {
    let is_wanted = |kinds: Vec<_>| kinds.contains(&CodeActionKind::QuickFix);
    if !params.context.only.is_none_or(is_wanted) {
        return Ok(Vec::new());
    }
    let messages = diagnostics::check(document);
    let fixes = messages.iter().filter_map(|message| {
        let diagnostic = diagnostics::shown(document, message);
        let new_text = replacement(message).filter(|_| touch(diagnostic.range, params.range))?;
        Some((TextEdit { range: diagnostic.range, new_text }, diagnostic))
    });
    let fixes = fixes.take(MOST_FIXES).filter(|(edit, _)| mends(document, edit));
    let action = |(edit, diagnostic): (TextEdit, _)| CodeAction {
        title: format!("Change to {}", edit.new_text),
        kind: Some(CodeActionKind::QuickFix),
        diagnostics: Some(vec![diagnostic]),
        is_preferred: Some(true),
        edit: Some(edit_of(document, vec![edit])),
        ..CodeAction::default()
    };
    Ok(fixes.map(action).collect())
}

fn replacement(Message { diagnostic, source }: &Message) -> Option<String> {
    let written = source.as_ref()?.slice(diagnostic.span?);
    let meant = diagnostic.hints.iter().find_map(|hint| {
        let guess = hint.strip_prefix("did you mean `").and_then(|it| it.strip_suffix("`?"));
        let order =
            || hint.strip_prefix("write `")?.strip_suffix('`').filter(|it| !it.contains(' '));
        guess.or_else(order)
    })?;
    Some(match written.chars().next() {
        Some('"') => format!("\"{meant}\""),
        // `a&&b` must not become `aANDb`.
        Some(sign) if sign.is_ascii_punctuation() && meant.starts_with(char::is_uppercase) => {
            let (text, span) = (source.as_ref()?.text(), diagnostic.span?.range());
            let is_joined = |c: char| !c.is_whitespace() && c != '(';
            let before = if text[..span.start].ends_with(is_joined) { " " } else { "" };
            let after = if text[span.end..].starts_with(char::is_whitespace) { "" } else { " " };
            format!("{before}{meant}{after}")
        }
        _ => meant.to_owned(),
    })
}

/// Whether no error is left where the edit starts. A hint may be about more than its place.
fn mends(document: &Document, edit: &TextEdit) -> bool {
    let edited = document.edited(Some(edit.range), &edit.new_text);
    let messages = diagnostics::check(&edited);
    let mut errors = messages.iter().filter(|message| message.diagnostic.is_error());
    errors.all(|error| diagnostics::shown(&edited, error).range.start != edit.range.start)
}

fn touch(a: Range, b: Range) -> bool {
    a.start <= b.end && b.start <= a.end
}
