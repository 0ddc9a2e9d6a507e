//! A part of a sample, and what it says about the whole.

/// The standard normal deviate that leaves 2.5% in each tail.
const Z_95: f64 = 1.959_963_984_540_054;

/// `count` games out of `total`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

/// Wilson's 95% interval for a fraction of a sample, whose size need not be a whole number.
pub(crate) fn wilson(fraction: f64, total: f64) -> (f64, f64) {
    let (count, z_squared) = (fraction * total, Z_95 * Z_95);
    let centre = (count + z_squared / 2.0) / (total + z_squared);
    let spread = (count * (1.0 - fraction) + z_squared / 4.0).sqrt();
    let half_width = Z_95 * spread / (total + z_squared);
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
    fn an_empty_sample_says_nothing() {
        let empty = Share { count: 0, total: 0 };
        assert_eq!((empty.fraction(), empty.interval()), (0.0, (0.0, 1.0)));
    }
}
