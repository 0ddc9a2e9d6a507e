//! The log in a player's words: who did what, with what belongs together in one sentence.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashMap;
use ruleplay_bgl_ir::audience::Audience;
use ruleplay_core::{Event, EventKind, Seat};

use crate::sight::events::{LogEntry, Narrator};
use crate::sight::lines::What;
use crate::sight::shown::Shown;
use crate::sight::view::View;
use crate::titles::{capitalised, counted, deck_title, field_title, listed, spaced};

/// More cards than this are counted, and not named.
const MOST_NAMED: usize = 5;

pub(super) struct Teller<'a> {
    narrator: Narrator<'a>,
    log: &'a [LogEntry],
    /// By an entry: the token that it is about.
    subjects: &'a HashMap<usize, u32>,
    /// Who made the move.
    pub actor: Seat,
    prompt: Option<&'a String>,
    owners: HashMap<u32, Option<Seat>>,
}

/// An entry with its parts, and its place in the log.
type Sentence<'a> = (usize, &'a [LogEntry]);

pub(super) fn player(seat: Seat) -> String {
    format!("Player {}", seat + 1)
}

/// In the order in which the keys first come.
pub(super) fn grouped<K: PartialEq, T>(
    items: impl IntoIterator<Item = (K, T)>,
) -> Vec<(K, Vec<T>)> {
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for (key, item) in items {
        match groups.iter_mut().find(|it| it.0 == key) {
            Some(group) => group.1.push(item),
            None => groups.push((key, vec![item])),
        }
    }
    groups
}

impl<'a> Teller<'a> {
    pub fn new(
        narrator: Narrator<'a>,
        (log, subjects): (&'a [LogEntry], &'a HashMap<usize, u32>),
        actor: Seat,
        prompt: Option<&'a String>,
    ) -> Self {
        Teller { narrator, log, subjects, actor, prompt, owners: HashMap::default() }
    }

    /// `before` is the view that this part of the log starts from.
    pub fn tell(&mut self, part: Range<usize>, before: &View) -> Vec<Event> {
        self.owners = before.tokens().map(|(_, token)| (token.id, token.owner)).collect();
        let (mut sentences, mut at) = (Vec::new(), part.start);
        for sentence in self.log[part].chunk_by(|_, next| next.what.is_part()) {
            if let (What::Spawned { owner, .. }, Some(&id)) =
                (sentence[0].what, self.subjects.get(&at))
            {
                self.owners.insert(id, Some(owner));
            }
            if sentence[0].audience.includes(self.narrator.viewer) {
                sentences.push((at, sentence));
            }
            at += sentence.len();
        }
        let is_alike = |a: &Sentence, b: &Sentence| {
            std::mem::discriminant(&a.1[0].what) == std::mem::discriminant(&b.1[0].what)
        };
        let is_implied = self.is_choice_implied(&sentences);
        let runs = sentences[usize::from(is_implied)..].chunk_by(is_alike);
        let mut events: Vec<_> = runs.flat_map(|run| self.tell_run(run, is_implied)).collect();
        if let Some(first) = events.first_mut().filter(|_| is_implied) {
            first.kind = EventKind::Choice;
        }
        events
    }

    fn value(&self, entry: &LogEntry) -> Shown {
        entry.value.to(self.narrator.viewer)
    }

    fn text(&self, entry: &LogEntry) -> String {
        self.value(entry).text(self.narrator.rules)
    }

    fn field(&self, field: usize) -> String {
        field_title(self.narrator.rules, field)
    }

    fn kind(&self, kind: usize) -> String {
        spaced(&self.narrator.rules.world.token_kinds[kind].name)
    }

    fn owner(&self, at: usize) -> Option<Seat> {
        *self.owners.get(self.subjects.get(&at)?)?
    }

    /// Whether the next sentence, which names the chooser, says all that the choice would.
    fn is_choice_implied(&self, sentences: &[Sentence]) -> bool {
        let [(0, [choice, ..]), (at, [next, ..]), ..] = *sentences else { return false };
        let owner = |deck: usize| self.narrator.rules.world.decks[deck].owner;
        match (self.value(choice), next.what) {
            (Shown::Field(chosen), What::Spawned { owner, field, .. }) => {
                (chosen, owner) == (field, self.actor)
            }
            (Shown::Field(chosen), What::TokenMoved { to, .. }) => {
                chosen == to && self.owner(at) == Some(self.actor)
            }
            (
                chosen @ (Shown::Card(_) | Shown::CardOf(_)),
                What::CardsMoved { count: 1, from, to },
            ) => {
                (chosen == self.value(next) || chosen == Shown::CardOf(from))
                    && owner(from).or(owner(to)) == Some(self.actor)
                    && owner(to).is_none_or(|it| it == self.actor)
            }
            _ => false,
        }
    }

    fn tell_run(&self, run: &[Sentence], follows_choice: bool) -> Vec<Event> {
        let (kind, texts) = match run[0].1[0].what {
            What::Chose { seat, .. } => (EventKind::Choice, vec![self.choice(seat, &run[0].1[0])]),
            What::Rolled { .. } => (EventKind::Roll, self.rolls(run)),
            What::Spawned { .. } => (EventKind::Move, self.spawns(run)),
            What::Destroyed { .. } => (EventKind::Move, self.removals(run)),
            What::TokenMoved { .. } => {
                (EventKind::Move, run.iter().flat_map(|it| self.step(it)).collect())
            }
            What::CardsMoved { .. } => (EventKind::Move, self.deals(run, follows_choice)),
            What::RevealedSecrets if run.len() > 1 => (EventKind::Reveal, self.secrets(run)),
            _ => return run.iter().map(|it| self.plainly(it.1)).collect(),
        };
        texts.into_iter().map(|text| Event { kind, text: capitalised(&text) }).collect()
    }

    fn plainly(&self, sentence: &[LogEntry]) -> Event {
        let event = self.narrator.tell(&sentence[0], &sentence[1..]);
        let text = match sentence[0].what {
            What::Out { seat, won: false } if self.narrator.rules.world.players > 2 => {
                format!("{} is out", player(seat))
            }
            What::Shuffled { deck, .. } => {
                capitalised(&format!("{} was shuffled", self.deck(deck, None)))
            }
            _ => return event,
        };
        Event { text, ..event }
    }

    fn choice(&self, seat: Seat, entry: &LogEntry) -> String {
        let what = match (self.value(entry), self.prompt) {
            (Shown::Field(field), _) => self.field(field),
            (Shown::Deck(deck), _) => self.deck(deck, Some(seat)),
            (Shown::Number { .. } | Shown::Direction(_), Some(prompt)) => {
                format!("{} ({prompt})", self.text(entry))
            }
            _ => self.narrator.outcome(entry),
        };
        format!("{} chose {what}", player(seat))
    }

    /// A roll for someone's secret is theirs, whoever's turn it is.
    fn rolls(&self, run: &[Sentence]) -> Vec<String> {
        let rolls = run.iter().filter_map(|(_, sentence)| {
            let (entry, What::Rolled { seat, .. }) = (&sentence[0], sentence[0].what) else {
                return None;
            };
            let only_reader = entry.value.readers().seats().filter(|it| it.len() == 1);
            let roller = only_reader.and_then(|it| it.iter().next()).unwrap_or(seat);
            Some(((self.value(entry) != Shown::Hidden).then_some(roller), self.text(entry)))
        });
        let tell = |(roller, faces): (Option<Seat>, Vec<String>)| match (roller, faces.len()) {
            (Some(seat), _) => format!("{} rolled {}", player(seat), listed(&faces)),
            (None, 1) => "a roll was made in secret".to_owned(),
            (None, count) => format!("{count} rolls were made in secret"),
        };
        grouped(rolls).into_iter().map(tell).collect()
    }

    fn fields(&self, mut fields: Vec<usize>) -> String {
        fields.dedup();
        listed(&Vec::from_iter(fields.into_iter().map(|it| self.field(it))))
    }

    fn spawns(&self, run: &[Sentence]) -> Vec<String> {
        let spawns = run.iter().filter_map(|it| match it.1[0].what {
            What::Spawned { owner, kind, field } => Some(((owner, kind), field)),
            _ => None,
        });
        let tell = |((owner, kind), fields): (_, Vec<_>)| {
            let what = counted(fields.len(), &self.kind(kind));
            format!("{} put {what} on {}", player(owner), self.fields(fields))
        };
        grouped(spawns).into_iter().map(tell).collect()
    }

    fn step(&self, &(at, sentence): &Sentence) -> Option<String> {
        let What::TokenMoved { kind, from, to, .. } = sentence[0].what else { return None };
        let (kind, way) =
            (self.kind(kind), format!("from {} to {}", self.field(from), self.field(to)));
        Some(match self.owner(at) {
            Some(seat) if seat == self.actor => {
                format!("{} moved {} {way}", player(seat), counted(1, &kind))
            }
            Some(seat) => format!("{}'s {kind} went {way}", player(seat)),
            None => format!("the {kind} went {way}"),
        })
    }

    /// It is a capture if the mover acted on the board, and lost no piece with it.
    fn removals(&self, run: &[Sentence]) -> Vec<String> {
        let removals = grouped(run.iter().filter_map(|&(at, sentence)| match sentence[0].what {
            What::Destroyed { kind, field, .. } => Some(((self.owner(at), kind), field)),
            _ => None,
        }));
        let chose = self.log.first().map(|it| self.value(it));
        let is_capture = matches!(chose, Some(Shown::Field(_) | Shown::Token { .. }))
            && removals.iter().all(|it| it.0.0 != Some(self.actor));
        let tell = |((owner, kind), fields): ((Option<Seat>, _), Vec<_>)| {
            let (what, places) = (counted(fields.len(), &self.kind(kind)), self.fields(fields));
            let whose = owner.map(|seat| format!(" of {}'s", player(seat))).unwrap_or_default();
            match owner {
                _ if is_capture => {
                    format!("{} captured {what}{whose} on {places}", player(self.actor))
                }
                Some(seat) if self.narrator.rules.world.fields.len() == 1 => {
                    format!("{} lost {what}", player(seat))
                }
                _ => format!("{what}{whose} left {places}"),
            }
        };
        removals.into_iter().map(tell).collect()
    }

    /// `subject` is whom the sentence is about.
    fn deck(&self, deck: usize, subject: Option<Seat>) -> String {
        let deck = &self.narrator.rules.world.decks[deck];
        let name = deck_title(&deck.name);
        match (deck.owner, deck.field) {
            (_, Some(field)) => self.field(field),
            (Some(seat), _) if Some(seat) == subject => format!("their {name}"),
            (Some(seat), _) => format!("{}'s {name}", player(seat)),
            _ if deck.name.ends_with(']') => name,
            _ => format!("the {name}"),
        }
    }

    fn deals(&self, run: &[Sentence], follows_choice: bool) -> Vec<String> {
        let cards = run.iter().flat_map(|&(at, sentence)| {
            let What::CardsMoved { count, from, to } = sentence[0].what else { return Vec::new() };
            let first = self.value(&sentence[0]);
            let face = |nth: usize| match first {
                Shown::Card(_) => sentence.get(nth).map(|it| self.value(it)),
                _ => None,
            };
            let is_chosen = follows_choice
                && at == run[0].0
                && self.log[1..at].iter().all(|it| it.what.is_part());
            (0..count).map(|nth| ((from, to, is_chosen), face(nth))).collect()
        });
        let tell = |((from, to, is_chosen), faces): (_, Vec<_>)| {
            self.deal(&self.cards(&faces), [from, to], is_chosen)
        };
        grouped(cards).into_iter().map(tell).collect()
    }

    fn cards(&self, faces: &[Option<Shown>]) -> String {
        let name = |face: &Option<Shown>| {
            face.filter(|it| matches!(it, Shown::Card(_))).map(|it| (it, ()))
        };
        let Some(faces) = faces.iter().map(name).collect::<Option<Vec<_>>>() else {
            return counted(faces.len(), "card");
        };
        let (count, kinds) = (faces.len(), grouped(faces));
        let copies = |(face, copies): &(Shown, Vec<()>)| match copies.len() {
            1 => face.text(self.narrator.rules),
            copies => format!("{} ×{copies}", face.text(self.narrator.rules)),
        };
        match kinds.len() > MOST_NAMED {
            true => counted(count, "card"),
            false => listed(&Vec::from_iter(kinds.iter().map(copies))),
        }
    }

    fn deal(&self, cards: &str, [from, to]: [usize; 2], is_chosen: bool) -> String {
        let rules = self.narrator.rules;
        let [giver, taker] = [from, to].map(|it| rules.world.decks[it].owner);
        let [saw, sees] = [from, to].map(|it| rules.steady_audience(it));
        let subject = giver.or(taker).filter(|&it| taker.is_none_or(|taker| taker == it));
        let (source, goal) = (self.deck(from, subject), self.deck(to, subject));
        let Some(who) = subject.map(player) else {
            return match (giver, saw, sees) {
                (None, Audience::NOBODY, Audience::EVERYONE) => {
                    format!("turned up for {goal}: {cards}")
                }
                _ => format!("{cards} went from {source} to {goal}"),
            };
        };
        match (giver, taker) {
            (_, Some(_))
                if saw == Audience::NOBODY && sees != saw && sees != Audience::EVERYONE =>
            {
                format!("{who} drew {cards} from {source}")
            }
            (None, _) => format!("{who} took {cards} from {source}"),
            _ if is_chosen && sees == Audience::EVERYONE => {
                format!("{who} played {cards} to {goal}")
            }
            _ if is_chosen => format!("{who} moved {cards} from {source} to {goal}"),
            _ => format!(
                "{cards} went from {} to {}",
                self.deck(from, None),
                self.deck(to, subject.filter(|_| giver == taker))
            ),
        }
    }

    /// The secrets of many tokens go by their owners, and are then counted.
    fn secrets(&self, run: &[Sentence]) -> Vec<String> {
        let plain = |it: &Sentence| match (self.value(&it.1[0]), it.1) {
            (Shown::Token { id, kind, .. }, [first, only])
                if first.audience == Audience::EVERYONE =>
            {
                let owner = self.owners.get(&id).copied().flatten()?;
                Some(((owner, kind), self.value(only)))
            }
            _ => None,
        };
        let Some(all) = run.iter().map(plain).collect::<Option<Vec<_>>>() else {
            return run.iter().map(|it| self.plainly(it.1).text).collect();
        };
        let (rules, mut tally) = (self.narrator.rules, BTreeMap::<_, usize>::new());
        all.iter().for_each(|it| *tally.entry((it.1.number(), it.1.text(rules))).or_default() += 1);
        let tally: Vec<_> =
            tally.iter().map(|((_, face), count)| format!("{count} showing {face}")).collect();
        let tell = |((owner, kind), faces): (_, Vec<Shown>)| {
            let what = counted(faces.len(), &self.kind(kind));
            let faces = Vec::from_iter(faces.iter().map(|it| it.text(rules)));
            format!("{} showed {what}: {}", player(owner), faces.join(", "))
        };
        grouped(all).into_iter().map(tell).chain([format!("in all: {}", listed(&tally))]).collect()
    }
}
