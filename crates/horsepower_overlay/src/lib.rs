//! The egui views of Horsepower's overlay.
