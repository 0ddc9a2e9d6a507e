//! Help for the word or name under the cursor.

use gen_lsp_types::{Contents, Hover, TextDocumentPositionParams};

use crate::document::Document;
use crate::help;
use crate::refusal::Refusal;

pub fn explain(
    document: &Document,
    params: TextDocumentPositionParams,
) -> Result<Option<Hover>, Refusal> {
    let (analysis, offset) = (document.analysis(), document.offset(params.position));
    let found = match (analysis.mention_at(offset), analysis.word_at(offset)) {
        (Some(mention), _) => help::for_name(analysis, mention).map(|help| (help, mention.span)),
        (None, Some((word, span))) => help::for_word(word).map(|help| (help.clone(), span)),
        (None, None) => None,
    };
    Ok(found.map(|(help, span)| Hover {
        contents: Contents::MarkupContent(document.client.for_hover(&help)),
        range: Some(document.range(span)),
    }))
}
