//! One module for each thing that an editor can ask.

pub mod completion;
pub mod diagnostics;
pub mod fixes;
pub mod formatting;
pub mod hover;
pub mod navigation;
pub mod outline;
pub mod rename;

use lsp_server::ErrorCode;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::document::{Document, Language};
use crate::refusal::Refusal;

/// That which a request names, if it names one, and if that is open.
type Named<'a> = Option<Option<&'a Document>>;

pub fn answer(document: Named, method: &str, params: Value) -> Result<Value, Refusal> {
    match method {
        "textDocument/codeAction" => ask(document, params, fixes::offer),
        "textDocument/completion" => ask(document, params, completion::complete),
        "textDocument/definition" => ask(document, params, navigation::definition),
        "textDocument/documentHighlight" => ask(document, params, navigation::highlights),
        "textDocument/documentSymbol" => ask(document, params, outline::symbols),
        "textDocument/formatting" => ask(document, params, formatting::edits),
        "textDocument/hover" => ask(document, params, hover::explain),
        "textDocument/prepareRename" => ask(document, params, rename::prepare),
        "textDocument/references" => ask(document, params, navigation::references),
        "textDocument/rename" => ask(document, params, rename::rename),
        _ => Err(Refusal(ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
    }
}

/// There is nothing to say of a document that is not open, or is no BGL.
fn ask<P: DeserializeOwned, R: Serialize>(
    document: Named,
    params: Value,
    feature: fn(&Document, P) -> Result<R, Refusal>,
) -> Result<Value, Refusal> {
    let wrong = |why: String| Refusal(ErrorCode::InvalidParams, why);
    let document = document.ok_or_else(|| wrong("`textDocument.uri` is missing".into()))?;
    let document = document.filter(|it| it.language == Language::Bgl);
    let params = serde_json::from_value(params).map_err(|error| wrong(error.to_string()))?;
    Ok(json!(document.map(|document| feature(document, params)).transpose()?))
}
