//! Exact comparison of JSON numbers, whatever their size or spelling.

use std::cmp::Ordering;

/// `digits × 10^exponent`, with no zero at either end of `digits`. Zero has no digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Decimal {
    negative: bool,
    digits: String,
    exponent: i64,
}

impl Decimal {
    /// Reads a number in JSON's grammar.
    pub fn parse(text: &str) -> Option<Self> {
        let (negative, text) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
        let all_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        if !all_digits(whole) || !all_digits(fraction) || (whole.len() > 1 && whole.starts_with('0')) {
            return None;
        }
        let exponent = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
        let joined = [whole, fraction].concat();
        let significant = joined.trim_end_matches('0');
        let digits = significant.trim_start_matches('0').to_owned();
        let exponent = if digits.is_empty() { 0 } else { exponent + (joined.len() - significant.len()) as i64 };
        Some(Self { negative: negative && !digits.is_empty(), digits, exponent })
    }

    pub fn from_integer(value: i128) -> Self {
        let all_digits = value.unsigned_abs().to_string();
        let digits = all_digits.trim_end_matches('0').to_owned();
        let exponent = if digits.is_empty() { 0 } else { (all_digits.len() - digits.len()) as i64 };
        Self { negative: value < 0, digits, exponent }
    }

    pub fn is_integer(&self) -> bool {
        self.exponent >= 0
    }

    pub fn is_negative(&self) -> bool {
        self.negative
    }

    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    /// The value times `10^shift`, cut toward zero, where that fits.
    fn scaled(&self, shift: i64) -> Option<i128> {
        let exponent = self.exponent + shift;
        let kept = usize::try_from(self.digits.len() as i64 + exponent.min(0)).unwrap_or(0);
        if kept == 0 {
            return Some(0);
        }
        let digits: i128 = self.digits[..kept].parse().ok()?;
        let size = digits.checked_mul(10_i128.checked_pow(u32::try_from(exponent.max(0)).ok()?)?)?;
        // Callers add and subtract such numbers.
        if size >= i128::MAX / 4 {
            return None;
        }
        Some(if self.negative { -size } else { size })
    }

    pub fn floor(&self) -> Option<i128> {
        Some(self.scaled(0)? - i128::from(self.negative && !self.is_integer()))
    }

    pub fn ceil(&self) -> Option<i128> {
        Some(self.scaled(0)? + i128::from(!self.negative && !self.is_integer()))
    }

    /// `None` where the numbers are too far apart in size to tell.
    pub fn is_multiple_of(&self, step: &Self) -> Option<bool> {
        let shift = -self.exponent.min(step.exponent);
        Some(self.scaled(shift)?.checked_rem(step.scaled(shift)?)? == 0)
    }

    pub fn to_f64(&self) -> f64 {
        let sign = if self.negative { "-" } else { "" };
        format!("{sign}0{}e{}", self.digits, self.exponent).parse().unwrap_or(0.0)
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let size = |n: &Self| (!n.is_zero(), n.digits.len() as i64 + n.exponent);
        let by_size = size(self).cmp(&size(other)).then_with(|| self.digits.cmp(&other.digits));
        other.negative.cmp(&self.negative).then(if self.negative { by_size.reverse() } else { by_size })
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::Decimal;

    fn number(text: &str) -> Decimal {
        Decimal::parse(text).unwrap()
    }

    #[test]
    fn orders_numbers_past_floating_point() {
        let rising = ["-1e400", "-2", "-0.5", "0", "1e-9", "1.5", "9007199254740992", "9007199254740993", "1e400"];
        assert!(rising.windows(2).all(|pair| number(pair[0]) < number(pair[1])));
        assert_eq!(number("1.0"), number("10e-1"));
        assert_eq!(number("-0.0"), number("0"));
        assert_eq!([-1200, 0, 7].map(Decimal::from_integer), ["-12e2", "0", "7"].map(number));
    }

    #[test]
    fn rounds_and_divides_exactly() {
        assert_eq!((number("-1.5").floor(), number("-1.5").ceil()), (Some(-2), Some(-1)));
        assert_eq!((number("0.05").floor(), number("0.05").ceil()), (Some(0), Some(1)));
        assert_eq!(number("0.3").is_multiple_of(&number("0.1")), Some(true));
        assert_eq!(number("0.25").is_multiple_of(&number("0.5")), Some(false));
        assert_eq!(number("1e400").floor(), None);
    }
}
