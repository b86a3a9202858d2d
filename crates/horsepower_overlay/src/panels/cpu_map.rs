//! The machine's cores, classes and caches, shaded by the pool's load.

mod layout;

use std::collections::BTreeMap;
use std::time::Duration;

use egui::{Align, Color32, Rect, Sense, Ui, vec2};
use horsepower_topology::{Cpu, CpuId, Topology};

use self::layout::{BOX_PADDING, CpuLayout, Part, TITLE_HEIGHT, cache_name};
use crate::{Panel, Readings, View, format, theme, widgets};

const CLASS_COLORS: [Color32; 3] = [theme::ACCENT, theme::TEAL, theme::BLUE];

/// An idle CPU keeps this much of its class's colour.
const IDLE_BRIGHTNESS: f32 = 0.16;

#[derive(Default)]
pub(crate) struct CpuMap {
    load: Load,
    /// With the width that it was made for.
    layout: Option<(f32, CpuLayout)>,
}

/// Credits each frame's jobs to the CPUs that their threads were on, since floating threads move.
#[derive(Default)]
struct Load {
    busy_so_far: Vec<Duration>,
    cpus: BTreeMap<CpuId, CpuLoad>,
    elapsed: Duration,
    refreshes: u64,
}

#[derive(Default)]
struct CpuLoad {
    gathered: Duration,
    share: f32,
}

impl Load {
    fn observe(&mut self, readings: &Readings, refreshes: u64) {
        for (thread, &before) in readings.threads.iter().zip(&self.busy_so_far) {
            if let Some(cpu) = thread.cpu {
                self.cpus.entry(cpu).or_default().gathered += thread.busy.saturating_sub(before);
            }
        }
        self.busy_so_far.clear();
        self.busy_so_far
            .extend(readings.threads.iter().map(|thread| thread.busy));
        self.elapsed += readings.frame.total;
        if self.refreshes != refreshes && !self.elapsed.is_zero() {
            self.refreshes = refreshes;
            let elapsed = std::mem::take(&mut self.elapsed);
            for cpu in self.cpus.values_mut() {
                cpu.share = std::mem::take(&mut cpu.gathered)
                    .div_duration_f32(elapsed)
                    .min(1.0);
            }
        }
    }

    fn share(&self, cpu: CpuId) -> f32 {
        self.cpus.get(&cpu).map_or(0.0, |cpu| cpu.share)
    }
}

impl<Host> Panel<Host> for CpuMap {
    fn title(&self) -> &str {
        "CPUs"
    }

    fn width(&self) -> f32 {
        476.0
    }

    fn observe(&mut self, view: &View<'_, Host>) {
        self.load.observe(view.readings, view.averages.refreshes);
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View<'_, Host>) {
        let topology = &view.readings.topology;
        let totals = format!(
            "{}, {}",
            format::plural(topology.physical_cores(), "core"),
            format::plural(topology.logical_cpus(), "logical CPU")
        );
        widgets::key_value(ui, topology.cpu_name().unwrap_or("This machine"), totals);

        let width = ui.available_width();
        self.layout.take_if(|(made_for, _)| *made_for != width);
        let (_, layout) = self
            .layout
            .get_or_insert_with(|| (width, CpuLayout::of(topology, width)));
        let origin = widgets::row(ui, layout.size.y).min.to_vec2();
        for (rect, part) in &layout.parts {
            let rect = rect.translate(origin);
            match part {
                _ if !ui.is_rect_visible(rect) => {}
                Part::Cpu(cpu) => show_cpu(ui, rect, topology, cpu, self.load.share(cpu.id)),
                Part::L2 => _ = ui.painter().rect_filled(rect, 0, theme::SLATE),
                Part::Group(title) => {
                    ui.painter()
                        .rect_filled(rect, 4, theme::TRACK.gamma_multiply(0.6));
                    let top = rect.shrink2(vec2(BOX_PADDING, BOX_PADDING / 3.0));
                    widgets::text(
                        ui,
                        top.with_max_y(top.top() + TITLE_HEIGHT),
                        Align::Min,
                        title,
                        theme::SMALL,
                        theme::MUTED,
                    );
                }
            }
        }

        widgets::legend(ui, |ui| {
            for (index, class) in topology
                .classes()
                .iter()
                .enumerate()
                .filter(|_| topology.is_hybrid())
            {
                let label = format!(
                    "{}: {}",
                    format::class(topology, index),
                    format::plural(class.cores, "core")
                );
                widgets::legend_entry(ui, class_color(index), label);
            }
        });
        widgets::note(
            ui,
            "A CPU is brighter the more jobs it runs. The CPUs of one core touch. A line joins cores that share an L2 cache, and a box those that share an L3 cache.",
        );
        if view
            .readings
            .threads
            .iter()
            .all(|thread| thread.cpu.is_none())
        {
            widgets::warning(
                ui,
                "The system does not say which CPU a thread is on, so nothing is lit.",
            );
        }
    }
}

fn class_color(class: usize) -> Color32 {
    CLASS_COLORS[class.min(CLASS_COLORS.len() - 1)]
}

fn show_cpu(ui: &mut Ui, rect: Rect, topology: &Topology, cpu: &Cpu, share: f32) {
    let brightness = egui::lerp(IDLE_BRIGHTNESS..=1.0, share);
    ui.painter().rect_filled(
        rect,
        2,
        theme::DARK.lerp_to_gamma(class_color(cpu.class), brightness),
    );
    let text_color = if brightness > 0.6 {
        theme::DARK
    } else {
        theme::TEXT
    };
    widgets::text(
        ui,
        rect,
        Align::Center,
        cpu.id.to_string(),
        theme::SMALL,
        text_color,
    );

    let response = ui.interact(rect, ui.id().with(cpu.id), Sense::hover());
    let heading = || format!("CPU {}: {:.0}% in jobs", cpu.id, share * 100.0);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, heading()));
    if response.contains_pointer() {
        let mut lines = vec![
            heading(),
            format!("Core {}, {}", cpu.core, format::class(topology, cpu.class)),
        ];
        for (level, groups, index) in [
            ("L2", topology.l2_groups(), cpu.l2),
            ("L3", topology.l3_groups(), cpu.l3),
        ] {
            lines.extend(index.map(|index| {
                format!(
                    "{} for CPUs {}",
                    cache_name(level, &groups[index]),
                    groups[index].cpus
                )
            }));
        }
        widgets::hint_at_pointer(&response, &lines.join("\n"));
    }
}
