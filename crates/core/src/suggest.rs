//! Guesses what a misspelt word was meant to be.

/// Longer words are not compared, since the cost is the product of the lengths.
const LONGEST_WORD: usize = 64;

/// The candidate nearest to `word`, if a slip of the hand could explain the difference.
/// Letter case counts for nothing; of equally near candidates the first wins.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let length = word.chars().count();
    if length > LONGEST_WORD {
        return None;
    }
    let allowed = length / 3;
    let lower_case = word.to_lowercase();
    candidates
        .into_iter()
        .filter(|candidate| *candidate != word)
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(&lower_case, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn finds_slips_and_nothing_else() {
        let names = ["score", "SELECT", "x", "owner"];
        assert_eq!(closest("scroe", names), Some("score"));
        assert_eq!(closest("select", names), Some("SELECT"));
        assert_eq!(closest("X", names), Some("x"));
        assert_eq!(closest("y", names), None);
        assert_eq!(closest("banana", names), None);
    }
}
