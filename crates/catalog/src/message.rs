//! Diagnostics, each with the text that it points into.

use std::fmt;
use std::sync::Arc;

use ruleplay_core::{Diagnostic, Severity, Source, printable};

#[derive(Clone, Debug)]
pub struct Message {
    pub diagnostic: Diagnostic,
    /// A file that could not be read, say, has none.
    pub source: Option<Arc<Source>>,
}

/// One line, for those who cannot draw the source: `file:line:column: message (hint)`.
impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Diagnostic { message, span, hints, .. } = &self.diagnostic;
        if let (Some(source), Some(span)) = (&self.source, span) {
            let (line, column) = (source.line(span.start), source.column(span.start));
            write!(f, "{}:{line}:{column}: ", printable(source.name()))?;
        }
        f.write_str(&printable(message))?;
        hints.iter().try_for_each(|hint| write!(f, " ({})", printable(hint)))
    }
}

/// All that was found to say while a game was read and opened. A step that returns `None` has left
/// at least one error here.
#[derive(Clone, Debug, Default)]
pub struct Messages(Vec<Message>);

impl Messages {
    /// Adds a message that points into no text.
    pub fn add(&mut self, diagnostic: Diagnostic) {
        self.0.push(Message { diagnostic, source: None });
    }

    /// Each call keeps a copy of the text, so all that is said of one is best added at once.
    pub fn add_about(
        &mut self,
        source: &Source,
        diagnostics: impl IntoIterator<Item = Diagnostic>,
    ) {
        let mut shared = None;
        for diagnostic in diagnostics {
            if let Some((diagnostic, sheet)) = diagnostic.in_sheet(source) {
                self.0.push(Message { diagnostic, source: Some(Arc::new(sheet)) });
                continue;
            }
            let source = shared.get_or_insert_with(|| Arc::new(source.clone()));
            self.0.push(Message { diagnostic, source: Some(Arc::clone(source)) });
        }
    }

    pub fn extend(&mut self, more: Messages) {
        self.0.extend(more.0);
    }

    /// The value of `result`, or `None` once its error is noted.
    pub fn accept<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Message> {
        self.0.iter()
    }

    pub fn of(&self, severity: Severity) -> impl Iterator<Item = &Message> {
        self.iter().filter(move |message| message.diagnostic.severity == severity)
    }
}

impl From<Diagnostic> for Messages {
    fn from(diagnostic: Diagnostic) -> Messages {
        Messages(vec![Message { diagnostic, source: None }])
    }
}
