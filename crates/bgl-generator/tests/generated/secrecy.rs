//! Two histories that differ only in what a seat may not know show it the same.

use ruleplay_bgl::{BglGame, Settings, compile};
use ruleplay_bgl_generator::{Step, program_with_secrets, twins};
use ruleplay_core::{Encode, Section, Source, Viewer};

#[test]
fn twins_have_one_view_log_scene_story_and_observation() {
    let (seeds, mut compared) = (crate::seeds(200), 0);
    for seed in 0..seeds {
        let text = program_with_secrets(seed);
        let compiled = compile(Source::new("generated.bgl", &text), &Settings::default());
        let game = BglGame::interpreted(
            compiled.rules.unwrap_or_else(|| panic!("{text}{:#?}", compiled.diagnostics)),
        );
        let (spaces, book) = game.codebook();
        for viewer in (0..2).map(Viewer::Seat).chain([Viewer::Spectator]) {
            for pair in twins(&game, viewer, seed) {
                let story = || {
                    let told = |step: &Step<_>| {
                        Vec::from_iter(
                            step.now.events(Viewer::Referee).into_iter().map(|it| it.text),
                        )
                    };
                    format!("{text}{viewer:?} {:#?}", pair.each_ref().map(told))
                };
                let [a, b] = pair.each_ref().map(|it| &it.now);
                assert_eq!(a.events(viewer), b.events(viewer), "{}", story());
                assert_eq!(a.view(viewer), b.view(viewer), "{}", story());
                assert_eq!(a.scene(viewer), b.scene(viewer), "{}", story());
                assert_eq!(a.story(viewer), b.story(viewer), "{}", story());
                assert_eq!(a.log(viewer), a.story(viewer).log(), "{}", story());
                if let Viewer::Seat(seat) = viewer {
                    let [a, b] = [a, b].map(|it| {
                        let mut numbers =
                            vec![0.0; spaces.sections.iter().map(Section::size).sum()];
                        game.observe(&book, (it.state(), Some(it.watch())), seat, &mut numbers);
                        numbers
                    });
                    assert_eq!(a, b, "{}", story());
                }
                compared += 1;
            }
        }
    }
    println!("{compared} pairs were compared");
    assert!(compared > 10 * seeds, "only {compared}");
}
