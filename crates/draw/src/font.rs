//! The embedded fonts: text to glyphs, and glyphs to outlines.

use std::rc::Rc;

use foldhash::HashMap;
use harfrust::{Buffer, Direction, ShapeOptions, ShaperFont};
use skrifa::outline::pen::SvgPen;
use skrifa::prelude::Size;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use unicode_bidi::{Level, ParagraphBidiInfo};

use crate::{fallback, words};

/// The units of an outline in one em, which is the same in all three fonts.
pub const EM: f32 = 2048.0;

/// Added to a character, it is the number of a glyph from the system's fonts.
const BORROWED: u32 = 1 << 24;

/// The cache starts afresh at this size, so that a long game takes no more memory than a short one.
const MOST_LINES_KEPT: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Typeface {
    Regular,
    Bold,
    Code,
}

impl Typeface {
    fn bytes(self) -> &'static [u8] {
        match self {
            Typeface::Regular => dejavu::sans::regular(),
            Typeface::Bold => dejavu::sans::bold(),
            Typeface::Code => dejavu::sans_mono::bold(),
        }
    }

    /// In SVG's notation, with `y` upwards.
    pub fn outline(self, glyph: u32) -> String {
        if let Some(character) = glyph.checked_sub(BORROWED).and_then(char::from_u32) {
            return fallback::glyph(character, EM).map(|it| it.outline).unwrap_or_default();
        }
        let font = FontRef::new(self.bytes()).expect("the embedded fonts are sound");
        let mut pen = SvgPen::with_precision(0);
        if let Some(outline) = font.outline_glyphs().get(GlyphId::new(glyph)) {
            outline.draw(Size::unscaled(), &mut pen).expect("the embedded fonts are sound");
        }
        pen.to_string()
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

pub struct Fonts {
    fonts: [harfrust::Font; 3],
    lines: HashMap<(Typeface, String), Rc<Line>>,
}

impl Default for Fonts {
    fn default() -> Fonts {
        let load = |face: Typeface| {
            harfrust::Font::new(face.bytes(), 0).expect("the embedded fonts are sound")
        };
        let fonts = [Typeface::Regular, Typeface::Bold, Typeface::Code].map(load);
        Fonts { fonts, lines: HashMap::default() }
    }
}

impl Fonts {
    pub fn line(&mut self, face: Typeface, text: &str) -> Rc<Line> {
        if self.lines.len() >= MOST_LINES_KEPT {
            self.lines.clear();
        }
        let font = &self.fonts[face as usize];
        let entry = self.lines.entry((face, words::line(text)));
        Rc::clone(entry.or_insert_with_key(|(_, text)| Rc::new(shape(font, text))))
    }
}

fn shape(font: &harfrust::Font, text: &str) -> Line {
    let mut line = Line { text: text.to_owned(), ..Line::default() };
    if text.is_empty() {
        return line;
    }
    let (shaper, mut x) = (ShaperFont::new(font), 0);
    let paragraph = ParagraphBidiInfo::new(text, Some(Level::ltr()));
    let (levels, runs) = paragraph.visual_runs(0..text.len());
    for run in runs {
        let is_ltr = levels[run.start].is_ltr();
        let (run, mut buffer) = (&text[run], Buffer::new());
        buffer.push_str(run);
        buffer.set_direction(if is_ltr { Direction::LeftToRight } else { Direction::RightToLeft });
        buffer.guess_segment_properties();
        harfrust::shape(&shaper, &mut buffer, ShapeOptions::new()).expect("the buffer is fresh");
        for (glyph, place) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let cluster = &run[glyph.cluster as usize..];
            let lacking = cluster.chars().next().filter(|_| glyph.glyph_id == 0);
            let borrowed = lacking.and_then(|it| {
                Some((BORROWED + it as u32, fallback::glyph(it, EM)?.advance as i32))
            });
            line.missing.extend(lacking.filter(|_| borrowed.is_none()));
            // Most of what the fonts lack is as wide as it is high.
            let own = (glyph.glyph_id, if lacking.is_some() { EM as i32 } else { place.x_advance });
            let (id, advance) = borrowed.unwrap_or(own);
            if !cluster.starts_with(' ') {
                line.glyphs.push((id, x + place.x_offset, place.y_offset));
            }
            x += advance;
        }
    }
    line.width = x as f32 / EM;
    line
}
