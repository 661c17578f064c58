//! The notations in which counters write a count. The model counting competition's format names
//! them: `int`, `float`, `prec-sci`, `frac` and `log10`.

/// A count, and how far the true one may be from it because of the digits that were not printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Written {
    Exactly(u128),
    Within(u128, u128),
}

/// A whole number, a fraction that is one, or a number in floating point.
pub(super) fn number(text: &str) -> Option<Written> {
    let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
    if let (Ok(numerator), Ok(denominator @ 1..)) = (numerator.parse::<u128>(), denominator.parse())
    {
        return numerator
            .is_multiple_of(denominator)
            .then(|| Written::Exactly(numerator / denominator));
    }
    let value: f64 = text.parse().ok()?;
    within(value, last_digit(text)? / 2.0 + value * f64::EPSILON)
}

/// The count whose decimal logarithm this is.
pub(super) fn logarithm(text: &str) -> Option<Written> {
    let logarithm: f64 = text.parse().ok()?;
    if logarithm == f64::NEG_INFINITY {
        return Some(Written::Exactly(0));
    }
    let value = 10_f64.powf(logarithm);
    // Scripts cut the logarithm off as often as they round it, and work it out in doubles.
    let highest = 10_f64.powf(logarithm + last_digit(text)?.max(1e-13));
    within(value, highest - value + 0.5)
}

fn within(value: f64, error: f64) -> Option<Written> {
    let fits = (0.0..u128::MAX as f64).contains(&value);
    fits.then(|| Written::Within(value.round() as u128, error as u128))
}

/// What a 1 in the last place of a number is worth.
fn last_digit(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    Some(10_f64.powf(exponent.parse::<f64>().ok()? - decimals as f64))
}
