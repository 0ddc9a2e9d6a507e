//! Gives one thing a new name, unless the game would then mean something else.

use gen_lsp_types::{
    Position, Range, RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};
use ruleplay_bgl_front::{BindingId, Mention, Namespace};
use ruleplay_bgl_syntax::{Thing, is_name, is_reserved};

use crate::analysis::Analysis;
use crate::document::Document;
use crate::help;
use crate::refusal::Refusal;

pub fn prepare(
    document: &Document,
    params: TextDocumentPositionParams,
) -> Result<Option<Range>, Refusal> {
    Ok(renamed_at(document, params.position)?.map(|mention| document.range(mention.span)))
}

pub fn rename(document: &Document, params: RenameParams) -> Result<WorkspaceEdit, Refusal> {
    let (analysis, written) = (document.analysis(), params.new_name.trim());
    let mention = renamed_at(document, params.text_document_position_params.position)?;
    let mention = mention.ok_or_else(|| Refusal::because("there is no name here"))?;
    if written != &analysis.text[mention.span.range()] {
        check_spelling(written)?;
        check_is_free(document, mention, written.trim_start_matches('^'))?;
        check_meanings_stay(analysis, mention, written)?;
    }
    let edit = |it: Mention| TextEdit { range: document.range(it.span), new_text: written.into() };
    Ok(document.edit(analysis.alike(mention).map(edit).collect()))
}

fn renamed_at(document: &Document, position: Position) -> Result<Option<Mention>, Refusal> {
    let (analysis, offset) = (document.analysis(), document.offset(position));
    let Some(mention) = analysis.mention_at(offset) else {
        let refusal = |(word, _)| Err(Refusal::because(format!("`{word}` is a word of BGL")));
        return analysis.word_at(offset).map_or(Ok(None), refusal);
    };
    let name = analysis.names.name(mention);
    let is_own = !analysis.origins(mention).is_empty();
    match help::for_built_in(mention.namespace, name) {
        Some(_) if !is_own => Err(Refusal::because(format!("`{name}` is built in"))),
        Some(_) if mention.namespace == Namespace::Attribute => Err(Refusal::because(format!(
            "`{name}` is also built in, and only play shows which one each mention means"
        ))),
        None if mention.namespace == Namespace::Attribute && has_meaning(analysis, name) => {
            Err(Refusal::because(format!("the meaning of `{name}` is built in")))
        }
        None if !is_own && help::for_word(name).is_some() => {
            Err(Refusal::because(format!("`{name}` is built in")))
        }
        _ => Ok(Some(mention)),
    }
}

/// Whether BGL itself reads an attribute of this name.
fn has_meaning(analysis: &Analysis, name: &str) -> bool {
    let has_tiles = || (0..analysis.code.len()).any(|at| analysis.sign(at) == "EDGES");
    matches!(name, "team" | "role") || name == "turn" && has_tiles()
}

fn check_spelling(written: &str) -> Result<(), Refusal> {
    if !is_name(written.strip_prefix('^').unwrap_or(written)) {
        let why = "a name starts with a letter or `_`, and goes on with letters, digits and `_`";
        return Err(Refusal::because(why));
    }
    if is_reserved(written) {
        let why = format!("`{written}` is a word of BGL: choose another name, or `^{written}`");
        return Err(Refusal::because(why));
    }
    Ok(())
}

fn check_is_free(document: &Document, mention: Mention, name: &str) -> Result<(), Refusal> {
    let analysis = document.analysis();
    if name == analysis.names.name(mention) {
        return Ok(());
    }
    if help::for_built_in(mention.namespace, name).is_some() {
        return Err(Refusal::because(format!("`{name}` is built in")));
    }
    // A range names any of these in the same way.
    let is_kind = |it: Mention| {
        matches!(it.makes(), Some(Thing::Board | Thing::Token | Thing::Card | Thing::List))
    };
    let renames_kind = analysis.alike(mention).any(is_kind);
    // The parameters of one declaration are those whose scopes end together.
    let scope_end = |of: Mention| {
        let mut scopes = analysis.scopes.iter();
        scopes
            .find(|it| it.declared.map(Namespace::Local) == Some(of.namespace))
            .map(|it| it.within.end)
    };
    let own_end = scope_end(mention);
    let is_rival = |other: &&Mention| {
        other.namespace == mention.namespace
            || (renames_kind && is_kind(**other))
            || (own_end.is_some() && scope_end(**other) == own_end)
    };
    let namesakes =
        analysis.names.mentions.iter().filter(|&&other| analysis.names.name(other) == name);
    match namesakes.filter(is_rival).min_by_key(|other| other.is_read()) {
        Some(rival) => {
            let line = document.range(rival.span).start.line + 1;
            Err(Refusal::because(format!("`{name}` is taken, on line {line}")))
        }
        None => Ok(()),
    }
}

/// Tries it out: a local name can hide another.
fn check_meanings_stay(analysis: &Analysis, mention: Mention, new: &str) -> Result<(), Refusal> {
    let (mut text, mut end) = (String::new(), 0);
    for Mention { span, .. } in analysis.alike(mention) {
        text.extend([&analysis.text[end..span.start as usize], new]);
        end = span.end as usize;
    }
    if meanings(&Analysis::of(text + &analysis.text[end..])) != meanings(analysis) {
        return Err(Refusal::because(format!("`{new}` already means something else there")));
    }
    Ok(())
}

/// Bindings are numbered by the order of the text, whatever they are called.
fn meanings(analysis: &Analysis) -> Vec<BindingId> {
    analysis.names.mentions.iter().map(|mention| mention.binding).collect()
}
