//! Formats BGL as it was saved or pasted.

use ruleplay_bgl_syntax::{misleading_layout, parse};
use ruleplay_core::Source;

use crate::paste::fenced_block;
use crate::text::tidy;
use crate::{Messages, Syntax, normalise};

/// The text laid out tidily, with `\n` and straight quotes. A fence, and all that is round it, stays.
pub fn format_bgl(source: &Source, messages: &mut Messages) -> Option<String> {
    let meant = normalise(source, Syntax::Bgl, messages)?;
    let formatted = ruleplay_bgl_syntax::format(meant.text());
    let formatted = formatted.map_err(|errors| messages.add_about(&meant, errors)).ok()?;
    // These say why some lines were left as they are.
    let misleading = misleading_layout(meant.text(), &parse(meant.text()));
    messages.add_about(&meant, misleading.into_iter().map(|it| it.warning));
    let mut text = tidy(source.text());
    let block = messages.accept(fenced_block(&text, Syntax::Bgl, &mut Vec::new()))?;
    text.replace_range(block, &formatted);
    Some(text)
}
