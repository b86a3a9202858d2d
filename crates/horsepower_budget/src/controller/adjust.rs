//! Chooses the count, from frames measured while it was constant.

use std::time::Duration;

use super::{
    Controller, Phase, STEP_FRAMES,
    cost::safe_growth,
    lookback::{LOOKBACKS, Lookback},
    metric::Metric,
};

/// Seeking steps on an error of this many standard errors.
const SEEKING_STANDARD_ERRORS: f64 = 3.5;
/// Seeking ends, with a last small step, after this long and this many frames without one.
const SETTLING_TIME: Duration = Duration::from_millis(800);
const SETTLING_FRAMES: usize = 12;
/// Under vsync and near the renderer's limit, a count needs this many frames to be called on time.
const CLOSE_STEP_FRAMES: usize = 40;
/// Seeking starts again if the time is off by the first share, or the count by the second.
const LARGE_ERROR: f64 = 0.12;
const LARGE_CORRECTION: f64 = 0.3;
/// A smaller error is trimmed by this share of its correction, since it is partly noise.
const TRIM_GAIN: f64 = 0.75;
/// Moves under this many horses are not made, or a small herd would flip between two counts.
const MIN_MOVE: f64 = 0.7;

/// A change to a held count.
enum Adjustment {
    /// Move by this many horses.
    Trim(f64),
    /// Drop below the renderer's limit.
    BackOff,
    Seek,
}

impl Controller {
    /// Seeking: moves on a clear error, and starts holding once there has been none for a while.
    pub(super) fn step(&mut self) {
        let Some(span) = self.window.all(STEP_FRAMES) else {
            return;
        };
        let (metric, reading, aim_s) = (self.metric(), self.read(span), self.aim_s());
        let late = metric.renderer_is_late(span);
        let errors = (reading.time_s - aim_s) / reading.error_s;
        let clear = late || errors.abs() > SEEKING_STANDARD_ERRORS;
        let settling = self.window.latest(SETTLING_TIME, SETTLING_FRAMES).is_some();
        let too_soon = !late
            && errors < 0.0
            && span.len() < CLOSE_STEP_FRAMES
            && self.render_limit.is_near(reading.count);
        if too_soon || !(clear || settling) {
            return;
        }

        self.model.learn(reading);
        let mut count = if errors.abs() > 1.0 {
            self.model.count_for(aim_s, reading)
        } else {
            reading.count
        };
        if late {
            count = count.min(self.render_limit.record_late(reading.count));
        } else if matches!(metric, Metric::Busy(_)) && count > reading.count {
            // Vsync hides the renderer's time, which may already fill nearly all of the slot.
            let safe = reading.count
                * safe_growth(span.mean_frame().total.as_secs_f64(), metric.budget_s());
            count = count
                .min(safe.max(reading.count + 1.0))
                .min(self.render_limit.record_on_time(reading.count));
        }
        let moved = self.move_by(count - reading.count);
        if !(clear && moved) {
            self.phase = Phase::Holding;
            self.settled = self.count > *self.range().start();
            self.model.forget_readings();
        }
    }

    /// Holding: acts only on an error that noise does not explain.
    pub(super) fn hold(&mut self) {
        match LOOKBACKS
            .iter()
            .find_map(|lookback| self.adjustment(lookback))
        {
            None => {}
            Some(Adjustment::Trim(horses)) => {
                self.move_by(horses);
            }
            Some(Adjustment::BackOff) => {
                let count = f64::from(self.count);
                let back_off = self.render_limit.record_late(count);
                self.move_by(back_off - count);
                self.seek();
            }
            Some(Adjustment::Seek) => self.seek(),
        }
    }

    fn adjustment(&self, lookback: &Lookback) -> Option<Adjustment> {
        let span = self.window.latest(lookback.time, lookback.frames)?;
        let (metric, aim_s) = (self.metric(), self.aim_s());
        let may_shed = self.count > *self.range().start();
        let may_grow = lookback.grows
            && self.count < *self.range().end()
            && !self.render_limit.blocks_growth(f64::from(self.count));

        if may_shed && metric.renderer_is_late(span) {
            let mostly_late = span.median(|frame| frame.total.as_secs_f64())
                > metric.budget_s() * (1.0 + LARGE_ERROR);
            if mostly_late || !lookback.robust {
                return Some(Adjustment::BackOff);
            }
        }

        let reading = if lookback.robust {
            self.read(span)
        } else {
            metric.read(self.count, span, &self.noise)
        };
        let error = reading.time_s / aim_s - 1.0;
        let correction = self.model.count_for(aim_s, reading) - reading.count;
        let may_move = if error > 0.0 { may_shed } else { may_grow };
        let tolerable = error.abs() <= lookback.tolerance(reading.error_s / reading.time_s);
        if !may_move || tolerable || correction.abs() < MIN_MOVE {
            None
        } else if error.abs() > LARGE_ERROR || correction > LARGE_CORRECTION * reading.count {
            Some(Adjustment::Seek)
        } else if self.has_just_jumped(aim_s) {
            // A trim would discard the frames that are about to confirm the jump.
            None
        } else {
            Some(Adjustment::Trim(
                (TRIM_GAIN * correction.abs())
                    .max(MIN_MOVE)
                    .copysign(correction),
            ))
        }
    }

    fn has_just_jumped(&self, aim_s: f64) -> bool {
        let latest = self.window.latest(Duration::ZERO, STEP_FRAMES);
        latest.is_some_and(|span| (self.read(span).time_s / aim_s - 1.0).abs() > LARGE_CORRECTION)
    }

    /// Sets the count to move to. Returns whether it differs from the present one.
    fn move_by(&mut self, horses: f64) -> bool {
        let horses = if horses.abs() < MIN_MOVE {
            0.0
        } else {
            horses.round()
        };
        let count = self.bounded((f64::from(self.count) + horses) as u32);
        self.wanted = Some(count);
        count != self.count
    }
}
