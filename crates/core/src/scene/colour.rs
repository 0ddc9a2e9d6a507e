//! Colours, and the sums that keep writing legible on any of them.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::Seat;

/// Red, green and blue. It is written as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    pub const BLACK: Colour = Colour::hex(0x000000);
    pub const WHITE: Colour = Colour::hex(0xffffff);

    pub const fn hex(rgb: u32) -> Colour {
        Colour([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8])
    }

    /// The first two stay apart in the common kinds of colour blindness.
    pub fn of_seat(seat: Seat) -> Colour {
        const SEATS: [u32; 8] =
            [0x3478e5, 0xe8582f, 0x2c9c5c, 0x9a5fe0, 0xe0a91b, 0x1aa5b5, 0xe05a9e, 0x8a6a4a];
        Colour::hex(SEATS[seat % SEATS.len()])
    }

    /// This colour with a `share` of `other` in it.
    #[must_use]
    pub fn mix(self, other: Colour, share: f32) -> Colour {
        let blend = |(a, b): (u8, u8)| (f32::from(a) * (1.0 - share) + f32::from(b) * share) as u8;
        Colour([0, 1, 2].map(|channel| blend((self.0[channel], other.0[channel]))))
    }

    /// As the eye sees it, from 0 to 1.
    pub fn brightness(self) -> f32 {
        let [red, green, blue] = self.0.map(f32::from);
        (0.299 * red + 0.587 * green + 0.114 * blue) / 255.0
    }

    pub fn is_light(self) -> bool {
        self.brightness() > 0.6
    }

    /// What to write in on this colour.
    #[must_use]
    pub fn ink(self) -> Colour {
        if self.is_light() { Colour::hex(0x1c2130) } else { Colour::WHITE }
    }

    /// This colour, made lighter or darker as far as it takes to be read on `ground`.
    #[must_use]
    pub fn legible_on(self, ground: Colour) -> Colour {
        let shades = (0..10).map(|tenths| self.mix(ground.ink(), tenths as f32 / 10.0));
        let mut clear = shades.filter(|it| (it.brightness() - ground.brightness()).abs() >= 0.4);
        clear.next().unwrap_or(ground.ink())
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
