//! Adds the declarations that others imply: `phase` and its names, the `turn` of a tile, and
//! the names of faces.

use std::borrow::Cow;
use std::collections::HashSet;

use ruleplay_bgl_syntax::ast::{ActionKind, Declaration, Game, Initial, Int, Look, Name, Variable};

/// The `NAMES` list of the phases, which no text can name, and the variable that holds one.
pub(super) const PHASES: &str = "a phase";
pub(super) const PHASE: &str = "phase";

pub(super) fn declare(game: &Game) -> Cow<'_, Game> {
    let (mut phases, mut whole) = (Vec::new(), Cow::Borrowed(game));
    game.walk(&mut |action| {
        if let ActionKind::Phase { name, .. } = &action.kind {
            phases.push(name.clone());
        }
    });
    phases.sort_by_key(|name| name.span);
    if let Some(first) = phases.first().cloned() {
        let called = |text: &str| Name { text: text.to_owned(), span: first.span };
        let members = phases.into_iter().map(|name| (name, Look::default())).collect();
        let list = Declaration::Names { name: called(PHASES), members };
        let phase = variable(called(PHASE), Initial::Path(vec![first.clone()]));
        whole.to_mut().declarations.extend([list, Declaration::Variable(phase)]);
    }
    for (at, declaration) in game.declarations.iter().enumerate() {
        if let Declaration::Card(card) = declaration
            && let Some(edge) = card.edges.first()
            && card.variables.iter().all(|it| it.name.text != "turn")
            && let Declaration::Card(card) = &mut whole.to_mut().declarations[at]
        {
            let (name, zero) = (
                Name { text: "turn".to_owned(), span: edge.span },
                Int { value: 0, span: edge.span },
            );
            card.variables.push(variable(name, Initial::Int(zero)));
        }
    }
    let members = new_faces(game);
    if let Some((first, _)) = members.first() {
        let name = Name { text: "a face".to_owned(), span: first.span };
        whole.to_mut().declarations.push(Declaration::Names { name, members });
    }
    whole
}

/// Those of the dice that use no declared name. Beside a declared one, another is likelier a slip.
fn new_faces(game: &Game) -> Vec<(Name, Look)> {
    let mut declared = HashSet::new();
    for declaration in &game.declarations {
        match declaration {
            Declaration::Names { members, .. } => {
                declared.extend(members.iter().map(|it| it.0.text.as_str()))
            }
            Declaration::Option { name, .. } => _ = declared.insert(&name.text),
            _ => {}
        }
    }
    let (mut members, mut seen) = (Vec::new(), HashSet::new());
    for declaration in &game.declarations {
        let Declaration::Die { faces, .. } = declaration else { continue };
        let names = faces.iter().filter_map(|face| Some((face.as_name()?, face.span)));
        if names.clone().all(|(text, _)| !declared.contains(text)) {
            let new = names.filter(|&(text, _)| seen.insert(text));
            members.extend(
                new.map(|(text, span)| (Name { text: text.to_owned(), span }, Look::default())),
            );
        }
    }
    members
}

fn variable(name: Name, initial: Initial) -> Variable {
    Variable { secret: false, name, index: None, initial, further: Vec::new(), seen_by: None }
}
