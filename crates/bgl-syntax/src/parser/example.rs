//! `EXAMPLE`.

use ruleplay_core::Diagnostic;

use super::{Parse, Parser};
use crate::ast::{Example, ExampleStep, ExampleStepKind, Text};
use crate::lexer::Tok;
use crate::occurrence::Names;
use crate::word::Word;

const FORM: &str = "EXAMPLE \"A title\" { SETUP { ... }  MOVES \"b2 a1\"  EXPECT me.score == 2 }";

const PARTS: &[Word] = &[
    Word::PLAYERS,
    Word::OPTION,
    Word::SEED,
    Word::SETUP,
    Word::ROLLS,
    Word::MOVES,
    Word::OFFERS,
    Word::REFUSES,
    Word::EXPECT,
    Word::RESULT,
];

impl Parser<'_> {
    pub(super) fn example(&mut self) -> Parse<Example> {
        self.item.form = Some(FORM);
        let title = self.quoted("a title in quotes")?;
        let mut example = Example {
            title,
            players: None,
            options: Vec::new(),
            setup: None,
            seed: 0,
            rolls: Vec::new(),
            steps: Vec::new(),
        };
        self.braced(|parser| {
            let starts_part =
                |parser: &Self| matches!(parser.kind(), Tok::Word(word) if PARTS.contains(&word));
            parser.item(
                |parser| parser.part_of_example(&mut example),
                |parser| parser.skip_until(starts_part),
            );
        })?;
        Ok(example)
    }

    fn part_of_example(&mut self, example: &mut Example) -> Parse<()> {
        self.item.form = Some(FORM);
        let start = self.token().span;
        let Some(word) = self.eat_one_of(PARTS) else {
            let error = self.error_here(|found| format!("`{found}` is no part of an example"));
            let hint = "it may have `PLAYERS`, `OPTION`, `SEED`, `SETUP` and `ROLLS`, and then `MOVES`, `OFFERS`, `REFUSES`, `EXPECT` and `RESULT`";
            return Err(self.fail(error.hint(hint)));
        };
        let kind = match word {
            Word::MOVES => ExampleStepKind::Moves(self.quoted("the moves, in quotes,")?),
            Word::OFFERS => ExampleStepKind::Offers(self.quoted("the moves, in quotes,")?),
            Word::REFUSES => ExampleStepKind::Refuses(self.quoted("the moves, in quotes,")?),
            Word::RESULT => {
                ExampleStepKind::Result(self.quoted("a result for each seat, in quotes,")?)
            }
            Word::EXPECT => ExampleStepKind::Expect(self.condition()?),
            _ => {
                let is_second = word == Word::SETUP && example.setup.is_some();
                if is_second || (word != Word::ROLLS && !example.steps.is_empty()) {
                    let error =
                        Diagnostic::error(start, format!("this `{}` comes too late", word.text()));
                    self.reporter.push(
                        error.hint("an example is set up once, before its first move or test"),
                    );
                }
                return self.setting_of_example(word, example);
            }
        };
        example.steps.push(ExampleStep { kind, span: self.since(start) });
        Ok(())
    }

    fn setting_of_example(&mut self, word: Word, example: &mut Example) -> Parse<()> {
        match word {
            Word::PLAYERS => example.players = Some(self.int("the number of players")?),
            Word::SEED => {
                let seed =
                    self.slice(self.token().span).parse().ok().filter(|_| self.kind() == Tok::Int);
                let Some(seed) = seed else {
                    return Err(self.missing(&format!("a seed from 0 to {}", u64::MAX)));
                };
                example.seed = seed;
                self.bump();
            }
            Word::SETUP => example.setup = Some(self.block()?),
            Word::ROLLS => example.rolls.extend(self.list(Self::constant)?),
            _ => {
                let name = self.refer(Names::Options, "the name of an option")?;
                self.equals_sign()?;
                example.options.push((name, self.option_value()?.0));
            }
        }
        Ok(())
    }

    fn quoted(&mut self, what: &str) -> Parse<Text> {
        if self.kind() == Tok::Text { Ok(self.string()) } else { Err(self.missing(what)) }
    }
}
