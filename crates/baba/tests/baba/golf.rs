//! The programs in `golf/`, compiled and held to the engine.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use ruleplay_baba::simple::Level;
use ruleplay_core::{Game, Rng};

use crate::plain::Standing;
use crate::support::*;

#[test]
fn the_golfed_program_is_as_short_as_its_page_says() {
    let bytes = project_file("golf/golfed.rs").len();
    assert!(bytes <= 900);
    assert!(
        project_file("docs/puzzle-makers/baba.md").contains(&format!("{bytes} bytes")),
        "{bytes}"
    );
}

#[test]
fn both_programs_agree_with_the_engine() {
    let reasons = compare(sequences(&standard()));
    assert!(reasons.len() == 4 && reasons.values().all(|&count| count > 100), "{reasons:?}");
}

#[test]
#[ignore = "needs RULEPLAY_CORPUS"]
fn they_agree_on_the_original_authors_sequences() {
    compare(outside_sequences().into_iter().map(|(moves, _)| moves).collect());
}

/// Holds both programs to the engine, and counts the reasons that the games end with.
fn compare(sequences: Vec<String>) -> BTreeMap<&'static str, usize> {
    let folder = tempfile::tempdir().unwrap();
    let programs = ["golfed", "readable"].map(|name| compile(name, folder.path()));
    let level = standard();
    let mut reasons = BTreeMap::new();
    for moves in sequences {
        let (end, _) = play(&level, &moves);
        let wins = (standing(&level, &end) == Standing::Won).to_string();
        for program in &programs {
            let output = Command::new(program).arg(&moves).output().unwrap();
            assert!(output.status.success(), "{program:?} {moves}");
            assert_eq!(String::from_utf8_lossy(&output.stdout), wins, "{program:?} {moves}");
        }
        *reasons.entry(level.site(&end).reason).or_insert(0) += 1;
    }
    reasons
}

/// Without optimisation, so that an overflow would panic.
fn compile(name: &str, folder: &Path) -> PathBuf {
    let program = folder.join(name).with_extension(std::env::consts::EXE_EXTENSION);
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.arg(project_path(&format!("golf/{name}.rs"))).args(["--edition", "2024", "-o"]);
    let output = rustc.arg(&program).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    program
}

/// The known sequences, then random ones, then mutations. A mutation that ends under rules not met
/// before is bred from in its turn, which reaches the swaps that chance alone would not.
fn sequences(level: &Level) -> Vec<String> {
    let mut rng = Rng::chance(5);
    let walk = |rng: &mut Rng, most: u32| -> String {
        (0..rng.below(most)).map(|_| char::from(pick(rng, "^V<>"))).collect()
    };
    let mut parents: Vec<String> = SEQUENCES.iter().map(|(moves, _)| (*moves).into()).collect();
    let mut sequences: Vec<String> = (0..500).map(|_| walk(&mut rng, 200)).collect();

    let mut endings = BTreeMap::new();
    for round in 0..100_000 {
        let mut moves = parents[rng.below(parents.len() as u32) as usize].clone();
        let at = rng.below(moves.len() as u32 + 1) as usize;
        let cut = moves.len().min(at + rng.below(3) as usize);
        moves.replace_range(at..cut, &walk(&mut rng, 4));
        moves += &walk(&mut rng, 20);
        let (end, played) = play(level, &moves);
        let rules: Vec<String> = end.rules().map(|rule| rule.to_string()).collect();
        let times = endings.entry((rules, level.site(&end).reason)).or_insert(0);
        *times += 1;
        if *times == 1 {
            parents.push(moves[..played].to_owned());
        }
        let kept = if standing(level, &end) == Standing::Won { 10 } else { 2 };
        if *times <= kept || round % 60 == 0 {
            sequences.push(moves);
        }
    }
    sequences.extend(parents);
    assert!(sequences.len() > 2000, "{}", sequences.len());
    sequences
}
