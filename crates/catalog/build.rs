//! Lists the files in `games/`, so that a game is bundled by putting it there.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let variable = |name| PathBuf::from(env::var_os(name).expect("Cargo sets it"));
    // A relative path lets the folder of the project move without a stale list.
    let folder = Path::new("../../games");
    println!("cargo::rerun-if-changed={}", folder.display());

    let mut names = Vec::new();
    for entry in fs::read_dir(variable("CARGO_MANIFEST_DIR").join(folder))? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        let name = file.strip_suffix(".bgl").filter(|name| !name.starts_with('.'));
        names.extend(name.map(str::to_owned));
    }
    names.sort();

    let entry = |name: &String| {
        let path = format!("/../../games/{name}.bgl");
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?}))),\n")
    };
    let list = format!("&[\n{}]\n", names.iter().map(entry).collect::<String>());
    fs::write(variable("OUT_DIR").join("bgl_games.rs"), list)
}
