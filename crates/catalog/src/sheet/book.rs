//! A spreadsheet's file, of any format, and where rules find theirs.

use std::path::{Path, PathBuf};

use ruleplay_core::{Diagnostic, Source};

use super::numbers::Notation;
use super::rows::{Row, Sheet, split};
use super::workbook::{self, MOST_BYTES, Workbook};
use crate::paths::ends_in;
use crate::text::{decode, tidy, too_large};
use crate::{Beside, MAX_FILE_BYTES, Messages, Syntax, normalise};

const WORKBOOKS: [&str; 3] = [".xlsx", ".xlsm", ".ods"];
const OTHER_WORKBOOKS: [&str; 5] = [".xls", ".xlsb", ".fods", ".numbers", ".gsheet"];

pub fn is_sheet(path: &Path) -> bool {
    WORKBOOKS.iter().chain(&[".csv", ".tsv"]).any(|ending| ends_in(path, ending))
}

pub struct Book {
    pub(super) name: String,
    contents: Contents,
}

enum Contents {
    Text(Source),
    Workbook(Box<Workbook>),
}

/// One tab. A workbook's has the text that it would be saved with as CSV.
pub(super) struct Tab {
    pub source: Source,
    pub sheet: Sheet,
    pub notation: Notation,
}

impl Book {
    /// Of a file that the user has named themselves, wherever it lies.
    pub fn read(path: &Path, messages: &mut Messages) -> Option<Book> {
        let bytes = messages.accept(crate::text::read_up_to(path, MOST_BYTES))?;
        Book::of(&path.display().to_string(), bytes, messages)
    }

    /// The error is why it cannot be read.
    pub fn beside(
        rules: &Beside,
        name: &str,
        messages: &mut Messages,
    ) -> Result<Option<Book>, String> {
        Ok(Book::of(name, rules.read(name, MOST_BYTES)?, messages))
    }

    pub fn of(name: &str, bytes: Vec<u8>, messages: &mut Messages) -> Option<Book> {
        let is_called = |endings: &[&str]| endings.iter().any(|it| ends_in(Path::new(name), it));
        let refusal = |why: String| Diagnostic::error(None, format!("`{name}` {why}"));
        let contents = if is_called(&OTHER_WORKBOOKS) {
            let error = refusal("is in a format that Ruleplay cannot read".to_owned());
            return messages.accept(Err(error.hint("save or download it as .xlsx, .ods or CSV")));
        } else if is_called(&WORKBOOKS) || bytes.starts_with(workbook::SIGNATURE) {
            Contents::Workbook(Box::new(messages.accept(Workbook::open(bytes).map_err(refusal))?))
        } else if bytes.len() as u64 > MAX_FILE_BYTES {
            return messages.accept(Err(too_large(name)));
        } else {
            let source = Source::new(name, tidy(&decode(name, &bytes, messages)?));
            Contents::Text(normalise(&source, Syntax::Sheet, messages)?)
        };
        Some(Book { name: name.to_owned(), contents })
    }

    /// Each with whether it is visible. A text has none.
    pub(super) fn tabs(&self) -> Vec<(String, bool)> {
        match &self.contents {
            Contents::Text(_) => Vec::new(),
            Contents::Workbook(workbook) => workbook.tabs(),
        }
    }

    /// `tab` is one of [`Book::tabs`], if there are any.
    pub(super) fn tab(
        &mut self,
        tab: &str,
        is_headings: &dyn Fn(&Row) -> bool,
        messages: &mut Messages,
    ) -> Option<Tab> {
        let name = if self.tabs().len() > 1 {
            format!("{} ({tab})", self.name)
        } else {
            self.name.clone()
        };
        let (source, separator) = match &mut self.contents {
            Contents::Text(source) => (source.clone(), None),
            Contents::Workbook(workbook) => {
                let text = workbook
                    .as_csv(tab)
                    .map_err(|why| Diagnostic::error(None, format!("`{name}` {why}")));
                (Source::new(name, messages.accept(text)?), Some(b','))
            }
        };
        let sheet = split(source.text(), separator, is_headings);
        let sheet = sheet.map_err(|error| messages.add_about(&source, [error])).ok()?;
        let notation =
            if separator.is_some() { Notation::OF_WORKBOOK } else { Notation::of(&sheet) };
        Some(Tab { source, sheet, notation })
    }
}

/// Gives rules the sheets that they name.
pub struct Folder {
    beside: Beside,
    /// Where each that was asked for is, or would be.
    pub paths: Vec<PathBuf>,
    books: Vec<(String, Book)>,
    stand_in: Option<Book>,
}

impl Folder {
    pub fn of(rules: impl Into<Beside>) -> Folder {
        Folder { beside: rules.into(), paths: Vec::new(), books: Vec::new(), stand_in: None }
    }

    /// With this book in place of the first file that the rules name.
    #[must_use]
    pub fn with(self, book: Book) -> Folder {
        Folder { stand_in: Some(book), ..self }
    }

    /// `Ok(None)` if `messages` say what is wrong in the file.
    pub(super) fn book(
        &mut self,
        name: &str,
        messages: &mut Messages,
    ) -> Result<Option<&mut Book>, String> {
        if self.books.iter().all(|it| it.0 != name) {
            self.paths.extend(self.beside.place_of(name));
            let book = match self.stand_in.take() {
                Some(book) => Some(book),
                None => Book::beside(&self.beside, name, messages)?,
            };
            self.books.extend(book.map(|it| (name.to_owned(), it)));
        }
        Ok(self.books.iter_mut().find(|it| it.0 == name).map(|it| &mut it.1))
    }
}
