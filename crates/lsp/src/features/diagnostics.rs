//! The errors and warnings of `ruleplay check`.

use gen_lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Range,
};
use ruleplay_catalog::sheet::Folder;
use ruleplay_catalog::{DeckText, Engine, Format, Input, Message, Messages, Options};
use ruleplay_core::{Label, Severity, Span};

use crate::document::{Document, Language};

pub fn of(document: &Document) -> Vec<Diagnostic> {
    check(document).iter().map(|message| shown(document, message)).collect()
}

pub fn check(document: &Document) -> Messages {
    let (name, mut messages) = (&document.uri.0, Messages::default());
    let mut open = |format, engine| {
        let options = Options { engine, ..Options::default() };
        let mut input = Some(Input::new(format, name, &document.text));
        if let Some(beside) = &document.beside {
            input =
                input.and_then(|it| it.with_sheets(&mut Folder::of(beside.clone()), &mut messages));
        }
        input.and_then(|it| it.open(&options, &mut messages));
    };
    match document.language {
        // Native code would add only time.
        Language::Bgl => open(Format::Bgl, Some(Engine::Interpreter)),
        Language::Baba => open(Format::Baba, None),
        Language::Deck => {
            DeckText::new(name, &document.text).read(&Default::default(), &mut messages);
        }
    }
    messages
}

pub fn shown(document: &Document, Message { diagnostic, source }: &Message) -> Diagnostic {
    let range = |span: Option<Span>| match source.as_ref().zip(span) {
        Some((source, span)) if document.has(source, span) => document.range_in(source, span),
        Some(_) => document.range_of_sheet(),
        None => Range::default(),
    };
    let related = |label: &Label| DiagnosticRelatedInformation {
        location: Location { uri: document.uri.clone(), range: range(Some(label.span)) },
        message: label.message.clone(),
    };
    let related: Vec<_> = diagnostic.related.iter().map(related).collect();
    let hints = diagnostic.hints.iter();
    let sheet = source
        .iter()
        .map(|it| it.name())
        .find(|&it| it != document.uri.0 && !diagnostic.message.starts_with(it));
    let message = sheet.map_or(String::new(), |it| format!("{it}, ")) + &diagnostic.message;
    let message = hints.fold(message, |text, hint| text + "\nhelp: " + hint);
    Diagnostic {
        range: range(diagnostic.span),
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Note => DiagnosticSeverity::Information,
        }),
        source: Some("ruleplay".to_owned()),
        message: gen_lsp_types::Message::String(message),
        related_information: (!related.is_empty()).then_some(related),
        ..Diagnostic::default()
    }
}
