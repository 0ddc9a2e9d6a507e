//! `ruleplay new`

use std::path::{Path, PathBuf};

use ruleplay_catalog::sheet::{self, Book, Proposal, Role};
use ruleplay_catalog::{Messages, as_typed_here, starter, write_new};
use ruleplay_core::{Diagnostic, printable};
use serde_json::{Value, json};

use crate::diagnostics;
use crate::failure::Failure;
use crate::output::Output;
use crate::table::{Left, TextTable};
use crate::words::{counted, quoted, shorten};

#[derive(clap::Args)]
pub struct Args {
    /// The file to write: a game (.bgl, the default), a Baba level (.baba) or a Format War deck (.fw)
    #[arg(required_unless_present = "cards")]
    name: Option<PathBuf>,
    /// Make a card game from this .csv, .xlsx or .ods; with no NAME, print only the lines that read it
    #[arg(long, value_name = "SHEET")]
    cards: Option<PathBuf>,
    /// The tab of the workbook that has the cards [default: the first that seems to]
    #[arg(long, value_name = "NAME", requires = "cards")]
    tab: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Game,
    Level,
    Deck,
}

const ENDINGS: [(&str, Kind); 3] =
    [(".bgl", Kind::Game), (".baba", Kind::Level), (".fw", Kind::Deck)];

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    let file = args.name.as_deref().map(NewFile::named).transpose()?;
    if args.cards.is_some() && file.as_ref().is_some_and(|file| file.kind != Kind::Game) {
        let error = Diagnostic::error(None, "`--cards` makes a game, not a level or a duel's deck");
        return Err(error.hint("end the name in `.bgl`, or leave the ending out").into());
    }
    let mut messages = Messages::default();
    let read = |path: &Path| {
        let book = Book::read(path, &mut messages)?;
        let name = messages.accept(name_in_rules(path, file.as_ref()))?;
        sheet::propose(book, &name, args.tab.as_deref(), &mut messages)
    };
    let cards = match args.cards.as_deref().map(read) {
        Some(None) => return Err(Failure::Refused(messages)),
        read => read.flatten(),
    };
    if let Some(file) = &file {
        write_new(&file.path, &file.text(cards.as_ref()))?;
    }
    if !output.json {
        diagnostics::tell_all(messages.iter());
        cards.iter().for_each(|cards| diagnostics::say(&account(cards)));
    }
    output.result(
        || to_json(file.as_ref(), cards.as_ref(), &messages),
        || match &file {
            Some(file) => file.invitation(),
            None => cards.iter().map(|cards| cards.declarations.as_str()).collect(),
        },
    )
}

/// The way to the sheet from the folder of the new rules, or of rules yet to be written.
fn name_in_rules(sheet: &Path, rules: Option<&NewFile>) -> Result<String, Diagnostic> {
    let folder_of =
        |file: &Path| Path::new(".").join(file).parent().and_then(|it| it.canonicalize().ok());
    let (own, name) = (folder_of(sheet), Path::new(sheet.file_name().unwrap_or_default()));
    let folders = own.zip(folder_of(rules.map_or(Path::new("rules"), |it| &it.path)));
    let below = folders.and_then(|(own, rules)| Some(own.strip_prefix(rules).ok()?.join(name)));
    let Some(path) = below.or_else(|| rules.is_none().then(|| name.to_owned())) else {
        let message =
            format!("`{}` is not in the folder of the new rules, or below it", sheet.display());
        return Err(Diagnostic::error(None, message)
            .hint("rules read only files there; write them beside the sheet, or move it"));
    };
    Ok(Vec::from_iter(path.iter().map(|it| it.to_string_lossy())).join("/"))
}

struct NewFile {
    path: PathBuf,
    /// Its name without the ending.
    title: String,
    kind: Kind,
}

impl NewFile {
    fn named(given: &Path) -> Result<NewFile, Diagnostic> {
        let is_folder = given.to_string_lossy().ends_with(std::path::is_separator);
        let Some(name) = given.file_name().filter(|_| !is_folder) else {
            let message = format!("`{}` is not the name of a file", given.display());
            return Err(Diagnostic::error(None, message).hint("try `ruleplay new mygame`"));
        };
        let written = name.to_string_lossy();
        let (stem, ending) = written.split_at(written.rfind('.').unwrap_or(written.len()));
        if let Some(&(_, kind)) = ENDINGS.iter().find(|(it, _)| it.eq_ignore_ascii_case(ending)) {
            return Ok(NewFile { path: given.to_owned(), title: stem.to_owned(), kind });
        }
        // The dot of `Dr. Dice` or `quest-v1.2` starts no ending.
        if (2..=5).contains(&ending.len()) && ending[1..].chars().all(|c| c.is_ascii_alphabetic()) {
            let error = Diagnostic::error(None, format!("`new` cannot write a `{ending}` file"));
            return Err(error.hint(match ending.to_lowercase().as_str() {
                ".csv" | ".tsv" | ".xlsx" | ".ods" => {
                    "to read a spreadsheet, write `--cards` before it"
                }
                _ => "end the name in `.bgl` for a game, `.baba` for a level or `.fw` for a deck",
            }));
        }
        let mut name = name.to_owned();
        name.push(".bgl");
        Ok(NewFile { path: given.with_file_name(name), title: written.into(), kind: Kind::Game })
    }

    fn text(&self, cards: Option<&Proposal>) -> String {
        match (self.kind, cards) {
            (Kind::Game, Some(cards)) => starter::card_game(&self.title, cards),
            (Kind::Game, None) => starter::board_game(&self.title),
            (Kind::Level, _) => starter::level(&self.title),
            (Kind::Deck, _) => starter::deck(&self.title),
        }
    }

    /// Commands to type next, and what each does.
    fn next_steps(&self) -> [(String, &'static str); 3] {
        let path = self.path.display().to_string();
        // Or it would be taken for an option.
        let file = quoted(&if path.starts_with('-') { format!("./{path}") } else { path });
        let step =
            |command: &str, rest: &str, job| (format!("ruleplay {command} {file}{rest}"), job);
        let bundled = |name| format!(" {}", as_typed_here(name));
        let check = step("check", "", "find mistakes");
        match self.kind {
            Kind::Game => [
                check,
                step("playtest", "", "see who wins, and how long it lasts"),
                step("serve", "", "play it in a browser"),
            ],
            Kind::Level => {
                [check, step("solve", "", "find the shortest win"), step("play", "", "play it")]
            }
            Kind::Deck => [
                check,
                step("tournament", &bundled("beginner"), "rank it among the bundled decks"),
                step("play", &bundled("ladder"), "play it against one of them"),
            ],
        }
    }

    fn invitation(&self) -> String {
        let steps = self.next_steps();
        let width = steps.iter().map(|(command, _)| command.chars().count()).max().unwrap_or(0);
        let steps = steps.map(|(command, job)| format!("  {command:width$}   # {job}\n")).concat();
        let file = self.path.display();
        printable(&format!("Wrote {file}. Change it in any text editor, and then:\n{steps}")).into()
    }
}

/// Says what each column was taken for.
fn account(cards: &Proposal) -> String {
    let mut table = TextTable::new(&[("Column", Left), ("Taken for", Left)]);
    for column in &cards.columns {
        let meaning = match &column.role {
            Role::Name => "the card's name".to_owned(),
            Role::Copies => "the number of copies".to_owned(),
            Role::Caption => "the text on the card".to_owned(),
            Role::Image => "the picture on the card".to_owned(),
            Role::Skipped(why) => format!("nothing: {}", printable(why)),
            Role::Tags(name) => format!("`{name}`, a set of words"),
            Role::Number(name) => format!("`{name}`, a number"),
            Role::YesNo(name) => format!("`{name}`, yes or no"),
            Role::Word(name) => format!("`{name}`, a word of a `NAMES` list"),
        };
        table.row([shorten(&column.heading, 40).into(), meaning]);
    }
    let (count, kinds) = (counted(cards.count as u64, "card"), counted(cards.kinds as u64, "kind"));
    let has_copies = cards.columns.iter().any(|column| column.role == Role::Copies);
    let copies = if has_copies {
        ""
    } else {
        " No column seems to count copies, so each row is one card. If one does, name it after `COPIES`."
    };
    format!("Read {count} of {kinds}.{copies}\n{}", table.draw())
}

fn to_json(file: Option<&NewFile>, cards: Option<&Proposal>, messages: &Messages) -> Value {
    let column = |column: &sheet::Column| {
        let (role, attribute) = match &column.role {
            Role::Name => ("name", None),
            Role::Copies => ("copies", None),
            Role::Caption => ("caption", None),
            Role::Image => ("image", None),
            Role::Skipped(_) => ("skipped", None),
            Role::Tags(name) => ("tags", Some(name)),
            Role::Number(name) => ("number", Some(name)),
            Role::YesNo(name) => ("yes_no", Some(name)),
            Role::Word(name) => ("word", Some(name)),
        };
        json!({ "heading": column.heading, "role": role, "attribute": attribute })
    };
    json!({
        "file": file.map(|file| file.path.to_string_lossy()),
        "next": file.map(|file| file.next_steps().map(|(command, _)| command)),
        "cards": cards.map(|cards| json!({
            "count": cards.count,
            "kinds": cards.kinds,
            "columns": cards.columns.iter().map(column).collect::<Vec<_>>(),
            "declarations": cards.declarations,
        })),
        "diagnostics": messages.iter().map(diagnostics::to_json).collect::<Vec<_>>(),
    })
}
