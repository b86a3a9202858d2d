//! Ambient crowds of skinned animals for Bevy that scale with the CPU.
