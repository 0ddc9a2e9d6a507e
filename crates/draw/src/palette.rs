//! Chooses the colours of a GIF frame.
//!
//! A frame repaints only what changed, so a flat colour must come out exact or the patch would
//! show. General quantisers move every colour a little; this one keeps the common ones as they are.

use std::cmp::Reverse;

use foldhash::HashMap;

pub type Rgb = [u8; 3];

/// A colour with this many pixels is a surface, and not the blend at an edge.
const SURFACE: u32 = 150;

/// At most `most` colours, and for each colour in `counts` the index of the nearest.
pub fn choose(counts: &HashMap<Rgb, u32>, most: usize) -> (Vec<Rgb>, HashMap<Rgb, u8>) {
    let mut by_use: Vec<_> =
        counts.iter().map(|(&colour, &count)| (Reverse(count), colour)).collect();
    by_use.sort_unstable();
    let surfaces = by_use.iter().take(most / 2).take_while(|(count, _)| count.0 >= SURFACE).count();
    let colours: Vec<Rgb> = by_use.into_iter().map(|(_, colour)| colour).collect();
    let spaced = |apart: u32| {
        let mut palette = colours[..surfaces].to_vec();
        for &colour in &colours[surfaces..] {
            if palette.iter().all(|&kept| distance(kept, colour) >= apart * apart) {
                palette.push(colour);
            }
            if palette.len() > most {
                return None;
            }
        }
        Some(palette)
    };
    let palette = (1..).find_map(|step| spaced(step * 6)).expect("far apart, few colours remain");
    let nearest = |&colour: &Rgb| {
        let best = (0..palette.len()).min_by_key(|&index| distance(palette[index], colour));
        (colour, best.unwrap_or(0) as u8)
    };
    let indices = colours.iter().map(nearest).collect();
    (palette, indices)
}

/// Squared.
fn distance(a: Rgb, b: Rgb) -> u32 {
    (0..3).map(|channel| u32::from(a[channel].abs_diff(b[channel])).pow(2)).sum()
}
