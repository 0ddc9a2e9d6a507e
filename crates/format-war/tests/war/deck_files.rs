use ruleplay_core::{Rng, Source};
use ruleplay_format_war::{Edition, Settings, read_deck};

use crate::support::{deck, listed, project_file, settings};

const LADDER: &str = "\
name: Ladder                  # optional
edition: beginner
buffer: 18 0 0 0 0 0 0 32
wild: 1 2 3 4
0-31: ++++ ++++
32-63: {+} >
64-95: <<++>>!
96-127: {+                    # closed automatically
128-159: !>?
192-223:                      # empty
";

fn said(text: &str, set: &str) -> (bool, String) {
    let source = Source::new("deck.fw", text);
    let reading = read_deck(&source, &settings(set));
    (reading.deck.is_some(), listed(&source, &reading.diagnostics))
}

#[track_caller]
fn refused(text: &str, set: &str, start: &str) {
    let (legal, said) = said(text, set);
    assert!(!legal && said.starts_with(start) && said.lines().count() == 1, "{said}");
}

#[track_caller]
fn warned(text: &str, set: &str, start: &str) {
    let (legal, said) = said(text, set);
    assert!(legal && said.starts_with(start) && said.lines().count() == 1, "{said}");
}

fn standard(states: &str) -> String {
    format!("edition: standard\n{states}")
}

#[test]
fn a_deck_prints_as_a_file_that_reads_back() {
    let ladder = deck(LADDER, &Settings::default());
    let printed = "name: Ladder\nedition: beginner\nbuffer: 18 0 0 0 0 0 0 32\nwild: 1 2 3 4\n\n\
        0-31: ++++++++\n32-63: {+}>\n64-95: <<++>>!\n96-127: {+\n128-159: !>?\n192-223:\n";
    assert_eq!(ladder.to_string(), printed);
    assert_eq!(deck(printed, &Settings::default()), ladder);
    assert_eq!(said(LADDER, ""), (true, String::new()));
}

#[test]
fn layout_means_nothing() {
    let plain = deck(LADDER, &Settings::default());
    let edition_last = LADDER.replace("edition: beginner\n", "") + "edition: beginner";
    for text in [
        LADDER.replace('\n', "\n\n \t\n# note: 1\n\t "),
        LADDER.replace(": ", "\t:\t").replace("0 0", "0\t 0"),
        edition_last,
    ] {
        assert_eq!(deck(&text, &Settings::default()), plain, "{text:?}");
    }
}

#[test]
fn faults_of_form_are_placed() {
    refused(&standard("1: +\n  2 +"), "", "3:3 Error: this line has no colon");
    refused(&standard("1: +\nnmae: x"), "", "3:1 Error: unknown key `nmae` (did you mean `name`?)");
    refused(&standard("1: +\n: +"), "", "3:1 Error: there is no key before this colon");
    refused(&standard("name: a\nname: b\n1: +"), "", "3:1 Error: `name` is given twice");
    refused("1: +", "", "1:1 Error: the deck does not name its edition");
    refused("", "", "1:1 Error: the deck does not name its edition");
    refused("edition: expert\n1: +", "", "1:10 Error: the edition must be `standard` or");
}

#[test]
fn faults_in_code_are_placed() {
    refused(&standard("1: + loop"), "", "2:6 Error: `l` is not an instruction");
    refused(&standard("1: +\u{2212}"), "", "2:5 Error: the character U+2212 is not");
    refused(&standard("1: {+} }"), "", "2:8 Error: this `}` has no `{` before it");
    let needs_index = "2:5 Error: `@` is an instruction only in the `index` variation \
        (turn it on with `--set index=true`)";
    refused(&standard("1: +@"), "", needs_index);
    assert_eq!(said(&standard("1: +@&"), "index=true"), (true, String::new()));
    let longest = standard(&format!("1: {{{}", "+ ".repeat(4095)));
    assert_eq!(said(&longest, ""), (true, String::new()));
    refused(&(longest + "-"), "", "2:8195 Error: a rule may have at most 4096 instructions");
}

#[test]
fn faults_of_standard_are_placed() {
    let states =
        |count| (1..=count).map(|n| format!("{n}: {}\n", "+".repeat(n))).collect::<String>();
    refused(&standard(""), "", "1:1 Error: a Standard deck has 1 to 32 states, and this one has 0");
    assert!(said(&standard(&states(32)), "").0);
    refused(&standard(&states(33)), "", "34:1 Error: a Standard deck has 1 to 32 states, and");
    refused(&standard("7: +\n07: -"), "", "3:1 Error: there is already a rule on 7");
    refused(&standard("256: +"), "", "2:1 Error: a state's value is from 0 to 255, not `256`");
    refused(&standard("-1: +"), "", "2:1 Error: a state's value is from 0 to 255, not `-1`");
    refused(&standard("0-31: +"), "", "2:1 Error: a Standard state is on one value, not");
    refused(&standard("1: +\nbuffer: 1"), "", "3:1 Error: only a Beginner deck has a `buffer`");
    refused(&standard("1: +\nwild: 1"), "", "3:1 Error: only a Beginner deck has a `wild`");
    refused(&standard("1: + +\n2: ++"), "", "3:1 Error: two states have the same code (");
    refused(&standard("1: {+\n2: {+}"), "", "3:1 Error: two states have the same code, once");
    refused(&standard("1:\n2:"), "", "3:1 Error: two states have the same code");
}

#[test]
fn faults_of_beginner_are_placed() {
    let changed = |old, new| LADDER.replace(old, new);
    refused(&changed("128-159: !>?", ""), "", "2:1 Error: a Beginner deck has six rules, and this");
    refused(&format!("{LADDER}224-255: +"), "", "11:1 Error: a Beginner deck has six rules");
    let near = "6:1 Error: `32-64` is not one of the eight ranges (did you mean `32-63`?)";
    refused(&changed("32-63", "32-64"), "", near);
    refused(&changed("32-63", "32"), "", "6:1 Error: `32` is not one of the eight ranges");
    refused(&changed("32-63", "0-31"), "", "6:1 Error: there is already a rule on 0-31");
    refused(&changed("buffer", "#"), "", "2:1 Error: a Beginner deck needs a `buffer` line");
    refused(&changed("18 0", "18"), "", "3:9 Error: a buffer has eight bytes, and this has 7");
    refused(&changed("18 0", "18 256"), "", "3:12 Error: a byte is a whole number from 0 to 255");
    refused(&changed("18 0", "18, 0"), "", "3:9 Error: a byte is a whole number from 0 to 255");
    refused(&changed("1 2 3 4", "1 2 3"), "", "4:7 Error: `wild` names four bytes, not 3");
    refused(&changed("1 2 3 4", "1 2 3 8"), "", "4:13 Error: an index into the buffer is a whole");
    refused(&changed("1 2 3 4", "1 2 1 4"), "", "4:11 Error: byte 1 is named twice");
}

#[test]
fn the_cap_names_the_setting_that_would_lift_it() {
    let rich = LADDER.replace("18 0", "18 200");
    let over = "3:9 Error: the buffer sums to 250, which is over the cap of 50 \
        (lower the bytes, or raise the cap with `--set start_cap=250`)";
    refused(&rich, "", over);
    refused(&rich, "start_cap=249", "3:9 Error: the buffer sums to 250");
    assert!(said(&rich, "start_cap=250").0);
    assert!(said(&rich, "opening=wild").0, "byte 1 is wild");
    let lowest_are_wild = rich.replace("wild: 1 2 3 4", "");
    refused(&lowest_are_wild, "opening=wild", "3:9 Error: the four bytes that are not wild sum");
}

#[test]
fn every_fault_is_reported_in_one_pass() {
    let (_, said) = said("edition: standard\n300: +\n1: x\noops\n2: }\n", "");
    let places: Vec<_> = said.lines().map(|line| &line[..3]).collect();
    assert_eq!(places, ["2:1", "3:4", "4:1", "5:4"]);
    let (_, said) = self::said(&"word\n".repeat(1000), "");
    assert_eq!(
        (said.lines().count(), said.lines().last()),
        (51, Some("- Error: and 951 more errors"))
    );
}

#[test]
fn hopeless_decks_are_legal_with_a_warning() {
    let changed = |old, new| LADDER.replace(old, new);
    warned(&changed("0 32", "0 31"), "", "3:9 Warning: every byte is below 32");
    assert_eq!(said(&changed("0 32", "0 31"), "opening=wild").1, "");
    let dead = changed("0-31", "160-191").replace("32-63", "224-255");
    warned(&dead, "", "3:9 Warning: no byte starts in a range that has a rule");
    warned(&LADDER.replace(['+', '?'], "-"), "", "2:1 Warning: no rule has a `+` or a `?`");
    warned(&standard("1: +{ ! }-"), "", "2:5 Warning: nothing in this scope changes your cell");
    warned(&standard("1: +{"), "", "2:5 Warning: nothing in this scope changes your cell");
    warned(&standard("8: +\n200: -"), "", "3:1 Warning: two states want the value 8");
    warned(
        &standard("1: +\n2: -\n3: >"),
        "scale=1",
        "4:1 Warning: with `scale=1` only the first 2",
    );
    let dear = standard(&format!("1: {}", ">".repeat(512)));
    warned(&dear, "", "2:1 Warning: this state costs all of a player's 512 steps");
}

#[test]
fn damaged_files_never_panic() {
    let pieces = ["\n", "\r", ":", "#", " ", "{", "}", "é", "\u{feff}", "\u{a0}", "9", "-", "\0"];
    let mut rng = Rng::chance(1);
    let mut legal = 0;
    for _ in 0..3000 {
        let mut text = LADDER.to_owned();
        for _ in 0..=rng.below(3) {
            let start = text.floor_char_boundary(rng.below(text.len() as u32) as usize);
            let end = text.floor_char_boundary(start + rng.below(4) as usize);
            text.replace_range(start..end, pieces[rng.below(pieces.len() as u32) as usize]);
        }
        let (is_legal, said) = said(&text, "");
        assert_eq!(is_legal, !said.contains(" Error: "), "{text}");
        legal += u32::from(is_legal);
    }
    assert!((100..2900).contains(&legal), "{legal}");
}

#[test]
fn there_are_five_clean_commented_decks_of_each_edition() {
    let mut editions = Vec::new();
    for file in project_file("games/format-war").read_dir().unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        assert!(text.starts_with("# "), "{text}");
        assert_eq!(said(&text, ""), (true, String::new()), "{text}");
        editions.push(deck(&text, &Settings::default()).edition());
    }
    for edition in [Edition::Standard, Edition::Beginner] {
        assert!(editions.iter().filter(|&&each| each == edition).count() >= 5);
    }
}

#[test]
fn wrong_settings_are_explained() {
    let error = |name, value| Settings::default().set(name, value).unwrap_err();
    assert_eq!(error("scale", "5").message, "`scale` must be a whole number from 0 to 4, not `5`");
    assert!(error("start_cap", "31").message.contains("from 32 to 2040"));
    assert!(error("start_cap", "2041").message.contains("from 32 to 2040"));
    assert!(error("turn_limit", "0").message.contains("from 1 to"));
    assert_eq!(error("draw", "maybe").message, "`draw` must be `true` or `false`, not `maybe`");
    assert_eq!(error("opening", "x").message, "`opening` must be `sum` or `wild`, not `x`");
    assert_eq!(error("elastik", "true").hints[0], "did you mean `elastic`?");
}
