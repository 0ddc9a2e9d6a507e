//! Text to tokens. Habits from other languages (`&&`, `;`, `'text'`) are reported here, and handed
//! on as what was meant.

use logos::{Lexer, Logos};
use ruleplay_core::{Diagnostic, Span};
use unicode_ident::{is_xid_continue, is_xid_start};

use crate::ast::{Comparison, Operator};
use crate::reporter::{Reporter, excerpt};
use crate::word::Word;

/// The most words, numbers and signs in a text. Each takes up to 300 bytes in the passes that follow.
const MAX_TOKENS: usize = 2_000_000;

/// Guesses at what the author meant are made only once a text is known to be wrong, so that no
/// guess can change the meaning of a correct one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reading {
    #[default]
    Strict,
    Forgiving,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Tok,
    pub span: Span,
    pub starts_line: bool,
    /// How far its line is indented. Layout means nothing, but it shows what the author meant.
    pub indent: u32,
    /// An error was reported in it, which explains any trouble right after it.
    pub faulty: bool,
}

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tok {
    #[regex(r"[ \t\r\n\x0b\x0c]+")]
    #[token("//", rest_of_line)]
    Blank,
    #[token("/*")]
    CommentStart,
    /// Any character that may start a name; [`Scanner::name`] reads the rest.
    #[regex(r"[A-Za-z_^]|[^\x00-\x7f]")]
    Name,
    Word(Word),
    #[regex("[0-9]+")]
    Int,
    #[token("\"")]
    Text,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenSquare,
    #[token("]")]
    CloseSquare,
    #[token(",")]
    Comma,
    #[token(".")]
    Dot,
    #[token("=")]
    Equals,
    #[token("+=", |_| Operator::Add)]
    #[token("-=", |_| Operator::Subtract)]
    Update(Operator),
    #[token("+", |_| Operator::Add)]
    #[token("-", |_| Operator::Subtract)]
    #[token("*", |_| Operator::Multiply)]
    #[token("/", |_| Operator::Divide)]
    #[token("%", |_| Operator::Remainder)]
    Operator(Operator),
    #[regex("===?", |_| Comparison::Equal)]
    #[regex("!==?", |_| Comparison::NotEqual)]
    #[token("<", |_| Comparison::Less)]
    #[token("<=", |_| Comparison::LessOrEqual)]
    #[token(">", |_| Comparison::Greater)]
    #[token(">=", |_| Comparison::GreaterOrEqual)]
    Compare(Comparison),
    /// Signs that BGL does not have.
    #[regex(r"&&?|\|\|?|!|<>|~=|=<|=>|:=|\*=|/=|%=|\+\+|\.\.\.?|[;:#'`]")]
    Foreign,
    #[regex(r"[0-9]+\.[0-9]+")]
    Decimal,
    /// Something that was reported, and stands for nothing.
    Bad,
    End,
}

pub const MINUS: Tok = Tok::Operator(Operator::Subtract);

fn rest_of_line(lexer: &mut Lexer<Tok>) {
    lexer.bump(first_line(lexer.remainder()).len());
}

pub fn first_line(text: &str) -> &str {
    &text[..text.find(['\n', '\r']).unwrap_or(text.len())]
}

pub fn starts_name(c: char) -> bool {
    c == '_' || is_xid_start(c)
}

/// The length of the letters, digits and `_` at the start of `text`.
pub fn name_length(text: &str) -> usize {
    text.find(|c| !is_xid_continue(c)).unwrap_or(text.len())
}

/// The tokens of `text`, the last of which is [`Tok::End`]. Only reserved words are words yet.
pub fn tokens(text: &str, reading: Reading, reporter: &mut Reporter) -> Vec<Token> {
    let lexer = Tok::lexer(text);
    let mut scanner =
        Scanner { lexer, reading, reporter, tokens: Vec::new(), faulty: false, semicolons: vec![] };
    scanner.run();
    scanner.report_semicolons();
    scanner.tokens
}

struct Scanner<'a> {
    lexer: Lexer<'a, Tok>,
    reading: Reading,
    reporter: &'a mut Reporter,
    tokens: Vec<Token>,
    faulty: bool,
    semicolons: Vec<Span>,
}

impl Scanner<'_> {
    fn run(&mut self) {
        let mut in_texts = 0;
        while let Some(raw) = self.lexer.next() {
            self.faulty = false;
            let kind = match raw {
                Ok(Tok::Name) => self.name(),
                Ok(Tok::CommentStart) => self.comment(),
                Ok(Tok::Text) => self.string(),
                Ok(Tok::Foreign) | Err(()) => self.foreign(),
                Ok(Tok::Decimal) => {
                    let hint = "count in smaller units, such as halves or hundredths";
                    self.error("only whole numbers can be used", hint);
                    Tok::Int
                }
                Ok(kind) => kind,
            };
            if kind == Tok::Text && self.lexer.slice().contains('{') {
                // A message's `{me.score}` is parsed too.
                in_texts += 2 * self.lexer.slice().matches(['{', '.']).count();
            }
            if kind != Tok::Blank {
                if self.tokens.len() + in_texts >= MAX_TOKENS {
                    self.reporter.too_long = Some(Span::new(self.lexer.span()));
                    break;
                }
                self.push(kind, Span::new(self.lexer.span()));
            }
        }
        let end = self.lexer.source().len();
        self.push(Tok::End, Span::new(end..end));
    }

    fn push(&mut self, kind: Tok, span: Span) {
        let previous = self.tokens.last();
        let gap_start = previous.map_or(0, |token| token.span.end as usize);
        let gap = &self.lexer.source()[gap_start..span.start as usize];
        let line = gap.rfind(['\n', '\r']).map(|at| &gap[at + 1..]);
        let line = line.or(previous.is_none().then_some(gap));
        let indent = line.map_or_else(|| previous.map_or(0, |token| token.indent), indentation);
        let starts_line = line.is_some() || kind == Tok::End;
        self.tokens.push(Token { kind, span, starts_line, indent, faulty: self.faulty });
    }

    fn error(&mut self, message: impl Into<String>, hint: impl Into<String>) {
        self.faulty = true;
        self.reporter.push(Diagnostic::error(Span::new(self.lexer.span()), message).hint(hint));
    }

    fn name(&mut self) -> Tok {
        let first = self.lexer.slice();
        if first.starts_with(|c: char| c.is_whitespace() || c == '\u{feff}') {
            return Tok::Blank;
        }
        let letters = if first == "^" { self.lexer.remainder() } else { first };
        if !letters.starts_with(starts_name) {
            return self.foreign();
        }
        self.lexer.bump(name_length(self.lexer.remainder()));
        Word::reserved(self.lexer.slice()).map_or(Tok::Name, Tok::Word)
    }

    fn comment(&mut self) -> Tok {
        let rest = self.lexer.remainder();
        if let Some(at) = rest.find("*/") {
            self.lexer.bump(at + 2);
        } else {
            self.error("this comment is never closed", "end it with `*/`");
            self.lexer.bump(rest.len());
        }
        Tok::Blank
    }

    fn string(&mut self) -> Tok {
        let rest = self.lexer.remainder();
        match find_unescaped(rest, b'"') {
            Some(at) if self.reading != Reading::Forgiving || is_believable_end(rest, at) => {
                self.lexer.bump(at + 1);
            }
            _ => {
                let after_say = self
                    .tokens
                    .last()
                    .is_some_and(|it| &self.lexer.source()[it.span.range()] == "SAY");
                self.lexer.bump(likely_text(first_line(rest), after_say).len());
                let hint = "a straight quote (`\"`) is missing, here or earlier on this line";
                self.error("this text is never closed", hint);
                let line_start = self.tokens.iter().rfind(|token| token.starts_line);
                if let Some(first) = line_start.filter(|_| !self.starts_line()) {
                    self.reporter.silence(first.span.start..self.lexer.span().start as u32);
                }
            }
        }
        Tok::Text
    }

    fn starts_line(&self) -> bool {
        let gap_start = self.tokens.last().map_or(0, |token| token.span.end as usize);
        self.lexer.source()[gap_start..self.lexer.span().start].contains(['\n', '\r'])
    }

    /// `meant` as it must stand in place of the current sign: `a&&b` is not `aANDb`.
    fn set_apart(&self, meant: &str) -> String {
        if !meant.starts_with(char::is_uppercase) {
            return meant.to_owned();
        }
        let before = &self.lexer.source()[..self.lexer.span().start];
        let is_joined = |c: char| !c.is_whitespace() && c != '(';
        let before = if before.ends_with(is_joined) { " " } else { "" };
        let after = if self.lexer.remainder().starts_with(char::is_whitespace) { "" } else { " " };
        format!("{before}{meant}{after}")
    }

    fn foreign(&mut self) -> Tok {
        let sign = self.lexer.slice();
        if let Some((meant, kind)) = meaning(sign) {
            let message = format!("`{sign}` is not a sign of BGL");
            let error = Diagnostic::error(Span::new(self.lexer.span()), message);
            self.reporter.push(error.write(&self.set_apart(meant)));
            self.faulty = false;
            return kind;
        }
        match sign {
            ";" => {
                self.semicolons.push(Span::new(self.lexer.span()));
                Tok::Blank
            }
            "#" => {
                self.error("`#` does not start a comment", "start a comment with `//`");
                rest_of_line(&mut self.lexer);
                Tok::Blank
            }
            "'" | "`" | "‘" | "’" | "“" | "”" | "„" | "«" => self.wrong_quotes(),
            "*=" | "/=" | "%=" => {
                let hint = format!("write it out, as in `x = x {} 2`", &sign[..1]);
                self.error(format!("`{sign}` is not a sign of BGL"), hint);
                Tok::Update(Operator::Add)
            }
            "++" => {
                self.error("`++` is not a sign of BGL", "to add one, write `+= 1`");
                Tok::Bad
            }
            ":" => {
                let hint = "a value is given with `=`, and a block of actions stands in `{ }`";
                self.error("`:` is not a sign of BGL", hint);
                Tok::Bad
            }
            _ => self.unknown(),
        }
    }

    fn wrong_quotes(&mut self) -> Tok {
        let closers: &[char] = match self.lexer.slice() {
            "'" | "‘" | "’" | "`" => &['\'', '’', '‘', '`'],
            _ => &['”', '“', '»', '"'],
        };
        let rest = self.lexer.remainder();
        let line = rest.char_indices().take(500).take_while(|&(_, c)| c != '\n');
        // An apostrophe within a word closes nothing.
        let mut quotes = line.filter(|(_, c)| closers.contains(c)).map(|(at, c)| at + c.len_utf8());
        let Some(end) = quotes.find(|&end| !rest[end..].starts_with(char::is_lowercase)) else {
            return self.unknown();
        };
        self.lexer.bump(end);
        self.error("text must stand in straight double quotes", "write it like \"this\"");
        Tok::Text
    }

    fn unknown(&mut self) -> Tok {
        let sign = self.lexer.slice();
        let follows_another = self.tokens.last().is_some_and(|token| {
            token.kind == Tok::Bad && token.span.end as usize == self.lexer.span().start
        });
        if follows_another {
            self.faulty = true;
        } else if sign.chars().all(|c| c.escape_debug().len() == 1 || c.is_ascii_graphic()) {
            let hint = "a name is made of letters, digits and `_`; other text stands in \"quotes\"";
            self.error(format!("`{}` has no meaning here", excerpt(sign)), hint);
        } else {
            let code = sign.chars().next().map_or(0, u32::from);
            self.error(format!("there is an invisible character here (U+{code:04X})"), "delete it");
        }
        Tok::Bad
    }

    /// One error for them all, since whoever writes one writes many.
    fn report_semicolons(&mut self) {
        let Some(&first) = self.semicolons.first() else { return };
        let hint = match self.semicolons.len() - 1 {
            0 => "delete it".to_owned(),
            1 => "delete it, and the other one further on".to_owned(),
            more => format!("delete it, and the {more} others further on"),
        };
        self.reporter.push(Diagnostic::error(first, "BGL needs no `;` after an action").hint(hint));
    }
}

/// What a sign of another language, or of a word processor, is in BGL.
fn meaning(sign: &str) -> Option<(&'static str, Tok)> {
    Some(match sign {
        "&&" | "&" => ("AND", Tok::Word(Word::AND)),
        "||" | "|" => ("OR", Tok::Word(Word::OR)),
        "!" => ("NOT", Tok::Word(Word::NOT)),
        ".." | "..." => ("TO", Tok::Word(Word::TO)),
        "<>" | "~=" | "≠" => ("!=", Tok::Compare(Comparison::NotEqual)),
        "=<" | "≤" => ("<=", Tok::Compare(Comparison::LessOrEqual)),
        "=>" | "≥" => (">=", Tok::Compare(Comparison::GreaterOrEqual)),
        ":=" => ("=", Tok::Equals),
        "–" | "—" | "−" => ("-", MINUS),
        "×" => ("*", Tok::Operator(Operator::Multiply)),
        "÷" => ("/", Tok::Operator(Operator::Divide)),
        _ => return None,
    })
}

fn indentation(line: &str) -> u32 {
    let blanks = line.chars().take_while(|c| c.is_whitespace());
    blanks.fold(0, |width, c| if c == '\t' { width / 4 * 4 + 4 } else { width + 1 })
}

pub fn find_unescaped(text: &str, wanted: u8) -> Option<usize> {
    let mut escaped = false;
    text.bytes().position(|byte| {
        let found = byte == wanted && !escaped;
        escaped = byte == b'\\' && !escaped;
        found
    })
}

/// A quote on a later line more likely opens the next text, if the quotes there pair up.
fn is_believable_end(text: &str, at: usize) -> bool {
    !text[..at].contains('\n') || first_line(&text[at..]).matches('"').count() % 2 == 1
}

/// The part of `line` that an unclosed text was probably meant to hold: not the braces of blocks.
fn likely_text(line: &str, holds_names: bool) -> &str {
    let mut in_name = false;
    let end = line.find(|c| match c {
        '{' if holds_names => std::mem::replace(&mut in_name, true),
        '}' => !std::mem::take(&mut in_name),
        _ => c == '{',
    });
    line[..end.unwrap_or(line.len())].trim_end()
}
