use crate::{Desk, Ran, ruleplay};

#[test]
fn each_shell_gets_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        ruleplay(&format!("completions {shell}")).exits(0).prints("playtest").prints("threads");
    }
    for shell in ["zsh", "fish"] {
        ruleplay(&format!("completions {shell}")).prints("connect-four").prints("staircase");
    }
    ruleplay("completions csh").exits(2).says("bash");
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_options_bundled_names_and_files() {
    let script = ruleplay("completions bash").stdout;
    let desk = Desk::new().with("script", script).with("other game.bgl", "");
    let offers = |line: &str| {
        let ask = r#"source ./script; COMP_WORDS=(ruleplay "$@"); COMP_CWORD=$#
            _ruleplay_with_names ruleplay "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"
            IFS=,; echo -n "${COMPREPLY[*]}""#;
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", ask, "bash"]).args(line.split(' ')).current_dir(desk.0.path());
        Ran::of(bash.output().unwrap()).exits(0).stdout
    };
    assert_eq!(offers("playt"), "playtest");
    assert_eq!(offers("playtest oth"), "othello,other game.bgl");
    assert_eq!(offers("playtest pig --thr"), "--threads");
    assert_eq!(offers("playtest pig --engine n"), "native");
    assert_eq!(offers("tournament sta"), "staircase,standard");
    assert_eq!(offers("completions z"), "zsh");
    // The shell then offers files.
    assert_eq!(offers("fmt "), "");
}
