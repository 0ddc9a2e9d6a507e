//! Pages of cards and of tokens.

use ruleplay_core::scene::{Colour, Kit, KitCard, KitToken};

use super::card;
use super::paper::{MM, Page, Paper, Style, printable};
use crate::picture::canvas::{Canvas, Point, Rect, edge};
use crate::picture::piece;

const TOKEN: f32 = 19.0 * MM;
const MARK: f32 = 4.0 * MM;
const HAIRLINE: Colour = Colour::hex(0xcccfd6);

/// It is centred on the paper, so that the other side of a sheet has it in the same place.
#[derive(Clone, Copy)]
struct Grid {
    area: Rect,
    cell: Point,
    columns: usize,
    rows: usize,
}

impl Grid {
    fn new(paper: Paper, cell: Point) -> Grid {
        let room = printable(paper);
        let (columns, rows) = ((room.width / cell.0) as usize, (room.height / cell.1) as usize);
        Grid {
            area: Rect::around(room.centre(), (columns as f32 * cell.0, rows as f32 * cell.1)),
            cell,
            columns,
            rows,
        }
    }

    /// A sheet is turned over about its long edge, so the columns of its back run the other way.
    fn corner(&self, at: usize, is_back: bool) -> Point {
        let column = if is_back { self.columns - 1 - at % self.columns } else { at % self.columns };
        (
            self.area.x + column as f32 * self.cell.0,
            self.area.y + (at / self.columns) as f32 * self.cell.1,
        )
    }

    /// Crop marks round the rows that `count` things fill, and a faint line round each.
    fn mark(&self, canvas: &mut Canvas, count: usize) {
        let (Rect { x, y, width, .. }, rows, paint) =
            (self.area, count.div_ceil(self.columns), edge(Colour::BLACK, 0.4));
        let bottom = y + rows as f32 * self.cell.1;
        for at in (0..=self.columns).map(|it| x + it as f32 * self.cell.0) {
            canvas.line((at, y - MM / 2.0), (at, y - MARK), paint);
            canvas.line((at, bottom + MM / 2.0), (at, bottom + MARK), paint);
        }
        for at in (0..=rows).map(|it| y + it as f32 * self.cell.1) {
            canvas.line((x - MM / 2.0, at), (x - MARK, at), paint);
            canvas.line((x + width + MM / 2.0, at), (x + width + MARK, at), paint);
        }
        (0..count).for_each(|at| {
            canvas.rect(Rect::new(self.corner(at, false), self.cell), 0.0, edge(HAIRLINE, 0.3))
        });
    }
}

/// Each page of fronts is followed by its backs, if the style has them.
pub fn cards(kit: &Kit, style: Style) -> Vec<Page<'_>> {
    let mut all: Vec<_> =
        kit.cards.iter().flat_map(|it| std::iter::repeat_n(it, it.copies)).collect();
    all.sort_by_key(|it| it.face.edges.len());
    let mut pages: Vec<Page> = Vec::new();
    for alike in all.chunk_by(|a, b| a.face.edges.len() == b.face.edges.len()) {
        let grid = Grid::new(style.paper, card::size(alike[0], style));
        for cards in alike.chunks(grid.columns * grid.rows).map(<[&KitCard]>::to_vec) {
            let count = cards.len();
            pages.push(Box::new(move |canvas| {
                grid.mark(canvas, count);
                for (at, card) in cards.iter().enumerate() {
                    canvas.at(grid.corner(at, false), |canvas| card::front(canvas, card, style));
                }
            }));
            let back =
                move |canvas: &mut Canvas| card::back(canvas, &kit.scene.title, grid.cell, style);
            if style.has_backs {
                pages.push(Box::new(move |canvas| {
                    (0..count).for_each(|at| canvas.at(grid.corner(at, true), back))
                }));
            }
        }
    }
    pages
}

/// In squares, which are quicker to cut than discs.
pub fn tokens(kit: &Kit, style: Style) -> Vec<Page<'_>> {
    let (grid, scene) = (Grid::new(style.paper, (TOKEN, TOKEN)), &kit.scene);
    let all: Vec<_> = kit.tokens.iter().flat_map(|it| std::iter::repeat_n(it, it.copies)).collect();
    let page = |tokens: Vec<&'_ KitToken>| -> Page {
        let pieces: Vec<_> = tokens.into_iter().map(|it| it.piece.clone()).collect();
        Box::new(move |canvas| {
            grid.mark(canvas, pieces.len());
            for (at, piece) in pieces.iter().enumerate() {
                let middle = Rect::new(grid.corner(at, false), grid.cell).centre();
                canvas.at(middle, |canvas| {
                    piece::draw(
                        canvas,
                        scene,
                        piece,
                        TOKEN * if style.saves_ink { 0.85 } else { 1.1 },
                        Colour::WHITE,
                    )
                });
            }
        })
    };
    all.chunks(grid.columns * grid.rows).map(|it| page(it.to_vec())).collect()
}
