//! The browser's fonts, which cost the site no bytes and have every script.

use wasm_bindgen::JsCast;
use web_sys::{OffscreenCanvas, OffscreenCanvasRenderingContext2d};

use super::line::{Line, Typeface};

/// In pixels: large, so that hinting does not count.
const SIZE: f64 = 200.0;

pub struct Shaper(OffscreenCanvasRenderingContext2d);

impl Default for Shaper {
    fn default() -> Shaper {
        let context = OffscreenCanvas::new(1, 1).and_then(|canvas| canvas.get_context("2d"));
        Shaper(context.ok().flatten().expect("a worker can measure text").unchecked_into())
    }
}

impl Shaper {
    pub fn line(&self, face: Typeface, text: &str) -> Line {
        let (weight, family) = face.css();
        self.0.set_font(&format!("{weight} {SIZE}px {family}"));
        let width = self.0.measure_text(text).expect("any text has a width").width() / SIZE;
        Line { text: text.to_owned(), width: width as f32, ..Line::default() }
    }
}

impl Typeface {
    /// No line has a glyph to ask for.
    pub fn outline(self, _: u32) -> String {
        unreachable!()
    }
}
