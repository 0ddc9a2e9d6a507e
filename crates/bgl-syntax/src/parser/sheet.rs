//! `CARDS FROM`, and the copy of its cards that follows the rules.

use ruleplay_core::Diagnostic;

use super::{Parse, Parser};
use crate::ast::{Columns, Declaration, Game, Meaning, Sheet, SheetAttribute, Size, Text};
use crate::lexer::Tok;
use crate::occurrence::{Clue, Names, Thing, Usage};
use crate::word::Word;

const FORM: &str = r#"CARDS FROM "cards.xlsx" TAB "Base" TO stock { NAME "Name"  COPIES "Copies"  cost = "Cost" }"#;

const MEANINGS: [(Word, Meaning); 7] = [
    (Word::NAME, Meaning::Name),
    (Word::COPIES, Meaning::Copies),
    (Word::TEXT, Meaning::Text),
    (Word::IMAGE, Meaning::Image),
    (Word::COLOR, Meaning::Color),
    (Word::ACTION, Meaning::Action),
    (Word::CONDITION, Meaning::Condition),
];

impl Parser<'_> {
    pub(super) fn sheet(&mut self) -> Parse<Sheet> {
        self.item.form = Some(FORM);
        self.bump();
        self.expect_word(Word::FROM)?;
        let file = self.string();
        let tab = self.after_word(Word::TAB, |it| it.in_quotes("the tab's name"))?;
        let filter = self.after_word(Word::WHERE, |it| {
            it.item.form = Some(r#"WHERE "Tier" IS "1""#);
            let heading = it.in_quotes("a heading")?;
            it.expect_word(Word::IS)?;
            Ok((heading, it.in_quotes("what the cell says")?))
        })?;
        self.item.form = Some(FORM);
        let deck = self.after_word(Word::TO, |it| it.refer(Names::Values, "the name of a deck"))?;
        if self.kind() != Tok::OpenBrace {
            return Err(self.missing("`{`"));
        }
        let mut columns = Vec::new();
        self.optional_items(|it| it.columns().map(|found| columns.push(found)))?;
        Ok(Sheet { file, tab, filter, deck, columns })
    }

    fn in_quotes(&mut self, what: &str) -> Parse<Text> {
        match self.kind() {
            Tok::Text => Ok(self.string()),
            _ => Err(self.missing(&format!("{what}, in quotes,"))),
        }
    }

    fn headings(&mut self) -> Parse<Vec<Text>> {
        self.list(|it| it.in_quotes("the heading of a column"))
    }

    fn columns(&mut self) -> Parse<Columns> {
        let start = self.token().span;
        let meaning = if self.is_used_as_name() {
            return self.column_of_attribute();
        } else if self.eat_word(Word::ON) {
            self.declare(Thing::Event, "the name of an event")?;
            let outer = self.open_scopes.len();
            self.parameters()?;
            self.close_scopes(outer);
            Meaning::Trigger(self.since(start))
        } else {
            let word = self.eat_one_of(&MEANINGS.map(|it| it.0));
            let Some((_, meaning)) = MEANINGS.into_iter().find(|it| Some(it.0) == word) else {
                return Err(self.missing("`NAME`, `COPIES`, `TEXT`, `IMAGE`, `COLOR`, `ACTION`, `CONDITION`, `ON` or an attribute"));
            };
            meaning
        };
        Ok(Columns { meaning, headings: self.headings()? })
    }

    fn column_of_attribute(&mut self) -> Parse<Columns> {
        let name = self.declare(Thing::Attribute, "the name of an attribute")?;
        self.last_name().holder = Some(Clue::Card);
        let entries = match self.declared_index(&name)? {
            Some(Size::Option(list)) => Some(list),
            Some(_) => {
                return Err(self.fail(Diagnostic::error(
                    self.since(name.span),
                    "these entries need the name of a list, as in `tags[Tag]`",
                )));
            }
            None => None,
        };
        self.item.form =
            Some(r#"cost = "Cost" UNIT "gold" WITH "X" = null` or `suit = "Suit" AS Suit"#);
        self.equals_sign()?;
        let headings = self.headings()?;
        let words = self
            .after_word(Word::AS, |it| it.name(Usage::Reads(Names::Kinds), "the name of a list"))?;
        let unit = self.after_word(Word::UNIT, |it| it.in_quotes("the unit"))?;
        let stand_in = |it: &mut Self| {
            let word = it.in_quotes("what a cell says")?;
            it.equals_sign()?;
            Ok((word, it.constant()?.span))
        };
        let stand_ins = self.after_word(Word::WITH, |it| it.list(stand_in))?.unwrap_or_default();
        let meaning = Meaning::Attribute(SheetAttribute { name, entries, words, unit, stand_ins });
        Ok(Columns { meaning, headings })
    }

    /// What follows `CARDS OF`: lists, cards, and after `TO` those that a deck gets.
    pub(super) fn sheet_copy(&mut self, game: &mut Game) -> Parse<()> {
        game.has_sheet_copy = true;
        self.string();
        self.optional_items(|parser| {
            if !parser.eat(Tok::Word(Word::TO)) {
                let declaration = parser.declaration();
                parser.close_scopes(0);
                return declaration.map(|it| parser.declarations.push(it));
            }
            let (name, cards) =
                (parser.refer(Names::Values, "the name of a deck")?, parser.listings()?);
            let shared = parser.declarations.iter_mut().filter_map(|it| match it {
                Declaration::Deck(deck) => Some(deck),
                _ => None,
            });
            match shared.chain(&mut game.players.decks).find(|deck| deck.name.text == name.text) {
                Some(deck) => deck.cards.extend(cards),
                None => parser.reporter.push(Diagnostic::error(
                    name.span,
                    format!("there is no deck `{}`", name.text),
                )),
            }
            Ok(())
        })
    }
}
