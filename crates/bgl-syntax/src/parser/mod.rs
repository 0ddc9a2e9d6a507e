//! A recursive-descent parser. This file moves through the tokens; the others hold the grammar.
//!
//! A rule that cannot go on reports why and returns [`Failed`]. The nearest list (of actions,
//! declarations or variables) then skips to its next item.

mod action;
mod assignment;
mod board;
mod card;
mod decision;
mod declaration;
mod example;
mod expected;
mod expression;
mod game;
mod habits;
mod keywords;
mod names;
mod range;
mod recovery;
mod sets;
mod sheet;
mod text;
mod variable;

use std::collections::BTreeSet;

use ruleplay_core::{Diagnostic, Span};

use crate::ast::{Declaration, Game, Int};
use crate::braces;
use crate::lexer::{self, MINUS, Reading, Tok, Token};
use crate::occurrence::{Clue, Occurrence, Scope};
use crate::reporter::{Reporter, excerpt};
use crate::word::Word;
use keywords::OwnWords;

pub use expected::{Expected, expected_after};
pub use keywords::keywords;

/// How deep blocks, brackets, `NOT`s and minus signs may lie within each other.
pub const MAX_NESTING: u32 = 200;

/// Each action is one of the 250,000 parts that rules may have. The checker counts those, but a tree
/// of many more would fill memory first.
const MOST_ACTIONS: usize = 250_000;

#[derive(Clone, Debug)]
pub struct Parsed {
    pub game: Game,
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
    /// Every name in text that was left out of the tree after an error. Any of them may have been
    /// declared or assigned there.
    pub skipped_names: BTreeSet<String>,
    /// Each declaration, action, choice and entry of a list, with all that it holds. One
    /// comes after those within it, and a wrong one has the text that was skipped.
    pub items: Vec<Span>,
    /// In the order of the text.
    pub occurrences: Vec<Occurrence>,
    pub scopes: Vec<Scope>,
    pub(crate) reading: Reading,
    /// Where a word that is not reserved stands as one.
    pub(crate) contextual_words: Vec<(Span, Word)>,
    /// A word was read as a name that the game does not have, as in `x = 1 +  OPTION n = 2`.
    has_stray_word: bool,
}

impl Parsed {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// Reads a whole text, and reports every error in it.
pub fn parse(text: &str) -> Parsed {
    let strict = Some(read(text, Reading::Strict));
    let sound = strict.filter(|parsed| !parsed.has_errors() && !parsed.has_stray_word);
    sound.unwrap_or_else(|| read(text, Reading::Forgiving))
}

/// An error was reported, and the rule gave up.
struct Failed;

type Parse<T> = Result<T, Failed>;

#[derive(Default)]
struct Parser<'a> {
    text: &'a str,
    reading: Reading,
    tokens: Vec<Token>,
    at: usize,
    reporter: Reporter,
    /// The token at which the last error was reported. A second error there would be an echo.
    last_error_at: Option<usize>,
    /// Where the line of the last error ends.
    confused_until: u32,
    depth: u32,
    too_deep: Option<Span>,
    /// How many were read. Past [`MOST_ACTIONS`], they are not kept.
    actions: usize,
    too_many_actions: Option<Span>,
    item: Item,
    items: Vec<Span>,
    /// Misplaced declarations are gathered too, so that their names are known.
    declarations: Vec<Declaration>,
    own_words: OwnWords,
    occurrences: Vec<Occurrence>,
    scopes: Vec<Scope>,
    open_scopes: Vec<Scope>,
    /// A name that the action under way gives to the rest of its block.
    lasting: Option<Span>,
    skipped_names: BTreeSet<String>,
    /// The token at which to note what is `expected`.
    probe: Option<usize>,
    expected: Option<Expected>,
}

/// The action or declaration that is being read.
#[derive(Clone, Copy, Default)]
struct Item {
    /// Its first token.
    start: usize,
    /// An example of how it is written.
    form: Option<&'static str>,
    /// An action without its blocks, once that is read.
    heading: Option<Span>,
    /// What has the variables in a declaration's braces.
    holder: Option<Clue>,
    is_assigning: bool,
}

fn read(text: &str, reading: Reading) -> Parsed {
    let mut parser = Parser::new(text, reading);
    let refused = |error| Parsed {
        diagnostics: vec![error],
        ..Parser::new("", reading).finish(game::empty())
    };
    if let Some(span) = parser.reporter.too_long {
        let message = "the text is too long: it may have up to 2,000,000 words, numbers and signs";
        return refused(Diagnostic::error(span, message));
    }
    if reading == Reading::Forgiving {
        parser.tokens = braces::mend(parser.tokens, &mut parser.reporter);
    }
    let game = parser.game();
    if let Some(span) = parser.too_deep {
        let message = format!("this is nested more than {MAX_NESTING} levels deep");
        let error = Diagnostic::error(span, message)
            .hint("give the inner parts names of their own, with `DEFINE` or `ACTION`");
        return refused(error);
    }
    if let Some(span) = parser.too_many_actions {
        return refused(Diagnostic::error(span, "here the rules have more than 250,000 parts"));
    }
    parser.finish(game)
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, reading: Reading) -> Self {
        let mut reporter = Reporter::default();
        let tokens = lexer::tokens(text, reading, &mut reporter);
        let mut parser = Parser { text, reading, tokens, reporter, ..Parser::default() };
        parser.classify();
        parser
    }

    fn finish(self, game: Game) -> Parsed {
        let contextual = |token: &Token| match token.kind {
            Tok::Word(word) if !word.is_reserved() => Some((token.span, word)),
            _ => None,
        };
        let dropped = self.occurrences.iter().filter(|it| !it.is_in_tree);
        let dropped: BTreeSet<_> = dropped.map(|it| self.name_text(it.span).to_owned()).collect();
        Parsed {
            game,
            has_stray_word: self.has_stray_word(),
            contextual_words: self.tokens.iter().filter_map(contextual).collect(),
            diagnostics: self.reporter.finish(),
            skipped_names: &dropped | &self.skipped_names,
            items: self.items,
            occurrences: self.occurrences,
            scopes: self.scopes,
            reading: self.reading,
        }
    }

    fn token(&self) -> Token {
        self.ahead(0)
    }

    fn ahead(&self, distance: usize) -> Token {
        self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    fn previous(&self) -> Token {
        self.tokens[self.at.saturating_sub(1)]
    }

    fn kind(&self) -> Tok {
        self.token().kind
    }

    fn slice(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    /// From `start` to the end of the last token read.
    fn since(&self, start: Span) -> Span {
        Span { start: start.start, end: self.previous().span.end.max(start.start) }
    }

    fn bump(&mut self) -> Span {
        let span = self.token().span;
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        span
    }

    /// Ends the reading.
    fn give_up(&mut self) {
        self.at = self.tokens.len() - 1;
    }

    fn eat(&mut self, kind: Tok) -> bool {
        if let Tok::Word(word) = kind {
            self.could_be(&[word]);
        }
        let found = self.kind() == kind;
        if found {
            self.bump();
        }
        found
    }

    fn expect(&mut self, kind: Tok, what: &str) -> Parse<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.missing(what)) }
    }

    /// Which of `words` comes next, even if it is misspelt.
    fn peek_word(&self, words: &[Word]) -> Option<Word> {
        match self.kind() {
            Tok::Word(word) => words.contains(&word).then_some(word),
            Tok::Name if self.reading == Reading::Forgiving && !self.is_used_as_name() => {
                let written = self.slice(self.token().span);
                // `REMOVE` is no slip for `MOVE`.
                keywords::resembling(written, words)
                    .filter(|_| action::habit_hint(written).is_none())
            }
            _ => None,
        }
    }

    fn eat_one_of(&mut self, words: &[Word]) -> Option<Word> {
        self.could_be(words);
        let word = self.peek_word(words)?;
        if self.kind() == Tok::Name {
            let (span, meant) = (self.token().span, word.text());
            let written = self.slice(span);
            self.reporter.push(if written.eq_ignore_ascii_case(meant) {
                Diagnostic::error(span, format!("`{written}` must be written in capital letters"))
                    .write(meant)
            } else {
                Diagnostic::error(span, format!("`{written}` is not a word of BGL"))
                    .suggest(Some(meant))
            });
            // In case the guess is wrong.
            self.skipped_names.insert(written.to_owned());
        }
        self.bump();
        Some(word)
    }

    fn eat_word(&mut self, word: Word) -> bool {
        self.eat_one_of(&[word]).is_some()
    }

    fn expect_word(&mut self, word: Word) -> Parse<()> {
        // Only the word can stand here, so the slip is in what follows, as in `FROM .hand`.
        if self.slice(self.token().span) == word.text() && self.kind() == Tok::Name {
            self.tokens[self.at].kind = Tok::Word(word);
        }
        if self.eat_word(word) { Ok(()) } else { Err(self.missing(&format!("`{}`", word.text()))) }
    }

    /// Whether these two come next. Neither alone need be a word there.
    fn at_pair(&mut self, first: Word, second: Word) -> bool {
        self.could_be(&[first]);
        if self.kind() == Tok::Word(first) && self.probe == Some(self.at + 1) {
            self.expected.get_or_insert_default().words.insert(second.text());
        }
        self.kind() == Tok::Word(first) && self.slice(self.ahead(1).span) == second.text()
    }

    fn eat_pair(&mut self, first: Word, second: Word) -> bool {
        let found = self.at_pair(first, second);
        if found {
            self.bump();
            self.tokens[self.at].kind = Tok::Word(second);
            self.bump();
        }
        found
    }

    /// Reads what follows `word`, if that comes next.
    fn after_word<T>(
        &mut self,
        word: Word,
        rule: impl FnOnce(&mut Self) -> Parse<T>,
    ) -> Parse<Option<T>> {
        if self.eat_word(word) { rule(self).map(Some) } else { Ok(None) }
    }

    /// One or more, with commas between.
    fn list<T>(&mut self, rule: impl Fn(&mut Self) -> Parse<T>) -> Parse<Vec<T>> {
        let mut items = vec![rule(self)?];
        while self.eat(Tok::Comma) {
            items.push(rule(self)?);
        }
        Ok(items)
    }

    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        if self.depth == MAX_NESTING {
            self.too_deep = self.too_deep.or(Some(self.token().span));
            self.give_up();
            return Err(Failed);
        }
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }

    /// Reads the bracket that comes next, then `rule`, then the closing bracket.
    fn bracketed<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        self.nested(|parser| {
            let open = parser.token();
            if open.kind != Tok::OpenSquare {
                parser.expect(Tok::OpenParen, "`(`")?;
            } else {
                parser.bump();
            }
            let inside = rule(parser)?;
            parser.close_bracket(open).map(|()| inside)
        })
    }

    fn close_bracket(&mut self, open: Token) -> Parse<()> {
        let (close, sign) = match open.kind {
            Tok::OpenSquare => (Tok::CloseSquare, "]"),
            _ => (Tok::CloseParen, ")"),
        };
        if self.eat(close) {
            return Ok(());
        }
        if !self.token().starts_line && !matches!(self.kind(), Tok::OpenBrace | Tok::CloseBrace) {
            let error = self.missing_error(&format!("`{sign}`"));
            return Err(self.fail(error.related(open.span, "to close this")));
        }
        let message = format!("this `{}` is never closed", self.slice(open.span));
        let label = format!("its `{sign}` probably belongs after this");
        Err(self.fail(Diagnostic::error(open.span, message).related(self.previous().span, label)))
    }

    /// Reports an error at the next token, unless an earlier one explains it.
    fn fail(&mut self, error: Diagnostic) -> Failed {
        self.could_be(&[]);
        let explained = self.token().faulty
            || (self.at > 0 && self.previous().faulty && self.previous().kind != Tok::CloseBrace)
            || self.last_error_at == Some(self.at)
            || self.is_confused();
        if !explained || !self.reporter.has_errors() {
            self.reporter.push(error);
        }
        self.last_error_at = Some(self.at);
        self.doubt_line();
        if self.reading != Reading::Forgiving {
            self.give_up();
        }
        Failed
    }

    /// Reports that `what` should come next.
    fn missing(&mut self, what: &str) -> Failed {
        let error = self.missing_error(what);
        self.fail(error)
    }

    fn missing_error(&self, what: &str) -> Diagnostic {
        let (token, previous) = (self.token(), self.previous());
        let error = if self.at > 0 && (token.starts_line || token.span.range().is_empty()) {
            let message = format!("{what} must follow `{}`", excerpt(self.slice(previous.span)));
            Diagnostic::error(previous.span, message)
        } else {
            let found = excerpt(self.slice(token.span));
            Diagnostic::error(token.span, format!("{what} is needed here, not `{found}`"))
        };
        match self.item.form {
            Some(form) => error.hint(format!("it is written like `{form}`")),
            None => error,
        }
    }

    fn int(&mut self, what: &str) -> Parse<Int> {
        if self.kind() == MINUS && self.ahead(1).kind == Tok::Int {
            let span = self.token().span.to(self.ahead(1).span);
            return Err(self.fail(Diagnostic::error(span, "this number cannot be negative")));
        }
        if self.kind() == Tok::Int { Ok(self.signed_int()) } else { Err(self.missing(what)) }
    }

    fn at_signed_int(&self) -> bool {
        self.kind() == Tok::Int || (self.kind() == MINUS && self.ahead(1).kind == Tok::Int)
    }

    /// Reads the number that comes next, with its minus sign if it has one.
    fn signed_int(&mut self) -> Int {
        let start = self.token().span;
        let sign = if self.eat(MINUS) { -1 } else { 1 };
        let digits = self.token();
        let span = start.to(self.bump());
        let value = self.slice(digits.span).parse::<i64>().ok();
        let value = value.and_then(|value| i32::try_from(sign * value).ok());
        if value.is_none() && !digits.faulty {
            let hint = format!("numbers go from {} to {}", i32::MIN, i32::MAX);
            self.reporter.push(Diagnostic::error(span, "this number is too large").hint(hint));
        }
        // 1 is a harmless size, count and divisor.
        Int { value: value.unwrap_or(1), span }
    }
}
