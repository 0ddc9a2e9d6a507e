//! How the entities look.

use ruleplay_core::scene::{Art, Colour, Figure, Layer};

const fn layer(fill: u32, path: &'static str) -> Layer {
    Layer { path, fill: Colour::hex(fill) }
}

/// A word on the board, lit while it is in a rule, and its name.
pub(crate) fn word_figure(word: &str, lit: bool) -> (Figure, String) {
    let name = format!("The word {word}{}", if lit { ", in a rule" } else { "" });
    (Figure::Word { text: word.to_owned(), lit }, name)
}

pub(crate) const IS_COLOUR: Colour = Colour::hex(0xf2f4f8);
pub(crate) const YOU_COLOUR: Colour = Colour::hex(0xff8a80);
pub(crate) const PUSH_COLOUR: Colour = Colour::hex(0x7fd6e8);
pub(crate) const WIN_COLOUR: Colour = Colour::hex(0x9be37a);

/// Each with the colour of its noun. The `simple` rules have the first four.
pub(crate) const ENTITIES: [(Art, Colour); 11] = [
    (BABA, Colour::hex(0xffb3d1)),
    (FLAG, Colour::hex(0xffd54a)),
    (ROCK, Colour::hex(0xd9a066)),
    (WALL, Colour::hex(0x9db1d6)),
    (SKULL, Colour::hex(0xe8dcd6)),
    (FLOOR, Colour::hex(0xa79fb8)),
    (GRASS, Colour::hex(0x6fcf6a)),
    (LAVA, Colour::hex(0xff8a4c)),
    (KEKE, Colour::hex(0x4fd1c5)),
    (GOOP, Colour::hex(0x6ea8f5)),
    (LOVE, Colour::hex(0xf57fc6)),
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

const SKULL: Art = Art {
    layers: &[
        layer(0xcfc6c2, "M31 64h38v19a6 6 0 0 1-6 6H37a6 6 0 0 1-6-6Z"),
        layer(
            0xf1e9e4,
            "M50 11C73 11 86 26 86 45C86 60 78 69 66 72H34C22 69 14 60 14 45C14 26 27 11 50 11Z",
        ),
        layer(
            0x5c1f2e,
            "M25 46a10 11 0 1 0 20 0a10 11 0 1 0-20 0M55 46a10 11 0 1 0 20 0a10 11 0 1 0-20 0M50 57l6 10H44ZM41 77h4v12h-4ZM55 77h4v12h-4Z",
        ),
    ],
    sprite: ["(xx)", " ## "],
    small_sprite: "xx",
};

const FLOOR: Art = Art {
    layers: &[
        layer(0x33303c, "M0 0H100V100H0Z"),
        layer(0x453f4f, "M4 4h44v44H4ZM52 52h44v44H52Z"),
        layer(0x3d3846, "M52 4h44v44H52ZM4 52h44v44H4Z"),
    ],
    sprite: ["░░░░", "░░░░"],
    small_sprite: "░░",
};

const GRASS: Art = Art {
    layers: &[
        layer(0x24402e, "M0 0H100V100H0Z"),
        layer(
            0x5fb85a,
            "M20 48L10 22L25 36L29 11L36 36L50 24L41 48ZM58 90L48 65L63 78L68 53L74 78L89 66L80 90Z",
        ),
        layer(
            0x3f8a48,
            "M68 36L62 20L72 28L77 14L80 29L90 23L84 36ZM16 88L10 72L20 80L25 66L28 81L38 75L32 88Z",
        ),
    ],
    sprite: [r"\|/ ", r" \|/"],
    small_sprite: "ww",
};

const LAVA: Art = Art {
    layers: &[
        layer(0xb8321a, "M0 0H100V100H0Z"),
        layer(
            0xf26b21,
            "M0 22C17 8 33 8 50 22S83 36 100 22V44C83 58 67 58 50 44S17 30 0 44ZM0 72C17 58 33 58 50 72S83 86 100 72V88C83 99 67 99 50 88S17 76 0 88Z",
        ),
        layer(
            0xffcf4d,
            "M18 26a6 6 0 1 0 12 0a6 6 0 1 0-12 0M71 43a4 4 0 1 0 8 0a4 4 0 1 0-8 0M40 73a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
        ),
    ],
    sprite: ["^o^^", "^^o^"],
    small_sprite: "^^",
};

/// A pear-shaped bird with a tuft.
const KEKE: Art = Art {
    layers: &[
        layer(0xf2c14e, "M33 82h12v10H28ZM55 82h12l5 10H55Z"),
        layer(0x2a9d94, "M50 24L36 7L48 12L54 3L58 14L69 10ZM24 52L6 68L24 72ZM76 52L94 68L76 72Z"),
        layer(
            0x4fd1c5,
            "M50 18C67 18 72 34 76 48C83 72 71 85 50 85S17 72 24 48C28 34 33 18 50 18Z",
        ),
        layer(0xd5fbf5, "M34 71a16 12 0 1 0 32 0a16 12 0 1 0-32 0"),
        layer(
            0x17323a,
            "M35 40a4.5 5.5 0 1 0 9 0a4.5 5.5 0 1 0-9 0M56 40a4.5 5.5 0 1 0 9 0a4.5 5.5 0 1 0-9 0",
        ),
        layer(0xf2c14e, "M42 47h16L50 58Z"),
    ],
    sprite: [r" \/ ", "<°°>"],
    small_sprite: "°°",
};

const GOOP: Art = Art {
    layers: &[
        layer(0x1f4f9e, "M0 0H100V100H0Z"),
        layer(
            0x5c9bf0,
            "M8 28q11-14 22 0t22 0v7q-11 14-22 0t-22 0ZM48 66q11-14 22 0t22 0v7q-11 14-22 0t-22 0Z",
        ),
        layer(0x3a74c9, "M70 24a7 7 0 1 0 14 0a7 7 0 1 0-14 0M16 74a6 6 0 1 0 12 0a6 6 0 1 0-12 0"),
    ],
    sprite: ["~≈~≈", "≈~≈~"],
    small_sprite: "≈≈",
};

const LOVE: Art = Art {
    layers: &[
        layer(
            0xe0489f,
            "M50 88C24 68 9 54 9 36C9 14 40 8 50 30C60 8 91 14 91 36C91 54 76 68 50 88Z",
        ),
        layer(0xffa9dc, "M20 38C19 26 31 21 38 28C30 28 26 32 25 40Z"),
    ],
    sprite: ["█▄▄█", " ▀▀ "],
    small_sprite: "<3",
};
