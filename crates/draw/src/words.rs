//! The parts of a scene as words, for every medium.

use ruleplay_core::printable;
use ruleplay_core::scene::{Fact, Scene};

/// No line of a picture or a terminal has room for more characters.
const LONGEST_LINE: usize = 400;

/// Users' text as one harmless line.
pub fn line(text: &str) -> String {
    let harmless = |c| match c {
        '\n' | '\t' | '\u{2028}' | '\u{2029}' => ' ',
        // XML allows neither.
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    printable(&text.chars().take(LONGEST_LINE).map(harmless).collect::<String>()).into_owned()
}

/// The texts alone, for a small space.
pub fn texts(facts: &[Fact], between: &str) -> String {
    facts.iter().map(|fact| fact.text.as_str()).collect::<Vec<_>>().join(between)
}

/// `inHand` reads `in hand`.
pub fn spaced(name: &str) -> String {
    let mut words = String::new();
    let mut follows_small = false;
    for c in name.chars() {
        match c {
            '_' => words.push(' '),
            _ if c.is_uppercase() && follows_small => {
                words.push(' ');
                words.extend(c.to_lowercase());
            }
            _ => words.push(c),
        }
        follows_small = c.is_lowercase();
    }
    words
}

/// The title of a seat's panel.
pub fn seat_title(scene: &Scene, seat: usize) -> String {
    let you = if scene.viewer == Some(seat) { " (you)" } else { "" };
    format!("{}{you}", scene.players[seat].name)
}

/// At most `most` characters of code with the one at `running` among them, and where that one is.
pub fn excerpt(code: &str, running: Option<usize>, most: usize) -> (Vec<char>, Option<usize>) {
    let all: Vec<char> = code.chars().collect();
    let most = most.max(3);
    if all.len() <= most {
        return (all, running);
    }
    let start = running.unwrap_or(0).saturating_sub(most / 2).min(all.len() - most);
    let mut shown = all[start..start + most].to_vec();
    if start > 0 {
        shown[0] = '…';
    }
    if start + most < all.len() {
        shown[most - 1] = '…';
    }
    (shown, running.map(|at| at - start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_code_is_cut_around_the_running_instruction() {
        let shown = |running| {
            let (code, at) = excerpt("0123456789", Some(running), 5);
            (String::from_iter(&code), code[at.unwrap()])
        };
        let expected = [("0123…", '0'), ("…456…", '5'), ("…6789", '9')];
        assert_eq!([0, 5, 9].map(shown), expected.map(|(code, at)| (code.to_owned(), at)));
    }

    #[test]
    fn names_are_read_as_words() {
        assert_eq!(["inHand", "select_deck", "HP"].map(spaced), ["in hand", "select deck", "HP"]);
    }
}
