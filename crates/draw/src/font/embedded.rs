//! The embedded fonts: text to glyphs, and glyphs to outlines.

use harfrust::{Buffer, Direction, ShapeOptions, ShaperFont};
use skrifa::outline::pen::SvgPen;
use skrifa::prelude::Size;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use unicode_bidi::{Level, ParagraphBidiInfo};

use super::fallback;
use super::line::{EM, Line, Typeface};

/// Added to a character, it is the number of a glyph from the system's fonts.
const BORROWED: u32 = 1 << 24;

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

pub struct Shaper([harfrust::Font; 3]);

impl Default for Shaper {
    fn default() -> Shaper {
        let load = |face: Typeface| {
            harfrust::Font::new(face.bytes(), 0).expect("the embedded fonts are sound")
        };
        Shaper([Typeface::Regular, Typeface::Bold, Typeface::Code].map(load))
    }
}

impl Shaper {
    pub fn line(&self, face: Typeface, text: &str) -> Line {
        shape(&self.0[face as usize], text)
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
