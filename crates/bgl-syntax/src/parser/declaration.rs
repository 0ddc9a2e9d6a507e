//! What stands between `PLAYERS` and `RULES`.

use ruleplay_core::Diagnostic;

use super::{Failed, Parse, Parser, habits};
use crate::ast::{
    Board, Card, Deck, Declaration, Define, Field, Name, NamedAction, Shape, Token, Variable,
    Visibility,
};
use crate::lexer::Tok;
use crate::occurrence::{Clue, Names, Thing};
use crate::word::Word;

impl Parser<'_> {
    pub(super) fn declaration(&mut self) -> Parse<Declaration> {
        if self.at_variable() {
            return self.variable(None).map(Declaration::Variable);
        }
        let Some(word) = self.peek_word(Word::DECLARATIONS) else {
            return Err(self.no_declaration());
        };
        match word {
            Word::SECRET => return self.variable(None).map(Declaration::Variable),
            Word::PUBLIC | Word::PROTECTED | Word::PRIVATE | Word::DECK => {
                return self.deck(Thing::Deck).map(Declaration::Deck);
            }
            _ => self.eat_word(word),
        };
        self.item.holder = match word {
            Word::TOKEN => Some(Clue::Token),
            Word::CARD => Some(Clue::Card),
            Word::FIELD | Word::GRID | Word::HEXGRID | Word::TRACK | Word::RING => {
                Some(Clue::Field)
            }
            _ => None,
        };
        match word {
            Word::OPTION => self.option(),
            Word::NAMES => self.names(),
            Word::TOKEN => self.token_kind(),
            Word::FIELD => self.field(),
            Word::GRID | Word::HEXGRID => self.grid(word),
            Word::TRACK | Word::RING => self.track(word),
            Word::CARD => self.card(),
            Word::DEFINE => self.define(),
            Word::ACTION => self.named_action(),
            _ => {
                self.item.form = Some("SETUP { ... }");
                self.block().map(Declaration::Setup)
            }
        }
    }

    fn no_declaration(&mut self) -> Failed {
        if let Some(error) = self.second_word_of_name() {
            return self.fail(error);
        }
        let error = self.error_here(|found| format!("`{found}` does not start a declaration"));
        let hint = match self.kind() {
            Tok::Word(Word::PLAYER) => "`PLAYER 1 SETUP { }` belongs inside `PLAYERS 2 { }`",
            Tok::Word(Word::CONDITION) => "a `CONDITION` belongs inside the braces of its `CARD`",
            Tok::Word(Word::COLOR | Word::LIMIT | Word::AT) | Tok::Text => {
                "a caption comes right after the name, then `COLOR`, then the rest"
            }
            Tok::Name if self.ahead(1).starts_line => "a variable needs a value, as in `score = 0`",
            _ if let Some(habit) = habits::declaration_hint(self.slice(self.token().span)) => habit,
            _ => {
                "declare a variable (`score = 0`), or a `GRID`, `HEXGRID`, `TRACK`, `RING`, `FIELD`, \
                 `TOKEN`, `CARD`, `PUBLIC DECK`, `OPTION`, `NAMES`, `DEFINE`, `ACTION` or `SETUP`"
            }
        };
        self.fail(error.hint(hint))
    }

    pub(super) fn deck(&mut self, thing: Thing) -> Parse<Deck> {
        self.item.form = Some("PRIVATE DECK stock { 5 Guard  King }");
        let visibility = match self.eat_one_of(&[Word::PUBLIC, Word::PROTECTED, Word::PRIVATE]) {
            Some(Word::PROTECTED) => Visibility::Protected,
            Some(Word::PRIVATE) => Visibility::Private,
            Some(_) => Visibility::Public,
            None => {
                let error = self.error_here(|_| "a deck must say who sees its cards".into());
                self.reporter.push(error.hint(
                    "write `PUBLIC DECK` (everyone), `PROTECTED DECK` (its owner) \
                     or `PRIVATE DECK` (nobody)",
                ));
                Visibility::Public
            }
        };
        self.expect_word(Word::DECK)?;
        let name = self.declare(thing, "a name for the deck")?;
        self.last_name().holder = (thing == Thing::PlayerDeck).then_some(Clue::Player);
        let (index, mut cards) = (self.declared_index(&name)?, Vec::new());
        self.optional_items(|parser| {
            let is_option =
                parser.own_words.options.contains(parser.name_text(parser.token().span));
            let copies = (is_option || parser.at_signed_int())
                .then(|| parser.size("a number"))
                .transpose()?;
            cards.push((copies, parser.refer(Names::Cards, "the name of a card")?));
            Ok(())
        })?;
        Ok(Deck { visibility, name, index, cards })
    }

    fn option(&mut self) -> Parse<Declaration> {
        self.item.form = Some("OPTION size = 8");
        let name = self.declare(Thing::Option, "a name for the option")?;
        self.equals_sign()?;
        Ok(Declaration::Option { name, default: self.int("a number")? })
    }

    fn names(&mut self) -> Parse<Declaration> {
        self.item.form = Some("NAMES Suit { Clubs Hearts }");
        let name = self.declare(Thing::List, "a name for the list")?;
        if self.kind() != Tok::OpenBrace {
            return Err(self.missing("`{`"));
        }
        if self.ahead(1).kind == Tok::CloseBrace {
            let span = self.bump().to(self.bump());
            return Err(self.fail(Diagnostic::error(span, "this list needs at least one name")));
        }
        let mut members = Vec::new();
        self.optional_items(|parser| {
            if parser.kind() == Tok::Int {
                parser.item.form = Some("NAMES Rank { Two \"2\"  Three \"3\"  Jack \"J\" }");
            }
            members.push((parser.declare(Thing::Member, "a name")?, parser.look()?));
            Ok(())
        })?;
        Ok(Declaration::Names { name, members })
    }

    fn token_kind(&mut self) -> Parse<Declaration> {
        self.item.form = Some("TOKEN Pawn \"♟\" LIMIT 8 { moved = 0 }");
        Ok(Declaration::Token(Token {
            name: self.declare(Thing::Token, "a name for the token")?,
            look: self.look()?,
            limit: self.after_word(Word::LIMIT, |parser| parser.size("the most tokens"))?,
            variables: self.variables()?,
        }))
    }

    fn field(&mut self) -> Parse<Declaration> {
        self.item.form = Some("FIELD Hall AT 1, 2 { Kitchen Study  visits = 0 }");
        let name = self.declare(Thing::Field, "a name for the field")?;
        let look = self.look()?;
        let at = self.after_word(Word::AT, |parser| {
            let x = parser.int("a number")?;
            parser.expect(Tok::Comma, "`,`")?;
            Ok((x, parser.int("a number")?))
        })?;
        let (neighbours, variables) = self.field_items()?;
        Ok(Declaration::Field(Field { name, look, at, neighbours, variables }))
    }

    pub(super) fn field_items(&mut self) -> Parse<(Vec<Name>, Vec<Variable>)> {
        let (mut neighbours, mut variables) = (Vec::new(), Vec::new());
        self.optional_items(|parser| {
            parser.could_be(&[Word::SECRET]);
            parser.could_name(&[Names::Fields]);
            let is_secret = parser.kind() == Tok::Word(Word::SECRET)
                && !parser.own_words.declares(Word::FIELD, Word::SECRET);
            if is_secret || parser.is_used_as_name() {
                variables.push(parser.variable(Some(Clue::Field))?);
            } else {
                neighbours.push(parser.refer(Names::Fields, "a neighbour or a variable")?);
            }
            Ok(())
        })?;
        Ok((neighbours, variables))
    }

    fn grid(&mut self, word: Word) -> Parse<Declaration> {
        let hex = word == Word::HEXGRID;
        self.item.form = Some(if hex { "HEXGRID Board 8 BY 8" } else { "GRID Board 8 BY 8" });
        let name = self.declare(Thing::Board, "a name for the board")?;
        let look = self.look()?;
        let width = self.size("the number of columns")?;
        self.expect_word(Word::BY)?;
        let height = self.size("the number of rows")?;
        let filter = self.after_word(Word::WHERE, Self::field_condition)?;
        let shape = Shape::Grid { hex, width, height, filter };
        Ok(Declaration::Board(Board { name, look, shape, variables: self.variables()? }))
    }

    fn track(&mut self, word: Word) -> Parse<Declaration> {
        let ring = word == Word::RING;
        self.item.form = Some(if ring { "RING Path 40" } else { "TRACK Path 40" });
        let name = self.declare(Thing::Board, "a name for the board")?;
        let look = self.look()?;
        let shape = Shape::Track { ring, length: self.size("the number of fields")? };
        Ok(Declaration::Board(Board { name, look, shape, variables: self.variables()? }))
    }

    fn card(&mut self) -> Parse<Declaration> {
        self.item.form = Some("CARD King { rank = 6  ACTION { ... }  CONDITION (...) }");
        let name = self.declare(Thing::Card, "a name for the card")?;
        let look = self.look()?;
        let mut card = Card {
            name,
            look,
            variables: Vec::new(),
            action: None,
            condition: None,
            triggers: Vec::new(),
        };
        let mut last_part = None;
        self.open_scope(None, Some(Clue::Card));
        self.optional_items(|parser| {
            let start = parser.token().span;
            if parser.eat(Tok::Word(Word::ON)) {
                return parser.trigger().map(|trigger| card.triggers.push(trigger));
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

    fn define(&mut self) -> Parse<Declaration> {
        self.item.form = Some("DEFINE isFree(f) = f.token == null");
        let name = self.declare(Thing::Define, "a name for the definition")?;
        let parameters = self.parameters()?;
        self.equals_sign()?;
        Ok(Declaration::Define(Define { name, parameters, body: self.condition()? }))
    }

    fn named_action(&mut self) -> Parse<Declaration> {
        self.item.form = Some("ACTION draw(n) { ... }");
        let name = self.declare(Thing::Action, "a name for the action")?;
        let parameters = self.parameters()?;
        Ok(Declaration::Action(NamedAction { name, parameters, body: self.block()? }))
    }

    fn parameters(&mut self) -> Parse<Vec<Name>> {
        if self.kind() != Tok::OpenParen || self.empty_brackets() {
            return Ok(Vec::new());
        }
        let parameter = |parser: &mut Self| {
            let name = parser.declare(Thing::Local, "the name of a parameter")?;
            parser.open_scope(Some(name.span), None);
            Ok(name)
        };
        self.bracketed(|parser| parser.list(parameter))
    }

    /// Reports and reads `()`, if that comes next.
    pub(super) fn empty_brackets(&mut self) -> bool {
        let found = self.kind() == Tok::OpenParen && self.ahead(1).kind == Tok::CloseParen;
        if found {
            let error = Diagnostic::error(self.bump().to(self.bump()), "these brackets are empty");
            self.reporter.push(error.hint("leave them out"));
        }
        found
    }
}
