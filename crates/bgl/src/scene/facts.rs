//! Variables and attributes as they are written on the table.

use ruleplay_bgl_ir::kinds::Type;
use ruleplay_bgl_ir::looks::Look;
use ruleplay_core::scene::Fact;

use super::Stage;
use crate::sight::{Entry, Shown};
use crate::titles::{family, name_title, spaced};

fn is_nothing(value: Shown) -> bool {
    matches!(value, Shown::Null | Shown::Number { number: 0, .. })
}

impl Stage<'_> {
    fn look_of(&self, value: Shown) -> Option<&Look> {
        let Shown::Number { number, names: Some(list) } = value else { return None };
        self.rules.looks.names.get(list as usize)?.get((number as usize).checked_sub(1)?)
    }

    /// A named value goes by its caption, and has its colour.
    pub(super) fn fact(&self, name: &str, value: Shown) -> Fact {
        let look = self.look_of(value).cloned().unwrap_or_default();
        let (text, colour) = match value {
            Shown::Hidden => ("?".to_owned(), None),
            Shown::Null => ("–".to_owned(), None),
            Shown::Number { number, names: Some(Type::YES_OR_NO) } => {
                (if number == 0 { "no" } else { "yes" }.to_owned(), None)
            }
            Shown::Player(seat) => (value.text(self.rules), Some(self.scene.players[seat].colour)),
            _ => (look.caption.unwrap_or_else(|| value.text(self.rules)), look.colour),
        };
        Fact { colour, ..Fact::new(name, text) }
    }

    pub(super) fn facts<'a>(&self, entries: impl IntoIterator<Item = &'a Entry>) -> Vec<Fact> {
        let present = entries.into_iter().filter(|entry| entry.value != Shown::Missing);
        present.map(|entry| self.fact(&entry.name, entry.value)).collect()
    }

    /// For a thing that has little room: a yes goes by its name, and neither a no nor an empty
    /// family is written.
    pub(super) fn brief_facts<'a>(
        &self,
        entries: impl IntoIterator<Item = &'a Entry>,
    ) -> Vec<Fact> {
        let brief = |group: &[&Entry]| match (group[0].value, family(&group[0].name)) {
            (_, Some((name, _))) => {
                Some(self.family(name, group)).filter(|it| !it.parts.is_empty())
            }
            (Shown::Number { number, names: Some(Type::YES_OR_NO) }, _) => {
                (number != 0).then(|| Fact::new("", name_title(&group[0].name)))
            }
            (value, None) => Some(self.fact(&group[0].name, value)),
        };
        families(&present(entries)).filter_map(brief).collect()
    }

    /// For a panel: each family is one fact, as `Ruby 2, Jade 1`, or by number as `4 0 1`.
    pub(super) fn grouped_facts<'a>(
        &self,
        entries: impl IntoIterator<Item = &'a Entry>,
    ) -> Vec<Fact> {
        let fact = |group: &[&Entry]| match family(&group[0].name) {
            None => self.fact(&group[0].name, group[0].value),
            Some((name, "1")) => {
                let texts: Vec<_> = group.iter().map(|it| self.fact("", it.value).text).collect();
                Fact::new(name, texts.join(" "))
            }
            Some((name, _)) => self.family(name, group),
        };
        families(&present(entries)).map(fact).collect()
    }

    /// Without the entries that are 0. Each of the others has the colour of its index.
    fn family(&self, name: &str, entries: &[&Entry]) -> Fact {
        let part = |entry: &&Entry| {
            let (_, index) = family(&entry.name).filter(|_| !is_nothing(entry.value))?;
            let fact = self.fact(&spaced(index), entry.value);
            Some(Fact { colour: self.plan.colours.get(index).copied().or(fact.colour), ..fact })
        };
        let parts: Vec<_> = entries.iter().filter_map(part).collect();
        let listed: Vec<_> = parts.iter().map(|it| format!("{} {}", it.name, it.text)).collect();
        Fact {
            parts,
            ..Fact::new(name, if listed.is_empty() { "–".to_owned() } else { listed.join(", ") })
        }
    }
}

fn present<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<&'a Entry> {
    entries.into_iter().filter(|it| it.value != Shown::Missing).collect()
}

/// An entry of no family stands alone.
fn families<'a, 'e>(entries: &'a [&'e Entry]) -> impl Iterator<Item = &'a [&'e Entry]> {
    entries.chunk_by(|a, b| family(&a.name).zip(family(&b.name)).is_some_and(|(a, b)| a.0 == b.0))
}
