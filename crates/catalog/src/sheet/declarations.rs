//! Writes the cards of a sheet as BGL.

use super::attributes::{Face, Values};
use super::headings::CardTable;
use super::rows::folded;
use super::stock::Kind;
use crate::naming::words;

const WIDTH: usize = 100;

pub(super) fn write(table: &CardTable, values: &Values, kinds: &[Kind]) -> String {
    let mut text: String =
        table.titles.iter().map(|row| format!("// {}\n", row.joined())).collect();
    for list in &values.lists {
        let members =
            list.members.iter().map(|(name, written)| match folded(name) == folded(written) {
                true => name.clone(),
                false => format!("{name} {}", quoted(written)),
            });
        text += &block(&format!("NAMES {}", list.name), members);
    }
    for kind in kinds {
        text += &card(&kind.name, &kind.written, &values.faces[kind.row]);
    }
    let listed = kinds.iter().map(|kind| match kind.copies {
        1 => kind.name.clone(),
        copies => format!("{copies} {}", kind.name),
    });
    text + &block("PRIVATE DECK stock", listed)
}

fn card(name: &str, written: &str, face: &Face) -> String {
    // A name that BGL could not spell at all must still be found in the sheet.
    let is_lost = words(written).is_empty() && !written.is_empty();
    let mut text: String = face.comments.iter().map(|comment| format!("// {comment}\n")).collect();
    text += &format!("CARD {name}");
    match (is_lost, face.caption.as_str()) {
        (false, "") => {}
        (false, caption) => text += &format!(" {}", quoted(caption)),
        (true, caption) => text += &format!(" {}", quoted(format!("{written} {caption}").trim())),
    }
    if face.attributes.is_empty() {
        text + "\n"
    } else {
        block(&text, face.attributes.iter().cloned())
    }
}

/// On one line if it fits, and else with its items in indented lines.
fn block(head: &str, items: impl Iterator<Item = String>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() + 4 <= WIDTH => *line += &format!("  {item}"),
            _ => lines.push(item),
        }
    }
    let last_of_head = head.rsplit('\n').next().unwrap_or_default();
    match &lines[..] {
        [line] if last_of_head.len() + line.len() + 5 <= WIDTH => format!("{head} {{ {line} }}\n"),
        _ => format!("{head} {{\n  {}\n}}\n", lines.join("\n  ")),
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
