//! `ruleplay print`

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use ruleplay_catalog::sheet::{Book, Folder, is_sheet};
use ruleplay_catalog::{
    Engine, Format, Input, Messages, Opened, Options, Replace, find, read_kit, read_text,
};
use ruleplay_core::scene::{Kit, KitCard, Pictures};
use ruleplay_core::{Diagnostic, printable};
use ruleplay_draw::print::{CardSize, Paper, Printer, Style};
use serde_json::json;

use crate::failure::Failure;
use crate::options::GameArgs;
use crate::output::Output;
use crate::saving::ForceArgs;
use crate::words::{counted, shorten};
use crate::{diagnostics, pictures, tabletop};

#[derive(clap::Args)]
pub struct Args {
    /// The .pdf to write; with --format png or tts, the folder
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    #[command(flatten)]
    force: ForceArgs,
    /// A kit to cut out, a picture of each card, or deck sheets and a saved object for Tabletop Simulator
    #[arg(long, value_enum, default_value_t = Product::Pdf)]
    format: Product,
    #[arg(long, value_enum, default_value_t = PaperName::A4, help = "The size of the pages")]
    paper: PaperName,
    /// The size of the cards: 63 by 88 mm, 57 by 88, or 44 by 63
    #[arg(long, value_enum, default_value_t = SizeName::Poker)]
    size: SizeName,
    /// Fill boards, titles and backs with colour, which takes more ink
    #[arg(long)]
    full_ink: bool,
    /// Leave out the backs, to print on one side
    #[arg(long)]
    no_backs: bool,
    /// Only the cards that differ from this older version: rules, a record, or the earlier spreadsheet
    #[arg(long, value_name = "OLD")]
    changed: Option<PathBuf>,
    #[command(flatten)]
    game: GameArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Product {
    Pdf,
    Png,
    Tts,
}

#[derive(Clone, Copy, ValueEnum)]
enum PaperName {
    A4,
    Letter,
}

#[derive(Clone, Copy, ValueEnum)]
enum SizeName {
    Poker,
    Bridge,
    Mini,
}

pub fn execute(args: &Args, output: Output) -> Result<(), Failure> {
    if (args.format == Product::Pdf)
        != args.output.extension().is_some_and(|it| it.eq_ignore_ascii_case("pdf"))
    {
        let hint =
            "a kit's name ends in `.pdf`; `--format png` and `--format tts` write into a folder";
        return Err(Diagnostic::error(
            None,
            format!("`{}` does not suit this format", args.output.display()),
        )
        .hint(hint)
        .into());
    }
    let opened = args.open()?;
    let mut messages = Messages::default();
    let (mut kit, images) = read_kit(&opened, &args.game.path().into(), &mut messages)?;
    diagnostics::tell_all(messages.iter());
    let retired = args.changed.as_deref().map(|old| {
        let (older, old_images) = args.older(old, &opened)?;
        Ok::<_, Failure>(kit.keep_changes(older, |name| {
            old_images.get(name).is_none_or(|old| Some(old) == images.get(name))
        }))
    });
    let retired = retired.transpose()?;
    let mut printer = Printer::new(&kit, args.style(), images);
    let (files, pages) = match args.format {
        _ if kit.cards.is_empty() && retired.as_ref().is_some_and(Vec::is_empty) => {
            (Vec::new(), None)
        }
        Product::Pdf => {
            let file = args.force.claim(&args.output, Replace::OwnWork)?;
            let pages = file.write_with(|file| {
                printer
                    .pdf(retired.as_deref())
                    .and_then(|(pdf, pages)| file.write_all(&pdf).map(|()| pages))
            })?;
            (vec![args.output.clone()], Some(pages))
        }
        Product::Png => (args.write_folder(card_pictures(&kit, &mut printer))?, None),
        Product::Tts => {
            (args.write_folder(tabletop::files(&kit, &mut printer, &args.output))?, None)
        }
    };
    let misfits: Vec<_> = printer.misfits().into_iter().map(|it| &it.title).collect();
    for title in &misfits {
        let warning = Diagnostic::warning(
            None,
            format!(
                "the words of `{}` do not fit its card, even at 6 points, so some are cut off",
                shorten(title, 60)
            ),
        );
        diagnostics::tell(&warning.hint("shorten them, or choose a larger `--size`"), None);
    }
    pictures::warn_of_missing(printer.missing_characters());
    let count = |cards: &[KitCard]| cards.iter().map(|it| it.copies as u64).sum::<u64>();
    let (cards, tokens) =
        (count(&kit.cards), kit.tokens.iter().map(|it| it.copies as u64).sum::<u64>());
    let to_json = || {
        let retired = retired.as_ref().map(|all| {
            Vec::from_iter(all.iter().map(|it| json!({ "card": it.title, "copies": it.copies })))
        });
        let files: Vec<_> = files.iter().map(|it| it.to_string_lossy()).collect();
        json!({ "files": files, "pages": pages, "cards": cards, "boards": kit.scene.boards.len(), "tokens": tokens, "misfits": misfits, "retired": retired })
    };
    let to_text = || {
        let size =
            pages.map_or(counted(files.len() as u64, "file"), |it| counted(it as u64, "page"));
        let parts = [(cards, "card"), (kit.scene.boards.len() as u64, "board"), (tokens, "token")];
        let parts = parts
            .into_iter()
            .filter(|it| it.0 > 0 && (it.1 == "card" || args.format != Product::Png));
        let parts: Vec<_> =
            [size].into_iter().chain(parts.map(|(count, noun)| counted(count, noun))).collect();
        let out = retired
            .as_ref()
            .map(|it| format!(" Take {} out of the old kit.", counted(count(it), "card")));
        match files.is_empty() {
            true => "No card has changed, so nothing was written.\n".to_owned(),
            false => format!(
                "Wrote {} ({}).{}\n",
                printable(&args.output.to_string_lossy()),
                parts.join(", "),
                out.unwrap_or_default()
            ),
        }
    };
    output.result(to_json, to_text)
}

type Files = io::Result<Vec<(String, Vec<u8>)>>;

fn card_pictures(kit: &Kit, printer: &mut Printer) -> Files {
    if kit.cards.is_empty() {
        return Err(io::Error::other("there are no cards to draw"));
    }
    let (mut files, mut taken) =
        (vec![("back.png".to_owned(), printer.card(None)?.png())], HashMap::new());
    for card in &kit.cards {
        // `card-` keeps clear of `back`, and of the names that Windows reserves.
        let name = format!("card-{}", tabletop::file_stem(&card.title));
        let faces: &mut Vec<_> = taken.entry(name.clone()).or_default();
        if !faces.contains(&&card.face) {
            faces.push(&card.face);
            let number = if faces.len() > 1 { format!("_{}", faces.len()) } else { String::new() };
            files.push((format!("{name}{number}.png"), printer.card(Some(card))?.png()));
        }
    }
    Ok(files)
}

impl Args {
    fn style(&self) -> Style {
        Style {
            paper: if matches!(self.paper, PaperName::A4) { Paper::A4 } else { Paper::Letter },
            cards: CardSize::ALL[self.size as usize],
            // A screen needs no ink.
            saves_ink: !self.full_ink && self.format == Product::Pdf,
            has_backs: !self.no_backs,
        }
    }

    /// A kit is for the most players, unless it is asked for fewer.
    fn open(&self) -> Result<Opened, Failure> {
        let found = self.game.find()?;
        let (opened, _) = self.game.open_from_its_start(&found)?;
        let options = self.game.options();
        let most =
            Options { players: options.players.or(Some(*opened.player_range.end())), ..options };
        let for_most = || found.input.open(&most, &mut Messages::default());
        Ok(found.record().is_none().then(for_most).flatten().unwrap_or(opened))
    }

    /// For as many players as the new one, if it takes them.
    fn older(&self, old: &Path, new: &Opened) -> Result<(Kit, Pictures), Failure> {
        let (rules, mut messages) = (self.game.path(), Messages::default());
        let mut open = || {
            let input = match is_sheet(old) {
                false => find(old, &mut messages)?,
                true => {
                    let mut folder = Folder::of(rules).with(Book::read(old, &mut messages)?);
                    let input = Input::Text(Format::Bgl, read_text(rules, &mut messages)?)
                        .with_sheets(&mut folder, &mut messages)?;
                    let error = Diagnostic::error(
                        None,
                        "a spreadsheet is an older version only of rules that read exactly one",
                    );
                    messages.accept((folder.paths.len() == 1).then_some(input).ok_or(error))?
                }
            };
            let options = Options { engine: Some(Engine::Interpreter), ..Options::default() };
            // A record fixes its players, and its rules do not.
            let (input, options) = match &input {
                Input::Record(record) => {
                    (record.origin().0, Options { settings: record.origin().1.settings, ..options })
                }
                other => (other, options),
            };
            let players = self.game.options().players.or(Some(*new.player_range.end()));
            input
                .open(&Options { players, ..options.clone() }, &mut Messages::default())
                .or_else(|| input.open(&options, &mut messages))
        };
        let opened = open().ok_or(Failure::Refused(messages))?;
        Ok(read_kit(
            &opened,
            &if is_sheet(old) { rules } else { old }.into(),
            &mut Messages::default(),
        )?)
    }

    /// No file is written unless all may be.
    fn write_folder(&self, files: Files) -> Result<Vec<PathBuf>, Diagnostic> {
        let failed = |error| {
            Diagnostic::error(None, format!("cannot write `{}`: {error}", self.output.display()))
        };
        let files = files.map_err(failed)?;
        std::fs::create_dir_all(&self.output).map_err(failed)?;
        let claims =
            files.iter().map(|it| self.force.claim(&self.output.join(&it.0), Replace::OwnWork));
        let claims: Vec<_> = claims.collect::<Result<_, _>>()?;
        claims
            .iter()
            .zip(&files)
            .map(|(file, (_, bytes))| file.write(bytes).map(|()| file.path().to_owned()))
            .collect()
    }
}
