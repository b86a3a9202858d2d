//! The generator of Horsepower's horse.
