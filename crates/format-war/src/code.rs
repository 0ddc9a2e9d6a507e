//! Instructions, and the code of one rule.

use std::fmt;

/// The most instructions that one rule may have, as written.
pub(crate) const MAX_INSTRUCTIONS: usize = 4096;

/// After so many in one rule, only a new kind of flaw is noted.
const MOST_FLAWS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Add,
    Sub,
    Right,
    Left,
    Read,
    Write,
    Open,
    Close,
    OwnIndex,
    OtherIndex,
}

impl Op {
    /// In the order of their numbers. The last two need the `index` variation.
    pub const ALL: [Op; 10] = [
        Op::Add,
        Op::Sub,
        Op::Right,
        Op::Left,
        Op::Read,
        Op::Write,
        Op::Open,
        Op::Close,
        Op::OwnIndex,
        Op::OtherIndex,
    ];

    /// The instructions that exist with or without the `index` variation.
    pub fn available(index: bool) -> &'static [Op] {
        if index { &Op::ALL } else { &Op::ALL[..8] }
    }

    pub fn symbol(self) -> char {
        char::from(b"+-><?!{}@&"[self as usize])
    }

    pub fn from_symbol(symbol: char) -> Option<Op> {
        Op::ALL.into_iter().find(|op| op.symbol() == symbol)
    }

    pub fn needs_index(self) -> bool {
        matches!(self, Op::OwnIndex | Op::OtherIndex)
    }
}

/// The code of a rule as it was written. Every `}` has its `{`, but scopes may be left open.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Code(Vec<Op>);

/// What is wrong with the text of a rule, at a byte offset into that text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Flaw {
    pub at: usize,
    pub symbol: char,
    pub kind: FlawKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FlawKind {
    NoInstruction,
    /// Word processors make these of `-` and `--`.
    Dash,
    NeedsIndex,
    Unmatched,
    TooLong,
}

impl Code {
    /// Reads what it can of `text`. Spaces and tabs mean nothing.
    pub(crate) fn read(text: &str, index: bool) -> (Code, Vec<Flaw>) {
        let (mut ops, mut flaws, mut open) = (Vec::new(), Vec::new(), 0);
        for (at, symbol) in text.char_indices().filter(|&(_, c)| c != ' ' && c != '\t') {
            let mut flaw = |kind| {
                // A stray word is one mistake, not one for each letter.
                let is_new = flaws.last().is_none_or(|last: &Flaw| last.kind != kind);
                let has_room = flaws.len() < MOST_FLAWS || flaws.iter().all(|it| it.kind != kind);
                flaws.extend((is_new && has_room).then_some(Flaw { at, symbol, kind }));
            };
            match Op::from_symbol(symbol) {
                None if matches!(symbol, '\u{2010}'..='\u{2015}' | '\u{2212}') => {
                    flaw(FlawKind::Dash)
                }
                None => flaw(FlawKind::NoInstruction),
                Some(op) if op.needs_index() && !index => flaw(FlawKind::NeedsIndex),
                Some(Op::Close) if open == 0 => flaw(FlawKind::Unmatched),
                Some(_) if ops.len() == MAX_INSTRUCTIONS => {
                    flaw(FlawKind::TooLong);
                    break;
                }
                Some(op) => {
                    open = open + usize::from(op == Op::Open) - usize::from(op == Op::Close);
                    ops.push(op);
                }
            }
        }
        (Code(ops), flaws)
    }

    /// Makes code of any instructions, by leaving out each `}` that has no `{`.
    pub(crate) fn mended(ops: impl IntoIterator<Item = Op>) -> Code {
        let mut open = 0;
        let has_its_match = |&op: &Op| {
            let legal = op != Op::Close || open > 0;
            open = open + usize::from(op == Op::Open) - usize::from(op == Op::Close && legal);
            legal
        };
        Code(ops.into_iter().filter(has_its_match).take(MAX_INSTRUCTIONS).collect())
    }

    pub(crate) fn ops(&self) -> &[Op] {
        &self.0
    }

    /// The instructions that run: those written, then the missing `}`.
    pub(crate) fn closed(&self) -> Vec<Op> {
        let missing = std::iter::repeat_n(Op::Close, open_scopes(&self.0));
        self.0.iter().copied().chain(missing).collect()
    }
}

/// How many scopes are open after each of `ops`.
pub(crate) fn depths(ops: &[Op]) -> impl Iterator<Item = usize> {
    ops.iter().scan(0, |open, &op| {
        *open = *open + usize::from(op == Op::Open) - usize::from(op == Op::Close);
        Some(*open)
    })
}

/// How many scopes are still open after all of `ops`.
pub(crate) fn open_scopes(ops: &[Op]) -> usize {
    depths(ops).last().unwrap_or(0)
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.iter().map(|op| op.symbol()).collect::<String>())
    }
}

impl Flaw {
    pub fn message(self) -> String {
        let symbol = self.symbol;
        match self.kind {
            FlawKind::NoInstruction if symbol.is_ascii_graphic() => {
                format!("`{symbol}` is not an instruction")
            }
            FlawKind::NoInstruction | FlawKind::Dash => {
                format!("the character U+{:04X} is not an instruction", u32::from(symbol))
            }
            FlawKind::NeedsIndex => {
                format!("`{symbol}` is an instruction only in the `index` variation")
            }
            FlawKind::Unmatched => "this `}` has no `{` before it".to_owned(),
            FlawKind::TooLong => format!("a rule may have at most {MAX_INSTRUCTIONS} instructions"),
        }
    }

    pub fn hint(self) -> &'static str {
        match (self.kind, self.symbol) {
            (FlawKind::NoInstruction, '[' | ']' | '(' | ')') => "a scope is written `{` ... `}`",
            (FlawKind::Dash, _) => "it only looks like `-`; type a plain hyphen",
            (FlawKind::NoInstruction, symbol) if symbol.is_whitespace() => {
                "it only looks like a space; type a plain one"
            }
            (FlawKind::NoInstruction, _) => "the instructions are `+ - > < ? ! { }`",
            (FlawKind::NeedsIndex, _) => "turn it on with `--set index=true`",
            (FlawKind::Unmatched, _) => "remove it, or open the scope with `{`",
            (FlawKind::TooLong, _) => "this is the first one too many",
        }
    }
}
