//! Numbers and lists as people read them.

/// `1,234,567`
pub fn number(count: u64) -> String {
    let digits = count.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// `1 game`, `2,000 games`
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(count), if count == 1 { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`
pub fn listed(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// `a, b, c and 7 more`
pub(crate) fn some_of(items: &[String], most: usize) -> String {
    match items.len().checked_sub(most).filter(|&more| more > 1) {
        Some(more) => format!("{} and {} more", items[..most].join(", "), number(more as u64)),
        None => listed(items),
    }
}

/// `62%`, with this many decimals. What is not quite none or all is never rounded to it.
pub fn rounded_percent(fraction: f64, decimals: usize) -> String {
    let (share, step) = (fraction * 100.0, 0.1_f64.powi(decimals as i32));
    match share {
        _ if share > 0.0 && share < step / 2.0 => format!("under {step:.decimals$}%"),
        _ if share < 100.0 && share >= 100.0 - step / 2.0 => {
            format!("over {:.decimals$}%", 100.0 - step)
        }
        _ => format!("{share:.decimals$}%"),
    }
}

/// `+12.3`: percentage points of the chance to win, or else points of the score.
pub fn signed_points(effect: f64, by_score: bool) -> String {
    let (points, decimals) = if by_score { (effect, 2) } else { (100.0 * effect, 1) };
    let text = format!("{points:+.decimals$}");
    if text.contains(|it| ('1'..='9').contains(&it)) { text } else { text[1..].to_owned() }
}

/// `+12.3 (+10.1 to +14.5)`
pub fn effect_in_words(effect: f64, (low, high): (f64, f64), by_score: bool) -> String {
    let [effect, low, high] = [effect, low, high].map(|it| signed_points(it, by_score));
    format!("{effect} ({low} to {high})")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_never_rounded_to_none_or_all() {
        assert_eq!([0, 999, 1_000, 12_345_678].map(number), ["0", "999", "1,000", "12,345,678"]);
        let shown = [0.0, 0.004, 0.617, 0.996, 1.0].map(|it| rounded_percent(it, 0));
        assert_eq!(shown, ["0%", "under 1%", "62%", "over 99%", "100%"]);
    }
}
