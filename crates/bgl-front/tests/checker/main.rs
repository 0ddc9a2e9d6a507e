//! What the checker tells the author of a text.

mod lints;
mod messages;
mod sizes;

use ruleplay_bgl_front::{Settings, compile};
use ruleplay_core::{Diagnostic, Source};

fn diagnostics(text: &str) -> Vec<Diagnostic> {
    compile(Source::new("test.bgl", text), &Settings::default()).diagnostics
}
