//! What the overlay asks of its host.

/// Something that the user asked for, which the host must carry out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Apply the [`Tuning`](crate::Tuning), which has changed. A drag may ask for this every frame.
    ///
    /// It is returned only for a change made in the overlay, never for one that the host made.
    Retune,
    /// Write the recorder's recent frames to a file, and [tell](crate::Overlay::notify) the user where.
    SaveTrace,
    /// The host's [button](crate::Overlay::add_button) with this label was pressed.
    Button(&'static str),
}
