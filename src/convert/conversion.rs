//! The result of converting one tool for one target.

use std::cell::LazyCell;
use std::sync::{Arc, OnceLock};

use bumpalo::Bump;
use enumset::EnumSet;
use self_cell::{MutBorrow, self_cell};
use serde_json::Value;

use super::finding::joined;
use super::job::{Job, Need};
use super::rules::{free_form, ref_recursive};
use super::{ArgumentPaths, Caveat, Converted, Converter, Finding, FindingKind, Objection, Options, ToolPlan, Verdict};
use crate::client::Fate;
use crate::json::{Json, Member};
use crate::load::{Tool, without_credentials};
use crate::rule::{Effect, Rule};
use crate::target::{AsIs, Target};

/// Bytes that hold what changes in most tools, so that the arena seldom grows.
const USUAL_ARENA: usize = 960;
/// Enough for a tree with children and grandchildren.
const USUAL_UNROLLING: usize = 2;

struct Inputs {
    converter: Converter,
    arena: MutBorrow<Bump>,
}

self_cell!(
    struct Cell {
        owner: Inputs,
        #[covariant]
        dependent: Converted,
    }
);

/// What the summary of an export says of every tool.
#[derive(Clone, Copy)]
struct Outline {
    verdict: Verdict,
    needs_restore: bool,
    caveats: EnumSet<Caveat>,
}

struct Shared {
    converter: Converter,
    /// A position in the converter's catalog.
    index: usize,
    /// Where there is an outline, the cell is filled only once more than that is asked for.
    outline: Option<Outline>,
    cell: OnceLock<Cell>,
}

/// A declaration with its verdict and findings. It shares what did not change with the input. Cloning is cheap.
#[derive(Clone)]
pub struct Conversion(Arc<Shared>);

/// An option that would give a rejected tool a declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WayOut {
    /// [`Options::unroll`].
    Unroll,
    /// [`Options::json_text`].
    JsonText,
    /// [`Options::non_strict`].
    NonStrict,
}

impl WayOut {
    /// `options` with this way out switched on.
    pub fn apply(self, options: &Options) -> Options {
        let mut options = options.clone();
        match self {
            Self::Unroll => options.unroll = options.unroll.or(Some(USUAL_UNROLLING)),
            Self::JsonText => options.json_text = true,
            Self::NonStrict => options.non_strict = true,
        }
        options
    }
}

impl Conversion {
    /// `index` is a position in the converter's catalog.
    pub(super) fn new(converter: &Converter, index: usize) -> Self {
        let conversion = Self::unconverted(converter, index, None);
        conversion.converted();
        conversion
    }

    /// Keeps only the outline of `converted`, so that its arena can be used again.
    pub(super) fn outlined(converter: &Converter, index: usize, converted: &Converted<'_>) -> Self {
        let outline = Outline {
            verdict: converted.verdict,
            needs_restore: converted.needs_restore(&converter.catalog().tools()[index]),
            caveats: converted.caveats(),
        };
        Self::unconverted(converter, index, Some(outline))
    }

    fn unconverted(converter: &Converter, index: usize, outline: Option<Outline>) -> Self {
        Self(Arc::new(Shared { converter: converter.clone(), index, outline, cell: OnceLock::new() }))
    }

    pub(crate) fn converted(&self) -> &Converted<'_> {
        let convert = || {
            let arena = MutBorrow::new(Bump::with_capacity(USUAL_ARENA));
            let inputs = Inputs { converter: self.converter().clone(), arena };
            Cell::new(inputs, |inputs| inputs.converter.convert_in(inputs.arena.borrow_mut(), self.index()))
        };
        self.0.cell.get_or_init(convert).borrow_dependent()
    }

    pub(crate) fn converter(&self) -> &Converter {
        &self.0.converter
    }

    /// The tool's position in its catalog.
    pub fn index(&self) -> usize {
        self.0.index
    }

    /// The input.
    pub fn tool(&self) -> &Tool {
        &self.converter().catalog().tools()[self.index()]
    }

    /// The target.
    pub fn target(&self) -> &Target {
        self.converter().target()
    }

    /// What the provider does with the tool unconverted.
    pub fn as_is(&self) -> AsIs {
        self.converted().as_is
    }

    /// How the declaration's meaning compares with the input's.
    pub fn verdict(&self) -> Verdict {
        self.0.outline.map_or_else(|| self.converted().verdict, |outline| outline.verdict)
    }

    /// What the client does with the tool; `None` unless the target is a route.
    pub fn fate(&self) -> Option<Fate> {
        self.converted().fate
    }

    /// Another tool of the same server that is fatal on this route, so that this one does not arrive either.
    pub fn lost_with(&self) -> Option<&Tool> {
        if self.fate()? == Fate::Sent { self.converter().fatal_tool_beside(self.tool()) } else { None }
    }

    /// The name that the model will call.
    pub fn name(&self) -> &str {
        self.converted().name
    }

    /// One element of the wire list, wrapper included, or for a response schema the request's own part; `None` when the tool is rejected.
    pub fn declaration(&self) -> Option<Value> {
        self.converted().declaration.map(Json::to_value)
    }

    /// The declaration for a report or a pane. A built-in tool can carry credentials, which are masked.
    pub(crate) fn shown_declaration<'a>(&'a self, arena: &'a Bump) -> Option<Json<'a>> {
        let declaration = self.converted().declaration?;
        Some(if self.converted().is_response { declaration } else { without_credentials(arena, declaration) })
    }

    /// The declaration's schema.
    pub fn schema(&self) -> Option<Value> {
        self.converted().schema.map(Json::to_value)
    }

    /// The field of the input that the target reads as its output schema.
    pub(crate) fn output_schema(&self) -> Option<&Member<'_>> {
        self.tool().definition().field(self.target().profile().wire.output_schema.as_deref()?)
    }

    /// Top-level arguments that were renamed, as old and new name.
    pub fn renamed_arguments(&self) -> &[(&str, &str)] {
        self.converted().renamed_arguments
    }

    /// The title of whoever accepts or refuses it. A tool that says `strict: true` meets its API's strict mode.
    pub(crate) fn provider_title(&self) -> &str {
        let (converted, target) = (self.converted(), self.target());
        let has_switched = converted.is_strict && !converted.is_response && !target.profile().strict;
        let strict_mode = if has_switched { self.converter().counterpart() } else { None };
        strict_mode.unwrap_or(target).provider_title()
    }

    /// The property of the declaration that holds the whole answer, where a response schema was wrapped.
    pub(crate) fn answer_key(&self) -> Option<&str> {
        self.converted().wrapper.filter(|_| self.converted().is_response)
    }

    pub(crate) fn has(&self, rule: &Rule) -> bool {
        self.converted().has(rule)
    }

    /// The rule and effect of each finding, without the cost of their words and places.
    pub fn rules(&self) -> impl Iterator<Item = (&'static Rule, Effect)> {
        self.converted().notes.iter().map(|note| (note.rule, note.effect))
    }

    /// Whether it has no declaration and that fails nothing: a built-in tool, or one that a client keeps for its app.
    pub fn is_left_out(&self) -> bool {
        self.converted().notes.iter().any(|note| note.rule.leaves_out())
    }

    /// Whether strict mode rejected it, and it is sent without on request.
    pub fn is_sent_non_strict(&self) -> bool {
        self.caveats().contains(Caveat::NonStrict)
    }

    pub(crate) fn caveats(&self) -> EnumSet<Caveat> {
        self.0.outline.map_or_else(|| self.converted().caveats(), |outline| outline.caveats)
    }

    /// How to turn the model's calls back into the tool's own terms; `None` when the tool is rejected.
    pub fn restore_plan(&self) -> Option<&ToolPlan> {
        self.converter().plan_or(self.index(), || self.make_plan())
    }

    /// Keeps nothing, as an export asks this of every tool.
    pub(super) fn make_plan(&self) -> Option<ToolPlan> {
        match self.0.cell.get() {
            Some(cell) => cell.borrow_dependent().plan(self.tool()),
            None => self.converter().convert_in(&Bump::new(), self.index()).plan(self.tool()),
        }
    }

    /// Whether calls must go through [`restore`](Self::restore) before they reach the tool.
    pub fn needs_restore(&self) -> bool {
        self.0.outline.map_or_else(|| self.converted().needs_restore(self.tool()), |outline| outline.needs_restore)
    }

    /// What restoring undoes, in words.
    pub fn restore_steps(&self) -> Vec<String> {
        self.restore_plan().map(ToolPlan::in_words).unwrap_or_default()
    }

    /// Every change and risk, in the input's order, without witnesses.
    pub fn findings(&self) -> Vec<Finding> {
        let (tool, notes) = (self.tool(), self.converted().notes);
        if notes.is_empty() {
            return Vec::new();
        }
        let input = tool.definition().schema.map(ArgumentPaths::new);
        // Few findings are in the output schema, which can be the larger by far.
        let output = LazyCell::new(|| self.output_schema().map(|field| ArgumentPaths::new(field.value)));
        let finding = |note: &super::Note| {
            let position = tool.position(note.at);
            let holds = |paths: &&ArgumentPaths| paths.index().value(note.at).is_some();
            let in_input = input.as_ref().filter(holds);
            let in_output = if in_input.is_none() { output.as_ref().filter(holds) } else { None };
            let objection =
                Objection::of(note, self.provider_title(), in_input.or(in_output).map(ArgumentPaths::index));
            Finding {
                rule: note.rule,
                pointer: in_input.map(|paths| paths.index().pointer(note.at)).unwrap_or_default(),
                output_pointer: in_output.map(|paths| paths.index().pointer(note.at)),
                argument: match in_output {
                    Some(paths) => joined("outputSchema", &paths.at(note.at)),
                    None => in_input.map(|paths| paths.at(note.at)).unwrap_or_default(),
                },
                line: position.line,
                column: position.column,
                effect: note.effect,
                as_is: note.as_is(),
                citation: note.citation(),
                message: note.message_with(objection.as_ref()),
                needed_by: note.claim.owners().iter().map(|owner| owner.id.clone()).collect(),
                chain: note.chain.iter().map(|link| link.text().to_owned()).collect(),
                witness: None,
                exact_on: None,
                origin: note.at,
                kind: FindingKind::of(note, self.target()),
                objection,
                outcome: note.outcome(),
            }
        };
        notes.iter().map(finding).collect()
    }

    fn verdict_with(&self, target: &Target, options: &Options) -> Verdict {
        let (arena, counterpart) = (Bump::new(), target.counterpart());
        let tool = self.tool().definition();
        let counterpart = counterpart.as_ref();
        let job = Job { arena: &arena, tool, new_name: None, options, target, counterpart, need: Need::Verdict };
        job.run().verdict
    }

    /// A target of the same provider that takes this tool exactly, with the same options.
    pub fn exact_sibling(&self) -> Option<Target> {
        let mut providers = self.target().siblings().filter(|sibling| !sibling.is_route());
        providers.find(|sibling| self.verdict_with(sibling, self.converter().options()) == Verdict::Exact)
    }

    /// The options that would each give this rejected tool a declaration, with the verdict that it would get.
    pub fn ways_out(&self) -> Vec<(WayOut, Verdict)> {
        let mut ways = Vec::new();
        if self.fate().is_some() {
            return ways;
        }
        for (way, may_help) in [
            (WayOut::Unroll, self.has(&ref_recursive::RULE)),
            (WayOut::JsonText, self.has(&free_form::RULE)),
            (WayOut::NonStrict, self.verdict() == Verdict::Rejected),
        ] {
            if !may_help {
                continue;
            }
            let verdict = self.verdict_with(self.target(), &way.apply(self.converter().options()));
            if verdict != Verdict::Rejected {
                ways.push((way, verdict));
            }
        }
        ways
    }
}
