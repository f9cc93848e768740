//! The result of converting one tool for one target.

use std::sync::Arc;

use bumpalo::Bump;
use self_cell::{MutBorrow, self_cell};
use serde_json::Value;

use super::declaration::{BUILT_IN_LEFT_OUT, CUSTOM_AS_FUNCTION, Converted, Job, SENT_NON_STRICT};
use super::rules::{FREE_FORM, OPTIONAL_AS_NULL, REF_RECURSIVE, SENT_AS_JSON_TEXT};
use super::{Converter, Effect, Finding, Options, Rule, Verdict};
use crate::json::{Index, Json};
use crate::load::{Tool, without_credentials};
use crate::target::{AsIs, Target};

/// Bytes that hold what changes in most tools, so that the arena seldom grows.
const USUAL_ARENA: usize = 960;

struct Inputs {
    converter: Converter,
    index: usize,
    arena: MutBorrow<Bump>,
}

self_cell!(
    struct Cell {
        owner: Inputs,
        #[covariant]
        dependent: Converted,
    }
);

/// A declaration with its verdict and findings. It shares what did not change with the input. Cloning is cheap.
#[derive(Clone)]
pub struct Conversion(Arc<Cell>);

/// An option that would give a rejected tool a declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
            Self::Unroll => options.unroll = options.unroll.or(Some(2)),
            Self::JsonText => options.json_text = true,
            Self::NonStrict => options.non_strict = true,
        }
        options
    }
}

impl Conversion {
    /// `index` is a position in the converter's catalog.
    pub(super) fn new(converter: &Converter, index: usize) -> Self {
        let inputs =
            Inputs { converter: converter.clone(), index, arena: MutBorrow::new(Bump::with_capacity(USUAL_ARENA)) };
        Self(Arc::new(Cell::new(inputs, |inputs| inputs.converter.job(inputs.arena.borrow_mut(), index).run())))
    }

    pub(crate) fn converted(&self) -> &Converted<'_> {
        self.0.borrow_dependent()
    }

    fn converter(&self) -> &Converter {
        &self.0.borrow_owner().converter
    }

    /// The tool's position in its catalog.
    pub fn index(&self) -> usize {
        self.0.borrow_owner().index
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
        self.converted().verdict
    }

    /// The name that the model will call.
    pub fn name(&self) -> &str {
        self.converted().name
    }

    /// One element of the wire list, wrapper included; `None` when the tool is rejected.
    pub fn declaration(&self) -> Option<Value> {
        self.converted().declaration.map(Json::to_value)
    }

    /// The declaration for a report or a pane. A built-in tool can carry credentials, which are masked.
    pub(crate) fn shown_declaration<'a>(&'a self, arena: &'a Bump) -> Option<Json<'a>> {
        self.converted().declaration.map(|declaration| without_credentials(arena, declaration))
    }

    /// The declaration's schema.
    pub fn schema(&self) -> Option<Value> {
        self.converted().schema.map(Json::to_value)
    }

    /// Top-level arguments that were renamed, as old and new name.
    pub fn renamed_arguments(&self) -> &[(&str, &str)] {
        &self.converted().renamed_arguments
    }

    pub(crate) fn has(&self, rule: &Rule) -> bool {
        self.converted().notes.iter().any(|note| note.rule == rule)
    }

    /// The rule and effect of each finding, without the cost of their words and places.
    pub fn rules(&self) -> impl Iterator<Item = (&'static Rule, Effect)> {
        self.converted().notes.iter().map(|note| (note.rule, note.effect))
    }

    /// Whether this is a built-in tool that has no declaration here, which fails nothing.
    pub fn is_left_out(&self) -> bool {
        self.has(&BUILT_IN_LEFT_OUT)
    }

    /// Whether strict mode rejected it, and it is sent without on request.
    pub fn is_sent_non_strict(&self) -> bool {
        self.has(&SENT_NON_STRICT)
    }

    /// Whether calls must go through [`restore`](Self::restore) before they reach the tool.
    pub fn needs_restore(&self) -> bool {
        self.verdict() != Verdict::Rejected
            && (self.name() != self.tool().name()
                || !self.renamed_arguments().is_empty()
                || [&OPTIONAL_AS_NULL, &SENT_AS_JSON_TEXT, &CUSTOM_AS_FUNCTION].iter().any(|rule| self.has(rule)))
    }

    /// What restoring undoes, in words.
    pub fn restore_steps(&self) -> Vec<String> {
        let name = (self.name() != self.tool().name())
            .then(|| format!("call `{}` when the model calls `{}`", self.tool().name(), self.name()));
        let arguments = self.renamed_arguments().iter().map(|(old, new)| format!("rename `{new}` back to `{old}`"));
        let nulls = self.has(&OPTIONAL_AS_NULL).then(|| "remove the nulls of optional arguments".to_owned());
        let texts = self
            .converted()
            .notes
            .iter()
            .filter(|note| note.rule == &SENT_AS_JSON_TEXT)
            .map(|note| format!("parse `{}` as JSON", note.detail));
        let custom = self.has(&CUSTOM_AS_FUNCTION).then(|| "pass `input` on as bare text".to_owned());
        name.into_iter()
            .chain(arguments)
            .chain(nulls)
            .chain(texts)
            .chain(custom)
            .filter(|_| self.needs_restore())
            .collect()
    }

    /// Every change and risk, in the input's order, without witnesses.
    pub fn findings(&self) -> Vec<Finding> {
        let (tool, notes) = (self.tool(), &self.converted().notes);
        let index = tool.definition().schema.filter(|_| !notes.is_empty()).map(Index::new);
        let finding = |note: &super::Note| {
            let position = tool.position(note.at);
            Finding {
                rule: note.rule,
                pointer: index.as_ref().map(|index| index.pointer(note.at)).unwrap_or_default(),
                line: position.line,
                column: position.column,
                effect: note.effect,
                as_is: note.basis.standing.as_is(),
                citation: note.citation(),
                message: note.message(self.target().title()),
                chain: note.chain.iter().map(|(_, text)| (*text).to_owned()).collect(),
                witness: None,
                exact_on: None,
                origin: note.at,
            }
        };
        notes.iter().map(finding).collect()
    }

    /// The findings with witnesses, and with a sibling target that takes the tool exactly. This runs a validator.
    pub fn explained_findings(&self) -> Vec<Finding> {
        let mut findings = self.findings();
        if self.verdict() == Verdict::Exact || self.is_left_out() {
            return findings;
        }
        crate::call::add_witnesses(self, &mut findings);
        if let Some(sibling) = self.exact_sibling() {
            findings
                .iter_mut()
                .filter(|finding| finding.effect != Effect::None)
                .for_each(|finding| finding.exact_on = Some(sibling.id().to_owned()));
        }
        findings
    }

    fn verdict_with(&self, target: &Target, options: &Options) -> Verdict {
        let (arena, counterpart) = (Bump::new(), target.counterpart());
        let counterpart = counterpart.as_ref().map(Target::profile);
        Job { arena: &arena, tool: self.tool(), new_name: None, options, profile: target.profile(), counterpart }
            .run()
            .verdict
    }

    /// A target of the same provider that takes this tool exactly.
    pub fn exact_sibling(&self) -> Option<Target> {
        self.target().siblings().find(|sibling| self.verdict_with(sibling, &Options::default()) == Verdict::Exact)
    }

    /// The options that would each give this rejected tool a declaration, with the verdict that it would get.
    pub fn ways_out(&self) -> Vec<(WayOut, Verdict)> {
        let is_rejected = self.verdict() == Verdict::Rejected;
        let plausible = [
            (WayOut::Unroll, self.has(&REF_RECURSIVE)),
            (WayOut::JsonText, self.has(&FREE_FORM)),
            (WayOut::NonStrict, is_rejected),
        ];
        let tried = plausible
            .into_iter()
            .filter(|way| way.1)
            .map(|(way, _)| (way, self.verdict_with(self.target(), &way.apply(self.converter().options()))));
        tried.filter(|(_, verdict)| *verdict != Verdict::Rejected).collect()
    }
}
