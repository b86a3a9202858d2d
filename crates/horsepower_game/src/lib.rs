//! The rules of Horsepower's herding game.
