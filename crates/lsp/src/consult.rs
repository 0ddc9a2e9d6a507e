//! One question about one text, from an editor that keeps no connection: the studio's.

use gen_lsp_types::Uri;
use ruleplay_catalog::Beside;
use serde_json::{Value, json};

use crate::client::Client;
use crate::document::{Document, Language};
use crate::features::{self, diagnostics};

/// `method` and `params` are the protocol's, with columns in UTF-16 and help as plain text. For
/// `textDocument/diagnostic` the answer is the list alone.
pub fn consult(
    (name, text): (&str, &str),
    beside: Beside,
    method: &str,
    params: Value,
) -> Result<Value, String> {
    let Value::Object(mut params) = params else { return Err("`params` is no object".to_owned()) };
    // A file's name may have signs that a URI would end at.
    let uri = Uri(name.replace(['?', '#'], "_"));
    params.insert("textDocument".to_owned(), json!({ "uri": uri }));
    let language = Language::of(&uri, "");
    let document =
        Document::new(uri, 0, language, Client::of(&Value::Null), text).beside(Some(beside));
    ruleplay_bgl_ir::with_large_stack(|| match method {
        "textDocument/diagnostic" => Ok(json!(diagnostics::of(&document))),
        _ => features::answer(Some(Some(&document)), method, params.into()).map_err(|it| it.1),
    })
}
