//! Calls between the model and the tool: restoring them by plan, trying them, and finding those that get lost.

mod apply;
mod trial;
mod witnesses;

use bumpalo::Bump;
use serde_json::Value;

use self::apply::Translator;
pub use self::trial::{CallError, Side, Trial};
use crate::convert::{Conversion, Converter, ToolPlan};
use crate::json::Json;
use crate::load::{Tool, ToolKind};
use crate::schema::Budget;

/// A model's call, in the tool's own terms.
pub struct Call {
    /// The tool to run.
    pub tool: Tool,
    /// Its arguments.
    pub arguments: Value,
}

/// Why a call could not be restored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// The model called a name that was not declared.
    #[error("no tool is called `{0}`")]
    UnknownTool(String),
    /// Several namespaces have a tool of this name. It holds their names for it, as `namespace.name`.
    #[error("several namespaces have this tool; say which: {}", .0.join(", "))]
    SharedName(Vec<String>),
    /// An answer was given, and nothing says what form it has.
    #[error("the catalog has no response schema")]
    NoResponse,
    /// The tool was never declared to this target.
    #[error("the tool is rejected on this target, so there is no call to restore")]
    Rejected,
    /// An argument that is sent as JSON text holds something else.
    #[error("`{0}` should hold JSON text, and does not")]
    NotJson(String),
    /// The call and the declaration together are past the bound on work.
    #[error("the call is too intricate to restore within the limits")]
    TooIntricate,
    /// A stored plan names a step or a schema that it does not hold.
    #[error("the restore plan lacks `{0}`")]
    DamagedPlan(String),
}

impl ToolPlan {
    /// Removes filler nulls at every depth, parses JSON text and maps argument names back. It does not validate.
    pub fn restore(&self, arguments: &Value) -> Result<Value, RestoreError> {
        if self.keeps_arguments() {
            return Ok(arguments.clone());
        }
        let arena = Bump::new();
        let call = Json::from_value(&arena, arguments);
        let budget = Budget::new(&arena, arena.allocated_bytes());
        let restored = Translator::new(self, &arena, &budget).restore(call)?;
        Ok(self.unwrapped(restored).to_value())
    }

    /// Like [`restore`](Self::restore) for JSON text, whose numbers keep their spelling; `None` where nothing changes.
    #[cfg(feature = "cli")]
    pub(crate) fn restore_text(&self, arguments: &str) -> Result<Option<String>, RestoreError> {
        if self.keeps_arguments() {
            return Ok(None);
        }
        let arena = Bump::new();
        let call = crate::json::Parser::new(&arena).document(arguments).map_err(|_| RestoreError::TooIntricate)?;
        let budget = Budget::new(&arena, arena.allocated_bytes());
        let restored = self.unwrapped(Translator::new(self, &arena, &budget).restore(call)?);
        Ok((!restored.equals(call)).then(|| restored.to_string()))
    }

    /// A call in the tool's own terms, as a model would send it.
    pub(crate) fn as_sent(&self, arguments: &Value) -> Result<Value, RestoreError> {
        let arena = Bump::new();
        let call = Json::from_value(&arena, arguments);
        let budget = Budget::new(&arena, arena.allocated_bytes());
        Ok(Translator::new(self, &arena, &budget).send(call)?.to_value())
    }

    fn unwrapped<'a>(&self, arguments: Json<'a>) -> Json<'a> {
        self.unwrap.as_ref().and_then(|key| arguments.get(key)).unwrap_or(arguments)
    }
}

impl Converter {
    /// Turns the model's call of `name` back into the tool's own terms, by the plan that is kept for each tool.
    pub fn restore(&self, name: &str, arguments: &Value) -> Result<Call, RestoreError> {
        let index = self.called(name)?;
        let tool = &self.catalog().tools()[index];
        let plan = self.plan_or(index, || self.convert_in(&Bump::new(), index).plan(tool));
        Ok(Call { tool: tool.clone(), arguments: plan.ok_or(RestoreError::Rejected)?.restore(arguments)? })
    }

    /// The position of the tool that a call names.
    pub(crate) fn called(&self, name: &str) -> Result<usize, RestoreError> {
        self.position(name).map_err(|namespaces| match namespaces[..] {
            [] => RestoreError::UnknownTool(name.to_owned()),
            _ => RestoreError::SharedName(namespaces.iter().map(|namespace| format!("{namespace}.{name}")).collect()),
        })
    }

    /// Turns the model's answer back into the terms of the catalog's first response schema.
    pub fn restore_answer(&self, answer: &Value) -> Result<Value, RestoreError> {
        let tools = self.catalog().tools();
        let index = tools.iter().position(|tool| tool.kind() == ToolKind::Response).ok_or(RestoreError::NoResponse)?;
        let plan = self.plan_or(index, || self.convert_in(&Bump::new(), index).plan(&tools[index]));
        plan.ok_or(RestoreError::Rejected)?.restore(answer)
    }
}

impl Conversion {
    /// Applies its [plan](Self::restore_plan) to the arguments of a call.
    pub fn restore(&self, arguments: &Value) -> Result<Value, RestoreError> {
        self.restore_plan().ok_or(RestoreError::Rejected)?.restore(arguments)
    }

    /// A call in the tool's own terms, as a model would send it under this declaration.
    pub fn as_sent(&self, arguments: &Value) -> Value {
        let whole = self.answer_key().map_or_else(|| arguments.clone(), |key| serde_json::json!({key: arguments}));
        self.restore_plan().and_then(|plan| plan.as_sent(&whole).ok()).unwrap_or(whole)
    }
}
