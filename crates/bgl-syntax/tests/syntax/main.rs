mod contextual;
mod errors;
mod expected;
mod format;
mod format_laws;
mod robustness;
mod trees;

use ruleplay_bgl_syntax::{ast, parse};

fn in_rules(actions: &str) -> String {
    format!("GAME T\nPLAYERS 2\nRULES {{\n  {actions}\n}}\n")
}

fn declaring(declarations: &str) -> String {
    format!("GAME T\nPLAYERS 2\n{declarations}\nRULES {{ WIN }}\n")
}

#[track_caller]
fn tree(text: &str) -> ast::Game {
    let parsed = parse(text);
    assert!(!parsed.has_errors(), "{text}\n{:#?}", parsed.diagnostics);
    parsed.game
}

fn bundled_games() -> Vec<String> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../games")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "bgl"));
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}
