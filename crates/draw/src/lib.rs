//! Turns a [`Scene`](ruleplay_core::scene::Scene) into SVG, PNG, GIF frames or terminal cells. It
//! knows no particular game, and does no I/O of its own.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod animation;
mod flow;
mod font;
mod palette;
mod picture;
mod raster;
#[cfg(not(target_family = "wasm"))]
pub mod terminal;
mod theme;
mod words;

pub use animation::Animation;
pub use picture::{Artist, Frame, Svg, print};
pub use raster::{Image, MAX_SIDE};
pub use theme::Theme;
