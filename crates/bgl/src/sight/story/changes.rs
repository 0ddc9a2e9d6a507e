//! What differs between two views and is in no log, in a player's words.

use foldhash::HashMap;
use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::kinds::Type;
use ruleplay_core::{Event, EventKind, Seat};

use super::sentences::{grouped, player};
use crate::sight::events::LogEntry;
use crate::sight::lines::What;
use crate::sight::shown::Shown;
use crate::sight::view::{Entry, View};
use crate::titles::{
    capitalised, counted, family, field_title, in_words, listed, name_title, singular, spaced,
};

#[derive(Clone, Copy)]
struct Change<'a> {
    name: &'a str,
    old: Shown,
    new: Shown,
}

impl Change<'_> {
    /// By how much a plain number rose.
    fn rise(&self) -> Option<i64> {
        match (self.old, self.new) {
            (
                Shown::Number { number: old, names: None },
                Shown::Number { number: new, names: None },
            ) => Some(i64::from(new) - i64::from(old)),
            _ => None,
        }
    }
}

struct Differ<'a> {
    rules: &'a Rules,
    views: [&'a View; 2],
    /// What a roll or a choice went into, which is told already.
    told: Vec<&'a str>,
    actor: Seat,
}

/// `log` is what happened in between, by the move of `actor`.
pub(super) fn between(
    rules: &Rules,
    views: [&View; 2],
    log: &[LogEntry],
    actor: Seat,
) -> Vec<Event> {
    let told = log.iter().filter(|it| it.value.to(views[0].viewer) != Shown::Hidden);
    let told = told.filter_map(|entry| match entry.what {
        What::Chose { into, .. } | What::Rolled { into, .. } => {
            rules.program.places[into? as usize].name.as_deref()
        }
        _ => None,
    });
    let differ = Differ { rules, views, told: told.collect(), actor };
    let lines = [differ.owners(), differ.fields(), differ.things()].concat();
    let mut events: Vec<_> = lines.into_iter().map(|it| (EventKind::Change, it)).collect();
    events.extend((0..rules.world.players).flat_map(|seat| differ.player(seat)));
    events.extend(differ.variables().map(|it| (EventKind::Change, it)));
    events.into_iter().map(|(kind, text)| Event { kind, text: capitalised(&text) }).collect()
}

pub(super) fn owners_differ([before, after]: [&View; 2]) -> bool {
    let owners: HashMap<_, _> = before.tokens().map(|it| (it.1.id, it.1.owner)).collect();
    after.tokens().any(|it| owners.get(&it.1.id).is_some_and(|&old| old != it.1.owner))
}

/// `3 coins`, `1 coin`, if the name is a plural.
pub(in crate::sight) fn amount(count: i64, name: &str) -> Option<String> {
    let name = if name == "score" { "points".to_owned() } else { in_words(name) };
    singular(&name).map(|one| format!("{count} {}", if count == 1 { one } else { name }))
}

impl<'a> Differ<'a> {
    fn changes(&self, [before, after]: [&'a [Entry]; 2]) -> Vec<Change<'a>> {
        let change = |(old, new): (&'a Entry, &'a Entry)| {
            let is_plain = |it: Shown| !matches!(it, Shown::Hidden | Shown::Missing);
            // What holds a piece or a card stays the same while that moves.
            let is_same = match (old.value, new.value) {
                (Shown::Token { id: old, .. }, Shown::Token { id: new, .. }) => old == new,
                (Shown::CardOf(_), _) | (_, Shown::CardOf(_) | Shown::Destroyed) => true,
                (old, new) => old == new,
            };
            (!is_same
                && is_plain(old.value)
                && is_plain(new.value)
                && !self.told.contains(&&*new.name))
            .then_some(Change { name: &new.name, old: old.value, new: new.value })
        };
        before.iter().zip(after).filter_map(change).collect()
    }

    /// `pot 5`, `not folded`
    fn state(&self, Change { name, new, .. }: Change) -> String {
        match new {
            Shown::Number { number: 0, names: Some(Type::YES_OR_NO) } => {
                format!("no longer {}", name_title(name))
            }
            Shown::Number { names: Some(Type::YES_OR_NO), .. } => name_title(name),
            Shown::Null => format!("no {}", name_title(name)),
            _ => format!("{} {}", name_title(name), new.text(self.rules)),
        }
    }

    fn states(&self, changes: Vec<Change>) -> Option<String> {
        let states: Vec<_> = changes.into_iter().map(|it| self.state(it)).collect();
        (!states.is_empty()).then(|| listed(&states))
    }

    fn variables(&self) -> Option<String> {
        let changes = self.changes(self.views.map(|it| &it.variables[..]));
        Some(format!("now: {}", self.states(changes)?))
    }

    fn is_score(&self, name: &str) -> bool {
        let mut units = self.rules.looks.endings.values().filter_map(|it| it.units.first());
        name == "score" || units.any(|unit| *unit == in_words(name))
    }

    fn player(&self, seat: Seat) -> Vec<(EventKind, String)> {
        let (who, mut lines) = (player(seat), Vec::new());
        let (mut entries, mut rest) = (Vec::new(), Vec::new());
        for change in self.changes(self.views.map(|it| &it.players[seat][..])) {
            let (rise, now) = (change.rise(), change.new.text(self.rules));
            match (rise, family(change.name)) {
                (Some(rise), Some((name, index))) if index.parse::<i32>().is_err() => {
                    entries.push(((name, rise > 0), format!("{} {}", rise.abs(), spaced(index))));
                }
                (Some(rise), None) if let Some(amount) = amount(rise.abs(), change.name) => {
                    let kind = if self.is_score(change.name) {
                        EventKind::Score
                    } else {
                        EventKind::Change
                    };
                    let verb = if rise > 0 { "gained" } else { "lost" };
                    lines.push((kind, format!("{who} {verb} {amount}, and has {now}")));
                }
                (Some(rise), None) if self.is_score(change.name) => {
                    let text = format!("{who}: {} {rise:+}, now {now}", in_words(change.name));
                    lines.push((EventKind::Score, text));
                }
                _ => rest.push(change),
            }
        }
        lines.extend(grouped(entries).into_iter().map(|((name, rose), amounts)| {
            let verb = if rose { "gained" } else { "lost" };
            (EventKind::Change, format!("{who} {verb} {} ({})", listed(&amounts), in_words(name)))
        }));
        lines.extend(self.states(rest).map(|it| (EventKind::Change, format!("{who}: {it}"))));
        lines
    }

    fn places(&self, fields: impl IntoIterator<Item = usize>) -> String {
        listed(&Vec::from_iter(fields.into_iter().map(|it| field_title(self.rules, it))))
    }

    fn owners(&self) -> Vec<String> {
        let [before, after] = self.views;
        let owners: HashMap<_, _> = before.tokens().map(|it| (it.1.id, it.1.owner)).collect();
        let passed = after.tokens().filter_map(|(field, token)| {
            let old = *owners.get(&token.id)?;
            (old != token.owner).then_some(((old, token.owner, token.kind), field))
        });
        let tell = |((old, new, kind), fields): ((Option<Seat>, Option<Seat>, usize), Vec<_>)| {
            let what = counted(fields.len(), &spaced(&self.rules.world.token_kinds[kind].name));
            let (places, whose) =
                (self.places(fields), old.map(|it| format!(" of {}'s", player(it))));
            let what = format!("{what}{} on {places}", whose.unwrap_or_default());
            match new {
                Some(seat) if seat == self.actor => format!("{} took over {what}", player(seat)),
                Some(seat) => format!("{what} went to {}", player(seat)),
                None => format!("{what} went to nobody"),
            }
        };
        grouped(passed).into_iter().map(tell).collect()
    }

    fn fields(&self) -> Vec<String> {
        let [before, after] = self.views.map(|it| &it.fields);
        let changes = before.iter().zip(after).enumerate().flat_map(|(field, (old, new))| {
            let changes = self.changes([&old.attributes, &new.attributes]).into_iter();
            changes.map(move |it| (it.name, (field, it)))
        });
        let tell = |(name, changes): (_, Vec<(usize, Change)>)| {
            self.transfer(name, &changes).unwrap_or_else(|| {
                let news = |it: Change| {
                    it.rise().map_or_else(|| it.new.text(self.rules), |by| format!("{by:+}"))
                };
                let alike =
                    grouped(changes.iter().map(|&(field, it)| (news(it), field))).into_iter();
                let alike: Vec<_> =
                    alike.map(|(news, on)| format!("{news} on {}", self.places(on))).collect();
                format!("{}: {}", name_title(name), alike[..alike.len().min(6)].join("; "))
            })
        };
        grouped(changes).into_iter().map(tell).collect()
    }

    /// Where as much came to some fields as left others.
    fn transfer(&self, name: &str, changes: &[(usize, Change)]) -> Option<String> {
        let rises: Option<Vec<_>> = changes.iter().map(|it| Some((it.0, it.1.rise()?))).collect();
        let (to, from): (Vec<_>, Vec<_>) = rises?.into_iter().partition(|it| it.1 > 0);
        let [gained, lost] = [&to, &from].map(|it| it.iter().map(|it| it.1.abs()).sum::<i64>());
        let what = amount(gained, name).filter(|_| gained == lost)?;
        let owner = |&(field, _): &(usize, i64)| {
            self.views[0].fields[field].attributes.iter().find_map(|it| match it.value {
                Shown::Player(seat) => Some(seat),
                _ => None,
            })
        };
        let is_capture = to.iter().all(|it| owner(it) == Some(self.actor))
            && from.iter().any(|it| owner(it).is_some_and(|seat| seat != self.actor));
        let [to, from] = [to, from].map(|it| self.places(it.into_iter().map(|it| it.0)));
        Some(match is_capture {
            true => format!("{} captured {what} from {from}", player(self.actor)),
            false => format!("{what} went from {from} to {to}"),
        })
    }

    /// The attributes of tokens and cards.
    fn things(&self) -> Vec<String> {
        let ([before, after], rules) = (self.views, self.rules);
        let tokens: HashMap<_, _> = before.tokens().map(|it| (it.1.id, it.1)).collect();
        let cards: HashMap<_, _> = before.cards().map(|it| (it.id, it)).collect();
        let alike = grouped(after.tokens().map(|(field, it)| ((field, it.owner, it.kind), it)));
        let (mut lines, mut single) = (Vec::new(), Vec::new());
        for ((field, owner, kind), members) in alike {
            let changes = members.iter().filter_map(|new| {
                let old = tokens.get(&new.id).filter(|old| old.kind == kind)?;
                Some(self.changes([&old.attributes, &new.attributes]))
            });
            let changes: Vec<_> = changes.collect();
            let names = grouped(changes.iter().flatten().map(|it| (it.name, ())));
            let (kind, place) =
                (spaced(&rules.world.token_kinds[kind].name), field_title(rules, field));
            match (&names[..], owner) {
                // Such as a cup of dice, where one that fell as before belongs in the list too.
                ([(name, _)], Some(seat)) if members.len() > 1 => {
                    let entries =
                        members.iter().flat_map(|it| &it.attributes).filter(|it| it.name == *name);
                    let values: Vec<_> = entries.map(|it| it.value.text(rules)).collect();
                    let what = counted(members.len(), &kind);
                    lines.push(format!(
                        "{} has {what} on {place}: {} {}",
                        player(seat),
                        name_title(name),
                        listed(&values)
                    ));
                }
                _ => {
                    single.extend(changes.into_iter().filter_map(|it| {
                        Some((self.states(it)?, format!("the {kind} on {place}")))
                    }))
                }
            }
        }
        let cards = after.cards().filter_map(|new| {
            let states =
                self.states(self.changes([&cards.get(&new.id)?.attributes, &new.attributes]))?;
            Some((states, Shown::Card(new.face).text(rules)))
        });
        let alike = grouped(single.into_iter().chain(cards)).into_iter();
        lines.extend(alike.map(|(states, things)| format!("{}: {states}", listed(&things))));
        lines
    }
}
