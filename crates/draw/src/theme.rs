//! The colours that belong to no game.

use ruleplay_core::scene::{Board, Colour, Ground, Scene, Spot};

pub const BACKGROUND: Colour = Colour::hex(0x161a23);
pub const PANEL: Colour = Colour::hex(0x232938);
pub const FELT: Colour = Colour::hex(0x1b4039);
pub const TEXT: Colour = Colour::hex(0xeef1f6);
pub const MUTED: Colour = Colour::hex(0x9aa4b8);
/// What can be chosen.
pub const OFFER: Colour = Colour::hex(0x3ddc97);
/// What the last move touched, and the result.
pub const GOLD: Colour = Colour::hex(0xffcf4d);
pub const PAPER: Colour = Colour::hex(0xfbf8f1);
pub const INK: Colour = Colour::hex(0x1c2130);
pub const CARD_BAND: Colour = Colour::hex(0x454d63);
pub const CARD_BACK: Colour = Colour::hex(0x3d4f8f);
const WOOD: Colour = Colour::hex(0xecdcba);
const FLOOR: Colour = Colour::hex(0x202636);

/// The colours round a picture's boards and cards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Theme {
    pub(crate) background: Colour,
    pub(crate) panel: Colour,
    pub(crate) felt: Colour,
    pub(crate) text: Colour,
    pub(crate) muted: Colour,
    pub(crate) offer: Colour,
}

impl Theme {
    pub const DARK: Theme = Theme {
        background: BACKGROUND,
        panel: PANEL,
        felt: FELT,
        text: TEXT,
        muted: MUTED,
        offer: OFFER,
    };
    pub const LIGHT: Theme = Theme {
        background: Colour::WHITE,
        panel: Colour::hex(0xefece4),
        felt: Colour::hex(0xcfe6d9),
        text: INK,
        muted: Colour::hex(0x565c6b),
        offer: Colour::hex(0x0b9461),
    };
}

impl Default for Theme {
    fn default() -> Theme {
        Theme::DARK
    }
}

/// A hollow in `ground`, as deep to the eye on a light one as on a dark one.
pub fn sunken(ground: Colour, depth: f32) -> Colour {
    ground.mix(Colour::BLACK, if ground.is_light() { depth / 4.0 } else { depth })
}

pub fn offer_on(ground: Colour) -> Colour {
    if ground.is_light() { Colour::hex(0x0b9461) } else { Colour::hex(0x9cffd2) }
}

/// An author's board colour is toned down, so that the pieces stand out on it.
pub fn of_board(board: &Board) -> Colour {
    let usual = if board.ground == Ground::Floor { FLOOR } else { WOOD };
    board.colour.map_or(usual, |colour| colour.mix(Colour::hex(0x808890), 0.25))
}

pub fn of_spot(scene: &Scene, board: &Board, spot: &Spot) -> Colour {
    let ground = of_board(board);
    let is_odd = (spot.x as u32 + spot.y as u32) % 2 == 1;
    let plain = match board.ground {
        Ground::Squares if is_odd => ground.mix(Colour::hex(0x50381c), 0.14),
        Ground::Floor if is_odd => ground.mix(Colour::WHITE, 0.025),
        _ => ground,
    };
    match (spot.colour, spot.seat) {
        (Some(colour), _) => colour,
        (None, Some(seat)) => plain.mix(Colour::WHITE, 0.3).mix(scene.players[seat].colour, 0.3),
        (None, None) => plain,
    }
}
