//! Each row as a card: its name, its copies and its face.

use std::collections::HashMap;

use ruleplay_bgl::spaced;
use ruleplay_bgl_ir::limits;
use ruleplay_bgl_syntax::ast::{Meaning, Sheet};
use ruleplay_core::{Diagnostic, Source};

use super::effects::{Keywords, code};
use super::lists::Lists;
use super::messages::quote;
use super::numbers::{is_numeric, without_times_sign};
use super::rows::{Row, folded, is_blank, key, letters};
use super::table::{Said, Table, heading_of};
use super::values::{Attribute, Value};
use crate::naming::{Taken, capitalised, quoted, spelt};

/// Under these headings a number needs no word before it, after a suit.
const RANKS: [&str; 3] = ["rank", "value", "number"];
/// More would hide the first.
const MOST_ERRORS: usize = 200;

pub(super) struct Card {
    pub name: String,
    /// As the sheet has it, where the name does not show that.
    pub title: Option<String>,
    pub row: usize,
    pub copies: usize,
    pub column_of_copies: Option<usize>,
    pub face: Face,
}

/// All that a card is but its name, with the column that each part is from.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Face {
    pub looks: Vec<(usize, String)>,
    pub attributes: Vec<(String, Value)>,
    /// Code, between what opens and closes it.
    pub parts: Vec<(usize, String, String, &'static str)>,
}

pub(super) struct Reader<'a> {
    table: &'a Table<'a>,
    sheet: &'a Sheet,
    keywords: &'a Keywords,
    attributes: Vec<Attribute<'a>>,
    /// In the order in which a card's braces take them: the column, what it means, and what opens it.
    parts: Vec<(usize, &'a Meaning, String)>,
    names: Vec<usize>,
    texts: Vec<usize>,
    copies: Option<usize>,
    looks: Vec<(usize, &'static str)>,
}

impl<'a> Reader<'a> {
    pub fn new(
        table: &'a Table<'a>,
        (rules, sheet): (&'a Source, &'a Sheet),
        keywords: &'a Keywords,
    ) -> Self {
        let (mut attributes, mut parts) = (Vec::new(), Vec::new());
        for named in &sheet.columns {
            let opening = match &named.meaning {
                Meaning::Attribute(it) => {
                    attributes.push(Attribute::new(table, rules, (named, it)));
                    continue;
                }
                Meaning::Action => "ACTION {".to_owned(),
                Meaning::Condition => "CONDITION (".to_owned(),
                Meaning::Trigger(span) => format!("{}\n{{", rules.slice(*span)),
                _ => continue,
            };
            parts.push((table.column(&named.headings[0]), &named.meaning, opening));
        }
        parts.sort_by_key(|it| *it.1 == Meaning::Condition);
        let columns = |meaning| table.columns(sheet, &meaning);
        let looks = [(Meaning::Color, "COLOR"), (Meaning::Image, "IMAGE")].into_iter();
        let looks =
            looks.filter_map(|(meaning, word)| Some((columns(meaning).pop()?, word))).collect();
        let (names, texts, copies) =
            (columns(Meaning::Name), columns(Meaning::Text), columns(Meaning::Copies).pop());
        Reader { table, sheet, keywords, attributes, parts, names, texts, copies, looks }
    }

    /// Rows that say the same are one kind. `room` is the text that all sheets together may still have.
    pub fn cards(
        &self,
        (lists, taken): (&mut Lists, &mut Taken),
        room: &mut usize,
        said: &mut Said,
    ) -> Vec<Card> {
        let (mut cards, mut titles, mut seen) =
            (Vec::<Card>::new(), Vec::new(), HashMap::<_, usize>::new());
        let mut errors = 0;
        for row in &self.table.rows {
            let Some(left) = room.checked_sub(self.size_of(row)) else {
                said.of_rules.push(Diagnostic::error(
                    self.sheet.file.span,
                    "these cards have too much text for one game",
                ));
                break;
            };
            *room = left;
            let read =
                self.copies_of(row, said).and_then(|copies| Ok((copies, self.face(row, lists)?)));
            let (copies, face) = match read {
                Ok(read) => read,
                Err(error) => {
                    said.of_sheet.extend((errors < MOST_ERRORS).then_some(error));
                    errors += 1;
                    continue;
                }
            };
            let title = self.title(row);
            let at = *seen.entry((folded(&title), face.clone())).or_insert(cards.len());
            if let Some(earlier) = cards.get_mut(at) {
                (earlier.copies, earlier.column_of_copies) = (earlier.copies + copies, None);
                continue;
            }
            cards.push(Card {
                name: String::new(),
                title: None,
                row: row.number,
                copies,
                column_of_copies: self.copies,
                face,
            });
            titles.push((title, *row));
        }
        self.name_all(&mut cards, &titles, taken, said);
        let (sum, file) = (cards.iter().map(|it| it.copies).sum::<usize>(), self.sheet.file.span);
        if sum > limits::CARDS {
            said.of_rules.push(Diagnostic::error(
                file,
                format!("the copies add up to {sum}, and a game can have {}", limits::CARDS),
            ));
        } else if cards.is_empty() && !said.of_sheet.iter().any(Diagnostic::is_error) {
            said.of_rules.push(Diagnostic::error(
                file,
                format!(
                    "there are no cards below the headings in row {}",
                    self.table.headings.number
                ),
            ));
        }
        cards
    }

    /// At most. Rules may read one cell many times.
    fn size_of(&self, row: &Row) -> usize {
        let columns = self.texts.iter().chain(self.parts.iter().map(|it| &it.0));
        columns.map(|&it| row.text(it).len()).sum::<usize>()
            + 8 * self.sheet.columns.iter().map(|it| it.headings.len()).sum::<usize>()
    }

    /// `Fire imp`; or of several columns, `red Tier 1`.
    fn title(&self, row: &Row) -> String {
        let part = |(at, &column): (usize, &usize)| {
            let (text, heading) = (row.text(column), heading_of(self.table.headings, column));
            let is_bare = (at > 0 && RANKS.contains(&&*key(&heading))) || self.names.len() == 1;
            (!text.is_empty()).then(|| {
                if is_numeric(text) && !is_bare {
                    format!("{heading} {text}")
                } else {
                    text.to_owned()
                }
            })
        };
        Vec::from_iter(self.names.iter().enumerate().filter_map(part)).join(" ")
    }

    fn name_all(
        &self,
        cards: &mut [Card],
        titles: &[(String, &Row)],
        taken: &mut Taken,
        said: &mut Said,
    ) {
        let wanted = |(title, row): &(String, &Row)| {
            let stem = if title.starts_with(char::is_numeric) {
                format!("Card {title}")
            } else {
                title.clone()
            };
            capitalised(&stem).unwrap_or_else(|| format!("Row{}", row.number))
        };
        let (mut counts, mut met) = (HashMap::<_, usize>::new(), HashMap::<_, usize>::new());
        titles.iter().for_each(|it| *counts.entry(wanted(it)).or_default() += 1);
        for (card, it @ (title, row)) in cards.iter_mut().zip(titles) {
            let (mut name, is_made_up) = (wanted(it), self.names.len() > 1);
            if is_made_up && counts[&name] > 1 {
                let earlier = met.entry(name.clone()).or_default();
                name += &letters(std::mem::replace(earlier, *earlier + 1));
            }
            card.name = taken.unique(name.clone());
            if card.name != name {
                let message = format!(
                    "row {}: {} became `{}`, since `{name}` is taken",
                    row.number,
                    quote(title),
                    card.name
                );
                said.of_sheet.push(
                    Diagnostic::warning(row.span_of(self.names[0]), message)
                        .hint("give the card a name of its own"),
                );
            }
            card.title = (!is_made_up && spaced(&card.name) != *title).then(|| title.clone());
        }
    }

    fn copies_of(&self, row: &Row, said: &mut Said) -> Result<usize, Diagnostic> {
        let Some(column) = self.copies else { return Ok(1) };
        if row.text(column).is_empty() {
            let message = format!(
                "row {}, column {}: this is empty, so 1 was taken",
                row.number,
                quote(self.table.headings.text(column))
            );
            said.of_sheet.push(
                Diagnostic::warning(row.span, message).hint("write `0` to leave the card out"),
            );
            return Ok(1);
        }
        let problem = match self
            .table
            .tab
            .notation
            .read(without_times_sign(row.text(column)))
            .map(usize::try_from)
        {
            Ok(Ok(count)) => return Ok(count),
            Ok(Err(_)) => "is below zero",
            Err(flaw) => flaw.explanation().0,
        };
        Err(self
            .table
            .error(row, column, problem)
            .hint("write how many copies the deck has, in digits alone"))
    }

    fn face(&self, row: &Row, lists: &mut Lists) -> Result<Face, Diagnostic> {
        let lines = |column: usize| {
            row.cells.get(&column).map(|it| it.lines.as_str()).filter(|it| !is_blank(it))
        };
        let text = |&column: &usize| match self.texts.len() {
            1 => lines(column).map(str::to_owned),
            _ => Some(format!("{}: {}", heading_of(self.table.headings, column), lines(column)?)),
        };
        let caption = Vec::from_iter(self.texts.iter().filter_map(text)).join("\n");
        let mut face = Face::default();
        face.looks.extend((!caption.is_empty()).then(|| (self.texts[0], quoted(&caption))));
        face.looks.extend(self.looks.iter().filter_map(|&(column, word)| {
            Some((column, format!("{word} {}", quoted(lines(column)?))))
        }));
        for attribute in &self.attributes {
            face.attributes
                .push((spelt(&attribute.declared.name.text), attribute.read(row, lists)?));
        }
        for (column, meaning, opening) in &self.parts {
            let Some(cell) = lines(*column) else { continue };
            let (read, closing) = if **meaning == Meaning::Condition {
                (code(cell), ")")
            } else {
                (self.keywords.actions(cell), "}")
            };
            let read =
                read.map_err(|(problem, fix)| self.table.error(row, *column, &problem).hint(fix))?;
            face.parts.push((*column, opening.clone(), read, closing));
        }
        Ok(face)
    }
}
