//! Reads the files in `grammar/`.
//!
//! A rule is a line `name:`, and then its templates, each on an indented line after its weight.
//! A line that starts with `|` goes on with the template above. The first templates of a rule are
//! its simplest: they are taken when a text has grown large. `KIND` in a rule's name makes one rule
//! for each kind of value. [`crate::writer`] says what a template may hold.

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub const KINDS: [&str; 7] = ["number", "player", "field", "token", "card", "deck", "direction"];

const FILES: [&str; 8] = [
    include_str!("../grammar/values.txt"),
    include_str!("../grammar/ranges.txt"),
    include_str!("../grammar/conditions.txt"),
    include_str!("../grammar/actions.txt"),
    include_str!("../grammar/turns.txt"),
    include_str!("../grammar/secrets.txt"),
    include_str!("../grammar/modern.txt"),
    include_str!("../grammar/shortcuts.txt"),
];

pub struct Template {
    pub weight: u32,
    pub text: String,
}

pub static RULES: LazyLock<BTreeMap<String, Vec<Template>>> = LazyLock::new(|| {
    let mut rules: BTreeMap<String, Vec<Template>> = BTreeMap::new();
    for file in FILES {
        let file = file.replace("\r\n", "\n").replace("\n    | ", "\\n");
        let mut name = "";
        for line in file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let Some(template) = line.strip_prefix("  ") else {
                name = line.trim_end_matches(':');
                continue;
            };
            let (weight, text) = template.split_once(' ').unwrap_or((template, ""));
            let weight = weight.parse().expect("a template starts with its weight");
            for kind in if name.contains("KIND") { &KINDS[..] } else { &KINDS[..1] } {
                let text = text.replace("KIND", kind).replace("\\n", "\n");
                rules
                    .entry(name.replace("KIND", kind))
                    .or_default()
                    .push(Template { weight, text });
            }
        }
    }
    rules
});
