//! Writes the cards of each sheet as BGL, with each line marked with the cell that it came from.

use std::collections::HashMap;
use std::fmt::Write;

use ruleplay_bgl_ir::limits;
use ruleplay_bgl_syntax::ast::{Columns, Declaration, Game, Meaning, Sheet};
use ruleplay_core::{CELL_MARK, Diagnostic, SHEET_COPY, Severity, Source, closest, printable};

use super::book::Folder;
use super::cards::{Card, Reader};
use super::effects::Keywords;
use super::lists::Lists;
use super::rows::{folded, letters};
use super::table::{Said, Table, find_tab};
use super::values::Value;
use crate::naming::{Taken, quoted, spelt};
use crate::{MAX_FILE_BYTES, Messages};

pub(super) fn write(
    rules: &Source,
    game: &Game,
    folder: &mut Folder,
    messages: &mut Messages,
) -> Option<String> {
    let (mut lists, keywords, mut names) = (Lists::of(game), Keywords::of(game), taken_names(game));
    let (mut read, mut room) = (Vec::new(), MAX_FILE_BYTES as usize);
    for sheet in &game.sheets {
        let mut said = Said { of_rules: objections(game, sheet), of_sheet: Vec::new() };
        let unread = |why| {
            Diagnostic::error(
                sheet.file.span,
                format!("`{}` cannot be read: {why}", sheet.file.value),
            )
        };
        let book =
            folder.book(&sheet.file.value, messages).map_err(|why| said.of_rules.push(unread(why)));
        let tab = book
            .ok()
            .flatten()
            .filter(|_| said.of_rules.is_empty())
            .and_then(|it| find_tab(it, sheet, &mut said, messages));
        let table = tab.as_ref().and_then(|tab| Table::of(tab, sheet, &mut said));
        let reader = table.as_ref().map(|table| Reader::new(table, (rules, sheet), &keywords));
        let cards = reader.map(|it| it.cards((&mut lists, &mut names), &mut room, &mut said));
        let is_sound = [&said.of_rules, &said.of_sheet]
            .into_iter()
            .flatten()
            .all(|it| it.severity != Severity::Error);
        messages.add_about(rules, said.of_rules);
        tab.iter()
            .for_each(|tab| messages.add_about(&tab.source, std::mem::take(&mut said.of_sheet)));
        read.push((
            sheet,
            printable(tab?.source.name()).replace('\n', " "),
            cards.filter(|_| is_sound)?,
        ));
    }
    let too_long = too_long_lists(game, &lists);
    if !too_long.is_empty() {
        messages.add_about(rules, too_long);
        return None;
    }
    let mut text = String::new();
    for (at, (sheet, name, cards)) in read.iter().enumerate() {
        _ = writeln!(text, "{SHEET_COPY}{} {{{CELL_MARK}{name}", &quoted(&sheet.file.value)[1..]);
        if at == 0 {
            write_lists(&mut text, &lists);
        }
        // Beyond that the whole is refused.
        for card in cards {
            if text.len() as u64 <= MAX_FILE_BYTES {
                write_card(&mut text, card, &lists);
            }
        }
        if let Some(deck) = &sheet.deck {
            _ = writeln!(text, "TO {} {{", spelt(&deck.text));
            cards.iter().for_each(|it| {
                line(&mut text, &format!("{} {}", it.copies, it.name), it.column_of_copies, it.row)
            });
            text += "}\n";
        }
        text += "}\n";
    }
    Some(text)
}

fn named_lists(game: &Game) -> impl Iterator<Item = (&ruleplay_bgl_syntax::ast::Name, usize)> {
    let attributes =
        game.sheets.iter().flat_map(|it| &it.columns).filter_map(|it| match &it.meaning {
            Meaning::Attribute(attribute) => Some(attribute),
            _ => None,
        });
    attributes.flat_map(|it| {
        it.entries
            .iter()
            .map(|it| (it, limits::ENTRIES))
            .chain(it.words.iter().map(|it| (it, limits::NUMBERS)))
    })
}

/// A card cannot have the name of a list, or of another card.
fn taken_names(game: &Game) -> Taken {
    let declared = game.declarations.iter().filter_map(|it| match it {
        Declaration::Names { name, .. } => Some(name),
        Declaration::Card(card) => Some(&card.name),
        Declaration::Token(token) => Some(&token.name),
        _ => None,
    });
    let names: std::collections::HashSet<_> =
        declared.chain(named_lists(game).map(|it| it.0)).map(|it| &it.text).collect();
    let mut taken = Taken::default();
    names.into_iter().for_each(|name| drop(taken.unique(name.clone())));
    taken
}

fn too_long_lists(game: &Game, lists: &Lists) -> Vec<Diagnostic> {
    let long = named_lists(game).filter(|(name, most)| {
        lists.all.get(&name.text).is_some_and(|it| it.members.len() > *most)
    });
    long.map(|(name, most)| {
        Diagnostic::error(
            name.span,
            format!("the sheet has more than {most} different words for this list"),
        )
    })
    .collect()
}

/// What is wrong with a `CARDS FROM` itself.
fn objections(game: &Game, sheet: &Sheet) -> Vec<Diagnostic> {
    let (mut errors, mut seen) = (Vec::new(), HashMap::new());
    for Columns { meaning, headings } in &sheet.columns {
        let (takes_several, name) = match meaning {
            Meaning::Attribute(it) => (it.entries.is_some(), it.name.text.clone()),
            other => (matches!(other, Meaning::Name | Meaning::Text), format!("{other:?}")),
        };
        if let Some(second) = headings.get(1).filter(|_| !takes_several) {
            errors.push(
                Diagnostic::error(second.span, "this takes one column")
                    .hint("only `NAME`, `TEXT` and entries such as `cost[Gem]` take several"),
            );
        }
        if let Some(first) = seen.insert(name, headings[0].span) {
            errors.push(
                Diagnostic::error(headings[0].span, "this has been given a column already")
                    .related(first, "here"),
            );
        }
        if *meaning == Meaning::Copies && sheet.deck.is_none() {
            errors.push(
                Diagnostic::error(headings[0].span, "these copies go into no deck")
                    .hint("name one before the `{`, as in `TO stock`"),
            );
        }
    }
    if !sheet.columns.iter().any(|it| it.meaning == Meaning::Name) {
        errors.push(Diagnostic::error(sheet.file.span, "no column names the cards").hint(
            "add `NAME \"Name\"`, or several that together tell a card: `NAME \"Suit\", \"Rank\"`",
        ));
    }
    let shared = game
        .declarations
        .iter()
        .filter(|it| matches!(it, Declaration::Deck(_)))
        .flat_map(Declaration::decks);
    let decks: Vec<_> = shared.chain(&game.players.decks).map(|it| it.name.text.as_str()).collect();
    if let Some(deck) = sheet.deck.as_ref().filter(|it| !decks.contains(&&*it.text)) {
        let error = Diagnostic::error(deck.span, format!("there is no deck `{}`", deck.text));
        errors.push(
            error
                .suggest(closest(&deck.text, decks))
                .hint(format!("declare it, as in `PRIVATE DECK {}`", deck.text)),
        );
    }
    errors
}

fn write_lists(text: &mut String, lists: &Lists) {
    for (name, list) in lists.all.iter().filter(|it| !it.1.is_declared) {
        let member = |(name, written): &(String, String)| match folded(name) == folded(written) {
            true => name.clone(),
            false => format!("{name} {}", quoted(written)),
        };
        // A list needs a member, though no card has one yet.
        let members = if list.members.is_empty() {
            vec![format!("No{name}")]
        } else {
            list.members.iter().map(member).collect()
        };
        _ = writeln!(text, "NAMES {} {{ {} }}", spelt(name), members.join("  "));
    }
}

fn line(text: &mut String, code: &str, column: Option<usize>, row: usize) {
    for part in code.lines() {
        _ = writeln!(text, "{part}{CELL_MARK}{}{row}", column.map(letters).unwrap_or_default());
    }
}

fn write_card(text: &mut String, Card { name, title, row, face, .. }: &Card, lists: &Lists) {
    let title = title.as_ref().map(|it| format!(" NAME {}", quoted(it))).unwrap_or_default();
    line(text, &format!("CARD {name}{title}"), None, *row);
    face.looks.iter().for_each(|(column, look)| line(text, look, Some(*column), *row));
    line(text, "{", None, *row);
    for (name, value) in &face.attributes {
        match value {
            Value::One(column, value) => {
                line(text, &format!("{name} = {value}"), Some(*column), *row)
            }
            Value::Entries(list, entries) => {
                let count = lists.all.get(list).map_or(0, |it| it.members.len()).max(1);
                let entry = |place| {
                    entries
                        .iter()
                        .find(|it| it.0 == place)
                        .map_or((None, "0"), |it| (Some(it.1), it.2.as_str()))
                };
                let all: Vec<_> = (0..count).map(entry).collect();
                // A line for each column, so that a number leads back to its cell.
                let mut runs = all.chunk_by(|a, b| b.0.is_none() || a.0 == b.0).peekable();
                let mut start = format!("{name}[{}] = ", spelt(list));
                while let Some(run) = runs.next() {
                    let values = Vec::from_iter(run.iter().map(|it| it.1)).join(", ");
                    let end = if runs.peek().is_some() { "," } else { "" };
                    line(
                        text,
                        &format!("{}{values}{end}", std::mem::take(&mut start)),
                        run[0].0,
                        *row,
                    );
                }
            }
        }
    }
    for (column, opening, code, closing) in &face.parts {
        line(text, &format!("{opening}\n{code}\n{closing}"), Some(*column), *row);
    }
    line(text, "}", None, *row);
}
