//! What each column holds, and the line of rules that says so.

use std::collections::BTreeSet;

use ruleplay_bgl_ir::limits;
use ruleplay_core::{Diagnostic, Severity};

use super::headings::{
    IDS, MAYBE_COPIES, NAMES, REMARKS, TEXTS, counts_copies, has_word_of, is_among,
};
use super::role::{Column, Role};
use crate::naming::{Taken, capitalised, quoted, small_first};
use crate::sheet::messages::quote;
use crate::sheet::numbers::{
    are_answers, is_numeric, split_unit, without_times_sign, without_unit,
};
use crate::sheet::rows::{folded, is_blank, key, letters};
use crate::sheet::table::{Table, failure, heading_of};
use crate::sheet::values::items;

/// A column of numbers may have this many words besides, such as `X`.
const MOST_STAND_INS: usize = 5;

#[derive(Default)]
pub(super) struct Guesses {
    pub lines: Vec<String>,
    pub columns: Vec<Column>,
    pub figures: Vec<String>,
    attributes: Taken,
    list_names: Taken,
    /// Each with its words. Columns that share a word share a list, so that rules can compare them.
    lists: Vec<(String, BTreeSet<String>)>,
}

/// One column of the sheet.
struct Cells<'a> {
    column: usize,
    heading: String,
    /// As the rules are to write it.
    quoted: String,
    values: Vec<&'a str>,
}

impl Cells<'_> {
    fn is_mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        !self.values.is_empty()
            && self.values.iter().filter(|it| test(it)).count() * 2 >= self.values.len()
    }

    fn different(&self) -> BTreeSet<String> {
        self.values.iter().map(|it| folded(it)).collect()
    }
}

impl Guesses {
    pub fn of(table: &Table, said: &mut Vec<Diagnostic>) -> Guesses {
        let used: BTreeSet<_> = table
            .rows
            .iter()
            .chain([&table.headings])
            .flat_map(|it| it.cells.keys().copied())
            .filter(|&it| it < table.headings.width)
            .collect();
        let cells = |column| {
            let heading = heading_of(table.headings, column);
            let is_twice = table.headings.texts().filter(|&it| it == heading).count() > 1;
            let quoted = quoted(&if is_twice {
                format!("Column {}", letters(column))
            } else {
                heading.clone()
            });
            Cells { column, heading, quoted, values: table.cells(column).collect() }
        };
        let all: Vec<_> = used.into_iter().map(cells).collect();
        let copies = column_of_copies(table, &all, said);
        let others = || all.iter().filter(|it| Some(it.column) != copies && !it.values.is_empty());
        let has_names = |it: &&Cells| it.different().len() * 4 > table.rows.len() * 3;
        let named = NAMES.split(' ').find_map(|name| others().find(|it| key(&it.heading) == name));
        let named =
            named.or_else(|| others().find(|it| !it.is_mostly(is_numeric)).filter(has_names));
        let mut guesses = Guesses::default();
        for cells in &all {
            let role = match cells.column {
                column if named.is_some_and(|it| it.column == column) => Role::Name,
                column if Some(column) == copies => Role::Copies,
                _ => guesses.role(table, cells, said),
            };
            guesses.columns.push(Column { heading: cells.heading.clone(), role });
        }
        guesses.write_heads(&all);
        guesses
    }

    /// Puts the lines for the name, the copies and the looks before those of the attributes.
    fn write_heads(&mut self, all: &[Cells]) {
        let of = |test: &dyn Fn(&Role) -> bool| {
            Vec::from_iter(
                all.iter()
                    .zip(&self.columns)
                    .filter(|it| test(&it.1.role))
                    .map(|it| it.0.quoted.as_str()),
            )
        };
        let mut names = of(&|it| *it == Role::Name);
        if names.is_empty() {
            // As a person would say: the red one of tier 1.
            names.extend(of(&|it| matches!(it, Role::Word(_))).into_iter().take(2));
            names.extend(of(&|it| matches!(it, Role::Number(_))).into_iter().take(2));
            names.truncate(2);
            names.extend(all.first().map(|it| it.quoted.as_str()).filter(|_| names.is_empty()));
        }
        let [copies, texts, mut images] =
            [Role::Copies, Role::Caption, Role::Image].map(|role| of(&|it| *it == role));
        images.truncate(1);
        let remark = copies.is_empty().then(|| "// Each row is one card. If a column counts copies, name it like this: COPIES \"Copies\"".to_owned());
        let heads =
            [("NAME", names), ("COPIES", copies), ("TEXT", texts), ("IMAGE", images)].into_iter();
        let heads = heads
            .filter(|it| !it.1.is_empty())
            .map(|(word, headings)| format!("{word} {}", headings.join(", ")));
        self.lines.splice(..0, Vec::from_iter(heads.chain(remark)));
    }

    fn role(&mut self, table: &Table, cells: &Cells, said: &mut Vec<Diagnostic>) -> Role {
        let Cells { heading, quoted, values, column } = cells;
        let is_image = |text: &str| {
            [".png", ".jpg", ".jpeg", ".gif", ".webp"]
                .iter()
                .any(|it| text.to_lowercase().ends_with(it))
        };
        let is_list = |text: &&str| items(text).count() > 1;
        let tags: BTreeSet<_> = values.iter().flat_map(|it| items(it)).map(folded).collect();
        let failed = table.rows.iter().find_map(|row| Some((row, failure(row.text(*column))?)));
        let why = if values.is_empty() {
            "it is empty".to_owned()
        } else if has_word_of(REMARKS, heading) {
            "it has notes".to_owned()
        } else if has_word_of(IDS, heading)
            && !cells.is_mostly(is_numeric)
            && cells.different().len() == values.len()
        {
            "it only tells the cards apart".to_owned()
        } else if let Some((row, (problem, fix))) = failed {
            said.push(Diagnostic {
                severity: Severity::Warning,
                ..table.error(row, *column, problem).hint(fix)
            });
            format!("row {} has no value", row.number)
        } else if cells.is_mostly(is_image) {
            return Role::Image;
        } else if are_answers(values.iter().copied()) {
            return Role::YesNo(self.attribute(cells, "", ""));
        } else if let Some(number) = self.numbers(table, cells, said) {
            match number {
                Ok(name) => return Role::Number(name),
                Err(why) => why,
            }
        } else if has_word_of(TEXTS, heading)
            || tags.iter().any(|it| is_prose(it))
            || tags.len() > limits::ENTRIES
        {
            return Role::Caption;
        } else if values.iter().any(is_list) {
            let list = self.list(heading, tags);
            return Role::Tags(self.attribute(cells, &format!("[{list}]"), ""));
        } else {
            let list = self.list(heading, cells.different());
            return Role::Word(self.attribute(cells, "", &format!(" AS {list}")));
        };
        self.lines.push(format!("// {quoted} is not read: {why}."));
        Role::Skipped(why)
    }

    /// `None` if the column is not one of numbers, and else its attribute or why it has none.
    fn numbers(
        &mut self,
        table: &Table,
        cells: &Cells,
        said: &mut Vec<Diagnostic>,
    ) -> Option<Result<String, String>> {
        let units = cells
            .values
            .iter()
            .map(|it| split_unit(it))
            .filter(|it| is_numeric(it.0) && !it.1.is_empty() && !it.1.contains(' '));
        // Letters before a number make a code of it, as in `r01`.
        let follows = |unit: &&str| {
            !unit.contains(char::is_alphabetic) || cells.values.iter().any(|it| it.ends_with(unit))
        };
        let unit = units
            .map(|it| it.1)
            .filter(follows)
            .max_by_key(|it| it.len())
            .filter(|unit| cells.is_mostly(|it| without_unit(it, unit) != it));
        let bare = |text| unit.map_or(text, |unit| without_unit(text, unit));
        let others: BTreeSet<_> =
            cells.values.iter().copied().filter(|it| !is_numeric(bare(it))).collect();
        let numbers = cells.values.iter().filter(|it| !others.contains(*it)).count();
        if numbers * 2 < cells.values.len() || others.len() > MOST_STAND_INS {
            return None;
        }
        let filled = table
            .rows
            .iter()
            .map(|row| (row, row.text(cells.column)))
            .filter(|it| !is_blank(it.1) && !others.contains(it.1));
        let read = filled.map(|(row, text)| {
            table.tab.notation.read(bare(text)).map_err(|flaw| {
                format!("{} in row {} {}", quote(text), row.number, flaw.explanation().0)
            })
        });
        let read: Vec<_> = match read.collect() {
            Ok(read) => read,
            Err(why) => return Some(Err(why)),
        };
        let mut rest = unit.map(|it| format!(" UNIT {}", quoted(it))).unwrap_or_default();
        if !others.is_empty() {
            let stand_ins =
                Vec::from_iter(others.iter().map(|it| format!("{} = null", quoted(it))));
            rest += &format!(
                " WITH {}  // null is no number: give one, or test for it in the rules",
                stand_ins.join(", ")
            );
            let message = format!(
                "{} has {} among its numbers",
                quote(&cells.heading),
                Vec::from_iter(others.iter().map(|it| quote(it))).join(", ")
            );
            said.push(
                Diagnostic::warning(table.headings.span_of(cells.column), message)
                    .hint("say in the rules, after `WITH`, what that stands for"),
            );
        }
        let name = self.attribute(cells, "", &rest);
        let is_numbering = has_word_of(IDS, &cells.heading)
            || (read.len() > 3 && read.windows(2).all(|it| it[0].checked_add(1) == Some(it[1])));
        self.figures.extend((others.is_empty() && !is_numbering).then(|| name.clone()));
        Some(Ok(name))
    }

    /// Returns its name.
    fn attribute(&mut self, cells: &Cells, index: &str, rest: &str) -> String {
        let name = match small_first(&name_of(cells)) {
            // A card's own `deck` says where it lies.
            name if name == "deck" => "deckName".to_owned(),
            name => name,
        };
        let name = self.attributes.unique(name);
        self.lines.push(format!("{name}{index} = {}{rest}", cells.quoted));
        name
    }

    fn list(&mut self, heading: &str, words: BTreeSet<String>) -> String {
        if let Some((name, known)) = self.lists.iter_mut().find(|it| !it.1.is_disjoint(&words)) {
            known.extend(words);
            return name.clone();
        }
        let name =
            self.list_names.unique(capitalised(heading).unwrap_or_else(|| "Words".to_owned()));
        self.lists.push((name.clone(), words));
        name
    }
}

fn name_of(cells: &Cells) -> String {
    capitalised(&cells.heading).unwrap_or_else(|| match cells.heading.as_str() {
        "#" => "Number".to_owned(),
        _ => format!("Column{}", letters(cells.column)),
    })
}

fn column_of_copies(table: &Table, all: &[Cells], said: &mut Vec<Diagnostic>) -> Option<usize> {
    let numeric =
        || all.iter().filter(|it| it.is_mostly(|text| is_numeric(without_times_sign(text))));
    let mut sure = numeric().filter(|it| counts_copies(&it.heading));
    let first = sure.next();
    let doubt = if first.is_some() {
        sure.next()
    } else {
        numeric().find(|it| is_among(MAYBE_COPIES, &key(&it.heading)))
    };
    if let Some(Cells { heading, quoted, column, .. }) = doubt {
        let warning = Diagnostic::warning(
            table.headings.span_of(*column),
            format!("{} was taken for a value on the cards", quote(heading)),
        );
        said.push(
            warning.hint(format!("if it counts copies, write `COPIES {quoted}` in the rules")),
        );
    }
    first.map(|it| it.column)
}

fn is_prose(text: &str) -> bool {
    text.split(' ').count() > 3 || text.chars().count() > 30
}
