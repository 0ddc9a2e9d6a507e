//! How many spaces stand between two pieces of a line.

use std::collections::HashSet;

use super::piece::Piece;
use crate::lexer::{MINUS, Tok};
use crate::word::Word;

/// The spaces before each piece, where it does not start a line and is in no column.
pub fn spaces(pieces: &[Piece]) -> Vec<usize> {
    let mut spaces = vec![1; pieces.len()];
    let code: Vec<_> = (0..pieces.len()).filter(|&at| !pieces[at].is_comment()).collect();
    let kinds: Vec<_> = code.iter().map(|&at| pieces[at].kind).collect();
    let item_ends: HashSet<_> = pieces.iter().filter_map(|piece| piece.item_end).collect();
    for (place, &at) in code.iter().enumerate().skip(1) {
        let (before, after) = kinds.split_at(place);
        spaces[at] = if pieces[at].starts_item() && item_ends.contains(&(code[place - 1] + 1)) {
            // `{ a1 b1 }` and `{ 5 Guard  King }` both read well.
            let is_close = is_entry(after) && pieces[at].gap.chars().count() < 2;
            if is_close { 1 } else { 2 }
        } else {
            usize::from(!is_joined(before, after[0]))
        };
    }
    for (at, pair) in pieces.windows(2).enumerate() {
        let [previous, piece] = [&pair[0], &pair[1]];
        if piece.is_comment() {
            spaces[at + 1] = match previous.kind {
                _ if pieces.get(at + 2).is_none_or(|next| next.starts_line) => 2,
                Tok::OpenParen | Tok::OpenSquare => 0,
                _ => 1,
            };
        } else if previous.is_comment() {
            let is_joined = matches!(piece.kind, Tok::CloseParen | Tok::CloseSquare | Tok::Comma);
            spaces[at + 1] = usize::from(!is_joined);
        }
    }
    spaces
}

/// Whether the item that starts these tokens is a card of a deck, a neighbour or one of `NAMES`.
fn is_entry(tokens: &[Tok]) -> bool {
    use Tok::*;
    match tokens {
        [Name, Equals | Update(_) | Dot | OpenSquare | OpenParen, ..] => false,
        _ => matches!(tokens[0], Name | Int),
    }
}

fn is_joined(before: &[Tok], next: Tok) -> bool {
    use Tok::{CloseParen, CloseSquare, Comma, Dot, Name, OpenParen, OpenSquare};
    match (before, next) {
        (_, CloseParen | CloseSquare | OpenSquare | Comma | Dot) => true,
        ([.., OpenParen | OpenSquare | Dot], _) | ([.., Name], OpenParen) => true,
        ([.., Tok::Word(word)], OpenParen) => word.takes_brackets(),
        (_, MINUS) => starts_span(before),
        ([earlier @ .., MINUS], _) => starts_span(earlier) || !ends_value(earlier),
        _ => false,
    }
}

/// Whether a `-` after these tokens is that of `PLAYERS 2-4` or `ROLL 2 1-6`.
fn starts_span(tokens: &[Tok]) -> bool {
    matches!(
        tokens,
        [.., Tok::Word(Word::PLAYERS), Tok::Int] | [.., Tok::Word(Word::ROLL), Tok::Int, Tok::Int]
    )
}

fn ends_value(tokens: &[Tok]) -> bool {
    matches!(tokens, [.., Tok::Name | Tok::Int | Tok::CloseParen | Tok::CloseSquare])
}
