//! A profile's claims, compiled into what lowering asks: what has to change, and what can be said instead.

use enumset::enum_set;

use super::{Claim, Claims, Limit, Measure, NameRule, Standing, Subject};
use crate::json::Keyword::{self, *};
use crate::json::{Keywords, Member};
use crate::schema::vocabulary::{COMBINATORS, CONDITION, CONTAINS, COUNTS, DEPENDENCIES, SIDE_NOTES, UNEVALUATED};
use crate::schema::{NormalForm, NullSpelling, Shape, Shapes, Style};

/// Keywords under which closing an object, or giving it more keys, would change what its parent takes.
const WATCHING_KEYS: Keywords =
    enum_set!(Not | OneOf | PatternProperties | CONDITION | CONTAINS | DEPENDENCIES | UNEVALUATED);
/// What would see a filler null as a key that is present, or as a value.
const SEEING_FILLERS: Keywords = enum_set!(MinProperties | MaxProperties | PropertyNames | AllOf | UniqueItems);

/// Whether what is only at risk is changed too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, enum_map::Enum)]
pub(crate) enum Caution {
    Usual,
    Cautious,
}

/// What becomes of an object's other keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Objects {
    AsWritten,
    /// Every object takes only the keys that it lists.
    Closed,
    /// No object can shut a key out.
    Opened,
}

/// What becomes of a property that is not required.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Optionals {
    AsWritten,
    /// It is required, and null stands for leaving it out.
    Filled,
}

/// What becomes of a reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReferenceUse {
    Kept,
    Inlined,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Subjects {
    pub keywords: Keywords,
    pub shapes: Shapes,
}

#[derive(Debug)]
pub(crate) struct Dialect {
    claims: Claims,
    pub objects: Objects,
    pub optionals: Optionals,
    pub references: ReferenceUse,
    /// Keywords and shapes that the profile says must change.
    pub(super) barred: Subjects,
    /// Keywords and shapes that get a finding.
    watched: Subjects,
    /// The keywords that are watched, or that change as a consequence of another claim.
    pub noticed_keywords: Keywords,
    /// The keywords that a client on the way removes.
    pub stripped_keywords: Keywords,
    /// The dialect of output schemas, where the target reads them.
    pub output: Option<Box<Dialect>>,
    /// The dialect inside `items` and definitions, where some claims spare those.
    in_items: Option<Box<Dialect>>,
}

impl Dialect {
    pub fn compile(claims: &Claims, caution: Caution) -> Self {
        let least_binding = if caution == Caution::Cautious { Standing::AtRisk } else { Standing::Precaution };
        let mut claims = claims.clone();
        let in_items = claims.in_items().map(|lenient| Box::new(Self::compile(&lenient, caution)));
        for claim in claims.each_mut() {
            claim.binds = claim.standing >= least_binding;
        }
        let barred = select(&claims, |claim| claim.binds);
        let mut watched = select(&claims, |claim| claim.standing != Standing::Accepted);
        let objects = if barred.shapes.contains(Shape::OpenObject) {
            Objects::Closed
        } else if barred.keywords.contains(AdditionalProperties) {
            Objects::Opened
        } else {
            Objects::AsWritten
        };
        let optionals =
            if barred.shapes.contains(Shape::OptionalProperty) { Optionals::Filled } else { Optionals::AsWritten };
        bind_consequences(&mut claims, objects, optionals);
        let references = if claims.keywords[Ref].binds { ReferenceUse::Inlined } else { ReferenceUse::Kept };
        let noticed_keywords = watched.keywords | select(&claims, |claim| claim.binds).keywords;
        watched.keywords |= keywords_behind(&claims, barred.shapes, watched.shapes);
        let is_stripped = |keyword: &Keyword| claims.stripped[*keyword].standing != Standing::Accepted;
        let stripped_keywords: Keywords = Keywords::all().iter().filter(is_stripped).collect();
        watched.keywords |= stripped_keywords;
        let output = claims.output.take().map(|output| Box::new(Self::compile(&output, caution)));
        Self {
            claims,
            objects,
            optionals,
            references,
            barred,
            watched,
            noticed_keywords,
            stripped_keywords,
            output,
            in_items,
        }
    }

    /// The dialect inside `items` and definitions.
    pub fn in_items(&self) -> &Self {
        self.in_items.as_deref().unwrap_or(self)
    }

    /// Whether references that only stand inside `items` and definitions can stay, though others cannot.
    pub fn keeps_references_in_items(&self) -> bool {
        let has_section = !self.bars_keyword(Defs) && !self.bars(Shape::RootExtras);
        has_section && self.in_items.as_ref().is_some_and(|inner| inner.references == ReferenceUse::Kept)
    }

    pub fn keyword(&self, keyword: Keyword) -> &Claim {
        &self.claims.keywords[keyword]
    }

    pub fn stripped(&self, keyword: Keyword) -> &Claim {
        &self.claims.stripped[keyword]
    }

    pub fn shape(&self, shape: Shape) -> &Claim {
        &self.claims.shapes[shape]
    }

    pub fn bars(&self, shape: Shape) -> bool {
        self.shape(shape).binds
    }

    /// The claim about `false` as a property or a branch.
    pub fn on_false(&self) -> &Claim {
        self.shape(Shape::BooleanSchema).or_graver(self.shape(Shape::FalseSchema))
    }

    pub fn bars_keyword(&self, keyword: Keyword) -> bool {
        self.keyword(keyword).binds
    }

    /// Whether a schema with this shape is changed or warned about.
    pub fn minds(&self, shape: Shape) -> bool {
        self.watched.shapes.contains(shape) || self.bars(shape)
    }

    /// Whether no keyword or shape in the schema is the subject of any claim, so that no node needs a rule.
    pub fn passes_over(&self, schema: &NormalForm<'_>) -> bool {
        schema.uses.is_disjoint(self.watched.keywords) && schema.shapes().is_disjoint(self.watched.shapes)
    }

    /// The gravest claim against this value of `format`.
    pub fn format(&self, name: &str) -> Option<&Claim> {
        let objecting = self.claims.formats.iter().filter(|rule| rule.taken.iter().all(|taken| taken != name));
        objecting.map(|rule| &rule.claim).max_by_key(|claim| claim.standing)
    }

    pub fn limits(&self, measure: Measure) -> &[Limit] {
        &self.claims.limits[measure]
    }

    /// The gravest limit that `total` passes.
    pub fn passed(&self, measure: Measure, total: usize) -> Option<&Limit> {
        self.limits(measure).iter().filter(|limit| total > limit.most).max_by_key(|limit| limit.claim.standing)
    }

    /// The gravest limit that a tool's description passes, and a sentence on by how much.
    pub fn passed_by_description(&self, text: &str) -> Option<(&Limit, String)> {
        let passed = |measure: Measure, length| {
            let limit = self.passed(measure, length)?;
            Some((limit, measure.over_limit(length, limit.most)))
        };
        let by_bytes = passed(Measure::DescriptionBytes, text.len());
        // Bytes are quicker to count than characters, and never fewer.
        if self.passed(Measure::Description, text.len()).is_none() {
            return by_bytes;
        }
        let by_characters = passed(Measure::Description, text.chars().count());
        by_bytes.into_iter().chain(by_characters).max_by_key(|(limit, _)| limit.claim.standing)
    }

    /// The gravest limit that the value of a bound passes.
    pub fn passed_by_bound(&self, bound: &Member<'_>) -> Option<&Limit> {
        let limits = Measure::of_bound(bound.keyword).iter().flat_map(|measure| self.limits(measure));
        limits.filter(|limit| bound.value.count() > Some(limit.most)).max_by_key(|limit| limit.claim.standing)
    }

    pub fn tool_names(&self) -> &[NameRule] {
        &self.claims.tool_names
    }

    pub fn namespace_names(&self) -> &[NameRule] {
        &self.claims.namespace_names
    }

    pub fn argument_names(&self) -> &[NameRule] {
        &self.claims.argument_names
    }

    pub fn reads_nullable(&self) -> bool {
        !self.bars_keyword(Nullable) && (self.bars(Shape::TypeList) || self.bars(Shape::NullType))
    }

    /// Whether an `enum` of numbers or booleans is written in quotes, which takes `format: enum`.
    pub fn quotes_enums(&self) -> bool {
        self.bars(Shape::NonStringEnum)
            && !self.bars(Shape::QuotedEnum)
            && !self.bars(Shape::EnumOutsideType)
            && !self.bars_keyword(Format)
            && self.format("enum").is_none_or(|claim| !claim.binds)
    }

    /// How new parts of this schema are written. Where the dialect leaves a choice, it follows the input.
    pub fn style(&self, schema: &NormalForm<'_>) -> Style {
        let follows_input =
            schema.uses.contains(Nullable) && !self.bars_keyword(Nullable) && !self.bars(Shape::StrayNullable);
        let nulls = if self.reads_nullable() || follows_input {
            NullSpelling::Keyword
        } else if self.bars(Shape::TypeList) {
            NullSpelling::Branch
        } else {
            NullSpelling::TypeList
        };
        Style {
            nulls,
            upper_case_types: schema.is_upper_case && !self.bars(Shape::UpperCaseType),
            bare_unions: self.bars(Shape::UnionAnnotations),
            any_value_lacks_null: self.bars(Shape::TypeList),
            most_enum_values: self.limits(Measure::EnumValues).iter().map(|limit| limit.most).min(),
        }
    }

    /// The claim that bars the way in which rules would get rid of `subject`.
    pub fn obstacle(&self, subject: Subject) -> Option<&Claim> {
        let needed = match subject {
            Subject::Keyword(AdditionalProperties | Properties) => {
                return Some(self.shape(Shape::OpenObject)).filter(|claim| claim.binds);
            }
            Subject::Shape(Shape::OpenObject | Shape::ImplicitlyOpen) => AdditionalProperties,
            Subject::Shape(Shape::OptionalProperty) => Required,
            Subject::Shape(Shape::UndeclaredRequired | Shape::ObjectWithoutProperties) => Properties,
            Subject::Shape(Shape::RootWithoutProperties | Shape::RequiredWithoutProperties) => Properties,
            Subject::Shape(Shape::ArrayWithoutItems) => Items,
            Subject::Shape(Shape::Untyped | Shape::UntypedEnum | Shape::RootUntyped) => Type,
            Subject::Shape(Shape::NullType) => Nullable,
            Subject::Shape(Shape::TypeList | Shape::RefAnnotations) => AnyOf,
            Subject::Shape(Shape::RefOutsideDefinitions | Shape::MixedDefinitions) => Defs,
            _ => return None,
        };
        Some(self.keyword(needed)).filter(|claim| claim.binds)
    }
}

fn select(claims: &Claims, test: impl Fn(&Claim) -> bool) -> Subjects {
    let keywords = claims.keywords.iter().filter(|(_, claim)| test(claim)).map(|(keyword, _)| keyword);
    let shapes = claims.shapes.iter().filter(|(_, claim)| test(claim)).map(|(shape, _)| shape);
    Subjects { keywords: keywords.collect(), shapes: shapes.collect() }
}

/// The keywords at which lowering has to look for claims that a survey of shapes does not settle.
fn keywords_behind(claims: &Claims, barred: Shapes, watched: Shapes) -> Keywords {
    let is_limited = |measure: Measure| !claims.limits[measure].is_empty();
    // Such a target looks at each branch by itself, so a branch that leans on its parent needs a rule.
    let reads_branches_alone =
        !barred.is_disjoint(Shape::MisplacedKeyword | Shape::Untyped | Shape::OpenObject | Shape::TypeList);
    let causes = [
        (reads_branches_alone, COMBINATORS),
        (watched.contains(Shape::OtherFormat), Format.into()),
        (watched.contains(Shape::PatternNotJavascript), Pattern | PatternProperties),
        (
            !watched.is_disjoint(Shape::RepeatedAnnotation | Shape::SeeminglyEndless | Shape::ReferenceInCondition),
            Ref.into(),
        ),
        (watched.contains(Shape::ReferenceInAnnotation), SIDE_NOTES),
        (claims.argument_names.iter().any(|rule| rule.covers_nested), Properties | Required),
        (is_limited(Measure::PatternRepeat), Pattern | PatternProperties),
        ((Measure::EnumValues | Measure::EnumMembers | Measure::LongEnum).iter().any(is_limited), Enum.into()),
    ];
    let limited_bounds = COUNTS.iter().filter(|bound| Measure::of_bound(*bound).iter().any(is_limited));
    causes
        .into_iter()
        .filter(|(applies, _)| *applies)
        .flat_map(|(_, keywords)| keywords)
        .chain(limited_bounds)
        .collect()
}

/// Binds what the target takes, but what would no longer mean the same once other claims are met.
fn bind_consequences(claims: &mut Claims, objects: Objects, optionals: Optionals) {
    let mut keywords = Keywords::empty();
    let mut shapes = Shapes::empty();
    if objects == Objects::Closed {
        keywords |= WATCHING_KEYS;
        shapes |= Shape::RefConstraints;
        // A root and its branches, each closed by itself, would shut out each other's keys. A bare union has none.
        if claims.shapes[Shape::RootUntyped].binds || !claims.shapes[Shape::UnionConstraints].binds {
            shapes |= Shape::RootUnion;
        }
    }
    if optionals == Optionals::Filled {
        keywords |= WATCHING_KEYS | SEEING_FILLERS;
        shapes |= Shape::StructuredLiteral | Shape::RefConstraints | Shape::UndeclaredRequired | Shape::RootUnion;
        // A reference to a property would take its filler null along.
        shapes |= Shape::RefOutsideDefinitions;
        if objects != Objects::Closed {
            shapes |= Shape::UnionConstraints;
        }
    }
    if claims.shapes[Shape::RefAnnotations].binds {
        shapes |= Shape::RefConstraints;
    }
    // Without a section to hold them, definitions can only be written out.
    if claims.keywords[Defs].binds || claims.shapes[Shape::RootExtras].binds {
        keywords |= Ref;
    }
    for keyword in keywords {
        claims.keywords[keyword].binds = true;
    }
    for shape in shapes {
        claims.shapes[shape].binds = true;
    }
}
