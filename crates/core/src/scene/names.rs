//! Engines know seats only by number. This puts people's names in their place.

use super::Scene;

impl Scene {
    /// By seat. A seat with no name, or an empty one, keeps its number.
    pub fn name_players(&mut self, names: &[String]) {
        let sentences = [&mut self.prompt, &mut self.result, &mut self.explanation];
        let panels = self.panels.iter_mut().flat_map(|panel| {
            panel.facts.iter_mut().map(|fact| &mut fact.text).chain([&mut panel.handle.label])
        });
        let texts = (sentences.into_iter().flatten())
            .chain(self.players.iter_mut().map(|player| &mut player.name))
            .chain(self.log.iter_mut().map(|event| &mut event.text))
            .chain(self.boards.iter_mut().map(|board| &mut board.title))
            .chain(self.buttons.iter_mut().map(|button| &mut button.text))
            .chain(panels);
        texts.for_each(|text| *text = with_names(text, names));
    }
}

/// Of `Player 2`, and of `players 1, 2 and 3`.
fn with_names(mut text: &str, names: &[String]) -> String {
    let mut named = String::new();
    while let Some(at) = ["Player", "player"].iter().filter_map(|it| text.find(it)).min() {
        let (before, (word, rest)) = (&text[..at], text[at..].split_at("player".len()));
        let starts_word = !before.ends_with(char::is_alphanumeric);
        let (mention, after) = match rest.strip_prefix("s ") {
            Some(list) => several(list, names),
            None => rest.strip_prefix(' ').and_then(|it| one(it, names)),
        }
        .filter(|_| starts_word)
        .unwrap_or((word.to_owned(), rest));
        named.extend([before, &mention]);
        text = after;
    }
    named + text
}

/// The name for the number that `text` starts with, and what follows it.
fn one<'a>(text: &'a str, names: &[String]) -> Option<(String, &'a str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let number: usize = text[..text.len() - rest.len()].parse().ok()?;
    let name = names.get(number.checked_sub(1)?).filter(|it| !it.is_empty());
    Some((name.cloned().unwrap_or_else(|| format!("Player {number}")), rest))
}

fn several<'a>(text: &'a str, names: &[String]) -> Option<(String, &'a str)> {
    let (first, rest) = one(text, names)?;
    let (joint, (others, rest)) = match rest.strip_prefix(" and ") {
        Some(last) => (" and ", one(last, names)?),
        None => (", ", several(rest.strip_prefix(", ")?, names)?),
    };
    Some((format!("{first}{joint}{others}"), rest))
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_mention_of_a_seat_gets_its_name_once() {
        let names = ["Player 2", "Bo", ""].map(str::to_owned);
        let text = "Players 1, 2 and 3 beat player 2's multiplayer 1; Player 12, players 1";
        let named = "Player 2, Bo and Player 3 beat Bo's multiplayer 1; Player 12, players 1";
        assert_eq!(super::with_names(text, &names), named);
    }
}
