//! The words in the name of a clip or a joint.

/// Splits at punctuation, at the start of a number and at a capital after a small letter.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in name.chars() {
        let starts_word = letter.is_uppercase() && previous.is_lowercase();
        if starts_word || letter.is_numeric() != previous.is_numeric() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() {
            letter
        } else {
            ' '
        });
        previous = letter;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Whether one of a name's words is among `keywords`, which are in lower case.
pub(crate) fn has_word(name: &str, keywords: &[&str]) -> bool {
    words(name)
        .iter()
        .any(|word| keywords.contains(&word.as_str()))
}
