//! Reads names, and notes each with its scope.

use ruleplay_core::{Diagnostic, Span};

use super::{Parse, Parser};
use crate::ast::Name;
use crate::lexer::Tok;
use crate::occurrence::{Clue, Names, Occurrence, Scope, Thing, Usage};
use crate::word::Word;

/// Where a name is missing, one of these often comes next.
const LINKS: [Word; 7] = [Word::AND, Word::AS, Word::BY, Word::IN, Word::OR, Word::TO, Word::WHERE];

impl Parser<'_> {
    /// Reads the name of a new thing. `what` says what it is for.
    pub(super) fn declare(&mut self, thing: Thing, what: &str) -> Parse<Name> {
        self.could_name(&[]);
        self.name(Usage::Declares(thing), what)
    }

    /// Reads one of `names`.
    pub(super) fn refer(&mut self, names: Names, what: &str) -> Parse<Name> {
        self.could_name(&[names]);
        self.name(Usage::Reads(names), what)
    }

    /// Reads the name after a dot.
    pub(super) fn attribute(&mut self, holder: Option<Clue>, what: &str) -> Parse<Name> {
        let name = self.refer(Names::Attributes, what)?;
        self.last_name().holder = holder;
        Ok(name)
    }

    pub(super) fn name(&mut self, usage: Usage, what: &str) -> Parse<Name> {
        let token = self.token();
        let ends_list = matches!(self.ahead(1).kind, Tok::Comma | Tok::CloseParen);
        let is_link = |word: Word| LINKS.contains(&word) && (word.is_reserved() || !ends_list);
        match token.kind {
            _ if self.at_name() => {}
            Tok::Word(word) if !word.is_reserved() && self.at == self.item.start => {}
            Tok::Word(word) if self.is_used_as_name() || !(token.starts_line || is_link(word)) => {
                if word.is_reserved() {
                    let text = word.text();
                    let message = format!("`{text}` is a word of BGL, so it cannot be a name");
                    let hint =
                        format!("choose another name, or write `^{text}` wherever it is meant");
                    self.reporter.push(Diagnostic::error(token.span, message).hint(hint));
                    self.doubt_line();
                }
            }
            Tok::Text if !token.starts_line => {
                let error = self.missing_error(what);
                self.skipped_names.insert(self.slice(token.span).trim_matches('"').to_owned());
                return Err(self.fail(error.hint("a name has no quotes and no spaces")));
            }
            _ => return Err(self.missing(what)),
        }
        if let Tok::Word(word) = token.kind {
            self.own_words.all.insert(word);
            self.tokens[self.at].kind = Tok::Name;
        }
        self.note(token.span, usage);
        Ok(Name { text: self.name_text(token.span).to_owned(), span: self.bump() })
    }

    pub(super) fn name_text(&self, span: Span) -> &str {
        self.slice(span).trim_start_matches('^')
    }

    pub(super) fn note(&mut self, span: Span, usage: Usage) {
        let occurrence = Occurrence { span, usage, holder: None, value: None, is_in_tree: true };
        self.occurrences.push(occurrence);
    }

    pub(super) fn last_name(&mut self) -> &mut Occurrence {
        self.occurrences.last_mut().expect("a name was just read")
    }

    /// Notes that what was read as a name at `span` has turned out to be `word`.
    pub(super) fn take_back_name(&mut self, span: Span, word: Word) {
        self.occurrences.remove(self.occurrences.partition_point(|it| it.span < span));
        let at = self.tokens.partition_point(|token| token.span < span);
        self.tokens[at].kind = Tok::Word(word);
    }

    /// Notes that the name that was read at `span` is given a value.
    pub(super) fn note_assignment(&mut self, span: Span, value: Option<Clue>) {
        let name = self.occurrences.iter_mut().rfind(|it| it.span == span).expect("it was noted");
        if let Usage::Reads(names) = name.usage {
            (name.usage, name.value) = (Usage::Assigns(names), value);
        }
    }

    /// Whether some word was read as a name that nothing declares or assigns.
    pub(super) fn has_stray_word(&self) -> bool {
        let written = |it: &Occurrence| self.slice(it.span);
        let is_read = |it: &&Occurrence| matches!(it.usage, Usage::Reads(_));
        self.own_words.all.iter().any(|word| {
            let all = self.occurrences.iter().filter(|it| self.name_text(it.span) == word.text());
            all.clone().all(|it| is_read(&it)) && all.map(written).any(|it| it == word.text())
        })
    }

    /// From here to the end of the action or declaration, a name or `this` stands for `value`.
    pub(super) fn open_scope(&mut self, declared: Option<Span>, value: Option<Clue>) {
        let start = self.previous().span.end;
        self.open_scopes.push(Scope { declared, value, within: Span { start, end: start } });
    }

    /// The same for what `rule` reads. If that fails, the scope takes in what is then skipped.
    pub(super) fn scoped<T>(
        &mut self,
        declared: Option<Span>,
        value: Option<Clue>,
        rule: impl FnOnce(&mut Self) -> Parse<T>,
    ) -> Parse<T> {
        let outer = self.open_scopes.len();
        self.open_scope(declared, value);
        rule(self).inspect(|_| self.close_scopes(outer))
    }

    /// Ends all scopes but the `outer` ones.
    pub(super) fn close_scopes(&mut self, outer: usize) {
        let end = self.previous().span.end;
        let closed = self.open_scopes.drain(outer..);
        self.scopes.extend(closed.map(|it| Scope { within: Span { end, ..it.within }, ..it }));
    }
}
