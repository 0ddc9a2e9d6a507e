//! Text, measured. The program has fonts of its own; the static site has the browser's.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod embedded;
#[cfg(not(target_family = "wasm"))]
mod fallback;
mod line;

use std::rc::Rc;

use foldhash::HashMap;

#[cfg(target_family = "wasm")]
use self::browser::Shaper;
#[cfg(not(target_family = "wasm"))]
use self::embedded::Shaper;
pub use self::line::{EM, Line, Typeface};
use crate::words;

/// Whether lines have glyphs. If not, whatever shows the picture draws its text.
pub const HAS_OUTLINES: bool = cfg!(not(target_family = "wasm"));

/// The cache starts afresh at this size, so that a long game takes no more memory than a short one.
const MOST_LINES_KEPT: usize = 2048;

#[derive(Default)]
pub struct Fonts {
    shaper: Shaper,
    lines: HashMap<(Typeface, String), Rc<Line>>,
}

impl Fonts {
    pub fn line(&mut self, face: Typeface, text: &str) -> Rc<Line> {
        if self.lines.len() >= MOST_LINES_KEPT {
            self.lines.clear();
        }
        let entry = self.lines.entry((face, words::line(text)));
        Rc::clone(entry.or_insert_with_key(|(_, text)| Rc::new(self.shaper.line(face, text))))
    }
}
