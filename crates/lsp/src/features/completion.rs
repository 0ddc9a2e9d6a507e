//! The words and names that fit where the cursor is.

use std::collections::BTreeMap;

use gen_lsp_types::{
    CompletionItem, CompletionItemKind as Icon, CompletionItemTextEdit, Documentation,
    TextDocumentPositionParams, TextEdit,
};
use ruleplay_bgl_front::{Mention, Namespace};
use ruleplay_bgl_ir::Builtin;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_syntax::{Expected, LexemeKind, Names, Thing, expected_after, is_name, keywords};
use ruleplay_core::Span;

use crate::analysis::Analysis;
use crate::document::Document;
use crate::help::{self, Help};
use crate::refusal::Refusal;

pub fn complete(
    document: &Document,
    params: TextDocumentPositionParams,
) -> Result<Vec<CompletionItem>, Refusal> {
    let (analysis, cursor) = (document.analysis(), document.offset(params.position));
    let before = &analysis.text[..cursor as usize];
    let goes_on_name = |c: char| is_name(&format!("_{c}"));
    let start = before.trim_end_matches(goes_on_name);
    let start = start.strip_suffix('^').unwrap_or(start).len() as u32;
    let typed = Span { start, end: cursor };
    if before[start as usize..].starts_with(|c: char| c.is_ascii_digit()) {
        return Ok(Vec::new());
    }
    let mut offers = Offers { analysis, typed, all: BTreeMap::new() };
    offers.add(&expected_at(analysis, typed));
    let range = document.range(typed);
    let item = |(label, offer): (&str, Offer)| CompletionItem {
        label: label.to_owned(),
        kind: Some(offer.icon),
        detail: offer.detail.map(str::to_owned),
        documentation: offer
            .help
            .map(|help| Documentation::MarkupContent(document.client.for_completion(help))),
        sort_text: Some(format!("{}{label}", offer.rank as u8)),
        text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit {
            range,
            new_text: label.into(),
        })),
        ..CompletionItem::default()
    };
    Ok(offers.all.into_iter().map(item).collect())
}

fn expected_at(analysis: &Analysis, typed: Span) -> Expected {
    let names = |names: &[Names]| Expected {
        names: names.iter().copied().collect(),
        ..Expected::default()
    };
    let up_to_cursor = |span: Span| &analysis.text[span.start as usize..typed.start as usize];
    let last_comment = analysis.comments.iter().rfind(|it| it.span.start < typed.start);
    let is_in_comment = last_comment.is_some_and(|comment| {
        let is_closed = up_to_cursor(comment.span).starts_with("/*")
            && up_to_cursor(comment.span).ends_with("*/");
        typed.start <= comment.span.end && !is_closed
    });
    if is_in_comment {
        return names(&[]);
    }
    let last = analysis.place_of(typed.start).checked_sub(1);
    if let Some(at) = last.filter(|&at| analysis.code[at].kind == LexemeKind::Text)
        && let (span, written) = (analysis.code[at].span, up_to_cursor(analysis.code[at].span))
        && (typed.start < span.end || typed.start == span.end && written.matches('"').count() < 2)
    {
        let is_message = at > 0 && analysis.sign(at - 1) == "SAY";
        let shown = written
            .rsplit_once('{')
            .filter(|(text, name)| is_message && !text.ends_with('\\') && !name.contains('}'));
        return match shown {
            Some((_, path)) if path.ends_with('.') => names(&[Names::Attributes]),
            Some(_) => names(&[Names::Values]),
            None => names(&[]),
        };
    }
    expected_after(&analysis.text[..typed.start as usize]).unwrap_or_else(|| match last {
        Some(at) if analysis.sign(at) == "." => names(&[Names::Attributes]),
        _ => Expected { words: keywords().collect(), ..names(&[Names::Values]) },
    })
}

struct Offer {
    rank: Rank,
    icon: Icon,
    detail: Option<&'static str>,
    help: Option<&'static Help>,
}

/// The order in which an editor lists those that match equally well.
#[derive(Clone, Copy)]
enum Rank {
    Local,
    Own,
    BuiltIn,
    Word,
}

struct Offers<'a> {
    analysis: &'a Analysis,
    typed: Span,
    all: BTreeMap<&'a str, Offer>,
}

impl<'a> Offers<'a> {
    fn add(&mut self, expected: &Expected) {
        for word in &expected.words {
            let help = help::for_word(word);
            self.all
                .insert(word, Offer { rank: Rank::Word, icon: Icon::Keyword, detail: None, help });
        }
        for &names in &expected.names {
            match names {
                Names::Attributes => self.add_attributes(),
                Names::Values => self.add_values(|_| true, |_| true),
                Names::Places => self.add_values(
                    |thing| !matches!(thing, Thing::Option | Thing::Member),
                    |name| matches!(name, "me" | "currentPlayer" | "this"),
                ),
                Names::Actions => self.add_own(|it| it.makes() == Some(Thing::Action)),
                Names::Kinds => self.add_own(|it| {
                    matches!(
                        it.makes(),
                        Some(Thing::Board | Thing::Token | Thing::Card | Thing::List)
                    )
                }),
                Names::Events => self.add_own(|it| it.makes() == Some(Thing::Event)),
                Names::Tokens => self.add_own(|it| it.makes() == Some(Thing::Token)),
                Names::Cards => self.add_own(|it| it.makes() == Some(Thing::Card)),
                Names::Lists => self.add_own(|it| it.makes() == Some(Thing::List)),
                Names::Fields => self.add_own(|it| it.makes() == Some(Thing::Field)),
                Names::Options => self.add_own(|it| it.makes() == Some(Thing::Option)),
            }
        }
    }

    fn add_values(&mut self, fits: fn(Thing) -> bool, built_in_fits: fn(&str) -> bool) {
        let (analysis, cursor) = (self.analysis, self.typed.start);
        // A scope may have been typed only up to the cursor.
        let last_end = analysis.text[..cursor as usize].trim_end().len() as u32;
        let is_closed = analysis.text[..last_end as usize].ends_with(['}', ')']);
        let reaches = |end: u32| cursor < end || (end >= last_end && !is_closed);
        let scopes =
            analysis.scopes.iter().filter(|it| it.within.start <= cursor && reaches(it.within.end));
        let locals: Vec<_> = scopes.filter_map(|it| it.declared).map(Namespace::Local).collect();
        self.add_own(|it| locals.contains(&it.namespace));
        self.add_own(|it| it.namespace == Namespace::Value && it.makes().is_some_and(fits));
        for name in help::built_in_values().filter(|name| built_in_fits(name)) {
            self.add_built_in(Namespace::Value, name, Icon::Constant);
        }
    }

    fn add_attributes(&mut self) {
        let analysis = self.analysis;
        let dot = analysis.place_of(self.typed.start).saturating_sub(1);
        let class = match dot.checked_sub(1).filter(|_| analysis.sign(dot) == ".") {
            Some(at) if analysis.sign(at) == "]" => {
                (!analysis.closes_entry(at)).then_some(Class::Field)
            }
            before => before.and_then(|at| analysis.names.at(analysis.code[at].span)?.class),
        };
        let fits = |holder: Option<Class>| class.is_none() || holder.is_none() || holder == class;
        self.add_own(|it| {
            it.namespace == Namespace::Attribute && it.makes().is_some() && fits(it.holder)
        });
        let has =
            |words: &[&str]| (0..analysis.code.len()).any(|at| words.contains(&analysis.sign(at)));
        let (has_grid, has_track, has_links) =
            (has(&["GRID", "HEXGRID"]), has(&["TRACK", "RING"]), has(&["LINK"]));
        let has_own_boards =
            analysis.names.mentions.iter().any(|it| it.makes() == Some(Thing::PlayerBoard));
        for (name, built_in, _) in Builtin::all_named() {
            let exists = match built_in {
                Builtin::Column | Builtin::Row | Builtin::Link(_) | Builtin::Forward => has_grid,
                Builtin::End(_) => has_links,
                Builtin::FieldPlayer => has_own_boards,
                Builtin::TrackNumber | Builtin::NextField | Builtin::PreviousField => has_track,
                _ => true,
            };
            if exists && fits(Some(built_in.class())) {
                self.add_built_in(Namespace::Attribute, name, Icon::Property);
            }
        }
    }

    fn add_built_in(&mut self, namespace: Namespace, name: &'static str, icon: Icon) {
        let help = help::for_built_in(namespace, name);
        let offer = Offer { rank: Rank::BuiltIn, icon, detail: Some("Built in"), help };
        self.all.entry(name).or_insert(offer);
    }

    fn add_own(&mut self, fits: impl Fn(Mention) -> bool) {
        let analysis = self.analysis;
        // What is being typed would otherwise offer itself.
        let others = analysis.names.mentions.iter().filter(|it| it.span.start != self.typed.start);
        let mut origins: Vec<_> = others.filter(|&&it| it.makes().is_some() && fits(it)).collect();
        origins.sort_by_key(|origin| !origin.is_declaration());
        for &origin in origins.into_iter().filter(|&&it| analysis.names.name(it) != "currentPlayer")
        {
            let (rank, icon) = match origin.makes() {
                Some(Thing::Local) => (Rank::Local, Icon::Variable),
                Some(Thing::Option) => (Rank::Own, Icon::Constant),
                Some(Thing::Member) => (Rank::Own, Icon::EnumMember),
                Some(Thing::Define | Thing::Action) => (Rank::Own, Icon::Function),
                Some(Thing::Attribute | Thing::PlayerDeck | Thing::PlayerBoard) => {
                    (Rank::Own, Icon::Property)
                }
                Some(Thing::Token | Thing::Card | Thing::Board) => (Rank::Own, Icon::Class),
                Some(Thing::List) => (Rank::Own, Icon::Enum),
                _ => (Rank::Own, Icon::Variable),
            };
            let offer = Offer { rank, icon, detail: Some(help::describe(origin)), help: None };
            self.all.entry(&analysis.text[origin.span.range()]).or_insert(offer);
        }
    }
}
