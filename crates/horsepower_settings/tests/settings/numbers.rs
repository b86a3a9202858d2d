//! Numbers as people type them.

use horsepower_settings::format::count;
use horsepower_settings::parse::within;

#[test]
fn whole_numbers_may_be_grouped_or_shortened() {
    let parse = within(0, u64::MAX);
    for text in [
        "10000", " +10000 ", "10,000", "10_000", "10 000", "10k", "10K", "0.01M", "1e4", "10,000.0",
    ] {
        assert_eq!(parse(text), Ok(10_000), "{text}");
    }
    assert_eq!(
        ["0", "007", "1.5k", "1.001k", "2M"].map(&parse),
        [0, 7, 1500, 1001, 2_000_000].map(Ok)
    );
    for value in [0, 999, 1000, 1_234_567, u64::MAX] {
        assert_eq!(parse(&count(value)), Ok(value));
    }
}

#[test]
fn an_unclear_whole_number_is_told_why() {
    for (text, reason) in [
        ("10,00", "three digits after it"),
        ("0,500", "as in 10,000"),
        ("10.000", "could mean 10 or 10000"),
        ("1.000.000", "write 1000000"),
        ("1,5k", "write 1.5k"),
        ("1,500k", "could mean 1.500k or 1500k"),
        ("2.5", "whole number"),
        ("1.2345k", "whole number"),
    ] {
        let error = within(0_u32, 5_000_000)(text).unwrap_err();
        assert!(
            error.contains(reason) && error.contains("0 to 5000000"),
            "{text}: {error}"
        );
    }
}

#[test]
fn anything_else_is_told_the_limits() {
    for text in [
        "",
        "k",
        "-1",
        "0",
        "2k",
        "1m",
        "1e99",
        "1e999",
        "5000000000",
        ",",
        "1,",
        "٣",
        "1é",
    ] {
        let error = within(1_usize, 1024)(text).unwrap_err();
        assert_eq!(error, "must be a number from 1 to 1024", "{text}");
    }
    for text in ["", "NaN", "inf", "-1", "0", "1,2,3", "2k"] {
        let error = within(0.1_f32, 100.0)(text).unwrap_err();
        assert_eq!(error, "must be a number from 0.1 to 100", "{text}");
    }
}

#[test]
fn decimals_take_a_point() {
    let parse = within(0.1, 10_000.0);
    assert_eq!(
        ["29.97", ".5", "1e3", "1_000", "1,000.5"].map(&parse),
        [29.97, 0.5, 1e3, 1e3, 1000.5].map(Ok)
    );
    for (text, reason) in [
        ("29,97", "write 29.97"),
        ("0,125", "write 0.125"),
        ("1,500", "could mean 1.5 or 1500"),
    ] {
        assert!(parse(text).unwrap_err().contains(reason), "{text}");
    }
}
