//! What the lobby says of one game or deck.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ruleplay_catalog::keke::read_set;
use ruleplay_catalog::sheet::Folder;
use ruleplay_catalog::{
    About, Artwork, DeckText, Engine, Format, Input, Messages, Opened, Options, bundled,
    bundled_decks, read_pictures, with_game, with_values,
};
use ruleplay_core::{Game, Setting, Source};
use serde::Serialize;
use serde_json::{Map, Value};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::limits::LEVELS_OF_A_SET;
use crate::protocol::Problem;

pub const IMAGES: &str = "/api/v1/images/";

pub enum Item {
    Game(Entry),
    Deck(DeckEntry),
}

pub struct Entry {
    pub listing: Listing,
    /// `None` while it has errors.
    pub input: Option<Input>,
    pub artwork: Artwork,
    pub sheets: Vec<PathBuf>,
    /// With `{name}` where an option's value goes.
    pub about: String,
}

pub struct DeckEntry {
    pub listing: DeckListing,
    /// `None` if the file could not be read.
    pub text: Option<DeckText>,
}

#[derive(Default, Serialize)]
pub struct Listing {
    pub id: String,
    /// Whether it is from the given paths.
    pub own: bool,
    pub version: String,
    pub engine: &'static str,
    pub title: String,
    pub summary: String,
    pub about: String,
    pub playable: bool,
    pub min_players: usize,
    pub max_players: usize,
    pub chance: bool,
    pub hidden_information: bool,
    pub takes_decks: bool,
    pub options: Map<String, Value>,
    pub settings: Vec<Setting>,
    /// By the name that scenes use: its address.
    pub images: BTreeMap<String, String>,
    pub problems: Vec<Problem>,
}

#[derive(Serialize)]
pub struct DeckListing {
    pub id: String,
    pub own: bool,
    pub version: String,
    pub title: String,
    pub edition: Option<&'static str>,
    pub text: String,
    /// The options without which it is not legal.
    pub needs: Map<String, Value>,
    pub problems: Vec<Problem>,
}

impl Item {
    pub fn bundled() -> Vec<Item> {
        let games = bundled().into_iter().map(|game| {
            let mut entry =
                Entry::new((game.name, None), Some(game.input()), game.text, Messages::default());
            if game.format == Format::FormatWar {
                entry.listing.summary = "A duel of tiny programs, over two rows of bytes.".into();
            } else if game.format == Format::Keke {
                entry.listing.summary = game.summary.into();
            }
            entry.listing.own = false;
            Item::Game(entry)
        });
        let decks = bundled_decks().into_iter().map(|deck| {
            let source = Source::new(&deck.origin, deck.text);
            let mut entry = DeckEntry::new(&deck.origin, Some(source), Messages::default());
            entry.listing.own = false;
            Item::Deck(entry)
        });
        games.chain(decks).collect()
    }

    /// `source` is the file's text under the name `id`, unless `messages` say why there is none.
    /// A set gives a game for each of its levels.
    pub fn of_file(
        (id, path): (&str, &Path),
        source: Option<Source>,
        mut messages: Messages,
    ) -> Vec<Item> {
        if DeckText::is_file(Path::new(id)) {
            return vec![Item::Deck(DeckEntry::new(id, source, messages))];
        }
        let mut text = source.as_ref().map(|source| source.text().to_owned()).unwrap_or_default();
        let mut folder = Folder::of(path);
        let input = Format::of(Path::new(id)).zip(source).and_then(|(format, it)| {
            Input::of_file(format, it, &mut messages)?.with_sheets(&mut folder, &mut messages)
        });
        // A game's version changes with its sheets too.
        if let Some(Input::Text(Format::Bgl, rules)) = &input {
            rules.text().clone_into(&mut text);
        }
        if let Some(Input::Text(Format::Keke, source)) = &input
            && let Some(set) = read_set(source, &mut Messages::default())
            && (2..=LEVELS_OF_A_SET).contains(&set.entries.len())
        {
            let levels = set.entries.iter().map(|level| {
                let (id, text) = (format!("{id}/{}", level.id_text()), level.alone());
                let input = Input::new(Format::Keke, source.name(), &text);
                Item::Game(Entry::new((&id, None), Some(input), &text, messages.clone()))
            });
            return levels.collect();
        }
        vec![Item::Game(Entry {
            sheets: folder.paths,
            ..Entry::new((id, Some(path)), input, &text, messages)
        })]
    }

    pub fn game(&self) -> Option<&Entry> {
        if let Item::Game(game) = self { Some(game) } else { None }
    }

    pub fn deck(&self) -> Option<&DeckEntry> {
        if let Item::Deck(deck) = self { Some(deck) } else { None }
    }
}

impl Entry {
    fn new(
        (id, path): (&str, Option<&Path>),
        input: Option<Input>,
        text: &str,
        mut messages: Messages,
    ) -> Entry {
        let options = Options { engine: Some(Engine::Interpreter), ..Options::default() };
        let opened = input.as_ref().and_then(|input| input.open(&options, &mut messages));
        let artwork = path
            .zip(opened.as_ref())
            .map(|(path, it)| read_pictures(&path.into(), &it.game, &mut messages));
        let artwork = artwork.unwrap_or_default();
        let address = |bytes: &[u8]| format!("{IMAGES}{:032x}", xxh3_128(bytes));
        let format = match &input {
            Some(Input::Text(format, _)) => *format,
            _ => Format::of(Path::new(id)).unwrap_or(Format::Bgl),
        };
        let mut listing = Listing {
            id: id.to_owned(),
            own: true,
            version: version(text),
            engine: format.as_str(),
            title: About::title_of_file(id),
            takes_decks: matches!(input, Some(Input::Duel(_))),
            images: artwork
                .pictures
                .iter()
                .map(|(name, it)| (name.clone(), address(&it.bytes)))
                .collect(),
            problems: Problem::all(&messages),
            ..Listing::default()
        };
        opened.iter().for_each(|opened| listing.describe(opened, text));
        let about = listing.about.clone();
        let usual: Vec<_> = listing.options.clone().into_iter().collect();
        (listing.summary, listing.about) =
            (with_values(&listing.summary, &usual), with_values(&about, &usual));
        Entry {
            input: input.filter(|_| listing.playable),
            listing,
            artwork,
            sheets: Vec::new(),
            about,
        }
    }
}

impl Listing {
    fn describe(&mut self, opened: &Opened, text: &str) {
        let facts = with_game!(&opened.game, game => game.facts());
        (self.min_players, self.max_players) = opened.player_range.clone().into_inner();
        (self.chance, self.hidden_information) = (facts.chance, facts.hidden_information);
        (self.playable, self.options) = (true, opened.settings.iter().cloned().collect());
        self.settings = opened.game.described_settings();
        let About { title, summary, how_to_play, format } = About::of(&self.id, opened, text);
        (self.title, self.summary, self.about, self.engine) =
            (title, summary, how_to_play, format.as_str());
    }
}

impl DeckEntry {
    fn new(id: &str, source: Option<Source>, mut messages: Messages) -> DeckEntry {
        let written = source.as_ref().map(|source| source.text().to_owned()).unwrap_or_default();
        let text = source.map(DeckText::File);
        let settings = text.as_ref().and_then(DeckText::fitting_settings).unwrap_or_default();
        let entrant = text.as_ref().and_then(|it| it.read(&settings, &mut messages));
        let listing = DeckListing {
            id: id.to_owned(),
            own: true,
            version: version(&written),
            title: entrant.as_ref().map_or(id, |entrant| entrant.name()).to_owned(),
            edition: entrant.as_ref().map(|entrant| entrant.deck.edition().as_str()),
            text: if entrant.is_some() { written } else { String::new() },
            needs: settings.to_json(),
            problems: Problem::all(&messages),
        };
        DeckEntry { listing, text }
    }
}

fn version(text: &str) -> String {
    format!("{:016x}", xxh3_64(text.as_bytes()))
}
