//! The one writer of SVG. Text becomes outlines, so that a picture needs no font where it is shown.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use foldhash::HashMap;
use ruleplay_core::scene::{Colour, Handle, Pictures};

use super::text::Text;
use crate::font::{EM, Fonts, HAS_OUTLINES, Typeface};
use crate::{Theme, words};

pub type Point = (f32, f32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Nothing is written; only sizes count.
    Measuring,
    /// An SVG for its own sake, with the marks that a page needs.
    Svg,
    Pixels,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub fn new((x, y): Point, (width, height): Point) -> Rect {
        Rect { x, y, width, height }
    }

    pub fn around((x, y): Point, (width, height): Point) -> Rect {
        Rect { x: x - width / 2.0, y: y - height / 2.0, width, height }
    }

    pub fn grown(self, by: f32) -> Rect {
        let (width, height) = (self.width + 2.0 * by, self.height + 2.0 * by);
        Rect { x: self.x - by, y: self.y - by, width, height }
    }

    pub fn centre(self) -> Point {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Paint {
    fill: Option<Colour>,
    edge: Option<(Colour, f32)>,
}

pub fn fill(colour: Colour) -> Paint {
    Paint { fill: Some(colour), edge: None }
}

pub fn edge(colour: Colour, width: f32) -> Paint {
    Paint::default().edged(colour, width)
}

impl Paint {
    pub fn edged(self, colour: Colour, width: f32) -> Paint {
        Paint { edge: Some((colour, width)), ..self }
    }
}

impl Display for Paint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fill {
            Some(colour) => write!(f, r#" fill="{colour}""#)?,
            None => f.write_str(r#" fill="none""#)?,
        }
        let Some((colour, width)) = self.edge else { return Ok(()) };
        write!(f, r#" stroke="{colour}" stroke-width="{}""#, Short(width))
    }
}

/// A number with no more digits than can be seen.
pub struct Short(pub f32);

impl Display for Short {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        ((self.0 * 100.0).round() / 100.0).fmt(f)
    }
}

/// Users' text, as the content or an attribute of an element.
fn escaped(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;")];
    entities.iter().fold(text.to_owned(), |text, (c, entity)| text.replace(*c, entity))
}

pub struct Canvas<'a> {
    pub fonts: &'a mut Fonts,
    pub theme: Theme,
    /// Large areas are drawn pale, with an outline.
    pub saves_ink: bool,
    pictures: &'a Pictures,
    /// Those that are drawn, each at a size.
    images: Vec<(&'a str, Point)>,
    /// The most that each part has needed so far, by name.
    room: &'a mut HashMap<String, f32>,
    purpose: Purpose,
    body: String,
    glyphs: BTreeSet<(Typeface, u32)>,
    /// The moves of things that there was no room to draw.
    pub crowded_out: Vec<String>,
    /// The characters that were drawn as boxes.
    pub missing: BTreeSet<char>,
}

impl<'a> Canvas<'a> {
    pub fn new(
        (fonts, room): (&'a mut Fonts, &'a mut HashMap<String, f32>),
        (theme, pictures): (Theme, &'a Pictures),
        purpose: Purpose,
    ) -> Self {
        let (body, glyphs, images, crowded_out, missing) = Default::default();
        Canvas {
            fonts,
            theme,
            saves_ink: false,
            pictures,
            images,
            room,
            purpose,
            body,
            glyphs,
            crowded_out,
            missing,
        }
    }

    /// The size to give a part that needs this much now, so that nothing jumps between frames.
    pub fn room(&mut self, part: String, needed: f32) -> f32 {
        let most = self.room.entry(part).or_default();
        *most = most.max(needed);
        *most
    }

    /// A canvas on which to try out how much room something takes.
    pub fn measuring(&mut self) -> Canvas<'_> {
        Canvas::new((self.fonts, self.room), (self.theme, self.pictures), Purpose::Measuring)
    }

    pub fn is_measuring(&self) -> bool {
        self.purpose == Purpose::Measuring
    }

    /// Whether `text` comes out as more than boxes.
    pub fn can_write(&mut self, text: &str) -> bool {
        self.purpose == Purpose::Svg || self.fonts.line(Typeface::Bold, text).missing.is_empty()
    }

    fn inked(&self, paint: Paint) -> Paint {
        let Some(colour) = paint.fill.filter(|&it| self.saves_ink && it != Colour::WHITE) else {
            return paint;
        };
        let rim = paint.edge.unwrap_or((colour.mix(Colour::BLACK, 0.35), 0.8));
        Paint { fill: Some(colour.mix(Colour::WHITE, 0.78)), edge: Some(rim) }
    }

    fn put(&mut self, element: fmt::Arguments) {
        if !self.is_measuring() {
            self.body.write_fmt(element).expect("a string takes any text");
        }
    }

    pub fn rect(&mut self, rect: Rect, radius: f32, paint: Paint) {
        let [x, y, width, height, radius] =
            [rect.x, rect.y, rect.width.max(0.0), rect.height.max(0.0), radius].map(Short);
        let paint = self.inked(paint);
        self.put(format_args!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}"{paint}/>"#
        ));
    }

    pub fn circle(&mut self, (x, y): Point, radius: f32, paint: Paint) {
        let ([x, y, radius], paint) = ([x, y, radius.max(0.0)].map(Short), self.inked(paint));
        self.put(format_args!(r#"<circle cx="{x}" cy="{y}" r="{radius}"{paint}/>"#));
    }

    /// `path` is in SVG's notation.
    pub fn path(&mut self, path: impl Display, paint: Paint) {
        let paint = self.inked(paint);
        self.put(format_args!(r#"<path d="{path}"{paint}/>"#));
    }

    pub fn polygon(&mut self, corners: &[Point], paint: Paint) {
        self.path(format_args!("M{}Z", points(corners)), paint);
    }

    pub fn line(&mut self, from: Point, to: Point, paint: Paint) {
        self.path(format_args!("M{}", points(&[from, to])), paint);
    }

    pub fn has_image(&self, name: Option<&str>) -> bool {
        name.is_some_and(|name| self.pictures.contains_key(name))
    }

    /// As large as it fits, whole. Returns whether there is such a picture.
    pub fn image(&mut self, name: Option<&str>, rect: Rect) -> bool {
        let Some((name, _)) = name.and_then(|it| self.pictures.get_key_value(it)) else {
            return false;
        };
        let image = (name.as_str(), (rect.width, rect.height));
        let at = self.images.iter().position(|it| *it == image).unwrap_or_else(|| {
            self.images.push(image);
            self.images.len() - 1
        });
        self.put(format_args!(
            r##"<use href="#i{at}" x="{}" y="{}"/>"##,
            Short(rect.x),
            Short(rect.y)
        ));
        true
    }

    /// Draws with the origin at `origin`.
    pub fn at<T>(&mut self, origin: Point, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.transformed(format_args!("translate({})", points(&[origin])), draw)
    }

    pub fn transformed<T>(&mut self, how: fmt::Arguments, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.put(format_args!(r#"<g transform="{how}">"#));
        let drawn = draw(self);
        self.put(format_args!("</g>"));
        drawn
    }

    /// Shows only what falls within `rect`, from its corner.
    pub fn clipped(&mut self, rect: Rect, draw: impl FnOnce(&mut Self)) {
        let [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(Short);
        self.put(format_args!(r#"<svg x="{x}" y="{y}" width="{width}" height="{height}">"#));
        draw(self);
        self.put(format_args!("</svg>"));
    }

    /// [`Canvas::at`], for a thing that a page can find by its id, move, and offer as a button.
    pub fn thing<T>(
        &mut self,
        handle: &Handle,
        origin: Point,
        draw: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if self.purpose != Purpose::Svg {
            return self.at(origin, draw);
        }
        let (id, label) = (escaped(&handle.id), escaped(&words::line(&handle.label)));
        self.put(format_args!(r#"<g data-id="{id}" transform="translate({})""#, points(&[origin])));
        if handle.is_offered() {
            let moves = escaped(&handle.moves.join(" "));
            self.put(format_args!(r#" data-moves="{moves}" role="button""#));
        }
        self.put(format_args!("><title>{label}</title>"));
        let drawn = draw(self);
        self.put(format_args!("</g>\n"));
        drawn
    }

    /// Draws `front`, and then behind it what needs to know its result, such as its height.
    pub fn backed<T: Copy>(
        &mut self,
        front: impl FnOnce(&mut Self) -> T,
        back: impl FnOnce(&mut Self, T),
    ) -> T {
        let start = self.body.len();
        let result = front(self);
        let drawn = self.body.split_off(start);
        back(self, result);
        self.body += &drawn;
        result
    }

    /// Writes a line whose middle is at the height `y`, and returns its width.
    pub fn write(&mut self, text: Text, (x, y): Point) -> f32 {
        let (line, size) = text.fitted(self.fonts);
        let width = line.width * size;
        if self.is_measuring() || line.text.trim().is_empty() {
            return width;
        }
        let (x, y) = (Short(x - width * text.anchor), Short(y + size * 0.36));
        let colour =
            if self.saves_ink && text.colour.is_light() { crate::theme::INK } else { text.colour };
        let face = text.face;
        if !HAS_OUTLINES || (self.purpose == Purpose::Svg && !line.missing.is_empty()) {
            // Whatever shows the picture may have a font for this.
            let (size, length, text) = (Short(size), Short(width), escaped(&line.text));
            let (weight, family) = face.css();
            self.put(format_args!(
                r#"<text x="{x}" y="{y}" font-family="{family}" font-weight="{weight}" font-size="{size}" textLength="{length}" fill="{colour}">{text}</text>"#
            ));
            return width;
        }
        self.missing.extend(&line.missing);
        let scale = size / EM;
        self.put(format_args!(
            r#"<g transform="matrix({scale:.5} 0 0 -{scale:.5} {x} {y})" fill="{colour}""#
        ));
        if self.purpose == Purpose::Svg {
            self.put(format_args!(r#" role="img" aria-label="{}""#, escaped(&line.text)));
        }
        self.put(format_args!(">"));
        for &(glyph, x, y) in &line.glyphs {
            self.glyphs.insert((face, glyph));
            let raised = if y == 0 { String::new() } else { format!(r#" y="{y}""#) };
            self.put(format_args!(r##"<use href="#g{}-{glyph}" x="{x}"{raised}/>"##, face as u8));
        }
        self.put(format_args!("</g>"));
        width
    }

    /// The whole document.
    pub fn finish(&self, title: &str, (width, height): Point) -> String {
        let outline = |&(face, glyph): &(Typeface, u32)| {
            format!("<path id=\"g{}-{glyph}\" d=\"{}\"/>\n", face as u8, face.outline(glyph))
        };
        let image = |(at, &(name, (width, height))): (usize, &(&str, Point))| {
            let (picture, [width, height]) =
                (&self.pictures[name], [width.max(1.0), height.max(1.0)].map(Short));
            let data = format!(
                "data:{};base64,{}",
                picture.media_type,
                BASE64_STANDARD.encode(&picture.bytes)
            );
            format!("<image id=\"i{at}\" width=\"{width}\" height=\"{height}\" href=\"{data}\"/>\n")
        };
        let images = self.images.iter().enumerate().map(image);
        let (outlines, title) =
            (self.glyphs.iter().map(outline).chain(images), escaped(&words::line(title)));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" stroke-linecap=\"round\" \
             stroke-linejoin=\"round\">\n<title>{title}</title>\n<defs>\n{}</defs>\n{}\n</svg>\n",
            outlines.collect::<String>(),
            self.body,
        )
    }
}

pub fn points(points: &[Point]) -> String {
    let point = |&(x, y): &Point| format!("{} {}", Short(x), Short(y));
    points.iter().map(point).collect::<Vec<_>>().join(" ")
}
