//! Reads numbers as people type them, in a flag or a text box.
//!
//! A whole number may be written `10000`, `10,000`, `10_000`, `10k`, `1.5k`, `2M` or `1e4`. Commas
//! and points swap meanings between countries, so text that could be read two ways is refused with
//! the reason.

use std::fmt::Display;
use std::str::FromStr;

/// Why some text is not a number of the type that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NumberError {
    /// It is no number at all, or the type cannot hold it.
    #[error("that is not a valid number")]
    Invalid,
    /// As in `2.5` or `1.2345k`, where a whole number is needed.
    #[error("a whole number is needed")]
    Fraction,
    /// As in `10,00`.
    #[error("a comma must have three digits after it, as in 10,000")]
    MisplacedComma,
    /// As in `29,97` or `1,5k`. It holds the text with a point in place of the comma.
    #[error("use a point for decimals: write {0}")]
    DecimalComma(String),
    /// As in `1.000.000`. It holds the bare digits.
    #[error("leave out the marks between thousands: write {0}")]
    Grouped(String),
    /// As in `10.000` for a whole number, or `1,500` for one that may have decimals.
    #[error(
        "that could mean {decimal} or {thousands}, so write it without a mark between thousands"
    )]
    Ambiguous {
        /// The reading as a decimal.
        decimal: String,
        /// The reading as thousands.
        thousands: String,
    },
}

/// A type that [`within`] can parse: `u32`, `u64`, `usize`, `f32` or `f64`.
pub trait Number: Copy + PartialOrd + Display + Send + Sync + 'static {
    /// Reads one, with no limits but those of the type.
    fn parse(text: &str) -> Result<Self, NumberError>;
}

macro_rules! impl_number {
    ($parse:ident: $($type:ty),+) => {$(
        impl Number for $type {
            fn parse(text: &str) -> Result<Self, NumberError> {
                $parse(text.trim())
            }
        }
    )+};
}

impl_number!(whole: u32, u64, usize);
impl_number!(decimal: f32, f64);

/// A parser for a number from `least` to `most`, for clap's `value_parser`. Every refusal names
/// the limits. NaN is in no range.
///
/// ```
/// use horsepower_settings::parse::within;
///
/// assert_eq!(within(0_u32, 50_000)("1.5k"), Ok(1500));
/// assert!(within(1.0, 240.0)("29,97").unwrap_err().contains("write 29.97"));
/// ```
pub fn within<T: Number>(least: T, most: T) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| match T::parse(text) {
        Ok(value) if (least..=most).contains(&value) => Ok(value),
        Ok(_) | Err(NumberError::Invalid) => {
            Err(format!("must be a number from {least} to {most}"))
        }
        Err(reason) => Err(format!("must be a number from {least} to {most}; {reason}")),
    }
}

/// Works on the digits as text, so that a large `u64` is not rounded.
fn whole<T: FromStr>(text: &str) -> Result<T, NumberError> {
    let text = without_separators(text.strip_prefix('+').unwrap_or(text));
    let (mantissa, exponent) = split_exponent(&text).ok_or(NumberError::Invalid)?;
    if !mantissa.split([',', '.']).all(is_digits) {
        return Err(NumberError::Invalid);
    }
    if exponent > 0 && mantissa.contains(',') {
        return Err(comma_error(&text, mantissa));
    }
    if exponent == 0 && mantissa.contains('.') && is_grouped(mantissa, '.') {
        return Err(ambiguous(mantissa, '.'));
    }

    let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if integer.contains(',') && !is_grouped(integer, ',') {
        return Err(NumberError::MisplacedComma);
    }
    let fraction = fraction.trim_end_matches('0');
    if fraction.len() > exponent {
        return Err(NumberError::Fraction);
    }
    let digits = format!("{}{fraction:0<exponent$}", integer.replace(',', ""));
    digits.parse().map_err(|_| NumberError::Invalid)
}

fn decimal<T: FromStr>(text: &str) -> Result<T, NumberError> {
    let mut text = without_separators(text);
    match text.split_once('.') {
        // With a point as well, commas can only group thousands.
        Some((integer, fraction)) if is_grouped(integer, ',') => {
            text = format!("{}.{fraction}", integer.replace(',', ""));
        }
        None if text.contains(',') && text.split(',').all(is_digits) => {
            return Err(comma_error(&text, &text));
        }
        _ => {}
    }
    text.parse().map_err(|_| NumberError::Invalid)
}

/// Underscores and spaces mean the same in every country.
fn without_separators(text: &str) -> String {
    text.replace(|c: char| c == '_' || c.is_whitespace(), "")
}

/// Splits `1.5k` into `1.5` and the power of ten, 3.
fn split_exponent(text: &str) -> Option<(&str, usize)> {
    let end = text.find(char::is_alphabetic).unwrap_or(text.len());
    let (mantissa, suffix) = text.split_at(end);
    let exponent: u8 = match suffix {
        "" => 0,
        "k" | "K" => 3,
        "M" => 6,
        _ => suffix.strip_prefix(['e', 'E'])?.parse().ok()?,
    };
    Some((mantissa, exponent.into()))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `mark` divides the digits into thousands, as in `12,500`.
fn is_grouped(digits: &str, mark: char) -> bool {
    let mut groups = digits.split(mark);
    let leads = |first: &str| is_digits(first) && first.len() <= 3 && !first.starts_with('0');
    groups.next().is_some_and(leads) && groups.all(|group| is_digits(group) && group.len() == 3)
}

/// Explains a comma in a number that may have decimals. `mantissa` is `text` without its suffix.
fn comma_error(text: &str, mantissa: &str) -> NumberError {
    if is_grouped(mantissa, ',') {
        ambiguous(text, ',')
    } else if mantissa.matches([',', '.']).count() == 1 {
        NumberError::DecimalComma(text.replace(',', "."))
    } else {
        NumberError::Invalid
    }
}

/// Gives both readings of a number whose `mark` has three digits after it.
fn ambiguous(text: &str, mark: char) -> NumberError {
    let thousands = text.replace(mark, "");
    if text.matches(mark).count() > 1 {
        return NumberError::Grouped(thousands);
    }
    let decimal = text.replace(mark, ".");
    NumberError::Ambiguous {
        // `10.000` would only be refused again.
        decimal: decimal.trim_end_matches('0').trim_end_matches('.').into(),
        thousands,
    }
}
