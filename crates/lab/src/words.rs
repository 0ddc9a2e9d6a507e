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
pub(crate) fn rounded_percent(fraction: f64, decimals: usize) -> String {
    let (share, step) = (fraction * 100.0, 0.1_f64.powi(decimals as i32));
    match share {
        _ if share > 0.0 && share < step / 2.0 => format!("under {step:.decimals$}%"),
        _ if share < 100.0 && share >= 100.0 - step / 2.0 => {
            format!("over {:.decimals$}%", 100.0 - step)
        }
        _ => format!("{share:.decimals$}%"),
    }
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
