//! A game as text, a still picture or a film.

use std::io;
use std::sync::Arc;

use pyo3::prelude::*;
use ruleplay_core::scene::Scene;
use ruleplay_core::{FullGame, Match, Viewer};
use ruleplay_draw::terminal::{self, BACKGROUND};
use ruleplay_draw::{Artist, Frame};
use ruleplay_env::Environment;
use ruleplay_lab::film::{Film, FilmOptions, caption};

use crate::job::{self, Until};

pub fn text(scene: &Scene) -> String {
    let room = terminal::View { width: 100, height: 40, colour: false, cursor: None, zoom: 0 };
    let turn = scene.to_move.map(|seat| format!("Player {} to move", seat + 1));
    let standing = scene.result.clone().or(turn).unwrap_or_default();
    format!("{}\n{standing}", terminal::draw(scene, room).to_text().trim_end())
}

/// A position, with what the last move changed marked.
pub struct Still {
    scene: Scene,
    caption: String,
}

impl Still {
    pub fn of<G: FullGame>(env: &mut Environment<G>, viewer: Viewer) -> Still {
        Still {
            scene: env.watched().story(viewer).into_still(),
            caption: caption(env.moves().len()),
        }
    }

    fn frame(&self) -> Frame<'_> {
        Frame { scene: &self.scene, caption: &self.caption, closing: self.scene.result.is_some() }
    }

    pub fn svg(&self) -> String {
        Artist::default().svg(self.frame()).text
    }

    pub fn png(&self) -> io::Result<Vec<u8>> {
        Ok(Artist::default().image(self.frame(), 2.0)?.png())
    }

    /// Fits it into a square, since the frames of a video must all be of one size.
    pub fn paint(&self, side: usize, rgb: &mut [[u8; 3]]) -> io::Result<()> {
        let mut artist = Artist::default();
        let svg = artist.svg(self.frame());
        let image = artist.image(self.frame(), side as f32 / svg.width.max(svg.height))?;
        let [width, height] = [image.width(), image.height()].map(|it| it as usize);
        let [left, top] = [width, height].map(|it| side.saturating_sub(it) / 2);
        rgb.fill(BACKGROUND.0);
        for (to, from) in rgb.chunks_mut(side).skip(top).zip(image.pixels().chunks(width)) {
            to[left..].iter_mut().zip(from).for_each(|(to, &[r, g, b, _])| *to = [r, g, b]);
        }
        Ok(())
    }
}

pub fn gif<G: FullGame>(
    py: Python,
    env: &Environment<G>,
    moves: &[String],
    viewer: Viewer,
) -> PyResult<Vec<u8>> {
    job::run(py, |halt| {
        let (seed, options) = (env.seed(), FilmOptions { viewer, ..FilmOptions::default() });
        let play = &mut Match::new(Arc::clone(env.spec().game()), seed);
        let mut film = Film::new(play, seed, moves, options);
        let (mut artist, mut gif) = (Artist::default(), Vec::new());
        film.measure(&mut artist);
        film.animate(&mut artist, &mut gif, &mut Until(halt))?;
        Ok(gif)
    })
}
