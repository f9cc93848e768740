//! Which keys an object takes: declaring, closing and opening.

use rustc_hash::FxHashSet;

use super::keywords::CONSTRAINT_DESCRIBED;
use super::{Example, FREE_FORM, Rule};
use crate::convert::lower::Place;
use crate::convert::{Effect, Pass};
use crate::json::Keyword::*;
use crate::json::{Json, Keywords, Kind, Lookup, Member};
use crate::schema::vocabulary::{COMBINATORS, IN_PLACE};
use crate::schema::{Node, Types, pattern, walk};
use crate::target::{Basis, Shape, Standing};

pub(crate) static PROPERTY_DECLARED: Rule = Rule {
    id: "property-declared",
    label: "declared",
    did: "{} is now declared",
    what: "Adds to `properties` a name that is required but not listed, and adds `properties` where it must be present.",
    why: "Google and the strict modes refuse a required name that is not declared. Dropping it from `required` would change the meaning.",
    example: Example::Input("gemini", r#"{"type":"object","properties":{"a":{"type":"string"}},"required":["a","b"]}"#),
};

pub(crate) static OBJECT_CLOSED: Rule = Rule {
    id: "object-closed",
    label: "closed",
    did: "the object now takes only the keys that it lists{}",
    what: "Sets `additionalProperties: false`. That is `tighter` only where other keys had a meaning: \
           a schema for them, a pattern, or a sibling branch that declares them.",
    why: "Strict modes need every object closed.",
    example: Example::Argument("anthropic-strict", r#"{"type":"object","properties":{"x":{"type":"number"}}}"#),
};

pub(crate) static OBJECT_OPENED: Rule = Rule {
    id: "object-opened",
    label: "opened",
    did: "{}",
    what: "Removes `additionalProperties: false` where the target lacks it, and writes `true` where its absence would close a map. \
           Removing it is `looser` only where the object lists no property, or a sibling branch declares other keys.",
    why: "Models keep to the listed properties anyway.",
    example: Example::Argument(
        "gemini",
        r#"{"type":"object","properties":{"x":{"type":"number"}},"additionalProperties":false}"#,
    ),
};

const CONDITIONAL: Keywords = Keywords::of(&[Then, Else, DependentSchemas, Dependencies]);

impl<'a> Pass<'a> {
    pub fn prepare_object(&mut self, node: &mut Node<'a>, place: Place) {
        if node.has_any(COMBINATORS.and(CONDITIONAL)) {
            self.compare_siblings(*node);
        }
        let declared = node.get(Type).map(Types::listed);
        if declared.is_some_and(|types| !types.meets(Types::OBJECT)) {
            return;
        }
        if node.has(Required) && (declared.is_some() || node.has(Properties)) {
            self.declare_required(node);
        }
        if declared.is_none() {
            return;
        }
        if let Some(member) = node.member(UnevaluatedProperties).filter(|_| self.bars_keyword(UnevaluatedProperties))
            && !node.has_any(IN_PLACE.and(Keywords::of(&[Ref, AdditionalProperties])))
            && !self.bars_keyword(AdditionalProperties)
        {
            node.replace(member, AdditionalProperties, member.value);
            self.note(
                &OBJECT_CLOSED,
                member.at,
                Effect::None,
                self.profile.keyword(UnevaluatedProperties),
                ", said with `additionalProperties`",
            );
        }
        if self.bars(Shape::OpenObject) {
            self.close_object(node, place);
        }
        if node.json().properties().is_empty() && place != Place::Root {
            self.warn(self.profile.shape(Shape::EmptyObject), node.at, "");
            if !node.has_any(COMBINATORS.and(Keywords::of(&[AdditionalProperties, Ref])))
                && let Some(basis) = self.objects_to(Shape::ImplicitlyOpen, node.at)
            {
                node.set(AdditionalProperties, Kind::Bool(true).made(node.at));
                self.note(&OBJECT_OPENED, node.at, Effect::None, basis, "`additionalProperties: true` now says so");
            }
        }
        if !node.has(Properties)
            && let Some(basis) = self.objects_to(Shape::ObjectWithoutProperties, node.at)
        {
            node.set(Properties, Kind::Object(&[]).made(node.at));
            self.note(&PROPERTY_DECLARED, node.at, Effect::None, basis, "an empty `properties`");
        }
    }

    fn add_properties(&self, node: &mut Node<'a>, added: &[Member<'a>]) {
        let at = node.get(Properties).map_or(node.at.made(), |properties| properties.at);
        node.set(Properties, Kind::object(self.arena, &[node.json().properties(), added].concat()).at(at));
    }

    fn declare_required(&mut self, node: &mut Node<'a>) {
        // Closing the object would forbid a required name that it does not list.
        let closes = self.bars(Shape::OpenObject) && !node.json().is_closed();
        let shape =
            if closes && !self.bars(Shape::UndeclaredRequired) { Shape::OpenObject } else { Shape::UndeclaredRequired };
        if self.profile.shape(shape).standing == Standing::Accepted {
            return;
        }
        let (declared, mut added) = (Lookup::new(node.json().properties()), Vec::new());
        for name in node.json().list(Required) {
            let Some(key) = name.as_str().filter(|key| !declared.has(key)) else { continue };
            let Some(basis) = self.objects_to(shape, name.at) else { continue };
            let rest = node.get(AdditionalProperties);
            let own = rest.filter(|rest| !node.has(PatternProperties) && !rest.is_true());
            let escapes = self.uses.has(UnevaluatedProperties)
                || (own.is_none() && rest.is_some_and(|rest| !rest.is_unconstrained()));
            if let Some(own) = own {
                self.spend_copies(own, 1, name.at);
            }
            added.push(Member::new(key, name.at.made(), own.unwrap_or(Kind::Object(&[]).made(name.at))));
            self.note(&PROPERTY_DECLARED, name.at, Effect::Looser.when(escapes), basis, self.text(&format!("`{key}`")));
        }
        if !added.is_empty() {
            self.add_properties(node, &added);
        }
    }

    fn close_object(&mut self, node: &mut Node<'a>, place: Place) {
        let basis = self.profile.shape(Shape::OpenObject);
        let (rest, patterns) = (node.member(AdditionalProperties), node.member(PatternProperties));
        let was_closed = node.json().is_closed();
        if was_closed && patterns.is_none() {
            return;
        }
        let narrows = if was_closed { false } else { self.declare_conditional(node) };
        let takes_no_arguments =
            place == Place::Root && rest.is_none() && patterns.is_none() && !node.has(PropertyNames);
        let is_empty = node.get(MaxProperties).and_then(Json::count) == Some(0);
        if node.json().properties().is_empty() && !takes_no_arguments && !is_empty {
            return self.note(&FREE_FORM, node.at, Effect::Rejected, basis, "a free-form object");
        }
        let map = rest.filter(|rest| !was_closed && !rest.value.is_unconstrained());
        if let Some(map) = map {
            node.remark(map);
        }
        if let Some(patterns) = patterns {
            let hits = |entry: &Member| {
                node.json().properties().iter().any(|own| pattern::matches(entry.key, own.key) != Some(false))
            };
            let effect = Effect::Tighter.and(Effect::Looser.when(patterns.value.members().iter().any(hits)));
            node.describe(PatternProperties);
            self.note_on(&CONSTRAINT_DESCRIBED, patterns, effect, self.profile.keyword(PatternProperties));
        }
        if !was_closed {
            // These let an open object be valid only with keys that it does not list.
            let listed = Lookup::new(node.json().properties());
            let names_others = |entry: &Member| {
                !listed.has(entry.key)
                    || entry.value.items().iter().any(|name| name.as_str().is_some_and(|name| !listed.has(name)))
            };
            let needs_others = node
                .get(MinProperties)
                .and_then(Json::count)
                .is_some_and(|least| least > node.json().properties().len())
                || [DependentRequired, Dependencies, DependentSchemas]
                    .iter()
                    .any(|keyword| node.get(*keyword).is_some_and(|map| map.members().iter().any(names_others)))
                || node
                    .members()
                    .iter()
                    .any(|member| member.keyword == Described && matches!(member.key, "enum" | "const" | "allOf"))
                || node.get(UnevaluatedProperties).is_some_and(|rest| rest.is_object() && !rest.is_unconstrained());
            let tighter = narrows || needs_others || map.is_some();
            node.set(AdditionalProperties, Kind::Bool(false).made(rest.map_or(node.at, |rest| rest.at)));
            self.note(&OBJECT_CLOSED, rest.map_or(node.at, |rest| rest.at), Effect::Tighter.when(tighter), basis, "");
            self.changes_of_meaning += 1;
        }
    }

    /// Lists the properties that only a condition declares, before closing shuts them out. Says whether there were any.
    fn declare_conditional(&mut self, node: &mut Node<'a>) -> bool {
        let mut known: FxHashSet<_> = node.json().properties().iter().map(|property| property.key).collect();
        let (mut added, mut undeclared) = (Vec::new(), false);
        for member in
            node.members().iter().filter(|member| CONDITIONAL.has(member.keyword) || matches!(member.keyword, If | Not))
        {
            walk::each_child(member, |_, branch| {
                for part in self.in_place_parts(branch).into_iter().filter(|_| member.keyword != Not) {
                    added.extend(part.properties().iter().filter(|property| known.insert(property.key)));
                    undeclared |= part.required().any(|name| !known.contains(name));
                }
            });
        }
        if !added.is_empty() {
            self.add_properties(node, &added);
        }
        undeclared || !added.is_empty()
    }

    /// `schema` and the schemas that describe the same value with it, a few levels down.
    fn in_place_parts(&self, schema: Json<'a>) -> Vec<Json<'a>> {
        let (mut parts, mut next) = (vec![(schema, 0)], 0);
        let mut seen = FxHashSet::default();
        while let Some(&(part, depth)) = parts.get(next) {
            next += 1;
            let target = part.keyword(Ref).and_then(|text| self.references.target(text));
            parts.extend(target.filter(|target| seen.insert(target.at)).map(|target| (target, depth)));
            for member in
                part.members().iter().filter(|member| depth < 3 && COMBINATORS.and(CONDITIONAL).has(member.keyword))
            {
                walk::each_child(member, |_, child| parts.push((child, depth + 1)));
            }
        }
        parts.into_iter().map(|(part, _)| part).collect()
    }

    /// Closing or opening an object counts where a sibling branch declares keys that it does not.
    fn compare_siblings(&mut self, node: Node<'a>) {
        let (closes, opens) = (self.bars(Shape::OpenObject), self.bars_keyword(AdditionalProperties));
        if !(opens || (closes && node.has_any(COMBINATORS))) {
            return;
        }
        let parts = self.in_place_parts(node.json());
        let names: FxHashSet<_> = parts
            .iter()
            .flat_map(|part| part.properties().iter().map(|property| property.key).chain(part.required()))
            .collect();
        for part in parts.iter().filter(|part| (1..names.len()).contains(&part.properties().len())) {
            match part.keyword_member(AdditionalProperties) {
                Some(rest) if rest.value.is_false() && opens => {
                    let detail = "the object now also takes the keys of a sibling branch";
                    self.note(
                        &OBJECT_OPENED,
                        rest.at,
                        Effect::Looser,
                        self.profile.keyword(AdditionalProperties),
                        detail,
                    );
                }
                rest if closes && !part.is_closed() && Types::declared(*part).meets(Types::OBJECT) => {
                    let (at, detail) = (rest.map_or(part.at, |rest| rest.at), ", and not those of a sibling branch");
                    self.note(&OBJECT_CLOSED, at, Effect::Tighter, self.profile.shape(Shape::OpenObject), detail);
                }
                _ => {}
            }
        }
    }

    /// Removes an `additionalProperties` that constrains something.
    pub(super) fn open_object(&mut self, node: &mut Node<'a>, member: Member<'a>, basis: &'a Basis, place: Place) {
        let has_patterns = node.json().get(PatternProperties.name()).is_some();
        if !member.value.is_false() || has_patterns || (node.json().properties().is_empty() && place != Place::Root) {
            return self.describe_constraint(node, member, basis);
        }
        // Beside these, other keys can turn a refused call into a valid one.
        let declared = Lookup::new(node.json().properties());
        let matters = node.has(MinProperties) || node.json().required().any(|name| !declared.has(name));
        node.take(AdditionalProperties);
        self.changes_of_meaning += 1;
        self.note(
            &OBJECT_OPENED,
            member.at,
            Effect::Looser.when(matters),
            basis,
            "it was removed; the listed properties stay",
        );
    }
}
