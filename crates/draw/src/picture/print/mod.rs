//! A game's parts on paper, and as pictures for a virtual table. Lengths are in points, 72 to the inch.

mod boards;
mod card;
mod cover;
mod cutouts;
mod paper;
mod pdf;

use std::collections::BTreeSet;
use std::io;

use ruleplay_core::scene::{Board, Colour, Kit, KitCard, KitToken, Pictures};

use self::paper::MM;
pub use self::paper::{CardSize, Paper, Style};
use super::canvas::{Canvas, Point, Purpose};
use super::{Artist, board, piece};
use crate::{Image, Theme};

pub struct Printer<'a> {
    kit: &'a Kit,
    style: Style,
    artist: Artist,
}

impl<'a> Printer<'a> {
    pub fn new(kit: &'a Kit, style: Style, pictures: Pictures) -> Printer<'a> {
        Printer {
            kit,
            style,
            artist: Artist::new(Theme { panel: Colour::WHITE, ..Theme::LIGHT }, pictures),
        }
    }

    /// The cards whose words do not fit at the smallest size that can be read.
    pub fn misfits(&mut self) -> Vec<&'a KitCard> {
        let mut canvas = self.artist.canvas(Purpose::Measuring);
        self.kit.cards.iter().filter(|it| !card::front(&mut canvas, it, self.style)).collect()
    }

    pub fn missing_characters(&self) -> &BTreeSet<char> {
        self.artist.missing_characters()
    }

    /// The file, and how many pages it has. `retired` are cards of an older kit to take out.
    pub fn pdf(&mut self, retired: Option<&[KitCard]>) -> io::Result<(Vec<u8>, usize)> {
        let (title, size) = (&self.kit.scene.title, self.style.paper.size());
        let pages = self.pages(retired);
        let count = pages.len();
        Ok((pdf::of(title, size, pages)?, count))
    }

    /// Each as SVG.
    pub fn pages<'b>(
        &'b mut self,
        retired: Option<&'b [KitCard]>,
    ) -> impl ExactSizeIterator<Item = String> + use<'a, 'b> {
        let (kit, style, size) = (self.kit, self.style, self.style.paper.size());
        let mut pages =
            cover::pages(&mut self.artist.canvas(Purpose::Measuring), kit, retired, style);
        pages.extend(boards::setup(kit, style));
        let has_backs = style.has_backs && !kit.cards.is_empty();
        if has_backs && pages.len() % 2 == 1 {
            pages.push(Box::new(|_| {}));
        }
        pages.extend(cutouts::cards(kit, style));
        let mut rest = boards::pages(&mut self.artist, kit, style);
        rest.extend(cutouts::tokens(kit, style));
        for (at, page) in rest.into_iter().enumerate() {
            // What is cut out must not share a sheet.
            if has_backs && at > 0 {
                pages.push(Box::new(|_| {}));
            }
            pages.push(page);
        }
        pages.into_iter().map(move |page| self.svg(size, page))
    }

    /// At 300 dots to the inch. With no card, the back of one.
    pub fn card(&mut self, card: Option<&KitCard>) -> io::Result<Image> {
        let (kit, style) = (self.kit, self.style);
        let size = card.map_or(style.cards.size(), |it| card::size(it, style));
        self.image(size, 300.0 / 72.0, |canvas| match card {
            Some(card) => _ = card::front(canvas, card, style),
            None => card::back(canvas, &kit.scene.title, size, style),
        })
    }

    /// Row by row, with no gaps. A tile is centred on its card.
    pub fn card_sheet(
        &mut self,
        cards: &[&KitCard],
        (columns, rows): (usize, usize),
    ) -> io::Result<Image> {
        let (style, (width, height)) = (self.style, self.style.cards.size());
        self.image((width * columns as f32, height * rows as f32), 3.0, |canvas| {
            for (at, card) in cards.iter().enumerate() {
                let (own, cell) =
                    (card::size(card, style), ((at % columns) as f32, (at / columns) as f32));
                let corner =
                    ((cell.0 + 0.5) * width - own.0 / 2.0, (cell.1 + 0.5) * height - own.1 / 2.0);
                canvas.at(corner, |canvas| card::front(canvas, card, style));
            }
        })
    }

    /// With its width in millimetres.
    pub fn board(&mut self, board: &Board) -> io::Result<(Image, f32)> {
        let (scene, board) = (&self.kit.scene, &boards::emptied(board));
        let (size, times) = boards::measure(&mut self.artist, self.kit, board);
        let image =
            self.image(size, 3.0, |canvas| board::Plan::new(canvas, scene, board).draw(canvas))?;
        Ok((image, size.0 * times / MM))
    }

    pub fn token(&mut self, token: &KitToken) -> io::Result<Image> {
        let (scene, side) = (&self.kit.scene, 64.0);
        let draw = |canvas: &mut Canvas| {
            piece::draw(canvas, scene, &token.piece, side / 0.8, Colour::WHITE)
        };
        self.image((side, side), 4.0, |canvas| canvas.at((side / 2.0, side / 2.0), draw))
    }

    fn image(&mut self, size: Point, scale: f32, draw: impl Fn(&mut Canvas)) -> io::Result<Image> {
        Image::of(&self.svg(size, draw), size, scale, Colour::WHITE)
    }

    fn svg(&mut self, size: Point, draw: impl Fn(&mut Canvas)) -> String {
        self.artist.room.clear();
        let mut canvas = self.artist.canvas(Purpose::Pixels);
        draw(&mut canvas);
        let (text, mut missing) = (canvas.finish("", size), canvas.missing);
        self.artist.missing.append(&mut missing);
        text
    }
}
