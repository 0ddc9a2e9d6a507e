//! The numbers in BGL rules, any of which can be set by name. To set one is to write it into the text.

mod naming;
mod number;

use ruleplay_bgl_syntax::parse;
use ruleplay_core::{Diagnostic, Source, closest};

pub use number::{Number, Role};

const NAMES_IN_A_HINT: usize = 12;

/// `cost[Wood]` as `cost.Wood`, which no shell takes for a pattern.
pub fn dotted(name: &str) -> String {
    name.replace('[', ".").replace(']', "")
}

#[derive(Default)]
pub struct Numbers(Vec<Number>);

impl Numbers {
    /// `None` if the text, which must be normalised, does not parse.
    pub(crate) fn of_text(source: &Source) -> Option<Numbers> {
        ruleplay_bgl_ir::with_large_stack(|| {
            let parsed = parse(source.text());
            (!parsed.has_errors()).then(|| Numbers(naming::all(source, &parsed)))
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Number> + Clone {
        self.0.iter()
    }

    pub fn find(&self, name: &str) -> Result<&Number, Diagnostic> {
        let wanted = dotted(name);
        self.iter().find(|it| it.names.contains(&wanted)).ok_or_else(|| self.unknown(name, &wanted))
    }

    fn unknown(&self, name: &str, wanted: &str) -> Diagnostic {
        let listed = |keeps: &dyn Fn(&Number, &str) -> bool| {
            let names = self.iter().filter_map(|it| it.names.iter().find(|name| keeps(it, name)));
            let names = Vec::from_iter(names.take(NAMES_IN_A_HINT).map(String::as_str));
            (!names.is_empty()).then(|| format!("`{}`", names.join("`, `")))
        };
        let owner = wanted.split('.').next().unwrap_or_default();
        let kin = listed(&|_, name| name.split('.').any(|part| part == owner));
        let noun = if wanted.contains('.') { "number" } else { "option" };
        let error = Diagnostic::error(None, format!("this game has no {noun} `{name}`"));
        let near = closest(wanted, self.iter().flat_map(|it| &it.names).map(String::as_str));
        let error = match (kin, listed(&|number, name| number.is_option && name == number.name())) {
            (Some(kin), _) => return error.hint(format!("it has {kin}")),
            _ if near.is_some() => return error.suggest(near),
            (None, Some(options)) => error.hint(format!("its options are {options}")),
            (None, None) => error.hint("it has no options at all"),
        };
        error.hint("other numbers go by names such as `Smithy.cost`, `Smithy.copies` and `line12`")
    }
}

/// A text that has the rules' lines and columns, with some of their numbers changed.
pub fn rewritten(text: &str, changes: &[(&Number, i32)]) -> String {
    let mut lines: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
    let mut changes = Vec::from_iter(changes.iter().filter(|(number, to)| number.value != *to));
    changes.sort_by_key(|(number, _)| std::cmp::Reverse(number.column));
    for (number, value) in changes {
        // The rules' own file lacks the lines that came from a sheet.
        let Some(line) = lines.get_mut(number.line as usize - 1) else { continue };
        let [start, end] = [number.column, number.column + number.width]
            .map(|at| line.char_indices().nth(at as usize - 1).map_or(line.len(), |it| it.0));
        let blank = if number.width == 0 { " " } else { "" };
        let written =
            if number.is_yes_or_no { (*value != 0).to_string() } else { value.to_string() };
        line.replace_range(start..end, &format!("{written}{blank}"));
    }
    lines.concat()
}
