use ruleplay_bgl_generator::program;

#[test]
fn programs_parse() {
    for seed in 0..2000 {
        let text = program(seed);
        let parsed = ruleplay_bgl_syntax::parse(&text);
        assert!(
            !parsed.has_errors(),
            "{text}\n{:?}",
            parsed
                .diagnostics
                .iter()
                .find(|d| d.is_error())
                .map(|d| (d, &text[d.span.unwrap().start as usize - 30..][..60]))
        );
    }
}
