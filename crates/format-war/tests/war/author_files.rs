use std::path::Path;

use ruleplay_core::{Game, Rng, Source, Status};
use ruleplay_format_war::{Deck, Duel, read_author_files};

use crate::support::{listed, settings};

const RULES: &str = "++ up two\n\n{+\n<>\n!\n?\n";
const BUFFER: &str = "1 2\n3\t4\n0 0 0 40\n";

fn read(rules: &str, buffer: &str, set: &str) -> (Option<Deck>, String) {
    let (rules, buffer) = (Source::new("r.bf", rules), Source::new("b.txt", buffer));
    let reading = read_author_files(&rules, &buffer, &settings(set));
    let said = listed(&rules, &reading.about_rules) + &listed(&buffer, &reading.about_buffer);
    (reading.deck, said)
}

#[test]
fn six_lines_are_the_rules_for_32_to_223() {
    let expected = "edition: beginner\nbuffer: 1 2 3 4 0 0 0 40\n\n\
        32-63: ++\n64-95:\n96-127: {+\n128-159: <>\n160-191: !\n192-223: ?\n";
    for rules in [RULES, RULES.trim_end(), &format!("{RULES}\n \n")] {
        let (deck, said) = read(rules, BUFFER, "");
        assert_eq!((deck.unwrap().to_string().as_str(), said.as_str()), (expected, ""));
    }
}

#[test]
fn faults_are_placed_in_the_right_file() {
    let first_words = |rules: &str, buffer: &str| {
        let (deck, said) = read(rules, buffer, "");
        assert_eq!(deck, None);
        said.split(" (").next().unwrap().trim_end().to_owned()
    };
    assert!(first_words("+\n+\n", BUFFER).ends_with("and this one has 2"));
    assert!(first_words("", BUFFER).ends_with("and this one has 0"));
    let seventh = format!("{RULES}\n+");
    assert_eq!(first_words(&seventh, BUFFER), "8:1 Error: this line comes after the sixth");
    let unmatched = RULES.replace('!', "!}");
    assert_eq!(first_words(&unmatched, BUFFER), "5:2 Error: this `}` has no `{` before it");
    assert_eq!(first_words(RULES, ""), "1:1 Error: a buffer has eight bytes, and this has 0");
    assert!(first_words(RULES, "1\n2\nx").starts_with("3:1 Error: a byte is a whole number"));
}

#[test]
fn index_instructions_are_ignored_with_a_warning_until_they_exist() {
    let rules = RULES.replace('!', "@");
    let (deck, said) = read(&rules, BUFFER, "");
    assert!(deck.unwrap().to_string().contains("160-191:\n"));
    assert!(said.starts_with("5:1 Warning: `@`") && said.contains("--set index=true"), "{said}");
    assert!(read(&rules, BUFFER, "index=true").0.unwrap().to_string().contains("160-191: @\n"));
}

#[test]
#[ignore = "needs RULEPLAY_CORPUS"]
fn the_authors_own_decks_duel_with_a_cap_of_250() {
    let corpus = std::env::var_os("RULEPLAY_CORPUS").expect("RULEPLAY_CORPUS is not set");
    let file = |name| std::fs::read_to_string(Path::new(&corpus).join("format-war").join(name));
    let decks = ["pl", "op"].map(|who| {
        let rules = file(format!("{who}_rules.bf")).unwrap();
        let buffer = file(format!("{who}_buf.txt")).unwrap();
        assert!(read(&rules, &buffer, "").1.contains("`--set start_cap=250`"));
        read(&rules, &buffer, "start_cap=250").0.unwrap()
    });
    let duel = Duel::between(decks.each_ref(), &settings("start_cap=250")).unwrap();
    for seed in 0..50 {
        let (mut chance, mut choices) = (Rng::chance(seed), Rng::choices(seed));
        let mut state = duel.start(&mut chance);
        let played = duel.playout(&mut state, &mut chance, &mut choices, 100_000, &mut Vec::new());
        assert!(played >= 2 && duel.status(&state) == Status::Over);
    }
}
