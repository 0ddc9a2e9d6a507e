//! The crates depend on each other only as the table in ARCHITECTURE.md says.

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::Value;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// By crate: those that its row names.
type Rows<'a> = BTreeMap<&'a str, Vec<&'a str>>;

fn rows(page: &str) -> Rows<'_> {
    let table = page.lines().skip_while(|line| !line.ends_with("| May use |")).skip(2);
    let mut rows = Rows::new();
    for row in table.take_while(|line| line.starts_with('|')) {
        let named = match row.rsplit('|').nth(1).unwrap().trim() {
            "nothing of ours" => Vec::new(),
            "all above" => rows.keys().copied().collect(),
            names => names.split(", ").collect(),
        };
        rows.insert(row.split('`').nth(1).unwrap(), named);
    }
    rows
}

fn may_use(rows: &Rows, name: &str, used: &str) -> bool {
    let named = rows.get(name).unwrap_or_else(|| panic!("`{name}` has no row"));
    named.contains(&used) || named.iter().any(|other| may_use(rows, other, used))
}

fn short_name(package: &Value) -> &str {
    package["name"].as_str().unwrap().trim_start_matches("ruleplay-")
}

#[test]
fn each_crate_uses_only_what_its_row_allows() {
    let page = std::fs::read_to_string(format!("{ROOT}/ARCHITECTURE.md")).unwrap();
    let rows = rows(&page);
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(arguments).current_dir(ROOT).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    assert!(packages.iter().any(|package| short_name(package) == "core"));
    for package in packages {
        let name = short_name(package);
        for dependency in package["dependencies"].as_array().unwrap() {
            let (used, is_ours) = (short_name(dependency), dependency["path"].is_string());
            assert!(
                !is_ours || dependency["kind"] == "dev" || may_use(&rows, name, used),
                "`{name}` uses `{used}`"
            );
        }
    }
}
