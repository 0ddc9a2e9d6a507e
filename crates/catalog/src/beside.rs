//! The files that rules name. They may read only those in or below their own folder.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

const MISSING: &str = "there is no such file beside the rules";

/// Where rules find them.
#[derive(Clone)]
pub enum Beside {
    /// The path of the rules.
    Disk(PathBuf),
    /// By their names without folders, since a browser tells no more of a file.
    Held(Arc<BTreeMap<String, Vec<u8>>>),
}

impl From<&Path> for Beside {
    fn from(rules: &Path) -> Beside {
        Beside::Disk(rules.to_owned())
    }
}

impl Beside {
    /// Where a file that the rules call `name` would be on disk.
    pub(crate) fn place_of(&self, name: &str) -> Option<PathBuf> {
        if let Beside::Disk(rules) = self { place_of(rules, name).ok() } else { None }
    }

    /// The error tells nothing of where the folder is.
    pub(crate) fn read(&self, name: &str, most_bytes: u64) -> Result<Vec<u8>, String> {
        let bytes = match self {
            Beside::Disk(rules) => read(rules, name, most_bytes + 1)?,
            Beside::Held(files) => {
                name.rsplit(['/', '\\']).next().and_then(|it| files.get(it)).ok_or(MISSING)?.clone()
            }
        };
        match bytes.len() as u64 > most_bytes {
            true => Err(format!("it is larger than {} MiB", most_bytes >> 20)),
            false => Ok(bytes),
        }
    }
}

fn place_of(rules: &Path, name: &str) -> Result<PathBuf, String> {
    let relative = PathBuf::from(name.replace('\\', "/"));
    let is_inside =
        relative.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir));
    is_inside.then(|| folder_of(rules).join(relative)).ok_or_else(outside)
}

fn folder_of(rules: &Path) -> &Path {
    rules.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn outside() -> String {
    "rules may read only files in or below their own folder".to_owned()
}

fn read(rules: &Path, name: &str, most_bytes: u64) -> Result<Vec<u8>, String> {
    let why = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => MISSING.to_owned(),
        _ => error.to_string(),
    };
    // A link may lead anywhere.
    let path = place_of(rules, name)?.canonicalize().map_err(why)?;
    if !path.starts_with(folder_of(rules).canonicalize().map_err(why)?) {
        return Err(outside());
    }
    if !path.is_file() {
        return Err("it is not a file".to_owned());
    }
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(most_bytes).read_to_end(&mut bytes)).map_err(why)?;
    Ok(bytes)
}
