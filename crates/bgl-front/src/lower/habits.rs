//! Names that designers expect BGL to have, and what it has instead.

/// For a name that nothing declares.
pub(super) fn name_hint(name: &str) -> Option<String> {
    let small = name.to_lowercase();
    let seat = small.strip_prefix("player").or(small.strip_prefix('p'));
    if let Some(seat) = seat.and_then(|seat| seat.parse::<u8>().ok()) {
        return Some(format!("find that player with `FIRST(PLAYER WHERE this.number == {seat})`"));
    }
    let hint = match small.as_str() {
        "yes" | "no" => "write `true` or `false`",
        "opponent" | "enemy" => "the next player is `me.next`",
        "abs" | "min" | "max" => "write `ABS(a)`, `MIN(a, b)` or `MAX(a, b)`, in capitals",
        "random" | "rand" => "chance is an action: `ROLL 1 TO 6 AS die`, or `SHUFFLE`",
        "empty" => "an empty deck has `cardCount == 0`, and an empty field `token == null`",
        _ => return None,
    };
    Some(hint.to_owned())
}

/// The column and row of a move's name such as `d4`, which is no name in the rules.
pub(super) fn square(name: &str) -> Option<(u8, u8)> {
    let column = name.bytes().next().filter(u8::is_ascii_lowercase)?;
    Some((column - b'a' + 1, name[1..].parse().ok()?))
}

/// For an attribute that nothing is given.
pub(super) fn attribute_hint(name: &str) -> Option<&'static str> {
    Some(match name {
        "count" | "size" | "length" | "cards" => "a deck has `cardCount`, and a field `tokenCount`",
        "up" | "down" | "left" | "right" | "above" | "below" => {
            "on a grid, the neighbours are `north`, `south`, `west` and `east`; as a player sees them, `f[left]`"
        }
        "x" | "y" | "col" => "a grid's field has `column` and `row`, both from 1",
        "kind" | "type" | "name" => {
            "to tell kinds apart, give each an attribute, or test `x IS King`"
        }
        _ => return None,
    })
}
