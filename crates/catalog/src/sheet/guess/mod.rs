//! Guesses what each column is, and writes that down as a `CARDS FROM` for the designer to correct.

mod columns;
mod headings;
mod role;

use std::collections::HashSet;
use std::path::Path;

use ruleplay_core::{Diagnostic, Severity, Source};

use super::book::{Book, Folder, Tab};
use super::messages::quote;
use super::numbers::is_numeric;
use super::rows::{Row, folded};
use super::table::{MOST_TITLES, Table, is_labelled_as_totals};
use crate::Messages;
use crate::naming::quoted;
use columns::Guesses;
use headings::has_known_heading;
pub use role::{Column, Role};

const MOST_COLUMNS: usize = 200;

#[derive(Clone, Debug)]
pub struct Proposal {
    /// The deck `stock`, and the `CARDS FROM` that fills it. They are valid between any game's `PLAYERS` and `RULES`.
    pub declarations: String,
    pub kinds: usize,
    /// With all copies.
    pub count: usize,
    pub columns: Vec<Column>,
    /// The attributes that are a whole number on every card, and no mere numbering.
    pub figures: Vec<String>,
}

/// `file` is what the rules are to call the book.
pub fn propose(
    mut book: Book,
    file: &str,
    tab: Option<&str>,
    messages: &mut Messages,
) -> Option<Proposal> {
    let (name, tab) = choose_tab(&mut book, tab, messages)?;
    let mut said = Vec::new();
    let guessed = table_of(&tab, &mut said).map(|table| Guesses::of(&table, &mut said));
    messages.add_about(&tab.source, said);
    let Guesses { lines, columns, figures, .. } = guessed?;
    let tab = name.map(|it| format!(" TAB {}", quoted(&it))).unwrap_or_default();
    let declarations = format!(
        "PRIVATE DECK stock\nCARDS FROM {}{tab} TO stock {{\n  {}\n}}\n",
        quoted(file),
        lines.join("\n  ")
    );
    let rules = Source::new(
        "the new rules",
        format!("GAME New PLAYERS 2\n{declarations}RULES {{ SELECT PLAYER AS p }}"),
    );
    let rules = super::with_cards(rules, &mut Folder::of(Path::new("")).with(book), messages)?;
    let compiled = ruleplay_bgl::compile(rules.clone(), &Default::default());
    messages.add_about(&rules, compiled.diagnostics.into_iter().filter(Diagnostic::is_error));
    let world = &compiled.rules?.world;
    Some(Proposal {
        declarations,
        kinds: world.card_kinds.len(),
        count: world.cards.len(),
        columns,
        figures,
    })
}

/// With its name, if there are others.
fn choose_tab(
    book: &mut Book,
    wanted: Option<&str>,
    messages: &mut Messages,
) -> Option<(Option<String>, Tab)> {
    let tabs = book.tabs();
    let listed = Vec::from_iter(tabs.iter().map(|it| quote(&it.0))).join(", ");
    let mut has_cards = |name: &str| {
        let tab = book.tab(name, &has_known_heading, &mut Messages::default());
        tab.is_some_and(|it| {
            it.sheet
                .rows
                .iter()
                .take(MOST_TITLES)
                .any(|row| row.cells.len() > 1 && has_known_heading(row))
        })
    };
    let chosen = match wanted {
        Some(wanted) => tabs.iter().find(|it| folded(&it.0) == folded(wanted)),
        None => tabs.iter().find(|it| it.1 && tabs.len() > 1 && has_cards(&it.0)).or(tabs.first()),
    };
    let name = chosen.map_or("", |it| &it.0);
    if let (Some(wanted), None) = (wanted, chosen) {
        let error =
            Diagnostic::error(None, format!("`{}` has no tab {}", book.name, quote(wanted)));
        return messages.accept(Err(if tabs.is_empty() {
            error
        } else {
            error.hint(format!("its tabs are {listed}"))
        }));
    } else if wanted.is_none() && tabs.len() > 1 {
        messages.add(Diagnostic::new(
            Severity::Note,
            None,
            format!("of the tabs {listed}, {} was read; `--tab` chooses another", quote(name)),
        ));
    }
    Some(((tabs.len() > 1).then(|| name.to_owned()), book.tab(name, &has_known_heading, messages)?))
}

/// The headings are in the first row that is about as full as most, and has words. Titles are narrower.
fn table_of<'a>(tab: &'a Tab, said: &mut Vec<Diagnostic>) -> Option<Table<'a>> {
    let rows = &tab.sheet.rows;
    let mut widths: Vec<_> = rows.iter().map(|row| row.cells.len()).collect();
    widths.sort_unstable();
    let usual = widths.get(widths.len() * 2 / 3).copied().unwrap_or(0);
    let is_full =
        |row: &Row| row.cells.len() >= usual || (row.cells.len() + 1 == usual && usual > 3);
    let at = rows.iter().take(MOST_TITLES).position(is_full);
    let at = at.filter(|&it| has_known_heading(&rows[it]) || !rows[it].texts().any(is_numeric));
    let problem = match at {
        Some(at)
            if rows.iter().flat_map(|it| it.cells.keys()).collect::<HashSet<_>>().len()
                > MOST_COLUMNS =>
        {
            Diagnostic::error(
                rows[at].span,
                format!("`new` takes up to {MOST_COLUMNS} columns that are not empty"),
            )
        }
        Some(at) => {
            let is_card = |row: &&Row| {
                !is_labelled_as_totals(row)
                    && !row.texts().eq(rows[at].texts())
                    && (row.cells.len() > 1 || usual < 3)
            };
            let table = Table {
                tab,
                headings: &rows[at],
                rows: rows[at + 1..].iter().filter(is_card).collect(),
            };
            if !has_known_heading(&rows[at])
                && !table.rows.iter().any(|row| row.texts().any(is_numeric))
            {
                let warning = Diagnostic::warning(
                    rows[at].span,
                    format!("row {} was taken for the headings", rows[at].number),
                );
                said.push(
                    warning.hint("if it is a card, add a row of headings above it, such as `Name`"),
                );
            }
            return Some(table);
        }
        None if rows.is_empty() => Diagnostic::error(None, "this sheet is empty"),
        None => {
            Diagnostic::error(rows[0].span, "this sheet has no row of headings above its cards")
        }
    };
    said.push(
        problem
            .hint("write headings such as `Name,Copies,Cost`, and below them a row for each card"),
    );
    None
}
