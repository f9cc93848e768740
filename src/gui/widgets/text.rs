//! Text with its fonts and colours, ready to be laid out.

use egui::text::LayoutJob;
use egui::{Align, Color32, FontId, TextFormat};

use super::theme;
use crate::text::{clipped, printable};

/// More than any row has room for; the rest would only cost layout.
const MOST_LINE_CHARACTERS: usize = 400;
/// A message may quote users' text of any length.
const MOST_PROSE_CHARACTERS: usize = 4000;

/// One line of users' text.
pub fn plain(text: &str, font: FontId, color: Color32) -> LayoutJob {
    let shown = printable(&clipped(text, MOST_LINE_CHARACTERS)).into_owned();
    LayoutJob::single_section(shown, TextFormat::simple(font, color))
}

/// Text with `code` spans, as messages write them.
pub fn prose(text: &str, color: Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    append_prose(&mut job, text, color);
    job
}

pub fn append_prose(job: &mut LayoutJob, text: &str, color: Color32) {
    let text = clipped(text, MOST_PROSE_CHARACTERS);
    let is_balanced = text.matches('`').count().is_multiple_of(2);
    if !is_balanced {
        append(job, &text, theme::body(), color);
        return;
    }
    for (position, part) in text.split('`').enumerate() {
        let font = if position.is_multiple_of(2) { theme::body() } else { theme::code() };
        append(job, part, font, color);
    }
}

pub fn append(job: &mut LayoutJob, text: &str, font: FontId, color: Color32) {
    job.append(text, 0.0, TextFormat { valign: Align::Center, ..TextFormat::simple(font, color) });
}
