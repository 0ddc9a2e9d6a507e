//! Lists the files in `games/` and `levels/`, so that a game is bundled by putting it there.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    list("games", ".bgl", "bgl_games.rs", str::to_owned)?;
    list("games/format-war", ".fw", "decks.rs", str::to_owned)?;
    list("levels", ".baba", "levels.rs", |stem| level_name(stem, "baba", "standard"))?;
    list("levels/keke", ".json", "keke_levels.rs", |stem| level_name(stem, "keke", "first"))
}

/// The number before a level's name only puts the pack in order.
fn level_name(stem: &str, pack: &str, namesake: &str) -> String {
    let name = stem.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-');
    if name == namesake { pack.to_owned() } else { format!("{pack}-{name}") }
}

/// Writes the name and text of each file with this ending, as a Rust slice.
fn list(folder: &str, ending: &str, output: &str, name: fn(&str) -> String) -> io::Result<()> {
    let variable = |name| PathBuf::from(env::var_os(name).expect("Cargo sets it"));
    // A relative path lets the folder of the project move without a stale list.
    let shared = format!("../../{folder}");
    // A package has copies, made through the links beside this file. Git on Windows has no links.
    let is_packaged = variable("CARGO_MANIFEST_DIR").join("Cargo.toml.orig").exists();
    let folder = if is_packaged { folder } else { &shared };
    println!("cargo::rerun-if-changed={folder}");

    let mut stems = Vec::new();
    for entry in fs::read_dir(variable("CARGO_MANIFEST_DIR").join(folder))? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        let stem = file.strip_suffix(ending).filter(|stem| !stem.starts_with('.'));
        stems.extend(stem.map(str::to_owned));
    }
    stems.sort();

    let entry = |stem: &String| {
        let (name, path) = (name(stem), format!("/{folder}/{stem}{ending}"));
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),\n")
    };
    let list = format!("&[\n{}]\n", stems.iter().map(entry).collect::<String>());
    fs::write(variable("OUT_DIR").join(output), list)
}
