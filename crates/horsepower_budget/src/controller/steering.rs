//! Decides the count, from frames at a count that has stood still.

use std::time::Duration;

use super::{
    Controller, Phase, STEP_FRAMES,
    cost::safe_growth,
    gauge::Gauge,
    lookback::{LOOKBACKS, Lookback},
};

/// Seeking steps on an error of this many standard errors.
const SEEKING_ERRORS: f64 = 3.5;
/// Seeking ends, with a last small step, after this long and this many frames without one.
const SETTLING_TIME: Duration = Duration::from_millis(800);
const SETTLING_FRAMES: usize = 12;
/// The fewest frames to call a count on time, close to the renderer's limit under vsync.
const CLOSE_STEP_FRAMES: usize = 40;
/// A held count is sought afresh if its time is off by this share, or itself by this share.
const LARGE_ERROR: f64 = 0.12;
const LARGE_CORRECTION: f64 = 0.3;
/// A smaller error is trimmed by this share of its correction, since it is partly noise.
const TRIM_GAIN: f64 = 0.75;
/// Moves under this many horses are not made, or a small herd would flip between two counts.
const LEAST_MOVE: f64 = 0.7;

/// What a held count needs.
enum Remedy {
    /// To move by this many horses.
    Trim(f64),
    /// To back away from the renderer's limit.
    Retreat,
    Seek,
}

impl Controller {
    /// Seeking: moves on a clear error, and starts holding once there has been none for a while.
    pub(super) fn step(&mut self) {
        let Some(span) = self.window.all(STEP_FRAMES) else {
            return;
        };
        let (gauge, reading, aim_s) = (self.gauge(), self.read(span), self.aim_s());
        let late = gauge.renderer_is_late(span);
        let errors = (reading.time_s - aim_s) / reading.error_s;
        let clear = late || errors.abs() > SEEKING_ERRORS;
        let settling = self.window.latest(SETTLING_TIME, SETTLING_FRAMES).is_some();
        let too_soon = !late
            && errors < 0.0
            && span.len() < CLOSE_STEP_FRAMES
            && self.ceiling.is_near(reading.count);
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
            count = count.min(self.ceiling.missed(reading.count));
        } else if matches!(gauge, Gauge::Busy(_)) && count > reading.count {
            // The renderer's share of the slot is unseen, and may be nearly all of it.
            let safe =
                reading.count * safe_growth(span.typical().total.as_secs_f64(), gauge.budget_s());
            count = count
                .min(safe.max(reading.count + 1.0))
                .min(self.ceiling.fitted(reading.count));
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
        match LOOKBACKS.iter().find_map(|lookback| self.remedy(lookback)) {
            None => {}
            Some(Remedy::Trim(horses)) => {
                self.move_by(horses);
            }
            Some(Remedy::Retreat) => {
                let count = f64::from(self.count);
                let retreat = self.ceiling.missed(count);
                self.move_by(retreat - count);
                self.seek();
            }
            Some(Remedy::Seek) => self.seek(),
        }
    }

    fn remedy(&self, lookback: &Lookback) -> Option<Remedy> {
        let span = self.window.latest(lookback.time, lookback.frames)?;
        let (gauge, aim_s) = (self.gauge(), self.aim_s());
        let may_shed = self.count > *self.range().start();
        let may_grow = lookback.grows
            && self.count < *self.range().end()
            && !self.ceiling.binds(f64::from(self.count));

        if may_shed && gauge.renderer_is_late(span) {
            let mostly_late = span.median(|frame| frame.total.as_secs_f64())
                > gauge.budget_s() * (1.0 + LARGE_ERROR);
            if mostly_late || !lookback.robust {
                return Some(Remedy::Retreat);
            }
        }

        let reading = if lookback.robust {
            self.read(span)
        } else {
            gauge.read(self.count, span, &self.noise)
        };
        let error = reading.time_s / aim_s - 1.0;
        let correction = self.model.count_for(aim_s, reading) - reading.count;
        let may_move = if error > 0.0 { may_shed } else { may_grow };
        let tolerable = error.abs() <= lookback.tolerance(reading.error_s / reading.time_s);
        if !may_move || tolerable || correction.abs() < LEAST_MOVE {
            None
        } else if error.abs() > LARGE_ERROR || correction > LARGE_CORRECTION * reading.count {
            Some(Remedy::Seek)
        } else if self.has_just_jumped(aim_s) {
            // A trim would throw away the frames that are about to show it.
            None
        } else {
            Some(Remedy::Trim(
                (TRIM_GAIN * correction.abs())
                    .max(LEAST_MOVE)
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
        let horses = if horses.abs() < LEAST_MOVE {
            0.0
        } else {
            horses.round()
        };
        let count = self.bounded((f64::from(self.count) + horses) as u32);
        self.wanted = Some(count);
        count != self.count
    }
}
