//! Tries to prove that one schema takes every value that another does, and says where the proof fails.
//!
//! A proof is sound; a gap is only a suspicion until a witness confirms it.

use rustc_hash::FxHashSet;

use crate::call::{Frame, Hop, Meaning, item_schema};
use crate::json::Keyword::{self, *};
use crate::json::{Decimal, Json, Keywords, Kind, Lookup, Member, Origin};
use crate::schema::vocabulary::{self, CONSTRAINTS};
use crate::schema::{Types, walk};

const MOST_STEPS: usize = 400_000;
const MOST_DEPTH: usize = 100;
const MOST_GAPS: usize = 200;
const MOST_LISTED: i128 = 512;

/// A place where the narrow schema may take what the wide one refuses.
pub(super) struct Gap<'a> {
    pub frames: Vec<Frame<'a>>,
    pub narrow: Json<'a>,
    pub wide: Json<'a>,
    /// The wide schema's keyword that could not be shown to hold.
    pub keyword: Option<Member<'a>>,
    /// Values that are likely to show it.
    pub hints: Vec<Json<'a>>,
}

pub(super) struct Inclusion<'m, 'a> {
    narrow: &'m mut Meaning<'a>,
    wide: &'m mut Meaning<'a>,
    frames: Vec<Frame<'a>>,
    /// Pairs of references that are being proved further up; a loop back to one of them holds.
    assumed: Vec<(Origin, Origin)>,
    steps: usize,
    gaps: Vec<Gap<'a>>,
}

/// Empty where every call that `narrow` takes is taken by `wide`.
pub(super) fn gaps<'a>(narrow: &mut Meaning<'a>, wide: &mut Meaning<'a>) -> Vec<Gap<'a>> {
    let (all, roots) = (narrow.pass.typed(Types::OBJECT, narrow.root.at), (narrow.root, wide.root));
    let calls = narrow.pass.merge(narrow.root, all);
    wide.pass.changes_of_meaning = 0;
    let mut proof = Inclusion { narrow, wide, frames: Vec::new(), assumed: Vec::new(), steps: 0, gaps: Vec::new() };
    // Merging may have had to widen a part, and then the wide side is not what was compared.
    if !proof.same(roots.0, roots.1, 0)
        && (!proof.holds(calls, roots.1, 0) || proof.wide.pass.changes_of_meaning > 0)
        && proof.gaps.is_empty()
    {
        proof.gap(roots.0, roots.1, None, Vec::new());
    }
    proof.gaps
}

fn constraints<'a>(schema: Json<'a>) -> impl Iterator<Item = &'a Member<'a>> {
    schema.members().iter().filter(|member| CONSTRAINTS.has(member.keyword))
}

/// The tightest bound on one side, and whether it is exclusive. For integers it never is.
fn bound(schema: Json<'_>, kind: Types, upper: bool) -> Option<(Decimal, bool)> {
    let keywords =
        if upper { [(Maximum, false), (ExclusiveMaximum, true)] } else { [(Minimum, false), (ExclusiveMinimum, true)] };
    let bounds = keywords.into_iter().filter_map(|(keyword, exclusive)| {
        let exact = schema.keyword(keyword)?.decimal()?;
        let whole = match (upper, exclusive) {
            (true, true) => exact.ceil().map(|whole| whole - 1),
            (true, false) => exact.floor(),
            (false, true) => exact.floor().map(|whole| whole + 1),
            (false, false) => exact.ceil(),
        };
        Some(
            whole
                .filter(|_| kind == Types::INTEGER)
                .and_then(|whole| Decimal::parse(&whole.to_string()))
                .map_or((exact, exclusive), |whole| (whole, false)),
        )
    });
    bounds.reduce(|a, b| if is_inside(&a, &b, upper) { a } else { b })
}

fn is_inside(inner: &(Decimal, bool), outer: &(Decimal, bool), upper: bool) -> bool {
    if inner.0 == outer.0 { inner.1 || !outer.1 } else { (inner.0 < outer.0) == upper }
}

impl<'a> Inclusion<'_, 'a> {
    fn gap(&mut self, narrow: Json<'a>, wide: Json<'a>, keyword: Option<Member<'a>>, hints: Vec<Json<'a>>) -> bool {
        if self.gaps.len() < MOST_GAPS {
            self.gaps.push(Gap { frames: self.frames.clone(), narrow, wide, keyword, hints });
        }
        false
    }

    /// Runs `prove`, or takes it as proved where the same two references are already open.
    fn assuming(&mut self, a: Json<'a>, b: Json<'a>, prove: impl FnOnce(&mut Self) -> bool) -> bool {
        if !a.has(Ref) && !b.has(Ref) {
            return prove(self);
        }
        let pair = (self.narrow.pass.references.follow(a).at, self.wide.pass.references.follow(b).at);
        if !pair.0.is_made() && !pair.1.is_made() && self.assumed.contains(&pair) {
            return true;
        }
        self.assumed.push(pair);
        let proved = prove(self);
        self.assumed.pop();
        proved
    }

    /// Whether both say the same in the same words, annotations and references aside.
    fn same(&mut self, a: Json<'a>, b: Json<'a>, depth: usize) -> bool {
        self.steps += 1;
        if self.steps > MOST_STEPS || depth > MOST_DEPTH {
            return false;
        }
        // What is assumed of an inclusion does not hold of an equality.
        let outer = if depth == 0 { std::mem::take(&mut self.assumed) } else { Vec::new() };
        let same = self.assuming(a, b, |proof| {
            let (a, b) = (proof.narrow.pass.references.follow(a), proof.wide.pass.references.follow(b));
            a.is_false() == b.is_false()
                && constraints(a).count() == constraints(b).count()
                && constraints(b).all(|theirs| {
                    a.keyword_member(theirs.keyword).is_some_and(|ours| proof.same_keyword(ours, theirs, depth + 1))
                })
        });
        if depth == 0 {
            self.assumed = outer;
        }
        same
    }

    fn same_keyword(&mut self, ours: &Member<'a>, theirs: &Member<'a>, depth: usize) -> bool {
        let (a, b) = (ours.value, theirs.value);
        let child = |proof: &mut Self, a: Json<'a>, b: Json<'a>| {
            if a.is_array() || b.is_array() { a.equals(b) } else { proof.same(a, b, depth) }
        };
        match ours.keyword {
            Ref => match (self.narrow.pass.references.target(a), self.wide.pass.references.target(b)) {
                (Some(_), Some(_)) => self.same(self.narrow.pass.schema(Ref, a), self.wide.pass.schema(Ref, b), depth),
                _ => false,
            },
            keyword if walk::holds_names(keyword) => {
                let named = Lookup::new(a.members());
                a.members().len() == b.members().len()
                    && b.members()
                        .iter()
                        .all(|one| named.get(one.key).is_some_and(|own| child(self, own.value, one.value)))
            }
            keyword if walk::holds_one(keyword) => child(self, a, b),
            keyword if walk::holds_list(keyword) => {
                a.items().len() == b.items().len() && a.items().iter().zip(b.items()).all(|(a, b)| child(self, *a, *b))
            }
            _ => a.equals(b),
        }
    }

    fn holds(&mut self, a: Json<'a>, b: Json<'a>, depth: usize) -> bool {
        self.steps += 1;
        if b.is_unconstrained() || a.is_false() {
            return true;
        }
        let is_involved = |schema: Json| schema.keywords().meets(vocabulary::IN_PLACE.and(Keywords::of(&[Ref])));
        if is_involved(a) && self.same(a, b, 0) {
            return true;
        }
        self.assuming(a, b, |proof| {
            let alternatives = proof.narrow.alternatives(a).zip(proof.wide.alternatives(b));
            let Some((ours, theirs)) = alternatives.filter(|_| proof.steps <= MOST_STEPS && depth <= MOST_DEPTH) else {
                return proof.gap(a, b, None, Vec::new());
            };
            let declared = |side: &[Json<'a>]| {
                side.iter().flat_map(|one| one.properties()).map(|property| property.key).collect::<FxHashSet<_>>()
            };
            let siblings = if ours.len() > 1 { declared(&ours) } else { FxHashSet::default() };
            let cases: Vec<_> =
                ours.iter().flat_map(|one| Types::possible(*one).each().map(move |kind| (*one, kind))).collect();
            cases.into_iter().fold(true, |all, (one, kind)| proof.case(one, kind, b, &theirs, &siblings, depth) && all)
        })
    }

    /// Every value of one type that `schema` could take, where they are few.
    fn values(&self, schema: Json<'a>, kind: Types) -> Option<Vec<Json<'a>>> {
        let made = |kind: Kind<'a>| kind.made(schema.at);
        let (low, high) = (bound(schema, kind, false), bound(schema, kind, true));
        let values = match (schema.literals(), kind) {
            (Some(values), _) => values.iter().copied().filter(|value| kind.meets(Types::of(*value))).collect(),
            (_, Types::NULL) => vec![made(Kind::Null)],
            (_, Types::BOOLEAN) => vec![made(Kind::Bool(true)), made(Kind::Bool(false))],
            (_, Types::STRING) if schema.keyword(MaxLength)?.count()? == 0 => vec![made(Kind::String(""))],
            (_, Types::NUMBER) if low.is_some() && low == high => vec![schema.keyword(Minimum)?],
            (_, Types::INTEGER) => {
                let range = low?.0.ceil()?..=high?.0.floor()?;
                (range.end() - range.start() < MOST_LISTED)
                    .then(|| range.map(|whole| made(Kind::number(self.narrow.pass.arena, whole))).collect())?
            }
            _ => return None,
        };
        Some(values)
    }

    fn case(
        &mut self,
        one: Json<'a>,
        kind: Types,
        whole: Json<'a>,
        theirs: &[Json<'a>],
        siblings: &FxHashSet<&str>,
        depth: usize,
    ) -> bool {
        let mut candidates: Vec<_> =
            theirs.iter().copied().filter(|other| Types::possible(*other).meets(kind)).collect();
        let same_list = |other: &Json| {
            other
                .literals()
                .zip(one.literals())
                .is_some_and(|(a, b)| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.equals(*b)))
        };
        let mut lost = Vec::new();
        if let Some(values) =
            self.values(one, kind).filter(|values| values.len() < 64 || !candidates.iter().any(same_list))
        {
            let is_lost = |value: &Json| {
                self.wide.pass.evaluator().takes(whole, *value) != Some(true)
                    && self.narrow.pass.evaluator().takes(one, *value) != Some(false)
            };
            lost = values.into_iter().filter(is_lost).take(8).collect();
            if lost.is_empty() {
                return true;
            }
        }
        let own = Lookup::new(one.properties());
        let likeness = |other: &Json| {
            let shared = other.properties().iter().filter_map(|theirs| own.get(theirs.key).zip(Some(theirs)));
            let score = |(ours, theirs): (&Member, &Member)| {
                if ours
                    .value
                    .literals()
                    .zip(theirs.value.literals())
                    .is_some_and(|(a, b)| a.first().zip(b.first()).is_some_and(|(a, b)| a.equals(*b)))
                {
                    8
                } else {
                    1
                }
            };
            shared.map(score).sum::<usize>()
        };
        candidates.sort_by_cached_key(|other| std::cmp::Reverse(likeness(other)));
        let before = self.gaps.len();
        let mut nearest = None;
        for other in candidates.iter().take(32) {
            if self.implies(one, kind, *other, siblings, depth) {
                self.gaps.truncate(before);
                return true;
            }
            self.gaps.truncate(*nearest.get_or_insert(self.gaps.len()));
        }
        if candidates.is_empty() {
            let typed = self.narrow.pass.node(one).with(Type, self.narrow.pass.type_names(kind, one.at)).json();
            return self.gap(typed, whole, whole.keyword_member(Type).copied(), lost);
        }
        self.gaps.iter_mut().skip(before).for_each(|gap| gap.hints.extend(&lost));
        false
    }

    fn inside(&mut self, parent: Json<'a>, hop: Hop<'a>, a: Json<'a>, b: Json<'a>, depth: usize) -> bool {
        self.frames.push((parent, hop));
        let holds = self.holds(a, b, depth + 1);
        self.frames.pop();
        holds
    }

    /// Whether each value of type `kind` that `a` takes passes every keyword of `b`.
    fn implies(&mut self, a: Json<'a>, kind: Types, b: Json<'a>, siblings: &FxHashSet<&str>, depth: usize) -> bool {
        let count = |schema: Json, keyword: Keyword| schema.keyword(keyword).and_then(Json::count);
        let tuple_ends = a.keyword(Items).is_some_and(Json::is_false).then(|| a.list(PrefixItems).len());
        let most_items = count(a, MaxItems).into_iter().chain(tuple_ends).min().unwrap_or(usize::MAX);
        let anything = Kind::Bool(true).made(a.at);
        let mut all = true;
        for member in constraints(b).filter(|member| vocabulary::applies_to(member.keyword).meets(kind)) {
            let (keyword, value) = (member.keyword, member.value);
            let holds = match keyword {
                Type => {
                    (kind - Types::listed(value)).is_empty()
                        || a.keyword(MultipleOf).and_then(Json::decimal).is_some_and(|step| step.is_integer())
                }
                Minimum | ExclusiveMinimum | Maximum | ExclusiveMaximum => {
                    let upper = matches!(keyword, Maximum | ExclusiveMaximum);
                    bound(a, kind, upper)
                        .zip(bound(b, kind, upper))
                        .is_some_and(|(ours, theirs)| is_inside(&ours, &theirs, upper))
                }
                MultipleOf => {
                    let step = a
                        .keyword(MultipleOf)
                        .and_then(Json::decimal)
                        .or(Decimal::parse("1").filter(|_| kind == Types::INTEGER));
                    step.zip(value.decimal()).is_some_and(|(ours, theirs)| ours.is_multiple_of(&theirs) == Some(true))
                }
                MinLength => count(a, keyword).unwrap_or(0) >= value.count().unwrap_or(0),
                MinItems => {
                    count(a, keyword).unwrap_or(0).max(usize::from(a.has(Contains) && !a.has(MinContains)))
                        >= value.count().unwrap_or(0)
                }
                MinProperties => count(a, keyword).unwrap_or(0).max(a.required().count()) >= value.count().unwrap_or(0),
                MaxLength | MaxProperties => count(a, keyword).unwrap_or(usize::MAX) <= value.count().unwrap_or(0),
                MaxItems => most_items <= value.count().unwrap_or(0),
                UniqueItems => value.is_false() || most_items < 2 || a.keyword(UniqueItems).is_some_and(Json::is_true),
                Required => {
                    let ours: FxHashSet<_> = a.required().collect();
                    b.required().all(|name| ours.contains(name))
                }
                PrefixItems | Items => {
                    let length = a.list(PrefixItems).len().max(b.list(PrefixItems).len());
                    let positions =
                        if keyword == Items { b.list(PrefixItems).len()..length + 1 } else { 0..value.items().len() };
                    for position in positions.take_while(|position| *position < most_items) {
                        all &= self.inside(
                            a,
                            Hop::Item(position),
                            item_schema(a, position),
                            item_schema(b, position),
                            depth,
                        );
                    }
                    true
                }
                Properties => {
                    let ours = Lookup::new(a.properties());
                    let rest =
                        a.keyword(AdditionalProperties).filter(|_| !a.has(PatternProperties)).unwrap_or(anything);
                    for theirs in value.members() {
                        all &= self.inside(
                            a,
                            Hop::Key(theirs.key),
                            ours.get(theirs.key).map_or(rest, |own| own.value),
                            theirs.value,
                            depth,
                        );
                    }
                    true
                }
                AdditionalProperties if !value.is_unconstrained() => {
                    let theirs = Lookup::new(b.properties());
                    for own in a.properties().iter().filter(|own| !theirs.has(own.key)) {
                        all &= self.inside(a, Hop::Key(own.key), own.value, value, depth);
                    }
                    let rest = a.keyword(AdditionalProperties).unwrap_or(anything);
                    let patterns = a.keyword_member(PatternProperties).is_none_or(|ours| {
                        b.keyword_member(PatternProperties).is_some_and(|theirs| self.same_keyword(ours, theirs, 1))
                    });
                    // Verdicts ignore closing an object that lists its properties, unless a sibling branch has others.
                    let lists = !b.properties().is_empty() || (self.frames.is_empty() && !a.has(AdditionalProperties));
                    let is_ignored = value.is_false()
                        && rest.is_unconstrained()
                        && lists
                        && !b.has(PatternProperties)
                        && siblings.iter().all(|name| theirs.has(name))
                        && a.required().all(|name| theirs.has(name));
                    if rest.is_false() || is_ignored {
                        patterns
                    } else if value.is_false() {
                        false
                    } else {
                        all &= self.inside(a, Hop::Key("key"), rest, value, depth);
                        patterns
                    }
                }
                AdditionalProperties => true,
                PropertyNames
                    if !value.keywords().meets(CONSTRAINTS.without(Keywords::of(&[Type])))
                        && Types::declared(value).meets(Types::STRING) =>
                {
                    true
                }
                // These depend on their neighbours, so only the same whole schema is known to imply them.
                UnevaluatedProperties | UnevaluatedItems => value.is_unconstrained() || self.same(a, b, 0),
                Contains | MinContains | MaxContains | If | Then | Else => {
                    let group =
                        if vocabulary::CONTAINS.has(keyword) { vocabulary::CONTAINS } else { vocabulary::CONDITION };
                    let only = |meaning: &Meaning<'a>, schema| meaning.pass.node(schema).only(group).json();
                    self.same(only(self.narrow, a), only(self.wide, b), 0)
                }
                _ => a.keyword_member(keyword).is_some_and(|ours| {
                    let outer = std::mem::take(&mut self.assumed);
                    let same = self.same_keyword(ours, member, 1);
                    self.assumed = outer;
                    same
                }),
            };
            all &= holds || self.gap(a, b, Some(*member), Vec::new());
        }
        all
    }
}
