//! Tables with fixed columns, so that changing numbers move nothing.

use egui::{Align, Color32, Rect, Ui};

use crate::{theme, widgets};

/// Keeps text off the edges of a row's stripe.
const CELL_PADDING: f32 = 4.0;

pub(crate) struct Column {
    pub(crate) title: &'static str,
    width: f32,
    align: Align,
    hint: &'static str,
}

impl Column {
    pub(crate) const fn text(title: &'static str, width: f32) -> Self {
        Self {
            title,
            width,
            align: Align::Min,
            hint: "",
        }
    }

    pub(crate) const fn number(title: &'static str, width: f32) -> Self {
        Self {
            title,
            width,
            align: Align::Max,
            hint: "",
        }
    }

    /// Gives the title a tooltip.
    pub(crate) const fn hint(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }
}

pub(crate) struct Table<const N: usize>(pub(crate) [Column; N]);

impl<const N: usize> Table<N> {
    pub(crate) fn width(&self) -> f32 {
        self.0.iter().map(|column| column.width).sum()
    }

    fn cells(&self, row: Rect) -> [Rect; N] {
        let scale = row.width() / self.width();
        let mut right = row.left();
        self.0.each_ref().map(|column| {
            let left = right;
            right += column.width * scale;
            Rect::from_x_y_ranges(left + CELL_PADDING..=right - CELL_PADDING, row.y_range())
        })
    }

    /// Draws the titles, with the one at `emphasised` in the accent colour, and returns their cells.
    pub(crate) fn header(&self, ui: &mut Ui, emphasised: Option<usize>) -> [Rect; N] {
        let cells = self.cells(widgets::row(ui, theme::ROW_HEIGHT));
        for (index, (column, cell)) in self.0.iter().zip(cells).enumerate() {
            let color = if emphasised == Some(index) {
                theme::ACCENT
            } else {
                theme::MUTED
            };
            let title = widgets::text(ui, cell, column.align, column.title, theme::SMALL, color);
            widgets::hint(&title, column.hint);
        }
        cells
    }

    /// Draws those of `count` rows that can be seen. They scroll if they are taller than `max_height`.
    pub(crate) fn body(
        &self,
        ui: &mut Ui,
        count: usize,
        max_height: f32,
        mut show: impl FnMut(&mut Row<'_, N>, usize),
    ) {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            // The padding belongs to the window's own scroll bar.
            ui.spacing_mut().scroll.bar_outer_margin = 0.0;
            let area = egui::ScrollArea::vertical()
                .max_height(max_height)
                .min_scrolled_height(max_height);
            area.show_rows(ui, theme::ROW_HEIGHT, count, |ui, visible| {
                for index in visible {
                    let rect = widgets::row(ui, theme::ROW_HEIGHT);
                    if index % 2 == 0 {
                        ui.painter()
                            .rect_filled(rect, 2, theme::TRACK.gamma_multiply(0.55));
                    }
                    show(
                        &mut Row {
                            ui,
                            columns: &self.0,
                            cells: self.cells(rect),
                        },
                        index,
                    );
                }
            });
        });
    }
}

pub(crate) struct Row<'a, const N: usize> {
    pub(crate) ui: &'a mut Ui,
    pub(crate) cells: [Rect; N],
    columns: &'a [Column; N],
}

impl<const N: usize> Row<'_, N> {
    /// Fills the cells from the left. An empty text leaves its cell for the caller to paint.
    pub(crate) fn texts(&mut self, color: Color32, texts: [String; N]) {
        for ((text, cell), column) in texts.into_iter().zip(self.cells).zip(self.columns) {
            if !text.is_empty() {
                widgets::text(self.ui, cell, column.align, text, theme::BODY, color);
            }
        }
    }
}
