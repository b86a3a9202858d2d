//! Horsepower.
fn main() {}
