//! Every place in one tool that an error can be about, with the faults that it has.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::printed::Words;
use crate::convert::{Conversion, Note};
use crate::json::Keyword::*;
use crate::json::{Json, Keyword, Member, Origin, Step};
use crate::load::Definition;
use crate::rule::Effect;
use crate::schema::repair::Flaw;
use crate::schema::{Place, References, Shape, Shapes, Site, walk};
use crate::target::{AsIs, Subject};

/// The field of an MCP tool that describes its results.
pub(super) const OUTPUT_SCHEMA: &str = "outputSchema";

/// Which of a tool's schemas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, enum_map::Enum)]
pub(super) enum Side {
    Input,
    Output,
}

/// One schema in a tool.
pub(super) struct Node<'a> {
    pub site: Site<'a>,
    pub side: Side,
    /// Its key among its parent's `properties`.
    pub argument: Option<&'a str>,
    /// A position among the outline's nodes, before its own.
    pub parent: Option<usize>,
    words: OnceCell<Option<Words>>,
}

impl Node<'_> {
    pub fn words(&self) -> Option<&Words> {
        self.words.get_or_init(|| Words::of(self.site.schema)).as_ref()
    }
}

/// A target's objection to a spot.
#[derive(Clone, Copy)]
pub(super) struct Objection {
    /// The target's position among all that are tried.
    pub target: usize,
    /// The finding's position among those of the conversion.
    pub finding: usize,
    pub as_is: AsIs,
    pub is_fatal: bool,
    pub subject: &'static str,
}

/// A schema as a whole, one of its keywords, or one of the tool's own fields.
#[derive(Default)]
pub(super) struct Spot<'a> {
    pub at: Origin,
    /// A position among the outline's nodes.
    pub node: Option<usize>,
    pub member: Option<Member<'a>>,
    /// The shapes and limits that are found here, as profiles name them.
    pub subjects: Vec<&'static str>,
    pub objections: Vec<Objection>,
}

pub(super) struct Outline<'a> {
    pub definition: &'a Definition<'a>,
    pub roots: Vec<(Side, Json<'a>, References<'a>)>,
    pub nodes: Vec<Node<'a>>,
    pub spots: Vec<Spot<'a>>,
    /// Positions in `spots`, for every input node in each.
    by_origin: FxHashMap<Origin, usize>,
}

impl<'a> Outline<'a> {
    /// `input` is the schema that the provider read, and `shapes` are those worth looking for.
    pub fn new<'c>(
        definition: &'a Definition<'a>,
        input: Option<Json<'a>>,
        conversions: impl Iterator<Item = (usize, &'c Conversion)>,
        shapes: Shapes,
    ) -> Self {
        let mut outline = Self {
            definition,
            roots: Vec::new(),
            nodes: Vec::new(),
            spots: Vec::new(),
            by_origin: FxHashMap::default(),
        };
        let output = definition.field(OUTPUT_SCHEMA).map(|field| field.value).filter(|output| output.is_object());
        for (side, root) in [(Side::Input, input), (Side::Output, output)] {
            if let Some(root) = root {
                outline.roots.push((side, root, References::new(root)));
                outline.add_schema(root, Place::Root, side, None, None);
            }
        }
        outline.add_fields();
        for (target, conversion) in conversions {
            outline.add_objections(target, conversion.converted().notes);
        }
        if input.zip(definition.schema).is_some_and(|(read, written)| read.is(written)) {
            outline.add_repairs();
        }
        outline.add_shapes(shapes);
        outline
    }

    /// The position of the spot that `at` belongs to.
    fn spot_at(&mut self, at: Origin) -> usize {
        *self.by_origin.entry(at.input()).or_insert_with(|| {
            self.spots.push(Spot { at: at.input(), ..Spot::default() });
            self.spots.len() - 1
        })
    }

    fn add_spot(&mut self, at: Origin, node: Option<usize>, member: Option<Member<'a>>) -> usize {
        self.spots.push(Spot { at: at.input(), node, member, ..Spot::default() });
        *self.by_origin.entry(at.input()).or_insert(self.spots.len() - 1)
    }

    fn add_schema(
        &mut self,
        schema: Json<'a>,
        place: Place,
        side: Side,
        parent: Option<usize>,
        argument: Option<&'a str>,
    ) {
        let node = self.nodes.len();
        self.nodes.push(Node { site: Site::new(schema, place), side, argument, parent, words: OnceCell::new() });
        self.add_spot(schema.at, Some(node), None);
        for member in schema.members() {
            let spot = self.add_spot(member.at, Some(node), Some(*member));
            walk::each_child(member, |step, child| {
                let argument = match step {
                    Some(Step::Key(name)) if member.keyword == Properties => Some(name),
                    _ => None,
                };
                self.add_schema(child, Place::under(member.keyword), side, Some(node), argument);
            });
            self.claim(member.value, spot);
        }
    }

    /// Gives `spot` all in `value` that is no schema. A name belongs to its schema.
    fn claim(&mut self, value: Json<'_>, spot: usize) {
        if *self.by_origin.entry(value.at.input()).or_insert(spot) != spot {
            return;
        }
        for member in value.members() {
            let owner = self.by_origin.get(&member.value.at.input()).copied();
            self.by_origin.entry(member.at.input()).or_insert(owner.unwrap_or(spot));
            if owner.is_none() {
                self.claim(member.value, spot);
            }
        }
        for item in value.items() {
            self.claim(*item, spot);
        }
    }

    fn add_fields(&mut self) {
        let definition = self.definition;
        let name = self.spot_at(definition.name_at);
        if definition.schema.is_none() {
            self.spots[name].subjects.push(Shape::NoSchema.name());
        }
        if definition.description.is_none() {
            self.spots[name].subjects.push(Shape::NoDescription.name());
        }
        for field in definition.description.iter().chain(definition.fields) {
            let spot = self.add_spot(field.at, None, Some(*field));
            self.claim(field.value, spot);
            if field.keyword == Description && field.value.as_str() == Some("") {
                self.spots[spot].subjects.push(Shape::EmptyDescription.name());
            }
        }
    }

    fn add_objections(&mut self, target: usize, notes: &[Note<'_>]) {
        for (finding, note) in notes.iter().enumerate() {
            let is_fatal = note.effect == Effect::Rejected;
            if note.as_is() == AsIs::Accepted && !is_fatal {
                continue;
            }
            // Where a target bars every reference, its claim does not say what is wrong with this one.
            let subject = match note.rule.id {
                "ref-dangling" | "ref-external" | "ref-ambiguous" => Shape::BrokenReference.name(),
                "ref-recursive" => Shape::Recursion.name(),
                _ => note.claim.subject.name(),
            };
            let spot = self.spot_at(note.at);
            let spot = &mut self.spots[spot];
            spot.objections.push(Objection { target, finding, as_is: note.as_is(), is_fatal, subject });
            spot.subjects.push(subject);
            if note.claim.subject != Subject::Nothing {
                spot.subjects.push(note.claim.subject.name());
            }
        }
    }

    fn add_repairs(&mut self) {
        for repair in self.definition.prepared.normal.repairs {
            if let Flaw::Shapes(shapes) = repair.flaw {
                let spot = self.spot_at(repair.at);
                self.spots[spot].subjects.extend(shapes.iter().map(Shape::name));
            }
        }
    }

    /// Adds the shapes that no finding stands for, as no profile may know that the provider minds them.
    fn add_shapes(&mut self, wanted: Shapes) {
        for node in 0..self.nodes.len() {
            let site = self.nodes[node].site;
            if !site.schema.is_object() && site.schema.as_bool().is_none() {
                continue;
            }
            let own: Vec<_> = site.schema.members().iter().map(|member| member.at).chain([site.schema.at]).collect();
            let own: Vec<_> = own.into_iter().map(|at| self.spot_at(at)).collect();
            // A tuple, and an `items` that is empty, reach many a provider as no `items` at all.
            if let Some(items) = site.schema.among(Items | PrefixItems).next()
                && site.schema.keyword(Items).is_none_or(|items| items.members().is_empty())
            {
                let spot = self.spot_at(items.at);
                self.spots[spot].subjects.push(Shape::ArrayWithoutItems.name());
            }
            for shape in site.shapes(wanted) {
                if !own.iter().any(|spot| self.spots[*spot].subjects.contains(&shape.name())) {
                    let spot = self.spot_at(home(shape, &site));
                    self.spots[spot].subjects.push(shape.name());
                }
            }
        }
    }
}

/// The keyword that a shape is mended at, or else its schema.
fn home(shape: Shape, site: &Site<'_>) -> Origin {
    let is_home = |member: &&Member<'_>| match shape {
        Shape::ArrayWithoutItems => false,
        Shape::TypeList | Shape::NullType | Shape::UpperCaseType => member.keyword == Type,
        Shape::OptionalProperty | Shape::UndeclaredRequired => member.keyword == Required,
        _ => {
            site.shapes_of_keyword(member).contains(shape)
                || shape
                    .about()
                    .split('`')
                    .skip(1)
                    .step_by(2)
                    .any(|word| Keyword::of(word) == member.keyword && member.keyword != Unknown)
        }
    };
    site.schema.members().iter().find(is_home).map_or(site.schema.at, |member| member.at)
}
