//! What the text says of how things look. None of it affects play.

use std::collections::HashMap;

use ruleplay_bgl_syntax::ast::{self, Declaration, Initial};
use ruleplay_core::scene::Colour;

#[derive(Clone, Debug, Default)]
pub(crate) struct Look {
    pub caption: Option<String>,
    pub colour: Option<Colour>,
}

/// The lists have the order of the `World`'s.
#[derive(Debug, Default)]
pub(crate) struct Looks {
    /// By seat.
    pub players: HashMap<usize, Look>,
    pub names: Vec<Vec<Look>>,
    pub tokens: Vec<Look>,
    pub boards: Vec<Look>,
    /// Each kind, with the names of its `EACH` attributes.
    pub cards: Vec<(Look, Vec<String>)>,
    /// Each `FIELD` by name, with its `AT`.
    pub fields: HashMap<String, (Look, Option<(i32, i32)>)>,
}

impl Look {
    fn of(look: &ast::Look) -> Look {
        let colour = look.color.as_ref().and_then(|text| csscolorparser::parse(&text.value).ok());
        let caption = look.caption.as_ref().map(|text| text.value.clone());
        Look {
            caption: caption.filter(|caption| !caption.trim().is_empty()),
            colour: colour.map(|it| it.to_rgba8()).map(|[r, g, b, _]| Colour([r, g, b])),
        }
    }
}

impl Looks {
    pub fn of(game: &ast::Game) -> Looks {
        let mut looks = Looks::default();
        for setup in &game.players.setups {
            let Some(seat) = (setup.seat.value as usize).checked_sub(1) else { continue };
            let (look, kept) = (Look::of(&setup.look), looks.players.entry(seat).or_default());
            kept.caption = look.caption.or(kept.caption.take());
            kept.colour = look.colour.or(kept.colour);
        }
        for declaration in &game.declarations {
            match declaration {
                Declaration::Names { members, .. } => {
                    looks.names.push(members.iter().map(|(_, look)| Look::of(look)).collect());
                }
                Declaration::Token(token) => looks.tokens.push(Look::of(&token.look)),
                Declaration::Board(board) => looks.boards.push(Look::of(&board.look)),
                Declaration::Card(card) => {
                    let each = card.variables.iter().filter(|variable| {
                        matches!(variable.initial, Initial::EachName(_) | Initial::EachNumber(..))
                    });
                    let each = each.map(|variable| variable.name.text.clone());
                    looks.cards.push((Look::of(&card.look), each.collect()));
                }
                Declaration::Field(field) => {
                    let at = field.at.map(|(x, y)| (x.value, y.value));
                    looks.fields.insert(field.name.text.clone(), (Look::of(&field.look), at));
                }
                _ => {}
            }
        }
        looks
    }
}
