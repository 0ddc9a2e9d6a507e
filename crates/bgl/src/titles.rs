//! What people call things.

use ruleplay_bgl_ir::Rules;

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
            words.insert(0, spaced(&kind.name));
            words.join(" ")
        }
    }
}

/// `FireImp` and `Fire_Imp` as `Fire Imp`.
pub(crate) fn spaced(name: &str) -> String {
    let (mut text, mut previous) = (String::new(), ' ');
    for c in name.chars() {
        if (c.is_uppercase() && previous.is_numeric())
            || ((c.is_uppercase() || c.is_numeric()) && previous.is_lowercase())
        {
            text.push(' ');
        }
        text.push(if c == '_' { ' ' } else { c });
        previous = c;
    }
    if text.trim().is_empty() { name.to_owned() } else { text.trim().to_owned() }
}
