//! `render`, and `solve -o`.

use std::collections::HashMap;

use serde_json::json;

use crate::{Desk, ruleplay};

/// What a viewer shows of a GIF, one frame after another.
struct Film {
    decoder: gif::Decoder<std::io::Cursor<Vec<u8>>>,
    width: usize,
    pixels: Vec<[u8; 4]>,
}

impl Film {
    fn new(bytes: Vec<u8>) -> Film {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let decoder = options.read_info(std::io::Cursor::new(bytes)).unwrap();
        let (width, height) = (usize::from(decoder.width()), usize::from(decoder.height()));
        Film { decoder, width, pixels: vec![[0; 4]; width * height] }
    }

    /// Shows the next frame, and returns its hundredths of a second.
    fn advance(&mut self) -> Option<u16> {
        let frame = self.decoder.read_next_frame().unwrap()?;
        let rows = frame.buffer.as_chunks::<4>().0.chunks(frame.width.into());
        for (row, y) in rows.zip(usize::from(frame.top)..) {
            let shown = &mut self.pixels[y * self.width + usize::from(frame.left)..];
            shown
                .iter_mut()
                .zip(row)
                .filter(|(_, new)| new[3] > 0)
                .for_each(|(old, new)| *old = *new);
        }
        Some(frame.delay)
    }

    fn tile(&self, (x, y): (usize, usize)) -> Vec<[u8; 4]> {
        let rows =
            (y - 24..y + 24).step_by(2).map(|y| &self.pixels[y * self.width..][x - 24..x + 24]);
        rows.flatten().step_by(2).copied().collect()
    }
}

/// The middle of each of a level's cells in its pictures.
fn middles(desk: &Desk, level: &str) -> Vec<(usize, usize)> {
    desk.run(&format!("render {level} -o level.svg")).exits(0);
    let svg = desk.read_text("level.svg");
    let origin = |text: &str| {
        let text = &text[text.find("translate(").unwrap() + "translate(".len()..];
        let (x, y) = text[..text.find(')').unwrap()].split_once(' ').unwrap();
        (x.parse::<f32>().unwrap(), y.parse::<f32>().unwrap())
    };
    // The cells are placed within the board, and that within the page.
    let (left, top) = origin(&svg);
    let cells = svg.split("data-id=\"cell-").skip(1).map(origin);
    cells.map(|(x, y)| ((left + x) as usize, (top + y) as usize)).collect()
}

/// Each cell's symbol, and whether it is part of a rule.
fn read_grid(rows: &[&str]) -> Vec<(u8, bool)> {
    let at = |x: i32, y: i32| {
        rows.get(y as usize).and_then(|row| row.as_bytes().get(x as usize)).copied()
    };
    let starts_rule = |x, y, (dx, dy)| {
        let words = [0, 1, 2].map(|step| at(x + step * dx, y + step * dy).unwrap_or(b'.'));
        b"bfrw".contains(&words[0]) && words[1] == b'i' && b"bfrwypn".contains(&words[2])
    };
    let is_lit = |x, y| {
        [(1, 0), (0, 1)]
            .iter()
            .any(|&(dx, dy)| (0..3).any(|it| starts_rule(x - it * dx, y - it * dy, (dx, dy))))
    };
    let places =
        (0..rows.len() as i32).flat_map(|y| (0..rows[0].len() as i32).map(move |x| (x, y)));
    places.map(|(x, y)| (at(x, y).unwrap(), is_lit(x, y))).collect()
}

/// Every frame is read back from its pixels, by the look that each thing has in a level of all.
#[test]
fn the_gif_of_each_described_sequence_shows_the_engines_positions() {
    let sequences = [
        ">>>>",
        ">>^>>V",
        "<^<V",
        "<^^^<<V^>>VV<<>>",
        "<^^^<<V^<<VV>><<^>><<",
        "<VVV<^<^>V>^^V<<<<^^^>^>>>>VVV<^>>>",
        "<^<<<<V>>>V>VV<<^^^>^<VV>>V<V<^^>^<V>>>>>>>V<^^^^>^<<<<<<<<<",
        "<^<<<<V>>^<<^^>>V^<<VV>>^><V><V><<<VVV>^^<^>>V>^^<^>VVV>VV<<^^^<^>V>^<^>><<V<<^>>>>>V<^<VV<<",
        "<^<<<<V>>^<<^^>>VV<V>V>>VV<<^V<<^>^^^<^>^>VV>V<V<V>^^>V>V>>>^^<<",
    ];
    let empty = ".............";
    let all =
        ["biy.fin.rip..", empty, "wip..........", empty, "b.f.r.w.y.p.n", empty, "i.B.F.R.W...."];
    let desk = Desk::new().with("all.baba", all.join("\n"));
    desk.run("render all.baba -o all.gif").exits(0);
    let mut film = Film::new(desk.read("all.gif"));
    film.advance().unwrap();
    let tiles = middles(&desk, "all.baba").into_iter().map(|middle| film.tile(middle));
    let looks: HashMap<_, _> = read_grid(&all).into_iter().zip(tiles).collect();
    assert_eq!(looks.len(), 1 + 4 + 2 * 8);
    let mut known = HashMap::new();
    let mut recognise = |tile: Vec<[u8; 4]>| {
        *known.entry(tile).or_insert_with_key(|tile| {
            let unlike = |look: &[[u8; 4]]| -> u32 {
                let channels = look.as_flattened().iter().zip(tile.as_flattened());
                channels.map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2)).sum()
            };
            *looks.iter().min_by_key(|(_, look)| unlike(look)).unwrap().0
        })
    };

    let middles = middles(&desk, "baba");
    for moves in sequences {
        desk.run(&format!("render baba --moves '{moves}' -o game.gif --json"))
            .exits(0)
            .has(json!({ "frames": moves.len() + 2 }));
        assert!(desk.read("game.gif").len() < 1_000_000);
        let trace =
            desk.run(&format!("run baba --moves '{moves}' --trace --json")).json()["trace"].clone();
        let trace = trace.as_array().unwrap();
        let (mut film, mut stays, mut banners) =
            (Film::new(desk.read("game.gif")), Vec::new(), Vec::new());
        for (frame, step) in trace.iter().chain(trace.last()).enumerate() {
            stays.push(film.advance().unwrap());
            let rows: Vec<_> =
                step["position"].as_array().unwrap().iter().flat_map(|row| row.as_str()).collect();
            let seen: Vec<_> = middles.iter().map(|&middle| recognise(film.tile(middle))).collect();
            assert_eq!(seen, read_grid(&rows), "frame {frame} of {moves}");
            let gold =
                film.pixels.iter().step_by(16).filter(|&&pixel| pixel == [0xff, 0xcf, 0x4d, 0xff]);
            banners.extend((gold.count() > 500).then_some(frame));
        }
        assert_eq!(
            (film.advance(), stays.pop(), banners),
            (None, Some(300), vec![moves.len() + 1])
        );
        assert!(stays.iter().all(|&stay| stay < 300));
    }
}

#[test]
fn a_picture_is_a_spectators_unless_a_seat_or_everything_is_asked_for() {
    let desk = Desk::new();
    let hands = |seed: u64| {
        let players =
            &desk.run(&format!("run kuhn-poker --seed {seed} --json")).json()["position"]["decks"];
        ["p1.hand", "p2.hand"].map(|hand| players[hand]["cards"][0]["name"].clone())
    };
    let first = hands(0);
    let twin = (1..).find(|&seed| hands(seed)[0] == first[0] && hands(seed) != first).unwrap();
    for (view, is_same) in
        [("", true), ("--seat 1", true), ("--seat 2", false), ("--reveal", false)]
    {
        for file in ["p.svg", "p.png", "p.gif"] {
            let [one, other] = [0, twin].map(|seed| {
                desk.run(&format!(
                    "render kuhn-poker --seed {seed} --moves bet {view} --scale 0.5 -o {file}"
                ))
                .exits(0);
                desk.read(file)
            });
            assert_eq!(one == other, is_same, "{view} {file}");
        }
    }
}

#[test]
fn moves_seats_a_record_and_a_solution_all_make_the_same_gif() {
    let desk = Desk::new();
    let ran =
        desk.run("render tic-tac-toe --seats random --seed 3 -o seats.gif --json").exits(0).json();
    desk.run(&format!("run tic-tac-toe --moves {} --save game.json", ran["moves"])).exits(0);
    desk.run("render game.json -o record.GIF").exits(0).prints("Wrote record.GIF");
    assert!(desk.read("seats.gif") == desk.read("record.GIF"));

    let solved = desk.run("solve baba -o solved.gif --json").exits(0).says("8 frames").json();
    desk.run(&format!("render baba --moves {} -o moves.gif", solved["moves"])).exits(0);
    assert!(desk.read("solved.gif") == desk.read("moves.gif"));
}

#[test]
fn a_png_has_the_size_that_is_told() {
    let desk = Desk::new();
    let ran = desk.run("render tic-tac-toe -o p.svg --json").json();
    let [width, height] = ["width", "height"].map(|key| 2 * ran[key].as_u64().unwrap() as u32);
    desk.run("render tic-tac-toe -o p.png --json")
        .has(json!({ "width": width, "height": height, "frames": 1 }));
    assert_eq!(
        desk.read("p.png")[12..24],
        [*b"IHDR", width.to_be_bytes(), height.to_be_bytes()].concat()
    );
}

#[test]
fn a_trace_has_a_frame_for_each_instruction() {
    let desk = Desk::new();
    let game = "ladder ladder --seed 1 --moves 0 --trace --json";
    let steps = desk.run(&format!("run {game}")).json()["trace"][1]["instructions"]
        .as_array()
        .unwrap()
        .len();
    assert_eq!(steps, 8);
    desk.run(&format!("render {game} -o duel.gif")).exits(0).has(json!({ "frames": steps + 3 }));
}

#[test]
fn bad_input_leaves_the_old_picture_alone() {
    let desk = Desk::new().with("p.png", "old");
    desk.run("render tic-tac-toe --moves 'a1 a1' -o p.png")
        .exits(1)
        .says("move 2: `a1` is not a legal move");
    desk.run("render tic-tac-toe --seat 3 -o p.png").exits(1).says("there is no seat 3");
    assert_eq!(desk.read("p.png"), b"old");
    ruleplay("render pig -o p.jpg").exits(2).says("must end in .svg, .png or .gif");
    ruleplay("render pig --seat 1 --reveal -o p.png").exits(2);
    ruleplay("solve baba -o nowhere/p.gif").exits(1).says("its folder does not exist");
}

#[test]
fn characters_come_from_the_fonts_of_the_system_or_else_draw_a_warning() {
    // No font has a character of this plane.
    let rules = |name| format!("GAME G PLAYERS 1 RULES {{ CHOOSE {{ \"{name}\" {{ WIN }} }} }}");
    let desk = Desk::new().with("g.bgl", rules("囲碁")).with("odd.bgl", rules("\u{50000}"));
    desk.run("render odd.bgl --reveal -o odd.png")
        .exits(0)
        .says("no font on this computer has `\u{50000}`");
    assert_eq!(desk.run("render g.bgl --reveal -o p.svg").exits(0).stderr, "");
    assert!(desk.read_text("p.svg").contains("囲碁"));
    // Where the system says that it has one.
    let listed = std::process::Command::new("fc-list").arg(":charset=56f2 7881").output();
    if listed.is_ok_and(|it| !it.stdout.is_empty()) {
        assert_eq!(desk.run("render g.bgl --reveal -o p.png").exits(0).stderr, "");
    }
}

#[test]
fn a_picture_takes_names_a_theme_and_images() {
    let rules = r#"GAME G PLAYERS 2 CARD Owl IMAGE "owl.png" { } PUBLIC DECK row { Owl }
      RULES { CHOOSE { "Win" { WIN } } }"#;
    let desk = Desk::new().with("g.bgl", rules);
    desk.run("render g.bgl -o dark.svg").exits(0).says("the image `owl.png` is left out");
    desk.run("render pig -o owl.png").exits(0);
    desk.run("render g.bgl --moves win --names Ann,Bo --theme light -o light.svg").exits(0);
    let [dark, light] = ["dark.svg", "light.svg"].map(|it| desk.read_text(it));
    assert!(light.contains("<title>Ann<") && light.contains("data:image/png;base64,"));
    let ground = |svg: &str| {
        svg.split("<rect").nth(1).unwrap().split("fill=").nth(1).unwrap()[..9].to_owned()
    };
    assert_ne!(ground(&dark), ground(&light));
}

#[test]
fn a_gif_has_one_size_though_its_board_grows_late() {
    let rules = r#"GAME Grow PLAYERS 1 GRID Board 4 BY 1 TOKEN Seed
alpha = 0  beta = 0  gamma = 0  delta = 0  epsilon = 0  zeta = 0
RULES {
  CHOOSE {
    "Rise" { alpha = 2000000000  beta = alpha  gamma = alpha  delta = alpha  epsilon = alpha  zeta = alpha }
    "Sow" { alpha = 0  beta = 0  gamma = 0  delta = 0  epsilon = 0  zeta = 0
      WHILE Board[1, 1].tokenCount < 9 { SPAWN Seed TO Board[1, 1] } WIN }
  }
  END TURN
}"#;
    let desk = Desk::new().with("grow.bgl", rules);
    let ran = desk.run("render grow.bgl --moves 'rise sow' -o game.gif --json").exits(0);
    let mut film = Film::new(desk.read("game.gif"));
    assert_eq!(std::iter::from_fn(|| film.advance()).count(), 4);
    ran.has(json!({ "width": film.width, "height": film.pixels.len() / film.width }));
}
