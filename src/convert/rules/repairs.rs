//! The first pass: strips the marker, and says older drafts, other dialects and evident slips in 2020-12.
//! Later rules rely on every keyword holding the right kind of value.

use rustc_hash::FxHashSet;

use super::{Example, Rule};
use crate::convert::{Effect, Pass};
use crate::json::Keyword::{self, *};
use crate::json::{Decimal, Json, Keywords, Kind, Member};
use crate::schema::vocabulary::{CONSTRAINTS, COUNTS, NUMBER};
use crate::schema::{Node, Types, walk};
use crate::target::{Basis, Shape};

pub(crate) static MARKER_STRIPPED: Rule = Rule {
    id: "marker-stripped",
    label: "marker stripped",
    did: "the Responses-only marker was stripped",
    what: "Removes the keyword `encrypted` at every depth. An argument or definition of that name stays, \
           and so does that key inside `const`, `default`, `enum` and `examples`.",
    why: "Codex sets it for OpenAI's Responses API. Google answers 400, and some other hosts return empty arguments.",
    example: Example::Argument("gemini", r#"{"type":"string","encrypted":true}"#),
};

pub(crate) static TYPE_REPAIRED: Rule = Rule {
    id: "type-repaired",
    label: "type repaired",
    did: "the type was read as {}",
    what: "Turns type names from other languages (`dict`, `float`, `String`, `OBJECT`) into JSON Schema's, and drops `any`.",
    why: "Providers check types against JSON Schema's seven names.",
    example: Example::Argument("anthropic", r#"{"type":"float"}"#),
};

pub(crate) static REQUIRED_REPAIRED: Rule = Rule {
    id: "required-repaired",
    label: "required repaired",
    did: "`required` is now a list of distinct names on the object",
    what: "Moves `required: true` from a property to its object's list, and drops repeated names.",
    why: "That is draft 3's spelling, and validators of later drafts refuse the whole schema for it.",
    example: Example::Input("openai", r#"{"type":"object","properties":{"city":{"type":"string","required":true}}}"#),
};

pub(crate) static SPELLING_UPDATED: Rule = Rule {
    id: "spelling-updated",
    label: "respelled",
    did: "`{}` was rewritten in the words of JSON Schema 2020-12",
    what: "Rewrites tuple `items`, boolean exclusive bounds, `$id` anchors, dynamic references and Google's spellings, \
           and drops a `$schema` that would then be wrong.",
    why: "Providers read schemas as 2020-12, whatever draft they name.",
    example: Example::Argument("anthropic", r#"{"type":"number","minimum":0,"exclusiveMinimum":true}"#),
};

pub(crate) static VALUE_REPAIRED: Rule = Rule {
    id: "value-repaired",
    label: "repaired",
    did: "the value of `{}` was read for what it evidently means",
    what: "Mends a value of the wrong kind whose meaning is evident: `properties: []`, a null keyword, \
           a number in quotes, a type name in place of a schema.",
    why: "Serialisers in PHP and Go write empty maps and lists this way, and one such value fails a whole request.",
    example: Example::Input("openai", r#"{"type":"object","properties":[],"required":null}"#),
};

pub(crate) static VALUE_UNREADABLE: Rule = Rule {
    id: "value-unreadable",
    label: "unreadable",
    did: "what `{}` means here is not evident, so it is now text in the description",
    what: "Moves a value whose meaning is not evident into the description. For a constraint the verdict is `looser`.",
    why: "A guess could change the meaning without your knowing. Mend the source.",
    example: Example::Argument("anthropic", r#"{"type":"Customer"}"#),
};

/// Keywords whose plain, legal form needs a closer look than a check of the kind of value.
const INVOLVED: Keywords = Keywords::of(&[
    Encrypted,
    ExclusiveMinimum,
    ExclusiveMaximum,
    AdditionalItems,
    BareRef,
    BareDefs,
    DynamicRef,
    RecursiveRef,
    RecursiveAnchor,
    Id,
    Schema,
    Unknown,
    Nullable,
]);

/// What a type name from another language means; `ALL` for "any value".
fn foreign_type(name: &str) -> Option<Types> {
    let lower = name.trim().to_ascii_lowercase();
    Types::named(&lower).or(match lower.as_str() {
        "dict" | "hashmap" | "map" | "dictionary" => Some(Types::OBJECT),
        "list" | "tuple" | "arraylist" => Some(Types::ARRAY),
        "float" | "double" | "decimal" | "float32" | "float64" => Some(Types::NUMBER),
        "int" | "long" | "short" | "int32" | "int64" | "bigint" => Some(Types::INTEGER),
        "str" | "char" | "text" => Some(Types::STRING),
        "bool" => Some(Types::BOOLEAN),
        "none" | "nonetype" => Some(Types::NULL),
        "any" | "" | "type_unspecified" => Some(Types::ALL),
        _ => None,
    })
}

fn is_schema(value: Json<'_>) -> bool {
    value.is_object() || value.as_bool().is_some()
}

fn is_names(value: Json<'_>) -> bool {
    value.is_array() && value.items().iter().all(|name| name.as_str().is_some())
}

fn is_anchor(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c))
}

/// Whether the 2020-12 meta-schema takes this kind of value, leaving subschemas and type names aside.
fn is_legal(keyword: Keyword, value: Json<'_>) -> bool {
    let number = || if let Kind::Number(digits) = value.kind { Decimal::parse(digits) } else { None };
    match keyword {
        Description | Title | Format | Pattern | Comment | Schema | ContentEncoding | ContentMediaType => {
            value.as_str().is_some()
        }
        Type | Const | DefaultValue | Ref => true,
        Required => is_names(value),
        Enum | Examples => value.is_array(),
        Id => value.as_str().is_some_and(|id| !id.trim_end_matches('#').contains('#')),
        Anchor | DynamicAnchor => value.as_str().is_some_and(is_anchor),
        UniqueItems | Deprecated | ReadOnly | WriteOnly | Nullable => value.as_bool().is_some(),
        PropertyOrdering => is_names(value),
        MultipleOf => number().is_some_and(|step| !step.is_negative() && !step.is_zero()),
        DependentRequired => value.is_object() && value.members().iter().all(|entry| is_names(entry.value)),
        Dependencies => {
            value.is_object() && value.members().iter().all(|entry| is_names(entry.value) || is_schema(entry.value))
        }
        Vocabulary => value.is_object(),
        BareDefs | AdditionalItems => true,
        _ if NUMBER.has(keyword) => matches!(value.kind, Kind::Number(_)),
        _ if COUNTS.has(keyword) => number().is_some_and(|count| count.is_integer() && !count.is_negative()),
        _ if walk::holds_names(keyword) => value.is_object(),
        _ if walk::holds_one(keyword) => is_schema(value),
        _ if walk::holds_list(keyword) => !value.items().is_empty(),
        _ => true,
    }
}

impl<'a> Pass<'a> {
    pub fn repair(&mut self, schema: Json<'a>) -> Json<'a> {
        let mut node = match schema.kind {
            Kind::Object(_) => self.node(schema),
            Kind::Bool(_) => return schema,
            _ => self.repair_non_schema(schema),
        };
        if node.has_any(INVOLVED) || node.get(Items).is_some_and(Json::is_array) {
            self.respell(&mut node);
        }
        for &member in node.members().iter().filter(|member| !is_legal(member.keyword, member.value)) {
            self.repair_value(&mut node, member);
        }
        self.repair_type(&mut node);
        if node.has_any(Keywords::of(&[Properties, Required])) {
            self.repair_required(&mut node);
        }
        self.unquote_enum(&mut node);
        let mut repaired = node.json();
        if node.has_any(walk::HOLDS_SCHEMAS) {
            repaired = walk::map_schema(self.arena, repaired, |keyword, child| match keyword {
                BareDefs | AdditionalItems if !is_schema(child) => child,
                _ => self.repair(child),
            });
        }
        if node.has(Nullable) {
            repaired = self.rewrite_nullable(repaired);
        }
        self.references.update(schema.at, repaired);
        repaired
    }

    fn illegal(&self) -> &'a Basis {
        self.profile.shape(Shape::Illegal)
    }

    fn repair_non_schema(&mut self, value: Json<'a>) -> Node<'a> {
        let mut node = Node::empty(self.arena, value.at);
        if value.as_str().and_then(foreign_type).is_some() {
            self.note(&VALUE_REPAIRED, value.at, Effect::None, self.illegal(), "schema");
            node.set(Type, value);
        } else if matches!(value.kind, Kind::Array([])) {
            self.note(&VALUE_REPAIRED, value.at, Effect::None, self.illegal(), "schema");
        } else {
            self.note(&VALUE_UNREADABLE, value.at, Effect::Looser, self.illegal(), self.text(&value.brief(40)));
            node.remark(Member::made("schema", value));
        }
        node
    }

    fn respell(&mut self, node: &mut Node<'a>) {
        for &member in node.members() {
            let own = self.profile.keyword(member.keyword);
            let basis = match (member.keyword, member.value.kind) {
                (Encrypted, _) => {
                    if self.objects_to_keyword(member).is_some() {
                        node.take(Encrypted);
                        self.note_on(&MARKER_STRIPPED, member, Effect::None, own);
                    }
                    continue;
                }
                (Items, Kind::Array(items)) => {
                    let rest = node.take(AdditionalItems);
                    match items {
                        // PHP writes `{}` as `[]`.
                        [] => node.set(Items, rest.map_or(Kind::Object(&[]).made(member.at), |rest| rest.value)),
                        _ => {
                            node.replace(member, PrefixItems, member.value);
                            rest.inspect(|rest| node.push(Member::new(Items.name(), rest.at.made(), rest.value)));
                        }
                    }
                    self.profile.shape(Shape::Tuple)
                }
                (ExclusiveMinimum | ExclusiveMaximum, Kind::Bool(exclusive)) => {
                    let bound = if member.keyword == ExclusiveMinimum { Minimum } else { Maximum };
                    match exclusive.then(|| node.take(bound)).flatten() {
                        Some(bound) => node.set(member.keyword, bound.value),
                        None => drop(node.take(member.keyword)),
                    }
                    self.profile.shape(Shape::BooleanBound)
                }
                (BareRef | DynamicRef | RecursiveRef, _) if self.references.link(member.value).is_some() => {
                    if node.has(Ref) {
                        let parts = [node.json().list(AllOf), &[self.schema(Ref, member.value)]].concat();
                        node.replace(member, AllOf, self.array(&parts, member.at));
                    } else {
                        node.replace(member, Ref, member.value);
                    }
                    own
                }
                (BareDefs, Kind::Object(_)) if self.uses.has(BareRef) && !node.has(Defs) => {
                    node.replace(member, Defs, member.value);
                    own
                }
                (RecursiveAnchor, _) => {
                    node.take(RecursiveAnchor);
                    self.illegal()
                }
                (Id, Kind::String(id)) if id.strip_prefix('#').is_some_and(is_anchor) => {
                    node.replace(member, Anchor, Kind::String(&id[1..]).made(member.at));
                    self.illegal()
                }
                (Unknown, _) if self.is_protobuf && member.key.contains('_') => {
                    let squeezed = member.key.replace('_', "");
                    let Some(keyword) =
                        Keyword::KNOWN.iter().find(|known| known.name().eq_ignore_ascii_case(&squeezed))
                    else {
                        continue;
                    };
                    node.replace(member, *keyword, member.value);
                    Basis::NONE
                }
                _ => continue,
            };
            self.note_on(&SPELLING_UPDATED, member, Effect::None, basis);
        }
    }

    /// A `$schema` of an older draft goes where the target objects, and where it would misread a respelled keyword.
    pub fn repair_dialect(&mut self, root: Json<'a>) -> Json<'a> {
        let older = |member: &&Member| member.value.as_str().is_some_and(|uri| !uri.contains("2020-12"));
        let Some(&member) = root.keyword_member(Schema).filter(older).filter(|_| !self.bars_keyword(Schema)) else {
            return root;
        };
        let respelled = self.notes.iter().any(|note| note.rule == &SPELLING_UPDATED);
        let Some(basis) = self.objects_to(Shape::OlderDraft, member.at).or(respelled.then_some(Basis::NONE)) else {
            return root;
        };
        self.note_on(&super::keywords::KEYWORD_REMOVED, member, Effect::None, basis);
        self.node(root).without(Keywords::of(&[Schema])).json()
    }

    fn repair_value(&mut self, node: &mut Node<'a>, member: Member<'a>) {
        let Member { keyword, value, .. } = member;
        let unquoted = value.as_str().map(|text| match text {
            "true" | "false" => Kind::Bool(text == "true").made(value.at),
            _ if Decimal::parse(text).is_some() => Kind::Number(text).made(value.at),
            _ => value,
        });
        let (mut rule, mut basis) = (&VALUE_REPAIRED, self.illegal());
        if keyword == Nullable && !self.bars_keyword(Nullable) && !self.bars(Shape::TypeList) {
            basis = Basis::NONE;
        }
        match (keyword, value.kind) {
            // The parent has already taken the flag into its list.
            (Required, Kind::Bool(_)) => {
                rule = &REQUIRED_REPAIRED;
                node.take(Required);
            }
            (_, Kind::Null) => drop(node.take(keyword)),
            (_, Kind::Array([])) if walk::holds_list(keyword) => drop(node.take(keyword)),
            (_, Kind::Array([])) if is_legal(keyword, Kind::Object(&[]).at(value.at)) => {
                node.set(keyword, Kind::Object(&[]).made(value.at))
            }
            (Required, Kind::Object([])) => drop(node.take(keyword)),
            (Required, Kind::String(_)) | (Examples, _) => node.set(keyword, self.array(&[value], value.at)),
            (_, Kind::String(name)) if walk::holds_one(keyword) && foreign_type(name).is_some() => return,
            _ => match unquoted.filter(|unquoted| is_legal(keyword, *unquoted)) {
                Some(unquoted) if COUNTS.has(keyword) => {
                    let Some(objection) = self.objects_to(Shape::QuotedCount, member.at) else { return };
                    basis = objection;
                    node.set(keyword, unquoted);
                }
                Some(unquoted) => node.set(keyword, unquoted),
                None => {
                    node.describe(keyword);
                    return self.note_on(
                        &VALUE_UNREADABLE,
                        member,
                        Effect::Looser.when(CONSTRAINTS.has(keyword)),
                        basis,
                    );
                }
            },
        }
        self.note_on(rule, member, Effect::None, basis);
    }

    fn repair_type(&mut self, node: &mut Node<'a>) {
        let Some(member) = node.member(Type) else { return };
        let names = if member.value.is_array() { member.value.items() } else { std::slice::from_ref(&member.value) };
        let flaw = |(position, name): (usize, &Json)| match name.as_str() {
            Some(text) if names[..position.min(8)].iter().any(|earlier| earlier.equals(*name)) || text.is_empty() => {
                Some(Shape::Illegal)
            }
            Some(text) if Types::named(text).is_some() => {
                text.starts_with(char::is_uppercase).then_some(Shape::UpperCaseType)
            }
            Some(text) if Types::named(&text.to_ascii_lowercase()).is_some() => Some(Shape::MixedCaseType),
            Some(_) => Some(Shape::TypeName),
            None => Some(Shape::Illegal),
        };
        let flaws = names.iter().enumerate().filter_map(flaw).chain(names.is_empty().then_some(Shape::Illegal));
        let Some(shape) =
            flaws.max_by_key(|shape| (*shape != Shape::UpperCaseType, self.profile.shape(*shape).standing))
        else {
            return;
        };
        let (own, at_root) = (self.profile.shape(shape), self.profile.shape(Shape::RootNotObject));
        let basis = if shape == Shape::TypeName && node.at == self.homes.root && own.standing < at_root.standing {
            at_root
        } else {
            own
        };
        if shape == Shape::UpperCaseType && !self.must_change(basis) {
            return;
        }
        let meaning = |name: &Json| if name.is_null() { Some(Types::NULL) } else { foreign_type(name.as_str()?) };
        let types = names.iter().try_fold(Types::NONE, |types, name| Some(types | meaning(name)?));
        match types.filter(|types| !types.is_empty()) {
            _ if member.value.is_null() => {
                node.take(Type);
                self.note_on(&VALUE_REPAIRED, member, Effect::None, basis);
            }
            Some(Types::ALL) => {
                node.take(Type);
                self.note(&TYPE_REPAIRED, member.at, Effect::None, basis, "any value");
            }
            Some(types) => {
                let names = self.type_names(types, member.at);
                node.set(Type, names);
                self.note(
                    &TYPE_REPAIRED,
                    member.at,
                    Effect::None,
                    basis,
                    names.as_str().unwrap_or("a list of JSON Schema's names"),
                );
            }
            None => {
                // An unknown name still claims some type. A map of plain data claims none, so nothing is lost.
                let claims_a_type = !member.value.is_object() || !member.value.is_unconstrained();
                node.describe(Type);
                self.note_on(&VALUE_UNREADABLE, member, Effect::Looser.when(claims_a_type), basis);
            }
        }
    }

    fn repair_required(&mut self, node: &mut Node<'a>) {
        let listed = node.json().list(Required);
        let flagged = node.json().properties().iter().filter_map(|property| {
            let flag = property.value.keyword_member(Required).filter(|flag| flag.value.is_true())?;
            Some(Kind::String(property.key).made(flag.at))
        });
        let few_and_distinct =
            listed.len() < 12 && listed.iter().enumerate().all(|(i, a)| listed[..i].iter().all(|b| !a.equals(*b)));
        if few_and_distinct && flagged.clone().next().is_none() {
            return;
        }
        let mut seen = FxHashSet::default();
        let mut names: Vec<_> = listed.iter().copied().filter(|name| seen.insert(name.as_str())).collect();
        let repeats = names.len() < listed.len();
        if let Some(member) = node.member(Required).filter(|_| repeats) {
            self.note_on(&REQUIRED_REPAIRED, member, Effect::None, self.profile.shape(Shape::RepeatedRequired));
        }
        names.extend(flagged.filter(|name| seen.insert(name.as_str())));
        if repeats || names.len() > listed.len() {
            node.set(Required, self.array(&names, names.last().map_or(node.at, |name| name.at)));
        }
    }

    /// Google writes the members of a numeric or boolean `enum` as strings. Read as written, nothing would fit.
    fn unquote_enum(&mut self, node: &mut Node<'a>) {
        let Some(member) = node.member(Enum) else { return };
        let types = Types::declared(node.json());
        let stays_quoted = self.bars(Shape::NonStringEnum) && !self.bars(Shape::QuotedEnum);
        let is_simple = !node.has_any(CONSTRAINTS.without(Keywords::of(&[Type, Enum, Minimum, Maximum])));
        if types.meets(Types::STRING)
            || (stays_quoted && is_simple && !self.uses.meets(Keywords::of(&[Ref, AllOf, OneOf])))
        {
            return;
        }
        let Some(values) = unquoted_members(member.value, types).filter(|values| !values.is_empty()) else { return };
        node.set(Enum, self.array(&values, member.at));
        if node.get(Format).and_then(Json::as_str) == Some("enum") && !stays_quoted {
            node.take(Format);
        }
        self.note_on(&VALUE_REPAIRED, member, Effect::None, self.profile.shape(Shape::QuotedEnum));
    }
}

/// The values of an `enum` whose members are all quoted values of `types`.
pub(super) fn unquoted_members<'a>(list: Json<'a>, types: Types) -> Option<Vec<Json<'a>>> {
    let unquoted = |member: &Json<'a>| match member.as_str()? {
        text @ ("true" | "false") => Some(Kind::Bool(text == "true").made(member.at)),
        text => Decimal::parse(text).map(|_| Kind::Number(text).made(member.at)),
    };
    list.items().iter().map(|member| unquoted(member).filter(|value| types.meets(Types::of(*value)))).collect()
}
