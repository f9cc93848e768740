//! Says "both schemas at once" as one schema. What cannot be joined stays behind in an `allOf`.

use rustc_hash::FxHashSet;

use super::pass::never;
use super::rules::keywords::CONSTRAINT_DESCRIBED;
use super::{Effect, Pass};
use crate::json::Keyword::{self, *};
use crate::json::{Json, Keywords, Kind, Lookup, Member};
use crate::schema::vocabulary::{CONDITION, CONSTRAINTS, CONTAINS, LITERALS, UNEVALUATED};
use crate::schema::{Node, Types};

const KEYS: Keywords = Keywords::of(&[Properties, PatternProperties, AdditionalProperties]);
const POSITIONS: Keywords = Keywords::of(&[PrefixItems, Items]);

fn says_nothing(schema: Json<'_>) -> bool {
    schema.members().is_empty() && !schema.is_false()
}

/// The schema for keys that `node` does not list, if it restricts them.
fn other_keys<'a>(node: &Node<'a>) -> Option<Json<'a>> {
    node.get(AdditionalProperties).filter(|schema| !schema.is_unconstrained())
}

impl<'a> Pass<'a> {
    /// Where annotations differ, those of `outer` win, but both descriptions are kept.
    pub fn merge(&mut self, outer: Json<'a>, inner: Json<'a>) -> Json<'a> {
        if outer.is_false() || inner.is_false() {
            never(outer.at)
        } else if says_nothing(inner) || outer.is(inner) {
            outer
        } else if says_nothing(outer) {
            inner
        } else if outer.is_nullable() || inner.is_nullable() {
            let takes_null = self.evaluator().takes_null(outer) && self.evaluator().takes_null(inner);
            let [outer, inner] =
                [outer, inner].map(|schema| self.node(schema).without(Keywords::of(&[Nullable])).json());
            let merged = self.merge(outer, inner);
            if takes_null { self.or_null(merged) } else { merged }
        } else {
            self.nested(outer, |pass| pass.merge_nodes(pass.node(outer), pass.node(inner)).unwrap_or(never(outer.at)))
        }
    }

    /// Merges what one of its keywords stood for into `node`, whose `nullable` and `unevaluated…` reach over that.
    pub fn merge_beside(&mut self, node: Node<'a>, inner: Json<'a>) -> Json<'a> {
        let overarching =
            UNEVALUATED.and(if node.json().is_nullable() { Keywords::of(&[Nullable]) } else { Keywords::default() });
        let mark = self.mark();
        let mut merged = self.merge(node.without(overarching).json(), inner);
        if node.has_any(UNEVALUATED) && !merged.is_false() {
            let mut own = node.only(UNEVALUATED.without(merged.keywords()));
            if self.meaning_changed_since(mark) || merged.has(AllOf) || merged.has(Described) {
                self.describe_unevaluated(&mut own);
            }
            merged = Kind::object(self.arena, &[merged.members(), own.members()].concat()).made(node.at);
        }
        if node.json().is_nullable() { self.or_null(merged) } else { merged }
    }

    /// `None` where nothing fits both.
    fn merge_nodes(&mut self, mut outer: Node<'a>, mut inner: Node<'a>) -> Option<Json<'a>> {
        // Beside more keywords, `unevaluated…` would see more keys as evaluated.
        let evaluates = |node: &Node| node.has_any(CONSTRAINTS.without(Keywords::of(&[Type, Required])));
        let (outer_evaluates, inner_evaluates) = (evaluates(&outer), evaluates(&inner));
        for node in [(&mut inner, outer_evaluates), (&mut outer, inner_evaluates)]
            .into_iter()
            .filter_map(|(node, mixed)| mixed.then_some(node))
        {
            self.describe_unevaluated(node);
        }
        let mut apart = Keywords::default();
        for group in [CONDITION, CONTAINS].into_iter().filter(|group| outer.has_any(*group) && inner.has_any(*group)) {
            apart = apart.and(group);
        }
        let entangled = |a: &Node<'a>, b: &Node<'a>| {
            let own_patterns = a.has(PatternProperties) && b.has(Properties);
            (other_keys(a).is_some() && (b.has(PatternProperties) || own_patterns))
                || (a.has(PatternProperties) && b.has(PatternProperties))
        };
        if entangled(&outer, &inner) || entangled(&inner, &outer) {
            apart = apart.and(KEYS);
        } else {
            self.merge_properties(&mut outer, &mut inner);
        }
        self.merge_positions(&mut outer, &mut inner);
        if let (Some(ours), Some(theirs)) = (self.literals_of(&outer), self.literals_of(&inner)) {
            let theirs: FxHashSet<_> = theirs.iter().map(|value| value.fingerprint()).collect();
            let common: Vec<_> = ours.into_iter().filter(|value| theirs.contains(&value.fingerprint())).collect();
            common.first()?;
            if !outer.has(Const) {
                outer.set(Enum, self.array(&common, outer.at));
            }
            inner.remove_all(LITERALS);
        }

        let mut members = outer.members().to_vec();
        let mut left_over = Vec::new();
        let ours = Lookup::new(outer.members());
        for &member in inner.members() {
            let clash = ours.get(member.key).filter(|own| own.keyword == member.keyword);
            match clash {
                _ if apart.has(member.keyword) => left_over.push(member),
                None => members.push(member),
                Some(own) if own.value.equals(member.value) => {}
                Some(_) if member.keyword == Described => members.push(member),
                Some(own) => match self.merge_values(member.keyword, own.value, member.value) {
                    Some(value) if member.keyword == Type && value.is_false() => return None,
                    Some(value) => members
                        .iter_mut()
                        .filter(|m| m.keyword == own.keyword && m.key == own.key)
                        .for_each(|m| m.value = value),
                    None if CONSTRAINTS.has(member.keyword) => left_over.push(member),
                    None => {}
                },
            }
        }
        let mut merged = self.node(Kind::object(self.arena, &members).made(outer.at));
        if let Some(first) = left_over.first() {
            let rest = Kind::object(self.arena, &left_over).made(first.at);
            merged.set(AllOf, self.array(&[merged.json().list(AllOf), &[rest]].concat(), first.at));
        }
        Some(merged.json())
    }

    fn literals_of(&self, node: &Node<'a>) -> Option<Vec<Json<'a>>> {
        let listed = |value: &Json| {
            node.get(Enum).filter(|_| node.has(Const)).is_none_or(|list| list.items().iter().any(|v| v.equals(*value)))
        };
        Some(node.json().literals()?.iter().copied().filter(listed).collect())
    }

    pub fn describe_unevaluated(&mut self, node: &mut Node<'a>) {
        for member in node.members().iter().filter(|member| UNEVALUATED.has(member.keyword)) {
            let effect = Effect::Looser.when(!member.value.is_unconstrained());
            self.note_on(&CONSTRAINT_DESCRIBED, *member, effect, self.profile.keyword(member.keyword));
        }
        node.describe_all(UNEVALUATED);
    }

    /// A name that only one side lists still answers to the other side's `additionalProperties`.
    fn merge_properties(&mut self, outer: &mut Node<'a>, inner: &mut Node<'a>) {
        let (ours, theirs) = (outer.json().properties(), inner.json().properties());
        let (our_rest, their_rest) = (other_keys(outer), other_keys(inner));
        if (ours.is_empty() && our_rest.is_none() && !outer.has(Properties)) && their_rest.is_none() {
            return;
        }
        let (in_ours, in_theirs) = (Lookup::new(ours), Lookup::new(theirs));
        let pairs = ours.iter().map(|own| (own, in_theirs.get(own.key).map(|other| other.value).or(their_rest)));
        let pairs = pairs.chain(theirs.iter().filter(|other| !in_ours.has(other.key)).map(|other| (other, our_rest)));
        for (rest, others) in [(our_rest, theirs), (their_rest, ours)] {
            rest.filter(|rest| rest.is_object()).map(|rest| self.spend_copies(rest, others.len(), rest.at));
        }
        let closed = [our_rest, their_rest].into_iter().flatten().any(Json::is_false);
        let merged = pairs.map(|(property, other)| {
            property.with(other.map_or(property.value, |other| self.merge(property.value, other)))
        });
        let merged: Vec<Member> = merged.filter(|property| !(closed && property.value.is_false())).collect();
        if let Some(at) = outer.get(Properties).or(inner.get(Properties)).map(|value| value.at) {
            let holder = if outer.has(Properties) { &mut *outer } else { &mut *inner };
            holder.set(Properties, Kind::object(self.arena, &merged).at(at));
            if outer.has(Properties) {
                inner.take(Properties);
            }
        }
    }

    fn merge_positions(&mut self, outer: &mut Node<'a>, inner: &mut Node<'a>) {
        let length = outer.json().list(PrefixItems).len().max(inner.json().list(PrefixItems).len());
        if length == 0 || !outer.has_any(POSITIONS) || !inner.has_any(POSITIONS) {
            return;
        }
        for node in [*outer, *inner] {
            node.get(Items).map(|rest| self.spend_copies(rest, length - node.json().list(PrefixItems).len(), rest.at));
        }
        let item = |node: &Node<'a>, position: usize| {
            node.json()
                .list(PrefixItems)
                .get(position)
                .copied()
                .or(node.get(Items))
                .unwrap_or(Kind::Object(&[]).made(node.at))
        };
        let items: Vec<_> =
            (0..length).map(|position| self.merge(item(outer, position), item(inner, position))).collect();
        outer.set(PrefixItems, self.array(&items, outer.at));
        inner.take(PrefixItems);
    }

    /// One value that says what both do; `None` where there is none, or where the outer annotation wins.
    fn merge_values(&mut self, keyword: Keyword, ours: Json<'a>, theirs: Json<'a>) -> Option<Json<'a>> {
        let ours_if = |wins: bool| Some(if wins { ours } else { theirs });
        match keyword {
            Type => match Types::listed(ours) & Types::listed(theirs) {
                Types::NONE => Some(never(ours.at)),
                both if both == Types::listed(ours) => Some(ours),
                both => Some(self.type_names(both, ours.at)),
            },
            Minimum | ExclusiveMinimum | MinLength | MinItems | MinProperties => {
                ours_if(ours.decimal()? >= theirs.decimal()?)
            }
            Maximum | ExclusiveMaximum | MaxLength | MaxItems | MaxProperties => {
                ours_if(ours.decimal()? <= theirs.decimal()?)
            }
            MultipleOf => {
                let divides = |step: Json, other: Json| {
                    other.decimal()?.is_multiple_of(&step.decimal()?).filter(|divides| *divides)
                };
                divides(theirs, ours).map(|_| ours).or(divides(ours, theirs).map(|_| theirs))
            }
            UniqueItems => ours_if(ours.is_true()),
            Required => {
                let mut seen = FxHashSet::default();
                let names: Vec<_> = ours
                    .items()
                    .iter()
                    .chain(theirs.items())
                    .filter(|name| seen.insert(name.as_str()))
                    .copied()
                    .collect();
                Some(Kind::array(self.arena, &names).at(ours.at))
            }
            AllOf => Some(Kind::array(self.arena, &[ours.items(), theirs.items()].concat()).at(ours.at)),
            Items | AdditionalProperties | PropertyNames => Some(self.merge(ours, theirs)),
            AnyOf | OneOf => {
                let other = self.schema(keyword, theirs);
                self.spend_copies(other, ours.items().len().saturating_sub(1), ours.at);
                let branches: Vec<_> = ours.items().iter().map(|branch| self.merge(*branch, other)).collect();
                Some(Kind::array(self.arena, &branches).at(ours.at))
            }
            Description => {
                let (first, second) = (ours.as_str()?, theirs.as_str()?);
                let joined =
                    if first.contains(second) { first } else { self.text([first, second].join("\n\n").trim_start()) };
                Some(Kind::String(joined).made(ours.at))
            }
            _ => None,
        }
    }
}
