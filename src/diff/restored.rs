//! The new tool's schema as it reads once its calls are restored to the old tool's terms.
//!
//! Two documents hold no restore plan, so this recognises only what a conversion does to the old tool.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::convert::argument_renames;
use crate::json::Keyword::*;
use crate::json::{Json, Kind, Lookup, Marks, Member, Origin};
use crate::meaning::{Choices, Meaning};
use crate::schema::vocabulary::{COMBINATORS, CONSTRAINTS, LITERALS, SECTIONS};
use crate::schema::{Form, Types, WRAPPED, walk};
use crate::target::{Caution, Target, Targets};

/// The alignment recurses once for each level of a value.
const MOST_ALIGNED_LEVELS: usize = 100;

/// An argument of the old tool, and the name that a target's rules give it.
pub(super) struct Rename<'a> {
    pub old: Member<'a>,
    pub new: &'a str,
}

/// `new` without these arguments.
pub(super) fn without_arguments<'a>(new: &Meaning<'a>, names: &[&str]) -> Form<'a> {
    let mut references = new.references.clone();
    let root = references.rewrite(new.work.arena, new.root, &mut |schema| {
        let Some(properties) = schema.keyword(Properties).filter(|_| schema.at == new.root.at) else { return schema };
        let kept: Vec<_> = properties.members().iter().filter(|own| !names.contains(&own.key)).copied().collect();
        new.node(schema).with(Properties, Kind::object(new.work.arena, &kept).at(properties.at)).json()
    });
    Form { root, references }
}

/// The answer inside `new`, if that is only an object around it, and `old` is no such object.
pub(super) fn unwrapped<'a>(old: &Meaning<'a>, new: &Meaning<'a>) -> Option<Form<'a>> {
    let [only] = new.root.properties() else { return None };
    let is_wrapper = only.key == WRAPPED
        && new.root.required().eq([WRAPPED])
        && !new.root.has_any(CONSTRAINTS - (Type | Properties | Required | AdditionalProperties));
    let is_plain_object =
        Types::possible(old.root) == Types::OBJECT && !old.root.has_any(COMBINATORS | LITERALS | Not | Ref);
    // A plain object would not have been wrapped, and an old `value` of its own may be what the new one means.
    let has_own =
        arguments(old).properties().iter().any(|own| own.key == WRAPPED) && arguments(old).properties().len() == 1;
    if !is_wrapper || is_plain_object || has_own {
        return None;
    }
    // With its definitions, so that whatever walks it meets those too.
    let members: Vec<_> = only.value.members().iter().chain(new.root.among(SECTIONS)).copied().collect();
    let root =
        if only.value.is_object() { Kind::object(new.work.arena, &members).at(only.value.at) } else { only.value };
    Some(Form { root, references: new.references.clone() })
}

/// The arguments of every alternative of the root, as one object's.
fn arguments<'a>(meaning: &Meaning<'a>) -> Json<'a> {
    let mut seen = FxHashSet::default();
    let alternatives = meaning.alternatives(meaning.root).unwrap_or_default();
    let all: Vec<_> =
        alternatives.iter().flat_map(|one| one.properties()).filter(|own| seen.insert(own.key)).copied().collect();
    let build = meaning.builder();
    build.schema(Properties, build.object(&all, meaning.root.at))
}

/// The old arguments that the new tool has under the very names that one of the targets would send.
pub(super) fn renames<'a>(old: &Meaning<'a>, new: &Meaning<'a>, targets: &[Target]) -> Vec<Rename<'a>> {
    let old_arguments = arguments(old);
    let new_arguments = Lookup::new(arguments(new).properties());
    if old_arguments.properties().iter().all(|own| new_arguments.has(own.key)) {
        return Vec::new();
    }
    let mut most = Vec::new();
    for target in targets.iter().chain(&Targets::default().all()) {
        let mut found = Vec::new();
        for (own, name) in argument_renames(old_arguments, target.dialect(Caution::Usual).argument_names()) {
            if let Some(twin) = name.and_then(|name| new_arguments.get(&name))
                && !new_arguments.has(own.key)
            {
                found.push(Rename { old: own, new: twin.key });
            }
        }
        if found.len() > most.len() {
            most = found;
        }
    }
    most
}

/// `new` with the old names.
pub(super) fn with_old_names<'a>(new: &Meaning<'a>, renames: &[Rename<'a>]) -> Form<'a> {
    let names = renames.iter().map(|rename| (rename.new, rename.old.key)).collect();
    Form { root: new.builder().renamed(new.root, &names), references: new.references.clone() }
}

/// What null means in a property that a strict tool requires. The later ones win where one schema serves several places.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NullMeans {
    /// The old property's default is null, so leaving it out says the same.
    OmittedOrNull,
    Omitted,
    Null,
}

/// A new property's counterpart in the old tool.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Counterpart {
    null_means: NullMeans,
    at: Origin,
}

/// Walks both schemas in step, to find the new properties in which null stands for leaving the old one out.
struct Alignment<'m, 'a> {
    old: &'m Meaning<'a>,
    new: &'m Meaning<'a>,
    visited: FxHashSet<(Origin, Origin)>,
    fillers: Fillers,
}

impl<'a> Alignment<'_, 'a> {
    fn schemas(&mut self, old: Json<'a>, new: Json<'a>, level: usize) -> Option<()> {
        if level == MOST_ALIGNED_LEVELS || !self.visited.insert((old.at, new.at)) {
            return None;
        }
        let (choices, alternatives) = (Choices::new(self.old, old)?, self.new.alternatives(new)?);
        for kind in [Types::OBJECT, Types::ARRAY] {
            let has_kind = |one: &Json| Types::possible(*one).meets(kind);
            let olds: Vec<_> = choices.all.iter().copied().filter(has_kind).collect();
            let news: Vec<_> = alternatives.iter().copied().filter(has_kind).collect();
            for (position, &one) in news.iter().enumerate() {
                // One new alternative may be a merger of all the old ones. Several keep their order in a conversion.
                let counterparts = match news.len() {
                    1 => olds.clone(),
                    _ => Vec::from_iter(choices.likest(one, kind, olds.get(position).copied())),
                };
                match kind {
                    Types::OBJECT => self.objects(&counterparts, one, level + 1)?,
                    _ => self.arrays(&counterparts, one, level + 1),
                }
            }
        }
        Some(())
    }

    fn arrays(&mut self, counterparts: &[Json<'a>], new: Json<'a>, level: usize) {
        for old in counterparts {
            for position in 0..=old.list(PrefixItems).len().max(new.list(PrefixItems).len()) {
                self.schemas(old.item_schema(position), new.item_schema(position), level);
            }
        }
    }

    fn objects(&mut self, counterparts: &[Json<'a>], new: Json<'a>, level: usize) -> Option<()> {
        let mut times_required = FxHashMap::<&str, usize>::default();
        for old in counterparts {
            self.old.work.budget.spend(1 + old.properties().len() + old.list(Required).len())?;
            for name in old.required() {
                *times_required.entry(name).or_default() += 1;
            }
        }
        let declared = Lookup::new(new.properties());
        for old in counterparts {
            for own in old.properties() {
                let Some(twin) = declared.get(own.key) else { continue };
                let is_required = times_required.get(own.key).is_some_and(|times| *times >= counterparts.len());
                let null_means = if is_required { NullMeans::Null } else { self.null_in_optional(own.value) };
                let counterpart = Counterpart { null_means, at: own.at };
                let known = self.fillers.counterparts.entry(twin.at.input()).or_insert(counterpart);
                *known = counterpart.max(*known);
                self.schemas(own.value, twin.value, level);
            }
            if let (Some(ours), Some(theirs)) = (old.keyword(AdditionalProperties), new.keyword(AdditionalProperties)) {
                self.schemas(ours, theirs, level);
            }
        }
        Some(())
    }

    fn null_in_optional(&self, schema: Json<'a>) -> NullMeans {
        let references = self.old.references;
        let default = schema.keyword(DefaultValue).or(references.follow(schema).keyword(DefaultValue));
        if default.is_some_and(Json::is_null) && references.takes_null(schema) {
            NullMeans::OmittedOrNull
        } else {
            NullMeans::Omitted
        }
    }
}

/// The properties of a strict tool in which null stands for leaving them out.
#[derive(Default)]
pub(super) struct Fillers {
    /// By the new property's origin.
    counterparts: FxHashMap<Origin, Counterpart>,
}

impl Fillers {
    pub fn find<'a>(old: &Meaning<'a>, new: &Meaning<'a>) -> Self {
        let mut alignment = Alignment { old, new, visited: FxHashSet::default(), fillers: Self::default() };
        alignment.schemas(old.root, new.root, 0);
        alignment.fillers
    }

    /// Where a new property stands in the old tool.
    pub fn old_place(&self, property: &Member<'_>) -> Option<Origin> {
        Some(self.counterparts.get(&property.at.input())?.at)
    }

    fn null_means(&self, property: &Member<'_>) -> NullMeans {
        self.counterparts.get(&property.at.input()).map_or(NullMeans::Null, |counterpart| counterpart.null_means)
    }

    /// `new` with the marks that a conversion would have left on them, and how many they are.
    pub fn marked<'a>(&self, new: &Meaning<'a>) -> (Form<'a>, usize) {
        let mut references = new.references.clone();
        let mut count = 0;
        let root = references.rewrite(new.work.arena, new.root, &mut |schema| {
            let (required, count_before): (FxHashSet<_>, _) = (schema.required().collect(), count);
            let properties = walk::map_shared(new.work.arena, schema.properties(), |property| {
                let is_filler = self.null_means(property) != NullMeans::Null
                    && required.contains(property.key)
                    && new.references.takes_null(property.value);
                count += usize::from(is_filler);
                is_filler.then_some(Member { marks: Marks { filler_null: true, ..property.marks }, ..*property })
            });
            if count == count_before {
                return schema;
            }
            new.node(schema).with(Properties, Kind::Object(properties).at(schema.at)).json()
        });
        (Form { root, references }, count)
    }

    /// The [marked](Self::marked) schema with optional properties again.
    pub fn removed<'a>(&self, marked: &Meaning<'a>) -> Form<'a> {
        let (arena, mut build) = (marked.work.arena, marked.builder());
        let mut references = marked.references.clone();
        let root = references.rewrite(arena, marked.root, &mut |schema| {
            let filled: FxHashSet<_> =
                schema.properties().iter().filter(|own| own.marks.filler_null).map(|own| own.key).collect();
            if filled.is_empty() {
                return schema;
            }
            let properties = walk::map_shared(arena, schema.properties(), |property| {
                if !property.marks.filler_null || self.null_means(property) == NullMeans::OmittedOrNull {
                    return None;
                }
                let not_null = build.typed(Types::ALL - Types::NULL, property.at);
                Some(property.with(build.merge(property.value, not_null)))
            });
            let is_kept = |name: &&Json| name.as_str().is_some_and(|name| !filled.contains(name));
            let names: Vec<_> = schema.list(Required).iter().filter(is_kept).copied().collect();
            let node = build.node(schema).with(Properties, Kind::Object(properties).at(schema.at));
            node.with(Required, build.array(&names, schema.at)).json()
        });
        Form { root, references }
    }
}
