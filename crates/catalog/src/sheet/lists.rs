//! The `NAMES` lists that cells refer to: those that the rules declare, and those that are made from the cells.

use std::collections::{BTreeMap, HashMap};

use ruleplay_bgl_syntax::ast::{Declaration, Game};
use ruleplay_core::closest;

use super::messages::quote;
use super::rows::{folded, key};
use crate::naming::{Taken, capitalised, spelt};

#[derive(Default)]
pub(super) struct List {
    /// Each name, and how the sheet writes it.
    pub members: Vec<(String, String)>,
    pub is_declared: bool,
    places: HashMap<String, usize>,
}

pub(super) struct Lists {
    pub all: BTreeMap<String, List>,
    members: Taken,
}

impl Lists {
    pub fn of(game: &Game) -> Lists {
        let mut lists = Lists { all: BTreeMap::new(), members: Taken::default() };
        for declaration in &game.declarations {
            let Declaration::Names { name, members } = declaration else { continue };
            let mut list = List { is_declared: true, ..List::default() };
            for (at, (member, look)) in members.iter().enumerate() {
                let captions = look.caption.iter().map(|it| folded(&it.value));
                list.places.extend(
                    captions.chain([folded(&member.text), key(&member.text)]).map(|it| (it, at)),
                );
                list.members
                    .push((spelt(&lists.members.unique(member.text.clone())), member.text.clone()));
            }
            lists.all.insert(name.text.clone(), list);
        }
        lists
    }

    /// The place of a word in a list, which gains it unless the rules declare that list. The error is what is wrong and how to mend it.
    pub fn place(&mut self, name: &str, word: &str) -> Result<usize, (String, String)> {
        let list = self.all.entry(name.to_owned()).or_default();
        let loosely = || list.places.get(&key(word)).filter(|_| list.is_declared);
        if let Some(&at) = list.places.get(&folded(word)).or_else(loosely) {
            return Ok(at);
        } else if list.is_declared {
            let near = closest(word, list.members.iter().map(|it| it.1.as_str()));
            let fix = near.map_or(format!("add it to `NAMES {name}` in the rules"), |it| {
                format!("did you mean {}?", quote(it))
            });
            return Err((format!("has {}, which is not in the list `{name}`", quote(word)), fix));
        }
        // A name does not start with a digit.
        let stem = if word.starts_with(char::is_numeric) {
            format!("{name} {word}")
        } else {
            word.to_owned()
        };
        let member = self.members.unique(capitalised(&stem).unwrap_or_else(|| "Symbol".to_owned()));
        list.places.insert(folded(word), list.members.len());
        list.members.push((member, word.to_owned()));
        Ok(list.members.len() - 1)
    }
}
