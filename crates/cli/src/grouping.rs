//! Numbers whose digits are grouped, alone and in lists that commas also part.

/// From one value of a list to the next, a greater leap is likelier a thousands separator.
const GREATEST_LEAP: u64 = 20;

/// `1,000` or `1_000` as `1000`. Any other text stays as it is.
pub fn ungrouped(text: &str) -> String {
    let mut groups = text.strip_prefix('-').unwrap_or(text).split([',', '_']);
    let is_number = groups.next().is_some_and(is_digits) && groups.all(is_group);
    if is_number { text.replace([',', '_'], "") } else { text.to_owned() }
}

/// The items of a list, in which `1,000` is one. A comma with a space after it always parts two.
pub fn items(list: &str) -> Result<Vec<String>, String> {
    let pieces: Vec<_> = list.split(',').collect();
    // No value is written with a zero in front, so such a piece goes on with the number before it.
    let has_zero = |piece: &str| {
        let digits = leading_digits(piece);
        digits.len() > 1 && digits.starts_with('0')
    };
    let is_grouped = pieces[1..].iter().any(|piece| has_zero(piece));
    let mut items = vec![pieces[0].to_owned()];
    for &piece in &pieces[1..] {
        let item = items.last_mut().expect("there is a first");
        let (before, group) = (last_number(item), leading_digits(piece));
        let head = before.split(',').next().unwrap_or_default();
        let can_join =
            is_group(group) && is_digits(head) && head.len() <= 3 && !head.starts_with('0');
        let leaps =
            || group.parse::<u64>().ok() > head.parse().ok().map(|it: u64| it * GREATEST_LEAP);
        if can_join && has_zero(piece) {
            *item += &format!(",{piece}");
        } else if has_zero(piece) || (can_join && (is_grouped || leaps())) {
            return Err(format!(
                "it is not clear whether `{before},{group}` is one number or two; write numbers \
                 with no comma inside, and between two put a comma and a space, all in quotes"
            ));
        } else {
            items.push(piece.to_owned());
        }
    }
    Ok(items)
}

/// What an item ends with, after any `..` and sign.
fn last_number(item: &str) -> &str {
    item.rsplit("..").next().unwrap_or_default().trim_start().trim_start_matches('-')
}

fn leading_digits(piece: &str) -> &str {
    piece.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default()
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_group(text: &str) -> bool {
    text.len() == 3 && is_digits(text)
}
