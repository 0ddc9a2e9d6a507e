//! Every way in which people save or paste a text, on every format that the program reads.

use serde_json::Value;

use crate::{Desk, Ran};

/// Stands for a space inside a string, which no variant may touch.
const KEPT_SPACE: &str = "␣";

/// Has no meaning in any format.
const STRAY: char = '$';

struct Sample {
    file: &'static str,
    text: &'static str,
    /// `FILE` stands for the path. Without one, the file is piped in.
    command: &'static str,
    /// A stray sign before this part of the text gets an error at its own line and column.
    weak_spot: Option<&'static str>,
}

const RULES: &str = "+ café\n{+} >\n<\n!\n?\n-\n";
const BUFFER: &str = "40 0 0 0\n0 0 0 1\n";

const SHEET: &str =
    "Name,Copies,Cost,Text\nFire imp,3,2,Deal one to a café\nOld wall,1,10,Block it\n";
const SHEET_RULES: &str = r#"GAME G PLAYERS 1 { score = 0 }
CARDS FROM "FILE" TO row { NAME "Name" COPIES "Copies" TEXT "Text" cost = "Cost" }
PUBLIC DECK row
RULES { FOR EACH CARD AS c IN row { SAY "{c}" }  me.score = SUM(this.cost FOR EACH CARD IN row)  WIN }"#;

const SAMPLES: [Sample; 12] = [
    Sample {
        file: "a.bgl",
        text: r#"// Café: "a comment
GAME Café PLAYERS 2
TOKEN Man "l’homme␣\"é\"␣//" FIELD home
RULES { SPAWN Man TO home SAY "a␣b" SAY "" /* " */ x = 1
  SELECT "who?" PLAYER AS p WIN }
"#,
        command: "play FILE --engine interpreter --seats human",
        weak_spot: Some("x = 1"),
    },
    Sample {
        file: "a.baba",
        text: "# Café \"one\"\nb i y B .\nf i n . F\n",
        command: "run FILE --moves >V --json",
        weak_spot: Some(". F"),
    },
    Sample {
        file: "keke.json",
        text: r#"{ "levels": [
  { "id": "é", "name": "a␣\"b\"", "ascii": "______\n_B12␣_\n_F13b_\n_␣␣f._\n______" }
] }
"#,
        command: "run FILE --moves dl --json",
        weak_spot: Some("\"ascii\""),
    },
    Sample {
        file: "a.fw",
        text: "# \"Café\"\nname: Café␣“Noir”\nedition: standard\n\n0: {- !} >  # a camp\n9: + +\n",
        command: "tournament FILE miser --games 2 --seats random --seed 1 --threads 1 --json",
        weak_spot: Some("> "),
    },
    Sample {
        file: "a.bf",
        text: RULES,
        command: "run FILE+plain.txt ladder --seed 1 --json",
        weak_spot: None,
    },
    Sample {
        file: "a.txt",
        text: BUFFER,
        command: "run plain.bf+FILE ladder --seed 1 --json",
        weak_spot: Some("1\n"),
    },
    Sample {
        file: "position.json",
        text: r#"{ "edition": "standard", "to_move": 0, "players": [
  { "buffer": [0, 3, 0, 0, 0, 0, 0, 9], "caret": 1, "steps": 9, "rules": { "9": "-␣+" } },
  { "buffer": [1, 2, 3, 4, 5, 6, 7, 8], "caret": 2, "steps": 9, "rules": { "8": ">" } }
] }
"#,
        command: "run FILE --moves 7 --json",
        weak_spot: Some("2, \"steps"),
    },
    Sample {
        file: "record.json",
        text: r##"{ "format": "ruleplay-record", "version": 1, "engine": "baba", "players": 1,
  "options": {}, "seed": "0", "moves": [">"],
  "sources": [{ "kind": "level", "name": "é", "text": "#␣\"é\"\nb␣i␣y␣B␣.\nf␣i␣n␣.␣F\n" }] }
"##,
        command: "run FILE --json",
        weak_spot: Some("\"moves\""),
    },
    Sample {
        file: "hill.json",
        text: r#"{ "format": "ruleplay-hill", "version": 1, "engine": "format-war", "size": 2,
  "games": 2, "seed": "1", "seats": ["random", "random"], "options": {},
  "members": [{ "name": "Café␣Noir", "age": 3, "text": "edition:␣standard\n9:␣>\n" }] }
"#,
        command: "tournament miser --hill FILE --threads 1 --json",
        weak_spot: None,
    },
    Sample { file: "cards.csv", text: SHEET, command: "new --cards FILE", weak_spot: None },
    Sample {
        file: "cards.csv",
        text: SHEET,
        command: "run FILE.bgl --seed 1 --json",
        weak_spot: None,
    },
    Sample {
        file: "moves.txt",
        text: "b2 a1\nc3, a2\n\na3\n",
        command: "play tic-tac-toe --engine interpreter --seats human --seed 1 --json",
        weak_spot: None,
    },
];

type Rewrite = fn(&str) -> String;

const PASTED: [(&str, Rewrite); 17] = [
    ("a byte order mark", |text| format!("\u{feff}{text}")),
    ("CRLF", |text| text.replace('\n', "\r\n")),
    ("CR", |text| text.replace('\n', "\r")),
    ("tabs", |text| text.replace(' ', "\t")),
    ("non-breaking spaces", |text| text.replace(' ', "\u{a0}")),
    ("narrow and invisible spaces", |text| text.replace(' ', "\u{202f}\u{200b}")),
    ("curly quotes", |text| curl(text, ['“', '”'])),
    ("German quotes", |text| curl(text, ['„', '“'])),
    ("Swedish quotes", |text| curl(text, ['”', '”'])),
    ("trailing blanks", |text| text.replace('\n', " \t\u{a0}\n") + " \n\n"),
    ("no last newline", |text| text.trim_end().to_owned()),
    ("an indent", indent),
    ("a fence", |text| format!("```\n{text}```\n")),
    ("a fence with a language", |text| format!("\n~~~~text\n{text}~~~~")),
    ("a first fence alone", |text| format!("``` JSON\n{text}")),
    ("a last fence alone", |text| format!("{text}```\n")),
    ("all at once", |text| {
        let fenced = indent(&format!("```text\n{}```\n", curl(text, ['“', '”'])));
        format!("\u{feff}{}", fenced.replace(' ', "\u{a0}").replace('\n', " \r\n"))
    }),
];

type Encode = fn(&str) -> Vec<u8>;

const ENCODED: [(&str, Encode); 4] = [
    ("UTF-16", |text| utf_16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_le_bytes)),
    ("UTF-16 with no mark", |text| utf_16(text, u16::to_le_bytes)),
    ("big-endian UTF-16", |text| utf_16(&format!("\u{feff}{text}"), u16::to_be_bytes)),
    ("Windows-1252", |text| {
        let byte = |c| match c {
            '’' => 0x92,
            '“' => 0x93,
            '”' => 0x94,
            _ => u8::try_from(c).unwrap(),
        };
        text.chars().map(byte).collect()
    }),
];

const NAMED: [(&str, Rewrite); 3] = [
    ("an upper-case ending", |file| {
        let (stem, ending) = file.split_once('.').unwrap();
        format!("{stem}.{}", ending.to_uppercase())
    }),
    ("a path with spaces", |file| format!("my games é/{file}")),
    ("a name with spaces", |file| format!("./my games é/../{}", file.replace('.', " (1)."))),
];

fn curl(text: &str, [opening, closing]: [char; 2]) -> String {
    let before = std::iter::once(' ').chain(text.chars());
    let curl = |(before, c): (char, char)| match c {
        '"' if " [{".contains(before) => opening,
        '"' => closing,
        _ => c,
    };
    before.zip(text.chars()).map(curl).collect()
}

fn indent(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

fn utf_16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

fn spaced(text: &str) -> String {
    text.replace(KEPT_SPACE, " ")
}

fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap()
}

impl Sample {
    fn run(&self, path: &str, bytes: &[u8]) -> Ran {
        let desk = Desk::new().with("plain.bf", RULES).with("plain.txt", BUFFER);
        std::fs::create_dir(desk.path("my games é")).unwrap();
        let rules = SHEET_RULES.replace("FILE", last_part(path));
        let desk = desk.with(path, bytes).with(&format!("{path}.bgl"), rules);
        let line = self.command.replace("FILE", &format!("'{path}'"));
        let mut command = assert_cmd::Command::from_std(desk.command(&line));
        let input = if self.command.contains("FILE") { &[] } else { bytes };
        Ran::of(command.write_stdin(input).timeout(crate::PATIENCE).output().unwrap())
    }

    /// What is printed, without the path and the time, and how many warnings come with it.
    fn result(&self, path: &str, bytes: &[u8]) -> (Option<i32>, String, usize) {
        let Ran { status, mut stdout, stderr } = self.run(path, bytes);
        if let Ok(Value::Object(mut json)) = serde_json::from_str(&stdout) {
            json.remove("seconds");
            stdout = Value::Object(json).to_string();
        }
        let warnings =
            stderr.lines().filter(|it| it.starts_with("warning") || it.starts_with("error"));
        let warnings = warnings.filter(|line| !line.contains("read as windows-1252"));
        (status, stdout.replace(path, "FILE").replace(last_part(path), "FILE"), warnings.count())
    }
}

#[test]
fn every_variant_of_every_format_gives_the_clean_result() {
    for sample in SAMPLES {
        let (file, text) = (sample.file, spaced(sample.text));
        let clean = sample.result(file, text.as_bytes());
        assert!(clean.0 == Some(0) && clean.1.len() > 100, "{file}: {clean:?}");

        let pasted =
            PASTED.map(|(how, paste)| (how, file.into(), spaced(&paste(sample.text)).into()));
        let encoded = ENCODED.map(|(how, encode)| (how, file.into(), encode(&text)));
        let named = NAMED.map(|(how, name)| (how, name(file), text.clone().into_bytes()));
        for (how, path, bytes) in pasted.into_iter().chain(encoded).chain(named) {
            assert_eq!(sample.result(&path, &bytes), clean, "{file} with {how}");
        }
    }
}

#[test]
fn an_error_has_its_place_in_the_file_as_it_was_saved() {
    let (_, paste) = PASTED[PASTED.len() - 1];
    for sample in SAMPLES {
        let Some(spot) = sample.weak_spot else { continue };
        let text = spaced(&paste(&sample.text.replacen(spot, &format!("{STRAY} {spot}"), 1)));
        let before = &text[..text.find(STRAY).unwrap()];
        let (line, column) =
            (before.lines().count(), before.lines().last().unwrap().chars().count());
        let place = format!("{}:{line}:{}\n", sample.file, column + 1);
        sample.run(sample.file, text.as_bytes()).exits(1).says(&place);
    }
}

#[test]
fn moves_on_the_command_line_may_be_pasted_too() {
    let run = |moves: &str| Desk::new().run(&format!("run baba --json --moves '{moves}'")).exits(0);
    assert_eq!(
        run("\u{feff}```\r\nup\u{a0}up\u{200b}\r\nleft\r\n```").json(),
        run("up up left").json()
    );
}

#[test]
fn a_path_typed_without_its_quotes_is_pointed_out() {
    let rules = "GAME G PLAYERS 1 RULES { WIN }";
    let desk = Desk::new().with("My Game.bgl", rules).with("My New Game.bgl", rules);
    for command in ["check", "fmt", "run", "solve", "serve"] {
        desk.run(&format!("{command} My Game.bgl")).exits(1).says("needs quotes: \"My Game.bgl\"");
    }
    desk.run("playtest My New Game.bgl --games 5").exits(2).says("quotes: \"My New Game.bgl\"");
    assert!(!desk.run("run My Other.bgl").exits(1).stderr.contains("quotes"));
}
