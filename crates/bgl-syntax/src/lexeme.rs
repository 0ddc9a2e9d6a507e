//! A text as its words, signs and comments, for tools that work on it as it is written.

use ruleplay_core::Span;
use unicode_width::UnicodeWidthChar;

use crate::lexer::{self, Tok, first_line};
use crate::parser::Parsed;
use crate::reporter::Reporter;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lexeme {
    pub kind: LexemeKind,
    pub span: Span,
    pub(crate) token: Tok,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LexemeKind {
    /// A word in its meaning as one, or a sign that was taken for one after an error.
    Word(&'static str),
    Name,
    Number,
    Text,
    Sign,
    Comment,
}

/// All but the blanks of the text that was parsed.
pub fn lexemes(text: &str, parsed: &Parsed) -> Vec<Lexeme> {
    let mut lexemes = Vec::new();
    let (mut end, mut words) = (0, parsed.contextual_words.iter().peekable());
    for mut token in lexer::tokens(text, parsed.reading, &mut Reporter::default()) {
        add_comments(&text[..token.span.start as usize], end, &mut lexemes);
        end = token.span.end as usize;
        if let Some((_, word)) = words.next_if(|(span, _)| *span == token.span) {
            token.kind = Tok::Word(*word);
        }
        let kind = match token.kind {
            Tok::End => break,
            Tok::Word(word) => LexemeKind::Word(word.text()),
            Tok::Name => LexemeKind::Name,
            Tok::Int => LexemeKind::Number,
            Tok::Text => LexemeKind::Text,
            _ => LexemeKind::Sign,
        };
        lexemes.push(Lexeme { kind, span: token.span, token: token.kind });
    }
    lexemes
}

/// Whatever the lexer passed over from `at` on, and can be seen, counts as a comment.
fn add_comments(text: &str, mut at: usize, lexemes: &mut Vec<Lexeme>) {
    let is_visible = |c: char| !c.is_whitespace() && c != '\u{feff}' && c.width() != Some(0);
    while let Some(blanks) = text[at..].find(is_visible) {
        let start = at + blanks;
        at = match text[start..].strip_prefix("/*") {
            Some(inside) => inside.find("*/").map_or(text.len(), |length| start + length + 4),
            None => start + first_line(&text[start..]).len(),
        };
        let span = Span::new(start..at);
        lexemes.push(Lexeme { kind: LexemeKind::Comment, span, token: Tok::CommentStart });
    }
}

/// Whether `text` has the form of a name, with no `^`. It may still be a reserved word.
pub fn is_name(text: &str) -> bool {
    text.starts_with(lexer::starts_name) && lexer::name_length(text) == text.len()
}
