//! Characters that the embedded fonts lack, from the fonts of the system.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use fontdb::{Database, ID, Style};
use skrifa::outline::pen::SvgPen;
use skrifa::prelude::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

#[derive(Clone)]
pub struct Glyph {
    /// In SVG's notation, with `y` upwards.
    pub outline: String,
    pub advance: f32,
}

struct SystemFonts {
    database: Database,
    /// The upright ones, from the most ordinary. One that had a character goes to the front.
    faces: Vec<ID>,
    found: HashMap<char, Option<Glyph>>,
}

/// They are read when a character is first missed, which in most games is never.
static FONTS: LazyLock<Mutex<SystemFonts>> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_system_fonts();
    let mut faces: Vec<_> = database.faces().filter(|it| it.style == Style::Normal).collect();
    faces.sort_by_key(|it| {
        (it.weight.0.abs_diff(400), !it.post_script_name.contains("Sans"), &it.post_script_name)
    });
    let faces = faces.into_iter().map(|it| it.id).collect();
    Mutex::new(SystemFonts { database, faces, found: HashMap::new() })
});

/// With `em` units to the em, which must be the same at each call.
pub fn glyph(character: char, em: f32) -> Option<Glyph> {
    let mut fonts = FONTS.lock().unwrap_or_else(PoisonError::into_inner);
    let SystemFonts { database, faces, found } = &mut *fonts;
    let search = || {
        let read =
            |id| database.with_face_data(id, |bytes, index| outline(bytes, index, character, em));
        let (at, glyph) = faces.iter().enumerate().find_map(|(at, &id)| Some((at, read(id)??)))?;
        faces[..=at].rotate_right(1);
        Some(glyph)
    };
    found.entry(character).or_insert_with(search).clone()
}

/// A font of coloured emoji has no outline to give.
fn outline(bytes: &[u8], index: u32, character: char, em: f32) -> Option<Glyph> {
    let (font, size, mut pen) =
        (FontRef::from_index(bytes, index).ok()?, Size::new(em), SvgPen::with_precision(0));
    let id = font.charmap().map(character)?;
    font.outline_glyphs().get(id)?.draw(size, &mut pen).ok()?;
    let advance = font.glyph_metrics(size, LocationRef::default()).advance_width(id)?;
    (!pen.is_empty() || character.is_whitespace())
        .then(|| Glyph { outline: pen.to_string(), advance })
}
