//! Files that others write while a job runs.

use std::fs;

use ruleplay_catalog::{Destination, Replace, rewrite};

#[test]
fn a_file_that_appears_or_changes_during_the_work_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.svg");
    let claim = |replace| Destination::claim(&path, replace).unwrap();
    let (early, forced) = (claim(Replace::OwnWork), claim(Replace::Anything));
    let appeared = early.write_with(|_| fs::write(&path, "theirs"));
    assert!(appeared.unwrap_err().message.contains("left alone"));
    assert_eq!(fs::read(&path).unwrap(), b"theirs");

    let later = claim(Replace::Found);
    later.write(b"ours").unwrap();
    later.write(b"ours again").unwrap();
    fs::write(&path, "ours AGAIN").unwrap();
    assert!(later.write(b"lost").is_err() && rewrite(&path, b"ours again", b"lost").is_err());
    assert_eq!(fs::read(&path).unwrap(), b"ours AGAIN");

    forced.write(b"forced").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"forced");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
