//! A cell that says what a card does: in BGL, or by the names of the rules' own actions.

use std::collections::HashMap;

use ruleplay_bgl_syntax::ast::{Declaration, Game};
use ruleplay_bgl_syntax::keywords;
use ruleplay_core::closest;

use super::messages::quote;
use super::rows::key;
use crate::naming::spelt;

/// By their letters alone, so that `Draw cards` is `drawCards`.
pub(super) struct Keywords {
    actions: HashMap<String, String>,
    members: HashMap<String, String>,
}

impl Keywords {
    pub fn of(game: &Game) -> Keywords {
        let (mut actions, mut members) = (HashMap::new(), HashMap::new());
        for declaration in &game.declarations {
            match declaration {
                Declaration::Action(action) => {
                    _ = actions.insert(key(&action.name.text), spelt(&action.name.text))
                }
                Declaration::Names { members: own, .. } => {
                    members.extend(own.iter().map(|it| (key(&it.0.text), spelt(&it.0.text))))
                }
                _ => {}
            }
        }
        Keywords { actions, members }
    }

    /// The cell as actions. The error is what is wrong with it, and how to mend that.
    pub fn actions(&self, cell: &str) -> Result<String, (String, String)> {
        let phrases =
            || cell.split([';', ',', '.', '\n']).map(str::trim).filter(|it| !it.is_empty());
        let is_word = |word: &str| keywords().any(|it| it == word);
        let is_plain = !cell.contains(['=', '{', '(', '"']);
        match phrases().map(|it| self.call(it).ok_or(it)).collect::<Result<Vec<_>, _>>() {
            Ok(calls) if is_plain => Ok(calls.join("  ")),
            Err(phrase) if is_plain && !cell.split_whitespace().any(is_word) => {
                let word = phrase.split(' ').next().unwrap_or_default();
                let near = closest(word, self.actions.values().map(String::as_str));
                let fix = near.map_or("write BGL, or a keyword that the rules define, as `ACTION draw(n) { ... }` does `Draw 2`".to_owned(), |it| format!("did you mean `{it}`?"));
                Err((
                    format!("has {}, which starts with no action of the rules", quote(phrase)),
                    fix,
                ))
            }
            _ => code(cell),
        }
    }

    /// `Draw cards 2` as `DO drawCards(2)`.
    fn call(&self, phrase: &str) -> Option<String> {
        let words: Vec<_> = phrase.split([' ', ':']).filter(|it| !it.is_empty()).take(20).collect();
        let starts_in_words = |length: &usize| !words[length - 1].starts_with(char::is_numeric);
        let named = |length: usize| {
            Some((self.actions.get(&key(&words[..length].concat()))?, &words[length..]))
        };
        let (name, rest) = (1..=words.len()).rev().filter(starts_in_words).find_map(named)?;
        let argument = |word: &&str| match word.parse::<i32>() {
            Ok(number) => number.to_string(),
            Err(_) => self.members.get(&key(word)).map_or((*word).to_owned(), String::clone),
        };
        let is_bgl = rest.iter().any(|word| keywords().any(|it| it == *word));
        let arguments = if rest.is_empty() {
            String::new()
        } else {
            format!("({})", Vec::from_iter(rest.iter().map(argument)).join(", "))
        };
        (!is_bgl).then(|| format!("DO {name}{arguments}"))
    }
}

/// The cell, if nothing in it reaches into what is written round it.
pub(super) fn code(cell: &str) -> Result<String, (String, String)> {
    let (mut open, mut is_sound) = (Vec::new(), true);
    for line in cell.lines() {
        let (mut signs, mut is_quoted) = (line.chars().peekable(), false);
        while let Some(sign) = signs.next() {
            match sign {
                '\\' if is_quoted => _ = signs.next(),
                '"' | '“' | '”' | '„' => is_quoted = !is_quoted,
                _ if is_quoted => {}
                '/' if signs.peek() == Some(&'/') => break,
                '/' => is_sound &= signs.peek() != Some(&'*'),
                '{' => open.push('}'),
                '(' => open.push(')'),
                '}' | ')' => is_sound &= open.pop() == Some(sign),
                _ => {}
            }
        }
        is_sound &= !is_quoted && !line.starts_with(['`', '~']);
    }
    let problem = || {
        (
            "has a bracket or a quote without its partner".to_owned(),
            "close each within the cell, and start a comment with `//`".to_owned(),
        )
    };
    (is_sound && open.is_empty()).then(|| cell.to_owned()).ok_or_else(problem)
}
