//! Errors and warnings as plain data, which each front end draws in its own way.

use crate::{CELL_MARK, Source, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// What is wrong, in plain words: lower case at the start, no full stop.
    pub message: String,
    /// The place to mark. A wrong setting, say, has none.
    pub span: Option<Span>,
    /// Other places that help to see the cause.
    pub related: Vec<Label>,
    /// What to do about it.
    pub hints: Vec<String>,
    /// Ways to mend it that an editor can carry out, the likeliest first.
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// For a menu: a capital at the start, no full stop.
    pub title: String,
    /// They do not overlap.
    pub edits: Vec<Edit>,
}

/// Puts `text` in place of `span`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn new(span: Span, text: impl Into<String>) -> Edit {
        Edit { span, text: text.into() }
    }

    pub fn insert(at: u32, text: impl Into<String>) -> Edit {
        Edit::new(Span { start: at, end: at }, text)
    }
}

/// `text` after edits that do not overlap. Those that insert at one place keep their order.
pub fn edited(text: &str, edits: &[Edit]) -> String {
    let mut edits: Vec<_> = edits.iter().collect();
    edits.sort_by_key(|edit| edit.span);
    let (mut result, mut done) = (String::new(), 0);
    for Edit { span, text: new } in edits {
        result.extend([&text[done..span.start as usize], new]);
        done = span.end as usize;
    }
    result + &text[done..]
}

impl Diagnostic {
    pub fn new(
        severity: Severity,
        span: impl Into<Option<Span>>,
        message: impl Into<String>,
    ) -> Diagnostic {
        let (message, span) = (message.into(), span.into());
        let (related, hints, fixes) = Default::default();
        Diagnostic { severity, message, span, related, hints, fixes }
    }

    pub fn error(span: impl Into<Option<Span>>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, span, message)
    }

    pub fn warning(span: impl Into<Option<Span>>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, span, message)
    }

    #[must_use]
    pub fn hint(mut self, hint: impl Into<String>) -> Diagnostic {
        self.hints.push(hint.into());
        self
    }

    #[must_use]
    pub fn fix(
        mut self,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Diagnostic {
        self.fixes.push(Fix { title: title.into(), edits: edits.into_iter().collect() });
        self
    }

    /// Adds the fix that writes `text` in the marked place.
    #[must_use]
    pub fn change_to(self, text: &str) -> Diagnostic {
        match self.span {
            Some(span) => self.fix(format!("Change to {}", text.trim()), [Edit::new(span, text)]),
            None => self,
        }
    }

    /// Adds "write ...", and the fix that does so.
    #[must_use]
    pub fn write(self, text: &str) -> Diagnostic {
        self.hint(format!("write `{}`", text.trim())).change_to(text)
    }

    /// Adds "did you mean ...?" and its fix, if there is a candidate.
    #[must_use]
    pub fn suggest(self, candidate: Option<&str>) -> Diagnostic {
        match candidate {
            Some(candidate) => {
                self.hint(format!("did you mean `{candidate}`?")).change_to(candidate)
            }
            None => self,
        }
    }

    #[must_use]
    pub fn related(mut self, span: Span, message: impl Into<String>) -> Diagnostic {
        self.related.push(Label { span, message: message.into() });
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl Diagnostic {
    /// If it is about a cell: the same with the cell's place, and a text whose line is that row.
    pub fn in_sheet(&self, source: &Source) -> Option<(Diagnostic, Source)> {
        let span = self.span?;
        let (cell, line) = (
            source.cell_of(source.line(span.start))?,
            source.span_of_line(source.line(span.start))?,
        );
        let (code, _) = source.slice(line).rsplit_once(CELL_MARK)?;
        // No spreadsheet has more rows.
        let above = cell.row.clamp(1, 1 << 21) - 1;
        let moved = |at: u32| (at - line.start).min(code.len() as u32) + above;
        let diagnostic = Diagnostic {
            message: format!("{cell}: {}", self.message),
            span: Some(Span { start: moved(span.start), end: moved(span.end) }),
            related: Vec::new(),
            fixes: Vec::new(),
            ..self.clone()
        };
        Some((diagnostic, Source::new(cell.sheet, "\n".repeat(above as usize) + code)))
    }
}
