//! Trying one call: does it fit the declaration, what is it once restored, and does that fit the tool?

use bumpalo::Bump;
use serde::Serialize;
use serde_json::Value;

use super::RestoreError;
use super::apply::Translator;
use crate::convert::Conversion;
use crate::json::{Json, Kind};
use crate::load::ToolKind;
use crate::meaning::{Meaning, Mismatch, Prepared, Workspace};
use crate::schema::{Budget, Types};

/// Bytes past which an example would be no help in writing a call.
const LARGEST_EXAMPLE: usize = 64 << 10;

/// What became of one call. All of it is worked out locally.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Trial {
    /// Whether the declaration takes the call as given; `None` where that could not be checked.
    pub fits_declaration: Option<bool>,
    /// The call in the tool's own terms. A rejected tool has none, and its schema is tried on the call as given.
    pub restored: Option<Value>,
    /// Whether the tool's schema takes the restored call; `None` where that could not be checked.
    pub fits_tool: Option<bool>,
    /// Why not.
    pub errors: Vec<CallError>,
}

/// One reason why a call does not fit, or could not be checked.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CallError {
    /// Which schema objects.
    pub against: Side,
    /// The place in the call.
    pub pointer: String,
    /// The reason.
    pub message: String,
}

/// One of the two schemas that a call meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    /// What the provider was sent.
    Declaration,
    /// The input.
    Tool,
}

impl Trial {
    fn of_free_text(input: &Value) -> Self {
        let fits = Some(input.is_string());
        let mut trial =
            Self { fits_declaration: fits, restored: Some(input.clone()), fits_tool: fits, errors: Vec::new() };
        if !input.is_string() {
            trial.fail(Side::Declaration, "a custom tool takes one string");
        }
        trial
    }

    fn fail(&mut self, against: Side, message: impl ToString) {
        self.errors.push(CallError { against, pointer: String::new(), message: message.to_string() });
    }

    fn check(&mut self, against: Side, meaning: &Meaning<'_>, call: Json<'_>) -> Option<bool> {
        if !Types::of(call).meets(meaning.work.role.root_types()) {
            self.fail(against, meaning.work.role.demand());
            return Some(false);
        }
        match meaning.takes(call) {
            Ok(true) => return Some(true),
            Ok(false) => {}
            Err(cause) => {
                self.fail(against, format!("not checked: {cause}"));
                return None;
            }
        }
        match meaning.mismatches(call) {
            Ok(mismatches) => {
                let error = |Mismatch { pointer, message }| CallError { against, pointer, message };
                self.errors.extend(mismatches.into_iter().map(error));
            }
            Err(cause) => self.fail(against, format!("the reasons are not listed, as {cause}")),
        }
        Some(false)
    }
}

impl Conversion {
    /// Whether it is a custom tool, and is sent as one.
    fn takes_free_text(&self) -> bool {
        self.tool().kind() == ToolKind::Custom && self.converted().is_sent && self.target().profile().wire.native_tools
    }

    /// A small call with the required arguments, as the model would send it.
    pub fn example_call(&self) -> Value {
        if self.takes_free_text() {
            return "".into();
        }
        let (arena, tool) = (Bump::new(), self.tool().definition());
        let budget = Budget::new(&arena, tool.prepared.normal.input.size());
        let work = Workspace { arena: &arena, budget: &budget, role: tool.role(), largest_sample: LARGEST_EXAMPLE };
        let example = Meaning::new(&tool.prepared, work).example();
        self.as_sent(&example.unwrap_or(Kind::Object(&[]).unplaced()).to_value())
    }

    /// Tries a call as the model would send it.
    pub fn try_call(&self, arguments: &Value) -> Trial {
        if self.takes_free_text() {
            return Trial::of_free_text(arguments);
        }
        let (arena, tool) = (Bump::new(), self.tool().definition());
        let call = Json::from_value(&arena, arguments);
        // Each side has a budget of its own, so that a costly declaration does not leave the tool unchecked.
        let bytes = tool.prepared.normal.input.size() + call.size();
        let budgets = [Budget::new(&arena, bytes), Budget::new(&arena, bytes)];
        let [on_wire, at_tool] =
            budgets.each_ref().map(|budget| Workspace { arena: &arena, budget, role: tool.role(), largest_sample: 0 });
        let mut trial =
            Trial { fits_declaration: Some(true), restored: None, fits_tool: Some(false), errors: Vec::new() };

        let plan = self.restore_plan();
        if plan.is_none() {
            trial.fits_declaration = Some(false);
            trial.fail(Side::Declaration, RestoreError::Rejected);
        } else if let Some(schema) = self.converted().schema {
            let declaration = Prepared::of_output(&arena, schema);
            trial.fits_declaration = trial.check(Side::Declaration, &Meaning::new(&declaration, on_wire), call);
        }
        match plan.map_or(Ok(call), |plan| Translator::new(plan, &arena, at_tool.budget).restore(call)) {
            Ok(restored) => {
                let own = self.answer_key().and_then(|key| restored.get(key)).unwrap_or(restored);
                trial.fits_tool = trial.check(Side::Tool, &Meaning::new(&tool.prepared, at_tool), own);
                trial.restored = plan.map(|plan| plan.unwrapped(restored).to_value());
            }
            Err(error) => trial.fail(Side::Tool, error),
        }
        trial
    }
}
