//! Where one value fits two branches of a union, and a property's mark makes it mean something else in one of them.
//!
//! `{"b": null}` fits a branch that requires a nullable `b`, and one in which that null is filler. It is restored in
//! only one way, so one of its two meanings cannot be sent. What cannot be ruled out is reported.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::{Frame, Hop, Meaning, Trails};
use crate::json::Keyword::*;
use crate::json::{Json, Kind, Lookup, Member, Origin};
use crate::schema::vocabulary::{COMBINATORS, UNIONS};
use crate::schema::{Bound, End, MOST_PAIRED_BRANCHES, Types, all_disjoint, walk};

/// The comparison recurses for each branch, reference and level of a value.
const MOST_NESTED_PAIRS: usize = 200;

/// What a marked property holds in the place of the tool's own value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StandIn {
    FillerNull,
    JsonText,
}

/// A marked property whose stand-in another branch may take for a real value.
pub(crate) struct Ambiguity<'a> {
    pub property: Member<'a>,
    pub stand_in: StandIn,
    /// `None` where the search was past its limits, so that this is only a suspicion.
    rivals: Option<Rivals<'a>>,
    /// From the property out to the two branches.
    levels: Vec<Level<'a>>,
}

/// Two branches that a value may both fit.
#[derive(Clone, Copy)]
struct Rivals<'a> {
    union: Json<'a>,
    branches: [Json<'a>; 2],
}

/// What each of two branches says of one value, and the step into its part.
#[derive(Clone, Copy)]
struct Level<'a> {
    plain: Json<'a>,
    marked: Json<'a>,
    hop: Hop<'a>,
}

/// By the origin of the property.
type Found<'a> = IndexMap<Origin, Ambiguity<'a>>;

/// A whole value that fits both branches, with null in the ambiguous property.
pub(crate) struct SharedNull<'a> {
    pub value: Json<'a>,
    /// The way to that null.
    pub hops: Vec<Hop<'a>>,
}

/// Whether any union has two branches with parts. Few have, and this shows without resolving references.
pub(crate) fn may_be_ambiguous(root: Json<'_>) -> bool {
    let mut has_rivals = false;
    walk::each_schema(root, &mut |schema| {
        has_rivals |= schema.among(UNIONS).any(|union| containers(union).nth(1).is_some());
    });
    has_rivals
}

/// The branches that may take an object or an array.
fn containers<'a>(union: &Member<'a>) -> impl Iterator<Item = Json<'a>> {
    let has_parts = |branch: &Json| Types::possible(*branch).meets(Types::OBJECT | Types::ARRAY);
    union.value.items().iter().copied().filter(has_parts)
}

/// Whether it takes objects or arrays whose parts no schema of its own describes.
fn takes_any_part(schema: Json<'_>) -> bool {
    let types = Types::possible(schema);
    let takes_any_key = types.meets(Types::OBJECT) && !other_keys(schema).is_false();
    let takes_any_item = types.meets(Types::ARRAY) && !schema.has(Items);
    !schema.has_any(COMBINATORS | Ref) && (takes_any_key || takes_any_item)
}

/// Takes at least what `schema` does under a key that it does not list.
fn other_keys(schema: Json<'_>) -> Json<'_> {
    match schema.keyword(AdditionalProperties) {
        Some(rest) if !schema.has(PatternProperties) => rest,
        _ => Kind::Bool(true).unplaced(),
    }
}

impl<'a> Meaning<'a> {
    /// Empty where each value is proved to have one meaning.
    pub fn ambiguities(&self) -> Vec<Ambiguity<'a>> {
        let schemas: Vec<_> = Trails::new(self).schemas().collect();
        let suspects = self.suspects(&schemas);
        if suspects.is_empty() {
            return suspects;
        }
        let mut search = Search { meaning: self, open: Vec::new(), is_too_deep: false };
        let mut found = Found::new();
        for schema in schemas {
            for union in schema.among(UNIONS) {
                search.union(schema, containers(union).collect(), &mut found);
            }
        }
        if search.has_given_up() { suspects } else { found.into_values().collect() }
    }

    /// The marked properties, but for those whose filler is a real null nowhere in the document.
    fn suspects(&self, schemas: &[Json<'a>]) -> Vec<Ambiguity<'a>> {
        let properties = || schemas.iter().flat_map(|schema| schema.properties());
        let has_real_null = |property: &&Member<'a>| !property.marks.filler_null && self.may_take_null(property.value);
        let nullable: FxHashSet<_> = properties().filter(has_real_null).map(|property| property.key).collect();
        let is_any_nullable = schemas.iter().any(|schema| takes_any_part(*schema));
        let mut suspects = Vec::new();
        for &property in properties() {
            if property.marks.filler_null && (is_any_nullable || nullable.contains(property.key)) {
                suspects.push(Ambiguity::new(property, StandIn::FillerNull));
            } else if property.marks.json_text {
                suspects.push(Ambiguity::new(property, StandIn::JsonText));
            }
        }
        suspects
    }

    fn may_take_null(&self, schema: Json<'a>) -> bool {
        self.evaluator().takes(schema, Kind::Null.unplaced()) != Some(false)
    }
}

impl<'a> Ambiguity<'a> {
    fn new(property: Member<'a>, stand_in: StandIn) -> Self {
        Self { property, stand_in, rivals: None, levels: Vec::new() }
    }

    /// The value that shows it, if one is found.
    pub fn shared_null(&self, meaning: &Meaning<'a>, trails: &Trails<'_, 'a>) -> Option<SharedNull<'a>> {
        let Rivals { union, branches } = self.rivals?;
        let mut frames = trails.spots(union.at)?.pop()?.frames;
        let around_union = frames.len();
        for level in self.levels.iter().rev() {
            frames.push(Frame { schema: meaning.merge(level.plain, level.marked)?, hop: level.hop });
        }
        let hops: Vec<_> = frames.iter().map(|frame| frame.hop).collect();
        let fits_both = |whole| {
            let Some(part) = hops[..around_union].iter().try_fold(whole, |value, hop| hop.part_of(value)) else {
                return false;
            };
            branches.iter().all(|branch| meaning.evaluator().takes(*branch, part) == Some(true))
        };
        let value = meaning.find_witness(&frames, std::iter::once(Kind::Null.unplaced()), fits_both)?;
        Some(SharedNull { value, hops })
    }
}

/// Compares pairs of schemas: one whose marks are looked for, and a plain one that may lack them.
struct Search<'m, 'a> {
    meaning: &'m Meaning<'a>,
    /// The pairs that are being compared around the current one.
    open: Vec<(Json<'a>, Json<'a>)>,
    is_too_deep: bool,
}

impl<'a> Search<'_, 'a> {
    fn has_given_up(&self) -> bool {
        self.is_too_deep || self.meaning.work.budget.is_spent()
    }

    fn union(&mut self, union: Json<'a>, branches: Vec<Json<'a>>, found: &mut Found<'a>) {
        // A tag tells the branches of the usual wide union apart, and spares trying every pair.
        if branches.len() > MOST_PAIRED_BRANCHES && all_disjoint(self.meaning.references, union, &branches) {
            return;
        }
        for &plain in &branches {
            if self.has_given_up() {
                return;
            }
            for &marked in &branches {
                let rivals = Some(Rivals { union, branches: [plain, marked] });
                for (at, ambiguity) in self.pair(plain, marked).unwrap_or_default() {
                    found.entry(at).or_insert(Ambiguity { rivals, ..ambiguity });
                }
            }
        }
    }

    /// The marks of `marked` that `plain` may read otherwise; `None` where no value fits both.
    fn pair(&mut self, plain: Json<'a>, marked: Json<'a>) -> Option<Found<'a>> {
        self.is_too_deep |= self.open.len() == MOST_NESTED_PAIRS;
        self.meaning.work.budget.spend(1)?;
        let (plain, marked) = (self.meaning.references.follow(plain), self.meaning.references.follow(marked));
        if self.is_too_deep || !Types::possible(plain).meets(Types::possible(marked)) {
            return None;
        }
        // A loop finds nothing that its first round does not, and a union inside one schema has a search of its own.
        let is_loop = self.open.iter().any(|open| open.0.is(plain) && open.1.is(marked));
        if is_loop || plain.is(marked) || marked.is_unconstrained() {
            return Some(Found::new());
        }
        self.open.push((plain, marked));
        let found = if marked.has_any(COMBINATORS | Ref) {
            self.by_factors_of_marked(plain, marked)
        } else if plain.has_any(COMBINATORS | Ref) {
            self.by_factors_of_plain(plain, marked)
        } else {
            self.by_types(plain, marked)
        };
        self.open.pop();
        found
    }

    /// Lists of schemas, of each of which a value fits one. There is at least one.
    fn factors(&self, schema: Json<'a>) -> Vec<Vec<Json<'a>>> {
        let parts = schema.list(AllOf).iter().copied().chain(self.meaning.references.target_of(schema));
        let mut factors: Vec<_> = parts.map(|part| vec![part]).collect();
        factors.extend(schema.among(UNIONS).map(|union| union.value.items().to_vec()));
        let own = self.meaning.node(schema).without(COMBINATORS | Ref).json();
        if factors.is_empty() || !own.is_unconstrained() {
            factors.push(vec![own]);
        }
        factors
    }

    /// A mark in any factor applies.
    fn by_factors_of_marked(&mut self, plain: Json<'a>, marked: Json<'a>) -> Option<Found<'a>> {
        let mut found = Found::new();
        for factor in self.factors(marked) {
            found.extend(self.any_pair(factor.into_iter().map(|choice| (plain, choice)))?);
        }
        Some(found)
    }

    /// A value is real only if it is so in every factor.
    fn by_factors_of_plain(&mut self, plain: Json<'a>, marked: Json<'a>) -> Option<Found<'a>> {
        let mut common: Option<Found<'a>> = None;
        for factor in self.factors(plain) {
            let found = self.any_pair(factor.into_iter().map(|choice| (choice, marked)))?;
            match &mut common {
                Some(common) => common.retain(|at, _| found.contains_key(at)),
                None => common = Some(found),
            }
        }
        common
    }

    fn any_pair(&mut self, pairs: impl Iterator<Item = (Json<'a>, Json<'a>)>) -> Option<Found<'a>> {
        let mut all: Option<Found<'a>> = None;
        for (plain, marked) in pairs {
            if let Some(found) = self.pair(plain, marked) {
                all.get_or_insert_default().extend(found);
            }
        }
        all
    }

    /// For two schemas without references or branches of their own.
    fn by_types(&mut self, plain: Json<'a>, marked: Json<'a>) -> Option<Found<'a>> {
        if let Some(values) = plain.literals().or(marked.literals()) {
            let may_take = |schema, value: &Json<'a>| self.meaning.evaluator().takes(schema, *value) != Some(false);
            if !values.iter().any(|value| may_take(marked, value) && may_take(plain, value)) {
                return None;
            }
        }
        let mut all: Option<Found<'a>> = None;
        for kind in (Types::possible(plain) & Types::possible(marked)).each() {
            if is_above(plain, marked, kind) || is_above(marked, plain, kind) {
                continue;
            }
            let found = match kind {
                Types::OBJECT => self.objects(plain, marked),
                Types::ARRAY => Some(self.arrays(plain, marked)),
                _ => Some(Found::new()),
            };
            if let Some(found) = found {
                all.get_or_insert_default().extend(found);
            }
        }
        all
    }

    fn arrays(&mut self, plain: Json<'a>, marked: Json<'a>) -> Found<'a> {
        let mut found = Found::new();
        // One position past both tuples stands for all the rest.
        for position in 0..=plain.list(PrefixItems).len().max(marked.list(PrefixItems).len()) {
            let inside = self.pair(plain.item_schema(position), marked.item_schema(position));
            self.add_level(&mut found, inside.unwrap_or_default(), Level { plain, marked, hop: Hop::Item(position) });
        }
        found
    }

    fn objects(&mut self, plain: Json<'a>, marked: Json<'a>) -> Option<Found<'a>> {
        self.meaning.work.budget.spend(plain.properties().len() + marked.properties().len())?;
        let (in_plain, in_marked) = (Lookup::new(plain.properties()), Lookup::new(marked.properties()));
        let required: FxHashSet<_> = plain.required().chain(marked.required()).collect();
        let only_in_plain = plain.properties().iter().filter(|property| !in_marked.has(property.key));
        let mut found = Found::new();
        for name in marked.properties().iter().chain(only_in_plain).map(|property| property.key) {
            let (real, twin) = (in_plain.get(name), in_marked.get(name));
            let real_schema = real.map_or(other_keys(plain), |property| property.value);
            let twin_schema = twin.map_or(other_keys(marked), |property| property.value);
            let Some(mut inside) = self.pair(real_schema, twin_schema) else {
                if required.contains(name) {
                    return None;
                }
                continue;
            };
            if let Some(&twin) = twin
                && let Some(stand_in) = self.misread(real, real_schema, twin)
            {
                inside.insert(twin.at, Ambiguity::new(twin, stand_in));
            }
            self.add_level(&mut found, inside, Level { plain, marked, hop: Hop::Key(name) });
        }
        let inside = self.pair(other_keys(plain), other_keys(marked));
        self.add_level(&mut found, inside.unwrap_or_default(), Level { plain, marked, hop: Hop::OtherKey });
        Some(found)
    }

    /// The stand-in of `twin` that is a real value for `real`, the other side's property if it lists one.
    fn misread(&self, real: Option<&Member<'a>>, real_schema: Json<'a>, twin: Member<'a>) -> Option<StandIn> {
        let marks = real.map(|property| property.marks).unwrap_or_default();
        let takes_text = || self.meaning.references.possible_types(real_schema).meets(Types::STRING);
        if twin.marks.filler_null && !marks.filler_null && self.meaning.may_take_null(real_schema) {
            Some(StandIn::FillerNull)
        } else if twin.marks.json_text && !marks.json_text && takes_text() {
            Some(StandIn::JsonText)
        } else {
            None
        }
    }

    fn add_level(&self, found: &mut Found<'a>, inside: Found<'a>, level: Level<'a>) {
        if self.meaning.work.budget.spend(inside.len()).is_none() {
            return;
        }
        for (at, mut ambiguity) in inside {
            ambiguity.levels.push(level);
            found.entry(at).or_insert(ambiguity);
        }
    }
}

/// Whether the bounds put every value of type `kind` that `high` takes above those that `low` does.
fn is_above(high: Json<'_>, low: Json<'_>, kind: Types) -> bool {
    match (Bound::tightest(high, kind, End::Lower), Bound::tightest(low, kind, End::Upper)) {
        (Some(least), Some(most)) => least.excludes(&most),
        _ => false,
    }
}
