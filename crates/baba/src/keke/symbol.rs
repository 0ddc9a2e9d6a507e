//! Kinds of thing, words, and the rules that words spell.

use std::fmt;

use ruleplay_core::{Condition, Diagnostic, closest};

pub(super) const KINDS: usize = 11;

const NAMES: [&str; Word::COUNT] = [
    "baba", "flag", "rock", "wall", "skull", "floor", "grass", "lava", "keke", "goop", "love",
    "is", "you", "win", "kill", "push", "stop", "move", "hot", "melt", "sink",
];
const SYMBOLS: &str = "BFRWSOALKGV1234567890";

/// A noun, which also stands for its kind of thing; `is`; or a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Word(pub u8);

impl Word {
    pub const COUNT: usize = 21;
    pub const IS: Word = Word(11);
    pub const YOU: Word = Word(12);
    pub const WIN: Word = Word(13);
    pub const KILL: Word = Word(14);
    pub const PUSH: Word = Word(15);
    pub const STOP: Word = Word(16);
    pub const MOVE: Word = Word(17);
    pub const HOT: Word = Word(18);
    pub const MELT: Word = Word(19);
    pub const SINK: Word = Word(20);

    /// The word, and whether the symbol is that of its thing.
    pub fn of_symbol(symbol: char) -> Option<(Word, bool)> {
        let word = Word(SYMBOLS.find(symbol.to_ascii_uppercase())? as u8);
        Some((word, symbol.is_ascii_lowercase()))
    }

    pub fn symbol(self, is_thing: bool) -> char {
        let symbol = char::from(SYMBOLS.as_bytes()[self.index()]);
        if is_thing { symbol.to_ascii_lowercase() } else { symbol }
    }

    pub fn name(self) -> &'static str {
        NAMES[self.index()]
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub fn is_noun(self) -> bool {
        self.index() < KINDS
    }

    /// For a noun: its place in a set of kinds.
    #[inline]
    pub fn bit(self) -> u16 {
        1 << self.0
    }
}

/// A rule that has an effect: its subject is a noun, and its complement is not `is`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rule(pub u16);

impl Rule {
    pub const MOST: usize = KINDS * (Word::COUNT - 1);

    #[inline]
    pub fn new(subject: Word, complement: Word) -> Option<Rule> {
        let has_effect = subject.is_noun() && complement != Word::IS;
        has_effect.then_some(Rule(u16::from_le_bytes([subject.0, complement.0])))
    }

    #[inline]
    pub fn subject(self) -> Word {
        Word(self.0 as u8)
    }

    #[inline]
    pub fn complement(self) -> Word {
        Word((self.0 >> 8) as u8)
    }

    pub fn parse(text: &str) -> Result<Rule, Diagnostic> {
        let word = |name: &str| {
            let found = NAMES.iter().position(|known| known.eq_ignore_ascii_case(name));
            found.map(|at| Word(at as u8)).ok_or_else(|| {
                Diagnostic::error(None, format!("`{name}` is no word of a level"))
                    .suggest(closest(name, NAMES))
            })
        };
        let words = text.split_whitespace().map(word).collect::<Result<Vec<_>, _>>()?;
        let rule = match words[..] {
            [subject, Word::IS, complement] => Rule::new(subject, complement),
            _ => None,
        };
        rule.ok_or_else(|| {
            Diagnostic::error(None, format!("`{text}` is no rule"))
                .hint("a rule is a noun, `is`, and a noun or a property, as in `rock is win`")
        })
    }
}

impl From<Rule> for Condition {
    fn from(rule: Rule) -> Condition {
        Condition(rule.0.into())
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is {}", self.subject().name(), self.complement().name())
    }
}
