//! From a name to its declaration and its other mentions.

use gen_lsp_types::{
    DocumentHighlight, DocumentHighlightKind, Location, Position, ReferenceParams,
    TextDocumentPositionParams,
};
use ruleplay_bgl_front::Mention;

use crate::document::Document;
use crate::refusal::Refusal;

pub fn definition(
    document: &Document,
    params: TextDocumentPositionParams,
) -> Result<Vec<Location>, Refusal> {
    let analysis = document.analysis();
    let mention = analysis.mention_at(document.offset(params.position));
    let origins = mention.into_iter().flat_map(|mention| analysis.origins(mention));
    Ok(origins.map(|origin| document.location(origin.span)).collect())
}

pub fn references(document: &Document, params: ReferenceParams) -> Result<Vec<Location>, Refusal> {
    let is_wanted =
        |mention: &Mention| params.context.include_declaration || !mention.is_declaration();
    let mentions = alike(document, params.text_document_position_params.position);
    Ok(mentions.filter(is_wanted).map(|mention| document.location(mention.span)).collect())
}

pub fn highlights(
    document: &Document,
    params: TextDocumentPositionParams,
) -> Result<Vec<DocumentHighlight>, Refusal> {
    let highlight = |mention: Mention| DocumentHighlight {
        range: document.range(mention.span),
        kind: Some(match mention.is_read() {
            true => DocumentHighlightKind::Read,
            false => DocumentHighlightKind::Write,
        }),
    };
    Ok(alike(document, params.position).map(highlight).collect())
}

fn alike(document: &Document, position: Position) -> impl Iterator<Item = Mention> {
    let analysis = document.analysis();
    let mention = analysis.mention_at(document.offset(position));
    mention.into_iter().flat_map(|mention| analysis.alike(mention))
}
