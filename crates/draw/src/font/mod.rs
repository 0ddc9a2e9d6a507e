//! Text, measured. The program has fonts of its own; the static site has the browser's.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod embedded;
#[cfg(not(target_family = "wasm"))]
mod fallback;

use std::rc::Rc;

use foldhash::HashMap;

#[cfg(target_family = "wasm")]
use self::browser::Shaper;
#[cfg(not(target_family = "wasm"))]
use self::embedded::Shaper;
use crate::words;

/// Whether lines have glyphs. If not, whatever shows the picture draws its text.
pub const HAS_OUTLINES: bool = cfg!(not(target_family = "wasm"));

/// The units of an outline in one em, which is the same in all three fonts.
pub const EM: f32 = 2048.0;

/// The cache starts afresh at this size, so that a long game takes no more memory than a short one.
const MOST_LINES_KEPT: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Typeface {
    Regular,
    Bold,
    Code,
}

impl Typeface {
    /// Its weight and its family, in CSS.
    pub fn css(self) -> (&'static str, &'static str) {
        match self {
            Typeface::Regular => ("normal", "sans-serif"),
            Typeface::Bold => ("bold", "sans-serif"),
            Typeface::Code => ("bold", "monospace"),
        }
    }
}

/// A line of text, from left to right.
#[derive(Default)]
pub struct Line {
    /// Harmless, unlike the text that it was made from.
    pub text: String,
    /// Each glyph that leaves a mark, with its place in units.
    pub glyphs: Vec<(u32, i32, i32)>,
    /// In ems.
    pub width: f32,
    /// The characters that no font has.
    pub missing: Vec<char>,
}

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
