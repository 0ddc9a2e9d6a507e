//! What stands between `PLAYERS` and `RULES`.

use ruleplay_core::Diagnostic;

use super::board::BOARDS;
use super::{Failed, Parse, Parser, habits};
use crate::ast::{
    Deck, Declaration, Define, Expr, ExprKind, Int, Name, NamedAction, Onlookers, OptionValues,
    ShownAs, Size, Token, Visibility,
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
                return self.deck(None).map(Declaration::Deck);
            }
            _ => self.eat_word(word),
        };
        self.item.holder = match word {
            Word::TOKEN => Some(Clue::Token),
            Word::CARD => Some(Clue::Card),
            Word::FIELD | Word::LINK | Word::GRID | Word::HEXGRID | Word::TRACK | Word::RING => {
                Some(Clue::Field)
            }
            _ => None,
        };
        match word {
            Word::OPTION => self.option(),
            Word::NAMES => self.names(),
            Word::TOKEN => self.token_kind(false),
            Word::LINK => self.link(),
            Word::DIE => self.die(),
            Word::FIELD => self.field(),
            Word::GRID | Word::HEXGRID | Word::TRACK | Word::RING => self.board(word, false),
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
            Tok::Word(Word::CARDS) => {
                "write `CARD` and a name, or `CARDS FROM \"cards.csv\" { ... }`"
            }
            Tok::Word(Word::SHOWN | Word::SEEN) => {
                "that comes right after the deck's name, before its cards"
            }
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

    /// A board or a kind of token under `PLAYERS`, if one comes next.
    pub(super) fn own_of_each_player(&mut self) -> Parse<Option<Declaration>> {
        let Some(word) = self.eat_one_of(BOARDS).or_else(|| self.eat_one_of(&[Word::TOKEN])) else {
            return Ok(None);
        };
        self.item.holder = Some(if word == Word::TOKEN { Clue::Token } else { Clue::Field });
        if word == Word::TOKEN { self.token_kind(true) } else { self.board(word, true) }.map(Some)
    }

    pub(super) fn at_deck(&mut self) -> bool {
        let words = [Word::PUBLIC, Word::PROTECTED, Word::PRIVATE, Word::DECK];
        self.could_be(&words[..3]);
        self.peek_word(&words).is_some()
    }

    /// What follows `SEEN BY`, if that comes next.
    pub(super) fn onlookers(&mut self) -> Parse<Option<Onlookers>> {
        if !self.eat_pair(Word::SEEN, Word::BY) {
            return Ok(None);
        }
        let (span, outer) = (
            self.token().span,
            self.item
                .form
                .replace("SEEN BY OTHERS`, `SEEN BY TEAM` or `SEEN BY (this.role == Spy)"),
        );
        let onlookers =
            match self.eat_one_of(&[Word::OTHERS, Word::TEAM]) {
                Some(Word::OTHERS) => Onlookers::Others(span),
                Some(_) => Onlookers::Team(span),
                None => Onlookers::Where(Box::new(self.bracketed(|parser| {
                    parser.scoped(None, Some(Clue::Player), Self::condition)
                })?)),
            };
        self.item.form = outer;
        Ok(Some(onlookers))
    }

    /// One that `holder` has, or else the game.
    pub(super) fn deck(&mut self, holder: Option<Clue>) -> Parse<Deck> {
        let thing = if holder.is_some() { Thing::PlayerDeck } else { Thing::Deck };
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
        self.last_name().holder = holder;
        let index = self.declared_index(&name)?;
        let (seen_by, shown_as) = (self.onlookers()?, self.shown_as()?);
        Ok(Deck { visibility, name, index, cards: self.listings()?, seen_by, shown_as })
    }

    /// The cards in a deck's braces, if it has any.
    pub(super) fn listings(&mut self) -> Parse<Vec<(Option<Size>, Name)>> {
        let mut cards = Vec::new();
        self.optional_items(|parser| {
            let is_option =
                parser.own_words.options.contains(parser.name_text(parser.token().span));
            let copies = (is_option || parser.at_signed_int() || parser.kind() == Tok::OpenParen)
                .then(|| parser.size("a number"))
                .transpose()?;
            cards.push((copies, parser.refer(Names::Cards, "the name of a card")?));
            Ok(())
        })?;
        Ok(cards)
    }

    fn shown_as(&mut self) -> Parse<Option<ShownAs>> {
        const WAYS: [(Word, ShownAs); 5] = [
            (Word::HAND, ShownAs::Hand),
            (Word::ROW, ShownAs::Row),
            (Word::TABLEAU, ShownAs::Tableau),
            (Word::STACK, ShownAs::Stack),
            (Word::NOTHING, ShownAs::Nothing),
        ];
        if !self.eat_pair(Word::SHOWN, Word::AS) {
            return Ok(None);
        }
        let word = self.eat_one_of(&WAYS.map(|it| it.0));
        let Some(&(_, way)) = WAYS.iter().find(|it| Some(it.0) == word) else {
            self.item.form = Some("PUBLIC DECK market SHOWN AS ROW");
            return Err(self.missing("`HAND`, `ROW`, `TABLEAU`, `STACK` or `NOTHING`"));
        };
        Ok(Some(way))
    }

    fn option(&mut self) -> Parse<Declaration> {
        self.item.form = Some("OPTION size = 8");
        let name = self.declare(Thing::Option, "a name for the option")?;
        let caption = (self.kind() == Tok::Text).then(|| self.string());
        self.equals_sign()?;
        let (default, is_yes_or_no) = self.option_value()?;
        let mut values = if is_yes_or_no { OptionValues::YesOrNo } else { OptionValues::Any };
        if !is_yes_or_no && self.eat_word(Word::IN) {
            self.item.form = Some("OPTION size \"Board size\" = 8 IN 4 TO 19");
            let least = self.int("the least that it may be")?;
            self.expect_word(Word::TO)?;
            values = OptionValues::Between(least, self.int("the most that it may be")?);
        }
        Ok(Declaration::Option { name, default, caption, values })
    }

    /// Its number, and whether it is written as `true` or `false`.
    pub(super) fn option_value(&mut self) -> Parse<(Int, bool)> {
        match ["false", "true"].iter().position(|&it| it == self.slice(self.token().span)) {
            Some(value) => {
                let span = self.refer(Names::Values, "a value")?.span;
                Ok((Int { value: value as i32, span }, true))
            }
            None => Ok((self.int("a number")?, false)),
        }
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

    fn die(&mut self) -> Parse<Declaration> {
        self.item.form = Some("DIE Attack { Hit Hit Miss }");
        let (name, mut faces) = (self.declare(Thing::List, "a name for the die")?, Vec::new());
        if self.kind() != Tok::OpenBrace {
            return Err(self.missing("`{`"));
        }
        self.optional_items(|parser| parser.constant().map(|face| faces.push(face)))?;
        Ok(Declaration::Die { name, faces })
    }

    /// A number or a name.
    pub(super) fn constant(&mut self) -> Parse<Expr> {
        let start = self.token().span;
        let kind = match self.at_signed_int() {
            true => ExprKind::Int(self.signed_int().value),
            false => ExprKind::Name(self.refer(Names::Values, "a number or a name")?),
        };
        Ok(Expr { kind, span: self.since(start) })
    }

    fn token_kind(&mut self, is_per_player: bool) -> Parse<Declaration> {
        self.item.form = Some("TOKEN Pawn \"♟\" LIMIT 8 { moved = 0 }");
        Ok(Declaration::Token(Token {
            name: self.declare(Thing::Token, "a name for the token")?,
            look: self.look()?,
            limit: self.after_word(Word::LIMIT, |parser| parser.size("the most tokens"))?,
            is_per_player,
            variables: self.variables()?,
        }))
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

    pub(super) fn parameters(&mut self) -> Parse<Vec<Name>> {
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
