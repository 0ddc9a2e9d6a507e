//! What designers write by the habit of a rule book, and how BGL says it.

use ruleplay_core::Diagnostic;

use super::Parser;
use crate::lexer::Tok;
use crate::word::Word;

/// For a word that starts a declaration in rule books, but not in BGL.
pub(super) fn declaration_hint(word: &str) -> Option<&'static str> {
    Some(match word.to_uppercase().as_str() {
        "BOARD" => "declare one as in `GRID Board 8 BY 8` or `TRACK Path 40`",
        "PIECE" => "declare one as in `TOKEN Pawn`",
        "HIDDEN" | "HAND" => {
            "a `PRIVATE DECK` is seen by nobody, and a `PROTECTED DECK` in the braces of `PLAYERS` \
             is a hand"
        }
        _ => return None,
    })
}

impl Parser<'_> {
    /// Explains `PLAYER 2`, if that comes next where a value should.
    pub(super) fn seat_as_value(&self) -> Option<Diagnostic> {
        let (word, seat) = (self.token(), self.ahead(1));
        let is_setup = self.ahead(2).kind == Tok::Word(Word::SETUP);
        if word.kind != Tok::Word(Word::PLAYER) || seat.kind != Tok::Int || is_setup {
            return None;
        }
        let seat_text = self.slice(seat.span);
        let message = format!("`PLAYER {seat_text}` is not a value");
        Some(Diagnostic::error(word.span.to(seat.span), message).hint(format!(
            "test `me.number == {seat_text}`, or find them with \
             `FIRST(PLAYER WHERE this.number == {seat_text})`; in `SETUP`, `me` is player 1"
        )))
    }

    /// Explains the `Imp` of `CARD Fire Imp`, if such a word comes next.
    pub(super) fn second_word_of_name(&self) -> Option<Diagnostic> {
        let declares = self.tokens[self.at.checked_sub(2)?].kind;
        let is_second =
            matches!(declares, Tok::Word(Word::CARD | Word::TOKEN | Word::FIELD | Word::DECK))
                && [self.previous().kind, self.kind()] == [Tok::Name; 2]
                && !self.token().starts_line;
        is_second.then(|| {
            let (first, second) = (self.previous().span, self.token().span);
            let joined = [first, second].map(|span| self.slice(span)).concat();
            Diagnostic::error(first.to(second), "a name has no spaces").write(&joined)
        })
    }
}
