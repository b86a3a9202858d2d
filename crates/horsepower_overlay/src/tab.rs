//! A tab of the dock.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Tab {
    /// By its place in the overlay's list.
    Panel(usize),
    Keys,
}
