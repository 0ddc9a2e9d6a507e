//! The studio on its owner's files. Only who has the key gets here; guests are served the tables alone.

mod folder;
mod socket;

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use ruleplay_catalog::bots::Coaching;
use ruleplay_catalog::{Beside, Destination, Replace};
use ruleplay_core::Diagnostic;
use ruleplay_studio::{Refusal, Studio, Watcher};
use serde::Deserialize;
use serde_json::Value;

use crate::library::Offers;
use crate::token::Token;
use folder::Folder;
pub use socket::upgrade;

/// A page that leads to the studio, so that no command line shows the key.
const DOOR: &str = "open.html";

pub fn door_of(folder: &Path) -> PathBuf {
    folder.join(folder::OWN_FOLDER).join(DOOR)
}

#[derive(Deserialize)]
#[serde(tag = "file", rename_all = "snake_case")]
enum FileRequest {
    Folder,
    List,
    Read {
        name: String,
    },
    Write {
        name: String,
        text: String,
        base: Option<String>,
    },
    Attach {
        name: String,
        base64: String,
        replaces: bool,
    },
    Keep {
        name: String,
        text: String,
    },
    Versions {
        name: String,
    },
    /// Puts it in the lobby, where guests see it.
    Offer {
        name: String,
    },
}

pub struct Workplace {
    pub key: Token,
    pub offers: Offers,
    folder: Folder,
    studio: Studio,
}

impl Workplace {
    pub fn open(folder: &Path, coaching: Coaching) -> Result<Workplace, Diagnostic> {
        let folder = Folder::open(folder).map_err(|it| Diagnostic::error(None, it.message))?;
        Ok(Workplace {
            key: Token::fresh(),
            offers: Offers::default(),
            folder,
            studio: Studio::new(coaching),
        })
    }

    pub fn database(&self) -> Result<PathBuf, Diagnostic> {
        self.own_file("tables.db")
    }

    pub fn write_door(&self, link: &str) -> Result<PathBuf, Diagnostic> {
        let page = format!(
            "<!doctype html><meta http-equiv=\"refresh\" content=\"0; url={link}\"><a href=\"{link}\">Open the studio</a>\n"
        );
        let door = Destination::claim(&self.own_file(DOOR)?, Replace::Anything)
            .map_err(|it| it.explained(""))?;
        door.write(page.as_bytes()).map(|()| door.path().to_owned())
    }

    fn own_file(&self, name: &str) -> Result<PathBuf, Diagnostic> {
        self.folder.own("", name).map_err(|it| Diagnostic::error(None, it.message))
    }

    fn answer(&self, request: &str, watcher: &mut dyn Watcher) -> Result<Value, Refusal> {
        let (request, folder) =
            (serde_json::from_str::<Value>(request).map_err(Refusal::because)?, &self.folder);
        if request.get("file").is_none() {
            return self.studio.answer(
                request,
                &|name| folder.path_of(name).map(Beside::Disk),
                watcher,
            );
        }
        match serde_json::from_value(request).map_err(Refusal::because)? {
            FileRequest::Folder => Ok(folder.identity()),
            FileRequest::List => Ok(folder.list()),
            FileRequest::Read { name } => folder.read(&name),
            FileRequest::Write { name, text, base } => folder.write(&name, &text, base.as_deref()),
            FileRequest::Attach { name, base64, replaces } => folder.attach(
                &name,
                &BASE64_STANDARD.decode(base64).map_err(Refusal::because)?,
                replaces,
            ),
            FileRequest::Keep { name, text } => folder.keep(&name, &text),
            FileRequest::Versions { name } => folder.versions(&name),
            FileRequest::Offer { name } => Ok(self.offers.add(folder.path_of(&name)?).into()),
        }
    }
}
