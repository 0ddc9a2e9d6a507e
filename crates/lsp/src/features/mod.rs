//! One module for each thing that an editor can ask.

pub mod completion;
pub mod diagnostics;
pub mod fixes;
pub mod formatting;
pub mod hover;
pub mod navigation;
pub mod outline;
pub mod rename;

use std::collections::HashMap;

use gen_lsp_types::{TextEdit, WorkspaceEdit};

use crate::document::Document;

fn edit_of(document: &Document, edits: Vec<TextEdit>) -> WorkspaceEdit {
    let changes = HashMap::from([(document.uri.clone(), edits)]);
    WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() }
}
