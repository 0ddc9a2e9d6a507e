//! A start with no arguments, from a file manager or not.

use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::{Desk, PATIENCE};

#[test]
fn a_double_click_opens_the_studio_and_a_second_finds_it() {
    let desk = Desk::new().with("xdg-open", "#!/bin/sh\necho \"$1\" >> \"$HOME/opened\"\n");
    fs::set_permissions(desk.path("xdg-open"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut click = desk.command("");
    click
        .env("HOME", desk.path(""))
        .env("PATH", desk.path(""))
        .env("DISPLAY", ":99")
        .stdin(Stdio::null());
    // A script reads what the program prints.
    assert_eq!(click.output().unwrap().status.code(), Some(2));

    let opened = |times| {
        let (started, read) =
            (Instant::now(), || fs::read_to_string(desk.path("opened")).unwrap_or_default());
        while read().lines().count() < times && started.elapsed() < PATIENCE {
            thread::sleep(Duration::from_millis(20));
        }
        read()
    };
    let mut first = click.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    opened(1);
    click.status().unwrap();
    let pages = opened(2);
    first.kill().and(first.wait()).unwrap();
    let door = desk.path("Ruleplay/.ruleplay/open.html");
    assert_eq!(pages, format!("{0}\n{0}\n", door.display()));
    assert!(fs::read_to_string(door).unwrap().contains("http://127.0.0.1:"));
}
