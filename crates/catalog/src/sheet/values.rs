//! The cells of one attribute, as values of BGL.

use ruleplay_bgl_syntax::ast::{Columns, SheetAttribute};
use ruleplay_core::{Diagnostic, Source};

use super::lists::Lists;
use super::numbers::{Flaw, are_answers, without_times_sign, without_unit, yes_or_no};
use super::rows::{Row, folded, is_blank};
use super::table::{Table, heading_of};

/// What is wrong with a cell, and how to mend it.
type Problem = (String, String);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Value {
    One(usize, String),
    /// For some members of a list, by their places: the column, and the value. The rest are 0.
    Entries(String, Vec<(usize, usize, String)>),
}

pub(super) struct Attribute<'a> {
    pub declared: &'a SheetAttribute,
    table: &'a Table<'a>,
    rules: &'a Source,
    columns: Vec<usize>,
    has_answers: bool,
}

/// Of a cell such as `fly; swim`.
pub(super) fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ';', '/', '|', '\n', '、', '，']).map(str::trim).filter(|it| !is_blank(it))
}

impl<'a> Attribute<'a> {
    pub fn new(
        table: &'a Table<'a>,
        rules: &'a Source,
        (named, declared): (&Columns, &'a SheetAttribute),
    ) -> Self {
        let columns: Vec<_> = named.headings.iter().map(|it| table.column(it)).collect();
        let has_answers = declared.stand_ins.is_empty()
            && are_answers(columns.iter().flat_map(|&it| table.cells(it)));
        Attribute { declared, table, rules, columns, has_answers }
    }

    pub fn read(&self, row: &Row, lists: &mut Lists) -> Result<Value, Diagnostic> {
        let at = |column| {
            move |(problem, fix): Problem| self.table.error(row, column, &problem).hint(fix)
        };
        let first = self.columns[0];
        let Some(list) = &self.declared.entries else {
            return Ok(Value::One(first, self.value(row.text(first), lists).map_err(at(first))?));
        };
        lists.all.entry(list.text.clone()).or_default();
        if let [_] = self.columns[..] {
            let mut entries = Vec::new();
            for item in items(row.cells.get(&first).map_or("", |it| &it.lines)) {
                let (count, word) = self.counted(item);
                entries.push((lists.place(&list.text, word).map_err(at(first))?, count));
            }
            entries.sort_unstable();
            let sums = entries.chunk_by(|a, b| a.0 == b.0);
            let sums = sums.map(|same| {
                (same[0].0, first, same.iter().map(|it| it.1).sum::<i64>().to_string())
            });
            return Ok(Value::Entries(list.text.clone(), sums.collect()));
        }
        let entry = |&column: &usize| {
            let place = lists
                .place(&list.text, &heading_of(self.table.headings, column))
                .map_err(at(column))?;
            Ok((place, column, self.value(row.text(column), lists).map_err(at(column))?))
        };
        Ok(Value::Entries(
            list.text.clone(),
            self.columns.iter().map(entry).collect::<Result<_, Diagnostic>>()?,
        ))
    }

    /// `2 wood`, `wood ×2` and `wood`.
    fn counted<'t>(&self, item: &'t str) -> (i64, &'t str) {
        let number =
            |text| self.table.tab.notation.read(without_times_sign(text)).ok().map(i64::from);
        let before = item.split_once(' ').and_then(|(count, word)| Some((number(count)?, word)));
        let after = || {
            item.rsplit_once(' ')
                .and_then(|(word, count)| Some((number(count)?, word.trim_end_matches(':'))))
        };
        before.or_else(after).unwrap_or((1, item))
    }

    fn value(&self, text: &str, lists: &mut Lists) -> Result<String, Problem> {
        let SheetAttribute { name, words, unit, stand_ins, .. } = self.declared;
        if let Some((_, value)) =
            stand_ins.iter().find(|it| folded(it.0.value.trim()) == folded(text))
        {
            return Ok(self.rules.slice(*value).split_whitespace().collect());
        }
        match words {
            Some(list) if is_blank(text) => {
                lists.all.entry(list.text.clone()).or_default();
                Ok("null".to_owned())
            }
            Some(list) => {
                lists.place(&list.text, text).map(|at| lists.all[&list.text].members[at].0.clone())
            }
            None if self.has_answers => {
                Ok((text == "1" || yes_or_no(text) == Some(true)).to_string())
            }
            None if is_blank(text) => Ok("0".to_owned()),
            None => {
                let number = self
                    .table
                    .tab
                    .notation
                    .read(unit.as_ref().map_or(text, |it| without_unit(text, &it.value)));
                number.map(|it| it.to_string()).map_err(|flaw| {
                    let (problem, fix) = flaw.explanation();
                    let otherwise = format!("{fix}; or in the rules, say after the heading of `{}` what it stands for, as in `WITH \"X\" = 0`", name.text);
                    (problem.to_owned(), if flaw == Flaw::Word { otherwise } else { fix.to_owned() })
                })
            }
        }
    }
}
