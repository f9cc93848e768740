//! Trying one call: does it fit the declaration, what is it once restored, and does that fit the tool?

use bumpalo::Bump;
use serde::Serialize;
use serde_json::Value;

use super::restore::Wire;
use super::{Meaning, RestoreError, Validator};
use crate::convert::{CUSTOM_AS_FUNCTION, Conversion};
use crate::json::Json;

/// What became of one call. All of it is worked out locally.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Trial {
    /// Whether the declaration takes the call as given; `None` where that could not be checked.
    pub fits_declaration: Option<bool>,
    /// The call in the tool's own terms.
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
    fn fail(&mut self, against: Side, message: String) {
        self.errors.push(CallError { against, pointer: String::new(), message });
    }

    fn check(&mut self, against: Side, meaning: &Meaning<'_>, call: Json<'_>) -> Option<bool> {
        if !call.is_object() {
            self.fail(against, "arguments must be a JSON object".into());
            return Some(false);
        }
        let errors = Validator::new(meaning)
            .and_then(|validator| validator.errors(meaning, call).ok_or("it would take too long".into()));
        let errors = errors.map_err(|cause| self.fail(against, format!("not checked: {cause}"))).ok()?;
        let fits = errors.is_empty();
        self.errors.extend(errors.into_iter().map(|(pointer, message)| CallError { against, pointer, message }));
        Some(fits)
    }
}

impl Conversion {
    /// A small call with the required arguments, as the model would send it.
    pub fn example_call(&self) -> Value {
        let arena = Bump::new();
        let mut meaning = Meaning::of_tool(&arena, self.tool().definition());
        let objects =
            meaning.pass.merge(meaning.root, meaning.pass.typed(crate::schema::Types::OBJECT, meaning.root.at));
        self.as_sent(&meaning.sample(objects).map_or_else(|| serde_json::json!({}), Json::to_value))
    }

    /// Tries a call as the model would send it.
    pub fn try_call(&self, arguments: &Value) -> Trial {
        let arena = Bump::new();
        let call = Json::from_value(&arena, arguments);
        let mut trial = Trial { fits_declaration: None, restored: None, fits_tool: None, errors: Vec::new() };
        let restored = match Wire::new(&arena, self) {
            Some(wire) => {
                trial.fits_declaration = trial.check(Side::Declaration, &wire.meaning, call);
                wire.restore(call)
            }
            None if self.converted().declaration.is_some() => {
                trial.fits_declaration = Some(true);
                Ok(call)
            }
            None => {
                trial.fits_declaration = Some(false);
                trial.fail(Side::Declaration, RestoreError::Rejected.to_string());
                Ok(call)
            }
        };
        match restored {
            Ok(restored) => {
                trial.fits_tool =
                    trial.check(Side::Tool, &Meaning::of_tool(&arena, self.tool().definition()), restored);
                trial.restored = Some(
                    restored.get("input").filter(|_| self.has(&CUSTOM_AS_FUNCTION)).unwrap_or(restored).to_value(),
                );
            }
            Err(error) => {
                trial.fits_tool = Some(false);
                trial.fail(Side::Tool, error.to_string());
            }
        }
        trial
    }
}
