//! The sentences that tell the user what the import repaired or left out.

/// Each sentence is kept once.
#[derive(Clone, Default)]
pub(super) struct Notes(pub Vec<String>);

impl Notes {
    pub fn add(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.0.contains(&note) {
            self.0.push(note);
        }
    }
}
