//! A line of text, and how it is made to fit.

use std::rc::Rc;

use ruleplay_core::scene::Colour;

use crate::font::{Fonts, Line, Typeface};

/// A line that is too wide shrinks to this share of its size before it is cut.
const SMALLEST_SHARE: f32 = 0.72;

/// But a large one may shrink down to this size.
const LEGIBLE: f32 = 9.0;

#[derive(Clone, Copy)]
pub struct Text<'a> {
    content: &'a str,
    size: f32,
    most_width: f32,
    may_shrink: bool,
    pub face: Typeface,
    pub colour: Colour,
    /// The share of its width that lies left of the point where it is written.
    pub anchor: f32,
}

impl<'a> Text<'a> {
    pub fn new(content: &'a str, size: f32, colour: Colour) -> Text<'a> {
        let (most_width, face) = (f32::MAX, Typeface::Regular);
        Text { content, size, most_width, may_shrink: true, face, colour, anchor: 0.0 }
    }

    pub fn bold(self) -> Self {
        Text { face: Typeface::Bold, ..self }
    }

    pub fn code(self) -> Self {
        Text { face: Typeface::Code, ..self }
    }

    pub fn centred(self) -> Self {
        Text { anchor: 0.5, ..self }
    }

    pub fn right_aligned(self) -> Self {
        Text { anchor: 1.0, ..self }
    }

    pub fn within(self, most_width: f32) -> Self {
        Text { most_width: most_width.max(1.0), ..self }
    }

    /// For a line among others of its size.
    pub fn unshrunk(self) -> Self {
        Text { may_shrink: false, ..self }
    }

    pub fn saying<'b>(self, content: &'b str) -> Text<'b> {
        let Text { size, most_width, may_shrink, face, colour, anchor, .. } = self;
        Text { content, size, most_width, may_shrink, face, colour, anchor }
    }

    pub fn width(self, fonts: &mut Fonts) -> f32 {
        let (line, size) = self.fitted(fonts);
        line.width * size
    }

    /// The line as it is drawn, and its size.
    pub fn fitted(self, fonts: &mut Fonts) -> (Rc<Line>, f32) {
        let whole = fonts.line(self.face, self.content);
        let size = self.size.min(self.most_width / whole.width);
        let is_short = whole.text.chars().nth(11).is_none();
        let smallest = (self.size * SMALLEST_SHARE).min(if is_short { LEGIBLE } else { f32::MAX });
        let smallest = if self.may_shrink { smallest } else { self.size };
        if size >= smallest || whole.text.chars().nth(2).is_none() {
            return (whole, size);
        }
        let ends: Vec<usize> = whole.text.char_indices().map(|(at, _)| at).collect();
        let mut cut = |end: usize| fonts.line(self.face, &format!("{}…", &whole.text[..end]));
        let fitting = ends.partition_point(|&end| cut(end).width * smallest <= self.most_width);
        (cut(ends[fitting.saturating_sub(1)]), smallest)
    }

    /// All of it, in lines that fit: broken at its own line breaks, between words, and within a word that is too long.
    pub fn broken(self, fonts: &mut Fonts) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in self.content.lines() {
            let mut line = String::new();
            for word in paragraph.split_whitespace() {
                let mut fits =
                    |text: &str| fonts.line(self.face, text).width * self.size <= self.most_width;
                // Chinese and Japanese have no spaces.
                let pieces: Vec<String> = if fits(word) {
                    vec![word.to_owned()]
                } else {
                    word.chars().map(String::from).collect()
                };
                for (at, piece) in pieces.into_iter().enumerate() {
                    let longer = format!(
                        "{line}{}{piece}",
                        if at == 0 && !line.is_empty() { " " } else { "" }
                    );
                    match line.is_empty() || fits(&longer) {
                        true => line = longer,
                        false => lines.push(std::mem::replace(&mut line, piece)),
                    }
                }
            }
            lines.push(line);
        }
        lines
    }

    /// Broken between words into at most `most` lines, of which the last takes all that is left.
    pub fn wrapped(self, fonts: &mut Fonts, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in fonts.line(self.face, self.content).text.split_whitespace() {
            let is_last = lines.len() == most;
            let longer = lines.last().map(|line| format!("{line} {word}")).filter(|longer| {
                is_last || fonts.line(self.face, longer).width * self.size <= self.most_width
            });
            if longer.is_some() {
                lines.pop();
            }
            lines.push(longer.unwrap_or_else(|| word.to_owned()));
        }
        lines
    }
}
