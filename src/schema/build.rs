//! Makes new schemas, in the spelling that their reader takes.

use bumpalo::Bump;

use super::vocabulary::{CONSTRAINTS, DEFINITIONS, IDENTIFIERS, IN_PLACE, UNEVALUATED};
use super::{Expansion, Node, References, Types};
use crate::json::Keyword::{self, *};
use crate::json::{Json, Kind, Member, Origin};

/// How "or null" is said.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum NullSpelling {
    /// OpenAPI's `nullable: true`.
    Keyword,
    /// `null` in a list of types, or a branch where a list cannot say it.
    #[default]
    TypeList,
    /// Always a branch of `anyOf`.
    Branch,
}

/// How new parts of a schema are written. The default is plain JSON Schema 2020-12.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Style {
    pub nulls: NullSpelling,
    pub upper_case_types: bool,
    /// Whether nothing may stand beside `anyOf`.
    pub bare_unions: bool,
    /// Whether `{}` is not taken to include null, as where null is no type but a flag.
    pub any_value_lacks_null: bool,
    /// The members that all enums together may have.
    pub most_enum_values: Option<usize>,
}

/// What making schemas needs, and what it has used up.
pub(crate) struct Builder<'a> {
    pub arena: &'a Bump,
    pub references: References<'a>,
    pub style: Style,
    pub expansion: Expansion,
    /// The members of the enums that were kept so far.
    pub enum_values: usize,
    /// The `unevaluated…` keywords that merging could not keep. Whoever asked for the merge must own up to them.
    pub set_aside: Vec<Member<'a>>,
}

/// The schema that nothing fits.
pub(crate) fn never<'a>(from: Origin) -> Json<'a> {
    Kind::Bool(false).made(from)
}

impl<'a> Builder<'a> {
    pub fn new(arena: &'a Bump, references: References<'a>) -> Self {
        Self {
            arena,
            references,
            style: Style::default(),
            expansion: Expansion::default(),
            enum_values: 0,
            set_aside: Vec::new(),
        }
    }

    pub fn node(&self, schema: Json<'a>) -> Node<'a> {
        Node::new(self.arena, schema)
    }

    pub fn text(&self, text: &str) -> &'a str {
        self.arena.alloc_str(text)
    }

    pub fn array(&self, items: &[Json<'a>], from: Origin) -> Json<'a> {
        Kind::array(self.arena, items).made(from)
    }

    pub fn object(&self, members: &[Member<'a>], from: Origin) -> Json<'a> {
        Kind::object(self.arena, members).made(from)
    }

    /// A schema of one keyword.
    pub fn schema(&self, keyword: Keyword, value: Json<'a>) -> Json<'a> {
        Node::empty(self.arena, value.at).with(keyword, value).json()
    }

    pub fn any_of(&self, branches: &[Json<'a>], from: Origin) -> Json<'a> {
        self.schema(AnyOf, self.array(branches, from))
    }

    /// The value of a `type` keyword.
    pub fn type_names(&self, types: Types, from: Origin) -> Json<'a> {
        types.as_value(self.arena, self.style.upper_case_types, from)
    }

    pub fn typed(&self, types: Types, from: Origin) -> Json<'a> {
        self.schema(Type, self.type_names(types, from))
    }

    /// A reference's target without what belongs to its own place in the document, ready to be copied.
    pub fn movable(&self, target: Json<'a>) -> Json<'a> {
        if target.is_object() { self.node(target).without(DEFINITIONS | IDENTIFIERS | Schema).json() } else { target }
    }

    /// Sends the node's `unevaluated…` keywords into its description.
    pub fn set_unevaluated_aside(&mut self, node: &mut Node<'a>) {
        if node.has_any(UNEVALUATED) {
            self.set_aside.extend(node.json().among(UNEVALUATED));
            node.describe(UNEVALUATED);
        }
    }

    /// `schema`, or null.
    pub fn or_null(&mut self, schema: Json<'a>) -> Json<'a> {
        if schema.is_false() {
            return self.typed(Types::NULL, schema.at);
        }
        if schema.is_true() || (schema.is_unconstrained() && !self.style.any_value_lacks_null) {
            return schema;
        }
        let mut node = self.node(schema);
        let is_only_union = !schema.list(AnyOf).is_empty() && !node.has_any(CONSTRAINTS - AnyOf);
        match self.style.nulls {
            NullSpelling::Keyword if is_only_union && self.style.bare_unions => {
                let mut branches = schema.list(AnyOf).to_vec();
                branches[0] = self.or_null(branches[0]);
                node.set(AnyOf, self.array(&branches, node.at));
            }
            NullSpelling::Keyword => set_nullable(&mut node),
            _ if is_only_union => self.add_null_branch(&mut node),
            NullSpelling::TypeList if self.can_list_null(node) => self.list_null(&mut node),
            _ => self.wrap_beside_null(&mut node),
        }
        node.json()
    }

    fn add_null_branch(&self, node: &mut Node<'a>) {
        let branches = node.json().list(AnyOf);
        if !branches.iter().any(|branch| branch.is_only_null()) {
            let null = self.typed(Types::NULL, node.at);
            node.set(AnyOf, self.array(&[branches, &[null]].concat(), node.at));
        }
    }

    /// Whether only `type` and `enum` stand in null's way, and an `enum` has room for it.
    fn can_list_null(&self, node: Node<'a>) -> bool {
        let is_full = self.style.most_enum_values.is_some_and(|most| self.enum_values >= most);
        let has_room = !node.has(Enum) || !is_full;
        has_room && !node.has_any(IN_PLACE | Ref | Const)
    }

    fn list_null(&mut self, node: &mut Node<'a>) {
        let types = Types::declared(node.json());
        if !types.meets(Types::NULL) {
            node.set(Type, self.type_names(types | Types::NULL, node.at));
        }
        let Some(list) = node.get(Enum) else { return };
        self.enum_values += 1;
        if !list.items().iter().any(|member| member.is_null()) {
            node.set(Enum, self.array(&[list.items(), &[Kind::Null.made(node.at)]].concat(), list.at));
        }
    }

    /// Annotations stay outside the new union, where they are read first.
    fn wrap_beside_null(&self, node: &mut Node<'a>) {
        let inner = node.only(CONSTRAINTS | Format);
        node.remove(inner.keywords());
        let branches = [Kind::Object(inner.members()).made(node.at), self.typed(Types::NULL, node.at)];
        node.set(AnyOf, self.array(&branches, node.at));
    }
}

/// A description that is written later comes last, so one that is last stays so.
fn set_nullable(node: &mut Node<'_>) {
    let ends_in_description = node.members().last().is_some_and(|last| last.keyword == Description);
    let description = if ends_in_description { node.take(Description) } else { None };
    node.set(Nullable, Kind::Bool(true).made(node.at));
    if let Some(description) = description {
        node.push(description);
    }
}
