//! Controls for a number. They change it only when the user does, even if it is out of their range.

use std::cell::Cell;
use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{Direction, DragValue, Layout, Response, Slider, Ui, vec2};
use horsepower_settings::parse::{Number, NumberError};

use crate::{format, theme, widgets};

const SLIDER_WIDTH: f32 = 170.0;
const BOX_WIDTH: f32 = 72.0;

/// How long the reason for refusing some text stays up.
const ERROR_SECONDS: f64 = 5.0;

/// What a user may type after a number.
const UNITS: [&str; 8] = ["fps", "µs", "us", "×", "x", "%", "horses", "threads"];

/// A slider over the usual values, and a box that takes any allowed one.
pub(crate) struct NumberInput<T> {
    pub(crate) name: &'static str,
    pub(crate) usual: RangeInclusive<T>,
    pub(crate) allowed: RangeInclusive<T>,
    pub(crate) is_logarithmic: bool,
    pub(crate) suffix: &'static str,
}

impl<T: Numeric> NumberInput<T> {
    /// Returns whether the user changed the value.
    pub(crate) fn show(self, ui: &mut Ui, value: &mut T) -> bool {
        let before = *value;
        let slider = Slider::new(value, self.usual)
            .logarithmic(self.is_logarithmic)
            .max_decimals(1);
        widgets::slider(ui, self.name, SLIDER_WIDTH, slider);

        let speed = (value.to_f64() / 100.0).max(0.05);
        let size = vec2(BOX_WIDTH, theme::ROW_HEIGHT);
        let layout = Layout::centered_and_justified(Direction::LeftToRight);
        ui.allocate_ui_with_layout(size, layout, |ui| {
            let response = number_box(ui, value, self.allowed, |drag| {
                drag.speed(speed).suffix(self.suffix)
            });
            widgets::name(&response, format_args!("{} value", self.name));
        });
        differs(before, *value)
    }
}

/// A box that is dragged or typed in. It explains text that it cannot read.
pub(crate) fn number_box<T: Numeric>(
    ui: &mut Ui,
    value: &mut T,
    allowed: RangeInclusive<T>,
    customise: impl FnOnce(DragValue<'_>) -> DragValue<'_>,
) -> Response {
    let mut edited = *value;
    let shown = value.to_f64();
    let error = Cell::new(None);
    let drag = DragValue::new(&mut edited)
        .range(allowed.clone())
        .clamp_existing_to_range(false)
        // Half a typed number could be a very different setting.
        .update_while_editing(false)
        .custom_formatter(|value, _| format::number(value))
        .custom_parser(|text| {
            // egui parses the text on leaving the box, even if none was typed. That would round
            // and clamp the value.
            if text.is_empty() || text == format::number(shown) {
                return None;
            }
            parse(text, T::INTEGRAL)
                .map_err(|reason| error.set(Some(reason)))
                .ok()
        });
    let response = ui.add(customise(drag));
    show_error(&response, error.take());
    if differs(*value, edited) {
        // egui does not clamp what the arrow keys do.
        let (least, most) = (allowed.start().to_f64(), allowed.end().to_f64());
        *value = T::from_f64(edited.to_f64().clamp(least, most));
    }
    response
}

/// Compares bits, so that a NaN which stays a NaN has not changed.
fn differs<T: Numeric>(before: T, after: T) -> bool {
    before.to_f64().to_bits() != after.to_f64().to_bits()
}

/// Reads what a flag would, and also a unit and a clear decimal comma.
fn parse(text: &str, is_whole: bool) -> Result<f64, NumberError> {
    let text = text.trim();
    let bare = UNITS.iter().find_map(|unit| text.strip_suffix(unit));
    let text = bare.unwrap_or(text);
    if is_whole {
        return u64::parse(text).map(|value| value as f64);
    }
    match f64::parse(text) {
        Ok(value) if !value.is_finite() => Err(NumberError::Invalid),
        Err(NumberError::DecimalComma(with_point)) => f64::parse(&with_point),
        parsed => parsed,
    }
}

/// Shows the latest error in a tooltip, which moves no other control.
fn show_error(response: &Response, new_error: Option<NumberError>) {
    let (ctx, id) = (&response.ctx, response.id.with("error"));
    let now = ctx.input(|input| input.time);
    let is_edited_again = response.gained_focus() || response.changed();
    let latest = ctx.data_mut(|data| {
        if let Some(error) = new_error {
            data.insert_temp(id, (error, now));
        } else if is_edited_again {
            data.remove::<(NumberError, f64)>(id);
        }
        data.get_temp::<(NumberError, f64)>(id)
    });
    if let Some((error, _)) = latest.filter(|(_, since)| now < since + ERROR_SECONDS) {
        widgets::hint_now(response, &format!("Not changed: {error}"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_people_type_them() {
        for text in [
            "12500",
            " 12,500 ",
            "12 500",
            "12,500.0",
            "1.25e4",
            "12500 µs",
        ] {
            assert_eq!(parse(text, true), Ok(12_500.0), "{text}");
        }
        for (text, value) in [("1,5", 1.5), ("1.5×", 1.5), ("1.5x", 1.5), ("59,94", 59.94)] {
            assert_eq!(parse(text, false), Ok(value), "{text}");
        }
        for text in ["", "many", "NaN", "inf", "1e999", "1,2,3"] {
            assert!(
                parse(text, true).is_err() && parse(text, false).is_err(),
                "{text}"
            );
        }
    }
}
