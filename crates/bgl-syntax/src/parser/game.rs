//! The outline of a text: `GAME`, `PLAYERS`, the declarations and `RULES`.

use ruleplay_core::{Diagnostic, Span};

use super::action::ACTION_WORDS;
use super::{Failed, Parse, Parser};
use crate::ast::{Block, Game, Int, Name, PlayerSetup, Players};
use crate::lexer::{MINUS, Tok};
use crate::occurrence::{Clue, Thing};
use crate::word::Word;

const OUTLINE: &str = "a game is written like `GAME Name  PLAYERS 2  RULES { ... }`";

/// What stands for the parts that could not be read.
pub(super) fn empty() -> Game {
    let span = Span::default();
    let two = Int { value: 2, span };
    Game {
        name: Name { text: String::new(), span },
        players: Players {
            fewest: two,
            most: two,
            variables: vec![],
            decks: vec![],
            setups: vec![],
        },
        declarations: Vec::new(),
        rules: Block { actions: Vec::new(), span },
        examples: Vec::new(),
        sheets: Vec::new(),
        has_sheet_copy: false,
    }
}

/// The parts met so far, each by its first word.
#[derive(Default)]
struct Outline {
    game: Option<Span>,
    players: Option<Span>,
    rules: Option<Span>,
    /// The first thing that must come after `PLAYERS`.
    body: Option<Span>,
    has_stray_action: bool,
    /// The token after the last stray action: a run of them is one error.
    strays_end: Option<usize>,
}

impl Parser<'_> {
    pub(super) fn game(&mut self) -> Game {
        let mut game = empty();
        let is_game = |parser: &Self| {
            parser.peek_word(&[Word::GAME]).is_some()
                || parser
                    .tokens
                    .iter()
                    .any(|t| matches!(t.kind, Tok::Word(Word::PLAYERS | Word::RULES)))
        };
        if !is_game(self) {
            let message = match self.kind() {
                Tok::End => "there is no game in this text",
                _ => "this does not look like a game in BGL",
            };
            self.reporter = Default::default();
            self.reporter.push(Diagnostic::error(self.token().span, message).hint(OUTLINE));
            return game;
        }
        let mut outline = Outline::default();
        while self.kind() != Tok::End {
            if self.kind() == Tok::CloseBrace {
                self.fail(self.error_here(|_| "this `}` has no `{` to close".into()));
                self.bump();
                continue;
            }
            self.item(|parser| parser.part(&mut game, &mut outline), Self::skip_to_declaration);
            self.close_scopes(0);
        }
        self.report_missing_parts(&outline);
        game.declarations = std::mem::take(&mut self.declarations);
        game
    }

    fn part(&mut self, game: &mut Game, outline: &mut Outline) -> Parse<()> {
        let start = self.token().span;
        let is_name = self.is_used_as_name();
        self.could_start_part(outline);
        if self.kind() == Tok::Word(Word::EXAMPLE) {
            self.bump();
            return self.example().map(|example| game.examples.push(example));
        }
        if self.kind() == Tok::Word(Word::CARDS) && self.ahead(2).kind == Tok::Text {
            if outline.rules.is_some() && self.eat_pair(Word::CARDS, Word::OF) {
                return self.sheet_copy(game);
            }
            outline.body.get_or_insert(start);
            return self.sheet().map(|sheet| game.sheets.push(sheet));
        }
        let word = self.peek_word(&[Word::GAME, Word::PLAYERS, Word::RULES]).filter(|_| !is_name);
        let Some(word) = word else { return self.body_part(outline) };
        self.eat_word(word);
        let too_late = match word {
            Word::GAME => outline.players.or(outline.body),
            Word::PLAYERS => outline.body,
            _ => None,
        };
        let slot = match word {
            Word::GAME => &mut outline.game,
            Word::PLAYERS => &mut outline.players,
            _ => &mut outline.rules,
        };
        if let Some(first) = slot.replace(start) {
            let error = Diagnostic::error(start, format!("a game has only one `{}`", word.text()));
            self.reporter.push(error.related(first, "the first is here"));
        } else if let Some(earlier) = too_late {
            let error = Diagnostic::error(start, format!("`{}` comes too late", word.text()));
            self.reporter.push(error.related(earlier, "move it before this").hint(OUTLINE));
        }
        match word {
            Word::GAME => game.name = self.game_name()?,
            Word::PLAYERS => self.players(&mut game.players)?,
            _ => {
                outline.body.get_or_insert(start);
                self.item.form = Some("RULES { ... }");
                let rules = self.block()?;
                game.rules.span = rules.span;
                game.rules.actions.extend(rules.actions);
            }
        }
        Ok(())
    }

    fn could_start_part(&mut self, outline: &Outline) {
        if outline.players.or(outline.body).is_some() {
            let words = Word::DECLARATIONS.iter().filter(|&&word| word != Word::DECK);
            words.for_each(|&word| self.could_be(&[word]));
            self.could_be(&[Word::CARDS]);
            self.could_be(&[if outline.rules.is_some() { Word::EXAMPLE } else { Word::RULES }]);
        } else if outline.game.is_some() {
            self.could_be(&[Word::PLAYERS]);
        }
    }

    fn game_name(&mut self) -> Parse<Name> {
        self.item.form = Some("GAME TicTacToe");
        let name = self.declare(Thing::Game, "the name of the game")?;
        let goes_on = matches!(self.kind(), Tok::Name | Tok::Int | MINUS);
        if goes_on && !self.token().starts_line && self.peek_word(&[Word::PLAYERS]).is_none() {
            let error = self.error_here(|_| "the name of a game is one word".into());
            return Err(self.fail(error.hint("leave out spaces and hyphens, as in `TicTacToe`")));
        }
        Ok(name)
    }

    fn body_part(&mut self, outline: &mut Outline) -> Parse<()> {
        let start = self.token().span;
        let is_variable = self.at_variable();
        let is_declaration = is_variable || self.peek_word(Word::DECLARATIONS).is_some();
        let is_action = self.peek_word(&ACTION_WORDS).is_some() || self.at_assignment();
        let continues_strays = outline.strays_end == Some(self.at);
        if is_action && (!is_declaration || (is_variable && continues_strays)) {
            if !continues_strays {
                let error = self.error_here(|_| "this action stands outside any block".into());
                let hint =
                    "put it inside `RULES { }`, or in `SETUP { }` to do it once at the start";
                self.reporter.push(error.hint(hint));
            }
            let first = self.at;
            self.statement(&mut Vec::new());
            self.abandon(first, |_| {});
            outline.has_stray_action = true;
            outline.strays_end = Some(self.at);
            return Ok(());
        }
        if !is_declaration && self.at == 0 {
            outline.game = Some(start);
            return Err(self.missing_part("`GAME`"));
        }
        if self.kind() == Tok::Int && outline.players.is_none() {
            outline.players = Some(start);
            return Err(self.missing_part("`PLAYERS`"));
        }
        // A block with no heading may well be the rules.
        outline.has_stray_action |= self.kind() == Tok::OpenBrace;
        let declaration = self.declaration()?;
        self.declarations.push(declaration);
        outline.body.get_or_insert(start);
        if let Some(rules) = outline.rules {
            let error = Diagnostic::error(start, "only examples can come after the `RULES` block");
            self.reporter.push(error.related(rules, "move the declaration before this"));
        }
        Ok(())
    }

    fn missing_part(&mut self, word: &str) -> Failed {
        self.fail(
            self.error_here(|found| format!("{word} is missing before `{found}`")).hint(OUTLINE),
        )
    }

    fn skip_to_declaration(&mut self) {
        self.skip_until(|parser| match parser.kind() {
            Tok::Word(
                Word::RULES | Word::PLAYERS | Word::DEFINE | Word::OPTION | Word::EXAMPLE,
            ) => true,
            Tok::Word(word) => Word::DECLARATIONS.contains(&word) && parser.at_fresh_line(),
            Tok::Name => parser.at_fresh_line(),
            _ => false,
        });
    }

    fn report_missing_parts(&mut self, outline: &Outline) {
        let first = self.tokens[0].span;
        if outline.game.is_none() {
            let error = Diagnostic::error(first, "a game must start with `GAME` and its name");
            self.reporter.push(error.hint(OUTLINE));
        }
        if outline.players.is_none() {
            let span = outline.game.unwrap_or(first);
            let error = Diagnostic::error(span, "the game does not say how many play");
            self.reporter.push(error.hint("write `PLAYERS 2` or `PLAYERS 2-4` after its name"));
        }
        let last = self.previous().span;
        let may_be_hidden = self.token().faulty;
        if outline.rules.is_none() && !outline.has_stray_action && !may_be_hidden {
            let error = Diagnostic::error(last, "the game has no `RULES`");
            self.reporter.push(error.hint("end it with `RULES { ... }`, the actions of one turn"));
        }
    }

    fn players(&mut self, players: &mut Players) -> Parse<()> {
        self.item.form = Some("PLAYERS 2-4");
        let start = self.at;
        if self.player_count(players).is_err() {
            let is_over = |parser: &Self| {
                matches!(parser.kind(), Tok::OpenBrace | Tok::Word(Word::RULES))
                    || parser.token().starts_line
            };
            self.abandon(start, |parser| parser.skip_until(is_over));
        }
        self.item.form = Some("PLAYERS 2 { score = 0  PROTECTED DECK hand  PLAYER 1 SETUP { } }");
        self.optional_items(|parser| {
            if parser.eat_word(Word::PLAYER) {
                players.setups.push(parser.player_setup()?);
            } else if parser.at_deck() {
                players.decks.push(parser.deck(Some(Clue::Player))?);
            } else if let Some(declaration) = parser.own_of_each_player()? {
                parser.declarations.push(declaration);
            } else {
                players.variables.push(parser.variable(Some(Clue::Player))?);
            }
            Ok(())
        })
    }

    fn player_count(&mut self, players: &mut Players) -> Parse<()> {
        players.fewest = self.int("the number of players")?;
        players.most = players.fewest;
        if self.kind() == Tok::Word(Word::TO) {
            return Err(self.missing("`-`"));
        }
        if self.eat(MINUS) {
            players.most = self.int("the largest number of players")?;
        }
        Ok(())
    }

    fn player_setup(&mut self) -> Parse<PlayerSetup> {
        self.item.form = Some("PLAYER 1 SETUP { ... }");
        let seat = self.int("the number of a player")?;
        self.expect_word(Word::SETUP)?;
        let look = self.look()?;
        Ok(PlayerSetup { seat, look, block: self.scoped(None, Some(Clue::Player), Self::block)? })
    }
}
