//! Writes a game as a picture: its last position, or every position as a GIF.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;

use ruleplay_catalog::{Destination, Replace};
use ruleplay_core::{Diagnostic, printable};
use ruleplay_draw::{Artist, Frame};
use ruleplay_lab::film::{Film, caption};
use serde_json::{Value, json};

use crate::diagnostics;
use crate::progress::Progress;
use crate::saving::ForceArgs;
use crate::words::{counted, shorten};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Svg,
    Png,
    Gif,
}

/// A file whose ending says what kind of picture it is.
#[derive(Clone)]
pub struct PictureFile {
    path: PathBuf,
    format: Format,
}

impl PictureFile {
    pub fn claim(&self, force: &ForceArgs) -> Result<Claimed, Diagnostic> {
        Ok(Claimed { destination: force.claim(&self.path, Replace::OwnWork)?, format: self.format })
    }
}

/// A [`PictureFile`] that may be written.
pub struct Claimed {
    destination: Destination,
    format: Format,
}

pub fn picture_file(text: &str) -> Result<PictureFile, &'static str> {
    let endings = [(".svg", Format::Svg), (".png", Format::Png), (".gif", Format::Gif)];
    let found = endings.into_iter().find(|(ending, _)| text.to_lowercase().ends_with(ending));
    let (_, format) = found.ok_or("the name of the file must end in .svg, .png or .gif")?;
    Ok(PictureFile { path: text.into(), format })
}

pub struct Written {
    name: String,
    size: (u32, u32),
    frames: u64,
}

impl Written {
    pub fn to_json(&self) -> Value {
        json!({ "file": self.name, "width": self.size.0, "height": self.size.1, "frames": self.frames })
    }

    pub fn to_text(&self) -> String {
        let frames = if self.frames > 1 {
            format!(", {}", counted(self.frames, "frame"))
        } else {
            String::new()
        };
        format!("Wrote {} ({} × {}{frames}).\n", printable(&self.name), self.size.0, self.size.1)
    }
}

pub fn write(file: &Claimed, mut film: Film, mut artist: Artist) -> Result<Written, Diagnostic> {
    let (size, frames) = file.destination.write_with(|output| match file.format {
        Format::Gif => animate(&mut film, &mut artist, output),
        format => Ok((still(&mut film, &mut artist, format, output)?, 1)),
    })?;
    warn_of_missing(artist.missing_characters());
    Ok(Written { name: file.destination.path().display().to_string(), size, frames })
}

pub fn warn_of_missing(characters: &BTreeSet<char>) {
    if !characters.is_empty() {
        let missing = String::from_iter(characters);
        let message = format!(
            "no font on this computer has `{}`, so the picture has boxes instead",
            shorten(&missing, 20)
        );
        let remedy = "install one, such as Noto Sans CJK; an .svg leaves such text to the fonts of whatever shows it";
        diagnostics::tell(&Diagnostic::warning(None, message).hint(remedy), None);
    }
}

fn still(
    film: &mut Film,
    artist: &mut Artist,
    format: Format,
    output: &mut dyn Write,
) -> io::Result<(u32, u32)> {
    let (moves, scene) = (film.moves, film.still());
    let frame =
        Frame { scene: &scene, caption: &caption(moves.len()), closing: scene.result.is_some() };
    if format == Format::Svg {
        let svg = artist.svg(frame);
        output.write_all(svg.text.as_bytes())?;
        return Ok((svg.width as u32, svg.height as u32));
    }
    let image = artist.image(frame, film.options.scale.unwrap_or(2.0))?;
    output.write_all(&image.png())?;
    Ok((image.width(), image.height()))
}

fn animate(
    film: &mut Film,
    artist: &mut Artist,
    output: &mut dyn Write,
) -> io::Result<((u32, u32), u64)> {
    let total = film.measure(artist);
    let mut progress = Progress::start(total, "{wide_bar} {pos} of {len} frames");
    let (size, drawn) = film.animate(artist, output, &mut progress)?;
    drop(progress);
    if drawn < total {
        diagnostics::warn(format!("interrupted: the GIF has {drawn} of its {total} frames"));
    }
    Ok((size, drawn))
}
