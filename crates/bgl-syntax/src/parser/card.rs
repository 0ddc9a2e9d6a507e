//! `CARD`, with all that can stand in its braces.

use ruleplay_core::Diagnostic;

use super::{Parse, Parser};
use crate::ast::{Card, Declaration, NamedAction, Outline};
use crate::lexer::Tok;
use crate::occurrence::{Clue, Thing};
use crate::word::Word;

impl Parser<'_> {
    pub(super) fn card(&mut self) -> Parse<Declaration> {
        self.item.form = Some("CARD King { rank = 6  ACTION { ... }  CONDITION (...) }");
        let name = self.declare(Thing::Card, "a name for the card")?;
        let has_title = self.ahead(1).kind == Tok::Text && self.eat(Tok::Word(Word::NAME));
        let title = has_title.then(|| self.string());
        let look = self.look()?;
        let mut card = Card {
            name,
            title,
            look,
            variables: Vec::new(),
            action: None,
            condition: None,
            triggers: Vec::new(),
            outline: None,
            edges: Vec::new(),
        };
        let mut last_part = None;
        self.open_scope(None, Some(Clue::Card));
        self.optional_items(|parser| {
            let start = parser.token().span;
            if parser.eat(Tok::Word(Word::ON)) {
                return parser.trigger().map(|trigger| card.triggers.push(trigger));
            }
            if parser.eat(Tok::Word(Word::SHAPE)) {
                return parser.outline().map(|outline| card.outline = Some(outline));
            }
            if parser.eat(Tok::Word(Word::EDGES)) {
                parser.item.form = Some("EDGES Road, Grass, Road, Grass");
                return parser.list(Self::constant).map(|edges| card.edges = edges);
            }
            let part = parser.eat_one_of(&[Word::ACTION, Word::CONDITION]);
            match part {
                Some(Word::ACTION) => card.action = Some(parser.block()?),
                Some(_) => {
                    card.condition = parser.bracketed(|parser| {
                        (parser.kind() != Tok::CloseParen).then(|| parser.condition()).transpose()
                    })?;
                }
                None => card.variables.push(parser.variable(Some(Clue::Card))?),
            }
            if last_part.is_some() && part <= last_part {
                let hint =
                    "a card has its variables first, then one `ACTION`, then one `CONDITION`";
                parser.reporter.push(Diagnostic::error(start, "this is out of order").hint(hint));
            }
            last_part = part;
            Ok(())
        })?;
        Ok(Declaration::Card(card))
    }

    fn trigger(&mut self) -> Parse<NamedAction> {
        self.item.form = Some("ON harvest { me.grain += 1 }");
        let (name, outer) =
            (self.declare(Thing::Event, "a name for the event")?, self.open_scopes.len());
        let rest = self.parameters().and_then(|parameters| Ok((parameters, self.block()?)));
        self.close_scopes(outer);
        rest.map(|(parameters, body)| NamedAction { name, parameters, body })
    }

    fn outline(&mut self) -> Parse<Outline> {
        self.item.form = Some("SHAPE \"XX/X.\"");
        if self.kind() != Tok::Text {
            return Err(self.missing("its rows, in quotes,"));
        }
        let rows = self.string();
        let turns = !self.eat_pair(Word::NO, Word::TURNS);
        Ok(Outline { rows, turns, flips: turns && !self.eat_pair(Word::NO, Word::FLIPS) })
    }
}
