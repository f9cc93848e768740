//! Try a call: does it fit the declaration, what is it once restored, and does that fit the tool?

use egui::{Frame, ScrollArea, TextEdit, Ui};

use crate::gui::app::Scene;
use crate::gui::code::json_box;
use crate::gui::jobs::{Derived, Task};
use crate::gui::theme::{self, colors};
use crate::gui::widgets::{Mark, Widgets};
use crate::text::printable;
use crate::{Conversion, Side, Trial};

#[derive(Default)]
pub struct TryCall {
    pub is_open: bool,
    /// `None` until an example has been made.
    text: Option<String>,
    example: Option<Task<String>>,
    wants_focus: bool,
    trial: Derived<(String, usize), Result<(Trial, String), String>>,
}

impl TryCall {
    pub fn open(&mut self, call: Option<String>) {
        (self.is_open, self.wants_focus, self.text) = (true, true, call.or(self.text.take()));
    }

    pub fn restart(&mut self) {
        *self = Self { is_open: self.is_open, ..Self::default() };
    }

    pub fn has_result(&self) -> bool {
        self.is_open && self.trial.last().is_some_and(|trial| trial.is_ok())
    }

    pub fn input(&mut self, ui: &mut Ui, scene: &Scene<'_>, conversion: &Conversion, serial: usize) {
        let conversion = conversion.clone();
        self.text = self.text.take().or(Task::finished(&mut self.example));
        let Some(text) = &mut self.text else {
            self.example
                .get_or_insert_with(|| scene.workers.spawn(move |_| format!("{:#}", conversion.example_call())));
            return;
        };
        let room = ui.available_size();
        ScrollArea::vertical().id_salt("call").auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            let field = TextEdit::multiline(text)
                .font(theme::code())
                .frame(Frame::new().inner_margin(10))
                .hint_text("The arguments, as the model would send them");
            let response = ui.add(field.desired_width(f32::INFINITY).min_size(room)).accessible_name("Arguments");
            if std::mem::take(&mut self.wants_focus) {
                response.request_focus();
            }
        });
        let text = text.clone();
        self.trial.update(scene.workers, (text.clone(), serial), || {
            move |_| {
                let trial = conversion
                    .try_call(&serde_json::from_str(&text).map_err(|error| format!("This is not JSON: {error}."))?);
                let restored = trial.restored.as_ref().map(ToString::to_string).unwrap_or_default();
                Ok((trial, restored))
            }
        });
    }

    pub fn result(&self, ui: &mut Ui) {
        let Some(outcome) = self.trial.last() else { return };
        let (trial, restored) = match outcome.as_ref() {
            Ok(tried) => tried,
            Err(cause) => return ui.marked(Mark::Bad, cause),
        };
        for (side, fits, what) in
            [(Side::Declaration, trial.fits_declaration, "the declaration"), (Side::Tool, trial.fits_tool, "your tool")]
        {
            if side == Side::Tool && !restored.is_empty() {
                ui.quiet("Restored, your tool receives:");
                json_box(ui, restored);
            }
            let (mark, verb) = fits.map_or((Mark::Unknown, "Could not be checked against"), |fits| {
                if fits { (Mark::Good, "Fits") } else { (Mark::Bad, "Does not fit") }
            });
            ui.marked(mark, &format!("{verb} {what}"));
            for error in trial.errors.iter().filter(|error| error.against == side) {
                ui.say(printable(&format!("{} {}", error.pointer, error.message)).trim(), colors(ui).quiet);
            }
        }
    }
}
