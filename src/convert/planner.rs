//! Reads the restore plan off a lowered schema, on whose properties the rules left their marks.

use bumpalo::Bump;
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::{Case, Converted, Step, ToolPlan, Verdict};
use crate::json::Keyword::*;
use crate::json::{Json, Member, Origin};
use crate::load::Tool;
use crate::meaning::Flattener;
use crate::schema::vocabulary::{DEFINITIONS, UNIONS};
use crate::schema::{NormalForm, References, Types, walk};

fn is_marked(property: &Member<'_>) -> bool {
    property.marks.filler_null || property.marks.json_text
}

/// Whether a value of `schema` can hold a marked property, references aside.
fn holds_marks(schema: Json<'_>) -> bool {
    let mut found = schema.properties().iter().any(is_marked);
    for member in schema.among(walk::HOLDS_SCHEMAS - DEFINITIONS) {
        walk::each_child(member, |_, child| found = found || holds_marks(child));
    }
    found
}

impl Converted<'_> {
    /// `None` where the tool is rejected.
    pub fn plan(&self, tool: &Tool) -> Option<ToolPlan> {
        if !self.is_sent {
            return None;
        }
        let mut plan = ToolPlan {
            sent_as: self.name.to_owned(),
            name: tool.name().to_owned(),
            namespace: tool.namespace().map(str::to_owned),
            rename: self.renamed_arguments.iter().map(|&(own, sent)| (sent.to_owned(), own.to_owned())).collect(),
            unwrap: self.wrapper.map(str::to_owned),
            ..ToolPlan::default()
        };
        if let Some(schema) = self.schema.filter(|_| self.may_have_marks) {
            let arena = Bump::new();
            let normal = NormalForm::new(&arena, schema.renumbered(&arena), false);
            Planner::new(&normal.plain().references).fill(normal.plain().root, &mut plan);
        }
        Some(plan)
    }

    /// Whether its plan does anything. Nearly always that shows without making the plan.
    pub fn needs_restore(&self, tool: &Tool) -> bool {
        // A client maps names back itself.
        if self.verdict == Verdict::Rejected || self.fate.is_some() {
            return false;
        }
        if self.name != tool.name() || !self.renamed_arguments.is_empty() || self.wrapper.is_some() {
            return true;
        }
        self.may_have_marks
            && (self.schema.is_some_and(holds_marks) || self.plan(tool).is_some_and(|plan| !plan.keeps_arguments()))
    }
}

impl ToolPlan {
    /// Undoes the marks of a schema whose nodes have origins of their own, and does nothing else.
    pub(crate) fn of_marked<'a>(root: Json<'a>, references: &References<'a>) -> Self {
        let mut plan = Self::default();
        Planner::new(references).fill(root, &mut plan);
        plan
    }
}

struct Planner<'r, 'a> {
    references: &'r References<'a>,
    /// The targets of references in which, or behind which, there is a mark.
    marked_targets: FxHashSet<Origin>,
    /// Those of them that a step uses.
    used: IndexSet<Origin>,
    guards: Flattener<'r, 'a>,
}

fn step_name(position: usize) -> String {
    format!("step{}", position + 1)
}

impl<'r, 'a> Planner<'r, 'a> {
    fn new(references: &'r References<'a>) -> Self {
        let mut targets: FxHashSet<_> = references.links().iter().filter_map(|link| link.target.ok()).collect();
        targets.retain(|at| references.schema_at(*at).is_some_and(holds_marks));
        let marked_targets = references.leading_to(targets);
        Self { references, marked_targets, used: IndexSet::new(), guards: Flattener::new(references) }
    }

    fn fill(mut self, root: Json<'a>, plan: &mut ToolPlan) {
        plan.arguments = self.step(root);
        // Planning one shared step can call for more.
        while let Some(target) = self.used.get_index(plan.steps.len()).and_then(|at| self.references.schema_at(*at)) {
            plan.steps.insert(step_name(plan.steps.len()), self.step(target));
        }
        plan.schemas = self.guards.definitions();
    }

    fn step(&mut self, schema: Json<'a>) -> Step {
        let mut step = Step::default();
        if let Some(target) = self.references.target_of(schema)
            && self.marked_targets.contains(&target.at.input())
        {
            step.shared = Some(step_name(self.used.insert_full(target.at.input()).0));
        }
        step.all = schema.list(AllOf).iter().map(|part| self.step(*part)).collect();
        for union in schema.among(UNIONS) {
            step.all.push(self.union(union.value.items()));
        }
        step.all.retain(|part| !part.is_empty());
        self.plan_keys(schema, &mut step);
        self.plan_items(schema, &mut step);
        if step.all.len() == 1 && step.shared.is_none() && !step.enters_a_value() {
            return step.all.swap_remove(0);
        }
        step
    }

    fn inner_step(&mut self, schema: Option<Json<'a>>) -> Option<Box<Step>> {
        let step = self.step(schema?);
        if step.is_empty() { None } else { Some(Box::new(step)) }
    }

    fn plan_keys(&mut self, schema: Json<'a>, step: &mut Step) {
        step.other_keys = self.inner_step(schema.keyword(AdditionalProperties));
        for property in schema.properties() {
            if property.marks.filler_null {
                step.drop_null.insert(property.key.to_owned());
            }
            if property.marks.json_text {
                step.parse_json.insert(property.key.to_owned());
            }
            let own = self.step(property.value);
            if !own.is_empty() || step.other_keys.is_some() {
                step.keys.insert(property.key.to_owned(), own);
            }
        }
    }

    fn plan_items(&mut self, schema: Json<'a>, step: &mut Step) {
        step.items = self.inner_step(schema.keyword(Items));
        let positions: Vec<_> = schema.list(PrefixItems).iter().map(|item| self.step(*item)).collect();
        if step.items.is_some() || positions.iter().any(|position| !position.is_empty()) {
            step.positions = positions;
        }
    }

    fn union(&mut self, branches: &[Json<'a>]) -> Step {
        let types = |branch: &Json<'a>| Types::possible(self.references.follow(*branch));
        let count = |kind| branches.iter().filter(|branch| types(branch).meets(kind)).count();
        // One branch for objects and one for arrays, as in "an object or null", need no test.
        let is_told_by_type = count(Types::OBJECT) <= 1 && count(Types::ARRAY) <= 1;
        let containers: Vec<_> =
            branches.iter().filter(|branch| types(branch).meets(Types::OBJECT | Types::ARRAY)).collect();
        let mut steps: Vec<_> = containers.iter().map(|branch| self.step(**branch)).collect();
        if is_told_by_type || steps.iter().all(Step::is_empty) {
            steps.retain(|step| !step.is_empty());
            return if steps.len() == 1 { steps.swap_remove(0) } else { Step { all: steps, ..Step::default() } };
        }
        let case = |(branch, then): (&Json<'a>, Step)| Case {
            when: self.guards.define(self.references.follow(*branch)),
            then,
        };
        Step { cases: containers.into_iter().zip(steps).map(case).collect(), ..Step::default() }
    }
}
