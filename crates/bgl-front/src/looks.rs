//! Reads what the text says of how things look.

use ruleplay_bgl_ir::looks::{Look, Looks};
use ruleplay_bgl_syntax::ast::{self, Declaration, Initial, OptionValues};
use ruleplay_core::scene::Colour;
use ruleplay_core::{Setting, SettingKind};

use crate::{endings, title};

fn look_of(look: &ast::Look) -> Look {
    let colour = look.color.as_ref().and_then(|text| csscolorparser::parse(&text.value).ok());
    let caption = look.caption.as_ref().map(|text| text.value.clone());
    Look {
        caption: caption.filter(|caption| !caption.trim().is_empty()),
        colour: colour.map(|it| it.to_rgba8()).map(|[r, g, b, _]| Colour([r, g, b])),
        image: look.image.as_ref().map(|text| text.value.clone()),
    }
}

pub(crate) fn looks_of(game: &ast::Game, text: &str, players: usize) -> Looks {
    let mut looks = Looks {
        title: title::of_game(&game.name.text, text),
        players_span: game.players.fewest.span,
        endings: endings::of(game),
        ..Looks::default()
    };
    for (at, deck) in game.decks().enumerate() {
        let key = (deck.name.text.clone(), at < game.players.decks.len());
        looks.decks.extend(deck.shown_as.map(|way| (key, way)));
    }
    for setup in &game.players.setups {
        let Some(seat) = (setup.seat.value as usize).checked_sub(1) else { continue };
        let (look, kept) = (look_of(&setup.look), looks.players.entry(seat).or_default());
        kept.caption = look.caption.or(kept.caption.take());
        kept.colour = look.colour.or(kept.colour);
    }
    for declaration in &game.declarations {
        if let Declaration::Token(ast::Token { look, .. })
        | Declaration::Card(ast::Card { look, .. }) = declaration
        {
            looks.images.extend(look.image.iter().map(|it| (it.value.clone(), it.span)));
        }
        match declaration {
            Declaration::Option { name, default, caption, values } => {
                looks.settings.push(Setting {
                    name: name.text.clone(),
                    caption: caption.as_ref().map(|it| it.value.clone()),
                    kind: kind_of(*values),
                    usual: default.value.into(),
                });
            }
            Declaration::Names { members, .. } => {
                looks.names.push(members.iter().map(|(_, look)| look_of(look)).collect());
            }
            Declaration::Token(token) => looks.tokens.push(look_of(&token.look)),
            Declaration::Die { .. } => {
                looks.dice.push(looks.names.len());
                looks.names.push(Vec::new());
            }
            Declaration::Board(board) => {
                for _ in 0..if board.is_per_player { players } else { 1 } {
                    looks.growing.extend(board.grows.then_some(looks.boards.len()));
                    looks.boards.push(look_of(&board.look));
                }
            }
            Declaration::Card(card) => {
                let each = card.variables.iter().filter(|variable| {
                    matches!(variable.initial, Initial::EachName(_) | Initial::EachNumber(..))
                });
                let each = each.map(|variable| variable.name.text.clone());
                looks.cards.push((look_of(&card.look), each.collect()));
                looks.card_titles.push(card.title.as_ref().map(|it| it.value.clone()));
                let blocks = card.action.iter().chain(card.triggers.iter().map(|it| &it.body));
                looks.card_spans.push(blocks.fold(card.name.span, |span, it| span.to(it.span)));
            }
            Declaration::Field(field) => {
                let at = field.at.map(|(x, y)| (x.value, y.value));
                looks.fields.insert(field.name.text.clone(), (look_of(&field.look), at));
            }
            _ => {}
        }
    }
    looks
}

fn kind_of(values: OptionValues) -> SettingKind {
    match values {
        OptionValues::Any => SettingKind::Number { least: None, most: None },
        OptionValues::YesOrNo => SettingKind::YesOrNo,
        OptionValues::Between(least, most) => {
            SettingKind::Number { least: Some(least.value.into()), most: Some(most.value.into()) }
        }
    }
}
