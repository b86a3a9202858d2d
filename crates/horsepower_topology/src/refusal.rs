//! The error for a placement that the OS refuses.

/// The OS refused part of a placement. The thread still runs, so report this and carry on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("could not {request}: {reason}")]
pub struct Refusal {
    request: String,
    reason: String,
}

impl Refusal {
    pub(crate) fn new(request: impl Into<String>, reason: impl ToString) -> Self {
        Self {
            request: request.into(),
            reason: reason.to_string(),
        }
    }

    #[cfg(any(target_os = "linux", windows))]
    pub(crate) fn of_cpus(cpus: &crate::CpuSet, reason: impl ToString) -> Self {
        Self::new(format!("keep a thread on CPUs {cpus}"), reason)
    }
}
