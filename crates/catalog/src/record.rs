//! A saved game: one JSON file that stands alone. `docs/reference/records.md` gives the format,
//! which every later release must read.

use ruleplay_core::{Diagnostic, Game, Match, Notation, Seed, Severity, Source, Status, Watch};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::migrate::{Leg, Migration, keep_meaning};
use crate::text::tidy;
use crate::{
    AnyGame, DeckText, Format, Input, Messages, Opened, Options, Record, Syntax, normalise,
    with_game,
};

const FORMAT: &str = "ruleplay-record";
const VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object")]
struct Stored {
    format: String,
    version: u64,
    engine: String,
    players: usize,
    options: Map<String, Value>,
    seed: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    seats: Vec<String>,
    sources: Vec<StoredSource>,
    moves: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an object with `kind`, `name` and `text`")]
struct StoredSource {
    kind: Kind,
    name: String,
    text: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Kind {
    Rules,
    Level,
    Position,
    Deck,
    DeckRules,
    DeckBuffer,
}

impl Record {
    /// The game that `input` was opened as, before its first move and with the seed 0.
    pub fn new(input: &Input, opened: &Opened) -> Record {
        if let Input::Record(record) = input {
            return Record::clone(record);
        }
        let input = match (input, &opened.game) {
            (Input::Text(format, set), AnyGame::Keke(level)) => {
                Input::new(*format, set.name(), level.text())
            }
            _ => input.clone(),
        };
        Record {
            input,
            players: with_game!(&opened.game, game => game.facts().players),
            options: opened.settings.iter().cloned().collect(),
            seed: Seed::default(),
            moves: Vec::new(),
            seats: Vec::new(),
            migration: None,
        }
    }

    /// What its game is opened from, with the options in force.
    pub fn origin(&self) -> (&Input, Options) {
        let typed = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let settings = self.options.iter().map(|(name, value)| (name.clone(), typed(value)));
        let (players, settings) = (Some(self.players), settings.collect());
        (&self.input, Options { players, settings, ..Options::default() })
    }

    /// Whether this is the game of `earlier`, as far as that went and perhaps further. The names of
    /// files and who played do not count, nor does the seed unless the game `has_chance`.
    pub fn continues(&self, earlier: &Record, has_chance: bool) -> bool {
        let texts = |record: &Record| {
            let (engine, sources) = record.sources();
            (engine, Vec::from_iter(sources.into_iter().map(|it| (it.kind, it.text))))
        };
        (self.players, &self.options) == (earlier.players, &earlier.options)
            && (!has_chance || self.seed == earlier.seed)
            && self.moves.starts_with(&earlier.moves)
            && texts(self) == texts(earlier)
    }

    /// Whether a JSON text is meant as a record, though it may be damaged.
    pub(crate) fn is_meant_by(text: &str) -> bool {
        match serde_json::from_str::<Value>(text) {
            Ok(file) => file["format"] == FORMAT,
            Err(error) => {
                text.contains(FORMAT) || (error.is_eof() && !text.contains("\"edition\""))
            }
        }
    }

    pub fn read(source: &Source, messages: &mut Messages) -> Option<Record> {
        let source = &normalise(source, Syntax::Json, messages)?;
        Record::parse(source).map_err(|error| messages.add_about(source, [error])).ok()
    }

    fn parse(source: &Source) -> Result<Record, Diagnostic> {
        let refusal = |why: String| Diagnostic::error(None, format!("`{}` {why}", source.name()));
        let file: Value = serde_json::from_str(source.text()).map_err(|it| damage(source, &it))?;
        if file["format"] != FORMAT {
            return Err(refusal(format!("is not a record: its `format` is not \"{FORMAT}\"")));
        }
        match file["version"].as_u64() {
            Some(1..=VERSION) => {}
            Some(version) if version > VERSION => {
                let why = format!("is a record of version {version}, from a newer Ruleplay");
                let remedy = format!("this release reads up to version {VERSION}; update Ruleplay");
                return Err(refusal(why).hint(remedy));
            }
            _ => return Err(refusal("has no `version` that is a whole number from 1".to_owned())),
        }
        let stored: Stored =
            serde_json::from_str(source.text()).map_err(|it| damage(source, &it))?;
        let has_sign = stored.seed.starts_with('+');
        let seed = stored.seed.parse().ok().filter(|_| !has_sign).ok_or_else(|| {
            let most = u64::MAX;
            refusal(format!("has the `seed` \"{}\"", stored.seed)).hint(format!(
                "a seed is the digits of a whole number up to {most}, or 64 hexadecimal digits"
            ))
        })?;
        let input = input_of(&stored.engine, stored.sources).map_err(refusal)?;
        if ![0, stored.players].contains(&stored.seats.len()) {
            let (seats, players) = (stored.seats.len(), stored.players);
            return Err(refusal(format!("names {seats} `seats`, but its `players` is {players}")));
        }
        let Stored { version, players, options, moves, seats, .. } = stored;
        let mut record = Record { input, players, options, seed, moves, seats, migration: None };
        if let (1, Input::Text(Format::Bgl, rules)) = (version, &mut record.input) {
            (*rules, record.migration) = (keep_meaning(rules), Some(Migration::default()));
            record = record.migrated_for(&[(seed, &record.moves)]);
        }
        Ok(record)
    }

    /// Whether its rules were stored by a release whose language differed. They are written as
    /// today's, so this is false of what is saved and read again.
    pub fn is_migrated(&self) -> bool {
        self.migration.is_some()
    }

    /// The same record, with migrated rules that also fit a game whose moves were stored apart.
    pub fn migrated_for(&self, legs: &[Leg]) -> Record {
        let mut record = self.clone();
        if let (Some(migration), Input::Text(_, rules), Ok(settings)) =
            (&mut record.migration, &mut record.input, crate::bgl::settings(&self.origin().1))
        {
            *rules = migration.keep_wrapping(rules, &settings, legs);
        }
        record
    }

    /// The engine, and the text of each of its files.
    pub(crate) fn texts(&self) -> (Format, Vec<String>) {
        let (engine, sources) = self.sources();
        (engine, sources.into_iter().map(|it| it.text).collect())
    }

    fn sources(&self) -> (Format, Vec<StoredSource>) {
        let stored = |kind, source: &Source| {
            // Folders would tell of the machine, and mean nothing on another.
            let name = source.name().rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
            StoredSource { kind, name, text: source.text().to_owned() }
        };
        let of_deck = |deck: &DeckText| match deck {
            DeckText::File(source) => vec![stored(Kind::Deck, source)],
            DeckText::Pair { rules, buffer } => {
                vec![stored(Kind::DeckRules, rules), stored(Kind::DeckBuffer, buffer)]
            }
        };
        match &self.input {
            Input::Text(Format::Bgl, source) => (Format::Bgl, vec![stored(Kind::Rules, source)]),
            Input::Text(format @ (Format::Baba | Format::Keke), source) => {
                (*format, vec![stored(Kind::Level, source)])
            }
            Input::Text(war, source) => (*war, vec![stored(Kind::Position, source)]),
            Input::Duel(decks) => (Format::FormatWar, decks.iter().flat_map(of_deck).collect()),
            Input::Record(_) => unreachable!("a record holds no record"),
        }
    }

    pub fn to_json(&self) -> String {
        let (engine, sources) = self.sources();
        let stored = Stored {
            format: FORMAT.to_owned(),
            version: VERSION,
            engine: engine.as_str().to_owned(),
            players: self.players,
            options: self.options.clone(),
            seed: self.seed.to_string(),
            seats: self.seats.clone(),
            sources,
            moves: self.moves.clone(),
        };
        serde_json::to_string_pretty(&stored).expect("its keys are strings") + "\n"
    }

    /// The game at its start, once every move is found to be legal. `asked` may choose the engine,
    /// and may repeat what the record says of the players and options.
    pub fn open(&self, asked: &Options, messages: &mut Messages) -> Option<Opened> {
        let options = Options { engine: asked.engine, ..self.origin().1 };
        let clash = asked.settings.iter().find(|setting| !options.settings.contains(setting));
        let clash = clash.map(|(name, value)| format!("--set {name}={value}"));
        let players = asked.players.filter(|&players| players != self.players);
        if let Some(clash) = players.map(|players| format!("--players {players}")).or(clash) {
            let message = format!("`{clash}` is not how the record's game was set up");
            let hint = "a record fixes its players and options; leave that out";
            return messages.accept(Err(Diagnostic::error(None, message).hint(hint)));
        }
        if asked.level.is_some() {
            return messages.accept(Err(crate::input::no_levels()));
        }
        let Some(opened) = self.input.open(&options, messages) else {
            let note = "this is about the `sources`, `players` and `options` inside the record";
            messages.add(Diagnostic::new(Severity::Note, None, note));
            return None;
        };
        messages.accept(with_game!(&opened.game, game => self.replay(game).map(drop)))?;
        Some(opened)
    }

    /// The game with the record's last position as its start.
    pub(crate) fn open_at_end(&self, asked: &Options, messages: &mut Messages) -> Option<Opened> {
        let mut opened = self.open(asked, messages)?;
        with_game!(&mut opened.game, game => {
            let end = messages.accept(self.replay(&*game))?;
            let (knowledge, state) = (end.watch().to_owned(), end.state().clone());
            game.begin_at(state, knowledge);
        });
        Some(opened)
    }

    fn replay<'a, G: Notation + Watch>(&self, game: &'a G) -> Result<Match<&'a G>, Diagnostic> {
        let mut play = Match::new(game, self.seed);
        let Err(illegal) = play.apply_named(&self.moves) else { return Ok(play) };
        let played = play.moves().len();
        let why = match play.status() {
            Status::Playing(_) => illegal.message,
            _ => format!("`{}` comes after the end of the game", self.moves[played]),
        };
        Err(Diagnostic::error(None, format!("move {} of the record: {why}", played + 1))
            .hint("the moves fit only the rules, options and seed that they were played with"))
    }
}

/// Or else what is wrong, as the end of a sentence about the file.
fn input_of(engine: &str, sources: Vec<StoredSource>) -> Result<Input, String> {
    let formats = [Format::Bgl, Format::Baba, Format::Keke, Format::FormatWar];
    let format = formats.into_iter().find(|format| format.as_str() == engine);
    let format = format.ok_or_else(|| {
        format!("is a record of the engine \"{engine}\", which this release does not have")
    })?;
    let read = |stored: StoredSource| (stored.kind, Source::new(stored.name, tidy(&stored.text)));
    let sources: Vec<_> = sources.into_iter().map(read).collect();
    let input = match (format, &sources[..]) {
        (Format::Bgl, [(Kind::Rules, source)])
        | (Format::Baba | Format::Keke, [(Kind::Level, source)])
        | (Format::FormatWar, [(Kind::Position, source)]) => {
            Some(Input::Text(format, source.clone()))
        }
        (Format::FormatWar, sources) => decks_of(sources).map(Input::Duel),
        _ => None,
    };
    input.ok_or_else(|| format!("does not have the `sources` that the engine \"{engine}\" needs"))
}

fn decks_of(mut sources: &[(Kind, Source)]) -> Option<Box<[DeckText; 2]>> {
    let mut decks = Vec::new();
    while !sources.is_empty() {
        let deck;
        (deck, sources) = match sources {
            [(Kind::Deck, source), rest @ ..] => (DeckText::File(source.clone()), rest),
            [(Kind::DeckRules, rules), (Kind::DeckBuffer, buffer), rest @ ..] => {
                (DeckText::Pair { rules: rules.clone(), buffer: buffer.clone() }, rest)
            }
            _ => return None,
        };
        decks.push(deck);
    }
    decks.try_into().ok()
}

fn damage(source: &Source, error: &serde_json::Error) -> Diagnostic {
    let (text, name) = (source.text(), source.name());
    if text.trim().is_empty() {
        return Diagnostic::error(None, format!("`{name}` is empty"));
    }
    if error.is_eof() {
        let line = source.line(text.trim_end().len() as u32);
        return Diagnostic::error(
            None,
            format!("`{name}` is cut off: it breaks off in line {line}"),
        )
        .hint("it may have been copied or downloaded only in part");
    }
    let (span, cause) = source.json_error(error);
    let cause = cause.replace("u64", "a whole number").replace("usize", "a whole number");
    Diagnostic::error(span, format!("this record is damaged: {cause}"))
}
