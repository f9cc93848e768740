//! How calls are restored, as a value that can be stored. The manual's page on restoring gives its JSON form.

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// How to restore the calls of every tool in one export. It needs neither the tools nor the target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RestorePlan {
    restore_plan: Format,
    target: String,
    tools: Vec<ToolPlan>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    response: Option<ToolPlan>,
}

/// Reading any other number fails, as a later format may hold steps that this release would skip.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct Format;

impl From<Format> for u32 {
    fn from(_: Format) -> Self {
        1
    }
}

impl TryFrom<u32> for Format {
    type Error = String;

    fn try_from(number: u32) -> Result<Self, String> {
        if number == u32::from(Self) { Ok(Self) } else { Err(format!("this release cannot read plan format {number}")) }
    }
}

impl RestorePlan {
    pub(super) fn new(target: &str, tools: Vec<ToolPlan>, response: Option<ToolPlan>) -> Self {
        Self { restore_plan: Format, target: target.to_owned(), tools, response }
    }

    /// The plan for the model's answer, if a response schema was sent.
    pub fn response(&self) -> Option<&ToolPlan> {
        self.response.as_ref()
    }

    /// One for each tool that was sent.
    pub fn tools(&self) -> &[ToolPlan] {
        &self.tools
    }

    /// The plan for the first tool that was sent under this name.
    pub fn tool(&self, sent_as: &str) -> Option<&ToolPlan> {
        self.tools.iter().find(|tool| tool.sent_as == sent_as)
    }
}

/// How to restore the calls of one tool.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolPlan {
    /// The name that the model calls.
    pub sent_as: String,
    /// The tool's own name.
    pub name: String,
    /// The namespace that the tool is a member of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// What is done to the arguments first, under the names that were sent.
    #[serde(skip_serializing_if = "Step::is_empty")]
    pub(crate) arguments: Step,
    /// Then these top-level keys get their own names back.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) rename: IndexMap<String, String>,
    /// Last, the value of this key replaces the whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) unwrap: Option<String>,
    /// The steps that [`Step::shared`] names.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) steps: IndexMap<String, Step>,
    /// The schemas that [`Case::when`] names, and those that they refer to.
    #[serde(rename = "$defs", skip_serializing_if = "Map::is_empty")]
    pub(crate) schemas: Map<String, Value>,
}

/// What is done to one value, in the order of the fields. Parts for another type of value do nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Step {
    #[serde(rename = "use", skip_serializing_if = "Option::is_none")]
    pub shared: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub all: Vec<Step>,
    /// Of those that fit, the one that leaves the fewest nulls.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<Case>,
    #[serde(skip_serializing_if = "IndexSet::is_empty")]
    pub drop_null: IndexSet<String>,
    #[serde(skip_serializing_if = "IndexSet::is_empty")]
    pub parse_json: IndexSet<String>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub keys: IndexMap<String, Step>,
    /// For the keys that `keys` does not list.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_keys: Option<Box<Step>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub positions: Vec<Step>,
    /// For the items after `positions`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Box<Step>>,
}

/// One branch of a union.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Case {
    pub when: String,
    pub then: Step,
}

impl Step {
    pub fn is_empty(&self) -> bool {
        self.shared.is_none() && self.all.is_empty() && self.cases.is_empty() && !self.enters_a_value()
    }

    /// Whether it says anything about keys or items itself.
    pub fn enters_a_value(&self) -> bool {
        let marks_keys = !self.drop_null.is_empty() || !self.parse_json.is_empty();
        let enters_keys = !self.keys.is_empty() || self.other_keys.is_some();
        marks_keys || enters_keys || !self.positions.is_empty() || self.items.is_some()
    }

    /// Visits this step and every step inside it.
    fn each(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        let cases = self.cases.iter().map(|case| &case.then);
        let parts =
            self.keys.values().chain(&self.positions).chain(self.other_keys.as_deref()).chain(self.items.as_deref());
        for step in self.all.iter().chain(cases).chain(parts) {
            step.each(visit);
        }
    }
}

impl ToolPlan {
    /// Whether the arguments reach the tool as the model sends them.
    pub(crate) fn keeps_arguments(&self) -> bool {
        self.arguments.is_empty() && self.rename.is_empty() && self.unwrap.is_none()
    }

    /// What it undoes, one sentence for each kind of thing.
    pub(super) fn in_words(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if self.name != self.sent_as {
            let of_namespace = self.namespace.as_ref().map(|own| format!(" of `{own}`")).unwrap_or_default();
            sentences.push(format!("call `{}`{of_namespace} when the model calls `{}`", self.name, self.sent_as));
        }
        for (sent, own) in &self.rename {
            sentences.push(format!("rename `{sent}` back to `{own}`"));
        }
        let mut drops_nulls = false;
        let mut texts = IndexSet::new();
        for step in [&self.arguments].into_iter().chain(self.steps.values()) {
            step.each(&mut |step| {
                drops_nulls |= !step.drop_null.is_empty();
                texts.extend(step.parse_json.iter().map(|key| format!("parse `{key}` as JSON")));
            });
        }
        if drops_nulls {
            sentences.push("remove the nulls of optional arguments".to_owned());
        }
        sentences.extend(texts);
        if let Some(key) = &self.unwrap {
            sentences.push(format!("pass on only the value of `{key}`"));
        }
        sentences
    }
}
