//! Writes out what is declared with `[ ]`: `chips[Gem] = 0` becomes `chips[Ruby] = 0`, and so on.
//!
//! Each entry is then a variable or a deck like any other, so that views, secrets and observations
//! need know nothing of them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use ruleplay_bgl_ir::limits;
use ruleplay_bgl_syntax::ast::{self, Declaration, Initial, Name, Size};
use ruleplay_core::{Diagnostic, closest};

use crate::diagnostics::Diagnostics;
use crate::settings::Settings;
use crate::sizes;

/// The names that have entries.
#[derive(Default)]
pub(super) struct Families {
    pub of_game: BTreeMap<String, Family>,
    /// An attribute has the same entries on all that have it.
    pub of_elements: BTreeMap<String, Family>,
}

pub(super) struct Family {
    pub name: Name,
    /// The `NAMES` list that it goes by.
    pub list: Option<String>,
    pub entries: Vec<Name>,
}

impl Family {
    /// As in `chips[Ruby]`.
    pub fn example(&self) -> &str {
        &self.entries[0].text
    }
}

pub(super) fn write_out<'a>(
    game: &'a ast::Game,
    settings: &Settings,
    report: &mut Diagnostics,
) -> (Cow<'a, ast::Game>, Families) {
    let decks = game.decks().map(|it| &it.index);
    if decks.chain(game.variables().map(|it| &it.index)).all(Option::is_none) {
        return (Cow::Borrowed(game), Families::default());
    }
    let mut writer = Writer {
        game,
        settings,
        report,
        families: Families::default(),
        plain: Vec::new(),
        entries: 0,
    };
    let mut written = game.clone();
    writer.attributes(&mut written.players.variables);
    written.players.decks =
        game.players.decks.iter().flat_map(|it| writer.deck(it, true)).collect();
    let declarations = std::mem::take(&mut written.declarations).into_iter();
    written.declarations = declarations.flat_map(|it| writer.declaration(it)).collect();
    for name in std::mem::take(&mut writer.plain) {
        if let Some(family) = writer.families.of_elements.get(&name.text) {
            writer.report.add(unlike(&name, family));
        }
    }
    (Cow::Owned(written), writer.families)
}

fn unlike(name: &Name, family: &Family) -> Diagnostic {
    let message = format!("`{}` must have the same entries wherever it is declared", name.text);
    let error =
        Diagnostic::error(name.span, message).related(family.name.span, "it has others here");
    error.hint("write the same in `[ ]` after both, or rename one of them")
}

struct Writer<'a> {
    game: &'a ast::Game,
    settings: &'a Settings,
    report: &'a mut Diagnostics,
    families: Families,
    /// The attributes that are declared without entries.
    plain: Vec<Name>,
    /// How many were written in all.
    entries: usize,
}

impl Writer<'_> {
    fn declaration(&mut self, mut declaration: Declaration) -> Vec<Declaration> {
        match &mut declaration {
            Declaration::Variable(variable) => {
                return self
                    .variable(variable, false)
                    .into_iter()
                    .map(Declaration::Variable)
                    .collect();
            }
            Declaration::Deck(deck) => {
                return self.deck(deck, false).into_iter().map(Declaration::Deck).collect();
            }
            Declaration::Field(ast::Field { variables, decks, .. })
            | Declaration::Board(ast::Board { variables, decks, .. }) => {
                self.attributes(variables);
                *decks = decks.iter().flat_map(|it| self.deck(it, true)).collect();
            }
            Declaration::Token(ast::Token { variables, .. })
            | Declaration::Card(ast::Card { variables, .. }) => self.attributes(variables),
            Declaration::Option { .. } | Declaration::Names { .. } | Declaration::Setup(_) => {}
            Declaration::Define(_) | Declaration::Action(_) | Declaration::Die { .. } => {}
        }
        vec![declaration]
    }

    fn attributes(&mut self, variables: &mut Vec<ast::Variable>) {
        *variables = variables.iter().flat_map(|it| self.variable(it, true)).collect();
    }

    fn deck(&mut self, deck: &ast::Deck, is_attribute: bool) -> Vec<ast::Deck> {
        let names = self.names(&deck.name, deck.index.as_ref(), is_attribute).into_iter();
        names.map(|name| ast::Deck { name, index: None, ..deck.clone() }).collect()
    }

    fn variable(&mut self, variable: &ast::Variable, is_attribute: bool) -> Vec<ast::Variable> {
        let ast::Variable { secret, name, index, initial, further, seen_by } = variable;
        let names = self.names(name, index.as_ref(), is_attribute);
        let values = || [initial].into_iter().chain(further);
        let is_each = |it: &Initial| matches!(it, Initial::EachName(_) | Initial::EachNumber(..));
        if index.is_some() && values().any(is_each) {
            let error = Diagnostic::error(name.span, "an entry cannot start with `EACH`");
            self.report.add(error.hint("give the family of cards an attribute without `[ ]`"));
        } else if !further.is_empty()
            && further.len() + 1 != names.len()
            && !self.report.has_errors()
        {
            let (entries, given) = (names.len(), further.len() + 1);
            let message =
                format!("`{}` has {entries} entries, but is given {given} values", name.text);
            let hint = "give one value for each entry, in order, or a single value for all";
            self.report.add(Diagnostic::error(name.span, message).hint(hint));
        }
        let entry = |(name, initial): (Name, &Initial)| ast::Variable {
            secret: *secret,
            name,
            index: None,
            initial: if index.is_some() && is_each(initial) {
                Initial::Error
            } else {
                initial.clone()
            },
            further: Vec::new(),
            seen_by: seen_by.clone(),
        };
        names.into_iter().zip(values().cycle()).map(entry).collect()
    }

    /// Those of the entries, or else the name itself.
    fn names(&mut self, name: &Name, index: Option<&Size>, is_attribute: bool) -> Vec<Name> {
        let Some(index) = index else {
            self.plain.extend(is_attribute.then(|| name.clone()));
            return vec![name.clone()];
        };
        let (list, labels) = self.labels(index).unwrap_or((None, vec!["1".to_owned()]));
        let entry = |label| Name { text: format!("{}[{label}]", name.text), span: name.span };
        let entries: Vec<_> = labels.into_iter().map(entry).collect();
        let Families { of_game, of_elements } = &mut self.families;
        let known = if is_attribute { of_elements } else { of_game }.entry(name.text.clone());
        let known =
            known.or_insert_with(|| Family { name: name.clone(), list, entries: entries.clone() });
        if !known.entries.iter().map(|it| &it.text).eq(entries.iter().map(|it| &it.text)) {
            self.report.add(unlike(name, known));
        }
        entries
    }

    /// The name of the list, if it is one, and what stands in each entry's brackets.
    fn labels(&mut self, index: &Size) -> Option<(Option<String>, Vec<String>)> {
        let (span, count, list) = match index {
            Size::Int(count) => (count.span, count.value, None),
            Size::Formula(formula) => {
                let count = sizes::work_out(formula, &|name| self.option(name));
                (formula.span, count.map_err(|error| self.report.add(error)).ok()?, None)
            }
            Size::Option(name) => {
                let (count, list) = self.named_index(name)?;
                (name.span, count, list.map(|members| (name.text.clone(), members)))
            }
        };
        if !(1..=limits::ENTRIES as i32).contains(&count) {
            let message =
                format!("there can be from 1 to {} entries, not {count}", limits::ENTRIES);
            self.report.add(
                Diagnostic::error(span, message)
                    .hint("for more, give a value to each field of a `TRACK`"),
            );
            return None;
        }
        self.entries += count as usize;
        if self.entries > limits::PARTS {
            self.report
                .give_up(Diagnostic::error(span, "here the rules have too many entries in all"));
            return None;
        }
        let (name, members) = list.unzip();
        Some((name, members.unwrap_or_else(|| (1..=count).map(|it| it.to_string()).collect())))
    }

    /// Or `playerCount`.
    fn option(&self, wanted: &str) -> Option<i32> {
        let declared = self.game.declarations.iter().find_map(|it| match it {
            Declaration::Option { name, default, .. } if name.text == wanted => {
                Some(self.settings.option(wanted).unwrap_or(default.value))
            }
            _ => None,
        });
        let players = self
            .settings
            .players
            .map_or(self.game.players.fewest.value, |it| it.min(limits::PLAYERS) as i32);
        declared.or((wanted == "playerCount").then_some(players))
    }

    /// How many entries a list or an option gives, with the list's members.
    fn named_index(&mut self, index: &Name) -> Option<(i32, Option<Vec<String>>)> {
        let (mut known, option) = (Vec::new(), self.option(&index.text).map(|count| (count, None)));
        for declaration in &self.game.declarations {
            match declaration {
                Declaration::Names { name, members } if name.text == index.text => {
                    let members = members.iter().map(|(member, _)| member.text.clone());
                    return Some((members.len() as i32, Some(members.collect())));
                }

                Declaration::Names { name, .. } | Declaration::Option { name, .. } => {
                    known.push(name.text.as_str())
                }
                _ => {}
            }
        }
        if option.is_none() && !self.report.excuses(&index.text) {
            let message = format!("no `NAMES` list or `OPTION` is called `{}`", index.text);
            let error = Diagnostic::error(index.span, message);
            self.report.add(match closest(&index.text, known) {
                None => error.hint(format!(
                    "declare it, as in `NAMES {} {{ Red Blue }}`, or write a number",
                    index.text
                )),
                near => error.suggest(near),
            });
        }
        option
    }
}
