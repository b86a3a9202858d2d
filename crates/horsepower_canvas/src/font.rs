//! Finds a font for each character: the overlay's own, or else one of the system's.

use std::{ops::RangeInclusive, sync::LazyLock};

use ab_glyph::{Font, FontRef, GlyphId, OutlineCurve};
use epaint_default_fonts::{NOTO_EMOJI_REGULAR, UBUNTU_LIGHT};
use fontdb::{Database, Family, Query, Weight};

/// The fonts that Windows, macOS and Linux have for Vietnamese, Chinese, Japanese and Korean.
const SYSTEM_FAMILIES: [&str; 11] = [
    "Segoe UI",
    "Microsoft YaHei",
    "Yu Gothic",
    "Malgun Gothic",
    "Helvetica Neue",
    "Hiragino Sans GB",
    "Apple SD Gothic Neo",
    "Noto Sans",
    "Noto Sans CJK SC",
    "DejaVu Sans",
    "Droid Sans Fallback",
];
/// The scripts from Hebrew to Myanmar. Drawn a character at a time, their words would be misspelt.
const NEEDS_SHAPING: RangeInclusive<char> = '\u{590}'..='\u{109f}';

static BUILT_IN: LazyLock<[FontRef; 2]> = LazyLock::new(|| {
    [UBUNTU_LIGHT, NOTO_EMOJI_REGULAR]
        .map(|bytes| FontRef::try_from_slice(bytes).expect("the font is built in"))
});

/// It is read only if a character is in no built-in font.
static SYSTEM: LazyLock<Database> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    fonts
});

/// The shape of a character, in its font's units.
pub(crate) struct Glyph {
    pub units_per_em: f32,
    pub advance: f32,
    pub curves: Vec<OutlineCurve>,
}

impl Glyph {
    /// The character's glyph, if a font has one.
    pub fn find(letter: char) -> Option<Self> {
        let built_in = BUILT_IN.iter().find_map(|font| Self::in_font(font, letter));
        built_in.or_else(|| Self::in_families(&SYSTEM, &SYSTEM_FAMILIES, letter))
    }

    /// The character's glyph, or else the mark for a missing one.
    pub fn of(letter: char) -> Self {
        Self::find(letter).unwrap_or_else(|| Self::new(&BUILT_IN[0], GlyphId(0)))
    }

    fn in_families(fonts: &Database, families: &[&str], letter: char) -> Option<Self> {
        if NEEDS_SHAPING.contains(&letter) {
            return None;
        }
        families.iter().find_map(|family| {
            let face = fonts.query(&Query {
                families: &[Family::Name(family)],
                weight: Weight::LIGHT,
                ..Query::default()
            })?;
            fonts.with_face_data(face, |bytes, index| {
                Self::in_font(
                    &FontRef::try_from_slice_and_index(bytes, index).ok()?,
                    letter,
                )
            })?
        })
    }

    fn in_font(font: &FontRef, letter: char) -> Option<Self> {
        let id = font.glyph_id(letter);
        (id != GlyphId(0)).then(|| Self::new(font, id))
    }

    fn new(font: &FontRef, id: GlyphId) -> Self {
        Self {
            units_per_em: font.units_per_em().unwrap_or(1000.0),
            advance: font.h_advance_unscaled(id),
            curves: (font.outline(id).map(|outline| outline.curves)).unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_comes_from_the_first_installed_family_that_has_it() {
        let mut fonts = Database::new();
        fonts.load_font_data(UBUNTU_LIGHT.to_vec());
        fonts.load_font_data(epaint_default_fonts::HACK_REGULAR.to_vec());
        let units_per_em = |letter| {
            Glyph::in_families(&fonts, &["Absent", "Ubuntu", "Hack"], letter)
                .map(|glyph| glyph.units_per_em)
        };
        assert_eq!(
            ['a', '╬', '马'].map(units_per_em),
            [Some(1000.0), Some(2048.0), None]
        );
    }
}
