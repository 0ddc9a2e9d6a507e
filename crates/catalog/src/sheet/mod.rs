//! A designer's spreadsheet of cards. Rules say which column is what, and get a copy of the cards as
//! ordinary declarations. Only [`propose`] guesses, and it writes its guesses as such rules.

mod book;
mod cards;
mod copy;
mod effects;
mod guess;
mod lists;
mod messages;
mod numbers;
mod rows;
mod table;
mod unpacking;
mod values;
mod workbook;

use ruleplay_bgl_ir::with_large_stack;
use ruleplay_bgl_syntax::parse;
use ruleplay_core::{Diagnostic, Source};

use crate::{MAX_FILE_BYTES, Messages, Syntax, normalise};
pub use book::{Book, Folder, is_sheet};
pub use guess::{Column, Proposal, Role, propose};

/// The rules, and after them the cards of each sheet that they name.
pub(crate) fn with_cards(
    rules: Source,
    folder: &mut Folder,
    messages: &mut Messages,
) -> Option<Source> {
    if !rules.text().contains("CARDS") {
        return Some(rules);
    }
    let mut said = Messages::default();
    let Some(meant) = normalise(&rules, Syntax::Bgl, &mut said) else { return Some(rules) };
    with_large_stack(|| {
        let parsed = parse(meant.text());
        let Some(first) = parsed.game.sheets.first() else { return Some(rules) };
        if parsed.game.has_sheet_copy {
            let warning = Diagnostic::warning(
                first.file.span,
                "this sheet is not read, since the rules end in a copy of its cards",
            );
            messages.add_about(&meant, [warning.hint("delete `CARDS OF` and all that follows it")]);
            return Some(rules);
        }
        messages.extend(said);
        if parsed.has_errors() {
            messages.add_about(&meant, parsed.diagnostics);
            return None;
        }
        let text =
            format!("{}\n{}", meant.text(), copy::write(&meant, &parsed.game, folder, messages)?);
        // A record must be able to hold it, and the moves.
        if text.len() as u64 > MAX_FILE_BYTES / 4 * 3 {
            let message =
                format!("these cards come to more than {} MiB", (MAX_FILE_BYTES / 4 * 3) >> 20);
            messages.add_about(
                &meant,
                [Diagnostic::error(first.file.span, message)
                    .hint("leave out columns that play does not need")],
            );
            return None;
        }
        Some(Source::new(rules.name(), text))
    })
}
