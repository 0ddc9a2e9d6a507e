//! The examples in the language reference are whole games that work.

use ruleplay_bgl::Settings;
use ruleplay_core::Status;

use crate::both_engines::{Both, repository, warnings};

fn manual() -> String {
    std::fs::read_to_string(repository().join("docs/reference/bgl.md")).unwrap()
}

#[test]
fn every_example_checks_and_plays_to_an_end() {
    let manual = manual();
    let examples: Vec<_> =
        manual.split("```bgl").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() >= 6);
    for example in examples {
        assert_eq!(warnings(example), [""; 0], "{example}");
        let ends = Both::of(example, &Settings::default()).playtest(50);
        assert!(ends.iter().all(|end| end.0 == Status::Over), "{example}\n{ends:?}");
    }
}
