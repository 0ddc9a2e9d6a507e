//! The files of the studio's folder, and their earlier versions. This is the only place where a name from
//! a page becomes a path.

use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use ruleplay_catalog::sheet::is_sheet;
use ruleplay_catalog::{
    DeckText, Destination, Format, MAX_FILE_BYTES, Messages, Replace, Saved, holds_rules, rewrite,
    write_new,
};
use ruleplay_studio::Refusal;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::library::scan_for;

use crate::private::keep_private;

/// Within the folder, for earlier versions and tables.
pub const OWN_FOLDER: &str = ".ruleplay";
const VERSIONS_KEPT: usize = 200;
const IMAGES: [&str; 5] = ["png", "jpg", "jpeg", "gif", "webp"];

type Answer = Result<Value, Refusal>;

pub struct Folder {
    root: PathBuf,
    /// Held from comparing a file to changing it.
    writing: Mutex<()>,
}

fn is_text(path: &Path) -> bool {
    Format::of(path).is_some() || DeckText::is_file(path)
}

fn is_attachment(path: &Path) -> bool {
    is_sheet(path)
        || IMAGES
            .iter()
            .any(|image| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(image)))
}

fn millis(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or(Duration::ZERO).as_millis() as u64
}

fn version(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

impl Folder {
    pub fn open(root: &Path) -> Result<Folder, Refusal> {
        let found = root.canonicalize().ok().filter(|it| it.is_dir());
        let root = found
            .ok_or_else(|| Refusal::because(format!("`{}` is not a folder", root.display())))?;
        Ok(Folder { root, writing: Mutex::default() })
    }

    pub fn identity(&self) -> Value {
        let name = self.root.file_name().unwrap_or_default().to_string_lossy();
        json!({ "name": name, "id": version(self.root.as_os_str().as_encoded_bytes()) })
    }

    /// A file in a private folder of ours, which is made if need be.
    pub fn own(&self, within: &str, file: &str) -> Result<PathBuf, Refusal> {
        let path = self.without_links(&Path::new(OWN_FOLDER).join(within).join(file))?;
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let (builder, own) = (builder.recursive(true), self.root.join(OWN_FOLDER));
        let made = builder.create(&own).and_then(|()| keep_private(&own));
        made.and_then(|()| builder.create(own.join(within))).map_err(|it| {
            Refusal::because(format!("cannot make `{OWN_FOLDER}` in the folder: {it}"))
        })?;
        Ok(path)
    }

    fn without_links(&self, relative: &Path) -> Result<PathBuf, Refusal> {
        match relative.ancestors().any(|it| self.root.join(it).is_symlink()) {
            true => Err(Refusal::because(format!(
                "`{}` is reached by a link, which may lead out of the folder",
                relative.display()
            ))),
            false => Ok(self.root.join(relative)),
        }
    }

    fn place(&self, name: &str, is_of_kind: fn(&Path) -> bool) -> Result<PathBuf, Refusal> {
        let is_plain = |part: Component| matches!(part, Component::Normal(it) if !it.as_encoded_bytes().starts_with(b"."));
        // On Windows a colon names a drive or a hidden stream.
        match Path::new(name) {
            path if path.components().all(is_plain)
                && !name.contains([':', '\\'])
                && is_of_kind(path) =>
            {
                self.without_links(path)
            }
            _ => {
                Err(Refusal::because(format!("`{name}` is no name for such a file in the folder")))
            }
        }
    }

    /// Of a game, a level or a deck.
    pub fn path_of(&self, name: &str) -> Result<PathBuf, Refusal> {
        self.place(name, is_text)
    }

    pub fn list(&self) -> Value {
        let files = scan_for(std::slice::from_ref(&self.root), holds_rules).into_iter();
        files.map(|it| json!({ "name": it.id, "time": it.stamp.map(|it| millis(it.0)) })).collect()
    }

    fn saved(&self, name: &str) -> Result<Option<Saved>, Refusal> {
        let (path, mut messages) = (self.path_of(name)?, Messages::default());
        Ok(path.is_file().then(|| Saved::read(&path, &mut messages).ok_or(messages)).transpose()?)
    }

    pub fn read(&self, name: &str) -> Answer {
        Ok(self
            .saved(name)?
            .map(|it| json!({ "text": it.source.text(), "version": version(&it.bytes) }))
            .into())
    }

    /// The answer is the new version, or `null` if the file is there but is not the version `base`.
    pub fn write(&self, name: &str, text: &str, base: Option<&str>) -> Answer {
        let (path, _writing) =
            (self.path_of(name)?, self.writing.lock().unwrap_or_else(PoisonError::into_inner));
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(Refusal::because(format!(
                "a file may have up to {} MiB",
                MAX_FILE_BYTES >> 20
            )));
        }
        let Some(old) = self.saved(name)? else {
            write_new(&path, text)?;
            return Ok(version(text.as_bytes()).into());
        };
        if base != Some(&version(&old.bytes)) {
            return Ok(Value::Null);
        }
        // UTF-8 holds what an old encoding cannot.
        let bytes = old.bytes_for(text).unwrap_or_else(|_| text.into());
        rewrite(&path, &old.bytes, &bytes)?;
        Ok(version(&bytes).into())
    }

    /// A sheet or an image. The answer is whether the file now has these bytes. One that it `replaces` is kept.
    pub fn attach(&self, name: &str, bytes: &[u8], replaces: bool) -> Answer {
        let path = self.place(name, is_attachment)?;
        let destination =
            Destination::claim(&path, Replace::Found).map_err(|it| it.explained(""))?;
        match fs::read(&path) {
            Ok(old) if old == bytes || !replaces => return Ok((old == bytes).into()),
            Ok(old) => self.keep_bytes(name, &old)?,
            Err(_) => {}
        }
        destination.write(bytes)?;
        Ok(true.into())
    }

    pub fn keep(&self, name: &str, text: &str) -> Answer {
        self.path_of(name)?;
        self.keep_bytes(name, text.as_bytes()).map(|()| Value::Null)
    }

    fn keep_bytes(&self, name: &str, bytes: &[u8]) -> Result<(), Refusal> {
        let (_writing, kept) =
            (self.writing.lock().unwrap_or_else(PoisonError::into_inner), self.kept(name)?);
        if kept.first().is_some_and(|last| fs::read(&last.1).is_ok_and(|it| it == bytes)) {
            return Ok(());
        }
        let time = millis(SystemTime::now()).max(kept.first().map_or(0, |it| it.0 + 1));
        // Not a game's own ending, or `check` on the folder would find it.
        let path = self.own(&format!("versions/{name}"), &format!("{time}.old"))?;
        Destination::claim(&path, Replace::Nothing).map_err(|it| it.explained(""))?.write(bytes)?;
        kept.iter().skip(VERSIONS_KEPT - 1).for_each(|old| _ = fs::remove_file(&old.1));
        Ok(())
    }

    /// With their times, the latest first.
    fn kept(&self, name: &str) -> Result<Vec<(u64, PathBuf)>, Refusal> {
        let folder = self.without_links(&Path::new(OWN_FOLDER).join("versions").join(name))?;
        let files = fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .filter(|it| it.file_type().is_ok_and(|it| it.is_file()));
        let mut kept = Vec::from_iter(files.filter_map(|it| {
            Some((it.file_name().to_str()?.strip_suffix(".old")?.parse().ok()?, it.path()))
        }));
        kept.sort_by(|a, b| b.cmp(a));
        Ok(kept)
    }

    pub fn versions(&self, name: &str) -> Answer {
        self.path_of(name)?;
        let read =
            |(time, path)| Some(json!({ "time": time, "text": fs::read_to_string(path).ok()? }));
        Ok(self.kept(name)?.into_iter().filter_map(read).collect())
    }
}
