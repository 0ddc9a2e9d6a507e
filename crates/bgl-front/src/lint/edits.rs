//! Edits that several fixes need. They keep to the layout round them.

use ruleplay_bgl_syntax::ast;
use ruleplay_core::{Edit, Span};

use super::Context;

impl Context<'_> {
    /// The blanks before `offset`, if nothing else is before it on its line.
    fn indent_at(&self, offset: u32) -> Option<&str> {
        let before = &self.text[..offset as usize];
        let code = before.trim_end_matches([' ', '\t']);
        (code.is_empty() || code.ends_with('\n')).then(|| &before[code.len()..])
    }

    /// What stands between an action that starts at `offset` and the next.
    fn separator(&self, offset: u32) -> String {
        self.indent_at(offset).map_or("  ".to_owned(), |indent| format!("\n{indent}"))
    }

    /// Deletes an action or a declaration, and its line if that leaves it empty.
    pub fn delete(&self, span: Span) -> Edit {
        let after = &self.text[span.end as usize..];
        let rest = after.trim_start_matches([' ', '\t']);
        let end = span.end + (after.len() - rest.len()) as u32;
        match self.indent_at(span.start).filter(|_| rest.starts_with('\n')) {
            Some(indent) => {
                Edit::new(Span { start: span.start - indent.len() as u32, end: end + 1 }, "")
            }
            None => Edit::new(Span { end, ..span }, ""),
        }
    }

    /// Deletes an action of `block`. A lone one leaves an empty block.
    pub fn delete_action(&self, action: &ast::Action, block: &ast::Block) -> Edit {
        match block.has_braces(self.text) {
            true => self.delete(self.whole(action)),
            false => Edit::new(self.whole(action), "{ }"),
        }
    }

    /// Puts `new` after an action that stands in braces.
    pub fn insert_after(&self, action: &ast::Action, new: &str) -> Edit {
        let end = self.whole(action).end;
        let rest = self.text[end as usize..].split('\n').next().unwrap_or_default();
        let separator = self.separator(action.span.start);
        let keeps_comment = rest.trim_start().starts_with("//") && separator.starts_with('\n');
        Edit::insert(end + if keeps_comment { rest.len() as u32 } else { 0 }, separator + new)
    }

    pub fn insert_before(&self, offset: u32, new: &str) -> Edit {
        Edit::insert(offset, format!("{new}{}", self.separator(offset)))
    }

    pub fn wrap(&self, span: Span, before: &str, after: &str) -> [Edit; 2] {
        [Edit::insert(span.start, before), Edit::insert(span.end, after)]
    }

    /// Declares a variable of the game, or one that each player has.
    pub fn declare_variable(&self, declaration: &str, is_for_players: bool) -> Option<Edit> {
        if !is_for_players {
            let heading = self.text[..self.game.rules.span.start as usize].trim_end();
            return Some(
                self.insert_before(heading.strip_suffix("RULES")?.len() as u32, declaration),
            );
        }
        let players = &self.game.players;
        let (count, rest) = (players.most.span.end, &self.text[players.most.span.end as usize..]);
        if let Some(inside) = rest.trim_start().strip_prefix('{') {
            let first = (self.text.len() - inside.trim_start().len()) as u32;
            return Some(self.insert_before(first, declaration));
        }
        let is_bare =
            players.variables.is_empty() && players.decks.is_empty() && players.setups.is_empty();
        is_bare.then(|| Edit::insert(count, format!(" {{ {declaration} }}")))
    }
}
