//! No text makes the parser panic, hang or run out of stack.

use ruleplay_bgl_syntax::{MAX_ERRORS, MAX_NESTING, parse};
use ruleplay_core::Rng;

use crate::{bundled_games, in_rules};

/// What comes before, opens a level, stands innermost, and closes a level.
const NESTS: [(&str, &str, &str, &str); 13] = [
    ("x = ", "(", "1", ")"),
    ("x = ", "- ", "y", ""),
    ("x = ", "f(", "1", ")"),
    ("x = ", "b[", "1", "]"),
    ("x = ", "(IF a THEN 1 ELSE ", "1", ")"),
    ("x = ", "COUNT(FIELD WHERE 1 < ", "1", ")"),
    ("x = ", "SUM(1 FOR EACH CARD IN ", "d", ")"),
    ("WINNERS WHERE ", "NOT ", "a", ""),
    ("", "IF a ", "WIN", ""),
    ("", "IF a { ", "WIN", " }"),
    ("", "FOR EACH FIELD { ", "WIN", " }"),
    ("", "CHOOSE { \"a\" { } } WHEN NONE ", "WIN", ""),
    ("", "SELECT AS a OTHERWISE ", "WIN", ""),
];

fn messages_on_a_small_stack(text: String) -> Vec<String> {
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    let read = move || parse(&text).diagnostics.into_iter().map(|d| d.message).collect();
    thread.spawn(read).unwrap().join().unwrap()
}

#[test]
fn nesting_is_limited() {
    let refusal = ["this is nested more than 200 levels deep"];
    for (before, open, inside, close) in NESTS {
        let nest = |opened: usize, closed: usize| {
            let text = format!("{before}{}{inside}{}", open.repeat(opened), close.repeat(closed));
            messages_on_a_small_stack(in_rules(&text))
        };
        let allowed = MAX_NESTING as usize - 2;
        assert_eq!(nest(allowed, allowed), [""; 0], "{open}");
        assert_eq!(nest(allowed + 2, allowed + 2), refusal, "{open}");
        assert_eq!(nest(20_000, 0), refusal, "{open}");
    }
    for open in ["(", "{", "-", "NOT "] {
        let text = in_rules(&format!("IF {}", open.repeat(100_000)));
        assert_eq!(messages_on_a_small_stack(text), refusal);
    }
}

#[test]
fn skipped_text_is_gone_through_without_deep_recursion() {
    for junk in ["(\nIF , ", "\nTOKEN 1 {\n}", "\nACTION ,", "\nSECRET", "\nDECK"] {
        let text = in_rules(&format!("x = ) {}", junk.repeat(5_000)));
        assert!(!messages_on_a_small_stack(text).is_empty(), "{junk}");
    }
}

#[test]
fn errors_are_capped() {
    for junk in ["} ", "\n  } ", "x ", "? ", "\"a\n", "a.", "'", "\n ELSE { }", "x = 99999999999 "]
    {
        let diagnostics = parse(&in_rules(&junk.repeat(50_000))).diagnostics;
        assert!((1..=MAX_ERRORS + 1).contains(&diagnostics.len()), "{junk}");
    }
    let diagnostics = parse(&in_rules(&"IF x = 1 { }\n".repeat(99))).diagnostics;
    assert_eq!(diagnostics[MAX_ERRORS].message, "there are more errors than these 50");
}

/// The game with its comments gone, cut after each space, bracket and dot.
fn pieces(text: &str) -> Vec<&str> {
    let lines = text.split_inclusive('\n').filter(|line| !line.contains("//"));
    lines.flat_map(|line| line.split_inclusive([' ', '(', ')', '.', '"'])).collect()
}

#[test]
fn damaged_games_give_sound_spans() {
    let mut rng = Rng::chance(1);
    for game in bundled_games() {
        for _ in 0..200 {
            let mut pieces = pieces(&game);
            for _ in 0..rng.between(1, 6) {
                let [a, b] = [(); 2].map(|()| rng.below(pieces.len() as u32) as usize);
                match rng.below(4) {
                    0 => pieces[a] = "",
                    1 => pieces[a] = pieces[b],
                    2 => pieces.swap(a, b),
                    _ => pieces[a] = ["“é", "\\", "^", "/*", "\"\\é", "{", "}", "'♟'"][b % 8],
                }
            }
            let text = pieces.concat();
            let parsed = parse(&text);
            assert!(parsed.occurrences.is_sorted_by(|a, b| a.span.end <= b.span.start), "{text}");
            for diagnostic in parsed.diagnostics {
                let related = diagnostic.related.iter().map(|label| label.span);
                for span in related.chain(diagnostic.span) {
                    assert!(text.get(span.range()).is_some(), "{text}");
                }
            }
        }
    }
}

#[test]
fn one_slip_nearly_always_gives_one_error() {
    let (mut wrong, mut echoed) = (0, 0);
    for game in bundled_games() {
        let pieces = pieces(&game);
        for at in (0..pieces.len()).filter(|&at| !pieces[at].trim().is_empty()) {
            let line_end = if pieces[at].contains('\n') { "\n" } else { " " };
            let text = pieces[..at].concat() + line_end + &pieces[at + 1..].concat();
            let errors = parse(&text).diagnostics.iter().filter(|d| d.is_error()).count();
            wrong += usize::from(errors > 0);
            echoed += usize::from(errors > 1);
        }
    }
    assert!(wrong > 2000 && echoed * 20 < wrong, "{echoed} of {wrong}");
}

#[test]
fn a_lost_brace_is_one_error_at_its_partner() {
    for game in bundled_games() {
        let game = pieces(&game).concat();
        let mut open = Vec::new();
        for (at, brace) in game.match_indices(['{', '}']) {
            let line_start = |at: usize| game[..at].rfind('\n').unwrap_or(0);
            if game[line_start(at)..at].matches('"').count() % 2 == 1 {
                continue;
            }
            if brace == "{" {
                open.push(at);
                continue;
            }
            let partner = open.pop().unwrap();
            let line = game[line_start(at) + 1..].lines().next().unwrap();
            if line.trim() == "}" {
                let text = format!("{} {}", &game[..at], &game[at + 1..]);
                let places: Vec<_> = parse(&text).diagnostics.iter().map(|d| d.span).collect();
                let expected = ruleplay_core::Span::new(partner..partner + 1);
                assert_eq!(places, [Some(expected)], "{text}");
            }
        }
    }
}
