//! All that a profile claims about what its target takes, and what several targets take together.

use std::sync::Arc;

use enum_map::EnumMap;

use super::{Claim, Measure, NameRule, Owner, Standing, Subject};
use crate::json::Keyword;
use crate::schema::Shape;
use crate::text::grouped;

#[derive(Clone, Debug)]
pub(crate) struct Limit {
    pub most: usize,
    /// What becomes of a tool or request that passes it.
    pub claim: Claim,
}

impl Limit {
    /// "more than 1,999 as a bound on a string's length".
    pub fn excess(&self) -> String {
        let Subject::Measure(measure) = self.claim.subject else { return String::new() };
        format!("more than {} {}", grouped(self.most), measure.about())
    }
}

/// The values of `format` that one target takes.
#[derive(Clone, Debug, Default)]
pub(crate) struct FormatRule {
    pub taken: Vec<String>,
    /// What becomes of any other.
    pub claim: Claim,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Claims {
    pub keywords: EnumMap<Keyword, Claim>,
    pub shapes: EnumMap<Shape, Claim>,
    /// About keywords that a client removes, and that may stay for the other readers.
    pub stripped: EnumMap<Keyword, Claim>,
    pub limits: EnumMap<Measure, Vec<Limit>>,
    /// A profile has one, and an intersection has one for each of its members.
    pub formats: Vec<FormatRule>,
    pub tool_names: Vec<NameRule>,
    pub namespace_names: Vec<NameRule>,
    pub argument_names: Vec<NameRule>,
    /// The claims about output schemas, where the target reads them.
    pub output: Option<Box<Claims>>,
}

impl Claims {
    /// The claims of a target that takes only what both of these take.
    pub fn intersection(&self, other: &Self) -> Self {
        let mut both = Self {
            keywords: EnumMap::from_fn(|keyword| self.keywords[keyword].joined(&other.keywords[keyword])),
            stripped: EnumMap::from_fn(|keyword| self.stripped[keyword].joined(&other.stripped[keyword])),
            shapes: EnumMap::from_fn(|shape| self.shapes[shape].joined(&other.shapes[shape])),
            limits: EnumMap::from_fn(|measure| [&self.limits[measure][..], &other.limits[measure]].concat()),
            formats: [&self.formats[..], &other.formats].concat(),
            tool_names: [&self.tool_names[..], &other.tool_names].concat(),
            namespace_names: [&self.namespace_names[..], &other.namespace_names].concat(),
            argument_names: [&self.argument_names[..], &other.argument_names].concat(),
            output: match (&self.output, &other.output) {
                (Some(own), Some(theirs)) => Some(Box::new(own.intersection(theirs))),
                (own, theirs) => own.as_ref().or(theirs.as_ref()).cloned(),
            },
        };
        // What one of them needs as a stand-in means nothing to the other, which takes the plain form.
        if self.reads_nullable() != other.reads_nullable() {
            drop_at_least(&mut both.keywords[Keyword::Nullable], Subject::Keyword(Keyword::Nullable));
        }
        if self.objects_to(Shape::NonStringEnum) != other.objects_to(Shape::NonStringEnum) {
            drop_at_least(&mut both.shapes[Shape::QuotedEnum], Subject::Shape(Shape::QuotedEnum));
        }
        both
    }

    /// The claims that hold inside `items` and definitions; `None` where all do.
    pub fn in_items(&mut self) -> Option<Self> {
        if !self.each_mut().any(|claim| claim.spares_items) {
            return None;
        }
        let mut lenient = Self { output: None, ..self.clone() };
        for claim in lenient.each_mut().filter(|claim| claim.spares_items) {
            *claim = Claim { subject: claim.subject, ..Claim::default() };
        }
        Some(lenient)
    }

    fn objects_to(&self, shape: Shape) -> bool {
        self.shapes[shape].standing >= Standing::Precaution
    }

    /// A target that takes JSON Schema's own ways to say null only lets `nullable` pass, unread.
    pub fn reads_nullable(&self) -> bool {
        self.keywords[Keyword::Nullable].standing < Standing::Precaution
            && (self.objects_to(Shape::TypeList) || self.objects_to(Shape::NullType))
    }

    /// Names the target whose claims these are, unless they are an intersection's.
    pub fn owned_by(mut self, owner: Owner) -> Self {
        let owners: Arc<[Owner]> = Arc::new([owner.clone()]);
        for claim in self.each_mut().filter(|claim| claim.standing != Standing::Accepted) {
            claim.owners.get_or_insert_with(|| owners.clone());
        }
        self.output = self.output.map(|output| Box::new(output.owned_by(owner)));
        self
    }

    pub fn each_mut(&mut self) -> impl Iterator<Item = &mut Claim> {
        let limits = self.limits.values_mut().flatten().map(|limit| &mut limit.claim);
        let formats = self.formats.iter_mut().map(|rule| &mut rule.claim);
        let names = [&mut self.tool_names, &mut self.namespace_names, &mut self.argument_names];
        self.keywords
            .values_mut()
            .chain(self.stripped.values_mut())
            .chain(self.shapes.values_mut())
            .chain(limits)
            .chain(formats)
            .chain(names.into_iter().flatten().map(|rule| &mut rule.claim))
    }
}

fn drop_at_least(claim: &mut Claim, subject: Subject) {
    if claim.standing < Standing::Precaution {
        *claim = Claim { subject, standing: Standing::Dropped, ..Claim::default() };
    }
}
