//! The table of attribute names, and the places that declarations ask for.

use ruleplay_bgl_ir::explain::grouped;
use ruleplay_bgl_ir::kinds::Type;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{
    Attribute, AttributeId, Builtin, Expr, Instruction, PlaceId, Program, Target, limits,
};
use ruleplay_bgl_syntax::ast;
use ruleplay_core::{Diagnostic, Span, closest};

use super::{Lowerer, habits};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key<'a> {
    Named(&'a str),
    /// With the built-ins of the original language alone.
    Original(&'a str),
    /// The compiler's own use of a built-in, which no text can hide.
    Builtin(Builtin),
    /// The compiler's own, which no text can name.
    Own(Purpose, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    /// One of the keys that players are ranked by.
    Ranking,
    /// The members that an arm offers.
    Offered,
    /// Those of a set that is being chosen.
    Picked,
    /// What a player has chosen in a `TOGETHER`.
    Choice,
    /// The seats that see something.
    Onlookers,
}

const DISTANCE: &str = "distanceFromSelectedToken";

impl<'a> Lowerer<'a> {
    pub(super) fn attribute(&mut self, name: &'a str) -> AttributeId {
        self.intern(Key::Named(name))
    }

    pub(super) fn builtin(&mut self, builtin: Builtin) -> AttributeId {
        self.intern(Key::Builtin(builtin))
    }

    /// The attribute for a name that the text reads.
    pub(super) fn read_attribute(&mut self, name: &'a ast::Name) -> AttributeId {
        let text = name.text.as_str();
        self.family(name, true).into_iter().for_each(|family| self.refuse_whole(name, family));
        let builtins = || Builtin::all_named().filter(|&(builtin, ..)| builtin == text);
        let is_visible = builtins().any(|(.., original)| original || !self.scope.original_only);
        let is_given = self.uses.attributes.contains(text) || self.report.excuses(text);
        if !is_visible
            && !is_given
            && self.report.takes_warnings()
            && !self.report.mentions(name.span)
        {
            self.warn_of_missing_attribute(name, builtins().next().is_some());
        }
        if text == DISTANCE && !is_given && self.world.fields.len() > limits::FIELDS_WITH_DISTANCES
        {
            let most = grouped(limits::FIELDS_WITH_DISTANCES);
            self.report.error(name.span, format!("this works in games of at most {most} fields"));
        }
        self.intern(if self.scope.original_only { Key::Original(text) } else { Key::Named(text) })
    }

    fn warn_of_missing_attribute(&mut self, name: &ast::Name, is_builtin: bool) {
        let text = &name.text;
        self.report.add(if is_builtin {
            let message = format!("`{text}` is always missing in a `SELECT` with no kind");
            Diagnostic::warning(name.span, message)
                .hint("say what is chosen, as in `SELECT FIELD AS`")
        } else {
            let known = self.uses.attributes.iter().copied();
            let near = closest(text, known.chain(Builtin::all_named().map(|(name, ..)| name)));
            let message = format!("nothing is ever given `{text}`, so it is always missing");
            let mut warning = Diagnostic::warning(name.span, message).suggest(near);
            warning.hints.extend(habits::attribute_hint(text).map(str::to_owned));
            warning
        });
    }

    fn intern(&mut self, key: Key<'a>) -> AttributeId {
        if let Some(&known) = self.attributes.get(&key) {
            return known;
        }
        let named = |name: &str, original_only: bool| -> Vec<Builtin> {
            let all = Builtin::all_named().filter(|&(_, _, original)| original || !original_only);
            all.filter(|&(other, ..)| other == name).map(|(_, builtin, _)| builtin).collect()
        };
        let id = match key {
            Key::Named(name) => self.new_attribute(name, &named(name, false)),
            Key::Builtin(builtin) => self.new_attribute(&format!("{builtin:?}"), &[builtin]),
            Key::Own(purpose, number) => self.new_attribute(&format!("{purpose:?}{number}"), &[]),
            Key::Original(name) => {
                let stored_as = self.attribute(name);
                let id = self.new_attribute(name, &named(name, true));
                self.program.attributes[id].stored_as = stored_as;
                id
            }
        };
        self.attributes.insert(key, id);
        id
    }

    fn new_attribute(&mut self, name: &str, builtins: &[Builtin]) -> AttributeId {
        let stored_as = self.program.attributes.len();
        let mut attribute =
            Attribute { name: name.to_owned(), stored_as, builtins: [None; 5], places: [None; 5] };
        for &builtin in builtins {
            attribute.builtins[builtin.class() as usize] = Some((builtin, Type::default()));
        }
        self.program.attributes.push(attribute);
        stored_as
    }

    pub(super) fn own_attribute(
        &mut self,
        purpose: Purpose,
        number: usize,
        class: Class,
    ) -> (AttributeId, PlaceId) {
        let attribute = self.intern(Key::Own(purpose, number));
        let place = self.program.place_for(attribute, class);
        self.program.places[place].name = None;
        (attribute, place)
    }

    pub(super) fn store_attribute(&mut self, of: &Expr, attribute: AttributeId, value: Expr) {
        let target = Target::Attribute { of: of.clone(), attribute, span: Span::default() };
        self.emit(Instruction::Assign { target, value });
    }

    /// The types of built-ins depend on the finished world.
    pub(super) fn finish_attribute_types(&mut self) {
        for attribute in &mut self.program.attributes {
            for (builtin, ty) in attribute.builtins.iter_mut().flatten() {
                *ty = builtin.ty(&self.world);
            }
        }
    }

    /// Measures the distances if the rules can read them, and else stops noting chosen tokens.
    pub(super) fn finish_distances(&mut self) {
        let is_named = self.attributes.contains_key(&Key::Named(DISTANCE));
        if is_named && self.world.fields.len() <= limits::FIELDS_WITH_DISTANCES {
            return self.world.measure_distances();
        }
        for block in &mut self.program.blocks {
            block.instructions.retain(|it| it.variable() != Some(Program::SELECTED_FIELD));
        }
    }
}
