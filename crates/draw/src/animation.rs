//! Writes a GIF frame by frame. It keeps only the last image, so its memory does not grow.

use std::io::{self, Write};
use std::time::Duration;

use foldhash::HashMap;
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use ruleplay_core::mark::Marker;

use crate::Image;
use crate::palette::{self, Rgb};

/// The label of a comment among a GIF's extensions.
const COMMENT: u8 = 0xfe;

pub struct Animation<W: Write> {
    /// Until the first image tells the size.
    output: Option<W>,
    /// From then on, with the last image.
    started: Option<(Encoder<Summed<W>>, Image)>,
}

impl<W: Write> Animation<W> {
    /// A GIF that repeats for ever.
    pub fn new(output: W) -> Animation<W> {
        Animation { output: Some(output), started: None }
    }

    /// Adds an image that stays for so long. All must have one size.
    pub fn add(&mut self, image: Image, stay: Duration) -> io::Result<()> {
        let size = |image: &Image| (image.width() as u16, image.height() as u16);
        let (mut encoder, shown) = match (self.started.take(), self.output.take()) {
            (Some((encoder, shown)), _) => (encoder, Some(shown)),
            (_, Some(output)) => {
                let (width, height) = size(&image);
                let output = Summed { output, marker: Marker::default() };
                let mut encoder = Encoder::new(output, width, height, &[]).map_err(plain)?;
                encoder.set_repeat(Repeat::Infinite).map_err(plain)?;
                (encoder, None)
            }
            _ => return Err(io::Error::other("an earlier frame could not be written")),
        };
        assert!(shown.iter().all(|shown| size(shown) == size(&image)), "a GIF has one size");
        encoder.write_frame(&changes(shown.as_ref(), &image, stay)).map_err(plain)?;
        self.started = Some((encoder, image));
        Ok(())
    }

    /// Ends the file, and returns its width and height.
    pub fn finish(self) -> io::Result<(u32, u32)> {
        let (mut encoder, last) =
            self.started.ok_or_else(|| io::Error::other("it has no frames"))?;
        // A comment of one block. It is written in two steps, since its start is in the checksum.
        let summed = encoder.get_mut();
        summed.write_all(&[b'!', COMMENT, Marker::LENGTH as u8])?;
        summed.write_all(format!("{}\0", summed.marker.mark()).as_bytes())?;
        encoder.into_inner().map_err(plain)?;
        Ok((last.width(), last.height()))
    }
}

/// Keeps the checksum of all that is written.
struct Summed<W> {
    output: W,
    marker: Marker,
}

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write(bytes).inspect(|&written| self.marker.add(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

fn plain(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

/// A run of changed pixels of one colour, within one row.
struct Run {
    row: usize,
    start: usize,
    end: usize,
    colour: Rgb,
}

/// The smallest frame that turns `before` into `after`: all else in it is transparent.
fn changes(before: Option<&Image>, after: &Image, stay: Duration) -> Frame<'static> {
    let runs = changed_runs(before, after);
    let mut counts = HashMap::default();
    for run in &runs {
        *counts.entry(run.colour).or_default() += (run.end - run.start) as u32;
    }
    let (mut colours, indices) = palette::choose(&counts, u8::MAX.into());
    let transparent = colours.len() as u8;
    colours.push([0; 3]);

    // A move that changes nothing still has its frame, of one transparent pixel.
    let (top, bottom) = runs.first().zip(runs.last()).map_or((0, 0), |(a, b)| (a.row, b.row));
    let left = runs.iter().map(|run| run.start).min().unwrap_or(0);
    let width = runs.iter().map(|run| run.end).max().unwrap_or(1) - left;
    let mut pixels = vec![transparent; width * (bottom + 1 - top)];
    for run in &runs {
        pixels[(run.row - top) * width..][run.start - left..run.end - left]
            .fill(indices[&run.colour]);
    }
    Frame {
        delay: (stay.as_millis() / 10).min(u16::MAX.into()) as u16,
        dispose: DisposalMethod::Keep,
        transparent: Some(transparent),
        left: left as u16,
        top: top as u16,
        width: width as u16,
        height: (bottom + 1 - top) as u16,
        palette: Some(colours.concat()),
        buffer: pixels.into(),
        ..Frame::default()
    }
}

fn changed_runs(before: Option<&Image>, after: &Image) -> Vec<Run> {
    let width = after.width() as usize;
    let mut runs: Vec<Run> = Vec::new();
    for (row, pixels) in after.pixels().chunks(width).enumerate() {
        let old = before.map(|before| &before.pixels()[row * width..][..width]);
        if old == Some(pixels) {
            continue;
        }
        for (x, pixel) in pixels.iter().enumerate() {
            if old.is_some_and(|old| old[x] == *pixel) {
                continue;
            }
            let colour = [pixel[0], pixel[1], pixel[2]];
            match runs.last_mut() {
                Some(run) if (run.row, run.end, run.colour) == (row, x, colour) => run.end += 1,
                _ => runs.push(Run { row, start: x, end: x + 1, colour }),
            }
        }
    }
    runs
}
