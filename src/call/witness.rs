//! For each change of meaning, a small call on which input and declaration disagree, confirmed by the validator.

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::restore::Wire;
use super::sample::value;
use super::{Frame, Hop, Meaning, Validator};
use crate::convert::rules::OPTIONAL_AS_NULL;
use crate::convert::{Conversion, Effect, Finding};
use crate::json::Keyword::{self, *};
use crate::json::{Index, Json, Keywords, Kind, Member, Origin, Step};
use crate::schema::vocabulary::{CONSTRAINTS, DEFINITIONS, UNIONS};
use crate::schema::{pattern, walk};

/// Bytes past which a witness is no longer readable.
pub(crate) const LARGEST_WITNESS: usize = 4096;
const MOST_TRIES_EACH: usize = 600;
const MOST_TRIES: usize = 20_000;
const MOST_FINDINGS: usize = 500;

const ABOUT_KEYS: Keywords = Keywords::of(&[
    AdditionalProperties,
    PatternProperties,
    PropertyNames,
    UnevaluatedProperties,
    MinProperties,
    MaxProperties,
]);

/// How a call reaches one schema node: from which parent, through which keyword.
#[derive(Clone, Copy)]
struct Way<'a> {
    schema: Json<'a>,
    from: Option<(usize, Keyword, Option<Step<'a>>)>,
}

struct Search<'a> {
    tool: Meaning<'a>,
    wire: Wire<'a>,
    validators: [Validator; 2],
    input: Index<'a>,
    ways: Vec<Way<'a>>,
    way_to: FxHashMap<Origin, usize>,
    tries_left: usize,
}

pub(crate) fn add_witnesses(conversion: &Conversion, findings: &mut [Finding]) {
    let arena = Bump::new();
    let Some(mut search) = Search::new(&arena, conversion) else { return };
    for finding in findings.iter_mut().filter(|finding| finding.effect.changes_meaning()).take(MOST_FINDINGS) {
        finding.witness = search.witness(finding).map(Json::to_value);
    }
}

impl<'a> Search<'a> {
    fn new(arena: &'a Bump, conversion: &'a Conversion) -> Option<Self> {
        let definition = conversion.tool().definition();
        let wire = Wire::new(arena, conversion)?;
        let tool = Meaning::of_tool(arena, definition);
        let validators = [Validator::new(&tool).ok()?, Validator::new(&wire.meaning).ok()?];
        let mut ways = vec![Way { schema: tool.root, from: None }];
        let mut way_to = FxHashMap::default();
        let mut seen = rustc_hash::FxHashSet::default();
        let mut next = 0;
        while let Some(&Way { schema, .. }) = ways.get(next) {
            way_to.entry(schema.at.input()).or_insert(next);
            let target = schema
                .keyword(Ref)
                .and_then(|text| tool.pass.references.target(text))
                .filter(|target| seen.insert(target.at));
            ways.extend(target.map(|schema| Way { schema, from: Some((next, Ref, None)) }));
            for member in schema.members().iter().filter(|member| !DEFINITIONS.has(member.keyword)) {
                walk::each_child(member, |step, schema| {
                    ways.push(Way { schema, from: Some((next, member.keyword, step)) })
                });
            }
            next += 1;
        }
        Some(Self {
            input: Index::new(definition.schema?),
            tool,
            wire,
            validators,
            ways,
            way_to,
            tries_left: MOST_TRIES,
        })
    }

    fn witness(&mut self, finding: &Finding) -> Option<Json<'a>> {
        let (own, around) = (self.input.value(finding.origin)?, self.input.ancestors(finding.origin).next());
        // A finding on a keyword is about the schema that holds it, even where its value is a schema too.
        let holder = around.and_then(|(parent, _)| self.way_to.get(&parent.at).map(|way| (parent, *way)));
        let keyword =
            holder.and_then(|(parent, _)| parent.members().iter().find(|member| member.at == finding.origin)).copied();
        let way = match holder.filter(|_| keyword.is_some()) {
            Some((_, way)) => way,
            None => *[own]
                .into_iter()
                .chain(self.input.ancestors(finding.origin).map(|step| step.0))
                .find_map(|node| self.way_to.get(&node.at))?,
        };
        let node = self.ways[way].schema;
        let keyword = keyword
            .and_then(|written| node.keyword_member(written.keyword))
            .filter(|member| CONSTRAINTS.has(member.keyword));
        let stray_keys =
            keyword.is_none_or(|member| ABOUT_KEYS.has(member.keyword)) && node.keywords().meets(ABOUT_KEYS);
        let mut places = self.places(way);
        let mut tries = MOST_TRIES_EACH;
        // The place itself first; a sibling branch may absorb the change there, and show it one level up.
        for outward in 0..2 {
            let (frames, contexts) = places.pop()?;
            let Some(containers) = self.tool.containers(&frames) else { continue };
            let null = (finding.rule == &OPTIONAL_AS_NULL).then_some(value(Kind::Null));
            let probes: Vec<_> = null
                .into_iter()
                .chain(contexts.iter().rev().flat_map(|context| self.tool.probes(*context, stray_keys)))
                .collect();
            for probe in probes {
                if outward == 0
                    && finding.effect == Effect::Looser
                    && keyword.is_some_and(|member| self.is_innocent(node, member, probe))
                {
                    continue;
                }
                let call = self.tool.embedded(&containers, probe);
                if !call.is_object() || call.size() > LARGEST_WITNESS {
                    continue;
                }
                (tries, self.tries_left) = (tries.checked_sub(1)?, self.tries_left.checked_sub(1)?);
                if self
                    .disagreement(call)
                    .is_some_and(|shown| finding.effect == shown || finding.effect == Effect::Drifted)
                {
                    return Some(call);
                }
            }
            if keyword.is_some_and(|member| !UNIONS.has(member.keyword)) {
                break;
            }
        }
        None
    }

    /// Whether the keyword takes the value, so that any disagreement would be another finding's.
    fn is_innocent(&self, node: Json<'a>, member: &Member<'a>, probe: Json<'a>) -> bool {
        !matches!(member.keyword, If | AdditionalProperties | PatternProperties | PrefixItems | Ref)
            && self.tool.pass.evaluator().keyword_takes(node, member, probe) == Some(true)
    }

    /// Each value on the way from the root to a node: the frames around it, and the schemas that describe it.
    fn places(&mut self, way: usize) -> Vec<(Vec<Frame<'a>>, Vec<Json<'a>>)> {
        let mut trail: Vec<_> =
            std::iter::successors(Some(self.ways[way]), |way| way.from.map(|from| self.ways[from.0])).collect();
        trail.pop();
        let root = self.tool.root;
        let (mut places, mut frames, mut contexts, mut context) = (Vec::new(), Vec::new(), vec![root], root);
        for Way { schema, from } in trail.into_iter().rev() {
            let Some((parent, keyword, step)) = from else { continue };
            let hop = match (keyword, step) {
                (Properties, Some(Step::Key(name))) => Hop::Key(name),
                (PatternProperties, Some(Step::Key(text))) => {
                    Hop::Key(self.tool.pass.text(&pattern::example(text, 0).unwrap_or_default()))
                }
                (AdditionalProperties | UnevaluatedProperties, _) => Hop::Key("key"),
                (PrefixItems, Some(Step::Item(position))) => Hop::Item(position),
                (Items | UnevaluatedItems | Contains, _) => Hop::Item(self.ways[parent].schema.list(PrefixItems).len()),
                (Not | PropertyNames, _) => break,
                _ => {
                    let chosen = if UNIONS.has(keyword) || keyword == Ref {
                        Keywords::of(&[keyword])
                    } else {
                        Keywords::default()
                    };
                    context = self.tool.pass.merge(self.tool.pass.node(context).without(chosen).json(), schema);
                    contexts.truncate(1);
                    contexts.push(context);
                    continue;
                }
            };
            places.push((frames.clone(), std::mem::replace(&mut contexts, vec![schema])));
            frames.push((context, hop));
            context = schema;
        }
        places.push((frames, contexts));
        places
    }

    fn disagreement(&self, call: Json<'a>) -> Option<Effect> {
        let valid = self.validators[0].takes(&self.tool, call)?;
        let sent = self.wire.send(call)?;
        let arrives = self.validators[1].takes(&self.wire.meaning, sent)?
            && self.wire.restore(sent).is_ok_and(|restored| restored.equals(call));
        (valid != arrives).then_some(if valid { Effect::Tighter } else { Effect::Looser })
    }
}
