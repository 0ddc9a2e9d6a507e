//! Fields, links and boards.

use super::{Parse, Parser};
use crate::ast::{Board, Deck, Declaration, Field, Name, Shape, Variable};
use crate::lexer::Tok;
use crate::occurrence::{Clue, Names, Thing};
use crate::word::Word;

pub(super) const BOARDS: &[Word] = &[Word::GRID, Word::HEXGRID, Word::TRACK, Word::RING];

/// What stands in the braces of a field or a board.
#[derive(Default)]
pub(super) struct FieldItems {
    neighbours: Vec<Name>,
    variables: Vec<Variable>,
    decks: Vec<Deck>,
}

impl Parser<'_> {
    pub(super) fn field(&mut self) -> Parse<Declaration> {
        self.item.form = Some("FIELD Hall AT 1, 2 { Kitchen Study  visits = 0 }");
        let name = self.declare(Thing::Field, "a name for the field")?;
        let look = self.look()?;
        let at = self.after_word(Word::AT, |parser| {
            let x = parser.int("a number")?;
            parser.expect(Tok::Comma, "`,`")?;
            Ok((x, parser.int("a number")?))
        })?;
        let FieldItems { neighbours, variables, decks } = self.field_items(true)?;
        Ok(Declaration::Field(Field {
            name,
            look,
            at,
            neighbours,
            is_link: false,
            variables,
            decks,
        }))
    }

    pub(super) fn link(&mut self) -> Parse<Declaration> {
        self.item.form = Some("LINK Ash TO Bay { length = 2 }");
        let from = self.refer(Names::Fields, "the name of a field")?;
        self.expect_word(Word::TO)?;
        let to = self.refer(Names::Fields, "the name of a field")?;
        let plain = format!("{}-{}", from.text, to.text);
        let count = self.own_words.links.entry(plain.clone()).or_default();
        *count += 1;
        let text = if *count == 1 { plain } else { format!("{plain}-{count}") };
        let (name, look) = (Name { text, span: from.span.to(to.span) }, self.look()?);
        let FieldItems { variables, decks, .. } = self.field_items(false)?;
        Ok(Declaration::Field(Field {
            name,
            look,
            at: None,
            neighbours: vec![from, to],
            is_link: true,
            variables,
            decks,
        }))
    }

    pub(super) fn field_items(&mut self, has_neighbours: bool) -> Parse<FieldItems> {
        let mut items = FieldItems::default();
        self.optional_items(|parser| {
            parser.could_be(&[Word::SECRET, Word::PUBLIC, Word::PROTECTED, Word::PRIVATE]);
            parser.could_name(if has_neighbours { &[Names::Fields] } else { &[] });
            let is_secret = parser.kind() == Tok::Word(Word::SECRET)
                && !parser.own_words.declares(Word::FIELD, Word::SECRET);
            if parser.kind() != Tok::Name && parser.at_deck() {
                items.decks.push(parser.deck(Some(Clue::Field))?);
            } else if !has_neighbours || is_secret || parser.is_used_as_name() {
                items.variables.push(parser.variable(Some(Clue::Field))?);
            } else {
                items.neighbours.push(parser.refer(Names::Fields, "a neighbour or a variable")?);
            }
            Ok(())
        })?;
        Ok(items)
    }

    pub(super) fn board(&mut self, word: Word, is_per_player: bool) -> Parse<Declaration> {
        self.item.form = Some(match word {
            Word::GRID => "GRID Board 8 BY 8",
            Word::HEXGRID => "HEXGRID Board 8 BY 8",
            Word::TRACK => "TRACK Path 40",
            _ => "RING Path 40",
        });
        let name = self.declare(
            if is_per_player { Thing::PlayerBoard } else { Thing::Board },
            "a name for the board",
        )?;
        self.last_name().holder = is_per_player.then_some(Clue::Player);
        let look = self.look()?;
        let shape = match word {
            Word::GRID | Word::HEXGRID => self.grid(word == Word::HEXGRID)?,
            _ => Shape::Track {
                ring: word == Word::RING,
                length: self.size("the number of fields")?,
            },
        };
        let grows = matches!(shape, Shape::Grid { .. }) && self.eat(Tok::Word(Word::GROWS));
        let FieldItems { variables, decks, .. } = self.field_items(false)?;
        Ok(Declaration::Board(Board { name, look, shape, is_per_player, grows, variables, decks }))
    }

    fn grid(&mut self, hex: bool) -> Parse<Shape> {
        let width = self.size("the number of columns")?;
        self.expect_word(Word::BY)?;
        let height = self.size("the number of rows")?;
        Ok(Shape::Grid {
            hex,
            width,
            height,
            filter: self.after_word(Word::WHERE, Self::field_condition)?,
        })
    }
}
