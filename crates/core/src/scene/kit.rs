//! What a game has in its box.

use super::{Face, Fact, Piece, Scene};

#[derive(Clone, Debug, Default)]
pub struct Kit {
    /// Has the title, the players, and the boards with what is always on them at the start.
    pub scene: Scene,
    /// Such as `2 to 4 players`.
    pub audience: String,
    /// How to play, in paragraphs.
    pub about: Vec<String>,
    pub cards: Vec<KitCard>,
    pub tokens: Vec<KitToken>,
    /// Each with its faces.
    pub dice: Vec<(String, Vec<Fact>)>,
    /// What players must note or count: whose it is, and what it starts as.
    pub tallies: Vec<(&'static str, Vec<Fact>)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct KitCard {
    pub title: String,
    /// The deck that it starts in.
    pub deck: String,
    pub face: Face,
    pub copies: usize,
}

#[derive(Clone, Debug)]
pub struct KitToken {
    pub title: String,
    pub piece: Piece,
    pub copies: usize,
}

impl Kit {
    /// Leaves only the cards that `older` lacks, and returns those that it has too many of.
    /// `is_same_image` says whether a picture of this name is as it was.
    pub fn keep_changes(
        &mut self,
        older: Kit,
        is_same_image: impl Fn(&str) -> bool,
    ) -> Vec<KitCard> {
        let mut spare = older.cards;
        for card in &mut self.cards {
            let is_redrawn = card.face.image.as_deref().is_some_and(|it| !is_same_image(it));
            for old in spare.iter_mut().filter(|old| !is_redrawn && old.face == card.face) {
                let kept = card.copies.min(old.copies);
                (card.copies, old.copies) = (card.copies - kept, old.copies - kept);
            }
        }
        self.cards.retain(|it| it.copies > 0);
        spare.retain(|it| it.copies > 0);
        (self.tokens, self.dice, self.tallies, self.about, self.scene.boards) = Default::default();
        spare
    }
}
