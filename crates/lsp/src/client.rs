//! What the editor said that it can do.

use gen_lsp_types::{MarkupContent, MarkupKind};
use serde_json::Value;

use crate::help::Help;

#[derive(Clone, Copy)]
pub struct Client {
    /// Whether columns count bytes. Otherwise they count units of UTF-16.
    pub counts_bytes: bool,
    pub hovers_in_markdown: bool,
    pub completes_in_markdown: bool,
    pub nests_symbols: bool,
}

impl Client {
    /// Reads only what it needs, so that nothing else in `initialize` can be wrong.
    pub fn of(parameters: &Value) -> Client {
        let said = |path: &str| parameters.pointer(&format!("/capabilities/{path}"));
        let lists = |path, wanted: &str| {
            said(path).and_then(Value::as_array).is_some_and(|all| all.contains(&wanted.into()))
        };
        let completion = "textDocument/completion/completionItem/documentationFormat";
        let nesting = said("textDocument/documentSymbol/hierarchicalDocumentSymbolSupport");
        Client {
            counts_bytes: lists("general/positionEncodings", "utf-8"),
            hovers_in_markdown: lists("textDocument/hover/contentFormat", "markdown"),
            completes_in_markdown: lists(completion, "markdown"),
            nests_symbols: nesting == Some(&Value::Bool(true)),
        }
    }

    pub fn for_hover(self, help: &Help) -> MarkupContent {
        markup(help, self.hovers_in_markdown)
    }

    pub fn for_completion(self, help: &Help) -> MarkupContent {
        markup(help, self.completes_in_markdown)
    }
}

fn markup(Help { code, words }: &Help, in_markdown: bool) -> MarkupContent {
    if !in_markdown {
        return MarkupContent { kind: MarkupKind::PlainText, value: format!("{code}\n\n{words}") };
    }
    // Users' text is all in `code`, where nothing that they write can end the block.
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let value = format!("{fence}bgl\n{code}\n{fence}\n\n{words}");
    MarkupContent { kind: MarkupKind::Markdown, value }
}
