//! How the entities look.

use ruleplay_core::scene::{Art, Colour, Layer};

const fn layer(fill: u32, path: &'static str) -> Layer {
    Layer { path, fill: Colour::hex(fill) }
}

/// Baba, flag, rock and wall, each with the colour of its noun.
pub(crate) const ENTITIES: [(Art, Colour); 4] = [
    (BABA, Colour::hex(0xffb3d1)),
    (FLAG, Colour::hex(0xffd54a)),
    (ROCK, Colour::hex(0xd9a066)),
    (WALL, Colour::hex(0x9db1d6)),
];

/// A round, long-eared creature that looks at the player.
const BABA: Art = Art {
    layers: &[
        layer(
            0xe3d9e6,
            "M24 84a11 7 0 1 0 22 0a11 7 0 1 0-22 0M54 84a11 7 0 1 0 22 0a11 7 0 1 0-22 0",
        ),
        layer(0xfffafc, "M27 42C14 26 15 7 25 7S44 22 44 36ZM73 42C86 26 85 7 75 7S56 22 56 36Z"),
        layer(
            0xffb3d1,
            "M31 35C23 25 22 14 26 14S37 24 38 33ZM69 35C77 25 78 14 74 14S63 24 62 33Z",
        ),
        layer(0xfffafc, "M50 30C73 30 87 45 87 62S72 86 50 86S13 79 13 62S27 30 50 30Z"),
        layer(
            0xffb3d1,
            "M20 67a7 4.5 0 1 0 14 0a7 4.5 0 1 0-14 0M66 67a7 4.5 0 1 0 14 0a7 4.5 0 1 0-14 0",
        ),
        layer(
            0x2a2238,
            "M32 56a5 6.5 0 1 0 10 0a5 6.5 0 1 0-10 0M58 56a5 6.5 0 1 0 10 0a5 6.5 0 1 0-10 0M44 65h12a6 6 0 0 1-12 0Z",
        ),
    ],
    sprite: [r"/\/\", "(oo)"],
    small_sprite: "oo",
};

const FLAG: Art = Art {
    layers: &[
        layer(0x6f7891, "M14 90a16 9 0 0 1 32 0Z"),
        layer(0xffd54a, "M32 17C48 8 58 28 87 17L77 36L88 53C60 64 48 44 32 53Z"),
        layer(0xf0a92b, "M32 43C48 34 58 54 82 44L88 53C60 64 48 44 32 53Z"),
        layer(0xdfe4ee, "M27 14h6v70h-6ZM24.5 12a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0"),
    ],
    sprite: [" |▶ ", "_|_ "],
    small_sprite: "|▶",
};

const ROCK: Art = Art {
    layers: &[
        layer(0x8a5a33, "M9 68L19 33L43 15L72 20L91 50L88 76L70 88H24Z"),
        layer(0xb57d47, "M9 68L19 33L43 15L72 20L78 48L62 70L28 75Z"),
        layer(0xd9a066, "M19 33L43 15L72 20L62 41L34 48Z"),
    ],
    sprite: ["▗██▖", "████"],
    small_sprite: "▟▙",
};

const WALL: Art = Art {
    layers: &[
        layer(0x2f3850, "M0 0H100V100H0Z"),
        layer(0x55648a, "M2 2h46v29H2ZM52 69h46v29H52ZM27 35h46v30H27Z"),
        layer(0x4a587b, "M52 2h46v29H52ZM2 69h46v29H2ZM0 35h23v30H0ZM77 35h23v30H77Z"),
    ],
    sprite: ["▒▒▒▒", "▒▒▒▒"],
    small_sprite: "▒▒",
};
