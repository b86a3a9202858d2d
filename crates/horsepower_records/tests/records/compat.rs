//! Names from earlier releases.

#![expect(deprecated, reason = "the old names are what is tested")]

use horsepower_records::{DataDir, Home};

#[test]
fn home_is_the_data_directory() {
    assert_eq!(Home::at("scores"), DataDir::at("scores"));
}
