//! `ruleplay fmt`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use ruleplay_catalog::{Format, Messages, Saved, format_bgl, rewrite};
use ruleplay_core::{Diagnostic, printable};
use serde_json::{Value, json};

use crate::diagnostics;
use crate::failure::Failure;
use crate::folders::{Found, files_in, refusal};
use crate::output::{Output, print, print_bytes};
use crate::words::counted;

const STANDARD_INPUT: &str = "-";

#[derive(clap::Args)]
pub struct Args {
    /// BGL files, or folders to search for them; `-` reads standard input and prints the result
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing; name the files that are not formatted, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let is_piped = args.paths.iter().any(|path| path == STANDARD_INPUT);
    if is_piped && args.paths.len() > 1 {
        let error = Diagnostic::error(None, "`-` cannot be given together with other paths");
        return Err(error.into());
    }
    let prints_text = is_piped && !args.check;
    let (mut files, mut all_ok, mut unchanged) = (Vec::new(), true, 0);
    for found in args.paths.iter().flat_map(|path| files_at(path)) {
        let file = File::formatted(found, args.check);
        all_ok &= file.result.as_ref().is_some_and(|it| !args.check || it.first_change.is_none());
        if output.json {
            files.push(file.to_json(prints_text));
            continue;
        }
        diagnostics::tell_all(file.messages.iter());
        let name = printable(&file.name);
        match file.result {
            None => {}
            Some(result) if prints_text => result.print()?,
            Some(Formatted { first_change: Some(line), .. }) if args.check => {
                print(&format!("{name}: not formatted, from line {line}\n"))?;
            }
            Some(Formatted { first_change: Some(_), .. }) => {
                print(&format!("{name}: formatted\n"))?
            }
            Some(_) => unchanged += 1,
        }
    }
    let summary = || match unchanged {
        0 => String::new(),
        _ => format!("{} already formatted\n", counted(unchanged, "file")),
    };
    output.result(|| json!({ "ok": all_ok, "files": files }), summary)?;
    Failure::unless(all_ok)
}

fn files_at(path: &Path) -> Vec<Found> {
    let is_bgl = |path: &Path| Format::of(path) == Some(Format::Bgl);
    if path.is_dir() && path != STANDARD_INPUT {
        files_in(path, ".bgl file", is_bgl)
    } else if path == STANDARD_INPUT || !path.exists() || is_bgl(path) {
        vec![(path.to_owned(), Ok(()))]
    } else {
        vec![refusal(path, "is no .bgl file, and only those are formatted")]
    }
}

struct File {
    name: String,
    messages: Messages,
    /// `None` after an error.
    result: Option<Formatted>,
}

struct Formatted {
    text: String,
    bytes: Vec<u8>,
    /// The first line that differs from the file's, if any does.
    first_change: Option<usize>,
}

impl File {
    fn formatted((path, found): Found, only_check: bool) -> File {
        let mut messages = Messages::default();
        let result = messages.accept(found).and_then(|()| format(&path, only_check, &mut messages));
        File { name: path.display().to_string(), messages, result }
    }

    fn to_json(&self, with_text: bool) -> Value {
        let first_change = self.result.as_ref().and_then(|result| result.first_change);
        let mut file = json!({
            "file": self.name,
            "changed": first_change.is_some(),
            "line": first_change,
            "diagnostics": self.messages.iter().map(diagnostics::to_json).collect::<Vec<_>>(),
        });
        if with_text {
            file["text"] = json!(self.result.as_ref().map(|result| &result.text));
        }
        file
    }
}

fn format(path: &Path, only_check: bool, messages: &mut Messages) -> Option<Formatted> {
    let is_piped = path == STANDARD_INPUT;
    let saved = match is_piped {
        true => Saved::read_from(std::io::stdin().lock(), "<stdin>", messages)?,
        false => Saved::read(path, messages)?,
    };
    let text = format_bgl(&saved.source, messages)?;
    let bytes = messages.accept(saved.bytes_for(&text))?;
    let first_change = (bytes != saved.bytes).then(|| {
        let mut pairs = saved.source.text().split_inclusive('\n').zip(text.split_inclusive('\n'));
        let same_lines = || if text == saved.source.text() { 0 } else { text.lines().count() };
        1 + pairs.position(|(old, new)| old != new).unwrap_or_else(same_lines)
    });
    if first_change.is_some() && !only_check && !is_piped {
        messages.accept(rewrite(path, &saved.bytes, &bytes))?;
    }
    Some(Formatted { text, bytes, first_change })
}

impl Formatted {
    /// A pipe gets the bytes that a file would.
    fn print(&self) -> Result<(), Failure> {
        match std::io::stdout().is_terminal() {
            true => print(&printable(&self.text)),
            false => print_bytes(&self.bytes),
        }
    }
}
