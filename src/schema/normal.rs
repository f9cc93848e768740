//! The normal form: a schema of any draft or dialect, repaired and resolved once for every target.

use std::sync::OnceLock;

use bumpalo::Bump;

use super::repair::{Repair, Repairer};
use super::{Builder, References, Shape, Shapes, Totals, Types, spelling, survey};
use crate::json::{Json, Keyword, Keywords};
use crate::rule::Effect;

/// A root, with references that lead into it.
#[derive(Clone)]
pub(crate) struct Form<'a> {
    pub root: Json<'a>,
    pub references: References<'a>,
}

/// Every keyword holds the right kind of value, and is spelled as in 2020-12. Nodes keep the input's origins.
#[derive(Clone)]
pub(crate) struct NormalForm<'a> {
    pub input: Json<'a>,
    /// What lowering starts from. It keeps the [spellings](super::spelling) that some targets read.
    pub written: Form<'a>,
    /// The same without those spellings, where it has any.
    respelled: Option<Form<'a>>,
    pub repairs: &'a [Repair<'a>],
    /// Every keyword that the input or its repairs use.
    pub uses: Keywords,
    /// Whether the root's type is in upper case, so that new types should be too.
    pub is_upper_case: bool,
    is_ordinary: bool,
    surveyed: OnceLock<(Shapes, Totals)>,
}

impl<'a> NormalForm<'a> {
    /// In a protobuf message, keys may be in snake case.
    pub fn new(arena: &'a Bump, input: Json<'a>, is_protobuf: bool) -> Self {
        let is_upper_case = input.keyword(Keyword::Type).and_then(Json::as_str) == Some("OBJECT");
        let mut repairer = Repairer::new(arena, input, is_protobuf || is_upper_case);
        repairer.build.style.upper_case_types = is_upper_case;
        let root = repairer.repair_document(input);
        let written = Form { root, references: repairer.build.references };
        let mut respelled = None;
        if repairer.has_other_spellings {
            let mut build = Builder::new(arena, written.references.clone());
            let mut references = written.references.clone();
            let root = references.rewrite(arena, root, &mut |schema| spelling::respell_all(&mut build, schema));
            respelled = Some(Form { root, references });
        }
        // A repair may have moved the node that a pointer names, left text for a description, or found a root
        // that takes no call. Lowering has to see to those.
        let are_repairs_final = written.references.is_empty()
            && !repairer.uses.contains(Keyword::Described)
            && Types::declared(root) == Types::OBJECT;
        let is_settled = repairer.repairs.is_empty() || are_repairs_final;
        Self {
            is_ordinary: root.is_object() && is_settled && respelled.is_none() && written.references.are_simple(),
            input,
            written,
            respelled,
            repairs: arena.alloc_slice_copy(&repairer.repairs),
            uses: repairer.uses,
            is_upper_case,
            surveyed: OnceLock::new(),
        }
    }

    /// Plain JSON Schema 2020-12, for validating and comparing.
    pub fn plain(&self) -> &Form<'a> {
        self.respelled.as_ref().unwrap_or(&self.written)
    }

    pub fn has_other_spellings(&self) -> bool {
        self.respelled.is_some()
    }

    /// Whether a target that minds none of its keywords and shapes can take the written form as it is.
    pub fn is_ordinary(&self) -> bool {
        self.is_ordinary
    }

    /// Whether some part could not be read, so that the meaning is not fully known.
    pub fn is_partial(&self) -> bool {
        self.repairs.iter().any(|repair| repair.effect != Effect::None)
    }

    /// The shapes that occur anywhere in the written form.
    pub fn shapes(&self) -> Shapes {
        self.surveyed().0
    }

    pub fn totals(&self) -> Totals {
        self.surveyed().1
    }

    fn surveyed(&self) -> &(Shapes, Totals) {
        self.surveyed.get_or_init(|| {
            let mut shapes = Shapes::empty();
            let totals = survey(self.written.root, &mut |site| {
                shapes |= site.shapes(shapes.complement());
                // A target that takes only enums of strings minds the type too: `{"type": "boolean", "enum": ["yes"]}`.
                if site.keywords.contains(Keyword::Enum) && !site.may_be(Types::STRING) {
                    shapes |= Shape::NonStringEnum;
                }
            });
            (shapes, totals)
        })
    }
}
