//! Writes a game as a picture: its last position, or every position as a GIF.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use ruleplay_catalog::{Record, write_with};
use ruleplay_core::scene::Scene;
use ruleplay_core::{Diagnostic, Viewer, printable};
use ruleplay_draw::{Animation, Artist, Frame};
use ruleplay_lab::Watcher;
use serde_json::{Value, json};

use crate::diagnostics;
use crate::progress::Progress;
use crate::referee::Referee;
use crate::words::{counted, number, shorten};

const CLOSING_STAY: Duration = Duration::from_secs(3);
/// Viewers slow a shorter frame down.
const SHORTEST_STAY: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Svg,
    Png,
    Gif,
}

/// A file whose ending says what kind of picture it is.
#[derive(Clone)]
pub struct PictureFile {
    pub path: PathBuf,
    format: Format,
}

pub fn picture_file(text: &str) -> Result<PictureFile, &'static str> {
    let endings = [(".svg", Format::Svg), (".png", Format::Png), (".gif", Format::Gif)];
    let found = endings.into_iter().find(|(ending, _)| text.to_lowercase().ends_with(ending));
    let (_, format) = found.ok_or("the name of the file must end in .svg, .png or .gif")?;
    Ok(PictureFile { path: text.into(), format })
}

#[derive(Clone, Copy)]
pub struct Manner {
    pub viewer: Viewer,
    /// Pixels to each unit; by default 2 in a PNG and 1 in a GIF.
    pub scale: Option<f32>,
    /// How long a move stays; by default, by how many there are.
    pub pace: Option<Duration>,
    /// Whether each part of a move has a frame too.
    pub in_steps: bool,
}

impl Default for Manner {
    fn default() -> Manner {
        Manner { viewer: Viewer::Spectator, scale: None, pace: None, in_steps: false }
    }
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

/// `referee` has the record's game, in any position.
pub fn write(
    file: &PictureFile,
    referee: &mut dyn Referee,
    record: &Record,
    manner: Manner,
) -> Result<Written, Diagnostic> {
    let (mut film, mut artist) = (Film { referee, record, manner }, Artist::default());
    let (size, frames) = write_with(&file.path, |output| match file.format {
        Format::Gif => film.animate(&mut artist, output),
        still => Ok((film.still(&mut artist, still, output)?, 1)),
    })?;
    if !artist.missing_characters().is_empty() {
        let missing = String::from_iter(artist.missing_characters());
        let message = format!(
            "the built-in font lacks `{}`, so the picture has boxes instead",
            shorten(&missing, 20)
        );
        let remedy = "an .svg leaves such text to the fonts of whatever shows it";
        diagnostics::tell(&Diagnostic::warning(None, message).hint(remedy), None);
    }
    Ok(Written { name: file.path.display().to_string(), size, frames })
}

struct Film<'a> {
    referee: &'a mut dyn Referee,
    record: &'a Record,
    manner: Manner,
}

fn caption(played: usize) -> String {
    if played == 0 { "Start".to_owned() } else { format!("Move {}", number(played as u64)) }
}

impl Film<'_> {
    fn still(
        &mut self,
        artist: &mut Artist,
        format: Format,
        output: &mut dyn Write,
    ) -> io::Result<(u32, u32)> {
        let (moves, viewer) = (&self.record.moves, self.manner.viewer);
        self.referee.restart(self.record.seed);
        let (earlier, last) = moves.split_at(moves.len().saturating_sub(1));
        earlier.iter().for_each(|name| self.referee.play(name));
        let before = self.referee.scene(viewer);
        last.iter().for_each(|name| self.referee.play(name));
        let mut scene = self.referee.scene(viewer);
        scene.mark_changes(&before);
        let frame = Frame {
            scene: &scene,
            caption: &caption(moves.len()),
            closing: scene.result.is_some(),
        };
        if format == Format::Svg {
            let svg = artist.svg(frame);
            output.write_all(svg.text.as_bytes())?;
            return Ok((svg.width as u32, svg.height as u32));
        }
        let image = artist.image(frame, self.manner.scale.unwrap_or(2.0));
        output.write_all(&image.png())?;
        Ok((image.width(), image.height()))
    }

    /// Plays the game twice, so that no frame has to be kept: once to measure, and once to draw.
    fn animate(
        &mut self,
        artist: &mut Artist,
        output: &mut dyn Write,
    ) -> io::Result<((u32, u32), u64)> {
        let mut total = 0;
        let _: ControlFlow<()> = self.each_frame(|frame, _| {
            artist.make_room(frame);
            total += 1;
            ControlFlow::Continue(())
        });
        let mut progress = Progress::start(total, "{wide_bar} {pos} of {len} frames");
        let (mut animation, scale) = (Animation::new(output), self.manner.scale.unwrap_or(1.0));
        let mut drawn = 0;
        let ended = self.each_frame(|frame, stay| {
            let added = animation.add(artist.image(frame, scale), stay);
            drawn += 1;
            progress.progress(drawn);
            match added.is_err() || progress.wants_to_stop() {
                true => ControlFlow::Break(added),
                false => ControlFlow::Continue(()),
            }
        });
        drop(progress);
        ended.break_value().transpose()?;
        if drawn < total {
            diagnostics::warn(format!("interrupted: the GIF has {drawn} of its {total} frames"));
        }
        Ok((animation.finish()?, drawn))
    }

    /// The start, each move, and the closing frame, each with how long it stays.
    fn each_frame<T>(
        &mut self,
        mut show: impl FnMut(Frame, Duration) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        let Film { referee, record, manner } = self;
        let usual = Duration::from_secs(20) / record.moves.len().max(1) as u32;
        let usual = usual.clamp(Duration::from_millis(200), Duration::from_millis(700));
        let pace = manner.pace.unwrap_or(usual).max(SHORTEST_STAY);
        let mut show = |scene: &Scene, played, closing, stay| {
            show(Frame { scene, caption: &caption(played), closing }, stay)
        };
        referee.restart(record.seed);
        let mut shown = referee.scene(manner.viewer);
        show(&shown, 0, false, pace.max(Duration::from_secs(1)))?;
        for (name, played) in record.moves.iter().zip(1..) {
            referee.play(name);
            let mut scene = referee.scene(manner.viewer);
            scene.mark_changes(&shown);
            let steps = (0..scene.steps).take_while(|_| manner.in_steps);
            for mut step in steps.map_while(|step| referee.scene_during(manner.viewer, step)) {
                step.mark_changes(&shown);
                show(&step, played, false, (pace / 4).max(SHORTEST_STAY))?;
                shown = step;
            }
            show(&scene, played, false, pace)?;
            shown = scene;
        }
        show(&shown, record.moves.len(), true, CLOSING_STAY)
    }
}
