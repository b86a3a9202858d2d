//! Why the herd is no larger.

use std::{fmt, time::Duration};

use serde::{Deserialize, Serialize};

use crate::Frame;

/// If the main thread waits for more than this share of the frame, the renderer is the bottleneck.
const WAITING_SHARE: f64 = 0.15;

/// What stops the herd from growing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Limit {
    /// The simulation, or the rest of the main thread's work.
    #[default]
    Cpu,
    /// Sending the crowd's data to the GPU.
    Upload,
    /// Drawing.
    Gpu,
    /// Vsync: the display is slower than the target.
    Display,
    /// The goal's maximum, or what the adapter's buffers hold.
    Cap,
    /// The memory that the program may use. The controller reports any cap as [`Cap`](Self::Cap),
    /// so this is set by the caller, who knows where the cap came from.
    Memory,
}

impl Limit {
    /// Whether the CPU, the upload or the GPU limits a frame without vsync. Pass the mean or the
    /// sum of many frames.
    pub fn of(frame: &Frame) -> Self {
        if frame.render_wait > frame.total.mul_f64(WAITING_SHARE) {
            Self::of_renderer(frame)
        } else if frame.upload > frame.total.mul_f64(1.0 - WAITING_SHARE) {
            // The upload overlaps the main thread, so it is the limit only if it fills the frame.
            Self::Upload
        } else {
            Self::Cpu
        }
    }

    /// Whether the upload or the GPU limits a frame that waits for the renderer.
    ///
    /// The GPU copies and then draws, so the limit is whichever takes longer.
    pub(crate) fn of_renderer(frame: &Frame) -> Self {
        if frame.upload > frame.total / 2 {
            Self::Upload
        } else {
            Self::Gpu
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cpu => "CPU",
            Self::Upload => "upload",
            Self::Gpu => "GPU",
            Self::Display => "display",
            Self::Cap => "cap",
            Self::Memory => "memory",
        })
    }
}

/// Why no count can meet the budget. It displays as a sentence for the user.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
#[non_exhaustive]
pub struct Shortfall {
    /// The count that is kept anyway.
    pub count: u32,
    /// The time that this count takes.
    pub time: Duration,
    /// The time allowed.
    pub budget: Duration,
    /// The bottleneck.
    pub cause: Limit,
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (time_s, budget_s) = (self.time.as_secs_f64(), self.budget.as_secs_f64());
        if self.cause == Limit::Display {
            let (shown, wanted) = (time_s.recip(), budget_s.recip());
            return write!(
                f,
                "The display shows {shown:.0} fps, short of the {wanted:.0} asked for."
            );
        }
        write!(
            f,
            "Even a herd of {} takes {:.1} ms of the {:.1} ms allowed; the limit is the {}.",
            self.count,
            time_s * 1e3,
            budget_s * 1e3,
            self.cause
        )
    }
}
