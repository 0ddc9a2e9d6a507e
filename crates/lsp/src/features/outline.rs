//! The declarations of a game, for an editor's outline.

use gen_lsp_types::{DocumentSymbol, SymbolKind};
use ruleplay_bgl_syntax::{Thing, Usage};
use ruleplay_core::Span;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::document::Document;
use crate::refusal::Refusal;

pub fn symbols(document: &Document, _: IgnoredAny) -> Result<Value, Refusal> {
    let parts = document.analysis().parts.iter();
    let nested: Vec<_> = parts.filter_map(|&part| symbol_of(document, part)).collect();
    if document.client.nests_symbols {
        return Ok(json!(nested));
    }
    let flat = |symbol: &DocumentSymbol, container: Option<&str>| {
        let location = json!({ "uri": document.uri, "range": symbol.range });
        let mut flat = json!({ "name": symbol.name, "kind": symbol.kind, "location": location });
        container.into_iter().for_each(|name| flat["containerName"] = name.into());
        flat
    };
    let with_children = nested.iter().flat_map(|symbol| {
        let children = symbol.children.iter().flatten();
        [flat(symbol, None)].into_iter().chain(children.map(|it| flat(it, Some(&symbol.name))))
    });
    Ok(with_children.collect())
}

fn symbol_of(document: &Document, part: Span) -> Option<DocumentSymbol> {
    let analysis = document.analysis();
    let first = analysis.names.mentions.partition_point(|mention| mention.span.start < part.start);
    let within = analysis.names.mentions[first..].iter().take_while(|it| it.span.end <= part.end);
    let mut declared = within.filter_map(|mention| match mention.usage {
        Usage::Declares(thing) => kind_of(thing).map(|kind| (mention.span, kind)),
        _ => None,
    });
    let (name, kind) = match analysis.heading_of(part) {
        "PLAYERS" | "SETUP" | "RULES" => {
            (analysis.code[analysis.place_of(part.start)].span, SymbolKind::Namespace)
        }
        _ => declared.next()?,
    };
    let children = declared.map(|(name, kind)| {
        symbol(document, name, kind, analysis.item_around(name).filter(|&it| it != part))
    });
    let children = Some(children.collect());
    Some(DocumentSymbol { children, ..symbol(document, name, kind, Some(part)) })
}

#[expect(deprecated, reason = "every field must be given")]
fn symbol(
    document: &Document,
    name: Span,
    kind: SymbolKind,
    whole: Option<Span>,
) -> DocumentSymbol {
    DocumentSymbol {
        name: document.analysis().text[name.range()].to_owned(),
        detail: None,
        kind,
        tags: None,
        deprecated: None,
        range: document.range(whole.unwrap_or(name)),
        selection_range: document.range(name),
        children: None,
    }
}

fn kind_of(thing: Thing) -> Option<SymbolKind> {
    Some(match thing {
        Thing::Game => SymbolKind::Module,
        Thing::Variable => SymbolKind::Variable,
        Thing::Option => SymbolKind::Constant,
        Thing::Member => SymbolKind::EnumMember,
        Thing::Field => SymbolKind::Object,
        Thing::Deck | Thing::PlayerDeck | Thing::Board | Thing::PlayerBoard => SymbolKind::Array,
        Thing::Define => SymbolKind::Function,
        Thing::Attribute => SymbolKind::Property,
        Thing::Action => SymbolKind::Method,
        Thing::Event => SymbolKind::Event,
        Thing::Token | Thing::Card => SymbolKind::Class,
        Thing::List => SymbolKind::Enum,
        Thing::Local => return None,
    })
}
