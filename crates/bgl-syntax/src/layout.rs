//! Warns of blanks that say one thing where the words say another. It is here, and not with the
//! checker's lints, because the formatter must not tidy the evidence away.

use std::collections::{HashMap, HashSet};

use ruleplay_core::{Diagnostic, Edit, Span};

use crate::ast::{Action, ActionKind, Block, Expr, Game, Initial, Operator, Target};
use crate::parser::Parsed;
use crate::reporter::{MAX_ERRORS, excerpt};

const TAB_WIDTH: usize = 4;

pub struct Misleading {
    pub warning: Diagnostic,
    /// The text whose blanks show it.
    pub evidence: Span,
}

/// The first few in a text, and none if it has errors.
pub fn misleading_layout(text: &str, parsed: &Parsed) -> Vec<Misleading> {
    let starts = std::iter::once(0).chain(text.match_indices(['\n', '\r']).map(|(at, _)| at + 1));
    let indent = |start: usize| {
        let rest = &text[start..];
        Span::new(start..start + rest.len() - rest.trim_start_matches([' ', '\t']).len())
    };
    let mut finder = Finder {
        text,
        indents: starts.map(indent).collect(),
        ends: parsed.items.iter().map(|item| (item.start, item.end)).collect(),
        counters: counters(&parsed.game),
        outermost: Span::default(),
        found: Vec::new(),
    };
    for block in parsed.game.blocks().filter(|_| !parsed.has_errors()) {
        finder.outermost = finder.indent(block.span.start).to(block.span);
        finder.block(block);
    }
    finder.found
}

/// The names that start as a supply, such as `lives = 3`, or that are added to.
fn counters(game: &Game) -> HashSet<&str> {
    let supplies =
        game.variables().filter(|it| matches!(it.initial, Initial::Int(n) if n.value > 1));
    let mut names: HashSet<_> = supplies.map(|it| it.name.text.as_str()).collect();
    for block in game.blocks() {
        block.walk(&mut |action| {
            if let ActionKind::Assign { target, operator: Some(Operator::Add), .. } = &action.kind {
                names.insert(&target.name.text);
            }
        });
    }
    names
}

struct Finder<'a> {
    text: &'a str,
    /// The blanks at the start of each line.
    indents: Vec<Span>,
    /// By the start of an action: its end, after all its blocks.
    ends: HashMap<u32, u32>,
    counters: HashSet<&'a str>,
    /// The block that is within no other, from the start of its line.
    outermost: Span,
    found: Vec<Misleading>,
}

impl Finder<'_> {
    fn block(&mut self, block: &Block) {
        for (at, action) in block.actions.iter().enumerate() {
            if self.found.len() >= MAX_ERRORS {
                return;
            }
            if let ActionKind::Assign { target, operator: None, value } = &action.kind {
                self.minus_after_equals(action, target, value);
            }
            self.actions_under_one_test(action, &block.actions[at + 1..]);
            self.dangling_else(action);
            action.blocks().into_iter().for_each(|inner| self.block(inner));
        }
    }

    fn minus_after_equals(&mut self, action: &Action, target: &Target, value: &Expr) {
        let (before, after) = self.text.split_at(value.span.start as usize);
        let Some((before, after)) = before.strip_suffix('=').zip(after.strip_prefix('-')) else {
            return;
        };
        // With no blanks at all, `x=-1` is also how some write minus one.
        let is_spaced =
            before.ends_with(char::is_whitespace) || after.starts_with(char::is_whitespace);
        if !is_spaced && !self.counters.contains(&*target.name.text) {
            return;
        }
        let span = Span { start: value.span.start - 1, end: value.span.start + 1 };
        let amount = &self.text[span.end as usize..value.span.end as usize];
        let sign = Span { end: value.span.end - amount.trim_start().len() as u32, ..span };
        let amount = excerpt(amount.trim_start());
        let warning =
            Diagnostic::warning(span, format!("`=-` stores -{amount}, and takes nothing away"))
                .hint(format!(
                    "to take away, write `-= {amount}`; to store -{amount}, write `= -{amount}`"
                ))
                .change_to("-=")
                .fix(format!("Change to = -{amount}"), [Edit::new(sign, "= -")]);
        self.found.push(Misleading {
            warning,
            evidence: Span { start: target.name.span.end, ..action.span },
        });
    }

    /// Without braces only one action belongs to an `IF`, however the next are indented.
    fn actions_under_one_test(&mut self, action: &Action, later: &[Action]) {
        let Some(next) = later.first() else { return };
        let lone =
            std::iter::successors(self.lone_body(action), |(_, inner)| self.lone_body(inner));
        let Some((owner, body)) =
            lone.filter(|&(owner, body)| self.seems_under(owner, body, body, next)).last()
        else {
            return;
        };
        let pairs = [body].into_iter().chain(later).zip(later);
        let under: Vec<_> = pairs
            .take_while(|&(before, it)| self.seems_under(owner, body, before, it))
            .map(|it| it.1)
            .collect();
        let word = match &owner.kind {
            ActionKind::If { otherwise: Some(_), .. } => "ELSE",
            ActionKind::If { .. } => "IF",
            ActionKind::While { .. } => "WHILE",
            ActionKind::Decide { otherwise: Some(_), .. } => "OTHERWISE",
            _ => "WHEN NONE",
        };
        let indent = &self.text[self.indent(action.span.start).range()];
        let apart = under.iter().map(|it| match self.starts_line(it.span.start) {
            true => Edit::new(self.indent(it.span.start), indent),
            false => Edit::new(
                Span { start: self.blanks_before(it.span.start), end: it.span.start },
                format!("\n{indent}"),
            ),
        });
        let end = self.end(under[under.len() - 1]);
        let warning = Diagnostic::warning(
            next.span,
            format!("this looks as if it belongs to the `{word}`, but it does not"),
        )
        .related(body.span, "without braces, only this one action does")
        .hint("put the actions in `{ }`")
        .fix("Put the actions in braces", self.braces(owner, body, end))
        .fix(format!("Keep it outside the {word}"), apart);
        self.found.push(Misleading { warning, evidence: self.outermost });
    }

    /// An action that ends in a block with no braces, and the one action of that.
    fn lone_body<'t>(&self, action: &'t Action) -> Option<(&'t Action, &'t Action)> {
        let last = action
            .blocks()
            .pop()
            .filter(|it| it.span.end == self.end(action) && !it.has_braces(self.text))?;
        Some((action, last.actions.first()?))
    }

    /// Whether `next`, which comes after `before`, is laid out like `body`, the one action of `owner`.
    fn seems_under(&self, owner: &Action, body: &Action, before: &Action, next: &Action) -> bool {
        use ActionKind::*;
        let (start, has_own_line) = (next.span.start, self.starts_line(body.span.start));
        // Nothing could follow these within the block.
        let is_last = body.exit().is_some();
        if !has_own_line
            && (is_last || !self.starts_line(owner.span.start) || !body.blocks().is_empty())
        {
            return false;
        } else if !self.starts_line(start) {
            let is_beside = self.indent(start) == self.indent(self.end(before));
            let stands_alone = matches!(next.kind, EndTurn | If { .. });
            return is_beside && (has_own_line || !stands_alone);
        }
        // Editors differ on the width of a tab.
        let blanks = |action: &Action| &self.text[self.indent(action.span.start).range()];
        let is_comparable = blanks(next).starts_with(blanks(owner)) || blanks(next) == blanks(body);
        let column = self.column(start);
        is_comparable
            && column > self.column(owner.span.start)
            && (!has_own_line || column >= self.column(body.span.start))
    }

    /// An `ELSE` that stands under an outer `IF`, but belongs to the inner one.
    fn dangling_else(&mut self, outer: &Action) {
        let (ActionKind::If { otherwise: None, .. }, Some((_, inner))) =
            (&outer.kind, self.lone_body(outer))
        else {
            return;
        };
        let ActionKind::If { branches, .. } = &inner.kind else { return };
        let column = self.column(outer.span.start);
        let is_deeper = self.column(inner.span.start) > column;
        for (_, block) in branches.iter().filter(|_| is_deeper) {
            let rest = self.text[block.span.end as usize..].trim_start();
            let start = (self.text.len() - rest.len()) as u32;
            let is_else = rest.starts_with("ELSE") && start < self.end(inner);
            if is_else && self.starts_line(start) && self.column(start) == column {
                let message =
                    "this `ELSE` stands under the outer `IF`, but belongs to the inner one";
                let warning = Diagnostic::warning(Span { start, end: start + 4 }, message)
                    .related(inner.span, "it goes with this test")
                    .hint("put the inner `IF` in `{ }`")
                    .fix("Put the inner IF in braces", self.braces(outer, inner, block.span.end));
                return self.found.push(Misleading { warning, evidence: self.outermost });
            }
        }
    }

    /// Puts braces round all from `first` to `end`, as the block of `owner`.
    fn braces(&self, owner: &Action, first: &Action, end: u32) -> [Edit; 2] {
        let line = |offset: u32| {
            self.text[offset as usize..].split(['\n', '\r']).next().unwrap_or_default()
        };
        let heading_end = self.blanks_before(first.span.start);
        let heading = &self.text[self.indent(heading_end).start as usize..heading_end as usize];
        let opening = match heading.contains("//") {
            true => Edit::insert(first.span.start, "{ "),
            false => Edit::insert(heading_end, " {"),
        };
        let rest = line(end);
        let ends_line = rest.trim().is_empty() || rest.trim_start().starts_with("//");
        let indent = &self.text[self.indent(owner.span.start).range()];
        match ends_line && self.starts_line(first.span.start) {
            true => [opening, Edit::insert(end + rest.len() as u32, format!("\n{indent}}}"))],
            false => [opening, Edit::insert(end, " }")],
        }
    }

    fn end(&self, action: &Action) -> u32 {
        self.ends.get(&action.span.start).copied().unwrap_or(action.span.end)
    }

    fn blanks_before(&self, offset: u32) -> u32 {
        self.text[..offset as usize].trim_end().len() as u32
    }

    fn indent(&self, offset: u32) -> Span {
        self.indents[self.indents.partition_point(|indent| indent.start <= offset) - 1]
    }

    fn starts_line(&self, offset: u32) -> bool {
        self.indent(offset).end == offset
    }

    /// Past the indent it counts bytes, which is enough to tell that a place is further right.
    fn column(&self, offset: u32) -> usize {
        let indent = self.indent(offset);
        let step = |column: usize, blank| {
            if blank == b'\t' { (column / TAB_WIDTH + 1) * TAB_WIDTH } else { column + 1 }
        };
        self.text[indent.range()].bytes().fold(0, step) + (offset - indent.end) as usize
    }
}
