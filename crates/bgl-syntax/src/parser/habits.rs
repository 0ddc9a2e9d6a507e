//! What designers write by the habit of a rule book, and how BGL says it.

use ruleplay_core::Diagnostic;

use super::Parser;
use crate::lexer::Tok;
use crate::word::Word;

/// For a word that starts an action in rule books or other languages, but not in BGL. In small
/// letters it may well be the author's own `ACTION`.
pub(super) fn action_hint(word: &str) -> Option<&'static str> {
    Some(match word {
        "DRAW" => "to draw a card, `DEAL 1 FROM stock TO me.hand`; for a drawn game, `END GAME`",
        "TIE" => "for a drawn game, write `END GAME`",
        "DISCARD" => "declare a deck for it, and write `MOVE CARD card TO discards`",
        "PASS" | "SKIP" => "write `END TURN`; to let a player pass, offer it in a `CHOOSE`",
        "PLACE" | "PUT" => "write `SPAWN Pawn TO field` for a new token, or else `MOVE`",
        "REMOVE" | "CAPTURE" => "write `DESTROY token`, or `MOVE CARD card TO deck`",
        "PLAY" => "write `MOVE CARD card TO pile`, and `RESOLVE card` to run its `ACTION`",
        "PRINT" => "write `SAY \"a message\"`",
        "BREAK" | "CONTINUE" | "RETURN" => {
            "only `END TURN` leaves a block early: put the rest in an `IF`, or add to the \
             condition of the `WHILE`"
        }
        _ => return None,
    })
}

/// The same for declarations.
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
        let is_setup = self.ahead(2).kind == Tok::Word(Word::Setup);
        if word.kind != Tok::Word(Word::Player) || seat.kind != Tok::Int || is_setup {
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
            matches!(declares, Tok::Word(Word::Card | Word::Token | Word::Field | Word::Deck))
                && [self.previous().kind, self.kind()] == [Tok::Name; 2]
                && !self.token().starts_line;
        is_second.then(|| {
            let (first, second) = (self.previous().span, self.token().span);
            let joined = [first, second].map(|span| self.slice(span)).concat();
            Diagnostic::error(first.to(second), "a name has no spaces").write(&joined)
        })
    }
}
