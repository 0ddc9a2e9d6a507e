//! Draws diagnostics for people, and lists them for programs.

use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use console::{Term, strip_ansi_codes};
use ruleplay_catalog::Message;
use ruleplay_core::{Diagnostic, Severity, Source, printable};
use serde_json::{Value, json};

use crate::excerpt::Excerpt;
use crate::words::{counted, shorten, wrap};

/// More than this are counted and not drawn: by then the first has scrolled far out of sight.
const MOST_DRAWN: usize = 100;

/// A message may quote a user's word, which can be as long as the file.
const LONGEST_MESSAGE: usize = 600;

const WIDTH_WITHOUT_TERMINAL: usize = 140;
const LEAST_WIDTH: usize = 60;

/// Columns for a line's number, and for the dots at the ends of a line that is cut.
const MARGINS: usize = 13;

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub fn say(line: &str) {
    writeln!(io::stderr(), "{line}").ok();
}

/// Draws a diagnostic on standard error.
pub fn tell(diagnostic: &Diagnostic, source: Option<&Source>) {
    let canvas = Canvas::new(&Term::stderr(), console::colors_enabled_stderr());
    let gap = if diagnostic.span.is_some() { "\n" } else { "" };
    say(&(canvas.draw(diagnostic.severity.as_str(), diagnostic, source) + gap));
}

pub fn tell_all<'a>(messages: impl Iterator<Item = &'a Message>) {
    let mut messages: Vec<_> = messages.collect();
    if messages.len() > MOST_DRAWN {
        // Warnings must not crowd the errors out.
        messages.sort_by_key(|message| message.diagnostic.severity);
    }
    let left_out = messages.split_off(messages.len().min(MOST_DRAWN)).len();
    messages.iter().for_each(|message| tell(&message.diagnostic, message.source.as_deref()));
    if left_out > 0 {
        note(format!("{} not shown; `--json` lists all", counted(left_out as u64, "more message")));
    }
}

pub fn note(message: impl Into<String>) {
    tell(&Diagnostic::new(Severity::Note, None, message), None);
}

pub fn warn(message: impl Into<String>) {
    tell(&Diagnostic::warning(None, message), None);
}

/// Draws a diagnostic as part of a result, under `heading` in place of "error" or "warning".
pub fn for_result(heading: &str, diagnostic: &Diagnostic, source: Option<&Source>) -> String {
    let canvas = Canvas::new(&Term::stdout(), console::colors_enabled());
    canvas.draw(heading, diagnostic, source)
}

/// Draws a diagnostic as plain text, for whatever is no terminal.
pub fn draw_plainly(diagnostic: &Diagnostic, source: Option<&Source>) -> String {
    Canvas { columns: None, colours: false }.draw(diagnostic.severity.as_str(), diagnostic, source)
}

struct Canvas {
    /// The columns of the terminal. Without one, sentences stay whole for those who search them.
    columns: Option<usize>,
    colours: bool,
}

impl Canvas {
    fn new(terminal: &Term, colours: bool) -> Canvas {
        let columns = terminal.size_checked().map(|(_, columns)| usize::from(columns));
        Canvas { columns: columns.map(|columns| columns.max(LEAST_WIDTH)), colours }
    }

    fn draw(&self, heading: &str, diagnostic: &Diagnostic, source: Option<&Source>) -> String {
        if let Some((diagnostic, sheet)) = source.and_then(|it| diagnostic.in_sheet(it)) {
            return self.draw(heading, &diagnostic, Some(&sheet));
        }
        let width = self.columns.unwrap_or(WIDTH_WITHOUT_TERMINAL);
        let clean = |text: &str| printable(&shorten(text, LONGEST_MESSAGE)).into_owned();
        let indented = |text: &str, indent: usize| match self.columns {
            Some(columns) => wrap(&clean(text), columns - indent.min(columns / 2)).join("\n"),
            None => clean(text),
        };
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let title = indented(&diagnostic.message, heading.len() + ": ".len());
        let mut group = Group::with_title(level.with_name(heading).primary_title(title));
        if let Some((source, place)) = source.zip(diagnostic.span) {
            let origin = Origin::path(printable(source.name()))
                .line(source.line(place.start) as usize)
                .char_column(source.column(place.start) as usize);
            let related = diagnostic.related.iter();
            let related = related.map(|it| (AnnotationKind::Context, it.span, Some(&it.message)));
            let marks = [(AnnotationKind::Primary, place, None)].into_iter().chain(related);
            group = group.element(origin).elements(marks.map(|(kind, span, label)| {
                let Excerpt { text, mark } = Excerpt::new(source, span, width - MARGINS);
                Snippet::source(text)
                    .line_start(source.line(span.start) as usize)
                    .annotation(kind.span(mark).label(label.map(|label| clean(label))))
            }));
        }
        let hints =
            diagnostic.hints.iter().map(|hint| Level::HELP.message(indented(hint, MARGINS)));
        let renderer = if self.colours { Renderer::styled() } else { Renderer::plain() };
        // The excerpts fit already, and must not be trimmed again.
        let drawing = renderer.term_width(width * 4).render(&[group.elements(hints)]);
        // The excerpts have no path, since it would come with a column in the cut line.
        let is_empty_path = |line: &&str| strip_ansi_codes(line).trim() == ":::";
        drawing.lines().filter(|line| !is_empty_path(line)).collect::<Vec<_>>().join("\n")
    }
}

pub fn to_json(message: &Message) -> Value {
    let (diagnostic, source) = (&message.diagnostic, message.source.as_deref());
    let place = source.zip(diagnostic.span);
    json!({
        "severity": diagnostic.severity.as_str(),
        "message": diagnostic.message,
        "file": source.map(Source::name),
        "line": place.map(|(source, span)| source.line(span.start)),
        "column": place.map(|(source, span)| source.column(span.start)),
        "hints": diagnostic.hints,
    })
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use ruleplay_core::Span;

    use super::*;

    fn drawn(text: &str, range: Range<usize>) -> String {
        let error = Diagnostic::error(Span::new(range), "wrong");
        let canvas = Canvas { columns: Some(LEAST_WIDTH), colours: false };
        canvas.draw("error", &error, Some(&Source::new("a.bgl", text)))
    }

    #[test]
    fn the_mark_stays_in_place_after_control_characters() {
        let expected = "error: wrong\n --> a.bgl:2:7\n  |\n2 | �[2J� bad {\n  |       ^^^^^";
        assert_eq!(drawn("one\n\x1b[2J\u{9b} bad {\n}\nlast", 11..18), expected);
    }

    #[test]
    fn sentences_are_wrapped_to_the_terminal() {
        let error = Diagnostic::error(None, "word ".repeat(30)).hint("hint ".repeat(30));
        let drawing = Canvas { columns: Some(60), colours: false }.draw("error", &error, None);
        assert!(drawing.lines().all(|line| line.len() <= 60), "{drawing}");
        assert_eq!([drawing.matches("word").count(), drawing.matches("hint").count()], [30, 30]);
    }

    #[test]
    fn any_span_of_any_long_line_is_drawn_small() {
        for unit in ["(", " ", "\t", "é", "漢", "e\u{301}", "🎲x", "\u{1b}"] {
            let text = format!("{}x\n", unit.repeat(3_000));
            let places = [0, 1, 30, 1_500, 2_999, 3_000].map(|units| units * unit.len());
            let places = [&places[..], &[text.len() - 1, text.len()]].concat();
            for (index, &start) in places.iter().enumerate() {
                for &end in &places[index..] {
                    let drawing = drawn(&text, start..end);
                    assert!(drawing.contains('^'), "{unit:?} {start}..{end}:\n{drawing}");
                    assert!(drawing.len() < 400, "{unit:?} {start}..{end}:\n{drawing}");
                }
            }
        }
    }
}
