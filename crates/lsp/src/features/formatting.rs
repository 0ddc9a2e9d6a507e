//! What `ruleplay fmt` does, as small edits, so that cursors and marks stay where they are.

use gen_lsp_types::{Range, TextEdit};
use ruleplay_catalog::{Messages, format_bgl};
use serde::de::IgnoredAny;

use crate::document::Document;
use crate::refusal::Refusal;

/// BGL has one style, so the editor's options count for nothing. A text with syntax errors gets no
/// edits and no complaint, since it is formatted at each save and its errors are in sight.
pub fn edits(document: &Document, _: IgnoredAny) -> Result<Option<Vec<TextEdit>>, Refusal> {
    let formatted = format_bgl(&document.source(), &mut Messages::default());
    Ok(formatted.map(|formatted| differences(document, &formatted)))
}

/// Compares the two texts run of blanks by run of blanks, and character by character between those.
fn differences(document: &Document, mut new: &str) -> Vec<TextEdit> {
    let mut old = document.text.trim_start_matches('\u{feff}');
    let mut edits = Vec::new();
    let is_blank = |c: char| c.is_whitespace() || c == '\u{feff}';
    let blanks = |text: &str| text.find(|c| !is_blank(c)).unwrap_or(text.len());
    while !old.is_empty() || !new.is_empty() {
        let lengths = match (blanks(old), blanks(new)) {
            (0, 0) => (old.ceil_char_boundary(1), new.ceil_char_boundary(1)),
            lengths => lengths,
        };
        let start = document.text.len() - old.len();
        let (was, becomes);
        ((was, old), (becomes, new)) = (old.split_at(lengths.0), new.split_at(lengths.1));
        if was != becomes {
            let [start, end] = [start, start + was.len()].map(|at| document.written_position(at));
            let new_text = becomes.replace('\n', document.line_end);
            edits.push(TextEdit { range: Range { start, end }, new_text });
        }
    }
    edits
}
