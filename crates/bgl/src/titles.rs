//! What people call things.

pub use ruleplay_bgl_front::title::spaced;
pub(crate) use ruleplay_bgl_front::title::{in_words, plural, singular};
use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::world::Shape;

/// What people call a card: `Fire Imp`, `Seven of Spades`, `Skip Red`.
pub(crate) fn card_title(rules: &Rules, card: usize) -> String {
    let card = &rules.world.cards[card];
    let (kind, (_, attributes)) =
        (&rules.world.card_kinds[card.kind], &rules.looks.cards[card.kind]);
    let values = card.each.iter().zip(&kind.each);
    let values = values.map(|(&value, of)| spaced(&rules.world.number_name(value, of.names)));
    let mut words: Vec<_> = values.collect();
    let is_only_family =
        rules.world.card_kinds.iter().filter(|it| !it.each.is_empty()).count() == 1;
    match attributes.iter().position(|name| name == "suit") {
        Some(suit) if words.len() == 2 && is_only_family => {
            format!("{} of {}", words[1 - suit], words[suit])
        }
        _ => {
            words.insert(0, kind_title(rules, card.kind));
            words.join(" ")
        }
    }
}

/// Of a kind of card.
pub(crate) fn kind_title(rules: &Rules, kind: usize) -> String {
    rules.looks.card_titles[kind]
        .clone()
        .unwrap_or_else(|| spaced(&rules.world.card_kinds[kind].name))
}

/// `a, b and c`. A long list is cut short.
pub(crate) fn listed(items: &[String]) -> String {
    const MOST: usize = 8;
    match items {
        [] => String::new(),
        [only] => only.clone(),
        _ if items.len() > MOST => {
            format!("{} and {} more", items[..MOST - 1].join(", "), items.len() + 1 - MOST)
        }
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}

/// `a Pawn`, `an Inlay`, `3 Pawns`
pub(crate) fn counted(count: usize, noun: &str) -> String {
    match count {
        1 if noun.starts_with(|c| "AEIOUaeio".contains(c)) => format!("an {noun}"),
        1 => format!("a {noun}"),
        _ => format!("{count} {}", plural(noun)),
    }
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// `chips` and `Ruby`, of `chips[Ruby]`.
pub(crate) fn family(name: &str) -> Option<(&str, &str)> {
    name.strip_suffix(']')?.split_once('[')
}

/// `kiln[3]` as `kiln 3`, and `inHand` as `in hand`.
pub(crate) fn name_title(name: &str) -> String {
    match family(name) {
        Some((name, index)) => format!("{} {}", in_words(name), spaced(index)),
        None => in_words(name),
    }
}

/// In a sentence: `played` is `played cards`.
pub(crate) fn deck_title(name: &str) -> String {
    const IRREGULAR: [&str; 10] =
        ["bought", "built", "burnt", "drawn", "held", "kept", "laid", "spent", "taken", "won"];
    let title = name_title(name);
    let is_participle = IRREGULAR.contains(&&*title) || (title.len() > 4 && title.ends_with("ed"));
    if is_participle { format!("{title} cards") } else { title }
}

/// What people call a field. Its board is left out where that is plain.
pub(crate) fn field_title(rules: &Rules, field: usize) -> String {
    let (world, name) = (&rules.world, rules.world.field_name(field));
    let place = name.rsplit('.').next().unwrap_or(&name);
    match world.board_of(field) {
        None => name,
        Some(board) => match board.owner {
            Some(seat) => format!("Player {}'s {} {place}", seat + 1, in_words(&board.name)),
            None if world.boards.len() > 1 || matches!(board.shape, Shape::Track { .. }) => {
                let noun = singular(&board.name).unwrap_or_else(|| board.name.clone());
                format!("{} {place}", spaced(&noun))
            }
            None => name,
        },
    }
}
