//! Names for BGL, made from whatever people call things.

use std::collections::HashMap;

use unicode_ident::{is_xid_continue, is_xid_start};

/// `fire imp!` as `FireImp`, and `7 up` as `_7Up`. A text with no letter or digit has none.
pub(crate) fn capitalised(text: &str) -> Option<String> {
    let is_shouted = !text.contains(char::is_lowercase);
    let mut name = String::new();
    for word in words(text) {
        let mut letters = word.chars();
        name.extend(letters.next().into_iter().flat_map(char::to_uppercase));
        name += &if is_shouted { letters.as_str().to_lowercase() } else { letters.collect() };
    }
    name.retain(is_xid_continue);
    if !is_xid_start(name.chars().next()?) {
        name.insert(0, '_');
    } else if ruleplay_bgl_syntax::keywords().any(|word| word == name) {
        name.push('_');
    }
    Some(name)
}

/// `HitPoints` as `hitPoints`, and `HPBonus` as `hpBonus`.
pub(crate) fn small_first(name: &str) -> String {
    let capitals: Vec<_> = name.char_indices().take_while(|(_, c)| c.is_uppercase()).collect();
    let Some(&(last, letter)) = capitals.last() else { return name.to_owned() };
    let end = last + letter.len_utf8();
    let end = if last > 0 && name[end..].starts_with(char::is_lowercase) { last } else { end };
    name[..end].to_lowercase() + &name[end..]
}

/// The words of a text. Signs that tell cards apart, as in `+2` and `7♠`, become words too.
pub(crate) fn words(text: &str) -> Vec<String> {
    let (mut spelt, mut previous) = (String::new(), ' ');
    for (at, c) in text.char_indices() {
        let starts_number =
            previous == ' ' && text[at + c.len_utf8()..].starts_with(char::is_numeric);
        match c {
            '\'' | '’' => {}
            '+' => spelt += " Plus ",
            '-' | '−' if starts_number => spelt += " Minus ",
            '♣' | '♧' => spelt += " Clubs ",
            '♦' | '♢' => spelt += " Diamonds ",
            '♥' | '♡' => spelt += " Hearts ",
            '♠' | '♤' => spelt += " Spades ",
            '_' | '\u{200c}' | '\u{200d}' | '\u{fe0f}' => spelt.push(' '),
            _ if !is_xid_continue(c) => spelt.push(' '),
            _ if c.is_uppercase() && previous.is_lowercase() => spelt.extend([' ', c]),
            _ => spelt.push(c),
        }
        previous = c;
    }
    spelt.split_whitespace().map(str::to_owned).collect()
}

/// Names that are in use, each with how often it was asked for.
#[derive(Default)]
pub(crate) struct Taken(HashMap<String, usize>);

impl Taken {
    /// The second `Imp` is `Imp_2`, which [`capitalised`] never gives.
    pub fn unique(&mut self, wanted: String) -> String {
        let uses = self.0.entry(wanted.clone()).or_default();
        *uses += 1;
        if *uses == 1 { wanted } else { format!("{wanted}_{uses}") }
    }
}

/// With the `^` that a reserved word needs to be a name.
pub(crate) fn spelt(name: &str) -> String {
    if ruleplay_bgl_syntax::is_reserved(name) { format!("^{name}") } else { name.to_owned() }
}

/// As a string of BGL.
pub(crate) fn quoted(text: &str) -> String {
    let text = ruleplay_core::printable(text).replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", text.replace('\n', "\\n"))
}
