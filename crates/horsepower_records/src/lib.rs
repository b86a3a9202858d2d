//! Horsepower's results, score history, comparisons and reports.
