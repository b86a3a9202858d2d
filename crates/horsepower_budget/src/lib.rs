//! A live frame-budget controller and a score estimator for crowds.
