//! Deterministic herd behaviour: bands, steering, fear and gaits.
