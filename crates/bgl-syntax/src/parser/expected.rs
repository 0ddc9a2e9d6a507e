//! What could be written at a place. The grammar's own rules say so, as they try it.

use std::collections::BTreeSet;

use super::Parser;
use crate::lexer::{Reading, Tok};
use crate::occurrence::Names;
use crate::word::Word;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Expected {
    pub words: BTreeSet<&'static str>,
    pub names: BTreeSet<Names>,
}

/// What can follow `before`, which ends where a word would start. `None` if that cannot be told,
/// as in a comment or just after an error.
pub fn expected_after(before: &str) -> Option<Expected> {
    let text = format!("{before}_");
    let mut parser = Parser::new(&text, Reading::Forgiving);
    let [.., probe, end] = &mut parser.tokens[..] else { return None };
    if probe.kind != Tok::Name || probe.span.start as usize != before.len() {
        return None;
    }
    end.starts_line = false;
    parser.probe = Some(parser.tokens.len() - 2);
    parser.could_be(&[Word::GAME]);
    parser.game();
    parser.expected
}

impl Parser<'_> {
    /// Notes that one of `words` may come next.
    pub(super) fn could_be(&mut self, words: &[Word]) {
        if self.probe == Some(self.at) && self.last_error_at != self.probe {
            self.expected.get_or_insert_default().words.extend(words.iter().map(|it| it.text()));
        }
    }

    pub(super) fn could_name(&mut self, names: &[Names]) {
        if self.probe == Some(self.at) && self.last_error_at != self.probe {
            self.expected.get_or_insert_default().names.extend(names);
        }
    }
}
