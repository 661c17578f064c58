//! Summaries of measurements.

/// The middle value, or the mean of the two middle ones.
pub(super) fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let lower_middle = values.len().checked_sub(1)? / 2;
    Some((values[lower_middle] + values[values.len() / 2]) / 2.0)
}

pub(super) fn mean_and_median(values: Vec<f64>) -> Option<[f64; 2]> {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    Some([mean, median(values)?])
}
