//! Which names are words of the language. Only the original's words are reserved; a newer one is a
//! word where the grammar has a place for it, and a name anywhere else.
//!
//! [`classify`] settles what the tokens round one can tell. The rest reach the grammar as words,
//! and a rule that needs a name takes one as that.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use ruleplay_core::closest;

use super::Parser;
use super::action::ACTION_WORDS;
use crate::lexer::{MINUS, Reading, Tok, Token};
use crate::word::Word;

static WORDS: LazyLock<BTreeMap<&str, Word>> = LazyLock::new(|| {
    let all = [Word::RESERVED, Word::CONTEXTUAL, &ACTION_WORDS].concat();
    all.into_iter().map(|word| (word.text(), word)).collect()
});

/// The words that declare what a range can run over.
const KIND_DECLARATIONS: [Word; 7] =
    [Word::TOKEN, Word::CARD, Word::NAMES, Word::GRID, Word::HEXGRID, Word::TRACK, Word::RING];

/// Every word of the language, reserved or not, in alphabetical order.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    WORDS.keys().copied()
}

/// The words that a game has as names.
#[derive(Default)]
pub(super) struct OwnWords {
    pub all: BTreeSet<Word>,
    /// Those that are given a value or worked with somewhere, as no word is.
    pub values: BTreeSet<Word>,
    /// Each with the word that declares it.
    declared: BTreeSet<(Word, Word)>,
    /// The names of options and `playerCount`, less any that a card has too.
    pub options: BTreeSet<String>,
    /// The names that were declared with `[ ]`, so far.
    pub indexed: BTreeSet<String>,
    /// How many links have each name, so far.
    pub links: BTreeMap<String, usize>,
}

impl OwnWords {
    pub fn declares(&self, declaration: Word, name: Word) -> bool {
        self.declared.contains(&(declaration, name))
    }

    pub fn has_kind(&self, name: Word) -> bool {
        KIND_DECLARATIONS.iter().any(|&declaration| self.declares(declaration, name))
    }
}

impl Parser<'_> {
    /// Marks the names that may be words, and finds those that the game surely has as names.
    pub(super) fn classify(&mut self) {
        // Outside all brackets: the word that starts the latest declaration, and its place.
        let (mut depth, mut heading) = (0usize, None);
        for at in 0..self.tokens.len() - 1 {
            let (token, next) = (self.tokens[at], self.tokens[at + 1].kind);
            let declaration = heading.filter(|&(_, start)| start + 1 == at).map(|(word, _)| word);
            let word = WORDS.get(self.slice(token.span)).copied();
            match (token.kind, word) {
                (Tok::OpenBrace | Tok::OpenParen, _) => depth += 1,
                (Tok::CloseBrace | Tok::CloseParen, _) => depth = depth.saturating_sub(1),
                (Tok::Name, Some(word)) if follows_only_names(next) => {
                    self.own_words.all.insert(word);
                    self.own_words.values.insert(word);
                    continue;
                }
                (Tok::Name, Some(word)) => {
                    self.tokens[at].kind = Tok::Word(word);
                    self.own_words.declared.extend(declaration.map(|it| (it, word)));
                    let is_member = depth == 1 && matches!(heading, Some((Word::NAMES, _)));
                    let is_result = self.tokens[at.saturating_sub(1)].kind == Tok::Word(Word::AS)
                        && (word != Word::IN || next != Tok::Name);
                    if is_member || !token.starts_line && (is_result || declaration.is_some()) {
                        self.own_words.all.insert(word);
                    }
                }
                _ => {}
            }
            let is_name = declaration.is_some() && token.kind == Tok::Name;
            if let Some(word) =
                word.filter(|it| Word::DECLARATIONS.contains(it) || *it == Word::EXAMPLE)
                && depth == 0
                && !is_name
            {
                // A word that is itself being declared, or has a value before it, starts nothing.
                let is_new_word = matches!(word, Word::LINK | Word::DIE | Word::EXAMPLE);
                let is_value =
                    declaration.is_some() || self.tokens[at.saturating_sub(1)].kind == Tok::Equals;
                heading = if is_new_word && is_value { heading } else { Some((word, at)) };
            }
        }
        self.classify_calls();
        let named = |word, needs_value: bool| {
            let declares = |it: &&[Token]| {
                it[0].kind == Tok::Word(word)
                    && (!needs_value || matches!(it[2].kind, Tok::Equals | Tok::Text))
            };
            self.tokens
                .windows(3)
                .filter(declares)
                .map(|it| self.name_text(it[1].span))
                .collect::<BTreeSet<_>>()
        };
        let options = &(&named(Word::OPTION, true) | &BTreeSet::from(["playerCount"]))
            - &named(Word::CARD, false);
        self.own_words.options = options.into_iter().map(str::to_owned).collect();
    }

    /// `MIN(a, b)` is a call, and so is `COUNT(a)` in a game that has `DEFINE COUNT(x)`. What
    /// tells them from queries is that no word of a range stands in their brackets.
    fn classify_calls(&mut self) {
        // For each open bracket, the word before it, for as long as that may be a function.
        let mut open = Vec::new();
        for at in 1..self.tokens.len() - 1 {
            let [before, token, next] = [at - 1, at, at + 1].map(|at| self.tokens[at].kind);
            let called = match token {
                Tok::OpenParen | Tok::OpenSquare => {
                    open.push(if let Tok::Word(word) = before {
                        Some((at - 1, word))
                    } else {
                        None
                    });
                    None
                }
                Tok::CloseParen | Tok::CloseSquare => open.pop().flatten().filter(|&(_, word)| {
                    self.own_words.declares(Word::DEFINE, word)
                        && (word.takes_brackets() || matches!(next, Tok::Dot | Tok::OpenSquare))
                }),
                Tok::Comma => open
                    .last()
                    .copied()
                    .flatten()
                    .filter(|it| [Word::MIN, Word::MAX].contains(&it.1)),
                _ => {
                    open.last_mut().filter(|_| is_no_argument(before, token)).map(Option::take);
                    None
                }
            };
            if let Some((name, _)) = called {
                self.tokens[name].kind = Tok::Name;
            }
        }
    }

    /// Whether the next token can be read as a name. In a wrong text, a word that the game does
    /// not seem to have as a name more likely starts whatever follows a gap.
    pub(super) fn at_name(&self) -> bool {
        match self.kind() {
            Tok::Word(word) if self.reading == Reading::Strict => !word.is_reserved(),
            Tok::Word(word) => self.own_words.all.contains(&word),
            kind => kind == Tok::Name,
        }
    }

    /// Whether what follows the next token shows it to be a name.
    pub(super) fn is_used_as_name(&self) -> bool {
        follows_only_names(self.ahead(1).kind)
    }

    /// Whether the brackets after the next token start with more than arguments.
    pub(super) fn brackets_hold_word(&self) -> bool {
        let pairs = (2..20).map(|at| [at - 1, at].map(|at| self.ahead(at)));
        pairs
            .take_while(|[_, it]| !matches!(it.kind, Tok::OpenParen | Tok::CloseParen))
            .any(|[before, token]: [Token; 2]| is_no_argument(before.kind, token.kind))
    }
}

fn follows_only_names(token: Tok) -> bool {
    use Tok::*;
    token != MINUS
        && matches!(token, Equals | Update(_) | Dot | OpenSquare | Compare(_) | Operator(_))
}

/// Whether `token` is a word that no list of arguments could have after `before`.
fn is_no_argument(before: Tok, token: Tok) -> bool {
    use Tok::*;
    let follows_value = matches!(before, Name | Word(_) | Int | CloseParen | CloseSquare);
    matches!(token, Word(word) if follows_value || word.is_reserved())
}

/// The one of `expected` that the name `text` was probably meant to be.
pub(super) fn resembling(text: &str, expected: &[Word]) -> Option<Word> {
    let capitals = text.to_uppercase();
    if let Some(word) = WORDS.get(capitals.as_str()) {
        return (text != capitals && expected.contains(word)).then_some(*word);
    }
    // A short word in small letters is more likely a name than a slip.
    if text != capitals && text.len() < 5 {
        return None;
    }
    closest(text, expected.iter().map(|word| word.text())).map(|near| WORDS[near])
}
