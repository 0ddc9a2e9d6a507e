//! What is said of a word, a built-in or one of the author's names.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use ruleplay_bgl_front::{Mention, Namespace};
use ruleplay_bgl_syntax::{Thing, Usage, keywords};
use ruleplay_core::Span;

use crate::analysis::Analysis;

/// So much of a declaration is shown.
const MOST_LINES: usize = 12;
const LONGEST_LINE: usize = 200;

#[derive(Clone)]
pub struct Help {
    /// An example, or the author's own text.
    pub code: String,
    /// Ours alone, in Markdown.
    pub words: String,
}

/// By word or built-in name. An attribute has its dot.
static TOPICS: LazyLock<BTreeMap<&str, Help>> = LazyLock::new(|| {
    let mut topics = BTreeMap::new();
    for section in include_str!("help.md").split("\n## ").skip(1) {
        let mut lines = section.lines();
        let names = lines.next().unwrap_or_default().split(' ');
        let (code, words): (Vec<_>, Vec<_>) =
            lines.filter(|line| !line.is_empty()).partition(|line| line.starts_with("    "));
        let code: Vec<_> = code.iter().map(|line| &line[4..]).collect();
        let help = Help { code: code.join("\n"), words: words.join(" ") };
        topics.extend(names.map(|name| (name, help.clone())));
    }
    topics
});

pub fn for_word(word: &str) -> Option<&'static Help> {
    TOPICS.get(word)
}

pub fn for_built_in(namespace: Namespace, name: &str) -> Option<&'static Help> {
    match namespace {
        Namespace::Attribute => TOPICS.get(format!(".{name}").as_str()),
        Namespace::Value | Namespace::Local(_) if built_in_values().any(|it| it == name) => {
            TOPICS.get(name)
        }
        _ => None,
    }
}

/// The built-in names that need no dot.
pub fn built_in_values() -> impl Iterator<Item = &'static str> {
    TOPICS
        .keys()
        .copied()
        .filter(|name| !name.starts_with('.') && !keywords().any(|it| it == *name))
}

pub fn for_name(analysis: &Analysis, mention: Mention) -> Option<Help> {
    let built_in = for_built_in(mention.namespace, analysis.names.name(mention));
    let origin = analysis.origins(mention).first().copied();
    match (origin, built_in) {
        (Some(origin), Some(built_in)) if mention.namespace == Namespace::Attribute => {
            let Help { code, words } = for_origin(analysis, origin);
            Some(Help {
                code,
                words: format!("{words}\n\nIt is also built in. {}", built_in.words),
            })
        }
        (Some(origin), _) => Some(for_origin(analysis, origin)),
        (None, built_in) => built_in.cloned(),
    }
}

fn for_origin(analysis: &Analysis, origin: Mention) -> Help {
    let item = analysis.item_around(origin.span).unwrap_or(origin.span);
    let is_heading = !origin.is_declaration() || origin.makes() == Some(Thing::Local);
    let text = &analysis.text[Span { start: comments_above(analysis, item), ..item }.range()];
    let own_line = &analysis.text[..origin.span.start as usize];
    let own_line = own_line.rfind('\n').map_or(0, |at| at + 1).max(item.start as usize);
    let text = match is_heading {
        true => {
            analysis.text[own_line..item.end as usize].lines().next().unwrap_or_default().trim()
        }
        false => text,
    };
    let shortened = |line: &str| match line.char_indices().nth(LONGEST_LINE) {
        Some((at, _)) => format!("{} ...", &line[..at]),
        None => line.to_owned(),
    };
    let mut lines: Vec<_> = text.lines().take(MOST_LINES).map(shortened).collect();
    lines.extend(text.lines().nth(MOST_LINES).map(|_| "...".to_owned()));
    let remark = analysis.comments.iter().find(|it| it.span.start >= item.end).filter(|it| {
        analysis.text[item.end as usize..it.span.start as usize]
            .trim_matches([' ', '\t'])
            .is_empty()
    });
    let remark = remark.and_then(|it| analysis.text[it.span.range()].lines().next());
    let remark = remark.map_or(String::new(), |remark| format!("  {}", shortened(remark)));
    Help { code: lines.join("\n") + &remark, words: format!("{}.", describe(origin)) }
}

/// Where the lines of comment start that stand directly above `item`.
fn comments_above(analysis: &Analysis, item: Span) -> u32 {
    let above = &analysis.comments[..analysis.comments.partition_point(|it| it.span < item)];
    let mut start = item.start;
    for comment in above.iter().rev().take(MOST_LINES / 2) {
        let gap = &analysis.text[comment.span.end as usize..start as usize];
        let before = analysis.text[..comment.span.start as usize].trim_end_matches([' ', '\t']);
        let has_own_line = before.is_empty() || before.ends_with('\n');
        if !has_own_line || gap.trim_matches([' ', '\t']) != "\n" {
            break;
        }
        start = comment.span.start;
    }
    start
}

/// What a declaration or an assignment makes of a name.
pub fn describe(origin: Mention) -> &'static str {
    match (origin.usage, origin.namespace) {
        (Usage::Declares(thing), _) => match thing {
            Thing::Game => "The name of the game",
            Thing::Variable => "A variable of the game",
            Thing::Option => "An option",
            Thing::Member => "A name in a list",
            Thing::Field => "A field",
            Thing::Deck => "A shared deck",
            Thing::Board => "A board",
            Thing::Define => "A definition",
            Thing::Local => "A parameter, a set, a local variable or the member of a range",
            Thing::Attribute => "An attribute",
            Thing::PlayerDeck if origin.holder == Some(ruleplay_bgl_ir::value::Class::Field) => {
                "A deck on each of these fields"
            }
            Thing::PlayerDeck => "A deck that each player has",
            Thing::PlayerBoard => "A board that each player has",
            Thing::Action => "An action",
            Thing::Event => "An event, which runs the cards that have it after `ON`",
            Thing::Token => "A kind of token",
            Thing::Card => "A kind of card",
            Thing::List => "A list of names",
        },
        (_, Namespace::Attribute) => "A working attribute, which no player sees",
        _ => "A working variable, which no player sees",
    }
}
