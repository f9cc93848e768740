//! Try a call: does it fit the declaration, what is it once restored, and does that fit the tool?

use super::inspection::Inspection;
use crate::Trial;
use crate::gui::state::derived::{Derived, Shared};
use crate::gui::state::jobs::{Progress, Stopped, Task, Workers};

#[derive(Clone, PartialEq)]
struct CallInput {
    inspection: Shared<Inspection>,
    text: String,
}

pub enum Tried {
    NotJson(String),
    Checked {
        trial: Trial,
        /// The arguments as the tool receives them.
        restored: Option<String>,
    },
}

impl Tried {
    fn new(input: CallInput, progress: &Progress) -> Result<Self, Stopped> {
        let call = match serde_json::from_str(&input.text) {
            Ok(call) => call,
            Err(error) => return Ok(Self::NotJson(format!("This is not JSON: {error}."))),
        };
        progress.check()?;
        let trial = input.inspection.conversion.try_call(&call);
        Ok(Self::Checked { restored: trial.restored.as_ref().map(ToString::to_string), trial })
    }
}

#[derive(Default)]
pub struct TryCall {
    /// `None` until an example has been made.
    pub text: Option<String>,
    pub wants_focus: bool,
    is_open: bool,
    example: Option<Task<String>>,
    tried: Derived<CallInput, Tried>,
}

impl TryCall {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn open(&mut self) {
        self.is_open = true;
        self.wants_focus = true;
    }

    pub fn open_with(&mut self, call: String) {
        self.text = Some(call);
        self.example = None;
        self.open();
    }

    pub fn close(&mut self) {
        self.is_open = false;
        self.pause();
    }

    /// Forgets the call, which was for another tool.
    pub fn restart(&mut self) {
        *self = Self { is_open: self.is_open, ..Self::default() };
    }

    pub fn pause(&mut self) {
        self.example = None;
        self.tried.pause();
    }

    /// Makes an example where there is no call yet, and tries the call where there is one.
    pub fn refresh(&mut self, workers: &Workers, inspection: &Shared<Inspection>) {
        if let Some(example) = Task::finished(&mut self.example) {
            self.text = Some(example);
        }
        let inspection = inspection.clone();
        if let Some(text) = self.text.clone() {
            self.tried.update(workers, CallInput { inspection, text }, Tried::new);
        } else if self.example.is_none() {
            self.example = Some(workers.spawn(move |_| Ok(format!("{:#}", inspection.conversion.example_call()))));
        }
    }

    pub fn tried(&self) -> Option<Shared<Tried>> {
        self.tried.last()
    }

    pub fn has_result(&self) -> bool {
        self.is_open && self.tried().is_some_and(|tried| matches!(*tried, Tried::Checked { .. }))
    }
}
