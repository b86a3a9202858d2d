//! The landscape of Horsepower's demo.
