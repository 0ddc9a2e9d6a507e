//! Variables and attributes as they are written on the table.

use ruleplay_bgl_ir::kinds::Type;
use ruleplay_bgl_ir::looks::Look;
use ruleplay_core::scene::Fact;

use super::Stage;
use crate::sight::{Entry, Shown};

/// `chips` and `Ruby`, of `chips[Ruby]`.
fn family(entry: &Entry) -> Option<(&str, &str)> {
    entry.name.strip_suffix(']')?.split_once('[')
}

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
            Shown::Player(seat) => (value.text(self.rules), Some(self.scene.players[seat].colour)),
            _ => (look.caption.unwrap_or_else(|| value.text(self.rules)), look.colour),
        };
        Fact { name: name.to_owned(), text, colour }
    }

    pub(super) fn facts<'a>(&self, entries: impl IntoIterator<Item = &'a Entry>) -> Vec<Fact> {
        let present = entries.into_iter().filter(|entry| entry.value != Shown::Missing);
        present.map(|entry| self.fact(&entry.name, entry.value)).collect()
    }

    /// For a thing that has little room: a yes goes by its name, and neither a no nor an empty
    /// entry of a family is written.
    pub(super) fn brief_facts<'a>(
        &self,
        entries: impl IntoIterator<Item = &'a Entry>,
    ) -> Vec<Fact> {
        let brief = |entry: &Entry| match (entry.value, family(entry)) {
            (Shown::Missing, _) => None,
            (value, Some(_)) if is_nothing(value) => None,
            (Shown::Number { number, names: Some(Type::YES_OR_NO) }, _) => {
                (number != 0).then(|| Fact::new("", &entry.name))
            }
            (value, Some((name, index))) => Some(self.fact(&format!("{name} {index}"), value)),
            (value, None) => Some(self.fact(&entry.name, value)),
        };
        entries.into_iter().filter_map(brief).collect()
    }

    /// For a panel: each family is one fact, as `Ruby 2, Jade 1`, or by number as `4 0 1`.
    pub(super) fn grouped_facts<'a>(
        &self,
        entries: impl IntoIterator<Item = &'a Entry>,
    ) -> Vec<Fact> {
        let entries: Vec<_> = entries.into_iter().filter(|it| it.value != Shown::Missing).collect();
        let name_of = |entry: &'a Entry| family(entry).map(|it| it.0);
        let groups = entries.chunk_by(|a, b| name_of(a).is_some() && name_of(a) == name_of(b));
        let fact = |group: &[&'a Entry]| {
            let text = |entry: &Entry| self.fact("", entry.value).text;
            let Some((name, first)) = family(group[0]) else {
                return self.fact(&group[0].name, group[0].value);
            };
            if first == "1" {
                return Fact::new(
                    name,
                    group.iter().map(|it| text(it)).collect::<Vec<_>>().join(" "),
                );
            }
            let filled = group.iter().filter(|it| !is_nothing(it.value));
            let filled: Vec<_> =
                filled.filter_map(|it| Some(format!("{} {}", family(it)?.1, text(it)))).collect();
            Fact::new(name, if filled.is_empty() { "–".to_owned() } else { filled.join(", ") })
        };
        groups.map(fact).collect()
    }
}
