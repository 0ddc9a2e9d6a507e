//! Names as people read them.

const HISSES: [&str; 5] = ["s", "ss", "x", "ch", "sh"];

/// `FireImp` and `Fire_Imp` as `Fire Imp`.
pub fn spaced(name: &str) -> String {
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

/// `inHand` as `in hand`. Capitals that stand together stay, as in `HP`.
pub fn in_words(name: &str) -> String {
    let word = |word: &str| match word.chars().skip(1).any(char::is_uppercase) {
        true => word.to_owned(),
        false => word.to_lowercase(),
    };
    spaced(name).split(' ').map(word).collect::<Vec<_>>().join(" ")
}

/// By the usual rules of English.
pub fn plural(noun: &str) -> String {
    let irregular = [("Man", "Men"), ("man", "men"), ("Die", "Dice"), ("die", "dice")];
    if let Some((_, many)) = irregular.iter().find(|it| it.0 == noun) {
        return (*many).to_owned();
    }
    match noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
        Some(stem) => format!("{stem}ies"),
        None if HISSES.iter().any(|it| noun.ends_with(it)) => format!("{noun}es"),
        None => format!("{noun}s"),
    }
}

/// Of a noun that looks like a plural.
pub fn singular(noun: &str) -> Option<String> {
    let stem = noun.strip_suffix('s').filter(|it| it.len() > 2 && !it.ends_with(['s', 'u']))?;
    let hissing =
        stem.strip_suffix('e').filter(|it| HISSES[1..].iter().any(|end| it.ends_with(end)));
    let with_y = stem.strip_suffix("ie").map(|it| format!("{it}y"));
    Some(with_y.unwrap_or_else(|| hissing.unwrap_or(stem).to_owned()))
}

/// An opening comment such as `Can't Stop: push your luck` spells a name better than `GAME` can.
pub(crate) fn of_game(name: &str, text: &str) -> String {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let comment = text.trim_start().lines().next().and_then(|line| line.strip_prefix("//"));
    let heading = comment.and_then(|it| it.split_once(':')).map(|it| it.0.trim());
    heading.filter(|it| letters(it) == letters(name)).map_or_else(|| spaced(name), str::to_owned)
}
