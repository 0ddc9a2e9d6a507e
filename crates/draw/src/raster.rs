//! A picture as pixels.

use std::io;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};
use ruleplay_core::mark::{Marker, mark_after};
use ruleplay_core::scene::Colour;

/// The most pixels across or down. A picture that would have more is scaled to fit.
pub const MAX_SIDE: u32 = 4096;

pub struct Image(Pixmap);

impl Image {
    /// With `scale` pixels to each unit of the SVG.
    pub(crate) fn of(
        svg: &str,
        (width, height): (f32, f32),
        scale: f32,
        ground: Colour,
    ) -> io::Result<Image> {
        let scale = scale.min(MAX_SIDE as f32 / width.max(height));
        let side = |units: f32| ((units * scale).round() as u32).clamp(1, MAX_SIDE);
        let mut pixels = Pixmap::new(side(width), side(height)).expect("the size is sound");
        let [red, green, blue] = ground.0;
        pixels.fill(resvg::tiny_skia::Color::from_rgba8(red, green, blue, u8::MAX));
        let tree = Tree::from_str(svg, &Options::default(), &Resolvers::default());
        let tree = tree.map_err(|error| {
            io::Error::other(format!("the picture is too much for pixels ({error}); try .svg"))
        })?;
        resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());
        Ok(Image(pixels))
    }

    pub fn width(&self) -> u32 {
        self.0.width()
    }

    pub fn height(&self) -> u32 {
        self.0.height()
    }

    /// Red, green, blue and 255, row by row.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.0.data().as_chunks().0
    }

    pub fn png(&self) -> Vec<u8> {
        const END_CHUNK: usize = 12;
        const KEYWORD: &[u8] = b"Comment\0";
        let mut png = self.0.encode_png().expect("any pixels can be encoded in memory");
        let end = png.split_off(png.len() - END_CHUNK);
        png.extend(((KEYWORD.len() + Marker::LENGTH) as u32).to_be_bytes());
        let chunk = png.len();
        png.extend([b"tEXt", KEYWORD].concat());
        png.extend(mark_after(&png).into_bytes());
        png.extend(crc32fast::hash(&png[chunk..]).to_be_bytes());
        png.extend(end);
        png
    }
}
