//! Rectangles of text. Every character that is drawn is one column wide.

#[derive(Default)]
pub(super) struct TextBlock {
    pub lines: Vec<String>,
}

impl TextBlock {
    pub fn width(&self) -> usize {
        self.lines
            .iter()
            .map(|line| line.chars().count())
            .max()
            .unwrap_or(0)
    }

    pub fn push(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    pub fn append(&mut self, below: Self) {
        self.lines.extend(below.lines);
    }

    /// Sets `blocks` out from left to right, a column apart, in rows of at most `width`.
    pub fn flow(blocks: impl IntoIterator<Item = Self>, width: usize) -> Self {
        let (mut rows, mut row) = (Self::default(), Self::default());
        for block in blocks {
            if row.width() + 1 + block.width() > width {
                rows.append(std::mem::take(&mut row));
            }
            row.put_beside(block);
        }
        rows.append(row);
        rows
    }

    fn put_beside(&mut self, right: Self) {
        let indent = if self.lines.is_empty() {
            0
        } else {
            self.width() + 1
        };
        self.lines
            .resize(self.lines.len().max(right.lines.len()), String::new());
        for (line, more) in self.lines.iter_mut().zip(right.lines) {
            *line = format!("{line:indent$}{more}");
        }
    }

    /// How wide the inside of a frame must be to show `title`.
    pub fn title_width(title: &str) -> usize {
        title.chars().count() + 1
    }

    /// Pads the block to `width` and draws a frame round it, which adds [`FRAME_WIDTH`].
    pub fn framed(self, title: &str, width: usize) -> Self {
        let mut framed = Self::default();
        framed.push(format!("┌{:─<1$}┐", format!("─ {title} "), width + 2));
        framed
            .lines
            .extend(self.lines.iter().map(|line| format!("│ {line:width$} │")));
        framed.push(format!("└{}┘", "─".repeat(width + 2)));
        framed
    }
}

/// A rule and a space on either side.
pub(super) const FRAME_WIDTH: usize = 4;
