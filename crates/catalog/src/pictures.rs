//! Reads the image files that rules name. They do not affect play, so a bad one is only a warning.

use std::collections::HashSet;
use std::path::PathBuf;

use imagesize::ImageType;
use ruleplay_core::Diagnostic;
use ruleplay_core::scene::{Picture, Pictures};

use crate::{AnyGame, Beside, Messages};

const MOST_BYTES: u64 = 16 << 20;
const MOST_BYTES_IN_ALL: usize = 256 << 20;
const MOST_PIXELS: usize = 40_000_000;

#[derive(Default)]
pub struct Artwork {
    pub pictures: Pictures,
    /// Where each is or would be.
    pub paths: Vec<PathBuf>,
}

pub fn read_pictures(rules: &Beside, game: &AnyGame, messages: &mut Messages) -> Artwork {
    let (AnyGame::Bgl(game), mut artwork) = (game, Artwork::default()) else {
        return Artwork::default();
    };
    let (mut tried, mut room) = (HashSet::new(), MOST_BYTES_IN_ALL);
    for (name, span) in game.rules().looks.images.iter().filter(|it| tried.insert(&it.0)) {
        artwork.paths.extend(rules.place_of(name));
        match rules.read(name, MOST_BYTES).and_then(|bytes| picture(bytes, &mut room)) {
            Ok(picture) => _ = artwork.pictures.insert(name.clone(), picture),
            Err(why) => {
                let warning =
                    Diagnostic::warning(*span, format!("the image `{name}` is left out: {why}"));
                messages.add_about(&game.rules().source, [warning]);
            }
        }
    }
    artwork
}

fn picture(bytes: Vec<u8>, room: &mut usize) -> Result<Picture, String> {
    let media_type = match imagesize::image_type(&bytes) {
        Ok(ImageType::Png) => "image/png",
        Ok(ImageType::Jpeg) => "image/jpeg",
        Ok(ImageType::Gif) => "image/gif",
        Ok(ImageType::Webp) => "image/webp",
        _ => return Err("it is no PNG, JPEG, GIF or WebP".to_owned()),
    };
    let size = imagesize::blob_size(&bytes).or(Err("it is damaged"))?;
    if size.width.saturating_mul(size.height) > MOST_PIXELS {
        return Err(format!("it has more than {} million pixels", MOST_PIXELS / 1_000_000));
    }
    let too_many = || format!("a game's images may have {} MiB in all", MOST_BYTES_IN_ALL >> 20);
    *room = room.checked_sub(bytes.len()).ok_or_else(too_many)?;
    Ok(Picture { media_type, bytes: bytes.into() })
}
