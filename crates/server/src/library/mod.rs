//! The games and decks on offer: the bundled ones, and those at the given paths as they are now.
//!
//! A client names them by id, and an id is only ever looked up here. It never becomes a path.

mod listing;
mod scan;
mod watch;

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::ws::Utf8Bytes;
use ruleplay_catalog::{DeckText, Engine, Format, Input, Messages, Opened, Options, with_values};
use ruleplay_core::scene::{Picture, Pictures};
use ruleplay_core::{SettingKind, closest};
use serde::{Deserialize, Serialize};

pub use listing::{DeckListing, Listing};
pub use scan::scan_for;
pub use watch::{Offers, follow, watch};

use crate::protocol::{Code, DeckChoice, Notice, Problem, Refusal, Setup};
use listing::{DeckEntry, Entry, IMAGES, Item};

pub struct Library {
    items: Vec<Arc<Item>>,
    /// The `lobby` notice, which is the same for everyone.
    pub notice: Utf8Bytes,
}

/// Where a table's rules came from. It is stored, so it must stay readable.
#[derive(Clone, Serialize, Deserialize)]
pub struct Origin {
    pub setup: Setup,
    pub title: String,
    pub about: String,
    /// Of the game and the decks, by id.
    pub versions: BTreeMap<String, String>,
}

/// A setup that was found to be sound.
pub struct Prepared {
    pub input: Input,
    pub opened: Opened,
    pub origin: Origin,
    pub warnings: Vec<Problem>,
}

impl Prepared {
    /// What says the same on the command line, once pasted decks are saved.
    pub fn arguments(&self) -> Vec<String> {
        let setup = &self.origin.setup;
        let deck = |(deck, number): (&DeckChoice, u8)| match deck {
            DeckChoice::Id(id) => ruleplay_catalog::as_typed_here(id),
            DeckChoice::Text(_) => format!("deck-{number}.fw"),
        };
        let mut words = if let Some(decks) = &setup.decks {
            decks.iter().zip(1..).map(deck).collect()
        } else if let Input::Text(Format::Keke, set) = &self.input
            && let Some(level) = setup.game.strip_prefix(&format!("{}/", set.name()))
        {
            vec![set.name().to_owned(), format!("--level={level}")]
        } else {
            vec![ruleplay_catalog::as_typed_here(&setup.game)]
        };
        words.extend(setup.players.iter().flat_map(|it| ["--players".to_owned(), it.to_string()]));
        let set = |(name, value)| ["--set".to_owned(), format!("{name}={value}")];
        words.extend(setup.settings().into_iter().flat_map(set));
        words
    }
}

impl Library {
    fn new(items: Vec<Arc<Item>>) -> Library {
        let mut library = Library { items, notice: Utf8Bytes::default() };
        let games = library.games().map(|game| &game.listing).collect();
        let decks = library.decks().map(|deck| &deck.listing).collect();
        library.notice = Notice::Lobby { games, decks }.written();
        library
    }

    fn games(&self) -> impl Iterator<Item = &Entry> {
        self.items.iter().filter_map(|item| item.game())
    }

    fn decks(&self) -> impl Iterator<Item = &DeckEntry> {
        self.items.iter().filter_map(|item| item.deck())
    }

    /// The ids of the games at the given paths.
    pub fn own_games(&self) -> Vec<String> {
        self.games().filter(|it| it.listing.own).map(|it| it.listing.id.clone()).collect()
    }

    /// Makes an earlier table's setup fit its game as that is now.
    pub fn fit(&self, setup: &mut Setup) {
        let Some(game) = self.game(&setup.game).ok().map(|it| &it.listing).filter(|it| it.playable)
        else {
            return;
        };
        setup.players = setup.players.map(|it| it.clamp(game.min_players, game.max_players));
        let typed: BTreeMap<_, _> = setup.settings().into_iter().collect();
        setup.options.retain(|name, _| {
            let number = typed[name].parse::<i64>().ok();
            match game.settings.iter().find(|it| it.name == *name).map(|it| &it.kind) {
                Some(&SettingKind::Number { least, most }) => {
                    number.is_some_and(|it| least <= Some(it) && most.is_none_or(|most| it <= most))
                }
                Some(SettingKind::YesOrNo) => number.is_none_or(|it| it == 0 || it == 1),
                kind => kind.is_some(),
            }
        });
    }

    pub fn pictures_of(&self, game: &str) -> Pictures {
        self.game(game).map(|it| it.artwork.pictures.clone()).unwrap_or_default()
    }

    /// By the end of its address.
    pub fn picture(&self, hash: &str) -> Option<Picture> {
        self.games().find_map(|game| {
            let (name, _) =
                game.listing.images.iter().find(|it| it.1.strip_prefix(IMAGES) == Some(hash))?;
            game.artwork.pictures.get(name).cloned()
        })
    }

    pub fn prepare(&self, setup: Setup, engine: Option<Engine>) -> Result<Prepared, Refusal> {
        let Entry { listing, input, about, .. } = self.game(&setup.game)?;
        let mut input = input.clone().ok_or_else(|| Refusal::of_setup(listing.problems.clone()))?;
        let mut versions = BTreeMap::from([(listing.id.clone(), listing.version.clone())]);
        if let Some(choices) = &setup.decks {
            if !matches!(input, Input::Duel(_)) {
                return Err(Code::BadSetup.because("only `format-war` takes `decks`"));
            }
            let [first, second] = [0, 1].map(|seat| self.deck(&choices[seat], seat, &mut versions));
            input = Input::Duel(Box::new([first?, second?]));
        }
        let options =
            Options { players: setup.players, settings: setup.settings(), level: None, engine };
        let mut messages = Messages::default();
        let opened = match &input {
            Input::Record(record) => record.open(&options, &mut messages),
            _ => input.open(&options, &mut messages),
        };
        let opened = opened.ok_or_else(|| Refusal::of_messages(&messages))?;
        let (title, about) = (listing.title.clone(), with_values(about, &opened.settings));
        let origin = Origin { setup, title, about, versions };
        Ok(Prepared { input, opened, origin, warnings: Problem::all(&messages) })
    }

    fn game(&self, id: &str) -> Result<&Entry, Refusal> {
        let found = self.games().find(|game| game.listing.id == id);
        found.ok_or_else(|| not_found("game", id, self.games().map(|it| it.listing.id.as_str())))
    }

    fn deck(
        &self,
        choice: &DeckChoice,
        seat: usize,
        versions: &mut BTreeMap<String, String>,
    ) -> Result<DeckText, Refusal> {
        let id = match choice {
            DeckChoice::Text(text) => {
                let name = format!("Deck {}", seat + 1);
                return Ok(DeckText::new(&name, text));
            }
            DeckChoice::Id(id) => id,
        };
        let found = self.decks().find(|deck| deck.listing.id == *id);
        let DeckEntry { listing, text } = found
            .ok_or_else(|| not_found("deck", id, self.decks().map(|it| it.listing.id.as_str())))?;
        versions.insert(id.clone(), listing.version.clone());
        text.clone().ok_or_else(|| Refusal::of_setup(listing.problems.clone()))
    }
}

fn not_found<'a>(kind: &str, id: &str, ids: impl Iterator<Item = &'a str>) -> Refusal {
    let id: String = id.chars().take(200).collect();
    let guess = closest(&id, ids).map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
    Code::NotFound.because(format!("the lobby has no {kind} `{id}`{guess}"))
}
