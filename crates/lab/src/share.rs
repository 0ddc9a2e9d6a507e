//! A part of a sample, and what it says about the whole.

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::words::rounded_percent;

/// The standard normal deviate that leaves 2.5% in each tail.
pub(crate) const Z_95: f64 = 1.959_963_984_540_054;

/// The same for 0.5%.
const Z_99: f64 = 2.575_829_303_548_901;

/// `count` games out of `total`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    pub count: u64,
    pub total: u64,
}

impl Share {
    /// From 0 to 1, and 0 for an empty sample.
    pub fn fraction(self) -> f64 {
        self.count as f64 / self.total.max(1) as f64
    }

    /// Wilson's 95% interval for the true fraction. It stays honest near 0 and 1.
    pub fn interval(self) -> (f64, f64) {
        wilson(self.fraction(), self.total as f64)
    }

    /// An interval that holds at least 99 times in 100 for all of `rivals` such fractions at once,
    /// and so also for the one that was picked for being the greatest.
    pub(crate) fn among(fraction: f64, total: u64, rivals: usize) -> (f64, f64) {
        wilson_at(deviate_among(rivals), fraction, total as f64)
    }

    /// `62% (60 to 64)`, with a decimal if the sample is large enough. The interval is rounded outwards.
    pub(crate) fn in_words(self) -> String {
        let (low, high) = self.interval();
        let (decimals, steps) = if high - low < 0.02 { (1, 1e3) } else { (0, 1e2) };
        let [low, high] =
            [(low * steps).floor(), (high * steps).ceil()].map(|end| end * 100.0 / steps);
        format!(
            "{} ({low:.decimals$} to {high:.decimals$})",
            rounded_percent(self.fraction(), decimals)
        )
    }
}

impl std::ops::AddAssign for Share {
    fn add_assign(&mut self, more: Share) {
        self.count += more.count;
        self.total += more.total;
    }
}

impl Serialize for Share {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut share = serializer.serialize_struct("Share", 3)?;
        share.serialize_field("count", &self.count)?;
        share.serialize_field("total", &self.total)?;
        share.serialize_field("interval", &self.interval())?;
        share.end()
    }
}

/// So many standard errors hold at least 99 times in 100 for all of `rivals` estimates at once.
pub fn deviate_among(rivals: usize) -> f64 {
    (Z_99 * Z_99 + 2.0 * (rivals.max(1) as f64).ln()).sqrt()
}

/// Wilson's 95% interval for a fraction of a sample, whose size need not be a whole number.
pub(crate) fn wilson(fraction: f64, total: f64) -> (f64, f64) {
    wilson_at(Z_95, fraction, total)
}

fn wilson_at(z: f64, fraction: f64, total: f64) -> (f64, f64) {
    let (count, z_squared) = (fraction * total, z * z);
    let centre = (count + z_squared / 2.0) / (total + z_squared);
    let spread = (count * (1.0 - fraction) + z_squared / 4.0).sqrt();
    let half_width = z * spread / (total + z_squared);
    let low = if count == 0.0 { 0.0 } else { centre - half_width };
    let high = if count == total { 1.0 } else { centre + half_width };
    (low, high)
}

#[cfg(test)]
mod tests {
    use super::Share;

    /// The expected values are SciPy's: `binomtest(k, n).proportion_ci(method="wilson")`.
    #[test]
    fn intervals_are_wilsons() {
        let cases = [
            (81, 263, (0.255288520, 0.366209577)),
            (0, 20, (0.000000000, 0.161125158)),
            (20, 20, (0.838874842, 1.000000000)),
            (1, 29, (0.006113214, 0.171755219)),
            (585000, 1000000, (0.584033958, 0.585965389)),
        ];
        for (count, total, expected) in cases {
            let (low, high) = Share { count, total }.interval();
            assert!((low - expected.0).abs() + (high - expected.1).abs() < 1e-8, "{low} {high}");
        }
    }

    #[test]
    fn a_share_is_worded_as_finely_as_its_sample_allows() {
        assert_eq!(Share { count: 1_550, total: 2_500 }.in_words(), "62% (60 to 64)");
        assert_eq!(Share { count: 585_000, total: 1_000_000 }.in_words(), "58.5% (58.4 to 58.6)");
    }

    #[test]
    fn an_empty_sample_says_nothing() {
        let empty = Share { count: 0, total: 0 };
        assert_eq!((empty.fraction(), empty.interval()), (0.0, (0.0, 1.0)));
    }
}
