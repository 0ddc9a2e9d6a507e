//! What each column holds, and its cells as values of BGL.

use std::collections::{BTreeSet, HashMap};

use ruleplay_bgl_ir::limits;
use ruleplay_core::{Diagnostic, Severity};

use super::headings::{CardTable, Heading, Marker};
use super::messages::{HOW_TO_SKIP, quote};
use super::numbers::is_numeric;
use super::rows::{folded, is_blank, letters};
use crate::naming::{Taken, capitalised, small_first};

/// The strings are names of attributes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Name,
    Copies,
    Caption,
    Comment,
    Skipped,
    Number(String),
    YesNo(String),
    Word(String),
}

/// Headings of what a card says, and of what only its designer reads.
const TEXTS: &[&str] =
    &["text", "rules", "rule", "rulestext", "cardtext", "effecttext", "abilitytext", "description"];
const REMARKS: &[&str] = &[
    "note",
    "notes",
    "comment",
    "comments",
    "remarks",
    "flavor",
    "flavour",
    "flavortext",
    "flavourtext",
    "art",
    "artist",
    "image",
    "designernotes",
];

const YES: &[&str] =
    &["yes", "y", "true", "x", "✓", "✔", "☑", "✅", "ja", "wahr", "oui", "vrai", "sí"];
const NO: &[&str] = &["no", "n", "false", "✗", "✘", "☐", "❌", "nein", "falsch", "non", "faux"];

pub(super) struct Values {
    /// In the order of the table's columns.
    pub roles: Vec<Role>,
    /// By row.
    pub faces: Vec<Face>,
    pub lists: Vec<List>,
}

/// All that a card is but its name.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Face {
    pub caption: String,
    /// Each as `cost = 3`.
    pub attributes: Vec<String>,
    pub comments: Vec<String>,
}

pub(super) struct List {
    pub name: String,
    /// The name of each, and how the sheet writes it.
    pub members: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Names,
    Copies,
    Nothing,
    Text,
    Numbers,
    YesNo,
    Words,
}

pub(super) fn is_prose(text: &str) -> bool {
    text.split(' ').count() > 3 || text.chars().count() > 30
}

fn yes_or_no(text: &str) -> Option<bool> {
    let text = folded(text);
    let is = |words: &[&str]| words.contains(&text.as_str());
    (is(YES) || is(NO)).then(|| is(YES))
}

/// `#REF!`, `#N/A`, `#NAME?`
fn is_failed_formula(text: &str) -> bool {
    text == "#N/A" || (text.starts_with('#') && text.ends_with(['!', '?']) && !text.contains(' '))
}

impl Values {
    pub fn read(table: &CardTable, diagnostics: &mut Vec<Diagnostic>) -> Values {
        let held: Vec<_> = table.columns.iter().map(|heading| holds(table, heading)).collect();
        let of_kind = |kind| table.columns.iter().zip(&held).filter(move |&(_, &it)| it == kind);
        let texts = of_kind(Holds::Text).map(|(heading, _)| heading);
        let caption = texts
            .filter(|heading| !REMARKS.contains(&heading.key.as_str()))
            .min_by_key(|heading| !TEXTS.contains(&heading.key.as_str()));
        let words =
            Words::of(table, of_kind(Holds::Words).map(|(heading, _)| heading), diagnostics);

        let mut faces = vec![Face::default(); table.rows.len()];
        let (mut roles, mut taken) = (Vec::new(), Taken::default());
        for (heading, &holds) in table.columns.iter().zip(&held) {
            let mut column =
                Reader { table, heading, faces: &mut faces, taken: &mut taken, diagnostics };
            if holds != Holds::Nothing && column.refuse_failed_formulas() {
                continue;
            }
            roles.push(match holds {
                Holds::Names => Role::Name,
                Holds::Copies => Role::Copies,
                Holds::Nothing => Role::Skipped,
                Holds::Text if caption.is_some_and(|it| it.column == heading.column) => {
                    column.captions()
                }
                Holds::Text => column.comments(),
                Holds::Numbers => column.numbers(),
                Holds::YesNo => Role::YesNo(column.attribute(|text| {
                    u8::from(text == "1" || yes_or_no(text) == Some(true)).to_string()
                })),
                Holds::Words => Role::Word(column.attribute(|text| words.name(text))),
            });
        }
        Values { roles, faces, lists: words.lists }
    }
}

fn holds(table: &CardTable, heading: &Heading) -> Holds {
    let cells = table.cells(heading).filter(|text| !is_blank(text));
    let (all, numbers) = (cells.clone().count(), cells.clone().filter(|it| is_numeric(it)).count());
    let has = |word: &str| cells.clone().any(|text| text.eq_ignore_ascii_case(word));
    let is_answer = |text: &str| yes_or_no(text).is_some() || text == "0" || text == "1";
    let key = heading.key.as_str();
    match heading.marker {
        _ if table.names == Some(heading.column) => Holds::Names,
        _ if table.copies == Some(heading.column) => Holds::Copies,
        Some(Marker::Skip) => Holds::Nothing,
        _ if all == 0 => Holds::Nothing,
        Some(Marker::Words) => Holds::Words,
        Some(Marker::Text) => Holds::Text,
        None if TEXTS.contains(&key) || REMARKS.contains(&key) => Holds::Text,
        // An `X` is a tick, but beside numbers or a `Y` it is a letter.
        None if numbers < all
            && cells.clone().all(is_answer)
            && !(has("x") && (has("y") || numbers > 0)) =>
        {
            Holds::YesNo
        }
        None if numbers * 2 >= all => Holds::Numbers,
        None if cells.clone().any(is_prose) => Holds::Text,
        None => Holds::Words,
    }
}

/// Puts one column onto the faces.
struct Reader<'a> {
    table: &'a CardTable<'a>,
    heading: &'a Heading,
    faces: &'a mut [Face],
    taken: &'a mut Taken,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    fn cells(&mut self) -> impl Iterator<Item = (&mut Face, &'a str)> {
        let column = self.heading.column;
        self.faces.iter_mut().zip(self.table.rows.iter().map(move |row| row.text(column)))
    }

    fn refuse_failed_formulas(&mut self) -> bool {
        let mut rows = self.table.rows.iter();
        let failed = rows.find(|row| is_failed_formula(row.text(self.heading.column)));
        if let Some(row) = failed {
            let error = self.heading.error(row, "is what a failed formula leaves");
            self.diagnostics.push(error.hint("mend it in the spreadsheet, and save it again"));
        }
        failed.is_some()
    }

    fn captions(&mut self) -> Role {
        let cells = self.cells().filter(|(_, text)| !is_blank(text));
        cells.for_each(|(face, text)| text.clone_into(&mut face.caption));
        Role::Caption
    }

    fn comments(&mut self) -> Role {
        let heading = quote(&self.heading.text).replace('`', "");
        let cells = self.cells().filter(|(_, text)| !is_blank(text));
        cells.for_each(|(face, text)| face.comments.push(format!("{heading}: {text}")));
        Role::Comment
    }

    fn numbers(&mut self) -> Role {
        let (heading, notation) = (self.heading, self.table.notation);
        let (blank, filled): (Vec<_>, Vec<_>) =
            self.table.rows.iter().copied().partition(|row| is_blank(row.text(heading.column)));
        for row in filled {
            if let Err(flaw) = notation.read(row.text(heading.column)) {
                let (problem, fix) = flaw.explanation();
                let otherwise = "or end the heading with `(words)` to keep its cells as they are \
                                 written, or with `(skip)` to leave it out";
                self.diagnostics.push(heading.error(row, problem).hint(fix).hint(otherwise));
            }
        }
        if let [first, others @ ..] = &blank[..] {
            let more = if others.is_empty() {
                String::new()
            } else {
                format!(" and {} more", others.len())
            };
            let (heading, row) = (quote(&heading.text), first.number);
            let message = format!("{heading} has no number in row {row}{more}, so 0 was taken");
            self.diagnostics.push(Diagnostic::new(Severity::Note, None, message));
        }
        Role::Number(self.attribute(|text| notation.read(text).unwrap_or(0).to_string()))
    }

    /// Returns its name.
    fn attribute(&mut self, value: impl Fn(&str) -> String) -> String {
        let wanted = match small_first(&name_of(self.heading)) {
            // A card's own `deck` says where it lies.
            name if name == "deck" => "deckName".to_owned(),
            name => name,
        };
        let name = self.taken.unique(wanted);
        for (face, text) in self.cells() {
            face.attributes.push(format!("{name} = {}", value(text)));
        }
        name
    }
}

fn name_of(heading: &Heading) -> String {
    capitalised(&heading.text).unwrap_or_else(|| match heading.text.as_str() {
        "#" => "Number".to_owned(),
        _ => format!("Column{}", letters(heading.column)),
    })
}

/// The `NAMES` lists. Columns that share a word share a list, so that rules can compare them.
#[derive(Default)]
struct Words {
    lists: Vec<List>,
    /// By the cell's folded text.
    names: HashMap<String, String>,
}

impl Words {
    fn of<'a>(
        table: &CardTable,
        columns: impl Iterator<Item = &'a Heading>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Words {
        let mut groups: Vec<(Vec<&Heading>, BTreeSet<String>)> = Vec::new();
        for heading in columns {
            let cells = table.cells(heading).filter(|text| !is_blank(text));
            let own: BTreeSet<_> = cells.map(folded).collect();
            let mut joined = (vec![heading], own.clone());
            for (headings, words) in groups.extract_if(.., |(_, words)| !words.is_disjoint(&own)) {
                joined.0.extend(headings);
                joined.1.extend(words);
            }
            joined.0.sort_by_key(|heading| heading.column);
            groups.push(joined);
        }
        groups.sort_by_key(|(headings, _)| headings[0].column);

        let (mut words, mut lists, mut members) =
            (Words::default(), Taken::default(), Taken::default());
        for (headings, different) in groups {
            if different.len() > limits::NUMBERS {
                let (heading, most) = (quote(&headings[0].text), limits::NUMBERS);
                let message = format!("{heading} has more than {most} different words");
                let span = table.headings.span_of(headings[0].column);
                diagnostics.push(Diagnostic::error(span, message).hint(HOW_TO_SKIP));
            }
            let list = List { name: lists.unique(name_of(headings[0])), members: Vec::new() };
            words.add(list, headings.iter().flat_map(|it| table.cells(it)), &mut members);
        }
        words
    }

    fn add<'a>(&mut self, mut list: List, cells: impl Iterator<Item = &'a str>, taken: &mut Taken) {
        for text in cells.filter(|text| !is_blank(text)) {
            self.names.entry(folded(text)).or_insert_with(|| {
                let wanted = capitalised(text).unwrap_or_else(|| "Symbol".to_owned());
                let name = taken.unique(wanted);
                list.members.push((name.clone(), text.to_owned()));
                name
            });
        }
        self.lists.push(list);
    }

    fn name(&self, text: &str) -> String {
        self.names.get(&folded(text)).map_or("null", String::as_str).to_owned()
    }
}
