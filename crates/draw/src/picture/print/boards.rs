//! Boards, each on as many pages as it needs.

use std::rc::Rc;

use ruleplay_core::scene::{Board, Ground, Kit};

use super::card;
use super::paper::{GREY, MM, Page, Style, printable};
use crate::picture::Artist;
use crate::picture::board::Plan;
use crate::picture::canvas::{Point, Purpose, Rect, edge};
use crate::picture::text::Text;

/// A token is 19 mm.
const CELL: f32 = 24.0 * MM;
const SMALLEST_CELL: f32 = 20.0 * MM;
/// Such a field holds several tokens.
const ROOMY_CELL: f32 = 40.0 * MM;
const LABEL: f32 = 16.0;

/// Its size as it is drawn, and how many times that it is on paper.
pub fn measure(artist: &mut Artist, kit: &Kit, board: &Board) -> (Point, f32) {
    artist.room.clear();
    let plan = Plan::new(&mut artist.canvas(Purpose::Measuring), &kit.scene, board);
    let cell = match board.ground {
        _ if has_tiles(kit) => card::TILE,
        Ground::Tiles if board.spots.len() <= 40 => ROOMY_CELL,
        _ => CELL,
    };
    (plan.size(), cell / plan.cell)
}

/// Without what play moves or changes. A colour or a word that the setup gives a field stays.
pub fn emptied(board: &Board) -> Board {
    let mut board = Board { pieces: Vec::new(), ..board.clone() };
    board.spots.iter_mut().for_each(|it| it.values.retain(|it| it.colour.is_some()));
    board
}

/// A small picture of each board that does not start empty.
pub fn setup(kit: &Kit, style: Style) -> Option<Page<'_>> {
    let is_set_up = |it: &&Board| {
        !it.pieces.is_empty()
            || it
                .spots
                .iter()
                .flat_map(|it| &it.values)
                .any(|it| it.colour.is_none() && it.text != "0")
    };
    let (boards, room) = (
        Vec::from_iter(kit.scene.boards.iter().filter(is_set_up)),
        printable(style.paper).grown(-13.0 * MM),
    );
    let height = (room.height - 2.0 * LABEL) / boards.len().max(2) as f32;
    (!boards.is_empty()).then(|| -> Page {
        Box::new(move |canvas| {
            canvas.write(
                Text::new("At the start", 14.0, crate::theme::INK).bold(),
                (room.x, room.y + 7.0),
            );
            for (row, board) in boards.iter().enumerate() {
                let plan = Plan::new(canvas, &kit.scene, board);
                let (times, y) = (
                    (room.width / plan.size().0).min(height / plan.size().1),
                    room.y + 2.0 * LABEL + row as f32 * height,
                );
                canvas.transformed(
                    format_args!("translate({} {y}) scale({times})", room.x),
                    |canvas| plan.draw(canvas),
                );
            }
        })
    })
}

fn has_tiles(kit: &Kit) -> bool {
    kit.cards.iter().any(|it| !it.face.edges.is_empty())
}

pub fn pages<'a>(artist: &mut Artist, kit: &'a Kit, style: Style) -> Vec<Page<'a>> {
    let room = printable(style.paper);
    let room = Rect { y: room.y + LABEL, height: room.height - LABEL, ..room };
    let mut pages: Vec<Page> = Vec::new();
    for board in kit.scene.boards.iter().map(|it| Rc::new(emptied(it))) {
        let (drawn, usual) = measure(artist, kit, &board);
        // A board may shrink a little, or lie on its side, to save pages.
        let least = if has_tiles(kit) { usual } else { usual * SMALLEST_CELL / CELL };
        let parts = |(width, height): Point| {
            ((width * least / room.width).ceil(), (height * least / room.height).ceil())
        };
        let count = |size| parts(size).0 * parts(size).1;
        let is_turned = count((drawn.1, drawn.0)) < count(drawn);
        let (width, height) = if is_turned { (drawn.1, drawn.0) } else { drawn };
        let (columns, rows) = parts((width, height));
        let times = usual.min(columns * room.width / width).min(rows * room.height / height);
        let part = Rect::around(room.centre(), (width * times / columns, height * times / rows));
        for (row, column) in (0..rows as usize)
            .flat_map(|row| (0..columns as usize).map(move |column| (row, column)))
        {
            let name = if board.title.is_empty() { "The board" } else { &board.title };
            let place = format!(
                ": row {} of {rows}, column {} of {columns}. Cut along the line, and join the parts",
                row + 1,
                column + 1
            );
            let label = format!("{name}{}", if columns * rows > 1.0 { &place } else { "" });
            let board = Rc::clone(&board);
            pages.push(Box::new(move |canvas| {
                canvas.write(
                    Text::new(&label, 9.0, GREY).within(room.width),
                    (room.x, room.y - LABEL / 2.0),
                );
                canvas.clipped(part, |canvas| {
                    let (x, y) = (-(column as f32) * part.width, -(row as f32) * part.height);
                    let turn = if is_turned {
                        format!("translate({width} 0) rotate(90)")
                    } else {
                        String::new()
                    };
                    canvas.saves_ink = style.saves_ink;
                    canvas.transformed(
                        format_args!("translate({x} {y}) scale({times}) {turn}"),
                        |canvas| {
                            Plan::new(canvas, &kit.scene, &board).draw(canvas);
                        },
                    );
                    canvas.saves_ink = false;
                });
                canvas.rect(part, 0.0, edge(GREY, 0.4));
            }));
        }
    }
    pages
}
