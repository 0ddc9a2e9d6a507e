//! The parts of a scene as words, for every medium.

use ruleplay_core::scene::{Button, Face, Fact, Handle, Scene};
use ruleplay_core::{Event, EventKind, printable};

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

/// The events of one move as a paragraph. A brief one leaves out what the table shows anyway.
pub fn paragraph(events: &[Event], is_brief: bool) -> String {
    let is_plain = |event: &Event| {
        matches!(event.kind, EventKind::Move | EventKind::Shuffle | EventKind::Change)
    };
    let runs = events.chunk_by(|a, b| a == b).filter(|same| !(is_brief && is_plain(&same[0])));
    let told = |same: &[Event]| match same.len() {
        1 => line(&same[0].text),
        times => format!("{} (×{times})", line(&same[0].text)),
    };
    runs.map(told).collect::<Vec<_>>().join(" · ")
}

/// The headline, or else the result's first sentence and the rest.
pub fn verdict(scene: &Scene) -> (String, &str) {
    match scene.result.as_deref().and_then(|it| it.split_once(". ")) {
        Some((verdict, why)) => (verdict.to_owned(), why),
        None => (scene.headline(), ""),
    }
}

/// A group of buttons as it is drawn: after its label, which offers nothing, and with a long run of
/// numbers as one button.
pub fn labelled(group: &[Button]) -> Vec<Button> {
    let (first, last) = (&group[0], &group[group.len() - 1]);
    let label = first.group.as_ref().map(|text| Button {
        handle: Handle::new(format!("label-{}", first.handle.id), text),
        ..Button::new(text, "")
    });
    let mut range = Button::new(&format!("{} to {}", first.text, last.text), &first.text);
    range.handle.moves = group.iter().flat_map(|it| it.handle.moves.clone()).collect();
    let buttons = if Button::are_a_range(group) { vec![range] } else { group.to_vec() };
    label.into_iter().chain(buttons).collect()
}

/// The texts alone, for a small space.
pub fn texts(facts: &[Fact], between: &str) -> String {
    facts.iter().map(|fact| fact.text.as_str()).collect::<Vec<_>>().join(between)
}

/// `cost 3`
pub fn named(fact: &Fact) -> String {
    format!("{} {}", spaced(&fact.name), fact.text).trim().to_owned()
}

/// What is left of a word where there is room for one letter. A number stays whole.
pub fn initial(text: &str) -> String {
    if text.parse::<i32>().is_ok() { text.to_owned() } else { text.chars().take(1).collect() }
}

/// `Q♠`, or `Skip Ember`.
pub fn title(face: &Face) -> String {
    let is_signs = face.index.len() == 2 && face.index[0].chars().count() == 1;
    let index =
        if is_signs { format!("{}{}", face.index[1], face.index[0]) } else { face.index.join(" ") };
    format!("{} {index}", face.name.as_deref().unwrap_or_default()).trim().to_owned()
}

/// `inHand` reads `in hand`.
pub fn spaced(name: &str) -> String {
    let mut words = String::new();
    let mut follows_small = false;
    for c in name.chars() {
        match c {
            '_' | '[' => words.push(' '),
            ']' => {}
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
/// Code that is too long first has its runs counted, as in `+×12`, and is then cut.
pub fn excerpt(code: &str, running: Option<usize>, most: usize) -> (Vec<char>, Option<usize>) {
    let (mut all, mut running): (Vec<char>, _) = (code.chars().collect(), running);
    let most = most.max(3);
    if all.len() > most {
        (all, running) = with_runs_counted(&all, running);
    }
    if all.len() <= most {
        return (all, running);
    }
    let start = running.unwrap_or(0).saturating_sub(most / 2).min(all.len() - most);
    let mut shown = all[start..start + most].to_vec();
    if start > 0 {
        shown[0] = '…';
    }
    // A count that was cut short would read as a smaller one.
    if start + most < all.len() {
        let digits = shown.iter().rev().take_while(|it| it.is_ascii_digit()).count();
        shown.truncate((most - digits.max(1)).max(running.map_or(0, |at| at - start + 1)));
        shown.push('…');
    }
    (shown, running.map(|at| at - start))
}

fn with_runs_counted(code: &[char], running: Option<usize>) -> (Vec<char>, Option<usize>) {
    const SHORTEST_COUNTED: usize = 4;
    let (mut short, mut moved, mut start) = (Vec::new(), None, 0);
    for run in code.chunk_by(|a, b| a == b) {
        let within = running.and_then(|at| at.checked_sub(start)).filter(|&at| at < run.len());
        let is_counted = run.len() >= SHORTEST_COUNTED;
        moved = moved.or(within.map(|at| short.len() + if is_counted { 0 } else { at }));
        match is_counted {
            true => short.extend(format!("{}×{}", run[0], run.len()).chars()),
            false => short.extend(run),
        }
        start += run.len();
    }
    (short, moved)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_code_is_cut_around_the_running_instruction() {
        let shown = |running| {
            let (code, at) = excerpt("abcdefghij", Some(running), 5);
            (String::from_iter(&code), code[at.unwrap()])
        };
        let expected = [("abcd…", 'a'), ("…efg…", 'f'), ("…ghij", 'j')];
        assert_eq!([0, 5, 9].map(shown), expected.map(|(code, at)| (code.to_owned(), at)));
    }

    #[test]
    fn runs_are_counted_before_code_is_cut() {
        let code = format!("{{-}}{}>", "+".repeat(120));
        let shown = |running, most| {
            let (code, at) = excerpt(&code, running, most);
            (String::from_iter(code), at)
        };
        assert_eq!(shown(Some(50), 9), ("{-}+×120>".to_owned(), Some(3)));
        assert_eq!(shown(Some(123), 9).1, Some(8));
        assert_eq!(shown(None, 7).0, "{-}+×…");
    }

    #[test]
    fn names_are_read_as_words() {
        assert_eq!(["inHand", "select_deck", "HP"].map(spaced), ["in hand", "select deck", "HP"]);
    }
}
