//! Lowering: from a normal form to the same schema in a dialect, with a note for every difference.
//!
//! This folder walks the schema and calls the rules at their [stages](super::rules::Hook). It changes nothing itself
//! but what follows from a child's change.

mod children;
mod definitions;
mod keywords;
mod node;
mod properties;
mod respell;

use bumpalo::Bump;
use rustc_hash::FxHashSet;

pub(super) use self::children::Impossible;
pub(super) use self::definitions::{Definitions, Pass, Relocation};
pub(super) use self::keywords::Barred;
pub(super) use self::properties::RequiredNames;
use super::notes::Notes;
use super::rules::{
    self, Stages, claims_conflict, constraint_described, expansion_limit, limit_passed, ref_inlined, ref_moved,
};
use crate::json::{Json, Keyword, Keywords, Member, Origin};
use crate::schema::{Builder, Expansion, Limits, Node, NormalForm, Place, Role, Shape, Site, survey};
use crate::target::{Claim, Dialect, ReferenceUse};

/// The ways out that are in force. They are only after a rejection.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct WaysOut {
    pub unroll: Option<usize>,
    pub json_text: bool,
}

/// What a schema is lowered into, and how far that may go.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub arena: &'a Bump,
    pub dialect: &'a Dialect,
    pub role: Role,
    pub limits: Limits,
    pub ways_out: WaysOut,
}

pub(crate) struct Lowered<'a> {
    /// `None` where lowering stopped half way.
    pub schema: Option<Json<'a>>,
    pub notes: Notes<'a>,
    /// Old and new name.
    pub renamed_arguments: &'a [(&'a str, &'a str)],
    /// A description that the root may not have.
    pub root_description: Option<&'a str>,
    pub may_have_marks: bool,
}

impl<'a> Lowered<'a> {
    pub fn nothing(notes: Notes<'a>) -> Self {
        Self { schema: None, notes, renamed_arguments: &[], root_description: None, may_have_marks: false }
    }
}

/// The state of lowering one schema, which every rule is given.
pub(crate) struct Lowering<'a> {
    pub build: Builder<'a>,
    /// The dialect at the node that is being lowered.
    pub dialect: &'a Dialect,
    root_dialect: &'a Dialect,
    /// What becomes of this schema's references.
    pub references: ReferenceUse,
    pub role: Role,
    pub ways_out: WaysOut,
    pub notes: Notes<'a>,
    /// The schema as written.
    pub input: Json<'a>,
    /// Every keyword that it uses.
    pub uses: Keywords,
    pub definitions: Definitions<'a>,
    pub renamed_arguments: &'a [(&'a str, &'a str)],
    pub root_description: Option<&'a str>,
    pub may_have_marks: bool,
    /// The targets of references whose meaning this dialect changes; worked out on first need.
    changed_targets: Option<FxHashSet<Origin>>,
    stages: &'static Stages,
}

pub(super) fn lower<'a>(normal: &NormalForm<'a>, setting: Setting<'a>) -> Lowered<'a> {
    lower_with(normal, setting, Pass::default())
}

fn lower_with<'a>(normal: &NormalForm<'a>, setting: Setting<'a>, pass: Pass<'a>) -> Lowered<'a> {
    let mut lowering = Lowering::new(normal, setting, pass);
    let mut root = lowering.respell(normal);
    let needs_rules = pass.relocation != Relocation::None
        || pass.inlined_for.is_some()
        || lowering.root_place() != Place::Root
        || !normal.is_ordinary()
        || !setting.dialect.passes_over(normal);
    if needs_rules {
        root = lowering.lower_document(root);
    }
    if lowering.build.expansion.is_stopped() {
        expansion_limit::reject(&mut lowering, &[], Claim::NONE);
        return Lowered::nothing(lowering.notes);
    }
    for rule in &lowering.stages.output {
        root = rule(&mut lowering, root);
    }
    // Where nothing is watched, nothing is barred, and the input's own survey has said so.
    if !needs_rules && root.is(normal.written.root) {
        limit_passed::check(&mut lowering, root, normal.totals());
        return lowering.finish(root);
    }
    if let Some(relocation) = ref_moved::relocation_needed(&lowering, root) {
        return lower_with(normal, setting, Pass { relocation, ..pass });
    }
    // What is wrong with a tool that is not sent has been said, but for the limits that it passes.
    if lowering.notes.is_rejected() {
        limit_passed::check(&mut lowering, root, survey(root, &mut |_| {}));
        return lowering.finish(root);
    }
    let (violations, totals) = setting.dialect.violations(setting.arena, root);
    if let Some(claim) = ref_inlined::mends_one_of(&lowering, &violations) {
        return lower_with(normal, setting, Pass { inlined_for: Some(claim), ..pass });
    }
    limit_passed::check(&mut lowering, root, totals);
    claims_conflict::check(&mut lowering, &violations);
    lowering.finish(root)
}

fn reference_use(normal: &NormalForm<'_>, dialect: &Dialect, pass: Pass<'_>) -> ReferenceUse {
    if pass.inlined_for.is_some() {
        return ReferenceUse::Inlined;
    }
    if normal.written.references.is_empty() || !dialect.keeps_references_in_items() {
        return dialect.references;
    }
    let mut is_any_outside = false;
    survey(normal.written.root, &mut |site| {
        is_any_outside |= !site.is_in_items && site.keywords.contains(Keyword::Ref)
    });
    if is_any_outside { dialect.references } else { ReferenceUse::Kept }
}

impl<'a> Lowering<'a> {
    fn new(normal: &NormalForm<'a>, setting: Setting<'a>, pass: Pass<'a>) -> Self {
        let mut build = Builder::new(setting.arena, normal.written.references.clone());
        build.style = setting.dialect.style(normal);
        build.expansion = Expansion::new(setting.limits);
        Self {
            build,
            dialect: setting.dialect,
            root_dialect: setting.dialect,
            references: reference_use(normal, setting.dialect, pass),
            role: setting.role,
            ways_out: setting.ways_out,
            notes: Notes::new(setting.arena),
            input: normal.input,
            uses: normal.uses,
            definitions: Definitions::new(pass),
            renamed_arguments: &[],
            root_description: None,
            may_have_marks: false,
            changed_targets: None,
            stages: rules::stages(),
        }
    }

    /// Where an answer may be any value and nothing can refer to it, its root is a schema like any other.
    fn root_place(&self) -> Place {
        let is_free = self.role == Role::Response && !self.dialect.minds(Shape::RootUntyped);
        if is_free && self.dialect.bars_keyword(Keyword::Ref) { Place::Inner } else { Place::Root }
    }

    fn finish(self, schema: Json<'a>) -> Lowered<'a> {
        Lowered {
            schema: Some(schema),
            notes: self.notes,
            renamed_arguments: self.renamed_arguments,
            root_description: self.root_description,
            may_have_marks: self.may_have_marks,
        }
    }

    /// Runs `step` under another dialect.
    fn under<T>(&mut self, dialect: &'a Dialect, step: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.dialect, dialect);
        let result = step(self);
        self.dialect = outer;
        result
    }

    /// The claim against `shape`, if it has to change at `at`. Otherwise that gets a warning, if there is cause.
    pub fn objects_to(&mut self, shape: Shape, at: Origin) -> Option<&'a Claim> {
        self.notes.objection(self.dialect.shape(shape), at, "")
    }

    /// Like [`objects_to`](Self::objects_to), if the node has that shape.
    #[inline(always)]
    pub fn objects_to_node(&mut self, shape: Shape, node: Node<'a>, place: Place, at: Origin) -> Option<&'a Claim> {
        if self.dialect.minds(shape) && Site::new(node.json(), place).is(shape) {
            self.objects_to(shape, at)
        } else {
            None
        }
    }

    /// Why references cannot stay.
    pub fn against_references(&self) -> &'a Claim {
        self.definitions.inlined_for.unwrap_or(self.dialect.keyword(Keyword::Ref))
    }

    pub fn objects_to_keyword(&mut self, member: Member<'a>) -> Option<&'a Claim> {
        self.notes.objection(self.dialect.keyword(member.keyword), member.at, member.key)
    }

    /// [`Builder::merge`], with a note for what it had to give up.
    pub fn merge(&mut self, outer: Json<'a>, inner: Json<'a>) -> Json<'a> {
        let merged = self.build.merge(outer, inner);
        constraint_described::note_set_aside(self);
        merged
    }

    /// Likewise [`Builder::merge_beside`].
    pub fn merge_beside(&mut self, node: Node<'a>, inner: Json<'a>) -> Json<'a> {
        let merged = self.build.merge_beside(node, inner);
        constraint_described::note_set_aside(self);
        merged
    }

    /// Applies `change` to every schema of the document, children first, and keeps the references in step.
    pub fn rewrite_document(&mut self, root: Json<'a>, change: fn(&mut Self, Node<'a>) -> Json<'a>) -> Json<'a> {
        let (arena, mut references) = (self.build.arena, self.build.references.clone());
        let root = references.rewrite(arena, root, &mut |schema| change(self, Node::new(arena, schema)));
        self.build.references = references;
        root
    }
}
