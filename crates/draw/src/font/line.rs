//! The typefaces, and a line of text in one.

/// The units of an outline in one em, which is the same in all three fonts.
pub const EM: f32 = 2048.0;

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
