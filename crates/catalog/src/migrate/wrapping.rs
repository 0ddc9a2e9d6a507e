//! Turns operations into calls of `DEFINE`s that wrap round, and never overflow on the way.

use std::collections::BTreeSet;

use ruleplay_bgl_syntax::ast::{
    Action, ActionKind, Declaration, Expr, ExprKind, Int, Operator, Query, Target,
};
use ruleplay_bgl_syntax::{Lexeme, LexemeKind, lexemes, parse};
use ruleplay_core::Span;

use super::text::Edits;
use super::tree::{Node, nodes};

/// Each name with its definition, in which `$` starts a name; each uses only those before it.
///
/// A number is `high * 65536 + low`, with both from -32768 to 32768, so their products fit. The
/// comparisons are both false just where a side is missing, and `a % b` is then missing too.
const HELPERS: [(&str, &str); 8] = [
    ("Rest", "(a) = (a % 65536 + 65536) % 65536"),
    ("Low", "(a) = (a % 65536 + 98304) % 65536 - 32768"),
    ("High", "(a) = a / 65536 + (a % 65536 - $Low(a)) / 65536"),
    ("Join", "(a, b) = $Low($Low(a) + (b - $Rest(b)) / 65536) * 65536 + $Rest(b)"),
    (
        "Add",
        "(a, b) = (IF a <= b OR a > b THEN $Join($High(a) + $High(b), $Low(a) + $Low(b)) ELSE a % b)",
    ),
    (
        "Subtract",
        "(a, b) = (IF a <= b OR a > b THEN $Join($High(a) - $High(b), $Low(a) - $Low(b)) ELSE a % b)",
    ),
    (
        "Multiply",
        "(a, b) = (IF a <= b OR a > b THEN \
        $Join($Low($High(a) * $Low(b)) + $Low($Low(a) * $High(b)), $Low(a) * $Low(b)) ELSE a % b)",
    ),
    ("Divide", "(a, b) = (IF b == -1 THEN $Subtract(0, a) ELSE a / b)"),
];

const NOTE: &str = "\
// These rules were stored when a number that passed its range wrapped round. Ruleplay has added
// the names that start with `$`, to keep that where this game meets it.
";

#[derive(Clone, Debug, Default)]
pub(super) struct Wrapper {
    /// How all added names start. Empty until the first is added.
    prefix: String,
    defined: BTreeSet<&'static str>,
}

impl Wrapper {
    /// Rewrites the smallest operation that holds `place`, or with no place all of them.
    pub fn wrap(&mut self, text: &str, place: Option<Span>) -> Option<String> {
        let parsed = parse(text);
        let mut lexemes = lexemes(text, &parsed);
        lexemes.retain(|it| it.kind != LexemeKind::Comment);
        let mut edits = Edits::default();
        if self.prefix.is_empty() {
            let numbered = (2..).map(|number| format!("wrap{number}"));
            let mut prefixes = ["wrap".to_owned()].into_iter().chain(numbered);
            let is_free = |prefix: &String| {
                !lexemes
                    .iter()
                    .any(|it| text[it.span.range()].trim_start_matches('^').starts_with(prefix))
            };
            self.prefix = prefixes.find(is_free)?;
            let gap = if text.ends_with('\n') { "" } else { "\n" };
            edits.open(text.len() as u32, format!("{gap}{}", NOTE.replace('$', &self.prefix)));
        }
        let mut writer = Writer { text, lexemes: &lexemes, prefix: &self.prefix, edits };
        let mut sites: Vec<_> = nodes(&parsed.game).into_iter().flat_map(Site::all_of).collect();
        // The helpers stand together just before `RULES`.
        let rules =
            writer.within(Span { start: 0, end: parsed.game.rules.span.start }).last()?.span;
        let first_helper = parsed.game.declarations.iter().find_map(|it| match it {
            Declaration::Define(it) if it.name.text.starts_with(&self.prefix) => {
                Some(it.name.span.start)
            }
            _ => None,
        });
        sites.retain(|(span, _)| {
            !(first_helper.unwrap_or(rules.start)..rules.start).contains(&span.start)
        });
        if let Some(place) = place {
            sites.retain(|(span, _)| span.start <= place.start && place.end <= span.end);
            sites = vec![sites.into_iter().min_by_key(|(span, _)| span.range().len())?];
        }
        sites.into_iter().for_each(|(span, site)| writer.rewrite(span, site));
        let mut edits = writer.edits;
        let helpers = self.missing_helpers(edits.added_text());
        edits.open(rules.start, helpers);
        Some(edits.apply(text))
    }

    /// Those that `calls` needs and the text lacks, on one line.
    fn missing_helpers(&mut self, mut calls: String) -> String {
        let mut definitions = String::new();
        for (name, definition) in HELPERS.into_iter().rev() {
            let prefix = &self.prefix;
            if calls.contains(&format!("{prefix}{name}(")) && self.defined.insert(name) {
                let definition = definition.replace('$', prefix);
                definitions.insert_str(0, &format!("DEFINE {prefix}{name}{definition}  "));
                calls += &definition;
            }
        }
        definitions
    }
}

/// What can overflow.
enum Site<'a> {
    /// The chain up to `left_end`, with the operand that follows.
    Binary {
        left_end: u32,
        operator: Operator,
    },
    Negate(&'a Expr),
    Sum(&'a Expr),
    Update {
        target: &'a Target,
        operator: Operator,
    },
    Dice {
        dice: i32,
        faces: [i32; 2],
        target: &'a Target,
    },
}

impl<'a> Site<'a> {
    /// The outermost first.
    fn all_of(node: Node<'a>) -> Vec<(Span, Site<'a>)> {
        match node {
            Node::Expr(Expr { kind: ExprKind::Arithmetic { first, rest }, .. }) => {
                let lefts = [&**first].into_iter().chain(rest.iter().map(|it| &it.1));
                let site = |(left, &(operator, ref right)): (&Expr, &(Operator, Expr))| {
                    (first.span.to(right.span), Site::Binary { left_end: left.span.end, operator })
                };
                let steps = lefts.zip(rest).filter(|(_, it)| it.0 != Operator::Remainder);
                Vec::from_iter(steps.map(site)).into_iter().rev().collect()
            }
            Node::Expr(Expr { kind: ExprKind::Negate(inner), span }) => {
                vec![(*span, Site::Negate(inner))]
            }
            Node::Expr(Expr { kind: ExprKind::Query { query: Query::Sum(value), .. }, span }) => {
                vec![(*span, Site::Sum(value))]
            }
            Node::Action(Action { kind, span }) => match *kind {
                ActionKind::Assign { ref target, operator: Some(operator), .. } => {
                    vec![(*span, Site::Update { target, operator })]
                }
                ActionKind::Roll {
                    dice: Some(Int { value: dice, .. }),
                    low: Expr { kind: ExprKind::Int(low), .. },
                    high: Expr { kind: ExprKind::Int(high), .. },
                    ref target,
                } => vec![(*span, Site::Dice { dice, faces: [low, high], target })],
                _ => Vec::new(),
            },
            Node::Expr(_) => Vec::new(),
        }
    }
}

struct Writer<'a> {
    text: &'a str,
    /// Without the comments, which stay where they are.
    lexemes: &'a [Lexeme],
    prefix: &'a str,
    edits: Edits,
}

impl<'a> Writer<'a> {
    fn rewrite(&mut self, span: Span, site: Site) {
        let prefix = self.prefix;
        let call = |operator| {
            let name = match operator {
                Operator::Add => "Add",
                Operator::Subtract => "Subtract",
                Operator::Multiply => "Multiply",
                Operator::Divide | Operator::Remainder => "Divide",
            };
            format!("{prefix}{name}(")
        };
        match site {
            Site::Binary { left_end, operator } => {
                self.edits.open(span.start, call(operator));
                self.edits.close(span.end, ")");
                self.replace_sign(left_end, ",".to_owned());
            }
            Site::Negate(inner) => {
                let before = self.within(Span { start: span.start, end: inner.span.start });
                let minus = before.last().expect("it starts with its sign");
                self.edits.replace(minus.span, call(Operator::Subtract) + "0, ");
                self.edits.close(inner.span.end, ")");
            }
            Site::Update { target, operator } => {
                let old = self.copy(span.start, target.name.span.end);
                let sign = self.within(Span { start: target.name.span.end, end: span.end })[0];
                self.edits.replace(sign.span, format!("= {}{old},", call(operator)));
                self.edits.close(span.end, ")");
            }
            Site::Sum(Expr { kind: ExprKind::Call { name, .. }, .. })
                if ["Low", "High"].iter().any(|it| name.text == format!("{prefix}{it}")) => {}
            Site::Sum(&Expr { span: Span { start, end }, .. }) => {
                let [head, value, tail] = [(span.start, start), (start, end), (end, span.end)]
                    .map(|(start, end)| self.copy(start, end));
                self.edits
                    .open(span.start, format!("{prefix}Join({head}{prefix}High({value}) {tail}, "));
                self.edits.close(span.end, ")");
                self.edits.open(start, format!("{prefix}Low("));
                self.edits.close(end, ")");
            }
            Site::Dice { dice, faces, target } => self.roll_in_handfuls(span, dice, faces, target),
        }
    }

    /// The same draws, in rolls whose totals fit. `REPEAT 1` makes one action of them all.
    fn roll_in_handfuls(&mut self, span: Span, dice: i32, [low, high]: [i32; 2], target: &Target) {
        let handful = i32::MAX / high.max(1);
        if dice <= handful {
            return;
        }
        let prefix = self.prefix;
        let roll = |dice| {
            format!(
                "ROLL {dice} {low}-{high} AS {prefix}Roll  \
                 {prefix}Total = {prefix}Add({prefix}Total, {prefix}Roll)"
            )
        };
        let last = Some(dice % handful).filter(|&dice| dice > 0).map(roll).unwrap_or_default();
        let (times, each) = (dice / handful, roll(handful));
        let start = target.element.as_ref().map_or(target.name.span, |it| it.span).start;
        for lexeme in self.within(Span { start: span.start, end: start }) {
            self.edits.replace(lexeme.span, "");
        }
        let head = format!("REPEAT 1 {{ {prefix}Total = 0  REPEAT {times} {{ {each} }}  {last}");
        self.edits.open(span.start, head);
        self.edits.close(span.end, format!(" = {prefix}Total }}"));
    }

    /// Replaces the sign that follows `at`, and the blanks before it.
    fn replace_sign(&mut self, at: u32, with: String) {
        let sign = self.within(Span { start: at, end: u32::MAX })[0].span;
        let is_blank = self.text[at as usize..sign.start as usize].bytes().all(|it| it == b' ');
        self.edits.replace(Span { start: if is_blank { at } else { sign.start }, ..sign }, with);
    }

    /// On one line, and without comments.
    fn copy(&self, start: u32, end: u32) -> String {
        let (mut copy, mut at) = (String::new(), start);
        for lexeme in self.within(Span { start, end }) {
            copy += if at < lexeme.span.start && !copy.is_empty() { " " } else { "" };
            copy += &self.text[lexeme.span.range()];
            at = lexeme.span.end;
        }
        copy
    }

    fn within(&self, span: Span) -> &'a [Lexeme] {
        let index = |at| self.lexemes.partition_point(|it| it.span.start < at);
        &self.lexemes[index(span.start)..index(span.end)]
    }
}
