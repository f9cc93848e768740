//! The stages at which a rule can act.

use std::sync::LazyLock;

use super::HOOKS;
use crate::convert::draft::Draft;
use crate::convert::lower::{Barred, Lowering};
use crate::json::{Json, Keywords};
use crate::schema::{Node, Place};

type OnDocument = for<'a> fn(&mut Lowering<'a>, Json<'a>) -> Json<'a>;
type OnRoot = for<'a> fn(&mut Lowering<'a>, Node<'a>) -> Option<Json<'a>>;
type OnForm = for<'a> fn(&mut Lowering<'a>, Node<'a>, Place) -> Option<Json<'a>>;
type OnNode = for<'a> fn(&mut Lowering<'a>, &mut Node<'a>, Place);
type OnBarred = for<'a> fn(&mut Lowering<'a>, &mut Node<'a>, Barred<'a>) -> bool;
type OnTool = fn(&mut Draft<'_>);

/// A function of a rule, and when it is called. The stages come in this order.
#[derive(Clone, Copy)]
pub(crate) enum Hook {
    /// Once, on the whole schema, if it uses one of the keywords.
    Document(Keywords, OnDocument),
    /// On the root. The first to give a rewrite wins, and the result starts over.
    Root(OnRoot),
    /// Likewise on each node that has one of the keywords. `Type` stands for a list of types, or none.
    Form(Keywords, OnForm),
    /// On each node whose form is settled.
    Prepare(OnNode),
    /// On each of these keywords that the target bars, until one says that it has dealt with it.
    Remedy(Keywords, OnBarred),
    /// On each node that holds only what the target takes. Its children are lowered next.
    Complete(OnNode),
    /// On each node whose children are lowered, before its description is written.
    Finish(OnNode),
    /// Once, on the lowered schema. The result is then checked against the dialect.
    Output(OnDocument),
    /// Once, on the declaration around the schema.
    Tool(OnTool),
}

/// A hook that is called only for some keywords.
pub(crate) struct Triggered<F> {
    pub keywords: Keywords,
    pub apply: F,
}

/// The hooks of all rules, by stage.
#[derive(Default)]
pub(crate) struct Stages {
    pub document: Vec<Triggered<OnDocument>>,
    pub root: Vec<OnRoot>,
    pub form: Vec<Triggered<OnForm>>,
    pub prepare: Vec<OnNode>,
    pub remedy: Vec<Triggered<OnBarred>>,
    pub complete: Vec<OnNode>,
    pub finish: Vec<OnNode>,
    pub output: Vec<OnDocument>,
    pub tool: Vec<OnTool>,
}

pub(crate) fn stages() -> &'static Stages {
    static STAGES: LazyLock<Stages> = LazyLock::new(|| {
        let mut stages = Stages::default();
        for &hook in HOOKS.iter().copied().flatten() {
            match hook {
                Hook::Document(keywords, apply) => stages.document.push(Triggered { keywords, apply }),
                Hook::Root(apply) => stages.root.push(apply),
                Hook::Form(keywords, apply) => stages.form.push(Triggered { keywords, apply }),
                Hook::Prepare(apply) => stages.prepare.push(apply),
                Hook::Remedy(keywords, apply) => stages.remedy.push(Triggered { keywords, apply }),
                Hook::Complete(apply) => stages.complete.push(apply),
                Hook::Finish(apply) => stages.finish.push(apply),
                Hook::Output(apply) => stages.output.push(apply),
                Hook::Tool(apply) => stages.tool.push(apply),
            }
        }
        stages
    });
    &STAGES
}
